package opt

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/optbench/optbench/internal/counter"
	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/internal/optlog"
	"github.com/optbench/optbench/runner/internal/protocol"
	"github.com/optbench/optbench/runner/internal/scratch"
	"github.com/optbench/optbench/store"
)

// The sample on which passes are timed, in instructions. Opt's timers slow it down, so it must run again for them.
const (
	timedPart   = 10     // one in so many
	alwaysTimed = 20_000 // about a second's work
	startWeight = 400
)

// PassUnits makes it an [engine.PassTimer].
func (e *Engine) PassUnits(workload []*engine.Module) (units []engine.Unit) {
	cost := func(m *engine.Module) int { return startWeight + m.Weight() }
	whole := engine.Weigh(workload) + startWeight*len(workload)
	for _, m := range engine.Sample(workload, max(whole/timedPart, alwaysTimed), cost) {
		run := func(ctx context.Context, _ engine.Job) ([]store.Batch, error) { return e.passTotals(ctx, m) }
		units = append(units, engine.Unit{Weight: cost(m), Results: 1, Run: run})
	}
	return units
}

func (e *Engine) passTotals(ctx context.Context, m *engine.Module) ([]store.Batch, error) {
	b := store.Batch{Workload: m.Workload, Pipeline: e.Pipelines()[0]}
	times, err := e.TimePasses(ctx, b.Pipeline, engine.Work{Module: m})
	if errors.Is(err, engine.ErrFailed) {
		e.untimed.Do(func() {
			e.Host.Log.Warnf("pipeline %s has no times for the passes on %s: %v", b.Pipeline, m.Name, err)
		})
		return nil, nil
	}
	for pass, ns := range times {
		b.Passes = append(b.Passes, store.PassTotal{Pass: pass, NS: ns})
	}
	return []store.Batch{b}, err
}

// TimePasses is part of [engine.Profiler]. It gives nothing for a module on which opt fails in any case.
func (e *Engine) TimePasses(ctx context.Context, _ string, work engine.Work) (map[string]int64, error) {
	folder, err := scratch.New()
	if err != nil {
		return nil, err
	}
	defer folder.Remove()
	path := folder.Path("times.txt")
	ended, err := e.Invoke(ctx, folder, work.Module, protocol.Exec{Words: []string{"-time-passes", "-info-output-file=" + path}})
	if err != nil || ended.TimedOut {
		return nil, err
	}
	if ended.Failure != "" {
		if err := folder.CheckRoom(ended.Message()); err != nil {
			return nil, err
		}
		if plain, err := e.Invoke(ctx, folder, work.Module, protocol.Exec{}); err != nil || plain.Failure != "" {
			return nil, err
		}
		return nil, fmt.Errorf("%w: %s", engine.ErrFailed, ended.Message())
	}
	report, _ := os.ReadFile(path) // there is none if no pass ran
	times := map[string]int64{}
	for _, t := range optlog.Times(string(report)) {
		times[t.Pass] += int64(t.CPU)
	}
	return times, nil
}

// Profile is part of [engine.Profiler]. A pass is known by the calls of its method run.
func (e *Engine) Profile(ctx context.Context, pipeline string, work engine.Work, passes bool) (engine.Profile, error) {
	if !passes {
		return e.Engine.Profile(ctx, pipeline, work, false)
	}
	profile, err := e.Under(ctx, counter.Calls, work.Module)
	if err != nil {
		return engine.Profile{}, err
	}
	found := engine.Profile{Passes: map[string]int64{}, Functions: profile.Own}
	for symbol, executed := range profile.Called {
		if pass := optlog.PassOfSymbol(symbol); pass != "" {
			found.Passes[pass] = max(found.Passes[pass], executed) // one of its symbols may call another
		}
	}
	return found, nil
}
