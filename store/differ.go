package store

import (
	"context"
	"database/sql"
	"errors"
	"iter"
)

// ResultsNotIn yields the results of a series that other does not repeat
// exactly, times aside, in the order of [Store.EachResult]. Between two commits
// these are few, and the rest is never read. An error comes last.
func (s *Store) ResultsNotIn(ctx context.Context, series, other Series) iter.Seq2[Result, error] {
	return func(yield func(Result, error) bool) {
		var r Result
		into := s.resultFields(&r)
		err := needDetail(series, other)
		if err == nil {
			err = s.wrap(each(ctx, s.db, func(rows *sql.Rows) error {
				err := rows.Scan(into...)
				if err == nil && !yield(r, nil) {
					return errEnough
				}
				return err
			}, selectResults+`WHERE NOT EXISTS (SELECT 1 FROM sample AS twin WHERE twin.series_id = ?2 AND twin.outcome_id = sample.outcome_id)
				ORDER BY module.name, function`, series.ID, other.ID))
		}
		if err != nil && !errors.Is(err, errEnough) {
			yield(Result{}, err)
		}
	}
}

var errEnough = errors.New("no more rows are wanted")

// EachSharedTime calls visit with the compile times of each result that both series have, and both timed.
func (s *Store) EachSharedTime(ctx context.Context, base, head Series, visit func(baseNS, headNS int64)) error {
	if err := needDetail(base, head); err != nil {
		return err
	}
	var b, h int64
	return s.wrap(each(ctx, s.db, func(rows *sql.Rows) error {
		if err := rows.Scan(&b, &h); err != nil {
			return err
		}
		visit(b, h)
		return nil
	}, `SELECT b.compile_ns, h.compile_ns FROM sample AS b CROSS JOIN sample AS h USING (outcome_id)
		WHERE b.series_id = ? AND h.series_id = ? AND b.compile_ns + h.compile_ns NOT NULL`, base.ID, head.ID))
}
