package combine

import (
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
	"github.com/optbench/optbench/passes/fold"
)

var compareRules = []rule{
	{"compare-self", on(ir.OpICmp), anyType, (*combiner).compareSelf},
	{"compare-extended", on(ir.OpICmp), ints, (*combiner).compareExtended},
	{"compare-boolean", on(ir.OpICmp), ints, (*combiner).compareBoolean},
	{"compare-known", on(ir.OpICmp), ints, (*combiner).compareKnown},
	{"strict-compare", on(ir.OpICmp), ints, (*combiner).strictCompare},
	{"compare-offset", on(ir.OpICmp), ints, (*combiner).compareOffset},
	{"compare-undone", on(ir.OpICmp), ints, (*combiner).compareUndone},
	{"compare-mask", on(ir.OpICmp), ints, (*combiner).compareMask},
	{"compare-common-term", on(ir.OpICmp), ints, (*combiner).compareCommonTerm},
	{"compare-wrapped", on(ir.OpICmp), ints, (*combiner).compareWrapped},
	{"compare-three-way", on(ir.OpICmp), ints, (*combiner).compareThreeWay},
	{"compare-select", on(ir.OpICmp), anyType, (*combiner).compareSelect},
}

// x == x → true. Floats are not included, since a NaN differs from itself.
func (c *combiner) compareSelf(in *inst) ir.Value {
	if f := c.f; in.x == in.y || f.Op(in.y).IsUndefined() {
		return f.Int(in.typ, pick[int64](f.Pred(in.v).IfEqual(), 1, 0))
	}
	return 0
}

// ext(a) < ext(b) → a < b, ext(a) < K → a < K if K fits
func (c *combiner) compareExtended(in *inst) ir.Value {
	f, x := c.f, c.inst(in.x)
	if !x.isExtension() {
		return 0
	}
	p, narrow := f.Pred(in.v), c.widthOf(x.x)
	fits := ir.SignExtend(in.k, narrow) == ir.SignExtend(in.k, x.width())
	if x.op == ir.OpZExt {
		p, fits = p.Unsigned(), in.k <= ones(narrow)
	}
	if in.hasK && fits {
		return c.compareK(p, x.x, in.k)
	}
	if y := c.inst(in.y); y.op == x.op && f.Type(y.x) == f.Type(x.x) {
		return c.compare(p, x.x, y.x)
	}
	return 0
}

// A boolean compared with a constant is itself, its inverse or a constant. a != b → a ^ b.
func (c *combiner) compareBoolean(in *inst) ir.Value {
	switch p := c.f.Pred(in.v); {
	case c.f.Type(in.x) != ir.I1:
	case in.hasK:
		return c.fromTruthTable(in.x, fold.Holds(p, 1, in.k, 1), fold.Holds(p, 0, in.k, 1))
	case p == ir.NE:
		return c.binary(ir.OpXor, 0, in.x, in.y)
	}
	return 0
}

func (c *combiner) fromTruthTable(condition ir.Value, ifTrue, ifFalse bool) ir.Value {
	if ifTrue == ifFalse {
		return c.f.Bool(ifTrue)
	}
	return c.notIf(ifFalse, condition)
}

// accepted returns the values of x for which "icmp x, K" holds.
func (c *combiner) accepted(test *inst) analysis.Range {
	return analysis.Satisfying(c.f.Pred(test.v), test.k, c.widthOf(test.x))
}

// The known bits of the operands decide the comparison.
func (c *combiner) compareKnown(in *inst) ir.Value {
	p, x, y := c.f.Pred(in.v), c.bits(in.x), c.bits(in.y)
	switch {
	case p.IsEquality() && x.One&y.Zero|x.Zero&y.One != 0:
		return c.f.Bool(p == ir.NE)
	case in.hasK:
		if holds, known := x.Range().Decides(c.accepted(in)); known {
			return c.f.Bool(holds)
		}
	case !p.IsSigned() && x.Max() < y.One:
		return c.f.Bool(p.IfLess())
	case !p.IsSigned() && y.Max() < x.One:
		return c.f.Bool(p.IfGreater())
	}
	return 0
}

// x <= K → x < K+1, x <u 1 → x == 0: one form for each set of values
func (c *combiner) strictCompare(in *inst) ir.Value {
	if p := c.f.Pred(in.v); !in.hasK || p.IsEquality() {
		return 0
	} else if q, k, ok := c.accepted(in).AsCompare(); ok && q != p {
		return c.compareK(q, in.x, k)
	}
	return 0
}

// x + J < K → x < K - J, if that is the same set of values or the sum does not wrap
func (c *combiner) compareOffset(in *inst) ir.Value {
	sum, p := c.sole(in.x), c.f.Pred(in.v)
	if !in.hasK || !sum.withK(ir.OpAdd) {
		return 0
	}
	if q, k, ok := c.accepted(in).Plus(-sum.k).AsCompare(); ok {
		return c.compareK(q, sum.x, k)
	}
	noWrap := pick(p.IsSigned(), ir.NSW, ir.NUW)
	if k, fits := fold.Ints(ir.OpSub, noWrap, in.k, sum.k, sum.width()); fits && sum.has(noWrap) {
		return c.compareK(p, sum.x, k)
	}
	return 0
}

// op(x) == K → x == op⁻¹(K), for an operation that loses nothing; a - b < 0 → a < b
func (c *combiner) compareUndone(in *inst) ir.Value {
	f, x, p := c.f, c.sole(in.x), c.f.Pred(in.v)
	switch {
	case !in.hasK:
	case x.op == ir.OpSub && in.k == 0 && (p.IsEquality() || p.IsSigned() && x.has(ir.NSW)):
		return c.compare(p, x.x, x.y)
	case x.op == ir.OpSub && p == ir.SGT && in.k == x.ones() && x.has(ir.NSW):
		return c.compare(ir.SGE, x.x, x.y)
	case !p.IsEquality():
	case x.op == ir.OpSub && c.isNumber(x.x):
		return c.compareK(p, x.y, f.Bits(x.x)-in.k)
	case x.withK(ir.OpXor):
		return c.compareK(p, x.x, x.k^in.k)
	case in.k != 0:
	case x.op == ir.OpXor:
		return c.compare(p, x.x, x.y)
	case x.has(ir.Exact), (x.op == ir.OpShl || x.op == ir.OpTrunc || x.withK(ir.OpMul) && x.k != 0) && x.flags != 0:
		return c.compareK(p, x.x, 0)
	case x.shiftsBy(ir.OpLShr), x.shiftsBy(ir.OpAShr):
		return c.compareK(pick(p == ir.EQ, ir.ULT, ir.UGE), x.x, 1<<x.k)
	}
	return 0
}

// Tests of masked bits compare with zero, and test the bits where they are.
func (c *combiner) compareMask(in *inst) ir.Value {
	masked, p := c.inst(in.x), c.f.Pred(in.v)
	if !in.hasK || !p.IsEquality() || !masked.withK(ir.OpAnd) {
		return 0
	}
	switch shift := c.sole(masked.x); {
	case in.k == masked.k && isPowerOf2(in.k):
		return c.compareK(p.Inverse(), in.x, 0)
	case !c.f.HasOneUse(in.x):
	case in.k == 0 && isPowerOf2(-masked.k&masked.ones()):
		return c.compareK(pick(p == ir.EQ, ir.ULT, ir.UGE), masked.x, -masked.k)
	case shift.shiftsBy(ir.OpLShr) && masked.k|in.k <= masked.ones()>>shift.k:
		return c.compareK(p, c.binaryK(ir.OpAnd, 0, shift.x, masked.k<<shift.k), in.k<<shift.k)
	}
	return 0
}

// a + b < a + c → b < c, and a + b < a → b < 0, for equality or sums that do not wrap
func (c *combiner) compareCommonTerm(in *inst) ir.Value {
	if in.hasK {
		return 0
	}
	p, x, y := c.f.Pred(in.v), c.inst(in.x), c.inst(in.y)
	isSum := func(sum *inst) bool {
		return sum.op == ir.OpAdd && (p.IsEquality() || sum.has(pick(p.IsSigned(), ir.NSW, ir.NUW)))
	}
	switch {
	case isSum(x) && x.other(in.y) != 0:
		return c.compareK(p, x.other(in.y), 0)
	case isSum(y) && y.other(in.x) != 0:
		return c.compareK(p.Swapped(), y.other(in.x), 0)
	case isSum(x) && isSum(y):
		for _, pair := range x.orders() {
			if rest := y.other(pair[0]); rest != 0 {
				return c.compare(p, pair[1], rest)
			}
		}
	}
	return 0
}

// x + K < x → x > max - K: the sum is the lesser just when it wraps
func (c *combiner) compareWrapped(in *inst) ir.Value {
	p, sum, x := c.f.Pred(in.v), c.inst(in.x), in.y
	if sum.x != x {
		p, sum, x = p.Swapped(), c.inst(in.y), in.x
	}
	if !sum.withK(ir.OpAdd) || sum.x != x || sum.k == 0 || p.IsEquality() {
		return 0
	}
	greatest := pick(p.IsSigned(), sum.signBit()-1, sum.ones())
	wraps := pick(p.IsSigned(), ir.SGT, ir.UGT)
	return c.compareK(pick(p.IfLess(), wraps, wraps.Inverse()), x, greatest-sum.k)
}

// scmp(a, b) < 0 → a < b
func (c *combiner) compareThreeWay(in *inst) ir.Value {
	id := c.f.Intrinsic(in.x)
	if !in.hasK || id != ir.SCmp && id != ir.UCmp {
		return 0
	}
	accepted, order := c.accepted(in), c.inst(in.x)
	less, equal, greater := accepted.Has(order.ones()), accepted.Has(0), accepted.Has(1)
	return c.compareOutcomes(less, equal, greater, id == ir.SCmp, order.x, order.y)
}

// compareOutcomes builds the comparison of x and y that holds for just the given outcomes.
func (c *combiner) compareOutcomes(less, equal, greater, signed bool, x, y ir.Value) ir.Value {
	if less == equal && equal == greater {
		return c.f.Bool(equal)
	}
	p := pick(less, ir.ULT, 0) | pick(equal, ir.EQ, 0) | pick(greater, ir.UGT, 0)
	return c.compare(pick(signed, p.Signed(), p), x, y)
}

// (c ? J : x) == K → c && ... where an arm is constant
func (c *combiner) compareSelect(in *inst) ir.Value {
	f, choice := c.f, c.inst(in.x)
	if choice.op != ir.OpSelect || in.typ != ir.I1 || !f.IsConst(in.y) {
		return 0
	}
	p, arms, outcomes := f.Pred(in.v), [2]ir.Value{choice.y, f.Arg(in.x, 2)}, [2]ir.Value{}
	for i, arm := range arms {
		if f.IsConst(arm) {
			outcomes[i] = fold.Compare(f, p, 0, arm, in.y)
		}
	}
	if outcomes == [2]ir.Value{} || min(outcomes[0], outcomes[1]) == 0 && !f.HasOneUse(in.x) {
		return 0
	}
	for i, arm := range arms {
		if outcomes[i] == 0 {
			outcomes[i] = c.compare(p, arm, in.y)
		}
	}
	return c.choose(choice.x, outcomes[0], outcomes[1])
}
