package report

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/optbench/optbench/report/internal/compare"
	"github.com/optbench/optbench/report/internal/irdiff"
	"github.com/optbench/optbench/report/internal/text"
	"github.com/optbench/optbench/store"
)

type comparisonPage struct {
	*compare.Comparison
	Stamp     string
	Limits    limits
	Differing int64
	Table     functionTable
	Failures  []*mover
	Lost      []compare.Loss // the first few
	Diffs     []*mover
}

// A mover is a function that differs, in its series.
type mover struct {
	*compare.Function
	Series *compare.Series
	ID     string // of its section, if it has one
	Diff   diffView
	Note   string // why there is no diff

	Failure compare.Failure // unless it is none, or only part of one
}

// functionTable is what tables.js shows.
type functionTable struct {
	Series []string      `json:"series"`
	Rows   []functionRow `json:"rows"`
}

type functionRow struct {
	Series       int          `json:"s"`
	Module       string       `json:"m"`
	Name         string       `json:"f"`
	Symbol       string       `json:"sym,omitempty"` // if it was demangled
	Kind         compare.Kind `json:"k"`
	Instructions [2]int64     `json:"i,omitzero"`
	CodeBytes    [2]int64     `json:"b,omitzero"`
	Pass         string       `json:"p,omitempty"`
	ID           string       `json:"id,omitempty"`
	Inconclusive bool         `json:"inc,omitempty"`
}

func (s *site) writeComparison(ctx context.Context, c comparison) (err error) {
	page := comparisonPage{Stamp: c.stamp(), Limits: c.limits}
	if earlier := s.earlierPage(c.Name, page.Stamp); earlier != nil {
		return s.writeFile(c.Name, earlier)
	}
	c.options.Traced, c.options.Listed = c.limits.Traced, c.limits.Functions
	c.options.ByModule = c.limits == ample // since it reads every result of the base
	if page.Comparison, err = compare.Load(ctx, s.db, c.Base, c.Head, c.options); err != nil {
		return err
	}
	movers := page.movers()
	failures := map[*store.Result]compare.Failure{}
	for _, series := range page.Series {
		all := series.Failures()
		if err := compare.AddLogs(ctx, s.db, series.Head, all); err != nil {
			return err
		}
		for _, f := range all {
			failures[f.Result] = f
		}
	}
	for _, m := range movers {
		m.Failure = failures[m.Head]
		if m.Failure.Result != nil && len(page.Failures) < siteFailures {
			page.Failures = append(page.Failures, m)
			m.ID = fmt.Sprint("failure-", len(page.Failures))
		}
	}
	losses := page.Losses()
	page.Lost = losses[:min(len(losses), siteFailures)]

	// Regressions come first, but cannot take all the room.
	room := c.limits.DiffRows / 2
	for _, kind := range []compare.Kind{compare.Regressed, compare.Unverified, compare.Improved, compare.InputChanged, compare.Rewritten} {
		if room, err = page.addDiffs(ctx, s.db, movers, kind, room+c.limits.DiffRows/10); err != nil {
			return err
		}
	}
	page.fillTable(movers)
	return writePage(s, c.Name, "compare.html", page)
}

func (m *mover) failing() bool { return m.Kind == compare.NewlyFailing || m.Kind == compare.LostSize }

// movers returns as many as the table holds: failures, and then those that moved farthest.
func (p *comparisonPage) movers() []*mover {
	var failing, others []*mover
	for _, series := range p.Series {
		for _, f := range series.Functions {
			if m := (&mover{Function: f, Series: series}); m.failing() {
				failing = append(failing, m)
			} else {
				others = append(others, m)
			}
		}
	}
	slices.SortStableFunc(others, func(a, b *mover) int { return compare.ByMove(a.Function, b.Function) })
	movers := append(failing, others...)
	for _, kind := range compare.Kinds {
		p.Differing += p.Count(kind)
	}
	movers = movers[:min(len(movers), p.Limits.Functions)]
	slices.SortStableFunc(movers, func(a, b *mover) int {
		return cmp.Compare(slices.Index(compare.Kinds, a.Kind), slices.Index(compare.Kinds, b.Kind))
	})
	return movers
}

// addDiffs spends room, which is counted in rows, on the movers of a kind, and returns what is left.
func (p *comparisonPage) addDiffs(ctx context.Context, db *store.Store, movers []*mover, kind compare.Kind, room int) (int, error) {
	const heading = 20 // what a diff costs beside its rows
	for _, m := range movers {
		if m.Kind != kind || room <= 0 {
			continue
		}
		if err := m.loadDiff(ctx, db, p.Limits.DiffRows/16); err != nil {
			return 0, err
		}
		p.Diffs, room = append(p.Diffs, m), room-heading-len(m.Diff.Rows)
		m.ID = fmt.Sprint("diff-", len(p.Diffs))
	}
	return room, nil
}

func (m *mover) loadDiff(ctx context.Context, db *store.Store, limit int) (err error) {
	if m.Pass == "" {
		if m.Pass, err = m.Series.Diverge(ctx, db, m.Function); err != nil {
			return err
		}
	}
	base, baseErr := listingOf(ctx, db, m.Base)
	head, headErr := listingOf(ctx, db, m.Head)
	if err = cmp.Or(baseErr, headErr); errors.Is(err, store.ErrNotFound) {
		m.Note = "The listing of one side is not stored. None is kept of very large functions, or of a pipeline without passes, and a table need give none."
		return nil
	} else if err != nil {
		return err
	}
	rows := irdiff.Compare(base, head)
	switch m.Diff = newDiffView(irdiff.Fold(rows, diffContext), limit); {
	case len(m.Diff.Rows) > 0:
	case m.Pass == compare.Codegen:
		m.Note = "The optimised IR is the same on both sides, so the difference comes from code generation."
	case m.Series.HeadPipeline.Foreign:
		m.Note = "The listings are the same on both sides. Only the counts differ."
	default:
		m.Note = "The instructions are the same on both sides. They differ in metadata, or in what they refer to."
	}
	return nil
}

// listingOf returns no text for a function that a side lacks.
func listingOf(ctx context.Context, db *store.Store, r *store.Result) (string, error) {
	if r == nil || r.Status == store.Removed {
		return "", nil
	}
	return db.Listing(ctx, r.OutputHash)
}

func (p *comparisonPage) fillTable(movers []*mover) {
	for _, series := range p.Series {
		p.Table.Series = append(p.Table.Series, series.Name())
	}
	for _, m := range movers {
		row := functionRow{
			Series: slices.Index(p.Series, m.Series), Module: text.Clean(m.Module), Name: text.Clean(text.Demangle(m.Name)), Kind: m.Kind,
			Instructions: [2]int64{m.Instructions.Base, m.Instructions.Head}, CodeBytes: [2]int64{m.CodeBytes.Base, m.CodeBytes.Head},
			Pass: text.Clean(m.Pass), ID: m.ID, Inconclusive: m.Inconclusive(),
		}
		if symbol := text.Clean(m.Name); symbol != row.Name {
			row.Symbol = symbol
		}
		p.Table.Rows = append(p.Table.Rows, row)
	}
}

// Message says why a function newly fails.
func (m *mover) Message() string { return cmp.Or(m.Failure.Log, m.Head.Message, m.Head.NoSize) }

// A seriesView is what the page says of one series, beside its totals.
type seriesView struct {
	*compare.Series
	Bins    []bin
	Blames  []compare.Blame
	Partial bool // the pass of some functions that grew was not looked for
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
			views = append(views, seriesView{series, bins, compare.Blames(series.Functions), series.Grown > int64(p.Limits.Traced)})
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
