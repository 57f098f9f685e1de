package ir

import (
	"slices"
	"sync/atomic"
)

// A Sig is an interned [Signature].
type Sig uint32

// A Signature is how a function is declared, or how one call calls it.
type Signature struct {
	Type     Type   // the function type
	CallConv string // as written; empty for C's
	Result   Attrs
	Func     Attrs
	Params   []Attrs // may be shorter than the arguments
	Bundles  []Bundle

	hash *atomic.Uint64
}

// A Bundle is a tagged group of a call's operands, such as "deopt".
type Bundle struct {
	Tag string
	Len int
}

// Param returns the attributes of argument i.
func (s *Signature) Param(i int) Attrs {
	if i < len(s.Params) {
		return s.Params[i]
	}
	return 0
}

// Signature describes s. It must not be modified.
func (m *Module) Signature(s Sig) *Signature { return m.signatures.at(uint32(s)) }

// InternSig returns the signature that s describes.
func (m *Module) InternSig(s Signature) Sig {
	for len(s.Params) > 0 && s.Params[len(s.Params)-1] == 0 {
		s.Params = s.Params[:len(s.Params)-1]
	}
	k := newKey().u32(uint32(s.Type)).str(s.CallConv).u32(uint32(s.Result)).u32(uint32(s.Func))
	k = appendIDs(k, s.Params)
	for _, b := range s.Bundles {
		k = k.str(b.Tag).u32(uint32(b.Len))
	}
	return Sig(m.signatures.intern(k, func() *Signature {
		return &Signature{s.Type, s.CallConv, s.Result, s.Func, slices.Clone(s.Params), slices.Clone(s.Bundles), new(atomic.Uint64)}
	}))
}

// PlainSig returns the signature of a C function without attributes.
func (m *Module) PlainSig(result Type, params ...Type) Sig {
	return m.InternSig(Signature{Type: m.FuncType(result, params, false)})
}

// NewCall returns a call, invoke or callbr that is in no block yet. Its
// operands end with the callee. A call of an @rt function gets that opcode.
func (f *Func) NewCall(op Op, sig Sig, operands ...Value) Value {
	m := f.Module
	fnType := m.Signature(sig).Type
	v := f.NewInst(op, m.TypeInfo(fnType).Elem, operands...)
	n := &f.nodes[v]
	n.aux = uint32(sig)
	if g := m.GlobalInfo(f.GlobalOf(f.Callee(v))); op == OpCall && g.ValueType == fnType && g.IsDeclaration() {
		n.op, n.sub = max(OpCall, g.op), uint8(g.intrinsic)|uint8(g.operator)
		f.runtimeOps |= n.op.bit()
	}
	return v
}

// Sig returns the signature of a call.
func (f *Func) Sig(call Value) Sig { return Sig(f.nodes[call].aux) }

// SetSig changes the signature of a call to another that fits its operands.
func (f *Func) SetSig(call Value, sig Sig) {
	f.edits++
	f.nodes[call].aux = uint32(sig)
}

// CallSignature describes the signature of a call.
func (f *Func) CallSignature(call Value) *Signature { return f.Module.Signature(f.Sig(call)) }

// Callee returns what a call calls.
func (f *Func) Callee(call Value) Value { return f.Arg(call, f.NumArgs(call)-1) }

// DirectCallee returns the function that v calls by its name and with its type, or 0 if v is no such call.
func (f *Func) DirectCallee(v Value) Global {
	if !f.Op(v).IsCall() {
		return 0
	}
	g := f.GlobalOf(f.Callee(v))
	if info := f.Module.GlobalInfo(g); info.Kind != GlobalFunc || info.ValueType != f.CallSignature(v).Type {
		return 0
	}
	return g
}

// CallArgs returns the arguments of a call, under the rule of [Func.Args].
func (f *Func) CallArgs(call Value) []Value {
	n := f.NumArgs(call) - 1
	for _, b := range f.CallSignature(call).Bundles {
		n -= b.Len
	}
	return f.Args(call)[:n:n]
}

// signatures returns the signature of a call, and the declared one of its target, which is empty unless the call is direct.
func (f *Func) signatures(call Value) (site, callee *Signature) {
	m := f.Module
	site = f.CallSignature(call)
	if g := m.GlobalInfo(f.GlobalOf(f.Callee(call))); g.ValueType == site.Type {
		return site, m.Signature(g.Sig)
	}
	return site, m.Signature(0)
}

// Promises is what the attributes of a call and of its callee say together.
type Promises struct {
	Facts           Facts
	Memory          Memory
	Align           uint64
	Dereferenceable uint64
	Pointee         Type
}

// Has reports whether all of the facts hold.
func (p Promises) Has(facts Facts) bool { return p.Facts&facts == facts }

func (m *Module) promises(site, callee Attrs) (p Promises) {
	a, b := m.AttrSet(site), m.AttrSet(callee)
	p.Facts, p.Memory = a.Facts|b.Facts, a.Memory&b.Memory
	p.Align, p.Dereferenceable = max(a.Align, b.Align), max(a.Dereferenceable, b.Dereferenceable)
	if p.Pointee = a.Pointee; p.Pointee == 0 {
		p.Pointee = b.Pointee
	}
	return p
}

// CallPromises returns what is known of a call as a whole.
func (f *Func) CallPromises(call Value) Promises {
	if f.Op(call).IsRuntime() {
		return f.runtimePromises(call)
	}
	site, callee := f.signatures(call)
	p := f.Module.promises(site.Func, callee.Func)
	id := f.Intrinsic(call)
	if id != NotIntrinsic {
		// LLVM gives an intrinsic its attributes whatever the declaration says.
		p.Facts, p.Memory = p.Facts|intrinsicTable[id].facts, p.Memory&intrinsicTable[id].memory
	}
	if len(site.Bundles) > 0 && id != Assume {
		p.Memory = AnyMemory
	}
	return p
}

// ArgPromises returns what is known of argument i of a call.
func (f *Func) ArgPromises(call Value, i int) Promises {
	site, callee := f.signatures(call)
	return f.Module.promises(site.Param(i), callee.Param(i))
}

// ResultPromises returns what is known of the result of a call.
func (f *Func) ResultPromises(call Value) Promises {
	site, callee := f.signatures(call)
	return f.Module.promises(site.Result, callee.Result)
}

// ParamAttrs returns the attributes of the function's own parameter v.
func (f *Func) ParamAttrs(v Value) *AttrSet {
	return f.Module.AttrSet(f.Signature().Param(f.ParamIndex(v)))
}

// Attrs returns the function's own attributes.
func (f *Func) Attrs() *AttrSet { return f.Module.AttrSet(f.Signature().Func) }
