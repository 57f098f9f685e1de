package amd64

import (
	"math/bits"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/amd64/internal/mach"
	"github.com/optbench/optbench/ir/amd64/internal/x86"
)

func (s *selector) load(v ir.Value) {
	f, t := s.f, s.f.Type(v)
	var flags x86.Flags
	if f.IsOrdered(v) {
		flags = x86.Volatile
		s.checkAtomic(v)
	} else if !f.IsUsed(v) {
		return
	}
	from, sh := s.part(f.Arg(v, 0)), s.shapes.of(t)
	switch {
	case t.IsAggregate() && flags == 0 && sh.count > 1 && s.isOnlyCopied(v):
		s.bindOne(v, from)
		s.values[v].deferred = true
	case sh.inMemory:
		s.bindOne(v, s.duplicate(t, from))
	default:
		s.bind(v, s.loadLeaves(s.memoryAt(from), sh.leaves, flags))
	}
}

// copyWindow is how far ahead to look for the store of a loaded aggregate.
const copyWindow = 8

// isOnlyCopied reports whether a load's one use stores it, before memory can change.
func (s *selector) isOnlyCopied(load ir.Value) bool {
	f := s.f
	user := f.FirstUser(load)
	if !f.HasOneUse(load) || f.Op(user) != ir.OpStore || f.IsOrdered(user) {
		return false
	}
	v := f.Next(load)
	for n := 0; n < copyWindow && v != user && v != 0 && (f.Op(v).IsPure() || f.Op(v) == ir.OpLoad && !f.IsOrdered(v)); n++ {
		v = f.Next(v)
	}
	return v == user
}

func (s *selector) store(v ir.Value) {
	f := s.f
	stored, to := f.Arg(v, 0), s.part(f.Arg(v, 1))
	t := f.Type(stored)
	switch {
	case f.IsOrdered(v):
		s.orderedStore(v, s.memoryAt(to))
	case s.values[stored].deferred:
		s.copyBytes(to, s.part(stored), int64(s.m.SizeOf(t)), true)
	case f.Op(stored) == ir.OpZero && t.IsAggregate():
		s.fillBytes(to, immediate(0), int64(s.m.SizeOf(t)))
	default:
		s.storeValue(s.memoryAt(to), s.value(stored), 0)
	}
}

func (s *selector) loadLeaves(from x86.Operand, leaves []leaf, flags x86.Flags) []part {
	parts := s.list(len(leaves))
	for i, l := range leaves {
		parts[i] = s.loadLeaf(from.Plus(l.offset), l, flags)
	}
	return parts
}

// isMovable reports whether one instruction loads or stores exactly the leaf's bytes.
func (l leaf) isMovable() bool {
	if l.kind == boolsLeaf {
		unsupported("vector of i1 in memory")
	}
	return l.size&(l.size-1) == 0 && (l.kind < floatLeaf || l.size >= 4)
}

func (s *selector) loadLeaf(from x86.Operand, l leaf, flags x86.Flags) part {
	var p part
	switch {
	case l.isMovable():
		p = s.def(l.class(), x86.Inst{Op: x86.Mov, Size: l.size, Flags: flags, RM: from})
	case l.class() == mach.SSE:
		s.copyExactly(s.scratch(), from, l.size)
		return s.unary(mach.SSE, x86.Mov, 16, s.scratch())
	default:
		low := uint8(1) << (bits.Len8(l.size) - 1)
		high := s.loadLeaf(from.Plus(int32(low)), leaf{size: l.size - low}, flags)
		p = s.alu(x86.Or, 8, s.shiftBy(x86.Shl, 8, high, 8*int(low)), s.loadLeaf(from, leaf{size: low}, flags))
	}
	if l.bits%8 == 0 || l.bits == 1 {
		p.zeroTo = 64
	}
	return p
}

func (s *selector) storeValue(to x86.Operand, x value, flags x86.Flags) {
	sh := s.shapes.of(x.t)
	switch {
	case !sh.inMemory:
		for i, l := range sh.leaves {
			s.storeLeaf(to.Plus(l.offset), x.parts[i], l, flags)
		}
	case x.one().isImm():
		s.fillBytes(addressOf(to), immediate(0), int64(s.m.SizeOf(x.t)))
	case x.one().Kind != x86.None:
		s.copyBytes(addressOf(to), x.one(), int64(s.m.SizeOf(x.t)), false)
	}
}

func (s *selector) storeLeaf(to x86.Operand, p part, l leaf, flags x86.Flags) {
	if p.Kind == x86.None && flags == 0 {
		return
	}
	if l.bits%8 != 0 {
		p = s.zeroExtend(p, int(l.bits), 8*int(l.size))
	}
	switch {
	case !l.isMovable() && l.class() == mach.SSE:
		s.storeLeaf(s.scratch(), p, leaf{size: 16, kind: vectorLeaf}, 0)
		s.copyExactly(to, s.scratch(), l.size)
	case !l.isMovable():
		low := uint8(1) << (bits.Len8(l.size) - 1)
		s.storeLeaf(to, p, leaf{size: low}, flags)
		s.storeLeaf(to.Plus(int32(low)), s.shiftBy(x86.Shr, 8, p, 8*int(low)), leaf{size: l.size - low}, flags)
	case p.isImm() && (l.size < 8 || l.size == 8 && p.isImm32()):
		s.emit(x86.Inst{Op: x86.Store, Size: l.size, Flags: flags | x86.HasImm, RM: to, Imm: p.Disp})
	default:
		s.emit(x86.Inst{Op: x86.Store, Size: l.size, Flags: flags, RM: to, Src: s.reg(l.class(), p, l.regSize())})
	}
}

func (s *selector) copyExactly(to, from x86.Operand, size uint8) {
	s.copyBytes(addressOf(to), addressOf(from), int64(size), false)
}

// maxInlineBytes is the most that is copied or filled without calling the C library.
const maxInlineBytes = 64

// widestChunk returns the most bytes that one move of a copy or fill may take.
// Kernels do not save the SSE registers, and forbid their use for that.
func (s *selector) widestChunk() uint8 {
	if s.f.Attrs().Lists("noimplicitfloat") {
		return 8
	}
	return 16
}

// nextChunk returns the widest move that covers bytes from done on, of a total
// of size. It may start earlier, and move some bytes twice.
func nextChunk(done, size int64, widest uint8) leaf {
	l := leaf{offset: int32(done), size: widest}
	for int64(l.size) > size || int64(l.size) >= 2*(size-done) {
		l.size /= 2
	}
	if l.offset = min(l.offset, int32(size)-int32(l.size)); l.size == 16 {
		l.kind = vectorLeaf
	}
	return l
}

func (l leaf) end() int64 { return int64(l.offset) + int64(l.size) }

func (s *selector) copyBytes(to, from part, size int64, mayOverlap bool) {
	if uint64(size) > maxInlineBytes {
		s.callMemory(copyFunction(mayOverlap), to, s.scalar(ir.Ptr, from), immediate(size))
		return
	}
	var chunks [maxInlineBytes / 8]leaf
	n, widest := 0, s.widestChunk()
	for done := int64(0); done < size; n++ {
		chunks[n] = nextChunk(done, size, widest)
		done = chunks[n].end()
	}
	loaded, dst := s.loadLeaves(s.memoryAt(from), chunks[:n], 0), s.memoryAt(to)
	for i, l := range chunks[:n] {
		s.storeLeaf(dst.Plus(l.offset), loaded[i], l, 0)
	}
}

func copyFunction(mayOverlap bool) string {
	if mayOverlap {
		return "memmove"
	}
	return "memcpy"
}

func (s *selector) fillBytes(to, fill part, size int64) {
	if uint64(size) > maxInlineBytes || !fill.isImm() {
		s.callMemory("memset", to, s.scalar(ir.I32, fill), immediate(size))
		return
	}
	pattern, dst := uint64(uint8(fill.Value()))*0x0101010101010101, s.memoryAt(to)
	wide, widest := immediate(0), s.widestChunk()
	usesSSE := size >= 16 && widest == 16
	if usesSSE {
		if pattern != 0 {
			wide = s.splatBits(pattern, 8)
		}
		wide = inReg(s.reg(mach.SSE, wide, 16))
	}
	for done := int64(0); done < size; {
		l := nextChunk(done, size, widest)
		switch {
		case usesSSE && l.size >= 4:
			l.kind = vectorLeaf
			s.storeLeaf(dst.Plus(l.offset), wide, l, 0)
		default:
			s.storeLeaf(dst.Plus(l.offset), immediate(int64(pattern)), l, 0)
		}
		done = l.end()
	}
}

func (s *selector) callMemory(name string, to part, source value, size part) {
	s.libraryCall(name, ir.Void, s.scalar(ir.Ptr, to), source, s.scalar(ir.I64, size))
}

func (s *selector) memoryIntrinsic(id ir.Intrinsic, args []ir.Value) {
	to, source := s.part(args[0]), s.part(args[1])
	size := s.resize(s.value(args[2]), ir.I64, false).one()
	switch {
	case id == ir.Memset && size.isImm():
		s.fillBytes(to, source, size.Value())
	case id == ir.Memset:
		s.callMemory("memset", to, s.scalar(ir.I32, source), size)
	case size.isImm():
		s.copyBytes(to, source, size.Value(), id == ir.Memmove)
	default:
		s.callMemory(copyFunction(id == ir.Memmove), to, s.scalar(ir.Ptr, source), size)
	}
}
