package gate

import (
	"context"
	"fmt"
	"slices"

	"github.com/optbench/optbench/internal/conditions"
	"github.com/optbench/optbench/report"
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
	var err error
	if all[0].Trace, err = t.tracer(ctx, baselines[0].side, head); err != nil {
		return report.Verdict{}, err
	}
	if baselines[0].rechecks && canRecheck(head.run) {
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

// canRecheck reports whether a run has outputs that the gate checks a second time.
func canRecheck(run store.Run) bool {
	return slices.ContainsFunc(run.Pipelines, func(p store.Pipeline) bool { return p.Scope == store.ModuleScope && !p.Foreign })
}
