package ir

import (
	"math/big"
	"slices"
	"sync/atomic"
)

// A Const is an interned constant of a [Module], such as an initialiser.
// [Func.Const] makes an operand of one. The zero Const is none.
type Const uint32

// A ConstKind is the form that a constant has.
type ConstKind uint8

// The forms of constant. The comments name the fields of [ConstInfo] in use.
const (
	ConstNone      ConstKind = iota
	ConstInt                 // Bits, zero-extended
	ConstFloat               // Bits
	ConstWide                // an integer or float above 64 bits: Data, low byte first
	ConstZero                // null, none or zeroinitializer; never an integer or a float
	ConstUndef               // no fields
	ConstPoison              // no fields
	ConstGlobal              // Global
	ConstBytes               // an array of i8: Data
	ConstAggregate           // a struct, array or vector: Elems
	ConstSplat               // a vector of Elems[0], written as splat
	ConstExpr                // Op on Elems, with Flags, Pred, ElemType, and a GEP's inrange in Data or Bits
	ConstBlock               // blockaddress: Global, the label in Data, and in Bits how many of its labels were named before
	ConstWrapped             // the keyword in Data, such as no_cfi or ptrauth, around Elems
	ConstAsm                 // inline assembly: its text after "asm" in Data
	ConstMetadata            // a metadata argument: Bits is the MD
)

// ConstInfo describes a constant.
type ConstInfo struct {
	Kind     ConstKind
	Op       Op
	Pred     Pred
	Type     Type
	ElemType Type
	Flags    Flags
	Global   Global
	Bits     uint64
	Data     string
	Elems    []Const

	hash *atomic.Uint64
}

// ConstInfo describes c. It must not be modified.
func (m *Module) ConstInfo(c Const) *ConstInfo { return m.consts.at(uint32(c)) }

// InternConst returns the constant that info describes.
func (m *Module) InternConst(info ConstInfo) Const {
	k := append(newKey(), byte(info.Kind), byte(info.Op), byte(info.Pred))
	k = k.u32(uint32(info.Type)).u32(uint32(info.ElemType)).u32(uint32(info.Flags)).u32(uint32(info.Global))
	return Const(m.consts.intern(appendIDs(k.u64(info.Bits).str(info.Data), info.Elems), func() *ConstInfo {
		c := new(info)
		c.Elems, c.hash = slices.Clone(info.Elems), new(atomic.Uint64)
		return c
	}))
}

// IntConst returns n as an integer of type t, wrapped or sign-extended to fit.
func (m *Module) IntConst(t Type, n int64) Const {
	if t.Bits() > 64 {
		return m.BigConst(t, big.NewInt(n))
	}
	return m.InternConst(ConstInfo{Kind: ConstInt, Type: t, Bits: Truncate(uint64(n), t.Bits())})
}

// BigConst returns the integer or float of type t whose bits are those of n, wrapped to fit.
func (m *Module) BigConst(t Type, n *big.Int) Const {
	modulus := new(big.Int).Lsh(big.NewInt(1), uint(t.Bits()))
	n = new(big.Int).And(n, modulus.Sub(modulus, big.NewInt(1)))
	switch {
	case t.Bits() > 64:
		data := n.FillBytes(make([]byte, (t.Bits()+7)/8))
		slices.Reverse(data)
		return m.InternConst(ConstInfo{Kind: ConstWide, Type: t, Data: string(data)})
	case t.IsFloat():
		return m.InternConst(ConstInfo{Kind: ConstFloat, Type: t, Bits: n.Uint64()})
	}
	return m.IntConst(t, int64(n.Uint64()))
}

// Big returns the bits of an integer or float constant, as an unsigned number.
func (c *ConstInfo) Big() *big.Int {
	if c.Kind != ConstWide {
		return new(big.Int).SetUint64(c.Bits)
	}
	data := []byte(c.Data)
	slices.Reverse(data)
	return new(big.Int).SetBytes(data)
}

// ZeroConst returns the constant of type t whose bits are all zero.
func (m *Module) ZeroConst(t Type) Const {
	if t.IsInt() || t.IsFloat() {
		return m.BigConst(t, new(big.Int))
	}
	return m.InternConst(ConstInfo{Kind: ConstZero, Type: t})
}

// GlobalConst returns the address of g.
func (m *Module) GlobalConst(g Global) Const {
	return m.InternConst(ConstInfo{Kind: ConstGlobal, Type: PtrType(m.GlobalInfo(g).AddrSpace), Global: g})
}

// BytesConst returns data as an array of i8.
func (m *Module) BytesConst(data string) Const {
	return m.InternConst(ConstInfo{Kind: ConstBytes, Type: m.ArrayType(I8, uint64(len(data))), Data: data})
}

// AggregateConst returns the struct, array or vector of type t with these elements.
func (m *Module) AggregateConst(t Type, elems ...Const) Const {
	return m.InternConst(ConstInfo{Kind: ConstAggregate, Type: t, Elems: elems})
}

// ConstElem returns field or element i of c, or 0 if that is not known.
func (m *Module) ConstElem(c Const, i uint64) Const {
	info := m.ConstInfo(c)
	if i >= m.NumElems(info.Type) {
		return 0
	}
	t := m.ElemType(info.Type, i)
	switch info.Kind {
	case ConstAggregate:
		return info.Elems[i]
	case ConstSplat:
		return info.Elems[0]
	case ConstBytes:
		return m.IntConst(I8, int64(info.Data[i]))
	case ConstZero:
		return m.ZeroConst(t)
	case ConstUndef, ConstPoison:
		return m.InternConst(ConstInfo{Kind: info.Kind, Type: t})
	}
	return 0
}

// Truncate returns the low width bits of x, for a width from 1 to 64.
func Truncate(x uint64, width int) uint64 { return x & (^uint64(0) >> (64 - width)) }

// SignExtend reads the low width bits of x as a signed number.
func SignExtend(x uint64, width int) int64 { return int64(x<<(64-width)) >> (64 - width) }
