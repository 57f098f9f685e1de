package store

import (
	"context"
	"database/sql"
)

const selectResults = `SELECT module.name, metrics, compile_ns, part, ` + outcomeColumns + `
	FROM ` + detail + ` CROSS JOIN module ON module.id = module_id `

func (s *Store) resultFields(r *Result) []any {
	return append([]any{&r.Module, valuesColumn{s, &r.Values}, timeColumn{&r.Values}, &r.Part}, outcomeFields(r)...)
}

// EachResult calls visit on every result of a series, by module and then by
// function in the order of their bytes, so that two series can be merged. It
// stops at visit's first error.
func (s *Store) EachResult(ctx context.Context, series Series, visit func(Result) error) error {
	if err := needDetail(series); err != nil {
		return err
	}
	var r Result
	into := s.resultFields(&r)
	return s.wrap(each(ctx, s.db, func(rows *sql.Rows) error {
		if err := rows.Scan(into...); err != nil {
			return err
		}
		return visit(r)
	}, selectResults+`ORDER BY module.name, function`, series.ID))
}

// Failures returns the first few results of a series that failed, in the order of [Store.EachResult].
func (s *Store) Failures(ctx context.Context, series Series, limit int) ([]Result, error) {
	if series.Failed == 0 {
		return nil, nil
	}
	all, err := collect(ctx, s.db, s.resultFields,
		selectResults+`WHERE status NOT IN ('ok', 'removed') ORDER BY module.name, function LIMIT ?2`, series.ID, limit)
	return all, s.wrap(err)
}

// Modules returns what was measured of each whole module of a series, by module.
func (s *Store) Modules(ctx context.Context, series Series) ([]ModuleResult, error) {
	if err := needDetail(series); err != nil {
		return nil, err
	}
	all, err := collect(ctx, s.db,
		func(m *ModuleResult) []any {
			return []any{&m.Module, valuesColumn{s, &m.Values}, &m.Message, &m.Part, (*hash)(&m.InputHash), &m.Empty, (*hash)(&m.Reading)}
		},
		`SELECT name, metrics, message, part, input_hash, is_empty, reading FROM module_sample CROSS JOIN module ON id = module_id
		WHERE series_id = ? ORDER BY name`, series.ID)
	return all, s.wrap(err)
}

// A Reason is why some functions have no size.
type Reason struct {
	Text      string
	Functions int64
}

// Unsized returns why functions of a series that are ok have no size, the commonest reason first.
func (s *Store) Unsized(ctx context.Context, series Series) ([]Reason, error) {
	if series.Unsized() == 0 {
		return nil, nil
	}
	all, err := collect(ctx, s.db, func(r *Reason) []any { return []any{&r.Text, &r.Functions} },
		`SELECT no_size, count(*) FROM `+detail+` WHERE status = 'ok' AND code_bytes IS NULL
		GROUP BY no_size ORDER BY count(*) DESC, no_size`, series.ID)
	return all, s.wrap(err)
}
