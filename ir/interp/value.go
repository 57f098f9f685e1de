package interp

import (
	"math/bits"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/bytecode"
)

// A cell holds up to 64 bits of a value. Wider integers, vectors and
// aggregates take several cells in a row, low bits and first fields first.
type cell struct {
	bits   uint64
	open   uint64   // the bits that may have any value; always 0 in a replay
	object objectID // a pointer's provenance, or the movable object whose address an integer holds
	from   choiceID // the latest choice that the value follows from
	poison bool
	mark   mark
}

// A mark is one more thing that is known of a cell. A copy keeps it, and arithmetic drops it.
type mark uint8

const (
	markUndef      mark                            = iota + 1 // in a replay, the constant undef
	markFrozen                                                // its open bits stand for one value, which nobody knows
	markNonZero                                               // whatever its open bits are
	markNearFloat                                             // all is open, but the value is close to that of the bits
	markNearDouble                                            // likewise
	markShield                                                // and up: a pointer that is based on that shield's parameter
	markParam      = markShield + maxMarkedShields            // and up: a pointer that is based on that parameter of the function under test
)

const maxMarkedShields = 64

func (k mark) isNear() bool { return k == markNearFloat || k == markNearDouble }

// plain reports whether the cell is no more than its bits.
func (c *cell) plain() bool { return c.open == 0 && c.object == 0 && !c.poison }

// defined reports whether the cell has exactly one value.
func (c *cell) defined() bool { return c.open == 0 && !c.poison }

func boolCell(b bool, from choiceID) cell {
	if b {
		return cell{bits: 1, from: from}
	}
	return cell{from: from}
}

func fill(cells []cell, c cell) {
	for i := range cells {
		cells[i] = c
	}
}

// ones returns a mask of the low width bits, for a width up to 64.
func ones(width uint8) uint64 { return 1<<width - 1 }

func signed(x uint64, width uint8) int64 { return int64(x<<(64-width)) >> (64 - width) }

func signBit(width uint8) uint64 { return 1 << (width - 1) }

// scramble is the source of everything random here.
func scramble(x, y uint64) uint64 {
	hi, lo := bits.Mul64(x^0x9E3779B97F4A7C15, y*0xD1342543DE82EF95^0xA0761D6478BD642F)
	hi, lo = bits.Mul64(hi^lo^y, 0xE7037ED1A0B428DB)
	return hi ^ lo
}

func hashText(s string) (h uint64) {
	for i := range len(s) {
		h = scramble(h, uint64(s[i]))
	}
	return h
}

// A leaf is the place of one cell within a type.
type leaf struct {
	scalar ir.Type
	width  uint8
	offset uint64 // in bytes
}

func (l leaf) size() uint64 { return uint64(l.width+7) / 8 }

// A shape is a type taken apart into cells.
type shape struct {
	leaves    []leaf
	size      uint64 // the bytes that a store writes
	bitPacked bool   // a vector with lanes that are not whole bytes
}

// maxLeaves bounds the values that are held in registers.
const maxLeaves = 2048

// A unit is what has been worked out about one module.
type unit struct {
	*ir.Module
	pointerBits uint8
	shapes      map[ir.Type]*shape
	recent      [64]recentShape
	promises    map[[2]ir.Attrs]*promise
	loads       map[*ir.Attachment]*annotation
	tagPairs    map[[2]ir.MD]bool
	bytecode    map[ir.Object]*bytecode.Program
	uses        []uses // by Global; see [unit.usesOf]
}

type recentShape struct {
	t     ir.Type
	shape *shape
}

func newUnit(m *ir.Module) *unit {
	return &unit{
		Module: m, pointerBits: uint8(min(m.BitSize(ir.Ptr), 255)),
		shapes: map[ir.Type]*shape{}, promises: map[[2]ir.Attrs]*promise{},
		loads: map[*ir.Attachment]*annotation{}, tagPairs: map[[2]ir.MD]bool{}, bytecode: map[ir.Object]*bytecode.Program{},
	}
}

// shape returns nil for a type whose values cannot be held.
func (u *unit) shape(t ir.Type) *shape {
	recent := &u.recent[uint32(t)*0x9E3779B1>>26]
	if recent.t == t {
		return recent.shape
	}
	s, ok := u.shapes[t]
	if !ok {
		s = new(shape)
		switch {
		case t == ir.Void || t == ir.Metadata || t == ir.Token:
		case u.HasFixedSize(t) && u.flatten(s, t, 0):
			s.size = u.StoreSize(t)
		default:
			s = nil
		}
		u.shapes[t] = s
	}
	*recent = recentShape{t, s}
	return s
}

func (u *unit) flatten(s *shape, t ir.Type, offset uint64) bool {
	switch {
	case t.IsPtr():
		s.leaves = append(s.leaves, leaf{t, u.pointerBits, offset})
		return u.BitSize(t) == uint64(u.pointerBits)
	case t.IsInt() || t.IsFloat():
		for low := 0; low < t.Bits() && len(s.leaves) <= maxLeaves; low += 64 {
			s.leaves = append(s.leaves, leaf{t, uint8(min(64, t.Bits()-low)), offset + uint64(low/8)})
		}
		return len(s.leaves) <= maxLeaves
	case u.StoreSize(t) == 0:
		return true
	case u.NumElems(t) > maxLeaves:
		return false
	}
	for i := range u.NumElems(t) {
		elem := u.ElemType(t, i)
		s.bitPacked = s.bitPacked || t.IsVector() && u.BitSize(elem)%8 != 0
		if len(s.leaves) > maxLeaves || !u.flatten(s, elem, offset+u.OffsetOf(t, i)) {
			return false
		}
	}
	return true
}

// cells returns how many cells a value of type t takes.
func (u *unit) cells(t ir.Type) int32 {
	if s := u.shape(t); s != nil {
		return int32(len(s.leaves))
	}
	return 0
}

// A span is a run of a slice.
type span struct{ start, end int32 }

func since[T any](start int, s []T) span { return span{int32(start), int32(len(s))} }

func cut[T any](s []T, at span) []T { return s[at.start:at.end] }
