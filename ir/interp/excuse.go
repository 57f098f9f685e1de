package interp

import (
	"slices"
	"strings"

	"github.com/optbench/optbench/ir"
)

// A reliance is what a run has supposed about things that an optimiser may know better.
type reliance struct {
	callees       []objectID
	usedLabel     bool // the address of a block was taken
	usedInternal  bool // it touched a variable that no other module can name
	matchedCallee bool // a replay's latest event went to the right callee
	aliasedLocal  bool // the world handed it the address of such a global
}

func (m *heap) noteCallee(id objectID) {
	if id.isSymbol() {
		if o := m.symbolObject(id); !o.called {
			o.called, m.callees = true, append(m.callees, id)
		}
	}
}

// excuse returns why the difference that a replay has just found may be no fault, or "".
// acrossFunctions says that the optimiser is known to have looked beyond single functions.
func (m *machine) excuse(acrossFunctions bool) string {
	t, twoModules := m.trace, !m.symbols.oneModule()
	for _, id := range slices.Concat(t.callees, m.callees) {
		if reason := m.excuseCallee(id, acrossFunctions); reason != "" {
			return reason
		}
	}
	switch {
	case !twoModules:
	case m.roots[original].f.Name() != m.rootInfo(original).Name:
		return "the function has no name, and its number may now be another's"
	case m.usedLabel:
		return "a difference may rest on the address of a block"
	case t.aliasedLocal, acrossFunctions && (t.usedInternal || m.usedInternal):
		return "a difference rests on an internal global, about which the optimiser may know more"
	case m.rootInfo(original).Linkage.IsLocal() && (acrossFunctions || m.ignoresCallers()):
		return "the function is internal, so the optimiser may know how it is called"
	}
	return ""
}

func (m *machine) rootInfo(s side) *ir.GlobalInfo {
	return m.roots[s].unit.GlobalInfo(m.roots[s].f.Global)
}

// mayBeInlined reports whether a replay has failed at a call that the optimiser may have replaced by the callee's body.
func (m *machine) mayBeInlined(id objectID) bool {
	want := &m.trace.events[m.events]
	u, count := m.symbols.units[original], m.symbols.list[id.index()].count
	if u.AttrSet(u.Signature(m.symbols.info(original, id).Sig).Func).Memory&ir.AnyWrite == 0 {
		return count[optimised].calls != count[original].calls
	}
	if want.kind != eventCall || m.trace.values[want.values.start].object != id || m.matchedCallee {
		return false
	}
	return slices.ContainsFunc(m.symbols.list, func(sym symbol) bool { return sym.count[optimised].calls < sym.count[original].calls })
}

// mayBeKnown reports whether there is a sign that the optimiser used what a callee's body does.
func (m *machine) mayBeKnown(id objectID, callee *ir.GlobalInfo) bool {
	count := m.symbols.list[id.index()].count
	unused := func(s side) int32 { return count[s].calls - count[s].used }
	result := m.symbols.units[original].TypeInfo(callee.ValueType).Elem
	return m.trace.usedInternal || // it may be known to leave that alone
		unused(optimised) > unused(original) || result.IsAggregate() || // its result, or a part, may be known
		m.matchedCallee && slices.ContainsFunc(m.values, func(c cell) bool { return c.poison }) // it may ignore an argument
}

func (m *machine) excuseCallee(id objectID, acrossFunctions bool) string {
	before, after := m.symbols.info(original, id), m.symbols.info(optimised, id)
	count := m.symbols.list[id.index()].count
	recounted, twoModules := count[original].calls != count[optimised].calls, !m.symbols.oneModule()
	var doubt string
	switch {
	case before == m.rootInfo(original):
	case !before.IsDeclaration():
		opaque := twoModules && before.Kind == ir.GlobalFunc && !before.IsInterposable() && (!m.followCalls || m.symbols.list[id.index()].unfollowed)
		if opaque && (acrossFunctions || m.symbols.list[id.index()].global[original] != 0 && (m.mayBeKnown(id, before) || m.mayBeInlined(id))) {
			doubt = "which the optimiser may have inlined or looked into"
		}
	case slices.ContainsFunc(foldable, func(id ir.Intrinsic) bool { return namesIntrinsic(before.Name, id) }):
		if recounted || m.followCalls {
			doubt = "which the optimiser may fold"
		}
	case m.isOpaqueIntrinsic(id):
		if recounted || twoModules {
			doubt = "which is not modelled"
		}
	case twoModules && (recounted || m.followCalls) && m.isRewritable(before.Name, id):
		doubt = "which the optimiser may rewrite"
	case twoModules && libraryFuncs[before.Name].model == nil && !strings.HasPrefix(before.Name, "llvm.") && !m.sameDeclaration(id, before, after):
		doubt = "to which the optimiser gave other attributes"
	}
	if doubt == "" {
		return ""
	}
	return "a difference rests on " + m.objectName(original, id) + ", " + doubt
}

// foldable lists the intrinsics that an optimiser may answer otherwise than the machine does, or drop.
var foldable = []ir.Intrinsic{ir.IsConstant, ir.ObjectSize, ir.VAStart, ir.VACopy}

// namesIntrinsic tells llvm.memcpy.p0 from llvm.memcpy.inline.p0 by the digit in the name of a type.
func namesIntrinsic(symbol string, id ir.Intrinsic) bool {
	rest, ok := strings.CutPrefix(symbol+".", id.String()+".")
	suffix, _, _ := strings.Cut(rest, ".")
	return ok && (suffix == "" || strings.ContainsAny(suffix, "0123456789"))
}

func (m *machine) isOpaqueIntrinsic(id objectID) bool {
	s, g := m.symbols.resolve(original, id)
	u := m.symbols.units[s]
	info := u.GlobalInfo(g)
	if !strings.HasPrefix(info.Name, "llvm.") || info.Kind != ir.GlobalFunc {
		return false
	}
	for known := ir.LifetimeStart; known <= ir.Trap; known++ {
		if namesIntrinsic(info.Name, known) {
			return false
		}
	}
	return otherIntrinsic(info.Name, u, u.TypeInfo(info.ValueType)) == nil
}

func (m *machine) isRewritable(name string, id objectID) bool {
	if name == "printf" { // only a format without conversions, or with little else, is rewritten
		return slices.ContainsFunc(m.trace.events, func(e event) bool {
			values := cut(m.trace.values, e.values)
			return e.kind == eventCall && values[0].object == id && len(values) > 1 && m.isSimpleFormat(values[1])
		})
	}
	_, isMath := mathFuncs[strings.TrimSuffix(name, "l")]
	return rewritten[name] || libraryFuncs[name].loose || isMath && strings.HasSuffix(name, "l") && name != "ceil" ||
		strings.HasPrefix(name, "__") && strings.HasSuffix(name, "_chk")
}

func (m *machine) isSimpleFormat(format cell) bool {
	if !format.object.isSymbol() {
		return false
	}
	s, g := m.symbols.resolve(original, format.object)
	u := m.symbols.units[s]
	text := strings.TrimRight(u.ConstInfo(u.GlobalInfo(g).Init).Data, "\x00")
	return m.offset(format) != 0 || !strings.Contains(text, "%") || len(strings.TrimSuffix(text, "\n")) <= 2 && text[1:] != "d\n" && text[1:] != "d"
}

func (m *machine) sameDeclaration(id objectID, before, after *ir.GlobalInfo) bool {
	if s, _ := m.symbols.resolve(optimised, id); s != optimised || m.symbols.list[id.index()].global[original] == 0 {
		return true
	}
	return sameSignature(m.symbols.units[original], m.symbols.units[optimised], before, after)
}

// sameSignature compares what two modules promise about one function, apart from
// its result: even a pass that sees one function at a time may describe that.
func sameSignature(a, b *unit, x, y *ir.GlobalInfo) bool {
	s, t := a.Signature(x.Sig), b.Signature(y.Sig)
	same := func(p, q ir.Attrs) bool {
		v, w := a.promise(0, p), b.promise(0, q)
		return v.Facts == w.Facts && v.Memory == w.Memory && v.Dereferenceable == w.Dereferenceable &&
			v.Align == w.Align && v.initializes == w.initializes && slices.Equal(v.ranges, w.ranges)
	}
	ok := s.CallConv == t.CallConv && same(s.Func, t.Func)
	for i := range max(len(s.Params), len(t.Params)) {
		ok = ok && same(s.Param(i), t.Param(i))
	}
	return ok
}

// ignoresCallers reports whether the optimised function has dropped a parameter or
// its result, as it may where every caller is known.
func (m *machine) ignoresCallers() bool {
	before, after := m.roots[original].f, m.roots[optimised].f
	for i := range before.NumParams() {
		if before.IsUsed(before.Param(i)) && !after.IsUsed(after.Param(i)) {
			return true
		}
	}
	return slices.ContainsFunc(m.roots[optimised].code, func(in inst) bool {
		return in.op == ir.OpRet && in.a != noSlot && after.Op(after.Arg(in.value, 0)).IsUndefined()
	})
}

// workedAcrossFunctions looks for what only an optimiser of whole modules changes:
// which definitions there are, and what is said of them.
func workedAcrossFunctions(before, after *unit) bool {
	for _, x := range before.Globals() {
		if x.IsDeclaration() || isLiteral(x) {
			continue
		}
		twin := after.LookupGlobal(x.Name)
		if twin == 0 {
			if x.Linkage != ir.External {
				return true
			}
			continue
		}
		y := after.GlobalInfo(twin)
		if x.Linkage != y.Linkage || x.Constant != y.Constant || x.UnnamedAddr != y.UnnamedAddr || !sameSignature(before, after, x, y) {
			return true
		}
	}
	return false
}
