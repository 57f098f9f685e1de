package store

import (
	"context"
	"errors"
	"io/fs"
	"os"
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
		if from.frozen, err = from.openReadOnly(ctx); err != nil {
			return sources, from.wrap(err)
		}
	}
	return append(sources[1:], sources[0]), nil // so that a shard which is in two places counts as named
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
