package combine

import (
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
)

var conditionOps = on(ir.OpAnd, ir.OpOr, ir.OpSelect)

var conditionRules = []rule{
	{"join-compares", conditionOps, ints, onTwoCompares((*combiner).joinCompares)},
	{"join-ranges", conditionOps, ints, onTwoCompares((*combiner).joinRanges)},
	{"join-bit-tests", conditionOps, ints, onTwoCompares((*combiner).joinBitTests)},
}

// logical takes apart a boolean and or or, be it bitwise or a select that
// short-circuits. In a select, poison in b is harmless whenever a decides.
func (c *combiner) logical(in *inst) (op ir.Op, a, b ir.Value) {
	switch f := c.f; {
	case in.typ != ir.I1:
	case in.op == ir.OpAnd, in.op == ir.OpOr:
		return in.op, in.x, in.y
	case in.op != ir.OpSelect:
	case f.IsInt(f.Arg(in.v, 2), 0):
		return ir.OpAnd, in.x, in.y
	case f.IsInt(in.y, 1):
		return ir.OpOr, in.x, f.Arg(in.v, 2)
	}
	return 0, 0, 0
}

func (c *combiner) shortCircuit(op ir.Op, a, b ir.Value) ir.Value {
	if op == ir.OpAnd {
		return c.choose(a, b, c.f.Bool(false))
	}
	return c.choose(a, c.f.Bool(true), b)
}

// onTwoCompares makes a rule for "a op b" of two icmps. Since op may short-circuit,
// join must build its result from operands of a and constants alone.
func onTwoCompares(join func(c *combiner, op ir.Op, a, b *inst) ir.Value) func(*combiner, *inst) ir.Value {
	return func(c *combiner, in *inst) ir.Value {
		op, a, b := c.logical(in)
		if c.f.Op(b) != ir.OpICmp {
			return 0
		}
		if c.f.Op(a) == ir.OpICmp {
			return join(c, op, c.inst(a), c.inst(b))
		}
		// In (first op second) op b, either may join with b.
		inner, first, second := c.logical(c.sole(a))
		if inner == op && c.f.Op(second) == ir.OpICmp {
			if joined := join(c, op, c.inst(second), c.inst(b)); joined != 0 {
				return c.shortCircuit(op, first, joined)
			}
		}
		if inner == op && c.f.Op(first) == ir.OpICmp {
			if joined := join(c, op, c.inst(first), c.inst(b)); joined != 0 {
				return c.shortCircuit(op, joined, second)
			}
		}
		return 0
	}
}

// x < y || x == y → x <= y
func (c *combiner) joinCompares(op ir.Op, a, b *inst) ir.Value {
	p, q := c.f.Pred(a.v), c.f.Pred(b.v)
	if a.x != b.x {
		b.x, b.y, q = b.y, b.x, q.Swapped()
	}
	if a.x != b.x || a.y != b.y || p.IsSigned() != q.IsSigned() && !p.IsEquality() && !q.IsEquality() {
		return 0
	}
	both := pick(op == ir.OpAnd, p&q, p|q)
	return c.compareOutcomes(both.IfLess(), both.IfEqual(), both.IfGreater(), p.IsSigned() || q.IsSigned(), a.x, a.y)
}

// rangeTest reads "icmp x+J, K" as a set of values of x.
func (c *combiner) rangeTest(test *inst) (x ir.Value, accepted analysis.Range) {
	if sum := c.inst(test.x); sum.withK(ir.OpAdd) {
		return sum.x, c.accepted(test).Plus(-sum.k)
	}
	return test.x, c.accepted(test)
}

// x >= J && x < K → x - J <u K - J
func (c *combiner) joinRanges(op ir.Op, a, b *inst) ir.Value {
	if !a.hasK || !b.hasK {
		return 0
	}
	x, first := c.rangeTest(a)
	y, second := c.rangeTest(b)
	if x != y {
		return 0
	}
	joined, exact := first.Union(second)
	if op == ir.OpAnd {
		joined, exact = first.Intersect(second)
	}
	if !exact {
		return 0
	}
	if joined.Empty || joined.IsFull() {
		return c.f.Bool(!joined.Empty)
	}
	if p, k, ok := joined.AsCompare(); ok {
		return c.compareK(p, x, k)
	}
	if !c.f.HasOneUse(a.v) && !c.f.HasOneUse(b.v) {
		return 0
	}
	// Test the smaller of the set and the rest, for the smaller constant.
	if rest := joined.Inverse(); rest.Span < joined.Span {
		return c.compareK(ir.UGT, c.binaryK(ir.OpAdd, 0, x, -rest.First), rest.Span)
	}
	return c.compareK(ir.ULE, c.binaryK(ir.OpAdd, 0, x, -joined.First), joined.Span)
}

// bitTest reads a comparison as "x & mask p bits". A test of one bit reads either way.
func (c *combiner) bitTest(test *inst, p ir.Pred) (x ir.Value, mask, bits uint64) {
	masked, q := c.inst(test.x), c.f.Pred(test.v)
	switch {
	case !test.hasK || !masked.withK(ir.OpAnd) || test.k&^masked.k != 0 || !c.f.HasOneUse(test.v):
	case q == p:
		return masked.x, masked.k, test.k
	case q == p.Inverse() && isPowerOf2(masked.k):
		return masked.x, masked.k, test.k ^ masked.k
	}
	return 0, 0, 0
}

// x&J == 0 && x&K == 0 → x&(J|K) == 0
func (c *combiner) joinBitTests(op ir.Op, a, b *inst) ir.Value {
	p := pick(op == ir.OpAnd, ir.EQ, ir.NE)
	x, maskA, bitsA := c.bitTest(a, p)
	y, maskB, bitsB := c.bitTest(b, p)
	switch {
	case x == 0 || x != y:
		return 0
	case (bitsA^bitsB)&maskA&maskB != 0:
		return c.f.Bool(op == ir.OpOr)
	}
	return c.compareK(p, c.binaryK(ir.OpAnd, 0, x, maskA|maskB), bitsA|bitsB)
}
