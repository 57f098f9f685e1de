package report

import (
	"context"
	"io"

	"github.com/optbench/optbench/report/internal/judge"
	"github.com/optbench/optbench/store"
)

// What the gate judges by.
type (
	// A Baseline is a run to hold the head against, with its limits.
	Baseline = judge.Baseline
	// A Metric is what a limit applies to, by its name in the config.
	Metric = judge.Metric
	// An Acceptance raises a limit within a scope.
	Acceptance = judge.Acceptance
	// A Timing is the CPU time of one series in each round of turns.
	Timing = judge.Timing
)

// JUnit is one more format for a verdict: XML, with a test case for each check.
const JUnit Format = "junit"

// TimeLooks is how often [Verdict.SetTimings] may be called for one baseline.
const TimeLooks = judge.Looks

// A Verdict is the gate's judgement of a run.
type Verdict struct{ judged *judge.Verdict }

// Judge holds the counts, sizes and failures of a run against baselines, of which the first is its merge base.
func Judge(ctx context.Context, db *store.Store, head store.Run, baselines ...Baseline) (Verdict, error) {
	judged, err := judge.Load(ctx, db, head, baselines...)
	return Verdict{judged}, err
}

// SetTimings takes all the rounds so far against one of the baselines, and returns the workloads on which more could change the verdict.
func (v Verdict) SetTimings(baseline int, timings []Timing) (undecided []string) {
	v.judged.SetTimings(baseline, timings)
	return v.judged.Undecided(baseline)
}

// Annotate names the file in which the reader can accept findings, and adds sentences for them.
func (v Verdict) Annotate(acceptedFile string, notes ...string) {
	v.judged.AcceptedFile, v.judged.Notes = acceptedFile, append(v.judged.Notes, notes...)
}

// Failed reports whether there is a finding.
func (v Verdict) Failed() bool { return v.judged.Status() == judge.Fail }

// Passed reports whether the gate passes. If it neither passes nor fails, it could not judge.
func (v Verdict) Passed() bool { return v.judged.Status() == judge.Pass }

// Write prints the verdict.
func (v Verdict) Write(w io.Writer, format Format) error {
	if format == JUnit {
		return v.judged.JUnit(w)
	}
	return write(w, v.judged, format, 0)
}

// WriteRefusal prints, in place of a verdict, why there is none.
func WriteRefusal(w io.Writer, format Format, why string) error {
	if format == JUnit {
		return judge.Refusal(why).JUnit(w)
	}
	return write(w, judge.Refusal(why), format, 0)
}
