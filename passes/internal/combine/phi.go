package combine

import (
	"slices"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/edit"
)

var phiRules = []rule{
	{"trivial-phi", on(ir.OpPhi), anyType, (*combiner).trivialPhi},
	{"phi-of-undef", on(ir.OpPhi), anyType, (*combiner).phiOfUndef},
	{"phi-of-condition", on(ir.OpPhi), ints, (*combiner).phiOfCondition},
	{"phi-same-operation", on(ir.OpPhi), anyType, (*combiner).phiSameOperation},
	{"into-phi", append(on(ir.OpICmp, ir.OpTrunc, ir.OpZExt, ir.OpSExt), intOps...), anyType, (*combiner).intoPhi},
}

const (
	maxPhiInputs  = 64 // of the largest phi that a rule about its user looks into
	maxTwinSearch = 4  // the phis that a new one is compared with
)

func (c *combiner) trivialPhi(in *inst) ir.Value {
	return edit.OnlyInput(c.f, in.v)
}

// phi(x, undef) → x, if x is there on every path and no worse than undef
func (c *combiner) phiOfUndef(in *inst) ir.Value {
	f := c.f
	var only ir.Value
	undef := false
	for _, arg := range f.Args(in.v) {
		switch op := f.Op(arg); {
		case op.IsUndefined() || arg == in.v:
			undef = undef || op == ir.OpUndef
		case only != 0 && arg != only:
			return 0
		default:
			only = arg
		}
	}
	if only == 0 {
		return f.Undef(in.typ)
	}
	return pick(c.dom.AvailableAtStart(only, f.BlockOf(in.v)) && (!undef || c.isNeverPoison(only, 0)), only, 0)
}

// A phi of true and false that repeats the branch above it is that branch's condition.
func (c *combiner) phiOfCondition(in *inst) ir.Value {
	f, b := c.f, c.f.BlockOf(in.v)
	top := c.dom.Idom(b)
	if in.typ != ir.I1 || f.Op(f.Last(top)) != ir.OpCondBr {
		return 0
	}
	for i, e := range f.Preds(b) {
		if !c.isNumber(f.Arg(in.v, i)) {
			return 0
		}
		side := 1 - int(f.Bits(f.Arg(in.v, i)))
		if arm := f.Succ(top, side); e != (ir.Edge{Block: top, Index: int32(side)}) && (len(f.Preds(arm)) > 1 || !c.dom.Dominates(arm, e.Block)) {
			return 0
		}
	}
	return f.Arg(f.Last(top), 0)
}

// phi(op(a, x), op(b, x)) → op(phi(a, b), x)
func (c *combiner) phiSameOperation(in *inst) ir.Value {
	f, b := c.f, c.f.BlockOf(in.v)
	if !f.Op(in.x).IsPure() || !c.allPredsReachable(b) {
		return 0
	}
	i, ok := c.differingOperand(f.Args(in.v))
	if !ok {
		return 0
	}
	body := in.v
	for f.Op(body) == ir.OpPhi && c.afford(1) {
		body = f.Next(body)
	}
	if f.Op(body) == ir.OpPhi || f.Op(body).IsPad() {
		return 0
	}
	c.at = body
	phi := f.NewPhi(b, f.Type(f.Arg(in.x, i)))
	for j := range f.Preds(b) {
		f.SetArg(phi, j, f.Arg(f.Arg(in.v, j), i))
	}
	return c.merged(f.Args(in.v), i, c.earlierTwin(phi))
}

// earlierTwin returns one of the next few phis if it equals the new phi, and
// otherwise that. So the fields of aggregates that meet come from one phi.
func (c *combiner) earlierTwin(phi ir.Value) ir.Value {
	f := c.f
	for n, other := 0, f.Next(phi); n < maxTwinSearch && f.Op(other) == ir.OpPhi; n, other = n+1, f.Next(other) {
		if slices.Equal(f.Args(other), f.Args(phi)) {
			return other
		}
	}
	return phi
}

// allPredsReachable guards the rules that look through the inputs of a phi:
// unreachable code may hold an instruction that uses itself.
func (c *combiner) allPredsReachable(b ir.Block) bool {
	return !slices.ContainsFunc(c.f.Preds(b), func(e ir.Edge) bool { return !c.dom.Reachable(e.Block) })
}

// differingOperand reports whether the instructions have one use each and are
// alike in all but one operand, and which. That operand must not be a constant
// in any, since a constant is cheaper in an instruction than in a register.
func (c *combiner) differingOperand(insts []ir.Value) (index int, ok bool) {
	f, first := c.f, insts[0]
	index = -1
	for _, v := range insts {
		if f.Shape(v) != f.Shape(first) || !f.HasOneUse(v) {
			return 0, false
		}
		for i, arg := range f.Args(v) {
			if other := f.Arg(first, i); arg != other {
				if index >= 0 && index != i || f.Type(arg) != f.Type(other) || f.IsConst(arg) || f.IsConst(other) ||
					f.Op(arg) == ir.OpAlloca || f.Op(other) == ir.OpAlloca {
					return 0, false
				}
				index = i
			}
		}
	}
	return max(index, 0), true
}

// merged builds the one instruction that stands for all of insts, with a new operand i.
func (c *combiner) merged(insts []ir.Value, i int, operand ir.Value) ir.Value {
	f := c.f
	c.list = append(c.list[:0], insts...)
	v := f.CloneInst(c.list[0])
	for _, other := range c.list[1:] {
		f.Intersect(v, other)
	}
	f.SetArg(v, i, operand)
	return f.Before(c.at).Insert(v)
}

// op(phi(J, K, x)) → phi(op(J), op(K), op(x)), with at most one op left to compute
func (c *combiner) intoPhi(in *inst) ir.Value {
	f := c.f
	phi := pick(f.IsConst(in.x), in.y, in.x)
	if f.Op(phi) != ir.OpPhi || !f.HasOneUse(phi) || f.NumArgs(phi) > maxPhiInputs || in.y != 0 && !f.IsConst(in.other(phi)) {
		return 0
	}
	b, left := f.BlockOf(phi), -1
	c.list = c.list[:0]
	for i := range f.Preds(b) {
		result := c.freeResult(in, phi, f.Arg(phi, i))
		if result == 0 {
			if left >= 0 || !c.canMoveToPred(in.v, b, i) {
				return 0
			}
			left = i
		}
		c.list = append(c.list, result)
	}
	if left >= 0 {
		moved := f.CloneInst(in.v)
		f.SetArg(moved, pick(in.x == phi, 0, 1), f.Arg(phi, left))
		c.list[left] = f.Before(f.Last(f.Preds(b)[left].Block)).Insert(moved)
	}
	return c.phi(b, in.typ, c.list)
}

// freeResult returns an existing value that the instruction is when its operand old is input, or 0.
func (c *combiner) freeResult(in *inst, old, input ir.Value) ir.Value {
	f, extension := c.f, c.inst(input)
	if f.IsConst(input) {
		return c.foldWith(in, old, input)
	}
	undoes := in.op == ir.OpTrunc || in.withK(ir.OpICmp) && in.k == 0 && f.Pred(in.v) == ir.NE
	return pick(undoes && extension.isExtension() && f.Type(extension.x) == in.typ, extension.x, 0)
}

// canMoveToPred reports whether v, in b, runs no more often at the end of predecessor i.
func (c *combiner) canMoveToPred(v ir.Value, b ir.Block, i int) bool {
	f, pred := c.f, c.f.Preds(b)[i].Block
	return f.BlockOf(v) == b && f.Op(f.Last(pred)) == ir.OpBr && f.IsSpeculatable(v) &&
		c.dom.Reachable(pred) && c.dom.Position(pred) < c.dom.Position(b)
}

func (c *combiner) phi(b ir.Block, t ir.Type, inputs []ir.Value) ir.Value {
	phi := c.f.NewInst(ir.OpPhi, t, inputs...)
	c.f.Prepend(b, phi)
	return phi
}
