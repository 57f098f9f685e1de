package store

import (
	"context"
	"database/sql"
	"fmt"
	"slices"

	"github.com/optbench/optbench/internal/metric"
)

// runningTotals are what one transaction adds to the totals of a series.
type runningTotals map[metric.Key]*runningTotal

type runningTotal struct {
	metric metric.Metric
	Total
}

// add takes the values of so many functions or modules, which is one or none.
func (totals runningTotals) add(values metric.Values, functions, modules int64) {
	for key, value := range values {
		t := totals[key]
		if t == nil {
			t = &runningTotal{metric: key.Metric()}
			totals[key] = t
		}
		t.Value = t.metric.Combine(t.Value, value)
		t.Functions += functions
		t.Modules += modules
	}
}

func (totals runningTotals) write(ctx context.Context, tx *sql.Tx, series int64) error {
	for key, t := range totals {
		_, err := tx.ExecContext(context.WithoutCancel(ctx), `INSERT INTO total VALUES (?1, ?2, ?3, ?4, ?5, 0)
			ON CONFLICT DO UPDATE SET value = iif(?6, max(value, ?3), value + ?3), functions = functions + ?4, modules = modules + ?5`,
			series, string(key), t.Value, t.Functions, t.Modules, t.metric.Peak)
		if err != nil {
			return err
		}
	}
	return nil
}

// readTotals fills in the totals of series whose ids are known.
func readTotals(ctx context.Context, q querier, all []Series) error {
	for i := range all {
		all[i].Totals = map[metric.Key]Total{}
	}
	var at int
	var key metric.Key
	var value sql.NullInt64
	var t Total
	return each(ctx, q, func(rows *sql.Rows) error {
		err := rows.Scan(&at, (*string)(&key), &value, &t.Functions, &t.Modules, &t.Complete)
		t.Value, t.Measured = value.Int64, value.Valid
		all[at].Totals[key.Metric().Key] = t // the table's own string, so that a long history holds one copy
		return err
	}, `SELECT wanted.key, metric, total.value, functions, modules, complete FROM json_each(?) AS wanted CROSS JOIN total ON series_id = wanted.value`,
		jsonInts(len(all), func(i int) int64 { return all[i].ID }))
}

// detail joins the samples of the series ?1 to their outcomes.
const detail = `sample CROSS JOIN outcome ON series_id = ?1 AND outcome.id = outcome_id`

// addUp returns the series of a run whose results are all written. It takes no write lock.
func (w *Writer) addUp(ctx context.Context) ([]Series, error) {
	all := make([]Series, len(w.series))
	for i, t := range w.series {
		all[i] = Series{ID: t.id, Workload: t.workload, Pipeline: t.pipeline}
	}
	if err := readTotals(ctx, w.store.db, all); err != nil {
		return nil, err
	}
	for i := range all {
		modules, err := all[i].tally(ctx, w.store.db)
		if err != nil {
			return nil, err
		}
		all[i].markComplete(&w.run, modules)
		if err := all[i].markMissedCounts(ctx, w.store.db); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// tally counts the functions of a series from its stored rows, and returns how many modules have a result.
func (s *Series) tally(ctx context.Context, q querier) (modules int64, err error) {
	err = q.QueryRowContext(ctx, `
		SELECT count(*), 0, ifnull(sum(status = 'removed'), 0), ifnull(sum(instructions_before), 0),
			ifnull(sum(verdict = 'same'), 0), ifnull(sum(verdict = 'inconclusive'), 0),
			ifnull(sum(blocks_checked), 0), ifnull(sum(blocks_reached), 0), ifnull(sum(executed_before), 0)
		FROM `+detail+` WHERE status IN ('ok', 'removed')`, s.ID).Scan(s.fields()...)
	if err != nil {
		return 0, err
	}
	unfailed := s.Functions
	var distinct int64
	err = q.QueryRowContext(ctx, `SELECT (SELECT count(*) FROM sample WHERE series_id = ?1), (SELECT count(*) FROM module_sample WHERE series_id = ?1), count(*)
		FROM (SELECT DISTINCT module_id, function FROM `+detail+`)`, s.ID).Scan(&s.Functions, &modules, &distinct)
	if err == nil && distinct != s.Functions {
		err = fmt.Errorf("a series has %d results for %d functions", s.Functions, distinct)
	}
	s.Failed = s.Functions - unfailed
	return modules, err
}

// markComplete also adds a total for each size that was looked for in vain, so that its lack shows.
func (s *Series) markComplete(run *Run, modules int64) {
	var sought []metric.Key
	switch {
	case run.Pipeline(s.Pipeline).Foreign: // it need give neither
	case run.Codegen == "" || run.Codegen == "none":
		sought = []metric.Key{metric.Instructions}
	default:
		sought = []metric.Key{metric.Instructions, metric.CodeBytes}
	}
	for _, key := range sought {
		if _, found := s.Totals[key]; !found {
			s.Totals[key] = Total{Measured: s.Removed == s.Functions}
		}
	}

	skipped := slices.ContainsFunc(run.Skipped, func(file Skipped) bool { return file.Workload == s.Workload })
	for key, t := range s.Totals {
		covered := t.Functions == s.OK()
		if m := key.Metric(); m.Scope == metric.Series || m.Counted {
			covered = m.Source != metric.Codegen || s.Unsized() == 0
		} else if t.Modules > 0 {
			covered = t.Modules == modules
		}
		t.Complete = covered && s.Failed == 0 && !skipped
		s.Totals[key] = t
	}
}

func writeTotals(ctx context.Context, tx *sql.Tx, all []Series) error {
	for _, s := range all {
		err := insert(ctx, tx, `REPLACE INTO total`, "", metric.SortedKeys(s.Totals), func(args []any, key *metric.Key) []any {
			t := s.Totals[*key]
			return append(args, s.ID, string(*key), sql.NullInt64{Int64: t.Value, Valid: t.Measured}, t.Functions, t.Modules, t.Complete)
		})
		if err != nil {
			return err
		}
	}
	return insert(ctx, tx, `INSERT INTO tally (series_id, `+tallyColumns+`)`, "", all,
		func(args []any, s *Series) []any { return append(append(args, s.ID), s.fields()...) })
}
