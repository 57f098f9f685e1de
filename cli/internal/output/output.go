// Package output writes the file that an -o flag names.
package output

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/optbench/optbench/internal/atomicfile"
)

// Write gives fill the file at path, or standard output for "-". A regular file
// is replaced in one step, and only if fill succeeds.
func Write(path string, fill func(io.Writer) error) error {
	if path == "-" {
		return fill(os.Stdout)
	}
	// /dev/stdout may lead to a regular file, which the shell holds open.
	if old, err := os.Stat(path); err == nil && (!old.Mode().IsRegular() || path == "/dev/stdout" || strings.HasPrefix(path, "/dev/fd/")) {
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
		if err != nil {
			return err
		}
		return errors.Join(fill(file), file.Close())
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved // keep the link
	}
	return atomicfile.Replace(path, fill)
}
