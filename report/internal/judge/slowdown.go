package judge

import (
	"slices"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/report/internal/compare"
	"github.com/optbench/optbench/report/internal/text"
	"github.com/optbench/optbench/store"
)

// A Cost is a time, or a count of instructions executed, of one pair of series.
type Cost struct {
	Pair    [2]store.Series
	Metric  metric.Key
	Modules []store.Growth // those that were measured

	series *compare.Series
}

func newCost(series *compare.Series, key metric.Key) Cost {
	return Cost{Pair: [2]store.Series{series.Base, series.Head}, Metric: key, series: series}
}

// A place is a time of one of the head's series.
type place struct {
	series int64
	metric metric.Key
}

// A count is the instructions of the work that a time measures.
type count struct {
	compare.Change
	modules []store.Growth
}

// countOf returns the count that the runs have stored, or else any that has been taken since.
func (s *side) countOf(series *compare.Series, time metric.Key) (count, bool) {
	if total, stored := series.Totals[time.Count()]; stored {
		return count{total.Change, series.Counts}, true
	}
	taken, found := s.counts[place{series.Head.ID, time}]
	return taken, found
}

// settle decides by counts a time that is undecided. They cannot rule out a large slowdown, which may be no matter of instructions.
func (s *side) settle(c Check, series *compare.Series) Check {
	counted, found := s.countOf(series, c.Metric)
	if c.Status != Undecided || !found {
		return c
	}
	switch c.counted = &counted.Change; {
	case (Check{Change: counted.Change}).against(c.Limit) == Fail:
		c.Status, c.blocks = Fail, false
	case !c.blocks:
		c.Status = Pass
	default:
		c.counted = nil
		return c
	}
	c.Remark = "too close to call by time; the instructions changed by " + text.Change(counted.Base, counted.Head)
	return c
}

// Unsettled returns the times that are undecided against a baseline, and that counts might settle.
func (v *Verdict) Unsettled(baseline int) (costs []Cost) {
	s := v.sides[baseline]
	for _, c := range v.noisyChecks(s) {
		if _, counted := s.countOf(c.of, c.Metric); c.Status == Undecided && c.Metric.Count() != "" && !counted {
			costs = append(costs, newCost(c.of, c.Metric))
		}
	}
	return costs
}

// SetCounts gives a time that was unsettled the counts of each side. Those of a program are of one module with no name.
func (v *Verdict) SetCounts(baseline int, time Cost, bases, heads []store.Count) {
	modules, unpaired := time.series.PairCounts(bases, heads)
	if len(modules) == 0 || unpaired > 0 {
		return
	}
	taken := count{modules: modules}
	for _, m := range modules {
		taken.Base, taken.Head = taken.Base+m.Base, taken.Head+m.Head
	}
	v.sides[baseline].counts[place{time.Pair[1].ID, time.Metric}] = taken
}

// decider returns the metric on which a check failed.
func (c Check) decider() metric.Key {
	if c.counted != nil {
		return c.Metric.Count()
	}
	return c.Metric
}

// Slower returns the costs that fail against a baseline, those that grew most first. A time that fails beside its count is left to that.
func (v *Verdict) Slower(baseline int) (costs []Cost) {
	s := v.sides[baseline]
	failed := withStatus(slices.Concat(s.exact, v.noisyChecks(s)), Fail)
	slices.SortStableFunc(failed, byGrowth)
	for _, c := range failed {
		key := c.decider()
		countFails := func(other Check) bool { return other.of == c.of && other.decider() == key.Count() && key.Count() != "" }
		listed := func(cost Cost) bool { return cost.series == c.of && cost.Metric == key }
		if (key.Count() == "" && !key.Metric().Counted) || slices.ContainsFunc(failed, countFails) || slices.ContainsFunc(costs, listed) {
			continue
		}
		cost := newCost(c.of, key)
		switch {
		case key.Metric().Source == metric.Program:
		case key.Metric().Counted:
			counted, _ := s.countOf(c.of, metric.CompileTime)
			cost.Modules = counted.modules
		default:
			cost.Modules = s.turnsOf(c.of, key).Modules
		}
		costs = append(costs, cost)
	}
	return costs
}

func byGrowth(a, b Check) int { return int(1e6 * (b.percentGrown() - a.percentGrown())) }

// SetSlowdown gives a cost that failed what has been found of its cause.
func (*Verdict) SetSlowdown(cost Cost, found store.Slowdown) { cost.series.SetSlowdown(found) }

// withCause names the module, the pass and the function to which a cost that failed has been traced.
func (c Check) withCause() Check {
	if c.Status != Fail || c.of == nil {
		return c
	}
	found := c.of.Slowdown(c.decider())
	if found == nil {
		return c
	}
	if len(found.Passes) > 0 {
		c.Pass = found.Passes[0].Name
	}
	if len(found.Modules) > 0 {
		c.cause = ", most in " + text.Clip(found.Modules[0].Name, 100)
	}
	if len(found.Functions) > 0 {
		c.cause += ", by the function " + text.Clip(found.Functions[0].Name, 100)
	}
	return c
}
