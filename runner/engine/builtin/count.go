package builtin

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strconv"
	"time"

	"github.com/optbench/optbench/internal/counter"
	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/internal/client"
	"github.com/optbench/optbench/runner/internal/protocol"
	"github.com/optbench/optbench/runner/internal/scratch"
	"github.com/optbench/optbench/store"
)

// Roughly what callgrind takes for an instruction of IR. The sample must not change with the pipelines, so this is for three like O2.
const (
	leastCost    = 100 * time.Millisecond // for the messages and the dumps of a module
	openingCost  = 10 * time.Microsecond  // in a module that is opened
	countingCost = 200 * time.Microsecond
)

// CountUnits makes it an [engine.Countable]. One worker does all in a fixed order, since what it has done before moves its counts.
func (e *Engine) CountUnits(workload []*engine.Module, budget time.Duration) []engine.Unit {
	sample := sampleFunctions(workload, budget)
	if len(sample) == 0 || !e.canCount(protocol.Callgrind) {
		return nil
	}
	run := func(ctx context.Context, job engine.Job) ([]store.Batch, error) {
		for i, work := range sample {
			var err error
			if sample[i].Skip, err = e.failing(ctx, e.workers.Slot(job.Number), work); err != nil {
				return nil, err
			}
		}
		return e.count(ctx, e.Pipelines(), sample, engine.Weigh(workload))
	}
	return []engine.Unit{{Weight: int(budget / time.Microsecond), Results: len(sample), Run: run}}
}

func (e *Engine) canCount(kind string) bool { return slices.Contains(e.workers.Hello().Counters, kind) }

// sampleFunctions takes the same share of the functions of some modules.
func sampleFunctions(workload []*engine.Module, budget time.Duration) (sample []engine.Work) {
	opening := func(m *engine.Module) time.Duration { return leastCost + openingCost*time.Duration(m.Weight()) }
	modules := engine.Sample(workload, budget/3, opening)
	if len(modules) == 0 {
		modules = engine.Lightest(workload)
	}
	allowed := int(budget * 2 / 3 / countingCost)
	share := min(1, float64(allowed)/float64(max(engine.Weigh(modules), 1)))
	for _, m := range modules {
		work, seen, taken := engine.Work{Module: m}, 0, 0
		for function, size := range m.Survey.Instructions {
			huge := share < 1 && size > allowed/4 && len(m.Survey.Instructions) > 1
			if !huge && float64(taken) <= share*float64(seen) {
				work.Functions, taken = append(work.Functions, function), taken+size
			}
			seen += size
		}
		if len(work.Functions) > 0 {
			sample = append(sample, work)
		}
	}
	return sample
}

func functionsOf(work engine.Work) []int {
	if len(work.Functions) > 0 {
		return work.Functions
	}
	all := make([]int, len(work.Module.Survey.Instructions))
	for i := range all {
		all[i] = i
	}
	return all
}

func weigh(work engine.Work) (instructions int) {
	for _, function := range functionsOf(work) {
		instructions += work.Module.Survey.Instructions[function]
	}
	return instructions
}

func (e *Engine) count(ctx context.Context, pipelines []string, sample []engine.Work, workloadWeight int) ([]store.Batch, error) {
	if len(sample) == 0 {
		return nil, nil
	}
	var requests []protocol.Request
	for i, work := range sample {
		requests = append(requests, protocol.Request{Module: work.Module.File, Functions: functionsOf(work), Skip: work.Skip, Label: strconv.Itoa(i)})
	}
	profiles, cause := e.underCallgrind(ctx, pipelines, requests)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	var batches []store.Batch
	for pipeline, name := range pipelines {
		b := store.Batch{Workload: sample[0].Module.Workload, Pipeline: name}
		for i, work := range sample {
			var executed *int64
			if cause == nil {
				executed = &profiles.Of(protocol.DumpLabel(requests[i].Label, pipeline)).Total
				b.SampleShare += float64(weigh(work)) / float64(workloadWeight)
			}
			b.Counts = append(b.Counts, e.host.NewCount(work.Module, weigh(work), executed, cause))
		}
		batches = append(batches, b)
	}
	return batches, nil
}

// failing returns the pairs that crash or hang. Under valgrind they would cost the counts of all the others.
func (e *Engine) failing(ctx context.Context, worker *client.Slot, work engine.Work) (pairs []protocol.Pair, err error) {
	for {
		reply, err := worker.Call(ctx, protocol.Request{Op: protocol.OpTime, Module: work.Module.File, Functions: work.Functions, Skip: pairs})
		death, died := errors.AsType[*client.Death](err)
		if died && death.Phase == protocol.PhasePasses && !slices.Contains(pairs, death.Pair) {
			pairs = append(pairs, death.Pair)
			continue
		}
		for pipeline, out := range reply.Outputs {
			for i, r := range out.Results[:min(len(out.Results), len(work.Functions))] {
				if r.Failure != nil {
					pairs = append(pairs, protocol.Pair{Function: work.Functions[i], Pipeline: pipeline})
				}
			}
		}
		return pairs, err
	}
}

// underCallgrind has a new worker run some pipelines for each request.
func (e *Engine) underCallgrind(ctx context.Context, pipelines []string, requests []protocol.Request) (counter.Profiles, error) {
	folder, err := scratch.New()
	if err != nil {
		return nil, err
	}
	defer folder.Remove()
	words, _ := json.Marshal(counter.OnRequest.Words(folder.Path(""))) // strings always encode
	workers := e.workersFor(pipelines, func(o *client.Options) {
		if o.Env == nil {
			o.Env = os.Environ()
		}
		o.Env = slices.Concat(o.Env, counter.Steady, []string{protocol.ValgrindVariable + "=" + string(words)})
		o.Setup.Counter, o.Timeout = protocol.Callgrind, counter.Patience*o.Timeout
	})
	defer workers.Stop()
	for _, request := range requests {
		request.Op = protocol.OpTime
		if _, err := workers.Slot(0).Call(ctx, request); err != nil {
			return nil, errors.New("under valgrind: " + err.Error() + " " + counter.Complaint(folder.Path("")))
		}
	}
	profiles, err := counter.ReadProfiles(folder.Path(""))
	if err == nil && profiles[protocol.DumpLabel(requests[0].Label, 0)] == nil && len(requests[0].Skip) == 0 && requests[0].Pass == "" {
		err = errors.New("the worker cannot talk to valgrind on this kind of processor")
	}
	return profiles, err
}
