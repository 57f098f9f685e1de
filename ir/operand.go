package ir

import "math"

// constant returns the one value of f with this op, type and payload.
func (f *Func) constant(op Op, t Type, payload uint64) Value {
	mask := uint64(len(f.consts) - 1)
	slot := constantHash(op, t, payload) & mask
	for ; f.consts[slot] != 0; slot = (slot + 1) & mask {
		v := f.consts[slot]
		if n := &f.nodes[v]; n.op == op && n.typ == t && f.literals[n.aux] == payload {
			return v
		}
	}
	v := f.newNode(op, t)
	f.nodes[v].aux = uint32(len(f.literals))
	f.literals = append(f.literals, payload)
	f.consts[slot] = v
	if f.numConsts++; 2*f.numConsts > len(f.consts) {
		f.growConstants()
	}
	return v
}

func constantHash(op Op, t Type, payload uint64) uint64 {
	return mix(payload ^ uint64(t)<<24 ^ uint64(op)<<60)
}

// growConstants builds the larger set behind the old one, to reuse the slice's memory.
func (f *Func) growConstants() {
	size := len(f.consts)
	f.consts = append(f.consts, make([]Value, 4*size)...)
	old, grown := f.consts[:size], f.consts[size:]
	mask := uint64(len(grown) - 1)
	for _, v := range old {
		if v == 0 {
			continue
		}
		slot := constantHash(f.Op(v), f.Type(v), f.Bits(v)) & mask
		for grown[slot] != 0 {
			slot = (slot + 1) & mask
		}
		grown[slot] = v
	}
	f.consts = f.consts[:copy(f.consts, grown)]
}

// Int returns n as a constant of the integer type t, wrapped or sign-extended
// to fit. For a vector type, it is in every lane.
func (f *Func) Int(t Type, n int64) Value {
	if t.IsInt() && t.Bits() <= 64 {
		return f.constant(OpInt, t, Truncate(uint64(n), t.Bits()))
	}
	m := f.Module
	if t.IsInt() {
		return f.Const(m.IntConst(t, n))
	}
	if n == 0 {
		return f.Zero(t)
	}
	lane := m.IntConst(m.Scalar(t), n)
	if m.TypeInfo(t).Scalable {
		return f.Const(m.InternConst(ConstInfo{Kind: ConstSplat, Type: t, Elems: []Const{lane}}))
	}
	lanes := make([]Const, m.NumElems(t))
	for i := range lanes {
		lanes[i] = lane
	}
	return f.Const(m.AggregateConst(t, lanes...))
}

// Bool returns true or false.
func (f *Func) Bool(b bool) Value {
	if b {
		return f.constant(OpInt, I1, 1)
	}
	return f.constant(OpInt, I1, 0)
}

// FloatBits returns the float of type t, of at most 64 bits, with this encoding.
func (f *Func) FloatBits(t Type, bits uint64) Value { return f.constant(OpFloat, t, bits) }

// Float returns x as a [Double], or rounded to a [Float].
func (f *Func) Float(t Type, x float64) Value {
	if t == Float {
		return f.FloatBits(t, uint64(math.Float32bits(float32(x))))
	}
	return f.FloatBits(t, math.Float64bits(x))
}

// Zero returns the constant of type t whose bits are all zero.
func (f *Func) Zero(t Type) Value {
	switch {
	case !t.IsInt() && !t.IsFloat():
		return f.constant(OpZero, t, 0)
	case t.Bits() > 64:
		return f.Const(f.Module.ZeroConst(t))
	case t.IsInt():
		return f.constant(OpInt, t, 0)
	}
	return f.constant(OpFloat, t, 0)
}

// Undef returns undef of type t.
func (f *Func) Undef(t Type) Value { return f.constant(OpUndef, t, 0) }

// Poison returns poison of type t.
func (f *Func) Poison(t Type) Value { return f.constant(OpPoison, t, 0) }

// Address returns the address of g.
func (f *Func) Address(g Global) Value {
	return f.constant(OpGlobal, PtrType(f.Module.GlobalInfo(g).AddrSpace), uint64(g))
}

// simpleConsts pairs the constants that a function holds by itself with their opcodes.
var simpleConsts = [...]Op{ConstInt: OpInt, ConstFloat: OpFloat, ConstZero: OpZero, ConstUndef: OpUndef, ConstPoison: OpPoison}

// Const returns the module's constant c as an operand.
func (f *Func) Const(c Const) Value {
	info := f.Module.ConstInfo(c)
	switch {
	case info.Kind == ConstGlobal:
		return f.Address(info.Global)
	case int(info.Kind) < len(simpleConsts) && simpleConsts[info.Kind] != 0:
		return f.constant(simpleConsts[info.Kind], info.Type, info.Bits)
	}
	return f.constant(OpConst, info.Type, uint64(c))
}

// ConstOf returns any constant operand as a constant of the module.
func (f *Func) ConstOf(v Value) Const {
	switch f.Op(v) {
	case OpConst:
		return Const(f.Bits(v))
	case OpGlobal:
		return f.Module.GlobalConst(f.GlobalOf(v))
	}
	for kind, op := range simpleConsts {
		if op != 0 && op == f.Op(v) {
			return f.Module.InternConst(ConstInfo{Kind: ConstKind(kind), Type: f.Type(v), Bits: f.Bits(v)})
		}
	}
	return 0
}

// GlobalOf returns the global whose address v is, or 0.
func (f *Func) GlobalOf(v Value) Global {
	if f.Op(v) != OpGlobal {
		return 0
	}
	return Global(f.Bits(v))
}

// IsConst reports whether v is a constant, the address of a global included.
func (f *Func) IsConst(v Value) bool { return f.Op(v).IsConst() }

// Bits returns the zero-extended bits of an [OpInt] or [OpFloat].
func (f *Func) Bits(v Value) uint64 { return f.literals[f.nodes[v].aux] }

// IntValue returns the sign-extended value of v, if it is an [OpInt].
func (f *Func) IntValue(v Value) (n int64, ok bool) {
	if f.Op(v) != OpInt {
		return 0, false
	}
	return SignExtend(f.Bits(v), f.Type(v).Bits()), true
}

// IsInt reports whether v is the [OpInt] that n wraps to.
func (f *Func) IsInt(v Value, n int64) bool {
	return f.Op(v) == OpInt && f.Bits(v) == Truncate(uint64(n), f.Type(v).Bits())
}

// FloatValue returns the value of v, if it is a constant [Float] or [Double].
func (f *Func) FloatValue(v Value) (x float64, ok bool) {
	switch {
	case f.Op(v) != OpFloat:
	case f.Type(v) == Float:
		return float64(math.Float32frombits(uint32(f.Bits(v)))), true
	case f.Type(v) == Double:
		return math.Float64frombits(f.Bits(v)), true
	}
	return 0, false
}
