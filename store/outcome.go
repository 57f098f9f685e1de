package store

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/binary"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/optbench/optbench/internal/metric"
)

// outcomeColumns are the deterministic fields of a Result but for its values,
// in the order of [Result.texts], [Result.numbers] and [outcomeFields].
const outcomeColumns = `function, status, pass, message, no_size, verdict, verdict_reason,
	input_hash, output_hash, instructions_before, blocks_checked, blocks_reached, executed_before`

func (r *Result) texts() [7]string {
	return [...]string{r.Function, string(r.Status), r.Pass, r.Message, r.NoSize, string(r.Check.Verdict), r.Check.Reason}
}

func (r *Result) numbers() [6]int64 {
	return [...]int64{int64(r.InputHash), int64(r.OutputHash), r.InstructionsBefore, r.Check.Blocks, r.Check.BlocksReached, r.Check.ExecutedBefore}
}

func outcomeFields(r *Result) []any {
	return []any{
		&r.Function, (*string)(&r.Status), &r.Pass, &r.Message, &r.NoSize, (*string)(&r.Check.Verdict), &r.Check.Reason,
		(*hash)(&r.InputHash), (*hash)(&r.OutputHash), &r.InstructionsBefore, &r.Check.Blocks, &r.Check.BlocksReached, &r.Check.ExecutedBefore,
	}
}

// A sample is a result on its way into the database.
type sample struct {
	Result // without its values
	values packedValues

	instructions, codeBytes, compileNS sql.NullInt64 // the values that have columns, for the public views

	module, digest, outcome int64
}

func newSample(r Result, packer *valuePacker) sample {
	s := sample{
		Result: r, values: packer.pack(r.Values, metric.CompileTime), instructions: nullable(r.Values, metric.Instructions),
		codeBytes: nullable(r.Values, metric.CodeBytes), compileNS: nullable(r.Values, metric.CompileTime),
	}
	s.Values = nil
	return s
}

// appendOutcome appends an encoding of the outcome that no other has. Changing
// it is safe, and only makes the next run store every outcome again.
func (s *sample) appendOutcome(buf []byte) []byte {
	for _, text := range s.texts() {
		buf = binary.AppendUvarint(buf, uint64(len(text)))
		buf = append(buf, text...)
	}
	for _, n := range s.numbers() {
		buf = binary.AppendVarint(buf, n)
	}
	buf = append(buf, s.values.keys...)
	return append(buf, s.values.numbers...)
}

type moduleGroup struct {
	module  string
	samples []*sample
}

// groupByModule also gives each sample its digest.
func groupByModule(samples []sample) []moduleGroup {
	var groups []moduleGroup
	var buf []byte
	index := map[string]int{}
	for i := range samples {
		s := &samples[i]
		buf = s.appendOutcome(buf[:0])
		s.digest = int64(xxhash.Sum64(buf))
		if _, seen := index[s.Module]; !seen {
			index[s.Module] = len(groups)
			groups = append(groups, moduleGroup{module: s.Module})
		}
		group := &groups[index[s.Module]]
		group.samples = append(group.samples, s)
	}
	return groups
}

// writeResults adds a sample for each result, and an outcome for each that is new.
// No id is remembered between transactions, since a prune may take any row that no sample uses.
func writeResults(ctx context.Context, tx *sql.Tx, series int64, groups []moduleGroup) error {
	var all []*sample
	for _, group := range groups {
		if err := group.findOutcomes(ctx, tx); err != nil {
			return err
		}
		all = append(all, group.samples...)
	}
	if err := writeNewOutcomes(ctx, tx, all); err != nil {
		return err
	}
	slices.SortFunc(all, func(a, b *sample) int { return cmp.Compare(a.outcome, b.outcome) })
	return insert(ctx, tx, `INSERT OR FAIL INTO sample (series_id, outcome_id, compile_ns, part)`, "", all,
		func(args []any, s **sample) []any {
			return append(args, series, (*s).outcome, (*s).compileNS, (*s).Part)
		})
}

// writeNewOutcomes gives an outcome to each sample that has none.
func writeNewOutcomes(ctx context.Context, tx *sql.Tx, samples []*sample) error {
	type row struct {
		*sample
		metrics string
	}
	var rows []row
	lists := listIDs{}
	for _, s := range samples {
		if s.outcome != 0 {
			continue
		}
		metrics, err := lists.column(ctx, tx, s.values)
		if err != nil {
			return err
		}
		rows = append(rows, row{s, metrics})
	}
	if len(rows) == 0 {
		return nil
	}

	var last int64
	if err := tx.QueryRowContext(ctx, `SELECT ifnull(max(id), 0) FROM outcome`).Scan(&last); err != nil {
		return err
	}
	for i, r := range rows {
		r.outcome = last + 1 + int64(i)
	}
	return insert(ctx, tx, `INSERT OR FAIL INTO outcome (id, module_id, digest, instructions, code_bytes, metrics, `+outcomeColumns+`)`, "", rows,
		func(args []any, r *row) []any {
			args = append(args, r.outcome, r.module, r.digest, r.instructions, r.codeBytes, r.metrics)
			for _, text := range r.texts() {
				args = append(args, text)
			}
			for _, n := range r.numbers() {
				args = append(args, n)
			}
			return args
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

// A moduleSample is a module's result on its way into the database.
type moduleSample struct {
	ModuleResult // without its values
	values       packedValues
}

func writeModules(ctx context.Context, tx *sql.Tx, series int64, modules []moduleSample) error {
	lists := listIDs{}
	for _, m := range modules {
		module, err := moduleID(ctx, tx, m.Module)
		if err != nil {
			return err
		}
		metrics, err := lists.column(ctx, tx, m.values)
		if err != nil {
			return err
		}
		_, err = tx.ExecContext(ctx, `INSERT INTO module_sample (series_id, module_id, metrics, message, part, input_hash, is_empty, reading) VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
			series, module, metrics, m.Message, m.Part, int64(m.InputHash), m.Empty, int64(m.Reading))
		if err != nil {
			return err
		}
	}
	return nil
}
