package analysis

import "github.com/optbench/optbench/ir"

// Readable returns the alignment of a pointer at which size bytes can be read anywhere in the function, or 0 if it is not known to be one.
func Readable(f *ir.Func, pointer ir.Value, size int64) (align uint64) {
	address := decompose(f, pointer)
	room, align := extent(f, address.Base)
	if address.Index != 0 || size < 0 || address.Offset < 0 || address.Offset > room-size {
		return 0
	}
	aligned := max(1, align) | uint64(address.Offset)
	return aligned & -aligned
}

// extent returns the bytes and the alignment that an object is sure to have.
func extent(f *ir.Func, object ir.Value) (bytes int64, align uint64) {
	m := f.Module
	sizeOf := func(t ir.Type) int64 {
		if !m.HasFixedSize(t) {
			return 0
		}
		return int64(m.SizeOf(t))
	}
	switch f.Op(object) {
	case ir.OpAlloca:
		if isSingle := f.NumArgs(object) == 0 || f.IsInt(f.Arg(object, 0), 1); isSingle && f.BlockOf(object) == f.Entry() {
			return sizeOf(f.ElemType(object)), f.Align(object)
		}
	case ir.OpGlobal:
		if g := m.GlobalInfo(f.GlobalOf(object)); g.Kind == ir.GlobalVar && !g.IsInterposable() {
			return sizeOf(g.ValueType), g.Align
		}
	case ir.OpParam:
		attrs := f.ParamAttrs(object)
		if attrs.Has(ir.ByVal) {
			return sizeOf(attrs.Pointee), attrs.Align
		}
		return int64(attrs.Dereferenceable), attrs.Align
	}
	return 0, 0
}

// CanSpeculateLoad reports whether a load may run where it would not have, once its metadata is dropped.
func CanSpeculateLoad(f *ir.Func, load ir.Value) bool {
	m, t := f.Module, f.Type(load)
	// A sanitizer would report a load that the program never makes.
	if f.IsOrdered(load) || !m.HasFixedSize(t) || f.Attrs().Has(ir.Sanitized) {
		return false
	}
	needed := f.Align(load)
	if needed == 0 {
		needed = m.AlignOf(t)
	}
	return Readable(f, f.Pointer(load), int64(m.StoreSize(t))) >= needed
}
