package branch

import (
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/edit"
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
		if !onlyLeaves(f, b) {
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
			continue
		}
		for phi := range f.Phis(b) {
			if only := edit.OnlyInput(f, phi); only != 0 {
				f.Replace(phi, only)
			}
		}
	}
}

// onlyLeaves reports whether b only returns or resumes. It may end lifetimes
// as well, which leaving the function does anyway.
func onlyLeaves(f *ir.Func, b ir.Block) bool {
	if op := f.Op(f.Last(b)); op != ir.OpRet && op != ir.OpResume {
		return false
	}
	v := f.Prev(f.Last(b))
	for n := 0; n < maxLookAhead && f.IsMarker(v); n++ {
		v = f.Prev(v)
	}
	return v == 0 || f.Op(v) == ir.OpPhi
}

// copyReturn ends b, which jumps to a block that only leaves, in the same way.
func copyReturn(f *ir.Func, b ir.Block) {
	e := f.Succs(b)[0]
	if ret := f.Last(e.Block); f.NumArgs(ret) == 0 {
		f.ReplaceTerminator(b, ir.OpRet)
	} else {
		f.ReplaceTerminator(b, f.Op(ret), incoming(f, f.Arg(ret, 0), e))
	}
	f.RemoveEdge(b, 0)
}
