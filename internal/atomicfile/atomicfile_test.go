package atomicfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
)

func TestAFailureLeavesTheOldFileAndNothingElse(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "file")
	if err := errors.Join(Write(path, []byte("first")), os.Chmod(path, 0o600), Write(path, []byte("second"))); err != nil {
		t.Fatal(err)
	}
	err := Replace(path, func(w io.Writer) error {
		_, err := io.WriteString(w, "third")
		return errors.Join(err, io.ErrShortWrite)
	})
	text, _ := os.ReadFile(path)
	entries, _ := os.ReadDir(filepath.Dir(path))
	if !errors.Is(err, io.ErrShortWrite) || string(text) != "second" || len(entries) != 1 {
		t.Fatalf("got %v, with %q among %v", err, text, entries)
	}
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the permissions were lost: %v, %v", info, err)
	}
}
