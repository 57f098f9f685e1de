package flow

import (
	"strings"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/pass"
)

const mergedReturn pass.Rewrite = 0

// MergeReturns gives a function one exit. Paths that returned apart then meet,
// so that the passes for joins and diamonds apply to them. dup-return undoes it.
var MergeReturns = pass.Info{
	Name:     "merge-returns",
	Summary:  "Replace the returns by jumps to one block that returns",
	Rewrites: []string{mergedReturn: "merge-return"},
	New:      func() pass.Pass { return new(mergeReturns) },
}

type mergeReturns struct{ returning []ir.Block }

func (p *mergeReturns) Run(c *pass.Context) {
	f := c.Func
	p.returning = p.returning[:0]
	for b := range f.Blocks() {
		if f.Op(f.Last(b)) == ir.OpRet && !mustReturnAtOnce(f, f.Last(b)) {
			p.returning = append(p.returning, b)
		}
	}
	if len(p.returning) < 2 {
		return
	}
	exit := f.NewBlock()
	var result []ir.Value // its phi, unless the function returns nothing
	if f.ResultType() != ir.Void {
		result = []ir.Value{f.NewPhi(exit, f.ResultType())}
	}
	f.AtEnd(exit).Ret(result...)
	for _, b := range p.returning {
		edge := f.AddEdge(b, exit)
		for _, phi := range result {
			f.SetArg(phi, edge, f.Arg(f.Last(b), 0))
		}
		f.ReplaceTerminator(b, ir.OpBr)
		c.Count(mergedReturn)
	}
}

// mustReturnAtOnce reports whether ret follows a call that LLVM allows nothing else to follow.
func mustReturnAtOnce(f *ir.Func, ret ir.Value) bool {
	call := f.Prev(ret)
	if f.Op(call) == ir.OpBitcast {
		call = f.Prev(call)
	}
	return f.Op(call) == ir.OpCall &&
		(f.Has(call, ir.MustTail) || strings.HasPrefix(f.Module.GlobalInfo(f.GlobalOf(f.Callee(call))).Name, "llvm.experimental.deoptimize"))
}
