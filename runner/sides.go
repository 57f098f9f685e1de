package runner

import (
	"context"
	"slices"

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

// DivergeFrom returns the first pass after which a session and a base differ
// on a function of a pair of series, or "" if their engines cannot tell.
func (s *Session) DivergeFrom(ctx context.Context, base *Session, pair [2]store.Series, module, function string) (pass string, err error) {
	defer s.stop()
	defer base.stop()
	diverger, able := s.Engine(pair[1].Pipeline).(engine.Diverger)
	modules := s.Modules()
	at := slices.IndexFunc(modules, func(m *engine.Module) bool { return m.Workload == pair[1].Workload && m.Name == module })
	if !able || at < 0 {
		return "", nil
	}
	return diverger.Diverge(ctx, base.Engine(pair[0].Pipeline), modules[at], function)
}
