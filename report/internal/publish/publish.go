// Package publish replaces a folder by a new one in a single step, so that a
// reader, or a crash, finds all of the old or all of the new.
package publish

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// abandoned is the age at which a draft is taken to be from a killed process.
const abandoned = time.Hour

// Folder calls fill on an empty folder, which then takes the place of dir.
// If fill fails, dir is left as it was.
func Folder(dir string, fill func(draft string) error) (err error) {
	if dir, err = filepath.Abs(dir); err != nil {
		return err
	}
	if target, err := filepath.EvalSymlinks(dir); err == nil {
		dir = target
	}
	parent, prefix := filepath.Dir(dir), "."+filepath.Base(dir)+".draft-"
	if err := os.MkdirAll(parent, 0o777); err != nil {
		return err
	}
	removeAbandoned(parent, prefix)
	scratch, err := os.MkdirTemp(parent, prefix)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	draft := filepath.Join(scratch, "new") // scratch itself is private to its owner
	if err := os.Mkdir(draft, 0o777); err != nil {
		return err
	}
	if err := fill(draft); err != nil {
		return err
	}
	if os.Rename(draft, dir) == nil || exchange(draft, dir) == nil {
		return nil
	}
	return replace(draft, dir, filepath.Join(scratch, "old"))
}

// replace is for systems that cannot exchange folders. For a moment dir is
// missing, but it is never half written.
func replace(draft, dir, aside string) error {
	if err := os.Rename(dir, aside); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.Rename(draft, dir); err != nil {
		return errors.Join(err, os.Rename(aside, dir))
	}
	return nil
}

// removeAbandoned is housekeeping, whose failure is no reason to fail.
func removeAbandoned(parent, prefix string) {
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), prefix) {
			continue
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > abandoned {
			_ = os.RemoveAll(filepath.Join(parent, entry.Name()))
		}
	}
}
