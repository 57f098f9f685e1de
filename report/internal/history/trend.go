package history

import (
	"slices"

	"github.com/optbench/optbench/store"
)

// A Trend is one metric of one workload and pipeline, along the slots of a history.
type Trend struct {
	Metric   Metric
	Workload store.Workload
	Pipeline string
	Slots    []Slot
	Points   []Point
}

// A Point sums up the runs of a slot that were made under the same conditions.
type Point struct {
	Slot             int
	Median, Min, Max float64
	Runs             int
	Failed           bool   // some functions failed, and are not in the total
	Break            string // what changed since the point before, if the two cannot be compared

	Run   *Run    // the latest of them
	From  int     // the point that this one follows from, or -1
	Shift float64 // at a change point, the step as a fraction; else 0
	conditions
}

// conditions are all that moves a total without the optimiser getting better or worse.
type conditions struct {
	corpus             uint64
	toolchain, codegen string
	machine            string
	jobs               int
	failed, unsized    int64
	settings           string
	worker             string // its revision, if it is not that of the measured commit
	tracked            bool
}

func conditionsOf(run *Run, s store.Series, m Metric) conditions {
	c := conditions{corpus: run.Workload(s.Workload).Digest, toolchain: run.Toolchain, failed: s.Failed}
	c.settings, c.tracked = run.settings(s.Pipeline), run.ConfigTracked
	if run.Worker.Revision != run.Commit.SHA {
		c.worker = run.Worker.Revision
	}
	if metrics[m].encoded {
		c.codegen, c.unsized = run.Codegen, s.Unsized
	}
	if m.Noisy() {
		c.machine, c.jobs = run.MachineKinds(), run.Jobs
	}
	return c
}

// differ names the weightiest difference, if there is one.
func (c conditions) differ(other conditions) string {
	switch {
	case c.corpus != other.corpus:
		return "corpus"
	case c.machine != other.machine:
		return "machine"
	case c.toolchain != other.toolchain:
		return "toolchain"
	case c.worker != other.worker && c.worker != "" && other.worker != "":
		return "worker"
	case c.settings != other.settings && (!c.tracked || !other.tracked):
		return "config"
	case c.codegen != other.codegen:
		return "codegen"
	case c.jobs != other.jobs:
		return "jobs"
	case c.failed != other.failed:
		return "failures"
	case c.unsized != other.unsized:
		return "unsized"
	}
	return ""
}

type group struct {
	conditions
	values []float64
	latest *Run
}

// Trend returns a trend over the slots that have a value for it.
func (h *History) Trend(workload store.Workload, pipeline string, m Metric) Trend {
	t := Trend{Metric: m, Workload: workload, Pipeline: pipeline}
	var previous conditions
	for _, slot := range h.Slots {
		groups := slot.groups(workload.Name, pipeline, m)
		for _, g := range groups {
			slices.Sort(g.values)
			n := len(g.values)
			p := Point{
				Slot: len(t.Slots), Runs: n, Failed: g.failed > 0, Run: g.latest, conditions: g.conditions,
				Median: (g.values[(n-1)/2] + g.values[n/2]) / 2, Min: g.values[0], Max: g.values[n-1],
			}
			if len(t.Points) > 0 {
				p.Break = g.differ(previous)
			}
			t.Points, previous = append(t.Points, p), g.conditions
		}
		if len(groups) > 0 {
			t.Slots = append(t.Slots, slot)
		}
	}
	t.link()
	t.markChanges()
	return t
}

func (s Slot) groups(workload, pipeline string, m Metric) []group {
	var groups []group
	for _, run := range s.Runs {
		series, _ := run.Find(workload, pipeline) // a missing one has no value
		value := m.of(series.Totals)
		if !value.Valid {
			continue
		}
		c := conditionsOf(run, series, m)
		at := slices.IndexFunc(groups, func(g group) bool { return g.differ(c) == "" })
		if at < 0 {
			at, groups = len(groups), append(groups, group{conditions: c})
		}
		groups[at].values, groups[at].latest = append(groups[at].values, float64(value.Int64)), run
	}
	return groups
}
