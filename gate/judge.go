package gate

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/optbench/optbench/internal/conditions"
	"github.com/optbench/optbench/report"
	"github.com/optbench/optbench/runner"
	"github.com/optbench/optbench/runner/config"
	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/engine/kinds"
	"github.com/optbench/optbench/store"
)

// judge holds counts, sizes and failures against baselines that have their runs.
func (t *tracker) judge(ctx context.Context, head side, baselines []*baseline) (report.Verdict, error) {
	var all []report.Baseline
	for _, b := range baselines {
		if err := checkSameTools(head.run, b.side.run); err != nil {
			return report.Verdict{}, err
		}
		b.Run = b.side.run
		all = append(all, b.Baseline)
	}
	if base := baselines[0].side; base.session != nil && head.session != nil && canDiverge(t.config) {
		change, err := changed(ctx, head, base)
		if err != nil {
			return report.Verdict{}, err
		}
		if change == "" {
			all[0].Diverge = t.diverger(ctx, base.session, head.session)
		}
	}
	if baselines[0].rechecks {
		all[0].Recheck = t.rechecker(ctx, head, baselines[0])
	}
	return report.Judge(ctx, t.db, head.run, all...)
}

// checkSameTools refuses two runs that differ in more than their commits.
func checkSameTools(head, base store.Run) error {
	a, b := head.Conditions(), base.Conditions()
	switch {
	case a.Difference(b, conditions.Installation) != "":
		return fmt.Errorf("%w: only one side's build installed its program outside the checkout, so both may have run the same one; %s",
			report.ErrCannotJudge, buildInPlace)
	case a.Difference(b, conditions.SharedCode) != "":
		return fmt.Errorf("%w: a program outside the checkout was replaced between the runs of the two sides; try again", report.ErrCannotJudge)
	}
	return nil
}

const buildInPlace = "have `build` leave its programs in the checkout, and name them there, as in {repo}/build/opt"

// changed says what has become of the code of some sides since they were built, if anything has.
func changed(ctx context.Context, sides ...side) (string, error) {
	for _, s := range sides {
		change, err := s.session.Watch().Changed(ctx)
		if err != nil || change != "" {
			return change, err
		}
	}
	return "", nil
}

func canDiverge(cfg *config.Config) bool { return len(kinds.With[engine.Diverger](cfg)) > 0 }

func canRecheck(cfg *config.Config) bool {
	able := kinds.With[engine.Rechecker](cfg)
	return cfg.Check && slices.ContainsFunc(cfg.Pipelines, func(p config.Pipeline) bool {
		return p.Output == config.IR && slices.Contains(able, p.Name)
	})
}

// diverger asks the engines where the sides part ways. Each function costs a run on
// each side, so after the first few it answers only for as long as that is quick.
func (t *tracker) diverger(ctx context.Context, base, head *runner.Session) func(_, _ store.Series, module, function string) string {
	const atLeast, allowance = 3, 10 * time.Second
	asked, spent := map[int64]int{}, time.Duration(0)
	return func(before, after store.Series, module, function string) string {
		asked[after.ID]++
		if asked[after.ID] > atLeast && spent > allowance {
			return ""
		}
		start := time.Now()
		pass, err := head.DivergeFrom(ctx, base, [2]store.Series{before, after}, module, function)
		spent += time.Since(start)
		if err != nil && ctx.Err() == nil {
			t.log.Warnf("no pass was found for @%s: %v", function, err)
		}
		return pass
	}
}
