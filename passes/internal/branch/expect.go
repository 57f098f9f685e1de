package branch

import (
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/fold"
	"github.com/optbench/optbench/passes/match"
	"github.com/optbench/optbench/passes/pass"
)

const weighedBranch pass.Rewrite = 0

// Expect keeps the hint of an llvm.expect, which combine would drop, as the weights of the branch that tests it.
var Expect = pass.Info{
	Name:     "expect",
	Summary:  "Turn llvm.expect into branch weights, for the inliner and the code generator",
	Rewrites: []string{weighedBranch: "weights"},
	New:      func() pass.Pass { return pass.Func(weighBranches) },
}

// likelyWeight is the one that LLVM gives, against 1.
const likelyWeight = 2000

func weighBranches(c *pass.Context) {
	f := c.Func
	for b := range f.Blocks() {
		outcome := expected(f, match.Condition(f, b), 0)
		if _, weighed := f.Weights(b); f.Op(outcome) != ir.OpInt || weighed {
			continue
		}
		weights := [2]uint64{1, 1}
		weights[1-f.Bits(outcome)] = likelyWeight
		f.SetWeights(b, weights)
		c.Count(weighedBranch)
	}
}

// expected returns the constant that v is if a hint comes true, or 0.
func expected(f *ir.Func, v ir.Value, depth int) ir.Value {
	var room [2]ir.Value
	switch op := f.Op(v); {
	case f.Intrinsic(v) == ir.Expect:
		return f.Arg(v, 1)
	case depth == maxEvalDepth || (op != ir.OpICmp && op != ir.OpXor && !op.IsCast()):
		return 0
	}
	args := append(room[:0], f.Args(v)...)
	args[0] = expected(f, args[0], depth+1)
	return fold.Inst(f, v, args)
}
