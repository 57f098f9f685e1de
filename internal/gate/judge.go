package gate

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/optbench/optbench/report"
	"github.com/optbench/optbench/runner"
	"github.com/optbench/optbench/store"
)

// judge holds counts, sizes and failures against baselines that have their runs.
func (t *tracker) judge(ctx context.Context, head runner.Side, baselines []*baseline) (report.Verdict, error) {
	base := baselines[0]
	if err := t.retrace(ctx, base.side, head); err != nil {
		t.Warn("the pass at which a function diverges may be out of date: " + err.Error())
	}
	if base.side.Session != nil && head.Session != nil {
		base.Diverge = func(series store.Series, module, function string) string {
			found, err := head.Session.DivergeFrom(ctx, base.side.Session, series, module, function)
			if err != nil {
				t.Warn(fmt.Sprintf("no pass was found for @%s: %v", function, err))
			}
			return found.Pass
		}
	}
	var all []report.Baseline
	for _, b := range baselines {
		b.Run = b.side.Run
		all = append(all, b.Baseline)
	}
	return report.Judge(ctx, t.db, head.Run, all...)
}

// retrace has each side that is built replay the functions on which the two differ.
func (t *tracker) retrace(ctx context.Context, base, head runner.Side) error {
	bases, err := t.db.Series(ctx, base.Run.ID)
	if err != nil {
		return err
	}
	heads, err := t.db.Series(ctx, head.Run.ID)
	for _, h := range heads {
		at := slices.IndexFunc(bases, func(b store.Series) bool { return b.Workload == h.Workload && b.Pipeline == h.Pipeline })
		if at >= 0 && err == nil {
			err = t.retraceSeries(ctx, base.Session, bases[at], h)
		}
		if at >= 0 && err == nil {
			err = t.retraceSeries(ctx, head.Session, h, bases[at])
		}
	}
	return err
}

func (t *tracker) retraceSeries(ctx context.Context, session *runner.Session, series, other store.Series) error {
	if session == nil {
		return nil
	}
	results, err := t.db.ResultsNotIn(ctx, series, other)
	if err != nil {
		return err
	}
	return session.Retrace(ctx, t.db, series, slices.DeleteFunc(results, func(r store.Result) bool { return r.Status != store.OK }))
}

// takeTurns times the head against each baseline that limits time.
func (t *tracker) takeTurns(ctx context.Context, verdict report.Verdict, head runner.Side, baselines []*baseline) error {
	for i, b := range baselines {
		if !timed(b.Baseline) {
			continue
		}
		rounds, budget := t.config.Gate.Rounds, time.Duration(t.config.Gate.TimeBudget)
		turns, err := runner.PlanTurns(ctx, t.db, b.side, head, rounds, budget/2) // which leaves room for a second look
		if err != nil {
			return err
		}
		started := time.Now()
		// While the limit lies within an interval, the rounds are doubled, if that fits the budget.
		for look := 0; look == 0 || look < report.TimeLooks && time.Since(started) <= budget*2/3; look++ {
			if err := turns.Take(ctx, rounds<<max(0, look-1)); err != nil {
				return err
			}
			var timings []report.Timing
			for _, timing := range turns.Timings() {
				timings = append(timings, report.Timing(timing))
			}
			if undecided := verdict.SetTimings(i, timings); !undecided {
				break
			}
		}
	}
	return nil
}
