package ir

import "iter"

// EraseGlobal takes g out of the module, and frees its name. Nothing that stays
// may use it, except debug records. It is for module passes, which run alone.
func (m *Module) EraseGlobal(g Global) {
	info := m.GlobalInfo(g)
	m.globals.forget(info.Name)
	info.Body, info.Defined, info.erased = nil, false, true
}

// HasGlobal reports whether g is in the module: added, and not erased since.
func (m *Module) HasGlobal(g Global) bool { return g != 0 && !m.GlobalInfo(g).erased }

// IsExact reports whether the definition here is the one that will run. Another copy
// of an ODR function does the same, but may have been optimised less, and promise less.
func (g *GlobalInfo) IsExact() bool {
	return !g.IsDeclaration() && !g.IsInterposable() && (g.Linkage == External || g.Linkage.IsLocal())
}

// IsDiscardable reports whether a global may be left out of a module that does not use it.
func (g *GlobalInfo) IsDiscardable() bool {
	return g.Linkage.IsLocal() || g.Linkage == LinkOnce || g.Linkage == LinkOnceODR || g.Linkage == AvailableExternally || g.IsDeclaration()
}

// GlobalsIn yields each global that a constant names, as often as it does.
func (m *Module) GlobalsIn(c Const) iter.Seq[Global] {
	return func(yield func(Global) bool) { m.eachGlobal(c, yield) }
}

func (m *Module) eachGlobal(c Const, yield func(Global) bool) bool {
	info := m.ConstInfo(c)
	if info.Global != 0 && !yield(info.Global) {
		return false
	}
	if info.Kind == ConstMetadata {
		return m.eachGlobal(m.MDInfo(MD(info.Bits)).Value, yield)
	}
	for _, elem := range info.Elems {
		if !m.eachGlobal(elem, yield) {
			return false
		}
	}
	return true
}

// GlobalsIn yields each global that v names, if it is a constant.
func (f *Func) GlobalsIn(v Value) iter.Seq[Global] {
	return func(yield func(Global) bool) {
		switch f.Op(v) {
		case OpGlobal:
			yield(f.GlobalOf(v))
		case OpConst:
			f.Module.eachGlobal(f.ConstOf(v), yield)
		}
	}
}

// NamesErased reports whether v is a constant that names an erased global.
func (f *Func) NamesErased(v Value) bool {
	for g := range f.GlobalsIn(v) {
		if !f.Module.HasGlobal(g) {
			return true
		}
	}
	return false
}
