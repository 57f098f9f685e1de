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
)

const (
	// flushRows and flushText bound one transaction, and so the time for which
	// other writers wait, unless a single call adds more.
	flushRows = 4096     // results and traces
	flushText = 16 << 20 // bytes of listings

	// What is added is written within an eighth of the time that the run has
	// taken, held between these. No more than that is lost if it is killed.
	shortestDelay, longestDelay = 50 * time.Millisecond, 5 * time.Second
)

var errEnded = errors.New("the run has been finished, suspended or discarded")

// A Writer records one run. It is safe for concurrent use. Once a write has
// failed, every later one fails too, so a run with a hole cannot be finished.
type Writer struct {
	store       *Store
	run         Run
	definitions map[string]int64       // by pipeline
	series      map[[2]string]*pending // by workload and pipeline
	order       []*pending
	resumed     []int // the units that were stored before, in order
	part        int   // added to that of each result
	opened      time.Time
	claim       *claim.Claim

	background context.Context // of the writes that no call waits for
	cancel     context.CancelFunc

	mu       sync.Mutex
	rows     int // results and traces in all that is pending
	text     int // bytes in listings
	listings []Listing
	units    []int
	due      *time.Timer // nil while nothing is pending
	err      error
	ended    bool
}

func (s *Store) newWriter(ctx context.Context, run Run, c *claim.Claim) *Writer {
	run.Workloads, run.Pipelines = slices.Clone(run.Workloads), slices.Clone(run.Pipelines)
	w := &Writer{store: s, run: run, claim: c, series: map[[2]string]*pending{}, definitions: map[string]int64{}, opened: time.Now()}
	w.background, w.cancel = context.WithCancel(context.WithoutCancel(ctx))
	return w
}

// end lets go of the run.
func (w *Writer) end() {
	if !w.ended {
		w.ended = true
		w.cancel()
		w.claim.Remove()
	}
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

// Add records a batch. The writer gathers small ones, and keeps none of their
// slices. A function may have only one result in a series.
func (w *Writer) Add(ctx context.Context, b Batch) error { return w.addAll(ctx, []Batch{b}) }

// AddUnit records the batches of one unit of work. They are written all or not
// at all, and if the run is resumed, [Writer.HasUnit] says which.
func (w *Writer) AddUnit(ctx context.Context, number int, batches []Batch) error {
	return w.addAll(ctx, batches, number)
}

func (w *Writer) addAll(ctx context.Context, batches []Batch, units ...int) error {
	series := make([]*pending, len(batches))
	for i, b := range batches {
		if series[i] = w.series[[2]string{b.Workload, b.Pipeline}]; series[i] == nil {
			return fmt.Errorf("run %d has no workload %q with a pipeline %q", w.run.ID, b.Workload, b.Pipeline)
		}
		for j := range b.Results {
			if r := &b.Results[j]; !slices.Contains([]Status{OK, Crash, Timeout, Invalid, Miscompile, Removed}, r.Status) {
				return fmt.Errorf("function %q of %q has the unknown status %q", r.Function, r.Module, r.Status)
			}
		}
	}
	return w.locked(func() error {
		w.units = append(w.units, units...)
		return w.add(ctx, series, batches)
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

func (w *Writer) add(ctx context.Context, series []*pending, batches []Batch) error {
	for i, b := range batches {
		series[i].add(b, w.part)
		w.rows, w.listings = w.rows+len(b.Traces)+len(b.Results), append(w.listings, b.Listings...)
		for _, l := range b.Listings {
			w.text += len(l.Text)
		}
	}
	if w.due == nil {
		delay := min(max(time.Since(w.opened)/8, shortestDelay), longestDelay)
		w.due = time.AfterFunc(delay, func() { _ = w.Flush(w.background) }) // the next call returns its error
	}
	if w.rows >= flushRows || w.text >= flushText {
		return w.flush(ctx)
	}
	return nil
}

func (p *pending) add(b Batch, part int) {
	for _, t := range b.Traces {
		p.traces = append(p.traces, encodedTrace{t.TraceKey, encodeSteps(t.Input, t.Steps)})
	}
	for _, r := range b.Results {
		r.Part += part
		p.results = append(p.results, r)
	}
	for _, m := range b.Modules {
		m.Part += part
		p.modules = append(p.modules, m)
	}
	p.checks, p.codegen = append(p.checks, b.Checks...), plus(p.codegen, b.CodegenNS)
	p.addPasses(b)
	p.addSizes(b.Sizes)
}

// Flush writes all that has been added. Finish does so too.
func (w *Writer) Flush(ctx context.Context) error {
	return w.locked(func() error { return w.flush(ctx) })
}

func (w *Writer) flush(ctx context.Context) error {
	if w.due == nil {
		return nil
	}
	w.due.Stop()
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
		err := insert(ctx, tx, `INSERT INTO unit (run_id, number)`, "", w.units, func(args []any, n *int) []any { return append(args, w.run.ID, *n) })
		if err != nil {
			return err
		}
		return writePacks(ctx, tx, packs)
	})
	for _, p := range w.order {
		*p = pending{id: p.id, definition: p.definition}
	}
	w.rows, w.text, w.listings, w.units, w.due = 0, 0, nil, nil, nil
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
		for _, p := range w.order[len(totals):] {
			totals = append(totals, Series{ID: p.id})
			if err := addUp(ctx, w.store.db, &totals[len(totals)-1]); err != nil {
				return w.store.wrap(err)
			}
		}
		err := w.store.write(ctx, func(tx *sql.Tx) error {
			if err := writeTotals(ctx, tx, totals); err != nil {
				return err
			}
			_, err := tx.ExecContext(ctx, `UPDATE run SET finished = ?, resumable = 0 WHERE id = ?; DELETE FROM unit WHERE run_id = ?`,
				cmp.Or(date, time.Now()).UnixNano(), w.run.ID, w.run.ID)
			return err
		})
		if err == nil {
			w.end()
		}
		return err
	})
}
