// Package overview sets each series of a run against the run before it, and
// says in words what a table of the two would hide.
package overview

import (
	"context"
	"database/sql"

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

	Run, Base *history.Run // Base is nil if there is nothing to compare with
	Pairing   store.Pairing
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
	if r.Base != nil {
		if err := r.Base.LoadSeries(ctx, db); err != nil {
			return err
		}
	}
	if r.Run.Codegen != "" && r.Run.Codegen != "none" {
		if r.Reasons, err = db.Unsized(ctx, r.Series); err != nil {
			return err
		}
	}
	if r.Base != nil && !r.Base.Pruned && !r.Pruned {
		base, _ := r.Base.Find(r.Workload, r.Pipeline)
		r.Pairing, err = db.Pair(ctx, base, r.Series)
	}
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

// A Figure is a total and its change, spelt out.
type Figure struct {
	Value  string
	Change string // empty if there is no earlier run
	Trend  string // "better", "worse", or empty if it is neither or may be noise
}

// Figures returns the row's instructions, code bytes and compile time.
func (r Row) Figures() [3]Figure {
	instructions := sql.NullInt64{Int64: r.Instructions, Valid: r.Failed < r.Functions}
	figures := [...]Figure{
		r.figure(instructions, text.Count, r.Pairing.Instructions, true),
		r.figure(r.CodeBytes, text.Count, r.Pairing.CodeBytes, r.sizesCompare()),
		r.figure(r.CompileNS, text.Duration, r.Pairing.CompileNS, r.timesCompare()),
	}
	figures[history.CompileTime].Trend = ""
	return figures
}

func (r Row) sizesCompare() bool { return r.Base != nil && r.Base.Codegen == r.Run.Codegen }

func (r Row) timesCompare() bool {
	return r.Base != nil && r.Base.MachineKinds() == r.Run.MachineKinds() && r.Base.Jobs == r.Run.Jobs
}

func (r Row) figure(total sql.NullInt64, spell func(int64) string, sums store.Sums, compares bool) Figure {
	f := Figure{Value: text.None}
	if total.Valid {
		f.Value = spell(total.Int64)
	}
	switch {
	case r.Base == nil:
	case !compares || sums.Items == 0:
		f.Change = text.None
	default:
		f.Change = text.Change(sums.Base, sums.Head)
		if sums.Head < sums.Base {
			f.Trend = "better"
		} else if sums.Head > sums.Base {
			f.Trend = "worse"
		}
	}
	return f
}
