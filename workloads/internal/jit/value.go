package jit

import (
	"math"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/workloads/internal/script"
)

// A value is what a register holds, in each form that has been computed so far.
// All that it says is for ever, since objects keep their class. The zero value is nothing.
type value struct {
	origin ir.Value // the form that it was made in
	typed
	double, int32 ir.Value // a Float
	int64         ir.Value // an Int
	list          ir.Value // the result of a guard on the kind of array
	length        ir.Value // of a tuple
	bound         bool     // checked not to be null

	// A record that was made here has at least this many properties of its layout.
	layout *script.Layout
	filled int
}

// typed is a boxed form, with what is known through that very SSA value.
type typed struct {
	boxed ir.Value
	class ir.Builtin // exactly, or 0
	fixed bool       // no guard that class comes from can be dropped
}

// valueOf returns the value that x stands for, as it would in a frame state.
func (t *frame) valueOf(x ir.Value) value {
	v := value{origin: x}
	switch t.Func.Type(x) {
	case ir.Ptr:
		v.boxed = x
	case ir.Double:
		v.double = x
	case ir.I32:
		v.int32 = x
	case ir.I64:
		v.int64 = x
	}
	return v
}

// made returns the value of an object whose class is certain.
func made(x ir.Value, class ir.Builtin) value {
	return value{origin: x, typed: typed{x, class, true}, bound: true}
}

func (t *frame) constant(o ir.Object) value {
	f, m := t.Func, t.Func.Module
	v := made(f.Object(o), m.AsBuiltin(m.ClassOf(o)))
	if v.class == ir.FloatClass && t.fn.Language == script.JavaScript {
		v.double = f.Const(m.FieldAt(o, 0, ir.Double))
		x, _ := f.FloatValue(v.double)
		if math.Abs(x) <= math.MaxInt32 && math.Float64bits(x) == math.Float64bits(float64(int32(x))) {
			v.int32 = t.i32(int(x))
		}
	}
	return v
}

// boxed returns v as an object.
func (t *frame) boxed(v *value) ir.Value {
	box := func(class ir.Builtin, x ir.Value) typed {
		return typed{t.Runtime(ir.OpBox, ir.Ptr, []ir.Type{t.Func.Type(x)}, t.Func.Builtin(class), x), class, true}
	}
	switch {
	case v.boxed != 0:
		return v.boxed
	case v.int64 != 0:
		v.typed = box(ir.IntClass, v.int64)
	case v.isNumber():
		v.typed = box(ir.FloatClass, t.double(v))
	default:
		v.typed = typed{t.Select(v.origin, t.Func.Builtin(ir.TrueObject), t.Func.Builtin(ir.FalseObject)), ir.BoolClass, true}
	}
	v.bound = true
	return v.boxed
}

func (t *frame) allBoxed(values []*value) []ir.Value {
	boxes := make([]ir.Value, len(values))
	for i, v := range values {
		boxes[i] = t.boxed(v)
	}
	return boxes
}

// isNumber reports whether v is at hand as an unboxed Float.
func (v *value) isNumber() bool { return v.double != 0 || v.int32 != 0 }

// expect bets that v is exactly of a class.
func (t *frame) expect(v *value, class ir.Builtin) {
	if x := t.boxed(v); v.class != class {
		x = t.Guard(ir.OpGuardType, ir.Ptr, nil, t.frameState(), x, t.Func.Builtin(class), t.i32(int(ir.ExactClass)))
		v.typed = typed{boxed: x, class: class}
	}
}

// require returns v for code that is right only for that class.
func (t *frame) require(v *value, class ir.Builtin) ir.Value {
	if t.expect(v, class); !v.fixed {
		t.use(v.boxed)
		v.fixed = true
	}
	return v.boxed
}

func (t *frame) unbox(box ir.Value, typ ir.Type) ir.Value {
	return t.Runtime(ir.OpUnbox, typ, []ir.Type{typ}, box)
}

func (t *frame) double(v *value) ir.Value {
	switch {
	case v.double != 0:
	case v.int32 != 0:
		v.double = t.Cast(ir.OpSIToFP, v.int32, ir.Double)
	default:
		v.double = t.unbox(t.require(v, ir.FloatClass), ir.Double)
	}
	return v.double
}

func (t *frame) int32(v *value) ir.Value {
	if v.int32 == 0 {
		v.int32 = t.checked(ir.OpInt32From, t.double(v))
	}
	return v.int32
}

// checked emits an rt.int32 operation with every check on.
func (t *frame) checked(op ir.Op, operands ...ir.Value) ir.Value {
	return t.Guard(op, ir.I32, nil, t.frameState(), append(operands, t.i32(int(ir.CheckOverflow|ir.CheckNegativeZero)))...)
}

// int64 unboxes as Python's C interface does, where a negative result may mean an error.
func (t *frame) int64(v *value) ir.Value {
	if v.int64 == 0 {
		n := t.unbox(t.require(v, ir.IntClass), ir.I64)
		v.int64 = t.guard(n, t.Not(t.Runtime(ir.OpFailed, ir.I1, nil, n)), ir.GuardOther)
	}
	return v.int64
}

// as returns the form of v that has a type, and bets that there is one.
func (t *frame) as(v *value, typ ir.Type) ir.Value {
	switch typ {
	case ir.I32:
		return t.int32(v)
	case ir.I64:
		return t.int64(v)
	case ir.Double:
		return t.double(v)
	}
	return t.boxed(v)
}

// inBounds bets that an index is below a length, which spares the operator's failure.
func (t *frame) inBounds(index, length ir.Value) ir.Value {
	return t.use(t.guard(index, t.Cmp(ir.ULT, index, length), ir.GuardOther))
}

func (t *frame) tupleLength(v *value) ir.Value {
	if v.length == 0 {
		v.length = t.unbox(t.require(v, ir.TupleClass), ir.I64)
	}
	return v.length
}

func (t *frame) tupleItem(tuple *value, index ir.Value) value {
	i, constantIndex := t.Func.IntValue(index)
	if n, constantLength := t.Func.IntValue(t.tupleLength(tuple)); !constantIndex || !constantLength || i < 0 || i >= n {
		index = t.inBounds(index, tuple.length)
	}
	return t.valueOf(t.Runtime(ir.OpItem, ir.Ptr, nil, t.require(tuple, ir.TupleClass), index))
}
