package passes

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
	"github.com/optbench/optbench/passes/pass"
)

// RunModule optimises m in place, with any pipeline. The module passes cut that into stretches, and each
// function goes through a whole stretch at a time, on up to jobs goroutines, or on one if there are hooks.
// Neither the result nor the error, which is as for [Driver.Run], depends on jobs.
func (d *Driver) RunModule(p *Pipeline, m *ir.Module, jobs int) error {
	if !d.knows(p) {
		return errUnknownPasses
	}
	r := &moduleRun{m: m, drivers: []*Driver{d}}
	for len(r.drivers) < jobs && !d.isWatched() {
		helper := NewDriver(d.registry)
		helper.Verify, helper.OptNone = d.Verify, d.OptNone
		r.drivers = append(r.drivers, helper)
	}
	d.runs = 0
	_, err := r.runAll(p.elements)
	for _, helper := range r.drivers[1:] {
		AddStats(d.stats, helper.stats)
	}
	return err
}

func (d *Driver) isWatched() bool {
	return d.Enter != nil || d.Before != nil || d.After != nil || d.Limit > 0
}

type moduleRun struct {
	m       *ir.Module
	drivers []*Driver // one for each job; the first runs the module passes
}

func (r *moduleRun) runAll(elements []element) (changed bool, err error) {
	for len(elements) > 0 {
		stretch := slices.IndexFunc(elements, func(e element) bool { return e.scope() == pass.ModuleScope })
		if stretch < 0 {
			stretch = len(elements)
		}
		var more bool
		switch first := &elements[0]; {
		case stretch > 0:
			more, err = r.runStretch(elements[:stretch])
		case first.body != nil:
			more, err = r.runFixpoint(first.body)
		default:
			more, err = r.drivers[0].runModulePass(&first.step, r.m)
		}
		if err != nil {
			return false, err
		}
		changed, elements = changed || more, elements[max(stretch, 1):]
	}
	return changed, nil
}

func (r *moduleRun) runFixpoint(body []element) (changed bool, err error) {
	for range MaxRounds {
		more, err := r.runAll(body)
		if err != nil || !more {
			return changed, err
		}
		changed = true
	}
	return changed, nil
}

// runStretch shows the functions of a level, and their new attributes, only when the whole
// level is done. So what a pass sees of other functions never depends on which job was faster.
func (r *moduleRun) runStretch(elements []element) (changed bool, err error) {
	before, funcs := takeSnapshot(r.m), r.m.Funcs()
	levels, view := [][]*ir.Func{slices.Clone(funcs)}, pass.BottomUp{Done: make([]*ir.Func, r.m.NumGlobals())}
	if widestScope(elements) == pass.CalleeScope {
		view.Graph = analysis.NewCallGraph(r.m)
		levels = view.Graph.Levels()
	}

	for _, f := range funcs {
		info := r.m.GlobalInfo(f.Global)
		info.Body, info.Defined = nil, true // as for a function that is read alone
	}
	for _, level := range levels {
		if err = r.runLevel(elements, level, view); err != nil {
			break
		}
	}
	for _, f := range funcs {
		info := r.m.GlobalInfo(f.Global)
		info.Body, info.Defined = f, false
	}
	return before.differs(r.m), err
}

func (r *moduleRun) runLevel(elements []element, funcs []*ir.Func, view pass.BottomUp) error {
	// Largest first, so that no job is left with a big one at the end.
	slices.SortStableFunc(funcs, func(a, b *ir.Func) int { return cmp.Compare(b.NumInsts(), a.NumInsts()) })
	errs, sigs := make([]error, len(funcs)), make([]ir.Sig, len(funcs))
	var next atomic.Int64
	work := func(d *Driver) {
		for i := next.Add(1) - 1; i < int64(len(funcs)); i = next.Add(1) - 1 {
			d.bottomUp = view
			errs[i] = d.runFunction(elements, funcs[i])
			sigs[i] = d.bottomUp.Sig
			if errs[i] != nil {
				next.Store(int64(len(funcs))) // all before it have begun, so the first error is the same for any jobs
			}
		}
	}
	var helpers sync.WaitGroup
	for _, d := range r.drivers[1:max(1, min(len(r.drivers), len(funcs)))] {
		helpers.Go(func() { work(d) })
	}
	work(r.drivers[0])
	helpers.Wait()

	for i, f := range funcs {
		info := r.m.GlobalInfo(f.Global)
		info.Sig, view.Done[f.Global] = cmp.Or(sigs[i], info.Sig), f
	}
	return cmp.Or(errs...)
}
