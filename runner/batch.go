package runner

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/optbench/optbench/runner/internal/client"
	"github.com/optbench/optbench/runner/internal/protocol"
	"github.com/optbench/optbench/store"
)

// A batch is some neighbouring functions of a module, under every `passes` pipeline.
type batch struct {
	engine    *passEngine
	module    *module
	functions []int
	fatal     map[protocol.Pair]*protocol.Failure // the pairs that cost a worker its life
}

func newBatch(e *passEngine, m *module, first, count int) *batch {
	b := &batch{engine: e, module: m, fatal: map[protocol.Pair]*protocol.Failure{}}
	for i := range count {
		b.functions = append(b.functions, first+i)
	}
	return b
}

// run tries the batch until a worker survives it, leaving out each pair that killed one.
func (b *batch) run(ctx context.Context, sl *slot) ([]store.Batch, error) {
	for excused := false; ; {
		results, err := b.attempt(ctx, sl)
		death, died := errors.AsType[*client.Death](err)
		switch {
		case !died:
			return results, err
		case b.explains(death):
			if b.fatal[death.Pair], err = b.diagnose(ctx, sl, death); err != nil {
				return nil, err
			}
		case excused:
			return nil, fmt.Errorf("measuring %s, outside any pass: %w", b.module.name, err)
		default:
			excused = true // something else may have killed it, once
			b.engine.session.warnf("replacing a worker that was lost outside any pass: %v", err)
		}
	}
}

// explains reports whether a worker died on one of the pairs that it was asked for.
func (b *batch) explains(d *client.Death) bool {
	return d.Phase != protocol.PhaseOther && b.fatal[d.Pair] == nil &&
		slices.Contains(b.functions, d.Pair.Function) && d.Pair.Pipeline < len(b.engine.described)
}

// diagnose turns a death into a failure. The pass that was running may be the
// victim of an earlier one that broke the IR, so a new worker verifies those.
func (b *batch) diagnose(ctx context.Context, sl *slot, d *client.Death) (*protocol.Failure, error) {
	request := protocol.Request{Op: protocol.OpBlame, Module: b.module.file, Pairs: []protocol.Pair{d.Pair}}
	switch {
	case d.Phase == protocol.PhasePasses && d.Runs > 1:
		request.Runs = d.Runs - 1
	case d.Phase != protocol.PhaseInspect || d.Pass != "":
		return failureOf(d), nil
	}
	reply, err := sl.call(ctx, request)
	if again, died := errors.AsType[*client.Death](err); died {
		if again.Phase == protocol.PhaseInspect {
			return failureOf(again), nil
		}
	} else if err != nil || reply.Failure != nil {
		return reply.Failure, err
	}
	return failureOf(d), nil
}

func failureOf(d *client.Death) *protocol.Failure {
	failure := &protocol.Failure{Status: protocol.Crash, Pass: d.Pass, Message: d.Message}
	if d.TimedOut {
		failure.Status = protocol.Timeout
	}
	switch d.Phase {
	case protocol.PhaseInspect:
		failure.Status, failure.Message = protocol.Invalid, "while its output was verified: "+d.Message
	case protocol.PhaseLower:
		failure.Pass = protocol.LowerPass
	case protocol.PhaseCodegen:
		failure.Pass = protocol.CodegenPass
	}
	return failure
}

func (b *batch) attempt(ctx context.Context, sl *slot) ([]store.Batch, error) {
	reply, err := sl.call(ctx, protocol.Request{
		Op: protocol.OpMeasure, Module: b.module.file, Functions: b.functions, Skip: slices.Collect(maps.Keys(b.fatal)),
	})
	if err != nil {
		return nil, err
	}
	if len(reply.Inputs) != len(b.functions) || len(reply.Outputs) != len(b.engine.described) {
		return nil, client.ErrBadReply
	}
	batches := make([]store.Batch, len(reply.Outputs))
	for i, output := range reply.Outputs {
		if len(output.Results) != len(b.functions) || len(output.Steps) != len(b.engine.described[i].Steps) {
			return nil, client.ErrBadReply
		}
		batches[i] = b.records(i, reply.Inputs, output)
	}
	if err := b.addTraces(ctx, sl, batches, reply.Outputs); err != nil {
		return nil, err
	}
	return batches, b.addChecks(ctx, sl, batches)
}

func (b *batch) records(pipeline int, inputs []protocol.Input, output protocol.Output) store.Batch {
	described := b.engine.described[pipeline]
	records := store.Batch{Workload: b.module.workload, Pipeline: described.Name, Results: make([]store.Result, len(inputs))}
	for i, result := range output.Results {
		if failure := b.fatal[protocol.Pair{Function: b.functions[i], Pipeline: pipeline}]; failure != nil {
			result.Failure = failure
		}
		records.Results[i] = record(b.module.name, inputs[i], result)
		if result.Failure == nil && result.Code != nil {
			records.CodegenNS = store.Known(records.CodegenNS.Int64 + result.Code.NS)
		}
	}
	for i, step := range output.Steps {
		records.Passes = append(records.Passes, store.PassTotal{
			Step: i, Pass: described.Steps[i], Runs: step.Runs, Changed: step.Changed, NS: step.NS, Removed: step.Removed,
		})
	}
	records.Sizes = sizeTotals(described.Steps, output.Steps, inputs)
	for _, r := range output.Rewrites {
		records.Rewrites = append(records.Rewrites, store.RewriteTotal{Pass: r.Pass, Rewrite: r.Rewrite, Count: r.Count})
	}
	return records
}

func record(module string, in protocol.Input, out protocol.Result) store.Result {
	r := store.Result{Module: module, Function: string(in.Name), InputHash: uint64(in.Hash), InstructionsBefore: in.Instructions}
	if f := out.Failure; f != nil {
		r.Status, r.Pass, r.Message = store.Status(f.Status), f.Pass, f.Message
		return r
	}
	r.Status, r.OutputHash, r.CompileNS, r.NoSize = store.OK, uint64(out.Hash), store.Known(out.CompileNS), out.NoCode
	r.Counts = store.Counts{
		Instructions: out.Instructions, Blocks: out.Blocks, Loads: out.Loads, Stores: out.Stores,
		Calls: out.Calls, Guards: out.Guards, HeapAllocations: out.HeapAllocations,
		IndirectCalls: out.IndirectCalls, Retains: out.Retains, Releases: out.Releases, FrameState: out.FrameState,
	}
	if code := out.Code; code != nil {
		r.CodeBytes, r.Spills, r.FrameBytes = store.Known(code.Bytes), code.Spills, code.FrameBytes
	} else if r.NoSize == "" {
		r.NoSize = "codegen is none"
	}
	return r
}
