package golang

import (
	"go/types"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/tools/go/ssa"

	"github.com/optbench/optbench/ir"
)

// descriptor returns the constant that stands for t at run time:
//
//	{ ptr self, i64 size, i32 direct, i32 n, [n x { i64 id, ptr code }], shape }
//
// Since it begins with its own address, it is also t's table for the empty
// interface. Each module has its copy, and the linker keeps one.
func (m *module) descriptor(t types.Type) ir.Global {
	t = types.Default(t)
	symbol := "type$" + m.typeName(t)
	if g := m.LookupGlobal(symbol); g != 0 {
		return g
	}
	g := m.AddGlobal(ir.GlobalInfo{Name: symbol, Linkage: ir.LinkOnceODR, Constant: true, Align: 8, DSOLocal: true})
	methods, direct := m.methodList(t), int64(0)
	if m.isDirect(t) {
		direct = 1
	}
	init := m.structConst(m.GlobalConst(g), m.IntConst(ir.I64, m.layout(t).size), m.IntConst(ir.I32, direct),
		m.IntConst(ir.I32, int64(len(methods))), m.arrayConst(m.StructType(ir.I64, ir.Ptr), methods), m.BytesConst(m.shape(t)+"\x00"))
	info := m.GlobalInfo(g)
	info.Init, info.ValueType = init, m.ConstInfo(init).Type
	return g
}

// methodList has, for an interface, the methods in the order of its tables, without code.
func (m *module) methodList(t types.Type) []ir.Const {
	var list []ir.Const
	add := func(method types.Object, code ir.Const) {
		list = append(list, m.structConst(m.IntConst(ir.I64, int64(xxhash.Sum64String(m.methodName(method)))), code))
	}
	if iface, ok := t.Underlying().(*types.Interface); ok {
		for method := range iface.Methods() {
			add(method, m.ZeroConst(ir.Ptr))
		}
		return list
	}
	for selection := range m.program.MethodSets.MethodSet(t).Methods() {
		add(selection.Obj(), m.methodCode(t, selection.Obj()))
	}
	return list
}

// methodCode returns the form of a method that takes the data of an interface value.
func (m *module) methodCode(t types.Type, method types.Object) ir.Const {
	if !m.isDirect(t) {
		t = types.NewPointer(t)
	}
	return m.GlobalConst(m.function(m.program.method(t, method)))
}

func (m *module) table(t, to types.Type) ir.Global {
	iface := to.Underlying().(*types.Interface)
	if iface.NumMethods() == 0 {
		return m.descriptor(t)
	}
	symbol := "table$" + m.typeName(t) + "$" + m.typeName(to)
	if g := m.LookupGlobal(symbol); g != 0 {
		return g
	}
	words := []ir.Const{m.GlobalConst(m.descriptor(t))}
	for method := range iface.Methods() {
		words = append(words, m.methodCode(t, method))
	}
	return m.constant(symbol, ir.LinkOnceODR, m.arrayConst(ir.Ptr, words))
}

func (m *module) structConst(fields ...ir.Const) ir.Const {
	fieldTypes := make([]ir.Type, len(fields))
	for i, c := range fields {
		fieldTypes[i] = m.ConstInfo(c).Type
	}
	return m.AggregateConst(m.StructType(fieldTypes...), fields...)
}

func (m *module) arrayConst(elem ir.Type, elems []ir.Const) ir.Const {
	t := m.ArrayType(elem, uint64(len(elems)))
	if len(elems) == 0 {
		return m.ZeroConst(t)
	}
	return m.AggregateConst(t, elems...)
}

func (l *function) descriptor(t types.Type) ir.Value { return l.f.Address(l.m.descriptor(t)) }

// ifacePart is rt.iface.table, rt.iface.data or rt.iface.type.
func (l *function) ifacePart(op ir.Op, iface ir.Value) ir.Value {
	return l.operation(op, ir.Ptr, nil, iface)
}

func (l *function) iface(table, data ir.Value) ir.Value {
	return l.operation(ir.OpIfaceMake, l.m.ifaceType, nil, table, data)
}

func (l *function) makeInterface(v *ssa.MakeInterface) ir.Value {
	t := types.Default(v.X.Type())
	data := l.value(v.X)
	switch held := l.m.layout(t); {
	case l.m.isDirect(t):
	case held.size == 0:
		data = l.descriptor(t) // any address but null will do
	case held.large:
		data = l.heapCopy(t, data)
	default:
		data = l.operation(ir.OpBox, ir.Ptr, []ir.Type{held.memory}, l.descriptor(t), l.toMemory(data))
	}
	return l.iface(l.f.Address(l.m.table(t, v.Type())), data)
}

// unbox returns the t that an interface value is known to hold.
func (l *function) unbox(t types.Type, iface ir.Value) ir.Value {
	held := l.m.layout(t)
	if held.size == 0 {
		return l.zero(t)
	}
	data := l.ifacePart(ir.OpIfaceData, iface)
	if held.value == ir.Ptr {
		return data
	}
	return l.fromMemory(held, l.operation(ir.OpUnbox, held.memory, []ir.Type{held.memory}, data))
}

// tableFor returns the table that makes iface a value of the interface type
// to. It is null if iface is nil or lacks a method.
func (l *function) tableFor(iface ir.Value, from, to types.Type) ir.Value {
	if keepsTable(from, to) {
		return l.ifacePart(ir.OpIfaceTable, iface)
	}
	return l.runtime(findTable, l.descriptor(to), l.ifacePart(ir.OpIfaceType, iface))
}

func keepsTable(from, to types.Type) bool {
	return to.Underlying().(*types.Interface).NumMethods() == 0 || types.Identical(from.Underlying(), to.Underlying())
}

func (l *function) changeInterface(v *ssa.ChangeInterface) ir.Value {
	x := l.value(v.X)
	if keepsTable(v.X.Type(), v.Type()) {
		return x
	}
	return l.iface(l.tableFor(x, v.X.Type(), v.Type()), l.ifacePart(ir.OpIfaceData, x))
}

func (l *function) typeAssert(v *ssa.TypeAssert) []ir.Value {
	x, t := l.value(v.X), v.AssertedType
	var ok ir.Value
	held := func() ir.Value { return l.unbox(t, x) }
	if types.IsInterface(t) {
		table := l.tableFor(x, v.X.Type(), t)
		ok = l.Cmp(ir.NE, table, l.null())
		held = func() ir.Value { return l.iface(table, l.ifacePart(ir.OpIfaceData, x)) }
	} else {
		ok = l.Cmp(ir.EQ, l.ifacePart(ir.OpIfaceType, x), l.descriptor(t))
	}
	if v.CommaOk {
		return []ir.Value{l.when(ok, held, l.zero(t)), ok}
	}
	l.check(ok, ir.FailCast)
	return []ir.Value{held()}
}

func (l *function) methodOf(iface ir.Value, t types.Type, method *types.Func) ir.Value {
	slot := 0
	for candidate := range t.Underlying().(*types.Interface).Methods() {
		if candidate.Id() == method.Id() {
			return l.operation(ir.OpIfaceMethod, ir.Ptr, nil, iface, l.f.Int(ir.I32, int64(slot)))
		}
		slot++
	}
	panic(t.String() + " has no method " + method.Name())
}
