package worker

import (
	"errors"
	"fmt"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes"
	"github.com/optbench/optbench/runner/internal/protocol"
)

// inputsOf returns the function of each pair.
func (w *worker) inputsOf(m protocol.Module, pairs []protocol.Pair) ([]*ir.Func, error) {
	indices := make([]int, len(pairs))
	for i, pair := range pairs {
		if pair.Pipeline < 0 || pair.Pipeline >= len(w.pipelines) {
			return nil, fmt.Errorf("there is no pipeline number %d", pair.Pipeline)
		}
		indices[i] = pair.Function
	}
	return w.source.read(m, indices)
}

// traced is the outputs of the last request, if that was for traces. A check of them mostly comes next.
type traced struct {
	module  protocol.Module
	outputs map[protocol.Pair]*ir.Func
}

// traces replays each pair, and prints the chosen outputs while it has them.
// The trace of one that fails ends where it did, and its text is empty.
func (w *worker) traces(request protocol.Request) (reply protocol.Reply, err error) {
	inputs, err := w.inputsOf(request.Module, request.Pairs)
	if err != nil {
		return reply, err
	}
	reply.Traces, reply.Sizes = make([]protocol.Trace, len(inputs)), make([][]int64, len(inputs))
	chosen := request.Print
	var texts []byte
	w.traced = traced{request.Module, map[protocol.Pair]*ir.Func{}}
	for i, kept := range w.outputs.take(len(inputs)) {
		f, pair := inputs[i], request.Pairs[i]
		if len(w.pipelines[pair.Pipeline].steps) > 0 {
			reply.Traces[i], reply.Sizes[i], f = w.trace(pair, f)
			if f != nil {
				kept.CopyFrom(f)
				w.traced.outputs[pair] = kept
			}
		}
		if len(chosen) > 0 && chosen[0] == i {
			if w.status.Switch(protocol.PhaseOther); f != nil {
				texts = w.lister.Append(texts, f)
			}
			texts, chosen = append(texts, 0), chosen[1:]
		}
	}
	reply.Listings = protocol.NewListings(texts)
	return reply, nil
}

// trace returns no output if the pipeline fails.
func (w *worker) trace(pair protocol.Pair, input *ir.Func) (trace protocol.Trace, sizes []int64, output *ir.Func) {
	hash := w.hash(input)
	err := w.replay(pair, input, 0, func(step *passes.Step, f *ir.Func, changed bool) error {
		before := hash
		if changed {
			hash = w.hash(f)
		}
		if hash != before {
			sizes = append(sizes, int64(f.NumInsts()))
		}
		trace = trace.Append(step.Index, before, hash)
		return nil
	})
	if err == nil {
		output = &w.scratch
	}
	return trace, sizes, output
}

func (w *worker) blame(request protocol.Request) (*protocol.Failure, error) {
	input, err := w.onlyInput(request)
	if err != nil {
		return nil, err
	}
	return w.findCulprit(request.Pairs[0], input, request.Runs), nil
}

// findCulprit returns the first pass after which the IR is invalid, or nil.
func (w *worker) findCulprit(pair protocol.Pair, input *ir.Func, runs int) *protocol.Failure {
	err := w.replay(pair, input, runs, func(_ *passes.Step, f *ir.Func, _ bool) error { return w.verifier.Verify(f) })
	if _, ok := errors.AsType[*passes.InvalidError](err); ok {
		return failure(err)
	}
	return nil
}

// stopReplay is panicked with, since the driver's hooks have no other way to end a run.
type stopReplay struct{ err error }

// replay runs a pipeline off the clock, for at most limit runs of passes unless
// that is 0. An error or a panic of look ends it with a [*passes.InvalidError].
func (w *worker) replay(pair protocol.Pair, input *ir.Func, limit int, look func(*passes.Step, *ir.Func, bool) error) (err error) {
	runs := 0
	w.replayer.Before = func(step *passes.Step) {
		runs++
		w.status.Step.Store(uint32(step.Index + 1))
		w.status.Runs.Store(uint32(runs))
		w.status.Switch(protocol.PhasePasses)
	}
	w.replayer.After = func(step *passes.Step, f *ir.Func, changed bool) {
		w.status.Switch(protocol.PhaseInspect)
		if err := guarded(func() error { return look(step, f, changed) }); err != nil {
			panic(stopReplay{&passes.InvalidError{Step: *step, Err: err}})
		}
		if runs == limit {
			panic(stopReplay{})
		}
	}
	defer func() {
		switch value := recover().(type) {
		case nil:
		case stopReplay:
			err = value.err
		default:
			panic(value)
		}
	}()
	w.status.Enter(protocol.PhasePasses, pair)
	w.scratch.CopyFrom(input)
	return w.replayer.Run(w.pipelines[pair.Pipeline].parsed, &w.scratch)
}
