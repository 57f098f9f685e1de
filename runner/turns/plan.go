package turns

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"time"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/internal/moved"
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
	// Metered returns what can read a metric of a series, or nil.
	Metered(ctx context.Context, key metric.Key, series store.Series) (engine.Metered, error)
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
	groups, err := o.groups(ctx)
	if err != nil {
		return nil, err
	}
	for _, g := range groups {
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
func (o Options) groups(ctx context.Context) (groups []*group, err error) {
	for _, key := range o.Metrics {
		for _, pair := range o.Pairs {
			engines, err := o.meters(ctx, key, pair)
			if err != nil {
				return nil, err
			} else if engines[0] == nil || engines[1] == nil {
				continue
			}
			at := slices.IndexFunc(groups, func(g *group) bool {
				return g.metric.Key == key && g.workload == pair[1].Workload && g.engines == engines
			})
			if at < 0 {
				at = len(groups)
				scopes := []store.Scope{o.Base.Pipeline(pair[0].Pipeline).Scope, o.Head.Pipeline(pair[1].Pipeline).Scope}
				whole := slices.Contains(scopes, store.ModuleScope) || key.Metric().Source == metric.Program
				groups = append(groups, &group{metric: key.Metric(), workload: pair[1].Workload, engines: engines, wholeModules: whole})
			}
			groups[at].series = append(groups[at].series, pair)
		}
	}
	return groups, nil
}

// meters returns none where there is nothing to take turns on.
func (o Options) meters(ctx context.Context, key metric.Key, pair [2]store.Series) (engines [2]engine.Metered, err error) {
	base, head := o.Base.Pipeline(pair[0].Pipeline), o.Head.Pipeline(pair[1].Pipeline)
	// Engines of one kind time the same work, whatever their scopes: for built-in passes, that leaves out reading and printing.
	alike := (base.Scope == head.Scope || base.Kind == head.Kind) && (!head.Idle() || key != metric.CompileTime)
	if key.Metric().Source == metric.Program {
		alike = pair[0].Program != 0 && pair[1].Program != 0 && pair[0].Program != pair[1].Program
	}
	for i, side := range []Side{o.Base, o.Head} {
		if alike && err == nil {
			engines[i], err = side.Metered(ctx, key, pair[i])
		}
	}
	return engines, err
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
	if g.metric.Source == metric.Program {
		pair := g.series[0]
		g.turns, g.weight = []*turn{{weight: 1}}, 1
		g.cost = float64(pair[0].Totals[g.metric.Key].Value+pair[1].Totals[g.metric.Key].Value) + 2*startingNS
		return nil
	}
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
			var places []moved.Place
			for _, r := range failures {
				if r.Status != store.Miscompile { // a wrong output takes as long as a right one
					places = append(places, moved.Place{Module: r.Module, Function: r.Function})
				}
			}
			for _, at := range moved.Locate(modules, places, g.wholeModules) {
				failed[at.Module] = append(failed[at.Module], protocol.Pair{Function: at.Function, Pipeline: pipeline})
			}
		}
	}
	for _, m := range modules {
		g.weight += m.Weight()
		g.addModule(m, failed[m])
	}
	g.cost += 2 * readingNS * float64(g.weight)
	if g.isSmall() || g.metric.Key != metric.CompileTime {
		return nil
	}
	return g.findSuspects(ctx, db, modules)
}

func (g *group) addModule(m *engine.Module, failed []protocol.Pair) {
	if g.wholeModules {
		g.cost += 2 * startingNS
		if len(failed) == 0 && !m.IsEmpty() {
			g.turns = append(g.turns, &turn{Work: engine.Work{Module: m}, weight: max(m.Weight(), 1)})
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
