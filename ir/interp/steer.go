package interp

import "github.com/optbench/optbench/ir"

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
	m.latest = c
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
	m.probeProvenance(&c)
	for want := less; want <= greater && site.visits <= suggestingVisits; want++ {
		goal := c.in.goal + int32(want)
		if want == greater && c.pred.IsEquality() || !m.wants(goal) {
			continue
		}
		p := toBoundary
		if want.satisfies(c.pred) != outcome.satisfies(c.pred) && (!c.in.op.IsCheck() || want.satisfies(c.pred)) {
			p = toNewBlock
		}
		if o, ok := m.solve(&c, want, m.goals[goal].tries); ok {
			m.suggest(goal, p, o)
		}
	}
}

// solve changes one choice so that a comparison is likely to come out as wanted.
// It supposes that the operand moves as the choice does; later attempts suppose otherwise.
func (m *search) solve(c *comparison, want order, attempt uint8) (override, bool) {
	moved, fixed, operand := c.x, c.y, 0
	if c.x.from == 0 || c.y.from != 0 && (c.y.from > c.x.from) == (attempt != 1) {
		moved, fixed, operand, want = c.y, c.x, 1, greater-want
	}
	ch := &m.trace.choices[moved.from]
	o, margin := override{key: ch.key}, uint64(1)
	switch {
	case ch.leaf.scalar.IsFloat():
		return o, false
	case ch.leaf.scalar.IsPtr() && want != equal && (c.pred.IsEquality() || fixed.bits == 0) && (ch.value.bits == 0 || moved.object != 0):
		o.kind = choiceFresh
		return o, true
	case ch.leaf.scalar.IsPtr():
		margin = 6 * m.wordSize
	case c.in.op == ir.OpCheckBounds && want == greater && operand == 1:
		margin = 70 // so that the checks to come pass too
	case c.in.op == ir.OpCheckBounds && want == less && operand == 0:
		margin = max(1, fixed.bits-fixed.bits%3)
	}
	target := fixed.bits
	if want == greater || want == less && c.pred.IsEquality() {
		target += margin
	} else if want == less {
		target -= margin
	}
	delta := uint64(signed(target-moved.bits, c.width))
	if c.in.op != ir.OpCmpXchg {
		delta = undo(c.program.f, c.program.f.Arg(c.in.value, operand), moved.bits, delta, c.pred.IsEquality() && want != equal)
	}
	if attempt == 2 {
		delta = -delta
	}
	o.value = ch.value.bits + delta
	return o, true
}

// undo returns how far the source of v must move for v to move by delta, through masks, shifts and divisions.
func undo(f *ir.Func, v ir.Value, value, delta uint64, anyChange bool) uint64 {
	const depth = 4
	for range depth {
		op := f.Op(v)
		if op.IsCast() {
			v = f.Arg(v, 0)
			continue
		}
		if !op.IsIntBinary() || f.Op(f.Arg(v, 1)) != ir.OpInt {
			break
		}
		switch c := f.Bits(f.Arg(v, 1)); op {
		case ir.OpAnd:
			if lowest := c & -c; anyChange {
				delta, anyChange = (value^lowest)-value, false
			}
		case ir.OpLShr, ir.OpAShr:
			delta <<= c
		case ir.OpUDiv, ir.OpSDiv:
			delta *= c
		case ir.OpShl:
			delta = max(1, uint64(int64(delta)>>c))
		}
		v = f.Arg(v, 0)
	}
	return delta
}

// noteBranch serves a condition that no comparison made, such as a flag that was loaded.
func (m *search) noteBranch(in *inst, condition cell, succ int32) {
	m.noteCondition(in.goal, m.program.f.Op(m.program.f.Arg(in.value, 0)), condition, succ)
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
	c := comparison{in, p, ir.EQ, in.width, p.regs[in.a], cell{}}
	site, cases := m.site(in.site), cut(p.cases, in.list)
	if site.visits++; c.x.from == 0 || site.visits > 1 || len(cases) == 0 {
		return
	}
	m.trace.choices[c.x.from].compared = true
	m.effort += len(cases) / 8
	for i := range len(cases) + 1 {
		wanted := switchCase{value: cases[len(cases)-1].value + 1}
		if i < len(cases) {
			wanted = cases[i]
		}
		if goal := in.goal + wanted.succ; m.wants(goal) && m.goals[goal].tries < 2 {
			c.y.bits = wanted.value
			if o, ok := m.solve(&c, equal, 0); ok {
				m.suggest(goal, toNewBlock, o)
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
	next.goal = 0
	next.repairs++
	m.queues[toRepair] = append(m.queues[toRepair], next)
}

func (m *search) remedy(end ending) (override, bool) {
	attempt := m.input.repairs % maxTries
	if end.culprit != 0 {
		ch := &m.trace.choices[end.culprit]
		o := override{key: ch.key, kind: end.repair}
		switch {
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
	if end.kind == endExhausted { // leave the loop whose test never changed
		for i := len(m.repeated) - 1; i >= 0; i-- {
			c := &m.repeated[i]
			if site := m.site(c.in.site); site.visits > 2*suggestingVisits && site.outcomes&(site.outcomes-1) == 0 && m.random()%4 != 0 {
				return m.solve(c, c.opposite(), attempt%2)
			}
		}
	}
	if m.latest.in == nil || end.kind == endUnknown {
		return override{}, false
	}
	return m.solve(&m.latest, m.latest.opposite(), attempt%2)
}
