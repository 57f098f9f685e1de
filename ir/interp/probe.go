package interp

import (
	"math"

	"github.com/optbench/optbench/ir"
)

// Reaching an instruction is often not enough to show that it was rewritten
// wrongly. Probes ask for the inputs on which rewrites go wrong most.

// probe suggests one input for a goal, which is kept whatever it reaches.
func (m *search) probe(goal int32, o override) {
	if m.wants(goal) {
		m.suggest(goal, toProbe, o)
		m.goals[goal].tries = maxTries
	}
}

var awkwardFloats = [...]float64{math.Copysign(0, -1), 0, math.NaN()}

const floatProbes = len(awkwardFloats)

// probeFloats asks for the operands on which identities of real numbers fail.
func (m *search) probeFloats(goal int32, x, y cell) {
	if ch := &m.trace.choices[max(x.from, y.from)]; isNative(ch.leaf.scalar) {
		for i, value := range awkwardFloats {
			m.probe(goal+int32(i), override{key: ch.key, value: fromNative(ch.leaf.scalar, value).bits})
		}
	}
}

// probeProvenance makes two pointers equal that still cannot stand for each other, one way and then the other.
func (m *search) probeProvenance(c *comparison) {
	goal := c.in.goal + 3
	if c.in.op != ir.OpICmp || m.dynamic || !c.pred.IsEquality() || c.x.object.class() != classMadeUp || c.y.object.class() != classMadeUp ||
		c.x.object == c.y.object || !m.wants(goal) {
		return
	}
	o, ok := m.solve(c, equal, 0)
	if earlier := m.madeUp[min(c.x.object, c.y.object).index()].madeBy; ok && earlier != 0 {
		m.probe(goal, override{key: o.key, kind: choiceHollow, value: o.value})
		current := m.input
		m.input = m.with(current, override{key: m.trace.choices[earlier].key, kind: choiceHollow})
		m.probe(goal+1, o)
		m.input = current
	}
}

// isProbed reports whether the sign or the high bits of the first operand set op apart from its look-alikes.
func isProbed(op ir.Op) bool {
	return op == ir.OpSDiv || op == ir.OpSRem || op == ir.OpAShr || op == ir.OpSExt || op == ir.OpZExt || op == ir.OpTrunc
}

// probeOperand asks for an operand that is negative and odd.
func (m *search) probeOperand(p *program, in *inst, x cell) {
	const wanted = ^uint64(0) - 6
	switch {
	case x.bits&signBit(in.width) != 0 && x.bits&1 != 0:
		m.reachGoal(in.goal)
	case x.from != 0 && m.wants(in.goal) && m.trace.choices[x.from].leaf.scalar.IsInt():
		c := comparison{in, p, ir.EQ, in.width, x, cell{bits: wanted & ones(in.width)}}
		if o, ok := m.solve(&c, equal, 0); ok {
			m.probe(in.goal, o)
		}
	}
}

// A touch is a load or store of memory that other pointers may reach.
type touch struct {
	pointer cell
	size    uint64
	class   accessClass
	write   bool
	epoch   uint32
}

// probeAccess asks for an input on which an access meets one shortly before it, through
// another pointer; and for one on which it is no more aligned than it says.
func (m *search) probeAccess(in *inst, pointer cell) {
	if pointer.object.class() != classMadeUp && pointer.object.class() != classGlobal || m.dynamic || !m.object(pointer.object).public {
		return
	}
	if o := m.object(pointer.object); in.align() < min(in.shape.size, 16) && o.madeBy != 0 {
		m.probe(in.goal+1, override{key: m.trace.choices[o.madeBy].key, kind: choiceMisaligned})
	}
	now := touch{pointer, in.shape.size, in.note.class, in.op == ir.OpStore, m.epoch}
	for i := 1; i <= min(m.touchCount, len(m.touches)) && m.wants(in.goal); i++ {
		past := &m.touches[(m.touchCount-i)%len(m.touches)]
		if past.epoch != now.epoch || !past.write && !now.write || (past.size != now.size && !m.thorough) ||
			past.pointer.object == pointer.object || m.unit.apart(past.class, now.class) {
			continue
		}
		moved, fixed := pointer, past.pointer
		if moved.object.class() != classMadeUp || fixed.object.class() == classMadeUp && fixed.object > moved.object {
			moved, fixed = fixed, moved
		}
		if moved.object.class() == classMadeUp && m.madeUp[moved.object.index()].madeBy != 0 {
			key := m.trace.choices[m.madeUp[moved.object.index()].madeBy].key
			m.suggest(in.goal, toAlias, override{key: key, value: fixed.bits - uint64(m.offset(moved))})
			m.goals[in.goal].tries = maxTries
			if m.thorough && in.align() < now.size { // and one on which they overlap in part
				m.probe(in.goal+2, override{key: key, value: fixed.bits - uint64(m.offset(moved)) + in.align()})
			}
		}
	}
	m.touches[m.touchCount%len(m.touches)] = now
	m.touchCount++
}

// probeOnce queues one change, unless that has been tried with any input.
func (m *search) probeOnce(o override) {
	if m.probed[o] {
		return
	}
	if m.probed == nil {
		m.probed = map[override]bool{}
	}
	m.probed[o] = true
	next := m.with(m.input, o)
	next.goal, next.repairs, next.keep = 0, maxRepairs, true
	m.queues[toProbe] = append(m.queues[toProbe], next)
}

// probePoison asks for poison in a value that the original may tolerate it in.
func (m *search) probePoison(c cell) {
	if m.thorough && m.recording && c.from != 0 && !m.dynamic {
		m.probeChoice(c.from, choicePoison, 0)
	}
}

func (m *search) probeChoice(id choiceID, kind overrideKind, value uint64) {
	ch := &m.trace.choices[id]
	undefinable := !ch.promised().Has(ir.NoUndef) && ch.origin.place != inUnwinding && ch.origin.place != inAgreement
	if kind != choicePoison || undefinable {
		m.probeOnce(override{key: ch.key, kind: kind, value: value})
	}
}

// probePromise asks for a value that breaks a promise of the optimised function, unless the original made it too.
func (m *search) probePromise(p *promise, c cell, l leaf) {
	ch := &m.trace.choices[c.from]
	had, direct := ch.promised(), ch.value.bits == c.bits
	isReturnedPointer := l.scalar.IsPtr() && ch.origin.place == inResult
	if p.Has(ir.NoUndef) && direct && !m.dynamic && !isReturnedPointer {
		m.probeChoice(c.from, choicePoison, 0)
	}
	if l.scalar.IsPtr() && direct && (p.Has(ir.NonNull) || p.Dereferenceable > 0) && !had.Has(ir.NonNull) && had.Dereferenceable == 0 {
		m.probeChoice(c.from, choiceValue, 0)
	}
	if len(p.ranges) > 0 && len(had.ranges) == 0 && ch.leaf.scalar.IsInt() {
		m.probeChoice(c.from, choiceValue, p.ranges[0].high)
		m.probeChoice(c.from, choiceValue, p.ranges[0].low-1)
	}
}

// probeUnwinding asks for an input on which a call of the optimised function unwinds.
func (m *search) probeUnwinding(in *inst, unwinding choiceID) {
	p := toProbe
	if in.op == ir.OpInvoke {
		p = toNewBlock
	}
	if m.wants(in.goal) {
		m.suggest(in.goal, p, override{key: m.trace.choices[unwinding].key, value: 1})
		m.goals[in.goal].tries = maxTries - 1
	}
}

// binaryGoals are that of probeOperand, one for each operand at each of four limits, and those of noteDistance.
const (
	goalDistance = 1 + 2*4
	binaryGoals  = goalDistance + 3
)

// probeBinary asks for the operands on which an operation of the optimised function may be poison or undefined.
func (m *search) probeBinary(p *program, in *inst) {
	if isProbed(in.op) && in.width > 1 {
		m.probeOperand(p, in, p.regs[in.a])
	}
	if in.op == ir.OpSub && in.width == m.pointerBits() {
		m.noteDistance(p, in)
	}
	partial := in.flags != 0 || (ir.OpUDiv <= in.op && in.op <= ir.OpAShr)
	if !m.aiming || !partial {
		return
	}
	for operand, c := range [...]cell{p.regs[in.a], p.regs[in.b]} {
		for i, limit := range [...]uint64{0, ones(in.width), signBit(in.width), signBit(in.width) - 1} {
			switch goal := in.goal + 1 + int32(4*operand+i); {
			case c.bits == limit:
				m.reachGoal(goal)
			case c.from != 0 && m.wants(goal) && m.trace.choices[c.from].leaf.scalar.IsInt():
				if o, ok := m.moveValue(p, p.f.Arg(in.value, operand), c, wanted{bits: limit}, 0); ok {
					m.probe(goal, o)
				}
			}
		}
	}
}
