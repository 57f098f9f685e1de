package ssa

import (
	"github.com/optbench/optbench/passes/edit"
	"github.com/optbench/optbench/passes/pass"
)

const webPhi pass.Rewrite = 0

// PhiWebs removes phis that only pass one value around: see [edit.PhiWebs].
var PhiWebs = pass.Info{
	Name:     "phi-webs",
	Summary:  "Replace webs and cycles of phis that carry one value by that value",
	Rewrites: []string{webPhi: "web-phi"},
	New:      func() pass.Pass { return pass.Func(phiWebs) },
}

func phiWebs(c *pass.Context) { c.Add(webPhi, pass.Shared[edit.PhiWebs](c).Remove(c.Func)) }
