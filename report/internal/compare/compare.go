// Package compare sets two stored runs, or two pipelines of one, side by side. It
// is the only code that does: the summary, `compare`, the gate and the site show its result.
//
// A total means something only over the same work. So a function counts only if
// it had the same input on both sides and failed on neither, and every other one
// is set apart under a [Kind] that says why. A crash is then never a win, and a
// corpus that grew is never a loss. Nor is a function better for being smaller,
// if the checker could not tell whether it still behaves the same.
//
// The store shares a result among the runs that repeat it, so only the results
// that differ are read. What the rest add up to follows from the stored totals.
package compare

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/report/internal/text"
	"github.com/optbench/optbench/store"
)

// Options say what to compare. The zero value pairs pipelines by name.
type Options struct {
	BasePipeline, HeadPipeline string // both or neither
	FollowRenames              bool   // pair the pipelines that only the base has with those that only the head has
	ByName                     bool   // compare functions even if their input changed
	ByModule                   bool   // add up the functions of each module that differs
	Traced                     int    // of how many functions in a series to find the pass, the worst first; 0 for all, or [NoTraces]
	Listed                     int    // how many functions of each kind a series keeps, those that moved farthest; 0 for all

	Workload, Pipeline string // if set, the only ones of the head to compare

	// Amend, if set, may correct a result of the head that differs from the base's, before it is classified.
	Amend func(head store.Series, r *store.Result)
}

func (o Options) includes(head store.Series) bool {
	return cmp.Or(o.Workload, head.Workload) == head.Workload && cmp.Or(o.Pipeline, head.Pipeline) == head.Pipeline
}

// NoTraces is for a caller that names no pass.
const NoTraces = -1

// A Comparison is how a head run differs from a base run.
type Comparison struct {
	Base, Head store.Run
	Options    Options
	Series     []*Series
	OnlyInBase []store.Series
	OnlyInHead []store.Series
	Changes    Changes // see [Comparison.FindChanges]
}

// Load compares two finished runs, which may be the same one.
func Load(ctx context.Context, db *store.Store, base, head store.Run, options Options) (*Comparison, error) {
	bases, err := seriesOf(ctx, db, base, options.BasePipeline)
	if err != nil {
		return nil, err
	}
	heads, err := seriesOf(ctx, db, head, options.HeadPipeline)
	if err != nil {
		return nil, err
	}

	c := &Comparison{Base: base, Head: head, Options: options}
	formerNames := c.formerNames()
	for _, h := range heads {
		pipeline := cmp.Or(formerNames[h.Pipeline], h.Pipeline)
		at := slices.IndexFunc(bases, func(b store.Series) bool { return b.Workload == h.Workload && b.Pipeline == pipeline })
		if !options.includes(h) {
			if at >= 0 {
				bases = slices.Delete(bases, at, at+1)
			}
			continue
		}
		if at < 0 {
			c.OnlyInHead = append(c.OnlyInHead, h)
			continue
		}
		s, err := LoadSeries(ctx, db, Side{&base, bases[at]}, Side{&head, h}, options)
		if err != nil {
			return nil, err
		}
		c.Series = append(c.Series, s)
		bases = slices.Delete(bases, at, at+1)
	}
	c.OnlyInBase = bases
	return c, nil
}

// seriesOf returns the series of a run, or only those of one pipeline.
func seriesOf(ctx context.Context, db *store.Store, run store.Run, pipeline string) ([]store.Series, error) {
	all, err := db.Series(ctx, run.ID)
	if err != nil || pipeline == "" {
		return all, err
	}
	if all = slices.DeleteFunc(all, func(s store.Series) bool { return s.Pipeline != pipeline }); len(all) == 0 {
		var names []string
		for _, p := range run.Pipelines {
			names = append(names, p.Name)
		}
		return nil, fmt.Errorf("run %d has no pipeline %q; it has %q", run.ID, pipeline, names)
	}
	return all, nil
}

// Compared returns how many results count towards the totals.
func (c *Comparison) Compared() (n int64) {
	for _, s := range c.Series {
		n += s.Compared
	}
	return n
}

// Count returns how many results are of a kind.
func (c *Comparison) Count(kind Kind) (n int64) {
	for _, s := range c.Series {
		n += s.Count(kind)
	}
	return n
}

// Keys returns the metrics that any series compares.
func (c *Comparison) Keys() []metric.Key {
	var all []map[metric.Key]Total
	for _, s := range c.Series {
		all = append(all, s.Totals)
	}
	return metric.SortedKeys(all...)
}

func seriesName(workload, pipeline string) string {
	return text.Clip(workload, 60) + " / " + text.Clip(pipeline, 60)
}
