package fold

import (
	"cmp"
	"math/bits"

	"github.com/optbench/optbench/ir"
)

// Ints computes x op y on zero-extended integers of up to 64 bits.
// It is not ok if the result is poison or the behaviour undefined.
func Ints(op ir.Op, flags ir.Flags, x, y uint64, width int) (n uint64, ok bool) {
	sx, sy := ir.SignExtend(x, width), ir.SignExtend(y, width)
	var broken ir.Flags
	switch op {
	case ir.OpAdd:
		n, broken = x+y, Overflow(op, x, y, width)
	case ir.OpSub:
		n, broken = x-y, Overflow(op, x, y, width)
	case ir.OpMul:
		n, broken = x*y, Overflow(op, x, y, width)
	case ir.OpUDiv, ir.OpURem:
		if y == 0 {
			return 0, false
		}
		if n, broken = x/y, when(x%y != 0, ir.Exact); op == ir.OpURem {
			n = x % y
		}
	case ir.OpSDiv, ir.OpSRem:
		if y == 0 || sy == -1 && x == 1<<(width-1) {
			return 0, false
		}
		if n, broken = uint64(sx/sy), when(sx%sy != 0, ir.Exact); op == ir.OpSRem {
			n = uint64(sx % sy)
		}
	case ir.OpShl:
		n = ir.Truncate(x<<y, width)
		broken = when(n>>y != x, ir.NUW) | when(ir.SignExtend(n, width)>>y != sx, ir.NSW)
	case ir.OpLShr:
		n, broken = x>>y, when(x>>y<<y != x, ir.Exact)
	case ir.OpAShr:
		n, broken = uint64(sx>>y), when(x>>y<<y != x, ir.Exact)
	case ir.OpAnd:
		n = x & y
	case ir.OpOr:
		n, broken = x|y, when(x&y != 0, ir.Disjoint)
	case ir.OpXor:
		n = x ^ y
	}
	tooFar := ir.OpShl <= op && op <= ir.OpAShr && y >= uint64(width)
	return ir.Truncate(n, width), flags&broken == 0 && !tooFar
}

// Overflow returns which of NUW and NSW an add, sub or mul of x and y breaks.
func Overflow(op ir.Op, x, y uint64, width int) ir.Flags {
	// With the operands at the top of the word, they overflow when the word does.
	a, b := x<<(64-width), y<<(64-width)
	switch op {
	case ir.OpAdd:
		return when(a+b < a, ir.NUW) | when(int64((a^(a+b))&^(a^b)) < 0, ir.NSW)
	case ir.OpSub:
		return when(a < b, ir.NUW) | when(int64((a^(a-b))&(a^b)) < 0, ir.NSW)
	}
	high, _ := bits.Mul64(a, y)
	sy := ir.SignExtend(y, width)
	product := int64(a) * sy
	wraps := sy != 0 && (product/sy != int64(a) || sy == -1 && a == 1<<63)
	return when(high != 0, ir.NUW) | when(wraps, ir.NSW)
}

func when(holds bool, flags ir.Flags) ir.Flags {
	if holds {
		return flags
	}
	return 0
}

// Holds compares zero-extended integers of up to 64 bits.
func Holds(p ir.Pred, x, y uint64, width int) bool {
	if p.IsSigned() {
		return accepts(p, cmp.Compare(ir.SignExtend(x, width), ir.SignExtend(y, width)))
	}
	return accepts(p, cmp.Compare(x, y))
}

// accepts reports whether p holds of operands in this order, as [cmp.Compare] gives it.
func accepts(p ir.Pred, order int) bool {
	return order < 0 && p.IfLess() || order == 0 && p.IfEqual() || order > 0 && p.IfGreater()
}

func resize(op ir.Op, flags ir.Flags, x uint64, from, to int) (n uint64, ok bool) {
	sx := ir.SignExtend(x, from)
	switch op {
	case ir.OpTrunc:
		return x, flags&(when(ir.Truncate(x, to) != x, ir.NUW)|when(ir.SignExtend(x, to) != sx, ir.NSW)) == 0
	case ir.OpSExt:
		return uint64(sx), true
	}
	return x, flags&when(sx < 0, ir.NonNeg) == 0
}
