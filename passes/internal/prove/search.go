package prove

import (
	"slices"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
	"github.com/optbench/optbench/passes/fold"
	"github.com/optbench/optbench/passes/match"
)

// What one question may spend.
const (
	Thorough     = 200 // steps for a question whose answer is worth much
	Quick        = 6
	counterSteps = 40
	pointerSteps = 64
	maxDepth     = 14
	maxRelations = 8 // the latest about a value that are looked at
)

// The questions about a function share a reserve of steps, to which each adds a few.
const (
	firstReserve     = 8192
	stepsPerQuestion = 16
)

// A search is the state of one question.
type search struct {
	origin, when moment // where it was asked, and where cases have led it
	steps, depth int
	reserve      int     // steps for later questions
	used         []int32 // the relations that the proof rests on so far
	joins        []ir.Block
	premises     []premise
	openPhis     []ir.Value
}

// begin takes the steps of a question from the reserve, and gives back those that the last one left.
func (p *Prover) begin(when moment, steps int) {
	p.reserve += max(p.steps, 0) + stepsPerQuestion
	p.origin, p.when, p.steps = when, when, min(steps, p.reserve)
	p.reserve -= p.steps
}

// Holds reports whether the condition must have this outcome at the instruction at.
func (p *Prover) Holds(condition ir.Value, outcome bool, at ir.Value, steps int) bool {
	p.begin(p.values[at].defined, steps)
	return p.holds(condition, outcome, 0)
}

// Compares reports whether "x pred y" must hold for two integers at the instruction at.
func (p *Prover) Compares(x ir.Value, pred ir.Pred, y, at ir.Value, steps int) bool {
	p.begin(p.values[at].defined, steps)
	return p.compares(x, pred, y)
}

// IsNonNegative reports whether the interval of an integer, at the instruction at, has no negative member.
func (p *Prover) IsNonNegative(v, at ir.Value) bool {
	return p.intervalAt(v, p.values[at].defined).smin >= 0
}

func (p *Prover) holds(condition ir.Value, outcome bool, depth int) bool {
	f := p.f
	if r := p.interval(condition); r.umin == r.umax || depth == maxConditionDepth {
		return r.umin == r.umax && (r.umin == 1) == outcome
	}
	switch op, args := f.Op(condition), f.Args(condition); {
	case op == ir.OpICmp && f.Type(args[0]) == ir.Ptr:
		return predicateIf(f, condition, outcome) == ir.NE && f.Op(args[1]) == ir.OpZero && p.notNull(args[0], f.BlockOf(condition), p.when)
	case op == ir.OpICmp:
		return p.compares(args[0], predicateIf(f, condition, outcome), args[1])
	case op == ir.OpXor && f.IsInt(args[1], 1):
		return p.holds(args[0], !outcome, depth+1)
	case op == ir.OpExtractValue && f.IsInt(args[1], 1):
		return !outcome && p.cannotOverflow(args[0])
	}
	x, y, isAnd := match.Logical(f, condition)
	if x != 0 && isAnd == outcome {
		return p.holds(x, outcome, depth+1) && p.holds(y, outcome, depth+1)
	}
	return x != 0 && (p.holds(x, outcome, depth+1) || p.holds(y, outcome, depth+1))
}

func (p *Prover) cannotOverflow(call ir.Value) bool {
	f := p.f
	op, flag := fold.CheckedOp(f.Intrinsic(call))
	if op == 0 || !analysis.HasBits(f.Type(f.Arg(call, 0))) {
		return false
	}
	s, unsigned := sum{op, f.Arg(call, 0), f.Arg(call, 1), flag, call}, flag == ir.NUW
	if p.promisesNoWrap(s, unsigned) || fits(op, p.interval(s.x), p.interval(s.y), unsigned, f.Type(s.x).Bits()) {
		return true
	}
	exact, linear := p.exactly(s, unsigned)
	return linear && p.within(&exact, f.Type(s.x), unsigned, 1) && p.within(&exact, f.Type(s.x), unsigned, -1)
}

func (p *Prover) compares(x ir.Value, pred ir.Pred, y ir.Value) bool {
	if !analysis.HasBits(p.f.Type(x)) {
		return false
	}
	if p.isListed(x, pred, y) {
		return true
	}
	if pred.IfGreater() && !pred.IsEquality() {
		x, pred, y = y, pred.Swapped(), x
	}
	switch gap := oneIf[int64](!pred.IfEqual()); {
	case pred == ir.EQ:
		return p.ordered(x, y, 0, false) && p.ordered(y, x, 0, false)
	case pred == ir.NE:
		a, b := p.interval(x), p.interval(y)
		return a.umin > b.umax || b.umin > a.umax || p.ordered(y, x, 1, false) || p.ordered(x, y, 1, false)
	case pred.IsSigned():
		return p.ordered(x, y, gap, false)
	case p.interval(x).umax < p.interval(y).umin+uint64(1-gap):
		return true
	default:
		// Most programs count in signed numbers, and check in unsigned ones.
		return p.ordered(x, y, gap, false) && p.nonNegative(x) || p.interval(y).smin < 0 && p.ordered(x, y, gap, true)
	}
}

// isListed reports whether one of the latest relations of x says "x pred y" outright.
func (p *Prover) isListed(x ir.Value, pred ir.Pred, y ir.Value) bool {
	i := p.states[p.stateAt(x, p.when)].relations
	for n := 0; i != 0 && n < 4*maxRelations; i, n = p.relations[i].earlier, n+1 {
		if r := p.relations[i]; r.x == x && r.y == y {
			if holds, known := analysis.Implies(r.pred, pred); known {
				return holds
			}
		}
	}
	return false
}

// ordered proves x + gap <= y.
func (p *Prover) ordered(x, y ir.Value, gap int64, unsigned bool) bool {
	goal := p.difference(y, x, gap, unsigned)
	return p.prove(&goal)
}

func (p *Prover) nonNegative(x ir.Value) bool {
	var goal inequality
	p.add(&goal, atom{value: x}, 1)
	return p.prove(&goal)
}

// difference returns the inequality x - y >= gap.
func (p *Prover) difference(x, y ir.Value, gap int64, unsigned bool) (e inequality) {
	p.add(&e, atom{x, unsigned}, 1)
	p.add(&e, atom{y, unsigned}, -1)
	e.addConstant(wideOf(-gap))
	return e
}

// add is [inequality.add] in canonical form: a constant joins the constant, and what is not negative is read as signed.
func (p *Prover) add(e *inequality, a atom, factor int64) {
	if p.f.Op(a.value) == ir.OpInt {
		n, _ := p.interval(a.value).ends(a.unsigned)
		e.addConstant(n.times(factor))
		return
	}
	e.add(p.canonical(a), factor)
}

func (p *Prover) canonical(a atom) atom {
	a.unsigned = a.unsigned && p.interval(a.value).smin < 0
	return a
}

// prove reports whether the goal must hold.
func (p *Prover) prove(goal *inequality) bool {
	if goal.tooLarge {
		return false
	}
	least, most := goal.constant, goal.constant
	var latest term
	var latestLimit wide
	for _, t := range goal.terms[:goal.n] {
		low, high := p.interval(t.value).ends(t.unsigned)
		if t.factor < 0 {
			low, high = high, low
		}
		least, most = least.plus(low.times(t.factor)), most.plus(high.times(t.factor))
		if latest.value == 0 || p.isLater(t.value, latest.value) {
			latest, latestLimit = t, low
		}
	}
	if least.hi >= 0 || most.hi < 0 {
		return least.hi >= 0
	}
	if p.steps--; p.steps < 0 || p.depth == maxDepth {
		return false
	}
	p.depth++
	proved := p.eliminate(goal, latest, latestLimit)
	p.depth--
	return proved
}

func (p *Prover) isLater(v, w ir.Value) bool { return p.definedAt(v) > p.definedAt(w) }

func (p *Prover) definedAt(v ir.Value) moment {
	if !p.f.Op(v).IsInst() {
		return -1
	}
	return p.values[v].defined
}

// eliminate tries each way to bound one term of the goal. The last is the limit that its interval gives.
func (p *Prover) eliminate(goal *inequality, t term, limit wide) bool {
	if p.byPremise(goal, t) || p.byRelation(goal, t, p.when) || p.byDefinition(goal, t) {
		return true
	}
	if p.when != p.origin && p.isStable(t.value) && p.byRelation(goal, t, p.origin) {
		return true
	}
	// The unsigned reading is never the lesser, and is the same for what is not negative.
	if t.unsigned && p.withAtom(atom{value: t.value}, goal, t) && (t.factor > 0 || p.nonNegative(t.value)) {
		return true
	}
	rest := *goal
	rest.add(t.atom, -t.factor)
	rest.addConstant(limit.times(t.factor))
	return p.prove(&rest) || p.bySibling(goal, t) || p.byCases(goal, t)
}

// bySibling uses what is known of the goal's other phis of one block, since cases would leave that behind.
func (p *Prover) bySibling(goal *inequality, t term) bool {
	f := p.f
	return slices.ContainsFunc(goal.terms[:goal.n], func(other term) bool {
		return other != t && f.Op(t.value) == ir.OpPhi && f.BlockOf(other.value) == f.BlockOf(t.value) &&
			(p.byPremise(goal, other) || p.byRelation(goal, other, p.when))
	})
}

// using proves the goal with the help of a known inequality, if that bounds the term on the side that is needed.
func (p *Prover) using(known, goal *inequality, t term) bool {
	if known.tooLarge || known.factorOf(t.atom)*t.factor <= 0 {
		return false
	}
	rest := goal.without(t.atom, known)
	return p.prove(&rest)
}

func (p *Prover) byRelation(goal *inequality, t term, when moment) bool {
	i := p.states[p.stateAt(t.value, when)].relations
	for n := 0; i != 0 && n < maxRelations && p.steps > 0; i, n = p.relations[i].earlier, n+1 {
		r := p.relations[i]
		if slices.Contains(p.used, i) || when != p.when && (!p.isStable(r.x) || !p.isStable(r.y)) {
			continue
		}
		p.used = append(p.used, i)
		proved := p.usingRelation(r, goal, t)
		if p.used = p.used[:len(p.used)-1]; proved {
			return true
		}
	}
	return false
}

func (p *Prover) usingRelation(r relation, goal *inequality, t term) bool {
	// side is 1 if x must be bounded from below, and -1 if from above.
	side := max(-1, min(t.factor, 1))
	if s := p.sumOf(r.x); r.x != t.value && s.op == ir.OpSub && s.y == t.value {
		side = -side
	}
	if side > 0 && !r.pred.IfGreater() && r.pred != ir.EQ || side < 0 && !r.pred.IfLess() && r.pred != ir.EQ {
		return false
	}
	unsigned := !r.pred.IsSigned() && (t.unsigned || !r.pred.IsEquality())
	greater, lesser := r.x, r.y
	if side < 0 {
		greater, lesser = lesser, greater
	}
	known := p.difference(greater, lesser, oneIf[int64](!r.pred.IfEqual()), unsigned)
	if r.x != t.value {
		return p.usingOperand(&known, p.canonical(atom{r.x, unsigned}), goal, t)
	}
	if read := p.canonical(atom{r.x, unsigned}); read != t.atom {
		// The unsigned reading is never the lesser, and is the same for what is not negative.
		known.add(t.atom, known.factorOf(read))
		known.add(read, -known.factorOf(read))
		return r.pred != ir.NE && p.using(&known, goal, t) && (t.unsigned == (side > 0) || p.nonNegative(t.value))
	}
	return p.using(&known, goal, t) && (r.pred != ir.NE || p.ordered(lesser, greater, 0, unsigned))
}

// usingOperand is using for a known inequality about x, where the term is an operand of x.
func (p *Prover) usingOperand(known *inequality, x atom, goal *inequality, t term) bool {
	factor := known.factorOf(x)
	meaning, ok := p.meaning(x)
	if !ok || factor == 0 {
		return false
	}
	known.add(x, -factor)
	known.addMultiple(&meaning.value, factor)
	return p.using(known, goal, t) && p.isRight(&meaning, x, -factor)
}
