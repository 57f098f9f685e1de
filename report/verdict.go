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
	// A Change is a function whose output a baseline may have checked again.
	Change = judge.Change
	// A Focus narrows what can fail.
	Focus = judge.Focus
	// A Regression is a function that a verdict offers to reduce.
	Regression = judge.Regression
	// A Limit is how much a metric may grow.
	Limit = judge.Limit
	// A Subject is what a check is of, by its name in the file of accepted regressions.
	Subject = judge.Subject
	// An Acceptance raises a limit within a scope.
	Acceptance = judge.Acceptance
	// A Removal is something that a change no longer measures.
	Removal = judge.Removal
	// A Cost is a time, or a count of instructions executed, of one pair of series.
	Cost = judge.Cost
	// Turns are the readings of a noisy metric on one series.
	Turns = judge.Turns
)

// JUnit is one more format for a verdict: XML, with a test case for each check.
const JUnit Format = "junit"

// Looks is how often the turns against one baseline may be judged.
const Looks = judge.Looks

// A Verdict is the gate's judgement of a run.
type Verdict struct{ *judge.Verdict }

// Judge holds the counts, sizes and failures of a run against baselines, of which the first is its merge base.
func Judge(ctx context.Context, db *store.Store, head store.Run, baselines ...Baseline) (Verdict, error) {
	judged, err := judge.Load(ctx, db, head, baselines...)
	return Verdict{judged}, err
}

// Failed reports whether there is a finding.
func (v Verdict) Failed() bool { return v.Status() == judge.Fail }

// Passed reports whether the gate passes. If it neither passes nor fails, it could not judge.
func (v Verdict) Passed() bool { return v.Status() == judge.Pass }

// Write prints the verdict.
func (v Verdict) Write(w io.Writer, format Format) error {
	if format == JUnit {
		return v.JUnit(w)
	}
	return write(w, v.Verdict, format, 0)
}

// WriteRefusal prints, in place of a verdict, why there is none.
func WriteRefusal(w io.Writer, format Format, why string) error {
	if format == JUnit {
		return judge.Refusal(why).JUnit(w)
	}
	return write(w, judge.Refusal(why), format, 0)
}
