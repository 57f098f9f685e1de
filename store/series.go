package store

import (
	"context"
	"database/sql"
	"fmt"
)

// A Series is one workload under one pipeline in one finished run.
type Series struct {
	ID, RunID          int64
	Workload, Pipeline string
	Totals
	Pruned bool // as its run is
}

// Totals add up a series. The first four fields count functions. The others
// leave out the functions that failed, so totals with different failures are
// not comparable; [Store.Pair] gives ones that are.
type Totals struct {
	Functions int64 // of any status
	Failed    int64
	Removed   int64
	Unsized   int64 // ok, but without code bytes

	InstructionsBefore int64
	Counts
	CodeBytes          sql.NullInt64 // null if no function has a size
	Spills, FrameBytes int64

	Checked, Inconclusive        int64 // functions that behaved the same, and that got no verdict
	BlocksChecked, BlocksReached int64
	ExecutedBefore, Executed     int64

	CompileNS sql.NullInt64 // of functions, or of modules for a command
	CodegenNS sql.NullInt64
	PeakBytes sql.NullInt64 // a command's greatest over the modules
}

const totalColumns = `functions, failed, removed, unsized, instructions_before,
	instructions, blocks, loads, stores, calls, guards, heap_allocations,
	indirect_calls, retains, releases, frame_state, code_bytes, spills, frame_bytes,
	checked, inconclusive, blocks_checked, blocks_reached, executed_before, executed, compile_ns, peak_bytes`

func (t *Totals) fields() []any {
	return []any{
		&t.Functions, &t.Failed, &t.Removed, &t.Unsized, &t.InstructionsBefore,
		&t.Instructions, &t.Blocks, &t.Loads, &t.Stores, &t.Calls, &t.Guards, &t.HeapAllocations,
		&t.IndirectCalls, &t.Retains, &t.Releases, &t.FrameState, &t.CodeBytes, &t.Spills, &t.FrameBytes,
		&t.Checked, &t.Inconclusive, &t.BlocksChecked, &t.BlocksReached, &t.ExecutedBefore, &t.Executed,
		&t.CompileNS, &t.PeakBytes,
	}
}

// detail joins the samples of the series ?1 to their outcomes.
const detail = `sample CROSS JOIN outcome ON series_id = ?1 AND outcome.id = outcome_id`

// addUp computes the totals of a series from its stored rows, which takes no write lock.
func addUp(ctx context.Context, q querier, s *Series) error {
	err := q.QueryRowContext(ctx, `
		SELECT count(*), 0, ifnull(sum(status = 'removed'), 0), ifnull(sum(status = 'ok' AND code_bytes IS NULL), 0),
			ifnull(sum(instructions_before), 0), ifnull(sum(instructions), 0), ifnull(sum(blocks), 0),
			ifnull(sum(loads), 0), ifnull(sum(stores), 0), ifnull(sum(calls), 0), ifnull(sum(guards), 0),
			ifnull(sum(heap_allocations), 0), ifnull(sum(indirect_calls), 0), ifnull(sum(retains), 0), ifnull(sum(releases), 0),
			ifnull(sum(frame_state), 0), sum(code_bytes), ifnull(sum(spills), 0), ifnull(sum(frame_bytes), 0),
			ifnull(sum(verdict = 'same'), 0), ifnull(sum(verdict = 'inconclusive'), 0),
			ifnull(sum(blocks_checked), 0), ifnull(sum(blocks_reached), 0), ifnull(sum(executed_before), 0), ifnull(sum(executed), 0),
			ifnull(sum(compile_ns), (SELECT sum(compile_ns) FROM module_sample WHERE series_id = ?1)),
			(SELECT max(peak_bytes) FROM module_sample WHERE series_id = ?1)
		FROM `+detail+` WHERE status IN ('ok', 'removed')`, s.ID).Scan(s.fields()...)
	if err != nil {
		return err
	}
	sound := s.Functions
	var distinct int64
	err = q.QueryRowContext(ctx, `SELECT (SELECT count(*) FROM sample WHERE series_id = ?1), count(*)
		FROM (SELECT DISTINCT module_id, function FROM `+detail+`)`, s.ID).Scan(&s.Functions, &distinct)
	if err == nil && distinct != s.Functions {
		err = fmt.Errorf("a series has %d results for %d functions", s.Functions, distinct)
	}
	s.Failed = s.Functions - sound
	return err
}

func writeTotals(ctx context.Context, tx *sql.Tx, all []Series) error {
	return insert(ctx, tx, `INSERT INTO total (series_id, `+totalColumns+`)`, "", all,
		func(args []any, s *Series) []any { return append(append(args, s.ID), s.fields()...) })
}

// Series returns the series of a finished run, in the order of its workloads and then of its pipelines.
func (s *Store) Series(ctx context.Context, run int64) ([]Series, error) {
	return s.series(ctx, `run_id = ?`, run)
}

// History returns the series of every run of [Store.Runs], by run. It reads no result of any function.
func (s *Store) History(ctx context.Context) ([]Series, error) {
	return s.series(ctx, `shards = 0`)
}

func (s *Store) series(ctx context.Context, where string, args ...any) ([]Series, error) {
	all, err := collect(ctx, s.db,
		func(s *Series) []any {
			return append([]any{&s.ID, &s.RunID, &s.Workload, &s.Pipeline, &s.Pruned, &s.CodegenNS}, s.fields()...)
		},
		`SELECT series.id, run_id, workload, pipeline, pruned, codegen_ns, `+totalColumns+`
		FROM series JOIN total ON series_id = series.id JOIN run ON run.id = run_id WHERE `+where+` ORDER BY run_id, series.id`, args...)
	return all, s.wrap(err)
}
