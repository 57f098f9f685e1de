// Package optimised tells IR that has been through LLVM's optimiser from what a front end wrote.
//
// Such a corpus is an easy mistake, since `clang -O2 -S -emit-llvm` makes one, and it leaves
// passes little to do. The test is for marks that LLVM's passes add and front ends do not.
// It does not count stack slots, of which a front end that builds SSA itself has few.
package optimised

import "github.com/optbench/optbench/ir"

// Marked reports whether a function bears a mark of the optimiser.
func Marked(f *ir.Func) bool {
	inferred := f.Attrs().Has(ir.NoSync) || f.Attrs().Has(ir.NoFree)
	return inferred || f.Module.GlobalInfo(f.Global).UnnamedAddr == "local_unnamed_addr" || hasInferredTailCall(f)
}

// hasInferredTailCall passes over the thunks of C++, whose tail call clang writes beside a slot for `this`.
func hasInferredTailCall(f *ir.Func) bool {
	found := false
	for b := range f.Blocks() {
		for v := range f.Insts(b) {
			if f.Op(v) == ir.OpAlloca {
				return false
			}
			found = found || (f.Op(v) == ir.OpCall && f.Has(v, ir.Tail))
		}
	}
	return found
}

// Likely reports whether a corpus looks optimised, given how many of its functions are [Marked].
// A few functions are no corpus, and are often written by hand with just such attributes.
func Likely(marked, functions int) bool {
	const fewest = 5
	return marked >= fewest && 3*marked >= functions
}
