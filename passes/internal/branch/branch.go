// Package branch holds the passes that trade branches for something cheaper:
// a jump that is known in advance, a select, or one copy of what several
// paths share.
//
// They leave empty blocks and needless phis behind for cleanup, which should follow them.
package branch

import (
	"slices"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/edit"
	"github.com/optbench/optbench/passes/pass"
)

// reachable returns the blocks that the entry reaches, in reverse postorder.
func reachable(c *pass.Context) []ir.Block {
	return pass.Shared[edit.Walk](c).ReversePostorder(c.Func)
}

// maxLookAhead bounds the instructions that are read to tell what a block is bound to do.
const maxLookAhead = 32

// goldenRatio spreads the bits of a hash key.
const goldenRatio = 0x9E3779B97F4A7C15

func isChoice(op ir.Op) bool { return op == ir.OpCondBr || op == ir.OpSwitch }

// sameOperation reports whether v can stand for w, given equal operands, once
// [ir.Func.Intersect] has dropped what only one of them promises.
func sameOperation(f *ir.Func, v, w ir.Value) bool {
	const promises = ir.PoisonFlags | ir.FastMath | ir.Tail
	return f.Shape(v) == f.Shape(w) && (f.Flags(v)^f.Flags(w))&^promises == 0
}

func identical(f *ir.Func, v, w ir.Value) bool {
	return sameOperation(f, v, w) && slices.Equal(f.Args(v), f.Args(w))
}

// keepsBranches reports whether f is built for a fuzzer, which steers by the branches that are taken.
func keepsBranches(f *ir.Func) bool {
	return f.Attrs().Lists("optforfuzzing")
}

// slowCost is the cost of an instruction that takes many cycles; most cost 1.
const slowCost = 4

// speculationCost returns the cost of running the body of b where it would not
// have run, or more than limit if that is unsafe or costs more.
func speculationCost(f *ir.Func, b ir.Block, limit int) (cost int) {
	for v := f.First(b); v != f.Last(b) && cost <= limit; v = f.Next(v) {
		switch op := f.Op(v); {
		case !f.IsSpeculatable(v):
			return limit + 1
		case ir.OpUDiv <= op && op <= ir.OpSRem, op == ir.OpFDiv, op == ir.OpFRem, op == ir.OpCall && !f.Type(v).IsInt():
			cost += slowCost
		default:
			cost++
		}
	}
	return cost
}

// speculate moves the body of b before the instruction at. Flags may stay,
// since the result is still used only where they held. Metadata goes, since
// some of it turns poison into undefined behaviour.
func speculate(f *ir.Func, b ir.Block, at ir.Value) {
	for v := f.First(b); v != f.Last(b); v = f.First(b) {
		f.InsertBefore(v, at)
		f.SetAttachmentSet(v, 0)
	}
}

// incoming returns what v is when control comes over the edge e, seen from its source.
func incoming(f *ir.Func, v ir.Value, e ir.Edge) ir.Value {
	if f.Op(v) == ir.OpPhi && f.BlockOf(v) == e.Block {
		return f.Arg(v, int(e.Index))
	}
	return v
}
