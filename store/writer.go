package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/optbench/optbench/internal/claim"
	"github.com/optbench/optbench/internal/conditions"
)

const (
	// Traces, listings and verdicts are indexed by hash, so a transaction rewrites
	// pages all over those indexes. To keep the cost of a row level as they grow,
	// a transaction grows too, up to a limit on memory and on how long other writers wait.
	fewestRows, mostRows = 4096, 1 << 17
	mostText             = 48 << 20

	// A transaction is written once it is an eighth of the rows or the time of the run so
	// far, which is therefore about what a kill can lose.
	loadShare                   = 8
	shortestDelay, longestDelay = 50 * time.Millisecond, 15 * time.Second
)

var errEnded = errors.New("the run has been finished, suspended or discarded")

// A Writer records one run. It is safe for concurrent use. It gathers one transaction
// of results while it writes another, so the error of a write may come from a
// later call. Every call after that fails too, so a run with a hole cannot be finished.
type Writer struct {
	store     *Store
	run       Run
	claim     *claim.Claim
	series    []target
	positions map[[2]string]int // in series, by workload and pipeline
	resumed   []int             // the units that were stored before, in order
	part      int               // added to that of each result
	opened    time.Time

	background context.Context // of the writes
	cancel     context.CancelFunc

	mu      sync.Mutex
	next    *transaction // nil while nothing is pending
	due     *time.Timer  // of next
	writing chan error   // nil unless a transaction is on its way
	rows    int          // in the transactions before next
	err     error
	ended   bool
}

func (s *Store) newWriter(ctx context.Context, run Run, c *claim.Claim) *Writer {
	run.Workloads, run.Pipelines = slices.Clone(run.Workloads), slices.Clone(run.Pipelines)
	w := &Writer{store: s, run: run, claim: c, positions: map[[2]string]int{}, opened: time.Now()}
	w.background, w.cancel = context.WithCancel(context.WithoutCancel(ctx))
	return w
}

func (w *Writer) readSeries(ctx context.Context, tx *sql.Tx) error {
	return each(ctx, tx, func(rows *sql.Rows) error {
		var t target
		err := rows.Scan(&t.id, &t.workload, &t.pipeline, &t.definition)
		w.positions[[2]string{t.workload, t.pipeline}] = len(w.series)
		w.series = append(w.series, t)
		return err
	}, `SELECT id, workload, name, definition_id FROM series JOIN pipeline USING (run_id)
		WHERE run_id = ? AND name = series.pipeline ORDER BY id`, w.run.ID)
}

// stop abandons what is not written yet.
func (w *Writer) stop() {
	w.cancel()
	_ = w.await(context.Background())
	w.next = nil
}

// end lets go of the run.
func (w *Writer) end() {
	if !w.ended {
		w.ended = true
		w.stop()
		w.claim.Remove()
	}
}

// RunID returns the id of the run.
func (w *Writer) RunID() int64 { return w.run.ID }

// Add records a batch. It keeps none of the batch's slices. A function may have
// only one result in a series.
func (w *Writer) Add(ctx context.Context, b Batch) error { return w.addAll(ctx, []Batch{b}) }

// AddUnit records the batches of one unit of work. They are written all or not
// at all, and if the run is resumed, [Writer.HasUnit] says which.
func (w *Writer) AddUnit(ctx context.Context, number int, batches []Batch) error {
	return w.addAll(ctx, batches, number)
}

func (w *Writer) addAll(ctx context.Context, batches []Batch, units ...int) error {
	for _, b := range batches {
		if _, ok := w.positions[[2]string{b.Workload, b.Pipeline}]; !ok {
			return fmt.Errorf("run %d has no workload %q with a pipeline %q", w.run.ID, b.Workload, b.Pipeline)
		}
		for i := range b.Results {
			if r := &b.Results[i]; !slices.Contains([]Status{OK, Crash, Timeout, Invalid, Miscompile, Removed}, r.Status) {
				return fmt.Errorf("function %q of %q has the unknown status %q", r.Function, r.Module, r.Status)
			}
		}
	}
	return w.fill(ctx, func(next *transaction) {
		for _, b := range batches {
			next.add(w.positions[[2]string{b.Workload, b.Pipeline}], b, w.part)
		}
		next.units = append(next.units, units...)
	})
}

// locked runs one operation on a run that is still whole and open.
func (w *Writer) locked(operation func() error) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.ended {
		return errEnded
	}
	if w.err == nil {
		w.err = operation()
	}
	return w.err
}

// fill lets add put more in the next transaction, and sends that if it is then full.
func (w *Writer) fill(ctx context.Context, add func(*transaction)) error {
	return w.locked(func() error {
		if w.next == nil {
			w.next = newTransaction(w.series)
			w.due = time.AfterFunc(min(max(time.Since(w.opened)/loadShare, shortestDelay), longestDelay), func() {
				_ = w.locked(func() error { return w.send(w.background) }) // the next call returns the error
			})
		}
		add(w.next)
		enoughRows := min(max(w.rows/loadShare, fewestRows), mostRows)
		if w.next.rows < enoughRows && w.next.text < mostText {
			return nil
		}
		return w.send(ctx)
	})
}

// send begins to write the next transaction, once the last is written.
func (w *Writer) send(ctx context.Context) error {
	if err := w.await(ctx); err != nil || w.next == nil {
		return err
	}
	next, done := w.next, make(chan error, 1)
	w.due.Stop()
	w.next, w.writing, w.rows = nil, done, w.rows+next.rows
	go func() { done <- next.write(w.background, w.store, w.run.ID) }()
	return nil
}

func (w *Writer) await(ctx context.Context) error {
	if w.writing == nil {
		return nil
	}
	select {
	case err := <-w.writing:
		w.writing = nil
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// sync writes all that has been added.
func (w *Writer) sync(ctx context.Context) error {
	return w.locked(func() error { return w.flush(ctx) })
}

func (w *Writer) flush(ctx context.Context) error {
	if err := w.send(ctx); err != nil {
		return err
	}
	return w.await(ctx)
}

// Amend replaces what can only be known of a run once it has been measured. It is stored by [Writer.Finish].
func (w *Writer) Amend(dirty bool, provenance conditions.Provenance) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.run.Dirty, w.run.Provenance = dirty, provenance
}

// Finish adds up each series and makes the run visible, in one step. It then
// removes any earlier try at the same config, label and shard that was abandoned.
func (w *Writer) Finish(ctx context.Context) error {
	if err := w.finish(ctx, nil, time.Time{}); err != nil {
		return err
	}
	_ = w.store.removeUnfinished(ctx, w.run.supersedes) // the run is stored in any case, and a prune removes the others
	return nil
}

// finish takes the totals and the date of a run that is copied.
func (w *Writer) finish(ctx context.Context, totals []Series, date time.Time) error {
	return w.locked(func() error {
		if err := w.flush(ctx); err != nil {
			return err
		}
		if totals == nil {
			var err error
			if totals, err = w.addUp(ctx); err != nil {
				return w.store.wrap(err)
			}
		}
		err := w.store.write(ctx, func(tx *sql.Tx) error {
			if err := writeTotals(ctx, tx, totals); err != nil {
				return err
			}
			_, err := tx.ExecContext(ctx, `UPDATE run SET finished = ?, resumable = 0, dirty = ?, provenance = ? WHERE id = ?; DELETE FROM unit WHERE run_id = ?`,
				cmp.Or(date, time.Now()).UnixNano(), w.run.Dirty, provenanceText(w.run.Provenance), w.run.ID, w.run.ID)
			return err
		})
		if err == nil {
			w.end()
		}
		return err
	})
}
