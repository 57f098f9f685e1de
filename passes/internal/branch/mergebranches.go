package branch

import (
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/edit"
	"github.com/optbench/optbench/passes/pass"
)

const (
	branchAnd pass.Rewrite = iota
	branchOr
)

const branchBudget = 0

// MergeBranches undoes short-circuit evaluation where the second test is cheap
// and safe. The two conditions then meet in one instruction, where combine can
// see what they have in common, and if-convert finds one branch in place of two.
var MergeBranches = pass.Info{
	Name:    "merge-branches",
	Summary: "Join two branches that share a destination into one on an and or an or",
	Options: []pass.Option{
		branchBudget: {Name: "budget", Summary: "Most instructions that the second test may take", Default: 2, Max: 64},
	},
	Rewrites: []string{branchAnd: "and", branchOr: "or"},
	New:      func() pass.Pass { return pass.Func(mergeBranches) },
}

func mergeBranches(c *pass.Context) {
	f := c.Func
	if keepsBranches(f) {
		return
	}
	for _, b := range reachable(c) {
		for f.HasBlock(b) && f.Op(f.Last(b)) == ir.OpCondBr {
			if !mergeNext(c, b, 0) && !mergeNext(c, b, 1) {
				break
			}
		}
	}
}

// mergeNext takes into first the branch of its successor i, if that can go
// where the other successor is.
func mergeNext(c *pass.Context, first ir.Block, i int) bool {
	f, budget := c.Func, c.Option(branchBudget)
	second, shared := f.Succ(first, i), f.Succs(first)[1-i]
	if !edit.IsPrivate(f, second) || f.Op(f.Last(second)) != ir.OpCondBr {
		return false
	}
	aligned := edit.SameIncoming(f, shared, f.Succs(second)[1-i])
	if !aligned && !edit.SameIncoming(f, shared, f.Succs(second)[i]) || speculationCost(f, second, budget) > budget {
		return false
	}
	switch {
	case aligned, invert(f, second):
	case invert(f, first):
		i = 1 - i
	default:
		return false
	}
	branch := f.Last(second)
	x, y := f.Arg(f.Last(first), 0), f.Arg(branch, 0)
	speculate(f, second, f.Last(first))
	// A select, since the second condition may be poison where the first decides.
	if i == 0 {
		f.SetArg(branch, 0, f.Before(branch).Select(x, y, f.Bool(false)))
		c.Count(branchAnd)
	} else {
		f.SetArg(branch, 0, f.Before(branch).Select(x, f.Bool(true), y))
		c.Count(branchOr)
	}
	f.SetAttachment(branch, "prof", 0)
	f.KeepOnlySucc(first, i)
	f.MergeSucc(first)
	return true
}

// invert exchanges the successors of b, if its condition can be negated for free.
func invert(f *ir.Func, b ir.Block) bool {
	test := f.Arg(f.Last(b), 0)
	if op := f.Op(test); op != ir.OpICmp && op != ir.OpFCmp || !f.HasOneUse(test) {
		return false
	}
	f.SetPred(test, f.Pred(test).Inverse())
	f.SwapSuccs(b, 0, 1)
	return true
}
