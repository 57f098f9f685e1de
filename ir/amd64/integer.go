package amd64

import (
	"math/bits"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/amd64/internal/mach"
	"github.com/optbench/optbench/ir/amd64/internal/x86"
)

// binary does arithmetic on two scalars of any type.
func (s *selector) binary(op ir.Op, x, y value) value {
	switch {
	case x.t.IsFloat():
		return s.floatBinary(op, x, y)
	case len(x.parts) > 1:
		return s.wideBinary(op, x, y)
	}
	return s.scalar(x.t, s.intBinary(op, x.bits(), x.one(), y.one()))
}

func (s *selector) intBinary(op ir.Op, width int, x, y part) part {
	if op.IsCommutative() && x.isImm() {
		x, y = y, x
	}
	size := sizeFor(width)
	var p part
	switch op {
	case ir.OpAnd, ir.OpOr, ir.OpXor:
		return s.logic(op, width, x, y)
	case ir.OpShl, ir.OpLShr, ir.OpAShr:
		return s.shift(op, width, x, y)
	case ir.OpUDiv, ir.OpURem, ir.OpSDiv, ir.OpSRem:
		return s.divide(op, width, x, y)
	case ir.OpMul:
		p = s.multiply(size, x, y)
	case ir.OpAdd:
		p = s.alu(x86.Add, size, x, y)
	default:
		p = s.subtract(size, x, y)
	}
	return fresh(p, width)
}

// fresh notes that an instruction has just written p, which for 32 bits clears the rest.
func fresh(p part, width int) part {
	if width == 32 {
		return p.zeroedTo(64)
	}
	return p.zeroedTo(0)
}

// alu emits x op y, and sets the flags as that does.
func (s *selector) alu(op x86.Op, size uint8, x, y part) part {
	if y.isImm() && (size < 8 || y.isImm32()) {
		return s.def(mach.General, x86.Inst{Op: op, Size: size, Flags: x86.HasImm, RM: x86.R(s.gpr(x, size)), Imm: y.Disp})
	}
	return s.def(mach.General, x86.Inst{Op: op, Size: size, Src: s.gpr(x, size), RM: s.gprOrMemory(y, size)})
}

func (s *selector) modify(op x86.Op, size uint8, x part) part {
	return s.unary(mach.General, op, size, x86.R(s.gpr(x, size)))
}

func (s *selector) subtract(size uint8, x, y part) part {
	switch {
	case x.isInt(0):
		return s.modify(x86.Neg, size, y)
	case y.isImm() && !y.isInt(-128):
		return s.alu(x86.Add, size, x, immediate(-y.Value()))
	}
	return s.alu(x86.Sub, size, x, y)
}

func (s *selector) logic(op ir.Op, width int, x, y part) part {
	size, zeroTo := sizeFor(width), min(x.zeroTo, y.zeroTo)
	switch {
	case y.isImm() && y.Value() >= 0:
		zeroTo = x.zeroTo
		if op == ir.OpAnd {
			return s.mask(x, uint64(y.Value()))
		}
	case op == ir.OpAnd:
		zeroTo = max(x.zeroTo, y.zeroTo)
	}
	var p part
	switch {
	case op == ir.OpXor && y.isInt(-1):
		p = s.modify(x86.Not, size, x)
	case op == ir.OpXor:
		p = s.alu(x86.Xor, size, x, y)
	case op == ir.OpOr:
		p = s.alu(x86.Or, size, x, y)
	default:
		p = s.alu(x86.And, size, x, y)
	}
	if width == 32 || size == 4 && zeroTo >= 32 {
		zeroTo = 64
	}
	return p.zeroedTo(int(zeroTo))
}

// mask returns all 64 bits of x & m.
func (s *selector) mask(x part, m uint64) part {
	var p part
	switch m {
	case 0xff:
		p = s.unary(mach.General, x86.Movzx8, 4, s.gprOrMemory(x, 4))
	case 0xffff:
		p = s.unary(mach.General, x86.Movzx16, 4, s.gprOrMemory(x, 4))
	case 0xffffffff:
		p = s.unary(mach.General, x86.Movzx32, 4, s.gprOrMemory(x, 4))
	default:
		p = s.alu(x86.And, sizeFor(bits.Len64(m)), x, immediate(int64(m)))
	}
	return p.zeroedTo(64)
}

// zeroExtend clears at least the bits of p from one width up to another.
func (s *selector) zeroExtend(p part, from, to int) part {
	switch {
	case from >= to || int(p.zeroTo) >= to:
		return p
	case p.isImm():
		return immediate(int64(ir.Truncate(uint64(p.Value()), from)))
	case from < 8 && p.zeroTo >= 8:
		from = 8
	case from < 32 && p.zeroTo >= 32:
		from = 32
	}
	return s.mask(p, 1<<from-1)
}

func (s *selector) signExtend(p part, from, to int) part {
	size := sizeFor(to)
	switch {
	case from >= to:
		return p
	case p.isImm():
		return immediate(ir.SignExtend(uint64(p.Value()), from))
	case from == 1:
		return s.modify(x86.Neg, size, s.zeroExtend(p, 1, 8*int(size)))
	case isExact(from):
		return s.unary(mach.General, x86.Movsx8+x86.Op(from/16), size, s.gprOrMemory(p, 4))
	}
	gap := 8*int(size) - from
	return s.shiftBy(x86.Sar, size, s.shiftBy(x86.Shl, size, p, gap), gap)
}

func (s *selector) extend(p part, from, to int, signed bool) part {
	if signed {
		return s.signExtend(p, from, to)
	}
	return s.zeroExtend(p, from, to)
}

func (s *selector) shiftBy(op x86.Op, size uint8, x part, n int) part {
	n &= 8*int(size) - 1
	return s.def(mach.General, x86.Inst{Op: op, Size: size, Flags: x86.HasImm, RM: x86.R(s.gpr(x, size)), Imm: int32(n)})
}

// shiftOrRotate takes the count modulo the operand size, as the machine does.
func (s *selector) shiftOrRotate(op x86.Op, size uint8, x, count part) part {
	if count.isImm() {
		return s.shiftBy(op, size, x, int(count.Value()))
	}
	r := s.gpr(x, size)
	s.copyNow(x86.RCX, count, 4)
	return s.unary(mach.General, op, size, x86.R(r))
}

func (s *selector) shift(op ir.Op, width int, x, count part) part {
	size := sizeFor(width)
	if width < 8 {
		count = s.zeroExtend(count, width, 8)
	}
	switch {
	case count.isInt(0):
		return x
	case op == ir.OpShl && count.isInt(1):
		x = inReg(s.gpr(x, size))
		return fresh(s.alu(x86.Add, size, x, x), width)
	case op == ir.OpShl:
		return fresh(s.shiftOrRotate(x86.Shl, size, x, count), width)
	case op == ir.OpAShr && isExact(width):
		return fresh(s.shiftOrRotate(x86.Sar, uint8(width/8), x, count), width)
	case op == ir.OpAShr:
		return s.shiftOrRotate(x86.Sar, size, s.signExtend(x, width, 8*int(size)), count)
	}
	return s.shiftOrRotate(x86.Shr, size, s.zeroExtend(x, width, 8*int(size)), count).zeroedTo(64)
}

// log2 returns n for the constant 1<<n, and otherwise -1.
func log2(p part) int {
	if p.isImm() && bits.OnesCount64(uint64(p.Value())) == 1 {
		return bits.TrailingZeros64(uint64(p.Value()))
	}
	return -1
}

func (s *selector) multiply(size uint8, x, y part) part {
	switch {
	case log2(y) > 0 && log2(y) < 8*int(size):
		return s.shiftBy(x86.Shl, size, x, log2(y))
	case y.isInt(3) || y.isInt(5) || y.isInt(9):
		r := s.gpr(x, size)
		return s.unary(mach.General, x86.Lea, size, x86.Operand{Kind: x86.Memory, Base: r, Index: r, Shift: uint8(log2(immediate(y.Value() - 1)))})
	case y.isImm32():
		return s.def(mach.General, x86.Inst{Op: x86.ImulImm, Size: size, RM: s.gprOrMemory(x, size), Imm: y.Disp})
	}
	return s.def(mach.General, x86.Inst{Op: x86.Imul, Size: size, Src: s.gpr(x, size), RM: s.gprOrMemory(y, size)})
}

// onAccumulator multiplies or divides x by y, and returns rax and rdx.
func (s *selector) onAccumulator(op x86.Op, size uint8, x, y part) (rax, rdx part) {
	operand := s.gprOrMemory(y, size)
	s.copyNow(x86.RAX, x, size)
	s.emit(x86.Inst{Op: op, Size: size, RM: operand})
	s.out.BeginMoves()
	return s.takeFrom(x86.RAX, 8), s.takeFrom(x86.RDX, 8)
}

// divide keeps the division for constants other than powers of two: a
// multiplication by the reciprocal would be faster, but longer.
func (s *selector) divide(op ir.Op, width int, x, y part) part {
	size, signed := sizeFor(width), op == ir.OpSDiv || op == ir.OpSRem
	y = s.extend(y, width, 8*int(size), signed)
	if n := log2(y); !signed && n >= 0 && n < width {
		if op == ir.OpURem {
			return s.mask(x, 1<<n-1)
		}
		return s.shift(ir.OpLShr, width, x, immediate(int64(n)))
	}
	machineOp := x86.Div
	if signed {
		machineOp = x86.Idiv
	}
	p, remainder := s.onAccumulator(machineOp, size, s.extend(x, width, 8*int(size), signed), y)
	if op == ir.OpURem || op == ir.OpSRem {
		p = remainder
	}
	if !signed {
		return p.zeroedTo(64)
	}
	return fresh(p, width)
}

// divideExactly is a signed division that leaves no remainder.
func (s *selector) divideExactly(x, y value) value {
	if n := log2(y.one()); len(x.parts) == 1 && n >= 0 && n < x.bits()-1 {
		return s.binary(ir.OpAShr, x, s.intConstant(x.t, int64(n)))
	}
	return s.binary(ir.OpSDiv, x, y)
}
