package edit

import "github.com/optbench/optbench/ir"

// FuseChains joins each straight chain of blocks into its first, and returns
// the number of blocks that went. Starting at the first moves each instruction once.
func FuseChains(f *ir.Func) (fused int) {
	for b := range f.Blocks() {
		if preds := f.Preds(b); len(preds) == 1 && canFuse(f, preds[0].Block) {
			continue
		}
		for ; canFuse(f, b); fused++ {
			f.MergeSucc(b)
		}
	}
	return fused
}

// canFuse accepts only a plain jump, so a chain never leaves its exception region.
func canFuse(f *ir.Func, b ir.Block) bool {
	if f.Op(f.Last(b)) != ir.OpBr {
		return false
	}
	succ := f.Succ(b, 0)
	return succ != b && len(f.Preds(succ)) == 1 && !f.AddressTaken(succ)
}
