package worker

import (
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes"
	"github.com/optbench/optbench/passes/pass"
	"github.com/optbench/optbench/runner/internal/protocol"
)

// A pipeline runs passes on the clock, and adds up each step.
type pipeline struct {
	index  int
	parsed *passes.Pipeline
	steps  []passes.Step
	infos  []pass.Info
	driver *passes.Driver
	status *protocol.Status

	outputs pool

	// The driver adds up by pass, and a pass may stand at several steps. So
	// what a pass gains while a step runs is moved to that step.
	totals  []protocol.Step // by step
	moved   []protocol.Step // by pass
	current *passes.Step    // until it is settled
	last    *passes.Step
	runs    uint32
	spent   []int64 // by step, on the current function
	route   route

	counter *threadCounter // nil if nothing is counted
	counted string         // the one pass to count, or "" for all
}

func newPipeline(index int, parsed *passes.Pipeline, registry *passes.Registry, status *protocol.Status) *pipeline {
	p := &pipeline{index: index, parsed: parsed, steps: parsed.Steps(), infos: registry.Passes(), driver: passes.NewDriver(registry), status: status}
	p.totals, p.moved = make([]protocol.Step, len(p.steps)), make([]protocol.Step, len(p.infos))
	p.driver.Before = p.begin
	return p
}

func (p *pipeline) describe() protocol.Pipeline {
	described := protocol.Pipeline{Definition: p.parsed.String(), NeedsModule: p.parsed.NeedsModule()}
	for _, step := range p.steps {
		described.Steps = append(described.Steps, step.Name)
	}
	return described
}

// run optimises f, and returns the CPU time that took. It must be called within [timed].
func (p *pipeline) run(function int, f *ir.Func) (ns int64, err error) {
	p.status.Enter(protocol.PhasePasses, protocol.Pair{Function: function, Pipeline: p.index})
	p.route = newRoute(f)
	ns = p.clock(protocol.SizeClass(int64(f.NumInsts())), func() { err = p.driver.Run(p.parsed, f) })
	return ns, err
}

// clock times the driver's work on an input of some class of size.
func (p *pipeline) clock(class int, work func()) (ns int64) {
	p.runs, p.last, p.spent = 0, nil, append(p.spent[:0], make([]int64, len(p.steps))...)
	start := threadTime()
	p.counter.set(p.counted == "")
	work()
	p.counter.set(false)
	ns = threadTime() - start
	p.settle()
	p.addTimes(class, ns)
	return ns
}

func (p *pipeline) begin(step *passes.Step) {
	p.settle()
	p.current, p.last = step, step
	p.runs++
	p.status.Step.Store(uint32(step.Index + 1))
	p.status.Runs.Store(p.runs)
	if p.counted != "" {
		p.counter.set(step.Name == p.counted)
	}
}

func (p *pipeline) settle() {
	if p.current == nil {
		return
	}
	stats, moved, total := &p.driver.Stats()[p.current.Pass], &p.moved[p.current.Pass], &p.totals[p.current.Index]
	now := protocol.Step{Runs: int64(stats.Runs), Changed: int64(stats.Changes), NS: int64(stats.Time), Removed: int64(stats.Removed)}
	total.Runs += now.Runs - moved.Runs
	total.Changed += now.Changed - moved.Changed
	p.spent[p.current.Index] += now.NS - moved.NS
	total.Removed += now.Removed - moved.Removed
	p.route.note(p.current.Index)
	*moved, p.current = now, nil
}

// addTimes adds the steps' times on a function that took cpu in all. The CPU clock is too slow to read
// for each step, so theirs are of the wall, and any wait for a core is taken off the longest.
func (p *pipeline) addTimes(class int, cpu int64) {
	most := ceiling(p.spent, cpu)
	for i, ns := range p.spent {
		total := &p.totals[i]
		for len(total.BySize) <= class {
			total.BySize = append(total.BySize, 0)
		}
		total.BySize[class] += min(ns, most)
		total.NS += min(ns, most)
	}
}

// ceiling returns the level to which times must be cut, to add up to at most sum.
func ceiling(times []int64, sum int64) int64 {
	for level := int64(0); ; {
		rest, above := sum, int64(0)
		for _, ns := range times {
			if ns > level {
				above++
			} else {
				rest -= ns
			}
		}
		if above == 0 || rest/above <= level {
			return level
		}
		level = rest / above
	}
}

// takeTotals returns the totals since it was last called.
func (p *pipeline) takeTotals() (steps []protocol.Step, rewrites []protocol.Rewrite) {
	for i, stats := range p.driver.Stats() {
		for j, count := range stats.Rewrites {
			if count > 0 {
				rewrites = append(rewrites, protocol.Rewrite{Pass: p.infos[i].Name, Rewrite: p.infos[i].Rewrites[j], Count: int64(count)})
			}
		}
	}
	steps, p.totals = p.totals, make([]protocol.Step, len(p.steps))
	p.driver.ResetStats()
	clear(p.moved)
	return steps, rewrites
}
