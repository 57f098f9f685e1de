package judge

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/optbench/optbench/internal/metric"
)

// namedFunctions is how many functions of a series get an entry each. More share one.
const namedFunctions = 8

// entries returns the YAML that would accept the failed checks, once it has reasons.
// None covers a miscompile: whoever accepts wrong code must write that entry themselves.
func entries(failed []Check) string {
	type scope struct {
		workload, pipeline string
		subject            Subject
	}
	var order []scope
	groups := map[scope][]Check{}
	for _, c := range failed {
		key := scope{c.Workload, c.Pipeline, c.Subject}
		if groups[key] == nil {
			order = append(order, key)
		}
		groups[key] = append(groups[key], c)
	}

	var out strings.Builder
	for _, key := range order {
		group := groups[key]
		few := group[0].Module != "" && len(group) <= namedFunctions
		if few || slices.ContainsFunc(group, isMiscompile) {
			offered := slices.DeleteFunc(group, isMiscompile)
			for _, c := range offered[:min(len(offered), namedFunctions)] {
				writeEntry(&out, c, c.ceiling())
			}
			continue
		}
		ceiling := 0.0
		for _, c := range group {
			ceiling = max(ceiling, c.ceiling())
		}
		writeEntry(&out, Check{Workload: key.workload, Pipeline: key.pipeline, Subject: key.subject}, ceiling)
	}
	return out.String()
}

func isMiscompile(c Check) bool { return c.miscompile }

// ceiling returns the least that lets the check pass, rounded up.
func (c Check) ceiling() float64 {
	growth, steps := c.percentGrown(), 100.0 // to a percent
	if c.Interval != nil {
		growth, steps = c.Interval.High, 1
	}
	if c.counted != nil {
		growth = max(growth, Check{Change: *c.counted}.percentGrown())
	}
	if c.Metric.Metric().Counted {
		growth += 100 * metric.Jitter
	}
	if c.Pinned != "" { // it comes on top of the budget
		growth = 100 * (growth - c.Limit) / (100 + c.Limit)
	}
	return math.Ceil(steps*growth) / steps
}

func writeEntry(out *strings.Builder, c Check, ceiling float64) {
	fmt.Fprintf(out, "- metric: %s\n", c.Subject)
	for _, field := range [][2]string{{"workload", c.Workload}, {"pipeline", c.Pipeline}, {"module", c.Module}, {"function", c.Function}} {
		if field[1] != "" {
			fmt.Fprintf(out, "  %s: %q\n", field[0], field[1]) // YAML reads Go's escapes
		}
	}
	if c.Subject != Failure {
		fmt.Fprintf(out, "  ceiling: %s\n", percent(ceiling))
	}
	fmt.Fprintln(out, `  reason: ""`)
}
