package runner

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/turns"
	"github.com/optbench/optbench/store"
)

// PlanTurns sets a session against a base that has the same corpus. The options need no sides, modules, jobs or log.
func (s *Session) PlanTurns(ctx context.Context, db *store.Store, base *Session, o turns.Options) (*turns.Turns, error) {
	o.Base, o.Head = base, s
	o.Modules, o.Jobs, o.Log = s.Modules(), s.jobs, s.log
	return turns.Plan(ctx, db, o)
}

// Changes are those of one module, between a pair of series.
type Changes struct {
	Pair      [2]store.Series
	Module    string
	Functions []*engine.Change
}

// Recheck has the engines check changes again, as [engine.Rechecker] says. The base may be nil.
func (s *Session) Recheck(ctx context.Context, base *Session, all []Changes, effort int) error {
	defer s.stop()
	if base != nil {
		defer base.stop()
	}
	var next atomic.Int64
	return s.onEveryJob(ctx, func(ctx context.Context, job int) error {
		for i := next.Add(1) - 1; i < int64(len(all)); i = next.Add(1) - 1 {
			c := all[i]
			rechecker, able := s.Engine(c.Pair[1].Pipeline).(engine.Rechecker)
			m := s.module(c.Pair[1].Workload, c.Module)
			if !able || m == nil {
				continue
			}
			var earlier engine.Engine
			if base != nil {
				earlier = base.Engine(c.Pair[0].Pipeline)
			}
			if err := rechecker.Recheck(ctx, engine.Job{Number: job}, earlier, m, c.Functions, effort); err != nil {
				return fmt.Errorf("checking %s again: %w", c.Module, err)
			}
		}
		return nil
	})
}

// module returns nil if the corpus has no such module.
func (s *Session) module(workload, name string) *engine.Module {
	modules := s.Modules()
	if at := slices.IndexFunc(modules, func(m *engine.Module) bool { return m.Workload == workload && m.Name == name }); at >= 0 {
		return modules[at]
	}
	return nil
}
