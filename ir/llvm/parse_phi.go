package llvm

import (
	"slices"

	"github.com/optbench/optbench/ir"
)

// phiLists holds the phis of a function until all its edges are known. Until
// then they are in no block, and their operands are in the order written.
type phiLists struct {
	phis   []pendingPhi
	blocks []ir.Block // the labels of all their entries

	firstEdge []uint32 // by block: its first unmatched edge, plus one
	nextEdge  []uint32
	order     []uint32
}

type pendingPhi struct {
	phi        ir.Value
	block      ir.Block
	start, end int // in blocks
}

func (l *phiLists) reset() { l.phis, l.blocks = l.phis[:0], l.blocks[:0] }

func (r *Reader) parsePhi() ir.Value {
	l, t := &r.phis, r.parseValueType()
	start := len(l.blocks)
	r.args = r.args[:0]
	for more := r.kind == '['; more; more = r.comma() {
		r.expect('[')
		r.args = append(r.args, r.parseValue(t))
		r.expect(',')
		l.blocks = append(l.blocks, r.parseBlockRef())
		r.expect(']')
	}
	phi := r.f.NewInst(ir.OpPhi, t, r.args...)
	l.phis = append(l.phis, pendingPhi{phi, r.block, start, len(l.blocks)})
	return phi
}

// placePhis puts the edges into each block in the order of its first phi, and
// the operands of the others in that order too.
func (r *Reader) placePhis() {
	l, f := &r.phis, r.f
	if len(l.phis) == 0 {
		return
	}
	l.firstEdge = append(l.firstEdge[:0], make([]uint32, f.NumBlocks())...)
	for i, p := range l.phis {
		labels := l.blocks[p.start:p.end]
		if slices.EqualFunc(labels, f.Preds(p.block), func(b ir.Block, e ir.Edge) bool { return b == e.Block }) {
			continue
		}
		order := r.matchEdges(p, labels)
		if i == 0 || l.phis[i-1].block != p.block {
			f.ReorderPreds(p.block, order)
			continue
		}
		r.args = append(r.args[:0], f.Args(p.phi)...)
		for written, edge := range order {
			f.SetArg(p.phi, int(edge), r.args[written])
		}
		f.SetPhiOrder(p.phi, order)
	}
	for _, p := range slices.Backward(l.phis) {
		f.Prepend(p.block, p.phi)
	}
}

// matchEdges returns, for each entry of a phi, the edge that it belongs to.
func (r *Reader) matchEdges(p pendingPhi, labels []ir.Block) []uint32 {
	l, preds := &r.phis, r.f.Preds(p.block)
	if len(labels) != len(preds) {
		r.failAt(r.startOf(p.phi), "the phi has %d entries, but %d edges lead to its block", len(labels), len(preds))
	}
	l.nextEdge, l.order = append(l.nextEdge[:0], make([]uint32, len(preds))...), l.order[:0]
	for i, e := range slices.Backward(preds) {
		l.nextEdge[i], l.firstEdge[e.Block] = l.firstEdge[e.Block], uint32(i+1)
	}
	for i, b := range labels {
		edge := l.firstEdge[b]
		if edge == 0 {
			r.failAt(r.startOf(p.phi), "entry %d of the phi names a block with no edge, or no further edge, to this one", i+1)
		}
		l.order, l.firstEdge[b] = append(l.order, edge-1), l.nextEdge[edge-1]
	}
	return l.order
}
