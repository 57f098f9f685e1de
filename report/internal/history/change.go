package history

import (
	"math"
	"slices"

	"github.com/optbench/optbench/report/internal/steps"
)

// notable is the least step of an exact metric that is marked as a change point.
const notable = 0.001

// link gives each point the one that it follows from: that of its own commit for a
// dirty run, or of its first measured parent, or else the last clean one before it.
func (t *Trend) link() {
	latest, clean := map[string]int{}, -1
	for i := range t.Points {
		p := &t.Points[i]
		ancestors, origin := p.Run.Commit.Parents, t.Slots[p.Slot].Origin
		p.From = clean
		if origin == Dirty {
			ancestors = append([]string{p.Run.Commit.SHA}, ancestors...)
		}
		for _, sha := range slices.Backward(ancestors) {
			if at, ok := latest[sha]; ok {
				p.From = at
			}
		}
		if origin != Dirty {
			latest[p.Run.Commit.SHA], clean = i, i
		}
	}
}

// markChanges finds the change points. It never looks across a break, so what
// a new machine or corpus did is not laid at the door of a commit.
func (t *Trend) markChanges() {
	var stretch []*Point
	for i := range t.Points {
		p := &t.Points[i]
		if t.Slots[p.Slot].Origin == Dirty {
			continue
		}
		if t.Metric.Noisy {
			if len(stretch) > 0 && t.differ(p.basis, stretch[len(stretch)-1].basis) != "" {
				markSteps(stretch)
				stretch = nil
			}
			stretch = append(stretch, p)
		} else if t.Comparable(*p) {
			if from := t.Points[p.From].Median; from > 0 && math.Abs(p.Median/from-1) >= notable {
				p.Shift = p.Median/from - 1
			}
		}
	}
	markSteps(stretch)
}

// Comparable reports whether a point follows from one that was made under the same conditions.
func (t *Trend) Comparable(p Point) bool {
	return p.From >= 0 && t.differ(p.basis, t.Points[p.From].basis) == ""
}

func markSteps(stretch []*Point) {
	values := make([]float64, len(stretch))
	for i, p := range stretch {
		values[i] = p.Median
	}
	for _, step := range steps.Find(values) {
		stretch[step.At].Shift = step.Ratio - 1
	}
}
