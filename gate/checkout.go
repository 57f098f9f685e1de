package gate

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"

	"github.com/optbench/optbench/internal/conditions"
	"github.com/optbench/optbench/internal/git"
	"github.com/optbench/optbench/report"
	"github.com/optbench/optbench/runner"
	"github.com/optbench/optbench/runner/config"
)

// open checks a commit out and builds it. That ends any earlier session in the same checkout.
func (t *tracker) open(ctx context.Context, r request) (*runner.Session, error) {
	place := runner.Checkout{Dir: r.built, Env: git.Environ(), Baseline: r.isBaseline}
	if r.built == "" {
		checkout, err := t.checkout(r.checkout)
		if err != nil {
			return nil, err
		}
		t.say("checking out %.7s", r.sha)
		if err := checkout.Switch(ctx, r.sha); err != nil {
			return nil, err
		}
		if err := t.golang.redirectReplacements(ctx, checkout.Repo); err != nil {
			return nil, err
		}
		place.Dir, place.Owned = checkout.Root, true
	}
	if place.Owned && r.checkout == baseCheckout && t.Keep != "" && len(r.config.Build) > 0 {
		place.Doubt = conditions.KeptProducts
	}
	workspace, err := t.golang.workspaceFor(ctx, place.Dir, filepath.Join(t.scratch.Path(), r.checkout+".work"))
	if err != nil {
		return nil, err
	}
	if workspace != "" {
		place.Env = append(place.Env, "GOWORK="+workspace)
	}

	options := t.Options.Options
	options.Label = "" // it names the working tree's run
	options.Built, options.CorpusOf, options.Checkout = r.built != "", t.corpus, place
	session, err := t.openSession(ctx, r.config, options, r.checkout)
	if err != nil {
		return nil, err
	}
	return session, t.checkBorrowing(session)
}

// openWorkingTree builds the user's own checkout, and reads the corpus.
func (t *tracker) openWorkingTree(ctx context.Context, cfg *config.Config) (*runner.Session, error) {
	options := t.Options.Options
	options.Checkout = runner.Checkout{Dir: t.repo.Root, Outputs: []string{t.Keep}}
	return t.openSession(ctx, cfg, options, "head")
}

func (t *tracker) openSession(ctx context.Context, cfg *config.Config, options runner.Options, name string) (*runner.Session, error) {
	place := &options.Checkout
	if t.buildsOwnWorker(cfg) {
		place.BuildWorker = func(ctx context.Context) (string, error) {
			t.say("building %s in %s", t.golang.program.path, place.Dir)
			path := filepath.Join(t.scratch.Path(), name+"-worker")
			return path, t.golang.program.build(ctx, *place, path)
		}
	}
	place.Doubt = cmp.Or(t.doubtOfGo(cfg), place.Doubt)
	session, err := runner.Open(ctx, cfg, options)
	if err != nil {
		return nil, err
	}
	// After a build, an older stamp means only that there was nothing to build.
	if len(cfg.Worker) > 0 && (options.Built || len(cfg.Build) == 0) {
		err = t.checkWorker(ctx, session)
	}
	return session, err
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

// vetBuilt returns the root of the user's checkout of a commit.
func (t *tracker) vetBuilt(ctx context.Context, dir, sha string) (string, error) {
	repo, err := git.Open(ctx, filepath.Clean(dir))
	if err != nil {
		return "", fmt.Errorf("--base-dir %s: %w", dir, err)
	}
	switch status, err := repo.Status(ctx); {
	case err != nil:
		return "", fmt.Errorf("--base-dir %s: %w", dir, err)
	case repo.Root == t.repo.Root:
		return "", fmt.Errorf("--base-dir %s is the working tree itself, and no checkout of its own", dir)
	case status.Head != sha:
		return "", fmt.Errorf("%w: %s is at %.7s, and the merge base is %.7s; check that out there, and build it", report.ErrCannotJudge, dir, status.Head, sha)
	case len(status.Edited) > 0:
		return "", fmt.Errorf("%w: %s has local changes, and so is not the merge base; undo them, and build it again", report.ErrCannotJudge, dir)
	}
	return repo.Root, nil
}

// checkWorker refuses a worker that says that it is of another commit of this repository.
func (t *tracker) checkWorker(ctx context.Context, session *runner.Session) error {
	run := session.Describe()
	revision := run.Worker.Revision
	if revision == "" || revision == run.Commit.SHA || t.repo.Resolve(ctx, revision) == "" || !session.Watch().Repo.StampedByGo() {
		return nil
	}
	return fmt.Errorf("the worker was built from %.7s, and the checkout is at %.7s; build it again, or have `build` in the config do so", revision, run.Commit.SHA)
}
