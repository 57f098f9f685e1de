package amd64

import (
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/amd64/internal/mach"
)

// A leaf is the piece of a type that one part holds.
type leaf struct {
	offset int32
	size   uint8 // bytes in memory
	bits   uint8 // of an integer or pointer
	kind   leafKind
}

type leafKind uint8

const (
	intLeaf    leafKind = iota
	floatLeaf           // float or double
	vectorLeaf          // up to 16 bytes of a vector, or an fp128
	x87Leaf             // kept as its bits, in an SSE register
	boolsLeaf           // up to 16 lanes of i1, a byte each
)

func (l leaf) class() mach.Class {
	if l.kind >= floatLeaf {
		return mach.SSE
	}
	return mach.General
}

// regSize returns the operand size that moves the leaf between registers and stack slots.
func (l leaf) regSize() uint8 {
	switch {
	case l.kind > floatLeaf:
		return 16
	case l.size > 4:
		return 8
	case l.size == 1:
		return 1
	}
	return 4
}

// A shape says how values of a type are held.
type shape struct {
	leaves   []leaf  // absent if there are more than maxPassedLeaves
	count    int64   // of leaves
	fields   []int64 // of a struct: the first leaf of each field
	inMemory bool    // an aggregate whose one part is the address of its bytes
}

const (
	maxHeldLeaves   = 16
	maxPassedLeaves = 1024
)

// shapes caches the shapes of one module's types.
type shapes struct {
	m      *ir.Module
	all    map[ir.Type]*shape
	recent [256]struct {
		t ir.Type
		*shape
	}
}

func (c *shapes) reset(m *ir.Module) { *c = shapes{m: m, all: map[ir.Type]*shape{}} }

func (c *shapes) of(t ir.Type) *shape {
	slot := &c.recent[uint32(t)*0x9E3779B1>>24]
	if slot.t != t {
		sh := c.all[t]
		if sh == nil {
			sh = c.compute(t)
			c.all[t] = sh
		}
		slot.t, slot.shape = t, sh
	}
	return slot.shape
}

func (c *shapes) compute(t ir.Type) *shape {
	if t.IsAggregate() {
		return c.aggregate(t)
	}
	sh := new(shape)
	switch {
	case t == ir.Void:
	case t.IsPtr() && c.m.BitSize(t) == 64 && (t.AddrSpace() < 256 || t.AddrSpace() > 258), t.IsInt():
		sh.leaves = limbs(bitsOf(t))
	case t == ir.Float || t == ir.Double:
		sh.leaves = []leaf{{size: uint8(t.Bits() / 8), kind: floatLeaf}}
	case t == ir.X86FP80:
		sh.leaves = []leaf{{size: 10, kind: x87Leaf}}
	case t == ir.FP128:
		sh.leaves = []leaf{{size: 16, kind: vectorLeaf}}
	case t.IsVector():
		sh.leaves = c.chunks(t)
	case t.Kind() == ir.KindTarget:
		unsupported("target type")
	default:
		unsupported("type " + c.m.TypeString(t))
	}
	sh.count = int64(len(sh.leaves))
	return sh
}

const maxIntBits = 1024

func limbs(width int) (leaves []leaf) {
	if width > maxIntBits {
		unsupported("integer over 1024 bits")
	}
	for low := 0; low < width; low += 64 {
		bits := min(width-low, 64)
		leaves = append(leaves, leaf{offset: int32(low / 8), size: uint8((bits + 7) / 8), bits: uint8(bits)})
	}
	return leaves
}

const maxLanes = 1024

func (c *shapes) chunks(t ir.Type) (leaves []leaf) {
	info, kind := c.m.TypeInfo(t), vectorLeaf
	switch elem := info.Elem; {
	case info.Scalable:
		unsupported("scalable vector")
	case info.Len > maxLanes:
		unsupported("vector of over 1024 lanes")
	case elem == ir.I1:
		kind = boolsLeaf
	case c.of(elem).count != 1 || !isExact(bitsOf(elem)):
		unsupported("vector with lanes of an odd width")
	}
	size := int32(info.Len) * laneSize(info.Elem)
	for offset := int32(0); offset < size; offset += 16 {
		leaves = append(leaves, leaf{offset: offset, size: uint8(min(size-offset, 16)), kind: kind})
	}
	return leaves
}

func laneSize(elem ir.Type) int32 { return int32(bitsOf(elem)+7) / 8 }

func (c *shapes) aggregate(t ir.Type) *shape {
	m, sh := c.m, new(shape)
	if !m.HasFixedSize(t) || m.SizeOf(t) > mach.MaxFrame {
		unsupported("aggregate value over 1 GiB or without a size")
	}
	info := m.TypeInfo(t)
	if t.Kind() == ir.KindArray {
		sh.count = int64(info.Len) * c.of(info.Elem).count
	}
	for _, field := range info.Fields {
		sh.fields = append(sh.fields, sh.count)
		sh.count += c.of(field).count
	}
	sh.inMemory = sh.count > maxHeldLeaves
	if sh.count == 0 || sh.count > maxPassedLeaves {
		return sh
	}
	for i := range m.NumElems(t) {
		for _, l := range c.of(m.ElemType(t, i)).leaves {
			l.offset += int32(m.OffsetOf(t, i))
			sh.leaves = append(sh.leaves, l)
		}
	}
	return sh
}

var pointerLeaf = limbs(64)

// held returns the leaves that a value's parts stand for.
func (sh *shape) held() []leaf {
	if sh.inMemory {
		return pointerLeaf
	}
	return sh.leaves
}
