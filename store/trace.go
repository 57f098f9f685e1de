package store

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
)

// A Trace is the way that a pipeline took from an input to an output. Runs with
// the same definition of a pipeline share it, until one takes another way.
type Trace struct {
	TraceKey
	Steps []TraceStep // in the order run

	// Route is a digest of the way that costs no replay, and so tells a later run
	// whether the steps are its own too. It is 0 if it is unknown.
	Route uint32
}

// A TraceKey is the hashes of a function before and after a pipeline.
type TraceKey struct{ Input, Output uint64 }

// A TraceStep is the hash of a function after one run of a pass.
type TraceStep struct {
	Step int // an index into the pipeline's Steps; it repeats inside a fixpoint
	Hash uint64

	Instructions int64 // if it changed the hash; 0 if they are not known
}

type encodedTrace struct {
	TraceKey
	route uint32
	steps []byte
	sizes []byte
}

func (t Trace) encode() encodedTrace {
	return encodedTrace{t.TraceKey, t.Route, encodeSteps(t.Input, t.Steps), encodeSizes(t.Input, t.Steps)}
}

func (t encodedTrace) decode() ([]TraceStep, error) {
	steps, err := decodeSteps(t.Input, t.steps)
	previous, sizes := t.Input, t.sizes
	for i := range steps {
		if steps[i].Hash != previous && len(sizes) > 0 {
			size, n := binary.Uvarint(sizes)
			if n <= 0 {
				return nil, errDamagedTrace
			}
			steps[i].Instructions, sizes = int64(size), sizes[n:]
		}
		previous = steps[i].Hash
	}
	return steps, err
}

var errDamagedTrace = errors.New("a stored trace is damaged")

// encodeSizes returns nothing unless all are known.
func encodeSizes(previous uint64, steps []TraceStep) []byte {
	data := []byte{}
	for _, s := range steps {
		if s.Hash == previous {
			continue
		}
		if s.Instructions == 0 {
			return []byte{}
		}
		data, previous = binary.AppendUvarint(data, uint64(s.Instructions)), s.Hash
	}
	return data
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
			return nil, errDamagedTrace
		}
		data = data[n:]
		if head&1 == 1 {
			current, data = binary.LittleEndian.Uint64(data), data[8:]
		}
		steps = append(steps, TraceStep{Step: int(head >> 1), Hash: current})
	}
	return steps, nil
}

// traceOfRun selects the id of the trace that a run has for two hashes. Its parameters ?2 and ?3 are the run and the pipeline's name.
func traceOfRun(input, output string) string {
	return `(SELECT id FROM trace WHERE definition_id = (SELECT definition_id FROM pipeline WHERE run_id = ?2 AND name = ?3)
		AND input_hash = ` + input + ` AND output_hash = ` + output + ` AND since_run <= ?2 ORDER BY since_run DESC LIMIT 1)`
}

// A storedTrace is the row that a run has for one of a list of keys.
type storedTrace struct {
	encodedTrace
	at int // in the list
	id int64
}

func findTraces(ctx context.Context, q querier, run int64, pipeline string, n int, key func(int) TraceKey) ([]storedTrace, error) {
	pairs := make([][2]int64, n)
	for i := range pairs {
		pairs[i] = [2]int64{int64(key(i).Input), int64(key(i).Output)}
	}
	list, _ := json.Marshal(pairs) // numbers always encode
	return collect(ctx, q, func(t *storedTrace) []any { return []any{&t.at, &t.id, &t.route, &t.steps, &t.sizes} },
		`SELECT wanted.key, trace.id, route, steps, sizes FROM json_each(?1) AS wanted
		CROSS JOIN trace ON trace.id = `+traceOfRun(`wanted.value ->> 0`, `wanted.value ->> 1`), string(list), run, pipeline)
}

// writeTraces gives a run its traces, and leaves every other run with those that it has.
func writeTraces(ctx context.Context, tx *sql.Tx, run int64, to target, traces []encodedTrace) error {
	if len(traces) == 0 {
		return nil
	}
	stored, err := findTraces(ctx, tx, run, to.pipeline, len(traces), func(i int) TraceKey { return traces[i].TraceKey })
	if err != nil {
		return err
	}
	var replaced, rerouted []storedTrace
	inherited := make([]bool, len(traces))
	for _, old := range stored {
		t := traces[old.at]
		inherited[old.at] = bytes.Equal(old.steps, t.steps) && (len(t.sizes) == 0 || bytes.Equal(old.sizes, t.sizes))
		if !inherited[old.at] {
			replaced = append(replaced, old)
		} else if t.route != old.route && t.route != 0 {
			old.route = t.route
			rerouted = append(rerouted, old)
		}
	}
	if err := errors.Join(reroute(ctx, tx, rerouted), handOn(ctx, tx, run, replaced)); err != nil {
		return err
	}
	var own []encodedTrace
	for i, t := range traces {
		if !inherited[i] {
			own = append(own, t)
		}
	}
	return insert(ctx, tx, `INSERT OR REPLACE INTO trace (definition_id, input_hash, output_hash, since_run, route, steps, sizes)`, "", own,
		func(args []any, t *encodedTrace) []any {
			return append(args, to.definition, int64(t.Input), int64(t.Output), run, t.route, t.steps, t.sizes)
		})
}

// reroute spares the next run a replay that would only find the same steps.
func reroute(ctx context.Context, tx *sql.Tx, traces []storedTrace) error {
	return insert(ctx, tx, `WITH changed (id, route) AS (`, `) UPDATE trace SET route = changed.route FROM changed WHERE changed.id = trace.id`, traces,
		func(args []any, t *storedTrace) []any { return append(args, t.id, t.route) })
}

// handOn keeps traces for the runs that began after one which is about to replace them.
func handOn(ctx context.Context, tx *sql.Tx, run int64, traces []storedTrace) error {
	_, err := tx.ExecContext(ctx, `INSERT OR IGNORE INTO trace (definition_id, input_hash, output_hash, since_run, route, steps, sizes)
		SELECT definition_id, input_hash, output_hash, ?1 + 1, route, steps, sizes FROM trace
		WHERE id IN (SELECT value FROM json_each(?2)) AND EXISTS (SELECT 1 FROM run WHERE id > ?1)`,
		run, jsonInts(len(traces), func(i int) int64 { return traces[i].id }))
	return err
}

// Routes returns, for each key, the route of the trace that the run has under one
// of its pipelines if it adds none, or 0. It is one query and waits for no writer.
// A trace that was added a moment ago may be missed; adding it again is harmless.
func (w *Writer) Routes(ctx context.Context, pipeline string, keys []TraceKey) ([]uint32, error) {
	stored, err := findTraces(ctx, w.store.db, w.run.ID, pipeline, len(keys), func(i int) TraceKey { return keys[i] })
	if err != nil {
		return nil, w.store.wrap(err)
	}
	routes := make([]uint32, len(keys))
	for _, t := range stored {
		routes[t.at] = t.route
	}
	return routes, nil
}

// Trace returns the steps that the pipeline of a series took, or an error that matches [ErrNotFound].
func (s *Store) Trace(ctx context.Context, series Series, key TraceKey) ([]TraceStep, error) {
	t := encodedTrace{TraceKey: key}
	err := s.db.QueryRowContext(ctx, `SELECT steps, sizes FROM trace WHERE id = `+traceOfRun("?1", "?4"),
		int64(key.Input), series.RunID, series.Pipeline, int64(key.Output)).Scan(&t.steps, &t.sizes)
	if errors.Is(err, sql.ErrNoRows) {
		err = fmt.Errorf("trace from %016x to %016x: %w", key.Input, key.Output, ErrNotFound)
	}
	if err != nil {
		return nil, s.wrap(err)
	}
	steps, err := t.decode()
	return steps, s.wrap(err)
}
