package ir

import "strings"

// An Object is a constant address, such as that of a class, a shape or a
// dynamic value. Two that are == are the same object. The zero Object is none.
// docs/ir.md and docs/dynamic-objects.md give the layouts that are read here.
type Object struct {
	Global Global
	Offset int64
}

// Where the words of an object and of a class lie, in bytes.
const (
	CountOffset = -16
	TypeOffset  = -8

	ParentOffset  = 8
	MembersOffset = 16
	SizeOffset    = 24
	DeinitOffset  = 32
)

const wordSize = 8

// A Builtin is a class or an object that the runtime defines. The zero Builtin is none.
type Builtin uint8

// The runtime's classes, and then its objects.
const (
	IntClass Builtin = iota + 1
	BoolClass
	FloatClass
	StringClass
	TupleClass
	ListClass
	RecordClass
	NoneClass
	TypeClass
	CodeClass
	NoneObject
	TrueObject
	FalseObject
	endBuiltins
)

var builtinNames = [endBuiltins]string{
	IntClass: "Int", BoolClass: "Bool", FloatClass: "Float", StringClass: "String", TupleClass: "Tuple",
	ListClass: "List", RecordClass: "Record", NoneClass: "NoneType", TypeClass: "Type", CodeClass: "Code",
	NoneObject: "None", TrueObject: "True", FalseObject: "False",
}

const builtinPrefix = "runtime$"

func (b Builtin) String() string { return builtinNames[b] }

// IsClass reports whether b is a class.
func (b Builtin) IsClass() bool { return IntClass <= b && b <= CodeClass }

// IsOpen reports whether a program may add subclasses of b.
func (b Builtin) IsOpen() bool { return IntClass <= b && b <= ListClass && b != BoolClass }

func builtinNamed(symbol string) Builtin {
	if name, ok := strings.CutPrefix(symbol, builtinPrefix); ok {
		for b := IntClass; b < endBuiltins; b++ {
			if builtinNames[b] == name {
				return b
			}
		}
	}
	return 0
}

// Builtin returns the address of b, and declares it if need be. Passes may call it at any time.
func (m *Module) Builtin(b Builtin) Object {
	name := builtinPrefix + b.String()
	g := m.LookupGlobal(name)
	if g == 0 {
		g = m.AddGlobal(GlobalInfo{Name: name, ValueType: I8, Constant: true, OnDemand: true})
	}
	return Object{Global: g}
}

// AsBuiltin returns which of the runtime's classes and objects o is, or 0.
func (m *Module) AsBuiltin(o Object) Builtin {
	if o.Offset != 0 {
		return 0
	}
	return m.GlobalInfo(o.Global).builtin
}

// ObjectOf returns the object that the constant v points at, or none.
func (f *Func) ObjectOf(v Value) Object {
	switch f.Op(v) {
	case OpGlobal:
		return Object{Global: f.GlobalOf(v)}
	case OpConst:
		g, offset, _ := f.Module.ConstAddress(f.ConstOf(v))
		return Object{g, offset}
	}
	return Object{}
}

// ObjectConst returns the address of o.
func (m *Module) ObjectConst(o Object) Const {
	base := m.GlobalConst(o.Global)
	if o.Offset == 0 {
		return base
	}
	t := m.ConstInfo(base).Type
	return m.InternConst(ConstInfo{Kind: ConstExpr, Op: OpGEP, Type: t, ElemType: I8, Elems: []Const{base, m.IntConst(m.IndexType(t), o.Offset)}})
}

// Object returns the address of o as an operand.
func (f *Func) Object(o Object) Value { return f.Const(f.Module.ObjectConst(o)) }

// Builtin returns the address of b as an operand.
func (f *Func) Builtin(b Builtin) Value { return f.Address(f.Module.Builtin(b).Global) }

// FieldAt returns the constant of type t that always lies this many bytes from
// o, or 0. It finds only what the initialiser spells out with that type.
func (m *Module) FieldAt(o Object, offset int64, t Type) Const {
	c, at := m.partAt(o, offset, t)
	if c == 0 || at != 0 || m.ConstInfo(c).Type != t {
		return 0
	}
	return c
}

// partAt descends into the initialiser until it meets a t, an array of bytes or
// a scalar. It returns that, and how far into it the address lies.
func (m *Module) partAt(o Object, offset int64, t Type) (Const, uint64) {
	g, at := m.GlobalInfo(o.Global), uint64(o.Offset+offset)
	if !g.HasKnownContents() {
		return 0, 0
	}
	for c := g.Init; c != 0; {
		info := m.ConstInfo(c)
		switch {
		case !m.HasFixedSize(info.Type) || at >= m.SizeOf(info.Type):
			return 0, 0
		case info.Type == t, info.Kind == ConstBytes, !info.Type.IsAggregate():
			return c, at
		}
		i := m.ElemAt(info.Type, at)
		c, at = m.ConstElem(c, i), at-m.OffsetOf(info.Type, i)
	}
	return 0, 0
}

// PointerAt returns the object that a word of o always points at. A null word is known, and gives none.
func (m *Module) PointerAt(o Object, offset int64) (to Object, known bool) {
	c := m.FieldAt(o, offset, Ptr)
	if c == 0 || m.ConstInfo(c).Kind == ConstZero {
		return Object{}, c != 0
	}
	g, offset, known := m.ConstAddress(c)
	return Object{g, offset}, known
}

// IntAt returns the i64 that a word of o always holds.
func (m *Module) IntAt(o Object, offset int64) (n int64, known bool) {
	if b := m.AsBuiltin(o); offset == 0 && (b == TrueObject || b == FalseObject) {
		return int64(FalseObject - b), true
	}
	info := m.ConstInfo(m.FieldAt(o, offset, I64))
	return int64(info.Bits), info.Kind == ConstInt
}

// BytesAt returns the bytes from an offset in o to the end of their array.
func (m *Module) BytesAt(o Object, offset int64) (data string, known bool) {
	c, at := m.partAt(o, offset, 0)
	if info := m.ConstInfo(c); info.Kind == ConstBytes {
		return info.Data[at:], true
	}
	return "", false
}

// StringOf returns the contents of a constant String.
func (m *Module) StringOf(o Object) (text string, known bool) {
	n, known := m.IntAt(o, 0)
	if !known || n == 0 {
		return "", known
	}
	if text, _ = m.BytesAt(o, wordSize); uint64(n) > uint64(len(text)) {
		return "", false
	}
	return text[:n], true
}

// ClassOf returns the class of a constant object, or none if that is not known.
func (m *Module) ClassOf(o Object) Object {
	switch b := m.AsBuiltin(o); {
	case b.IsClass():
		return m.Builtin(TypeClass)
	case b == NoneObject:
		return m.Builtin(NoneClass)
	case b != 0:
		return m.Builtin(BoolClass)
	}
	class, _ := m.PointerAt(o, TypeOffset)
	return class
}

// ParentOf returns the superclass of a class. A root is known, and gives none.
// A malformed module may have a cycle, so a walk upwards needs a bound.
func (m *Module) ParentOf(class Object) (parent Object, known bool) {
	switch b := m.AsBuiltin(class); {
	case b == BoolClass:
		return m.Builtin(IntClass), true
	case b != 0:
		return Object{}, b.IsClass()
	}
	return m.PointerAt(class, ParentOffset)
}

// MembersOf appends the direct subclasses of a class, or the tables that conform
// to a protocol, and reports whether the world is closed there. If not, it appends nothing.
func (m *Module) MembersOf(class Object, to []Object) (members []Object, closed bool) {
	if b := m.AsBuiltin(class); b != 0 {
		return to, b.IsClass() && !b.IsOpen()
	}
	list, _ := m.PointerAt(class, MembersOffset)
	members = to
	for at := int64(0); ; at += wordSize {
		member, known := m.PointerAt(list, at)
		switch {
		case !known:
			return to, false
		case member == Object{}:
			return members, true
		}
		members = append(members, member)
	}
}
