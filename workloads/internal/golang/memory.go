package golang

import (
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/optbench/optbench/ir"
)

const (
	maxAllocation = 1 << 48   // the size of the largest object on linux/amd64
	maxSlotBytes  = 128 << 10 // a larger variable could overflow the stack
)

// slot adds an alloca to those that open the entry block, or puts a huge variable on the heap.
func (l *function) slot(t ir.Type, align int64) ir.Value {
	if size := int64(l.m.SizeOf(t)); size > maxSlotBytes {
		return l.operation(ir.OpNew, ir.Ptr, nil, l.null(), l.int(size))
	}
	v := l.f.NewInst(ir.OpAlloca, ir.Ptr)
	l.f.SetElemType(v, t)
	l.f.SetAlign(v, uint64(align))
	if l.lastSlot == 0 {
		l.f.Prepend(l.f.Entry(), v)
	} else {
		l.f.InsertAfter(v, l.lastSlot)
	}
	l.lastSlot = v
	return v
}

func (l *function) temporary(t types.Type) ir.Value {
	held := l.m.layout(t)
	return l.slot(held.memory, held.align)
}

func (l *function) bytesSlot(size int64) ir.Value {
	return l.slot(l.m.ArrayType(ir.I8, uint64(size)), 8)
}

func (l *function) zeroed(t types.Type) ir.Value {
	slot := l.temporary(t)
	l.storeZero(t, slot)
	return slot
}

func (l *function) alloc(v *ssa.Alloc) ir.Value {
	if v.Heap {
		return l.new(elemType(v.Type()))
	}
	return l.zeroed(elemType(v.Type()))
}

func (l *function) new(t types.Type) ir.Value {
	return l.operation(ir.OpNew, ir.Ptr, nil, l.descriptor(t), l.int(l.m.layout(t).size))
}

func (l *function) heapCopy(t types.Type, x ir.Value) ir.Value {
	object := l.new(t)
	l.store(t, x, object)
	return object
}

func (l *function) zero(t types.Type) ir.Value {
	if held := l.m.layout(t); !held.large {
		return l.f.Zero(held.value)
	}
	return l.zeroed(t)
}

func (l *function) toMemory(x ir.Value) ir.Value {
	switch {
	case l.f.Type(x) != ir.I1:
		return x
	case l.f.IsConst(x):
		return l.f.Int(ir.I8, int64(l.f.Bits(x)))
	}
	return l.Cast(ir.OpZExt, x, ir.I8)
}

func (l *function) fromMemory(held *layout, x ir.Value) ir.Value {
	if held.value == ir.I1 {
		return l.Cast(ir.OpTrunc, x, ir.I1)
	}
	return x
}

func (l *function) load(t types.Type, address ir.Value) ir.Value {
	switch held := l.m.layout(t); {
	case held.size == 0:
		return l.zero(t)
	case held.large:
		copied := l.temporary(t)
		l.store(t, address, copied)
		return copied
	default:
		return l.fromMemory(held, l.Load(held.memory, address))
	}
}

// view is load for memory that will not change, of which a large value needs no copy.
func (l *function) view(t types.Type, address ir.Value) ir.Value {
	if l.m.layout(t).large {
		return address
	}
	return l.load(t, address)
}

func (l *function) store(t types.Type, x, address ir.Value) {
	if held := l.m.layout(t); held.large {
		l.move(ir.Memcpy, address, x, l.int(held.size))
	} else if held.size > 0 {
		l.Store(l.toMemory(x), address)
	}
}

func (l *function) storeZero(t types.Type, address ir.Value) {
	if held := l.m.layout(t); held.large {
		l.clear(address, l.int(held.size))
	} else {
		l.store(t, l.zero(t), address)
	}
}

func (l *function) move(kind ir.Intrinsic, to, from, size ir.Value) {
	l.Intrinsic(kind, ir.Void, []ir.Type{ir.Ptr, ir.Ptr, ir.I64}, to, from, size, l.f.Bool(false))
}

func (l *function) clear(address, size ir.Value) {
	l.Intrinsic(ir.Memset, ir.Void, []ir.Type{ir.Ptr, ir.I64}, address, l.f.Zero(ir.I8), size, l.f.Bool(false))
}

func (l *function) assign(s *ssa.Store) {
	t, address := elemType(s.Addr.Type()), l.pointer(s.Addr)
	if c, ok := s.Val.(*ssa.Const); ok && c.Value == nil {
		l.storeZero(t, address)
	} else {
		l.store(t, l.value(s.Val), address)
	}
}

// spill returns the address of a copy of v, which must not be written.
func (l *function) spill(v ssa.Value) ir.Value { return l.addressOf(v.Type(), l.value(v)) }

func (l *function) addressOf(t types.Type, x ir.Value) ir.Value {
	if l.m.layout(t).large {
		return x
	}
	slot := l.temporary(t)
	l.store(t, x, slot)
	return slot
}

// pointer returns v, checked for nil unless its very form rules that out.
func (l *function) pointer(v ssa.Value) ir.Value {
	x := l.value(v)
	switch v := v.(type) {
	case *ssa.Alloc, *ssa.Global, *ssa.FieldAddr, *ssa.IndexAddr, *ssa.MakeClosure, *ssa.MakeMap:
		return x
	case *ssa.FreeVar:
		if v.Parent().Parent() != nil { // the address of a variable, and no bound receiver
			return x
		}
	}
	l.checkNil(x)
	return x
}

// part returns field or element i of x, which is a t.
func (l *function) part(x ir.Value, t types.Type, i int, partType types.Type) ir.Value {
	whole, part := l.m.layout(t), l.m.layout(partType)
	switch {
	case part.size == 0:
		return l.zero(partType)
	case whole.large:
		return l.view(partType, l.Offset(ir.InBounds, x, whole.offsets[i]))
	}
	return l.fromMemory(part, l.Extract(x, i))
}

// A sequence is an array, a pointer to one, a slice or a string, taken apart on demand.
type sequence struct {
	header ir.Value   // of a slice or string
	typ    types.Type // likewise
	array  ir.Value   // the address of an array
	length int64      // of an array
}

func (l *function) sequence(v ssa.Value) sequence {
	switch t := v.Type().Underlying().(type) {
	case *types.Array:
		return sequence{array: l.spill(v), length: t.Len()}
	case *types.Pointer:
		return sequence{array: l.pointer(v), length: t.Elem().Underlying().(*types.Array).Len()}
	}
	return sequence{header: l.value(v), typ: v.Type()}
}

// get returns the data, the length or the capacity. That of a string is its length.
func (l *function) get(s sequence, field int) ir.Value {
	switch {
	case s.header != 0 && field == dataField:
		return l.Extract(s.header, field)
	case s.header != 0:
		return l.size(s.header, s.typ, min(field, int(l.m.NumElems(l.f.Type(s.header)))-1))
	case field == dataField:
		return s.array
	}
	return l.int(s.length)
}

func (l *function) element(v, index ssa.Value, elem types.Type) ir.Value {
	s, i := l.sequence(v), l.word(index)
	// The type checker has seen to a constant index into an array, but for generic code.
	if s.header != 0 || !l.f.IsConst(i) || l.f.Bits(i) >= uint64(s.length) {
		l.operation(ir.OpCheckBounds, ir.Void, nil, i, l.get(s, lenField))
	}
	return l.advance(l.get(s, dataField), elem, i)
}

func (l *function) advance(base ir.Value, elem types.Type, n ir.Value) ir.Value {
	held := l.m.layout(elem)
	if held.size == 0 || l.f.IsInt(n, 0) {
		return base
	}
	return l.GEP(ir.InBounds, held.memory, base, n)
}

func (l *function) byteSize(elem types.Type, n ir.Value) ir.Value {
	if size := l.m.layout(elem).size; size != 1 {
		return l.Binary(ir.OpMul, n, l.int(size))
	}
	return n
}

// checkAtMost fails unless 0 <= x <= limit, where limit is not negative.
func (l *function) checkAtMost(x, limit ir.Value) {
	known := l.f.IsConst(x) && l.f.IsConst(limit) && l.f.Bits(x) <= l.f.Bits(limit)
	if !known && x != limit {
		l.check(l.Cmp(ir.ULE, x, limit), ir.FailRange)
	}
}

// checkFits fails unless n elements could be one object.
func (l *function) checkFits(elem types.Type, n ir.Value) {
	l.checkAtMost(n, l.int(l.m.maxElements(elem)))
}

func (l *function) slice(v *ssa.Slice) ir.Value {
	s := l.sequence(v.X)
	var limit ir.Value
	if isString(v.Type()) || v.High != nil || s.header == 0 {
		limit = l.get(s, capField)
	} else {
		limit = l.Extract(s.header, capField) // which no check is against
	}
	if v.High != nil && s.header != 0 && !isString(v.Type()) {
		l.assumeAtMost(l.Extract(s.header, lenField), limit)
	}
	if v.Max != nil {
		given := l.word(v.Max)
		l.checkAtMost(given, limit)
		limit = given
	}
	high := limit
	if v.High != nil {
		high = l.word(v.High)
		l.checkAtMost(high, limit)
	} else if !isString(v.Type()) {
		high = l.get(s, lenField)
	}
	data, fromLow := l.get(s, dataField), func(x ir.Value) ir.Value { return x }
	if v.Low != nil {
		low := l.word(v.Low)
		l.checkAtMost(low, high)
		data, fromLow = l.advance(data, elemType(v.Type()), low), func(x ir.Value) ir.Value { return l.Binary(ir.OpSub, x, low) }
	}
	if isString(v.Type()) {
		return l.aggregate(l.m.stringType, data, fromLow(high))
	}
	return l.aggregate(l.m.sliceType, data, fromLow(high), fromLow(limit))
}

func (l *function) makeSlice(v *ssa.MakeSlice) ir.Value {
	elem, length, capacity := elemType(v.Type()), l.word(v.Len), l.word(v.Cap)
	l.checkFits(elem, capacity)
	l.checkAtMost(length, capacity)
	data := l.operation(ir.OpNew, ir.Ptr, nil, l.descriptor(elem), l.byteSize(elem, capacity))
	return l.aggregate(l.m.sliceType, data, length, capacity)
}

func (l *function) sliceToArrayPointer(v *ssa.SliceToArrayPointer) ir.Value {
	x := l.value(v.X)
	l.checkAtMost(l.int(elemType(v.Type()).Underlying().(*types.Array).Len()), l.Extract(x, lenField))
	return l.Extract(x, dataField)
}
