package mach

import "github.com/optbench/optbench/ir/amd64/internal/x86"

// A move copies between two numbered places: see placeNumber.
type move struct {
	dst, src int32
	size     uint8
	class    Class
	done     bool
}

func isSlot(place int32) bool { return place >= int32(x86.FirstVirtual) }

// parallelMoves orders a group of moves so that none overwrites what another
// has yet to read. Constants read nothing, and so go last.
func (b *Backend) parallelMoves(group []x86.Inst) {
	b.pending = b.pending[:0]
	for i := range group {
		in := &group[i]
		if in.RM.Kind != x86.Register {
			continue
		}
		if dst, src := b.placeNumber(in.Dst), b.placeNumber(in.RM.Base); dst != src {
			b.pending = append(b.pending, move{dst, src, b.moveSize(in), b.classOf(in.Dst), false})
		}
	}
	if len(b.pending) == 1 {
		b.emitMove(b.pending[0])
	} else if len(b.pending) > 1 {
		b.orderMoves()
	}
	for i := range group {
		in := &group[i]
		if in.RM.Kind > x86.Register {
			b.setConstant(in)
		}
		if home := b.regs[in.Dst].home; home == 0 {
			b.cached &^= placeOf(b.physical(in.Dst))
		}
	}
}

func (b *Backend) classOf(r x86.Reg) Class {
	if !r.IsVirtual() && r.IsXMM() {
		return SSE
	}
	return b.f.classes[r]
}

// moveSize is as much as is both given and ever read.
func (b *Backend) moveSize(in *x86.Inst) uint8 {
	if in.Dst.IsVirtual() {
		return max(min(in.Size, b.regs[in.Dst].width), 4)
	}
	return max(in.Size, 4)
}

func (b *Backend) orderMoves() {
	for i, m := range b.pending {
		b.readers[m.src]++
		b.writer[m.dst] = int32(i + 1)
	}
	for i := range b.pending {
		b.emitChain(int32(i + 1))
	}
	// What remains is cycles. Each opens once one of its values is set aside.
	for i := range b.pending {
		if m := &b.pending[i]; !m.done {
			aside := move{dst: int32(x86.R10), src: m.src, size: m.size, class: m.class}
			if m.class == SSE {
				aside.dst = int32(x86.XMM14)
			}
			b.emitMove(aside)
			b.readers[m.src]--
			m.src = aside.dst
			b.readers[m.src]++
			b.emitChain(b.writer[aside.src])
		}
	}
}

// emitChain emits a move if nothing still reads its destination, and then those that it unblocks.
func (b *Backend) emitChain(number int32) {
	for number != 0 {
		m := &b.pending[number-1]
		if m.done || b.readers[m.dst] > 0 {
			return
		}
		b.emitMove(*m)
		m.done, b.writer[m.dst] = true, 0
		b.readers[m.src]--
		number = b.writer[m.src]
	}
}

func (b *Backend) emitMove(m move) {
	from := x86.R(x86.Reg(m.src))
	if isSlot(m.src) {
		from = b.slotAddress(m.src - int32(x86.FirstVirtual))
	}
	if !isSlot(m.dst) {
		b.asm.Move(x86.Reg(m.dst), from, m.size, true)
		b.cached &^= placeOf(x86.Reg(m.dst))
		return
	}
	if from.IsMemory() {
		via := b.goBetween(m.class)
		b.asm.Move(via, from, m.size, true)
		from = x86.R(via)
	}
	home := m.dst - int32(x86.FirstVirtual)
	b.asm.Store(b.slotAddress(home), from.Base, m.size)
	b.forget(home)
}

// goBetween returns the register that carries a value from memory to memory.
func (b *Backend) goBetween(c Class) x86.Reg {
	via := x86.R11
	if c == SSE {
		via = x86.XMM15
	}
	b.cached &^= placeOf(via)
	return via
}

func (b *Backend) setConstant(in *x86.Inst) {
	if in.RM.Kind == x86.Slot {
		in.RM = b.frameAddress(in.RM)
	}
	v, dst := &b.regs[in.Dst], in.Dst
	if v.home == 0 {
		set := *in
		set.Dst = b.physical(dst)
		b.asm.Encode(&set)
		return
	}
	b.forget(v.home)
	if size := b.moveSize(in); in.RM.Kind == x86.Immediate && size <= 8 && (size == 4 || x86.FitsInt32(in.RM.Value())) {
		b.asm.Encode(&x86.Inst{Op: x86.Store, Size: size, Flags: x86.HasImm, RM: b.homeOf(dst), Imm: in.RM.Disp})
		return
	}
	set := *in
	set.Dst = b.goBetween(b.f.classes[dst])
	b.asm.Encode(&set)
	b.asm.Store(b.homeOf(dst), set.Dst, v.width)
}
