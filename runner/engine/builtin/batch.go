package builtin

import (
	"context"

	"github.com/optbench/optbench/internal/counter"
	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/internal/client"
	"github.com/optbench/optbench/runner/internal/output"
	"github.com/optbench/optbench/runner/internal/protocol"
	"github.com/optbench/optbench/store"
)

// A batch is some neighbouring functions of a module on their way through every pipeline.
type batch struct {
	client.Batch
	engine *Engine
	worker *client.Slot
	job    engine.Job

	records []store.Batch // by pipeline
}

func (e *Engine) measure(ctx context.Context, job engine.Job, m *engine.Module, functions client.Batch) ([]store.Batch, error) {
	b := &batch{Batch: functions, engine: e, worker: e.workers.Slot(job.Number), job: job}
	err := b.worker.Measure(ctx, functions, output.WarnOfLoss(e.host), func(reply protocol.Reply) error {
		b.records = nil
		for pipeline, out := range reply.Outputs {
			records := e.record(m, e.described[pipeline], reply.Inputs, out)
			if e.host.Counter.ByHardware() && e.canCount(protocol.Hardware) {
				records.Counts = []store.Count{e.host.NewCount(m, functions.Instructions, out.Executed, counter.ErrShared)}
			}
			b.records = append(b.records, records)
		}
		if err := b.addTraces(ctx, reply.Outputs); err != nil {
			return err
		}
		return b.addChecks(ctx)
	})
	return b.records, err
}

// result returns that of one of the batch's pairs.
func (b *batch) result(pair protocol.Pair) *store.Result {
	return &b.records[pair.Pipeline].Results[pair.Function-b.Functions[0]]
}

func (e *Engine) record(m *engine.Module, pipeline store.Pipeline, inputs []protocol.Input, out protocol.Output) store.Batch {
	records := store.Batch{Workload: m.Workload, Pipeline: pipeline.Name, Results: make([]store.Result, len(inputs))}
	for i := range out.Results {
		r := output.NewResult(m.Name, inputs[i], &out.Results[i], e.counted)
		if r.Status == store.OK {
			r.Values[metric.CompileTime] = out.Results[i].CompileNS
		}
		if code := out.Results[i].Code; r.Status == store.OK && code != nil {
			records.Values.Add(metric.CodegenTime, code.NS)
		}
		records.Results[i] = r
	}

	records.Passes, records.Rewrites = passTotals(pipeline.Steps, out)
	records.Sizes = sizeTotals(pipeline.Steps, out.Steps, inputs)
	return records
}

func passTotals(steps []string, out protocol.Output) (passes []store.PassTotal, rewrites []store.RewriteTotal) {
	for i, step := range out.Steps {
		passes = append(passes, store.PassTotal{Step: i, Pass: steps[i], Runs: step.Runs, Changed: step.Changed, NS: step.NS, Removed: step.Removed})
	}
	for _, r := range out.Rewrites {
		rewrites = append(rewrites, store.RewriteTotal{Pass: r.Pass, Rewrite: r.Rewrite, Count: r.Count})
	}
	return passes, rewrites
}
