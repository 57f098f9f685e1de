// Package overview sets each series of a run against the run before it, and
// says in words what a table of the two would hide.
package overview

import (
	"context"
	"errors"
	"slices"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/report/internal/compare"
	"github.com/optbench/optbench/report/internal/history"
	"github.com/optbench/optbench/report/internal/text"
	"github.com/optbench/optbench/store"
)

// An Overview is the state of one run.
type Overview struct {
	Run       *history.Run
	Workloads []Workload
}

// A Workload has one row for each pipeline.
type Workload struct {
	store.Workload
	Rows []Row
}

// A Row is one series, and how it changed.
type Row struct {
	store.Series
	Failures []compare.Failure // the first few
	Reasons  []store.Reason    // why functions have no size

	Run, Base *history.Run    // Base is nil if there is nothing to compare with
	Change    *compare.Series // nil unless both have the results of single functions
}

// Load makes the overview of a run, listing at most maxFailures for each series.
func Load(ctx context.Context, db *store.Store, h *history.History, run *history.Run, maxFailures int) (*Overview, error) {
	if err := run.LoadSeries(ctx, db); err != nil {
		return nil, err
	}
	o := &Overview{Run: run}
	for _, workload := range run.Workloads {
		w := Workload{Workload: workload}
		for _, pipeline := range run.Pipelines {
			row := Row{Run: run, Base: h.Previous(run, workload.Name, pipeline.Name)}
			row.Series, _ = run.Find(workload.Name, pipeline.Name)
			if err := row.load(ctx, db, maxFailures); err != nil {
				return nil, err
			}
			w.Rows = append(w.Rows, row)
		}
		o.Workloads = append(o.Workloads, w)
	}
	return o, nil
}

func (r *Row) load(ctx context.Context, db *store.Store, maxFailures int) (err error) {
	if r.Failures, err = compare.LoadFailures(ctx, db, r.Run.Run, r.Series, maxFailures); err != nil {
		return err
	}
	if r.Reasons, err = db.Unsized(ctx, r.Series); err != nil || r.Base == nil {
		return err
	}
	if err := r.Base.LoadSeries(ctx, db); err != nil {
		return err
	}
	base, _ := r.Base.Find(r.Workload, r.Pipeline)
	counts := compare.Options{Traced: compare.NoTraces, Listed: 1}
	change, err := compare.LoadSeries(ctx, db, compare.Side{Run: &r.Base.Run, Series: base}, compare.Side{Run: &r.Run.Run, Series: r.Series}, counts)
	if errors.Is(err, store.ErrPruned) {
		return nil
	}
	r.Change = change
	return err
}

// MoreFailures returns how many failed results are not listed.
func (r Row) MoreFailures() int64 {
	more := r.Failed
	for _, f := range r.Failures {
		more -= f.Functions
	}
	return more
}

// Metrics returns the columns of the workload's table: the main metrics that any row has.
func (w Workload) Metrics() (columns []metric.Metric) {
	for _, key := range metric.In(metric.Main) {
		sought := slices.ContainsFunc(w.Rows, func(r Row) bool { return r.Totals[key].Measured || r.Incomplete(key) })
		if sought {
			columns = append(columns, key.Metric())
		}
	}
	return columns
}

// A Figure is a total and its change, spelt out.
type Figure struct {
	Value  string
	Change string // empty if there is no earlier run
	Trend  string // that of [compare.Total.Trend]
}

// incompleteMark follows a total that leaves something out.
const incompleteMark = "*"

// Figure returns one of the row's totals.
func (r Row) Figure(m metric.Metric) Figure {
	f := Figure{Value: text.None}
	if value, measured := r.Value(m.Key); measured {
		f.Value = text.Value(m, value)
	}
	if r.Incomplete(m.Key) {
		f.Value += incompleteMark
	}
	if r.Base == nil {
		return f
	}
	f.Change = text.None
	if r.Change == nil {
		return f
	}
	total, compared := r.Change.Totals[m.Key]
	if compared {
		f.Change = text.Change(total.Base, total.Head)
	}
	f.Trend = total.Trend()
	return f
}
