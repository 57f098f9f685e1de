package amd64

import (
	"math"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/amd64/internal/mach"
	"github.com/optbench/optbench/ir/amd64/internal/x86"
)

// convert casts a scalar.
func (s *selector) convert(op ir.Op, x value, t ir.Type) value {
	s.shapes.of(t) // refuses a type that has no shape
	switch op {
	case ir.OpFPTrunc, ir.OpFPExt:
		return s.convertFloat(x, t)
	case ir.OpFPToSI, ir.OpFPToUI:
		return s.floatToInt(x, t, op == ir.OpFPToSI)
	case ir.OpSIToFP, ir.OpUIToFP:
		return s.intToFloat(x, t, op == ir.OpSIToFP)
	}
	return s.resize(x, t, op == ir.OpSExt)
}

// mode returns the letters that name a type in the compiler's runtime.
func mode(t ir.Type) string {
	switch t {
	case ir.Float:
		return "sf"
	case ir.Double:
		return "df"
	case ir.X86FP80:
		return "xf"
	}
	return "tf"
}

func (s *selector) convertFloat(x value, t ir.Type) value {
	size := floatSize(x.t)
	switch {
	case x.t == t:
		return x
	case t == ir.FP128:
		return s.libraryCall("__extend"+mode(x.t)+"tf2", t, x)
	case x.t == ir.FP128:
		return s.libraryCall("__trunctf"+mode(t)+"2", t, x)
	case isSSE(x.t) && isSSE(t):
		return s.scalar(t, s.unary(mach.SSE, x86.FConvert, size, s.rm(mach.SSE, x.one(), size)))
	}
	s.pushX87(x.one(), size)
	return s.scalar(t, s.popX87(floatSize(t)))
}

const wideConversion = "conversion between a float and over 128 bits"

func (s *selector) floatToInt(x value, t ir.Type, signed bool) value {
	width := t.Bits()
	if width > 128 {
		unsupported(wideConversion)
	}
	if width > 64 || !isSSE(x.t) {
		name := "__fixuns"
		if signed {
			name = "__fix"
		}
		return s.resize(s.libraryCall(name+mode(x.t)+"ti", ir.I128, x), t, false)
	}
	truncate := func(x value, size uint8) part {
		op := x86.Cvttsd2si
		if x.t == ir.Float {
			op = x86.Cvttss2si
		}
		return s.unary(mach.General, op, size, s.rm(mach.SSE, x.one(), floatSize(x.t)))
	}
	switch {
	case signed:
		return s.scalar(t, truncate(x, sizeFor(width)))
	case width < 64:
		return s.scalar(t, truncate(x, sizeFor(width+1)))
	}
	// From 2^63 on, the first conversion gives just the top bit, and the second the rest.
	small := truncate(x, 8)
	large := truncate(s.binary(ir.OpFSub, x, s.floatConstant(x.t, 1<<63)), 8)
	return s.scalar(t, s.alu(x86.Or, 8, small, s.alu(x86.And, 8, large, s.shiftBy(x86.Sar, 8, small, 63))))
}

func (s *selector) intToFloat(x value, t ir.Type, signed bool) value {
	width := x.bits()
	switch {
	case width > 128:
		unsupported(wideConversion)
	case t == ir.X86FP80 && (width < 64 || width == 64 && signed):
		s.storeValue(s.scratch(), s.resize(x, ir.I64, signed), 0)
		s.emit(x86.Inst{Op: x86.Fild64, RM: s.scratch()})
		return s.scalar(t, s.popX87(floatSize(t)))
	case (width > 64 || !isSSE(t)) && signed:
		return s.libraryCall("__floatti"+mode(t), t, s.resize(x, ir.I128, true))
	case width > 64 || !isSSE(t):
		return s.libraryCall("__floatunti"+mode(t), t, s.resize(x, ir.I128, false))
	case width == 64 && !signed:
		return s.unsignedToFloat(x, t)
	}
	op, size := x86.Cvtsi2sd, sizeFor(width)
	if t == ir.Float {
		op = x86.Cvtsi2ss
	}
	if !signed {
		size = sizeFor(width + 1)
	}
	return s.scalar(t, s.unary(mach.SSE, op, size, s.gprOrMemory(s.extend(x.one(), width, 8*int(size), signed), size)))
}

// unsignedToFloat halves a number that has its top bit set, keeping the lowest bit for rounding.
func (s *selector) unsignedToFloat(x value, t ir.Type) value {
	zero, one := s.intConstant(x.t, 0), s.intConstant(x.t, 1)
	half := s.intToFloat(s.binary(ir.OpOr, s.binary(ir.OpLShr, x, one), s.binary(ir.OpAnd, x, one)), t, true)
	large, small := s.binary(ir.OpFAdd, half, half), s.intToFloat(x, t, true)
	return s.choose(s.compare(ir.SLT, x, zero), large, small)
}

// saturatingToInt clamps a float to the range of t, and takes a NaN to zero.
func (s *selector) saturatingToInt(x value, t ir.Type, signed bool) value {
	result, zero := s.floatToInt(x, t, signed), s.intConstant(t, 0)
	lowest, highest := zero, s.intConstant(t, -1)
	floor, ceiling := 0.0, math.Ldexp(1, t.Bits())
	if signed {
		lowest, highest = s.signedLimits(t)
		floor, ceiling = -ceiling/2, ceiling/2
	}
	below, above := s.floatConstant(x.t, floor), s.floatConstant(x.t, ceiling)
	result = s.choose(s.compare(ir.FOLT, x, below), lowest, result)
	result = s.choose(s.compare(ir.FOGE, x, above), highest, result)
	return s.choose(s.compare(ir.FUNO, x, x), zero, result)
}

func (s *selector) bitcast(x value, t ir.Type) value {
	from, to := s.shapes.of(x.t).leaves, s.shapes.of(t).leaves
	switch {
	case x.t == t:
		return x
	case from[0].kind == boolsLeaf:
		return s.bitcast(s.packBools(x), t)
	case to[0].kind == boolsLeaf:
		return s.unpackBools(s.bitcast(x, ir.IntType(int(s.m.NumElems(t)))), t)
	case from[0].kind == to[0].kind:
		return value{t, x.parts}
	case len(from) > 1 || len(to) > 1 || from[0].size != 4 && from[0].size != 8:
		slot := s.out.NewSlot(int64(s.m.StoreSize(t)), 16)
		s.storeValue(slot, x, 0)
		return value{t, s.loadLeaves(slot, to, 0)}
	}
	size := from[0].size
	if from[0].class() == mach.General {
		return s.scalar(t, s.unary(mach.SSE, x86.ToXMM, size, s.gprOrMemory(x.one(), size)))
	}
	r := s.xmm(x.one(), size)
	if to[0].class() == mach.SSE {
		return s.scalar(t, inReg(r))
	}
	return s.scalar(t, s.unary(mach.General, x86.FromXMM, size, x86.R(r)).zeroedTo(64))
}
