package gate

import (
	"context"
	"fmt"
	"time"

	"github.com/optbench/optbench/report"
	"github.com/optbench/optbench/runner"
	"github.com/optbench/optbench/store"
)

// judge holds counts, sizes and failures against baselines that have their runs.
func (t *tracker) judge(ctx context.Context, head runner.Side, baselines []*baseline) (report.Verdict, error) {
	base := baselines[0]
	var all []report.Baseline
	for _, b := range baselines {
		b.Run = b.side.Run
		all = append(all, b.Baseline)
	}
	if base.side.Session != nil && head.Session != nil {
		all[0].Diverge = t.diverger(ctx, base.side.Session, head.Session)
	}
	return report.Judge(ctx, t.db, head.Run, all...)
}

// diverger asks opt where the sides part ways. Each function costs a run of it on
// each side, so after the first few it answers only for as long as that is quick.
func (t *tracker) diverger(ctx context.Context, base, head *runner.Session) func(series store.Series, module, function string) string {
	const atLeast, allowance = 3, 10 * time.Second
	asked, spent := map[int64]int{}, time.Duration(0)
	return func(series store.Series, module, function string) string {
		if asked[series.ID]++; asked[series.ID] > atLeast && spent > allowance {
			return ""
		}
		start := time.Now()
		pass, err := head.DivergeFrom(ctx, base, series, module, function)
		if spent += time.Since(start); err != nil && ctx.Err() == nil {
			t.Warn(fmt.Sprintf("no pass was found for @%s: %v", function, err))
		}
		return pass
	}
}

// takeTurns times the head against each baseline that limits time.
func (t *tracker) takeTurns(ctx context.Context, verdict report.Verdict, head runner.Side, baselines []*baseline) error {
	for i, b := range baselines {
		if !timed(b.Baseline) {
			continue
		}
		rounds, budget := t.config.Gate.Rounds, time.Duration(t.config.Gate.TimeBudget)
		turns, err := runner.PlanTurns(ctx, t.db, b.side, head, rounds, budget*3/4) // which leaves room for error, or a second look
		if err != nil {
			return err
		}
		// While the limit lies within an interval, the rounds are tripled, as far as the budget goes.
		deadline := time.Now().Add(budget)
		var undecided []string
		for look := 0; look == 0 || look < report.TimeLooks && time.Now().Before(deadline); look++ {
			if err := turns.Take(ctx, deadline, undecided); err != nil {
				return err
			}
			var timings []report.Timing
			for _, timing := range turns.Timings() {
				timings = append(timings, report.Timing(timing))
			}
			if undecided = verdict.SetTimings(i, timings); len(undecided) == 0 {
				break
			}
		}
	}
	return nil
}
