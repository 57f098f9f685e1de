package analysis

import "github.com/optbench/optbench/ir"

// maxInductionDepth is how many operations may stand between a counter and a value that follows it.
const maxInductionDepth = 6

// An Induction describes a value that changes by the same step on each trip of a loop.
type Induction struct {
	Step   int64    // in bytes for a pointer; 0 for a value from outside the loop
	NoWrap ir.Flags // NSW or NUW, if it stays in that range; NSW for a pointer that stays in its object
}

// Counter describes a phi of the header that adds a constant to itself.
func (l Loop) Counter(phi ir.Value) (in Induction, ok bool) {
	f := l.f
	_, back, simple := l.Edges()
	if !simple || f.Op(phi) != ir.OpPhi || f.BlockOf(phi) != l.Header {
		return in, false
	}
	switch next := f.Arg(phi, back); {
	case f.Op(next) == ir.OpAdd && f.Arg(next, 0) == phi:
		in.Step, ok = f.IntValue(f.Arg(next, 1))
		if in.NoWrap = f.Flags(next); in.Step < 0 {
			in.NoWrap &^= ir.NUW
		}
	case f.Op(next) == ir.OpGEP && f.Arg(next, 0) == phi:
		if in.Step, ok = f.ConstantOffset(next); f.Has(next, ir.InBounds) {
			in.NoWrap = ir.NSW
		}
	}
	return in, ok
}

// Induction describes a value that is linear in the loop's counters.
func (l Loop) Induction(v ir.Value) (Induction, bool) { return l.induction(v, 0) }

func (l Loop) induction(v ir.Value, depth int) (in Induction, ok bool) {
	f := l.f
	switch op := f.Op(v); {
	case !l.Defines(v):
		return Induction{0, ir.NSW | ir.NUW}, true
	case op == ir.OpPhi:
		return l.Counter(v)
	case depth == maxInductionDepth || f.Type(v).IsVector():
		return in, false
	case op == ir.OpGEP:
		return l.addressInduction(v, depth)
	case op == ir.OpSExt, op == ir.OpZExt:
		in, ok = l.induction(f.Arg(v, 0), depth+1)
		signed := (op == ir.OpSExt || f.Has(v, ir.NonNeg)) && in.NoWrap&ir.NSW != 0
		unsigned := op == ir.OpZExt && in.NoWrap&ir.NUW != 0
		return Induction{in.Step, ir.NSW}, ok && (signed || unsigned)
	case op == ir.OpAdd, op == ir.OpSub:
		x, okX := l.induction(f.Arg(v, 0), depth+1)
		y, okY := l.induction(f.Arg(v, 1), depth+1)
		if op == ir.OpSub {
			y.Step = -y.Step
		}
		return Induction{x.Step + y.Step, x.NoWrap & y.NoWrap & f.Flags(v)}, okX && okY
	}
	return in, false
}

func (l Loop) addressInduction(gep ir.Value, depth int) (in Induction, ok bool) {
	f := l.f
	if in, ok = l.induction(f.Arg(gep, 0), depth+1); !ok || !f.Module.HasFixedSize(f.ElemType(gep)) {
		return in, false
	}
	for step := range f.GEPSteps(gep) {
		if step.Index == 0 {
			continue
		}
		index, ok := l.induction(step.Index, depth+1)
		extended := f.Type(step.Index) != f.Module.IndexType(f.Type(gep))
		if !ok || (extended && index.NoWrap&ir.NSW == 0) {
			return in, false
		}
		in.Step += index.Step * step.Scale
	}
	if !f.Has(gep, ir.InBounds) {
		in.NoWrap = 0
	}
	return in, true
}

// An ExitTest keeps a loop going while an induction variable stands in some order to a limit from outside.
type ExitTest struct {
	Induction
	Value, Limit ir.Value
	While        ir.Pred
}

// ExitTest returns the test by which b leaves the loop, if it has that form.
func (l Loop) ExitTest(b ir.Block) (t ExitTest, ok bool) {
	f := l.f
	exit, leaves := l.Exit(b)
	if !leaves || f.Op(f.Arg(f.Last(b), 0)) != ir.OpICmp {
		return t, false
	}
	compare := f.Arg(f.Last(b), 0)
	t = ExitTest{Value: f.Arg(compare, 0), Limit: f.Arg(compare, 1), While: f.Pred(compare)}
	if l.Defines(t.Limit) {
		t.Value, t.Limit, t.While = t.Limit, t.Value, t.While.Swapped()
	}
	if exit == 0 {
		t.While = t.While.Inverse()
	}
	t.Induction, ok = l.Induction(t.Value)
	return t, ok && !l.Defines(t.Limit) && f.Type(t.Value).Bits() <= 64
}

// IsCountable reports whether the test is sure to fail in the end, after a number of trips that edit.Trips can compute.
func (l Loop) IsCountable(t ExitTest) bool {
	if typ := l.f.Type(t.Value); typ.IsPtr() {
		// A pointer that stepped over its limit would leave its object.
		return typ == ir.Ptr && t.While == ir.NE && t.Step > 0 && t.NoWrap&ir.NSW != 0
	}
	switch t.While.Unsigned() {
	case ir.NE:
		return t.Step == 1 || t.Step == -1
	case ir.ULT:
		return t.Step == 1
	case ir.UGT:
		return t.Step == -1
	}
	return false
}

// Passes returns how often a test that runs on every trip passes before it fails, if that is a constant of at most limit.
func (l Loop) Passes(t ExitTest, limit int) (n int, ok bool) {
	f := l.f
	base, value := l.firstValue(t.Value, 0)
	limitBase, end := l.firstValue(t.Limit, 0)
	width, while := f.Type(t.Value).Bits(), t.While
	switch {
	case base != limitBase:
		return 0, false
	case f.Type(t.Value).IsPtr() && t.NoWrap&ir.NSW != 0 && !while.IsSigned():
		width, while = 64, while.Signed() // offsets in one object are ordered as its addresses are
	case f.Type(t.Value).IsPtr(), base != 0 && !while.IsEquality():
		return 0, false
	}
	passing := Satisfying(while, ir.Truncate(uint64(end), width), width)
	for ; n <= limit; n++ {
		if !passing.Has(ir.Truncate(uint64(value+int64(n)*t.Step), width)) {
			return n, true
		}
	}
	return 0, false
}

// TripCount returns the most times that the header runs for each entry, if a test shows that to be at most limit.
func (l Loop) TripCount(dom *Dominators, limit int) (trips int, ok bool) {
	latch := l.Latch()
	if latch == 0 {
		return 0, false
	}
	for b := range l.OwnBlocks() {
		if t, counts := l.ExitTest(b); counts && dom.Dominates(b, latch) {
			if n, known := l.Passes(t, limit-1); known {
				trips, limit, ok = n+1, n+1, true
			}
		}
	}
	return trips, ok
}

// firstValue returns what v is on the first trip, as an offset from a base. That is 0 for a number, and at worst v.
func (l Loop) firstValue(v ir.Value, depth int) (base ir.Value, offset int64) {
	f := l.f
	switch op := f.Op(v); {
	case op == ir.OpInt:
		n, _ := f.IntValue(v)
		return 0, n
	case f.Type(v).IsPtr() && op != ir.OpPhi && !f.Has(v, ir.InBounds) && Readable(f, v, 0) == 0:
		// It may have left its object, and wrapped.
	case op == ir.OpConst && f.Type(v).IsPtr():
		if g, offset, ok := f.Module.ConstAddress(f.ConstOf(v)); ok {
			return f.Address(g), offset
		}
	case depth == maxInductionDepth:
	case op == ir.OpPhi && f.BlockOf(v) == l.Header:
		if entry, _, ok := l.Edges(); ok {
			return l.firstValue(f.Arg(v, entry), depth+1)
		}
	case op == ir.OpAdd && f.Op(f.Arg(v, 1)) == ir.OpInt:
		base, offset = l.firstValue(f.Arg(v, 0), depth+1)
		n, _ := f.IntValue(f.Arg(v, 1))
		return base, ir.SignExtend(uint64(offset+n), f.Type(v).Bits())
	case op == ir.OpGEP:
		if n, known := f.ConstantOffset(v); known {
			base, offset = l.firstValue(f.Arg(v, 0), depth+1)
			return base, offset + n
		}
	case op == ir.OpSExt, op == ir.OpZExt:
		if base, offset = l.firstValue(f.Arg(v, 0), depth+1); base == 0 && (offset >= 0 || op == ir.OpSExt) {
			return 0, offset
		}
	}
	return v, 0
}
