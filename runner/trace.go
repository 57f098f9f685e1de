package runner

import (
	"context"
	"slices"

	"github.com/optbench/optbench/runner/internal/client"
	"github.com/optbench/optbench/runner/internal/protocol"
	"github.com/optbench/optbench/store"
)

// addTraces has the worker replay each output that the store has no trace of, or
// that was reached by another route, and print those of them that it has no text of.
func (b *batch) addTraces(ctx context.Context, sl *slot, batches []store.Batch, outputs []protocol.Output) error {
	pairs, err := b.untraced(ctx, batches, outputs)
	if err != nil || len(pairs) == 0 {
		return err
	}
	// Side by side, the outputs of one function compress best.
	slices.SortStableFunc(pairs, func(a, b protocol.Pair) int { return a.Function - b.Function })
	results := make([]*store.Result, len(pairs))
	for i, pair := range pairs {
		results[i] = &batches[pair.Pipeline].Results[pair.Function-b.functions[0]]
	}
	chosen, err := b.engine.session.unlisted(ctx, results)
	if err != nil {
		return err
	}
	reply, err := sl.call(ctx, protocol.Request{Op: protocol.OpTrace, Module: b.module.file, Pairs: pairs, Print: chosen})
	if err != nil {
		return err
	}
	if len(reply.Traces) != len(pairs) {
		return client.ErrBadReply
	}
	if batches[0].Listings, err = listingsOf(reply, chosen, results); err != nil {
		return err
	}
	for i, pair := range pairs {
		records, result := &batches[pair.Pipeline], results[i]
		trace := store.Trace{TraceKey: traceKey(result), Route: outputs[pair.Pipeline].Results[pair.Function-b.functions[0]].Route}
		last, err := reply.Traces[i].Each(protocol.Hash(trace.Input), func(step int, after protocol.Hash) {
			trace.Steps = append(trace.Steps, store.TraceStep{Step: step, Hash: uint64(after)})
		})
		switch {
		case err != nil:
			return err
		case uint64(last) == trace.Output:
			records.Traces = append(records.Traces, trace)
		default:
			b.engine.unstable.Do(func() {
				b.engine.session.warnf("pipeline %s is not deterministic: @%s of %s came out differently when it was replayed",
					records.Pipeline, result.Function, result.Module)
			})
		}
	}
	return nil
}

func (b *batch) untraced(ctx context.Context, batches []store.Batch, outputs []protocol.Output) (pairs []protocol.Pair, err error) {
	for pipeline, records := range batches {
		if len(b.engine.described[pipeline].Steps) == 0 || b.engine.session.writer == nil {
			continue
		}
		keys := make([]store.TraceKey, len(records.Results))
		for i := range keys {
			keys[i] = traceKey(&records.Results[i])
		}
		stored, err := b.engine.session.writer.Routes(ctx, records.Pipeline, keys)
		if err != nil {
			return nil, err
		}
		for i, function := range b.functions {
			route := outputs[pipeline].Results[i].Route
			if (route == 0 || route != stored[i]) && records.Results[i].Status == store.OK {
				pairs = append(pairs, protocol.Pair{Function: function, Pipeline: pipeline})
			}
		}
	}
	return pairs, nil
}

func traceKey(r *store.Result) store.TraceKey {
	return store.TraceKey{Input: r.InputHash, Output: r.OutputHash}
}
