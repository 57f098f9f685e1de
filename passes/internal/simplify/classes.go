package simplify

import (
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/fold"
	"github.com/optbench/optbench/passes/internal/lattice"
)

var classRules = []rule{
	{name: "type-call", operators: []ir.Operator{ir.DynCall}, apply: typeCall},
	{name: "known-class", ops: []ir.Op{ir.OpTypeOf}, apply: knownClass},
	{name: "attribute-cache", operators: []ir.Operator{ir.DynGet}, apply: attributeCache},
}

// typeCall turns type(x) into a read of the word before x.
func typeCall(b *builder, v ir.Value) ir.Value {
	f := b.f
	if len(f.CallArgs(v)) != 2 || builtinOf(f, f.Arg(v, 0)) != ir.TypeClass {
		return 0
	}
	class := b.Runtime(ir.OpTypeOf, ir.Ptr, nil, f.Arg(v, 1))
	return b.Runtime(ir.OpRefine, ir.Ptr, nil, class, f.Arg(v, 0), f.Int(ir.I32, int64(ir.ExactClass)))
}

func knownClass(b *builder, v ir.Value) ir.Value {
	if class, known := b.objectType(b.operand(v, 0)).ExactClass(b.f.Module); known {
		return fold.Offset(b.f, class.Global, class.Offset)
	}
	return 0
}

// attributeCache asks the runtime for an attribute of a class only if the cache does not have it.
func attributeCache(b *builder, v ir.Value) ir.Value {
	class, name := b.operands(v)
	if !b.is(class, lattice.Class) || !b.is(name, lattice.String) {
		return 0
	}
	cached := b.Dynamic(ir.DynCached, ir.Ptr, class, name)
	return b.diamond(b.Cmp(ir.NE, cached, b.f.Zero(ir.Ptr)),
		func() ir.Value { return cached },
		func() ir.Value { return b.Dynamic(ir.DynFill, ir.Ptr, class, name) })
}
