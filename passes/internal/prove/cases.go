package prove

import (
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
)

const (
	maxJoins = 4 // the phis that one proof may be within
	maxEdges = 16
)

// A premise is an inequality that holds in the case being proved.
type premise struct {
	inequality
	header ir.Block // for the hypothesis of an induction, the head of its loop
	hidden int      // by how many of the cases, in which its values are others
}

// interval returns the bounds of v where the search is.
func (p *Prover) interval(v ir.Value) interval {
	r := p.intervalAt(v, p.when)
	if p.when != p.origin && !p.f.IsConst(v) && p.isStable(v) {
		r = r.meet(p.intervalAt(v, p.origin))
	}
	return r
}

// isStable reports whether v is the same where the search is as where it began.
func (p *Prover) isStable(v ir.Value) bool {
	for _, join := range p.joins {
		if !p.dom.AvailableAtStart(v, join) {
			return false
		}
	}
	return true
}

func (p *Prover) byPremise(goal *inequality, t term) bool {
	for i := range p.premises {
		if known := p.premises[i].inequality; p.premises[i].hidden == 0 && known.factorOf(t.atom)*t.factor > 0 {
			p.premises[i].hidden++
			proved := p.using(&known, goal, t)
			if p.premises[i].hidden--; proved {
				return true
			}
		}
	}
	return false
}

// byCases proves the goal for each value that a select or a phi may take.
func (p *Prover) byCases(goal *inequality, t term) bool {
	f := p.f
	switch f.Op(t.value) {
	case ir.OpSelect:
		return p.forArm(true, goal, t) && p.forArm(false, goal, t)
	case ir.OpPhi:
		join := f.BlockOf(t.value)
		if len(p.joins) == maxJoins || len(f.Preds(join)) > maxEdges || p.isRepeat(goal, join) {
			return false
		}
		for i, e := range f.Preds(join) {
			if p.dom.Reachable(e.Block) && !p.forEdge(join, i, goal) {
				return false
			}
		}
		return true
	}
	return false
}

// isRepeat reports whether an induction over the same terms is under way. Another
// would only unroll the loop.
func (p *Prover) isRepeat(goal *inequality, header ir.Block) bool {
	for i := range p.premises {
		same := p.premises[i].header == header && p.premises[i].n == goal.n
		for _, t := range goal.terms[:goal.n] {
			same = same && p.premises[i].factorOf(t.atom) == t.factor
		}
		if same {
			return true
		}
	}
	return false
}

func (p *Prover) forArm(first bool, goal *inequality, t term) bool {
	f, premises := p.f, len(p.premises)
	if test := f.Arg(t.value, 0); f.Op(test) == ir.OpICmp && analysis.HasBits(f.Type(f.Arg(test, 0))) && !f.Pred(test).IsEquality() {
		x, pred, y := f.Arg(test, 0), predicateIf(f, test, first), f.Arg(test, 1)
		if pred.IfLess() {
			x, y = y, x
		}
		p.premises = append(p.premises, premise{inequality: p.difference(x, y, oneIf[int64](!pred.IfEqual()), !pred.IsSigned())})
	}
	proved := p.with(f.Arg(t.value, 2-int(oneIf[int64](first))), goal, t)
	p.premises = p.premises[:premises]
	return proved
}

// forEdge proves the goal on one edge into a join, whose phis are its latest
// values. On an edge that closes a loop, the goal held on the trip before.
func (p *Prover) forEdge(join ir.Block, i int, goal *inequality) bool {
	f, edge := p.f, p.f.Preds(join)[i]
	closesLoop := p.dom.Dominates(join, edge.Block)
	when, used, premises := p.when, p.used, len(p.premises)
	p.hidePremises(join, closesLoop, 1)
	if closesLoop {
		p.premises = append(p.premises, premise{inequality: *goal, header: join})
	}
	p.when, p.used, p.joins = p.onEdge(edge), used[len(used):], append(p.joins, join)
	there := inequality{constant: goal.constant}
	for _, t := range goal.terms[:goal.n] {
		if f.Op(t.value) == ir.OpPhi && f.BlockOf(t.value) == join {
			t.value = f.Arg(t.value, i)
		} else if !p.dom.AvailableAtStart(t.value, join) {
			there.tooLarge = true
		}
		p.add(&there, t.atom, t.factor)
	}
	proved := p.prove(&there)
	p.when, p.used, p.joins, p.premises = when, used, p.joins[:len(p.joins)-1], p.premises[:premises]
	p.hidePremises(join, closesLoop, -1)
	return proved
}

// hidePremises hides, or shows again, those about values that are others before the join.
// The hypotheses of a loop hold on all its earlier trips.
func (p *Prover) hidePremises(join ir.Block, closesLoop bool, change int) {
	for i := range p.premises {
		known := &p.premises[i]
		for _, t := range known.terms[:known.n] {
			if (known.header != join || !closesLoop) && !p.dom.AvailableAtStart(t.value, join) {
				known.hidden += change
			}
		}
	}
}
