package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"github.com/optbench/optbench/internal/metric"
)

// copy fills a run from inputs in any databases, and finishes it.
func (w *Writer) copy(ctx context.Context, inputs []input) error {
	var kept []Series // the totals of a run that has nothing left to add up
	for _, in := range inputs {
		all, err := in.from.Series(ctx, in.ID)
		if err != nil {
			return err
		}
		if len(all) != len(w.series) {
			return in.from.wrap(errSourceChanged)
		}
		for i, series := range all {
			if err := w.copySeries(ctx, in.from, series); err != nil {
				return err
			}
			if err := w.store.copyModuleTraces(ctx, Series{ID: w.series[i].id, RunID: w.run.ID}, in.from.Store, series); err != nil {
				return err
			}
			if in.Pruned {
				series.ID = w.series[i].id
				kept = append(kept, series)
			}
		}
		if err := w.copyShared(ctx, in); err != nil {
			return err
		}
		if err := errors.Join(w.sync(ctx), in.from.checkUnchanged()); err != nil {
			return err
		}
		w.part += len(in.parts())
	}
	return w.finish(ctx, kept, w.run.Finished)
}

func (w *Writer) copySeries(ctx context.Context, from *source, series Series) error {
	b := Batch{Workload: series.Workload, Pipeline: series.Pipeline, SampleShare: series.SampleShare, Program: series.Program}
	for key, total := range series.Totals {
		if key.Metric().Scope == metric.Series {
			b.Values.Add(key, total.Value)
		}
	}
	var errs [5]error
	b.Passes, errs[0] = from.Passes(ctx, series)
	b.Rewrites, errs[1] = from.Rewrites(ctx, series)
	b.Sizes, errs[2] = from.Sizes(ctx, series)
	if !w.run.Pruned {
		b.Modules, errs[3] = from.Modules(ctx, series)
		b.Counts, errs[4] = from.Counts(ctx, series)
	}
	if err := errors.Join(errs[:]...); err != nil {
		return err
	}
	if err := w.Add(ctx, b); err != nil || w.run.Pruned {
		return err
	}
	var copied int64
	err := inChunks(ctx, from.Store, from.resultFields, func(results []Result) error {
		copied += int64(len(results))
		return w.Add(ctx, Batch{Workload: b.Workload, Pipeline: b.Pipeline, Results: results})
	}, selectResults, series.ID)
	if err == nil && copied != series.Functions {
		err = from.wrap(fmt.Errorf("run %d has %d of its %d results: it is damaged, or is being pruned", series.RunID, copied, series.Functions))
	}
	if err != nil {
		return err
	}
	return w.copyTraces(ctx, from, series)
}

func (w *Writer) copyTraces(ctx context.Context, from *source, series Series) error {
	fields := func(t *encodedTrace) []any {
		return []any{(*hash)(&t.Input), (*hash)(&t.Output), &t.route, &t.steps, &t.sizes}
	}
	return inChunks(ctx, from.Store, fields, func(encoded []encodedTrace) (err error) {
		b := Batch{Workload: series.Workload, Pipeline: series.Pipeline, Traces: make([]Trace, len(encoded))}
		for i, t := range encoded {
			b.Traces[i].TraceKey, b.Traces[i].Route = t.TraceKey, t.route
			if b.Traces[i].Steps, err = t.decode(); err != nil {
				return from.wrap(err)
			}
		}
		return w.Add(ctx, b)
	}, `SELECT trace.input_hash, trace.output_hash, route, steps, sizes FROM `+detail+`
		CROSS JOIN trace ON trace.id = `+traceOfRun("outcome.input_hash", "outcome.output_hash"), series.ID, series.RunID, series.Pipeline)
}

// copyShared copies the listings of an input, and the first time, what its database holds for all runs.
func (w *Writer) copyShared(ctx context.Context, in input) error {
	if in.from.own {
		return nil
	}
	if err := w.copyListings(ctx, in); err != nil {
		return err
	}
	if in.from.shared {
		return nil
	}
	in.from.shared = true
	err := inChunks(ctx, in.from.Store, checkFields, func(checks []CachedCheck) error {
		return w.fill(ctx, func(next *transaction) {
			next.checks, next.rows = append(next.checks, checks...), next.rows+len(checks)
		})
	}, `SELECT `+checkColumns+` FROM verdict`)
	if err != nil {
		return err
	}
	return w.store.copyAblations(ctx, in.from.Store)
}

func (w *Writer) copyListings(ctx context.Context, in input) error {
	reader := packReader{q: in.from.db}
	return inChunks(ctx, in.from.Store, placeFields, func(places []place) error {
		hashes := make([]uint64, len(places))
		for i, at := range places {
			hashes[i] = at.hash
		}
		has, err := w.HasListings(ctx, hashes)
		if err != nil {
			return err
		}
		var listings []Listing
		for i, at := range places {
			if has[i] {
				continue
			}
			text, err := reader.text(ctx, at)
			if err != nil {
				return in.from.wrap(err)
			}
			listings = append(listings, Listing{at.hash, text})
		}
		return w.fill(ctx, func(next *transaction) { next.addListings(listings) })
	}, selectPlaces+` WHERE hash IN (SELECT output_hash FROM series CROSS JOIN sample ON series_id = series.id
		CROSS JOIN outcome ON outcome.id = outcome_id WHERE run_id = ?) ORDER BY pack_id, start`, in.ID)
}

// copyAblations keeps the later of two for one workload and pipeline.
func (s *Store) copyAblations(ctx context.Context, from *Store) error {
	theirs, theirErr := from.Ablations(ctx)
	ours, ourErr := s.Ablations(ctx)
	err := errors.Join(theirErr, ourErr)
	for _, a := range theirs {
		later := true
		for _, b := range ours {
			later = later && (b.Workload.Name != a.Workload.Name || b.Pipeline != a.Pipeline || a.Started.After(b.Started))
		}
		if err == nil && later {
			err = s.PutAblation(ctx, a)
		}
	}
	return err
}

// inChunks is like collect, but hands over the rows a few at a time. The errors of use are returned as they are.
func inChunks[T any](ctx context.Context, s *Store, fields func(*T) []any, use func([]T) error, query string, args ...any) error {
	const size = 512
	var chunk []T
	var row T
	var useErr error
	into := fields(&row)
	err := each(ctx, s.db, func(rows *sql.Rows) error {
		if err := rows.Scan(into...); err != nil {
			return err
		}
		chunk = append(chunk, row)
		if len(chunk) == size {
			useErr = use(chunk)
			chunk = chunk[:0]
		}
		return useErr
	}, query, args...)
	switch {
	case useErr != nil:
		return useErr
	case err != nil || len(chunk) == 0:
		return s.wrap(err)
	}
	return use(chunk)
}
