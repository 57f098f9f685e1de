// Package atomicfile replaces a file in one step, so that a reader sees the old contents or the new, never a part.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// DraftPrefix begins the name of a file that is being written. One stays if its writer is killed.
const DraftPrefix = ".optbench-"

// Replace makes what fill writes the contents of path, unless fill fails. An old file keeps its permissions.
func Replace(path string, fill func(io.Writer) error) error {
	draft := filepath.Join(filepath.Dir(path), DraftPrefix+rand.Text())
	file, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err == nil {
		err = fillAndClose(file, fill)
	}
	if old, statErr := os.Stat(path); err == nil && statErr == nil {
		err = os.Chmod(draft, old.Mode().Perm())
	}
	if err == nil {
		err = os.Rename(draft, path)
	}
	if err == nil {
		return nil
	}
	_ = os.Remove(draft) // it may not have been made
	if e, ok := errors.AsType[*fs.PathError](err); ok && e.Path == draft {
		return fmt.Errorf("writing %s: %w", path, e.Err)
	}
	return err
}

// Write is [Replace] for data that is at hand. It creates the folder too.
func Write(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return Replace(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// fillAndClose syncs the file, or else a power cut could leave its new name with no contents.
func fillAndClose(file *os.File, fill func(io.Writer) error) error {
	err := fill(file)
	if err == nil {
		err = file.Sync()
	}
	return errors.Join(err, file.Close())
}
