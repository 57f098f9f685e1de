package branch

import (
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/pass"
)

const copiedReturn pass.Rewrite = 0

// DupReturn copies a return into the blocks that jump to it. A return is no
// bigger than the jump, and needs no phi.
var DupReturn = pass.Info{
	Name:     "dup-return",
	Summary:  "Replace a jump to a block that only returns by the return",
	Rewrites: []string{copiedReturn: "copy-return"},
	New:      func() pass.Pass { return pass.Func(dupReturn) },
}

// dupReturn goes backwards, since a block that has become a return may be copied in turn.
func dupReturn(c *pass.Context) {
	f, order := c.Func, reachable(c)
	for i := len(order) - 1; i > 0; i-- {
		b := order[i]
		if !onlyReturns(f, b) {
			continue
		}
		for j := len(f.Preds(b)) - 1; j >= 0; j-- {
			if pred := f.Preds(b)[j].Block; f.Op(f.Last(pred)) == ir.OpBr {
				copyReturn(f, pred)
				c.Count(copiedReturn)
			}
		}
		if len(f.Preds(b)) == 0 {
			f.EraseBlock(b)
		}
	}
}

// onlyReturns lets b end lifetimes as well, which the return does anyway.
func onlyReturns(f *ir.Func, b ir.Block) bool {
	return f.Op(f.Last(b)) == ir.OpRet && skipMarkers(f, f.FirstNonPhi(b)) == f.Last(b)
}

// copyReturn ends b, which jumps to a block that only returns, with that return.
func copyReturn(f *ir.Func, b ir.Block) {
	e := f.Succs(b)[0]
	if ret := f.Last(e.Block); f.NumArgs(ret) == 0 {
		f.ReplaceTerminator(b, ir.OpRet)
	} else {
		f.ReplaceTerminator(b, ir.OpRet, incoming(f, f.Arg(ret, 0), e))
	}
	f.RemoveEdge(b, 0)
}
