package edit

import (
	"cmp"
	"slices"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
)

// NormalizeLoops gives each loop a preheader, one latch, and exit blocks that only it leads to,
// and returns how many blocks that took. Edges that unwind or jump to an address stay as they are.
func NormalizeLoops(f *ir.Func, analyses *analysis.Cache) (added int) {
	before := f.NumBlocks()
	var entries, backs []ir.Edge
	for loop := range analyses.Loops(f).InnermostFirst() {
		entries, backs = entries[:0], backs[:0]
		for _, e := range f.Preds(loop.Header) {
			if loop.Contains(e.Block) {
				backs = append(backs, e)
			} else {
				entries = append(entries, e)
			}
		}
		if loop.Preheader() == 0 {
			JoinEdges(f, entries)
		}
		if len(backs) > 1 {
			JoinEdges(f, backs)
		}
	}
	if loops := analyses.Loops(f); loops.Count() > 0 {
		for _, b := range analyses.Dominators(f).ReversePostorder() {
			separateExits(f, loops, b)
		}
	}
	return f.NumBlocks() - before
}

// separateExits gives the edges that leave a loop for b a block of their own, if others lead there too.
func separateExits(f *ir.Func, loops *analysis.Loops, b ir.Block) {
	loopOf := func(e ir.Edge) ir.Block { return loops.Header(e.Block) }
	leaves := func(e ir.Edge) bool { return loopOf(e) != 0 && !loops.Contains(loopOf(e), b) }
	preds := f.Preds(b)
	if !slices.ContainsFunc(preds, leaves) || !slices.ContainsFunc(preds, func(e ir.Edge) bool { return loopOf(e) != loopOf(preds[0]) }) {
		return
	}
	exits := slices.DeleteFunc(slices.Clone(preds), func(e ir.Edge) bool { return !leaves(e) })
	slices.SortStableFunc(exits, func(x, y ir.Edge) int { return cmp.Compare(loopOf(x), loopOf(y)) })
	for len(exits) > 0 {
		n := 1
		for n < len(exits) && loopOf(exits[n]) == loopOf(exits[0]) {
			n++
		}
		JoinEdges(f, exits[:n])
		exits = exits[n:]
	}
}

// JoinEdges leads some edges into one block through a new one, and returns that, or 0 if they cannot be
// moved. The edges are as [ir.Func.Preds] gives them, in a slice of the caller's own.
func JoinEdges(f *ir.Func, edges []ir.Edge) ir.Block {
	target := f.Succ(edges[0].Block, int(edges[0].Index))
	if f.IsPadBlock(target) || slices.ContainsFunc(edges, func(e ir.Edge) bool { return !CanRedirect(f, e.Block) }) {
		return 0
	}
	last := edges[len(edges)-1].Block
	join := f.NewBlockAfter(last)
	f.SetLocation(f.AtEnd(join).Br(target), f.Location(f.Last(last)))
	var phis, inputs []ir.Value
	for phi := range f.Phis(target) {
		inputs = inputs[:0]
		for _, e := range edges {
			inputs = append(inputs, f.Arg(phi, int(f.Succs(e.Block)[e.Index].Index)))
		}
		joined := inputs[0]
		if slices.ContainsFunc(inputs, func(v ir.Value) bool { return v != joined }) {
			joined = f.NewInst(ir.OpPhi, f.Type(phi), inputs...)
			phis = append(phis, joined)
		}
		f.SetArg(phi, int(f.Succs(join)[0].Index), joined)
	}
	for _, e := range edges {
		f.RedirectEdge(e.Block, int(e.Index), join)
	}
	for _, phi := range phis {
		f.InsertBefore(phi, f.Last(join))
	}
	return join
}

// FirstValue computes what an induction variable is on a loop's first trip. That trip may not happen, so it promises nothing.
func FirstValue(b ir.Builder, loop analysis.Loop, v ir.Value) ir.Value {
	f := b.Func
	switch {
	case !loop.Defines(v):
		return v
	case f.Op(v) == ir.OpPhi:
		entry, _, _ := loop.Edges()
		return f.Arg(v, entry)
	}
	first := f.CloneInst(v)
	f.SetFlags(first, 0)
	for i := range f.NumArgs(v) {
		f.SetArg(first, i, FirstValue(b, loop, f.Arg(v, i)))
	}
	return b.Insert(first)
}

// Trips computes, as an unsigned number, how often a test passes before it fails. It must be countable, and run on every trip.
func Trips(b ir.Builder, loop analysis.Loop, t analysis.ExitTest) ir.Value {
	f := b.Func
	from, to := FirstValue(b, loop, t.Value), t.Limit
	if f.Type(from).IsPtr() {
		index := f.Module.IndexType(ir.Ptr)
		bytes := b.Binary(ir.OpSub, b.Cast(ir.OpPtrToInt, to, index), b.Cast(ir.OpPtrToInt, from, index))
		return b.Binary(ir.OpUDiv, bytes, f.Int(index, t.Step))
	}
	if t.Step < 0 {
		from, to = to, from
	}
	if t.While != ir.NE {
		greater := ir.UMax
		if t.While.IsSigned() {
			greater = ir.SMax
		}
		to = b.Intrinsic(greater, f.Type(to), []ir.Type{f.Type(to)}, to, from)
	}
	return b.Binary(ir.OpSub, to, from)
}

// Advance computes an integer or a pointer after an unsigned number of steps.
func Advance(b ir.Builder, x, steps ir.Value, step int64) ir.Value {
	f, t := b.Func, b.Func.Type(x)
	if t.IsPtr() {
		t = f.Module.IndexType(t)
	}
	distance := b.Binary(ir.OpMul, b.Resize(steps, t, false), f.Int(t, step))
	if f.Type(x).IsPtr() {
		return b.GEP(0, ir.I8, x, distance)
	}
	return b.Binary(ir.OpAdd, x, distance)
}
