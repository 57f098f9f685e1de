package combine

import (
	"slices"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/internal/edit"
)

var branchRules = []rule{
	{"branch-on-not", on(ir.OpCondBr), anyType, (*combiner).branchOnNot},
	{"branch-predicate", on(ir.OpCondBr), anyType, (*combiner).branchPredicate},
	{"before-unreachable", on(ir.OpUnreachable), anyType, (*combiner).beforeUnreachable},
}

// br !c, a, b → br c, b, a
func (c *combiner) branchOnNot(in inst) ir.Value {
	condition := c.inst(in.x)
	if !condition.isNot() {
		return 0
	}
	c.f.SetArg(in.v, 0, condition.x)
	return c.swapSuccs(in.v)
}

// A branch tests ==, < or >, so that a test and its inverse look equal.
func (c *combiner) branchPredicate(in inst) ir.Value {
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
func (c *combiner) beforeUnreachable(in inst) ir.Value {
	f := c.f
	previous := f.Prev(in.v)
	if op := f.Op(previous); previous == 0 || op.IsPad() || f.Type(previous) == ir.Token || !f.AlwaysContinues(previous) || f.IsOrdered(previous) {
		return 0
	}
	c.erase(previous)
	return in.v
}

// hasDeadEdge reports whether a call or invoke has a way on that it never takes.
func (c *combiner) hasDeadEdge(call ir.Value) bool {
	f := c.f
	if f.Op(call) == ir.OpInvoke {
		return f.CallPromises(call).Has(ir.NoUnwind) && !c.catchesFaults()
	}
	return f.Op(f.Next(call)) != ir.OpUnreachable && f.CallPromises(call).Has(ir.NoReturn) && !f.Has(call, ir.MustTail)
}

// catchesFaults reports whether the personality is one of Windows' structured
// exception handlers, which catch hardware faults even in a nounwind callee.
func (c *combiner) catchesFaults() bool {
	m := c.f.Module
	g, _, _ := m.ConstAddress(m.GlobalInfo(c.f.Global).Personality)
	return slices.Contains([]string{"__C_specific_handler", "_except_handler3", "_except_handler4"}, m.GlobalInfo(g).Name)
}

// cutEdges removes the dead edges that the walk found, and reports whether there were any.
func (c *combiner) cutEdges() bool {
	f := c.f
	for _, call := range c.cuts {
		switch b := f.BlockOf(call); f.Op(call) {
		case ir.OpErased:
		case ir.OpInvoke:
			edit.DropUnwindEdge(f, b)
			c.Count(needlessInvoke)
		default:
			f.MakeUnreachable(b)
			for f.Next(call) != f.Last(b) {
				f.Erase(f.Next(call))
			}
			c.Count(afterNoReturn)
		}
	}
	return len(c.cuts) > 0
}
