// Package gate joins measuring to judging: the gate, backfill and bisect.
//
// All three need runs of commits other than the one that is checked out. A
// [tracker] gets them: from the store if measuring again would give the same, and
// else by building the commit in a checkout of its own. Whatever the commit, the
// corpus and the code generator are those of the config that the user gave. Only
// the optimiser is the commit's: its pipelines, its build and its worker.
//
// This package is the program's own part, and changes freely.
package gate

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/optbench/optbench/internal/claim"
	"github.com/optbench/optbench/internal/git"
	"github.com/optbench/optbench/report"
	"github.com/optbench/optbench/runner"
	"github.com/optbench/optbench/runner/config"
	"github.com/optbench/optbench/runner/progress"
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
	config  *config.Config
	configs map[string]*pastConfig // by commit
	repo    git.Repo
	log     *progress.Log
	golang  goSetup
	corpus  *runner.Session

	db       *store.Store
	stored   []store.Run          // before it began; none with Fresh
	recorded map[string]store.Run // by itself, by commit
	releases []func()             // of the runs that it keeps from being pruned

	scratch   *claim.Claim // a temporary folder
	checkouts map[string]*git.Checkout
}

// A side is a run of a commit. It has a session only if the commit was built.
type side struct {
	run     store.Run
	session *runner.Session
	reused  bool

	passedOver string // a sentence on why a stored run was not used, if there was one
}

func newTracker(ctx context.Context, cfg *config.Config, options Options) (*tracker, error) {
	repo, err := git.Open(ctx, "")
	if err != nil {
		return nil, fmt.Errorf("this needs a git repository around the current folder: %w", err)
	}
	t, err := newLoneTracker(cfg, options)
	if err == nil {
		t.repo, t.golang = repo, findGoSetup(ctx, repo)
	}
	return t, err
}

// newLoneTracker returns one that has no repository, and so can measure no commit.
func newLoneTracker(cfg *config.Config, options Options) (*tracker, error) {
	if err := store.Available(); err != nil {
		return nil, err
	}
	scratch, err := claim.TempDir()
	if err != nil {
		return nil, err
	}
	options.Scratch = scratch.Path()
	return &tracker{
		Options: options, config: cfg, log: progress.NewLog(options.Listeners), scratch: scratch,
		configs: map[string]*pastConfig{}, recorded: map[string]store.Run{}, checkouts: map[string]*git.Checkout{},
	}, nil
}

// openStore comes after the corpus is read, so that bad input creates nothing.
func (t *tracker) openStore(ctx context.Context) (err error) {
	t.db, err = store.Open(ctx, filepath.Join(t.Results, store.FileName))
	if err == nil && !t.Fresh {
		t.stored, err = t.db.Runs(ctx)
	}
	return err
}

// close leaves nothing behind, and warns of what it cannot tidy.
func (t *tracker) close() {
	var errs []error
	t.release()
	if t.db != nil {
		errs = append(errs, t.db.Close())
	}
	for _, c := range t.checkouts {
		errs = append(errs, c.Close())
	}
	t.scratch.Remove()
	if err := errors.Join(errs...); err != nil {
		t.log.Warnf("%v", err)
	}
}

func (t *tracker) say(format string, args ...any) { t.log.Begin(fmt.Sprintf(format, args...), 0) }

// A request says how to get the side of a commit.
type request struct {
	sha         string
	config      *config.Config
	checkout    string // its name. Sides that take turns need one each
	built       string // the root of a checkout that the user built, to use in its place
	needSession bool
	isBaseline  bool // of a gate
}

// The checkouts.
const (
	baseCheckout  = "base"
	otherCheckout = "next"
)

// sideOf returns a run of a commit with its own optimiser.
func (t *tracker) sideOf(ctx context.Context, sha, checkout string, needSession bool) (side, error) {
	cfg, err := t.configAt(ctx, sha)
	if err != nil {
		return side{}, err
	}
	return t.side(ctx, request{sha: sha, config: cfg, checkout: checkout, needSession: needSession})
}

// side builds a commit only if it must, and measures it only if no run can stand for it.
func (t *tracker) side(ctx context.Context, r request) (side, error) {
	if !r.needSession && r.built == "" {
		if s := t.reusable(ctx, r, nil); s.reused {
			return s, nil
		}
	}
	session, err := t.open(ctx, r)
	if err != nil {
		return side{}, err
	}
	s := t.reusable(ctx, r, session)
	if s.reused {
		return s, nil
	}
	if s.run, err = t.record(ctx, session); err != nil {
		return side{}, err
	}
	t.recorded[r.sha] = s.run
	return s, nil
}

// record measures a session, and keeps the run from being pruned.
func (t *tracker) record(ctx context.Context, session *runner.Session) (store.Run, error) {
	run, err := session.Record(ctx, t.db)
	if err == nil {
		err = t.hold(ctx, run)
	}
	if errors.Is(err, runner.ErrChanged) || errors.Is(err, store.ErrPruned) {
		err = fmt.Errorf("%w: %w; try again", report.ErrCannotJudge, err)
	}
	return run, err
}

func (t *tracker) hold(ctx context.Context, run store.Run) error {
	release, err := t.db.Hold(ctx, run)
	if err == nil {
		t.releases = append(t.releases, release)
	}
	return err
}

func (t *tracker) release() {
	for _, release := range t.releases {
		release()
	}
	t.releases = nil
}
