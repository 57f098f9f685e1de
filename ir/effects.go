package ir

import "strings"

// Memory returns the accesses that v may make. A volatile or ordered access
// counts as every access, so that nothing moves across it.
func (f *Func) Memory(v Value) Memory {
	switch op := f.Op(v); {
	case f.IsOrdered(v):
		return AnyMemory
	case op == OpLoad:
		return ReadsArgs
	case op == OpStore:
		return WritesArgs
	case op.IsCall():
		return f.CallPromises(v).Memory
	case op.is(reads | writes):
		return AnyMemory
	}
	return NoMemory
}

// IsOrdered reports whether v is a volatile or atomic access, or a fence.
func (f *Func) IsOrdered(v Value) bool {
	switch f.Op(v) {
	case OpLoad, OpStore:
		return f.Has(v, Volatile) || f.IsAtomic(v)
	case OpFence, OpCmpXchg, OpAtomicRMW:
		return true
	case OpCall:
		id := f.Intrinsic(v)
		return Memcpy <= id && id <= Memset && !f.IsInt(f.Arg(v, 3), 0)
	}
	return false
}

// MayRead reports whether v may read memory.
func (f *Func) MayRead(v Value) bool { return f.Memory(v)&AnyRead != 0 }

// MayWrite reports whether v may write memory.
func (f *Func) MayWrite(v Value) bool { return f.Memory(v)&AnyWrite != 0 }

// MayUnwind reports whether v may raise an exception.
func (f *Func) MayUnwind(v Value) bool {
	op := f.Op(v)
	return op.IsCall() && !f.CallPromises(v).Has(NoUnwind) || op == OpResume || op == OpCleanupRet || op == OpCatchSwitch
}

// AlwaysContinues reports whether control is sure to reach the instruction after v.
func (f *Func) AlwaysContinues(v Value) bool {
	if f.Op(v).IsCall() {
		return f.CallPromises(v).Has(NoUnwind | WillReturn)
	}
	return !f.Op(v).IsTerminator() && !f.Has(v, Volatile)
}

// IsRemovable reports whether the instruction v may be erased once nothing uses it.
func (f *Func) IsRemovable(v Value) bool {
	switch op := f.Op(v); {
	case op.IsPure(), op == OpPhi, op == OpAlloca:
		return true
	case op < OpCall:
		return op == OpLoad && !f.IsOrdered(v)
	case op.IsAllocation(), f.Operator(v).isConstructor():
		return true
	case op == OpUse, op == OpUnchecked:
		return false
	}
	p := f.CallPromises(v)
	return p.Has(NoUnwind|WillReturn) && p.Memory&AnyWrite == 0 && !f.Has(v, MustTail) &&
		!f.IsOrdered(v) && !f.callsVolatileAsm(v)
}

// IsDead reports whether v is an instruction that is unused and may be erased.
func (f *Func) IsDead(v Value) bool { return !f.IsUsed(v) && f.IsRemovable(v) }

// IsSpeculatable reports whether v may run where it would not have, whatever
// its operands are there.
func (f *Func) IsSpeculatable(v Value) bool {
	switch op := f.Op(v); {
	case op.is(traps):
		divisor, known := f.IntValue(f.Arg(v, 1))
		return known && divisor != 0 && (divisor != -1 || op == OpUDiv || op == OpURem)
	case op >= OpCall:
		// An attribute such as noundef on the call would turn poison into undefined behaviour.
		site := f.CallSignature(v)
		return f.CallPromises(v).Has(Speculatable) && site.Result == 0 && len(site.Params) == 0 && f.IsRemovable(v)
	default:
		return op.IsPure()
	}
}

// IsPinned reports whether it matters which paths run this very instruction,
// so that it can be neither copied nor merged with its like.
func (f *Func) IsPinned(v Value) bool {
	op := f.Op(v)
	if op.IsCall() && f.CallPromises(v).Facts&(Convergent|NoDuplicate|NoMerge|ReturnsTwice) != 0 {
		return true
	}
	// One temp in place of two would end the life of an object that the other left alone.
	return op == OpAlloca || op.IsTemp() || op == OpCallBr || f.Type(v) == Token || f.Has(v, MustTail)
}

func (f *Func) callsVolatileAsm(call Value) bool {
	callee := f.Callee(call)
	if f.Op(callee) != OpConst {
		return false
	}
	c := f.Module.ConstInfo(f.ConstOf(callee))
	return c.Kind == ConstAsm && strings.HasPrefix(c.Data, "sideeffect")
}

// Pointer returns the address that a load, store, cmpxchg or atomicrmw accesses.
func (f *Func) Pointer(v Value) Value {
	i := 0
	if f.nodes[v].op == OpStore {
		i = 1
	}
	return f.Arg(v, i)
}

// AccessType returns the type that a load, store, cmpxchg or atomicrmw accesses.
func (f *Func) AccessType(v Value) Type {
	switch f.Op(v) {
	case OpLoad:
		return f.Type(v)
	case OpStore:
		return f.Type(f.Arg(v, 0))
	}
	return f.Type(f.Arg(v, 1))
}
