// Package cache keeps built modules on disk, for several processes at once.
package cache

import (
	"errors"
	"os"
	"path/filepath"
)

// WriteAtomically makes data the contents of path, and creates its folder. A
// reader sees the old file or the new, never a part.
func WriteAtomically(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".partial-*")
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Chmod(0o644), file.Close()); err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		_ = os.Remove(file.Name()) // the first error is the one to report
	}
	return err
}
