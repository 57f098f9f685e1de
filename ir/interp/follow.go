package interp

import (
	"cmp"
	"slices"
	"strings"

	"github.com/optbench/optbench/ir"
)

// A following says which callees are run, on both sides, and not left to the world. Running
// one costs reach, so it is only those whose bodies the optimiser may have used.
type following struct {
	enabled  bool
	called   map[string]bool // by the optimised code that is run
	chosen   map[string]bool // in spite of that, since a difference may rest on them
	programs [2]map[ir.Global]*program
}

// plan begins a check of after.
func (m *machine) plan(after *ir.Func, enabled bool, chosen []string) {
	m.following = following{enabled: enabled, called: map[string]bool{}, chosen: map[string]bool{}}
	m.programs = [2]map[ir.Global]*program{{}, {}}
	if !enabled {
		return
	}
	for _, name := range chosen {
		m.chosen[name] = true
	}
	m.noteCalls(after)
}

func (m *machine) noteCalls(f *ir.Func) {
	for name := range directCallees(f) {
		if m.called[name] {
			continue
		}
		m.called[name] = true
		if body := m.symbols.units[optimised].named(name).Body; body != nil && m.follows(name) {
			m.noteCalls(body)
		}
	}
}

// follow adds callees to those that are run.
func (m *machine) follow(names []string) {
	for _, name := range names {
		m.chosen[name] = true
		if body := m.symbols.units[optimised].named(name).Body; body != nil {
			m.noteCalls(body)
		}
	}
	for s := range m.roots {
		m.roots[s].unbind()
		for _, p := range m.programs[s] {
			p.unbind()
		}
	}
}

func (p *program) unbind() {
	for i := range p.calls {
		p.calls[i].bound, p.calls[i].onward = 0, nil
	}
}

func (m *machine) follows(name string) bool {
	if !m.enabled {
		return false
	}
	units := m.symbols.units
	before, after := units[original].named(name), units[optimised].named(name)
	switch {
	case !m.canFollow(name):
		return false
	case m.chosen[name], !m.called[name], before.Body == nil:
		return true
	}
	// A call that writes nothing is no event, so nothing would show where one has been inlined.
	writes := withoutErrno(after.Body.Attrs())&ir.AnyWrite != 0
	return !writes || !sameTypes(units[original], units[optimised], before.ValueType, after.ValueType) || hasPromotedParam(units, before.Body, after.Body)
}

// canFollow reports whether each side that may call a function has a body for it that the machine can run.
func (m *machine) canFollow(name string) bool {
	before, after := m.symbols.units[original].named(name), m.symbols.units[optimised].named(name)
	body := cmp.Or(before.Body, after.Body)
	return body != nil && !readsVariableArguments(body) && (after.Body != nil || !m.called[name])
}

func readsVariableArguments(f *ir.Func) bool {
	if !f.Module.TypeInfo(f.Signature().Type).Variadic {
		return false
	}
	for b := range f.Blocks() {
		for v := range f.Insts(b) {
			if f.Intrinsic(v) == ir.VAStart || f.Has(v, ir.MustTail) {
				return true
			}
		}
	}
	return false
}

// bodyOf returns what a call runs, or nil. Recursion is always followed, since an optimiser may have made a loop of it.
func (m *machine) bodyOf(g ir.Global, sig *ir.Signature) *ir.Func {
	u, root := m.unit, m.roots[m.side].f
	info := u.GlobalInfo(g)
	forced := u.AttrSet(sig.Func).Lists("alwaysinline") || u.AttrSet(u.Signature(info.Sig).Func).Lists("alwaysinline")
	switch {
	case info.IsInterposable() && (!forced || !m.enabled):
		return nil
	case root != nil && g == root.Global && !readsVariableArguments(root):
		return root
	case info.IsInterposable() && m.canFollow(info.Name), m.follows(info.Name):
		return info.Body
	}
	return nil
}

func (m *machine) programOf(f *ir.Func) *program {
	if root := &m.roots[m.side]; f == root.f {
		return root
	}
	p := m.programs[m.side][f.Global]
	if p == nil {
		p = new(program)
		m.compile(p, f)
		m.programs[m.side][f.Global] = p
	}
	return p
}

// suspects returns the callees that were left to the world, and whose bodies may explain where a replay has failed.
func (m *machine) suspects() (names []string) {
	if m.symbols.oneModule() {
		return nil
	}
	want := &m.trace.events[m.events]
	for _, c := range slices.Concat(m.trace.callees, m.callees) {
		name := m.symbols.info(original, c.id).Name
		before, after := m.symbols.units[original].named(name), m.symbols.units[optimised].named(name)
		if !c.opaque || before.IsDeclaration() || before.IsInterposable() || int(c.first) > m.events || slices.Contains(names, name) {
			continue
		}
		awaited := want.kind == eventCall && m.trace.values[want.values.start].object == c.id
		// Where one call is inlined and a later one stays, that may have been taken for the first.
		places := m.symbols.list[c.id.index()].calls
		mistaken := places[optimised] < places[original] && m.canFollow(name)
		inlined := (awaited || c.pure || mistaken) && m.mayBeInlined(c.id, before)
		returned := int(c.first) < m.events || c.pure
		if inlined || (returned && after.Body != nil && m.symbols.units[optimised].mayKnowResult(after.Body)) {
			names = append(names, name)
		}
	}
	return names
}

// mayBeInlined looks for a sign that the optimiser inlines, or drops calls for what it knows of their bodies.
func (m *machine) mayBeInlined(id objectID, callee *ir.GlobalInfo) bool {
	u := m.symbols.units[original]
	if u.AttrSet(u.Signature(callee.Sig).Func).Lists("noinline") {
		return false
	}
	calls := m.symbols.list[id.index()].calls
	return m.acrossFunctions || calls[optimised] < calls[original]
}

// workedAcrossFunctions looks for what only an optimiser of whole modules changes:
// which definitions there are, what is said of them, and which functions they call.
func workedAcrossFunctions(before, after *unit) bool {
	for _, x := range before.Globals() {
		if x.IsDeclaration() || isLiteral(x) {
			continue
		}
		y := after.named(x.Name)
		if y.Name == "" || x.Linkage != y.Linkage || x.Constant != y.Constant || x.UnnamedAddr != y.UnnamedAddr {
			return true
		}
		if x.Body == nil || y.Body == nil {
			continue
		}
		if x.Body.Attrs().Facts != y.Body.Attrs().Facts || x.Body.Attrs().Memory != y.Body.Attrs().Memory {
			return true
		}
		had := directCallees(x.Body)
		for name := range directCallees(y.Body) {
			if had[name] == 0 && before.named(name).Name != "" && !strings.HasPrefix(name, "llvm.") {
				return true
			}
		}
	}
	return false
}

// followedSize returns the instructions of a function of the original, and of those that it may run.
func (m *machine) followedSize(f *ir.Func) int {
	const most = 4000 // beyond the function's own
	size, seen := f.NumInsts(), []*ir.Func{f}
	for i := 0; i < len(seen) && m.enabled && size < f.NumInsts()+most; i++ {
		for name := range directCallees(seen[i]) {
			if body := m.symbols.units[original].named(name).Body; body != nil && m.follows(name) && !slices.Contains(seen, body) {
				seen = append(seen, body)
			}
		}
		slices.SortFunc(seen[i+1:], func(a, b *ir.Func) int { return cmp.Compare(a.Name(), b.Name()) })
		if i > 0 {
			size += seen[i].NumInsts()
		}
	}
	return size
}
