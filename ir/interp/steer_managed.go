package interp

import (
	"math"

	"github.com/optbench/optbench/ir"
)

// The goals of a managed operation, from its first. Those of a comparison come before them.
const (
	goalPass     = 3 // and then to fail
	goalProbe    = 5
	goalClass    = goalProbe + 8 // three for each of two operands
	managedGoals = goalClass + 6
)

// A habit is where a choice is made: at one argument, or at every run of one instruction.
type habit struct {
	key   choiceKey
	place place
}

func habitOf(key choiceKey, p place) habit {
	if key.site != 0 {
		key.nth = 0
	}
	return habit{key, p}
}

// favour makes an override the usual choice from now on. A function with many
// guards in a row would otherwise spend its budget on passing them again.
func (m *search) favour(o override, p place) {
	if m.input.style == aliasing { // two guards may be at odds over one object
		return
	}
	if m.favourites == nil {
		m.favourites = map[habit]*override{}
	}
	if h := habitOf(o.key, p); m.favourites[h] == nil {
		m.favourites[h] = &o
	}
}

func (m *search) favoured(key choiceKey, p place, forced *override) *override {
	if forced != nil || m.favourites == nil || !m.recording || m.daring() && m.random()%8 == 0 {
		return forced
	}
	return m.favourites[habitOf(key, p)]
}

// A testOutcome is how a value relates to a class. Each is a goal.
type testOutcome int32

const (
	testExact testOutcome = iota
	testSubclass
	testNull
	testOther
	testVariants // further goals, which only ask for other classes
)

func (o testOutcome) passes(mode ir.Mode) bool {
	return o == testExact || o == testSubclass && mode&ir.ExactClass == 0 || o == testNull && mode&ir.OrNull != 0
}

type typeTest struct {
	x, class, actual cell
	outcome          testOutcome
}

// noteClassTest suggests inputs for the other outcomes.
func (m *search) noteClassTest(in *inst, t *typeTest, mode ir.Mode, expected bool) {
	first := in.goal + goalProbe
	m.reachGoal(first + int32(t.outcome))
	if expected && !t.outcome.passes(mode) {
		if o, p, ok := m.solveClass(t, testExact); ok {
			m.favour(o, p)
		}
	}
	for want := testExact; want < testVariants+2; want++ {
		goal := first + int32(want)
		if !m.wants(goal) || !want.passes(mode) && (in.op == ir.OpRefine || want == testNull && m.dynamic) {
			continue
		}
		o, _, ok := m.solveClass(t, want)
		switch {
		case !ok:
		case want >= testVariants:
			m.probe(goal, o)
		case want.passes(mode) != t.outcome.passes(mode) && want != testSubclass:
			o.value += uint64(m.goals[goal].tries) * boolCell(o.kind == choiceFresh, 0).bits
			m.suggest(goal, toNewBlock, o)
		default:
			m.suggest(goal, toBoundary, o)
		}
	}
}

// solveClass changes the class of a made-up object, or else which object it is.
func (m *search) solveClass(t *typeTest, want testOutcome) (o override, p place, ok bool) {
	pointer, class := &m.trace.choices[t.x.from], &m.trace.choices[t.actual.from]
	o, p = override{key: pointer.key}, pointer.origin.place
	chosen := pointer.leaf.scalar.IsPtr() && pointer.value.bits == t.x.bits
	switch b := m.builtinAt(t.class.bits); {
	case want == testNull:
	case want == testExact && b == ir.NoneClass, want == testVariants+1 && m.dynamic && b != ir.IntClass:
		o.value = m.builtin(ir.NoneObject).bits
	case want == testExact && b == ir.BoolClass, want == testVariants+1 && m.dynamic:
		o.kind = choiceBool
	case class.origin.place != inClass:
		o.kind = choiceFresh
	case want == testExact:
		return override{key: class.key, value: t.class.bits}, inClass, true
	case want == testSubclass:
		return override{key: class.key, kind: choiceSubclass, value: t.class.bits}, inClass, b == 0 || b.IsOpen()
	default:
		return override{key: class.key, kind: choiceFresh, value: uint64(want) << 8}, inClass, true
	}
	return o, p, chosen
}

// noteConformance asks for each of the first few tables of a closed protocol.
func (m *search) noteConformance(in *inst, table cell, members []cell, found int, mode ir.Mode) {
	const most = goalClass - goalProbe
	if 0 <= found && found < most {
		m.reachGoal(in.goal + goalProbe + int32(found))
	}
	ch := &m.trace.choices[table.from]
	if !ch.leaf.scalar.IsPtr() || ch.value.bits != table.bits {
		return
	}
	if mode&ir.OrNull != 0 {
		m.probe(in.goal+goalPass, override{key: ch.key})
	}
	for i, member := range members[:min(len(members), most)] {
		o := override{key: ch.key, value: member.bits}
		if m.favour(o, ch.origin.place); m.wants(in.goal + goalProbe + int32(i)) {
			m.suggest(in.goal+goalProbe+int32(i), toNewBlock, o)
		}
	}
}

// isNeverNull reports whether c tests for null what no input makes null. Dynamic code does so at every step.
func (m *search) isNeverNull(c *comparison) bool {
	ch := &m.trace.choices[c.x.from]
	return c.x.object != 0 && c.y == (cell{}) && (ch.promised().Has(ir.NonNull) || ch.value.bits != c.x.bits || ch.origin.place == inClass)
}

// noteIdentityGuard teaches later runs the address that a failed guard compared with.
func (m *search) noteIdentityGuard(p *program, in *inst) {
	if c := &m.latest; c.in != nil && c.program == p && c.in.value == p.f.Arg(in.value, 1) && c.pred == ir.EQ {
		ch := &m.trace.choices[max(c.x.from, c.y.from)]
		if o, ok := m.solve(c, equal, 0); ok && ch.leaf.scalar.IsPtr() && (c.x.from == 0 || c.y.from == 0) {
			m.favour(o, ch.origin.place)
		}
	}
}

// aim suggests an input on which the numbers that x and y follow from are the two given.
func (m *search) aim(goal int32, p priority, x, y cell, numbers [2]float64) {
	if !m.wants(goal) {
		return
	}
	current := m.input
	var last override
	found := false
	for i, c := range [...]cell{x, y} {
		ch := &m.trace.choices[c.from]
		if !isNative(ch.leaf.scalar) && !ch.leaf.scalar.IsInt() || i == 1 && y.from == x.from {
			continue
		}
		if found {
			m.input = m.with(current, last)
		}
		last, found = override{key: ch.key, value: numberAs(ch.leaf, numbers[i]).bits}, true
	}
	if found {
		if m.suggest(goal, p, last); p == toProbe {
			m.goals[goal].tries = maxTries
		}
	}
	m.input = current
}

var negativeZero = math.Copysign(0, -1)

// awkwardOperands make each operation fail a check. The first is the likeliest to.
var awkwardOperands = [...][][2]float64{
	0:                             {{math.MaxInt32, math.MaxInt32 - 2}, {math.MinInt32, -7}, {math.MinInt32, math.MinInt32 + 1}},
	ir.OpInt32Sub - ir.OpInt32Add: {{math.MinInt32, math.MaxInt32}, {math.MaxInt32, -7}, {0, math.MinInt32}},
	ir.OpInt32Mul - ir.OpInt32Add: {{math.MaxInt32, math.MaxInt32 - 2}, {0, -3}, {-3, 0}, {46341, 46341}, {math.MinInt32 + 1, 1<<22 + 1}},
	ir.OpInt32From - ir.OpInt32Add: {
		{2.5}, {negativeZero}, {math.NaN()}, {1<<32 + 5}, {math.MaxInt32}, {math.MinInt32}, {-3},
	},
}

// noteInt32 asks for operands that pass the checks, and for several that do not.
func (m *search) noteInt32(in *inst, x, y cell, passed bool) {
	awkward := awkwardOperands[in.op-ir.OpInt32Add]
	if passed {
		m.reachGoal(in.goal + goalPass)
	} else {
		m.aim(in.goal+goalPass, toNewBlock, x, y, [2]float64{3, 2})
	}
	for i, numbers := range awkward {
		m.aim(in.goal+goalProbe+int32(i), toProbe, x, y, numbers)
	}
}

// awkwardNumbers are where the forms of an operator for one class most often go wrong.
var awkwardNumbers = [...][2]float64{{-7, 2}, {7, -2}, {0, 0}, {math.MinInt64 + 1024, -1}, {math.Inf(1), math.Inf(1)}, {-3, 65}, {negativeZero, negativeZero}, {math.NaN(), 1}}

func (m *search) probeNumbers(x, y cell, float bool) {
	const forIntegers = 6
	if !m.recording || m.resuming > 0 {
		return
	}
	for i, numbers := range awkwardNumbers {
		if i < forIntegers || float {
			m.aim(m.at.goal+goalProbe+int32(i), toProbe, x, y, numbers)
		}
	}
}

// probeClasses asks for other classes of the operands that no guard has looked at.
func (m *memory) probeClasses(args []cell) {
	for i, x := range args[:min(len(args), 2)] {
		class, _ := m.settled(x.bits-wordBytes, typeEpoch)
		if ch := &m.trace.choices[class.from]; class.from != 0 && ch.key.site == m.at.site {
			goal := m.at.goal + goalClass + 3*int32(i)
			m.probe(goal, override{key: ch.key, kind: choiceSubclass, value: class.bits})
			m.probe(goal+1, override{key: ch.key, kind: choiceFresh, value: uint64(goal)})
			if pointer := &m.trace.choices[x.from]; pointer.value.bits == x.bits {
				m.probe(goal+2, override{key: pointer.key, kind: choiceBool})
			}
		}
	}
}

// steerBy lets a comparison within an operation suggest inputs, and returns its answer.
func (m *search) steerBy(pred ir.Pred, x, y cell) cell {
	if m.recording {
		m.noteComparison(comparison{m.at, m.program, pred, 64, x, y})
	}
	return m.compare(pred, 0, 64, x, y)
}
