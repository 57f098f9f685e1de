package claim

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
)

const tempPrefix = "optbench-scratch-"

var sweepOnce = sync.OnceFunc(sweep)

// TempDir makes a temporary folder with an absolute path. The first call also
// removes those of processes that were killed.
func TempDir() (*Claim, error) {
	sweepOnce()
	parent, err := filepath.Abs(os.TempDir())
	if err != nil {
		return nil, err
	}
	for {
		path, err := os.MkdirTemp(parent, tempPrefix)
		if err != nil {
			return nil, err
		}
		c, err := lockDir(path)
		switch {
		case err == nil:
			return c, nil
		case !errors.Is(err, ErrHeld) && !errors.Is(err, fs.ErrNotExist): // else a sweep got there first
			file, err := os.Open(path) // a file system that cannot lock it cannot sweep it either
			return &Claim{file}, err
		}
	}
}

func lockDir(path string) (*Claim, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_DIRECTORY|syscall.O_NOFOLLOW, 0)
	if err != nil {
		return nil, err
	}
	return lock(file, syscall.LOCK_EX)
}

func sweep() {
	entries, _ := os.ReadDir(os.TempDir()) // making a folder there will report the error
	for _, entry := range entries {
		digits, ours := strings.CutPrefix(entry.Name(), tempPrefix)
		if !ours || digits == "" || strings.Trim(digits, "0123456789") != "" || !isMine(entry) {
			continue
		}
		if c, err := lockDir(filepath.Join(os.TempDir(), entry.Name())); err == nil {
			c.Remove()
		}
	}
}

func isMine(entry fs.DirEntry) bool {
	info, err := entry.Info()
	if err != nil {
		return false
	}
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && int(stat.Uid) == os.Geteuid()
}

// removeAll succeeds even where a program made parts of a folder read-only.
func removeAll(root string) {
	if os.RemoveAll(root) == nil {
		return
	}
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700) // if it fails, so does the removal
		}
		return nil
	})
	_ = os.RemoveAll(root) // nothing more can be done
}
