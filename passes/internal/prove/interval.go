package prove

import (
	"math"
	"math/bits"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
)

// An interval bounds a value in both orders. A pointer has one too, to say
// whether it is null. An empty one belongs to code that cannot run.
type interval struct {
	smin, smax int64
	umin, umax uint64
}

func widthOf(t ir.Type) int {
	if analysis.HasBits(t) {
		return t.Bits()
	}
	return 64
}

func anything(width int) interval {
	return interval{math.MinInt64 >> (64 - width), math.MaxInt64 >> (64 - width), 0, math.MaxUint64 >> (64 - width)}
}

func exactly(n uint64, width int) interval {
	return interval{ir.SignExtend(n, width), ir.SignExtend(n, width), n, n}
}

var notNull = interval{math.MinInt64, math.MaxInt64, 1, math.MaxUint64}

func signedBetween(least, most int64, width int) interval {
	r := anything(width)
	if least >= r.smin && most <= r.smax {
		r.smin, r.smax = least, most
	}
	return r.reconciled(width)
}

func unsignedBetween(least, most uint64, width int) interval {
	r := anything(width)
	if most <= r.umax {
		r.umin, r.umax = least, most
	}
	return r.reconciled(width)
}

func ofRange(r analysis.Range) interval {
	smin, smax := r.Bounds(true)
	umin, umax := r.Bounds(false)
	return interval{int64(smin), int64(smax), umin, umax}
}

func (r interval) meet(s interval) interval {
	return interval{max(r.smin, s.smin), min(r.smax, s.smax), max(r.umin, s.umin), min(r.umax, s.umax)}
}

func (r interval) join(s interval) interval {
	return interval{min(r.smin, s.smin), max(r.smax, s.smax), min(r.umin, s.umin), max(r.umax, s.umax)}
}

// reconciled lets each order narrow the other, where the two agree.
func (r interval) reconciled(width int) interval {
	if r.smin >= 0 == (r.smax >= 0) {
		r.umin, r.umax = max(r.umin, ir.Truncate(uint64(r.smin), width)), min(r.umax, ir.Truncate(uint64(r.smax), width))
	}
	if least, most := ir.SignExtend(r.umin, width), ir.SignExtend(r.umax, width); least >= 0 == (most >= 0) {
		r.smin, r.smax = max(r.smin, least), min(r.smax, most)
	}
	return r
}

// given narrows the interval of x, once "x p y" holds for a y in s.
func (r interval) given(p ir.Pred, s interval, width int) interval {
	switch {
	case p == ir.EQ:
		r = r.meet(s)
	case p == ir.NE:
		if s.umin == s.umax {
			r = r.without(s)
		}
	case p.IsSigned() && p.IfLess():
		r.smax = min(r.smax, s.smax-oneIf[int64](!p.IfEqual()))
	case p.IsSigned():
		r.smin = max(r.smin, s.smin+oneIf[int64](!p.IfEqual()))
	case p.IfLess():
		r.umax = min(r.umax, s.umax-oneIf[uint64](!p.IfEqual()))
	default:
		r.umin = max(r.umin, s.umin+oneIf[uint64](!p.IfEqual()))
	}
	return r.reconciled(width)
}

// without takes a single number off either end.
func (r interval) without(n interval) interval {
	if r.umin < r.umax {
		r.umin, r.umax = r.umin+oneIf[uint64](r.umin == n.umin), r.umax-oneIf[uint64](r.umax == n.umin)
	}
	if r.smin < r.smax {
		r.smin, r.smax = r.smin+oneIf[int64](r.smin == n.smin), r.smax-oneIf[int64](r.smax == n.smin)
	}
	return r
}

func oneIf[T int64 | uint64](condition bool) T {
	if condition {
		return 1
	}
	return 0
}

// ends returns the least and the greatest member in one order.
func (r interval) ends(unsigned bool) (least, most wide) {
	if unsigned {
		return wide{lo: r.umin}, wide{lo: r.umax}
	}
	return wideOf(r.smin), wideOf(r.smax)
}

// exact returns the ends of "x op y" in one order, had it no limit to wrap at. The op is add, sub or mul.
func exact(op ir.Op, x, y interval, unsigned bool) (least, most wide) {
	a, b := x.ends(unsigned)
	c, d := y.ends(unsigned)
	switch {
	case op == ir.OpAdd:
		return a.plus(c), b.plus(d)
	case op == ir.OpSub:
		return a.minus(d), b.minus(c)
	case unsigned:
		if hi, _ := bits.Mul64(x.umax, y.umax); hi != 0 {
			return wide{}, wide{hi: 1}
		}
		return wide{lo: x.umin * y.umin}, wide{lo: x.umax * y.umax}
	}
	least, most = a.times(y.smin), a.times(y.smin)
	for _, corner := range [...]wide{a.times(y.smax), b.times(y.smin), b.times(y.smax)} {
		if corner.less(least) {
			least = corner
		} else if most.less(corner) {
			most = corner
		}
	}
	return least, most
}

// fits reports whether "x op y" cannot wrap in one order.
func fits(op ir.Op, x, y interval, unsigned bool, width int) bool {
	least, most := exact(op, x, y, unsigned)
	floor, ceiling := anything(width).ends(unsigned)
	return !least.less(floor) && !ceiling.less(most)
}

// arithmetic returns the interval of an add, sub or mul that may wrap.
func arithmetic(op ir.Op, x, y interval, width int) interval {
	r := anything(width)
	if least, most := exact(op, x, y, false); !least.less(wideOf(r.smin)) && !wideOf(r.smax).less(most) {
		r.smin, r.smax = int64(least.lo), int64(most.lo)
	}
	// Ends that wrap as often as each other keep their order.
	least, most := exact(op, x, y, true)
	if least.hi == most.hi && least.lo&^r.umax == most.lo&^r.umax {
		r.umin, r.umax = least.lo&r.umax, most.lo&r.umax
	}
	return r.reconciled(width)
}

// binary returns the interval of any integer operation on two operands.
func binary(op ir.Op, x, y interval, width int) interval {
	shift, shiftKnown := y.umin, y.umin == y.umax && y.umin < uint64(width)
	switch {
	case op == ir.OpAdd, op == ir.OpSub, op == ir.OpMul:
		return arithmetic(op, x, y, width)
	case op == ir.OpShl && y.umax < uint64(width-1):
		return arithmetic(ir.OpMul, x, unsignedBetween(1<<y.umin, 1<<y.umax, width), width)
	case op == ir.OpAnd:
		return unsignedBetween(0, min(x.umax, y.umax), width)
	case op == ir.OpOr:
		return unsignedBetween(max(x.umin, y.umin), 1<<bits.Len64(x.umax|y.umax)-1, width)
	case op == ir.OpXor:
		return unsignedBetween(0, 1<<bits.Len64(x.umax|y.umax)-1, width)
	case op == ir.OpLShr, op == ir.OpAShr && x.smin >= 0:
		return unsignedBetween(x.umin>>y.umax, x.umax>>y.umin, width)
	case op == ir.OpAShr && shiftKnown:
		return signedBetween(x.smin>>shift, x.smax>>shift, width)
	case op == ir.OpUDiv, op == ir.OpSDiv && x.smin >= 0 && y.smin >= 0:
		return unsignedBetween(x.umin/max(y.umax, 1), x.umax/max(y.umin, 1), width)
	case op == ir.OpSDiv && y.smin > 0:
		return signedBetween(x.smin/y.smin, max(x.smax/y.smin, 0), width)
	case op == ir.OpURem, op == ir.OpSRem && x.smin >= 0 && y.smin >= 0:
		return unsignedBetween(0, min(x.umax, y.umax-1), width)
	case op == ir.OpSRem && x.smin >= 0:
		return signedBetween(0, x.smax, width)
	case op == ir.OpSRem && y.smin > 0:
		return signedBetween(1-y.smax, y.smax-1, width)
	}
	return anything(width)
}

// extreme returns the interval of a minimum or maximum.
func extreme(id ir.Intrinsic, x, y interval, width int) interval {
	p := [...]ir.Pred{ir.SLE, ir.SGE, ir.ULE, ir.UGE}[id-ir.SMin]
	return x.join(y).given(p, x, width).given(p, y, width)
}
