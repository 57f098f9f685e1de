package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"math"
	"time"

	"github.com/optbench/optbench/internal/metric"
)

// An Ablation is what each pass of a pipeline is worth on a workload, found by
// leaving it out. It is stored as JSON, so its fields keep their names.
type Ablation struct {
	Workload  Workload
	Pipeline  string
	Started   time.Time
	Commit    string
	Dirty     bool
	Omissions []Omission
}

// An Omission sets the whole pipeline, as the base, against the pipeline without
// one pass, over the functions that are ok under both.
type Omission struct {
	Pass       string
	Sums       map[metric.Key]Sums
	PassNS     int64 // in the whole pipeline
	FailedWith int64 // functions that fail under the whole pipeline
	Failed     int64 // functions that fail only without the pass

	// Of the functions whose code differs without the pass, those that the sum of executed has, and those that it lacks.
	Comparable, Incomparable int64

	TimeSquares float64 // the sum of the squares of each function's change in time
}

// TimeMoved reports whether the change in time is more than noise. Were each function
// as likely to gain as to lose, their sum would seldom be so many deviations from 0.
// One function that was disturbed can make up no more than one.
func (o Omission) TimeMoved() bool {
	const deviations = 4
	sums := o.Sums[metric.CompileTime]
	return math.Abs(float64(sums.Head-sums.Base)) > deviations*math.Sqrt(o.TimeSquares)
}

// Sums are a metric's totals over the same functions on two sides.
type Sums struct {
	Items      int64
	Base, Head int64
}

// PutAblation stores an ablation in place of any earlier one of its workload and pipeline.
func (s *Store) PutAblation(ctx context.Context, a Ablation) error {
	data, err := json.Marshal(a)
	if err != nil {
		return err
	}
	return s.write(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `REPLACE INTO ablation (workload, pipeline, data) VALUES (?, ?, ?)`, a.Workload.Name, a.Pipeline, string(data))
		return err
	})
}

// Ablations returns the latest ablation of each workload and pipeline.
func (s *Store) Ablations(ctx context.Context) (all []Ablation, err error) {
	err = each(ctx, s.db, func(rows *sql.Rows) error {
		var data []byte
		if err := rows.Scan(&data); err != nil {
			return err
		}
		all = append(all, Ablation{})
		return json.Unmarshal(data, &all[len(all)-1])
	}, `SELECT data FROM ablation ORDER BY workload, pipeline`)
	return all, s.wrap(err)
}
