package builtin

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/optbench/optbench/internal/blame"
	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/internal/client"
	"github.com/optbench/optbench/runner/internal/protocol"
	"github.com/optbench/optbench/runner/internal/scratch"
	"github.com/optbench/optbench/store"
)

func (e *ModuleEngine) blameMiscompiles(ctx context.Context, job engine.Job, m *engine.Module, b *store.Batch) error {
	return e.BlameMiscompiles(ctx, b.Results, func(function string) (string, error) {
		pass, _, err := e.guiltyPass(ctx, job, m, function)
		return pass, err
	})
}

// guiltyPass returns the run of a pass after which a function of the output is first wrong, or nothing.
func (e *ModuleEngine) guiltyPass(ctx context.Context, job engine.Job, m *engine.Module, function string) (pass string, run int, err error) {
	all, _, err := e.optimise(ctx, job, e.request(m.File, 0, ""))
	if err != nil {
		return "", 0, err
	}
	if run, err = e.FirstWrong(ctx, job, m, function, 0, all.Runs, e.stopping); run == 0 {
		return "", 0, err
	}
	_, reply, err := e.optimise(ctx, job, e.request(m.File, run, ""))
	return reply.Place.Pass, run, err
}

// Probe makes it an [engine.Prober].
func (e *ModuleEngine) Probe(ctx context.Context, m protocol.Module, functions []int) (engine.Fault, error) {
	fault, err := e.Pipeline.Probe(ctx, m, functions)
	if err != nil || fault.Status != protocol.Miscompile {
		return fault, err
	}
	fault.Pass, fault.Runs, err = e.guiltyPass(ctx, engine.Job{}, &engine.Module{File: m}, fault.Symbol)
	return fault, err
}

// Advance makes it an [engine.Advancer]. Runs are counted over all of the module, which is written whole.
func (e *ModuleEngine) Advance(ctx context.Context, m protocol.Module, _, runs int, path string) error {
	outcome, _, err := e.optimise(ctx, engine.Job{}, e.request(m, runs, path))
	if err == nil && outcome.Status != store.OK {
		return errors.New(outcome.Message)
	}
	return err
}

// CanTrace is part of [engine.Tracer].
func (*ModuleEngine) CanTrace(string) bool { return true }

// Trace makes it an [engine.Tracer].
func (e *ModuleEngine) Trace(ctx context.Context, m *engine.Module, functions []string, effort int) (store.ModuleTrace, error) {
	const mostFollowed = 300 // each trace takes a few kilobytes to store
	request := e.request(m.File, 0, "")
	request.Follow.Most = effort * mostFollowed
	for _, name := range functions {
		request.Follow.Names = append(request.Follow.Names, []byte(name))
	}
	// Two pipelines of one session may be traced at once, so each has a worker of its own.
	outcome, reply, err := e.optimise(ctx, engine.Job{Number: e.index}, request)
	if err != nil || outcome.Status != store.OK {
		return store.ModuleTrace{}, cmp.Or(err, errors.New(outcome.Message))
	}
	found := store.ModuleTrace{Functions: map[string]blame.Trace{}}
	for _, history := range reply.Histories {
		if found.Functions[string(history.Name)], err = e.traceOf(history); err != nil {
			return found, err
		}
	}
	return found, nil
}

func (e *ModuleEngine) traceOf(history protocol.History) (trace blame.Trace, err error) {
	if len(history.Runs) == 0 {
		return trace, client.ErrBadReply
	}
	input := history.Runs[0]
	trace = blame.Trace{Hash: uint64(input.Hash), Instructions: input.Instructions, Pipeline: e.steps(), Ordered: true, Callees: texts(history.Callees)}
	for _, run := range history.Runs[1:] {
		if run.Step < 0 || run.Step >= len(e.steps()) {
			return trace, client.ErrBadReply
		}
		const deleted = ^uint64(0) // since blame has 0 stand for the input
		trace.Runs = append(trace.Runs, blame.Run{
			Pass: e.steps()[run.Step], Step: run.Step, Hash: cmp.Or(uint64(run.Hash), deleted), Instructions: run.Instructions,
			Time: run.Time, Annotated: run.Annotated, Inlined: texts(run.Inlined),
		})
	}
	return trace, nil
}

func texts(names [][]byte) (all []string) {
	for _, name := range names {
		all = append(all, string(name))
	}
	return all
}

// Explain makes it an [engine.Explainer].
func (e *ModuleEngine) Explain(ctx context.Context, _ string, m *engine.Module, function int) (x engine.Explanation, err error) {
	names, err := e.Names(ctx, engine.Job{}, m.File)
	if err != nil {
		return x, err
	}
	folder, err := scratch.New()
	if err != nil {
		return x, err
	}
	defer folder.Remove()
	request := e.request(m.File, 0, folder.Path("out.ll"))
	request.Verify, request.Follow = true, protocol.Follow{Names: [][]byte{[]byte(names[function])}, Most: 1, Listed: true}
	outcome, reply, err := e.optimise(ctx, engine.Job{}, request)
	if err == nil && outcome.Status != store.OK {
		x.Failure = fmt.Sprintf("%s %s", outcome.Status, outcome.Message)
		if len(reply.Histories) == 0 { // a new worker goes as far as the last one lived
			request.Path, request.Runs = "", cmp.Or(outcome.Runs-1, -1)
			_, reply, err = e.optimise(ctx, engine.Job{}, request)
		}
	}
	if err != nil || len(reply.Histories) != 1 {
		return x, cmp.Or(err, client.ErrBadReply)
	}
	for _, run := range reply.Histories[0].Runs {
		x.Stages = append(x.Stages, engine.Stage(run.Stage))
	}
	if x.Failure != "" {
		return x, nil
	}
	return x, e.AddCode(ctx, &x, protocol.Module{Path: request.Path}, names[function])
}
