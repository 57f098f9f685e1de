// Package publish replaces a folder by a new one in a single step, so that a
// reader, or a crash, finds all of the old or all of the new.
package publish

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"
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
	if err := syncAll(draft); err != nil {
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

// syncAll has a folder reach the disk, or else a power cut could leave its new name with empty files.
func syncAll(dir string) error {
	const atOnce = 16 // the file system then commits them together
	var group errgroup.Group
	group.SetLimit(atOnce)
	err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if err == nil {
			group.Go(func() error { return syncOne(path) })
		}
		return err
	})
	return errors.Join(err, group.Wait())
}

func syncOne(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	err = file.Sync()
	if errors.Is(err, syscall.EINVAL) { // some file systems cannot sync a folder
		err = nil
	}
	return errors.Join(err, file.Close())
}
