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
