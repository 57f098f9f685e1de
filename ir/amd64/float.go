package amd64

import (
	"math"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/amd64/internal/mach"
	"github.com/optbench/optbench/ir/amd64/internal/x86"
)

// floatOps says how each operation is done in SSE, on the x87 stack, and by the runtime for fp128.
var floatOps = [...]struct {
	sse, x87 x86.Op
	quad     string
}{
	ir.OpFAdd: {x86.FAdd, x86.Faddp, "__addtf3"},
	ir.OpFSub: {x86.FSub, x86.Fsubp, "__subtf3"},
	ir.OpFMul: {x86.FMul, x86.Fmulp, "__multf3"},
	ir.OpFDiv: {x86.FDiv, x86.Fdivp, "__divtf3"},
}

func floatSize(t ir.Type) uint8 { return uint8(t.Bits() / 8) }

func isSSE(t ir.Type) bool { return t == ir.Float || t == ir.Double }

func (s *selector) floatBinary(op ir.Op, x, y value) value {
	size := floatSize(x.t)
	switch {
	case op == ir.OpFRem:
		return s.mathCall("fmod", x, y)
	case x.t == ir.FP128:
		return s.libraryCall(floatOps[op].quad, x.t, x, y)
	case x.t == ir.X86FP80:
		s.pushX87(x.one(), size)
		s.pushX87(y.one(), size)
		s.emit(x86.Inst{Op: floatOps[op].x87})
		return s.scalar(x.t, s.popX87(size))
	}
	return s.scalar(x.t, s.def(mach.SSE, x86.Inst{Op: floatOps[op].sse, Size: size, Src: s.xmm(x.one(), size), RM: s.rm(mach.SSE, y.one(), size)}))
}

// mathCall calls the variant of a libm function for the type of its first argument.
func (s *selector) mathCall(name string, args ...value) value {
	switch args[0].t {
	case ir.Float:
		name += "f"
	case ir.X86FP80:
		name += "l"
	case ir.FP128:
		name += "f128"
	}
	return s.libraryCall(name, args[0].t, args...)
}

// packed emits an operation on all 16 bytes. The pool keeps such constants aligned.
func (s *selector) packed(op x86.Op, x, y part) part {
	if y.Kind != x86.Symbol {
		y = inReg(s.xmm(y, 16))
	}
	return s.def(mach.SSE, x86.Inst{Op: op, Size: 16, Src: s.xmm(x, 16), RM: y.Operand})
}

// withSignBit combines a float with its sign bit, or with all the other bits.
func (s *selector) withSignBit(op x86.Op, x value, others bool) part {
	var mask [16]byte
	mask[floatSize(x.t)-1] = 0x80
	for i := 0; others && i < len(mask); i++ {
		mask[i] ^= 0xff
	}
	return s.packed(op, inReg(s.xmm(x.one(), s.shapes.of(x.t).leaves[0].regSize())), s.pooled(mask[:], 16))
}

func (s *selector) negateFloat(x value) value {
	return s.scalar(x.t, s.withSignBit(x86.Xorps, x, false))
}

func (s *selector) floatConstant(t ir.Type, x float64) value {
	if t == ir.Float {
		return s.scalar(t, s.floatBits(uint64(math.Float32bits(float32(x))), 4))
	}
	return s.convertFloat(s.scalar(ir.Double, s.floatBits(math.Float64bits(x), 8)), t)
}

// orderFloats sets the flags as an unsigned comparison does, and all of zero, carry and parity for a NaN.
func (s *selector) orderFloats(x, y value) {
	size, op := floatSize(x.t), x86.Ucomisd
	switch x.t {
	case ir.X86FP80:
		s.pushX87(y.one(), size)
		s.pushX87(x.one(), size)
		s.emit(x86.Inst{Op: x86.Fucomip})
		s.emit(x86.Inst{Op: x86.Fpop})
		return
	case ir.Float:
		op = x86.Ucomiss
	}
	s.emit(x86.Inst{Op: op, Size: size, Src: s.xmm(x.one(), size), RM: s.rm(mach.SSE, y.one(), size)})
}

var floatConds = [...]x86.Cond{
	ir.FOGT: x86.Above, ir.FOGE: x86.AboveEqual, ir.FONE: x86.NotEqual, ir.FORD: x86.NoParity,
	ir.FULE: x86.BelowEqual, ir.FULT: x86.Below, ir.FUEQ: x86.Equal, ir.FUNO: x86.Parity,
}

func (s *selector) compareFloats(pred ir.Pred, x, y value) x86.Cond {
	switch {
	case pred == ir.FFalse || pred == ir.FTrue:
		return s.testBool(immediate(int64(pred & 1)))
	case x.t == ir.FP128:
		return s.compareQuads(pred, x, y)
	case pred == ir.FUNE:
		return s.compareFloats(ir.FOEQ, x, y).Not()
	case pred == ir.FOEQ:
		s.orderFloats(x, y)
		return s.testBits(s.setIf(x86.Equal), s.setIf(x86.NoParity), 1)
	case pred == ir.FOLT || pred == ir.FOLE || pred == ir.FUGT || pred == ir.FUGE:
		x, y, pred = y, x, pred.Swapped()
	}
	s.orderFloats(x, y)
	return floatConds[pred]
}

// quadTests names the runtime function for a predicate, and how its result compares with zero.
var quadTests = [...]struct {
	name string
	pred ir.Pred
}{
	ir.FOEQ: {"__eqtf2", ir.EQ}, ir.FOGT: {"__gttf2", ir.SGT}, ir.FOGE: {"__getf2", ir.SGE},
	ir.FOLT: {"__lttf2", ir.SLT}, ir.FOLE: {"__letf2", ir.SLE}, ir.FORD: {"__unordtf2", ir.EQ},
}

func (s *selector) compareQuads(pred ir.Pred, x, y value) x86.Cond {
	switch {
	case pred.IfUnordered():
		return s.compareQuads(pred.Inverse(), x, y).Not()
	case pred == ir.FONE:
		return s.testBool(s.binary(ir.OpOr, s.holds(ir.FOLT, x, y), s.holds(ir.FOGT, x, y)).one())
	}
	return s.compare(quadTests[pred].pred, s.libraryCall(quadTests[pred].name, ir.I32, x, y), s.intConstant(ir.I32, 0))
}

// The x87 stack is empty between IR instructions. Values reach it through memory.

func x87Access(size uint8) (load, store x86.Op, regSize uint8) {
	switch size {
	case 4:
		return x86.Fld32, x86.Fstp32, 4
	case 8:
		return x86.Fld64, x86.Fstp64, 8
	}
	return x86.Fld80, x86.Fstp80, 16
}

func (s *selector) pushX87(p part, size uint8) {
	load, _, regSize := x87Access(size)
	from := p.Operand
	if !p.IsMemory() {
		from = s.scratch()
		s.storeLeaf(from, p, leaf{size: regSize, kind: vectorLeaf}, 0)
	}
	s.emit(x86.Inst{Op: load, RM: from})
}

func (s *selector) popX87(size uint8) part {
	_, store, regSize := x87Access(size)
	s.emit(x86.Inst{Op: store, RM: s.scratch()})
	return s.unary(mach.SSE, x86.Mov, regSize, s.scratch())
}
