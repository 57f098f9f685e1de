package simplify

import (
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/fold"
	"github.com/optbench/optbench/passes/internal/lattice"
)

var boxRules = []rule{
	{name: "unbox-box", ops: []ir.Op{ir.OpUnbox, ir.OpLoad}, apply: unboxBox},
	{name: "float-constant", ops: []ir.Op{ir.OpUnbox, ir.OpLoad}, apply: floatConstant},
	{name: "unbox-constant", ops: []ir.Op{ir.OpUnbox}, apply: unboxConstant},
	{name: "unbox-bool", ops: []ir.Op{ir.OpUnbox}, apply: unboxBool},
	{name: "box-unbox", ops: []ir.Op{ir.OpBox}, apply: boxUnbox},
}

func unboxBox(b *builder, v ir.Value) ir.Value {
	f := b.f
	if f.Op(v) == ir.OpLoad && (f.Type(v) == ir.Ptr || f.IsOrdered(v)) { // a load may know more of a pointer
		return 0
	}
	return contents(f, f.Arg(v, 0), f.Type(v))
}

func floatConstant(b *builder, v ir.Value) ir.Value {
	if f := b.f; f.Type(v) == ir.Double && !f.IsOrdered(v) {
		if x, known := b.typeOf(b.operand(v, 0)).Float(); known {
			return f.Float(ir.Double, x)
		}
	}
	return 0
}

// unboxConstant reads an Int in any width that it fits, and any other constant box as it lies in memory.
func unboxConstant(b *builder, v ir.Value) ir.Value {
	f, t, x := b.f, b.f.Type(v), b.operand(v, 0)
	if n, known := b.typeOf(x).Int(); known {
		narrower := t == ir.I8 || t == ir.I16 || t == ir.I32
		if t == ir.I64 || narrower && !f.Module.BigEndian() && ir.SignExtend(uint64(n), t.Bits()) == n {
			return f.Int(t, n)
		}
	} else if o := f.ObjectOf(x); o.Global != 0 {
		return fold.Load(f, t, o.Global, o.Offset)
	}
	return 0
}

func unboxBool(b *builder, v ir.Value) ir.Value {
	if cond := boxedCondition(b.f, b.f.Arg(v, 0)); cond != 0 && b.f.Type(v) == ir.I64 {
		return b.cast(ir.OpZExt, cond, ir.I64)
	}
	return 0
}

// boxUnbox reuses the box that a number came out of.
func boxUnbox(b *builder, v ir.Value) ir.Value {
	f, number := b.f, b.f.Arg(v, 1)
	if f.Op(number) != ir.OpUnbox || !isNumberBox(f, v) || !b.mayShareNumbers() {
		return 0
	}
	if x := f.Arg(number, 0); b.typeOf(x).Within(b.types.Of(v)) {
		return x
	}
	return 0
}

// mayShareNumbers reports whether a number that is at hand may stand for a new
// one. It may not if it could be in this frame or a caller's, or is counted.
func (b *builder) mayShareNumbers() bool {
	return !b.f.MayHave(ir.OpTempBox, ir.OpTempNew) && !b.borrows && !isCounted(b.f)
}

func borrowsPointer(f *ir.Func) bool {
	for i := range f.NumParams() {
		if f.ParamAttrs(f.Param(i)).Has(ir.NoCapture) {
			return true
		}
	}
	return false
}

func isCounted(f *ir.Func) bool { return f.MayHave(ir.OpRetain, ir.OpRelease, ir.OpUnique) }

// contents returns the t that x is a box of, or 0.
func contents(f *ir.Func, x ir.Value, t ir.Type) ir.Value {
	if op := f.Op(x); (op == ir.OpBox || op == ir.OpTempBox) && f.Type(f.Arg(x, 1)) == t {
		return f.Arg(x, 1)
	}
	return 0
}

func builtinOf(f *ir.Func, v ir.Value) ir.Builtin {
	if f.Op(v) != ir.OpGlobal {
		return 0
	}
	return f.Module.AsBuiltin(f.ObjectOf(v))
}

// isNumberBox reports whether v makes an exact Int or Float on the heap.
func isNumberBox(f *ir.Func, v ir.Value) bool {
	if f.Op(v) != ir.OpBox {
		return false
	}
	class, t := builtinOf(f, f.Arg(v, 0)), f.Type(f.Arg(v, 1))
	return class == ir.IntClass && t == ir.I64 || class == ir.FloatClass && t == ir.Double
}

// boxedCondition returns the i1 that x is the Bool of, or 0.
func boxedCondition(f *ir.Func, x ir.Value) ir.Value {
	if f.Op(x) == ir.OpSelect && builtinOf(f, f.Arg(x, 1)) == ir.TrueObject && builtinOf(f, f.Arg(x, 2)) == ir.FalseObject {
		return f.Arg(x, 0)
	}
	return 0
}

// boxNumber emits the Int of an i64, or the Float of a double.
func boxNumber(at ir.Builder, number ir.Value) ir.Value {
	class, t := ir.IntClass, at.Func.Type(number)
	if t == ir.Double {
		class = ir.FloatClass
	}
	return at.Runtime(ir.OpBox, ir.Ptr, []ir.Type{t}, at.Func.Builtin(class), number)
}

func unbox(at ir.Builder, x ir.Value, t ir.Type) ir.Value {
	return at.Runtime(ir.OpUnbox, t, []ir.Type{t}, x)
}

// box emits the Int, Float or Bool of an i64, a double or an i1.
func (b *builder) box(x ir.Value) ir.Value {
	if f := b.f; f.Type(x) == ir.I1 {
		return b.choose(x, f.Builtin(ir.TrueObject), f.Builtin(ir.FalseObject))
	}
	return boxNumber(b.Builder, x)
}

// boolOf returns the i1 in a Bool.
func (b *builder) boolOf(x ir.Value) ir.Value {
	if n, known := b.objectType(x).Int(); known {
		return b.f.Bool(n != 0)
	}
	if cond := boxedCondition(b.f, x); cond != 0 {
		return cond
	}
	return b.Cmp(ir.EQ, x, b.f.Builtin(ir.TrueObject))
}

// intOf returns the i64 in an integer.
func (b *builder) intOf(x ir.Value) ir.Value {
	if n, known := b.objectType(x).Int(); known {
		return b.int(n)
	}
	if n := contents(b.f, x, ir.I64); n != 0 {
		return n
	}
	if b.is(x, lattice.Bool) {
		return b.cast(ir.OpZExt, b.boolOf(x), ir.I64)
	}
	return unbox(b.Builder, x, ir.I64)
}

// floatOf returns a number as a double. It branches if x may be of either sort.
func (b *builder) floatOf(x ir.Value) ir.Value {
	f := b.f
	if n, known := b.objectType(x).Float(); known {
		return f.Float(ir.Double, n)
	}
	fromInt := func() ir.Value { return b.cast(ir.OpSIToFP, b.intOf(x), ir.Double) }
	fromFloat := func() ir.Value {
		if n := contents(f, x, ir.Double); n != 0 {
			return n
		}
		return unbox(b.Builder, x, ir.Double)
	}
	switch {
	case b.is(x, lattice.Float):
		return fromFloat()
	case b.is(x, lattice.Integer):
		return fromInt()
	}
	isFloat := b.Runtime(ir.OpIsA, ir.I1, nil, x, f.Builtin(ir.FloatClass), f.Int(ir.I32, int64(ir.ExactClass)))
	return b.diamond(isFloat, fromFloat, fromInt)
}
