package memory

import (
	"cmp"
	"slices"

	"github.com/optbench/optbench/ir"
)

const (
	// maxElements is the most fields or elements that a load or store is split into at one level.
	maxElements = 64
	// maxNesting is how many levels of an aggregate are taken apart.
	maxNesting = 12
)

// splitAggregates replaces loads and stores of aggregates by those of their
// elements, a level at a time. One that nothing looks into stays whole, so a
// pair that is only passed along costs one phi, not two and the repacking.
func (s *splitter) splitAggregates() {
	u := &s.uses
	if !slices.ContainsFunc(u.accesses, func(a access) bool { return a.typ.IsAggregate() }) {
		return
	}
	// An aggregate value has no padding, which a copy or a fill must carry.
	copied := slices.ContainsFunc(u.accesses, func(a access) bool { return a.typ == 0 && !s.isZeroFill(&a) })
	for range maxNesting {
		slices.SortStableFunc(u.accesses, func(a, b access) int {
			return cmp.Or(cmp.Compare(a.begin, b.begin), cmp.Compare(b.end, a.end))
		})
		before := s.counts[splitAggregate]
		for i, n := 0, len(u.accesses); i < n && s.budget >= 0; {
			same, lookedInto := s.sameBytes(u.accesses[i:n])
			for end := i + same; i < end; i++ {
				if a := u.accesses[i]; (copied || lookedInto) && a.typ.IsAggregate() && s.f.Module.NumElems(a.typ) <= maxElements {
					s.splitAggregate(a)
				}
			}
		}
		u.accesses = slices.DeleteFunc(u.accesses, func(a access) bool { return s.f.Op(a.inst) == ir.OpErased })
		if s.counts[splitAggregate] == before {
			return
		}
	}
}

func (s *splitter) isZeroFill(a *access) bool {
	return a.kind == fills && s.f.IsInt(a.fillByte(s.f), 0)
}

// sameBytes counts the leading accesses that have one span, and reports
// whether anything needs less than the whole of it as one type.
func (s *splitter) sameBytes(sorted []access) (n int, lookedInto bool) {
	var t ir.Type
	for ; n < len(sorted) && sorted[n].span == sorted[0].span; n++ {
		a := &sorted[n]
		t = cmp.Or(t, a.typ)
		lookedInto = lookedInto || a.typ != 0 && a.typ != t || a.kind == loads && isOnlyExtractedFrom(s.f, a.inst)
	}
	return n, lookedInto || n < len(sorted) && sorted[n].begin < sorted[0].end
}

func isOnlyExtractedFrom(f *ir.Func, v ir.Value) bool {
	for user := range f.Users(v) {
		if f.Op(user) != ir.OpExtractValue {
			return false
		}
	}
	return true
}

func (s *splitter) splitAggregate(a access) {
	f, m := s.f, s.f.Module
	b, at := f.Before(a.inst), accessed(f, a.inst)
	s.parts = s.parts[:0]
	for i := range m.NumElems(a.typ) {
		offset := int64(m.OffsetOf(a.typ, i))
		element := at.plus(b, offset)
		if offset != 0 {
			s.uses.pointers = append(s.uses.pointers, slotPointer{value: element.pointer, offset: a.begin + offset})
		}
		if a.kind == loads {
			s.parts = append(s.parts, element.load(b, m.ElemType(a.typ, i)))
		} else {
			x := elementOf(b, f.Arg(a.inst, 0), i)
			s.parts, s.leftovers = append(s.parts, element.store(b, x)), append(s.leftovers, x)
		}
	}
	if a.kind == loads {
		s.replaceByParts(a.inst)
	} else {
		s.leftovers = append(s.leftovers, f.Arg(a.inst, 0))
	}
	f.Erase(a.inst)
	for i, part := range s.parts {
		if a.kind == loads && !f.IsUsed(part) {
			f.Erase(part)
		} else {
			s.uses.accesses = append(s.uses.accesses, valueAccess(f, part, a.begin+int64(m.OffsetOf(a.typ, uint64(i)))))
		}
	}
	s.counts[splitAggregate]++
	s.budget -= len(s.parts)
}

// elementOf returns element i of an aggregate, from where it was inserted if that is in sight.
func elementOf(b ir.Builder, aggregate ir.Value, i uint64) ir.Value {
	f := b.Func
	for range maxElements {
		if f.Op(aggregate) != ir.OpInsertValue || f.NumArgs(aggregate) > 3 {
			break
		}
		if f.Bits(f.Arg(aggregate, 2)) == i {
			return f.Arg(aggregate, 1)
		}
		aggregate = f.Arg(aggregate, 0)
	}
	if f.IsConst(aggregate) {
		if c := f.Module.ConstElem(f.ConstOf(aggregate), i); c != 0 {
			return f.Const(c)
		}
	}
	return b.Extract(aggregate, int(i))
}

// replaceByParts gives each user of an aggregate the element that it extracts, or else the whole built anew.
func (s *splitter) replaceByParts(aggregate ir.Value) {
	f := s.f
	for user := range f.Users(aggregate) {
		if f.Op(user) != ir.OpExtractValue {
			continue
		}
		part := s.parts[f.Bits(f.Arg(user, 1))]
		if f.NumArgs(user) > 2 {
			part = f.Before(user).Inst(ir.OpExtractValue, f.Type(user), append([]ir.Value{part}, f.Args(user)[2:]...)...)
		}
		f.Replace(user, part)
	}
	if !f.IsUsed(aggregate) {
		return
	}
	b, whole := f.Before(aggregate), f.Poison(f.Type(aggregate))
	for i, part := range s.parts {
		whole = b.InsertValue(whole, part, i)
	}
	f.ReplaceUses(aggregate, whole)
}
