package judge

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/optbench/optbench/internal/blame"
	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/report/internal/compare"
	"github.com/optbench/optbench/report/internal/text"
	"github.com/optbench/optbench/store"
)

// askForPasses has the functions traced that regressed, or gained something that is gated.
func (s *side) askForPasses(ctx context.Context, db *store.Store, series *compare.Series) error {
	return series.Trace(ctx, db, s.Trace, func(f *compare.Function) bool {
		gainedGated := slices.ContainsFunc(s.Limits, func(l Limit) bool { return !l.Metric.Metric().Noisy && f.Gained(l.Metric) })
		return (f.Kind == compare.Regressed || gainedGated) && s.Focus.hasFunction(f.Name)
	})
}

// noteUnmatched keeps a new pipeline from slipping past the limits in silence.
func (s *side) noteUnmatched() {
	for _, series := range s.OnlyInHead {
		for _, l := range s.Limits {
			c := s.newCheck(series, l)
			c.Status, c.Remark = Unjudged, "the base has no such pipeline"
			s.exact = append(s.exact, c)
		}
	}
}

// checkFailures leaves them to the merge base: one that is older than this change is not its fault.
func (s *side) checkFailures(ctx context.Context, db *store.Store) error {
	if s.Pinned != "" || s.Focus.SparesFailures {
		return nil
	}
	for _, series := range s.Series {
		s.addFailures(series.Head, s.Focus.narrow(append(series.Failures(), emptied(series)...), series.Of(compare.NewlyFailing)))
	}
	for _, series := range s.OnlyInHead {
		failures, err := compare.LoadFailures(ctx, db, s.Head, series, int(series.Failed))
		if err != nil {
			return err
		}
		s.addFailures(series, s.Focus.narrow(failures, nil))
	}
	return nil
}

func emptied(series *compare.Series) (failures []compare.Failure) {
	for _, module := range series.Emptied {
		r := &store.Result{Module: module, Status: store.Invalid, Message: "the output has no function any more"}
		failures = append(failures, compare.Failure{Result: r, Unplaced: true})
	}
	return failures
}

func (s *side) addFailures(series store.Series, failures []compare.Failure) {
	none := Check{Workload: series.Workload, Pipeline: series.Pipeline, Subject: Failure, Status: Pass}
	if len(failures) == 0 {
		s.exact = append(s.exact, none)
	}
	for _, f := range failures {
		c := none
		status, message := f.Words()
		c.Module, c.Function, c.Pass = f.Module, f.Culprit(), f.Pass
		c.Status, c.Remark = Fail, status+": "+message
		c.miscompile = f.Status == store.Miscompile
		s.exact = append(s.exact, s.excuse(c))
	}
}

func (s *side) newCheck(series store.Series, l Limit) Check {
	c := Check{Pinned: s.Pinned, Workload: series.Workload, Pipeline: series.Pipeline, Subject: l.subject(), Metric: l.Metric, Status: Pass, Limit: l.Percent}
	if l.None {
		c.Limit, c.unlimited = math.Inf(1), true
	}
	return c
}

func (s *side) checkLimits(series *compare.Series) {
	type finding struct {
		function *compare.Function
		metric   metric.Key
	}
	found := map[finding]bool{} // each side's config may have a limit on it
	for _, l := range s.Limits {
		_, compared := series.Totals[l.Metric]
		switch {
		case l.Metric.Metric().Noisy || !applies(l, series):
		case !compared:
			s.exact = append(s.exact, s.unjudged(series, l, "no function has it on both sides"))
		case !l.PerFunction:
			s.checkTotal(series, l)
		default:
			over := s.functionsOver(series, l)
			if len(over) == 0 {
				s.exact = append(s.exact, s.newCheck(series.Head, l))
			}
			for _, f := range over {
				if !found[finding{f, l.Metric}] {
					s.exact = append(s.exact, s.excuse(s.functionCheck(series, l, f)))
				}
				found[finding{f, l.Metric}] = true
			}
		}
	}
}

// applies reports whether a series has the work that a limit is on.
func applies(l Limit, series *compare.Series) bool {
	switch l.Metric.Metric().Source {
	case metric.Program:
		return series.HasProgram()
	case metric.Meter: // the cost of no passes is that of reading the meter
		return !series.HeadPipeline.Idle() || l.Metric.Metric().Peak
	}
	return true
}

// unjudged says why a limit could not be tested. A change that stops measuring what is gated cannot pass.
func (s *side) unjudged(series *compare.Series, l Limit, otherwise string) Check {
	c := s.newCheck(series.Head, l)
	c.Status, c.Remark = Unjudged, otherwise
	m := l.Metric.Metric()
	switch baseLacks, headLacks := compare.Lacks(series.Base, l.Metric), compare.Lacks(series.Head, l.Metric); {
	case m.Source == metric.Program && series.Head.Program == 0:
		c.Remark = "the program fails"
	case m.Counted && (series.Head.Incomplete(l.Metric) || series.Head.Program != 0) && series.Head.Failed == 0 && headLacks:
		c.Remark, c.blocks = "the head could not be counted", !l.Inherited
	case baseLacks && headLacks:
		c.Remark = "this pipeline does not measure it"
	case series.BasePipeline.Foreign != series.HeadPipeline.Foreign:
		c.Remark = "only one side's output is IR"
	case baseLacks:
		c.Remark = "the base does not measure it"
	case headLacks && series.Base.Totals[l.Metric].Measured:
		c.Remark = "the base measures it, and the head does not"
		c.blocks = series.Count(compare.LostSize) == 0 // or else that is the finding
	case m.Counted && series.Compared > 0 && series.Head.Failed == 0:
		c.Remark, c.blocks = "the counts of the sides do not compare", true
	}
	return c
}

func (s *side) checkTotal(series *compare.Series, l Limit) {
	total := series.Totals[l.Metric]
	c := s.newCheck(series.Head, l)
	c.Change, c.incomplete, c.of = total.Verified(), total.Incomplete, series
	c.Status = c.against(c.Limit)
	if c.Status == Fail {
		c.Pass = costliestPass(series.Functions, l.Metric)
	}
	s.exact = append(s.exact, explainGain(s.excuse(c), total))

	if total.Unpaired > 0 && total.Metric.Counted {
		c := s.newCheck(series.Head, l)
		c.Status, c.Remark, c.blocks = Unjudged, "only one side has the count of "+text.Plural(total.Unpaired, "module"), true
		s.exact = append(s.exact, c)
		return
	}
	// A function that loses its size is a finding of its own.
	if total.Unpaired > 0 && (total.Metric.Source != metric.Codegen || series.HeadPipeline.Foreign) {
		c := s.newCheck(series.Head, l)
		// What a compiler reports on one side only may be any growth. Nor does a total say much that lacks half of what changed.
		c.blocks = series.HeadPipeline.Foreign || (total.Metric.Source == metric.Checker && total.Unpaired >= pairedChanges(series, l.Metric))
		c.Status, c.Remark = Unjudged, "the total leaves out "+text.Plural(total.Unpaired, "changed function")+" for which the sides' values do not compare"
		s.exact = append(s.exact, c)
	}
}

// pairedChanges returns how many of the functions that differ have a metric on both sides.
func pairedChanges(series *compare.Series, key metric.Key) (n int64) {
	for _, f := range series.Functions {
		if _, paired := f.Change(key); paired {
			n++
		}
	}
	return n
}

// explainGain says why a check that is shown has another figure than the total that was measured.
func explainGain(c Check, total compare.Total) Check {
	c.unverifiedGain = total.UnverifiedGain
	if c.unverifiedGain == 0 || c.Status == Pass {
		return c
	}
	measured := Check{Change: total.Change}
	c.gainDecides = c.Status == Fail && measured.against(c.Limit) == Pass

	if c.Remark != "" {
		c.Remark += "; "
	}
	c.Remark += fmt.Sprintf("leaves out a gain of %s in %s without a verdict, with which the change is %s",
		total.Spell(total.UnverifiedGain), text.Plural(total.Unverified, "function"), measured.change())
	return c
}

// costliestPass returns the known pass that is charged with most of what functions gained of one metric.
func costliestPass(functions []*compare.Function, key metric.Key) (worst string) {
	gains := map[string]int64{}
	for _, f := range functions {
		change, _ := f.Change(key)
		if change.Delta() <= 0 || f.Pass == "" {
			continue
		}
		charges := []blame.Charge{{Pass: f.Pass, Instructions: change.Delta()}} // traces count nothing else
		if key == metric.Instructions {
			charges = f.Charges()
		}
		for _, charge := range charges {
			gains[charge.Pass] += charge.Instructions
		}
	}
	for _, pass := range slices.Sorted(maps.Keys(gains)) {
		if gains[pass] > gains[worst] {
			worst = pass
		}
	}
	return worst
}

// functionsOver returns those that break a limit. One that an optimiser now keeps or creates counts with its callers, if it has any.
// Padding is no function. The totals count both.
func (s *side) functionsOver(series *compare.Series, l Limit) (over []*compare.Function) {
	for _, f := range series.Functions {
		c := s.functionCheck(series, l, f)
		judged := f.OnBothSides() && f.Name != store.Unowned && s.Focus.hasFunction(f.Name)
		if judged && c.Status == Fail && c.Delta() >= l.AtLeast {
			over = append(over, f)
		}
	}
	return over
}

func (s *side) functionCheck(series *compare.Series, l Limit, f *compare.Function) Check {
	c := s.newCheck(series.Head, l)
	c.Module, c.Function, c.Pass = f.Module, f.Name, f.Pass
	c.Change, _ = f.Change(l.Metric)
	c.Status = c.against(c.Limit)
	if c.Status == Fail {
		c.Remark = f.Inlining()
	}
	return c
}

// NamesPasses reports whether each check that fails has its pass.
func (v *Verdict) NamesPasses() bool {
	return !slices.ContainsFunc(withStatus(v.Checks(), Fail), func(c Check) bool { return c.Pass == "" })
}
