package interp

import (
	"bytes"
	"regexp"
	"slices"

	"github.com/optbench/optbench/ir"
)

// Where it knows every caller, an optimiser may drop parameters, or pass what one points at in its place.

// A source is where a parameter of the optimised function gets its value.
type source struct {
	param  int // of the original
	loaded bool
	offset uint64
}

// promotedName is how LLVM names a parameter that holds what another pointed at.
var promotedName = regexp.MustCompile(`^(.*)\.(\d+)\.val\d*$`)

// mappings returns the first few ways in which the parameters of after may come from those of before, by their order, types and names.
func mappings(units [2]*unit, before, after *ir.Func) (found [][]source) {
	const most = 4
	a, b := units[original], units[optimised]
	left := 1000 // steps
	var extend func(chosen []source, first int)
	extend = func(chosen []source, first int) {
		if len(chosen) == after.NumParams() {
			found = append(found, slices.Clone(chosen))
			return
		}
		y := after.Param(len(chosen))
		next, name := source{}, string(after.ValueName(y))
		if parts := promotedName.FindStringSubmatch(name); parts != nil {
			name, next.loaded, next.offset = parts[1], true, parseBits(parts[2])
			if last := len(chosen) - 1; last >= 0 && chosen[last].loaded && chosen[last].offset < next.offset {
				first--
			}
		}
		for next.param = first; next.param < before.NumParams() && left > 0; next.param++ {
			left--
			x := before.Param(next.param)
			fits := sameCells(a, b, before.Type(x), after.Type(y)) && !isPromoted(before, after, x, y)
			if next.loaded {
				fits = before.Type(x).IsPtr() && b.shape(after.Type(y)) != nil && !b.shape(after.Type(y)).bitPacked
			}
			if fits && string(before.ValueName(x)) == name {
				extend(append(chosen, next), next.param+1)
			}
		}
	}
	extend(nil, 0)
	unexplained := func(sources []source) (n int) {
		for i := range before.NumParams() {
			if isDropped(sources, i) && isRead(before, before.Param(i)) && a.constantArgument(before, i, 0) == 0 {
				n++
			}
		}
		return n
	}
	slices.SortStableFunc(found, func(x, y []source) int { return unexplained(x) - unexplained(y) })
	return found[:min(len(found), most)]
}

// keptResults returns which cells of a result may be the one that is left of it, from 1, or just 0 if it is whole.
func keptResults(units [2]*unit, before, after *ir.Func) (kept []int) {
	if sameResult(units, before, after) {
		return []int{0}
	}
	whole, part := units[original].shape(before.ResultType()), units[optimised].shape(after.ResultType())
	if whole == nil || part == nil || len(part.leaves) != 1 || len(whole.leaves) > 3 {
		return nil
	}
	for i, l := range whole.leaves {
		if l.scalar == part.leaves[0].scalar {
			kept = append(kept, i+1)
		}
	}
	return kept
}

func isDropped(sources []source, param int) bool {
	return !slices.ContainsFunc(sources, func(s source) bool { return s.param == param })
}

func sameParamSources(f *ir.Func) []source {
	sources := make([]source, f.NumParams())
	for i := range sources {
		sources[i].param = i
	}
	return sources
}

// isRead reports whether a value has a use beyond being put in a stack slot that nothing reads.
func isRead(f *ir.Func, v ir.Value) bool {
	for user := range f.Users(v) {
		if f.Op(user) != ir.OpStore || f.Arg(user, 0) != v || f.Op(f.Arg(user, 1)) != ir.OpAlloca || !f.HasOneUse(f.Arg(user, 1)) {
			return true
		}
	}
	return false
}

// onlyStored returns the one value that a stack slot is given, if nothing else is done with the slot but to load it.
func onlyStored(f *ir.Func, slot ir.Value) (value ir.Value) {
	for user := range f.Users(slot) {
		switch {
		case f.Op(user) == ir.OpLoad, f.IsLifetime(user):
		case f.Op(user) == ir.OpStore && value == 0 && f.Arg(user, 0) != slot:
			value = f.Arg(user, 0)
		default:
			return 0
		}
	}
	return value
}

// constantArgument returns the constant that every call passes for a parameter, or 0.
func (u *unit) constantArgument(f *ir.Func, param, depth int) (constant ir.Const) {
	const deepest = 3
	for _, call := range u.usesOf(f.Global).calls {
		caller, args := call.f, call.f.CallArgs(call.v)
		if param >= len(args) {
			return 0
		}
		v := args[param]
		if caller.Op(v) == ir.OpLoad && caller.Op(caller.Arg(v, 0)) == ir.OpAlloca {
			v = onlyStored(caller, caller.Arg(v, 0))
		}
		var passed ir.Const
		switch {
		case caller == f && v == f.Param(param):
			continue
		case v != 0 && caller.IsConst(v):
			passed = caller.ConstOf(v)
		case caller.Op(v) == ir.OpParam && depth < deepest && u.hasKnownCallers(caller.Global):
			passed = u.constantArgument(caller, caller.ParamIndex(v), depth+1)
		}
		if passed == 0 || (constant != 0 && passed != constant) {
			return 0
		}
		constant = passed
	}
	return constant
}

// argumentsFor returns what the optimised function is passed, in the world of a trace.
func (m *machine) argumentsFor(p *program, sources []source) (args []cell) {
	before := &m.roots[original]
	starts := make([]int32, before.f.NumParams()+1)
	for i := range before.f.NumParams() {
		starts[i+1] = starts[i] + before.unit.cells(before.f.Type(before.f.Param(i)))
	}
	for i, s := range sources {
		given := m.trace.arguments[starts[s.param]:starts[s.param+1]]
		if !s.loaded {
			args = append(args, given...)
			continue
		}
		pointer, o := advance(given[0], s.offset), m.referent(given[0])
		if o == nil || m.offset(pointer) < o.low || m.offset(pointer) >= o.high {
			m.giveUp("a caller would load an argument through a pointer to nothing")
		}
		for _, l := range p.unit.shape(p.f.Type(p.f.Param(i))).leaves {
			args = append(args, m.loadLeaf(o, pointer, l, noAnnotation))
		}
	}
	return args
}

const changedSignature = "the signature has changed, or has a type that is not supported"

// incomparable returns why two functions cannot be run on the same inputs, or "".
func incomparable(units [2]*unit, before, after *ir.Func) string {
	a, b := units[original], units[optimised]
	sameTypes := sameResult(units, before, after) && sameParams(a, b, a.TypeInfo(before.Signature().Type), b.TypeInfo(after.Signature().Type))
	return subjectIf(!sameTypes || hasPromotedParam(units, before, after), changedSignature)
}

// hasPromotedParam looks among parameters whose types are the same, as they are where a pointer is loaded through a pointer.
func hasPromotedParam(units [2]*unit, before, after *ir.Func) bool {
	if units[original] == units[optimised] || !units[optimised].hasKnownCallers(after.Global) {
		return false
	}
	for i := range after.NumParams() {
		if isPromoted(before, after, before.Param(i), after.Param(i)) {
			return true
		}
	}
	return false
}

// isPromoted reports whether y seems to be loaded in place of x. Where names are discarded, the sign is that its attributes are gone.
func isPromoted(before, after *ir.Func, x, y ir.Value) bool {
	name := after.ValueName(y)
	if len(name) > 0 {
		return promotedName.Match(name) && !bytes.Equal(name, before.ValueName(x))
	}
	lostAttributes := before.ParamAttrs(x).Has(ir.NoUndef) && !after.ParamAttrs(y).Has(ir.NoUndef)
	return before.Type(x).IsPtr() && after.IsUsed(y) && lostAttributes
}

// sameResult allows for one that is dropped since no caller wants it.
func sameResult(units [2]*unit, before, after *ir.Func) bool {
	a, b := units[original], units[optimised]
	dropped := a != b && after.ResultType() == ir.Void && a.shape(before.ResultType()) != nil && b.hasKnownCallers(after.Global)
	return dropped || sameCells(a, b, before.ResultType(), after.ResultType())
}

// sameTypes reports whether two function types take and give the same cells.
func sameTypes(a, b *unit, x, y ir.Type) bool {
	s, t := a.TypeInfo(x), b.TypeInfo(y)
	return sameCells(a, b, s.Elem, t.Elem) && sameParams(a, b, s, t) && s.Variadic == t.Variadic
}

func sameParams(a, b *unit, x, y *ir.TypeInfo) bool {
	return slices.EqualFunc(x.Fields, y.Fields, func(s, t ir.Type) bool { return sameCells(a, b, s, t) })
}

func sameCells(a, b *unit, s, t ir.Type) bool {
	return a.shape(s) != nil && b.shape(t) != nil && slices.Equal(a.shape(s).leaves, b.shape(t).leaves)
}
