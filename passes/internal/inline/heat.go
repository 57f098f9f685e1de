package inline

import (
	"slices"

	"github.com/optbench/optbench/internal/reuse"
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
)

// A heat is a guess at how often a block runs.
type heat uint8

const (
	unreached heat = iota
	dying          // it is bound for a call that does not return
	cold           // only an exception or an unlikely branch leads to it
	ordinary
	looping
)

// within returns the heat of a callee's block, once that is inlined at a call with the heat h.
func (h heat) within(block heat) heat {
	if min(h, block) < ordinary {
		return min(h, block)
	}
	return max(h, block)
}

// findHeats returns those of f by block, in the memory of heats.
func findHeats(heats []heat, f *ir.Func, analyses *analysis.Cache) []heat {
	heats = reuse.Zeroed(heats, f.NumBlocks())
	order, loops := analyses.Dominators(f).ReversePostorder(), analyses.Loops(f)
	isWarm := func(e ir.Edge) bool { return heats[e.Block] >= ordinary && !f.IsUnlikely(e.Block, int(e.Index)) }
	for _, b := range order {
		switch {
		case b != f.Entry() && (f.IsPadBlock(b) || !slices.ContainsFunc(f.Preds(b), isWarm)):
			heats[b] = cold
		case loops.Depth(b) > 0:
			heats[b] = looping
		default:
			heats[b] = ordinary
		}
	}
	goesOn := func(e ir.Edge) bool { return heats[e.Block] != dying }
	for _, b := range slices.Backward(order) {
		op, succs := f.Op(f.Last(b)), f.Succs(b)
		if op == ir.OpInvoke {
			succs = succs[:1]
		}
		if op == ir.OpUnreachable || (len(succs) > 0 && !slices.ContainsFunc(succs, goesOn)) {
			heats[b] = dying
		}
	}
	if heats[f.Entry()] == dying { // such as a main that ends in exit: only its last blocks are rare
		for _, b := range order {
			if heats[b] == dying && len(f.Succs(b)) > 0 {
				heats[b] = ordinary
			}
		}
	}
	return heats
}
