package judge

import (
	"slices"

	"github.com/optbench/optbench/report/internal/compare"
)

// checksAndGaps is for the formats that have nothing but a list of checks.
// It adds one that is not judged for each thing that the gate could not look at.
func (v *Verdict) checksAndGaps() []Check {
	base := v.sides[0]
	return slices.Concat(v.Checks(), base.skippedFiles(), base.missingVerdicts())
}

func (s *side) skippedFiles() (checks []Check) {
	for _, file := range s.Skipped() {
		checks = append(checks, Check{Workload: file.Workload, Module: file.Module, Subject: Input, Status: Unjudged, Remark: "skipped: " + file.Cause})
	}
	return checks
}

// missingVerdicts has the count of each series, and each function that lost its verdict.
func (s *side) missingVerdicts() (checks []Check) {
	for _, series := range s.Series {
		c := Check{Workload: series.Head.Workload, Pipeline: series.Head.Pipeline, Subject: Behaviour, Status: Unjudged}
		if series.WithoutVerdict > 0 {
			c.Remark = compare.WithoutVerdictWords(series.WithoutVerdict)
			checks = append(checks, c)
		}
		for _, f := range series.Lost {
			c.Module, c.Function = f.Module, f.Name
			c.Remark = "lost its verdict: " + f.Head.VerdictReason()
			checks = append(checks, c)
		}
	}
	return checks
}
