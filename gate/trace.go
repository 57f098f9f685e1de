package gate

import (
	"context"
	"slices"
	"time"

	"github.com/optbench/optbench/report"
	"github.com/optbench/optbench/runner"
	"github.com/optbench/optbench/runner/engine/kinds"
	"github.com/optbench/optbench/store"
)

// canTrace reports whether a run of the config has a pipeline whose passes can be named only while both sides are built.
func (t *tracker) canTrace(run store.Run) bool {
	listsItsPasses := func(p store.Pipeline) bool { return p.Scope == store.ModuleScope && len(p.Steps) > 0 }
	return slices.ContainsFunc(run.Pipelines, listsItsPasses) || kinds.CanTrace(t.config, t.corpus.Watch().Root)
}

// tracer has the sides follow functions pass by pass. Each module costs a run on each
// side, so after the first few of a series it goes on only for as long as that is quick.
func (t *tracker) tracer(ctx context.Context, base, head side) (report.Tracer, error) {
	var sessions [2]*runner.Session
	for i, s := range []side{base, head} {
		if s.session == nil || !t.canTrace(s.run) {
			continue
		}
		change, err := changed(ctx, s)
		if err != nil {
			return nil, err
		}
		if change == "" {
			sessions[i] = s.session
		}
	}

	const atLeast, allowance = 3, 10 * time.Second
	traced, spent := map[int64]int{}, time.Duration(0)
	return func(r report.TraceRequest) {
		if traced[r.Pair[1].ID] >= atLeast && spent > allowance {
			return
		}
		start := time.Now()
		err := runner.TraceSides(ctx, t.db, sessions, runner.TraceRequest(r), 1)
		traced[r.Pair[1].ID]++
		spent += time.Since(start)
		if err != nil && ctx.Err() == nil {
			t.log.Warnf("no passes were found in %s: %v", r.Module, err)
		}
	}, nil
}
