package amd64

import (
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/amd64/internal/mach"
	"github.com/optbench/optbench/ir/amd64/internal/x86"
)

// checkAtomic refuses an atomic access that one instruction cannot make.
func (s *selector) checkAtomic(v ir.Value) {
	t := s.f.AccessType(v)
	if s.f.IsAtomic(v) && !isExact(int(s.m.BitSize(t))) {
		unsupported("atomic access of over 64 bits")
	}
}

// asInt returns the bits of a value that an atomic instruction can access.
func (s *selector) asInt(x value) value { return s.bitcast(x, ir.IntType(int(s.m.BitSize(x.t)))) }

func (s *selector) orderedStore(v ir.Value, to x86.Operand) {
	s.checkAtomic(v)
	x := s.value(s.f.Arg(v, 0))
	if s.f.Atomic(v).Ordering == ir.SeqCst {
		s.exchange(x86.Xchg, to, s.asInt(x))
	} else {
		s.storeValue(to, x, x86.Volatile)
	}
}

func (s *selector) exchange(op x86.Op, at x86.Operand, x value) value {
	in := x86.Inst{Op: op, Size: uint8(x.bits() / 8), RM: at, Src: s.gpr(x.one(), sizeFor(x.bits()))}
	if op != x86.Xchg {
		in.Flags = x86.Locked
	}
	return s.scalar(x.t, s.def(mach.General, in))
}

func (s *selector) atomic(v ir.Value) {
	f := s.f
	if f.Op(v) == ir.OpFence {
		op := x86.Barrier
		if a := f.Atomic(v); a.Ordering == ir.SeqCst && a.Scope != "singlethread" {
			op = x86.Mfence
		}
		s.emit(x86.Inst{Op: op})
		return
	}
	s.checkAtomic(v)
	at, x := s.memoryAt(s.part(f.Arg(v, 0))), s.value(f.Arg(v, 1))
	if f.Op(v) == ir.OpCmpXchg {
		old := s.compareExchange(at, x, s.value(f.Arg(v, 2)))
		s.bind(v, []part{old, s.setIf(x86.Equal)})
		return
	}
	operation := f.Atomic(v).Operation
	switch op := lockedOps[operation]; {
	case op != x86.Nop && !f.IsUsed(v):
		s.emit(x86.Inst{Op: op, Size: uint8(x.bits() / 8), Flags: x86.InPlace | x86.Locked, RM: at, Src: s.gpr(x.one(), 8)})
	case operation == "xchg":
		s.bind(v, s.bitcast(s.exchange(x86.Xchg, at, s.asInt(x)), x.t).parts)
	case operation == "add":
		s.bind(v, s.exchange(x86.Xadd, at, x).parts)
	case operation == "sub":
		s.bind(v, s.exchange(x86.Xadd, at, s.binary(ir.OpSub, s.intConstant(x.t, 0), x)).parts)
	default:
		s.bind(v, s.retryUpdate(operation, at, x).parts)
	}
}

var lockedOps = map[string]x86.Op{"add": x86.Add, "sub": x86.Sub, "and": x86.And, "or": x86.Or, "xor": x86.Xor}

// compareExchange returns the old contents, and leaves equality in the flags.
func (s *selector) compareExchange(at x86.Operand, expected, replacement value) part {
	size := uint8(expected.bits() / 8)
	r := s.gpr(replacement.one(), size)
	s.copyNow(x86.RAX, expected.one(), max(size, 4))
	s.emit(x86.Inst{Op: x86.Cmpxchg, Size: size, Flags: x86.Locked, RM: at, Src: r})
	s.out.BeginMoves()
	return s.takeFrom(x86.RAX, size)
}

// retryUpdate does an operation that has no instruction, in a loop around cmpxchg.
func (s *selector) retryUpdate(operation string, at x86.Operand, x value) value {
	t := ir.IntType(int(s.m.BitSize(x.t)))
	leaves := s.shapes.of(t).leaves
	old, retry := value{t, s.newRegs(leaves)}, s.out.NewLabel()
	s.assign(old.parts, s.loadLeaves(at, leaves, x86.Volatile), leaves)
	s.startNext(retry)
	seen := s.compareExchange(at, old, s.asInt(s.update(operation, s.bitcast(old, x.t), x)))
	s.assign(old.parts, []part{seen}, leaves)
	s.leaveIf(x86.NotEqual, retry)
	return s.bitcast(old, x.t)
}

var (
	updateOps        = map[string]ir.Op{"and": ir.OpAnd, "or": ir.OpOr, "xor": ir.OpXor, "fadd": ir.OpFAdd, "fsub": ir.OpFSub}
	updateIntrinsics = map[string]ir.Intrinsic{
		"max": ir.SMax, "min": ir.SMin, "umax": ir.UMax, "umin": ir.UMin, "usub_sat": ir.USubSat,
		"fmax": ir.MaxNum, "fmin": ir.MinNum, "fmaximum": ir.Maximum, "fminimum": ir.Minimum,
	}
)

func (s *selector) update(operation string, old, x value) value {
	switch {
	case x.t.IsVector():
	case operation == "nand":
		return s.not(s.binary(ir.OpAnd, old, x))
	case updateOps[operation] != 0:
		return s.binary(updateOps[operation], old, x)
	case updateIntrinsics[operation] != 0:
		return s.scalarIntrinsic(updateIntrinsics[operation], x.t, [3]value{old, x})
	}
	unsupported("atomicrmw " + operation)
	return value{}
}
