package store

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/binary"
	"slices"

	"github.com/cespare/xxhash/v2"
)

// outcomeColumns are the deterministic fields of a Result, in the order of
// outcomeValues and outcomeFields.
const outcomeColumns = `function, status, pass, message, no_size, verdict, verdict_reason,
	input_hash, output_hash, instructions_before, instructions, blocks, loads, stores, calls, guards, heap_allocations,
	indirect_calls, retains, releases, frame_state, spills, frame_bytes, blocks_checked, blocks_reached, executed_before, executed, code_bytes`

func (r *Result) texts() [7]string {
	return [...]string{r.Function, string(r.Status), r.Pass, r.Message, r.NoSize, string(r.Check.Verdict), r.Check.Reason}
}

func (r *Result) numbers() [20]int64 {
	return [...]int64{
		int64(r.InputHash), int64(r.OutputHash), r.InstructionsBefore,
		r.Instructions, r.Blocks, r.Loads, r.Stores, r.Calls, r.Guards, r.HeapAllocations,
		r.IndirectCalls, r.Retains, r.Releases, r.FrameState,
		r.Spills, r.FrameBytes, r.Check.Blocks, r.Check.BlocksReached, r.Check.ExecutedBefore, r.Check.Executed,
	}
}

func outcomeValues(args []any, r *Result) []any {
	for _, text := range r.texts() {
		args = append(args, text)
	}
	for _, n := range r.numbers() {
		args = append(args, n)
	}
	return append(args, r.CodeBytes)
}

func outcomeFields(r *Result) []any {
	return []any{
		&r.Function, (*string)(&r.Status), &r.Pass, &r.Message, &r.NoSize, (*string)(&r.Check.Verdict), &r.Check.Reason,
		(*hash)(&r.InputHash), (*hash)(&r.OutputHash), &r.InstructionsBefore,
		&r.Instructions, &r.Blocks, &r.Loads, &r.Stores, &r.Calls, &r.Guards, &r.HeapAllocations,
		&r.IndirectCalls, &r.Retains, &r.Releases, &r.FrameState,
		&r.Spills, &r.FrameBytes, &r.Check.Blocks, &r.Check.BlocksReached, &r.Check.ExecutedBefore, &r.Check.Executed,
		&r.CodeBytes,
	}
}

// appendOutcome appends an encoding of the outcome that no other has. Changing
// it is safe, and only makes the next run store every outcome again.
func appendOutcome(buf []byte, r *Result) []byte {
	for _, text := range r.texts() {
		buf = append(binary.AppendUvarint(buf, uint64(len(text))), text...)
	}
	for _, n := range r.numbers() {
		buf = binary.AppendVarint(buf, n)
	}
	if r.CodeBytes.Valid {
		buf = binary.AppendVarint(buf, r.CodeBytes.Int64)
	}
	return buf
}

// A sample is a result on its way into the database.
type sample struct {
	*Result
	module, digest, outcome int64
}

type moduleGroup struct {
	module  string
	samples []sample
}

func groupByModule(results []Result) []moduleGroup {
	var groups []moduleGroup
	var buf []byte
	index := map[string]int{}
	for i := range results {
		r := &results[i]
		at, ok := index[r.Module]
		if !ok {
			at, index[r.Module] = len(groups), len(groups)
			groups = append(groups, moduleGroup{module: r.Module})
		}
		buf = appendOutcome(buf[:0], r)
		groups[at].samples = append(groups[at].samples, sample{Result: r, digest: int64(xxhash.Sum64(buf))})
	}
	return groups
}

// writeResults adds a sample for each result, and an outcome for each that is new.
// No id is remembered between transactions, since a prune may take any row that no sample uses.
func writeResults(ctx context.Context, tx *sql.Tx, series int64, groups []moduleGroup) error {
	if len(groups) == 0 {
		return nil
	}
	var last int64
	if err := tx.QueryRowContext(ctx, `SELECT ifnull(max(id), 0) FROM outcome`).Scan(&last); err != nil {
		return err
	}
	var all, fresh []sample
	for _, group := range groups {
		if err := group.findOutcomes(ctx, tx); err != nil {
			return err
		}
		for _, s := range group.samples {
			if s.outcome == 0 {
				last++
				s.outcome = last
				fresh = append(fresh, s)
			}
			all = append(all, s)
		}
	}
	err := insert(ctx, tx, `INSERT OR FAIL INTO outcome (id, module_id, digest, `+outcomeColumns+`)`, "", fresh,
		func(args []any, s *sample) []any {
			return outcomeValues(append(args, s.outcome, s.module, s.digest), s.Result)
		})
	if err != nil {
		return err
	}
	slices.SortFunc(all, func(a, b sample) int { return cmp.Compare(a.outcome, b.outcome) })
	return insert(ctx, tx, `INSERT OR FAIL INTO sample (series_id, outcome_id, compile_ns, part)`, "", all,
		func(args []any, s *sample) []any {
			return append(args, series, s.outcome, s.CompileNS, s.Part)
		})
}

// findOutcomes fills in the module of every sample, and the outcome of those that repeat a stored one.
func (g moduleGroup) findOutcomes(ctx context.Context, tx *sql.Tx) error {
	module, err := moduleID(ctx, tx, g.module)
	if err != nil {
		return err
	}
	for i := range g.samples {
		g.samples[i].module = module
	}
	var at, outcome int64
	return each(ctx, tx, func(rows *sql.Rows) error {
		err := rows.Scan(&at, &outcome)
		g.samples[at].outcome = outcome
		return err
	}, `SELECT wanted.key, outcome.id FROM json_each(?) AS wanted CROSS JOIN outcome ON module_id = ? AND digest = wanted.value`,
		jsonInts(len(g.samples), func(i int) int64 { return g.samples[i].digest }), module)
}

func moduleID(ctx context.Context, tx *sql.Tx, name string) (id int64, err error) {
	ctx = context.WithoutCancel(ctx)
	err = tx.QueryRowContext(ctx, `SELECT ifnull((SELECT id FROM module WHERE name = ?), 0)`, name).Scan(&id)
	if err == nil && id == 0 {
		err = tx.QueryRowContext(ctx, `INSERT INTO module (name) VALUES (?) RETURNING id`, name).Scan(&id)
	}
	return id, err
}

func writeModules(ctx context.Context, tx *sql.Tx, series int64, modules []ModuleResult) error {
	for _, m := range modules {
		module, err := moduleID(ctx, tx, m.Module)
		if err != nil {
			return err
		}
		_, err = tx.ExecContext(ctx, `INSERT INTO module_sample (series_id, module_id, compile_ns, peak_bytes, message, part)
			VALUES (?, ?, ?, ?, ?, ?)`, series, module, m.CompileNS, m.PeakBytes, m.Message, m.Part)
		if err != nil {
			return err
		}
	}
	return nil
}
