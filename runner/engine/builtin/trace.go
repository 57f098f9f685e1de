package builtin

import (
	"context"
	"slices"

	"github.com/optbench/optbench/runner/internal/output"
	"github.com/optbench/optbench/runner/internal/protocol"
	"github.com/optbench/optbench/store"
)

// addTraces has the worker replay each output that the store has no trace of, or
// that was reached by another route, and print those of them that it has no text of.
func (b *batch) addTraces(ctx context.Context, outputs []protocol.Output) error {
	if !b.job.Stored() {
		return nil
	}
	route := func(pair protocol.Pair) uint32 {
		return outputs[pair.Pipeline].Results[pair.Function-b.Functions[0]].Route
	}
	pairs, err := b.untraced(ctx, route)
	if err != nil || len(pairs) == 0 {
		return err
	}
	// Side by side, the outputs of one function compress best.
	slices.SortStableFunc(pairs, func(a, b protocol.Pair) int { return a.Function - b.Function })
	results := make([]*store.Result, len(pairs))
	for i, pair := range pairs {
		results[i] = b.result(pair)
	}

	request := protocol.Request{Op: protocol.OpTrace, Module: b.Module, Pairs: pairs}
	if request.Print, err = output.Unlisted(ctx, b.job.Cache, results); err != nil {
		return err
	}
	reply, err := b.worker.Call(ctx, request)
	if err != nil {
		return err
	}
	if b.records[0].Listings, err = output.Listings(request, reply, results); err != nil {
		return err
	}
	for i, pair := range pairs {
		var sizes []int64
		if len(reply.Sizes) == len(pairs) { // an older worker sends none
			sizes = reply.Sizes[i]
		}
		if err := b.addTrace(pair, route(pair), reply.Traces[i], sizes); err != nil {
			return err
		}
	}
	return nil
}

func (b *batch) addTrace(pair protocol.Pair, route uint32, replayed protocol.Trace, sizes []int64) error {
	records, result := &b.records[pair.Pipeline], b.result(pair)
	trace := store.Trace{TraceKey: traceKey(result), Route: route}
	before := protocol.Hash(trace.Input)
	last, err := replayed.Each(before, func(index int, after protocol.Hash) {
		step := store.TraceStep{Step: index, Hash: uint64(after)}
		if after != before && len(sizes) > 0 {
			step.Instructions, sizes = sizes[0], sizes[1:]
		}
		trace.Steps, before = append(trace.Steps, step), after
	})
	if err != nil {
		return err
	}
	if uint64(last) == trace.Output {
		records.Traces = append(records.Traces, trace)
		return nil
	}
	b.engine.unstable.Do(func() {
		b.engine.host.Doubt("pipeline " + records.Pipeline + " is not deterministic")
		b.engine.host.Log.Warnf("pipeline %s is not deterministic: @%s of %s came out differently when it was replayed",
			records.Pipeline, result.Function, result.Module)
	})
	return nil
}

func (b *batch) untraced(ctx context.Context, route func(protocol.Pair) uint32) (pairs []protocol.Pair, err error) {
	for pipeline, records := range b.records {
		if b.engine.described[pipeline].Idle() {
			continue
		}
		keys := make([]store.TraceKey, len(records.Results))
		for i := range keys {
			keys[i] = traceKey(&records.Results[i])
		}
		stored, err := b.job.Cache.Routes(ctx, records.Pipeline, keys)
		if err != nil {
			return nil, err
		}
		for i, function := range b.Functions {
			pair := protocol.Pair{Function: function, Pipeline: pipeline}
			known := stored[i] != 0 && stored[i] == route(pair)
			if !known && records.Results[i].Status == store.OK {
				pairs = append(pairs, pair)
			}
		}
	}
	return pairs, nil
}

func traceKey(r *store.Result) store.TraceKey {
	return store.TraceKey{Input: r.InputHash, Output: r.OutputHash}
}
