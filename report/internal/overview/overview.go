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
			if !run.Has(workload.Name, pipeline.Name) {
				continue
			}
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

// Metrics returns the columns of the workload's table: the main metrics that any row has, and data where it says something.
func (w Workload) Metrics() (columns []metric.Metric) {
	for _, m := range metric.All() {
		shown := func(r Row) bool {
			if m.Key == metric.DataBytes {
				moved := r.Change != nil && r.Change.Totals[m.Key].Delta() != 0
				return r.Totals[m.Key].Measured && (moved || r.opaque())
			}
			return m.Group == metric.Main && (r.Totals[m.Key].Measured || r.Incomplete(m.Key))
		}
		if slices.ContainsFunc(w.Rows, shown) {
			columns = append(columns, m)
		}
	}
	return columns
}

func (r Row) opaque() bool { return r.Run.Opaque(r.Workload, r.Pipeline) }

// Before spells the instructions of the inputs, or nothing where they are not known.
func (r Row) Before() string {
	if r.opaque() {
		return ""
	}
	return text.Count(r.InstructionsBefore)
}

// HasBefore reports whether any row has those.
func (w Workload) HasBefore() bool {
	return slices.ContainsFunc(w.Rows, func(r Row) bool { return r.Before() != "" })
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
		f.Change = total.Shift()
	}
	f.Trend = total.Trend()
	return f
}
