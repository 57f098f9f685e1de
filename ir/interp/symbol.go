package interp

import (
	"strings"

	"github.com/optbench/optbench/ir"
)

// A side is the original or the optimised function.
type side uint8

const (
	original side = iota
	optimised
)

// A symbol is a global as both modules know it.
type symbol struct {
	id       objectID
	global   [2]ir.Global // by side; 0 where that module has none
	calls    [2]int32     // by side: the instructions that call it directly
	variable variable
	object   object
}

// A symbolTable numbers the globals in the order in which they are met, so that
// their addresses do not depend on the rest of the module.
type symbolTable struct {
	units [2]*unit
	list  []symbol
	index [2][]int32 // by Global: the place in list, plus one

	addressesMatter bool // classes and shapes are known by their addresses, even private ones
}

func (t *symbolTable) oneModule() bool { return t.units[original] == t.units[optimised] }

func (t *symbolTable) slot(s side, g ir.Global) *int32 {
	if missing := int(g) + 1 - len(t.index[s]); missing > 0 {
		t.index[s] = append(t.index[s], make([]int32, missing)...)
	}
	return &t.index[s][g]
}

// keep forgets the optimised side, and all but the first n symbols.
func (t *symbolTable) keep(n int) {
	for i := range t.list {
		sym := &t.list[i]
		*t.slot(optimised, sym.global[optimised]) = 0
		sym.global[optimised], sym.calls[optimised] = 0, 0
		if i >= n {
			*t.slot(original, sym.global[original]) = 0
		}
	}
	t.list = t.list[:n]
}

// replaceOptimised puts another module on the optimised side. What the original met keeps its addresses, and its place in the world.
func (t *symbolTable) replaceOptimised(u *unit) {
	t.keep(len(t.list))
	t.units[optimised] = u
}

func isLiteral(g *ir.GlobalInfo) bool { return g.Linkage == ir.Private && g.HasKnownContents() }

// lookup returns the symbol of a global of one side.
func (t *symbolTable) lookup(s side, g ir.Global) *symbol {
	if i := *t.slot(s, g); i != 0 {
		return &t.list[i-1]
	}
	info := t.units[s].GlobalInfo(g)
	var sym *symbol
	if twin := t.twin(s, g); twin != 0 {
		sym = t.lookup(original, twin)
	} else {
		class := classGlobal
		if isLiteral(info) {
			class = classLiteral
		}
		t.list = append(t.list, symbol{id: newObjectID(class, len(t.list))})
		sym = &t.list[len(t.list)-1]
	}
	sym.global[s] = g
	*t.slot(s, g) = int32(sym.id.index() + 1)
	return sym
}

// twin returns what the original's module calls a global of the optimised one.
// The name of a literal means nothing: those are compared by their contents.
func (t *symbolTable) twin(s side, g ir.Global) ir.Global {
	switch {
	case s == original:
		return 0
	case t.oneModule():
		return g
	}
	info := t.units[optimised].GlobalInfo(g)
	twin := t.units[original].LookupGlobal(info.Name)
	if twin == 0 && strings.HasPrefix(info.Name, "llvm.va_") { // LLVM 19 gave these a suffix
		twin = t.units[original].LookupGlobal(strings.TrimSuffix(info.Name, ".p0"))
	}
	if before := t.units[original].GlobalInfo(twin); twin == 0 || isLiteral(before) && (!t.addressesMatter || before.UnnamedAddr != "") {
		return 0
	}
	return twin
}

// resolve returns the global that a symbol is on one side, or failing that on the other.
func (t *symbolTable) resolve(s side, id objectID) (side, ir.Global) {
	sym := &t.list[id.index()]
	if s == optimised && sym.global[s] == 0 {
		twin := sym.global[original]
		if !t.oneModule() {
			twin = t.units[s].LookupGlobal(t.units[original].GlobalInfo(twin).Name)
		}
		if twin != 0 && t.twin(s, twin) == sym.global[original] {
			return s, twin
		}
	}
	if sym.global[s] == 0 {
		s = 1 - s
	}
	return s, sym.global[s]
}

func (t *symbolTable) info(s side, id objectID) *ir.GlobalInfo {
	s, g := t.resolve(s, id)
	return t.units[s].GlobalInfo(g)
}

func (m *heap) symbolObject(id objectID) *object {
	o := &m.symbols.list[id.index()].object
	if o.run == m.serial {
		return o
	}
	s, global := m.symbols.resolve(m.side, id)
	u := m.symbols.units[s]
	g := u.GlobalInfo(global)
	*o = object{run: m.serial, high: m.reach(), public: true, immutable: g.Constant, backing: backing{backedByWorld, 0, id}}
	if g.Kind == ir.GlobalVar && !g.IsDeclaration() && !g.IsInterposable() && u.HasFixedSize(g.ValueType) {
		o.high = min(o.high, int64(u.SizeOf(g.ValueType)))
	} else {
		o.low = -m.reach()
	}
	v := m.variableOf(id)
	o.public, o.immutable = !v.private, o.immutable || v.constant
	if g.HasKnownContents() || v.initialised || (m.closedWorld && g.Kind == ir.GlobalVar && g.Init != 0) {
		o.backing.kind = backedByInitialiser
	}
	if g.Kind == ir.GlobalVar && !isLiteral(g) {
		m.variables = append(m.variables, id)
	}
	return o
}

// mayBeMerged reports whether two objects are constants that an optimiser may give one address.
func (m *heap) mayBeMerged(a, b objectID) bool {
	if !a.isSymbol() || !b.isSymbol() {
		return false
	}
	x, y := m.symbols.info(m.side, a), m.symbols.info(m.side, b)
	if !x.HasKnownContents() || !y.HasKnownContents() || x.UnnamedAddr+y.UnnamedAddr == "" {
		return false
	}
	// Those that point at others may become equal when these are merged.
	return x.Init == y.Init || (x.ValueType == y.ValueType && m.unit.ConstInfo(x.Init).Kind == ir.ConstAggregate)
}
