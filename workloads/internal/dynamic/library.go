package dynamic

import (
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/workloads/internal/target"
)

const (
	wordSize    = 8
	fieldCount  = 3
	firstMethod = 4 // the slot of a class's first method
)

// A library is what the functions in the style of Swift and C# share.
type library struct {
	*target.Module
	pair, optional ir.Type

	shape   ir.Global // a closed class, above the two leaves
	leaves  [2]ir.Global
	node    ir.Global // an open class, with a deinit
	methods [2]ir.Global
	tables  [2]ir.Global
	sole    ir.Global // a protocol to which only the first table conforms
	paths   [fieldCount]ir.Global
	words   [3]ir.Global

	use, source, function, getter, encode, decode ir.Global
}

func newLibrary(m *target.Module) *library {
	l := &library{Module: m, pair: m.StructType(ir.Ptr, ir.Ptr), optional: m.StructType(ir.I32, m.StructType(), ir.I64)}
	l.declareFunctions()
	l.defineTypes()
	for i, name := range [...]string{"x", "y", "z"} {
		l.paths[i] = l.define(l.constant("path."+name), m.IntConst(ir.I64, int64(i*wordSize)), m.ZeroConst(ir.Ptr))
	}
	for i, text := range [...]string{"item", "count", "total"} {
		l.words[i] = l.define(l.constant("literal."+text), m.ObjectConst(m.Builtin(ir.StringClass)), m.IntConst(ir.I64, int64(len(text))), m.BytesConst(text))
	}
	return l
}

func (l *library) declareFunctions() {
	const pure = "nounwind willreturn memory(none)"
	l.methods = [...]ir.Global{l.declare("area", "nounwind", ir.I64, ir.Ptr, ir.I64), l.declare("perimeter", "nounwind", ir.I64, ir.Ptr, ir.I64)}
	l.use = l.declare("inspect", "nounwind", ir.Void, ir.Ptr)
	l.source = l.declare("lookUp", "nounwind", l.optional, ir.I64)
	l.function = l.declare("scale", "nounwind", ir.I64, ir.I64)
	l.getter = l.declare("parent", `nounwind willreturn memory(read,inaccessiblemem:readwrite) "rt.owned"`, ir.Ptr, ir.Ptr)
	l.encode = l.declare("encode", pure, ir.I64, ir.I64)
	inverse := l.InternAttrs(ir.Attr{Name: "nounwind"}, ir.Attr{Name: "willreturn"}, ir.Attr{Name: "memory", Arg: "(none)"}, ir.Attr{Name: `"rt.inverse"`, Arg: `="encode"`})
	l.decode = l.Declare("decode", l.InternSig(ir.Signature{Type: l.GlobalInfo(l.encode).ValueType, Func: inverse}))
}

func (l *library) defineTypes() {
	null := l.ZeroConst(ir.Ptr)
	class := func(g ir.Global, parent, members, deinit ir.Const, method ir.Global) {
		l.define(g, l.GlobalConst(g), parent, members, l.IntConst(ir.I64, fieldCount*wordSize), deinit, l.GlobalConst(method))
	}
	l.shape, l.node, l.sole = l.constant("Shape"), l.constant("Node"), l.constant("Measurable")
	final := l.members("final")
	for i, name := range [...]string{"Circle", "Square"} {
		l.leaves[i] = l.constant(name)
		class(l.leaves[i], l.GlobalConst(l.shape), final, null, l.methods[i])
		l.tables[i] = l.define(l.constant(name+".witnesses"), l.GlobalConst(l.leaves[i]), l.GlobalConst(l.methods[i]))
	}
	class(l.shape, null, l.members("Shape.members", l.leaves[:]...), null, l.methods[0])
	class(l.node, null, null, l.GlobalConst(l.declare("Node.deinit", "nounwind", ir.Void, ir.Ptr)), l.methods[1])
	l.define(l.sole, l.GlobalConst(l.sole), null, l.members("Measurable.members", l.tables[0]))
}

func (l *library) signature(attrs string, result ir.Type, params ...ir.Type) ir.Sig {
	return l.InternSig(ir.Signature{Type: l.FuncType(result, params, false), Func: l.Keywords(attrs)})
}

func (l *library) declare(name, attrs string, result ir.Type, params ...ir.Type) ir.Global {
	return l.Declare(name, l.signature(attrs, result, params...))
}

func (l *library) constant(name string) ir.Global {
	return l.AddGlobal(ir.GlobalInfo{Name: name, Constant: true, Align: wordSize})
}

func (l *library) define(g ir.Global, fields ...ir.Const) ir.Global {
	types := make([]ir.Type, len(fields))
	for i, field := range fields {
		types[i] = l.ConstInfo(field).Type
	}
	info := l.GlobalInfo(g)
	info.ValueType = l.StructType(types...)
	info.Init = l.AggregateConst(info.ValueType, fields...)
	return g
}

func (l *library) members(name string, list ...ir.Global) ir.Const {
	var fields []ir.Const
	for _, g := range list {
		fields = append(fields, l.GlobalConst(g))
	}
	return l.GlobalConst(l.define(l.constant(name), append(fields, l.ZeroConst(ir.Ptr))...))
}
