package history

import (
	"slices"

	"github.com/optbench/optbench/internal/conditions"
	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/store"
)

// A Trend is one metric of one workload and pipeline, along the slots of a history.
type Trend struct {
	Metric   metric.Metric
	Workload store.Workload
	Pipeline string
	Slots    []Slot
	Points   []Point

	aspects []conditions.Aspect
}

// A Point sums up the runs of a slot that were made under the same conditions.
type Point struct {
	Slot             int
	Median, Min, Max float64
	Runs             int
	Incomplete       bool   // the total leaves something out
	OffScale         bool   // it leaves out more than is usual, and so has no say in the scale of a chart
	Break            string // what changed since the point before, if the two cannot be compared

	Run   *Run    // the latest of them
	From  int     // the point that this one follows from, or -1
	Shift float64 // at a change point, the step as a fraction; else 0

	basis basis
}

// A basis is all that moves a total without the optimiser getting better or worse.
type basis struct {
	conditions      *conditions.Record
	failed, lacking int64 // functions
}

// differ names the weightiest difference, if there is one.
func (t *Trend) differ(a, b basis) string {
	switch cause := a.conditions.Difference(b.conditions, t.aspects...); {
	case cause != "":
		return cause
	case a.failed != b.failed:
		return "failures"
	case a.lacking == b.lacking:
		return ""
	case t.Metric.Source == metric.Codegen:
		return "unsized"
	}
	return "coverage"
}

// Trends returns a trend for each metric that a workload under a pipeline has ever had.
func (h *History) Trends(workload store.Workload, pipeline string) map[metric.Key]Trend {
	trends := map[metric.Key]*Trend{}
	for _, slot := range h.Slots {
		groups := map[metric.Key][]group{}
		for _, run := range slot.Runs {
			series, _ := run.Find(workload.Name, pipeline) // a missing one has no totals
			record := run.conditionsOf(series)
			for key, total := range series.Totals {
				if !total.Measured {
					continue
				}
				if trends[key] == nil {
					trends[key] = &Trend{Metric: key.Metric(), Workload: workload, Pipeline: pipeline, aspects: conditions.ToTrend(key.Metric())}
				}
				groups[key] = trends[key].join(groups[key], run, basis{record, series.Failed, lacking(series, key)}, total)
			}
		}
		for key := range groups {
			trends[key].addSlot(slot, groups[key])
		}
	}

	finished := map[metric.Key]Trend{}
	for key, t := range trends {
		t.link()
		t.markChanges()
		t.markOffScale()
		finished[key] = *t
	}
	return finished
}

// lacking returns how many functions are ok, and missing from a total.
func lacking(series store.Series, key metric.Key) int64 {
	switch total := series.Totals[key]; {
	case key.Metric().Source == metric.Codegen && total.Modules == 0:
		return series.Unsized()
	case total.Functions > 0:
		return series.OK() - total.Functions
	}
	return 0
}

// A group is the runs that make one point.
type group struct {
	basis      basis
	values     []float64
	latest     *Run
	incomplete bool
}

// join adds a run to the group of its slot that it can be compared with, or to a new one.
func (t *Trend) join(groups []group, run *Run, b basis, total store.Total) []group {
	at := slices.IndexFunc(groups, func(g group) bool { return t.differ(g.basis, b) == "" })
	if at < 0 {
		at = len(groups)
		groups = append(groups, group{basis: b})
	}
	g := &groups[at]
	g.values = append(g.values, float64(total.Value))
	g.latest = run
	g.incomplete = g.incomplete || !total.Complete
	return groups
}

func (t *Trend) addSlot(slot Slot, groups []group) {
	for _, g := range groups {
		slices.Sort(g.values)
		n := len(g.values)
		p := Point{
			Slot: len(t.Slots), Runs: n, Incomplete: g.incomplete, Run: g.latest, basis: g.basis,
			Median: (g.values[(n-1)/2] + g.values[n/2]) / 2, Min: g.values[0], Max: g.values[n-1],
		}
		if len(t.Points) > 0 {
			p.Break = t.differ(g.basis, t.Points[len(t.Points)-1].basis)
		}
		t.Points = append(t.Points, p)
	}
	t.Slots = append(t.Slots, slot)
}
