package fold

import (
	"cmp"
	"math/bits"

	"github.com/optbench/optbench/ir"
)

// Intrinsic folds a call of id, with result type t, on constants.
func Intrinsic(f *ir.Func, id ir.Intrinsic, t ir.Type, args []ir.Value) ir.Value {
	if id < ir.Expect || len(args) == 0 {
		return 0
	}
	if t.IsFloat() {
		return floatIntrinsic(f, id, args[0])
	}
	var operands [3]uint64
	for i, arg := range args {
		if i == len(operands) || f.Op(arg) != ir.OpInt {
			return 0
		}
		operands[i] = f.Bits(arg)
	}
	operandType, x, y := f.Type(args[0]), operands[0], operands[1]
	width := operandType.Bits()
	if op, flag := CheckedOp(id); t.IsAggregate() && op != 0 {
		n, _ := Ints(op, 0, x, y, width)
		return aggregate(f, t, []ir.Value{f.Int(operandType, int64(n)), f.Bool(Overflow(op, x, y, width)&flag != 0)})
	}
	if n, known := intIntrinsic(id, x, y, operands[2], width); known {
		return f.Int(t, int64(n))
	}
	return 0
}

// CheckedOp returns the operation of a with.overflow or saturating intrinsic,
// and the flag that says it does not overflow. For any other it returns zeros.
func CheckedOp(id ir.Intrinsic) (ir.Op, ir.Flags) {
	switch id {
	case ir.SAddOverflow, ir.SAddSat:
		return ir.OpAdd, ir.NSW
	case ir.UAddOverflow, ir.UAddSat:
		return ir.OpAdd, ir.NUW
	case ir.SSubOverflow, ir.SSubSat:
		return ir.OpSub, ir.NSW
	case ir.USubOverflow, ir.USubSat:
		return ir.OpSub, ir.NUW
	case ir.SMulOverflow:
		return ir.OpMul, ir.NSW
	case ir.UMulOverflow:
		return ir.OpMul, ir.NUW
	}
	return 0, 0
}

// intIntrinsic ignores the arguments that allow poison, since any value will do for that.
func intIntrinsic(id ir.Intrinsic, x, y, z uint64, width int) (n uint64, known bool) {
	sx, sy, shift := ir.SignExtend(x, width), ir.SignExtend(y, width), z%uint64(width)
	switch id {
	case ir.Expect:
		return x, true
	case ir.IsConstant:
		return 1, true
	case ir.Abs:
		return uint64(max(sx, -sx)), true
	case ir.SMin:
		return uint64(min(sx, sy)), true
	case ir.SMax:
		return uint64(max(sx, sy)), true
	case ir.UMin:
		return min(x, y), true
	case ir.UMax:
		return max(x, y), true
	case ir.Ctpop:
		return uint64(bits.OnesCount64(x)), true
	case ir.Ctlz:
		return uint64(width - bits.Len64(x)), true
	case ir.Cttz:
		return uint64(min(width, bits.TrailingZeros64(x))), true
	case ir.Bswap:
		return bits.ReverseBytes64(x) >> (64 - width), true
	case ir.BitReverse:
		return bits.Reverse64(x) >> (64 - width), true
	case ir.Fshl:
		return x<<shift | y>>(uint64(width)-shift), true
	case ir.Fshr:
		return x<<(uint64(width)-shift) | y>>shift, true
	case ir.SCmp:
		return uint64(cmp.Compare(sx, sy)), true
	case ir.UCmp:
		return uint64(cmp.Compare(x, y)), true
	case ir.SAddSat, ir.UAddSat, ir.SSubSat, ir.USubSat:
		return saturate(id, x, y, width), true
	}
	return 0, false
}

func saturate(id ir.Intrinsic, x, y uint64, width int) uint64 {
	op, flag := CheckedOp(id)
	switch n, fits := Ints(op, flag, x, y, width); {
	case fits:
		return n
	case id == ir.UAddSat:
		return ^uint64(0)
	case id == ir.USubSat:
		return 0
	case ir.SignExtend(x, width) < 0:
		return 1 << (width - 1)
	}
	return 1<<(width-1) - 1
}
