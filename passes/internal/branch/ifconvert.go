package branch

import (
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/edit"
	"github.com/optbench/optbench/passes/pass"
)

const (
	convertDiamond pass.Rewrite = iota
	convertTriangle
)

const convertBudget = 0

// IfConvert runs both arms of a small branch, and picks between their results with selects.
var IfConvert = pass.Info{
	Name:    "if-convert",
	Summary: "Turn small diamonds and triangles into selects",
	Options: []pass.Option{
		convertBudget: {Name: "budget", Summary: "Most instructions and selects that replace one branch", Default: 6, Max: 64},
	},
	Rewrites: []string{convertDiamond: "diamond", convertTriangle: "triangle"},
	New:      func() pass.Pass { return pass.Func(ifConvert) },
}

// ifConvert goes forwards, so that a join is fused into its head before it has
// grown. A head that is left straight may complete an arm of the branch above it.
func ifConvert(c *pass.Context) {
	f := c.Func
	if keepsBranches(f) {
		return
	}
	for _, b := range reachable(c) {
		for f.HasBlock(b) && convert(c, b) {
			if f.Op(f.Last(b)) == ir.OpBr && edit.IsPrivate(f, b) {
				b = f.Preds(b)[0].Block
			}
		}
	}
}

// A fork is a branch whose two ways meet again at once.
type fork struct {
	arms [2]ir.Block // 0 where the branch goes straight to the join
	ends [2]ir.Edge  // into the join
}

func findFork(f *ir.Func, head ir.Block) (k fork, ok bool) {
	if f.Op(f.Last(head)) != ir.OpCondBr {
		return k, false
	}
	for i, e := range f.Succs(head) {
		if k.ends[i] = e; edit.IsPrivate(f, e.Block) && f.Op(f.Last(e.Block)) == ir.OpBr {
			k.arms[i], k.ends[i] = e.Block, f.Succs(e.Block)[0]
		}
	}
	return k, k.ends[0].Block == k.ends[1].Block && k.arms != [2]ir.Block{}
}

// pays reports whether the fork is within the budget, and leaves no more instructions.
func (k fork) pays(f *ir.Func, budget int) bool {
	join, jumps, selects := k.ends[0].Block, 0, 0
	for _, arm := range k.arms {
		if arm != 0 {
			budget -= speculationCost(f, arm, budget)
			jumps++
		}
	}
	if budget < 0 {
		return false
	}
	for phi := range f.Phis(join) {
		if incoming(f, phi, k.ends[0]) != incoming(f, phi, k.ends[1]) {
			if selects++; selects > budget || f.Type(phi).IsAggregate() {
				return false
			}
		}
	}
	return len(f.Preds(join)) == 2 || selects <= jumps
}

func convert(c *pass.Context, head ir.Block) bool {
	f := c.Func
	k, ok := findFork(f, head)
	if !ok || !k.pays(f, c.Option(convertBudget)) {
		return false
	}
	branch, join := f.Last(head), k.ends[0].Block
	for _, arm := range k.arms {
		if arm != 0 {
			speculate(f, arm, branch)
		}
	}
	for phi := range f.Phis(join) {
		chosen := choose(f.Before(branch), f.Arg(branch, 0), incoming(f, phi, k.ends[0]), incoming(f, phi, k.ends[1]))
		f.SetArg(phi, int(k.ends[0].Index), chosen)
	}
	f.KeepOnlySucc(head, 0)
	if k.arms[1] != 0 {
		f.EraseBlock(k.arms[1])
	}
	if k.arms[0] != 0 {
		f.MergeSucc(head)
	}
	if edit.IsPrivate(f, join) {
		f.MergeSucc(head)
	}
	if k.arms[0] != 0 && k.arms[1] != 0 {
		c.Count(convertDiamond)
	} else {
		c.Count(convertTriangle)
	}
	return true
}

// choose returns condition ? x : y. An undef arm must stay, since the other may be poison.
func choose(b ir.Builder, condition, x, y ir.Value) ir.Value {
	switch f := b.Func; {
	case x == y, f.Op(y) == ir.OpPoison:
		return x
	case f.Op(x) == ir.OpPoison:
		return y
	case x == f.Bool(true) && y == f.Bool(false):
		return condition
	}
	return b.Select(condition, x, y)
}
