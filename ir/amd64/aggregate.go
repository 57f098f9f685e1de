package amd64

import (
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/amd64/internal/x86"
)

// An aggregate with many leaves is held in memory, and its one part is the
// address, the constant 0 for all zeros, or undefined. That memory does not
// change while the value is live, so pieces of it can be shared.

// locate returns the first leaf and the byte offset of a member of t.
func (s *selector) locate(t ir.Type, indices []ir.Value) (first int64, offset int32) {
	for _, index := range indices {
		i := s.f.Bits(index)
		elem := s.m.ElemType(t, i)
		if t.Kind() == ir.KindStruct {
			first += s.shapes.of(t).fields[i]
		} else {
			first += int64(i) * s.shapes.of(elem).count
		}
		offset, t = offset+int32(s.m.OffsetOf(t, i)), elem
	}
	return first, offset
}

func (s *selector) extractValue(v ir.Value) {
	f, t := s.f, s.f.Type(v)
	whole, sh := s.value(f.Arg(v, 0)), s.shapes.of(t)
	first, offset := s.locate(whole.t, f.Args(v)[1:])
	switch {
	case !s.shapes.of(whole.t).inMemory:
		s.bind(v, whole.parts[first:first+sh.count])
	case whole.one().isImm() || whole.one().Kind == x86.None:
		s.bind(v, s.uniform(t, whole.one().isImm()))
	case sh.inMemory:
		s.bindOne(v, addressOf(s.memoryAt(whole.one()).Plus(offset)))
	default:
		s.bind(v, s.loadLeaves(s.memoryAt(whole.one()).Plus(offset), sh.leaves, 0))
	}
}

func (s *selector) insertValue(v ir.Value) {
	f, old := s.f, s.f.Arg(v, 0)
	whole, member := s.value(old), s.value(f.Arg(v, 1))
	first, offset := s.locate(whole.t, f.Args(v)[2:])
	if !s.shapes.of(whole.t).inMemory {
		s.bind(v, whole.parts)
		copy(s.partsOf(v)[first:], member.parts)
		return
	}
	slot := whole.one().Operand
	if ownsSlot := f.Op(old) == ir.OpInsertValue || f.Op(old) == ir.OpLoad; !ownsSlot || !f.HasOneUse(old) || f.BlockOf(old) != s.block {
		slot = s.slotFor(whole.t)
		s.storeValue(slot, whole, 0)
	}
	s.storeValue(slot.Plus(offset), member, 0)
	s.bindOne(v, addressOf(slot))
}

// duplicate copies a t to a new slot, and returns its address.
func (s *selector) duplicate(t ir.Type, from part) part {
	slot := addressOf(s.slotFor(t))
	s.copyBytes(slot, from, int64(s.m.SizeOf(t)), false)
	return slot
}

// movable returns the parts of x as a phi or select can carry them.
func (s *selector) movable(x value) []part {
	if !s.shapes.of(x.t).inMemory || x.one().isAddress || x.one().Kind == x86.Register {
		return x.parts
	}
	slot := s.slotFor(x.t)
	s.storeValue(slot, x, 0)
	return s.scalar(x.t, addressOf(slot)).parts
}

// leavesOf returns a part for each leaf of x, even if it is held in memory.
func (s *selector) leavesOf(x value) []part {
	if sh := s.shapes.of(x.t); sh.inMemory {
		return s.loadLeaves(s.memoryAt(s.movable(x)[0]), sh.leaves, 0)
	}
	return x.parts
}

// fromLeaves is the inverse of leavesOf.
func (s *selector) fromLeaves(t ir.Type, parts []part) []part {
	sh := s.shapes.of(t)
	if !sh.inMemory {
		return parts
	}
	slot := s.slotFor(t)
	for i, l := range sh.leaves {
		s.storeLeaf(slot.Plus(l.offset), parts[i], l, 0)
	}
	return s.scalar(t, addressOf(slot)).parts
}

// freeze needs no code, because registers hold definite bits. Only what is
// known about the bits above a value may rest on its not being poison.
func (s *selector) freeze(v ir.Value) {
	s.bind(v, s.partsOf(s.f.Arg(v, 0)))
	parts := s.partsOf(v)
	for i := range parts {
		if parts[i].zeroTo = 0; parts[i].Kind == x86.None {
			parts[i] = immediate(0)
		}
	}
}
