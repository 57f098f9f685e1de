package mach

import "github.com/optbench/optbench/ir/amd64/internal/x86"

func (b *Backend) countUses() {
	for i := range b.f.Insts {
		b.addUses(&b.f.Insts[i], 1)
	}
}

func (b *Backend) addUses(in *x86.Inst, n int32) {
	b.regs[in.Src].uses += n
	b.regs[in.RM.Base].uses += n
	b.regs[in.RM.Index].uses += n
}

// removeDead drops what selection emitted and then folded into every user, and
// marks the instructions after which the flags are live.
func (b *Backend) removeDead() {
	for i := len(b.f.order) - 1; i >= 0; i-- {
		blk := &b.f.blocks[b.f.order[i]]
		flagsLive := blk.taken != 0
		for j := blk.end - 1; j >= blk.first; j-- {
			in := &b.f.Insts[j]
			writesFlags := in.Op.Is(x86.WritesFlags)
			if b.isUnused(in) && (!flagsLive || !writesFlags) {
				b.addUses(in, -1)
				erase(in)
				b.eraseArguments(b.f.Insts[blk.first:j])
				continue
			}
			if flagsLive {
				in.Flags |= x86.KeepFlags
			}
			flagsLive = flagsLive && !writesFlags || in.Op.Is(x86.ReadsFlags)
		}
	}
}

// eraseArguments drops the moves to physical registers that end a list. Without
// the instruction that they were for, nothing would keep those registers free.
func (b *Backend) eraseArguments(before []x86.Inst) {
	for i := len(before) - 1; i >= 0 && before[i].Has(x86.Parallel) && !before[i].Dst.IsVirtual(); i-- {
		b.addUses(&before[i], -1)
		erase(&before[i])
	}
}

func (b *Backend) isUnused(in *x86.Inst) bool {
	if in.Dst == x86.NoReg {
		return in.Op == x86.Cmp || in.Op == x86.Test || in.Op == x86.Ucomiss || in.Op == x86.Ucomisd
	}
	return in.Dst.IsVirtual() && b.regs[in.Dst].uses == 0 && !in.Op.Is(x86.Effect) && !in.Has(x86.Volatile)
}

// erase keeps the instruction's place in any group of moves.
func erase(in *x86.Inst) { *in = x86.Inst{Flags: in.Flags & x86.Parallel, Imm: in.Imm} }

// foldMemory makes a load with one use an operand of that use, and a load,
// operation and store of one address a single instruction.
func (b *Backend) foldMemory() {
	for _, l := range b.f.order {
		blk := &b.f.blocks[l]
		barrier := blk.first // nothing before this may move down
		for i := blk.first; i < blk.end; i++ {
			in := &b.f.Insts[i]
			switch {
			case in.Has(x86.Parallel):
				if in.Dst.IsVirtual() && !isPhysical(in.RM) {
					barrier = i + 1 // it may redefine part of an address
				}
				continue
			case in.Op == x86.Store:
				b.foldUpdate(in, barrier)
			case in.RM.Kind == x86.Register && !in.Op.Is(x86.RegisterOnly):
				b.foldLoad(in, barrier)
			}
			if in.Op.Is(x86.Effect) || in.Has(x86.Volatile) || in.Has(x86.InPlace) && in.Op != x86.Cmp {
				barrier = i + 1
			}
			b.regs[in.Dst].def = i + 1
		}
	}
}

func isPhysical(o x86.Operand) bool { return o.Kind == x86.Register && !o.Base.IsVirtual() }

// soleDef returns the definition of r, if it has one use and may move down to it.
func (b *Backend) soleDef(r x86.Reg, barrier int32) *x86.Inst {
	if v := &b.regs[r]; r.IsVirtual() && v.uses == 1 && v.def > barrier {
		return &b.f.Insts[v.def-1]
	}
	return nil
}

// soleLoad is soleDef for a load of at least size bytes.
func (b *Backend) soleLoad(r x86.Reg, size uint8, barrier int32) *x86.Inst {
	if def := b.soleDef(r, barrier); def != nil && def.Op == x86.Mov && def.RM.IsMemory() && def.Size >= size {
		return def
	}
	return nil
}

func (b *Backend) foldLoad(in *x86.Inst, barrier int32) {
	if in.Dst != x86.NoReg && in.TiesRM() {
		return
	}
	load := b.soleLoad(in.RM.Base, in.ReadSize(), barrier)
	if load == nil {
		if !in.Op.Is(x86.Commutes) && in.Op != x86.Cmp {
			return
		}
		if load = b.soleLoad(in.Src, in.Size, barrier); load == nil {
			return
		}
		if in.Src = in.RM.Base; in.Op == x86.Cmp {
			in.Flags ^= x86.InPlace
		}
	}
	in.RM = load.RM
	erase(load)
}

func (b *Backend) foldUpdate(store *x86.Inst, barrier int32) {
	op := b.soleDef(store.Src, barrier)
	if op == nil || store.Has(x86.KeepFlags|x86.Volatile) || op.Has(x86.KeepFlags) || !updatesInPlace(op, store.Size) {
		return
	}
	loadOf := func(r x86.Reg) *x86.Inst {
		if load := b.soleLoad(r, store.Size, barrier); load != nil && load.RM == store.RM {
			return load
		}
		return nil
	}
	other := op.Src
	switch {
	case op.RM == store.RM && op.Op.Is(x86.Commutes):
	case op.RM.Kind != x86.Register:
		return
	case (op.TiesRM() || op.Op.Is(x86.Commutes)) && loadOf(op.RM.Base) != nil:
		erase(loadOf(op.RM.Base))
	case loadOf(op.Src) != nil:
		other = op.RM.Base
		erase(loadOf(op.Src))
	default:
		return
	}
	*store = x86.Inst{Op: op.Op, Size: store.Size, Flags: op.Flags | x86.InPlace, Src: other, RM: store.RM, Imm: op.Imm}
	if store.Size < 4 {
		shift := 32 - 8*store.Size
		store.Imm = store.Imm << shift >> shift
	}
	b.regs[store.RM.Base].uses--
	b.regs[store.RM.Index].uses--
	erase(op)
}

// updatesInPlace reports whether op can be done on size bytes of memory.
func updatesInPlace(op *x86.Inst, size uint8) bool {
	switch {
	case op.Op.Is(x86.ReadsFlags | x86.RegisterOnly):
		return false
	case op.Op.Is(x86.Shifts):
		return op.Size == size && op.Has(x86.HasImm)
	}
	return op.Size >= size && (op.Op.Form() == x86.Arithmetic || op.Op.Form() == x86.Modify)
}
