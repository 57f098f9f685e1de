package combine

import (
	"math/bits"

	"github.com/optbench/optbench/ir"
)

var bitRules = []rule{
	{"known-constant", append(on(ir.OpAnd, ir.OpOr, ir.OpMul, ir.OpTrunc), shiftOps...), ints, (*combiner).knownConstant},
	{"needless-mask", on(ir.OpAnd, ir.OpOr), ints, (*combiner).needlessMask},
	{"unread-bits", append(on(ir.OpAnd, ir.OpOr, ir.OpTrunc), shiftOps...), ints, (*combiner).unreadBits},
}

// A value whose every bit is known is a constant.
func (c *combiner) knownConstant(in *inst) ir.Value {
	if known := c.bits(in.v); known.IsConstant() {
		return c.number(in.typ, known.One)
	}
	return 0
}

// x & y → x if y has every bit that x may have, and the dual
func (c *combiner) needlessMask(in *inst) ir.Value { return c.passedOperand(in, in.ones()) }

// passedOperand returns an operand that equals the instruction in the given bits, or 0.
func (c *combiner) passedOperand(in *inst, read uint64) ir.Value {
	for _, pair := range in.orders() {
		x, y := c.bits(pair[0]), c.bits(pair[1])
		var changed uint64 // the bits of x that the operation may change
		switch in.op {
		case ir.OpAnd:
			changed = x.Max() &^ y.One
		case ir.OpOr:
			changed = y.Max() &^ x.One
		case ir.OpXor:
			changed = y.Max()
		case ir.OpAdd:
			changed = -(y.Max() & -y.Max()) // a carry only travels up
		}
		if changed&read == 0 {
			return pair[0]
		}
	}
	return 0
}

// An operand is simplified for the bits that the instruction reads of it.
func (c *combiner) unreadBits(in *inst) ir.Value {
	if in.op != ir.OpTrunc && !in.hasK {
		return 0
	}
	return c.withSimplerOperand(in, in.ones(), 0)
}

// forBits returns a simpler value that equals v in the given bits, or 0.
func (c *combiner) forBits(v ir.Value, read uint64, depth int) ir.Value {
	f, in := c.f, c.inst(v)
	switch in.op {
	case ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpAdd:
		if operand := c.passedOperand(in, read); operand != 0 {
			return operand
		}
	case ir.OpZExt, ir.OpSExt:
		if inner := c.inst(in.x); inner.op == ir.OpTrunc && f.Type(inner.x) == in.typ && read <= inner.ones() {
			return inner.x
		}
	}
	switch {
	case !f.HasOneUse(v) || depth == maxDepth:
		return 0
	case in.op == ir.OpSExt && read <= ones(c.widthOf(in.x)):
		return c.cast(ir.OpZExt, in.x, in.typ)
	case in.shiftsBy(ir.OpAShr) && read <= in.ones()>>in.k:
		return c.binary(ir.OpLShr, 0, in.x, in.y)
	}
	return c.withSimplerOperand(in, read, depth+1)
}

// withSimplerOperand rebuilds the instruction, without its flags, if the given
// bits of it can be had from a simpler operand.
func (c *combiner) withSimplerOperand(in *inst, read uint64, depth int) ir.Value {
	switch {
	case in.op == ir.OpTrunc && c.hasBits(in.x), in.op == ir.OpZExt:
		if x := c.forBits(in.x, read&ones(c.widthOf(in.x)), depth); x != 0 {
			return c.cast(in.op, x, in.typ)
		}
		return 0
	case in.withK(ir.OpAnd):
		read &= in.k
	case in.withK(ir.OpOr):
		read &^= in.k
	case in.shiftsBy(ir.OpShl):
		read >>= in.k
	case in.shiftsBy(ir.OpLShr):
		read = read << in.k & in.ones()
	case in.shiftsBy(ir.OpAShr):
		read = read<<in.k&in.ones() | in.signBit()
	case in.op == ir.OpAdd, in.op == ir.OpSub, in.op == ir.OpMul:
		read = 1<<bits.Len64(read) - 1
	case in.op != ir.OpAnd && in.op != ir.OpOr && in.op != ir.OpXor:
		return 0
	}
	if x := c.forBits(in.x, read, depth); x != 0 {
		return c.binary(in.op, 0, x, in.y)
	}
	if !in.hasK {
		if y := c.forBits(in.y, read, depth); y != 0 {
			return c.binary(in.op, 0, in.x, y)
		}
	}
	return 0
}
