package amd64

import (
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/amd64/internal/mach"
	"github.com/optbench/optbench/ir/amd64/internal/x86"
)

// A part is up to one register's worth of a value. The zero part is undefined.
//
// An integer that is narrower than its register has anything above it, unless
// zeroTo says better. A constant is sign-extended, except that true is 1.
type part struct {
	x86.Operand
	isAddress bool  // the address itself, and not the unchanging contents of memory there
	zeroTo    uint8 // the bits from the value's width up to this one are zero
}

func inReg(r x86.Reg) part           { return part{Operand: x86.R(r)} }
func immediate(n int64) part         { return part{Operand: x86.Imm(n)} }
func addressOf(o x86.Operand) part   { return part{Operand: o, isAddress: true} }
func (p part) isImm() bool           { return p.Kind == x86.Immediate }
func (p part) isInt(n int64) bool    { return p.isImm() && p.Value() == n }
func (p part) isImm32() bool         { return p.isImm() && x86.FitsInt32(p.Value()) }
func (p part) zeroedTo(bit int) part { p.zeroTo = uint8(bit); return p }

// intPart returns the constant whose low bits are those of n.
func intPart(n uint64, bits int) part {
	if bits == 1 {
		return immediate(int64(n & 1))
	}
	return immediate(ir.SignExtend(n, bits))
}

// A value is the parts of an IR value, in the order of its shape's leaves.
type value struct {
	t     ir.Type
	parts []part
}

func (x value) one() part { return x.parts[0] }

// bits returns the width of an integer or pointer.
func (x value) bits() int { return bitsOf(x.t) }

func bitsOf(t ir.Type) int {
	if t.IsPtr() {
		return 64
	}
	return t.Bits()
}

// sizeFor returns the operand size that holds an integer, where the bits above it do not matter.
func sizeFor(bits int) uint8 {
	if bits > 32 {
		return 8
	}
	return 4
}

// isExact reports whether instructions come in this very width.
func isExact(bits int) bool { return bits == 8 || bits == 16 || bits == 32 || bits == 64 }

// A binding locates the parts of a value, once it has some.
type binding struct {
	start    uint32
	len      uint16
	fused    bool // a condition that its users compute
	deferred bool // a load whose one part is its address
}

func (s *selector) bind(v ir.Value, parts []part) {
	s.values[v] = binding{start: uint32(len(s.parts)), len: uint16(len(parts))}
	s.parts = append(s.parts, parts...)
}

func (s *selector) bindOne(v ir.Value, p part) {
	s.values[v] = binding{start: uint32(len(s.parts)), len: 1}
	s.parts = append(s.parts, p)
}

func (s *selector) partsOf(v ir.Value) []part {
	if b := s.values[v]; b.start != 0 {
		return s.parts[b.start : b.start+uint32(b.len)]
	}
	return s.constantOperand(v)
}

func (s *selector) value(v ir.Value) value { return value{s.f.Type(v), s.partsOf(v)} }

func (s *selector) part(v ir.Value) part { return s.partsOf(v)[0] }

// list returns n undefined parts that last until the next instruction.
func (s *selector) list(n int) []part {
	start := len(s.arena)
	s.arena = append(s.arena, make([]part, n)...)
	return s.arena[start:len(s.arena):len(s.arena)]
}

func (s *selector) scalar(t ir.Type, p part) value {
	s.arena = append(s.arena, p)
	return value{t, s.arena[len(s.arena)-1:]}
}

func (s *selector) emit(in x86.Inst) { s.out.Insts = append(s.out.Insts, in) }

// def emits an instruction with a new register for its result.
func (s *selector) def(c mach.Class, in x86.Inst) part {
	in.Dst = s.out.NewReg(c)
	s.emit(in)
	return inReg(in.Dst)
}

func (s *selector) unary(c mach.Class, op x86.Op, size uint8, x x86.Operand) part {
	return s.def(c, x86.Inst{Op: op, Size: size, RM: x})
}

// reg returns a register that holds p, of which size bytes matter.
func (s *selector) reg(c mach.Class, p part, size uint8) x86.Reg {
	switch {
	case p.Kind == x86.Register:
		return p.Base
	case p.isAddress:
		return s.unary(c, x86.Lea, 8, p.Operand).Base
	case p.Kind == x86.None:
		p = immediate(0)
	}
	return s.unary(c, x86.Mov, size, p.Operand).Base
}

func (s *selector) gpr(p part, size uint8) x86.Reg { return s.reg(mach.General, p, max(size, 4)) }

// rm returns p as a register or as memory to read.
func (s *selector) rm(c mach.Class, p part, size uint8) x86.Operand {
	if p.IsMemory() && !p.isAddress {
		return p.Operand
	}
	return x86.R(s.reg(c, p, size))
}

func (s *selector) gprOrMemory(p part, size uint8) x86.Operand {
	return s.rm(mach.General, p, max(size, 4))
}

// A copyTo is one of the moves that happen at once at a call or on an edge.
type copyTo struct {
	dst  x86.Reg
	src  part
	size uint8
}

// queueCopy adds a move for flushCopies to emit.
func (s *selector) queueCopy(dst x86.Reg, src part, size uint8) {
	if src.IsMemory() && (src.Base != x86.NoReg || src.Index != x86.NoReg) {
		src = inReg(s.gpr(src, 8))
	}
	s.copies = append(s.copies, copyTo{dst, src, size})
}

// flushCopies emits the moves that were queued since there were mark of them.
func (s *selector) flushCopies(mark int) {
	s.out.BeginMoves()
	for _, c := range s.copies[mark:] {
		if c.src.isAddress {
			s.out.Move(x86.Lea, 8, c.dst, c.src.Operand)
		} else {
			s.out.Move(x86.Mov, c.size, c.dst, c.src.Operand)
		}
	}
	s.copies = s.copies[:mark]
}

// copyNow emits a move by itself.
func (s *selector) copyNow(dst x86.Reg, src part, size uint8) {
	mark := len(s.copies)
	s.queueCopy(dst, src, size)
	s.flushCopies(mark)
}

// takeFrom adds a move out of a physical register to the current group.
func (s *selector) takeFrom(r x86.Reg, size uint8) part {
	c := mach.General
	if r.IsXMM() {
		c = mach.SSE
	}
	dst := s.out.NewReg(c)
	s.out.Move(x86.Mov, max(size, 4), dst, x86.R(r))
	return inReg(dst)
}

// startNext goes on to l, and makes it the current block.
func (s *selector) startNext(l mach.Label) {
	s.out.Jump(l)
	s.out.Start(l)
}

// leaveIf goes to l if c holds, and otherwise goes on in a new block.
func (s *selector) leaveIf(c x86.Cond, l mach.Label) {
	next := s.out.NewLabel()
	s.out.Branch(c, l, next)
	s.out.Start(next)
}
