package interp

import (
	"strings"

	"github.com/optbench/optbench/ir"
)

// The runtime's own objects exist whether or not a module declares them, since
// an operator may give a class that the function never names. They are numbered
// as [ir.Builtin] is, and these follow.
const (
	errorVariable ir.Builtin = ir.FalseObject + 1 + iota
	zeroPage                 // what null points at, where that is valid
	runtimeObjects

	// These are only layouts.
	valueArray   // the items of a list
	foreignShape // a shape without properties, which no module has
)

const (
	runtimePrefix = "runtime$"
	wordBytes     = 8
	classBytes    = ir.DeinitOffset + wordBytes
)

// runtimeVariable returns which of the runtime's objects a global is, or 0.
func runtimeVariable(u *unit, g ir.Global) ir.Builtin {
	switch info := u.GlobalInfo(g); {
	case info.Kind != ir.GlobalVar || !strings.HasPrefix(info.Name, runtimePrefix):
		return 0
	case info.Name == ir.ErrorSymbol:
		return errorVariable
	}
	return u.AsBuiltin(ir.Object{Global: g})
}

func runtimeName(b ir.Builtin) string {
	switch b {
	case errorVariable:
		return "@" + ir.ErrorSymbol
	case zeroPage:
		return "null"
	}
	return "@" + runtimePrefix + b.String()
}

func (m *heap) builtin(b ir.Builtin) cell { return m.pointerTo(newObjectID(classRuntime, int(b))) }

// builtinAt returns which of the runtime's classes and objects lies at an address, or 0.
func (m *heap) builtinAt(address uint64) ir.Builtin {
	id := objectID(address >> m.shift)
	if id.class() != classRuntime || id.index() >= int(errorVariable) || address != m.base(id) {
		return 0
	}
	return ir.Builtin(id.index())
}

func (m *heap) runtimeObject(id objectID) *object {
	o := &m.runtime[id.index()]
	if o.run == m.serial {
		return o
	}
	*o = object{run: m.serial, low: ir.CountOffset, high: wordBytes, align: heapAlign, public: true, immutable: true, backing: backing{kind: backedByRuntime}}
	switch b := ir.Builtin(id.index()); {
	case b == errorVariable:
		o.immutable, o.backing = false, backing{backedByWorld, 0, id}
	case b == zeroPage:
		o.immutable, o.backing, o.high = false, backing{backedByWorld, 0, id}, firstPage
	case b.IsClass():
		o.high = classBytes
	}
	return o
}

// runtimeWord returns what one of the runtime's constant objects holds at an address.
func (m *heap) runtimeWord(address uint64) cell {
	id := objectID(address >> m.shift)
	switch b, offset := ir.Builtin(id.index()), address-m.base(id); {
	case !b.IsClass():
		return boolCell(b == ir.TrueObject, 0)
	case offset == 0:
		return m.builtin(b)
	case offset == ir.ParentOffset && b == ir.BoolClass:
		return m.builtin(ir.IntClass)
	case offset == ir.SizeOffset && b == ir.ListClass:
		return cell{bits: 2 * wordBytes}
	case offset == ir.SizeOffset:
		return cell{bits: wordBytes}
	}
	return cell{}
}

func classOfBuiltin(b ir.Builtin) ir.Builtin {
	switch {
	case b.IsClass():
		return ir.TypeClass
	case b == ir.NoneObject:
		return ir.NoneClass
	}
	return ir.BoolClass
}

// boolean returns True or False.
func (m *memory) boolean(condition cell) cell {
	c := pick(condition, m.builtin(ir.TrueObject), m.builtin(ir.FalseObject), m.pointerBits())
	c.from = condition.from
	return c
}

// pointerAt gives an address that was put aside its provenance again.
func (m *heap) pointerAt(address uint64) cell {
	return cell{bits: address, object: m.objectAt(address)}
}

// field reads a word of an object.
func (m *memory) field(x cell, offset int64, t ir.Type) cell {
	var z [1]cell
	m.effort++
	m.load(advance(x, uint64(offset)), m.unit.shape(t), 1, noAnnotation, z[:])
	return z[0]
}

// fixedField reads a word of an object that never changes.
func (m *memory) fixedField(x cell, offset int64, t ir.Type) cell {
	var z [1]cell
	m.effort++
	m.readFixed(advance(x, uint64(offset)), m.unit.shape(t), z[:])
	return z[0]
}

func (m *memory) setField(x cell, offset int64, t ir.Type, value cell) {
	m.effort++
	m.store(advance(x, uint64(offset)), m.unit.shape(t), 1, accessClass{}, []cell{value})
}
