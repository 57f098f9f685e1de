package gate

import (
	"context"
	"slices"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/report"
	"github.com/optbench/optbench/runner"
	"github.com/optbench/optbench/runner/config"
)

// Pipelines judges one pipeline of a config against another, as if a change had turned
// the first into the second. It needs no git. Accepted regressions and the drift budget play no part.
func Pipelines(ctx context.Context, cfg *config.Config, options Options, base, head string) (report.Verdict, error) {
	cfg, err := cfg.WithPipelines(base, head)
	if err != nil {
		return report.Verdict{}, err
	}
	cfg.Gate.Drift = nil
	t, err := newLoneTracker(cfg, options)
	if err != nil {
		return report.Verdict{}, err
	}
	defer t.close()
	var both side
	if both.session, err = runner.Open(ctx, cfg, t.Options.Options); err != nil {
		return report.Verdict{}, err
	}
	t.corpus = both.session
	if err := t.openStore(ctx); err != nil {
		return report.Verdict{}, err
	}
	if both.run, err = t.record(ctx, both.session); err != nil {
		return report.Verdict{}, err
	}

	b := &baseline{side: both, rechecks: cfg.Check}
	b.Pipelines, b.Limits = [2]string{base, head}, withTimes(stricter(cfg, cfg).limits)
	baselines := []*baseline{b}
	verdict, err := t.judge(ctx, both, baselines)
	if err == nil {
		verdict.Reducer = t.reducer(request{}, "")
		err = t.noteOptnone(ctx, verdict, cfg, both.run, both.run)
	}
	if err == nil {
		err = t.takeTurns(ctx, verdict, both, baselines, cfg)
	}
	if err == nil {
		err = t.traceSlowdowns(ctx, verdict, both, baselines)
	}
	return verdict, err
}

// withTimes has the times taken in turns even if they have no limit, since that is what the user asks about.
func withTimes(limits []report.Limit) []report.Limit {
	for _, key := range []metric.Key{metric.CompileTime, metric.RunTime} {
		if !slices.ContainsFunc(limits, func(l report.Limit) bool { return l.Metric == key }) {
			limits = append(limits, report.Limit{Metric: key, None: true})
		}
	}
	return limits
}
