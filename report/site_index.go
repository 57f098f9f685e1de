package report

import (
	"context"
	"slices"

	"github.com/optbench/optbench/report/internal/overview"
)

// Limits that keep the first page quick to open.
const (
	siteFailures = 100 // for each series
	siteRuns     = 30
)

type indexPage struct {
	Overview *overview.Overview // nil if there is no run
	Trends   []trendGroup
	Passes   []passTable
	Runs     []listedRun // the newest first
	AllRuns  int64
}

func (s *site) index(ctx context.Context) (page indexPage, err error) {
	runs := s.history.Runs
	if len(runs) == 0 {
		return page, nil
	}
	page.AllRuns = int64(len(runs))
	for _, run := range slices.Backward(runs[max(0, len(runs)-siteRuns):]) {
		page.Runs = append(page.Runs, list(run))
	}
	latest := runs[len(runs)-1]
	if page.Overview, err = overview.Load(ctx, s.db, s.history, latest, siteFailures); err != nil {
		return page, err
	}
	if page.Passes, err = s.passTables(ctx, latest); err != nil {
		return page, err
	}
	page.Trends, err = s.writeTrends(ctx)
	return page, err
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
