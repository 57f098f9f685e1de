package script

import (
	"fmt"
	"math"
	"strconv"

	"github.com/optbench/optbench/ir"
)

const wordSize = 8

// objects makes the constant objects of a module, as docs/dynamic-objects.md lays them out.
type objects struct {
	*ir.Module
	shared map[ir.Const]ir.Object // by contents
}

// reserve adds a constant whose contents come later, since they may refer to it.
func (o *objects) reserve(name string) ir.Global {
	unique := name
	for n := 2; o.LookupGlobal(unique) != 0; n++ {
		unique = fmt.Sprint(name, ".", n)
	}
	return o.AddGlobal(ir.GlobalInfo{Name: unique, Linkage: ir.Private, Constant: true, Align: wordSize})
}

func (o *objects) define(g ir.Global, contents ir.Const) {
	info := o.GlobalInfo(g)
	info.Init, info.ValueType = contents, o.ConstInfo(contents).Type
}

func (o *objects) structure(fields ...ir.Const) ir.Const {
	types := make([]ir.Type, len(fields))
	for i, field := range fields {
		types[i] = o.ConstInfo(field).Type
	}
	return o.AggregateConst(o.StructType(types...), fields...)
}

// instance returns the contents of an object, after its type word.
func (o *objects) instance(class ir.Builtin, fields ...ir.Const) ir.Const {
	return o.structure(append([]ir.Const{o.ObjectConst(o.Builtin(class))}, fields...)...)
}

func (o *objects) share(name string, contents ir.Const) ir.Object {
	object, ok := o.shared[contents]
	if !ok {
		object = ir.Object{Global: o.reserve(name), Offset: wordSize}
		o.define(object.Global, contents)
		o.shared[contents] = object
	}
	return object
}

func (o *objects) word(n int) ir.Const { return o.IntConst(ir.I64, int64(n)) }

func (o *objects) addresses(list []ir.Object) []ir.Const {
	addresses := make([]ir.Const, len(list))
	for i, object := range list {
		addresses[i] = o.ObjectConst(object)
	}
	return addresses
}

func (o *objects) integer(n int64) ir.Object {
	return o.share(fmt.Sprint("int.", n), o.instance(ir.IntClass, o.IntConst(ir.I64, n)))
}

func (o *objects) float(x float64) ir.Object {
	bits := o.InternConst(ir.ConstInfo{Kind: ir.ConstFloat, Type: ir.Double, Bits: math.Float64bits(x)})
	return o.share("float."+strconv.FormatFloat(x, 'f', -1, 64), o.instance(ir.FloatClass, bits))
}

func (o *objects) text(s string) ir.Object {
	return o.share("string."+s, o.instance(ir.StringClass, o.word(len(s)), o.BytesConst(s)))
}

func (o *objects) tuple(items []ir.Object) ir.Object {
	fields := append([]ir.Const{o.word(len(items))}, o.addresses(items)...)
	return o.share(fmt.Sprint("tuple.", len(o.shared)), o.instance(ir.TupleClass, fields...))
}

func (o *objects) defineCode(fn *Function) {
	text := o.reserve(fn.Name + "$bytecode")
	o.define(text, o.BytesConst(fn.String()+"\x00"))
	o.define(fn.Code.Global, o.instance(ir.CodeClass, append([]ir.Const{o.GlobalConst(text)}, o.addresses(fn.Constants)...)...))
}

// shapes returns the chain that adds each name in turn.
func (o *objects) shapes(name string, names []string) []ir.Object {
	chain := make([]ir.Object, len(names)+1)
	for i := range chain {
		chain[i].Global = o.reserve(fmt.Sprint(name, "$shape", i))
	}
	null := o.ZeroConst(ir.Ptr)
	for i, shape := range chain {
		parent, property, next := null, null, null
		if i > 0 {
			parent, property = o.ObjectConst(chain[i-1]), o.ObjectConst(o.text(names[i-1]))
		}
		if i < len(names) {
			children := o.reserve(fmt.Sprint(name, "$next", i))
			o.define(children, o.AggregateConst(o.ArrayType(ir.Ptr, 2), o.ObjectConst(chain[i+1]), null))
			next = o.GlobalConst(children)
		}
		o.define(shape.Global, o.structure(parent, property, o.word(i), o.word(len(names)), next))
	}
	return chain
}

// class returns a class of the program's own, which serves only to hold attributes.
func (o *objects) class(name string) ir.Object {
	class, null := ir.Object{Global: o.reserve(name), Offset: wordSize}, o.ZeroConst(ir.Ptr)
	o.define(class.Global, o.instance(ir.TypeClass, o.ObjectConst(class), null, null, o.word(0), null))
	return class
}
