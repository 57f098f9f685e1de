package builtin

import (
	"context"
	"time"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/internal/protocol"
	"github.com/optbench/optbench/store"
)

// Meters makes it an [engine.Metered].
func (*ModuleEngine) Meters(key metric.Key) bool { return key == metric.CompileTime }

// NewMeter is part of [engine.Metered].
func (e *ModuleEngine) NewMeter(key metric.Key, pipelines []string) engine.Meter {
	return e.group.NewMeter(key, pipelines)
}

// TimePasses is part of [engine.Profiler].
func (e *ModuleEngine) TimePasses(ctx context.Context, pipeline string, work engine.Work) (map[string]int64, error) {
	return e.group.TimePasses(ctx, pipeline, work)
}

// Profile is part of [engine.Profiler].
func (e *ModuleEngine) Profile(ctx context.Context, pipeline string, work engine.Work, passes bool) (engine.Profile, error) {
	return e.group.Profile(ctx, pipeline, work, passes)
}

// CountUnits makes it an [engine.Countable].
func (e *ModuleEngine) CountUnits(workload []*engine.Module, budget time.Duration) []engine.Unit {
	cost := func(m *engine.Module) time.Duration { return leastCost + countingCost*time.Duration(m.Weight()) }
	modules := engine.Sample(workload, budget, cost)
	if len(modules) == 0 {
		modules = engine.Lightest(workload)
	}
	run := func(ctx context.Context, job engine.Job) ([]store.Batch, error) {
		var sample []engine.Work
		for _, m := range modules {
			// One that fails would take far longer to under valgrind, and cost the counts of the others.
			outcome, _, err := e.optimise(ctx, job, e.request(m.File, 0, ""))
			if err != nil {
				return nil, err
			} else if outcome.Status == store.OK {
				sample = append(sample, engine.Work{Module: m})
			}
		}
		return e.group.count(ctx, e.Pipelines(), sample, engine.Weigh(workload))
	}
	if len(modules) == 0 || !e.group.canCount(protocol.Callgrind) {
		return nil
	}
	return []engine.Unit{{Weight: int(budget / time.Microsecond), Results: len(modules), Run: run}}
}
