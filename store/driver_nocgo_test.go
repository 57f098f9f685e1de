//go:build !cgo

package store

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestWithoutCgoOpenSaysWhy(t *testing.T) {
	root := t.TempDir()
	_, err := Open(t.Context(), filepath.Join(root, "results", FileName))
	if err == nil || !strings.Contains(err.Error(), "cgo") || !strings.Contains(err.Error(), "C compiler") {
		t.Errorf("got %v", err)
	}
	if made, _ := os.ReadDir(root); len(made) > 0 {
		t.Errorf("made %v", made)
	}
}
