package command

import (
	"context"
	"slices"

	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/internal/optlog"
	"github.com/optbench/optbench/runner/internal/output"
	"github.com/optbench/optbench/runner/internal/protocol"
	"github.com/optbench/optbench/store"
)

// Probe makes it an [engine.Prober].
func (e *Engine) Probe(ctx context.Context, m protocol.Module, functions []int) (engine.Fault, error) {
	wanted := func(function int, _ string) bool {
		_, found := slices.BinarySearch(functions, function)
		return found
	}
	comparisons, outcome, err := e.compare(ctx, engine.Job{}, &engine.Module{File: m}, wanted)
	if err != nil {
		return engine.Fault{}, err
	}
	if outcome.status != store.OK {
		pass, _ := optlog.Crashed(outcome.Output)
		return engine.Fault{Failure: protocol.Failure{Status: string(outcome.status), Pass: pass, Message: outcome.Message()}, Function: -1}, nil
	}
	for _, c := range comparisons {
		if c.Verdict == string(store.Differs) {
			return engine.Fault{Failure: protocol.Failure{Status: protocol.Miscompile, Message: c.Difference()}, Function: c.Function}, nil
		}
	}
	return engine.Fault{}, nil
}

// Verdict runs the command, and checks one function of its output.
func (e *Engine) Verdict(ctx context.Context, job engine.Job, m *engine.Module, function string) (store.Verdict, error) {
	comparisons, outcome, err := e.compare(ctx, job, m, func(_ int, name string) bool { return name == function })
	switch {
	case err != nil || outcome.status != store.OK:
		return store.Inconclusive, err
	case len(comparisons) == 0:
		return store.Same, nil // it is a variable that is whole, or a function that nothing needs
	}
	return store.Verdict(comparisons[0].Verdict), nil
}

func (e *Engine) compare(ctx context.Context, job engine.Job, m *engine.Module, wanted func(int, string) bool) (comparisons []output.Comparison, o outcome, err error) {
	o, err = e.compile(ctx, m, func(path string) (err error) {
		comparisons, err = e.inspector().Compare(ctx, job, m, path, wanted)
		return err
	})
	return comparisons, o, err
}

func (e *Engine) inspector() output.IR { return output.IR{Host: e.host, Exports: e.pipeline.Exports} }
