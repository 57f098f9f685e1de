package store

import "context"

// DetailedRuns returns the ids of the runs that have results of single functions, and not only totals.
func (s *Store) DetailedRuns(ctx context.Context) (map[int64]bool, error) {
	return s.runIDs(ctx, `SELECT id FROM run WHERE NOT pruned`)
}

func (s *Store) withSamples(ctx context.Context) (map[int64]bool, error) {
	return s.runIDs(ctx, `SELECT DISTINCT run_id FROM series WHERE EXISTS (SELECT 1 FROM sample WHERE series_id = series.id)`)
}

func (s *Store) runIDs(ctx context.Context, query string) (map[int64]bool, error) {
	ids, err := collect(ctx, s.db, func(id *int64) []any { return []any{id} }, query)
	set := map[int64]bool{}
	for _, id := range ids {
		set[id] = true
	}
	return set, s.wrap(err)
}
