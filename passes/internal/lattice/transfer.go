package lattice

import "github.com/optbench/optbench/ir"

// transfer returns the type of the pointer v from the types of its operands.
// It is monotone: wider operands never give a narrower result.
func (ts *Types) transfer(v ir.Value) Type {
	f := ts.f
	switch f.Op(v) {
	case ir.OpPhi:
		t := Bottom
		for i := range f.NumArgs(v) {
			t = t.Join(ts.incoming(v, i))
		}
		return t
	case ir.OpSelect:
		cond := f.Arg(v, 0)
		return ts.given(f.Arg(v, 1), cond, true).Join(ts.given(f.Arg(v, 2), cond, false))
	case ir.OpGuard:
		return ts.given(f.Arg(v, 0), f.Arg(v, 1), true)
	case ir.OpGuardType, ir.OpRefine:
		tested, _ := ts.Tested(v)
		return ts.Of(f.Arg(v, 0)).Meet(tested)
	case ir.OpGuardShape:
		return ts.Of(f.Arg(v, 0)).Meet(NonNull)
	case ir.OpConvert, ir.OpDepend:
		return ts.Of(f.Arg(v, 0))
	case ir.OpNew, ir.OpTempNew, ir.OpInstance, ir.OpBox, ir.OpTempBox:
		return ts.allocated(v)
	case ir.OpTuple:
		return Tuple
	case ir.OpConcat, ir.OpAppend:
		return String
	case ir.OpClosureMake:
		return NonNull
	case ir.OpItem:
		return ts.anyItem(ts.Of(f.Arg(v, 0)).Meet(NonNull))
	case ir.OpDynamic:
		return ts.applied(v)
	case ir.OpAlloca:
		return nonNullIf(!f.Attrs().Has(ir.NullIsValid))
	case ir.OpLoad:
		return nonNullIf(f.Attachment(v, "nonnull") != 0)
	case ir.OpCall, ir.OpInvoke:
		return nonNullIf(f.ResultPromises(v).Has(ir.NonNull))
	}
	return Top
}

// incoming returns the type of operand i of a phi, given the branch that leads there.
func (ts *Types) incoming(phi ir.Value, i int) Type {
	f := ts.f
	x, edge := f.Arg(phi, i), f.Preds(f.BlockOf(phi))[i]
	if len(f.Succs(edge.Block)) == 1 && len(f.Preds(edge.Block)) == 1 {
		edge = f.Preds(edge.Block)[0]
	}
	if branch := f.Last(edge.Block); f.Op(branch) == ir.OpCondBr {
		return ts.given(x, f.Arg(branch, 0), edge.Index == 0)
	}
	return ts.Of(x)
}

// given returns the type of x where cond has this outcome. It learns from
// a class test of x, or a comparison of x with a constant.
func (ts *Types) given(x, cond ir.Value, outcome bool) Type {
	f, t := ts.f, ts.Of(x)
	if f.Op(cond) == ir.OpIsA && f.Arg(cond, 0) == x && outcome {
		tested, _ := ts.Tested(cond)
		return t.Meet(tested)
	}
	if f.Op(cond) != ir.OpICmp || !f.Pred(cond).IsEquality() {
		return t
	}
	subject, constant := f.Arg(cond, 0), f.Arg(cond, 1)
	if constant == x {
		subject, constant = constant, subject
	}
	switch {
	case subject != x || !f.IsConst(constant):
		return t
	case f.Pred(cond).IfEqual() == outcome:
		return t.Meet(ts.Of(constant))
	case f.Op(constant) == ir.OpZero:
		return t.Meet(NonNull)
	}
	return t
}

// maxItems bounds the constant tuples whose items are looked at.
const maxItems = 64

// anyItem returns the type of the items of a tuple. It tells more than that they are there only for a constant.
func (ts *Types) anyItem(tuple Type) Type {
	if tuple == Bottom {
		return Bottom
	}
	o, _ := tuple.Object(ts.module)
	n, known := ts.module.IntAt(o, 0)
	if !known || n > maxItems || !tuple.Within(Tuple) {
		return NonNull
	}
	t := Bottom
	for i := range n {
		item, _ := ts.module.PointerAt(o, 8*(1+i))
		t = t.Join(ts.Constant(item))
	}
	return t.Meet(NonNull)
}

func (ts *Types) allocated(v ir.Value) Type {
	f := ts.f
	t, _ := ts.Instances(f.ObjectOf(f.Arg(v, 0)), ir.ExactClass)
	if op := f.Op(v); op == ir.OpBox || op == ir.OpTempBox {
		contents := f.Arg(v, 1)
		if n, known := f.IntValue(contents); known && t == Int && f.Type(contents) == ir.I64 {
			return IntOf(n)
		}
		if x, known := f.FloatValue(contents); known && t == Float && f.Type(contents) == ir.Double {
			return FloatOf(x)
		}
	}
	return t
}

// Operand returns the type of operand i of an operator, which cannot be null.
func (ts *Types) Operand(v ir.Value, i int) Type { return ts.Of(ts.f.Arg(v, i)).Meet(NonNull) }

// fixedResult returns the type that an operator gives whatever its operands are, if there is one.
func fixedResult(o ir.Operator) (t Type, fixed bool) {
	switch o {
	case ir.DynIs, ir.DynIsNot:
		return Bool, true
	case ir.DynTuple:
		return Tuple, true
	case ir.DynList:
		return List, true
	case ir.DynRecord:
		return Record, true
	case ir.DynCached:
		return Top, true
	case ir.DynGet, ir.DynSet, ir.DynFill, ir.DynItem, ir.DynIn, ir.DynMatches, ir.DynMatMul:
		return NonNull, true
	}
	return Bottom, false
}

func (ts *Types) applied(v ir.Value) Type {
	f := ts.f
	o, operands := f.Operator(v), len(f.CallArgs(v))
	if t, fixed := fixedResult(o); fixed {
		return t
	}
	if o == ir.DynCall {
		if operands == 2 && f.Module.AsBuiltin(f.ObjectOf(f.Arg(v, 0))) == ir.TypeClass {
			return Class
		}
		return NonNull
	}
	return result(o, ts.Operand(v, 0), ts.Operand(v, min(1, operands-1)))
}

// Sized is the type of the containers whose length and truth no subclass can change.
var Sized = String.Join(Tuple).Join(List)

// testable is the type of the values whose truth the runtime need not be asked for.
var testable = Number.Join(Sized).Join(None).Join(Record)

// result returns the type that an operator gives for x and y. With one operand, they are the same.
func result(o ir.Operator, x, y Type) Type {
	if x == Bottom || y == Bottom {
		return Bottom
	}
	both := x.Join(y)
	when := func(domain, t Type) Type {
		if both.Within(domain) {
			return t
		}
		return NonNull
	}
	switch o {
	case ir.DynAdd:
		return when(String, String).Meet(when(Number, arithmetic(x, y)))
	case ir.DynSubtract, ir.DynMultiply, ir.DynNegate:
		return when(Number, arithmetic(x, y))
	case ir.DynDivide, ir.DynNumber:
		return when(Number, Float)
	case ir.DynQuotient, ir.DynRemainder, ir.DynInt:
		return when(Integer, Int)
	case ir.DynAnd, ir.DynOr, ir.DynXor, ir.DynLeft, ir.DynRight:
		return when(Integer, Int).Meet(when(Float, Float))
	case ir.DynUnsigned:
		return when(Float, Float)
	case ir.DynLess, ir.DynLessEqual, ir.DynGreater, ir.DynGreaterEqual:
		return when(Number, Bool)
	case ir.DynEqual, ir.DynUnequal:
		return when(Number, Bool).Meet(when(String, Bool)).Meet(when(None, Bool))
	case ir.DynTruth, ir.DynNot:
		return when(testable, Bool)
	case ir.DynLength:
		return when(Sized, Int)
	case ir.DynSetItem:
		if x.Within(List) && y.Within(Number) {
			return None
		}
	}
	return NonNull
}

// arithmetic returns the type of the sum of two numbers.
func arithmetic(x, y Type) Type {
	t := Bottom
	if !x.Disjoint(Integer) && !y.Disjoint(Integer) {
		t = Int
	}
	if !x.Disjoint(Float) || !y.Disjoint(Float) {
		t = t.Join(Float)
	}
	return t
}
