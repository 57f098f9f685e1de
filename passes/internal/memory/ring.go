package memory

import (
	"slices"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
)

// maxLoopBlocks is the longest ring of blocks that memop looks at.
const maxLoopBlocks = 8

// A ring is a loop with one way in, one way round and one way out.
type ring struct {
	analysis.Loop
	exiting ir.Block
	exit    int // which of its successors leaves
}

// asRing reports whether a loop is a ring.
func asRing(f *ir.Func, loop analysis.Loop) (r ring, ok bool) {
	if _, _, ok := loop.Edges(); !ok || len(loop.Blocks) > maxLoopBlocks {
		return r, false
	}
	r.Loop = loop
	for _, b := range loop.Blocks {
		if exit, leaves := loop.Exit(b); leaves && r.exiting == 0 {
			r.exiting, r.exit = b, exit
		} else if f.Op(f.Last(b)) != ir.OpBr {
			return r, false
		}
	}
	return r, r.exiting != 0 && loop.Height == 0
}

// followsTest reports whether the last trip leaves before it comes to b.
func (r ring) followsTest(b ir.Block) bool {
	return slices.Index(r.Blocks, b) > slices.Index(r.Blocks, r.exiting)
}
