package interp

import (
	"math"

	"github.com/optbench/optbench/ir"
)

// Where the words of a shape and of a list lie, in bytes.
const (
	shapeParent = wordBytes * iota
	shapeName
	shapeCount
	shapeCapacity
	shapeNext

	listItems = wordBytes
)

// applyToContainer reports whether the runtime's own classes settle the result.
func (m *machine) applyToContainer(o ir.Operator, args []cell) (result cell, done bool) {
	switch o {
	case ir.DynItem, ir.DynSetItem:
		return m.subscript(o, args)
	case ir.DynTuple:
		return m.newTuple(args), true
	case ir.DynList:
		items, list := m.head(m.newLocal(wordBytes*uint64(len(args)), heapAlign, backedByZeros), cell{}), m.newObject(ir.ListClass, 2*wordBytes)
		for i, x := range args {
			m.setField(items, wordBytes*int64(i), ir.Ptr, x)
		}
		m.setField(list, 0, ir.I64, cell{bits: uint64(len(args))})
		m.setField(list, listItems, ir.Ptr, items)
		return list, true
	case ir.DynRecord:
		return m.newRecord(args[0]), true
	case ir.DynGet, ir.DynSet:
		return m.property(o, args)
	case ir.DynFill, ir.DynCached:
		if m.classOf(args[0], ir.TypeClass) != ir.TypeClass || m.classOf(args[1], ir.StringClass) != ir.StringClass {
			m.undefined("the cache of attributes is not given a class and a name", cell{})
		}
		return m.attribute(args[0], args[1], o == ir.DynCached), true
	}
	return cell{}, false
}

func (m *machine) newTuple(items []cell) cell {
	z := m.newObject(ir.TupleClass, wordBytes*uint64(1+len(items)))
	m.setField(z, 0, ir.I64, cell{bits: uint64(len(items))})
	for i, x := range items {
		m.setField(z, wordBytes*int64(1+i), ir.Ptr, x)
	}
	m.object(z.object).immutable = true
	return z
}

// tupleItem is rt.item.
func (m *machine) tupleItem(tuple, index cell) cell {
	if m.hasWorldType(tuple) {
		m.typeOf(tuple, m.wishFor(ir.TupleClass))
	}
	if m.definite(m.steerBy(ir.ULT, index, m.fixedField(tuple, 0, ir.I64))) == 0 {
		m.stop(ending{kind: endUndefined, reason: "an item is out of range", repair: lastComparison})
	}
	return m.fixedField(tuple, wordBytes*int64(1+index.bits), ir.Ptr)
}

func (m *machine) subscript(o ir.Operator, args []cell) (result cell, done bool) {
	class, indexClass := m.classOf(args[0], ir.ListClass), m.classOf(args[1], m.usualNumber())
	if class != ir.ListClass && (class != ir.TupleClass || o == ir.DynSetItem) || !isNumber(indexClass) {
		return cell{}, false
	}
	length := m.integerOf(args[0])
	index := m.position(args[1], indexClass, length)
	if m.steerBy(ir.ULT, index, length).bits == 0 {
		m.fail(ir.FailBounds)
	}
	items := advance(args[0], wordBytes)
	if class == ir.ListClass {
		items = m.field(args[0], listItems, ir.Ptr)
	}
	if o == ir.DynItem {
		return m.field(items, wordBytes*int64(index.bits), ir.Ptr), true
	}
	m.setField(items, wordBytes*int64(index.bits), ir.Ptr, args[2])
	return m.builtin(ir.NoneObject), true
}

// position returns where an index leads, which may be out of range.
func (m *machine) position(index cell, class ir.Builtin, length cell) cell {
	if class == ir.FloatClass {
		c := m.floatOf(index, class)
		m.probeNumbers(c, cell{}, true)
		if x := m.definiteFloat(c); x == math.Trunc(x) && 0 <= x && x < 1<<62 {
			return cell{bits: uint64(x)}
		}
		return length
	}
	c := m.integerOf(index)
	if m.probeNumbers(c, length, false); int64(c.bits) < 0 {
		c.bits += length.bits
	}
	if m.recording && m.resuming == 0 {
		m.aim(m.at.goal+goalPass, toProbe, c, length, [2]float64{-2, 3})
	}
	return c
}

func (m *machine) newRecord(shape cell) cell {
	capacity := m.definite(m.fixedField(shape, shapeCapacity, ir.I64))
	if m.definite(m.fixedField(shape, shapeCount, ir.I64)) != 0 || capacity > uint64(m.reach())/wordBytes-1 {
		m.undefined("a record is not given an empty shape", shape)
	}
	z := m.newObject(ir.RecordClass, wordBytes*(1+capacity))
	m.setField(z, 0, ir.Ptr, shape)
	return z
}

func (m *machine) property(o ir.Operator, args []cell) (result cell, done bool) {
	record := args[0]
	class := m.classOf(record, ir.RecordClass)
	switch {
	case m.classOf(args[1], ir.StringClass) != ir.StringClass:
		return cell{}, false
	case class == ir.TypeClass && o == ir.DynGet:
		return m.attribute(record, args[1], false), true
	case class != ir.RecordClass:
		return cell{}, false
	}
	name, shape := m.textOf(args[1]), m.field(record, 0, ir.Ptr)
	owner := m.shapeAdding(shape, name)
	if owner.bits == 0 && o == ir.DynSet {
		if owner = m.nextShape(shape, name); owner.bits != 0 {
			m.setField(record, 0, ir.Ptr, owner)
		}
	}
	if owner.bits == 0 {
		return cell{}, false
	}
	offset := wordBytes * int64(m.definite(m.fixedField(owner, shapeCount, ir.I64)))
	if o == ir.DynGet {
		return m.field(record, offset, ir.Ptr), true
	}
	m.setField(record, offset, ir.Ptr, args[2])
	return m.builtin(ir.NoneObject), true
}

func (m *machine) adds(shape cell, name string) bool {
	m.spend(1)
	own := m.fixedField(shape, shapeName, ir.Ptr)
	return m.definiteAddress(own) != 0 && m.textOf(own) == name
}

// shapeAdding returns the one of shape and its ancestors that adds a name, or null.
func (m *machine) shapeAdding(shape cell, name string) cell {
	for m.definiteAddress(shape) != 0 && !m.adds(shape, name) {
		shape = m.fixedField(shape, shapeParent, ir.Ptr)
	}
	return shape
}

// nextShape returns the child of shape that adds a name, or null.
func (m *machine) nextShape(shape cell, name string) (next cell) {
	children := m.fixedField(shape, shapeNext, ir.Ptr)
	for offset := int64(0); m.definiteAddress(children) != 0; offset += wordBytes {
		if next = m.fixedField(children, offset, ir.Ptr); m.definiteAddress(next) == 0 || m.adds(next, name) {
			break
		}
	}
	return next
}

// attribute answers for a class. What is cached is the same throughout a run, as
// a cache may lose an entry at any time, and so both functions see the same.
func (m *machine) attribute(class, name cell, fromCache bool) cell {
	key := scramble(class.bits, hashText(m.textOf(name)))
	if fromCache && scramble(m.seed, key)%2 == 0 {
		return cell{}
	}
	if value, known := m.settled(key, attributeEpoch); known {
		return value
	}
	return m.settle(key, attributeEpoch, m.inventValue(origin{inPureResult, class.bits, 0}))
}
