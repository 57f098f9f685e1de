package interp

import (
	"math/big"

	"github.com/optbench/optbench/ir"
)

// A wide is an integer of any width. It is exact, and much slower than a cell.
type wide struct {
	n            *big.Int // never negative
	width        int
	open, poison bool
	from         choiceID
}

func (m *arithmetic) widen(cells []cell, width int) wide {
	w := wide{n: new(big.Int), width: width}
	for i := len(cells) - 1; i >= 0; i-- {
		c := m.blur(cells[i], 64)
		w.n.Lsh(w.n, 64).Or(w.n, new(big.Int).SetUint64(c.bits))
		w.open, w.poison, w.from = w.open || c.open != 0, w.poison || c.poison, max(w.from, c.from)
	}
	m.effort += 4 * len(cells)
	return w
}

func powerOfTwo(n int) *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(n)) }

func wrapTo(n *big.Int, width int) *big.Int { return new(big.Int).Mod(n, powerOfTwo(width)) }

func (w wide) signed() *big.Int {
	if w.n.Bit(w.width-1) == 0 {
		return w.n
	}
	return new(big.Int).Sub(w.n, powerOfTwo(w.width))
}

func (w wide) as(isSigned bool) *big.Int {
	if isSigned {
		return w.signed()
	}
	return w.n
}

// with returns n in the width of w, as a result of w and other.
func (w wide) with(n *big.Int, other wide) wide {
	return wide{wrapTo(n, w.width), w.width, w.open || other.open, w.poison || other.poison, max(w.from, other.from)}
}

func (w wide) narrow(into []cell) {
	rest := new(big.Int).Set(w.n)
	for i := range into {
		into[i] = cell{bits: wrapTo(rest, 64).Uint64(), from: w.from, poison: w.poison}
		if w.open {
			into[i].open = ones(uint8(min(64, w.width-64*i)))
		}
		rest.Rsh(rest, 64)
	}
}

// exactly works out an operation on unbounded integers.
func exactly(op ir.Op, x, y *big.Int) *big.Int {
	z := new(big.Int)
	switch op {
	case ir.OpAdd:
		return z.Add(x, y)
	case ir.OpSub:
		return z.Sub(x, y)
	case ir.OpMul:
		return z.Mul(x, y)
	case ir.OpUDiv, ir.OpSDiv:
		return z.Quo(x, y)
	case ir.OpURem, ir.OpSRem:
		return z.Rem(x, y)
	case ir.OpShl:
		return z.Lsh(x, uint(y.Uint64()))
	case ir.OpLShr, ir.OpAShr:
		return z.Rsh(x, uint(y.Uint64()))
	case ir.OpAnd:
		return z.And(x, y)
	case ir.OpOr:
		return z.Or(x, y)
	}
	return z.Xor(x, y)
}

// overflows reports whether an operation has a result that the width of x cannot hold.
func overflows(op ir.Op, x, y wide, isSigned bool) bool {
	z := exactly(op, x.as(isSigned), y.as(isSigned && op != ir.OpShl))
	return x.with(z, y).as(isSigned).Cmp(z) != 0
}

func (m *arithmetic) wideBinary(op ir.Op, flags ir.Flags, x, y wide) wide {
	isSigned := op == ir.OpSDiv || op == ir.OpSRem || op == ir.OpAShr
	shifts := ir.OpShl <= op && op <= ir.OpAShr
	switch {
	case ir.OpUDiv <= op && op <= ir.OpSRem:
		if y.open || y.poison || y.n.Sign() == 0 || isSigned && !x.poison && overflows(ir.OpSDiv, x, y, true) {
			m.undefined("a division is by zero, or overflows", cell{from: y.from})
		}
	case shifts && (y.open || y.n.Cmp(big.NewInt(int64(x.width))) >= 0):
		x.poison = true
		return x
	}
	z := x.with(exactly(op, x.as(isSigned), y.as(isSigned && !shifts)), y)
	z.poison = z.poison || flags != 0 && z.open ||
		flags&ir.NUW != 0 && overflows(op, x, y, false) || flags&ir.NSW != 0 && overflows(op, x, y, true) ||
		flags&ir.Disjoint != 0 && exactly(ir.OpAnd, x.n, y.n).Sign() != 0 ||
		flags&ir.Exact != 0 && shifts && exactly(ir.OpShl, z.as(isSigned), y.n).Cmp(x.as(isSigned)) != 0 ||
		flags&ir.Exact != 0 && !shifts && exactly(ir.OpSRem, x.as(isSigned), y.as(isSigned)).Sign() != 0
	return z
}

func wideCompare(p ir.Pred, flags ir.Flags, x, y wide) cell {
	c := boolCell(order(x.as(p.IsSigned()).Cmp(y.as(p.IsSigned()))+1).satisfies(p), max(x.from, y.from))
	if x.open || y.open {
		c.open = 1
	}
	c.poison = x.poison || y.poison || flags&ir.SameSign != 0 && (c.open != 0 || x.n.Bit(x.width-1) != y.n.Bit(x.width-1))
	return c
}

func wideCast(op ir.Op, flags ir.Flags, x wide, to int) wide {
	z := wide{width: to}.with(x.as(op == ir.OpSExt), x)
	z.poison = z.poison || flags != 0 && z.open || flags&ir.NonNeg != 0 && x.signed().Sign() < 0 ||
		flags&ir.NUW != 0 && z.n.Cmp(x.n) != 0 || flags&ir.NSW != 0 && z.signed().Cmp(x.signed()) != 0
	return z
}

// clampTo returns the number nearest to n that the width holds.
func clampTo(n *big.Int, width int, isSigned bool) *big.Int {
	low, high := new(big.Int), powerOfTwo(width)
	if isSigned {
		high = powerOfTwo(width - 1)
		low.Neg(high)
	}
	switch {
	case n.Cmp(low) < 0:
		return low
	case n.Cmp(high) >= 0:
		return high.Sub(high, big.NewInt(1))
	}
	return n
}

// wideIntrinsic is [machine.integerIntrinsic] above 64 bits.
func (m *arithmetic) wideIntrinsic(id ir.Intrinsic, x, y, amount wide) wide {
	z, poison := new(big.Int), false
	switch id {
	case ir.Abs:
		z.Abs(x.signed())
		poison = y.n.Sign() != 0 && (x.open || z.BitLen() == x.width)
	case ir.SMin, ir.SMax, ir.UMin, ir.UMax:
		isSigned := id == ir.SMin || id == ir.SMax
		if z = y.n; x.as(isSigned).Cmp(y.as(isSigned)) < 0 == (id == ir.SMin || id == ir.UMin) {
			z = x.n
		}
	case ir.Ctpop:
		count := int64(0)
		for i := range x.width {
			count += int64(x.n.Bit(i))
		}
		z.SetInt64(count)
	case ir.Ctlz, ir.Cttz:
		if z.SetInt64(int64(x.width - x.n.BitLen())); id == ir.Cttz && x.n.Sign() != 0 {
			z.SetUint64(uint64(x.n.TrailingZeroBits()))
		}
		poison = y.n.Sign() != 0 && (x.open || x.n.Sign() == 0)
	case ir.Bswap, ir.BitReverse:
		for i := range x.width {
			to := x.width - 1 - i
			if id == ir.Bswap {
				to ^= 7
			}
			z.SetBit(z, to, x.n.Bit(i))
		}
	case ir.Fshl, ir.Fshr:
		by := uint(z.Mod(amount.n, big.NewInt(int64(x.width))).Uint64())
		if id == ir.Fshl {
			by = uint(x.width) - by
		}
		z.Lsh(x.n, uint(x.width)).Or(z, y.n).Rsh(z, by)
		y = y.with(y.n, amount)
	case ir.SAddSat, ir.UAddSat, ir.SSubSat, ir.USubSat:
		op, isSigned := checkedOp(id)
		z = clampTo(exactly(op, x.as(isSigned), y.as(isSigned)), x.width, isSigned)
	default:
		m.giveUp("an intrinsic is not supported at this width")
	}
	x.poison = x.poison || poison
	return x.with(z, y)
}

func bigOf(n int) *big.Int { return big.NewInt(int64(n)) }
