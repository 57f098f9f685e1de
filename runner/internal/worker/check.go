package worker

import (
	"errors"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/interp"
	"github.com/optbench/optbench/passes"
	"github.com/optbench/optbench/runner/internal/protocol"
)

// A checker is an [interp.Checker] for one pair of modules at a time.
type checker struct {
	interp.Checker
	modules [2]*ir.Module
}

func (c *checker) check(before, after *ir.Func) protocol.Check {
	if modules := [2]*ir.Module{before.Module, after.Module}; c.modules != modules {
		*c = checker{modules: modules} // or it would keep closed modules alive
	}
	return checkOf(interp.CheckChange(&c.Checker, before, after, interp.Change{}))
}

func checkOf(r interp.Finding) protocol.Check {
	return protocol.Check{
		Verdict: r.Verdict.String(), Reason: r.Reason, Input: r.Input, Excuse: r.Excuse, Wide: r.Wide,
		Blocks: int64(r.Blocks), BlocksReached: int64(r.BlocksReached), ExecutedBefore: r.ExecutedBefore, Executed: r.ExecutedAfter,
	}
}

// check tests the output of each pair against its input.
// Neighbouring pairs of one function share the runs of that input.
func (w *worker) check(request protocol.Request) ([]protocol.Check, error) {
	inputs, err := w.inputsOf(request.Module, request.Pairs)
	if err != nil {
		return nil, err
	}
	checks := make([]protocol.Check, len(inputs))
	for i, input := range inputs {
		var hash protocol.Hash
		output, err := w.outputOf(request.Pairs[i], input)
		if err == nil {
			w.status.Enter(protocol.PhaseCheck, request.Pairs[i])
			err = guarded(func() error { hash = w.hash(output); return nil })
		}
		if err != nil {
			checks[i] = protocol.Check{Verdict: interp.Inconclusive.String(), Reason: "the pipeline failed when it was replayed"}
			continue
		}
		if output.NumInsts() == input.NumInsts() && hash == w.hash(input) {
			output = input // which spares the replays
		}
		checks[i] = w.checker.check(input, output)
		checks[i].Hash = hash
	}
	return checks, nil
}

// outputOf optimises a pair again, unless it has just been traced.
func (w *worker) outputOf(pair protocol.Pair, input *ir.Func) (*ir.Func, error) {
	if output := w.traced.outputs[pair]; output != nil {
		return output, nil
	}
	return &w.scratch, w.rerun(pair, input)
}

// rerun leaves the output of a pair in w.scratch.
func (w *worker) rerun(pair protocol.Pair, input *ir.Func) error {
	return w.replay(pair, input, 0, func(*passes.Step, *ir.Func, bool) error { return nil })
}

// blameMiscompile returns the first pass after which a function no longer behaves as its input does, or nil.
func (w *worker) blameMiscompile(request protocol.Request) (*protocol.Failure, error) {
	input, err := w.onlyInput(request)
	if err != nil {
		return nil, err
	}
	last := w.hash(input)
	// The hash tells what changed, since a faulty pass may not say so.
	err = w.replay(request.Pairs[0], input, 0, func(_ *passes.Step, f *ir.Func, _ bool) error {
		if err := w.verifier.Verify(f); err != nil {
			return err
		}
		hash := w.hash(f)
		if hash == last {
			return nil
		}
		last = hash
		w.status.Switch(protocol.PhaseCheck)
		if check := w.checker.check(input, f); check.Verdict == interp.Differs.String() {
			return errors.New(check.Difference())
		}
		return nil
	})
	if e, ok := errors.AsType[*passes.InvalidError](err); ok {
		return &protocol.Failure{Status: protocol.Miscompile, Pass: e.Step.Name, Message: e.Err.Error()}, nil
	}
	return nil, nil
}
