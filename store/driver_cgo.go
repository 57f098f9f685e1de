//go:build cgo

package store

import (
	"errors"

	"github.com/mattn/go-sqlite3"
)

const haveSQLite = true

func isBusy(err error) bool { return hasCode(err, sqlite3.ErrBusy) }

func isNotDatabase(err error) bool { return hasCode(err, sqlite3.ErrNotADB) }

func hasCode(err error, code sqlite3.ErrNo) bool {
	failure, ok := errors.AsType[sqlite3.Error](err)
	return ok && failure.Code == code
}
