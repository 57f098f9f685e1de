package flow

import (
	"github.com/optbench/optbench/passes/edit"
	"github.com/optbench/optbench/passes/pass"
)

const fusedBlock pass.Rewrite = 0

// FuseBlocks joins straight chains of blocks.
var FuseBlocks = pass.Info{
	Name:     "fuse-blocks",
	Summary:  "Join a block to its only successor when it is that block's only predecessor",
	Rewrites: []string{fusedBlock: "fuse"},
	New:      func() pass.Pass { return pass.Func(fuseBlocks) },
}

func fuseBlocks(c *pass.Context) { c.Add(fusedBlock, edit.FuseChains(c.Func)) }
