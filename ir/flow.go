package ir

import "slices"

// An Edge is seen from one of its ends: Block is the other end, and Index is
// the edge's position there.
//
//	e := f.Succs(b)[i]
//	f.Preds(e.Block)[e.Index] == Edge{b, i}
type Edge struct {
	Block Block
	Index int32
}

type edgeList struct{ start, len, room uint32 }

func (f *Func) edgesOf(l edgeList) []Edge {
	end := uint(l.start) + uint(l.len)
	return f.edges[l.start:end:end]
}

func (f *Func) pushEdge(l *edgeList, e Edge) {
	if l.len == l.room {
		start, room := len(f.edges), max(2, 2*l.room)
		f.edges = slices.Grow(f.edges, int(room))[:start+int(room)]
		copy(f.edges[start:], f.edgesOf(*l))
		l.start, l.room = uint32(start), room
	}
	f.edges[l.start+l.len] = e
	l.len++
}

// Succs returns the edges out of b. The slice must not be modified, and is
// stale after any change to the function's edges.
func (f *Func) Succs(b Block) []Edge { return f.edgesOf(f.blocks[b].succs) }

// Preds returns the edges into b, in the order of its phis' operands.
// The rule of [Func.Succs] holds.
func (f *Func) Preds(b Block) []Edge { return f.edgesOf(f.blocks[b].preds) }

// Succ returns successor i of b.
func (f *Func) Succ(b Block, i int) Block {
	l := &f.blocks[b].succs
	if uint(i) >= uint(l.len) {
		panic("successor index out of range")
	}
	return f.edges[int(l.start)+i].Block
}

// AddEdge makes to the last successor of from. Each phi of to gets poison for
// the new edge, for the caller to set; AddEdge returns that operand's index.
func (f *Func) AddEdge(from, to Block) int {
	f.pushEdge(&f.blocks[from].succs, Edge{})
	return f.attach(from, len(f.Succs(from))-1, to)
}

// RedirectEdge makes to successor i of from, and is otherwise like [Func.AddEdge].
func (f *Func) RedirectEdge(from Block, i int, to Block) int {
	f.detach(from, i)
	return f.attach(from, i, to)
}

func (f *Func) attach(from Block, i int, to Block) int {
	f.flowEdits++
	index := len(f.Preds(to))
	f.pushEdge(&f.blocks[to].preds, Edge{from, int32(i)})
	f.Succs(from)[i] = Edge{to, int32(index)}
	for phi := range f.Phis(to) {
		f.AppendArg(phi, f.Poison(f.Type(phi)))
	}
	return index
}

// detach takes successor i of from out of its target's predecessors and phis.
func (f *Func) detach(from Block, i int) {
	f.flowEdits++
	e := f.Succs(from)[i]
	preds := f.Preds(e.Block)
	moved := preds[len(preds)-1]
	preds[e.Index] = moved
	f.Succs(moved.Block)[moved.Index].Index = e.Index
	f.blocks[e.Block].preds.len--
	for phi := range f.Phis(e.Block) {
		f.removeArg(phi, int(e.Index))
	}
}

// RemoveEdge removes successor i of b, and its operand of each phi there. At
// both ends the last edge takes its place. A switch loses the case as well;
// any other terminator is the caller's to correct.
func (f *Func) RemoveEdge(b Block, i int) {
	f.detach(b, i)
	if last := len(f.Succs(b)) - 1; i != last {
		f.setSucc(b, i, f.Succs(b)[last])
	}
	f.blocks[b].succs.len--
	if term := f.Last(b); f.Op(term).IsTerminator() {
		f.SetAttachment(term, "prof", 0)
		if f.Op(term) == OpSwitch && i > 0 {
			f.removeArg(term, i)
		}
	}
}

func (f *Func) setSucc(b Block, i int, e Edge) {
	f.Succs(b)[i] = e
	f.Preds(e.Block)[e.Index] = Edge{b, int32(i)}
}

// SwapSuccs exchanges successors i and j of b, and the weights of a two-way branch. A switch loses its weights.
func (f *Func) SwapSuccs(b Block, i, j int) {
	f.flowEdits++
	x, y := f.Succs(b)[i], f.Succs(b)[j]
	f.setSucc(b, i, y)
	f.setSucc(b, j, x)
	if weights, ok := f.Weights(b); ok {
		weights[i], weights[j] = weights[j], weights[i]
		f.SetWeights(b, weights)
	} else {
		f.SetAttachment(f.Last(b), "prof", 0)
	}
}

// AddCase adds a case to the switch that ends b, and is otherwise like [Func.AddEdge].
func (f *Func) AddCase(b Block, value Value, to Block) int {
	f.AppendArg(f.Last(b), value)
	f.SetAttachment(f.Last(b), "prof", 0)
	return f.AddEdge(b, to)
}

// ReplaceTerminator gives b a terminator without a result in place of its own,
// over the same edges.
func (f *Func) ReplaceTerminator(b Block, op Op, args ...Value) Value {
	old, term := f.Last(b), f.NewInst(op, Void, args...)
	f.SetLocation(term, f.Location(old))
	f.Erase(old)
	f.Append(b, term)
	return term
}

// KeepOnlySucc makes b jump to its successor i, and removes its other edges.
func (f *Func) KeepOnlySucc(b Block, i int) {
	loop := f.Attachment(f.Last(b), "llvm.loop")
	f.SetAttachment(f.ReplaceTerminator(b, OpBr), "llvm.loop", loop)
	f.SwapSuccs(b, 0, i)
	f.removeEdgesFrom(b, 1)
}

// MakeUnreachable removes the edges out of b, and ends it in unreachable.
func (f *Func) MakeUnreachable(b Block) {
	f.ReplaceTerminator(b, OpUnreachable)
	f.removeEdgesFrom(b, 0)
}

func (f *Func) removeEdgesFrom(b Block, first int) {
	for i := len(f.Succs(b)) - 1; i >= first; i-- {
		f.RemoveEdge(b, i)
	}
}

// EraseBlock deletes b, its instructions and the edges out of it. Edges into
// b must come from blocks that are about to be erased too. A block whose
// address is taken stays, with only an unreachable in it.
func (f *Func) EraseBlock(b Block) {
	f.removeEdgesFrom(b, 0)
	for v := range f.InstsBackward(b) {
		f.Erase(v)
	}
	f.blocks[b].records = 0
	if f.AddressTaken(b) {
		f.Append(b, f.NewInst(OpUnreachable, Void))
	} else {
		f.unplaceBlock(b)
	}
}

// SplitEdge puts a new block on the edge to successor i of b, and returns it.
// Phis keep their operands. The edge must not be one that unwinds.
func (f *Func) SplitEdge(b Block, i int) Block {
	e, middle := f.Succs(b)[i], f.NewBlockAfter(b)
	f.pushEdge(&f.blocks[middle].succs, Edge{})
	f.setSucc(middle, 0, e)
	f.attach(b, i, middle)
	f.Append(middle, f.NewInst(OpBr, Void))
	return middle
}

// SplitBlock moves v, what follows it and the edges out of its block into a
// new block, and returns that. The old block is left for the caller to end.
// It takes time in proportion to what moves, so split a block from the end up.
func (f *Func) SplitBlock(v Value) Block {
	head := f.BlockOf(v)
	tail := f.NewBlockAfter(head)
	f.moveTail(v, tail)
	return tail
}

// MergeSucc joins to b its only successor, which has no other predecessor and
// whose address is not taken. It takes time in proportion to the successor.
func (f *Func) MergeSucc(b Block) {
	succ := f.Succ(b, 0)
	for phi := range f.Phis(succ) {
		f.Replace(phi, f.Arg(phi, 0))
	}
	f.Erase(f.Last(b))
	f.moveRecords(&f.blocks[b].records, &f.cold[f.First(succ)].records)
	f.moveTail(f.First(succ), b)
	f.blocks[succ].preds.len = 0
	f.unplaceBlock(succ)
}

// moveTail appends v and all after it to the block to, which takes over the edges out.
func (f *Func) moveTail(v Value, to Block) {
	f.edits++
	src, dst := &f.blocks[f.BlockOf(v)], &f.blocks[to]
	before, last := f.Prev(v), src.last
	if src.last = before; before == 0 {
		src.first = 0
	} else {
		f.nodes[before].next = 0
	}
	if f.nodes[v].prev = dst.last; dst.last == 0 {
		dst.first = v
	} else {
		f.nodes[dst.last].next = v
	}
	dst.last = last
	for ; v != 0; v = f.Next(v) {
		f.nodes[v].block = to
	}
	dst.succs, src.succs = src.succs, edgeList{}
	for i, e := range f.Succs(to) {
		f.Preds(e.Block)[e.Index] = Edge{to, int32(i)}
	}
}

// ReorderPreds makes edge order[i] into b its edge i. The operands of its phis
// stay where they are, so this is for a reader that has yet to set them.
func (f *Func) ReorderPreds(b Block, order []uint32) {
	f.flowEdits++
	preds := f.Preds(b)
	old := append(make([]Edge, 0, 8), preds...)
	for i, from := range order {
		e := old[from]
		f.setSucc(e.Block, int(e.Index), Edge{b, int32(i)})
	}
}

// SetPhiOrder records that the operands of phi were written in this order.
// It has no meaning, and lets a module be printed as it was read.
func (f *Func) SetPhiOrder(phi Value, order []uint32) {
	f.cold[phi].phiOrder = uint32(len(f.phiOrders))
	f.phiOrders = append(append(f.phiOrders, uint32(len(order))), order...)
}

// PhiOrder returns the order in which to write the operands of phi, or nil for their own.
func (f *Func) PhiOrder(phi Value) []uint32 {
	i := f.cold[phi].phiOrder
	if int(f.phiOrders[i]) != f.NumArgs(phi) {
		return nil
	}
	return f.phiOrders[i+1:][:f.NumArgs(phi)]
}
