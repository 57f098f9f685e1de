package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"
)

const (
	// flushRows bounds the results and traces of one transaction, and so the
	// time for which other writers wait.
	flushRows = 4096
	// flushInterval bounds how much of a slow run is lost if it is killed.
	flushInterval = 5 * time.Second
)

var errEnded = errors.New("the run has been finished or discarded")

// A Writer records one run. It is safe for concurrent use. Once a write has
// failed, every later one fails too, so a run with a hole cannot be finished.
type Writer struct {
	store       *Store
	run         Run
	definitions map[string]int64       // by pipeline
	series      map[[2]string]*pending // by workload and pipeline
	order       []*pending

	mu       sync.Mutex
	rows     int // results and traces in all that is pending
	listings []Listing
	flushed  time.Time
	err      error
	ended    bool
}

// pending is what has been added to a series, and not yet written.
type pending struct {
	id, definition int64

	results  []Result
	modules  []ModuleResult
	traces   []encodedTrace
	checks   []CachedCheck
	passes   map[PassTotal]PassTotal // by step and pass alone
	rewrites map[[2]string]int64
	sizes    map[SizeTotal]SizeTotal // by pass and class alone
	codegen  sql.NullInt64
}

// RunID returns the id of the run.
func (w *Writer) RunID() int64 { return w.run.ID }

// Add records a batch, of any size; the writer gathers small ones and splits
// large ones. It keeps none of the batch's slices. A function may have only one
// result in a series.
func (w *Writer) Add(ctx context.Context, b Batch) error {
	p := w.series[[2]string{b.Workload, b.Pipeline}]
	if p == nil {
		return fmt.Errorf("run %d has no workload %q with a pipeline %q", w.run.ID, b.Workload, b.Pipeline)
	}
	for i := range b.Results {
		if r := &b.Results[i]; !slices.Contains([]Status{OK, Crash, Timeout, Invalid, Miscompile, Removed}, r.Status) {
			return fmt.Errorf("function %q of %q has the unknown status %q", r.Function, r.Module, r.Status)
		}
	}
	return w.locked(func() error { return w.add(ctx, p, b) })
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

func (w *Writer) add(ctx context.Context, p *pending, b Batch) error {
	// Flush first, so that a batch that fits in a transaction is not split.
	if w.rows+len(b.Traces)+len(b.Results) > flushRows {
		if err := w.flush(ctx); err != nil {
			return err
		}
	}
	w.listings = append(w.listings, b.Listings...) // no later than the traces, which say that an output is not new
	for _, t := range b.Traces {
		if err := w.makeRoom(ctx); err != nil {
			return err
		}
		p.traces = append(p.traces, encodedTrace{t.TraceKey, encodeSteps(t.Input, t.Steps)})
	}
	for i := range b.Results {
		if err := w.makeRoom(ctx); err != nil {
			return err
		}
		p.results = append(p.results, b.Results[i])
	}
	p.modules, p.checks = append(p.modules, b.Modules...), append(p.checks, b.Checks...)
	p.addPasses(b)
	p.addSizes(b.Sizes)
	p.codegen = plus(p.codegen, b.CodegenNS)
	if time.Since(w.flushed) > flushInterval {
		return w.flush(ctx)
	}
	return nil
}

// makeRoom counts one more pending row.
func (w *Writer) makeRoom(ctx context.Context) (err error) {
	if w.rows == flushRows {
		err = w.flush(ctx)
	}
	w.rows++
	return err
}

// Flush writes all that has been added. Finish does so too.
func (w *Writer) Flush(ctx context.Context) error {
	return w.locked(func() error { return w.flush(ctx) })
}

func (w *Writer) flush(ctx context.Context) error {
	groups := make([][]moduleGroup, len(w.order))
	for i, p := range w.order {
		groups[i] = groupByModule(p.results) // hashing needs no lock
	}
	packs := packListings(w.listings)
	err := w.store.write(ctx, func(tx *sql.Tx) error {
		for i, p := range w.order {
			if err := p.write(ctx, tx, groups[i]); err != nil {
				return err
			}
		}
		return writePacks(ctx, tx, packs)
	})
	for _, p := range w.order {
		*p = pending{id: p.id, definition: p.definition}
	}
	w.rows, w.listings, w.flushed = 0, nil, time.Now()
	return err
}

func (p *pending) write(ctx context.Context, tx *sql.Tx, groups []moduleGroup) error {
	if err := writeResults(ctx, tx, p.id, groups); err != nil {
		return err
	}
	if err := writeModules(ctx, tx, p.id, p.modules); err != nil {
		return err
	}
	if err := writeTraces(ctx, tx, p.definition, p.traces); err != nil {
		return err
	}
	if err := writeChecks(ctx, tx, p.checks); err != nil {
		return err
	}
	if err := p.writeSizes(ctx, tx); err != nil {
		return err
	}
	if p.codegen.Valid {
		if _, err := tx.ExecContext(ctx, `UPDATE series SET codegen_ns = ifnull(codegen_ns, 0) + ? WHERE id = ?`, p.codegen, p.id); err != nil {
			return err
		}
	}
	return p.writePasses(ctx, tx)
}

// SetDigest records a workload's digest, for a corpus that is known in full only after it has been read.
func (w *Writer) SetDigest(ctx context.Context, workload string, digest uint64) error {
	if !slices.ContainsFunc(w.run.Workloads, func(load Workload) bool { return load.Name == workload }) {
		return fmt.Errorf("run %d has no workload %q", w.run.ID, workload)
	}
	return w.locked(func() error {
		return w.store.write(ctx, func(tx *sql.Tx) error {
			_, err := tx.ExecContext(ctx, `UPDATE workload SET digest = ? WHERE run_id = ? AND name = ?`, int64(digest), w.run.ID, workload)
			return err
		})
	})
}

// Finish adds up each series and makes the run visible, in one step.
func (w *Writer) Finish(ctx context.Context) error {
	return w.locked(func() error {
		if err := w.flush(ctx); err != nil {
			return err
		}
		totals := make([]Series, len(w.order))
		for i, p := range w.order {
			totals[i].ID = p.id
			if err := addUp(ctx, w.store.db, &totals[i]); err != nil {
				return w.store.wrap(err)
			}
		}
		err := w.store.write(ctx, func(tx *sql.Tx) error {
			if err := writeTotals(ctx, tx, totals); err != nil {
				return err
			}
			_, err := tx.ExecContext(ctx, `UPDATE run SET finished = ? WHERE id = ?`, time.Now().UnixNano(), w.run.ID)
			return err
		})
		w.ended = err == nil
		return err
	})
}
