package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/optbench/optbench/internal/claim"
)

// A Status is every file of a working tree and its submodules, by paths from the root.
type Status struct {
	Head string // "" before the first commit

	Tracked   []string
	Edited    []string // they differ from Head. A submodule at another commit is "path@commit"
	Untracked []string // a repository among these is one entry, which ends in a slash
	Ignored   []string
	Sparse    bool // some tracked files are not checked out
}

// An entry is a row of the index.
type entry struct {
	tag                byte // lower case for assume-unchanged, and S for skip-worktree
	mode, object, path string
}

func (e entry) isSubmodule() bool { return e.mode == "160000" }

func (r Repo) index(ctx context.Context) (entries []entry, err error) {
	rows, err := r.list(ctx, "ls-files", "-z", "--stage", "-v")
	for _, row := range rows {
		head, path, _ := strings.Cut(row, "\t")
		if fields := strings.Fields(head); len(fields) == 4 {
			entries = append(entries, entry{fields[0][0], fields[1], fields[2], path})
		}
	}
	return entries, err
}

// wary overrides the settings with which git takes a file for unchanged without looking at it.
var wary = []setting{
	{"core.fsmonitor", "false"}, {"core.untrackedCache", "false"}, {"core.ignoreStat", "false"},
	{"core.trustctime", "true"}, {"core.checkStat", "default"}, {"core.splitIndex", "false"},
}

// Status looks at the tree. It also finds the edits that `git status` was told to overlook.
func (r Repo) Status(ctx context.Context) (Status, error) {
	s := Status{Head: r.Resolve(ctx, "HEAD")}
	entries, err := r.index(ctx)
	if err != nil {
		return s, err
	}
	var hidden []string
	for _, e := range entries {
		skipped := e.tag == 'S' || e.tag == 's'
		switch {
		case skipped && !exists(filepath.Join(r.Root, e.path)):
			s.Sparse = true
		case skipped || e.tag >= 'a':
			hidden = append(hidden, e.path)
		}
		if !e.isSubmodule() {
			s.Tracked = append(s.Tracked, e.path)
		}
	}
	if err := s.addChanges(ctx, r.withSettings(wary...), hidden); err != nil {
		return s, err
	}
	for _, e := range entries {
		if sub, ok := r.submodule(e); ok {
			inner, err := sub.Status(ctx)
			if err != nil {
				return s, err
			}
			s.addSubmodule(e, inner)
		}
	}
	return s, nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// submodule returns the working tree of an entry, if that is a submodule which is checked out.
func (r Repo) submodule(e entry) (Repo, bool) {
	if !e.isSubmodule() {
		return Repo{}, false
	}
	root := filepath.Join(r.Root, e.path)
	return Repo{Root: root}, exists(filepath.Join(root, ".git"))
}

func (s *Status) addChanges(ctx context.Context, r Repo, hidden []string) error {
	if len(hidden) > 0 {
		scratch, err := claim.TempDir()
		if err != nil {
			return err
		}
		defer scratch.Remove()
		if r, err = r.revealing(ctx, hidden, filepath.Join(scratch.Path(), "index")); err != nil {
			return err
		}
	}
	rows, err := r.list(ctx, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignored", "--ignore-submodules=dirty")
	for _, row := range rows {
		switch state, path := row[:2], row[len("XY "):]; state {
		case "??":
			s.Untracked = append(s.Untracked, path)
		case "!!":
			s.Ignored = append(s.Ignored, path)
		default:
			s.Edited = append(s.Edited, path)
		}
	}
	return err
}

// revealing returns the tree with a copy of its index, in which the hidden files are no longer hidden.
func (r Repo) revealing(ctx context.Context, hidden []string, copyPath string) (Repo, error) {
	original, err := r.gitPath(ctx, "index")
	if err != nil {
		return r, err
	}
	data, err := os.ReadFile(original)
	if err != nil {
		return r, err
	}
	// Git compares the contents of each file that is no older than the index.
	longAgo := time.Unix(1, 0)
	if err := errors.Join(os.WriteFile(copyPath, data, 0o600), os.Chtimes(copyPath, longAgo, longAgo)); err != nil {
		return r, err
	}
	r = r.with("GIT_INDEX_FILE=" + copyPath).withSettings(noHooks)
	for _, option := range []string{"--no-assume-unchanged", "--no-skip-worktree"} {
		if _, err := r.feed(ctx, strings.Join(hidden, "\x00")+"\x00", "update-index", option, "-z", "--stdin"); err != nil {
			return r, err
		}
		if err := os.Chtimes(copyPath, longAgo, longAgo); err != nil {
			return r, err
		}
	}
	return r, nil
}

func (s *Status) addSubmodule(e entry, inner Status) {
	below := func(paths []string) (joined []string) {
		for _, path := range paths {
			joined = append(joined, e.path+"/"+path)
		}
		return joined
	}
	if at := slices.Index(s.Edited, e.path); at >= 0 {
		s.Edited[at] += "@" + inner.Head
	}
	s.Tracked = append(s.Tracked, below(inner.Tracked)...)
	s.Edited = append(s.Edited, below(inner.Edited)...)
	s.Untracked = append(s.Untracked, below(inner.Untracked)...)
	s.Ignored = append(s.Ignored, below(inner.Ignored)...)
	s.Sparse = s.Sparse || inner.Sparse
}
