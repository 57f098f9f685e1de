package mach

import (
	"github.com/optbench/optbench/internal/reuse"
	"github.com/optbench/optbench/ir/amd64/internal/x86"
)

type rewriter struct {
	asm       x86.Assembler
	frameBase x86.Operand
	calls     []CallSite
	pending   []move
	readers   []int32 // by place: how many pending moves read it
	writer    []int32 // by place: one more than the pending move that sets it

	spare  places    // the registers that the current instruction may borrow
	cached places    // the registers that still hold a spilled value
	holds  [32]int32 // for each of those, the slot
}

// rewrite encodes the body of each block, leaving out the jumps between them.
func (b *Backend) rewrite() {
	f := b.f
	b.asm.Code, b.asm.Relocs, b.calls = b.asm.Code[:0], b.asm.Relocs[:0], b.calls[:0]
	b.pieces = reuse.Zeroed(b.pieces, len(f.blocks))
	places := int(x86.FirstVirtual) + len(f.slots)
	b.readers, b.writer = reuse.Zeroed(b.readers, places), reuse.Zeroed(b.writer, places)
	bareReturn := len(b.frame.Saved) == 0 && b.frame.Size == 0
	for i, l := range f.order {
		blk, p := &f.blocks[l], &b.pieces[l]
		p.start = int32(len(b.asm.Code))
		if i == 0 {
			b.prologue()
		}
		if i == 0 || blk.pinned || len(b.predsOf(l)) != 1 || b.predsOf(l)[0] != f.order[i-1] {
			b.cached = 0
		}
		b.rewriteBlock(blk)
		if bareReturn && blk.next == f.Exit && f.Exit != 0 && blk.taken == 0 && int(p.start) < len(b.asm.Code) {
			b.asm.Encode(&x86.Inst{Op: x86.Ret})
			blk.next = 0
		}
		p.end = int32(len(b.asm.Code))
	}
}

func (b *Backend) rewriteBlock(blk *block) {
	for i := blk.first; i < blk.end; {
		in := &b.f.Insts[i]
		if in.Has(x86.Parallel) {
			end := b.f.groupEnd(i, blk.end)
			b.parallelMoves(b.f.Insts[i:end])
			i = end
			continue
		}
		if in.Op != x86.Nop {
			taken := b.busy.at(2*i) | b.busy.at(2*i+1)
			b.spare = callerSaved &^ placeOf(x86.RSP) &^ (taken &^ reserved)
			if in.Op == x86.Call {
				b.spare = placeOf(x86.R11) | placeOf(x86.RAX)&^b.busy.at(2*i) | placeOf(x86.R10)&^b.busy.at(2*i)
			}
			b.rewriteInst(in)
			b.cached &^= taken
		}
		i++
	}
}

func (b *Backend) rewriteInst(in *x86.Inst) {
	if in.Op.Is(x86.Leaves) {
		b.epilogue()
	}
	if in.Dst == x86.NoReg {
		b.rewriteEffect(in)
		return
	}
	dst := in.Dst
	home := b.regs[dst].home
	if home != 0 && b.rewriteInHome(in) {
		return
	}
	if in.Src != x86.NoReg && in.RM.Kind == x86.Register && swappable(in) && b.prefersSwap(in) {
		in.Src, in.RM.Base, in.Cond = in.RM.Base, in.Src, in.Cond.Not()
	}
	b.resolveRM(in)
	if in.Dst = b.physical(dst); home != 0 {
		in.Dst = b.borrow(b.f.classes[dst])
	}
	b.encodeTied(in)
	if home != 0 {
		b.storeHome(dst, in.Dst)
	}
}

// rewriteEffect encodes an instruction without a result.
func (b *Backend) rewriteEffect(in *x86.Inst) {
	b.resolveRM(in)
	if in.Op == x86.Cmp && in.RM.Kind == x86.Register && b.regs[in.Src].home != 0 && b.holder(in.Src) == x86.NoReg {
		in.Src, in.RM = in.RM.Base, b.homeOf(in.Src)
		in.Flags ^= x86.InPlace
	}
	in.Src = b.inRegister(in.Src)
	start := len(b.asm.Code)
	b.asm.Encode(in)
	if (in.Op == x86.Call || in.Op == x86.CallSymbol) && in.Imm != 0 {
		b.calls = append(b.calls, CallSite{uint32(start), uint32(len(b.asm.Code)), in.Imm})
	}
}

// prefersSwap reports whether the right operand, and not the left, is already where the result goes.
func (b *Backend) prefersSwap(in *x86.Inst) bool {
	dst := b.placeNumber(in.Dst)
	return b.placeNumber(in.RM.Base) == dst && b.placeNumber(in.Src) != dst
}

// rewriteInHome computes a spilled result in its stack slot, where one instruction can.
func (b *Backend) rewriteInHome(in *x86.Inst) bool {
	v := &b.regs[in.Dst]
	if in.RM.Kind != x86.Register || in.Size < v.width || !updatesInPlace(in, in.Size) {
		return false
	}
	left, right := in.Src, in.RM.Base
	if in.TiesRM() || in.Op.Is(x86.Commutes) && b.prefersSwap(in) {
		left, right = right, left
	}
	if b.regs[left].home != v.home {
		return false
	}
	in.Src, in.RM = b.inRegister(right), b.homeOf(in.Dst)
	in.Flags |= x86.InPlace
	b.asm.Encode(in)
	b.forget(v.home)
	return true
}

// encodeTied brings the tied operand into the result's register, or avoids the need with lea.
func (b *Backend) encodeTied(in *x86.Inst) {
	size := max(in.Size, 4)
	switch {
	case in.Src != x86.NoReg:
		src := b.operand(in.Src)
		if in.Op == x86.Add && !in.Has(x86.KeepFlags) && in.RM.Kind == x86.Register && src.Kind == x86.Register && src.Base != in.Dst {
			*in = x86.Inst{Op: x86.Lea, Size: size, Dst: in.Dst, RM: x86.Operand{Kind: x86.Memory, Base: src.Base, Index: in.RM.Base}}
			break
		}
		b.asm.Move(in.Dst, src, b.readSize(in.Src, src, size), true)
		in.Src = in.Dst
	case in.TiesRM():
		if in.Op == x86.Add && !in.Has(x86.KeepFlags) && in.RM.Kind == x86.Register && in.RM.Base != in.Dst {
			*in = x86.Inst{Op: x86.Lea, Size: size, Dst: in.Dst, RM: x86.At(in.RM.Base, in.Imm)}
			break
		}
		b.asm.Move(in.Dst, in.RM, size, true)
		in.RM = x86.R(in.Dst)
	}
	b.asm.Encode(in)
}

// readSize keeps a load of r within its slot.
func (b *Backend) readSize(r x86.Reg, from x86.Operand, size uint8) uint8 {
	if from.IsMemory() {
		return min(size, b.regs[r].width)
	}
	return size
}

// resolveRM makes RM physical, and leaves at least one register of each class to borrow.
func (b *Backend) resolveRM(in *x86.Inst) {
	rm := &in.RM
	switch rm.Kind {
	case x86.Register:
		if in.Op.Is(x86.RegisterOnly) {
			rm.Base = b.inRegister(rm.Base)
		} else {
			*rm = b.operand(rm.Base)
		}
	case x86.Slot:
		rm.Index = b.inRegister(rm.Index)
		*rm = b.frameAddress(*rm)
	case x86.Memory, x86.ThreadOffset:
		before := b.spare
		rm.Base, rm.Index = b.inRegister(rm.Base), b.inRegister(rm.Index)
		if b.spare&generalRegs == 0 {
			b.asm.Encode(&x86.Inst{Op: x86.Lea, Size: 8, Dst: x86.R11, RM: *rm})
			*rm, b.spare = x86.At(x86.R11, 0), before&^placeOf(x86.R11)
			b.cached &^= placeOf(x86.R11)
		}
	}
}

func (b *Backend) physical(r x86.Reg) x86.Reg {
	if r.IsVirtual() {
		return x86.Reg(b.regs[r].reg)
	}
	return r
}

// placeNumber numbers the registers, and after them the stack slots.
func (b *Backend) placeNumber(r x86.Reg) int32 {
	if home := b.regs[r].home; home != 0 {
		return int32(x86.FirstVirtual) + home
	}
	return int32(b.physical(r))
}

func (b *Backend) homeOf(r x86.Reg) x86.Operand { return b.slotAddress(b.regs[r].home) }

func (b *Backend) slotAddress(id int32) x86.Operand {
	return b.frameBase.Plus(int32(b.f.slots[id].offset))
}

// operand returns the cheapest place to read r from.
func (b *Backend) operand(r x86.Reg) x86.Operand {
	if b.regs[r].home == 0 {
		return x86.R(b.physical(r))
	}
	if reg := b.holder(r); reg != x86.NoReg {
		b.spare &^= placeOf(reg)
		return x86.R(reg)
	}
	return b.homeOf(r)
}

// inRegister returns a register that holds r, which it reloads if it must.
func (b *Backend) inRegister(r x86.Reg) x86.Reg {
	from := b.operand(r)
	if from.Kind == x86.Register {
		return from.Base
	}
	reg := b.borrow(b.f.classes[r])
	b.asm.Move(reg, from, b.regs[r].width, true)
	b.remember(reg, b.regs[r].home)
	return reg
}

// borrow returns a register that is free around the current instruction.
func (b *Backend) borrow(c Class) x86.Reg {
	free := b.spare & generalRegs
	if c == SSE {
		free = b.spare & sseRegs
	}
	if free&^b.cached != 0 {
		free &^= b.cached
	}
	reg := free.first()
	b.spare &^= placeOf(reg)
	b.cached &^= placeOf(reg)
	return reg
}

func (b *Backend) storeHome(r, from x86.Reg) {
	v := &b.regs[r]
	b.asm.Store(b.homeOf(r), from, v.width)
	b.forget(v.home)
	b.remember(from, v.home)
}

// holder returns a spare register that still holds the spilled r, if there is one.
func (b *Backend) holder(r x86.Reg) x86.Reg {
	for p := b.cached & b.spare; p != 0; p &= p - 1 {
		if reg := p.first(); b.holds[reg-1] == b.regs[r].home {
			return reg
		}
	}
	return x86.NoReg
}

func (b *Backend) remember(reg x86.Reg, home int32) {
	b.cached |= placeOf(reg)
	b.holds[reg-1] = home
}

func (b *Backend) forget(home int32) {
	for p := b.cached; p != 0; p &= p - 1 {
		if b.holds[p.first()-1] == home {
			b.cached &^= p & -p
		}
	}
}
