package judge

import (
	"fmt"
	"math"
	"strings"
)

// namedFunctions is how many functions of a series get an entry each. More share one.
const namedFunctions = 8

// entries returns the YAML that would accept every failed check.
func (v *Verdict) entries(failed []Check) string {
	type scope struct {
		workload, pipeline string
		metric             Metric
	}
	var order []scope
	groups := map[scope][]Check{}
	for _, c := range failed {
		key := scope{c.Workload, c.Pipeline, c.Metric}
		if groups[key] == nil {
			order = append(order, key)
		}
		groups[key] = append(groups[key], c)
	}
	var out strings.Builder
	for _, key := range order {
		group := groups[key]
		if group[0].Module != "" && len(group) <= namedFunctions {
			for _, c := range group {
				v.writeEntry(&out, c, c.ceiling())
			}
			continue
		}
		ceiling := 0.0
		for _, c := range group {
			ceiling = max(ceiling, c.ceiling())
		}
		v.writeEntry(&out, Check{Workload: key.workload, Pipeline: key.pipeline, Metric: key.metric}, ceiling)
	}
	return out.String()
}

// ceiling returns the least that lets the check pass, rounded up.
func (c Check) ceiling() float64 {
	growth, steps := c.percentGrown(), 100.0 // to a percent
	if c.Time != nil {
		growth, steps = c.Time.High, 1
	}
	if c.Pinned != "" { // it comes on top of the budget
		growth = 100 * (growth - c.Limit) / (100 + c.Limit)
	}
	return math.Ceil(steps*growth) / steps
}

func (v *Verdict) writeEntry(out *strings.Builder, c Check, ceiling float64) {
	fmt.Fprintf(out, "- metric: %s\n", c.Metric)
	for _, field := range [][2]string{{"workload", c.Workload}, {"pipeline", c.Pipeline}, {"module", c.Module}, {"function", c.Function}} {
		if field[1] != "" {
			fmt.Fprintf(out, "  %s: %q\n", field[0], field[1]) // YAML reads Go's escapes
		}
	}
	if c.Metric != Failure {
		fmt.Fprintf(out, "  ceiling: %s\n", percent(ceiling))
	}
	// The commit makes the entry differ from any that was merged before.
	reason := fmt.Sprintf("Intended by a change on top of %.7s", v.head.Commit.SHA)
	if !v.head.Dirty {
		reason = fmt.Sprintf("%.100s (%.7s)", v.head.Commit.Subject, v.head.Commit.SHA)
	}
	fmt.Fprintf(out, "  reason: %q\n", reason)
}
