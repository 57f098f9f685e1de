package analysis

import (
	"slices"

	"github.com/optbench/optbench/internal/reuse"
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/internal/dom"
)

// A Graph finds dominators in a graph other than that of the blocks: Reset it,
// add edges between nodes numbered from 1, and Solve.
type Graph = dom.Graph

// Dominators is the dominator tree of a function's reachable blocks.
type Dominators struct {
	f         *ir.Func
	graph     dom.Graph
	order     []ir.Block
	position  []int32 // in order, by block
	treeOrder []ir.Block
}

func (d *Dominators) compute(f *ir.Func) {
	d.f = f
	d.graph.Reset(f.NumBlocks())
	for b := range f.Blocks() {
		for _, e := range f.Succs(b) {
			d.graph.AddEdge(uint32(b), uint32(e.Block))
		}
	}
	d.graph.Solve(uint32(f.Entry()))
	postorder := d.graph.Postorder()
	d.order, d.position, d.treeOrder = d.order[:0], reuse.Zeroed(d.position, f.NumBlocks()), reuse.Zeroed(d.treeOrder, len(postorder))
	for _, b := range slices.Backward(postorder) {
		d.position[b] = int32(len(d.order))
		d.order = append(d.order, ir.Block(b))
		inTree, _ := d.graph.Subtree(b)
		d.treeOrder[inTree] = ir.Block(b)
	}
}

// ReversePostorder returns the reachable blocks, each before its successors
// except over an edge that closes a cycle.
func (d *Dominators) ReversePostorder() []ir.Block { return d.order }

// Position returns the index of a reachable block in [Dominators.ReversePostorder].
func (d *Dominators) Position(b ir.Block) int { return int(d.position[b]) }

// TreeOrder returns the reachable blocks in a preorder of the dominator tree,
// with siblings in reverse postorder.
func (d *Dominators) TreeOrder() []ir.Block { return d.treeOrder }

// Subtree returns the index of a reachable block in [Dominators.TreeOrder], and
// the length of the run of blocks from there that it dominates.
func (d *Dominators) Subtree(b ir.Block) (position, size int) {
	p, n := d.graph.Subtree(uint32(b))
	return int(p), int(n)
}

// Reachable reports whether control can reach b from the entry.
func (d *Dominators) Reachable(b ir.Block) bool { return d.graph.Reached(uint32(b)) }

// Idom returns the immediate dominator of b, or 0 for the entry and unreachable blocks.
func (d *Dominators) Idom(b ir.Block) ir.Block { return ir.Block(d.graph.Idom(uint32(b))) }

// Dominates reports, in constant time, whether every path to b passes through a.
// A block dominates itself, and every block dominates an unreachable one.
func (d *Dominators) Dominates(a, b ir.Block) bool { return d.graph.Dominates(uint32(a), uint32(b)) }

// EdgeDominatesTarget reports whether control first enters successor i of b
// over that edge alone, so that what the branch proved holds wherever the
// successor dominates.
func (d *Dominators) EdgeDominatesTarget(b ir.Block, i int) bool {
	e := d.f.Succs(b)[i]
	for j, pred := range d.f.Preds(e.Block) {
		if j != int(e.Index) && !d.Dominates(e.Block, pred.Block) {
			return false
		}
	}
	return true
}

// AvailableAtStart reports whether v is defined on every path to the start of b, before its phis.
func (d *Dominators) AvailableAtStart(v ir.Value, b ir.Block) bool {
	home := d.f.BlockOf(v)
	switch {
	case home == 0:
		return true
	case d.f.Op(v) == ir.OpInvoke:
		return d.EdgeDominatesTarget(home, 0) && d.Dominates(d.f.Succ(home, 0), b)
	}
	return home != b && d.Dominates(home, b)
}
