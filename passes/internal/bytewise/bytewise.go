// Package bytewise computes what memory would do to a value: it stores one
// type and loads another, at any offset, in either byte order.
package bytewise

import (
	"math/big"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/fold"
)

// MaxSize is the size in bytes of the widest value that is taken apart.
const MaxSize = 16

// Int returns the integer type of size bytes.
func Int(size int64) ir.Type { return ir.IntType(int(8 * size)) }

// Size returns the number of bytes that a store of t writes.
func Size(m *ir.Module, t ir.Type) int64 { return int64(m.StoreSize(t)) }

// Plain reports whether a t can be turned into an integer and back. Pointers
// of other address spaces may belong to a collector that moves them.
func Plain(m *ir.Module, t ir.Type) bool {
	lane := m.Scalar(t)
	return (t == ir.Ptr || lane.IsInt() || lane.IsFloat()) && m.HasFixedSize(t) && m.StoreSize(t) <= MaxSize
}

// IsLane reports whether a part at an offset is exactly one element of the vector type whole.
func IsLane(m *ir.Module, whole, part ir.Type, offset int64) bool {
	return whole.IsVector() && m.Scalar(whole) == part && m.BitSize(part)%8 == 0 && offset%Size(m, part) == 0
}

// Extract returns what a load of a t would find at an offset within the stored
// value whole. Both types are [Plain], or the same, or t is a lane of whole.
func Extract(b ir.Builder, whole ir.Value, offset int64, t ir.Type) ir.Value {
	f, m := b.Func, b.Func.Module
	switch from := f.Type(whole); {
	case from == t:
		return whole
	case f.Op(whole) == ir.OpUndef:
		return f.Undef(t)
	case IsLane(m, from, t, offset):
		return b.Inst(ir.OpExtractElement, t, whole, f.Int(ir.I64, offset/Size(m, t)))
	case from != ir.Ptr && t != ir.Ptr && m.BitSize(from) == m.BitSize(t):
		return cast(b, ir.OpBitcast, whole, t)
	}
	bits := toInt(b, whole)
	return fromInt(b, shift(b, ir.OpLShr, bits, significance(m, f.Type(bits), t, offset)), t)
}

// Join puts part at an offset within an integer of type t whose bytes there
// are zero. The first call passes 0 for it.
func Join(b ir.Builder, whole ir.Value, t ir.Type, offset int64, part ir.Value) ir.Value {
	f := b.Func
	placed := shift(b, ir.OpShl, resize(b, toInt(b, part), t), significance(f.Module, t, f.Type(part), offset))
	if whole == 0 {
		return placed
	}
	return b.Binary(ir.OpOr, whole, placed)
}

// Splat returns the t whose every byte is x. Unless x is zero, t is [Plain].
func Splat(b ir.Builder, x ir.Value, t ir.Type) ir.Value {
	f, m := b.Func, b.Func.Module
	if f.IsInt(x, 0) {
		return f.Zero(t)
	}
	size, ones := Size(m, t), new(big.Int)
	if size == 1 {
		return fromInt(b, x, t)
	}
	for i := range size {
		ones.SetBit(ones, int(8*i), 1)
	}
	return fromInt(b, binary(b, ir.OpMul, resize(b, x, Int(size)), f.Const(m.BigConst(Int(size), ones))), t)
}

// significance returns how many bits of whole lie below a part at an offset.
func significance(m *ir.Module, whole, part ir.Type, offset int64) int64 {
	if m.BigEndian() {
		offset = Size(m, whole) - Size(m, part) - offset
	}
	return 8 * offset
}

// toInt returns x as an integer of whole bytes.
func toInt(b ir.Builder, x ir.Value) ir.Value {
	m, t, op := b.Func.Module, b.Func.Type(x), ir.OpBitcast
	if t.IsPtr() {
		op = ir.OpPtrToInt
	}
	return resize(b, cast(b, op, x, ir.IntType(int(m.BitSize(t)))), Int(Size(m, t)))
}

// fromInt returns the t in the low bits of x.
func fromInt(b ir.Builder, x ir.Value, t ir.Type) ir.Value {
	op := ir.OpBitcast
	if t.IsPtr() {
		op = ir.OpIntToPtr
	}
	return cast(b, op, resize(b, x, ir.IntType(int(b.Func.Module.BitSize(t)))), t)
}

func resize(b ir.Builder, x ir.Value, t ir.Type) ir.Value {
	if t.Bits() < b.Func.Type(x).Bits() {
		return cast(b, ir.OpTrunc, x, t)
	}
	return cast(b, ir.OpZExt, x, t)
}

func cast(b ir.Builder, op ir.Op, x ir.Value, t ir.Type) ir.Value {
	f := b.Func
	if f.Type(x) == t {
		return x
	}
	if f.IsConst(x) {
		if c := fold.Cast(f, op, 0, x, t); c != 0 {
			return c
		}
	}
	return b.Cast(op, x, t)
}

func shift(b ir.Builder, op ir.Op, x ir.Value, bits int64) ir.Value {
	if bits == 0 {
		return x
	}
	return binary(b, op, x, b.Func.Int(b.Func.Type(x), bits))
}

func binary(b ir.Builder, op ir.Op, x, constant ir.Value) ir.Value {
	if b.Func.IsConst(x) {
		if c := fold.Binary(b.Func, op, 0, x, constant); c != 0 {
			return c
		}
	}
	return b.Binary(op, x, constant)
}
