// Package overview sets each workload and pipeline of a run against the run before it.
// It makes the tables, the caveats and the next steps that the summary and the site's first page both show.
package overview

import (
	"context"
	"errors"
	"slices"

	"github.com/optbench/optbench/report/internal/compare"
	"github.com/optbench/optbench/report/internal/history"
	"github.com/optbench/optbench/store"
)

// An Overview is the state of one run.
type Overview struct {
	Run       *history.Run
	Workloads []Workload

	sample *compare.Mover // a function that changed and has a diff, if there is one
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
	return o, o.findSample(ctx, db)
}

// Rows returns those of all workloads.
func (o *Overview) Rows() []Row { return o.rowsWith(func(Row) bool { return true }) }

// Failing returns the rows that have failures.
func (o *Overview) Failing() []Row { return o.rowsWith(func(r Row) bool { return r.Failed > 0 }) }

func (o *Overview) rowsWith(holds func(Row) bool) (rows []Row) {
	for _, w := range o.Workloads {
		for _, row := range w.Rows {
			if holds(row) {
				rows = append(rows, row)
			}
		}
	}
	return rows
}

// Leading returns the row that most deserves a look: the one with most regressions, or else most
// improvements, or else most functions. Of equals it is the last, since configs tend to begin with a baseline.
func (o *Overview) Leading() (leading Row) {
	weight := func(r Row) []int64 {
		return []int64{r.count(compare.Regressed), r.count(compare.Improved), r.Functions}
	}
	for _, row := range o.Rows() {
		if slices.Compare(weight(row), weight(leading)) >= 0 {
			leading = row
		}
	}
	return leading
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
	counts := compare.Options{Traced: compare.NoTraces, Listed: sampleCandidates}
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

// count returns how many functions are of a kind since the base.
func (r Row) count(kind compare.Kind) int64 {
	if r.Change == nil {
		return 0
	}
	return r.Change.Count(kind)
}

// withoutVerdict returns how many functions changed since the base, and had an inconclusive check.
func (r Row) withoutVerdict() int64 {
	if r.Change == nil {
		return 0
	}
	return r.Change.WithoutVerdict
}

func (r Row) opaque() bool { return r.Run.Opaque(r.Workload, r.Pipeline) }
