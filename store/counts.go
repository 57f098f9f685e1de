package store

import (
	"context"
	"database/sql"

	"github.com/optbench/optbench/internal/metric"
)

// A Count is the instructions that a compiler executed on a module, or on some of its functions.
type Count struct {
	Module   string
	Executed int64
	Weight   int64 // of the work that was counted; two counts compare only if this is equal
	Missed   bool  // the counter failed on some of that work
}

func (p *pending) addCounts(b Batch) {
	for _, c := range b.Counts {
		if !c.Missed {
			p.totals.add(metric.Values{metric.CompileInstructions: c.Executed}, 0, 0)
		}
	}
	p.counts = append(p.counts, b.Counts...)
	p.sampleShare += b.SampleShare
	p.program |= b.Program // only one batch has it
}

func (p *pending) writeCounts(ctx context.Context, tx *sql.Tx) error {
	err := insert(ctx, tx, `INSERT INTO compile_count (series_id, module, executed, weight, missed)`,
		`ON CONFLICT DO UPDATE SET executed = executed + excluded.executed, weight = weight + excluded.weight, missed = missed OR excluded.missed`,
		p.counts, func(args []any, c *Count) []any { return append(args, p.id, c.Module, c.Executed, c.Weight, c.Missed) })
	if err != nil || (p.sampleShare == 0 && p.program == 0) {
		return err
	}
	_, err = tx.ExecContext(ctx, `UPDATE series SET sample_share = sample_share + ?, program_hash = program_hash | ? WHERE id = ?`,
		p.sampleShare, int64(p.program), p.id)
	return err
}

// Counts returns those of a series, one for each module that was counted, by module.
func (s *Store) Counts(ctx context.Context, series Series) ([]Count, error) {
	all, err := collect(ctx, s.db, func(c *Count) []any { return []any{&c.Module, &c.Executed, &c.Weight, &c.Missed} },
		`SELECT module, executed, weight, missed FROM compile_count WHERE series_id = ? ORDER BY module`, series.ID)
	return all, s.wrap(err)
}

// markMissedCounts makes the total incomplete if the counter failed anywhere. A sample alone does not.
func (s *Series) markMissedCounts(ctx context.Context, q querier) error {
	var missed bool
	err := q.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM compile_count WHERE series_id = ? AND missed)`, s.ID).Scan(&missed)
	if missed {
		total := s.Totals[metric.CompileInstructions]
		total.Complete = false
		s.Totals[metric.CompileInstructions] = total
	}
	return err
}
