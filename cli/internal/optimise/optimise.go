// Package optimise runs a pipeline over a whole file, in this process.
//
// Unless a pass needs the whole module, each function is read, optimised and handed on while it is still in the
// processor's cache, and the next one reuses its memory.
package optimise

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/llvm"
	"github.com/optbench/optbench/passes"
)

// Options say how to run.
type Options struct {
	Jobs    int // at least 1
	Verify  bool
	Optnone bool
}

// A Sink takes an optimised body, and must not keep it.
type Sink func(f *ir.Func)

// File optimises every function, on goroutines that each have a sink of their
// own. An error in the input comes before any of a pass, and of several the
// first in the file is returned, whatever the number of jobs.
func File(file *llvm.File, registry *passes.Registry, pipeline *passes.Pipeline, o Options, newSink func() Sink) (*Totals, error) {
	if pipeline.NeedsModule() {
		return wholeModule(file, registry, pipeline, o, newSink)
	}
	order := workOrder(file)
	readErrs, passErrs := make([]error, len(order)), make([]error, len(order))
	totals := newTotals(registry, pipeline)
	var next atomic.Int64
	var jobs sync.WaitGroup
	for range min(o.Jobs, len(order)) {
		reader, driver, sink, f := file.NewReader(), passes.NewDriver(registry), newSink(), new(ir.Func)
		driver.Verify, driver.OptNone = o.Verify, o.Optnone
		jobs.Go(func() {
			for n := next.Add(1) - 1; n < int64(len(order)); n = next.Add(1) - 1 {
				i := order[n]
				if readErrs[i] = reader.Read(i, f); readErrs[i] != nil {
					reader = file.NewReader()
					continue
				}
				before := f.NumInsts()
				if passErrs[i] = driver.Run(pipeline, f); passErrs[i] == nil {
					totals.addFunc(before, f.NumInsts(), !o.Optnone && f.Attrs().Has(ir.OptNone))
					sink(f)
				}
			}
			totals.addPasses(driver.Stats())
		})
	}
	jobs.Wait()
	return totals, cmp.Or(cmp.Or(readErrs...), cmp.Or(passErrs...))
}

// workOrder puts the large bodies first, so that no job is left with one at the end, and memory grows once.
// The rest stay as they are written, since neighbours use the same types, globals and lines.
func workOrder(file *llvm.File) []int {
	const large = 64 << 10
	order := make([]int, len(file.Funcs))
	for i := range order {
		order[i] = i
	}
	size := func(i int) int { return max(file.BodySize(i), large) }
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(size(b), size(a)) })
	return order
}

func wholeModule(file *llvm.File, registry *passes.Registry, pipeline *passes.Pipeline, o Options, newSink func() Sink) (*Totals, error) {
	if err := file.ReadBodies(o.Jobs); err != nil {
		return nil, err
	}
	totals, driver := newTotals(registry, pipeline), passes.NewDriver(registry)
	for _, f := range file.Module.Funcs() {
		totals.addFunc(f.NumInsts(), 0, !o.Optnone && f.Attrs().Has(ir.OptNone))
	}
	driver.Verify, driver.OptNone = o.Verify, o.Optnone
	if err := driver.RunModule(pipeline, file.Module, o.Jobs); err != nil {
		return nil, err
	}
	totals.addPasses(driver.Stats())
	sink := newSink()
	for _, f := range file.Module.Funcs() {
		totals.after += f.NumInsts()
		sink(f)
	}
	return totals, nil
}
