package claim

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestAClaimIsExclusiveUntilItIsRemoved(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lock")
	for range 2 {
		c, err := Take(path)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := Take(path); !errors.Is(err, ErrHeld) || !Held(path) {
			t.Errorf("taking it again: %v; held: %v", err, Held(path))
		}
		c.Remove()
		if _, err := os.Stat(path); err == nil || Held(path) {
			t.Error("it is still there")
		}
	}
}

func TestSweepRemovesOnlyWhatTheDeadLeft(t *testing.T) {
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	living, livingErr := TempDir()
	dead, deadErr := TempDir()
	users, link := filepath.Join(temp, tempPrefix+"notes"), filepath.Join(temp, tempPrefix+"1")
	if err := errors.Join(livingErr, deadErr, os.Mkdir(users, 0o700), os.Symlink(users, link)); err != nil {
		t.Fatal(err)
	}
	defer living.Remove()
	if err := errors.Join(os.Mkdir(filepath.Join(dead.Path(), "sub"), 0o700), os.Chmod(dead.Path(), 0o500), dead.file.Close()); err != nil {
		t.Fatal(err)
	}
	sweep()
	for path, want := range map[string]bool{living.Path(): true, users: true, link: true, dead.Path(): false} {
		if _, err := os.Lstat(path); (err == nil) != want {
			t.Errorf("%s: %v", path, err)
		}
	}
}
