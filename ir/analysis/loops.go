package analysis

import (
	"slices"

	"github.com/optbench/optbench/internal/reuse"
	"github.com/optbench/optbench/ir"
)

// Loops is the forest of natural loops. A loop is named by its header, which
// dominates it. A cycle with several entries is no loop.
type Loops struct {
	blocks []loopBlock
	work   []ir.Block
}

type loopBlock struct {
	header      ir.Block // of the innermost loop that holds the block
	parent      ir.Block // of a header: the loop around its own
	outermost   ir.Block // while building: a shortcut up the parents
	depth       int32
	enter, size int32 // of a header: its interval in a preorder of the forest
	next        int32 // while building: the next free number in that interval
}

// compute finds inner loops first, each by walking back from its latches, and
// steps over a loop already found in one go.
func (l *Loops) compute(f *ir.Func, dom *Dominators) {
	l.blocks = reuse.Zeroed(l.blocks, f.NumBlocks())
	for _, header := range slices.Backward(dom.ReversePostorder()) {
		work := l.work[:0]
		for _, e := range f.Preds(header) {
			if dom.Reachable(e.Block) && dom.Dominates(header, e.Block) {
				work = append(work, e.Block)
			}
		}
		if len(work) > 0 {
			l.blocks[header].header, l.blocks[header].size = header, 1
		}
		for len(work) > 0 {
			b := l.representative(work[len(work)-1])
			if work = work[:len(work)-1]; b == header || !dom.Reachable(b) {
				continue
			}
			l.adopt(header, b)
			for _, e := range f.Preds(b) {
				work = append(work, e.Block)
			}
		}
		l.work = work
	}
	l.number(dom)
}

// representative returns the header of the outermost loop found around b so far, or b.
func (l *Loops) representative(b ir.Block) ir.Block {
	top := b
	for l.blocks[top].outermost != 0 {
		top = l.blocks[top].outermost
	}
	for b != top {
		b, l.blocks[b].outermost = l.blocks[b].outermost, top
	}
	return top
}

func (l *Loops) adopt(header, b ir.Block) {
	info := &l.blocks[b]
	info.outermost = header
	if l.IsHeader(b) {
		info.parent = header
		l.blocks[header].size += info.size
	} else {
		info.header = header
	}
}

func (l *Loops) number(dom *Dominators) {
	for _, b := range dom.ReversePostorder() {
		if l.IsHeader(b) {
			loop := &l.blocks[b]
			parent := &l.blocks[loop.parent]
			loop.depth, loop.enter, loop.next = parent.depth+1, parent.next, parent.next+1
			parent.next += loop.size
		}
	}
}

// Header returns the innermost loop that holds b, or 0.
func (l *Loops) Header(b ir.Block) ir.Block { return l.blocks[b].header }

// IsHeader reports whether b is the header of a loop.
func (l *Loops) IsHeader(b ir.Block) bool { return l.blocks[b].header == b }

// Parent returns the loop around the loop with this header, or 0.
func (l *Loops) Parent(header ir.Block) ir.Block { return l.blocks[header].parent }

// Depth returns the number of loops that hold b.
func (l *Loops) Depth(b ir.Block) int { return int(l.blocks[l.Header(b)].depth) }

// Contains reports, in constant time, whether the loop with this header holds b.
func (l *Loops) Contains(header, b ir.Block) bool {
	loop, inner := &l.blocks[header], l.Header(b)
	return inner != 0 && uint32(l.blocks[inner].enter-loop.enter) < uint32(loop.size)
}
