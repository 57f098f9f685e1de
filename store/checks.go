package store

import (
	"context"
	"database/sql"
	"encoding/json"
)

// A CheckKey is all that a verdict of the behaviour checker depends on.
type CheckKey struct {
	Input, Output uint64 // the hashes of the two functions
	Checker       int    // its version
	Scope         uint64 // a digest of whatever else the checker could see
}

// A CachedCheck is a verdict that later runs need not reach again. It outlives
// the run that added it, even one that is discarded.
type CachedCheck struct {
	CheckKey
	Check
	Executed int64 // instructions, by the output
}

const checkColumns = `input_hash, output_hash, checker, scope, verdict, reason, blocks, blocks_reached, executed_before, executed`

func checkFields(c *CachedCheck) []any {
	return []any{
		(*hash)(&c.Input), (*hash)(&c.Output), &c.Checker, (*hash)(&c.Scope),
		(*string)(&c.Verdict), &c.Reason, &c.Blocks, &c.BlocksReached, &c.ExecutedBefore, &c.Executed,
	}
}

func writeChecks(ctx context.Context, tx *sql.Tx, checks []CachedCheck) error {
	return insert(ctx, tx, `INSERT OR IGNORE INTO verdict (`+checkColumns+`)`, "", checks,
		func(args []any, c *CachedCheck) []any {
			return append(args, int64(c.Input), int64(c.Output), c.Checker, int64(c.Scope),
				string(c.Verdict), c.Reason, c.Blocks, c.BlocksReached, c.ExecutedBefore, c.Executed)
		})
}

// CachedChecks returns the stored verdict for each key, or else one that is
// [Unchecked]. Like [Writer.Routes], it may miss what was added a moment ago.
func (w *Writer) CachedChecks(ctx context.Context, keys []CheckKey) ([]CachedCheck, error) {
	rows := make([][4]int64, len(keys))
	for i, key := range keys {
		rows[i] = [4]int64{int64(key.Input), int64(key.Output), int64(key.Checker), int64(key.Scope)}
	}
	wanted, err := json.Marshal(rows)
	if err != nil {
		return nil, err
	}
	checks := make([]CachedCheck, len(keys))
	var at int64
	var c CachedCheck
	into := []any{&at, (*string)(&c.Verdict), &c.Reason, &c.Blocks, &c.BlocksReached, &c.ExecutedBefore, &c.Executed}
	err = each(ctx, w.store.db, func(rows *sql.Rows) error {
		err := rows.Scan(into...)
		c.CheckKey = keys[at]
		checks[at] = c
		return err
	}, `SELECT wanted.key, verdict, reason, blocks, blocks_reached, executed_before, executed
		FROM json_each(?) AS wanted CROSS JOIN verdict
		ON input_hash = value ->> 0 AND output_hash = value ->> 1 AND checker = value ->> 2 AND scope = value ->> 3`, string(wanted))
	return checks, w.store.wrap(err)
}
