package interp

import (
	"fmt"
	"slices"

	"github.com/optbench/optbench/ir"
)

// An earlier output is what the optimiser made of the same function before it was changed.
type earlier struct {
	f    *ir.Func
	unit *unit
}

// askEarlier settles differences that were excused. If the optimiser's earlier output agrees with the original
// on such an input, and the two modules show the same of what the excuse names, then the change is to blame.
func (h *hunt) askEarlier(e earlier) {
	const most = 200
	m := h.m
	type suspicion struct {
		trace         *trace
		reason, input string
	}
	var suspicions []suspicion
	u, after := m.symbols.units[optimised], m.roots[optimised].f
	explains := func(x excused) bool {
		return x.evidence == nil || x.evidence(u, after, x.on) != x.evidence(e.unit, e.f, x.on)
	}
	for i := 0; i < len(h.excused); i += 1 + len(h.excused)/most {
		in := h.excused[i]
		trace := h.explorer.record(in)
		if trace == nil {
			continue
		}
		if end := m.replay(trace); end.isFault() && !slices.ContainsFunc(m.excusesFor(), explains) {
			suspicions = append(suspicions, suspicion{trace, m.describeEnding(end), m.describeInput()})
			m.kept++
		}
	}
	if len(suspicions) == 0 || !sameTypes(u, e.unit, after.Signature().Type, e.f.Signature().Type) {
		return
	}
	m.symbols.replaceOptimised(e.unit)
	m.programs[optimised], m.thorough = map[ir.Global]*program{}, false
	m.enter(optimised)
	m.compile(&m.roots[optimised], e.f)
	m.resetProvocations(e.f)
	for _, s := range suspicions {
		if m.replay(s.trace).kind == endComplete {
			h.Verdict, h.Excuse = Differs, ""
			h.Reason, h.Input = s.reason+"; the earlier output agrees with the original", s.input
			return
		}
	}
}

func noEvidence(*unit, *ir.Func, string) string { return "" }

func callsOf(_ *unit, root *ir.Func, subject string) string {
	for name, calls := range directCallees(root) {
		if symbolText(name) == subject {
			return fmt.Sprint(calls)
		}
	}
	return ""
}

func constructorsOf(u *unit, _ *ir.Func, _ string) string {
	return fmt.Sprint(u.structors(constructors))
}

func storesOf(u *unit, _ *ir.Func, subject string) string {
	for g, info := range u.Globals() {
		if symbolText(info.Name) == subject {
			return fmt.Sprint(len(u.usesOf(g).stores), u.usesOf(g).escapes, u.TypeString(info.ValueType))
		}
	}
	return ""
}

// argumentsOf describes what the calls of a function pass.
func argumentsOf(u *unit, root *ir.Func, _ string) string {
	var calls []string
	for _, call := range u.usesOf(root.Global).calls {
		var text string
		for _, arg := range call.f.CallArgs(call.v) {
			text += fmt.Sprint(call.f.IsConst(arg), call.f.Op(arg).IsUndefined(), ",")
		}
		calls = append(calls, text)
	}
	slices.Sort(calls)
	return fmt.Sprint(u.hasKnownCallers(root.Global), slices.Compact(calls))
}
