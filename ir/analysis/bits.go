package analysis

import (
	"math/bits"

	"github.com/optbench/optbench/ir"
)

// Bits is what is known of an integer of up to 64 bits, unless it is poison.
type Bits struct {
	Zero, One uint64 // the bits known to be so; none above the width
	Width     uint8
	SignBits  uint8 // how many of the top bits are sure to be equal: at least 1
}

func unknownBits(width int) Bits { return Bits{Width: uint8(width), SignBits: 1} }

// constantBits returns all the bits of n.
func constantBits(n uint64, width int) Bits { return makeBits(^n, n, width, 1) }

func makeBits(zero, one uint64, width, signBits int) Bits {
	zero, one = ir.Truncate(zero&^one, width), ir.Truncate(one, width)
	signBits = max(1, signBits, bits.LeadingZeros64(^(zero << (64 - width))), bits.LeadingZeros64(^(one << (64 - width))))
	return Bits{zero, one, uint8(width), uint8(min(signBits, width))}
}

// Max returns the greatest unsigned value possible, which has every bit that may be set.
func (b Bits) Max() uint64 { return ir.Truncate(^b.Zero, int(b.Width)) }

// IsConstant reports whether every bit is known. The value is then One.
func (b Bits) IsConstant() bool { return b.Max() == b.One }

// NonNegative reports whether the sign bit is known to be clear.
func (b Bits) NonNegative() bool { return b.Zero>>(b.Width-1) != 0 }

// LeadingZeros returns how many of the top bits are known to be clear.
func (b Bits) LeadingZeros() int { return int(b.Width) - bits.Len64(b.Max()) }

// TrailingZeros returns how many of the low bits are known to be clear.
func (b Bits) TrailingZeros() int { return bits.TrailingZeros64(^b.Zero) }

// Range returns a range that holds every possible value.
func (b Bits) Range() Range {
	width := int(b.Width)
	if sign := uint64(1) << (width - 1); (b.Zero|b.One)&sign == 0 && b.SignBits > 1 {
		limit := sign >> (b.SignBits - 1)
		return Between(-limit, limit-1, width)
	}
	return Between(b.One, b.Max(), width)
}

// either returns what is known of a value that is b or c.
func (b Bits) either(c Bits) Bits {
	return Bits{b.Zero & c.Zero, b.One & c.One, b.Width, min(b.SignBits, c.SignBits)}
}

func (b Bits) not() Bits { return Bits{b.One, b.Zero, b.Width, b.SignBits} }

// atMost returns the bits of a number that is no greater than limit.
func atMost(limit uint64, width int) Bits {
	return makeBits(^uint64(0)<<bits.Len64(limit), 0, width, 1)
}

// addBits knows a bit of x+y+carry where it knows both operands and the carry
// into it: that is, where the least and the greatest sum carry alike.
func addBits(x, y Bits, carry uint64, noSignedWrap bool) Bits {
	least, greatest := x.One+y.One+carry, x.Max()+y.Max()+carry
	known := (x.Zero | x.One) & (y.Zero | y.One) & ^(least ^ x.One ^ y.One ^ greatest ^ x.Max() ^ y.Max())
	zero, one := known&^least, known&least
	if sign := uint64(1) << (x.Width - 1); noSignedWrap {
		zero, one = zero|x.Zero&y.Zero&sign, one|x.One&y.One&sign
	}
	return makeBits(zero, one, int(x.Width), int(min(x.SignBits, y.SignBits))-1)
}

func mulBits(x, y Bits, noSignedWrap bool) Bits {
	width := int(x.Width)
	zero := uint64(1)<<(x.TrailingZeros()+y.TrailingZeros()) - 1
	if high, product := bits.Mul64(x.Max(), y.Max()); high == 0 {
		zero |= atMost(product, width).Zero
	}
	if noSignedWrap {
		zero |= x.Zero & y.Zero & (1 << (width - 1))
	}
	return makeBits(zero, 0, width, int(x.SignBits)+int(y.SignBits)-width-1)
}

func shiftBits(op ir.Op, x, amount Bits) Bits {
	width, signBits := int(x.Width), int(x.SignBits)
	n := int(min(amount.One, uint64(width))) // the least that it can be
	if !amount.IsConstant() {
		// All that survives any amount is the run of zeros at the end that is shifted in.
		if op == ir.OpShl {
			return makeBits(1<<(x.TrailingZeros()+n)-1, 0, width, 1)
		}
		x = atMost(x.Max(), width)
	}
	switch op {
	case ir.OpShl:
		return makeBits(x.Zero<<n|(1<<n-1), x.One<<n, width, signBits-n)
	case ir.OpLShr:
		return makeBits(^(x.Max() >> n), x.One>>n, width, 1)
	}
	return makeBits(uint64(ir.SignExtend(x.Zero, width)>>n), uint64(ir.SignExtend(x.One, width)>>n), width, signBits+n)
}

func binaryBits(op ir.Op, flags ir.Flags, x, y Bits) Bits {
	width, signBits := int(x.Width), int(min(x.SignBits, y.SignBits))
	switch op {
	case ir.OpAnd:
		return makeBits(x.Zero|y.Zero, x.One&y.One, width, signBits)
	case ir.OpOr:
		return makeBits(x.Zero&y.Zero, x.One|y.One, width, signBits)
	case ir.OpXor:
		return makeBits(x.Zero&y.Zero|x.One&y.One, x.Zero&y.One|x.One&y.Zero, width, signBits)
	case ir.OpAdd:
		return addBits(x, y, 0, flags&ir.NSW != 0)
	case ir.OpSub:
		return addBits(x, y.not(), 1, flags&ir.NSW != 0)
	case ir.OpMul:
		return mulBits(x, y, flags&ir.NSW != 0)
	case ir.OpShl, ir.OpLShr, ir.OpAShr:
		return shiftBits(op, x, y)
	case ir.OpUDiv:
		return atMost(x.Max()/max(1, y.One), width)
	case ir.OpURem:
		return atMost(min(x.Max(), y.Max()-1), width)
	case ir.OpSRem:
		if x.NonNegative() {
			return atMost(x.Max(), width)
		}
		return makeBits(0, 0, width, int(max(x.SignBits, y.SignBits)))
	}
	return unknownBits(width)
}

func resizeBits(op ir.Op, flags ir.Flags, x Bits, width int) Bits {
	from := int(x.Width)
	if op == ir.OpZExt && flags&ir.NonNeg != 0 {
		x.Zero |= 1 << (from - 1)
	}
	if op == ir.OpZExt {
		return makeBits(^x.Max(), x.One, width, 1)
	}
	return makeBits(uint64(ir.SignExtend(x.Zero, from)), uint64(ir.SignExtend(x.One, from)), width, int(x.SignBits)+width-from)
}
