package branch

import (
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
	"github.com/optbench/optbench/passes/edit"
	"github.com/optbench/optbench/passes/fold"
	"github.com/optbench/optbench/passes/match"
)

const (
	maxClimb     = 6 // the blocks above an edge whose branches are read
	maxEvalDepth = 4 // how far a condition is taken apart
)

// An arrival works out values in a block for control that comes over one edge,
// from the block's phis and from the branches that led to the edge.
type arrival struct {
	f     *ir.Func
	bits  analysis.KnownBits
	edge  ir.Edge // seen from its source
	facts []fact
}

// A fact says that "x pred y" holds.
type fact struct {
	x, y ir.Value
	pred ir.Pred
}

func (a *arrival) reset(f *ir.Func) {
	a.f = f
	a.bits.Reset(f)
}

// taken returns which successor b takes when entered over its edge i, or -1.
func (a *arrival) taken(b ir.Block, i int) int {
	f := a.f
	a.edge, a.facts = ir.Edge{Block: b, Index: int32(i)}, a.facts[:0]
	for e, n := f.Preds(b)[i], 0; n < maxClimb; e, n = f.Preds(e.Block)[0], n+1 {
		switch term := f.Last(e.Block); {
		case f.Op(term) == ir.OpCondBr:
			a.learn(f.Arg(term, 0), e.Index == 0, 0)
		case f.Op(term) == ir.OpSwitch && e.Index > 0:
			a.facts = append(a.facts, fact{f.Arg(term, 0), f.Arg(term, int(e.Index)), ir.EQ})
		}
		if len(f.Preds(e.Block)) != 1 {
			break
		}
	}
	return edit.TakenSucc(f, b, a.value(f.Arg(f.Last(b), 0), 0))
}

func (a *arrival) learn(condition ir.Value, holds bool, depth int) {
	f := a.f
	a.facts = append(a.facts, fact{condition, f.Bool(holds), ir.EQ})
	if f.Op(condition) == ir.OpICmp {
		pred := f.Pred(condition)
		if !holds {
			pred = pred.Inverse()
		}
		a.facts = append(a.facts, fact{f.Arg(condition, 0), f.Arg(condition, 1), pred})
	} else if x, y, isAnd := match.Logical(f, condition); x != 0 && isAnd == holds && depth < maxEvalDepth {
		a.learn(x, holds, depth+1)
		a.learn(y, holds, depth+1)
	}
}

// value returns a constant, or the simplest value that v is known to be.
func (a *arrival) value(v ir.Value, depth int) ir.Value {
	f := a.f
	v = incoming(f, v, a.edge)
	if f.IsConst(v) {
		return v
	}
	for _, known := range a.facts {
		// Only an integer can stand for its equal: a pointer has an object too.
		if known.x == v && known.pred == ir.EQ && f.Op(known.y) == ir.OpInt {
			return known.y
		}
	}
	if op := f.Op(v); depth < maxEvalDepth && op.IsPure() && (f.BlockOf(v) == a.edge.Block || f.Type(v) == ir.I1) {
		if simpler := a.evaluate(v, depth+1); simpler != 0 {
			return simpler
		}
	}
	return v
}

func (a *arrival) evaluate(v ir.Value, depth int) ir.Value {
	f := a.f
	var room [3]ir.Value
	if f.NumArgs(v) > len(room) || f.Op(v) == ir.OpGEP {
		return 0
	}
	if f.Op(v) == ir.OpFreeze {
		// What is worked out may hold only where the operand is not poison.
		return fold.Inst(f, v, append(room[:0], incoming(f, f.Arg(v, 0), a.edge)))
	}
	args := room[:f.NumArgs(v)]
	for i := range args {
		args[i] = a.value(f.Arg(v, i), depth)
	}
	switch op := f.Op(v); {
	case op == ir.OpSelect && f.Op(args[0]) == ir.OpInt:
		return args[2-f.Bits(args[0])]
	case op == ir.OpSelect && args[1] == args[2]:
		return args[1]
	case op == ir.OpAnd && (f.IsInt(args[0], 0) || f.IsInt(args[1], 0)):
		return f.Zero(f.Type(v))
	case op == ir.OpOr && (f.IsInt(args[0], -1) || f.IsInt(args[1], -1)):
		return f.Int(f.Type(v), -1)
	case op == ir.OpICmp && f.Type(v) == ir.I1:
		if holds, known := a.compare(f.Pred(v), args[0], args[1]); known {
			return f.Bool(holds)
		}
	}
	return fold.Inst(f, v, args)
}

// compare reports whether what is known decides "x pred y", and how.
func (a *arrival) compare(pred ir.Pred, x, y ir.Value) (holds, known bool) {
	f := a.f
	switch {
	case x == y:
		return pred.IfEqual(), true
	case f.Op(y) == ir.OpInt:
		return a.rangeOf(x).Decides(analysis.Satisfying(pred, f.Bits(y), f.Type(y).Bits()))
	case f.Op(y) == ir.OpZero && pred.IsEquality() && fold.IsNonNull(f, x):
		return pred == ir.NE, true
	}
	for _, proved := range a.facts {
		if proved.x == x && proved.y == y {
			holds, known = analysis.Implies(proved.pred, pred)
		} else if proved.x == y && proved.y == x {
			holds, known = analysis.Implies(proved.pred.Swapped(), pred)
		}
		if known {
			break
		}
	}
	return holds, known
}

func (a *arrival) rangeOf(x ir.Value) analysis.Range {
	f := a.f
	possible := a.bits.Of(x).Range()
	for _, proved := range a.facts {
		if proved.x == x && f.Op(proved.y) == ir.OpInt {
			possible, _ = possible.Intersect(analysis.Satisfying(proved.pred, f.Bits(proved.y), possible.Width))
		}
	}
	return possible
}
