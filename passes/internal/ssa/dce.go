// Package ssa holds the passes that work on SSA values alone: they build the
// form, propagate and number values, and remove the unused ones.
package ssa

import (
	"github.com/optbench/optbench/passes/edit"
	"github.com/optbench/optbench/passes/pass"
)

const deadInstruction pass.Rewrite = 0

// DCE is dead code elimination by mark and sweep: see [edit.Sweeper.Sweep].
var DCE = pass.Info{
	Name:     "dce",
	Summary:  "Remove instructions that nothing with an effect needs, dead cycles included",
	Rewrites: []string{deadInstruction: "dead-instruction"},
	New:      func() pass.Pass { return pass.Func(dce) },
}

func dce(c *pass.Context) { c.Add(deadInstruction, pass.Shared[edit.Sweeper](c).Sweep(c.Func)) }
