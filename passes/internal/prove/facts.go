package prove

import (
	"sort"

	"github.com/optbench/optbench/internal/reuse"
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
	"github.com/optbench/optbench/passes/internal/scratch"
	"github.com/optbench/optbench/passes/match"
)

const maxConditionDepth = 4 // of the ands and ors that a condition is taken apart into

// A moment is a place in the walk of the dominator tree: just before an
// instruction, or on an edge out of a block.
type moment int32

// A state is what is known of one value, from some moment on.
type state struct {
	interval
	relations int32 // the latest, as an index
}

// A relation says that "x pred y" holds. It is listed under x, or under an operand of x.
type relation struct {
	x, y    ir.Value
	pred    ir.Pred
	earlier int32
}

// A change gives a value another state.
type change struct {
	value ir.Value
	when  moment
	state int32
}

type valueFacts struct {
	defined    moment
	initial    int32 // the state at its definition; 0 if nothing is known
	current    int32 // during the walk
	first, end int32 // its changes, in Prover.history
	inputs     int32 // for a phi, how many edges the walk has joined into initial
}

type scope struct {
	block ir.Block
	undo  int
}

// A Prover holds the facts of one function. The zero Prover is ready for [Prover.Build].
type Prover struct {
	f         *ir.Func
	dom       *analysis.Dominators
	known     analysis.KnownBits
	nullValid bool

	values    []valueFacts
	states    []state
	relations []relation
	changes   []change // in the order of the walk
	history   []change // by value, then in that order
	counters  []counter

	now    moment
	undo   []change
	scopes scratch.Stack[scope]

	search
}

// Build collects the facts of f. They stay true while edits keep the edges and
// the meaning of each value, but nothing is known of a new instruction.
func (p *Prover) Build(f *ir.Func, dom *analysis.Dominators) {
	p.f, p.dom, p.nullValid, p.counters = f, dom, f.Attrs().Has(ir.NullIsValid), p.counters[:0]
	p.steps, p.reserve = 0, firstReserve
	p.known.Reset(f)
	p.walk()
}

func (p *Prover) walk() {
	f := p.f
	p.values = reuse.Zeroed(p.values, f.NumValues())
	p.states, p.relations = append(p.states[:0], state{}), append(p.relations[:0], relation{})
	p.changes, p.undo, p.scopes, p.now = p.changes[:0], p.undo[:0], p.scopes[:0], 0
	counters := p.counters
	for _, b := range p.dom.TreeOrder() {
		p.enter(b)
		for v := f.First(b); v != 0; v = f.Next(v) {
			p.values[v].defined = p.now
			p.define(v)
			if len(counters) > 0 && counters[0].phi == v {
				p.setInitial(v, p.current(v).meet(counters[0].interval))
				counters = counters[1:]
			}
			p.now++
			p.learnFrom(v)
		}
		p.leave(b)
	}
	p.sortChanges()
}

// enter forgets the facts that do not reach b, and learns those of the edge into it.
func (p *Prover) enter(b ir.Block) {
	idom := p.dom.Idom(b)
	for len(p.scopes) > 0 && p.scopes[len(p.scopes)-1].block != idom {
		p.forget(p.scopes.Pop().undo)
	}
	p.scopes.Push(scope{b, len(p.undo)})
	for _, e := range p.f.Preds(b) {
		if e.Block == idom {
			if p.dom.EdgeDominatesTarget(idom, int(e.Index)) {
				p.learnEdge(idom, int(e.Index))
			}
			return
		}
	}
}

// leave gives each edge out of b a moment of its own, and hands the phis beyond it their inputs.
func (p *Prover) leave(b ir.Block) {
	f := p.f
	for i, e := range f.Succs(b) {
		if keep := len(p.undo); len(f.Preds(e.Block)) > 1 || f.Op(f.First(e.Block)) == ir.OpPhi {
			p.learnEdge(b, i)
			for phi := range f.Phis(e.Block) {
				p.joinInput(phi, f.Arg(phi, int(e.Index)))
			}
			p.now++
			p.forget(keep)
		} else {
			p.now++
		}
	}
}

// onEdge returns the moment of an edge, as its target lists it.
func (p *Prover) onEdge(e ir.Edge) moment {
	return p.values[p.f.Last(e.Block)].defined + 1 + moment(e.Index)
}

func (p *Prover) forget(keep int) {
	for ; len(p.undo) > keep; p.undo = p.undo[:len(p.undo)-1] {
		last := p.undo[len(p.undo)-1]
		p.record(last.value, last.state)
	}
}

func (p *Prover) record(v ir.Value, state int32) {
	p.values[v].current = state
	p.values[v].end++
	p.changes = append(p.changes, change{v, p.now, state})
}

// set gives v a new state until the current scope ends.
func (p *Prover) set(v ir.Value, s state) {
	p.undo, p.states = append(p.undo, change{value: v, state: p.values[v].current}), append(p.states, s)
	p.record(v, int32(len(p.states)-1))
}

func (p *Prover) setInitial(v ir.Value, r interval) {
	p.states = append(p.states, state{interval: r})
	p.values[v].initial, p.values[v].current = int32(len(p.states)-1), int32(len(p.states)-1)
}

func (p *Prover) sortChanges() {
	p.history = reuse.Zeroed(p.history, len(p.changes))
	next := int32(1) // one more than the index, so that 0 is a value without a place yet
	for _, c := range p.changes {
		facts := &p.values[c.value]
		if facts.first == 0 {
			facts.first, facts.end, next = next, next, next+facts.end
		}
		p.history[facts.end-1] = c
		facts.end++
	}
}

// stateAt returns the index of the state of v at a moment, once the walk is over.
func (p *Prover) stateAt(v ir.Value, when moment) int32 {
	if int(v) >= len(p.values) {
		return 0
	}
	facts := &p.values[v]
	if facts.first != 0 {
		changes := p.history[facts.first-1 : facts.end-1]
		if i := sort.Search(len(changes), func(i int) bool { return changes[i].when > when }); i > 0 {
			return changes[i-1].state
		}
	}
	return facts.initial
}

func (p *Prover) intervalAt(v ir.Value, when moment) interval {
	return p.intervalIn(v, p.stateAt(v, when))
}

// current returns the interval of v during the walk.
func (p *Prover) current(v ir.Value) interval { return p.intervalIn(v, p.values[v].current) }

func (p *Prover) intervalIn(v ir.Value, state int32) interval {
	switch f := p.f; {
	case state != 0:
		return p.states[state].interval
	case f.Op(v) == ir.OpInt:
		return exactly(f.Bits(v), f.Type(v).Bits())
	case f.Op(v) == ir.OpZero && f.Type(v) == ir.Ptr:
		return interval{}
	case !f.Op(v).IsInst() && p.isNeverNull(v):
		return notNull
	default:
		return anything(widthOf(f.Type(v)))
	}
}

// learnFrom notes what must be so if control gets past v.
func (p *Prover) learnFrom(v ir.Value) {
	switch f := p.f; f.Op(v) {
	case ir.OpCheck:
		p.learn(f.Arg(v, 0), true, 0)
	case ir.OpCheckNil:
		p.learnNotNull(f.Arg(v, 0))
	case ir.OpCheckBounds:
		p.relate(f.Arg(v, 0), ir.ULT, f.Arg(v, 1))
	case ir.OpCall:
		if f.Intrinsic(v) == ir.Assume {
			p.learn(f.Arg(v, 0), true, 0)
		}
	case ir.OpLoad, ir.OpStore:
		if address := f.Pointer(v); !p.nullValid && !f.Has(v, ir.Volatile) && f.Op(address) != ir.OpGEP {
			p.learnNotNull(address)
		}
	}
}

func (p *Prover) learnEdge(from ir.Block, i int) {
	switch f, branch := p.f, p.f.Last(from); {
	case f.Op(branch) == ir.OpCondBr:
		p.learn(f.Arg(branch, 0), i == 0, 0)
	case f.Op(branch) == ir.OpSwitch && i > 0:
		p.relate(f.Arg(branch, 0), ir.EQ, f.Arg(branch, i))
	}
}

func (p *Prover) learn(condition ir.Value, holds bool, depth int) {
	f := p.f
	p.narrow(condition, exactly(oneIf[uint64](holds), 1), 0)
	if depth == maxConditionDepth {
		return
	}
	switch op := f.Op(condition); {
	case op == ir.OpICmp:
		p.relate(f.Arg(condition, 0), predicateIf(f, condition, holds), f.Arg(condition, 1))
	case op == ir.OpXor && f.IsInt(f.Arg(condition, 1), 1):
		p.learn(f.Arg(condition, 0), !holds, depth+1)
	case op == ir.OpIsA:
		p.learnClassTest(condition, holds)
	default:
		if x, y, isAnd := match.Logical(f, condition); x != 0 && isAnd == holds {
			p.learn(x, holds, depth+1)
			p.learn(y, holds, depth+1)
		}
	}
}

func predicateIf(f *ir.Func, compare ir.Value, holds bool) ir.Pred {
	if holds {
		return f.Pred(compare)
	}
	return f.Pred(compare).Inverse()
}

// relate learns that "x pred y" holds.
func (p *Prover) relate(x ir.Value, pred ir.Pred, y ir.Value) {
	if t := p.f.Type(x); t == ir.Ptr {
		p.relatePointers(x, pred, y)
		p.relatePointers(y, pred, x)
	} else if analysis.HasBits(t) {
		p.relateOneWay(x, pred, y)
		p.relateOneWay(y, pred.Swapped(), x)
	}
}

func (p *Prover) relateOneWay(x ir.Value, pred ir.Pred, y ir.Value) {
	f := p.f
	if f.IsConst(x) {
		return
	}
	before := p.current(x)
	after := before.given(pred, p.current(y), f.Type(x).Bits())
	p.narrow(x, after, 0)
	// The interval says all that an order against a constant does of x, and of x less a constant.
	informative := !f.IsConst(y) || pred == ir.NE && after == before
	if informative {
		p.list(x, relation{x: x, y: y, pred: pred})
	}
	if pred == ir.NE {
		return
	}
	if s := p.sumOf(x); s.op != 0 && (informative || !f.IsConst(s.x) && !f.IsConst(s.y)) {
		p.list(s.x, relation{x: x, y: y, pred: pred})
		p.list(s.y, relation{x: x, y: y, pred: pred})
	} else if op := f.Op(x); informative && (op == ir.OpZExt || op == ir.OpSExt || op == ir.OpTrunc) {
		p.list(f.Arg(x, 0), relation{x: x, y: y, pred: pred})
	}
}

// list adds a relation to those of v, unless it is one of the latest.
func (p *Prover) list(v ir.Value, r relation) {
	if p.f.IsConst(v) {
		return
	}
	latest := p.states[p.values[v].current].relations
	for i, n := latest, 0; i != 0 && n < maxRelations; i, n = p.relations[i].earlier, n+1 {
		if r.earlier = p.relations[i].earlier; r == p.relations[i] {
			return
		}
	}
	r.earlier = latest
	p.relations = append(p.relations, r)
	p.set(v, state{p.current(v), int32(len(p.relations) - 1)})
}

// narrow learns that v is within r, and what that says of the value that v is made from.
func (p *Prover) narrow(v ir.Value, r interval, depth int) {
	f, before := p.f, p.current(v)
	width := widthOf(f.Type(v))
	if r = r.meet(before).reconciled(width); r == before || f.IsConst(v) {
		return
	}
	p.set(v, state{r, p.states[p.values[v].current].relations})
	switch op := f.Op(v); {
	case depth == maxConditionDepth || !analysis.HasBits(f.Type(v)):
	case op == ir.OpAdd && f.Op(f.Arg(v, 1)) == ir.OpInt:
		p.narrow(f.Arg(v, 0), arithmetic(ir.OpSub, r, p.current(f.Arg(v, 1)), width), depth+1)
	case op == ir.OpZExt:
		p.narrow(f.Arg(v, 0), unsignedBetween(r.umin, r.umax, f.Type(f.Arg(v, 0)).Bits()), depth+1)
	case op == ir.OpSExt:
		p.narrow(f.Arg(v, 0), signedBetween(r.smin, r.smax, f.Type(f.Arg(v, 0)).Bits()), depth+1)
	}
}
