package amd64

import (
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/amd64/internal/mach"
	"github.com/optbench/optbench/ir/amd64/internal/x86"
)

// roundings need SSE4.1, and so are calls on the baseline machine.
var roundings = [256]string{
	ir.Floor: "floor", ir.Ceil: "ceil", ir.FTrunc: "trunc", ir.Round: "round",
	ir.RoundEven: "roundeven", ir.Rint: "rint", ir.NearbyInt: "nearbyint",
}

func (s *selector) floatIntrinsic(id ir.Intrinsic, t ir.Type, args [3]value) value {
	x, y := args[0], args[1]
	switch id {
	case ir.FAbs:
		return s.scalar(t, s.withSignBit(x86.Andps, x, true))
	case ir.CopySign:
		return s.scalar(t, s.packed(x86.Orps, s.withSignBit(x86.Andps, x, true), s.withSignBit(x86.Andps, y, false)))
	case ir.Sqrt:
		return s.squareRoot(x)
	case ir.FMulAdd:
		return s.binary(ir.OpFAdd, s.binary(ir.OpFMul, x, y), args[2])
	case ir.FMA:
		return s.mathCall("fma", args[:]...)
	case ir.MinNum:
		return s.mathCall("fmin", x, y)
	case ir.MaxNum:
		return s.mathCall("fmax", x, y)
	case ir.Minimum:
		return s.floatExtreme(ir.FOLT, x86.Orps, x, y)
	case ir.Maximum:
		return s.floatExtreme(ir.FOGT, x86.Andps, x, y)
	case ir.IsFPClass:
		return s.isClass(x, y.one().Value())
	case ir.FPToSISat, ir.FPToUISat:
		return s.saturatingToInt(x, t, id == ir.FPToSISat)
	}
	if roundings[id] == "" {
		unsupported("intrinsic " + id.String())
	}
	return s.mathCall(roundings[id], x)
}

func (s *selector) squareRoot(x value) value {
	size := floatSize(x.t)
	switch x.t {
	case ir.FP128:
		return s.mathCall("sqrt", x)
	case ir.X86FP80:
		s.pushX87(x.one(), size)
		s.emit(x86.Inst{Op: x86.Fsqrt87})
		return s.scalar(x.t, s.popX87(size))
	}
	return s.scalar(x.t, s.unary(mach.SSE, x86.FSqrt, size, s.rm(mach.SSE, x.one(), size)))
}

// floatExtreme passes NaNs on, and orders the two zeros by merging their signs.
func (s *selector) floatExtreme(wins ir.Pred, merge x86.Op, x, y value) value {
	size := s.shapes.of(x.t).leaves[0].regSize()
	x, y = s.scalar(x.t, inReg(s.xmm(x.one(), size))), s.scalar(x.t, inReg(s.xmm(y.one(), size)))
	merged, nan := s.scalar(x.t, s.packed(merge, x.one(), y.one())), s.binary(ir.OpFAdd, x, y)
	result := s.choose(s.compare(wins, x, y), x, y)
	result = s.choose(s.compare(ir.FUEQ, x, y), merged, result)
	return s.choose(s.compare(ir.FUNO, x, y), nan, result)
}

// isClass tests the bits of a float. Without the sign, each class is a range of them.
func (s *selector) isClass(x value, classes int64) value {
	if !isSSE(x.t) {
		unsupported("intrinsic llvm.is.fpclass of over 64 bits")
	}
	normal, infinity := 1<<52, 0x7ff<<52
	if x.t == ir.Float {
		normal, infinity = 1<<23, 0xff<<23
	}
	quiet := infinity + normal/2
	bits := s.asInt(x)
	lowest, highest := s.signedLimits(bits.t)
	magnitude, negated := s.binary(ir.OpAnd, bits, highest), s.binary(ir.OpXor, bits, lowest)
	result := s.intConstant(ir.I1, 0)
	for _, class := range [...]struct {
		negative, positive int64
		low, high          int
	}{
		{1 << 0, 1 << 0, infinity + 1, quiet - 1},
		{1 << 1, 1 << 1, quiet, quiet + (normal/2 - 1)},
		{1 << 2, 1 << 9, infinity, infinity},
		{1 << 3, 1 << 8, normal, infinity - 1},
		{1 << 4, 1 << 7, 1, normal - 1},
		{1 << 5, 1 << 6, 0, 0},
	} {
		tested := magnitude
		switch negative, positive := classes&class.negative != 0, classes&class.positive != 0; {
		case !negative && !positive:
			continue
		case !negative:
			tested = bits
		case !positive:
			tested = negated
		}
		within := s.holds(ir.ULE, s.withConstant(ir.OpSub, tested, class.low), s.intConstant(bits.t, int64(class.high-class.low)))
		result = s.binary(ir.OpOr, result, within)
	}
	return result
}
