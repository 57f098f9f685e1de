// Package loop holds the passes over natural loops.
//
// They work on loops in normal form, which loop-form gives them, and leave the others alone.
// They leave empty blocks and phis of one value behind for cleanup.
package loop

import (
	"iter"
	"slices"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
	"github.com/optbench/optbench/passes/edit"
	"github.com/optbench/optbench/passes/pass"
)

const addedBlock pass.Rewrite = 0

// Form puts loops in normal form.
var Form = pass.Info{
	Name:     "loop-form",
	Summary:  "Give each loop a preheader, one latch and exit blocks of its own, as the loop passes need",
	Rewrites: []string{addedBlock: "new-block"},
	New: func() pass.Pass {
		return pass.Func(func(c *pass.Context) { c.Add(addedBlock, edit.NormalizeLoops(c.Func, c.Analyses)) })
	},
}

// maxHeight is how deep loops may nest inside one that is still optimised. So no block is read more often than that.
const maxHeight = 8

// A normal loop has a preheader and one latch.
type normal struct {
	analysis.Loop
	preheader, latch ir.Block
	entry, back      int // their edges into the header
}

// normalLoops yields the loops that are in normal form when their turn comes, innermost first.
func normalLoops(c *pass.Context) iter.Seq[normal] {
	return func(yield func(normal) bool) {
		for loop := range c.Loops().InnermostFirst() {
			if l, ok := asNormal(c.Func, loop); ok && loop.Height <= maxHeight && !yield(l) {
				return
			}
		}
	}
}

func asNormal(f *ir.Func, loop analysis.Loop) (normal, bool) {
	entry, back, ok := loop.Edges()
	if !ok || loop.Preheader() == 0 {
		return normal{}, false
	}
	return normal{loop, loop.Preheader(), f.Preds(loop.Header)[back].Block, entry, back}, true
}

// sizeOf returns the instructions of some blocks that are likely to make code.
func sizeOf(f *ir.Func, blocks []ir.Block) (size int) {
	for _, b := range blocks {
		for v := range f.Insts(b) {
			switch op := f.Op(v); {
			case op == ir.OpPhi, op == ir.OpBr, op == ir.OpTrunc, op == ir.OpGEP, op == ir.OpExtractValue, f.IsMarker(v):
			case op.IsCall() && f.Intrinsic(v) == ir.NotIntrinsic:
				size += f.NumArgs(v)
			default:
				size++
			}
		}
	}
	return size
}

func canClone(f *ir.Func, blocks []ir.Block) bool {
	return !slices.ContainsFunc(blocks, func(b ir.Block) bool { return !edit.CanClone(f, b) })
}
