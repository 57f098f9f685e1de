package amd64

import (
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/amd64/internal/mach"
	"github.com/optbench/optbench/ir/amd64/internal/x86"
)

var extremes = [...]ir.Pred{ir.SMin: ir.SLT, ir.SMax: ir.SGT, ir.UMin: ir.ULT, ir.UMax: ir.UGT}

// scalarIntrinsic computes an arithmetic intrinsic with a result of type t.
func (s *selector) scalarIntrinsic(id ir.Intrinsic, t ir.Type, args [3]value) value {
	x, y := args[0], args[1]
	switch id {
	case ir.SMin, ir.SMax, ir.UMin, ir.UMax:
		return s.choose(s.compare(extremes[id], x, y), x, y)
	case ir.Abs:
		zero := s.intConstant(t, 0)
		negated := s.binary(ir.OpSub, zero, x)
		return s.choose(s.compare(ir.SLT, x, zero), negated, x)
	case ir.Ctpop:
		return s.countOnes(x)
	case ir.Ctlz, ir.Cttz:
		return s.countZeros(x, id == ir.Ctlz, y.one().isInt(1))
	case ir.Bswap, ir.BitReverse:
		return s.reverse(x, id == ir.BitReverse)
	case ir.Fshl, ir.Fshr:
		return s.funnelShift(id == ir.Fshl, x, y, args[2])
	case ir.SAddOverflow, ir.UAddOverflow, ir.SSubOverflow, ir.USubOverflow, ir.SMulOverflow, ir.UMulOverflow:
		result, overflows := s.checked(checkedOps[id].op, checkedOps[id].signed, x, y)
		parts := s.list(len(result.parts) + 1)
		parts[copy(parts, result.parts)] = s.setIf(overflows)
		return value{t, parts}
	case ir.SAddSat, ir.UAddSat, ir.SSubSat, ir.USubSat:
		return s.saturating(checkedOps[id].op, checkedOps[id].signed, x, y)
	case ir.SCmp, ir.UCmp:
		greater := ir.UGT
		if id == ir.SCmp {
			greater = ir.SGT
		}
		above, below := s.resize(s.holds(greater, x, y), ir.I8, false), s.resize(s.holds(greater, y, x), ir.I8, false)
		return s.resize(s.binary(ir.OpSub, above, below), t, true)
	case ir.PtrMask:
		return s.binary(ir.OpAnd, x, s.resize(y, t, false))
	}
	return s.floatIntrinsic(id, t, args)
}

func (s *selector) not(x value) value { return s.binary(ir.OpXor, x, s.intConstant(x.t, -1)) }

func (s *selector) withConstant(op ir.Op, x value, n int) value {
	return s.binary(op, x, s.intConstant(x.t, int64(n)))
}

func (s *selector) signedLimits(t ir.Type) (lowest, highest value) {
	if width := t.Bits(); width <= 64 {
		return s.scalar(t, intPart(1<<(width-1), width)), s.scalar(t, intPart(1<<(width-1)-1, width))
	}
	highest = s.withConstant(ir.OpLShr, s.intConstant(t, -1), 1)
	return s.not(highest), highest
}

var checkedOps = [...]struct {
	op     ir.Op
	signed bool
}{
	ir.SAddOverflow: {ir.OpAdd, true}, ir.UAddOverflow: {ir.OpAdd, false},
	ir.SSubOverflow: {ir.OpSub, true}, ir.USubOverflow: {ir.OpSub, false},
	ir.SMulOverflow: {ir.OpMul, true}, ir.UMulOverflow: {ir.OpMul, false},
	ir.SAddSat: {ir.OpAdd, true}, ir.UAddSat: {ir.OpAdd, false},
	ir.SSubSat: {ir.OpSub, true}, ir.USubSat: {ir.OpSub, false},
}

// checked returns the wrapped result, and the condition that it overflowed.
func (s *selector) checked(op ir.Op, signed bool, x, y value) (value, x86.Cond) {
	width, overflows := x.bits(), x86.Below
	size := uint8(width / 8)
	if signed {
		overflows = x86.Overflow
	}
	switch {
	case op == ir.OpAdd && isExact(width):
		return s.scalar(x.t, s.alu(x86.Add, size, x.one(), y.one())), overflows
	case op == ir.OpSub && isExact(width):
		return s.scalar(x.t, s.alu(x86.Sub, size, x.one(), y.one())), overflows
	case op == ir.OpMul && (width == 32 || width == 64) && signed:
		in := x86.Inst{Op: x86.Imul, Size: size, Src: s.gpr(x.one(), size), RM: s.gprOrMemory(y.one(), size)}
		return s.scalar(x.t, s.def(mach.General, in)), overflows
	case op == ir.OpMul && (width == 32 || width == 64):
		low, _ := s.onAccumulator(x86.MulWide, size, x.one(), y.one())
		return s.scalar(x.t, low), overflows
	}
	roomy := ir.IntType(width + 1)
	if op == ir.OpMul {
		roomy = ir.IntType(2 * width)
	}
	exact := s.binary(op, s.resize(x, roomy, signed), s.resize(y, roomy, signed))
	result := s.resize(exact, x.t, false)
	return result, s.compare(ir.NE, exact, s.resize(result, roomy, signed))
}

func (s *selector) saturating(op ir.Op, signed bool, x, y value) value {
	limit := s.intConstant(x.t, 0)
	switch {
	case signed:
		// An overflow goes the way of the left operand's sign.
		lowest, highest := s.signedLimits(x.t)
		limit = s.choose(s.compare(ir.SLT, x, limit), lowest, highest)
	case op == ir.OpAdd:
		limit = s.intConstant(x.t, -1)
	}
	result, overflows := s.checked(op, signed, x, y)
	return s.choose(overflows, limit, result)
}

func (s *selector) funnelShift(left bool, high, low, count value) value {
	width := high.bits()
	if isExact(width) && high.one() == low.one() {
		op := x86.Ror
		if left {
			op = x86.Rol
		}
		return s.scalar(high.t, s.shiftOrRotate(op, uint8(width/8), high.one(), count.one()))
	}
	if width == 1 {
		if left {
			return high
		}
		return low
	}
	if count.one().isImm() && width <= 64 {
		n := int(ir.Truncate(uint64(count.one().Value()), width) % uint64(width))
		if !left {
			n = width - n
		}
		switch n {
		case 0:
			return high
		case width:
			return low
		}
		return s.binary(ir.OpOr, s.withConstant(ir.OpShl, high, n), s.withConstant(ir.OpLShr, low, width-n))
	}
	if width&(width-1) == 0 {
		count = s.withConstant(ir.OpAnd, count, width-1)
	} else {
		count = s.withConstant(ir.OpURem, count, width)
	}
	// The other half goes in two steps, so that neither shifts by the whole width.
	rest := s.binary(ir.OpSub, s.intConstant(high.t, int64(width-1)), count)
	if left {
		return s.binary(ir.OpOr, s.binary(ir.OpShl, high, count), s.binary(ir.OpLShr, s.withConstant(ir.OpLShr, low, 1), rest))
	}
	return s.binary(ir.OpOr, s.binary(ir.OpLShr, low, count), s.binary(ir.OpShl, s.withConstant(ir.OpShl, high, 1), rest))
}

// countOnes adds neighbouring fields of growing width, since the baseline machine has no popcnt.
func (s *selector) countOnes(x value) value {
	var total value
	for i, limb := range s.wholeLimbs(x, false).parts {
		n := s.scalar(ir.I64, limb)
		n = s.binary(ir.OpSub, n, s.withConstant(ir.OpAnd, s.withConstant(ir.OpLShr, n, 1), alternateBits))
		pairs := s.scalar(ir.I64, inReg(s.gpr(immediate(alternatePairs), 8)))
		n = s.binary(ir.OpAdd, s.binary(ir.OpAnd, n, pairs), s.binary(ir.OpAnd, s.withConstant(ir.OpLShr, n, 2), pairs))
		n = s.withConstant(ir.OpAnd, s.binary(ir.OpAdd, n, s.withConstant(ir.OpLShr, n, 4)), alternateNibbles)
		n = s.withConstant(ir.OpLShr, s.withConstant(ir.OpMul, n, everyByte), 56)
		if i > 0 {
			n = s.binary(ir.OpAdd, total, n)
		}
		total = n
	}
	return s.resize(total, x.t, false)
}

const (
	alternateBits    = 0x5555555555555555
	alternatePairs   = 0x3333333333333333
	alternateNibbles = 0x0f0f0f0f0f0f0f0f
	everyByte        = 0x0101010101010101
)

// countZeros finds the index of the highest or lowest set bit. Each limb that
// is not zero overrides those scanned before it.
func (s *selector) countZeros(x value, leading, neverZero bool) value {
	width, size := x.bits(), sizeFor(x.bits())
	limbs := s.resize(x, ir.IntType(8*int(size)*len(x.parts)), false).parts
	index, scan := s.intConstant(ir.I32, int64(width)), x86.Bsf
	if leading {
		index, scan = s.intConstant(ir.I32, -1), x86.Bsr
	}
	for n := range limbs {
		i := len(limbs) - 1 - n
		if leading {
			i = n
		}
		found := s.unary(mach.General, scan, size, s.gprOrMemory(limbs[i], size))
		if i > 0 {
			found = s.unary(mach.General, x86.Lea, 4, x86.At(found.Base, int32(64*i)))
		}
		if n == 0 && neverZero {
			index = s.scalar(ir.I32, found)
		} else {
			index = s.choose(x86.NotEqual, s.scalar(ir.I32, found), index)
		}
	}
	if leading {
		index = s.binary(ir.OpSub, s.intConstant(ir.I32, int64(width-1)), index)
	}
	return s.resize(index, x.t, false)
}

// reverse reverses the bytes of x, and if asked the bits within them too.
func (s *selector) reverse(x value, bitsToo bool) value {
	size, parts := sizeFor(x.bits()), s.list(len(x.parts))
	limb := ir.IntType(8 * int(size))
	for i, p := range x.parts {
		n := s.scalar(limb, s.modify(x86.Bswap, size, p))
		for step, mask := range [...]int{alternateBits, alternatePairs, alternateNibbles} {
			if bitsToo {
				up := s.withConstant(ir.OpShl, s.withConstant(ir.OpAnd, n, mask), 1<<step)
				n = s.binary(ir.OpOr, up, s.withConstant(ir.OpAnd, s.withConstant(ir.OpLShr, n, 1<<step), mask))
			}
		}
		parts[len(parts)-1-i] = n.one()
	}
	whole := value{ir.IntType(limb.Bits() * len(parts)), parts}
	return s.resize(s.withConstant(ir.OpLShr, whole, whole.bits()-x.bits()), x.t, false)
}
