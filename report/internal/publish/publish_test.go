package publish

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func holding(name string) func(string) error {
	return func(dir string) error { return os.WriteFile(filepath.Join(dir, name), nil, 0o666) }
}

func holds(t *testing.T, dir string, want ...string) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	must(t, err)
	var got []string
	for _, entry := range entries {
		got = append(got, entry.Name())
	}
	if !slices.Equal(got, want) {
		t.Errorf("%s holds %q, want %q", dir, got, want)
	}
}

func TestFolderIsReplacedThroughALink(t *testing.T) {
	root := t.TempDir()
	site, link := filepath.Join(root, "site"), filepath.Join(root, "link")
	must(t, Folder(site, holding("old")), os.Symlink(site, link), Folder(link, holding("new")))
	holds(t, site, "new")
	holds(t, root, "link", "site")
}

func TestOnlyAbandonedDraftsAreRemoved(t *testing.T) {
	root, then := t.TempDir(), time.Now().Add(-2*abandoned)
	for _, name := range []string{".site.draft-killed", "other"} {
		must(t, os.Mkdir(filepath.Join(root, name), 0o777), os.Chtimes(filepath.Join(root, name), then, then))
	}
	must(t, os.Mkdir(filepath.Join(root, ".site.draft-busy"), 0o777), Folder(filepath.Join(root, "site"), holding("new")))
	holds(t, root, ".site.draft-busy", "other", "site")
}

func TestReplaceWithoutExchange(t *testing.T) {
	dir, draft, aside := t.TempDir(), t.TempDir(), filepath.Join(t.TempDir(), "old")
	must(t, holding("old")(dir), holding("new")(draft))
	if replace(filepath.Join(draft, "missing"), dir, aside) == nil {
		t.Error("a missing draft was published")
	}
	holds(t, dir, "old")
	must(t, replace(draft, dir, aside))
	holds(t, dir, "new")
}
