// Package output writes the file that an -o flag names.
package output

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Write gives fill the file at path, or standard output for "-". A regular file
// is replaced in one step, and only if fill succeeds.
func Write(path string, fill func(io.Writer) error) error {
	if path == "-" {
		return fill(os.Stdout)
	}
	old, err := os.Stat(path)
	// /dev/stdout may lead to a regular file, which the shell holds open.
	if err == nil && (!old.Mode().IsRegular() || path == "/dev/stdout" || strings.HasPrefix(path, "/dev/fd/")) {
		return writeFile(path, os.O_APPEND, fill)
	}
	target := path
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		target = resolved // keep the link
	}
	temporary := filepath.Join(filepath.Dir(target), ".optbench-"+rand.Text())
	err = writeFile(temporary, os.O_CREATE|os.O_EXCL, fill)
	if err == nil && old != nil {
		err = os.Chmod(temporary, old.Mode().Perm())
	}
	if err == nil {
		err = os.Rename(temporary, target)
	}
	if err == nil {
		return nil
	}
	_ = os.Remove(temporary) // it may not have been made
	if e, ok := errors.AsType[*fs.PathError](err); ok && e.Path == temporary {
		return fmt.Errorf("writing %s: %w", path, e.Err)
	}
	return err
}

func writeFile(path string, flags int, fill func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY|flags, 0o666)
	if err != nil {
		return err
	}
	return errors.Join(fill(file), file.Close())
}
