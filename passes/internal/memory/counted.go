package memory

import (
	"slices"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
)

const (
	// maxLoopBlocks is the longest ring of blocks that memop looks at.
	maxLoopBlocks = 8
	// maxExpressionDepth is how many operations may stand between a counter and an address.
	maxExpressionDepth = 6
)

// A ring is a loop with one way in, one way round and one way out.
type ring struct {
	f           *ir.Func
	blocks      []ir.Block // from the header round
	entry, back int        // the two edges into the header
	exiting     int        // index in blocks
	exit        int        // which successor of that block leaves
}

// find reports whether the loop with this header is a ring.
func (r *ring) find(f *ir.Func, loops *analysis.Loops, header ir.Block) bool {
	*r = ring{f: f, blocks: r.blocks[:0], exiting: -1}
	for b := header; len(r.blocks) == 0 || b != header; {
		if len(r.blocks) == maxLoopBlocks || loops.Header(b) != header {
			return false
		}
		next := 0
		switch op := f.Op(f.Last(b)); {
		case op == ir.OpCondBr && r.exiting < 0:
			if loops.Contains(header, f.Succ(b, 1)) {
				next = 1
			}
			r.exiting, r.exit = len(r.blocks), 1-next
		case op != ir.OpBr:
			return false
		}
		edge := f.Succs(b)[next]
		r.blocks, b, r.back = append(r.blocks, b), edge.Block, int(edge.Index)
	}
	r.entry = 1 - r.back
	return len(f.Preds(header)) == 2 && r.exiting >= 0 && !loops.Contains(header, f.Succ(r.blocks[r.exiting], r.exit))
}

func (r *ring) holds(v ir.Value) bool { return slices.Contains(r.blocks, r.f.BlockOf(v)) }

// followsTest reports whether the last trip leaves before it comes to v.
func (r *ring) followsTest(v ir.Value) bool {
	return slices.Index(r.blocks, r.f.BlockOf(v)) > r.exiting
}

// A progression is a value that changes by the same step on each trip.
type progression struct {
	step   int64
	noWrap ir.Flags // NSW or NUW, if it stays in that range; NSW for a pointer that stays in its object
}

// counter describes a phi of the header that adds a constant to itself.
func (r *ring) counter(phi ir.Value) (p progression, ok bool) {
	f := r.f
	if f.BlockOf(phi) != r.blocks[0] {
		return p, false
	}
	switch next := f.Arg(phi, r.back); {
	case f.Op(next) == ir.OpAdd && f.Arg(next, 0) == phi:
		p.step, ok = f.IntValue(f.Arg(next, 1))
		if p.noWrap = f.Flags(next); p.step < 0 {
			p.noWrap &^= ir.NUW
		}
	case f.Op(next) == ir.OpGEP && f.Arg(next, 0) == phi:
		if p.step, ok = f.ConstantOffset(next); f.Has(next, ir.InBounds) {
			p.noWrap = ir.NSW
		}
	}
	return p, ok
}

// progressionOf describes a value that is linear in the counters.
func (r *ring) progressionOf(v ir.Value, depth int) (p progression, ok bool) {
	f := r.f
	switch op := f.Op(v); {
	case !r.holds(v):
		return progression{0, ir.NSW | ir.NUW}, true
	case op == ir.OpPhi:
		return r.counter(v)
	case depth == maxExpressionDepth || f.Type(v).IsVector():
		return p, false
	case op == ir.OpGEP:
		return r.addressProgression(v, depth)
	case op == ir.OpSExt, op == ir.OpZExt:
		p, ok = r.progressionOf(f.Arg(v, 0), depth+1)
		signed, unsigned := op == ir.OpSExt || f.Has(v, ir.NonNeg), op == ir.OpZExt
		return progression{p.step, ir.NSW}, ok && (signed && p.noWrap&ir.NSW != 0 || unsigned && p.noWrap&ir.NUW != 0)
	case op == ir.OpAdd, op == ir.OpSub:
		x, okX := r.progressionOf(f.Arg(v, 0), depth+1)
		y, okY := r.progressionOf(f.Arg(v, 1), depth+1)
		if op == ir.OpSub {
			y.step = -y.step
		}
		return progression{x.step + y.step, x.noWrap & y.noWrap & f.Flags(v)}, okX && okY
	}
	return p, false
}

func (r *ring) addressProgression(gep ir.Value, depth int) (p progression, ok bool) {
	f := r.f
	if p, ok = r.progressionOf(f.Arg(gep, 0), depth+1); !ok || !f.Module.HasFixedSize(f.ElemType(gep)) {
		return p, false
	}
	for step := range f.GEPSteps(gep) {
		if step.Index == 0 {
			continue
		}
		index, ok := r.progressionOf(step.Index, depth+1)
		if !ok || f.Type(step.Index) != f.Module.IndexType(f.Type(gep)) && index.noWrap&ir.NSW == 0 {
			return p, false
		}
		p.step += index.step * step.Scale
	}
	if !f.Has(gep, ir.InBounds) {
		p.noWrap = 0
	}
	return p, true
}

// onFirstTrip computes what a progression starts as. The trip may not happen, so it promises nothing.
func (r *ring) onFirstTrip(b ir.Builder, v ir.Value) ir.Value {
	f := r.f
	switch {
	case !r.holds(v):
		return v
	case f.Op(v) == ir.OpPhi:
		return f.Arg(v, r.entry)
	}
	first := f.CloneInst(v)
	f.SetFlags(first, 0)
	for i := range f.NumArgs(v) {
		f.SetArg(first, i, r.onFirstTrip(b, f.Arg(v, i)))
	}
	return b.Insert(first)
}

// A test keeps a ring going while a progression stands in some order to a limit.
type test struct {
	progression
	value, limit ir.Value
	while        ir.Pred
}

// exitTest returns the test of the ring, if that is sure to end it.
func (r *ring) exitTest() (t test, ok bool) {
	f := r.f
	compare := f.Arg(f.Last(r.blocks[r.exiting]), 0)
	if f.Op(compare) != ir.OpICmp {
		return t, false
	}
	t = test{value: f.Arg(compare, 0), limit: f.Arg(compare, 1), while: f.Pred(compare)}
	if r.holds(t.limit) {
		t.value, t.limit, t.while = t.limit, t.value, t.while.Swapped()
	}
	if r.exit == 0 {
		t.while = t.while.Inverse()
	}
	t.progression, ok = r.progressionOf(t.value, 0)
	switch typ := f.Type(t.value); {
	case !ok || r.holds(t.limit):
		return t, false
	case typ.IsPtr():
		// A pointer that stepped over its limit would leave its object.
		return t, typ == ir.Ptr && t.while == ir.NE && t.step > 0 && t.noWrap&ir.NSW != 0
	case typ.Bits() > 64:
		return t, false
	}
	up, down := t.step == 1, t.step == -1
	return t, t.while == ir.NE && (up || down) || t.while.Unsigned() == ir.ULT && up || t.while.Unsigned() == ir.UGT && down
}

// trips computes how often the test passes, as an unsigned number.
func (r *ring) trips(b ir.Builder, t test) ir.Value {
	f := r.f
	from, to := r.onFirstTrip(b, t.value), t.limit
	if f.Type(from).IsPtr() {
		index := f.Module.IndexType(ir.Ptr)
		bytes := b.Binary(ir.OpSub, b.Cast(ir.OpPtrToInt, to, index), b.Cast(ir.OpPtrToInt, from, index))
		return b.Binary(ir.OpUDiv, bytes, f.Int(index, t.step))
	}
	if t.step < 0 {
		from, to = to, from
	}
	if t.while != ir.NE {
		greater := ir.UMax
		if t.while.IsSigned() {
			greater = ir.SMax
		}
		to = b.Intrinsic(greater, f.Type(to), []ir.Type{f.Type(to)}, to, from)
	}
	return b.Binary(ir.OpSub, to, from)
}
