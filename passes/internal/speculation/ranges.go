package speculation

import (
	"math"
	"math/bits"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
)

// maxUsesRead bounds the search for a comparison that keeps a counter from overflowing.
const maxUsesRead = 16

func bounds(known *analysis.KnownBits, v ir.Value) (least, greatest int64) {
	low, high := known.Of(v).Range().Bounds(true)
	return int64(low), int64(high)
}

// magnitudeBits returns the least n such that the i32 v is within 2^n of zero.
func magnitudeBits(known *analysis.KnownBits, v ir.Value) uint8 {
	least, greatest := bounds(known, v)
	return min(uint8(bits.Len64(uint64(max(-least, greatest, 1)-1))), int32Bits)
}

func (p *checkDropper) cannotOverflow(v ir.Value) bool {
	f := p.Func
	a, b := p.boundsAt(f.Arg(v, 0), f.BlockOf(v))
	c, d := p.boundsAt(f.Arg(v, 1), f.BlockOf(v))
	least, greatest := a+c, b+d
	switch f.Op(v) {
	case ir.OpInt32Sub:
		least, greatest = a-d, b-c
	case ir.OpInt32Mul:
		least, greatest = min(a*c, a*d, b*c, b*d), max(a*c, a*d, b*c, b*d)
	}
	return least >= math.MinInt32 && greatest <= math.MaxInt32
}

// boundsAt narrows the bounds of v by the branches on it that lead to a block, as the test of a loop does.
func (p *checkDropper) boundsAt(v ir.Value, at ir.Block) (least, greatest int64) {
	f, read := p.Func, 0
	if least, greatest = bounds(&p.known, v); least == greatest {
		return least, greatest
	}
	for test := range f.Users(v) {
		if read++; read > maxUsesRead {
			break
		}
		if f.Op(test) != ir.OpICmp {
			continue
		}
		pred, decided := p.outcomeAt(test, at)
		other := f.Arg(test, 1)
		if other == v {
			pred, other = pred.Swapped(), f.Arg(test, 0)
		}
		if !decided || !pred.IsSigned() {
			continue
		}
		low, high := bounds(&p.known, other)
		if !pred.IfEqual() {
			low, high = low+1, high-1
		}
		if pred.IfLess() {
			greatest = min(greatest, high)
		} else {
			least = max(least, low)
		}
	}
	return least, greatest
}

// outcomeAt returns the relation between the operands of a comparison that holds in a block, if its branch decides that.
func (p *checkDropper) outcomeAt(test ir.Value, at ir.Block) (pred ir.Pred, decided bool) {
	f, dom, b := p.Func, p.Dominators(), p.Func.BlockOf(test)
	if branch := f.Last(b); f.Op(branch) == ir.OpCondBr && f.Arg(branch, 0) == test {
		for i, pred := range [2]ir.Pred{f.Pred(test), f.Pred(test).Inverse()} {
			if dom.EdgeDominatesTarget(b, i) && dom.Dominates(f.Succ(b, i), at) {
				return pred, true
			}
		}
	}
	return f.Pred(test), false
}
