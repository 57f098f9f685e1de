// Package flow holds the passes that change the control-flow graph.
package flow

import (
	"github.com/optbench/optbench/passes/edit"
	"github.com/optbench/optbench/passes/pass"
)

const deadBlock pass.Rewrite = 0

// DeadBlocks removes the blocks that no path from the entry reaches.
var DeadBlocks = pass.Info{
	Name:     "dead-blocks",
	Summary:  "Remove unreachable blocks and their phi inputs",
	Rewrites: []string{deadBlock: "dead-block"},
	New:      func() pass.Pass { return pass.Func(deadBlocks) },
}

func deadBlocks(c *pass.Context) {
	c.Add(deadBlock, pass.Shared[edit.Sweeper](c).RemoveUnreachable(c.Func))
}
