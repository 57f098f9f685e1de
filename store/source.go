package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// A source is a database that a merge reads.
type source struct {
	*Store
	file   fs.FileInfo
	named  bool // by the caller; the destination is a source of shards in any case
	own    bool // it is the destination
	frozen bool // it is read without locks, so it must not change
	shared bool // what belongs to no run has been copied
}

// openSources returns each database once. They must be closed even if there is an error.
func (s *Store) openSources(ctx context.Context, paths []string) (sources []*source, err error) {
	own, err := os.Stat(s.path)
	if err != nil {
		return nil, s.wrap(err)
	}
	sources = []*source{{Store: s, file: own, own: true}}
	for _, path := range paths {
		file, err := os.Stat(path)
		if err != nil {
			return sources, err
		}
		if at := slices.IndexFunc(sources, func(from *source) bool { return os.SameFile(from.file, file) }); at >= 0 {
			sources[at].named = true
			continue
		}
		from := &source{Store: &Store{path: path, version: s.version}, file: file, named: true}
		sources = append(sources, from)
		if err := from.open(ctx); err != nil {
			return sources, from.wrap(err)
		}
	}
	return append(sources[1:], sources[0]), nil // so that a shard which is in two places counts as named
}

// open leaves no trace. Even a read-only connection creates a log and its index,
// and so fails in a read-only folder; without a log, there is no need for them.
func (from *source) open(ctx context.Context) error {
	if err := from.vet(ctx); err != nil {
		return err
	}
	resolved, err := filepath.EvalSymlinks(from.path)
	if err != nil {
		return err
	}
	options := "mode=ro"
	if _, err := os.Stat(resolved + "-wal"); errors.Is(err, fs.ErrNotExist) {
		options, from.frozen = "mode=ro&immutable=1", true
	}
	if from.db, err = connect(from.path, options); err != nil {
		return err
	}
	version, err := from.storedVersion(ctx, from.db)
	switch {
	case err != nil:
		return err
	case version == 0:
		return errors.New("it holds no runs")
	case version < from.version:
		return fmt.Errorf("an older optbench wrote it; `optbench runs --results %s` upgrades it", filepath.Dir(from.path))
	}
	return nil
}

var errSourceChanged = errors.New("it changed while it was read; merge again")

func (from *source) checkUnchanged() error {
	if !from.frozen {
		return nil
	}
	now, err := os.Stat(from.path)
	if err == nil && (now.Size() != from.file.Size() || !now.ModTime().Equal(from.file.ModTime())) {
		err = errSourceChanged
	}
	return from.wrap(err)
}

func (from *source) close() {
	if !from.own && from.db != nil {
		_ = from.Close() // nothing was written
	}
}
