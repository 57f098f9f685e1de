package combine

import "github.com/optbench/optbench/ir"

var resizeOps = on(ir.OpTrunc, ir.OpZExt, ir.OpSExt)

var castRules = []rule{
	{"resize-chain", resizeOps, anyType, (*combiner).resizeChain},
	{"extend-truncated", on(ir.OpZExt, ir.OpSExt), ints, (*combiner).extendTruncated},
	{"zero-extend", on(ir.OpSExt), ints, (*combiner).zeroExtend},
	{"narrow", on(ir.OpTrunc), ints, (*combiner).narrow},
	{"sign-test", on(ir.OpTrunc), ints, (*combiner).signTest},
	{"bit-to-number", on(ir.OpZExt, ir.OpSExt), ints, (*combiner).bitToNumber},
	{"bitcast-chain", on(ir.OpBitcast), anyType, (*combiner).bitcastChain},
	{"pointer-round-trip", on(ir.OpPtrToInt), anyType, (*combiner).pointerRoundTrip},
	{"needless-freeze", on(ir.OpFreeze), anyType, (*combiner).needlessFreeze},
}

// Two truncations or extensions in a row are one, unless the second restores what the first cut.
func (c *combiner) resizeChain(in *inst) ir.Value {
	switch inner := c.inst(in.x); {
	case in.op == ir.OpTrunc && (inner.op == ir.OpTrunc || inner.isExtension()),
		inner.op == ir.OpZExt, inner.op == ir.OpSExt && (in.op == ir.OpSExt || in.has(ir.NonNeg)):
		return c.resize(inner.op, inner.x, in.typ)
	}
	return 0
}

// ext(trunc x) → x if the truncation lost nothing, and otherwise zext(trunc x) → x & mask
func (c *combiner) extendTruncated(in *inst) ir.Value {
	inner, mask := c.inst(in.x), ones(c.widthOf(in.x))
	if masked := c.sole(in.x); in.op == ir.OpZExt && masked.withK(ir.OpAnd) {
		if inner, mask = c.inst(masked.x), masked.k; c.f.Type(inner.x) != in.typ {
			return 0
		}
	}
	if inner.op != ir.OpTrunc || !c.hasBits(inner.x) {
		return 0
	}
	switch known, cut := c.bits(inner.x), c.widthOf(inner.x)-inner.width(); {
	case in.op == ir.OpSExt && (inner.has(ir.NSW) || int(known.SignBits) > cut),
		in.op == ir.OpZExt && inner.v == in.x && (inner.has(ir.NUW) || known.LeadingZeros() >= cut):
		return c.resize(in.op, inner.x, in.typ)
	case in.op == ir.OpZExt && c.f.Type(inner.x) == in.typ:
		return c.binaryK(ir.OpAnd, 0, inner.x, mask)
	}
	return 0
}

// sext x → zext x, if x is not negative
func (c *combiner) zeroExtend(in *inst) ir.Value {
	if !c.bits(in.x).NonNegative() {
		return 0
	}
	return c.cast(ir.OpZExt, in.x, in.typ)
}

// trunc(a op b) → trunc(a) op trunc(b), where casts cancel. This undoes C's integer promotions.
func (c *combiner) narrow(in *inst) ir.Value {
	if !c.canNarrow(c.sole(in.x), in.typ, 0) || c.narrowCost(in.x, in.typ, 0) > 0 {
		return 0
	}
	return c.narrowed(in.x, in.typ, 0)
}

// canNarrow reports whether the low bits of the instruction follow from the low bits of its operands.
func (c *combiner) canNarrow(in *inst, t ir.Type, depth int) bool {
	switch in.op {
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpSelect:
	case ir.OpShl, ir.OpLShr, ir.OpAShr:
		if !in.hasK || in.k >= uint64(t.Bits()) ||
			in.op == ir.OpLShr && c.bits(in.x).Max() > ones(t.Bits()) ||
			in.op == ir.OpAShr && int(c.bits(in.x).SignBits) <= in.width()-t.Bits() {
			return false
		}
	case ir.OpUDiv, ir.OpURem:
		if c.bits(in.x).Max()|c.bits(in.y).Max() > ones(t.Bits()) {
			return false
		}
	default:
		return false
	}
	return depth < maxDepth
}

// narrowCost returns how many instructions computing v in the type t adds, or saves if negative.
func (c *combiner) narrowCost(v ir.Value, t ir.Type, depth int) int {
	switch in, sole := c.inst(v), c.f.HasOneUse(v); {
	case in.op == ir.OpInt:
		return 0
	case in.isExtension() || in.op == ir.OpTrunc:
		return pick(c.f.Type(in.x) == t, 0, 1) - pick(sole, 1, 0)
	case !sole || !c.canNarrow(in, t, depth):
		return 1
	}
	args := c.f.Args(v)
	return c.narrowCost(args[len(args)-2], t, depth+1) + c.narrowCost(args[len(args)-1], t, depth+1)
}

func (c *combiner) narrowed(v ir.Value, t ir.Type, depth int) ir.Value {
	switch in := c.inst(v); {
	case in.op == ir.OpInt:
		return c.number(t, c.f.Bits(v))
	case in.isExtension() || in.op == ir.OpTrunc:
		return c.resize(in.op, in.x, t)
	case !c.canNarrow(c.sole(v), t, depth):
		return c.cast(ir.OpTrunc, v, t)
	case in.op == ir.OpSelect:
		return c.choose(in.x, c.narrowed(in.y, t, depth+1), c.narrowed(c.f.Arg(v, 2), t, depth+1))
	default:
		return c.binary(in.op, 0, c.narrowed(in.x, t, depth+1), c.narrowed(in.y, t, depth+1))
	}
}

// trunc(x >> last) to i1 → x < 0
func (c *combiner) signTest(in *inst) ir.Value {
	if shift := c.sole(in.x); in.typ == ir.I1 && shift.withK(ir.OpLShr) && shift.k == uint64(shift.width()-1) {
		return c.compareK(ir.SLT, shift.x, 0)
	}
	return 0
}

// zext(x < 0) → x >> last, and zext(x != 0) → x >> n if x has only bit n
func (c *combiner) bitToNumber(in *inst) ir.Value {
	test := c.sole(in.x)
	if !test.withK(ir.OpICmp) || test.k != 0 {
		return 0
	}
	switch p, possible, sameType := c.f.Pred(test.v), c.bits(test.x).Max(), c.f.Type(test.x) == in.typ; {
	case p == ir.SLT && sameType:
		return c.binaryK(pick(in.op == ir.OpZExt, ir.OpLShr, ir.OpAShr), 0, test.x, uint64(in.width()-1))
	case in.op != ir.OpZExt || !isPowerOf2(possible):
	case p == ir.NE && (sameType || possible == 1):
		return c.resize(ir.OpZExt, c.binaryK(ir.OpLShr, 0, test.x, log2(possible)), in.typ)
	case p == ir.EQ && sameType && possible == 1:
		return c.binaryK(ir.OpXor, 0, test.x, 1)
	}
	return 0
}

func (c *combiner) bitcastChain(in *inst) ir.Value {
	switch inner := c.inst(in.x); {
	case inner.typ == in.typ:
		return in.x
	case inner.op == ir.OpBitcast && inner.typ.Kind() != ir.KindOpaque && c.f.Module.ValidCast(ir.OpBitcast, c.f.Type(inner.x), in.typ):
		return c.cast(ir.OpBitcast, inner.x, in.typ)
	}
	return 0
}

// ptrtoint(inttoptr x) → x. The other way round would change which object the pointer may reach.
func (c *combiner) pointerRoundTrip(in *inst) ir.Value {
	inner := c.inst(in.x)
	if inner.op != ir.OpIntToPtr || inner.typ != ir.Ptr || uint64(c.widthOf(inner.x)) > c.f.Module.BitSize(ir.Ptr) {
		return 0
	}
	return c.resize(ir.OpZExt, inner.x, in.typ)
}

func (c *combiner) needlessFreeze(in *inst) ir.Value { return pick(c.isNeverPoison(in.x, 0), in.x, 0) }
