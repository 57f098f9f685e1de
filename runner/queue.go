package runner

import (
	"cmp"
	"iter"
	"slices"
	"sync"
)

// A queue hands out units in groups, one group for each module.
//
// Opening a module has a cost, so a worker stays with its group to the end, and
// then begins the heaviest that nobody has. When none is left it joins the one
// with most left to do. So a huge module spreads over all workers, and no more
// modules are open than there are workers.
type queue struct {
	mu      sync.Mutex
	waiting []*group // heaviest first
	begun   []*group
}

type group struct {
	units  []unit // heaviest first
	weight int
}

func newQueue(groups [][]unit) *queue {
	q := new(queue)
	for _, units := range groups {
		g := &group{units: units}
		for _, u := range units {
			g.weight += u.Weight
		}
		slices.SortStableFunc(units, func(a, b unit) int { return cmp.Compare(b.Weight, a.Weight) })
		if len(units) > 0 {
			q.waiting = append(q.waiting, g)
		}
	}
	slices.SortStableFunc(q.waiting, func(a, b *group) int { return cmp.Compare(b.weight, a.weight) })
	return q
}

// units yields the share of one worker.
func (q *queue) units() iter.Seq[unit] {
	return func(yield func(unit) bool) {
		for u, g := q.next(nil); g != nil && yield(u); {
			u, g = q.next(g)
		}
	}
}

// next returns a unit and its group, which is last if it can be, and nil at the end.
func (q *queue) next(last *group) (unit, *group) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.begun = slices.DeleteFunc(q.begun, func(g *group) bool { return len(g.units) == 0 })
	g := last
	switch {
	case last != nil && len(last.units) > 0:
	case len(q.waiting) > 0:
		g, q.waiting = q.waiting[0], q.waiting[1:]
		q.begun = append(q.begun, g)
	case len(q.begun) > 0:
		g = slices.MaxFunc(q.begun, func(a, b *group) int { return cmp.Compare(a.weight, b.weight) })
	default:
		return unit{}, nil
	}
	u := g.units[0]
	g.units = g.units[1:]
	g.weight -= u.Weight
	return u, g
}
