package dynamic

import (
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/workloads/internal/random"
)

// The statements of Swift and C# that hold no others.

func (g *typedFunc) read() {
	x := g.retained()
	g.mix(g.b.Load(ir.I64, g.field(x)))
	g.release(x)
}

func (g *typedFunc) write() {
	x := g.retained()
	g.b.Store(g.number(), g.field(x))
	g.release(x)
}

func (g *typedFunc) pass() {
	x := g.retained()
	g.b.Call(g.use, x)
	g.release(x)
}

func (g *typedFunc) callCode(code, receiver ir.Value) {
	g.mix(g.b.CallIndirect(g.PlainSig(ir.I64, ir.Ptr, ir.I64), code, receiver, g.number()))
}

func (g *typedFunc) callMethod(value ir.Value, slot int) {
	g.callCode(g.pointer(ir.OpIfaceMethod, value, g.small(slot)), g.pointer(ir.OpIfaceData, value))
}

func (g *typedFunc) virtualCall() {
	x := g.retained()
	g.callMethod(g.op(ir.OpIfaceMake, g.pair, g.pointer(ir.OpTypeOf, x), x), firstMethod)
	g.release(x)
}

func (g *typedFunc) table() ir.Value { return g.f.Address(random.Pick(g.r, g.tables[:]...)) }

func (g *typedFunc) existential() {
	x, table := g.retained(), g.table()
	if g.r.OneIn(3) {
		table = g.b.Select(g.condition(), table, g.table())
	}
	g.callMethod(g.op(ir.OpIfaceMake, g.pair, table, x), 0)
	g.release(x)
}

// protocolCall goes through a protocol with a sole conforming type.
func (g *typedFunc) protocolCall() {
	value := g.b.Call(g.declare("measurable", "nounwind", g.pair))
	g.callMethod(g.op(ir.OpRefine, g.pair, value, g.f.Address(g.sole), g.small(0)), 0)
}

func (g *typedFunc) checkedAdd() {
	x, y := g.b.Load(ir.I64, g.total), g.number()
	sum := g.b.Binary(ir.OpAdd, x, y)
	g.op(ir.OpCheck, ir.Void, g.b.Cmp(ir.UGE, sum, x), g.small(int(ir.FailOverflow)))
	g.b.Store(sum, g.total)
}

// mutate writes to a buffer in place, or to a copy if it is shared.
func (g *typedFunc) mutate() {
	x := g.object()
	g.branch(g.op(ir.OpUnique, ir.I1, x), func() { g.b.Store(g.number(), g.field(x)) }, func() {
		clone := g.pointer(ir.OpInstance, g.pointer(ir.OpTypeOf, x))
		g.b.Store(g.b.Load(ir.I64, x), clone)
		g.b.Call(g.use, clone)
		g.release(clone)
	})
}

func (g *typedFunc) keyPath() {
	x, path := g.retained(), g.f.Address(random.Pick(g.r, g.paths[:]...))
	g.count(ir.OpRetain, path)
	g.mix(g.b.Load(ir.I64, g.pointer(ir.OpKeyPath, x, path)))
	g.release(path)
	g.release(x)
}

func (g *typedFunc) pack() {
	items := make([]ir.Value, 1+g.r.Below(3))
	for i := range items {
		items[i] = g.retained()
	}
	pack := g.pointer(ir.OpTuple, items...)
	g.mix(g.op(ir.OpUnbox, ir.I64, pack))
	g.mix(g.b.Load(ir.I64, g.field(g.pointer(ir.OpItem, pack, g.wide(g.r.Below(len(items)))))))
	g.release(pack)
	for _, x := range items {
		g.release(x)
	}
}

func (g *typedFunc) literals() {
	word := func() ir.Value {
		return g.f.Object(ir.Object{Global: random.Pick(g.r, g.words[:]...), Offset: -ir.TypeOffset})
	}
	text := g.pointer(ir.OpConcat, word(), word())
	g.b.Call(g.use, text)
	g.release(text)
}

func (g *typedFunc) closure() {
	x := g.retained()
	made := g.pointer(ir.OpClosureMake, g.f.Address(g.declare("closure", "nounwind", ir.I64, ir.Ptr, ir.I64)), x, g.number())
	converted := g.pointer(ir.OpConvert, made)
	g.count(ir.OpRetain, converted)
	g.callCode(g.pointer(ir.OpClosureCode, converted), converted)
	g.release(converted)
	g.release(made)
	g.release(x)
}

func (g *typedFunc) roundTrip() { g.mix(g.b.Call(g.decode, g.b.Call(g.encode, g.number()))) }

func (g *typedFunc) bridged() {
	x := g.retained()
	native := g.pointer(ir.OpUnbridge, g.pointer(ir.OpBridge, x, g.wide(g.r.Below(4))))
	g.mix(g.b.Load(ir.I64, g.field(native)))
	g.release(native)
}

func (g *typedFunc) property() {
	x := g.b.Call(g.getter, g.objects[g.r.Below(2)])
	if g.r.OneIn(2) {
		g.mix(g.b.Load(ir.I64, x))
	}
	g.release(x)
}

func (g *typedFunc) dependent() {
	x := g.retained()
	storage := g.pointer(ir.OpDepend, g.b.Call(g.declare("storage", "nounwind", ir.Ptr, ir.Ptr), x), x)
	if g.r.OneIn(2) {
		g.pass()
	}
	g.mix(g.b.Load(ir.I64, storage))
	g.release(x)
}

func (g *typedFunc) delegate() {
	var d ir.Value
	switch g.r.Below(3) {
	case 0:
		d = g.b.Call(g.declare(ir.MakeStaticDelegateSymbol, "", ir.Ptr, ir.Ptr), g.f.Address(g.function))
	case 1:
		d = g.b.Call(g.declare(ir.MakeDelegateSymbol, "", ir.Ptr, ir.Ptr, ir.Ptr), g.f.Address(g.methods[0]), g.object())
	default:
		d = g.b.Call(g.declare(ir.MakeVirtualDelegateSymbol, "", ir.Ptr, ir.Ptr, ir.I32), g.object(), g.small(firstMethod))
	}
	if g.r.OneIn(4) {
		g.b.Call(g.use, d)
	}
	g.mix(g.b.Call(g.declare(ir.InvokeSymbol, "", ir.I64, ir.Ptr, ir.I64), d, g.number()))
}

func (g *typedFunc) boxed() {
	box := g.pointer(ir.OpConvert, g.pointer(ir.OpBox, g.f.Address(g.leaves[0]), g.number()))
	if g.r.OneIn(3) {
		g.b.Call(g.use, box)
	}
	g.mix(g.op(ir.OpUnbox, ir.I64, box))
}
