package store

import (
	"context"
	"database/sql"
)

// Discard removes the run, and all that it alone added. After Finish or Discard
// it does nothing, so it can be deferred. It works even if ctx is cancelled.
func (w *Writer) Discard(ctx context.Context) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.ended {
		return nil
	}
	w.ended = true
	return w.store.discard(context.WithoutCancel(ctx), w.run.ID, w.order)
}

// The statements that remove what a run added, for ids in (?1, ?2]. Another run
// may have come to share a row meanwhile, so each keeps what is still in use.
// CROSS JOIN fixes the order of the loops: one seek for each series, and no scan.
const (
	dropSamples  = `DELETE FROM sample WHERE series_id = ?3 AND outcome_id > ?1 AND outcome_id <= ?2`
	dropOutcomes = `DELETE FROM outcome WHERE id > ?1 AND id <= ?2 AND id NOT IN (
		SELECT outcome_id FROM series CROSS JOIN sample ON series_id = series.id WHERE outcome_id > ?1 AND outcome_id <= ?2)`
	dropModules = `DELETE FROM module WHERE id > ?1 AND id <= ?2
		AND NOT EXISTS (SELECT 1 FROM outcome WHERE module_id = module.id)
		AND id NOT IN (SELECT module_id FROM series CROSS JOIN module_sample ON series_id = series.id
			WHERE module_id > ?1 AND module_id <= ?2)`
	// A trace names no run, so all are kept whose definition a run that overlapped this one (?3) uses.
	dropTraces = `DELETE FROM trace WHERE id > ?1 AND id <= ?2 AND definition_id NOT IN (
		SELECT definition_id FROM run CROSS JOIN pipeline ON run_id = run.id
		WHERE run.id != ?3 AND (run.id > ?3 OR finished IS NULL OR finished >= (SELECT started FROM run WHERE id = ?3)))`
	dropDefinitions = `DELETE FROM definition WHERE id NOT IN (SELECT definition_id FROM pipeline)
		AND NOT EXISTS (SELECT 1 FROM trace WHERE definition_id = definition.id)`
)

func (s *Store) discard(ctx context.Context, run int64, series []*pending) error {
	var modules, outcomes, traces int64
	err := s.db.QueryRowContext(ctx, `SELECT module_floor, outcome_floor, trace_floor FROM run WHERE id = ?`, run).
		Scan(&modules, &outcomes, &traces)
	if err != nil {
		return s.wrap(err)
	}
	for _, p := range series {
		if err := s.sweep(ctx, "outcome", 0, dropSamples, p.id); err != nil {
			return err
		}
	}
	if err := s.sweep(ctx, "outcome", outcomes, dropOutcomes); err != nil {
		return err
	}
	if err := s.sweep(ctx, "trace", traces, dropTraces, run); err != nil {
		return err
	}
	err = s.write(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `DELETE FROM run WHERE id = ?; `+dropDefinitions, run)
		return err
	})
	if err != nil {
		return err
	}
	return s.sweep(ctx, "module", modules, dropModules)
}

// sweep runs a statement over the ids of a table above floor, a range to a transaction.
func (s *Store) sweep(ctx context.Context, table string, floor int64, statement string, args ...any) error {
	const stride = 8 * flushRows
	var last int64
	if err := s.db.QueryRowContext(ctx, `SELECT ifnull(max(id), 0) FROM `+table).Scan(&last); err != nil {
		return s.wrap(err)
	}
	for from := floor; from < last; from += stride {
		err := s.write(ctx, func(tx *sql.Tx) error {
			_, err := tx.ExecContext(ctx, statement, append([]any{from, from + stride}, args...)...)
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}
