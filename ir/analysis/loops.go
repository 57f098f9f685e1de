package analysis

import (
	"iter"
	"slices"

	"github.com/optbench/optbench/internal/reuse"
	"github.com/optbench/optbench/ir"
)

// Loops is the forest of natural loops. A loop is named by its header, which
// dominates it. A cycle with several entries is no loop.
type Loops struct {
	f       *ir.Func
	blocks  []loopBlock
	headers []ir.Block // each after those of the loops inside it
	layout  []ir.Block // the blocks of each loop are a run of these
	work    []ir.Block
}

type loopBlock struct {
	header      ir.Block // of the innermost loop that holds the block
	parent      ir.Block // of a header: the loop around its own
	outermost   ir.Block // while building: a shortcut up the parents
	depth       int32
	enter, size int32 // of a header: its interval in a preorder of the forest
	next        int32 // while building: the next free number in that interval

	// Of a header.
	start, count int32 // its run of the layout
	placed       int32 // while building: how much of that run is taken
	height       int32
}

// compute finds inner loops first, each by walking back from its latches, and
// steps over a loop already found in one go.
func (l *Loops) compute(f *ir.Func, dom *Dominators) {
	l.f, l.blocks, l.headers = f, reuse.Zeroed(l.blocks, f.NumBlocks()), l.headers[:0]
	for _, header := range slices.Backward(dom.ReversePostorder()) {
		work := l.work[:0]
		for _, e := range f.Preds(header) {
			if dom.Reachable(e.Block) && dom.Dominates(header, e.Block) {
				work = append(work, e.Block)
			}
		}
		if len(work) > 0 {
			l.blocks[header].header, l.blocks[header].size = header, 1
			l.blocks[header].count, l.headers = 1, append(l.headers, header)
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
	if len(l.headers) > 0 {
		l.number(dom)
	}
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
	info, loop := &l.blocks[b], &l.blocks[header]
	info.outermost = header
	if l.IsHeader(b) {
		info.parent = header
		loop.size += info.size
		loop.count += info.count
		loop.height = max(loop.height, info.height+1)
	} else {
		info.header = header
		loop.count++
	}
}

func (l *Loops) number(dom *Dominators) {
	l.layout = reuse.Zeroed(l.layout, len(dom.ReversePostorder()))
	for _, b := range dom.ReversePostorder() {
		if l.IsHeader(b) {
			loop := &l.blocks[b]
			parent := &l.blocks[loop.parent]
			loop.depth, loop.enter, loop.next = parent.depth+1, parent.next, parent.next+1
			loop.start = parent.start + parent.placed
			parent.next += loop.size
			parent.placed += loop.count
		}
		if header := l.Header(b); header != 0 {
			loop := &l.blocks[header]
			l.layout[loop.start+loop.placed] = b
			loop.placed++
		}
	}
}

// Count returns how many loops there are.
func (l *Loops) Count() int { return len(l.headers) }

// Loop returns the loop with this header.
func (l *Loops) Loop(header ir.Block) Loop {
	info := &l.blocks[header]
	return Loop{header, l.layout[info.start : info.start+info.count], int(info.height), l.f, l}
}

// InnermostFirst yields every loop, each after the loops inside it.
func (l *Loops) InnermostFirst() iter.Seq[Loop] {
	return func(yield func(Loop) bool) {
		for _, header := range l.headers {
			if !yield(l.Loop(header)) {
				return
			}
		}
	}
}

// Header returns the innermost loop that holds b, or 0. A block that is newer than the analysis is in none.
func (l *Loops) Header(b ir.Block) ir.Block {
	if int(b) >= len(l.blocks) {
		return 0
	}
	return l.blocks[b].header
}

// IsHeader reports whether b is the header of a loop.
func (l *Loops) IsHeader(b ir.Block) bool { return l.Header(b) == b }

// Parent returns the loop around the loop with this header, or 0.
func (l *Loops) Parent(header ir.Block) ir.Block { return l.blocks[header].parent }

// Depth returns the number of loops that hold b.
func (l *Loops) Depth(b ir.Block) int { return int(l.blocks[l.Header(b)].depth) }

// Contains reports, in constant time, whether the loop with this header holds b.
func (l *Loops) Contains(header, b ir.Block) bool {
	loop, inner := &l.blocks[header], l.Header(b)
	return inner != 0 && uint32(l.blocks[inner].enter-loop.enter) < uint32(loop.size)
}
