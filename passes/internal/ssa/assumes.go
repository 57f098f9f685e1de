package ssa

import (
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/edit"
	"github.com/optbench/optbench/passes/pass"
)

const droppedAssume pass.Rewrite = 0

// DropAssumes is for the end of a pipeline. An assume is a use of its
// condition, and so keeps alive instructions that make no code.
var DropAssumes = pass.Info{
	Name:     "drop-assumes",
	Summary:  "Remove assumes, and the instructions that only they need",
	Rewrites: []string{droppedAssume: "assume"},
	New:      func() pass.Pass { return pass.Func(dropAssumes) },
}

func dropAssumes(c *pass.Context) {
	f := c.Func
	for b := range f.Blocks() {
		for v := range f.Insts(b) {
			if f.Intrinsic(v) == ir.Assume {
				condition := f.Arg(v, 0)
				f.Erase(v)
				pass.Shared[edit.Sweeper](c).EraseIfDead(f, condition)
				c.Count(droppedAssume)
			}
		}
	}
}
