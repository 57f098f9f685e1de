package analysis

import "github.com/optbench/optbench/ir"

// UnknownSize is the size of a [Location] that may reach any distance before and after its address.
const UnknownSize = -1

// maxPointerDepth is how many steps of address arithmetic are looked through.
const maxPointerDepth = 8

// An Address is the pointer Base + Scale*Index + Offset, with Index sign-extended.
// Two that are == point to the same byte.
type Address struct {
	Base, Index   ir.Value // Index is 0 if there is no variable part
	Scale, Offset int64
}

// Distance returns how many bytes after a the address b lies, if that is a constant.
func (a Address) Distance(b Address) (bytes int64, known bool) {
	return b.Offset - a.Offset, a.Base == b.Base && a.Index == b.Index && a.Scale == b.Scale
}

// A Location is a range of bytes, and what the instruction that accesses it promises.
type Location struct {
	Address
	Size   int64
	Object ir.Value // the pointer that the address is derived from, in the end

	tags tags
}

// tags is the metadata that bears on aliasing.
type tags struct {
	tbaa, scopes, noalias ir.MD
	invariant             bool
}

// Covers reports whether every byte of inner is known to be in l.
func (l *Location) Covers(inner *Location) bool {
	d, known := l.Distance(inner.Address)
	return known && inner.Size >= 0 && d >= 0 && l.Size >= inner.Size && d <= l.Size-inner.Size
}

// Intersect leaves l only the promises that other makes too.
func (l *Location) Intersect(other *Location) {
	if l.tags != other.tags {
		l.tags = tags{}
	}
}

// At returns the location of size bytes at a pointer.
func (a *Aliases) At(pointer ir.Value, size int64) Location {
	address := decompose(a.f, pointer)
	return Location{Address: address, Size: size, Object: a.objectOf(address.Base)}
}

// Accessed returns what a load reads, or what a store, memset, memcpy or memmove writes.
func (a *Aliases) Accessed(v ir.Value) Location {
	f := a.f
	if f.Op(v) == ir.OpCall {
		return a.blockOperand(v, 0)
	}
	size := int64(UnknownSize)
	if t := f.AccessType(v); f.Module.HasFixedSize(t) {
		size = int64(f.Module.StoreSize(t))
	}
	l := a.At(f.Pointer(v), size)
	l.tags = tagsOf(f, v)
	return l
}

// Source returns what a memcpy or memmove reads.
func (a *Aliases) Source(call ir.Value) Location { return a.blockOperand(call, 1) }

func (a *Aliases) blockOperand(call ir.Value, arg int) Location {
	size, known := a.f.IntValue(a.f.Arg(call, 2))
	if !known || size < 0 {
		size = UnknownSize
	}
	l := a.At(a.f.Arg(call, arg), size)
	l.tags = tagsOf(a.f, call)
	return l
}

func tagsOf(f *ir.Func, v ir.Value) (t tags) {
	for _, a := range f.Attachments(v) {
		switch a.Kind {
		case "tbaa":
			t.tbaa = a.Node
		case "alias.scope":
			t.scopes = a.Node
		case "noalias":
			t.noalias = a.Node
		case "invariant.load":
			t.invariant = true
		}
	}
	return t
}

// decompose looks through GEPs until it meets a second variable index.
func decompose(f *ir.Func, pointer ir.Value) Address {
	a := Address{Base: pointer}
	for range maxPointerDepth {
		if f.Op(a.Base) == ir.OpConst {
			if g, offset, ok := f.Module.ConstAddress(f.ConstOf(a.Base)); ok {
				a.Base, a.Offset = f.Address(g), a.Offset+offset
			}
		}
		if !isDerived(f, a.Base) || !a.absorb(f) {
			break
		}
	}
	if bits := f.Module.IndexType(f.Type(pointer)).Bits(); bits < 64 {
		a.Offset = ir.SignExtend(uint64(a.Offset), bits)
	}
	return a
}

// isDerived reports whether v points into the same object as its first operand.
func isDerived(f *ir.Func, v ir.Value) bool {
	return (f.Op(v) == ir.OpGEP || f.Op(v) == ir.OpBitcast) && f.Type(v).IsPtr() && f.Type(f.Arg(v, 0)).IsPtr()
}

// absorb moves the arithmetic of the base into the address, if it fits.
func (a *Address) absorb(f *ir.Func) bool {
	next, args := *a, f.Args(a.Base)
	next.Base = args[0]
	if len(args) == 2 && f.ElemType(a.Base) == ir.I8 { // the canonical form, and by far the commonest
		if n, known := f.IntValue(args[1]); known {
			a.Base, a.Offset = next.Base, a.Offset+n
			return true
		}
	}
	if f.Op(a.Base) == ir.OpGEP {
		if !f.Module.HasFixedSize(f.ElemType(a.Base)) {
			return false
		}
		for step := range f.GEPSteps(a.Base) {
			if next.Offset += step.Offset; step.Index == 0 {
				continue
			}
			if next.Index != 0 {
				return false
			}
			index, addend := splitIndex(f, step.Index)
			next.Index, next.Scale, next.Offset = index, step.Scale, next.Offset+addend*step.Scale
		}
	}
	*a = next
	return true
}

// splitIndex finds i and 1 in a[i+1]. A narrow sum must not wrap, or extending it would give another number.
func splitIndex(f *ir.Func, v ir.Value) (index ir.Value, addend int64) {
	for range maxPointerDepth {
		if f.Op(v) == ir.OpAdd && (f.Has(v, ir.NSW) || f.Type(v) == ir.I64) && f.Op(f.Arg(v, 1)) == ir.OpInt {
			n, _ := f.IntValue(f.Arg(v, 1))
			addend += n
		} else if f.Op(v) != ir.OpSExt {
			break
		}
		v = f.Arg(v, 0)
	}
	return v, addend
}

// objectOf looks through all address arithmetic, and through the phi of a pointer that steps along one object.
func (a *Aliases) objectOf(pointer ir.Value) ir.Value {
	f := a.f
	v := stripArithmetic(f, pointer)
	if f.Op(v) == ir.OpPhi && f.NumArgs(v) == 2 {
		switch x, y := stripArithmetic(f, f.Arg(v, 0)), stripArithmetic(f, f.Arg(v, 1)); v {
		case x:
			return y
		case y:
			return x
		}
	}
	return v
}

func stripArithmetic(f *ir.Func, v ir.Value) ir.Value {
	for i := 0; i < maxPointerDepth && isDerived(f, v); i++ {
		v = f.Arg(v, 0)
	}
	if f.Op(v) == ir.OpConst {
		if g, _, ok := f.Module.ConstAddress(f.ConstOf(v)); ok {
			return f.Address(g)
		}
	}
	return v
}
