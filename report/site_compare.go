package report

import (
	"context"
	"slices"

	"github.com/optbench/optbench/report/internal/changes"
	"github.com/optbench/optbench/report/internal/compare"
)

type comparisonPage struct {
	*compare.Comparison
	Title  string
	Stamp  string
	Limits limits
	Table  functionTable
	Lost   []compare.Mover // the first few

	Sampled bool // the kinds of change are those of only some functions
}

func (s *site) writeComparison(ctx context.Context, c comparison) (err error) {
	for side, run := range []int64{c.Base.ID, c.Head.ID} {
		if c.findings[side], err = s.db.Findings(ctx, run); err != nil {
			return err
		}
	}
	copied, err := s.copyEarlier(c)
	if copied || err != nil {
		return err
	}
	page := comparisonPage{Title: c.Title(), Stamp: c.stamp(), Limits: c.limits}
	options := c.options
	options.Traced, options.Listed = c.limits.Traced, c.limits.Functions
	options.ByModule = c.limits == ample // since it reads every result of the base
	if page.Comparison, err = compare.Load(ctx, s.db, c.Base, c.Head, options); err != nil {
		return err
	}
	losses := page.Losses()
	page.Lost = losses[:min(len(losses), siteFailures)]

	movers := page.listedMovers()
	page.Table = newFunctionTable(c, page.Comparison, movers)
	if err := s.writeFunctions(ctx, c, &page, movers); err != nil {
		return err
	}
	return writePage(s, c.Name, "compare.html", page)
}

// Failing reports whether any function newly fails.
func (p comparisonPage) Failing() bool {
	return p.Count(compare.NewlyFailing)+p.Count(compare.LostSize) > 0
}

// How many kinds of change a page shows at first, and in all.
const (
	leadingKinds = 5
	siteKinds    = 200
)

// A kindView is a kind of change, with its example.
type kindView struct {
	*changes.Kind
	Rank   int // from 1
	Extent string
	Row    int // of the example's function, in the table
	Mover  compare.Mover
	Diff   diffView
}

func (p comparisonPage) kinds(from, to int) (views []kindView) {
	for i := from; i < min(to, len(p.Changes.Kinds)); i++ {
		k := p.Changes.Kinds[i]
		m := p.Changes.Movers[k.Example.Function]
		views = append(views, kindView{k, i + 1, p.Changes.Extent(k), p.Table.rowOf[m.Function], m, diffView{k.Example.Abridged()}})
	}
	return views
}

// LeadingKinds returns those that are shown at first.
func (p comparisonPage) LeadingKinds() []kindView { return p.kinds(0, leadingKinds) }

// FurtherKinds returns those that a click shows.
func (p comparisonPage) FurtherKinds() []kindView { return p.kinds(leadingKinds, siteKinds) }

// UnlistedKinds returns how many the page leaves out.
func (p comparisonPage) UnlistedKinds() int64 { return int64(max(0, len(p.Changes.Kinds)-siteKinds)) }

// A seriesView is what the page says of one series, beside its totals.
type seriesView struct {
	*compare.Series
	Bins []bin
}

// A bin counts the functions whose instructions, and whose code bytes, changed by about as much.
type bin struct {
	Label  string
	Grew   bool
	Counts [2]int64
	Most   int64 // in any bin
}

var binLabels = [len(compare.Spread{})]string{"−20% or more", "−5% to −20%", "−1% to −5%", "0 to −1%", "0 to +1%", "+1% to +5%", "+5% to +20%", "over +20%"}

// Moved returns the series in which a count or size changed.
func (p comparisonPage) Moved() (views []seriesView) {
	for _, series := range p.Series {
		bins, most := make([]bin, len(binLabels)), int64(0)
		for i, counts := range series.Spread {
			bins[i].Counts, most = counts, max(most, counts[0], counts[1])
		}
		for i := range bins {
			bins[i].Label, bins[i].Grew, bins[i].Most = binLabels[i], i >= len(bins)/2, most
		}
		if most > 0 {
			views = append(views, seriesView{series, bins})
		}
	}
	return views
}

// Modules returns the first few that differ.
func (p comparisonPage) Modules() []compare.ModuleRow {
	const most = 20
	rows := p.ModuleRows()
	return rows[:min(len(rows), most)]
}

// AnyUnverified reports whether the table of totals needs a column for them.
func (p comparisonPage) AnyUnverified() bool {
	return slices.ContainsFunc(p.Totals(), func(row totalRow) bool { return row.Unverified > 0 })
}

// A totalRow is one metric of a series.
type totalRow struct {
	compare.Total
	Series *compare.Series // in its first row
}

// Totals returns the metrics that have something to show.
func (p comparisonPage) Totals() (rows []totalRow) {
	for _, s := range p.Series {
		first := s
		for _, total := range s.Shown() {
			rows = append(rows, totalRow{total, first})
			first = nil
		}
	}
	return rows
}
