//go:build cgo

package store

import (
	"errors"
	"slices"
	"syscall"

	"github.com/mattn/go-sqlite3"
)

const haveSQLite = true

func isBusy(err error) bool { return hasCode(err, sqlite3.ErrBusy) }

func isNotDatabase(err error) bool { return hasCode(err, sqlite3.ErrNotADB) }

// isFull includes a quota, and a limit on the size of files.
func isFull(err error) bool {
	failure, ok := errors.AsType[sqlite3.Error](err)
	return ok && (failure.Code == sqlite3.ErrFull || slices.Contains([]syscall.Errno{syscall.ENOSPC, syscall.EDQUOT, syscall.EFBIG}, failure.SystemErrno))
}

func hasCode(err error, code sqlite3.ErrNo) bool {
	failure, ok := errors.AsType[sqlite3.Error](err)
	return ok && failure.Code == code
}
