package turns

import (
	"math"
	"slices"
	"testing"

	"github.com/optbench/optbench/internal/metric"
)

// library has small turns, and three huge functions among them. An instruction costs 10 µs.
func library(small int) *group {
	g := new(group)
	for range small {
		g.turns = append(g.turns, &turn{weight: 500})
	}
	for i, weight := range []int{80_000, 176_000, 70_000} {
		g.turns = slices.Insert(g.turns, i*small/3, &turn{weight: weight})
	}
	g.weight = weigh(g.turns)
	g.cost = 1e4 * float64(g.weight)
	return g
}

func TestPlansKeepTheHugeFunctionsAndStandForTheWhole(t *testing.T) {
	const rounds = 8
	for _, c := range []struct {
		budget float64
		huge   int
	}{{1e6, 1}, {10e9, 1}, {20e9, 3}, {40e9, 3}, {1e12, 3}} {
		g := library(4000)
		planParts([]*group{g}, rounds, c.budget)
		var cost, standsFor float64
		huge, freedom := 0, 0
		for _, p := range g.parts {
			cost += g.costOf(p.turns) * float64(p.planned*p.repeats)
			standsFor += p.scale * float64(weigh(p.turns))
			if freedom += p.planned - 1; p.planned < 2 {
				t.Errorf("budget %g: a part has %d rounds", c.budget, p.planned)
			}
			if p.turns[0].weight > longTurn && p.scale == 1 && p.planned >= heavyRounds {
				huge += len(p.turns)
			}
		}
		if huge != c.huge || g.parts[0].turns[0].weight != 176_000 || freedom < rounds-1 || math.Abs(standsFor-float64(g.weight)) > 1 {
			t.Errorf("budget %g: %d huge functions, %d degrees of freedom, for %.0f of %d instructions", c.budget, huge, freedom, standsFor, g.weight)
		}
		if c.huge == 3 && cost > 1.01*c.budget {
			t.Errorf("budget %g: the plan costs %g", c.budget, cost)
		}
	}
}

func TestASmallWorkloadIsOnePart(t *testing.T) {
	g := library(10)
	g.cost = 50e6
	planParts([]*group{g}, 8, 40e9)
	if p := g.parts[0]; len(g.parts) != 1 || len(p.turns) != 13 || p.planned != 8 || p.repeats != 4 {
		t.Errorf("%d parts, the first with %d turns repeated %d times in %d rounds", len(g.parts), len(p.turns), p.repeats, p.planned)
	}
}

func TestALaterLookTakesOnlyTheUndecidedWorkloads(t *testing.T) {
	open, settled := library(1), library(1)
	open.workload, open.cost, settled.cost = "open", 50e6, 50e6
	turns := &Turns{groups: []*group{settled, open}}
	planParts(turns.groups, 8, 40e9)
	first, _ := turns.nextRounds(nil)
	for _, r := range first {
		r.part.rounds = append(r.part.rounds, nil)
	}
	later, _ := turns.nextRounds(func(_ metric.Key, workload string) bool { return workload == "open" })
	if len(first) != 16 || len(later) != 16 || slices.ContainsFunc(later, func(r round) bool { return r.part.group != open }) {
		t.Errorf("%d rounds, and then %+v", len(first), later)
	}
}
