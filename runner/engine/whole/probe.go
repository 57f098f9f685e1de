package whole

import (
	"context"
	"slices"

	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/internal/output"
	"github.com/optbench/optbench/runner/internal/protocol"
	"github.com/optbench/optbench/store"
)

// Probe makes an engine an [engine.Prober].
func (p *Pipeline) Probe(ctx context.Context, m protocol.Module, functions []int) (engine.Fault, error) {
	wanted := func(function int, _ string) bool {
		_, found := slices.BinarySearch(functions, function)
		return found || function < 0
	}
	comparisons, outcome, err := p.compare(ctx, engine.Job{}, &engine.Module{File: m}, p.Compile, wanted)
	if err != nil {
		return engine.Fault{}, err
	}
	if outcome.Status != store.OK {
		failure := protocol.Failure{Status: string(outcome.Status), Pass: outcome.Pass, Message: outcome.Message}
		return engine.Fault{Failure: failure, Function: -1, Runs: outcome.Runs}, nil
	}
	// A variable's fault counts only if no function has one.
	slices.SortStableFunc(comparisons, func(a, b output.Comparison) int { return min(b.Function, 0) - min(a.Function, 0) })
	for _, c := range comparisons {
		if c.Verdict == string(store.Differs) {
			failure := protocol.Failure{Status: protocol.Miscompile, Message: c.Difference()}
			return engine.Fault{Failure: failure, Function: c.Function, Symbol: c.Symbol}, nil
		}
	}
	return engine.Fault{}, nil
}

func (p *Pipeline) compare(ctx context.Context, job engine.Job, m *engine.Module, compile Compile, wanted func(int, string) bool) (comparisons []output.Comparison, o Outcome, err error) {
	o, err = compile(ctx, job, m, func(path string) (err error) {
		comparisons, err = p.Inspector.Compare(ctx, job, m, path, wanted)
		return err
	})
	return comparisons, o, err
}
