package store

import (
	"context"
	"database/sql"
	"maps"
	"slices"
)

// A SizeTotal adds up a pass's time over functions of about the same size.
type SizeTotal struct {
	Pass         string
	Class        int // the number of bits in a function's instructions before the pipeline
	Functions    int64
	Instructions int64
	NS           int64
}

func (p *pending) addSizes(totals []SizeTotal) {
	if p.sizes == nil {
		p.sizes = map[SizeTotal]SizeTotal{}
	}
	for _, t := range totals {
		key := SizeTotal{Pass: t.Pass, Class: t.Class}
		sum := p.sizes[key]
		p.sizes[key] = SizeTotal{t.Pass, t.Class, sum.Functions + t.Functions, sum.Instructions + t.Instructions, sum.NS + t.NS}
	}
}

func (p *pending) writeSizes(ctx context.Context, tx *sql.Tx) error {
	return insert(ctx, tx, `INSERT INTO size_total (series_id, pass, class, functions, instructions, ns)`,
		`ON CONFLICT DO UPDATE SET functions = functions + excluded.functions,
			instructions = instructions + excluded.instructions, ns = ns + excluded.ns`,
		slices.Collect(maps.Values(p.sizes)),
		func(args []any, t *SizeTotal) []any {
			return append(args, p.id, t.Pass, t.Class, t.Functions, t.Instructions, t.NS)
		})
}

// Sizes returns the time of each pass of a series against the size of functions, by pass and then by size.
func (s *Store) Sizes(ctx context.Context, series Series) ([]SizeTotal, error) {
	all, err := collect(ctx, s.db,
		func(t *SizeTotal) []any { return []any{&t.Pass, &t.Class, &t.Functions, &t.Instructions, &t.NS} },
		`SELECT pass, class, functions, instructions, ns FROM size_total WHERE series_id = ? ORDER BY pass, class`, series.ID)
	return all, s.wrap(err)
}
