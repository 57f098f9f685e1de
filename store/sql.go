package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	// busyTimeout is how long SQLite itself waits for a lock. It cannot be
	// interrupted meanwhile, so the wait is short and whileBusy repeats it.
	busyTimeout = time.Second
	patience    = 5 * time.Minute
)

type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

// whileBusy repeats try for as long as another connection's lock defeats it.
func whileBusy(ctx context.Context, try func() error) error {
	for start := time.Now(); ; {
		err := try()
		if !isBusy(err) {
			return err
		}
		if time.Since(start) > patience {
			return fmt.Errorf("another process has held it for %v: %w", patience, err)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(5 * time.Millisecond):
		}
	}
}

// transact runs body under the write lock.
func (s *Store) transact(ctx context.Context, body func(*sql.Tx) error) error {
	var tx *sql.Tx
	err := whileBusy(ctx, func() (err error) {
		tx, err = s.db.BeginTx(ctx, nil)
		return err
	})
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // nothing to undo after a commit
	if err := body(tx); err != nil {
		return err
	}
	return tx.Commit()
}

// write is transact, unless a newer optbench has upgraded the database since it was opened.
func (s *Store) write(ctx context.Context, body func(*sql.Tx) error) error {
	return s.wrap(s.transact(ctx, func(tx *sql.Tx) error {
		if _, err := s.storedVersion(ctx, tx); err != nil {
			return err
		}
		return body(tx)
	}))
}

// exec is a write of statements that return nothing.
func (s *Store) exec(ctx context.Context, statements string, args ...any) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, statements, args...)
		return err
	})
}

// each calls visit on every row of a query.
func each(ctx context.Context, q querier, visit func(*sql.Rows) error, query string, args ...any) (err error) {
	// The driver starts a goroutine for every row if the context can be cancelled.
	rows, err := q.QueryContext(context.WithoutCancel(ctx), query, args...)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, rows.Close()) }()
	for ctx.Err() == nil && rows.Next() {
		if err := visit(rows); err != nil {
			return err
		}
	}
	return errors.Join(ctx.Err(), rows.Err())
}

// collect returns the rows of a query, each scanned into the fields of a T.
func collect[T any](ctx context.Context, q querier, fields func(*T) []any, query string, args ...any) ([]T, error) {
	var all []T
	var row T
	into := fields(&row)
	err := each(ctx, q, func(rows *sql.Rows) error {
		err := rows.Scan(into...)
		all = append(all, row)
		return err
	}, query, args...)
	return all, err
}

// insert adds rows, many to a statement, which saves most of the cost of a call into C.
// head runs up to VALUES, tail follows the rows, and values appends one row's values.
func insert[T any](ctx context.Context, tx *sql.Tx, head, tail string, rows []T, values func([]any, *T) []any) error {
	const rowsPerStatement = 64
	var statement *sql.Stmt // closed with tx
	var args []any
	prepared := 0
	for chunk := range slices.Chunk(rows, rowsPerStatement) {
		args = args[:0]
		for i := range chunk {
			args = values(args, &chunk[i])
		}
		if len(chunk) != prepared {
			row := ",(?" + strings.Repeat(",?", len(args)/len(chunk)-1) + ")"
			var err error
			if statement, err = tx.PrepareContext(ctx, head+" VALUES "+strings.Repeat(row, len(chunk))[1:]+" "+tail); err != nil {
				return err
			}
			prepared = len(chunk)
		}
		if _, err := statement.ExecContext(context.WithoutCancel(ctx), args...); err != nil {
			return err
		}
	}
	return nil
}

// jsonInts spells n numbers as a JSON array, to pass a list to json_each as one parameter.
func jsonInts(n int, at func(int) int64) string {
	text := append(make([]byte, 0, 21*n+2), '[')
	for i := range n {
		if i > 0 {
			text = append(text, ',')
		}
		text = strconv.AppendInt(text, at(i), 10)
	}
	return string(append(text, ']'))
}

// A hash scans the signed INTEGER that holds a uint64.
type hash uint64

func (h *hash) Scan(value any) error {
	n, ok := value.(int64)
	if !ok {
		return fmt.Errorf("a hash is stored as %T", value)
	}
	*h = hash(n)
	return nil
}
