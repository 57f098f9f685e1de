package interp

import (
	"cmp"
	"slices"

	"github.com/optbench/optbench/ir"
)

// A comparison is one execution of an icmp, or of a check or switch that acts as one.
type comparison struct {
	in      *inst
	program *program
	pred    ir.Pred
	width   uint8
	x, y    cell
}

func (c *comparison) outcome() order { return orderOf(c.pred, c.width, c.x.bits, c.y.bits) }

// opposite returns an outcome that gives the other answer.
func (c *comparison) opposite() order {
	for _, o := range [...]order{equal, less, greater} {
		if o.satisfies(c.pred) != c.outcome().satisfies(c.pred) {
			return o
		}
	}
	return equal
}

// suggestingVisits is how many times in one run an instruction may suggest inputs.
const suggestingVisits = 3

// noteComparison suggests inputs for the outcomes that have not been seen: less,
// equal and greater each count, so that a bound that is off by one shows.
func (m *search) noteComparison(c comparison) {
	outcome := c.outcome()
	m.reachGoal(c.in.goal + int32(outcome))
	if c.x.from|c.y.from == 0 || m.dynamic && m.isNeverNull(&c) {
		return
	}
	m.latest, m.also = c, m.also[:0]
	choices := m.trace.choices
	choices[c.x.from].compared, choices[c.y.from].compared = true, true
	if c.y.bits == 0 && c.in.op == ir.OpICmp && choices[c.x.from].leaf.scalar.IsPtr() {
		m.site(choices[c.x.from].key.site).nullTested = true
	}
	site := m.site(c.in.site)
	site.visits++
	site.outcomes |= 1 << outcome
	if site.visits == suggestingVisits {
		m.repeated = append(m.repeated, c)
	}
	if m.thorough && m.recording && site.visits >= firstForecast && site.visits&(site.visits-1) == 0 {
		m.forecast(&c, site)
	}
	m.probeProvenance(&c)
	for want := less; want <= greater && site.visits <= suggestingVisits; want++ {
		goal := c.in.goal + int32(want)
		if want == greater && c.pred.IsEquality() || !m.wants(goal) {
			continue
		}
		p := toBoundary
		if want.satisfies(c.pred) != outcome.satisfies(c.pred) && !m.aiming && (!c.in.op.IsCheck() || want.satisfies(c.pred)) {
			p = toNewBlock
		}
		m.also = m.also[:0]
		if o, ok := m.solve(&c, want, m.goals[goal].tries+m.patience); ok {
			m.suggest(goal, p, append(m.also, o)...)
		}
	}
}

// firstForecast is the first visit of a comparison that is looked at. Each later one is at twice the last.
const firstForecast = 4

// forecast ends a run early in a loop whose counter is so far from its bound that the budget would not last.
func (m *search) forecast(c *comparison, site *siteState) {
	gap := magnitude(signed(c.x.bits-c.y.bits, c.width))
	closed, steps := site.gap-gap, uint64(m.steps-int(site.steps))
	unchanging := site.outcomes&(site.outcomes-1) == 0
	steady := closed != 0 && closed == 2*site.closed // it has had twice as many visits
	if site.visits > 2*firstForecast && unchanging && steady {
		endless := gap > site.gap && c.pred.IsEquality()
		if endless || (gap < site.gap && gap/closed > uint64(m.limit)/max(steps, 1)) {
			m.latest = m.repeated[slices.IndexFunc(m.repeated, func(early comparison) bool { return early.in == c.in })]
			m.stop(ending{kind: endExhausted, reason: "it runs for too long", repair: lastComparison})
		}
	}
	site.gap, site.closed, site.steps = gap, closed, int32(m.steps)
}

// noteBranch serves a condition that no comparison made, such as a flag that was loaded.
func (m *search) noteBranch(in *inst, condition cell, succ int32) {
	v := m.program.f.Arg(in.value, 0)
	if m.course != nil && m.aiming {
		m.noteBranchTurn(m.program, in, succ)
	}
	if m.thorough {
		m.reachGoal(in.goal + succ)
		m.suggestCondition(m.program, in.goal+1-succ, toNewBlock, v, succ == 1)
	}
	m.noteCondition(in.goal, m.program.f.Op(v), condition, succ)
}

// noteSelect asks for the other operand, and for poison in the one that is not taken.
func (m *search) noteSelect(p *program, in *inst) {
	taken := int32(p.regs[in.a].bits & 1)
	m.reachGoal(in.goal + taken)
	m.suggestCondition(p, in.goal+1-taken, toNewBlock, p.f.Arg(in.value, 0), taken == 0)
	if in.to == 1 {
		m.probePoison(p.regs[[...]int32{in.b, in.c}[taken]])
	}
}

// noteCondition has two goals from first, and op is what made the condition.
func (m *search) noteCondition(first int32, op ir.Op, condition cell, succ int32) {
	m.reachGoal(first + succ)
	other := first + 1 - succ
	if condition.from == 0 {
		return
	}
	ch := &m.trace.choices[condition.from]
	if ch.compared = true; !m.wants(other) {
		return
	}
	switch b := m.builtinAt(ch.value.bits); {
	case ch.leaf.scalar.IsPtr() && b >= ir.TrueObject:
		m.suggest(other, toNewBlock, override{key: ch.key, value: m.builtin(ir.TrueObject + ir.FalseObject - b).bits})
	case op == ir.OpICmp || op == ir.OpFCmp:
	case ch.leaf.scalar.IsInt() && m.goals[other].tries == 0:
		m.suggest(other, toNewBlock, override{key: ch.key, value: ch.value.bits ^ 1})
	case ch.leaf.scalar.IsInt():
		m.suggest(other, toBoundary, override{key: ch.key, value: ones(ch.leaf.width) >> (m.goals[other].tries - 1)})
	}
}

func (m *search) noteSwitch(p *program, in *inst, succ int32) {
	m.reachGoal(in.goal + succ)
	if m.course != nil && m.aiming {
		m.noteSwitchTurn(p, in, succ)
	}
	c := comparison{in, p, ir.EQ, in.width, p.regs[in.a], cell{}}
	site, cases := m.site(in.site), cut(p.cases, in.list)
	if site.visits++; c.x.from == 0 || (site.visits > 1 && !m.thorough) || site.visits > suggestingVisits || len(cases) == 0 {
		return
	}
	m.trace.choices[c.x.from].compared = true
	m.effort += len(cases) / 8
	for i := range len(cases) + 1 {
		next := switchCase{value: cases[len(cases)-1].value + 1}
		if i < len(cases) {
			next = cases[i]
		}
		if goal := in.goal + next.succ; m.wants(goal) && m.goals[goal].tries < 2 {
			c.y.bits = next.value
			m.also = m.also[:0]
			if o, ok := m.solve(&c, equal, m.patience); ok {
				m.suggest(goal, toNewBlock, append(m.also, o)...)
			}
		}
	}
}

func (m *search) noteFloatComparison(in *inst, t ir.Type, x, y cell) {
	a, b := toNative(t, x), toNative(t, y)
	for o, holds := range [...]bool{a < b, a == b, a > b} {
		if holds {
			m.reachGoal(in.goal + int32(o))
		}
	}
	for want := less; want <= greater && x.from|y.from != 0; want++ {
		goal := in.goal + int32(want)
		ch, target := &m.trace.choices[x.from], b+float64(want)-1
		if y.from > x.from {
			ch, target = &m.trace.choices[y.from], a-float64(want)+1
		}
		if ch.compared = true; m.wants(goal) && m.goals[goal].tries == 0 && isNative(ch.leaf.scalar) {
			m.suggest(goal, toNewBlock, override{key: ch.key, value: fromNative(ch.leaf.scalar, target).bits})
		}
	}
}

// repair queues a variant of an input that ended badly.
func (m *search) repair(end ending) {
	if m.input.repairs >= maxRepairs {
		return
	}
	o, ok := m.remedy(end)
	if !ok {
		return
	}
	next := m.with(m.input, o)
	if !m.thorough {
		next.goal = 0
	}
	next.repairs++
	m.queues[toRepair] = append(m.queues[toRepair], next)
}

func (m *search) remedy(end ending) (override, bool) {
	attempt := m.input.repairs % maxTries
	if m.misfit != (override{}) && attempt != 2 {
		return m.misfit, true
	}
	if end.culprit != 0 {
		ch := &m.trace.choices[end.culprit]
		o := override{key: ch.key, kind: end.repair}
		switch {
		case end.wanted != 0:
			o.kind, o.value = choiceValue, end.wanted
		case o.kind == choiceFrozen && ch.leaf.scalar.IsPtr():
		case ch.leaf.scalar.IsPtr():
			o.kind = choiceFresh
			return o, ch.value.object.class() != classMadeUp || ch.value.bits != m.base(ch.value.object) || m.input.style == aliasing
		case o.kind == choiceFresh && ch.leaf.width == m.pointerBits() && ch.value.object == 0:
		case ch.leaf.scalar.IsFloat():
			o.kind, o.value = choiceValue, fromNative(ch.leaf.scalar, 1).bits
		default:
			o.kind, o.value = choiceValue, [...]uint64{1, 0, 8}[attempt]
			if o.value == ch.value.bits {
				o.value = 2
			}
		}
		return o, true
	}
	if end.kind == endExhausted && end.repair != lastComparison { // leave the loop whose test never changed
		for i := len(m.repeated) - 1; i >= 0; i-- {
			c := &m.repeated[i]
			if site := m.site(c.in.site); site.visits > 2*suggestingVisits && site.outcomes&(site.outcomes-1) == 0 && m.random()%4 != 0 {
				return m.solve(c, c.opposite(), attempt%2)
			}
		}
	}
	if m.latest.in == nil || (end.kind == endUnknown && !m.thorough) {
		return override{}, false
	}
	return m.solve(&m.latest, m.latest.opposite(), attempt%2)
}

// noteDistance serves the difference of two pointers, which are meant to be the ends of one array. It asks for none, one and several elements between them.
func (m *search) noteDistance(p *program, in *inst) {
	end, start := p.regs[in.a], p.regs[in.b]
	choices := m.trace.choices
	if end.from == start.from || !choices[end.from].leaf.scalar.IsPtr() || !choices[start.from].leaf.scalar.IsPtr() {
		return
	}
	stride, distance := elementSize(p.f, in.value), end.bits-start.bits
	moved, sign := &choices[end.from], uint64(1)
	if start.from > end.from {
		moved, sign = &choices[start.from], ^uint64(0)
	}
	if a, b := m.objectAt(end.bits), m.objectAt(start.bits); a != b && a.class() == classMadeUp && b.class() == classMadeUp {
		// Only the later object can be put within the other, and other pointers may lead there already.
		if moved, sign = &choices[m.object(a).madeBy], 1; b > a {
			moved, sign = &choices[m.object(b).madeBy], ^uint64(0)
		}
	}
	apart := func(elements uint64) override {
		return override{key: moved.key, value: moved.value.bits + sign*(elements*stride-distance)}
	}
	if m.objectAt(end.bits) != m.objectAt(start.bits) || distance%stride != 0 || int64(distance) < 0 {
		m.misfit = cmp.Or(m.misfit, apart(1+scramble(m.seed, uint64(in.site))%3))
	}
	for i, elements := range [...]uint64{0, 1, 3} {
		switch goal := in.goal + goalDistance + int32(i); {
		case distance == elements*stride:
			m.reachGoal(goal)
		case m.wants(goal):
			m.suggest(goal, toNewBlock, apart(elements))
		}
	}
}

// elementSize returns what a difference of pointers is divided by, or else a size that suits most.
func elementSize(f *ir.Func, difference ir.Value) uint64 {
	for user := range f.Users(difference) {
		if op := f.Op(user); ir.OpUDiv <= op && op <= ir.OpAShr && f.Op(f.Arg(user, 1)) == ir.OpInt {
			n := f.Bits(f.Arg(user, 1))
			if op >= ir.OpShl {
				n = 1 << n
			}
			return max(n, 1)
		}
	}
	return 8
}
