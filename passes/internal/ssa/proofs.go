package ssa

import (
	"iter"

	"github.com/optbench/optbench/internal/reuse"
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
	"github.com/optbench/optbench/passes/fold"
	"github.com/optbench/optbench/passes/internal/scratch"
)

const (
	maxConditionDepth = 4 // of the ands and ors that a branch condition is taken apart into
	maxProofs         = 8 // the latest proofs about a value that are looked at
	maxRangeDepth     = 2 // the operations that a range is carried through
	maxEdgeClimb      = 4 // the single predecessors searched for what an edge proves
)

// proofs holds what the branches above a walk of the dominator tree have proved.
type proofs struct {
	f         *ir.Func
	dom       *analysis.Dominators
	values    []valueProofs
	all       []proof
	scopes    scratch.Stack[proofScope]
	nullValid bool
}

type valueProofs struct {
	constant ir.Value // what it equals
	latest   int32    // index in all
}

// A proof says that "x pred y" holds.
type proof struct {
	x, y    ir.Value
	pred    ir.Pred
	earlier valueProofs // what was known of x before
}

// A proofScope is a block on the path from the entry, and how many proofs came before it.
type proofScope struct {
	block  ir.Block
	proofs int
}

func (p *proofs) reset(f *ir.Func, dom *analysis.Dominators) {
	p.f, p.dom, p.values, p.nullValid = f, dom, reuse.Zeroed(p.values, f.NumValues()), f.Attrs().Has(ir.NullIsValid)
	p.all, p.scopes = append(p.all[:0], proof{}), p.scopes[:0]
}

// enter forgets the proofs that do not reach b, and adds those of the edge into it.
func (p *proofs) enter(b ir.Block) {
	f, idom := p.f, p.dom.Idom(b)
	for len(p.scopes) > 0 && p.scopes[len(p.scopes)-1].block != idom {
		for keep := p.scopes.Pop().proofs; len(p.all) > keep; p.all = p.all[:len(p.all)-1] {
			last := p.all[len(p.all)-1]
			p.values[last.x] = last.earlier
		}
	}
	p.scopes.Push(proofScope{b, len(p.all)})
	for _, e := range f.Preds(b) {
		if e.Block == idom {
			if p.dom.EdgeDominatesTarget(idom, int(e.Index)) {
				p.learnEdge(idom, int(e.Index))
			}
			return
		}
	}
}

func (p *proofs) learnEdge(from ir.Block, i int) {
	switch term := p.f.Last(from); {
	case p.f.Op(term) == ir.OpCondBr:
		p.learn(p.f.Arg(term, 0), i == 0, 0)
	case p.f.Op(term) == ir.OpSwitch && i > 0:
		p.add(p.f.Arg(term, 0), ir.EQ, p.f.Arg(term, i))
	}
}

func (p *proofs) learn(condition ir.Value, holds bool, depth int) {
	f := p.f
	p.add(condition, ir.EQ, f.Bool(holds))
	if depth == maxConditionDepth {
		return
	}
	switch op, args := f.Op(condition), f.Args(condition); {
	case op == ir.OpICmp:
		pred := f.Pred(condition)
		if !holds {
			pred = pred.Inverse()
		}
		p.add(args[0], pred, args[1])
		p.add(args[1], pred.Swapped(), args[0])
	case op == ir.OpXor && f.IsInt(args[1], 1):
		p.learn(args[0], !holds, depth+1)
	case op == ir.OpAnd && holds, op == ir.OpOr && !holds, op == ir.OpSelect && holds && f.IsInt(args[2], 0):
		p.learn(args[0], holds, depth+1)
		p.learn(args[1], holds, depth+1)
	case op == ir.OpSelect && !holds && f.IsInt(args[1], 1):
		p.learn(args[0], holds, depth+1)
		p.learn(args[2], holds, depth+1)
	}
}

func (p *proofs) add(x ir.Value, pred ir.Pred, y ir.Value) {
	f := p.f
	if f.IsConst(x) {
		return
	}
	known := &p.values[x]
	p.all = append(p.all, proof{x, y, pred, *known})
	known.latest = int32(len(p.all) - 1)
	if pred == ir.EQ && p.canStandForEqual(y) {
		known.constant = y
	}
}

// canStandForEqual reports whether c is a constant that is as good as any value
// equal to it. Equal pointers may belong to different objects, so only null is.
func (p *proofs) canStandForEqual(c ir.Value) bool {
	return p.f.Op(c) == ir.OpInt || p.f.Op(c) == ir.OpZero && p.f.Type(c) == ir.Ptr && !p.nullValid
}

// accessed learns that the object which a load or store reached is not at null.
func (p *proofs) accessed(access ir.Value) {
	f, address := p.f, p.f.Pointer(access)
	if f.Op(address) == ir.OpGEP && f.Has(address, ir.InBounds) {
		address = f.Arg(address, 0)
	}
	if f.Type(address) != ir.Ptr || p.nullValid || f.IsConst(address) || f.Has(access, ir.Volatile) {
		return
	}
	if latest := p.all[p.values[address].latest]; latest.pred != ir.NE || f.Op(latest.y) != ir.OpZero {
		p.add(address, ir.NE, f.Zero(ir.Ptr))
	}
}

// constant returns the constant that v is proved to equal, or 0.
func (p *proofs) constant(v ir.Value) ir.Value {
	if int(v) >= len(p.values) {
		return 0
	}
	return p.values[v].constant
}

// decide reports whether v is an icmp or an overflow flag that the proofs decide, and how.
func (p *proofs) decide(v ir.Value) (holds, known bool) {
	f := p.f
	if f.Op(v) == ir.OpExtractValue && f.IsInt(f.Arg(v, 1), 1) {
		return false, p.cannotOverflow(f.Arg(v, 0))
	}
	if f.Op(v) != ir.OpICmp || f.Type(v) != ir.I1 || f.IsConst(f.Arg(v, 0)) {
		return false, false
	}
	x, pred, y := f.Arg(v, 0), f.Pred(v), f.Arg(v, 1)
	if f.Op(y) == ir.OpInt {
		holds, known = p.rangeOf(x, 0).Decides(analysis.Satisfying(pred, f.Bits(y), f.Type(x).Bits()))
	}
	for proved := range p.about(x) {
		if proved.y == y && !known {
			holds, known = analysis.Implies(proved.pred, pred)
		}
	}
	return holds, known
}

// cannotOverflow reports whether a with.overflow fits at the four corners of its operands' ranges, and so everywhere.
func (p *proofs) cannotOverflow(call ir.Value) bool {
	f := p.f
	op, flag := fold.CheckedOp(f.Intrinsic(call))
	if op == 0 || !analysis.HasBits(f.Type(f.Arg(call, 0))) {
		return false
	}
	width := f.Type(f.Arg(call, 0)).Bits()
	var corners [2][2]uint64
	for i := range corners {
		corners[i][0], corners[i][1] = p.rangeOf(f.Arg(call, i), 0).Bounds(flag == ir.NSW)
	}
	for i := range 4 {
		if fold.Overflow(op, ir.Truncate(corners[0][i/2], width), ir.Truncate(corners[1][i%2], width), width)&flag != 0 {
			return false
		}
	}
	return true
}

// about yields the latest proofs about x.
func (p *proofs) about(x ir.Value) iter.Seq[proof] {
	return func(yield func(proof) bool) {
		if int(x) >= len(p.values) {
			return
		}
		for i, n := p.values[x].latest, 0; i != 0 && n < maxProofs && yield(p.all[i]); n++ {
			i = p.all[i].earlier.latest
		}
	}
}

// rangeOf returns what the proofs about an integer, and about what it is computed from, leave possible.
func (p *proofs) rangeOf(x ir.Value, depth int) analysis.Range {
	f, width := p.f, p.f.Type(x).Bits()
	possible := analysis.FullRange(width)
	switch op, args := f.Op(x), f.Args(x); {
	case op == ir.OpInt:
		return analysis.Between(f.Bits(x), f.Bits(x), width)
	case depth == maxRangeDepth:
	case op == ir.OpAdd && f.Op(args[1]) == ir.OpInt:
		possible = p.rangeOf(args[0], depth+1).Plus(f.Bits(args[1]))
	case op == ir.OpLShr && f.Op(args[1]) == ir.OpInt:
		least, greatest := p.rangeOf(args[0], depth+1).Bounds(false)
		possible = analysis.Between(least>>f.Bits(args[1]), greatest>>f.Bits(args[1]), width)
	case op == ir.OpZExt, op == ir.OpSExt:
		least, greatest := p.rangeOf(args[0], depth+1).Bounds(op == ir.OpSExt)
		possible = analysis.Between(least, greatest, width)
	}
	for proved := range p.about(x) {
		if f.Op(proved.y) == ir.OpInt {
			possible, _ = possible.Intersect(analysis.Satisfying(proved.pred, f.Bits(proved.y), width))
		}
	}
	return possible
}

// equalOnEdge reports whether the branches just before the edge e prove that x is the constant c.
func (p *proofs) equalOnEdge(e ir.Edge, x, c ir.Value) bool {
	f := p.f
	if !p.canStandForEqual(c) {
		return false
	}
	for range maxEdgeClimb {
		switch term := f.Last(e.Block); f.Op(term) {
		case ir.OpSwitch:
			if f.Arg(term, 0) == x && e.Index > 0 {
				return f.Arg(term, int(e.Index)) == c
			}
		case ir.OpCondBr:
			test, equal := f.Arg(term, 0), [...]ir.Pred{ir.EQ, ir.NE}[e.Index]
			if test == x && c == f.Bool(e.Index == 0) ||
				f.Op(test) == ir.OpICmp && f.Pred(test) == equal && f.Arg(test, 0) == x && f.Arg(test, 1) == c {
				return true
			}
		}
		if len(f.Preds(e.Block)) != 1 {
			break
		}
		e = f.Preds(e.Block)[0]
	}
	return false
}
