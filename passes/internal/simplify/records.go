package simplify

import (
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/internal/lattice"
)

// A record's shape is no part of its type, since any call may change it. These
// rules look a short way back for the store, transition or guard that tells it.
var recordRules = []rule{
	{name: "make-record", operators: []ir.Operator{ir.DynRecord}, apply: makeRecord},
	{name: "get-property", operators: []ir.Operator{ir.DynGet}, apply: getProperty},
	{name: "set-property", operators: []ir.Operator{ir.DynSet}, apply: setProperty},
	{name: "add-property", operators: []ir.Operator{ir.DynSet}, apply: addProperty},
}

// Where the fields of a shape lie, in bytes.
const (
	shapeParent = iota * wordSize
	shapeName
	shapeCount
	shapeCapacity
	shapeNext
)

const (
	maxProperties = 64 // of a shape, and the shapes after it
	maxLookBack   = 32 // instructions, for the shape that a record has now
)

func makeRecord(b *builder, v ir.Value) ir.Value {
	f, shape := b.f, b.f.Arg(v, 0)
	count, known := f.Module.IntAt(f.ObjectOf(shape), shapeCount)
	capacity, sized := f.Module.IntAt(f.ObjectOf(shape), shapeCapacity)
	if !known || !sized || count != 0 || capacity < 0 || capacity > maxProperties {
		return 0
	}
	record := b.Runtime(ir.OpNew, ir.Ptr, nil, f.Builtin(ir.RecordClass), b.int((1+capacity)*wordSize))
	b.Store(shape, record)
	return record
}

func getProperty(b *builder, v ir.Value) ir.Value {
	if address := b.property(v); address != 0 {
		return b.loadObject(address)
	}
	return 0
}

func setProperty(b *builder, v ir.Value) ir.Value {
	address := b.property(v)
	if address == 0 {
		return 0
	}
	b.Store(b.f.Arg(v, 2), address)
	return b.f.Builtin(ir.NoneObject)
}

// property emits the address of the property that v names, if the record is known to have it.
func (b *builder) property(v ir.Value) ir.Value {
	record, name := b.operands(v)
	text, known := b.text(name)
	if !known || !b.is(record, lattice.Record) {
		return 0
	}
	if word := findProperty(b.f.Module, presentShape(b.f, record, v), text); word > 0 {
		return b.Offset(0, record, word*wordSize)
	}
	return 0
}

func addProperty(b *builder, v ir.Value) ir.Value {
	f, m := b.f, b.f.Module
	record, name := b.operands(v)
	text, known := b.text(name)
	if !known || !b.is(record, lattice.Record) {
		return 0
	}
	shape := presentShape(f, record, v)
	if findProperty(m, shape, text) != absent {
		return 0
	}
	successors, _ := m.PointerAt(shape, shapeNext)
	for i := range int64(maxProperties) {
		next, _ := m.PointerAt(successors, i*wordSize)
		word, own := ownProperty(m, next)
		if word <= 0 {
			break
		}
		if own == text {
			b.Store(f.Arg(v, 2), b.Offset(0, record, word*wordSize))
			b.Runtime(ir.OpTransition, ir.Void, nil, record, f.Object(next))
			return f.Builtin(ir.NoneObject)
		}
	}
	return 0
}

// What a search for a property gives in place of its word.
const (
	absent  = 0
	unknown = -1
)

// ownProperty returns the property that a shape adds to its parent's.
func ownProperty(m *ir.Module, shape ir.Object) (word int64, name string) {
	word, counted := m.IntAt(shape, shapeCount)
	if counted && word == 0 {
		return absent, ""
	}
	text, _ := m.PointerAt(shape, shapeName)
	if name, known := m.StringOf(text); known && counted && word > 0 && word <= maxProperties {
		return word, name
	}
	return unknown, ""
}

func findProperty(m *ir.Module, shape ir.Object, name string) (word int64) {
	for range maxProperties + 1 {
		if word, own := ownProperty(m, shape); word <= 0 || own == name {
			return word
		}
		shape, _ = m.PointerAt(shape, shapeParent)
	}
	return unknown
}

// presentShape returns the shape that a record had shortly before v and must still have, or none.
func presentShape(f *ir.Func, record, v ir.Value) ir.Object {
	for range maxLookBack {
		switch v = f.Prev(v); {
		case v == 0:
			return ir.Object{}
		case f.Op(v) == ir.OpTransition && f.Arg(v, 0) == record, f.Op(v) == ir.OpGuardShape && v == record:
			return f.ObjectOf(f.Arg(v, 1))
		case f.Op(v) == ir.OpStore && f.Pointer(v) == record:
			return f.ObjectOf(f.Arg(v, 0))
		case f.Memory(v)&(ir.WritesArgs|ir.WritesOther) != 0 && !storesProperty(f, v, record):
			return ir.Object{}
		}
	}
	return ir.Object{}
}

func storesProperty(f *ir.Func, v, record ir.Value) bool {
	if f.Op(v) != ir.OpStore {
		return false
	}
	address := f.Pointer(v)
	if f.Op(address) != ir.OpGEP || f.Arg(address, 0) != record {
		return false
	}
	offset, known := f.ConstantOffset(address)
	return known && offset >= wordSize
}
