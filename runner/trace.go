package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/store"
)

// canTrace reports whether the session has a pipeline that [TraceSides] can follow.
func (s *Session) canTrace(pipeline string) bool {
	tracer, able := s.Engine(pipeline).(engine.Tracer)
	return able && tracer.CanTrace(s.host.Root)
}

// CanRetrace reports whether it can also follow a series of another run: it has the same command, and the same corpus.
func (s *Session) CanRetrace(run *store.Run, series store.Series) bool {
	own := s.Describe()
	sameCommand := own.Pipeline(series.Pipeline).Definition == run.Pipeline(series.Pipeline).Definition
	sameCorpus := own.Workload(series.Workload).Digest == run.Workload(series.Workload).Digest
	return sameCommand && sameCorpus && s.canTrace(series.Pipeline)
}

// A TraceRequest asks for the traces of some functions of a module, on both sides of a pair of series.
type TraceRequest struct {
	Pair      [2]store.Series
	Kept      [2]bool // by side: its run has kept all the traces
	Module    string
	Functions []string           // the most wanted first
	Results   [2][]*store.Result // like Functions, by side
}

// TraceSides compiles a module again with the session of each side, which may be one and the same, and stores the
// traces. A side that has them all is spared, and so needs no session. Effort is as for [engine.Tracer].
func TraceSides(ctx context.Context, db *store.Store, sessions [2]*Session, r TraceRequest, effort int) error {
	var needed []int
	for side, s := range sessions {
		if r.Kept[side] {
			continue
		}
		stored, err := db.TracedModules(ctx, r.Pair[side])
		if err != nil {
			return err
		}
		has := func(function string) bool { return slices.Contains(stored[r.Module], function) }
		able := s != nil && s.canTrace(r.Pair[side].Pipeline) && s.module(r.Pair[side].Workload, r.Module) != nil
		switch {
		case able && slices.ContainsFunc(r.Functions, func(function string) bool { return !has(function) }):
			needed = append(needed, side)
		case !slices.ContainsFunc(r.Functions, has):
			return nil // one side's traces name no pass
		}
	}

	if len(needed) > 0 {
		sessions[needed[0]].log.Begin("following the passes on "+r.Module, 0)
	}
	var errs [2]error
	var both sync.WaitGroup
	for _, side := range needed {
		defer sessions[side].stop()
		both.Go(func() { errs[side] = sessions[side].trace(ctx, db, r, side, effort) })
	}
	both.Wait()
	return errors.Join(errs[:]...)
}

func (s *Session) trace(ctx context.Context, db *store.Store, r TraceRequest, side, effort int) error {
	series := r.Pair[side]
	tracer, _ := s.Engine(series.Pipeline).(engine.Tracer) // it can trace
	found, err := tracer.Trace(ctx, s.module(series.Workload, r.Module), r.Functions, effort)
	if err != nil {
		return fmt.Errorf("pipeline %s of run %d: %w", series.Pipeline, series.RunID, err)
	}
	for i, function := range r.Functions {
		trace, followed := found.Functions[function]
		measured := r.Results[side][i]
		if followed && !measured.Status.Failed() && trace.Final() != measured.Values[metric.Instructions] {
			return fmt.Errorf("pipeline %s now leaves %d instructions of @%s, and left %d in run %d, so it is not what that run measured",
				series.Pipeline, trace.Final(), function, measured.Values[metric.Instructions], series.RunID)
		}
	}
	return db.PutModuleTrace(ctx, series, r.Module, found)
}
