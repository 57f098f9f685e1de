package builtin

import (
	"context"
	"errors"
	"slices"

	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/internal/client"
	"github.com/optbench/optbench/runner/internal/protocol"
)

func (e *Engine) stepsOf(pipeline string) []string {
	return e.described[slices.Index(e.Pipelines(), pipeline)].Steps
}

// TimePasses is part of [engine.Profiler].
func (e *Engine) TimePasses(ctx context.Context, pipeline string, work engine.Work) (map[string]int64, error) {
	workers := e.workersFor([]string{pipeline}, func(*client.Options) {})
	defer workers.Stop()
	request := protocol.Request{Op: protocol.OpMeasure, Module: work.Module.File, Functions: functionsOf(work)}
	if e.wholeModules {
		request.Op = protocol.OpTime
	}
	reply, err := workers.Slot(0).Call(ctx, request)
	steps := e.stepsOf(pipeline)
	if err != nil {
		return nil, err
	} else if len(reply.Outputs) != 1 || len(reply.Outputs[0].Steps) != len(steps) {
		return nil, client.ErrBadReply
	}
	times := map[string]int64{}
	for i, step := range reply.Outputs[0].Steps {
		times[steps[i]] += step.NS
	}
	return times, nil
}

// Profile is part of [engine.Profiler]. Callgrind cannot follow Go's calls, so the work is done once more for each pass, with only that one counted.
func (e *Engine) Profile(ctx context.Context, pipeline string, work engine.Work, passes bool) (engine.Profile, error) {
	if !e.canCount(protocol.Callgrind) {
		return engine.Profile{}, errors.New("the worker cannot count instructions")
	}
	whole := protocol.Request{Module: work.Module.File, Functions: functionsOf(work)}
	requests := []protocol.Request{whole}
	if passes {
		for _, pass := range slices.Compact(slices.Sorted(slices.Values(e.stepsOf(pipeline)))) {
			one := whole
			one.Label, one.Pass = pass, pass
			requests = append(requests, one)
		}
	}
	profiles, err := e.underCallgrind(ctx, []string{pipeline}, requests)
	if err != nil {
		return engine.Profile{}, err
	}
	found := engine.Profile{Passes: map[string]int64{}, Functions: profiles.Of(protocol.DumpLabel(whole.Label, 0)).Own}
	for _, one := range requests[1:] {
		found.Passes[one.Pass] = profiles.Of(protocol.DumpLabel(one.Label, 0)).Total
	}
	return found, nil
}
