package gate

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/optbench/optbench/internal/git"
	"github.com/optbench/optbench/report"
	"github.com/optbench/optbench/runner"
	"github.com/optbench/optbench/runner/config"
)

// A Span says which commits to measure.
type Span struct {
	Options
	Range       string // as git reads it
	FirstParent bool
	Every       int // measure only each so many commits, counting back from the newest
}

// A Step is what became of one commit.
type Step struct {
	Commit   git.Commit
	RunID    int64
	Reused   bool
	Failures int64
	Skipped  error // why it has no run
}

// Backfill gives each commit of a span a run, parents first, and tells of each as it is done.
func Backfill(ctx context.Context, cfg *config.Config, span Span, tell func(Step)) error {
	t, err := newTracker(ctx, cfg, span.Options)
	if err != nil {
		return err
	}
	defer t.close()
	commits, err := t.commitsOf(ctx, span)
	if err != nil {
		return err
	}
	if err := t.prepareHistory(ctx, commits); err != nil {
		return err
	}
	measured := 0
	for _, commit := range commits {
		side, skipped := t.sideOf(ctx, commit.SHA, baseCheckout, false)
		series, err := t.db.Series(ctx, side.run.ID)
		t.release()
		if err != nil { // also when it is interrupted
			return err
		}
		step := Step{Commit: commit, RunID: side.run.ID, Reused: side.reused, Skipped: skipped}
		for _, s := range series {
			step.Failures += s.Failed
		}
		tell(step)
		if skipped == nil {
			measured++
		}
	}
	if measured == 0 {
		return fmt.Errorf("%w: no commit of %s could be measured", report.ErrCannotJudge, span.Range)
	}
	return nil
}

func (t *tracker) commitsOf(ctx context.Context, span Span) ([]git.Commit, error) {
	if from, to, isRange := strings.Cut(span.Range, ".."); isRange {
		for _, end := range []string{from, strings.TrimPrefix(to, ".")} {
			if _, err := t.repo.Commit(ctx, end); err != nil && end != "" {
				return nil, err
			}
		}
	}
	var options []string
	if span.FirstParent {
		options = append(options, "--first-parent")
	}
	all, err := t.repo.Log(ctx, span.Range, options...)
	if err != nil {
		return nil, err
	} else if len(all) == 0 {
		return nil, fmt.Errorf("the range %s holds no commit; A..B means those that B has and A lacks", span.Range)
	}
	var commits []git.Commit
	for i := len(all) - 1; i >= 0; i -= max(1, span.Every) {
		commits = append(commits, all[i])
	}
	slices.Reverse(commits)
	return commits, nil
}

// prepareHistory reads the corpus, without building the working tree.
func (t *tracker) prepareHistory(ctx context.Context, commits []git.Commit) (err error) {
	var hashes []string
	for _, c := range commits {
		hashes = append(hashes, c.SHA)
	}
	if err := t.claimKept(); err != nil {
		return err
	}
	if err := t.checkDependence(ctx, hashes...); err != nil {
		return err
	}
	if t.corpus, err = runner.OpenCorpus(ctx, t.config, t.Options.Options); err != nil {
		return err
	}
	return t.openStore(ctx)
}
