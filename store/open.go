package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/optbench/optbench/internal/claim"
	"github.com/optbench/optbench/internal/metric"
)

// FileName is the name of the database in a results folder.
const FileName = "optbench.db"

// Reasons that a database is refused. Its file is then left as it was.
var (
	errForeign = errors.New("not an optbench database")
	errNewer   = errors.New("written by a newer optbench")
)

// idleConnections spares the jobs of a run, which all ask what is stored, from opening one for each query.
const idleConnections = 8

// A Store is an open database. It is safe for concurrent use.
type Store struct {
	db      *sql.DB
	path    string
	version int

	upgraded *claim.Claim // the folder of a copy that is read in its place, if any

	mu    sync.Mutex
	lists map[string][]metric.Key // those of the table metric_list that have been read
}

// Available returns an error if this program was built without SQLite. Call it
// before long work whose results are to be stored.
func Available() error {
	if haveSQLite {
		return nil
	}
	return errors.New("this optbench was built without cgo, and SQLite needs it: " +
		"install a C compiler (gcc or clang) and build again with CGO_ENABLED=1")
}

// Open opens the database at path, creating it and its folder if need be, and
// brings its schema up to date.
func Open(ctx context.Context, path string) (*Store, error) {
	return open(ctx, path, migrations())
}

// OpenExisting is like [Open], but where there is no database it creates
// nothing, and returns an error that matches [fs.ErrNotExist]. One that may
// not be written is opened for reading.
func OpenExisting(ctx context.Context, path string) (*Store, error) {
	if err := Available(); err != nil {
		return nil, err
	}
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("database %s: %w", path, fs.ErrNotExist)
	}
	if isWritable(path) {
		return Open(ctx, path)
	}
	s := &Store{path: path, version: len(migrations())}
	if _, err := s.openReadOnly(ctx); err != nil {
		return nil, s.wrap(err)
	}
	return s, nil
}

// Close closes the database.
func (s *Store) Close() error {
	if s.upgraded != nil {
		defer s.upgraded.Remove()
	}
	return s.db.Close()
}

func open(ctx context.Context, path string, steps []string) (*Store, error) {
	if err := Available(); err != nil {
		return nil, err
	}
	s := &Store{path: path, version: len(steps)}
	if err := s.vet(ctx); err != nil {
		return nil, s.wrap(err)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, s.wrap(err)
	}
	var err error
	if s.db, err = connect(path, "_txlock=immediate&_foreign_keys=1&_synchronous=NORMAL&_cache_size=-16384"); err != nil {
		return nil, s.wrap(err)
	}
	s.db.SetMaxIdleConns(idleConnections)
	if err := whileBusy(ctx, func() error { return s.migrate(ctx, steps) }); err != nil {
		return nil, s.wrap(errors.Join(err, s.db.Close()))
	}
	return s, nil
}

// wrap names the database in an error.
func (s *Store) wrap(err error) error {
	if err == nil {
		return nil
	}
	if isFull(err) {
		return fmt.Errorf("database %s: there is no room to write, but what was stored is safe: %w", s.path, err)
	}
	return fmt.Errorf("database %s: %w", s.path, err)
}

func connect(path, options string) (*sql.DB, error) {
	abs, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	uri := url.URL{
		Scheme:   "file",
		Path:     "/" + strings.TrimPrefix(filepath.ToSlash(abs), "/"),
		RawQuery: fmt.Sprintf("%s&_busy_timeout=%d", options, busyTimeout.Milliseconds()),
	}
	return sql.Open("sqlite3", uri.String())
}

// vet refuses a foreign or newer file before it is opened for writing, which
// alone could roll back its journal or fold in its write-ahead log.
func (s *Store) vet(ctx context.Context) error {
	const smallestPage = 512
	info, err := os.Stat(s.path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case !info.Mode().IsRegular(), info.Size() > 0 && info.Size() < smallestPage:
		return errForeign
	}
	if err := s.peek(ctx, "mode=ro&immutable=1"); err != nil {
		return err
	}
	if log, err := os.Stat(s.path + "-wal"); err == nil && log.Size() > 0 {
		return s.peek(ctx, "mode=ro") // a migration may have got no further than the log
	}
	return nil
}

// peek reads the header through SQLite, because closing a descriptor of our own
// would drop the locks of every connection in this process. Other errors than a
// refusal may come of reading in the middle of a write, and are left for the
// real connection to meet.
func (s *Store) peek(ctx context.Context, options string) error {
	db, err := connect(s.path, options)
	if err != nil {
		return err
	}
	_, err = s.storedVersion(ctx, db)
	if errors.Is(err, errForeign) || errors.Is(err, errNewer) {
		return errors.Join(err, db.Close())
	}
	return db.Close()
}
