package store

import (
	"context"
)

// Discard removes the run. What it added that runs share stays, for the next to
// use or for a prune to collect. Once the writer has ended it does nothing, so it
// can be deferred. It works even if ctx is cancelled.
func (w *Writer) Discard(ctx context.Context) error {
	w.cancel()
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.ended {
		return nil
	}
	defer w.end()
	w.stop()
	return w.store.discard(context.WithoutCancel(ctx), w.run.ID)
}

// discard removes a run.
func (s *Store) discard(ctx context.Context, run int64) error {
	if err := s.dropDetail(ctx, run); err != nil {
		return err
	}
	return s.exec(ctx, `DELETE FROM run WHERE id = ?`, run)
}

// dropDetail marks the run first, so that nothing reads or resumes it half empty.
// Each series has a transaction of its own, so that other writers get their turn.
func (s *Store) dropDetail(ctx context.Context, run int64) error {
	if err := s.exec(ctx, `UPDATE run SET pruned = 1, resumable = 0 WHERE id = ?`, run); err != nil {
		return err
	}
	series, err := collect(ctx, s.db, func(id *int64) []any { return []any{id} }, `SELECT id FROM series WHERE run_id = ?`, run)
	if err != nil {
		return s.wrap(err)
	}
	for _, id := range series {
		err := s.exec(ctx, `DELETE FROM sample WHERE series_id = ?; DELETE FROM module_sample WHERE series_id = ?;
			DELETE FROM size_total WHERE series_id = ?; DELETE FROM compile_count WHERE series_id = ?;
			DELETE FROM module_trace WHERE series_id = ?; DELETE FROM module_event WHERE series_id = ?`, id, id, id, id, id, id)
		if err != nil {
			return err
		}
	}
	return nil
}
