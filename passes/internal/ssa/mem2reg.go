package ssa

import (
	"slices"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/construct"
	"github.com/optbench/optbench/passes/pass"
)

const (
	promotedSlot pass.Rewrite = iota
	insertedPhi
)

// Mem2Reg turns stack slots into SSA values: see package construct.
var Mem2Reg = pass.Info{
	Name:     "mem2reg",
	Summary:  "Turn allocas that are only loaded and stored into SSA values",
	Rewrites: []string{promotedSlot: "promote", insertedPhi: "insert-phi"},
	New:      func() pass.Pass { return new(mem2reg) },
}

// maxPromotionRounds bounds how many levels of slots that hold the addresses of slots are undone.
const maxPromotionRounds = 4

type mem2reg struct{ allocas []ir.Value }

func (p *mem2reg) Run(c *pass.Context) {
	f := c.Func
	p.allocas = p.allocas[:0]
	for b := range f.Blocks() {
		for v := range f.Insts(b) {
			if f.Op(v) == ir.OpAlloca {
				p.allocas = append(p.allocas, v)
			}
		}
	}
	// Once the slot that held its address is gone, another slot may no longer escape.
	for range maxPromotionRounds {
		slots, phis := pass.Shared[construct.Promoter](c).Promote(f, c.Analyses, p.allocas)
		if slots == 0 {
			return
		}
		c.Add(promotedSlot, slots)
		c.Add(insertedPhi, phis)
		p.allocas = slices.DeleteFunc(p.allocas, func(v ir.Value) bool { return f.Op(v) == ir.OpErased })
	}
}
