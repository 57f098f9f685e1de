package ssa

import (
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/edit"
	"github.com/optbench/optbench/passes/pass"
)

const (
	propagatedCopy pass.Rewrite = iota
	trivialPhi
)

// CopyProp removes the instructions that only give a value another name. LLVM
// IR has no copy, so those are the casts, GEPs and selects that do nothing.
var CopyProp = pass.Info{
	Name:     "copy-prop",
	Summary:  "Replace copies, and phis of one value, by that value",
	Rewrites: []string{propagatedCopy: "copy", trivialPhi: "trivial-phi"},
	New:      func() pass.Pass { return new(copyProp) },
}

type copyProp struct{ phis []ir.Value }

func (p *copyProp) Run(c *pass.Context) {
	f := c.Func
	p.phis = p.phis[:0]
	for b := range f.Blocks() {
		for v := range f.Insts(b) {
			if f.Op(v) == ir.OpPhi {
				p.phis = append(p.phis, v)
			} else if source := copied(f, v); source != 0 {
				f.Replace(v, source)
				c.Count(propagatedCopy)
			}
		}
	}
	c.Add(trivialPhi, pass.Shared[edit.TrivialPhis](c).Remove(f, p.phis))
}

// copied returns the value that v is a copy of, or 0.
func copied(f *ir.Func, v ir.Value) ir.Value {
	switch args := f.Args(v); f.Op(v) {
	case ir.OpBitcast:
		if f.Type(args[0]) == f.Type(v) {
			return args[0]
		}
	case ir.OpSelect:
		if args[1] == args[2] {
			return args[1]
		}
	case ir.OpGEP:
		if offset, known := f.ConstantOffset(v); known && offset == 0 {
			return args[0]
		}
	}
	return 0
}
