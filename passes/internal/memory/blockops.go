package memory

import (
	"strconv"

	"github.com/optbench/optbench/ir"
)

// The arguments of the block operations: memcpy, memmove and memset.
const (
	argTarget = 0
	argSource = 1 // of memset, the byte
	argLength = 2
)

func isCopy(f *ir.Func, v ir.Value) bool {
	return f.Intrinsic(v) == ir.Memcpy || f.Intrinsic(v) == ir.Memmove
}

func isBlockOp(f *ir.Func, v ir.Value) bool { return isCopy(f, v) || f.Intrinsic(v) == ir.Memset }

// An address is a pointer and the alignment that it is known to have.
type address struct {
	pointer ir.Value
	align   uint64
}

// accessed returns the address of a load or store.
func accessed(f *ir.Func, v ir.Value) address {
	align := f.Align(v)
	if align == 0 {
		align = f.Module.AlignOf(f.AccessType(v))
	}
	return address{f.Pointer(v), align}
}

// operand returns the target or the source of a block operation.
func operand(f *ir.Func, call ir.Value, arg int) address {
	return address{f.Arg(call, arg), max(1, f.ArgPromises(call, arg).Align)}
}

// slotAddress returns the address of an alloca.
func slotAddress(f *ir.Func, slot ir.Value) address {
	if f.Align(slot) == 0 {
		return address{slot, f.Module.AlignOf(f.ElemType(slot))}
	}
	return address{slot, f.Align(slot)}
}

// alignAt returns the alignment of the byte at an offset from a.
func (a address) alignAt(offset int64) uint64 {
	both := a.align | uint64(offset)
	return both & -both
}

// plus returns the address of another byte of the same object.
func (a address) plus(b ir.Builder, offset int64) address {
	return address{b.Offset(ir.InBounds, a.pointer, offset), a.alignAt(offset)}
}

func (a address) load(b ir.Builder, t ir.Type) ir.Value {
	load := b.Inst(ir.OpLoad, t, a.pointer)
	b.Func.SetAlign(load, a.align)
	return load
}

func (a address) store(b ir.Builder, x ir.Value) ir.Value {
	store := b.Inst(ir.OpStore, ir.Void, x, a.pointer)
	b.Func.SetAlign(store, a.align)
	return store
}

// blockOp creates a memcpy or memmove. For a memset, source holds the byte.
func blockOp(b ir.Builder, id ir.Intrinsic, target, source address, length ir.Value) ir.Value {
	f, m := b.Func, b.Func.Module
	overloads := []ir.Type{f.Type(target.pointer), f.Type(source.pointer), f.Type(length)}
	if id == ir.Memset {
		overloads = []ir.Type{f.Type(target.pointer), f.Type(length)}
	}
	call := b.Intrinsic(id, ir.Void, overloads, target.pointer, source.pointer, length, f.Bool(false))
	params := []ir.Attrs{alignAttr(m, target.align), alignAttr(m, source.align)}
	f.SetSig(call, m.InternSig(ir.Signature{Type: f.CallSignature(call).Type, Params: params}))
	return call
}

func alignAttr(m *ir.Module, align uint64) ir.Attrs {
	if align <= 1 {
		return 0
	}
	return m.InternAttrs(ir.Attr{Name: "align", Arg: " " + strconv.FormatUint(align, 10)})
}

// byteCount returns n as the length of a block operation on a.
func byteCount(f *ir.Func, a address, n int64) ir.Value {
	return f.Int(f.Module.IndexType(f.Type(a.pointer)), n)
}
