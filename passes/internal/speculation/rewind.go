package speculation

import (
	"slices"

	"github.com/optbench/optbench/ir"
)

// rewindStates keeps frame states from seeing the values that no other use would
// have checked. In (h*31 + a[i]) | 0 only the guards on a[i] hold the product.
// To deoptimise at the product was right, and while nothing has had an effect
// since, it still is. So those guards take its state, and the bytecode multiplies again.
//
// It needs the demands that hold when states make none.
func (p *checkDropper) rewindStates(b ir.Block) {
	f := p.Func
	var anchor ir.Value // the first operation since the last effect whose check is only for states
	sinceAnchor := func(v ir.Value) bool { return int(v) < len(p.values) && p.values[v].anchor == anchor }
	for v := range f.Insts(b) {
		op := f.Op(v)
		stays := op.IsGuard() && (!isInt32Op(op) || p.values[v].keeps != 0)
		if stays && anchor != 0 && slices.ContainsFunc(f.FrameState(v), sinceAnchor) && len(f.FrameState(anchor)) <= len(f.FrameState(v))+maxGrowth {
			p.state = append(p.state[:0], f.FrameState(anchor)...)
			f.SetFrameState(v, p.state)
			p.Count(earlierState)
		}
		switch {
		case isInt32Op(op) && p.checksForStates(v):
			if anchor == 0 {
				anchor = v
			}
			p.values[v].anchor = anchor
		case !canRunAgain(f, v):
			anchor = 0
		}
	}
}

// maxGrowth is how many operands a state may gain by giving way to an earlier one.
const maxGrowth = 8

// checksForStates reports whether v has a check that can fail, and that only a frame state could want.
func (p *checkDropper) checksForStates(v ir.Value) bool {
	info := &p.values[v]
	spare := checksOf(p.Func, v) &^ info.keeps
	return spare&ir.CheckOverflow != 0 && !p.ranges.fits(v) || spare&ir.CheckNegativeZero != 0 && p.makesNegativeZero(v)
}

// canRunAgain reports whether nobody can tell that v ran, if the function deoptimises to a point before it.
func canRunAgain(f *ir.Func, v ir.Value) bool {
	op := f.Op(v)
	if op.IsAllocation() {
		return op != ir.OpAppend && !op.IsTemp()
	}
	return op.IsGuard() || op.IsCheck() || !f.MayWrite(v) && f.AlwaysContinues(v)
}
