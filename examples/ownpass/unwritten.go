package main

import (
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
	"github.com/optbench/optbench/passes/pass"
)

const madeConstant pass.Rewrite = 0

var unwritten = pass.Info{
	Name:     "unwritten",
	Summary:  "Make a constant of an internal variable that is only loaded",
	Rewrites: []string{madeConstant: "constant"},
	Scope:    pass.ModuleScope,
	New:      func() pass.Pass { return pass.Func(findUnwritten) },
}

func findUnwritten(c *pass.Context) {
	m := c.Module
	graph, mayChange := analysis.NewCallGraph(m), map[ir.Global]bool{}
	for g, info := range m.Globals() {
		if info.Body != nil {
			noteUses(info.Body, mayChange)
			continue
		}
		for _, r := range graph.References(g) { // whoever loads this address may store through it
			mayChange[r.To] = true
		}
	}
	for g, info := range m.Globals() {
		isOwn := info.Kind == ir.GlobalVar && info.Linkage.IsLocal() && !info.ExternallyInitialized && info.Section == ""
		if isOwn && !info.Constant && !mayChange[g] {
			info.Constant = true
			c.Count(madeConstant)
		}
	}
}

func noteUses(f *ir.Func, mayChange map[ir.Global]bool) {
	for b := range f.Blocks() {
		for v := range f.Insts(b) {
			if f.Op(v) == ir.OpLoad && !f.IsOrdered(v) {
				continue
			}
			for _, arg := range f.Args(v) {
				for g := range f.GlobalsIn(arg) {
					mayChange[g] = true
				}
			}
		}
	}
}
