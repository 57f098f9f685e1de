package interp

import (
	"slices"

	"github.com/optbench/optbench/ir"
)

// A variable says how the world treats one that the module keeps to itself, so that it is
// a world in which all holds that the optimiser may have found out. The zero variable is anyone's.
type variable struct {
	known       bool
	private     bool // nothing outside writes it, or has its address
	initialised bool // it starts from its initialiser, since the optimiser may know what it can hold
	constant    bool // nothing writes it at all
	compared    bool // the optimised module still has it and reads it, so what is left in it counts
	bounded     bool // it starts from anything, although the optimiser may know a range
}

// needsTwoCalls reports whether a single call may never meet what another leaves in the variable.
func (v variable) needsTwoCalls() bool { return v.initialised && !v.constant }

// variableOf describes a symbol. Within one module a pass sees one function, and knows nothing of any variable.
func (m *heap) variableOf(id objectID) variable {
	sym := &m.symbols.list[id.index()]
	if !sym.variable.known && !m.symbols.oneModule() && !m.closedWorld {
		sym.variable = classify(m.symbols.units, m.symbols.info(original, id).Name)
		sym.variable.known = true
	}
	return sym.variable
}

func classify(units [2]*unit, name string) variable {
	u, g := units[optimised], units[optimised].LookupGlobal(name)
	before, after := units[original].named(name), u.GlobalInfo(g)
	either := before
	if before.Name == "" {
		either = after
	}
	hidden := g == 0 || after.Linkage.IsLocal()
	if either.Kind != ir.GlobalVar || either.Init == 0 || either.Constant || either.ExternallyInitialized || !hidden {
		return variable{}
	}
	if g == 0 || !sameLayout(units, before, after) {
		return variable{private: true, initialised: true, constant: after.Constant}
	}
	if after.Constant {
		// That nothing changes it is a claim to test, unless a constructor has done so at compile time.
		claimed := len(droppedConstructors(units)) == 0 && !before.Constant
		return variable{private: true, initialised: true, constant: !claimed, compared: claimed}
	}
	uses := u.usesOf(g)
	if uses.escapes {
		return variable{}
	}
	v := variable{private: true, compared: uses.loaded}
	stored := func(is func(*ir.Func, ir.Value) bool) bool {
		return slices.ContainsFunc(uses.stores, func(store instruction) bool { return is(store.f, store.f.Arg(store.v, 0)) })
	}
	switch {
	case uses.lent, after.ValueType.IsAggregate() && len(uses.stores) > 0, stored(u.mayBeAnything):
	case stored(func(f *ir.Func, value ir.Value) bool { return !f.IsConst(value) }):
		v.bounded = after.ValueType.IsInt()
	default:
		v.initialised = true
	}
	return v
}

// sameLayout reports whether a variable has one size and kind of type in both modules.
func sameLayout(units [2]*unit, before, after *ir.GlobalInfo) bool {
	a, b := before.ValueType, after.ValueType
	if before.Name == "" || !units[original].HasFixedSize(a) || !units[optimised].HasFixedSize(b) {
		return false
	}
	return units[original].BitSize(a) == units[optimised].BitSize(b) && a.Kind() == b.Kind()
}

// mayHandOut reports whether the world can have the address of a symbol.
func (m *heap) mayHandOut(id objectID) bool {
	g := m.symbols.list[id.index()].global[original]
	if g == 0 || m.symbols.oneModule() {
		return g != 0
	}
	info, u := m.symbols.units[original].GlobalInfo(g), m.symbols.units[optimised]
	twin := u.LookupGlobal(info.Name)
	switch {
	case isLiteral(info):
		return m.hasClasses
	case twin == 0:
		return info.IsDeclaration()
	}
	return !u.GlobalInfo(twin).Linkage.IsLocal() || u.usesOf(twin).escapes
}
