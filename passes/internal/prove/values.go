package prove

import (
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
	"github.com/optbench/optbench/passes/fold"
)

// define gives v the interval that its operands have at this point of the walk.
func (p *Prover) define(v ir.Value) {
	f := p.f
	switch t := f.Type(v); {
	case f.Op(v) == ir.OpPhi:
		if facts := &p.values[v]; int(facts.inputs) == f.NumArgs(v) {
			facts.current = facts.initial
		} else if facts.initial = 0; analysis.HasBits(t) {
			p.setInitial(v, ofRange(p.known.Of(v).Range()))
		}
	case t == ir.Ptr:
		if p.isNeverNull(v) || p.keepsNull(v) && p.current(f.Arg(v, 0)).umin > 0 {
			p.setInitial(v, notNull)
		}
	case analysis.HasBits(t) && t != ir.I1:
		if r := p.compute(v, t.Bits()); r != anything(t.Bits()) {
			p.setInitial(v, r)
		}
	}
}

// joinInput widens the interval of a phi that the walk has yet to come to.
func (p *Prover) joinInput(phi, input ir.Value) {
	facts := &p.values[phi]
	if facts.defined != 0 {
		return
	}
	if facts.inputs++; facts.inputs == 1 {
		p.states = append(p.states, state{interval: p.current(input)})
		facts.initial = int32(len(p.states) - 1)
	} else {
		p.states[facts.initial].interval = p.states[facts.initial].join(p.current(input))
	}
}

func (p *Prover) compute(v ir.Value, width int) interval {
	f := p.f
	switch op, args := f.Op(v), f.Args(v); {
	case op == ir.OpAnd, op == ir.OpOr, op == ir.OpXor, op == ir.OpShl:
		return binary(op, p.current(args[0]), p.current(args[1]), width).meet(ofRange(p.known.Of(v).Range()))
	case op.IsIntBinary():
		return binary(op, p.current(args[0]), p.current(args[1]), width)
	case op == ir.OpSelect:
		return p.current(args[1]).join(p.current(args[2]))
	case op == ir.OpZExt:
		return unsignedBetween(p.current(args[0]).umin, p.current(args[0]).umax, width)
	case op == ir.OpSExt:
		return signedBetween(p.current(args[0]).smin, p.current(args[0]).smax, width)
	case op == ir.OpTrunc && analysis.HasBits(f.Type(args[0])):
		r := p.current(args[0])
		return signedBetween(r.smin, r.smax, width).meet(unsignedBetween(r.umin, r.umax, width))
	case op == ir.OpExtractValue:
		if s := p.sumOf(v); s.op != 0 {
			return arithmetic(s.op, p.current(s.x), p.current(s.y), width)
		}
	case isExtreme(f.Intrinsic(v)):
		return extreme(f.Intrinsic(v), p.current(args[0]), p.current(args[1]), width)
	case op == ir.OpLoad, op == ir.OpCall:
		return ofRange(p.known.Of(v).Range())
	}
	return anything(width)
}

func isExtreme(id ir.Intrinsic) bool { return ir.SMin <= id && id <= ir.UMax }

// A sum is "x op y" for an add, sub or mul, however it is written.
type sum struct {
	op      ir.Op // 0 if the value is none
	x, y    ir.Value
	noWrap  ir.Flags
	checked ir.Value // the call that gives it with an overflow flag, which stands for noWrap
}

func (p *Prover) sumOf(v ir.Value) sum {
	f := p.f
	switch op, args := f.Op(v), f.Args(v); {
	case op == ir.OpAdd, op == ir.OpSub, op == ir.OpMul, op == ir.OpShl:
		return sum{op: op, x: args[0], y: args[1], noWrap: f.Flags(v)}
	case op == ir.OpOr && f.Has(v, ir.Disjoint):
		return sum{op: ir.OpAdd, x: args[0], y: args[1], noWrap: ir.NSW | ir.NUW}
	case op == ir.OpExtractValue && f.IsInt(args[1], 0):
		if op, flag := fold.CheckedOp(f.Intrinsic(args[0])); op != 0 {
			return sum{op, f.Arg(args[0], 0), f.Arg(args[0], 1), flag, args[0]}
		}
	}
	return sum{}
}

// A counter is a phi at the head of a loop, with bounds that induction has proved.
type counter struct {
	phi ir.Value
	interval
}

// BoundCounters proves, once for all questions, that the counters of loops stay
// on one side of where they start, and passes that on to what is made from them.
func (p *Prover) BoundCounters() {
	f := p.f
	for _, b := range p.dom.TreeOrder() {
		for phi := range f.Phis(b) {
			if t := f.Type(phi); int(p.values[phi].inputs) < f.NumArgs(phi) && analysis.HasBits(t) && t != ir.I1 {
				if r := p.boundCounter(phi); r != anything(t.Bits()) {
					p.counters = append(p.counters, counter{phi, r})
				}
			}
		}
	}
	if len(p.counters) > 0 {
		p.walk()
	}
}

func (p *Prover) boundCounter(phi ir.Value) interval {
	f, b := p.f, p.f.BlockOf(phi)
	r := anything(f.Type(phi).Bits())
	start := interval{smin: r.smax, smax: r.smin}
	for i, e := range f.Preds(b) {
		if p.dom.Reachable(e.Block) && !p.dom.Dominates(b, e.Block) {
			start = start.join(p.intervalAt(f.Arg(phi, i), p.onEdge(e)))
		}
	}
	stays := func(side, limit int64) bool {
		p.begin(p.values[phi].defined, counterSteps)
		var goal inequality
		goal.add(atom{value: phi}, side)
		goal.addConstant(wideOf(limit).times(-side))
		return p.prove(&goal)
	}
	if start.smin > r.smin && stays(1, start.smin) {
		r.smin = start.smin
	} else if (start.smin > 0 || start.smin == r.smin) && stays(1, 0) {
		r.smin = 0
	}
	if start.smax < r.smax && stays(-1, start.smax) {
		r.smax = start.smax
	}
	return r.reconciled(f.Type(phi).Bits())
}
