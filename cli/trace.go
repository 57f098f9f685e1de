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
			run, err := db.Run(ctx, series.RunID)
			at := slices.IndexFunc(sessions, func(s *runner.Session) bool { return err == nil && s.CanRetrace(&run, series) })
			if at >= 0 {
				sides[side] = sessions[at]
			} else if !warned[series.ID] {
				warned[series.ID] = true
				a.console.Warn(fmt.Sprintf("--trace has no pipeline %s as run %d had it, on the same corpus, so only its stored traces serve", series.Pipeline, series.RunID))
			}
		}
		if err := runner.TraceSides(ctx, db, sides, runner.TraceRequest(r), effort); err != nil && ctx.Err() == nil {
			a.console.Warn(fmt.Sprintf("no passes were found in %s: %v", r.Module, err))
		}
	}, nil
}
