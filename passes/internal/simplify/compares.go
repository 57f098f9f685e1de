package simplify

import (
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/internal/lattice"
)

var (
	identities = []ir.Operator{ir.DynIs, ir.DynIsNot}
	equalities = []ir.Operator{ir.DynEqual, ir.DynUnequal}
	compares   = []ir.Operator{ir.DynLess, ir.DynLessEqual, ir.DynGreater, ir.DynGreaterEqual, ir.DynEqual, ir.DynUnequal}
	truths     = []ir.Operator{ir.DynTruth, ir.DynNot}
)

var compareRules = []rule{
	{name: "null-test", ops: []ir.Op{ir.OpICmp}, apply: nullTest},
	{name: "address-test", ops: []ir.Op{ir.OpICmp}, apply: addressTest},
	{name: "is-known", operators: identities, apply: isKnown},
	{name: "is-pointer", operators: identities, apply: isPointer},
	{name: "none-compare", operators: equalities, apply: noneCompare},
	{name: "string-compare", operators: equalities, apply: stringCompare},
	{name: "int-compare", operators: compares, apply: intCompare},
	{name: "float-compare", operators: compares, apply: floatCompare},
	{name: "truth-constant", operators: truths, apply: truthConstant},
	{name: "truth-bool", operators: truths, apply: truthWithin(lattice.Bool)},
	{name: "truth-int", operators: truths, apply: truthWithin(lattice.Integer)},
	{name: "truth-float", operators: truths, apply: truthWithin(lattice.Number)},
	{name: "truth-length", operators: truths, apply: truthWithin(lattice.Sized)},
	{name: "truth-record", operators: truths, apply: truthWithin(optionalRecord)},
}

var optionalRecord = lattice.Record.Join(lattice.None)

var predicates = [...]struct{ ints, floats ir.Pred }{
	ir.DynLess: {ir.SLT, ir.FOLT}, ir.DynLessEqual: {ir.SLE, ir.FOLE},
	ir.DynGreater: {ir.SGT, ir.FOGT}, ir.DynGreaterEqual: {ir.SGE, ir.FOGE},
	ir.DynEqual: {ir.EQ, ir.FOEQ}, ir.DynUnequal: {ir.NE, ir.FUNE},
	ir.DynIs: {ints: ir.EQ}, ir.DynIsNot: {ints: ir.NE},
}

func nullTest(b *builder, v ir.Value) ir.Value {
	if f := b.f; f.Op(f.Arg(v, 0)) != ir.OpZero && f.Op(f.Arg(v, 1)) != ir.OpZero {
		return 0
	}
	return addressTest(b, v)
}

func addressTest(b *builder, v ir.Value) ir.Value {
	f := b.f
	if f.Type(f.Arg(v, 0)) != ir.Ptr || !f.Pred(v).IsEquality() {
		return 0
	}
	if same, known := b.sameAddress(b.operands(v)); known {
		return f.Bool(same == f.Pred(v).IfEqual())
	}
	return 0
}

// sameAddress never decides for equal numbers, which may or may not share a box.
func (b *builder) sameAddress(x, y ir.Value) (same, known bool) {
	if x == y && b.f.Op(x) != ir.OpUndef {
		return true, true
	}
	t, u := b.typeOf(x), b.typeOf(y)
	if t.Disjoint(u) {
		return false, true
	}
	return true, t == u && b.types.ConstantOf(x) != 0
}

// answer returns the Bool that a test for equality, or its opposite, gives.
func (b *builder) answer(v ir.Value, equal bool) ir.Value {
	return b.box(b.f.Bool(equal == predicates[b.f.Operator(v)].ints.IfEqual()))
}

func isKnown(b *builder, v ir.Value) ir.Value {
	if same, known := b.sameAddress(b.operands(v)); known {
		return b.answer(v, same)
	}
	return 0
}

func isPointer(b *builder, v ir.Value) ir.Value {
	f := b.f
	return b.box(b.Cmp(predicates[f.Operator(v)].ints, f.Arg(v, 0), f.Arg(v, 1)))
}

func (b *builder) both(v ir.Value, t lattice.Type) bool {
	return b.is(b.operand(v, 0), t) && b.is(b.operand(v, 1), t)
}

func noneCompare(b *builder, v ir.Value) ir.Value {
	if !b.both(v, lattice.None) {
		return 0
	}
	return b.answer(v, true)
}

// stringCompare decides for two constants, and looks only at the length where one is empty.
func stringCompare(b *builder, v ir.Value) ir.Value {
	if !b.both(v, lattice.String) {
		return 0
	}
	x, y := b.operands(v)
	s, knowsX := b.text(x)
	t, knowsY := b.text(y)
	switch {
	case x == y, knowsX && knowsY:
		return b.answer(v, s == t)
	case knowsX && s == "", knowsY && t == "":
		return b.box(b.compare(predicates[b.f.Operator(v)].ints, b.length(x), b.length(y)))
	}
	return 0
}

// text returns the contents of x if it is a constant String.
func (b *builder) text(x ir.Value) (s string, known bool) {
	if o, known := b.objectType(x).Object(b.f.Module); known && b.is(x, lattice.String) {
		return b.f.Module.StringOf(o)
	}
	return "", false
}

func intCompare(b *builder, v ir.Value) ir.Value {
	if !b.both(v, lattice.Integer) {
		return 0
	}
	x, y := b.operands(v)
	return b.box(b.compare(predicates[b.f.Operator(v)].ints, b.intOf(x), b.intOf(y)))
}

func floatCompare(b *builder, v ir.Value) ir.Value {
	if !b.areFloating(v) {
		return 0
	}
	x, y := b.operands(v)
	return b.box(b.compare(predicates[b.f.Operator(v)].floats, b.floatOf(x), b.floatOf(y)))
}

// truthConstant is for what cannot change, which a constant List can.
func truthConstant(b *builder, v ir.Value) ir.Value {
	t := b.objectType(b.operand(v, 0))
	_, isInt := t.Int()
	_, isFloat := t.Float()
	if _, isObject := t.Object(b.f.Module); !isInt && !isFloat && !isObject {
		return 0
	}
	return truthWithin(lattice.Number.Join(lattice.None).Join(lattice.String).Join(lattice.Tuple))(b, v)
}

func truthWithin(t lattice.Type) func(*builder, ir.Value) ir.Value {
	return func(b *builder, v ir.Value) ir.Value {
		x := b.operand(v, 0)
		if !b.is(x, t) || t == lattice.Sized && !b.hasLength(x) {
			return 0
		}
		if b.f.Operator(v) == ir.DynNot {
			return b.box(b.not(b.truth(x)))
		}
		return b.box(b.truth(x))
	}
}

// truth returns whether x counts as true, and asks the runtime if its type does not tell how.
func (b *builder) truth(x ir.Value) ir.Value {
	f, asked := b.f, len(b.asked)
	switch {
	case b.is(x, lattice.Bool):
		return b.boolOf(x)
	case b.is(x, lattice.Integer):
		return b.compare(ir.NE, b.intOf(x), b.int(0))
	case b.is(x, lattice.Number):
		return b.compare(ir.FONE, b.floatOf(x), f.Float(ir.Double, 0))
	case b.hasLength(x):
		return b.compare(ir.NE, b.length(x), b.int(0))
	case b.is(x, lattice.None), b.is(x, lattice.Record):
		return f.Bool(b.is(x, lattice.Record))
	case b.is(x, optionalRecord):
		return b.Cmp(ir.NE, x, f.Builtin(ir.NoneObject))
	}
	b.asked = b.asked[:asked]
	return b.Dynamic(ir.DynTruth, ir.I1, x)
}
