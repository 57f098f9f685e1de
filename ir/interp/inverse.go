package interp

import (
	"slices"
	"strings"

	"github.com/optbench/optbench/ir"
)

// A conversion is a call that a declared inverse may undo: of a pure function of one argument.
type conversion struct {
	callee           objectID
	argument, result span // of machine.converted
}

// inverseOf returns the name of the function that a declaration promises to undo, or "".
func (u *unit) inverseOf(g *ir.GlobalInfo) string {
	a, _ := u.AttrSet(u.Signature(g.Sig).Func).Find(`"rt.inverse"`)
	return strings.Trim(a.Arg, `="`)
}

// maxConversions bounds how many are remembered, the latest being kept.
const maxConversions = 256

func (m *machine) noteConversion(callee cell, result []cell) {
	if !callee.object.isSymbol() {
		return
	}
	start := len(m.converted)
	m.converted = append(m.converted, m.args...)
	c := conversion{callee: callee.object, argument: since(start, m.converted)}
	m.converted = append(m.converted, result...)
	c.result = since(int(c.argument.end), m.converted)
	m.conversions = append(m.conversions, c)
}

// undoConversion answers a call of an inverse whose argument is the result of a
// conversion, and reports whether it is. The world does not know that a function
// has an inverse, so a run in which its answers rule one out is given up.
func (m *machine) undoConversion(name string, key uint64, z []cell) (undone bool) {
	same := func(x, y cell) bool { return x.bits == y.bits }
	if len(m.conversions) > maxConversions && m.recording {
		m.stop(ending{kind: endExhausted, reason: "it converts too much"})
	}
	m.spend(len(m.conversions) / 4)
	for _, c := range m.conversions {
		argument := cut(m.converted, c.argument)
		if len(argument) != len(z) || !slices.EqualFunc(cut(m.converted, c.result), m.args, same) || m.symbols.info(m.side, c.callee).Name != name {
			continue
		}
		if undone && m.recording && !slices.EqualFunc(argument, z, same) {
			m.undefined("a function with an inverse gives one result for two arguments", m.args[0])
		}
		copy(z, argument)
		undone = true
	}
	for i := 0; undone && i < len(z); i++ {
		switch known, settled := m.settled(key+uint64(i), pureEpoch); {
		case settled && !m.recording:
			z[i] = known
		case settled && known.bits != z[i].bits:
			m.undefined("an inverse has given another result before", m.args[0])
		case m.recording && !z[i].object.movable():
			m.settle(key+uint64(i), pureEpoch, z[i])
		}
	}
	return undone
}
