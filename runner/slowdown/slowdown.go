// Package slowdown finds where a cost grew: in which passes, and in which of the compiler's own functions.
package slowdown

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/internal/moved"
	"github.com/optbench/optbench/store"
)

const (
	timings = 3 // of which each pass keeps its least

	// What is profiled: so many instructions of IR, or work that takes so long without valgrind.
	mostInstructions = 12_000
	longestProfiled  = 4 * time.Second
)

// A Search is for the cause of one finding.
type Search struct {
	Metric    metric.Key
	Pair      [2]store.Series
	Profilers [2]engine.Profiler
	Modules   []*engine.Module // of the workload
	Costs     []store.Growth   // of those that were measured; none for a program

	WholeModules bool // the compiler cannot be given single functions
	Valgrind     bool // it may be used
}

// Find looks closely at the module that grew most. What it cannot find out is in the remark, and is no error.
func Find(ctx context.Context, db *store.Store, s Search) (store.Slowdown, error) {
	found := store.Slowdown{Metric: s.Metric, Modules: store.Largest(s.Costs)}
	var work engine.Work
	took := s.Pair[1].Totals[metric.RunTime].Value
	if s.Metric.Metric().Source != metric.Program {
		if len(found.Modules) == 0 {
			return found, nil
		}
		found.Module = found.Modules[0].Name
		var err error
		if work, took, err = s.workOn(ctx, db, found.Module); err != nil || work.Module == nil {
			return found, err
		}
	}

	var err error
	switch {
	case !s.Valgrind:
		found.Remark = "with valgrind, the functions that gained most would be named too"
	case time.Duration(took) > longestProfiled:
		found.Remark = "it takes too long to be profiled with valgrind"
	default:
		err = s.profile(ctx, work, &found)
	}
	if found.PassMetric == "" && work.Module != nil {
		err = cmp.Or(err, s.timePasses(ctx, work, &found))
	}
	if err != nil {
		found.Remark = fmt.Sprintf("a closer look failed: %v", err)
	}
	return found, ctx.Err()
}

// workOn returns the work to look at in a module, and what that took the head. Of functions, it has those whose stored times moved most.
func (s Search) workOn(ctx context.Context, db *store.Store, module string) (work engine.Work, took int64, err error) {
	times, err := moved.Times(ctx, db, s.Pair)
	times = slices.DeleteFunc(times, func(t moved.Time) bool { return t.Module != module })
	var places []moved.Place
	for _, t := range times {
		places = append(places, t.Place)
	}
	positions, room := moved.Locate(s.Modules, places, s.WholeModules), mostInstructions
	for _, t := range times {
		at, found := positions[t.Place]
		if !found || room <= 0 {
			continue
		}
		work.Module, took = at.Module, took+t.Head
		if !s.WholeModules {
			work.Functions, room = append(work.Functions, at.Function), room-at.Module.Survey.Instructions[at.Function]
		}
	}
	slices.Sort(work.Functions)
	return work, took, err
}

// bothSides runs them at the same time.
func bothSides(work func(side int) error) error {
	var both errgroup.Group
	for side := range 2 {
		both.Go(func() error { return work(side) })
	}
	return both.Wait()
}

// profile counts the passes only for a finding on counts. More time need not be more instructions.
func (s Search) profile(ctx context.Context, work engine.Work, found *store.Slowdown) error {
	var profiles [2]engine.Profile
	err := bothSides(func(side int) (err error) {
		profiles[side], err = s.Profilers[side].Profile(ctx, s.Pair[side].Pipeline, work, s.Metric.Metric().Counted)
		return err
	})
	if err != nil {
		return err
	}
	found.Functions = store.Largest(pair(named(profiles[0].Functions), named(profiles[1].Functions)))
	if found.Passes = store.Largest(pair(profiles[0].Passes, profiles[1].Passes)); len(found.Passes) > 0 {
		found.PassMetric = metric.CompileInstructions
	}
	return nil
}

func (s Search) timePasses(ctx context.Context, work engine.Work, found *store.Slowdown) error {
	least := [2]map[string]int64{{}, {}}
	for try := range timings {
		for _, side := range [...]int{try % 2, 1 - try%2} {
			times, err := s.Profilers[side].TimePasses(ctx, s.Pair[side].Pipeline, work)
			if err != nil {
				return err
			}
			for pass, ns := range times {
				least[side][pass] = min(cmp.Or(least[side][pass], ns), ns)
			}
		}
	}
	if found.Passes = store.Largest(pair(least[0], least[1])); len(found.Passes) > 0 {
		found.PassMetric = metric.CompileTime
	}
	return nil
}

var (
	address    = regexp.MustCompile(`^(0x[0-9a-f]+|\?\?\?)$`)
	importPath = regexp.MustCompile(`^([\w.-]+/)+`) // of a function in Go
)

// named shortens names, and adds up the functions that have only an address, since that is another in each build.
func named(costs map[string]int64) map[string]int64 {
	merged := map[string]int64{}
	for name, cost := range costs {
		if address.MatchString(name) {
			name = "(functions without a symbol)"
		}
		merged[importPath.ReplaceAllString(name, "")] += cost
	}
	return merged
}

func pair(base, head map[string]int64) (all []store.Growth) {
	for name, cost := range head {
		all = append(all, store.Growth{Name: name, Base: base[name], Head: cost})
	}
	return all
}
