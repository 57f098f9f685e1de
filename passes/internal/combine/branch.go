package combine

import (
	"slices"

	"github.com/optbench/optbench/ir"
)

var branchRules = []rule{
	{"branch-on-not", on(ir.OpCondBr), anyType, (*combiner).branchOnNot},
	{"branch-predicate", on(ir.OpCondBr), anyType, (*combiner).branchPredicate},
	{"before-unreachable", on(ir.OpUnreachable), anyType, (*combiner).beforeUnreachable},
}

// br !c, a, b → br c, b, a
func (c *combiner) branchOnNot(in *inst) ir.Value {
	condition := c.inst(in.x)
	if !condition.isNot() {
		return 0
	}
	c.f.SetArg(in.v, 0, condition.x)
	return c.swapSuccs(in.v)
}

// A branch tests ==, < or >, so that a test and its inverse look equal.
func (c *combiner) branchPredicate(in *inst) ir.Value {
	f := c.f
	if f.Op(in.x) != ir.OpICmp || !f.HasOneUse(in.x) {
		return 0
	}
	p := f.Pred(in.x)
	if p != ir.NE && (p == ir.EQ || !p.IfEqual()) {
		return 0
	}
	f.SetPred(in.x, p.Inverse()) // nothing else sees it
	c.known.Forget(in.x)
	return c.swapSuccs(in.v)
}

// swapSuccs exchanges the successors of a branch, and their weights.
func (c *combiner) swapSuccs(branch ir.Value) ir.Value {
	f := c.f
	weights := f.Module.MDInfo(f.Attachment(branch, "prof")).Operands
	f.SwapSuccs(f.BlockOf(branch), 0, 1)
	if len(weights) >= 3 {
		weights = slices.Clone(weights)
		slices.Reverse(weights[len(weights)-2:])
		f.SetAttachment(branch, "prof", f.Module.InternMD(ir.MDInfo{Kind: ir.MDTuple, Operands: weights}))
	}
	return branch
}

// Code that is sure to run into unreachable cannot run at all.
func (c *combiner) beforeUnreachable(in *inst) ir.Value {
	f := c.f
	previous := f.Prev(in.v)
	if op := f.Op(previous); previous == 0 || op.IsPad() || f.Type(previous) == ir.Token || !f.AlwaysContinues(previous) || f.IsOrdered(previous) {
		return 0
	}
	if f.Op(previous) == ir.OpUse { // it keeps the guard that stops control from getting here
		return 0
	}
	c.erase(previous)
	return in.v
}
