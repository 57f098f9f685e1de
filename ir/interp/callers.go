package interp

import (
	"slices"

	"github.com/optbench/optbench/ir"
)

// Callers is what the calls of the optimised function say, where its module has them all.
// The optimiser may then have fitted it to them, so it is held only to arguments that they may pass.
type callers struct {
	known        bool
	params       []passed // by the original's
	sources      []source // nil if the parameters are the same
	ambiguous    bool     // other sources would fit as well
	resultUnused bool
	resultKept   int // the one cell of the result that is left, plus one
}

// Passed is what the calls give one parameter.
type passed struct {
	promise   *promise
	constant  ir.Const // that the original's callers all pass, if it is known
	constants []uint64 // that some pass
	doubted   bool     // the optimiser may know more than the promise says
	neverNull bool     // or only that, perhaps
}

// callersOf takes sources only for a function whose parameters have changed.
func callersOf(units [2]*unit, before, after *ir.Func, sources []source, ambiguous bool) callers {
	u := units[optimised]
	if !u.hasKnownCallers(after.Global) {
		return callers{}
	}
	calls := u.usesOf(after.Global).calls
	c := callers{known: true, sources: sources, ambiguous: ambiguous, resultUnused: len(calls) > 0 || after.ResultType() == ir.Void}
	for _, call := range calls {
		c.resultUnused = c.resultUnused && !call.f.IsUsed(call.v)
	}
	if sources == nil {
		sources = sameParamSources(after)
	}
	for i := range before.NumParams() {
		p := passed{promise: noPromise, doubted: true}
		switch at := slices.IndexFunc(sources, func(s source) bool { return s.param == i }); {
		case at >= 0 && sources[at].loaded:
			p.promise, p.doubted = someValue, false
		case at >= 0:
			p = passedTo(u, after, at, calls)
		}
		if p.doubted && units[original].hasKnownCallers(before.Global) {
			p.constant = units[original].constantArgument(before, i, 0)
		}
		p.doubted = p.doubted && p.constant == 0 && isRead(before, before.Param(i))
		c.params = append(c.params, p)
	}
	return c
}

func passedTo(u *unit, f *ir.Func, param int, calls []instruction) passed {
	p := passed{promise: new(*u.promise(0, f.Signature().Param(param)))}
	v := f.Param(param)
	if f.Type(v).IsPtr() && len(calls) > 0 {
		p.limitNull(u, param, calls)
	}
	var constants []uint64
	varies := false
	for _, call := range calls {
		args := call.f.CallArgs(call.v)
		if param >= len(args) {
			continue
		}
		switch arg := args[param]; {
		case u.mayBeAnything(call.f, arg) && (f.IsUsed(v) || f.Type(v).IsInt()):
			return p
		case call.f.Op(arg) == ir.OpInt || call.f.Op(arg) == ir.OpFloat:
			constants = append(constants, call.f.Bits(arg))
		default:
			varies = true
		}
	}
	if !varies && len(constants) > 0 {
		p.promise.only = constants
		return p
	}
	// Of a pointer or a float an optimiser knows a constant or nothing, and it would have put that in its place.
	p.doubted = !f.IsUsed(v) || (len(calls) > 0 && !f.Type(v).IsPtr() && !f.Type(v).IsFloat())
	p.constants = constants
	return p
}

// limitNull notes what the calls show of a pointer being null.
func (p *passed) limitNull(u *unit, param int, calls []instruction) {
	promised := true
	for _, call := range calls {
		args := call.f.CallArgs(call.v)
		if param >= len(args) || call.f.ArgPromises(call.v, param).Has(ir.NonNull) {
			continue
		}
		if u.mayBeNull(call.f, args[param]) {
			return
		}
		promised = false
	}
	if promised {
		p.promise = p.promise.and(notNull)
	}
	p.neverNull = true
}

var notNull = &promise{Promises: ir.Promises{Facts: ir.NonNull, Memory: ir.AnyMemory}}

// doubts reports whether no call is known to pass a value.
func (p *passed) doubts(bits uint64) bool {
	return (p.doubted && !slices.Contains(p.constants, bits)) || (p.neverNull && bits == 0)
}

// doubtedParam returns a parameter whose value in a trace no call is known to pass, or -1.
func (c *callers) doubtedParam(t *trace) int {
	for _, ch := range t.choices[1:] {
		if ch.origin.place != inArgument {
			break
		}
		if i := int(ch.origin.where); c.known && c.params[i].doubts(ch.value.bits) {
			return i
		}
	}
	return -1
}

// entrances returns functions through which one with known callers can be run as the program runs it,
// with the same signature in both modules, and those that lie between.
func entrances(units [2]*unit, f *ir.Func) (found []*ir.Func, between []string) {
	const most, searched = 4, 12
	u, seen := units[optimised], []*ir.Func{f}
	for i := 0; i < min(len(seen), searched); i++ {
		between = append(between, u.GlobalInfo(seen[i].Global).Name)
		for _, call := range u.usesOf(seen[i].Global).calls {
			if slices.Contains(seen, call.f) || slices.Contains(found, call.f) {
				continue
			}
			twin := units[original].named(u.GlobalInfo(call.f.Global).Name).Body
			if twin != nil && incomparable(units, twin, call.f) == "" {
				found = append(found, call.f)
			} else {
				seen = append(seen, call.f)
			}
		}
		if len(found) > 0 {
			break
		}
	}
	slices.SortStableFunc(found, func(a, b *ir.Func) int { return a.NumInsts() - b.NumInsts() })
	return found[:min(len(found), most)], between
}

// passConstant gives the original the argument that all its callers do, and reports whether there is one.
func (m *machine) passConstant(p *program, param int) bool {
	c, t := m.callers.params[param].constant, m.trace
	shape := p.unit.shape(p.f.Type(p.f.Param(param)))
	cells := make([]cell, len(shape.leaves))
	if c == 0 || p.unit.ConstInfo(c).Type != p.f.Type(p.f.Param(param)) || !m.constant(original, c, cells, 0) {
		return false
	}
	for i, l := range shape.leaves {
		key, _ := m.nextKey()
		m.commit(choice{key: key, leaf: l, value: cells[i], origin: origin{inArgument, uint64(param), 0}, compared: true})
	}
	t.arguments = append(t.arguments, cells...)
	return true
}
