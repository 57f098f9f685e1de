package main

import (
	"slices"

	"github.com/optbench/optbench/passes/pass"
)

const hoisted pass.Rewrite = 0

var hoist = pass.Info{
	Name:     "hoist",
	Summary:  "Compute before a loop what is the same on every trip",
	Rewrites: []string{hoisted: "hoist"},
	New:      func() pass.Pass { return pass.Func(hoistInvariants) },
}

func hoistInvariants(c *pass.Context) {
	f := c.Func
	for loop := range c.Loops().InnermostFirst() {
		preheader := loop.Preheader()
		if preheader == 0 {
			continue // loop-form makes one
		}
		for b := range loop.OwnBlocks() {
			for v := range f.Insts(b) {
				if f.IsSpeculatable(v) && !slices.ContainsFunc(f.Args(v), loop.Defines) {
					f.InsertBefore(v, f.Last(preheader))
					c.Count(hoisted)
				}
			}
		}
	}
}
