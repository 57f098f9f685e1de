package gate

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/optbench/optbench/internal/git"
	"github.com/optbench/optbench/report"
	"github.com/optbench/optbench/runner/config"
)

// A Search says where to look for a regression.
type Search struct {
	Options
	Good, Bad string
	Target
}

// A Culprit is the first commit that fails the gate against the good one.
type Culprit struct {
	Commit  git.Commit
	Verdict report.Verdict
	Skipped []git.Commit // met on the way, and not judged
}

// A bisection holds commits against one that is good, so that many small steps
// are found where their sum passes the limit.
type bisection struct {
	*tracker
	limits  []report.Limit
	focus   report.Focus
	good    *baseline
	skipped []git.Commit
}

// Bisect finds the commit that brought in a regression. Accepted regressions and the drift budget play no part.
func Bisect(ctx context.Context, cfg *config.Config, search Search) (Culprit, error) {
	limits, focus, err := search.rules(cfg)
	if err != nil {
		return Culprit{}, err
	}
	t, err := newTracker(ctx, cfg, search.Options)
	if err != nil {
		return Culprit{}, err
	}
	defer t.close()
	good, err := t.repo.Commit(ctx, search.Good)
	if err != nil {
		return Culprit{}, err
	}
	bad, err := t.repo.Commit(ctx, search.Bad)
	if err != nil {
		return Culprit{}, err
	}
	line, err := t.line(ctx, good, bad)
	if err != nil {
		return Culprit{}, err
	}
	if err := t.prepareHistory(ctx, append(slices.Clone(line), git.Commit{SHA: good})); err != nil {
		return Culprit{}, err
	}
	b := &bisection{tracker: t, limits: limits, focus: focus}
	culprit, err := b.search(ctx, good, line)
	for err == nil && len(culprit.Commit.Parents) > 1 {
		inner, found := b.searchMerged(ctx, culprit.Commit)
		if !found {
			break
		}
		culprit = inner
	}
	culprit.Skipped = b.skipped
	if ctx.Err() != nil {
		err = ctx.Err()
	}
	return culprit, err
}

// line returns a chain of commits from a child of good to bad. It keeps to first parents where it can.
func (t *tracker) line(ctx context.Context, good, bad string) (line []git.Commit, err error) {
	commits, err := t.repo.Log(ctx, good+".."+bad, "--ancestry-path")
	if err != nil {
		return nil, err
	} else if len(commits) == 0 {
		return nil, fmt.Errorf("the good commit %.7s is no ancestor of the bad one, %.7s", good, bad)
	}
	between := map[string]git.Commit{}
	for _, c := range commits {
		between[c.SHA] = c
	}
	for sha := bad; sha != good; {
		c := between[sha]
		line = append(line, c)
		sha = c.Parents[slices.IndexFunc(c.Parents, func(parent string) bool { return parent == good || between[parent].SHA != "" })]
	}
	slices.Reverse(line)
	return line, nil
}

// searchMerged looks into the branch that a guilty merge brought in. It finds nothing if the merge itself did the harm.
func (b *bisection) searchMerged(ctx context.Context, merge git.Commit) (Culprit, bool) {
	for _, tip := range merge.Parents[1:] {
		b.say("looking into the branch that %.7s merged", merge.SHA)
		fork, err := b.repo.MergeBase(ctx, merge.Parents[0], tip)
		var line []git.Commit
		if err == nil {
			line, err = b.line(ctx, fork, tip)
		}
		var culprit Culprit
		if err == nil {
			culprit, err = b.search(ctx, fork, line)
		}
		if err == nil {
			return culprit, true
		}
		b.log.Warnf("within the branch: %v", err)
	}
	return Culprit{}, false
}

func (b *bisection) search(ctx context.Context, good string, line []git.Commit) (Culprit, error) {
	verdict, err := b.confirm(ctx, good, line[len(line)-1])
	if err != nil {
		return Culprit{}, err
	}
	// The culprit is among line[low:high+1], and line[high] fails.
	low, high := 0, len(line)-1
	for {
		open := slices.DeleteFunc(slices.Clone(line[low:high]), b.wasSkipped)
		if len(open) == 0 {
			break
		}
		commit := open[len(open)/2]
		at := slices.IndexFunc(line, func(c git.Commit) bool { return c.SHA == commit.SHA })
		switch v, err := b.test(ctx, commit); {
		case ctx.Err() != nil:
			return Culprit{}, ctx.Err()
		case err != nil:
			b.log.Warnf("skipping %s: %v", commit, err)
			b.skipped = append(b.skipped, commit)
		case v.Failed():
			high, verdict = at, v
		default:
			low = at + 1
		}
	}
	if low < high {
		var suspects strings.Builder
		for _, c := range line[low : high+1] {
			fmt.Fprintf(&suspects, "\n  %s", c)
		}
		return Culprit{}, fmt.Errorf("%w: the first bad commit is one of these, of which only the last could be measured:%s", report.ErrCannotJudge, &suspects)
	}
	return Culprit{Commit: line[high], Verdict: b.sharpen(ctx, line, high, verdict)}, nil
}

func (b *bisection) wasSkipped(commit git.Commit) bool {
	return slices.ContainsFunc(b.skipped, func(c git.Commit) bool { return c.SHA == commit.SHA })
}

// confirm makes sure that bad fails. Turns and closer checks are brought in only if
// nothing else does, since they need every commit built, where counts may be stored.
func (b *bisection) confirm(ctx context.Context, good string, bad git.Commit) (verdict report.Verdict, err error) {
	verdict, err = b.attempt(ctx, good, bad, &baseline{Baseline: report.Baseline{Limits: exactLimits(b.limits), Focus: b.focus}})
	if err != nil || verdict.Failed() {
		return verdict, err
	}
	rechecks := b.config.Check && canRecheck(b.good.side.run) && !b.focus.SparesFailures
	if len(b.good.Limits) < len(b.limits) || rechecks {
		verdict, err = b.attempt(ctx, good, bad, &baseline{Baseline: report.Baseline{Limits: b.limits, Focus: b.focus}, rechecks: rechecks})
		if err != nil || verdict.Failed() {
			return verdict, err
		}
	}
	advice := "a lower limit under `gate` may find it"
	if b.focus.Function != "" {
		advice = fmt.Sprintf("no function named %q fails or grows by more than its limit", b.focus.Function)
	}
	return verdict, fmt.Errorf("%w: %.7s passes the gate against %.7s, so there is nothing to find; %s", report.ErrCannotJudge, bad.SHA, good, advice)
}

// attempt judges bad by some rules, which then hold for the rest of the search.
func (b *bisection) attempt(ctx context.Context, good string, bad git.Commit, rules *baseline) (verdict report.Verdict, err error) {
	b.good = rules
	b.good.sha = good
	if b.good.side, err = b.sideOf(ctx, good, otherCheckout, b.buildsAll()); err != nil {
		return verdict, fmt.Errorf("%w: the good commit %.7s could not be measured: %w", report.ErrCannotJudge, good, err)
	}
	if verdict, err = b.test(ctx, bad); err != nil {
		return verdict, fmt.Errorf("%w: the bad commit %.7s: %w", report.ErrCannotJudge, bad.SHA, err)
	}
	return verdict, nil
}

func (b *bisection) buildsAll() bool { return len(b.good.Noisy()) > 0 || b.good.rechecks }

// test gates a commit against the good one. It returns an error unless it passes or fails.
func (b *bisection) test(ctx context.Context, commit git.Commit) (report.Verdict, error) {
	side, err := b.sideOf(ctx, commit.SHA, baseCheckout, b.buildsAll())
	if err != nil {
		return report.Verdict{}, err
	}
	baselines := []*baseline{b.good}
	verdict, err := b.judge(ctx, side, baselines)
	if err == nil {
		err = b.takeTurns(ctx, verdict, side, baselines, b.config)
	}
	switch {
	case err != nil:
	case verdict.Failed():
		verdict.Reducer = b.reducer(b.good.request, commit.SHA)
		b.say("%s: bad", commit)
	case verdict.Passed():
		b.say("%s: good", commit)
	default:
		err = fmt.Errorf("against %.7s: %s", b.good.sha, verdict.Headline())
	}
	return verdict, err
}

// sharpen returns the verdict on the culprit against its parent, which shows its
// own change alone, unless that is too small to fail.
func (b *bisection) sharpen(ctx context.Context, line []git.Commit, at int, verdict report.Verdict) report.Verdict {
	parent := b.good.sha
	if at > 0 {
		parent = line[at-1].SHA
	}
	if b.buildsAll() || (at == 0 && !b.needsBoth(verdict)) {
		return verdict
	}
	b.say("the first bad commit is %s", line[at])
	switch own, err := b.explain(ctx, parent, line[at].SHA, b.needsBoth(verdict)); {
	case err != nil:
		b.log.Warnf("it could not be judged against its parent: %v", err)
	case own.Failed():
		own.Reducer = b.reducer(request{sha: parent}, line[at].SHA)
		return own
	default:
		verdict.Notes = append(verdict.Notes, "This commit alone is within the limits; it is where the steps since the good commit add up to more.")
	}
	return verdict
}

// needsBoth reports whether the cause of a verdict can be found only with both sides built.
func (b *bisection) needsBoth(v report.Verdict) bool {
	return b.canTrace(b.good.side.run) || len(v.Slower(0)) > 0
}

// explain judges one commit against another.
func (b *bisection) explain(ctx context.Context, base, head string, build bool) (_ report.Verdict, err error) {
	before := &baseline{Baseline: b.good.Baseline}
	if before.side, err = b.sideOf(ctx, base, otherCheckout, build); err != nil {
		return report.Verdict{}, err
	}
	after, err := b.sideOf(ctx, head, baseCheckout, build)
	if err != nil {
		return report.Verdict{}, err
	}
	verdict, err := b.judge(ctx, after, []*baseline{before})
	if err == nil && build {
		err = b.traceSlowdowns(ctx, verdict, after, []*baseline{before})
	}
	return verdict, err
}
