package gate

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/optbench/optbench/internal/git"
	"github.com/optbench/optbench/report"
	"github.com/optbench/optbench/runner/config"
)

// A Request says what to gate the working tree against.
type Request struct {
	Options
	Base    string // a revision, whose merge base with HEAD is the baseline
	BaseDir string // a checkout of the merge base that is built already
}

// A baseline is a commit to hold the head against.
type baseline struct {
	report.Baseline
	request
	side     side
	rechecks bool // the changed functions, for which the head must be built
}

// A plan is all that a gate knows before anything is built.
type plan struct {
	*rules
	past      *pastConfig // the merge base's, if it has the config
	baselines []*baseline // the merge base first
	caveats   []string
}

// Gate measures the working tree and judges it. If there is no baseline, the
// error matches [report.ErrCannotJudge].
func Gate(ctx context.Context, cfg *config.Config, r Request) (report.Verdict, error) {
	t, err := newTracker(ctx, cfg, r.Options)
	if err != nil {
		return report.Verdict{}, err
	}
	defer t.close()
	p, err := t.plan(ctx, r)
	if errors.Is(err, git.ErrHistory) {
		err = fmt.Errorf("%w: %w", report.ErrCannotJudge, err)
	}
	if err != nil {
		return report.Verdict{}, err
	}
	head, err := t.measureHead(ctx, p.config)
	if err != nil {
		return report.Verdict{}, err
	}
	verdict, err := t.holdAgainst(ctx, head, p.baselines)
	if err != nil {
		return report.Verdict{}, err
	}
	if err := t.annotate(ctx, verdict, head, p); err != nil {
		return report.Verdict{}, err
	}
	if err := t.takeTurns(ctx, verdict, head, p.baselines, p.config); err != nil {
		return report.Verdict{}, err
	}
	return verdict, t.traceSlowdowns(ctx, verdict, head, p.baselines)
}

// CanJudge reports whether [Gate] would set to work with a config and a base. It builds and measures nothing.
func CanJudge(ctx context.Context, cfg *config.Config, base string) bool {
	t, err := newTracker(ctx, cfg, Options{})
	if err != nil {
		return false
	}
	defer t.close()
	_, err = t.plan(ctx, Request{Base: base})
	return err == nil
}

func (t *tracker) plan(ctx context.Context, r Request) (*plan, error) {
	tip, tipErr := t.repo.Commit(ctx, r.Base)
	head, headErr := t.repo.Commit(ctx, "HEAD")
	if err := errors.Join(tipErr, headErr, t.claimKept()); err != nil {
		return nil, err
	}
	sha, err := t.repo.MergeBase(ctx, tip, head)
	if err != nil {
		return nil, err
	}
	p := new(plan)
	if p.past, err = t.pastConfig(ctx, sha); err != nil {
		return nil, unmeasured(sha, err)
	}
	before := t.config
	if p.past != nil {
		before = p.past.Config
	}
	p.rules = stricter(before, t.config)

	base := &baseline{request: request{sha: sha, config: withOptimiserOf(p.config, p.past), checkout: baseCheckout, isBaseline: true}}
	base.Limits, base.config.Timeout, base.rechecks = p.limits, before.Timeout, p.config.Check
	if r.BaseDir != "" {
		if base.built, err = t.vetBuilt(ctx, r.BaseDir, sha); err != nil {
			return nil, err
		}
	}
	p.baselines = []*baseline{base}
	for _, d := range p.drifts {
		if err := t.planDrift(ctx, p, d); err != nil {
			return nil, err
		}
	}

	var commits []string
	for _, b := range p.baselines {
		if b.Accepted, err = t.accepted(ctx, b.sha, b.Pinned != ""); err != nil {
			return nil, err
		}
		b.needSession = len(b.Noisy()) > 0
		commits = append(commits, b.sha)
	}
	return p, t.checkDependence(ctx, commits...)
}

func (t *tracker) planDrift(ctx context.Context, p *plan, d drift) error {
	sha, err := t.repo.Commit(ctx, d.since)
	if err != nil && d.inherited { // the change may well be the one that mends that
		p.caveats = append(p.caveats, fmt.Sprintf("the base's drift budget was not checked, since git knows no %s", d.since))
		return nil
	} else if err != nil {
		return t.config.Blame("gate.drift.since", err)
	}
	past, err := t.pastConfig(ctx, sha)
	if err != nil {
		return unmeasured(sha, err)
	}
	p.baselines = append(p.baselines, &baseline{
		Baseline: report.Baseline{Pinned: d.since, Limits: d.limits},
		request:  request{sha: sha, config: withOptimiserOf(p.config, past), checkout: fmt.Sprint("drift", len(p.baselines)), isBaseline: true},
	})
	return nil
}

func unmeasured(sha string, cause error) error {
	if errors.Is(cause, report.ErrCannotJudge) {
		return cause
	}
	return fmt.Errorf("%w: %.7s could not be measured, so there is no baseline; "+
		"make sure that the config can build it in a fresh checkout, or name one that is built with --base-dir\n%w", report.ErrCannotJudge, sha, cause)
}

func (t *tracker) measureHead(ctx context.Context, cfg *config.Config) (head side, err error) {
	if head.session, err = t.openWorkingTree(ctx, cfg); err != nil {
		return side{}, err
	}
	t.corpus = head.session
	if err := t.openStore(ctx); err != nil {
		return side{}, err
	}
	head.run, err = t.record(ctx, head.session)
	return head, err
}

// holdAgainst gets a run of each baseline, and judges all that needs no turns.
func (t *tracker) holdAgainst(ctx context.Context, head side, baselines []*baseline) (_ report.Verdict, err error) {
	for _, b := range baselines {
		if b.side, err = t.side(ctx, b.request); err != nil {
			return report.Verdict{}, unmeasured(b.sha, err)
		}
	}
	verdict, err := t.judge(ctx, head, baselines)
	base := baselines[0]
	isCheap := len(base.config.Build) == 0 || base.side.session != nil
	if err != nil || !verdict.Failed() || !base.side.reused || !isCheap {
		return verdict, err
	}

	// A compiler may read what no command names. Where a second look is cheap, nobody is blamed without it.
	t.say("measuring the base again, to be sure")
	if base.side.session == nil {
		base.side.session, err = t.open(ctx, base.request)
	}
	if err == nil {
		base.side.run, err = t.record(ctx, base.side.session)
	}
	if err != nil {
		return report.Verdict{}, unmeasured(base.sha, err)
	}
	base.side.reused = false
	return t.judge(ctx, head, baselines)
}

// annotate tells the reader what the comparison alone cannot.
func (t *tracker) annotate(ctx context.Context, v report.Verdict, head side, p *plan) error {
	base := p.baselines[0]
	v.AcceptedFile, v.Reducer = t.acceptedFile(), t.reducer(base.request, "")
	v.Caveats = append(v.Caveats, p.caveats...)
	note := func(when bool, sentence string) {
		if when {
			v.Notes = append(v.Notes, sentence)
		}
	}
	note(base.side.reused, "The base's counts and sizes are from a stored run; --fresh measures it again.")
	note(base.side.passedOver != "", base.side.passedOver)
	note(base.sha == head.run.Commit.SHA && !head.run.Dirty, "The merge base is the head's own commit, and no tracked file has changed.")
	note(len(p.kept) > 0, "A change cannot loosen its own limits, so these of the base hold until it is merged: "+strings.Join(p.kept, "; ")+".")
	note(!p.config.Check, "Behaviour was not checked, since the config has `check: false`.")
	note(v.Failed() && base.side.session == nil && t.canTrace(head.run) && !v.NamesPasses(),
		"To name the pass at which a function diverges, the base must be built: use --fresh or --base-dir.")

	before := t.config
	switch {
	case p.past != nil:
		before = p.past.Config
		note(p.past.moved, "The base has the config at "+p.past.path+".")
	case head.run.ConfigTracked && len(t.configPaths()) > 0:
		v.Caveats = append(v.Caveats, "the config is new, so the base ran the head's pipelines")
	}
	if !before.Codegen.None() && before.Codegen.String() != p.config.Codegen.String() {
		v.Caveats = append(v.Caveats, "the change replaces the code generator, and both sides ran the new one")
	}
	return errors.Join(t.noteCorpus(ctx, v, head.run, base.sha, before), t.noteOptnone(ctx, v, p.config, head.run, base.side.run))
}
