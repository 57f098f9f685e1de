package ir

// A Builder creates instructions at one place. It folds nothing.
type Builder struct {
	Func     *Func
	block    Block
	before   Value // 0 for the end of the block
	location MD
}

// AtEnd returns a builder that appends to b.
func (f *Func) AtEnd(b Block) Builder { return Builder{Func: f, block: b} }

// Before returns a builder that inserts before v, with the source location of v.
func (f *Func) Before(v Value) Builder { return Builder{f, f.BlockOf(v), v, f.Location(v)} }

// Block returns the block that the builder adds to.
func (b Builder) Block() Block { return b.block }

// Insert places an instruction that is in no block yet.
func (b Builder) Insert(v Value) Value {
	b.Func.insert(v, b.block, b.before)
	if b.location != 0 && b.Func.Location(v) == 0 {
		b.Func.SetLocation(v, b.location)
	}
	return v
}

// Inst creates any instruction that needs no more than a type and operands.
func (b Builder) Inst(op Op, t Type, args ...Value) Value {
	return b.Insert(b.Func.NewInst(op, t, args...))
}

// Binary creates arithmetic on two operands.
func (b Builder) Binary(op Op, x, y Value) Value { return b.Inst(op, b.Func.Type(x), x, y) }

// Not creates the bitwise complement of x.
func (b Builder) Not(x Value) Value { return b.Binary(OpXor, x, b.Func.Int(b.Func.Type(x), -1)) }

// Cast creates a conversion of x to t.
func (b Builder) Cast(op Op, x Value, t Type) Value { return b.Inst(op, t, x) }

// Resize truncates or extends the integer x to t, or returns x if it has that type.
func (b Builder) Resize(x Value, t Type, signed bool) Value {
	m := b.Func.Module
	switch from, to := m.Scalar(b.Func.Type(x)).Bits(), m.Scalar(t).Bits(); {
	case from == to:
		return x
	case from > to:
		return b.Cast(OpTrunc, x, t)
	case signed:
		return b.Cast(OpSExt, x, t)
	}
	return b.Cast(OpZExt, x, t)
}

// Cmp creates an icmp or an fcmp, as the predicate says.
func (b Builder) Cmp(p Pred, x, y Value) Value {
	op := OpFCmp
	if p.IsInt() {
		op = OpICmp
	}
	v := b.Inst(op, b.Func.Module.WithScalar(b.Func.Type(x), I1), x, y)
	b.Func.SetPred(v, p)
	return v
}

// Select creates cond ? x : y.
func (b Builder) Select(cond, x, y Value) Value { return b.Inst(OpSelect, b.Func.Type(x), cond, x, y) }

// Freeze creates a value that is x, or some fixed value where x is undef or poison.
func (b Builder) Freeze(x Value) Value { return b.Inst(OpFreeze, b.Func.Type(x), x) }

// NewPhi puts a phi at the start of b, with poison for each edge that b has so far.
func (f *Func) NewPhi(b Block, t Type) Value {
	args := make([]Value, 0, 8)
	for range f.Preds(b) {
		args = append(args, f.Poison(t))
	}
	phi := f.NewInst(OpPhi, t, args...)
	f.Prepend(b, phi)
	return phi
}

// Extract creates an extractvalue of field or element i.
func (b Builder) Extract(aggregate Value, i int) Value {
	f := b.Func
	return b.Inst(OpExtractValue, f.Module.ElemType(f.Type(aggregate), uint64(i)), aggregate, f.Int(I32, int64(i)))
}

// InsertValue creates a copy of the aggregate with x as its field or element i.
func (b Builder) InsertValue(aggregate, x Value, i int) Value {
	return b.Inst(OpInsertValue, b.Func.Type(aggregate), aggregate, x, b.Func.Int(I32, int64(i)))
}

// Alloca creates a stack slot for one t, with the alignment of t.
func (b Builder) Alloca(t Type) Value {
	v := b.Inst(OpAlloca, Ptr)
	b.Func.SetElemType(v, t)
	b.Func.SetAlign(v, b.Func.Module.AlignOf(t))
	return v
}

// Load creates a load of a t, with the alignment of t.
func (b Builder) Load(t Type, address Value) Value {
	v := b.Inst(OpLoad, t, address)
	b.Func.SetAlign(v, b.Func.Module.AlignOf(t))
	return v
}

// Store creates a store of x, with the alignment of its type.
func (b Builder) Store(x, address Value) Value {
	v := b.Inst(OpStore, Void, x, address)
	b.Func.SetAlign(v, b.Func.Module.AlignOf(b.Func.Type(x)))
	return v
}

// GEP creates a getelementptr over elem, with scalar indices.
func (b Builder) GEP(flags Flags, elem Type, base Value, indices ...Value) Value {
	if flags&InBounds != 0 {
		flags |= NUSW
	}
	v := b.Inst(OpGEP, b.Func.Type(base), append(append(make([]Value, 0, 8), base), indices...)...)
	b.Func.SetElemType(v, elem)
	b.Func.SetFlags(v, flags)
	return v
}

// Offset creates the address n bytes after base, or returns base if n is 0.
func (b Builder) Offset(flags Flags, base Value, n int64) Value {
	if n == 0 {
		return base
	}
	return b.GEP(flags, I8, base, b.Func.Int(b.Func.Module.IndexType(b.Func.Type(base)), n))
}

// CallIndirect creates a call of any callee.
func (b Builder) CallIndirect(sig Sig, callee Value, args ...Value) Value {
	return b.Insert(b.Func.NewCall(OpCall, sig, append(append(make([]Value, 0, 8), args...), callee)...))
}

// Call creates a call of g, with its calling convention and the attributes of
// its parameters and result.
func (b Builder) Call(g Global, args ...Value) Value {
	m := b.Func.Module
	sig := m.GlobalInfo(g).Sig
	if site := *m.Signature(sig); site.Func != 0 {
		site.Func = 0
		sig = m.InternSig(site)
	}
	return b.CallIndirect(sig, b.Func.Address(g), args...)
}

func (b Builder) typeOfCall(result Type, args []Value) Type {
	params := make([]Type, 0, 8)
	for _, arg := range args {
		params = append(params, b.Func.Type(arg))
	}
	return b.Func.Module.FuncType(result, params, false)
}

// Intrinsic creates a call of id. overloads are the types that its name spells out.
func (b Builder) Intrinsic(id Intrinsic, result Type, overloads []Type, args ...Value) Value {
	m, fnType := b.Func.Module, b.typeOfCall(result, args)
	callee := b.Func.Address(m.declareIntrinsic(id, fnType, overloads...))
	return b.CallIndirect(m.InternSig(Signature{Type: fnType}), callee, args...)
}

// Lifetime creates a [LifetimeStart] or [LifetimeEnd] of a whole alloca. It has a size,
// which every version of LLVM reads, unless the module has the form without one.
func (b Builder) Lifetime(id Intrinsic, slot Value) Value {
	f, m := b.Func, b.Func.Module
	overloads := []Type{f.Type(slot)}
	if declared := m.LookupGlobal(id.String() + "." + m.Mangle(f.Type(slot))); declared != 0 && len(m.TypeInfo(m.GlobalInfo(declared).ValueType).Fields) == 1 {
		return b.Intrinsic(id, Void, overloads, slot)
	}
	return b.Intrinsic(id, Void, overloads, f.Int(I64, -1), slot)
}

// Ret ends the block with a return of one value or of none.
func (b Builder) Ret(x ...Value) Value { return b.Inst(OpRet, Void, x...) }

// Unreachable ends the block with unreachable.
func (b Builder) Unreachable() Value { return b.Inst(OpUnreachable, Void) }

// Br ends the block with a jump. Phis there get poison, as in [Func.AddEdge].
func (b Builder) Br(to Block) Value {
	b.Func.AddEdge(b.block, to)
	return b.Inst(OpBr, Void)
}

// CondBr ends the block with a branch. Phis there get poison, as in [Func.AddEdge].
func (b Builder) CondBr(cond Value, ifTrue, ifFalse Block) Value {
	b.Func.AddEdge(b.block, ifTrue)
	b.Func.AddEdge(b.block, ifFalse)
	return b.Inst(OpCondBr, Void, cond)
}

// Switch ends the block with a switch that [Func.AddCase] adds to.
func (b Builder) Switch(x Value, otherwise Block) Value {
	b.Func.AddEdge(b.block, otherwise)
	return b.Inst(OpSwitch, Void, x)
}
