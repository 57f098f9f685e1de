package judge

import (
	"context"

	"github.com/optbench/optbench/report/internal/compare"
	"github.com/optbench/optbench/store"
)

// A Change is a function that has another output in the head, and that behaved the same there or has no verdict.
type Change struct {
	Pair       [2]store.Series
	Base, Head *store.Result

	// What a closer check has found, if that is worse than the head's verdict.
	Verdict store.Verdict
	Reason  string

	pass string // at which the sides part, if it differs
}

// compare sets the head against the baseline, with what a closer check of the changes finds.
// That is not stored, since it holds only of this pair of runs.
func (b Baseline) compare(ctx context.Context, db *store.Store, head store.Run) (*compare.Comparison, error) {
	options := compare.Options{
		BasePipeline: b.Pipelines[0], HeadPipeline: b.Pipelines[1], FollowRenames: b.Pipelines[0] == "",
		Workload: b.Focus.Workload, Pipeline: b.Focus.Pipeline,
	}
	c, err := compare.Load(ctx, db, b.Run, head, options)
	if err != nil || b.Recheck == nil {
		return c, err
	}
	changes := changesOf(c)
	if len(changes) == 0 {
		return c, nil
	}
	if err := b.Recheck(changes); err != nil {
		return nil, err
	}
	type position struct {
		series           int64
		module, function string
	}
	found := map[position]*Change{}
	for _, change := range changes {
		if change.Verdict != store.Unchecked {
			found[position{change.Pair[1].ID, change.Head.Module, change.Head.Function}] = change
		}
		if err := b.findPass(ctx, db, change); err != nil {
			return nil, err
		}
	}
	if len(found) == 0 {
		return c, nil
	}
	options.Amend = func(series store.Series, r *store.Result) {
		if change := found[position{series.ID, r.Module, r.Function}]; change != nil {
			amend(r, change)
		}
	}
	return compare.Load(ctx, db, b.Run, head, options)
}

func changesOf(c *compare.Comparison) (changes []*Change) {
	for _, s := range c.Series {
		for _, f := range s.Functions {
			if s.HeadPipeline.Scope != store.ModuleScope || !f.OnBothSides() || f.Base.OutputHash == 0 || f.Base.OutputHash == f.Head.OutputHash {
				continue
			}
			if f.Head.Status == store.OK && f.Head.Check.Verdict != store.Unchecked {
				changes = append(changes, &Change{Pair: [2]store.Series{s.Base, s.Head}, Base: f.Base, Head: f.Head})
			}
		}
	}
	return changes
}

func (b Baseline) findPass(ctx context.Context, db *store.Store, change *Change) error {
	if change.Verdict != store.Differs || b.Trace == nil {
		return nil
	}
	request := compare.TraceRequest{Pair: change.Pair, Module: change.Head.Module}
	request.Add(change.Base, change.Head)
	b.Trace(request)
	account, err := compare.ModuleAccount(ctx, db, change.Pair, change.Head.Module, change.Head.Function)
	if account != nil {
		change.pass = account.FirstDiffers
	}
	return err
}

func amend(r *store.Result, change *Change) {
	r.Check.Verdict, r.Check.Reason = change.Verdict, change.Reason
	if change.Verdict == store.Differs {
		r.Status, r.Message, r.Pass = store.Miscompile, change.Reason, change.pass
	}
}
