package analysis

import "github.com/optbench/optbench/ir"

// A Range is a set of integers of up to 64 bits: First and the Span after it,
// going round from the greatest to 0. So it serves signed and unsigned orders alike.
type Range struct {
	First, Span uint64
	Width       int
	Empty       bool
}

// FullRange returns all the integers of a width.
func FullRange(width int) Range { return Range{Span: ir.Truncate(^uint64(0), width), Width: width} }

// Between returns the integers from first up to last, going round if need be.
func Between(first, last uint64, width int) Range {
	return Range{First: ir.Truncate(first, width), Span: ir.Truncate(last-first, width), Width: width}
}

// Satisfying returns the x for which "x p c" holds.
func Satisfying(p ir.Pred, c uint64, width int) Range {
	var least uint64
	if p.IsSigned() {
		least = 1 << (width - 1)
	}
	switch {
	case !p.IfEqual():
		return Satisfying(p.Inverse(), c, width).Inverse()
	case p.IfLess():
		return Between(least, c, width)
	case p.IfGreater():
		return Between(c, least-1, width)
	}
	return Between(c, c, width)
}

// Last returns the last member of a range that is not empty.
func (r Range) Last() uint64 { return ir.Truncate(r.First+r.Span, r.Width) }

// IsFull reports whether r has every integer of its width.
func (r Range) IsFull() bool { return !r.Empty && r.Span == FullRange(r.Width).Span }

// Inverse returns the integers that are not in r.
func (r Range) Inverse() Range {
	switch {
	case r.Empty:
		return FullRange(r.Width)
	case r.IsFull():
		return Range{Width: r.Width, Empty: true}
	}
	return Between(r.Last()+1, r.First-1, r.Width)
}

// Bounds returns the least and the greatest member, extended to 64 bits as the order asks.
func (r Range) Bounds(signed bool) (least, greatest uint64) {
	var bias uint64
	if signed {
		bias = 1 << (r.Width - 1)
	}
	if r = r.Plus(bias); r.Empty || r.Last() < r.First {
		r = FullRange(r.Width)
	}
	return r.First - bias, r.Last() - bias
}

// Plus returns r with n added to each member.
func (r Range) Plus(n uint64) Range {
	r.First = ir.Truncate(r.First+n, r.Width)
	return r
}

// Has reports whether n is in r.
func (r Range) Has(n uint64) bool { return !r.Empty && ir.Truncate(n-r.First, r.Width) <= r.Span }

// Contains reports whether all of s is in r.
func (r Range) Contains(s Range) bool {
	return s.Empty || r.IsFull() || r.Has(s.First) && s.Span <= r.Span-ir.Truncate(s.First-r.First, r.Width)
}

// Union returns the members of r and of s, if those are one range.
func (r Range) Union(s Range) (union Range, exact bool) {
	switch {
	case r.Contains(s):
		return r, true
	case s.Contains(r):
		return s, true
	case r.Contains(s.Inverse()):
		return FullRange(r.Width), true
	case s.Has(r.Last() + 1):
		return Between(r.First, s.Last(), r.Width), true
	case r.Has(s.Last() + 1):
		return Between(s.First, r.Last(), r.Width), true
	}
	return FullRange(r.Width), false
}

// Intersect returns the members common to r and s. If those are not one
// range, it returns the smaller of the two, which holds them all.
func (r Range) Intersect(s Range) (common Range, exact bool) {
	if outside, exact := r.Inverse().Union(s.Inverse()); exact {
		return outside.Inverse(), true
	}
	if s.Span < r.Span {
		return s, false
	}
	return r, false
}

// Decides reports whether all of r is in s, or none of it, and which.
func (r Range) Decides(s Range) (within, known bool) {
	within = s.Contains(r)
	return within, within || s.Inverse().Contains(r)
}

// AsCompare returns p and c such that r is the x with "x p c". There are none
// for a range that is empty or full. An order is strict, and equality is preferred.
func (r Range) AsCompare() (p ir.Pred, c uint64, ok bool) {
	before, after := ir.Truncate(r.First-1, r.Width), ir.Truncate(r.Last()+1, r.Width)
	switch sign := uint64(1) << (r.Width - 1); {
	case r.Empty || r.IsFull():
	case r.Span == 0:
		return ir.EQ, r.First, true
	case before == after:
		return ir.NE, after, true
	case r.First == sign:
		return ir.SLT, after, true
	case after == sign:
		return ir.SGT, before, true
	case r.First == 0:
		return ir.ULT, after, true
	case after == 0:
		return ir.UGT, before, true
	}
	return 0, 0, false
}

// Implies reports whether "x p y" decides "x q y" for integers, and how.
func Implies(p, q ir.Pred) (holds, known bool) {
	if p.IsSigned() != q.IsSigned() && !p.IsEquality() && !q.IsEquality() {
		return false, false
	}
	const outcomes = ir.FORD // less, equal and greater
	return p&outcomes&^q == 0, p&outcomes&^q == 0 || p&q&outcomes == 0
}
