package report

import (
	"context"

	"github.com/optbench/optbench/report/internal/history"
	"github.com/optbench/optbench/store"
)

// A passTable is what each step of one series cost and achieved.
type passTable struct {
	Workload store.Workload
	Pipeline string
	NS       int64 // of all steps
	Steps    []store.PassTotal
	Rewrites []store.RewriteTotal
}

func (s *site) passTables(ctx context.Context, run *history.Run) ([]passTable, error) {
	var tables []passTable
	for _, series := range run.Series {
		t := passTable{Workload: run.Workload(series.Workload), Pipeline: series.Pipeline}
		var err error
		if t.Steps, err = s.db.Passes(ctx, series); err != nil {
			return nil, err
		}
		if t.Rewrites, err = s.db.Rewrites(ctx, series); err != nil {
			return nil, err
		}
		for _, step := range t.Steps {
			t.NS += step.NS
		}
		if len(t.Steps) > 0 {
			tables = append(tables, t)
		}
	}
	return tables, nil
}
