package branch

import (
	"slices"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/edit"
	"github.com/optbench/optbench/passes/pass"
)

const hoisted pass.Rewrite = 0

// HoistCommon moves what every arm of a branch begins with above the branch.
// It goes from the last block to the first, so an instruction can rise through nested branches.
var HoistCommon = pass.Info{
	Name:     "hoist-common",
	Summary:  "Move an instruction that every arm of a branch runs above the branch",
	Rewrites: []string{hoisted: "hoist"},
	New:      func() pass.Pass { return new(hoister) },
}

// hoistWindow is how many instructions of an arm another may pass on its way up.
const hoistWindow = 8

type hoister struct{ twins []ir.Value }

func (p *hoister) Run(c *pass.Context) {
	f := c.Func
	for _, b := range slices.Backward(reachable(c)) {
		shared := func(e ir.Edge) bool { return !edit.IsPrivate(f, e.Block) }
		if isChoice(f.Op(f.Last(b))) && len(f.Succs(b)) > 1 && !slices.ContainsFunc(f.Succs(b), shared) {
			c.Add(hoisted, p.hoistInto(f, b))
		}
	}
}

func (p *hoister) hoistInto(f *ir.Func, b ir.Block) (moved int) {
	passed := 0
	for v := range f.Insts(f.Succ(b, 0)) {
		if !p.findTwins(f, b, v) {
			if passed++; passed > hoistWindow || isBarrier(f, v) {
				break
			}
			continue
		}
		f.InsertBefore(v, f.Last(b))
		for _, twin := range p.twins {
			f.Intersect(v, twin)
			f.Replace(twin, v)
		}
		moved++
	}
	return moved
}

// findTwins reports whether every other arm of b has a copy of v, and all can rise.
// Equal operands in two arms are defined above both.
func (p *hoister) findTwins(f *ir.Func, b ir.Block, v ir.Value) bool {
	if op := f.Op(v); op == ir.OpPhi || op.IsTerminator() {
		return false
	}
	p.twins = p.twins[:0]
	for _, e := range f.Succs(b)[1:] {
		twin := f.First(e.Block)
		for passed := 0; !identical(f, v, twin); passed++ {
			if passed == hoistWindow || isBarrier(f, twin) {
				return false
			}
			twin = f.Next(twin)
		}
		if !canRise(f, twin) {
			return false
		}
		p.twins = append(p.twins, twin)
	}
	return canRise(f, v)
}

// isBarrier reports whether the search stops at v. A value that rose past a
// call would need a register or a stack slot throughout it.
func isBarrier(f *ir.Func, v ir.Value) bool {
	return f.Op(v).IsTerminator() || f.Op(v).IsCall() && !f.IsMarker(v)
}

// canRise reports whether v may run before all that precedes it in its block.
func canRise(f *ir.Func, v ir.Value) bool {
	if f.IsPinned(v) {
		return false
	}
	if f.IsSpeculatable(v) {
		return true
	}
	onlyReads := !f.MayWrite(v) && f.AlwaysContinues(v)
	for earlier := f.Prev(v); earlier != 0; earlier = f.Prev(earlier) {
		if !f.AlwaysContinues(earlier) || f.MayWrite(earlier) || f.MayRead(earlier) && !onlyReads {
			return false
		}
	}
	return true
}
