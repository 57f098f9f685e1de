package gate

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/optbench/optbench/internal/gate/git"
	"github.com/optbench/optbench/report"
	"github.com/optbench/optbench/runner"
	"github.com/optbench/optbench/runner/config"
)

// A Request says what to gate the working tree against.
type Request struct {
	Options
	Base    string // a revision, whose merge base with HEAD is the baseline
	BaseDir string // a checkout of the merge base that is built already
}

// Gate measures the working tree and judges it. If there is no baseline, the
// error matches [report.ErrCannotJudge].
func Gate(ctx context.Context, cfg *config.Config, r Request) (report.Verdict, error) {
	t, err := newTracker(ctx, cfg, r.Options)
	if err != nil {
		return report.Verdict{}, err
	}
	defer t.close()
	baselines, err := t.planBaselines(ctx, r)
	if err != nil {
		return report.Verdict{}, unjudgedWithout(err)
	}
	var head runner.Side
	if head.Session, err = t.openAt(ctx, cfg, t.repo.Root, "head", false); err != nil {
		return report.Verdict{}, err
	}
	t.corpus = head.Session
	if err := t.openStore(ctx); err != nil {
		return report.Verdict{}, err
	}
	// Not t.record: with a file that git does not track yet, this run could pass for its own baseline.
	if head.Run, err = head.Session.Record(ctx, t.db); err != nil {
		return report.Verdict{}, err
	}
	verdict, err := t.holdAgainst(ctx, head, baselines)
	// Something outside the repository may have changed since a stored run. Where
	// a second look is cheap, nobody is blamed without it.
	if err == nil && verdict.Failed() && baselines[0].reused && (len(cfg.Build) == 0 || baselines[0].side.Session != nil) {
		t.say("measuring the base again, to be sure")
		t.runs = nil
		verdict, err = t.holdAgainst(ctx, head, baselines)
	}
	if err != nil {
		return report.Verdict{}, err
	}
	_, accepted := t.acceptedFile()
	verdict.Annotate(accepted, notes(head, baselines)...)
	if verdict.Failed() && runsOpt(cfg) && baselines[0].side.Session == nil {
		verdict.Annotate(accepted, "To name the pass of opt at which a function diverges, the base must be built: use --fresh or --base-dir.")
	}
	return verdict, t.takeTurns(ctx, verdict, head, baselines)
}

// unjudgedWithout makes missing history a reason that there is no verdict.
func unjudgedWithout(err error) error {
	if errors.Is(err, git.ErrHistory) {
		return fmt.Errorf("%w: %w", report.ErrCannotJudge, err)
	}
	return err
}

// A baseline is a commit to hold the head against.
type baseline struct {
	report.Baseline
	sha      string
	checkout string
	built    string // the root of a checkout that the user built, if any

	side   runner.Side
	reused bool
}

// planBaselines does all that can fail before anything is built.
func (t *tracker) planBaselines(ctx context.Context, r Request) ([]*baseline, error) {
	tip, tipErr := t.repo.Commit(ctx, r.Base)
	head, headErr := t.repo.Commit(ctx, "HEAD")
	if err := errors.Join(tipErr, headErr, t.claimKept()); err != nil {
		return nil, err
	}
	sha, err := t.repo.MergeBase(ctx, tip, head)
	if err != nil {
		return nil, err
	}
	baselines := []*baseline{{Baseline: stepLimits(t.config.Gate), sha: sha, checkout: baseCheckout}}
	if r.BaseDir != "" {
		if baselines[0].built, err = t.vetBuilt(ctx, r.BaseDir, sha); err != nil {
			return nil, err
		}
	}
	if d := t.config.Gate.Drift; d != nil {
		pinned := &baseline{checkout: otherCheckout}
		pinned.Pinned, pinned.Limits = d.Since, totalLimits(d.Limits)
		if pinned.sha, err = t.repo.Commit(ctx, d.Since); err != nil {
			return nil, t.config.Blame("gate.drift.since", err)
		}
		baselines = append(baselines, pinned)
	}
	var commits []string
	for _, b := range baselines {
		if b.Accepted, err = t.accepted(ctx, b.sha, b.Pinned != ""); err != nil {
			return nil, err
		}
		commits = append(commits, b.sha)
	}
	return baselines, t.checkDependence(ctx, commits...)
}

// vetBuilt returns the root of the user's checkout of a commit.
func (t *tracker) vetBuilt(ctx context.Context, dir, sha string) (string, error) {
	repo, err := git.Open(ctx, filepath.Clean(dir))
	if err != nil {
		return "", fmt.Errorf("--base-dir %s: %w", dir, err)
	}
	switch at := repo.Resolve(ctx, "HEAD"); {
	case repo.Root == t.repo.Root:
		return "", fmt.Errorf("--base-dir %s is the working tree itself, and no checkout of its own", dir)
	case at != sha:
		return "", fmt.Errorf("%w: %s is at %.7s, and the merge base is %.7s; check that out there, and build it", report.ErrCannotJudge, dir, at, sha)
	case !repo.Clean(ctx):
		return "", fmt.Errorf("%w: %s has local changes, and so is not the merge base; undo them, and build it again", report.ErrCannotJudge, dir)
	}
	return repo.Root, nil
}

// holdAgainst gets a run of each baseline, and judges all but time.
func (t *tracker) holdAgainst(ctx context.Context, head runner.Side, baselines []*baseline) (report.Verdict, error) {
	for _, b := range baselines {
		if b.Pinned != "" && b.side.Run.ID != 0 {
			continue
		}
		if err := t.measure(ctx, b); err != nil {
			return report.Verdict{}, fmt.Errorf("%w: %.7s could not be measured, so there is no baseline; "+
				"make sure that the config can build it in a fresh checkout, or name one that is built with --base-dir\n%w", report.ErrCannotJudge, b.sha, err)
		}
	}
	return t.judge(ctx, head, baselines)
}

func (t *tracker) measure(ctx context.Context, b *baseline) (err error) {
	b.side.Run, b.reused = t.stored(ctx, b.sha)
	switch {
	case b.side.Session != nil:
	case b.built != "":
		var cfg *config.Config
		if cfg, err = t.configAt(ctx, b.sha); err == nil {
			b.side.Session, err = t.openAt(ctx, cfg, b.built, b.checkout, true)
		}
	case !b.reused || timed(b.Baseline):
		b.side.Session, err = t.open(ctx, b.sha, b.checkout)
	}
	if err == nil && !b.reused {
		b.side.Run, err = t.record(ctx, b.side.Session)
	}
	return err
}

func notes(head runner.Side, baselines []*baseline) (notes []string) {
	base := baselines[0]
	if base.reused {
		notes = append(notes, "The base's counts and sizes are from a stored run; --fresh measures it again.")
	}
	if base.sha == head.Run.Commit.SHA && !head.Run.Dirty {
		notes = append(notes, "The merge base is the head's own commit, and no tracked file has changed.")
	}
	return notes
}
