package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"

	"github.com/optbench/optbench/internal/claim"
)

// isWritable includes the folder, where SQLite keeps its log.
func isWritable(path string) bool {
	resolved, err := filepath.EvalSymlinks(path)
	return err == nil && unix.Access(resolved, unix.W_OK) == nil && unix.Access(filepath.Dir(resolved), unix.W_OK) == nil
}

// openReadOnly leaves no trace. Even a read-only connection creates a log and its
// index, and so fails in a read-only folder. Without a log there is no need for
// them, but then the file is read without locks, and frozen says that it must not change.
func (s *Store) openReadOnly(ctx context.Context) (frozen bool, err error) {
	if err := s.vet(ctx); err != nil {
		return false, err
	}
	resolved, err := filepath.EvalSymlinks(s.path)
	if err != nil {
		return false, err
	}
	options := "mode=ro"
	if _, err := os.Stat(resolved + "-wal"); errors.Is(err, fs.ErrNotExist) {
		options, frozen = "mode=ro&immutable=1", true
	}
	if s.db, err = connect(s.path, options); err != nil {
		return false, err
	}

	version, err := s.storedVersion(ctx, s.db)
	switch {
	case err != nil:
	case version == 0:
		err = errors.New("it holds no runs")
	case version < s.version:
		err = s.useUpgradedCopy(ctx)
	}
	if err != nil {
		err = errors.Join(err, s.Close())
		s.db = nil
	}
	return frozen, err
}

// useUpgradedCopy reads, in place of a database of an earlier release, a temporary copy with today's schema.
func (s *Store) useUpgradedCopy(ctx context.Context) (err error) {
	if s.upgraded, err = claim.TempDir(); err != nil {
		return err
	}
	path := filepath.Join(s.upgraded.Path(), FileName)
	if _, err := s.db.ExecContext(ctx, `VACUUM INTO ?`, path); err != nil {
		return fmt.Errorf("copying it to upgrade it: %w", err)
	}
	upgraded, err := Open(ctx, path)
	if err != nil {
		return err
	}
	original := s.db
	s.db = upgraded.db
	return original.Close()
}
