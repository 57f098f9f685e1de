package judge

// Input is the metric of the checks that stand for skipped files. No limit applies to it.
const Input Metric = "input"

// checksAndSkipped returns the checks, and one that is not judged for each
// skipped file, for the formats that have nothing but a list of checks.
func (v *Verdict) checksAndSkipped() []Check {
	checks := v.Checks()
	for _, s := range v.sides[0].Skipped() {
		checks = append(checks, Check{Workload: s.Workload, Module: s.Module, Metric: Input, Status: Unjudged, Remark: "skipped: " + s.Cause})
	}
	return checks
}
