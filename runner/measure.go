package runner

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/store"
)

// A sink takes the results of a run.
type sink interface {
	// HasUnit reports whether a unit needs no measuring.
	HasUnit(number int) bool
	// AddUnit is called by many goroutines at once.
	AddUnit(ctx context.Context, number int, batches []store.Batch) error
}

// measure runs the units of the session's modules, and any others. The job says what is known already.
func (s *Session) measure(ctx context.Context, others []engine.Unit, to sink, job engine.Job) error {
	return s.runUnits(ctx, "measuring", plan(s.Modules(), s.unitsOf, others, s.options.Shard), to, job)
}

func (s *Session) runUnits(ctx context.Context, stage string, groups [][]unit, to sink, job engine.Job) error {
	defer s.stop()
	total := 0
	for i := range groups {
		groups[i] = slices.DeleteFunc(groups[i], func(u unit) bool { return to.HasUnit(u.number) })
		for _, u := range groups[i] {
			total += u.Results
		}
	}
	q := newQueue(groups)
	s.log.Begin(stage, total)
	return s.onEveryJob(ctx, func(ctx context.Context, number int) error {
		for u := range q.units() {
			batches, err := u.Run(ctx, engine.Job{Number: number, Cache: job.Cache, Verdicts: job.Verdicts})
			if err != nil {
				return err
			}
			if err := to.AddUnit(ctx, u.number, batches); err != nil {
				return err
			}
			for _, batch := range batches {
				s.noteFailures(batch)
			}
			s.log.Advance(stage, u.Results, total)
		}
		return nil
	})
}

// unitsOf returns the work of every engine on a module.
func (s *Session) unitsOf(m *engine.Module, instructions int) (units []engine.Unit) {
	for _, e := range s.engines {
		if s.runs(e, m.Workload) {
			units = append(units, e.Units(m, instructions)...)
		}
	}
	return units
}

func (s *Session) noteFailures(batch store.Batch) {
	told := len(batch.Modules) > 0 && batch.Modules[0].Message != "" // a module's failure is told of once, by its engine
	for _, r := range batch.Results {
		if !r.Status.Failed() {
			continue
		}
		// A busy machine, or one that is short of memory, may be to blame.
		if r.Status == store.Timeout || strings.Contains(r.Message, "killed") {
			s.watch.Doubt("pipeline " + batch.Pipeline + " was stopped on " + r.Module)
		}
		if r.Module == store.Program {
			s.log.Failuref("%s in workload %s, pipeline %s: %s", r.Status, batch.Workload, batch.Pipeline, r.Message)
		} else if !told {
			pass := cmp.Or(r.Pass, "an unknown pass")
			s.log.Failuref("%s in %s on @%s of %s, pipeline %s: %s", r.Status, pass, r.Function, r.Module, batch.Pipeline, r.Message)
		}
	}
}
