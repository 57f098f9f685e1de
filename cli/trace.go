package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/optbench/optbench/report"
	"github.com/optbench/optbench/runner"
	"github.com/optbench/optbench/store"
)

// tracer follows the passes of stored runs with the pipelines of some configs, as they are built now.
// It never runs the command that a run records, since a database may come from anywhere.
func (a *app) tracer(ctx context.Context, db *store.Store, results string, configs []string) (report.Tracer, error) {
	if len(configs) == 0 {
		return nil, nil
	}
	options := runner.Options{Results: results}
	a.listen(&options)
	var sessions []*runner.Session
	for _, path := range configs {
		cfg, err := a.loadConfig([]string{path})
		if err != nil {
			return nil, err
		}
		session, err := runner.Open(ctx, cfg, options)
		if err != nil {
			return nil, err
		}
		sessions = append(sessions, session)
	}

	const effort = 8 // as a multiple of a gate's, since the user has asked
	warned := map[int64]bool{}
	return func(r report.TraceRequest) {
		defer a.console.Done()
		var sides [2]*runner.Session
		for side, series := range r.Pair {
			if run, err := db.Run(ctx, series.RunID); err == nil {
				sides[side] = sessionFor(sessions, &run, series)
			}
			if sides[side] == nil && !r.Kept[side] && !warned[series.ID] {
				warned[series.ID] = true
				a.console.Warn(fmt.Sprintf("--trace has no pipeline %s as run %d had it, on the same corpus, so only its stored traces serve", series.Pipeline, series.RunID))
			}
		}
		if err := runner.TraceSides(ctx, db, sides, runner.TraceRequest(r), effort); err != nil && ctx.Err() == nil {
			a.console.Warn(fmt.Sprintf("no passes were found in %s: %v", r.Module, err))
		}
	}, nil
}

// sessionFor returns one that can trace a series again, or nil. Of two with the same list of passes, it takes that with the run's worker.
func sessionFor(sessions []*runner.Session, run *store.Run, series store.Series) *runner.Session {
	able := slices.DeleteFunc(slices.Clone(sessions), func(s *runner.Session) bool { return !s.CanRetrace(run, series) })
	if len(able) == 0 {
		return nil
	}
	sameWorker := slices.IndexFunc(able, func(s *runner.Session) bool { return s.Describe().Worker.Hash == run.Worker.Hash })
	return able[max(sameWorker, 0)]
}
