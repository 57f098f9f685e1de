package turns

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"time"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/internal/protocol"
	"github.com/optbench/optbench/runner/progress"
	"github.com/optbench/optbench/store"
)

// The most that one turn holds, unless a single function is larger: about a millisecond of work.
const (
	turnFunctions    = 32
	turnInstructions = 600
)

// longTurn is the instructions from which a turn outlasts the machine's changes of speed.
const longTurn = 1000

// Roughly what a round spends off the clock, on each side. They only size the sample.
const (
	readingNS  = 4000 // for an instruction, with the messages about it and the turns that are taken again
	startingNS = 30e6 // for a command
)

// peakRounds is how many rounds a peak gets before the first look. It varies far less than a time.
const peakRounds = 4

// A Side is a build whose engines have been started.
type Side interface {
	Engine(pipeline string) engine.Engine
	Pipeline(name string) store.Pipeline
}

// Options say what to take turns on.
type Options struct {
	Base, Head Side
	Pairs      [][2]store.Series // of stored runs of the two sides, which say what each turn will cost
	Modules    []*engine.Module  // of both
	Metrics    []metric.Key

	Rounds int           // at least so many on each workload
	Budget time.Duration // if all the work would take longer, it is sampled
	Jobs   int
	Log    *progress.Log
}

// Plan cuts the work that two sides have in common into turns.
func Plan(ctx context.Context, db *store.Store, o Options) (*Turns, error) {
	t := &Turns{jobs: min(o.Jobs, runtime.NumCPU()), log: o.Log}
	var summed []*group
	for _, g := range o.groups() {
		modules := slices.DeleteFunc(slices.Clone(o.Modules), func(m *engine.Module) bool { return m.Workload != g.workload })
		if err := g.fill(ctx, db, modules); err != nil {
			return nil, err
		}
		if len(g.turns) == 0 {
			continue
		}
		t.groups = append(t.groups, g)
		if !g.metric.Peak {
			summed = append(summed, g)
		} else if err := g.planPeak(ctx, db); err != nil {
			return nil, err
		}
	}
	planParts(summed, o.Rounds, float64(o.Budget)*float64(min(t.jobs, o.Rounds)))
	return t, nil
}

// groups has the pairs whose sides cut their work alike, and can both read a metric.
func (o Options) groups() (groups []*group) {
	for _, key := range o.Metrics {
		for _, pair := range o.Pairs {
			engines, scope, ok := o.meters(key, pair)
			if !ok {
				continue
			}
			at := slices.IndexFunc(groups, func(g *group) bool {
				return g.metric.Key == key && g.workload == pair[1].Workload && g.engines == engines
			})
			if at < 0 {
				at = len(groups)
				groups = append(groups, &group{metric: key.Metric(), workload: pair[1].Workload, engines: engines, wholeModules: scope == store.ModuleScope})
			}
			groups[at].series = append(groups[at].series, pair)
		}
	}
	return groups
}

func (o Options) meters(key metric.Key, pair [2]store.Series) (engines [2]engine.Metered, scope store.Scope, ok bool) {
	base, head := o.Base.Pipeline(pair[0].Pipeline), o.Head.Pipeline(pair[1].Pipeline)
	if base.Scope != head.Scope || (head.Idle() && key == metric.CompileTime) {
		return engines, scope, false
	}
	for i, side := range []Side{o.Base, o.Head} {
		engines[i], ok = side.Engine(pair[i].Pipeline).(engine.Metered)
		if !ok || !engines[i].Meters(key) {
			return engines, scope, false
		}
	}
	return engines, head.Scope, true
}

// pipelines returns a side's names for the group's.
func (g *group) pipelines(side int) (names []string) {
	for _, pair := range g.series {
		names = append(names, pair[side].Pipeline)
	}
	return names
}

// fill gives a group its turns and its cost.
func (g *group) fill(ctx context.Context, db *store.Store, modules []*engine.Module) error {
	failed := map[*engine.Module][]protocol.Pair{}
	for pipeline, pair := range g.series {
		for _, s := range pair {
			g.cost += float64(s.Totals[metric.CompileTime].Value)
			if g.metric.Source == metric.Codegen {
				g.cost += float64(s.Totals[metric.CodegenTime].Value)
			}
			failures, err := db.Failures(ctx, s, int(s.Failed))
			if err != nil {
				return err
			}
			// A wrong output takes as long as a right one.
			failures = slices.DeleteFunc(failures, func(r store.Result) bool { return r.Status == store.Miscompile })
			for m, positions := range locate(modules, failures, g.wholeModules) {
				for _, position := range positions {
					failed[m] = append(failed[m], protocol.Pair{Function: position, Pipeline: pipeline})
				}
			}
		}
	}
	for _, m := range modules {
		g.weight += m.Weight()
		g.addModule(m, failed[m])
	}
	g.cost += 2 * readingNS * float64(g.weight)
	return nil
}

func (g *group) addModule(m *engine.Module, failed []protocol.Pair) {
	if g.wholeModules {
		g.cost += 2 * startingNS
		if len(failed) == 0 && !m.IsEmpty() {
			g.turns = append(g.turns, &turn{Work: engine.Work{Module: m}, weight: m.Weight()})
		}
		return
	}
	skips := map[int][]protocol.Pair{}
	for _, pair := range failed {
		skips[pair.Function] = append(skips[pair.Function], pair)
	}
	var u *turn
	for i, size := range m.Survey.Instructions {
		if u == nil || len(u.Functions) == turnFunctions || u.weight+size > turnInstructions {
			u = &turn{Work: engine.Work{Module: m}}
			g.turns = append(g.turns, u)
		}
		u.Functions = append(u.Functions, i)
		u.Skip = append(u.Skip, skips[i]...)
		u.weight += size
	}
}

// planPeak makes one part of the modules in which each side's run reached its peak. No other can change the total.
func (g *group) planPeak(ctx context.Context, db *store.Store) error {
	p := &part{group: g, scale: 1, repeats: 1, planned: peakRounds}
	for _, series := range g.series[0] {
		modules, err := db.Modules(ctx, series)
		if err != nil {
			return err
		}
		peaks := map[string]int64{}
		for _, m := range modules {
			peaks[m.Module] = m.Values[g.metric.Key]
		}
		highest := slices.MaxFunc(g.turns, func(a, b *turn) int { return cmp.Compare(peaks[a.Module.Name], peaks[b.Module.Name]) })
		if !slices.Contains(p.turns, highest) {
			p.turns = append(p.turns, highest)
		}
	}
	g.parts = []*part{p}
	return nil
}
