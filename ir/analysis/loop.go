package analysis

import (
	"iter"

	"github.com/optbench/optbench/ir"
)

// A Loop is one natural loop. Its blocks are those that it had when the loops
// were found; its edges are read from the function as it is now.
type Loop struct {
	Header ir.Block

	// Blocks begins with the header. Each comes before its successors, except over an edge
	// that closes a cycle, and those of an inner loop stand together. It must not be modified.
	Blocks []ir.Block

	// Height is how deep loops nest inside it: 0 for an innermost loop. A pass that reads
	// all the blocks of each loop stays linear only if it leaves the high ones alone.
	Height int

	f     *ir.Func
	loops *Loops
}

// Contains reports whether b is in the loop, or in a loop inside it.
func (l Loop) Contains(b ir.Block) bool { return l.loops.Contains(l.Header, b) }

// Defines reports whether v is an instruction of the loop. Any other value is the same on every trip.
func (l Loop) Defines(v ir.Value) bool { return l.Contains(l.f.BlockOf(v)) }

// OwnBlocks yields the blocks that are in no inner loop, in time that does not depend on those loops.
func (l Loop) OwnBlocks() iter.Seq[ir.Block] {
	return func(yield func(ir.Block) bool) {
		for i := 0; i < len(l.Blocks); {
			if b := l.Blocks[i]; i > 0 && l.loops.IsHeader(b) {
				i += int(l.loops.blocks[b].count)
			} else if i++; !yield(b) {
				return
			}
		}
	}
}

// Edges returns the indices among the header's predecessors, and so among the
// operands of its phis, of the way in and the way back, if there is one of each.
func (l Loop) Edges() (entry, back int, ok bool) {
	preds := l.f.Preds(l.Header)
	if len(preds) != 2 || l.Contains(preds[0].Block) == l.Contains(preds[1].Block) {
		return 0, 0, false
	}
	if l.Contains(preds[0].Block) {
		return 1, 0, true
	}
	return 0, 1, true
}

// Preheader returns the block from which alone the loop is entered, if that does nothing else at its end, or 0.
func (l Loop) Preheader() (preheader ir.Block) {
	for _, e := range l.f.Preds(l.Header) {
		if l.Contains(e.Block) {
			continue
		}
		if preheader != 0 || l.f.Op(l.f.Last(e.Block)) != ir.OpBr {
			return 0
		}
		preheader = e.Block
	}
	return preheader
}

// Latches yields the block of each edge back to the header.
func (l Loop) Latches() iter.Seq[ir.Block] {
	return func(yield func(ir.Block) bool) {
		for _, e := range l.f.Preds(l.Header) {
			if l.Contains(e.Block) && !yield(e.Block) {
				return
			}
		}
	}
}

// Latch returns the block of the only edge back to the header, or 0 if there are several.
func (l Loop) Latch() (latch ir.Block) {
	for b := range l.Latches() {
		if latch != 0 {
			return 0
		}
		latch = b
	}
	return latch
}

// Exits yields each edge that leaves the loop: the block that it comes from, and the one that it leads to.
func (l Loop) Exits() iter.Seq2[ir.Block, ir.Block] {
	return func(yield func(from, to ir.Block) bool) {
		for _, b := range l.Blocks {
			for _, e := range l.f.Succs(b) {
				if !l.Contains(e.Block) && !yield(b, e.Block) {
					return
				}
			}
		}
	}
}

// Exit returns which successor leaves the loop, if b ends in a branch between staying and leaving.
func (l Loop) Exit(b ir.Block) (succ int, ok bool) {
	f := l.f
	if f.Op(f.Last(b)) != ir.OpCondBr || l.Contains(f.Succ(b, 0)) == l.Contains(f.Succ(b, 1)) {
		return 0, false
	}
	if l.Contains(f.Succ(b, 0)) {
		return 1, true
	}
	return 0, true
}
