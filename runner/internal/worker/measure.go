package worker

import (
	"errors"
	"fmt"
	"runtime/debug"
	"slices"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes"
	"github.com/optbench/optbench/runner/internal/crash"
	"github.com/optbench/optbench/runner/internal/protocol"
)

// A job is one function on its way through one pipeline.
type job struct {
	pair          protocol.Pair
	input, output *ir.Func
	result        *protocol.Result
	route         uint32
}

func (w *worker) time(request protocol.Request) ([]protocol.Output, error) {
	if w.whole {
		return w.timeModule(request)
	}
	inputs, err := w.source.read(request.Module, request.Functions)
	if err != nil {
		return nil, err
	}
	outputs, _ := w.optimise(request, inputs, 1)
	for i, output := range outputs {
		outputs[i] = protocol.Output{Results: output.Results}
	}
	return outputs, nil
}

func (w *worker) measure(request protocol.Request) (inputs []protocol.Input, outputs []protocol.Output, err error) {
	funcs, err := w.source.read(request.Module, request.Functions)
	if err != nil {
		return nil, nil, err
	}
	for _, f := range funcs {
		inputs = append(inputs, protocol.Input{Name: []byte(symbol(f)), Hash: w.hash(f), Instructions: int64(f.NumInsts())})
	}
	outputs, jobs := w.optimise(request, funcs, sharesOfEach*len(w.pipelines))
	for i, p := range w.pipelines {
		for _, j := range jobs[i] {
			w.inspect(p, j)
		}
		if w.backend != nil {
			w.backend.generate(slices.DeleteFunc(jobs[i], func(j job) bool { return j.result.Failure != nil }))
		}
	}
	return inputs, outputs, nil
}

// symbol returns a name that no other function of the module has. The unnamed
// @0 and the named @"0" would both be 0.
func symbol(f *ir.Func) string {
	for name := f.Name(); ; name = "@" + name {
		if owner := f.Module.LookupGlobal(name); owner == 0 || owner == f.Global {
			return name
		}
	}
}

// sharesOfEach is how many shares of a batch each pipeline is the first to see.
const sharesOfEach = 4

// optimise is the timed phase. It returns the outputs and the jobs of each pipeline.
//
// Whichever pipeline is the first on a function pays for cold caches, and the machine's speed
// drifts. So the functions are cut into shares, and the pipelines take turns, each beginning with another share.
func (w *worker) optimise(request protocol.Request, inputs []*ir.Func, shares int) (outputs []protocol.Output, jobs [][]job) {
	w.status.Switch(protocol.PhaseOther)
	outputs, jobs = make([]protocol.Output, len(w.pipelines)), make([][]job, len(w.pipelines))
	for i, p := range w.pipelines {
		outputs[i].Results = make([]protocol.Result, len(inputs))
		for at, f := range p.outputs.take(len(inputs)) {
			if pair := (protocol.Pair{Function: request.Functions[at], Pipeline: p.index}); !slices.Contains(request.Skip, pair) {
				jobs[i] = append(jobs[i], job{pair: pair, input: inputs[at], output: f, result: &outputs[i].Results[at]})
			}
		}
	}
	timed(func() {
		counter := newThreadCounter(w.counter)
		defer counter.close()
		for turn := range shares {
			for i, p := range w.pipelines {
				share, all := (turn+i*sharesOfEach)%shares, jobs[i]
				p.counter, p.counted = counter, request.Pass
				p.runAll(all[share*len(all)/shares : (share+1)*len(all)/shares])
				outputs[i].Executed = counter.take(protocol.DumpLabel(request.Label, p.index), outputs[i].Executed)
			}
		}
	})
	for i, p := range w.pipelines {
		outputs[i].Steps, outputs[i].Rewrites = p.takeTotals()
	}
	return outputs, jobs
}

func (p *pipeline) runAll(jobs []job) {
	for i, j := range jobs {
		j.output.CopyFrom(j.input)
		ns, err := p.run(j.pair.Function, j.output)
		*j.result, jobs[i].route = protocol.Result{CompileNS: ns, Failure: failure(err)}, p.route.sum()
	}
}

// inspect verifies, counts and hashes an output, or finds the pass that spoilt it.
func (w *worker) inspect(p *pipeline, j job) {
	w.status.Enter(protocol.PhaseInspect, j.pair)
	if j.result.Failure == nil {
		err := guarded(func() error {
			if len(p.steps) > 0 { // the reader verified the input
				if err := w.verifier.Verify(j.output); err != nil {
					return err
				}
			}
			j.result.Counts, j.result.Hash, j.result.Route = count(j.output), w.hash(j.output), j.route
			j.result.DataBytes = madeBytes(j.output)
			return nil
		})
		if err == nil {
			return
		}
		j.result.Failure = &protocol.Failure{Status: protocol.Invalid, Message: err.Error()}
	}
	// Even a crash may be the fault of an earlier pass, which broke the IR.
	if culprit := w.findCulprit(j.pair, j.input, 0); culprit != nil {
		j.result.Failure = culprit
	}
}

func (w *worker) hash(f *ir.Func) protocol.Hash { return protocol.Hash(w.hasher.Hash(f)) }

// failure describes an error of the driver, or returns nil for none.
func failure(err error) *protocol.Failure {
	if err == nil {
		return nil
	}
	if e, ok := errors.AsType[*passes.PanicError](err); ok {
		return &protocol.Failure{Status: protocol.Crash, Pass: e.Step.Name, Message: "panic: " + e.Value + crash.Frames(e.Stack)}
	}
	if e, ok := errors.AsType[*passes.InvalidError](err); ok {
		return &protocol.Failure{Status: protocol.Invalid, Pass: e.Step.Name, Message: e.Err.Error()}
	}
	return &protocol.Failure{Status: protocol.Crash, Message: err.Error()}
}

// guarded turns a panic into an error.
func guarded(action func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("panic: %v%s", value, crash.Frames(string(debug.Stack())))
		}
	}()
	return action()
}
