package ir

// CopyConst returns, as an operand of f, the constant v of another function of the same module.
func (f *Func) CopyConst(src *Func, v Value) Value {
	n := &src.nodes[v]
	return f.constant(n.op, n.typ, src.literals[n.aux])
}

// CopyInst returns an instruction like v of src, a function of the same module,
// with these operands of f. It has no name, and is in no block yet.
func (f *Func) CopyInst(src *Func, v Value, args ...Value) Value {
	clone := f.NewInst(src.Op(v), src.Type(v), args...)
	to, from := &f.nodes[clone], &src.nodes[v]
	to.sub, to.flags, to.aux = from.sub, from.flags, from.aux
	f.cold[clone].attached, f.cold[clone].location = src.cold[v].attached, src.cold[v].location
	return clone
}

// CloneInst returns a copy of v, without its name, that is in no block yet.
func (f *Func) CloneInst(v Value) Value { return f.CopyInst(f, v, f.Args(v)...) }

// An InstStencil is an instruction without its operands, name and location, as plain
// words. It serves any function of the module that it was taken from.
type InstStencil [3]uint64

// InstStencil returns the stencil of the instruction v.
func (f *Func) InstStencil(v Value) InstStencil {
	n := &f.nodes[v]
	return InstStencil{
		uint64(n.op) | uint64(n.sub)<<8 | uint64(n.flags)<<32,
		uint64(n.typ) | uint64(n.aux)<<32,
		uint64(f.cold[v].attached),
	}
}

// InstFrom is [Func.CopyInst] for a stencil.
func (f *Func) InstFrom(s *InstStencil, args ...Value) Value {
	v := f.NewInst(Op(s[0]), Type(s[1]), args...)
	n := &f.nodes[v]
	n.sub, n.flags, n.aux = uint8(s[0]>>8), Flags(s[0]>>32), uint32(s[1]>>32)
	f.cold[v].attached = AttachmentSet(s[2])
	return v
}

// A ConstStencil is an [InstStencil] for a constant. Its first word is at least 1<<32.
type ConstStencil [2]uint64

// ConstStencil returns the stencil of the constant v.
func (f *Func) ConstStencil(v Value) ConstStencil {
	n := &f.nodes[v]
	return ConstStencil{uint64(n.typ) | uint64(n.op)<<32, f.literals[n.aux]}
}

// ConstFrom is [Func.CopyConst] for a stencil.
func (f *Func) ConstFrom(s *ConstStencil) Value { return f.constant(Op(s[0]>>32), Type(s[0]), s[1]) }
