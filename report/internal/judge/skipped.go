package judge

// checksAndSkipped returns the checks, and one that is not judged for each
// skipped file, for the formats that have nothing but a list of checks.
func (v *Verdict) checksAndSkipped() []Check {
	checks := v.Checks()
	for _, s := range v.sides[0].Skipped() {
		checks = append(checks, Check{Workload: s.Workload, Module: s.Module, Subject: Input, Status: Unjudged, Remark: "skipped: " + s.Cause})
	}
	return checks
}
