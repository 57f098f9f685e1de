package runner

import (
	"context"
	"slices"

	"github.com/optbench/optbench/ir/llvm"
	"github.com/optbench/optbench/runner/config"
	"github.com/optbench/optbench/runner/internal/protocol"
	"github.com/optbench/optbench/store"
	"github.com/optbench/optbench/workloads"
)

// Retrace replays some results of a series, and stores their traces anew. A run
// traces only outputs that are new, so a stored trace may be that of an older
// commit, which came to the same output by another way.
func (o *Session) Retrace(ctx context.Context, db *store.Store, series store.Series, results []store.Result) error {
	defer o.s.stopWorkers()
	pipeline := slices.IndexFunc(passPipelines(o.s.config), func(i int) bool { return o.s.config.Pipelines[i].Name == series.Pipeline })
	if pipeline < 0 {
		return nil
	}
	for m, located := range o.s.locate(series.Workload, results) {
		for chunk := range slices.Chunk(located, batchFunctions) {
			request := protocol.Request{Op: protocol.OpTrace, Module: m.file}
			for _, r := range chunk {
				request.Pairs = append(request.Pairs, protocol.Pair{Function: r.position, Pipeline: pipeline})
			}
			reply, err := o.s.slots[0].call(ctx, request)
			if err != nil {
				return err
			}
			if err := db.ReplaceTraces(ctx, series, faithful(chunk, reply.Traces)); err != nil {
				return err
			}
		}
	}
	return nil
}

// faithful returns those of the traces that end at their result's output.
func faithful(results []located, traces []protocol.Trace) (kept []store.Trace) {
	for i, packed := range traces[:min(len(traces), len(results))] {
		trace := store.Trace{TraceKey: traceKey(results[i].Result)}
		last, err := packed.Each(protocol.Hash(trace.Input), func(step int, after protocol.Hash) {
			trace.Steps = append(trace.Steps, store.TraceStep{Step: step, Hash: uint64(after)})
		})
		if err == nil && uint64(last) == trace.Output {
			kept = append(kept, trace)
		}
	}
	return kept
}

// A located is a result, and the position of its function in the module.
type located struct {
	*store.Result
	position int
}

// locate finds the functions of stored results. It leaves out any that it cannot find.
func (s *session) locate(workload string, results []store.Result) map[*module][]located {
	wanted := map[string]map[string]*store.Result{}
	for i, r := range results {
		if wanted[r.Module] == nil {
			wanted[r.Module] = map[string]*store.Result{}
		}
		wanted[r.Module][r.Function] = &results[i]
	}
	found := map[*module][]located{}
	for _, m := range s.modules() {
		if m.workload != workload || wanted[m.name] == nil {
			continue
		}
		text, readErr := workloads.ReadFile(m.file.Path)
		file, err := llvm.Open(m.name, text)
		if readErr != nil || err != nil {
			continue // it changed since the survey, as any worker will say
		}
		for position, global := range file.Funcs {
			if r := wanted[m.name][file.Module.GlobalInfo(global).Name]; r != nil {
				found[m] = append(found[m], located{r, position})
			}
		}
	}
	return found
}

// command returns the command of a pipeline, which has no words if there is none.
func (s *session) command(pipeline string) tool {
	at := slices.IndexFunc(s.config.Pipelines, func(p config.Pipeline) bool { return p.Name == pipeline })
	if at < 0 {
		return tool{}
	}
	options := s.slots[0].launcher.options
	return tool{s.config.Pipelines[at].Command, s.checkout.Root, options.Timeout, options.Setup.Optnone}
}

// DivergeFrom finds the first LLVM pass after which two sessions differ on a function. It finds none unless both sides run opt.
func (o *Session) DivergeFrom(ctx context.Context, base *Session, series store.Series, module, function string) (Divergence, error) {
	before, after := base.s.command(series.Pipeline), o.s.command(series.Pipeline)
	for _, m := range o.s.modules() {
		if m.workload == series.Workload && m.name == module && before.isOpt() && after.isOpt() {
			return diverge(ctx, before, after, m.file.Path, function)
		}
	}
	return Divergence{}, nil
}
