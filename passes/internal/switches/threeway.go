package switches

import (
	"slices"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/edit"
	"github.com/optbench/optbench/passes/match"
	"github.com/optbench/optbench/passes/pass"
)

const (
	switchOnOrder pass.Rewrite = iota
	testOfOrders
)

// ThreeWay brings the result of llvm.scmp or llvm.ucmp together with what tests it, so that combine can leave a plain
// comparison. Inlining an ordering of Rust or C++ leaves many, and each takes four instructions to compute.
var ThreeWay = pass.Info{
	Name:     "three-way",
	Summary:  "Test the operands of a three-way comparison, where a switch or a phi hid it from its test",
	Rewrites: []string{switchOnOrder: "switch-on-order", testOfOrders: "test-of-phi"},
	New:      func() pass.Pass { return pass.Func(simplifyOrders) },
}

func simplifyOrders(c *pass.Context) {
	f := c.Func
	for b := range f.Blocks() {
		for phi := range f.Phis(b) {
			if testInputs(f, phi) {
				c.Count(testOfOrders)
			}
		}
		if term := f.Last(b); f.Op(term) == ir.OpSwitch && isOrder(f, f.Arg(term, 0)) {
			branchOnOrder(f, b)
			c.Count(switchOnOrder)
		}
	}
}

func isOrder(f *ir.Func, v ir.Value) bool {
	return (f.Intrinsic(v) == ir.SCmp || f.Intrinsic(v) == ir.UCmp) && f.Type(v).IsInt() && f.Type(v).Bits() <= 64
}

// testInputs turns "phi(order, ...) p K" into a phi of tests, if nothing else uses the phi.
func testInputs(f *ir.Func, phi ir.Value) bool {
	test := f.FirstUser(phi)
	pred, x, k, _ := match.Compare(f, test)
	if x != phi || !f.IsConst(k) || !f.HasOneUse(phi) || !slices.ContainsFunc(f.Args(phi), func(v ir.Value) bool { return isOrder(f, v) }) {
		return false
	}
	preds := f.Preds(f.BlockOf(phi))
	if slices.ContainsFunc(preds, func(e ir.Edge) bool { return !edit.IsPlainBranch(f, e.Block) }) {
		return false
	}
	tests := f.NewPhi(f.BlockOf(phi), ir.I1)
	for i, e := range preds {
		f.SetArg(tests, i, f.Before(f.Last(e.Block)).Cmp(pred, f.Arg(phi, i), k))
	}
	f.Replace(test, tests)
	f.Erase(phi)
	return true
}

// branchOnOrder replaces the switch that ends b by a test for less, and one for equal.
func branchOnOrder(f *ir.Func, b ir.Block) {
	order := f.Arg(f.Last(b), 0)
	outcome := func(n int64) ir.Value { return f.Int(f.Type(order), n) }
	edge := func(n int64) ir.Edge { return f.Succs(b)[edit.TakenSucc(f, b, outcome(n))] }
	branch := func(from ir.Block, n int64, otherwise ir.Block) {
		at := f.AtEnd(from)
		at.CondBr(at.Cmp(ir.EQ, order, outcome(n)), edge(n).Block, otherwise)
		edit.CopyIncoming(f, f.Succs(from)[0], edge(n))
	}
	greater := f.NewBlockAfter(b)
	f.AtEnd(greater).Br(edge(1).Block)
	edit.CopyIncoming(f, f.Succs(greater)[0], edge(1))
	notLess := f.NewBlockAfter(b)
	branch(notLess, 0, greater)
	first := f.NewBlockAfter(b)
	branch(first, -1, notLess)
	f.RedirectEdge(b, 0, first)
	f.KeepOnlySucc(b, 0)
}
