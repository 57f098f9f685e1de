package gate

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/report"
	"github.com/optbench/optbench/runner"
	"github.com/optbench/optbench/runner/config"
	"github.com/optbench/optbench/runner/reduce"
)

// A Reduction says between which two sides to reduce a regression.
type Reduction struct {
	Request                                   // without a Base, both sides are of the working tree
	Head             string                   // a revision, in place of the working tree
	Pipelines        [2]string                // of the base and the head
	Workload, Module string                   // where the module is, if Regression has no text
	Regression       reduce.RegressionOptions // with no sides
}

// Reduce builds the two sides as a gate does, and shrinks a regression between them. It stores nothing.
func Reduce(ctx context.Context, cfg *config.Config, r Reduction) (reduce.Regression, error) {
	if r.Base == "" {
		narrow, err := r.narrow(cfg, r.Pipelines[:]...)
		if err != nil {
			return reduce.Regression{}, err
		}
		session, err := runner.Open(ctx, narrow, r.Options.Options)
		if err != nil {
			return reduce.Regression{}, err
		}
		return r.between(ctx, session, session)
	}

	t, err := newTracker(ctx, cfg, r.Options)
	if err != nil {
		return reduce.Regression{}, err
	}
	defer t.close()
	base, head, err := t.openSides(ctx, r)
	if err != nil {
		return reduce.Regression{}, err
	}
	return r.between(ctx, base, head)
}

func (r Reduction) narrow(cfg *config.Config, pipelines ...string) (*config.Config, error) {
	return runner.Narrow(cfg, r.Workload, r.Regression.Metric, pipelines...)
}

// openSides builds the head, and then its merge base with the base.
func (t *tracker) openSides(ctx context.Context, r Reduction) (base, head *runner.Session, err error) {
	tip, tipErr := t.repo.Commit(ctx, r.Base)
	headSHA, headErr := t.repo.Commit(ctx, cmp.Or(r.Head, "HEAD"))
	if err := cmp.Or(tipErr, headErr, t.claimKept()); err != nil {
		return nil, nil, err
	}
	sha, err := t.repo.MergeBase(ctx, tip, headSHA)
	if err != nil {
		return nil, nil, err
	}
	earlier := request{sha: sha, checkout: baseCheckout}
	if r.BaseDir != "" {
		if earlier.built, err = t.vetBuilt(ctx, r.BaseDir, sha); err != nil {
			return nil, nil, err
		}
	}

	if r.Head != "" {
		head, err = t.openPipeline(ctx, r, request{sha: headSHA, checkout: otherCheckout}, r.Pipelines[1])
	} else {
		head, err = t.openOwnPipeline(ctx, r)
	}
	if err != nil {
		return nil, nil, err
	}
	t.corpus = head
	if base, err = t.openPipeline(ctx, r, earlier, r.Pipelines[0]); err != nil {
		return nil, nil, err
	}
	change, err := head.Watch().Changed(ctx)
	if err == nil && change != "" {
		err = fmt.Errorf("the sides cannot both run, since %s; if a build did that, %s", change, buildInPlace)
	}
	return base, head, err
}

func (t *tracker) openOwnPipeline(ctx context.Context, r Reduction) (*runner.Session, error) {
	cfg, err := r.narrow(t.config, r.Pipelines[1])
	if err != nil {
		return nil, err
	}
	return t.openWorkingTree(ctx, cfg)
}

func (t *tracker) openPipeline(ctx context.Context, r Reduction, commit request, pipeline string) (*runner.Session, error) {
	cfg, err := t.configAt(ctx, commit.sha)
	if err == nil {
		commit.config, err = r.narrow(cfg, pipeline)
	}
	if err != nil {
		return nil, fmt.Errorf("at %.7s: %w", commit.sha, err)
	}
	return t.open(ctx, commit)
}

func (r Reduction) between(ctx context.Context, base, head *runner.Session) (_ reduce.Regression, err error) {
	o := r.Regression
	if o.Text == nil {
		if o.Name, o.Text, err = head.ReadModule(r.Module); err != nil {
			return reduce.Regression{}, err
		}
	}
	for side, session := range []*runner.Session{base, head} {
		e, stop := session.Lend(r.Pipelines[side])
		defer stop()
		o.Sides[side] = reduce.Side{Engine: e, Pipeline: r.Pipelines[side]}
	}
	return reduce.Worse(ctx, o)
}

// reducer spells the command that reduces a regression between two commits. A head
// of "" is the working tree, and with a zero base too, the sides are two of its pipelines.
func (t *tracker) reducer(base request, head string) func(report.Regression) string {
	return func(r report.Regression) string {
		words := []string{filepath.Base(os.Args[0]), "reduce"}
		flag := func(name, value string) {
			if value != "" {
				words = append(words, name, value)
			}
		}
		if exists(t.config.Path) { // and so is not the built-in one
			flag("--config", t.config.Path)
		}
		flag("--base", fmt.Sprintf("%.12s", base.sha))
		flag("--head", fmt.Sprintf("%.12s", head))
		flag("--base-dir", base.built)
		flag("--keep", t.Keep)
		flag("--pipelines", r.Pair[0].Pipeline+","+r.Pair[1].Pipeline)
		flag("--workload", r.Pair[1].Workload)
		flag("--module", r.Module)
		flag("--function", r.Function)
		if r.Metric != metric.Instructions {
			flag("--metric", string(r.Metric))
		}
		if t.config.Optnone == config.OptimizeOptnone {
			words = append(words, "--optnone")
		}
		return config.Quote(words)
	}
}
