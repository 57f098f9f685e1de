package interp

import (
	"github.com/optbench/optbench/ir"
)

// The uses of a global are what an optimiser that sees the whole module can know of it.
type uses struct {
	escapes  bool // others may come to hold its address
	lent     bool // something may write it that is no plain store
	loaded   bool
	loads    []instruction
	stores   []instruction
	indirect []instruction // that may read and write it in other ways
	calls    []instruction
}

type instruction struct {
	f *ir.Func
	v ir.Value
}

// usesOf surveys the module when it is first asked.
func (u *unit) usesOf(g ir.Global) *uses {
	if u.uses == nil {
		u.uses = make([]uses, u.NumGlobals())
		for _, info := range u.Globals() {
			u.noteEscape(info.Init)
			u.noteEscape(info.Personality)
			if info.Body != nil {
				u.surveyBody(info.Body)
			}
		}
	}
	if int(g) >= len(u.uses) { // a pass has declared it since
		return new(uses)
	}
	return &u.uses[g]
}

// eachGlobal visits the globals that a constant names.
func (u *unit) eachGlobal(c ir.Const, visit func(ir.Global)) {
	for work := []ir.Const{c}; len(work) > 0; {
		info := u.ConstInfo(work[len(work)-1])
		work = append(work[:len(work)-1], info.Elems...)
		if info.Kind == ir.ConstGlobal {
			visit(info.Global)
		}
	}
}

func (u *unit) noteEscape(c ir.Const) {
	if c != 0 {
		u.eachGlobal(c, func(g ir.Global) { u.uses[g].escapes = true })
	}
}

func (u *unit) surveyBody(f *ir.Func) {
	for b := range f.Blocks() {
		for v := range f.Insts(b) {
			for i, arg := range f.Args(v) {
				switch g := f.ObjectOf(arg).Global; {
				case g != 0:
					u.uses[g].note(instruction{f, v}, i, map[ir.Value]bool{})
				case f.Op(arg) == ir.OpConst:
					u.noteEscape(f.ConstOf(arg))
				}
			}
		}
	}
}

// note classifies one operand that is an address in the global, and follows the addresses that are made from it.
func (s *uses) note(in instruction, operand int, seen map[ir.Value]bool) {
	f, v := in.f, in.v
	switch op := f.Op(v); {
	case op == ir.OpLoad:
		s.loaded, s.loads = true, append(s.loads, in)
	case op == ir.OpStore && operand == 1:
		s.stores = append(s.stores, in)
	case (op == ir.OpAtomicRMW || op == ir.OpCmpXchg) && operand == 0:
		s.loaded, s.lent, s.indirect = true, true, append(s.indirect, in)
	case op == ir.OpICmp:
	case op == ir.OpGEP, op == ir.OpPhi, op == ir.OpSelect, op == ir.OpAddrSpaceCast, op == ir.OpBitcast, f.Intrinsic(v) == ir.ThreadLocalAddress:
		if !seen[v] {
			seen[v] = true
			for use := range f.Uses(v) {
				s.note(instruction{f, f.User(use)}, f.UseIndex(use), seen)
			}
		}
	case op.IsCall() && operand == f.NumArgs(v)-1 && len(seen) == 0:
		s.calls = append(s.calls, in)
	case op.IsCall() && operand < len(f.CallArgs(v)) && f.ArgPromises(v, operand).Has(ir.NoCapture):
		accesses := f.ArgPromises(v, operand).Memory
		s.loaded = s.loaded || accesses&ir.AnyRead != 0
		s.lent = s.lent || accesses&ir.AnyWrite != 0
		s.indirect = append(s.indirect, in)
	default:
		s.escapes, s.indirect = true, append(s.indirect, in)
	}
}

// hasKnownCallers reports whether every call of a function is a direct one in this module.
func (u *unit) hasKnownCallers(g ir.Global) bool {
	s := u.usesOf(g)
	return u.GlobalInfo(g).Linkage.IsLocal() && !s.escapes && !s.loaded && !s.lent
}

// directCallees returns how often a function calls each other by name.
func directCallees(f *ir.Func) map[string]int {
	callees := map[string]int{}
	for b := range f.Blocks() {
		for v := range f.Insts(b) {
			if !f.Op(v).IsCall() {
				continue
			}
			if g := f.GlobalOf(f.Callee(v)); g != 0 {
				callees[f.Module.GlobalInfo(aliasee(f.Module, g)).Name]++
			}
		}
	}
	return callees
}

// aliasee returns what a chain of aliases stands for.
func aliasee(m *ir.Module, g ir.Global) ir.Global {
	for range maxConstantDepth {
		info := m.GlobalInfo(g)
		target, _, ok := m.ConstAddress(info.Init)
		if info.Kind != ir.GlobalAlias || info.IsInterposable() || !ok {
			break
		}
		g = target
	}
	return g
}

// named returns the global with a name, or a blank one.
func (u *unit) named(name string) *ir.GlobalInfo { return u.GlobalInfo(u.LookupGlobal(name)) }
