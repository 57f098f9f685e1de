package command

import (
	"context"
	"time"

	"github.com/optbench/optbench/internal/counter"
	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/internal/protocol"
	"github.com/optbench/optbench/runner/internal/scratch"
	"github.com/optbench/optbench/store"
)

// Roughly what valgrind takes over a compiler as large as LLVM or GCC. It spends most of the start translating their code.
const (
	countingStart  = 5 * time.Second
	countingWeight = 1500 * time.Microsecond
)

// CountUnits makes it an [engine.Countable].
func (e *Engine) CountUnits(workload []*engine.Module, budget time.Duration) (units []engine.Unit) {
	cost := func(m *engine.Module) time.Duration { return countingStart + countingWeight*time.Duration(m.Weight()) }
	sample := engine.Sample(workload, budget, cost)
	if len(sample) == 0 {
		sample = engine.Lightest(workload)
	}
	whole := engine.Weigh(workload)
	for _, m := range sample {
		run := func(ctx context.Context, _ engine.Job) ([]store.Batch, error) { return e.count(ctx, m, whole) }
		units = append(units, engine.Unit{Weight: int(cost(m) / time.Microsecond), Results: 1, Run: run})
	}
	return units
}

// count first runs the command as it is, since one that hangs would take far longer to fail under valgrind.
func (e *Engine) count(ctx context.Context, m *engine.Module, workloadWeight int) ([]store.Batch, error) {
	outcome, err := e.compile(ctx, engine.Job{}, m, func(string) error { return nil })
	if err != nil || outcome.Status != store.OK {
		return nil, err
	}
	b := store.Batch{Workload: m.Workload, Pipeline: e.Written.Name}
	var executed *int64
	profile, err := e.Under(ctx, counter.Flat, m)
	if err == nil {
		executed, b.SampleShare = &profile.Total, float64(m.Weight())/float64(max(workloadWeight, 1))
	} else if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	b.Counts = []store.Count{e.Host.NewCount(m, m.Weight(), executed, err)}
	return []store.Batch{b}, nil
}

// Under runs the command on a module under a tool of valgrind.
func (e *Engine) Under(ctx context.Context, tool counter.Tool, m *engine.Module) (*counter.Profile, error) {
	folder, err := scratch.New()
	if err != nil {
		return nil, err
	}
	defer folder.Remove()
	run, _, err := e.prepare(folder, m, protocol.Exec{})
	if err != nil {
		return nil, err
	}
	return e.Host.Starter.Profile(ctx, folder, time.Duration(e.Config.Timeout), tool, run)
}

// TimePasses is part of [engine.Profiler].
func (*Engine) TimePasses(context.Context, string, engine.Work) (map[string]int64, error) {
	return nil, nil
}

// Profile is part of [engine.Profiler].
func (e *Engine) Profile(ctx context.Context, _ string, work engine.Work, _ bool) (engine.Profile, error) {
	profile, err := e.Under(ctx, counter.Flat, work.Module)
	if err != nil {
		return engine.Profile{}, err
	}
	return engine.Profile{Functions: profile.Own}, nil
}
