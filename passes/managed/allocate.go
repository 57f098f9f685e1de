package managed

import "github.com/optbench/optbench/ir"

// wordSize is the size of a length, an item and each word of a header.
const wordSize = 8

func (l *lowering) allocation(v ir.Value) ir.Value {
	f, b := l.f, l.f.Before(v)
	descriptor, contents := f.Arg(v, 0), f.CallArgs(v)
	l.values = l.values[:0]
	switch f.Op(v) {
	case ir.OpNew:
		return l.call(b, v, alloc, descriptor, b.Resize(f.Arg(v, 1), ir.I64, false))
	case ir.OpInstance:
		return l.call(b, v, alloc, descriptor, b.Load(ir.I64, b.Offset(ir.InBounds, descriptor, ir.SizeOffset)))
	case ir.OpBox:
		contents = contents[1:]
	case ir.OpClosureMake:
		descriptor = f.Zero(ir.Ptr)
	default:
		descriptor, l.values = f.Builtin(ir.TupleClass), append(l.values, f.Int(ir.I64, int64(len(contents))))
	}
	l.values, l.fields = append(l.values, contents...), l.fields[:0]
	for _, x := range l.values {
		l.fields = append(l.fields, f.Type(x))
	}
	layout := f.Module.StructType(l.fields...)
	object := l.call(b, v, alloc, descriptor, f.Int(ir.I64, int64(f.Module.SizeOf(layout))))
	for i, x := range l.values {
		l.onHeap(b.Store(x, b.Offset(ir.InBounds, object, int64(f.Module.OffsetOf(layout, uint64(i))))))
	}
	return object
}

// temp gives each site a slot of its own, with room for a header so that the object is aligned.
func (l *lowering) temp(v ir.Value) ir.Value {
	f, m, b := l.f, l.f.Module, l.f.Before(v)
	size := m.SizeOf(f.Type(f.Arg(v, 1)))
	if f.Op(v) == ir.OpTempNew {
		size = uint64(f.Immediate(v))
	}
	slot := f.Before(f.First(f.Entry())).Alloca(m.ArrayType(ir.I8, ir.ObjectAlign+size))
	f.SetAlign(slot, ir.ObjectAlign)
	b.Store(f.Arg(v, 0), b.Offset(ir.InBounds, slot, ir.ObjectAlign+ir.TypeOffset))
	object := b.Offset(ir.InBounds, slot, ir.ObjectAlign)
	if f.Op(v) == ir.OpTempBox {
		l.onHeap(b.Store(f.Arg(v, 1), object))
	} else {
		b.Intrinsic(ir.Memset, ir.Void, []ir.Type{ir.Ptr, ir.I64}, object, f.Int(ir.I8, 0), f.Int(ir.I64, int64(size)), f.Bool(false))
	}
	return object
}

// delegateMaker returns the routine that makes the closure v, if that is a delegate.
func (l *lowering) delegateMaker(v ir.Value) routine {
	f := l.f
	if f.Op(v) != ir.OpClosureMake {
		return 0
	}
	args := f.CallArgs(v)
	switch stub := f.Module.GlobalInfo(f.GlobalOf(args[0])).Name; {
	case stub == ir.CallBoundSymbol && len(args) == 3 && f.Type(args[1]) == ir.Ptr && f.Type(args[2]) == ir.Ptr:
		return makeDelegate
	case stub == ir.CallStaticSymbol && len(args) == 2 && f.Type(args[1]) == ir.Ptr:
		return makeStaticDelegate
	}
	return 0
}

// onHeap makes an access promise no more alignment than an object has.
func (l *lowering) onHeap(access ir.Value) ir.Value {
	l.f.SetAlign(access, min(l.f.Align(access), ir.ObjectAlign))
	return access
}
