package store

import (
	"context"

	"github.com/optbench/optbench/internal/metric"
)

// A Series is one workload under one pipeline in one finished run.
type Series struct {
	ID, RunID          int64
	Workload, Pipeline string
	Pruned             bool // as its run is

	SampleShare float64 // of the workload, whose compile instructions valgrind counted; 0 if it did not count
	Program     uint64  // a digest of the program that was linked and ran rightly; 0 if none did

	Tally
	Totals map[metric.Key]Total
}

// A Tally says how the functions of a series fared. All but the first two fields leave out those that failed.
type Tally struct {
	Functions int64 // of any status
	Failed    int64
	Removed   int64

	InstructionsBefore int64

	Checked, Inconclusive        int64 // functions that behaved the same, and that got no verdict
	BlocksChecked, BlocksReached int64
	ExecutedBefore               int64
}

// OK returns how many functions have that status.
func (t Tally) OK() int64 { return t.Functions - t.Failed - t.Removed }

// A Total is one metric of a series. It leaves out the functions that failed, so
// two totals are comparable only if both are complete.
type Total struct {
	Value     int64
	Measured  bool  // if not, it was looked for and nothing had it
	Functions int64 // that have a value of their own
	Modules   int64 // that have one as a whole
	Complete  bool  // no file was skipped, and no function failed or lacks it
}

// Value returns a total, if it was measured.
func (s Series) Value(key metric.Key) (int64, bool) {
	total := s.Totals[key]
	return total.Value, total.Measured
}

// Incomplete reports whether a metric was looked for, and its total lacks something.
func (s Series) Incomplete(key metric.Key) bool {
	total, sought := s.Totals[key]
	return sought && !total.Complete
}

// Unsized returns how many functions are ok, and got no size from the run's code generator.
func (s Series) Unsized() int64 {
	if total, sought := s.Totals[metric.CodeBytes]; sought {
		return s.OK() - total.Functions
	}
	return 0
}

const tallyColumns = `functions, failed, removed, instructions_before, checked, inconclusive, blocks_checked, blocks_reached, executed_before`

func (t *Tally) fields() []any {
	return []any{&t.Functions, &t.Failed, &t.Removed, &t.InstructionsBefore, &t.Checked, &t.Inconclusive, &t.BlocksChecked, &t.BlocksReached, &t.ExecutedBefore}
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
	const finished = `series JOIN tally ON tally.series_id = series.id JOIN run ON run.id = run_id`
	all, err := collect(ctx, s.db,
		func(s *Series) []any {
			return append([]any{&s.ID, &s.RunID, &s.Workload, &s.Pipeline, &s.Pruned, &s.SampleShare, (*hash)(&s.Program)}, s.fields()...)
		},
		`SELECT series.id, run_id, workload, pipeline, pruned, sample_share, program_hash, `+tallyColumns+` FROM `+finished+` WHERE `+where+` ORDER BY run_id, series.id`, args...)
	if err == nil {
		err = readTotals(ctx, s.db, all)
	}
	return all, s.wrap(err)
}
