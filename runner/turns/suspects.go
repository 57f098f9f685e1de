package turns

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/internal/moved"
	"github.com/optbench/optbench/store"
)

// A slowdown may lie in work that a sample leaves out. The two measured runs cover all
// work, so what moved in them is timed apart from the sample. Being chosen by
// other readings than those that are judged, it brings no bias.
const (
	primeShare   = 0.02 // of a series' time, which a suspect must have gained to be timed at any price
	mostPrime    = 4
	suspectRatio = 3 // a lesser suspect has one part in so many as excess
	mostSuspects = 2000
)

// findSuspects gives each turn that moved its excess.
func (g *group) findSuspects(ctx context.Context, db *store.Store, modules []*engine.Module) error {
	turnAt := map[moved.Position]*turn{}
	for _, u := range g.turns {
		if g.wholeModules {
			turnAt[moved.Position{Module: u.Module}] = u
		}
		for _, function := range u.Functions {
			turnAt[moved.Position{Module: u.Module, Function: function}] = u
		}
	}
	excesses := map[moved.Place]float64{}
	for _, pair := range g.series {
		times, err := moved.Times(ctx, db, pair)
		if err != nil {
			return err
		}
		for i, t := range times[:min(len(times), mostSuspects)] {
			share := float64(t.Excess) / float64(pair[0].Totals[metric.CompileTime].Value)
			if t.Excess > 0 && (i == 0 || share >= primeShare || suspectRatio*t.Excess > t.Head) {
				excesses[t.Place] = max(excesses[t.Place], share)
			}
		}
	}
	for place, position := range moved.Locate(modules, slices.Collect(maps.Keys(excesses)), g.wholeModules) {
		if u := turnAt[position]; u != nil {
			u.excess += excesses[place]
		}
	}
	return nil
}

// suspects returns the turns that must all be timed, and others that need a sample of their own, the most moved first.
func (g *group) suspects(budget float64) (prime, lesser []*turn) {
	all := slices.DeleteFunc(slices.Clone(g.turns), func(u *turn) bool { return u.excess == 0 })
	slices.SortStableFunc(all, func(a, b *turn) int { return cmp.Compare(b.excess, a.excess) })
	together := 0.0
	for i, u := range all {
		cheap := heavyRounds*g.costOf(append(prime, u)) <= budget
		if i == len(prime) && i < mostPrime && (u.excess >= primeShare || cheap) {
			prime = append(prime, u)
		} else {
			lesser, together = append(lesser, u), together+u.excess
		}
	}
	if together < primeShare {
		return prime, nil
	}
	return prime, lesser
}
