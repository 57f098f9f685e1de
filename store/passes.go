package store

import (
	"context"
	"database/sql"
	"maps"
	"slices"
)

func (p *pending) addPasses(b Batch) {
	if p.passes == nil {
		p.passes, p.rewrites = map[PassTotal]PassTotal{}, map[[2]string]int64{}
	}
	for _, t := range b.Passes {
		key := PassTotal{Step: t.Step, Pass: t.Pass}
		sum := p.passes[key]
		t.Runs += sum.Runs
		t.Changed += sum.Changed
		t.NS += sum.NS
		t.Removed += sum.Removed
		p.passes[key] = t
	}
	for _, t := range b.Rewrites {
		p.rewrites[[2]string{t.Pass, t.Rewrite}] += t.Count
	}
}

func (p *pending) writePasses(ctx context.Context, tx *sql.Tx) error {
	err := insert(ctx, tx, `INSERT INTO pass_total (series_id, step, pass, runs, changed, ns, removed)`,
		`ON CONFLICT DO UPDATE SET runs = runs + excluded.runs, changed = changed + excluded.changed,
			ns = ns + excluded.ns, removed = removed + excluded.removed`,
		slices.Collect(maps.Values(p.passes)),
		func(args []any, t *PassTotal) []any {
			return append(args, p.id, t.Step, t.Pass, t.Runs, t.Changed, t.NS, t.Removed)
		})
	if err != nil {
		return err
	}
	return insert(ctx, tx, `INSERT INTO rewrite_total (series_id, pass, rewrite, count)`,
		`ON CONFLICT DO UPDATE SET count = count + excluded.count`,
		slices.Collect(maps.Keys(p.rewrites)),
		func(args []any, key *[2]string) []any { return append(args, p.id, key[0], key[1], p.rewrites[*key]) })
}

// Passes returns the totals of each step of a series, in the pipeline's order.
func (s *Store) Passes(ctx context.Context, series Series) ([]PassTotal, error) {
	all, err := collect(ctx, s.db,
		func(t *PassTotal) []any { return []any{&t.Step, &t.Pass, &t.Runs, &t.Changed, &t.NS, &t.Removed} },
		`SELECT step, pass, runs, changed, ns, removed FROM pass_total WHERE series_id = ? ORDER BY step, pass`, series.ID)
	return all, s.wrap(err)
}

// Rewrites returns how often each rewrite fired in a series, the commonest first.
func (s *Store) Rewrites(ctx context.Context, series Series) ([]RewriteTotal, error) {
	all, err := collect(ctx, s.db,
		func(t *RewriteTotal) []any { return []any{&t.Pass, &t.Rewrite, &t.Count} },
		`SELECT pass, rewrite, count FROM rewrite_total WHERE series_id = ? ORDER BY count DESC, pass, rewrite`, series.ID)
	return all, s.wrap(err)
}
