package combine

import "github.com/optbench/optbench/ir"

var shiftRules = []rule{
	{"shift-too-far", shiftOps, ints, (*combiner).shiftTooFar},
	{"join-shifts", shiftOps, ints, (*combiner).joinShifts},
	{"shift-back", shiftOps, ints, (*combiner).shiftBack},
	{"logical-shift", on(ir.OpAShr), ints, (*combiner).logicalShift},
	{"rotate", on(ir.OpOr), ints, (*combiner).rotate},
}

func (c *combiner) shiftTooFar(in *inst) ir.Value {
	if !in.hasK || in.shiftsBy(in.op) {
		return 0
	}
	return c.f.Poison(in.typ)
}

// (x << J) << K → x << (J+K), (x * J) << K → x * (J << K)
func (c *combiner) joinShifts(in *inst) ir.Value {
	inner, last := c.inst(in.x), uint64(in.width()-1)
	switch {
	case !in.hasK:
		return 0
	case in.op == ir.OpShl && inner.withK(ir.OpMul):
		return c.binaryK(ir.OpMul, 0, inner.x, inner.k<<in.k)
	case !inner.shiftsBy(in.op):
		return 0
	case inner.k+in.k <= last:
		return c.binaryK(in.op, in.flags&inner.flags, inner.x, inner.k+in.k)
	case in.op == ir.OpAShr:
		return c.binaryK(ir.OpAShr, 0, inner.x, last)
	}
	return c.f.Zero(in.typ)
}

// A shift one way and then the other is one shift if the first lost no bits,
// and a mask if they go equally far.
func (c *combiner) shiftBack(in *inst) ir.Value {
	inner := c.inst(in.x)
	if !in.hasK || inner.op < ir.OpShl || inner.op > ir.OpAShr || !inner.shiftsBy(inner.op) || (inner.op == ir.OpShl) == (in.op == ir.OpShl) {
		return 0
	}
	lossless := inner.has(ir.Exact)
	switch in.op {
	case ir.OpLShr:
		lossless = inner.has(ir.NUW) || c.bits(inner.x).LeadingZeros() >= int(inner.k)
	case ir.OpAShr:
		lossless = inner.has(ir.NSW) || uint64(c.bits(inner.x).SignBits) > inner.k
	}
	switch {
	case lossless && inner.k >= in.k:
		return c.binaryK(inner.op, 0, inner.x, inner.k-in.k)
	case lossless:
		return c.binaryK(in.op, 0, inner.x, in.k-inner.k)
	case inner.k != in.k || in.op == ir.OpAShr:
		return 0
	}
	return c.binaryK(ir.OpAnd, 0, inner.x, pick(in.op == ir.OpShl, in.ones()<<in.k, in.ones()>>in.k))
}

// An arithmetic shift of a number that is not negative is a logical one.
func (c *combiner) logicalShift(in *inst) ir.Value {
	if !c.bits(in.x).NonNegative() {
		return 0
	}
	return c.binary(ir.OpLShr, in.flags, in.x, in.y)
}

// x << n | x >> (width - n) → fshl(x, x, n)
func (c *combiner) rotate(in *inst) ir.Value {
	for _, pair := range in.orders() {
		left, right, width := c.sole(pair[0]), c.sole(pair[1]), int64(in.width())
		if left.op != ir.OpShl || right.op != ir.OpLShr || left.x != right.x || !c.f.Module.IsNativeInt(in.width()) {
			continue
		}
		complements := func(n, m ir.Value) bool {
			rest := c.inst(m)
			return rest.op == ir.OpSub && c.f.IsInt(rest.x, width) && rest.y == n
		}
		if in.width() == 16 && left.k == 8 && right.k == 8 {
			return 0 // that is a byte swap
		}
		if left.hasK && right.hasK && left.k+right.k == uint64(width) || complements(left.y, right.y) {
			return c.intrinsic(ir.Fshl, left.x, left.x, left.y)
		}
		if complements(right.y, left.y) {
			return c.intrinsic(ir.Fshr, left.x, left.x, right.y)
		}
	}
	return 0
}
