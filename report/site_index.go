package report

import (
	"context"
	"slices"

	"github.com/optbench/optbench/report/internal/history"
	"github.com/optbench/optbench/report/internal/overview"
)

// Limits that keep the first page quick to open.
const (
	siteFailures = 100 // for each series
	siteRuns     = 30
	siteChanges  = 12
)

type indexPage struct {
	Overview *overview.Overview // nil if there is no run
	Trends   []trendGroup
	Changes  []changePoint // the newest first
	Runs     []listedRun   // the newest first
	AllRuns  int64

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
	latest := runs[len(runs)-1]
	if page.Overview, err = overview.Load(ctx, s.db, s.history, latest, siteFailures); err != nil {
		return err
	}
	page.Changes = s.changePoints()
	page.Changes = page.Changes[:min(len(page.Changes), siteChanges)]
	return writePage(s, indexName, indexName, page)
}

// Link returns the page that compares two runs, or "" if there is none.
func (p indexPage) Link(base, head *history.Run) string {
	if base == nil {
		return ""
	}
	return p.site.link(base.ID, head.ID)
}

// Leading returns the comparisons that have a run for their head.
func (p indexPage) Leading(head int64) []comparison {
	return slices.DeleteFunc(slices.Clone(p.site.comparisons), func(c comparison) bool { return c.Head.ID != head })
}

// Failing returns the rows that have failures.
func (p indexPage) Failing() []overview.Row {
	var rows []overview.Row
	for _, w := range p.Overview.Workloads {
		for _, row := range w.Rows {
			if row.Failed > 0 {
				rows = append(rows, row)
			}
		}
	}
	return rows
}
