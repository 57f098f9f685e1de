// Package provenance finds out where the code of a run came from.
//
// A run stands for its commit only if a fresh checkout of that commit would give
// the same results. A [Watch] looks at the checkout before the build, after it,
// and after the run. It also digests each program, script and file that the
// commands name, and those that their scripts name in turn. Whatever it cannot
// vouch for becomes a doubt, and a run with a doubt is never a baseline.
package provenance

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/optbench/optbench/internal/conditions"
	"github.com/optbench/optbench/internal/git"
	"github.com/optbench/optbench/runner/config"
	"github.com/optbench/optbench/runner/engine"
)

// Options say what to watch.
type Options struct {
	Dir      string // a folder of the checkout; absolute
	Config   *config.Config
	Commands []engine.Command // all that the engines run
	Env      []string         // theirs; nil is that of this process
	Owned    bool             // optbench made the checkout, so all its files follow from the commit
	Outputs  []string         // files and folders that optbench writes, and no compiler reads
}

// A Watch follows a checkout from before its build until after its last measurement.
type Watch struct {
	Root   string     // the checkout, or just the folder outside git
	Commit git.Commit // zero if there is none
	Repo   git.Repo

	options Options
	outputs []string // from the root

	before, built tree // round the build
	buildBegan    int64
	buildEnded    int64
	named         []*file
	record        conditions.Provenance

	mu    sync.Mutex
	doubt string
}

// Begin looks at the checkout, before it is built. Having no git, no repository or no commit
// is no error. If git fails in another way, the watch is still fit for use, and has no commit.
func Begin(ctx context.Context, options Options) (*Watch, error) {
	w := &Watch{Root: options.Dir, options: options}
	repo, err := git.Open(ctx, options.Dir)
	if errors.Is(err, git.ErrNoRepository) {
		return w, nil
	} else if err != nil {
		return w, err
	}
	w.Root, w.Repo = repo.Root, repo
	w.outputs = w.inTree(options.Outputs)

	found, err := w.look(ctx)
	if err != nil || found.Head == "" {
		return w, err
	}
	commit, err := repo.ReadCommit(ctx, found.Head)
	if err == nil {
		w.Commit, w.before, w.built = commit, found, found
	}
	return w, err
}

// inTree returns those paths that lie in the checkout, from its root.
func (w *Watch) inTree(paths []string) (inside []string) {
	for _, path := range paths {
		absolute, _ := filepath.Abs(path)
		if relative, ok := w.Repo.Relative(absolute); ok && path != "" {
			inside = append(inside, relative)
		}
	}
	return inside
}

// Build runs all that builds the checkout, and notes what that wrote.
func (w *Watch) Build(ctx context.Context, build func() error) (err error) {
	if w.buildBegan, err = fileClock(); err != nil {
		return err
	}
	if err := build(); err != nil {
		return err
	}
	if w.buildEnded, err = fileClock(); err != nil || w.Commit.SHA == "" {
		return err
	}
	w.built, err = w.look(ctx)
	return err
}

// Identify digests the code of a built checkout. worker is the program that runs passes where
// the config names none. The files of the corpus need no watching, since a run digests them.
func (w *Watch) Identify(ctx context.Context, worker string, corpus []string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	found := w.scan(ctx)
	w.named = found.files
	w.record = conditions.Provenance{Edits: w.digestEdits(), Tracker: ownProgram("", self)}
	w.record.Variables = slices.Sorted(maps.Keys(found.variables))
	w.record.Environment = digestVariables(w.record.Variables, w.options.Env)

	accounted := w.inTree(slices.Concat(corpus, []string{self, w.options.Config.Path, w.options.Config.AcceptedPath()}))
	for _, f := range w.named {
		f.Origin = w.originOf(f)
		if f.Origin == conditions.Checkout && w.isOfCommit(f.path) {
			accounted = append(accounted, f.inTree)
		}
		if f.Origin == conditions.Checkout && f.IsCode() && stampOfBuild(f.path).borrows {
			w.Doubt(f.Name + " holds a Go module from another folder")
		}
		if f.Digest == tooLarge {
			w.Doubt(f.Name + " is too large to digest")
		}
		w.record.Files = append(w.record.Files, f.File)
	}
	stray := w.strayFile(accounted)
	w.addOwnPrograms(self, worker, stray == "")
	if len(w.options.Config.Build) > 0 || w.runsCommands() {
		w.doubtTree(stray)
	}
	return ctx.Err()
}

func (w *Watch) originOf(f *file) conditions.Origin {
	writtenByBuild := f.Digest != "" && w.buildBegan <= f.stamp.changed && f.stamp.changed <= w.buildEnded
	switch {
	case f.inTree == "" && writtenByBuild && len(w.options.Config.Build) > 0:
		return conditions.Installed
	case f.inTree == "" || w.Commit.SHA == "":
		return conditions.Outside
	case w.options.Owned || len(w.options.Config.Build) > 0 || slices.Contains(w.built.Tracked, f.inTree) || w.isOfCommit(f.path):
		return conditions.Checkout
	}
	return conditions.Outside
}

// runsCommands reports whether any program of the user's runs in the checkout, where it may read any file.
func (w *Watch) runsCommands() bool {
	return slices.ContainsFunc(w.options.Commands, func(c engine.Command) bool { return c.Own == "" })
}

// Doubt notes why measuring again might give other results. The first reason is kept.
func (w *Watch) Doubt(reason string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.doubt = cmp.Or(w.doubt, reason)
}

// Dirty reports whether a tracked file differed from the commit, before the build or after it.
func (w *Watch) Dirty() bool { return len(w.before.Edited)+len(w.built.Edited) > 0 }

// Provenance returns what is known so far.
func (w *Watch) Provenance() conditions.Provenance {
	w.mu.Lock()
	defer w.mu.Unlock()
	record := w.record
	record.Doubt = w.doubt
	return record
}

// Changed looks again, and says what has become of the code since it was built, if anything has.
// Results that were measured meanwhile are of no one state. Other changes, which a command may
// have made itself, only raise a doubt.
func (w *Watch) Changed(ctx context.Context) (change string, err error) {
	for _, f := range w.named {
		now, digest := digestPath(f.path)
		switch {
		case now == f.stamp || f.Role == conditions.BuildTool:
		case f.IsCode() && digest != f.Digest:
			change = cmp.Or(change, f.path+" was replaced")
		default:
			w.Doubt(f.path + " was written during the run")
		}
	}
	if w.Commit.SHA != "" && !w.options.Owned {
		inTree, err := w.changeInTree(ctx)
		if err != nil {
			return "", err
		}
		change = cmp.Or(inTree, change)
	}
	w.Doubt(change)
	return change, nil
}

// OutsideFiles returns the paths of what the commands and the build take from outside the checkout.
func (w *Watch) OutsideFiles() (paths []string) {
	for _, f := range w.named {
		if f.inTree == "" {
			paths = append(paths, f.path)
		}
	}
	return paths
}

// Refresh returns what a stored run would record of its surroundings if it were made now,
// for a checkout at root. Its own programs are taken to be the running one.
func Refresh(stored conditions.Provenance, root string, env []string) conditions.Provenance {
	now := conditions.Provenance{Variables: stored.Variables, Environment: digestVariables(stored.Variables, env)}
	self, _ := os.Executable() // without it, no digest matches
	for _, f := range stored.Files {
		switch {
		case f.Name == conditions.OwnWorker || f.Name == conditions.Inspector:
			f = ownProgram(f.Name, self)
		case f.Origin == conditions.Outside:
			_, f.Digest = digestPath(locate(root, f.Name))
		}
		now.Files = append(now.Files, f)
	}
	return now
}
