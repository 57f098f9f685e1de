package whole

import (
	"context"
	"slices"

	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/internal/output"
	"github.com/optbench/optbench/store"
)

// mostBlamed is how many miscompiles of a pipeline get their pass. Each takes a dozen or two runs of the compiler.
const mostBlamed = 3

// BlameMiscompiles has find name the guilty pass of the pipeline's first few. A finding stands without one.
func (p *Pipeline) BlameMiscompiles(ctx context.Context, results []store.Result, find func(function string) (string, error)) error {
	for i := range results {
		r := &results[i]
		if r.Status != store.Miscompile || p.blamed.Add(1) > mostBlamed {
			continue
		}
		var err error
		r.Pass, err = find(r.Function)
		if err != nil && ctx.Err() == nil {
			p.Host.Log.Warnf("no pass was found for the miscompile of @%s: %v", r.Function, err)
		}
	}
	return ctx.Err()
}

// FirstWrong searches between two numbers of runs of passes for one after which a function is wrong, and before which
// it is right. It returns 0 if the checker cannot tell. stopping gives a compiler that stops after so many.
//
// A wrong callee counts too. Its caller looks right until that is inlined, and the inliner is not to blame.
func (p *Pipeline) FirstWrong(ctx context.Context, job engine.Job, m *engine.Module, function string, right, wrong int, stopping func(runs int) Compile) (int, error) {
	const mostCallees = 32
	callees, err := p.Inspector.Callees(ctx, job, m, function, mostCallees)
	if err != nil {
		return 0, err
	}
	wanted := func(_ int, name string) bool { return name == function || slices.Contains(callees, name) }
	differs := func(c output.Comparison) bool { return c.Verdict == string(store.Differs) }
	undecided := func(c output.Comparison) bool { return c.Symbol == function && c.Verdict != string(store.Same) }
	for wrong-right > 1 {
		limit := (right + wrong) / 2
		comparisons, outcome, err := p.compare(ctx, job, m, stopping(limit), wanted)
		switch {
		case err != nil || outcome.Status != store.OK:
			return 0, err
		case slices.ContainsFunc(comparisons, differs):
			wrong = limit
		case slices.ContainsFunc(comparisons, undecided):
			return 0, nil
		default:
			right = limit
		}
	}
	return wrong, nil
}
