// Package moved finds the work that took longest in one stored run against another.
//
// Those times were not taken in turns, so they prove nothing. They say where to look.
package moved

import (
	"cmp"
	"context"
	"slices"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/store"
)

// A Place is a function, or with no function a whole module.
type Place struct{ Module, Function string }

// A Time is that of one place in two runs.
type Time struct {
	Place
	Base, Head int64
	Excess     int64 // of the head, beyond what the usual ratio of the runs explains
}

// Times returns those of the places that have one in both series, the greatest excess first.
func Times(ctx context.Context, db *store.Store, pair [2]store.Series) (times []Time, err error) {
	bases := map[Place]int64{}
	if err := eachTime(ctx, db, pair[0], func(p Place, ns int64) { bases[p] = ns }); err != nil {
		return nil, err
	}
	var ratios []float64
	err = eachTime(ctx, db, pair[1], func(p Place, ns int64) {
		if base := bases[p]; base > 0 {
			times, ratios = append(times, Time{Place: p, Base: base, Head: ns}), append(ratios, float64(ns)/float64(base))
		}
	})
	if err != nil || len(times) == 0 {
		return nil, err
	}
	slices.Sort(ratios)
	usual := ratios[(len(ratios)-1)/2]
	for i, t := range times {
		times[i].Excess = t.Head - int64(usual*float64(t.Base))
	}
	slices.SortStableFunc(times, func(a, b Time) int { return cmp.Compare(b.Excess, a.Excess) })
	return times, nil
}

func eachTime(ctx context.Context, db *store.Store, series store.Series, visit func(Place, int64)) error {
	if series.Totals[metric.CompileTime].Modules == 0 {
		return db.EachResult(ctx, series, func(r store.Result) error {
			if ns, timed := r.Values[metric.CompileTime]; timed {
				visit(Place{r.Module, r.Function}, ns)
			}
			return nil
		})
	}
	modules, err := db.Modules(ctx, series)
	for _, m := range modules {
		if ns, timed := m.Values[metric.CompileTime]; timed {
			visit(Place{Module: m.Module}, ns)
		}
	}
	return err
}
