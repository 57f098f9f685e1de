package store

import (
	"context"
	"database/sql"
	"encoding/binary"
	"errors"
	"fmt"
)

// A Trace is the way that a pipeline took from an input to an output. It is
// stored once for each definition of a pipeline, whatever the run or the name.
type Trace struct {
	TraceKey
	Steps []TraceStep // in the order run
}

// A TraceKey is the hashes of a function before and after a pipeline.
type TraceKey struct{ Input, Output uint64 }

// A TraceStep is the hash of a function after one run of a pass.
type TraceStep struct {
	Step int // an index into the pipeline's Steps; it repeats inside a fixpoint
	Hash uint64
}

type encodedTrace struct {
	TraceKey
	steps []byte
}

// encodeSteps spends one byte on a pass that changed nothing: each step is a
// varint of its index and a bit that says whether a new hash follows.
func encodeSteps(previous uint64, steps []TraceStep) []byte {
	data := []byte{}
	for _, s := range steps {
		if s.Hash == previous {
			data = binary.AppendUvarint(data, uint64(s.Step)<<1)
			continue
		}
		data = binary.LittleEndian.AppendUint64(binary.AppendUvarint(data, uint64(s.Step)<<1|1), s.Hash)
		previous = s.Hash
	}
	return data
}

func decodeSteps(current uint64, data []byte) ([]TraceStep, error) {
	var steps []TraceStep
	for len(data) > 0 {
		head, n := binary.Uvarint(data)
		if n <= 0 || head&1 == 1 && len(data) < n+8 {
			return nil, errors.New("a stored trace is damaged")
		}
		data = data[n:]
		if head&1 == 1 {
			current, data = binary.LittleEndian.Uint64(data), data[8:]
		}
		steps = append(steps, TraceStep{Step: int(head >> 1), Hash: current})
	}
	return steps, nil
}

func writeTraces(ctx context.Context, tx *sql.Tx, definition int64, traces []encodedTrace) error {
	return insert(ctx, tx, `INSERT OR IGNORE INTO trace (definition_id, input_hash, output_hash, steps)`, "", traces,
		func(args []any, t *encodedTrace) []any {
			return append(args, definition, int64(t.Input), int64(t.Output), t.steps)
		})
}

// HasTraces reports, for each key, whether its trace under one of the run's
// pipelines is stored already. It is one query and waits for no writer. A trace
// that was added a moment ago may be reported missing; adding it again is harmless.
func (w *Writer) HasTraces(ctx context.Context, pipeline string, keys []TraceKey) ([]bool, error) {
	definition, ok := w.definitions[pipeline]
	if !ok {
		return nil, fmt.Errorf("run %d has no pipeline %q", w.run.ID, pipeline)
	}
	has := make([]bool, len(keys))
	var at int64
	var output hash
	err := each(ctx, w.store.db, func(rows *sql.Rows) error {
		err := rows.Scan(&at, &output)
		has[at] = has[at] || keys[at].Output == uint64(output)
		return err
	}, `SELECT wanted.key, output_hash FROM json_each(?) AS wanted CROSS JOIN trace ON definition_id = ? AND input_hash = wanted.value`,
		jsonInts(len(keys), func(i int) int64 { return int64(keys[i].Input) }), definition)
	return has, w.store.wrap(err)
}

// Trace returns the steps that the pipeline of a series took, or an error that matches [ErrNotFound].
func (s *Store) Trace(ctx context.Context, series Series, key TraceKey) ([]TraceStep, error) {
	var data []byte
	err := s.db.QueryRowContext(ctx, `SELECT steps FROM pipeline CROSS JOIN trace USING (definition_id)
		WHERE run_id = ? AND name = ? AND input_hash = ? AND output_hash = ?`,
		series.RunID, series.Pipeline, int64(key.Input), int64(key.Output)).Scan(&data)
	if errors.Is(err, sql.ErrNoRows) {
		err = fmt.Errorf("trace from %016x to %016x: %w", key.Input, key.Output, ErrNotFound)
	}
	if err != nil {
		return nil, s.wrap(err)
	}
	steps, err := decodeSteps(key.Input, data)
	return steps, s.wrap(err)
}
