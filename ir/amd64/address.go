package amd64

import (
	"math/bits"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/amd64/internal/mach"
	"github.com/optbench/optbench/ir/amd64/internal/x86"
)

// maxFoldedOffset leaves room in a displacement for the frame, or for the distance to a symbol.
const maxFoldedOffset = 1 << 24

// memoryAt returns the memory that a pointer points to.
func (s *selector) memoryAt(p part) x86.Operand {
	if p.isAddress {
		return p.Operand
	}
	return x86.At(s.gpr(p, 8), 0)
}

func (s *selector) offsetBy(p part, n int64) part {
	switch {
	case n == 0:
		return p
	case p.isImm():
		return immediate(p.Value() + n)
	}
	to := s.memoryAt(p)
	if sum := int64(to.Disp) + n; -maxFoldedOffset < sum && sum < maxFoldedOffset {
		return addressOf(to.Plus(int32(n)))
	}
	return s.alu(x86.Add, 8, addressOf(to), immediate(n))
}

// indexBy returns p + index*scale.
func (s *selector) indexBy(p, index part, scale int64) part {
	if index.isImm() || scale == 0 {
		return s.offsetBy(p, index.Value()*scale)
	}
	shift := min(bits.TrailingZeros64(uint64(scale)), 3)
	if rest := scale >> shift; rest != 1 {
		if rest != 3 && rest != 5 && rest != 9 {
			shift, rest = 0, scale
		}
		index = s.multiply(8, index, immediate(rest))
	}
	to := s.memoryAt(p)
	if to.Kind == x86.Symbol || to.Index != x86.NoReg {
		to = x86.At(s.gpr(p, 8), 0)
	}
	to.Index, to.Shift = s.gpr(index, 8), uint8(shift)
	return addressOf(to)
}

func (s *selector) gep(v ir.Value) {
	f := s.f
	switch {
	case !f.IsUsed(v):
		return
	case f.Type(v).IsVector():
		unsupported("getelementptr on vectors")
	case !s.m.HasFixedSize(f.ElemType(v)):
		unsupported("scalable vector")
	}
	p, offset := s.part(f.Arg(v, 0)), int64(0)
	for step := range f.GEPSteps(v) {
		offset += step.Offset
		if step.Index == 0 {
			continue
		}
		index, scale := step.Index, step.Scale
		if n, ok := s.constantOperandOf(index, ir.OpAdd); ok {
			index, offset = f.Arg(index, 0), offset+n*scale
		}
		if n, ok := s.constantOperandOf(index, ir.OpShl); ok && uint64(n) < 4 {
			index, scale = f.Arg(index, 0), scale<<n
		}
		p = s.indexBy(p, s.resize(s.value(index), ir.I64, true).one(), scale)
	}
	p = s.offsetBy(p, offset)
	if p.isAddress && (p.Base != x86.NoReg || p.Index != x86.NoReg) && !s.onlyAddresses(v, p) {
		p = s.computeAddress(p)
	}
	s.bindOne(v, p)
}

// constantOperandOf matches an i64 operation on a constant that has no other use.
func (s *selector) constantOperandOf(v ir.Value, op ir.Op) (int64, bool) {
	if f := s.f; f.Op(v) == op && f.Type(v) == ir.I64 && f.HasOneUse(v) {
		return f.IntValue(f.Arg(v, 1))
	}
	return 0, false
}

// computeAddress prefers an addition, which can be done in place, to lea.
func (s *selector) computeAddress(p part) part {
	switch {
	case p.Kind != x86.Memory:
	case p.Index == x86.NoReg && p.Disp == 0:
		return inReg(p.Base)
	case p.Index == x86.NoReg:
		return s.alu(x86.Add, 8, inReg(p.Base), immediate(int64(p.Disp)))
	case p.Disp == 0 && p.Shift == 0:
		return s.alu(x86.Add, 8, inReg(p.Base), inReg(p.Index))
	}
	return inReg(s.gpr(p, 8))
}

// onlyAddresses reports whether every use of v can take p as an addressing
// mode, without keeping two registers alive in place of one for long.
func (s *selector) onlyAddresses(v ir.Value, p part) bool {
	f := s.f
	twoRegisters := p.Base != x86.NoReg && p.Index != x86.NoReg && !f.HasOneUse(v)
	for user := range f.Users(v) {
		op := f.Op(user)
		if op != ir.OpLoad && op != ir.OpGEP && (op != ir.OpStore || f.Arg(user, 0) == v) {
			return false
		}
		if twoRegisters && f.BlockOf(user) != s.block {
			return false
		}
	}
	return true
}

// addScaled selects x + (y << n) as a lea.
func (s *selector) addScaled(v ir.Value) bool {
	f := s.f
	for i := range 2 {
		shifted, other := f.Arg(v, i), f.Arg(v, 1-i)
		if n, ok := s.constantOperandOf(shifted, ir.OpShl); ok && uint64(n) < 4 && !f.IsConst(other) {
			s.bindOne(v, inReg(s.gpr(s.indexBy(s.part(other), s.part(f.Arg(shifted, 0)), 1<<n), 8)))
			return true
		}
	}
	return false
}

// stackAlign is what the stack pointer is a multiple of at a call.
const stackAlign = 16

func (s *selector) alloca(v ir.Value) {
	f, t := s.f, s.f.ElemType(v)
	if !s.m.HasFixedSize(t) {
		unsupported("scalable vector")
	}
	align, count := int64(f.Align(v)), immediate(1)
	if align == 0 {
		align = int64(s.m.AlignOf(t))
	}
	if f.NumArgs(v) > 0 {
		count = s.resize(s.value(f.Arg(v, 0)), ir.I64, false).one()
	}
	// The frame is aligned to 16 bytes. For more, take extra and round up.
	slack := max(align-stackAlign, 0)
	var p part
	if count.isImm() && s.block == f.Entry() {
		overflow, size := bits.Mul64(s.m.SizeOf(t), uint64(count.Value()))
		if overflow != 0 || size > mach.MaxFrame {
			unsupported(hugeFrame)
		}
		p = addressOf(s.out.NewSlot(max(int64(size), 1)+slack, min(align, stackAlign)))
	} else {
		p = s.growStack(s.multiply(8, count, immediate(int64(s.m.SizeOf(t)))), slack)
	}
	if slack > 0 {
		p = s.alu(x86.And, 8, s.offsetBy(p, slack), immediate(-align))
	}
	s.bindOne(v, p)
}

func (s *selector) growStack(size part, slack int64) part {
	s.out.FramePointer = true
	size = s.alu(x86.And, 8, s.alu(x86.Add, 8, size, immediate(slack+stackAlign-1)), immediate(-stackAlign))
	s.emit(x86.Inst{Op: x86.Sub, Size: 8, Dst: x86.RSP, Src: x86.RSP, RM: size.Operand})
	return s.unary(mach.General, x86.Lea, 8, mach.AboveArguments)
}

func (s *selector) slotFor(t ir.Type) x86.Operand {
	return s.out.NewSlot(int64(s.m.SizeOf(t)), int64(min(s.m.AlignOf(t), stackAlign)))
}

// scratch returns 16 bytes of stack that hold nothing from one instruction to the next.
func (s *selector) scratch() x86.Operand {
	if s.own.scratch.Kind == x86.None {
		s.own.scratch = s.out.NewSlot(16, 16)
	}
	return s.own.scratch
}
