// Package judge holds a comparison against limits, and says whether the gate passes.
//
// Counts and sizes are exact, so any growth over a limit fails. Time is not: it
// fails only when its whole confidence interval lies over the limit. A function
// that newly fails needs no limit. Each such test is a [Check], and every output
// format is a view of the one list of them.
package judge

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/optbench/optbench/report/internal/compare"
	"github.com/optbench/optbench/store"
)

// A Metric is what a limit applies to. The names are those of the config.
type Metric string

// The metrics. The first three are totals of a series, and so is each of [compare.Tallies], by its key.
const (
	Instructions Metric = "instructions"
	CodeBytes    Metric = "code_bytes"
	CompileTime  Metric = "compile_time"
	Function     Metric = "function" // the instructions of one function
	Failure      Metric = "failure"
)

// A Baseline is a run to hold the head against.
type Baseline struct {
	Run    store.Run
	Pinned string // the revision, if this is the start of a drift budget and not the merge base

	Limits   map[Metric]float64 // growth in percent, for those metrics that are gated
	AtLeast  int64              // the fewest instructions that a function must gain to fail
	Accepted []Acceptance

	// Diverge, if set, is asked for the pass of a command's worst regressions, in order, since they have no stored trace.
	Diverge func(series store.Series, module, function string) (pass string)
}

// An Acceptance raises a limit within a scope. An empty name matches any.
type Acceptance struct {
	Workload, Pipeline, Module, Function string
	Metric                               Metric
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
	Metric                               Metric
	Status                               Status

	compare.Change
	Limit  float64   // in percent, with any accepted ceiling
	Time   *Interval // for [CompileTime]
	Pass   string    // to blame, if it is known
	Remark string    // what failed, why it is accepted, or why it was not judged
}

// A Verdict is the gate's judgement of one run.
type Verdict struct {
	Notes        []string // sentences for the reader, to which the caller may add
	AcceptedFile string   // where the reader is told to paste entries

	head  store.Run
	sides []*side // the merge base first
}

type side struct {
	Baseline
	*compare.Comparison
	exact   []Check
	timings []Timing
}

// Load judges the counts, sizes and failures of head. The first baseline is the merge base.
func Load(ctx context.Context, db *store.Store, head store.Run, baselines ...Baseline) (*Verdict, error) {
	v := &Verdict{head: head}
	for _, b := range baselines {
		c, err := compare.Load(ctx, db, b.Run, head, compare.Options{})
		if err != nil {
			return nil, err
		}
		s := &side{Baseline: b, Comparison: c}
		if err := s.checkFailures(ctx, db); err != nil {
			return nil, err
		}
		for _, series := range c.Series {
			s.askForPasses(series)
			s.checkTotal(series, Instructions, series.Instructions, func(f *compare.Function) compare.Change { return f.Instructions })
			s.checkTotal(series, CodeBytes, series.CodeBytes, func(f *compare.Function) compare.Change { return f.CodeBytes })
			for i, tally := range compare.Tallies {
				s.checkTotal(series, Metric(tally.Key), series.Tallies[i], func(f *compare.Function) compare.Change { return f.Tallies[i] })
			}
			s.checkFunctions(series)
		}
		s.noteUnmatched()
		v.sides = append(v.sides, s)
	}
	return v, nil
}

func (s *side) askForPasses(series *compare.Series) {
	const worst = 50
	regressed := slices.DeleteFunc(series.Of(compare.Regressed), func(f *compare.Function) bool { return f.Pass != "" })
	if s.Diverge != nil && series.HeadPipeline.Command {
		for _, f := range regressed[:min(len(regressed), worst)] {
			f.Pass = s.Diverge(series.Head, f.Module, f.Name)
		}
	}
}

// noteUnmatched keeps a pipeline that was renamed from slipping past the limits in silence.
func (s *side) noteUnmatched() {
	for _, series := range s.OnlyInHead {
		for _, metric := range slices.Sorted(maps.Keys(s.Limits)) {
			c := s.newCheck(series, metric)
			c.Status, c.Remark = Unjudged, "the base has no pipeline of this name"
			s.exact = append(s.exact, c)
		}
	}
}

// checkFailures leaves them to the merge base: one that is older than this change is not its fault.
func (s *side) checkFailures(ctx context.Context, db *store.Store) error {
	if s.Pinned != "" {
		return nil
	}
	for _, series := range s.Series {
		s.addFailures(series.Head, series.Failures())
	}
	for _, series := range s.OnlyInHead {
		failures, err := compare.LoadFailures(ctx, db, s.Head, series, int(series.Failed))
		if err != nil {
			return err
		}
		s.addFailures(series, failures)
	}
	return nil
}

func (s *side) addFailures(series store.Series, failures []compare.Failure) {
	if len(failures) == 0 {
		s.exact = append(s.exact, s.newCheck(series, Failure))
	}
	for _, f := range failures {
		c := s.newCheck(series, Failure)
		status, message := f.Words()
		c.Module, c.Function, c.Pass, c.Status, c.Remark = f.Module, f.Culprit(), f.Pass, Fail, status+": "+message
		s.exact = append(s.exact, s.excuse(c))
	}
}

func (s *side) newCheck(series store.Series, metric Metric) Check {
	return Check{Pinned: s.Pinned, Workload: series.Workload, Pipeline: series.Pipeline, Metric: metric, Status: Pass, Limit: s.Limits[metric]}
}

func (s *side) checkTotal(series *compare.Series, metric Metric, total compare.Metric, of func(*compare.Function) compare.Change) {
	if _, gated := s.Limits[metric]; !gated {
		return
	}
	c := s.newCheck(series.Head, metric)
	c.Change = total.Change
	if c.Status = c.against(c.Limit); total.Items == 0 {
		c.Status, c.Remark = Unjudged, "no function has it on both sides"
	}
	if c.Status == Fail {
		c.Pass = costliestPass(series.Functions, of)
	}
	s.exact = append(s.exact, s.excuse(c))
}

// costliestPass returns the known pass at which the functions that gained most of one metric diverge.
func costliestPass(functions []*compare.Function, of func(*compare.Function) compare.Change) (worst string) {
	gains := map[string]int64{}
	for _, f := range functions {
		if gain := of(f).Delta(); gain > 0 && f.Pass != "" {
			if gains[f.Pass] += gain; gains[f.Pass] > gains[worst] {
				worst = f.Pass
			}
		}
	}
	return worst
}

func (s *side) checkFunctions(series *compare.Series) {
	if _, gated := s.Limits[Function]; !gated {
		return
	}
	before := len(s.exact)
	for _, f := range series.Functions {
		c := s.newCheck(series.Head, Function)
		c.Module, c.Function, c.Change, c.Pass = f.Module, f.Name, f.Instructions, f.Pass
		// One that a command now keeps or creates has not grown; the totals count it.
		if c.Status = c.against(c.Limit); c.Status == Fail && c.Base > 0 && c.Delta() >= s.AtLeast {
			s.exact = append(s.exact, s.excuse(c))
		}
	}
	if len(s.exact) == before && series.Instructions.Items > 0 {
		s.exact = append(s.exact, s.newCheck(series.Head, Function))
	}
}

// percentGrown counts each unit gained from 0 as 100%, so that some ceiling can accept it.
func (c Check) percentGrown() float64 { return 100 * float64(c.Delta()) / float64(max(c.Base, 1)) }

// against returns the status that the check has under a limit.
func (c Check) against(limit float64) Status {
	const rounding = 1e-9 // so that exactly the limit passes
	low, high := c.percentGrown(), c.percentGrown()
	if c.Time != nil {
		low, high = c.Time.Low, c.Time.High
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
	return a.Metric == c.Metric && matches(a.Workload, c.Workload) && matches(a.Pipeline, c.Pipeline) &&
		matches(a.Module, c.Module) && matches(a.Function, c.Function)
}

// Checks returns every check. Of the functions, it has only those that did not pass.
func (v *Verdict) Checks() (checks []Check) {
	for _, s := range v.sides {
		checks = append(append(checks, s.exact...), v.timeChecks(s)...)
	}
	return checks
}

func withStatus(checks []Check, status Status) []Check {
	return slices.DeleteFunc(slices.Clone(checks), func(c Check) bool { return c.Status != status })
}

// Status returns [Pass], [Fail] or [Unjudged]. The gate never passes for want
// of anything to look at: against each baseline, some limit has to be tested.
func (v *Verdict) Status() Status {
	checks := v.Checks()
	if len(withStatus(checks, Fail)) > 0 {
		return Fail
	}
	for _, s := range v.sides {
		tested := func(c Check) bool { return c.Pinned == s.Pinned && c.Metric != Failure && c.Status != Unjudged }
		if s.Compared() == 0 || len(s.Limits) > 0 && !slices.ContainsFunc(checks, tested) {
			return Unjudged
		}
	}
	return Pass
}
