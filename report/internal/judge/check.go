package judge

import (
	"fmt"
	"slices"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/report/internal/compare"
)

// A Subject is what a check is of: the key of a metric whose total it holds, or one of those below.
type Subject string

// The subjects that are no totals.
const (
	Function  Subject = "function" // a metric of one function
	Failure   Subject = "failure"
	Input     Subject = "input"   // a file that was skipped, to which no limit applies
	Behaviour Subject = "verdict" // functions on which the checker reached none, to which no limit applies either
)

// A Limit is how much a metric may grow.
type Limit struct {
	Metric      metric.Key
	Percent     float64
	PerFunction bool  // and not in the total of a series
	AtLeast     int64 // the least that a function must gain to fail
	Inherited   bool  // only the base's config sets it
	None        bool  // there is no limit; a noisy metric is only to be taken in turns
}

func (l Limit) subject() Subject {
	if l.PerFunction {
		return Function
	}
	return Subject(l.Metric)
}

// An Acceptance raises a limit within a scope. An empty name matches any.
type Acceptance struct {
	Workload, Pipeline, Module, Function string
	Subject                              Subject
	Ceiling                              float64 // in percent
	Reason                               string
	Lapsed                               string // why it no longer holds, if so
}

// A Status is the outcome of a check, or of the gate.
type Status string

// The statuses.
const (
	Pass      Status = "pass"
	Fail      Status = "fail"
	Accepted  Status = "accepted"
	Undecided Status = "undecided" // the limit lies within the confidence interval
	Unjudged  Status = "unjudged"  // there was nothing to hold against the limit
)

// A Check is one number held against one limit.
type Check struct {
	Pinned                               string
	Workload, Pipeline, Module, Function string
	Subject                              Subject
	Metric                               metric.Key // unless it is of a failure
	Status                               Status

	compare.Change
	Limit    float64   // in percent, with any accepted ceiling
	Interval *Interval // for a noisy metric
	Pass     string    // to blame, if it is known
	Remark   string    // what failed, why it is accepted, or why it was not judged

	incomplete     bool  // of a total
	unverifiedGain int64 // of a total: what functions without a verdict saved, which Head has back
	gainDecides    bool  // it fails, and would not with that gain
	miscompile     bool
	blocks         bool // it is not judged, and the gate cannot pass without it
	unlimited      bool

	of      *compare.Series // if it is of a total
	counted *compare.Change // the instructions that settled a time
	cause   string          // a clause on where a cost grew
}

// percentGrown counts each unit gained from 0 as 100%, so that some ceiling can accept it.
func (c Check) percentGrown() float64 { return 100 * float64(c.Delta()) / float64(max(c.Base, 1)) }

// against returns the status that the check has under a limit.
func (c Check) against(limit float64) Status {
	const rounding = 1e-9 // so that exactly the limit passes
	low, high := c.percentGrown(), c.percentGrown()
	if c.Interval != nil {
		low, high = c.Interval.Low, c.Interval.High
	}
	switch {
	case low > limit+rounding:
		return Fail
	case high > limit+rounding:
		return Undecided
	}
	return Pass
}

// excuse applies the accepted regressions to a check that did not pass. Against
// the merge base the highest ceiling holds. In a drift budget they add up, since
// each was a step of its own.
func (s *side) excuse(c Check) Check {
	if c.Status != Fail && c.Status != Undecided {
		return c
	}
	reason := ""
	for _, a := range s.Accepted {
		switch {
		case !a.covers(c):
		case a.Lapsed != "":
			if c.Remark == "" {
				c.Remark = fmt.Sprintf("the entry %q %s", a.Reason, a.Lapsed)
			}
		case s.Pinned != "":
			c.Limit, reason = (100+c.Limit)*(100+a.Ceiling)/100-100, a.Reason
		case a.Ceiling >= c.Limit:
			c.Limit, reason = a.Ceiling, a.Reason
		}
	}
	switch status := c.against(c.Limit); {
	case reason == "":
	case status == Pass:
		c.Status, c.Remark = Accepted, reason
	case status == Undecided:
		c.Status = Undecided
	default:
		c.Remark = fmt.Sprintf("over the ceiling of the entry %q", reason)
	}
	return c
}

func (a Acceptance) covers(c Check) bool {
	matches := func(scope, name string) bool { return scope == "" || scope == name }
	return a.Subject == c.Subject && matches(a.Workload, c.Workload) && matches(a.Pipeline, c.Pipeline) &&
		matches(a.Module, c.Module) && matches(a.Function, c.Function)
}

func withStatus(checks []Check, status Status) []Check {
	return slices.DeleteFunc(slices.Clone(checks), func(c Check) bool { return c.Status != status })
}
