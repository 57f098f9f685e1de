package report

import (
	"context"
	"slices"

	"github.com/optbench/optbench/report/internal/history"
	"github.com/optbench/optbench/report/internal/overview"
)

// Limits that keep the first page quick to open.
const (
	siteFailures    = 100 // for each series
	leadingFailures = 3   // lines under the verdict
	siteRuns        = 30
	siteChanges     = 12
	foldedChanges   = 300 // more, which show on a click
)

type indexPage struct {
	Overview     *overview.Overview // nil if there is no run
	Trends       []trendGroup
	Changes      []changePoint // the newest first
	OlderChanges []changePoint
	AllChanges   int64
	Runs         []listedRun // the newest first
	AllRuns      int64

	site *site
}

func (s *site) writeIndex(ctx context.Context) (err error) {
	page, runs := indexPage{site: s, Trends: s.groups}, s.history.Runs
	if len(runs) == 0 {
		return writePage(s, indexName, indexName, page)
	}
	page.AllRuns = int64(len(runs))
	for _, run := range slices.Backward(runs[max(0, len(runs)-siteRuns):]) {
		page.Runs = append(page.Runs, list(run))
	}
	if page.Overview, err = overview.Load(ctx, s.db, s.history, s.history.Latest, siteFailures); err != nil {
		return err
	}
	changes := s.changePoints()
	page.AllChanges = int64(len(changes))
	page.Changes = changes[:min(len(changes), siteChanges)]
	page.OlderChanges = changes[len(page.Changes):min(len(changes), siteChanges+foldedChanges)]
	return writePage(s, indexName, indexName, page)
}

// Link returns the page that compares two runs, or "" if there is none.
func (p indexPage) Link(base, head *history.Run) string {
	if base == nil {
		return ""
	}
	return p.site.link(base.ID, head.ID)
}

// Leading returns the comparisons of whole runs that have one for their head.
func (p indexPage) Leading(head int64) []comparison {
	return slices.DeleteFunc(slices.Clone(p.site.comparisons), func(c comparison) bool { return c.Head.ID != head || !c.plain() })
}

// A changeTable is some of the page's change points.
type changeTable struct {
	indexPage
	Rows []changePoint
}

// Table returns what the template of such a table needs.
func (p indexPage) Table(rows []changePoint) changeTable { return changeTable{p, rows} }

// UnlistedChanges returns how many change points only the trends show.
func (p indexPage) UnlistedChanges() int64 {
	return p.AllChanges - int64(len(p.Changes)+len(p.OlderChanges))
}

// Requested returns the comparisons that a user asked for, the latest first.
func (p indexPage) Requested() []comparison { return p.site.comparisons[:len(p.site.requests)] }

// FirstFailures returns the few lines on failures and skipped files that go under the verdict.
func (p indexPage) FirstFailures() []string {
	lines := p.Overview.FailureLines(leadingFailures)
	return lines[:min(len(lines), leadingFailures)]
}

// LeadingTrend returns the trends that go on the first screen, or nil if the run has none.
func (p indexPage) LeadingTrend() *trendGroup {
	row := p.Overview.Leading()
	for i, g := range p.Trends {
		if g.Workload.Name == row.Workload && g.Pipeline == row.Pipeline && len(g.main()) > 0 {
			return &p.Trends[i]
		}
	}
	return nil
}

// Steps returns what to do next.
func (p indexPage) Steps() []overview.Step { return p.Overview.Steps(p.site.invocation) }

// A linkedTable is a table whose changes lead to the page's comparisons.
type linkedTable struct {
	overview.Table
	Page indexPage
}

// Linked returns what the template of such a table needs.
func (p indexPage) Linked(t overview.Table) linkedTable { return linkedTable{t, p} }
