package ir

import (
	"slices"
	"sync/atomic"
)

// A Type is interned: two types of one module are the same if they are ==.
// Scalar types describe themselves; the others index [Module.TypeInfo].
type Type uint32

// A TypeKind is the family that a [Type] belongs to.
type TypeKind uint8

// The kinds of type.
const (
	KindNone TypeKind = iota
	KindVoid
	KindInt
	KindFloat
	KindPtr
	KindOpaque // label, token, metadata and x86's register types
	KindVector
	KindArray
	KindStruct
	KindFunc
	KindTarget
)

const kindShift = 28

// The types that need no module.
const (
	Void = Type(KindVoid) << kindShift

	I1   = Type(KindInt)<<kindShift | 1
	I8   = Type(KindInt)<<kindShift | 8
	I16  = Type(KindInt)<<kindShift | 16
	I32  = Type(KindInt)<<kindShift | 32
	I64  = Type(KindInt)<<kindShift | 64
	I128 = Type(KindInt)<<kindShift | 128

	Half     = Type(KindFloat)<<kindShift | 16
	BFloat   = Type(KindFloat)<<kindShift | otherFormat | 16
	Float    = Type(KindFloat)<<kindShift | 32
	Double   = Type(KindFloat)<<kindShift | 64
	X86FP80  = Type(KindFloat)<<kindShift | 80
	FP128    = Type(KindFloat)<<kindShift | 128
	PPCFP128 = Type(KindFloat)<<kindShift | otherFormat | 128

	Ptr = Type(KindPtr) << kindShift

	Label    = Type(KindOpaque)<<kindShift | 1
	Token    = Type(KindOpaque)<<kindShift | 2
	Metadata = Type(KindOpaque)<<kindShift | 3
	X86AMX   = Type(KindOpaque)<<kindShift | 4
	X86MMX   = Type(KindOpaque)<<kindShift | 5

	// otherFormat tells apart two float formats of one width.
	otherFormat = 1 << 24
)

// MaxIntBits is the widest integer type, as in LLVM.
const MaxIntBits = 1 << 23

// IntType returns the integer type of a width from 1 to [MaxIntBits].
func IntType(bits int) Type { return Type(KindInt)<<kindShift | Type(bits) }

// PtrType returns the pointer type of an address space below 2^24.
func PtrType(addrSpace uint32) Type { return Ptr | Type(addrSpace) }

// Kind returns the family of t.
func (t Type) Kind() TypeKind { return TypeKind(t >> kindShift) }

// IsInt reports whether t is a scalar integer.
func (t Type) IsInt() bool { return t.Kind() == KindInt }

// IsFloat reports whether t is a scalar floating-point type.
func (t Type) IsFloat() bool { return t.Kind() == KindFloat }

// IsPtr reports whether t is a scalar pointer.
func (t Type) IsPtr() bool { return t.Kind() == KindPtr }

// IsVector reports whether t is a vector, fixed or scalable.
func (t Type) IsVector() bool { return t.Kind() == KindVector }

// IsAggregate reports whether t is an array or a struct.
func (t Type) IsAggregate() bool { return t.Kind() == KindArray || t.Kind() == KindStruct }

// Bits returns the width of a scalar integer or floating-point type.
func (t Type) Bits() int { return int(t & (otherFormat - 1)) }

// AddrSpace returns the address space of a pointer type.
func (t Type) AddrSpace() uint32 { return t.index() }

func (t Type) index() uint32 { return uint32(t) & (1<<kindShift - 1) }

func (t Type) derived() bool { return t.Kind() >= KindVector }

// TypeInfo describes a vector, array, struct, function or target type.
// It must not be modified.
type TypeInfo struct {
	Elem     Type     // element, or a function's result
	Len      uint64   // elements of an array or vector
	Fields   []Type   // fields, or the parameters of a function or target type
	Ints     []uint64 // integer parameters of a target type
	Name     string   // of a named struct or target type
	Packed   bool
	Opaque   bool // a named struct without a body
	Variadic bool
	Scalable bool

	layout atomic.Pointer[layout]
	hash   atomic.Uint64
}

// TypeInfo describes t, which is not a scalar type.
func (m *Module) TypeInfo(t Type) *TypeInfo { return m.types.at(t.index()) }

func (m *Module) internType(kind TypeKind, info *TypeInfo) Type {
	k := append(newKey(), byte(kind)).u32(uint32(info.Elem)).u64(info.Len).str(info.Name)
	k = appendIDs(k.bit(info.Packed).bit(info.Variadic).bit(info.Scalable), info.Fields)
	for _, n := range info.Ints {
		k = k.u64(n)
	}
	return Type(kind)<<kindShift | Type(m.types.intern(k, func() *TypeInfo {
		return &TypeInfo{
			Elem: info.Elem, Len: info.Len, Fields: slices.Clone(info.Fields), Ints: slices.Clone(info.Ints),
			Name: info.Name, Packed: info.Packed, Variadic: info.Variadic, Scalable: info.Scalable,
		}
	}))
}

// ArrayType returns [n x elem].
func (m *Module) ArrayType(elem Type, n uint64) Type {
	return m.internType(KindArray, &TypeInfo{Elem: elem, Len: n})
}

// VectorType returns <n x elem>, or <vscale x n x elem> if scalable.
func (m *Module) VectorType(elem Type, n uint64, scalable bool) Type {
	return m.internType(KindVector, &TypeInfo{Elem: elem, Len: n, Scalable: scalable})
}

// StructType returns the literal struct {fields...}.
func (m *Module) StructType(fields ...Type) Type {
	return m.internType(KindStruct, &TypeInfo{Fields: fields})
}

// PackedStructType returns the literal struct <{fields...}>.
func (m *Module) PackedStructType(fields ...Type) Type {
	return m.internType(KindStruct, &TypeInfo{Fields: fields, Packed: true})
}

// FuncType returns the type of a function.
func (m *Module) FuncType(result Type, params []Type, variadic bool) Type {
	return m.internType(KindFunc, &TypeInfo{Elem: result, Fields: params, Variadic: variadic})
}

// TargetType returns target("name", types..., ints...).
func (m *Module) TargetType(name string, types []Type, ints []uint64) Type {
	return m.internType(KindTarget, &TypeInfo{Name: name, Fields: types, Ints: ints})
}

// NewNamedStruct adds an opaque struct under a name that no other has.
// Like [Module.SetStructBody], it is for building a module on one goroutine.
func (m *Module) NewNamedStruct(name string) Type {
	t := Type(KindStruct)<<kindShift | Type(m.types.add(&TypeInfo{Name: name, Opaque: true}))
	m.NamedTypes = append(m.NamedTypes, NamedType{name, t})
	return t
}

// SetStructBody gives a named struct its fields, before anything asks for its size.
func (m *Module) SetStructBody(t Type, fields []Type, packed bool) {
	info := m.TypeInfo(t)
	info.Fields, info.Packed, info.Opaque = slices.Clone(fields), packed, false
}

// Scalar returns the element type of a vector, and any other type itself.
func (m *Module) Scalar(t Type) Type {
	if t.IsVector() {
		return m.TypeInfo(t).Elem
	}
	return t
}

// WithScalar returns elem in the shape of t: a vector of as many lanes, or elem itself.
func (m *Module) WithScalar(t, elem Type) Type {
	if !t.IsVector() {
		return elem
	}
	info := m.TypeInfo(t)
	return m.VectorType(elem, info.Len, info.Scalable)
}

// NumElems returns how many fields or elements t has, which is 0 for a scalar.
func (m *Module) NumElems(t Type) uint64 {
	switch t.Kind() {
	case KindStruct:
		return uint64(len(m.TypeInfo(t).Fields))
	case KindArray, KindVector:
		return m.TypeInfo(t).Len
	}
	return 0
}

// ElemType returns the type of field or element i, or 0 if t has no such part.
// An index into an array or vector is not checked against its length.
func (m *Module) ElemType(t Type, i uint64) Type {
	switch t.Kind() {
	case KindStruct:
		if fields := m.TypeInfo(t).Fields; i < uint64(len(fields)) {
			return fields[i]
		}
	case KindArray, KindVector:
		return m.TypeInfo(t).Elem
	}
	return 0
}
