package amd64

import (
	"slices"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/amd64/internal/x86"
)

// exceptions is what the function's exception table is made from.
type exceptions struct {
	pads  []ir.Block // of each invoke; its call's tag is one more than its index
	types []ir.Const // those that can be caught; a selector is one more than an index
}

func (e *exceptions) reset() { e.pads, e.types = e.pads[:0], e.types[:0] }

func (e *exceptions) typeID(c ir.Const) int64 {
	i := slices.Index(e.types, c)
	if i < 0 {
		i, e.types = len(e.types), append(e.types, c)
	}
	return int64(i + 1)
}

// invoke emits a call that ends its block, so that only what is live across
// the call reaches the landing pad.
func (s *selector) invoke(c *outgoing, call x86.Inst) {
	unwind := s.f.Succs(s.block)[1]
	s.sendPhis(unwind)
	s.exceptions.pads = append(s.exceptions.pads, unwind.Block)
	call.Imm = int32(len(s.exceptions.pads))
	s.emitCall(c, call)
	s.out.MayEnter(s.blocks[unwind.Block].label)
	s.startNext(s.out.NewLabel())
}

func (s *selector) landingPad(v ir.Value) {
	leaves := s.shapes.of(s.f.Type(v)).leaves
	if len(leaves) != 2 || leaves[0].kind != intLeaf || leaves[1].kind != intLeaf {
		unsupported("landing pad of an unusual type")
	}
	s.out.BeginMoves()
	s.bind(v, []part{s.takeFrom(x86.RAX, 8), s.takeFrom(x86.RDX, leaves[1].regSize())})
}
