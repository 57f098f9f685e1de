// Package gate joins measuring to judging: the gate, backfill and bisect.
//
// All three need runs of commits other than the one that is checked out. A
// [tracker] gets them: from the store if a run there can be trusted, and else by
// building the commit in a checkout of its own. Whatever the commit, the corpus,
// the code generator and the limits are those of the config that the user gave.
// Only the optimiser is the commit's: its pipelines, its build and its worker.
package gate

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/optbench/optbench/internal/claim"
	"github.com/optbench/optbench/internal/gate/git"
	"github.com/optbench/optbench/runner"
	"github.com/optbench/optbench/runner/config"
	"github.com/optbench/optbench/store"
)

// Options are what the commands have in common.
type Options struct {
	runner.Options
	Keep  string // a folder for other commits that is kept, with what was built there
	Fresh bool   // use no stored run
}

// A tracker measures the commits of the repository that holds the current folder.
type tracker struct {
	Options
	config     *config.Config
	configPath string // from the root of the repository; "" if it is elsewhere
	repo       git.Repo
	program    *program // nil unless the repository is the running program's own
	corpus     *runner.Session
	db         *store.Store
	runs       []store.Run // those that were stored before

	scratch   *claim.Claim // a temporary folder
	checkouts map[string]*git.Checkout
}

func newTracker(ctx context.Context, cfg *config.Config, options Options) (*tracker, error) {
	if err := store.Available(); err != nil {
		return nil, err
	}
	repo, err := git.Open(ctx, "")
	if err != nil {
		return nil, fmt.Errorf("this needs a git repository around the current folder: %w", err)
	}
	t := &tracker{Options: options, config: cfg, repo: repo, program: ownProgram(ctx, repo), checkouts: map[string]*git.Checkout{}}
	t.configPath, _ = t.inRepo(filepath.Join(cfg.Dir, filepath.Base(cfg.Path)))
	t.Dir = repo.Root
	t.scratch, err = claim.TempDir()
	return t, err
}

// openStore comes after the corpus is read, so that bad input creates nothing.
func (t *tracker) openStore(ctx context.Context) (err error) {
	if t.db, err = store.Open(ctx, filepath.Join(t.Results, store.FileName)); err == nil && !t.Fresh {
		t.runs, err = t.db.Runs(ctx)
	}
	return err
}

// close leaves nothing behind, and warns of what it cannot tidy.
func (t *tracker) close() {
	var errs []error
	if t.db != nil {
		errs = append(errs, t.db.Close())
	}
	for _, c := range t.checkouts {
		errs = append(errs, c.Close())
	}
	t.scratch.Remove()
	if err := errors.Join(errs...); err != nil {
		t.Warn(err.Error())
	}
}

func (t *tracker) say(format string, args ...any) { t.Progress(fmt.Sprintf(format, args...), 0, 0) }

// inRepo returns an absolute path as one from the root, if it lies in the user's tree.
func (t *tracker) inRepo(path string) (string, bool) {
	if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil { // as git does for the root
		path = filepath.Join(dir, filepath.Base(path))
	}
	inside, err := filepath.Rel(t.repo.Root, path)
	if err != nil || !filepath.IsLocal(inside) {
		return "", false
	}
	return filepath.ToSlash(inside), true
}

// configAt returns the config with a commit's own optimiser, if the commit has the file.
func (t *tracker) configAt(ctx context.Context, sha string) (*config.Config, error) {
	own := t.config
	if data, tracked := t.repo.File(ctx, sha, t.configPath); tracked {
		var err error
		if own, err = config.Parse(fmt.Sprintf("%.7s:%s", sha, t.configPath), data, os.Environ()); err != nil {
			return nil, err
		}
	}
	cfg := t.config.WithOptimiserOf(own)
	cfg.Warnings = nil // they were given once
	return cfg, nil
}

// stored returns the latest run that can stand for a commit.
func (t *tracker) stored(ctx context.Context, sha string) (store.Run, bool) {
	cfg, err := t.configAt(ctx, sha)
	if err != nil {
		return store.Run{}, false
	}
	for _, run := range slices.Backward(t.runs) {
		if run.Commit.SHA == sha && !run.Dirty && t.corpus.Repeats(run, cfg) && t.cameFromItsCommit(ctx, run, cfg) {
			return run, true
		}
	}
	return store.Run{}, false
}

// The checkouts. Sessions that take turns need one each.
const (
	baseCheckout  = "base"
	otherCheckout = "next"
)

// open checks a commit out and builds it. That ends any earlier session in the same checkout.
func (t *tracker) open(ctx context.Context, sha, name string) (*runner.Session, error) {
	cfg, err := t.configAt(ctx, sha)
	if err != nil {
		return nil, err
	}
	checkout, err := t.checkout(name)
	if err != nil {
		return nil, err
	}
	t.say("checking out %.7s", sha)
	if err := checkout.Switch(ctx, sha); err != nil {
		return nil, err
	}
	return t.openAt(ctx, cfg, checkout.Root, name, false)
}

func (t *tracker) checkout(name string) (checkout *git.Checkout, err error) {
	switch {
	case t.checkouts[name] != nil:
	case name == baseCheckout && t.Keep != "":
		if checkout, err = t.repo.Keep(t.Keep); err != nil {
			return nil, err
		}
		t.checkouts[name] = checkout
	default:
		// Under the user's name for it, since a build may take its own from the folder.
		t.checkouts[name] = t.repo.Temporary(filepath.Join(t.scratch.Path(), name, filepath.Base(t.repo.Root)))
	}
	return t.checkouts[name], nil
}

// claimKept finds a bad --keep at once, so that it is not taken for a commit that does not build.
func (t *tracker) claimKept() error {
	_, err := t.checkout(baseCheckout)
	return err
}

// openAt builds what is at root, unless it is built.
func (t *tracker) openAt(ctx context.Context, cfg *config.Config, root, name string, built bool) (*runner.Session, error) {
	options := t.Options.Options
	options.Dir, options.Built, options.CorpusOf = root, true, t.corpus
	if t.corpus != nil {
		options.Label = "" // it names the working tree's run
	}
	if !built {
		if err := runner.Build(ctx, cfg, root, t.BuildOutput); err != nil {
			return nil, err
		}
	}
	if t.program != nil && usesOwnWorker(cfg) {
		t.say("building %s in %s", t.program.path, root)
		options.Program = filepath.Join(t.scratch.Path(), name+"-worker")
		if err := t.program.build(ctx, root, options.Program); err != nil {
			return nil, err
		}
	}
	session, err := runner.Open(ctx, cfg, options)
	if err != nil {
		return nil, err
	}
	// After a build, an older stamp means only that there was nothing to build.
	if len(cfg.Worker) > 0 && (built || len(cfg.Build) == 0) {
		err = t.checkWorker(ctx, session)
	}
	return session, err
}

// side returns a run of a commit. It has a session too if one is needed, or had to be opened.
func (t *tracker) side(ctx context.Context, sha, name string, needSession bool) (side runner.Side, err error) {
	run, stored := t.stored(ctx, sha)
	if side.Run = run; stored && !needSession {
		return side, nil
	}
	if side.Session, err = t.open(ctx, sha, name); err != nil || stored {
		return side, err
	}
	side.Run, err = t.record(ctx, side.Session)
	return side, err
}

func (t *tracker) record(ctx context.Context, session *runner.Session) (store.Run, error) {
	run, err := session.Record(ctx, t.db)
	if err == nil {
		t.runs = append(t.runs, run)
	}
	return run, err
}
