package provenance

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/optbench/optbench/internal/conditions"
	"github.com/optbench/optbench/internal/git"
	"github.com/optbench/optbench/store"
)

// A tree is the checkout at one moment.
type tree struct {
	git.Status
	stamps map[string]stamp // of each file, tracked or not, but for optbench's outputs
}

func (w *Watch) look(ctx context.Context) (tree, error) {
	if w.options.Owned {
		return tree{Status: git.Status{Head: w.Repo.Resolve(ctx, "HEAD")}}, ctx.Err()
	}
	status, err := w.Repo.Status(ctx)
	found := tree{status, map[string]stamp{}}
	for _, name := range slices.Concat(status.Tracked, status.Untracked, status.Ignored) {
		if !w.isOutput(name) {
			found.stamps[name] = stampOfLink(filepath.Join(w.Root, name))
		}
	}
	return found, err
}

// isOutput also takes in what SQLite and the claims keep beside a database, whose names begin with its own and a hyphen.
func (w *Watch) isOutput(name string) bool {
	return slices.ContainsFunc(w.outputs, func(output string) bool {
		rest, found := strings.CutPrefix(name, output)
		return found && (rest == "" || rest[0] == '/' || (rest[0] == '-' && strings.HasSuffix(output, store.FileName)))
	})
}

// firstWritten returns the first of some files that is not as it was in an earlier tree.
func (t tree) firstWritten(earlier tree, names ...[]string) string {
	for _, name := range slices.Concat(names...) {
		if t.stamps[name] != earlier.stamps[name] {
			return name
		}
	}
	return ""
}

// digestEdits stands for the contents of the tracked files that differ from the commit.
func (w *Watch) digestEdits() conditions.Digest {
	if !w.Dirty() {
		return ""
	}
	digest := xxhash.New()
	for _, name := range w.built.Edited {
		if !w.isOutput(name) {
			_, contents := digestPath(filepath.Join(w.Root, name))
			fmt.Fprintln(digest, name, contents)
		}
	}
	return format(digest.Sum64())
}

// strayFile returns a file that a fresh checkout would lack, or might build otherwise: one that
// git does not track, and that was there before the build and is not made anew by it.
func (w *Watch) strayFile(accounted []string) string {
	known := map[string]bool{}
	for _, name := range accounted {
		known[name] = true
	}
	for _, name := range slices.Concat(w.before.Untracked, w.before.Ignored) {
		found, watched := w.before.stamps[name]
		if watched && !known[name] && w.built.stamps[name] == found {
			return name
		}
	}
	return ""
}

// doubtTree gives the reason, if there is one, why the checkout was built from other than its tracked files.
func (w *Watch) doubtTree(stray string) {
	if stray != "" {
		w.Doubt("the checkout held " + stray + ", which git does not track")
	}
	if w.before.Sparse {
		w.Doubt("the checkout is sparse")
	}
	if name := w.built.firstWritten(w.before, w.before.Tracked); name != "" {
		w.Doubt(name + " was written during the build")
	}
}

// changeInTree is the part of [Watch.Changed] that git knows of.
func (w *Watch) changeInTree(ctx context.Context) (string, error) {
	moved := func(t tree) string {
		return fmt.Sprintf("the checkout moved from %.7s to %.7s", w.Commit.SHA, t.Head)
	}
	if w.built.Head != w.Commit.SHA {
		return moved(w.built), nil
	}
	if !w.runsCommands() {
		return "", nil // all that runs is built already
	}
	now, err := w.look(ctx)
	if err != nil {
		return "", err
	}
	if name := now.firstWritten(w.built, w.built.Tracked, w.built.Untracked, w.built.Ignored, now.Untracked, now.Ignored); name != "" {
		w.Doubt(name + " was written during the run")
	}
	edited := slices.IndexFunc(w.built.Tracked, func(name string) bool { return now.stamps[name].contents != w.built.stamps[name].contents })
	switch {
	case edited < 0:
		return "", nil
	case now.Head != w.Commit.SHA:
		return moved(now), nil
	}
	return w.built.Tracked[edited] + " was edited", nil
}
