package compare

import (
	"context"
	"math"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/report/internal/text"
	"github.com/optbench/optbench/store"
)

// A Total is one metric on both sides, over the items that have it on both.
type Total struct {
	Metric metric.Metric
	Change
	Items           int64   // functions, or modules where it belongs to those; 0 if there is nothing to compare
	Smaller, Larger int64   // in the head
	Unverified      int64   // functions that have less in the head and no verdict there; they are not among Smaller
	UnverifiedGain  int64   // how much less those have
	Unpaired        int64   // functions that differ, and have it on one side only
	Incomplete      bool    // the stored total of a side is
	Share           float64 // of the workload that valgrind counted, or 0

	logs     float64 // of the ratios
	positive int64
}

func (t *Total) add(c Change) {
	t.Base = t.Metric.Combine(t.Base, c.Base)
	t.Head = t.Metric.Combine(t.Head, c.Head)
	t.Items++
	if c.Head < c.Base {
		t.Smaller++
	} else if c.Head > c.Base {
		t.Larger++
	}
	if c.Base > 0 && c.Head > 0 {
		t.logs += math.Log(float64(c.Head) / float64(c.Base))
		t.positive++
	}
}

// addInconclusive adds a function that has no verdict in the head.
func (t *Total) addInconclusive(c Change) {
	t.add(c)
	if c.Delta() < 0 {
		t.Smaller--
		t.Unverified++
		t.UnverifiedGain -= c.Delta()
	}
}

// Verified returns the total as if no function without a verdict had shrunk.
func (t Total) Verified() Change { return Change{t.Base, t.Head + t.UnverifiedGain} }

// Trend returns "better", "worse", or "" if the total is neither, may be noise, or fell only through unverified gains.
func (t Total) Trend() string {
	switch {
	case t.MayBeNoise(), t.Metric.Counted && math.Abs(t.Growth()) < metric.Jitter:
	case t.Delta() > 0:
		return "worse"
	case t.Verified().Delta() < 0:
		return "better"
	}
	return ""
}

// addEqual adds items that are the same on both sides, and more that are 0 on both.
func (t *Total) addEqual(items, sum, zeros int64) {
	t.Base += sum
	t.Head += sum
	t.Items += items + zeros
	t.positive += items
}

// Same returns how many items did not move.
func (t Total) Same() int64 { return t.Items - t.Smaller - t.Larger - t.Unverified }

// Geomean returns the geometric mean of head over base, in which every item weighs the
// same. Items that are 0 on a side have no ratio. It is 0 for a metric of which many
// functions have none, since the stored totals do not say how many.
func (t Total) Geomean() float64 {
	if !t.Metric.Positive {
		return 0
	}
	return math.Exp(t.logs / float64(max(t.positive, 1)))
}

// Label names the metric, and says if the total is incomplete, or of a sample.
func (t Total) Label() string {
	label := text.Clean(t.Metric.Label)
	if t.Share > 0 && text.Sample(t.Share) != text.Sample(1) {
		label += " (on " + text.Sample(t.Share) + ")"
	}
	if t.Incomplete {
		label += " (incomplete)"
	}
	return label
}

// Shift spells the change.
func (t Total) Shift() string { return text.Shift(t.Metric, t.Base, t.Head) }

// Spell returns a value as people read it.
func (t Total) Spell(value int64) string { return text.Value(t.Metric, value) }

// Mean spells the geometric mean as a change, if there is one.
func (t Total) Mean() string {
	if t.Geomean() == 0 {
		return ""
	}
	const scale = 1e9
	return text.Shift(t.Metric, scale, int64(math.Round(min(t.Geomean(), 1e6)*scale)))
}

// Shown returns the totals that are worth a row in a table for people.
func (s *Series) Shown() (totals []Total) {
	for _, key := range metric.SortedKeys(s.Totals) {
		t := s.Totals[key]
		moved := t.Same() < t.Items
		present := (t.Metric.Group == metric.Operations || (key == metric.DataBytes && s.Opaque)) && t.Change != Change{}
		if t.Metric.Group == metric.Main || t.Metric.Group == metric.Own || moved || present {
			totals = append(totals, t)
		}
	}
	return totals
}

// A remainder is the stored totals of the base, less the results that the head lacks.
// That leaves the results which the two sides share.
type remainder struct {
	store.Tally
	totals map[metric.Key]store.Total
}

func (rest *remainder) subtract(r *store.Result) {
	rest.Functions--
	if r.Status.Failed() {
		rest.Failed--
		return
	}
	if r.Status == store.Removed {
		rest.Removed--
	}
	for key, value := range r.Values {
		t := rest.totals[key]
		t.Value -= value
		t.Functions--
		rest.totals[key] = t
	}
}

// sums are totals in the making.
type sums map[metric.Key]*Total

// addShared adds the exact metrics of the results that both sides have.
func (all sums) addShared(rest remainder) {
	for key, t := range all {
		if t.Metric.Noisy || rest.totals[key].Modules > 0 || t.Metric.Scope != metric.Function {
			continue
		}
		zeros := rest.Removed
		if !t.Metric.Static() {
			zeros = 0
		}
		t.addEqual(rest.totals[key].Functions, rest.totals[key].Value, zeros)
	}
}

// addLarger adds what the stored totals cannot give: the times of shared results, and the values of whole modules and series.
func (s *Series) addLarger(ctx context.Context, db *store.Store, all sums) error {
	for key, t := range all {
		var err error
		switch {
		case key == metric.CompileInstructions:
			err = s.addCounts(ctx, db, t)
		case t.Metric.Source == metric.Program:
			s.addProgram(t)
		case s.byModule(key):
			err = s.addModules(ctx, db, t)
		case t.Metric.Scope == metric.Series && len(s.edited)+len(s.failed) == 0:
			t.add(Change{s.Base.Totals[key].Value, s.Head.Totals[key].Value})
		case key == metric.CompileTime:
			err = db.EachSharedTime(ctx, s.Base, s.Head, func(base, head int64) { t.add(Change{base, head}) })
		}
		if err != nil {
			return err
		}
	}
	return nil
}
