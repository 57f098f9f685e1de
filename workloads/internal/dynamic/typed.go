package dynamic

import (
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/workloads/internal/random"
	"github.com/optbench/optbench/workloads/internal/target"
)

// Swift and C# are written straight as IR. Each statement releases all that it
// retains or makes before it ends, so counts balance on every path.

const (
	maxTypedDepth = 3
	csharpOneIn   = 4
)

// A typedFunc is a function that is being written.
type typedFunc struct {
	*library
	r       *random.Source
	f       *ir.Func
	b       ir.Builder
	counted bool     // it is Swift
	total   ir.Value // the slot of its result
	objects []ir.Value
	depth   int
}

func typed(m *target.Module, r *random.Source) (writer, error) {
	l := newLibrary(m)
	return func(name string) error {
		g := &typedFunc{library: l, r: r, counted: !r.OneIn(csharpOneIn)}
		attrs := ""
		if g.counted {
			attrs = "nounwind"
		}
		g.b = m.Begin(m.AddGlobal(ir.GlobalInfo{Name: name, Kind: ir.GlobalFunc, Sig: l.signature(attrs, ir.I64, ir.Ptr, ir.Ptr, ir.I64)}))
		g.f = g.b.Func
		g.total = g.b.Alloca(ir.I64)
		g.b.Store(g.f.Param(2), g.total)
		g.objects = []ir.Value{g.refine(g.f.Param(0), l.shape), g.refine(g.f.Param(1), l.node)}
		for range 3 + r.Below(4) {
			g.statement()
		}
		g.b.Ret(g.b.Load(ir.I64, g.total))
		m.End(g.f)
		return nil
	}, nil
}

func (g *typedFunc) statement() {
	switch {
	case g.depth < maxTypedDepth && g.r.Below(5) < 2:
		random.Pick(g.r, g.copy, g.copy, g.overlap, g.handOver, g.instance, g.instance, g.choice, g.loop, g.cast, g.optionalValue)()
	case g.r.OneIn(2):
		random.Pick(g.r, g.read, g.write, g.pass, g.virtualCall, g.existential, g.checkedAdd)()
	case g.counted:
		random.Pick(g.r, g.mutate, g.keyPath, g.pack, g.literals, g.closure, g.roundTrip, g.bridged, g.property, g.dependent, g.protocolCall)()
	default:
		random.Pick(g.r, g.delegate, g.delegate, g.boxed)()
	}
}

func (g *typedFunc) body() {
	g.depth++
	for range 1 + g.r.Below(2) {
		g.statement()
	}
	g.depth--
}

// with writes a body that may use x.
func (g *typedFunc) with(x ir.Value) {
	g.objects = append(g.objects, x, x)
	g.body()
	g.objects = g.objects[:len(g.objects)-2]
}

func (g *typedFunc) op(op ir.Op, result ir.Type, args ...ir.Value) ir.Value {
	return g.b.Runtime(op, result, nil, args...)
}

func (g *typedFunc) pointer(op ir.Op, args ...ir.Value) ir.Value { return g.op(op, ir.Ptr, args...) }

func (g *typedFunc) small(n int) ir.Value { return g.f.Int(ir.I32, int64(n)) }

func (g *typedFunc) wide(n int) ir.Value { return g.f.Int(ir.I64, int64(n)) }

func (g *typedFunc) refine(x ir.Value, class ir.Global) ir.Value {
	return g.pointer(ir.OpRefine, x, g.f.Address(class), g.small(0))
}

func (g *typedFunc) count(op ir.Op, x ir.Value) {
	if g.counted {
		g.op(op, ir.Void, x)
	}
}

func (g *typedFunc) object() ir.Value { return random.Pick(g.r, g.objects...) }

// retained returns a copy of a reference, which the caller must release.
func (g *typedFunc) retained() ir.Value {
	x := g.object()
	if g.count(ir.OpRetain, x); g.r.OneIn(4) {
		return g.pointer(ir.OpConvert, x)
	}
	return x
}

func (g *typedFunc) release(x ir.Value) { g.count(ir.OpRelease, x) }

func (g *typedFunc) field(x ir.Value) ir.Value {
	return g.b.Offset(0, x, int64(wordSize*g.r.Below(fieldCount)))
}

func (g *typedFunc) number() ir.Value {
	if g.r.OneIn(4) {
		return g.wide(g.r.Below(10))
	}
	return g.b.Load(ir.I64, g.total)
}

func (g *typedFunc) mix(x ir.Value) {
	g.b.Store(g.b.Binary(random.Pick(g.r, ir.OpAdd, ir.OpXor, ir.OpSub), g.b.Load(ir.I64, g.total), x), g.total)
}

func (g *typedFunc) condition() ir.Value {
	bit := g.b.Binary(ir.OpAnd, g.b.Load(ir.I64, g.total), g.wide(1<<g.r.Below(3)))
	return g.b.Cmp(ir.EQ, bit, g.wide(0))
}

func (g *typedFunc) branch(condition ir.Value, ifTrue, ifFalse func()) {
	yes, no, join := g.f.NewBlock(), g.f.NewBlock(), g.f.NewBlock()
	g.b.CondBr(condition, yes, no)
	g.b = g.f.AtEnd(yes)
	ifTrue()
	g.b.Br(join)
	g.b = g.f.AtEnd(no)
	ifFalse()
	g.b.Br(join)
	g.b = g.f.AtEnd(join)
}

func nothing() {}

func (g *typedFunc) choice() { g.branch(g.condition(), g.body, random.Pick(g.r, g.body, nothing)) }

func (g *typedFunc) variable(t ir.Type) ir.Value { return g.f.Before(g.total).Alloca(t) }

func (g *typedFunc) loop() {
	counter, head, done := g.variable(ir.I64), g.f.NewBlock(), g.f.NewBlock()
	g.b.Store(g.wide(2+g.r.Below(2)), counter)
	g.b.Br(head)
	g.b = g.f.AtEnd(head)
	g.body()
	left := g.b.Binary(ir.OpSub, g.b.Load(ir.I64, counter), g.wide(1))
	g.b.Store(left, counter)
	g.b.CondBr(g.b.Cmp(ir.NE, left, g.wide(0)), head, done)
	g.b = g.f.AtEnd(done)
}

func (g *typedFunc) copy() {
	x := g.retained()
	g.with(x)
	g.release(x)
}

func (g *typedFunc) overlap() {
	x, y := g.retained(), g.retained()
	g.body()
	g.release(x)
	g.with(y)
	g.release(y)
}

// handOver ends a copy early on one side of a branch.
func (g *typedFunc) handOver() {
	x := g.retained()
	g.branch(g.condition(), func() { g.release(x); g.body() }, func() { g.with(x); g.release(x) })
}

func (g *typedFunc) instance() {
	x := g.pointer(ir.OpInstance, g.f.Address(random.Pick(g.r, g.leaves[0], g.leaves[1], g.node)))
	g.b.Store(g.number(), g.field(x))
	g.with(x)
	g.release(x)
}

func (g *typedFunc) cast() {
	x, class := g.retained(), random.Pick(g.r, g.shape, g.leaves[0], g.leaves[1], g.node)
	g.branch(g.op(ir.OpIsA, ir.I1, x, g.f.Address(class), g.small(0)), func() { g.with(g.refine(x, class)) }, nothing)
	g.release(x)
}

func (g *typedFunc) optionalValue() {
	slot := g.variable(g.optional)
	some := func() { g.b.Store(g.op(ir.OpEnumMake, g.optional, g.small(1), g.number()), slot) }
	none := func() { g.b.Store(g.op(ir.OpEnumMake, g.optional, g.small(0)), slot) }
	unknown := func() { g.b.Store(g.b.Call(g.source, g.number()), slot) }
	isSome := func() ir.Value {
		return g.b.Cmp(ir.EQ, g.op(ir.OpEnumCase, ir.I32, g.b.Load(g.optional, slot)), g.small(1))
	}
	g.branch(g.condition(), some, random.Pick(g.r, some, none, none, unknown))
	g.branch(isSome(), func() {
		g.body()
		g.op(ir.OpCheck, ir.Void, isSome(), g.small(int(ir.FailNil)))
		g.mix(g.op(ir.OpEnumPayload, ir.I64, g.b.Load(g.optional, slot), g.small(1)))
	}, nothing)
}
