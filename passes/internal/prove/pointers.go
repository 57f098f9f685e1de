package prove

import (
	"iter"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/fold"
)

// isNeverNull reports whether the very form of v rules out null.
func (p *Prover) isNeverNull(v ir.Value) bool {
	f := p.f
	switch op := f.Op(v); {
	case f.Type(v) != ir.Ptr:
		return false
	case op.IsAllocation():
		return true
	case op == ir.OpRefine: // but no guard, which would then have to stay
		return ir.Mode(f.Immediate(v))&ir.OrNull == 0
	case op == ir.OpDynamic:
		return f.Operator(v) != ir.DynCached
	case op == ir.OpParam:
		return f.ParamAttrs(v).Has(ir.NonNull) || f.ParamAttrs(v).Dereferenceable > 0 && !p.nullValid
	case op == ir.OpLoad:
		return f.Attachment(v, "nonnull") != 0
	case op.IsCall():
		return f.ResultPromises(v).Has(ir.NonNull) || f.ResultPromises(v).Dereferenceable > 0 && !p.nullValid
	case op == ir.OpAlloca:
		return !p.nullValid
	default:
		return op.IsConst() && fold.IsNonNull(f, v)
	}
}

// keepsNull reports whether the pointer v is null only if its first operand is.
func (p *Prover) keepsNull(v ir.Value) bool {
	switch p.f.Op(v) {
	case ir.OpGEP:
		return p.f.Has(v, ir.InBounds) && !p.nullValid
	case ir.OpConvert, ir.OpRefine, ir.OpDepend, ir.OpGuard, ir.OpGuardType, ir.OpGuardShape, ir.OpBridge:
		return true
	}
	return false
}

// holder returns the value under which it is noted that v is not null. That of
// a table is the interface value, so that every read of the table shares it.
func (p *Prover) holder(v ir.Value) ir.Value {
	if op := p.f.Op(v); op == ir.OpIfaceTable || op == ir.OpConvert {
		return p.f.Arg(v, 0)
	}
	return v
}

func (p *Prover) learnNotNull(v ir.Value) {
	if p.f.Type(v) != ir.Ptr || p.current(v).umin > 0 {
		return
	}
	p.narrow(v, notNull, 0)
	if p.f.Op(v) == ir.OpIfaceType || p.holder(v) != v {
		p.narrow(p.f.Arg(v, 0), notNull, 0)
	}
}

func (p *Prover) relatePointers(x ir.Value, pred ir.Pred, y ir.Value) {
	f := p.f
	if pred == ir.NE && f.Op(y) == ir.OpZero || pred == ir.EQ && p.current(y).umin > 0 {
		p.learnNotNull(x)
	}
	if op := f.Op(x); pred == ir.EQ && f.IsConst(y) && (op == ir.OpIfaceType || op == ir.OpIfaceTable || op == ir.OpTypeOf) {
		p.list(f.Arg(x, 0), relation{x: x, y: y, pred: pred})
	}
}

func (p *Prover) learnClassTest(test ir.Value, holds bool) {
	f := p.f
	if holds == (ir.Mode(f.Immediate(test))&ir.OrNull == 0) {
		p.learnNotNull(f.Arg(test, 0))
	}
	if holds {
		p.list(f.Arg(test, 0), relation{x: test, pred: ir.EQ})
	} else {
		p.list(f.Arg(test, 0), relation{x: test, pred: ir.NE})
	}
}

// A TypeTest is an instruction that looked at the type of a value, and how that came out.
type TypeTest struct {
	Inst   ir.Value // rt.isa, rt.type, rt.iface.type or rt.iface.table, unless erased since
	Equals ir.Value // the constant that one of the last three gave
	Holds  bool     // what rt.isa gave
}

// TypeTests yields the latest tests of an object or interface value that dominate the instruction at.
func (p *Prover) TypeTests(v, at ir.Value) iter.Seq[TypeTest] {
	return func(yield func(TypeTest) bool) {
		if int(at) >= len(p.values) {
			return
		}
		i := p.states[p.stateAt(v, p.values[at].defined)].relations
		for n := 0; i != 0 && n < maxRelations; i, n = p.relations[i].earlier, n+1 {
			if r := p.relations[i]; !yield(TypeTest{r.x, r.y, r.pred == ir.EQ}) {
				return
			}
		}
	}
}

// NotNull reports whether the pointer v cannot be null at the instruction at.
func (p *Prover) NotNull(v, at ir.Value) bool {
	if int(at) >= len(p.values) {
		return false
	}
	p.begin(p.values[at].defined, pointerSteps)
	return p.notNull(v, p.f.BlockOf(at), p.when)
}

// notNull answers for a moment in, or on an edge out of, the block b.
func (p *Prover) notNull(v ir.Value, b ir.Block, when moment) bool {
	f := p.f
	if p.intervalAt(v, when).umin > 0 || p.intervalAt(p.holder(v), when).umin > 0 {
		return true
	}
	if p.steps--; p.steps < 0 || int(v) >= len(p.values) {
		return false
	}
	switch op := f.Op(v); {
	case op == ir.OpSelect && p.notNull(f.Arg(v, 1), b, when) && p.notNull(f.Arg(v, 2), b, when),
		op == ir.OpPhi && p.inputsNotNull(v),
		p.keepsNull(v) && p.notNull(f.Arg(v, 0), b, when):
		return true
	}
	return p.notNullOnEveryPath(p.holder(v), b)
}

// inputsNotNull takes for granted a phi that it is asking about already, as an induction may.
func (p *Prover) inputsNotNull(phi ir.Value) bool {
	f := p.f
	for _, open := range p.openPhis {
		if open == phi {
			return true
		}
	}
	p.openPhis = append(p.openPhis, phi)
	defer func() { p.openPhis = p.openPhis[:len(p.openPhis)-1] }()
	for i, e := range f.Preds(f.BlockOf(phi)) {
		if p.steps--; p.steps < 0 || p.dom.Reachable(e.Block) && !p.notNull(f.Arg(phi, i), e.Block, p.onEdge(e)) {
			return false
		}
	}
	return true
}

// notNullOnEveryPath looks for a join above b, each of whose edges has a proof of its own.
func (p *Prover) notNullOnEveryPath(v ir.Value, b ir.Block) bool {
	facts := &p.values[v]
	if facts.first == 0 {
		return false
	}
	firstProof := p.history[facts.first-1].when
	for ; b != 0 && p.steps > 0 && p.values[p.f.First(b)].defined > firstProof; b = p.dom.Idom(b) {
		p.steps--
		all := len(p.f.Preds(b)) > 1
		for _, e := range p.f.Preds(b) {
			if p.steps--; !all || p.steps < 0 {
				all = false
				break
			}
			if p.dom.Reachable(e.Block) && !p.dom.Dominates(b, e.Block) && p.intervalAt(v, p.onEdge(e)).umin == 0 {
				all = p.dom.Idom(b) != e.Block && p.notNullOnEveryPath(v, e.Block)
			}
		}
		if all {
			return true
		}
	}
	return false
}
