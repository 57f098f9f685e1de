// Package fold computes instructions whose operands are constants.
//
// Every function returns a constant of the function, or 0 if it cannot tell.
// An operation that breaks the promise of a flag folds to poison. One whose
// behaviour is undefined, such as a division by zero, does too.
package fold

import "github.com/optbench/optbench/ir"

// maxLanes bounds the vectors and aggregates that are built element by element.
const maxLanes = 64

// Inst returns what v would be with these operands in place of its own.
func Inst(f *ir.Func, v ir.Value, args []ir.Value) ir.Value { return Copy(f, f, v, args) }

// Copy is [Inst] for an instruction of src, which it only reads. The operands and the result are of f.
func Copy(f, src *ir.Func, v ir.Value, args []ir.Value) ir.Value {
	for _, arg := range args {
		if !f.IsConst(arg) {
			return 0
		}
	}
	switch op, t := src.Op(v), src.Type(v); {
	case op.IsBinary():
		return Binary(f, op, src.Flags(v), args[0], args[1])
	case op.IsCast():
		return Cast(f, op, src.Flags(v), args[0], t)
	case op == ir.OpICmp, op == ir.OpFCmp:
		return Compare(f, src.Pred(v), src.Flags(v), args[0], args[1])
	case op == ir.OpFNeg:
		return negate(f, args[0])
	case op == ir.OpSelect:
		return choose(f, args[0], args[1], args[2])
	case op == ir.OpFreeze:
		return freeze(f, args[0])
	case op == ir.OpGEP:
		return gep(f, src, v, args)
	case op == ir.OpLoad && !src.IsOrdered(v):
		return loadAddress(f, t, args[0])
	case src.Intrinsic(v) == ir.Sqrt && src.CallPromises(v).Has(ir.StrictFP):
		return 0 // it rounds in a mode that is not known here, and may raise a flag
	case op == ir.OpCall:
		return Intrinsic(f, src.Intrinsic(v), t, args[:len(args)-1])
	case op == ir.OpExtractValue:
		return Extract(f, args[0], args[1:])
	case op == ir.OpInsertValue && len(args) == 3:
		return withElement(f, args[0], args[1], args[2])
	case op == ir.OpExtractElement:
		return Extract(f, args[0], args[1:])
	case op == ir.OpInsertElement:
		return withElement(f, args[0], args[1], args[2])
	case op == ir.OpShuffleVector:
		return shuffle(f, t, args[0], args[1], args[2])
	}
	return 0
}

// Binary folds arithmetic on two constants.
func Binary(f *ir.Func, op ir.Op, flags ir.Flags, x, y ir.Value) ir.Value {
	switch t := f.Type(x); {
	case f.Op(x) == ir.OpInt && f.Op(y) == ir.OpInt:
		if n, ok := Ints(op, flags, f.Bits(x), f.Bits(y), t.Bits()); ok {
			return f.Int(t, int64(n))
		}
		return f.Poison(t)
	case f.Op(x) == ir.OpPoison || f.Op(y) == ir.OpPoison:
		return f.Poison(t)
	case t.IsVector():
		return lanes(f, t, x, y, func(x, y ir.Value) ir.Value { return Binary(f, op, flags, x, y) })
	case t.IsFloat():
		return floats(f, op, x, y)
	}
	return wideBinary(f, op, x, y)
}

// Compare folds an icmp or fcmp of two constants.
func Compare(f *ir.Func, p ir.Pred, flags ir.Flags, x, y ir.Value) ir.Value {
	t := f.Type(x)
	result := f.Module.WithScalar(t, ir.I1)
	switch {
	case f.Op(x) == ir.OpInt && f.Op(y) == ir.OpInt:
		if flags&ir.SameSign != 0 && (f.Bits(x)^f.Bits(y))>>(t.Bits()-1) != 0 {
			return f.Poison(result)
		}
		return f.Bool(Holds(p, f.Bits(x), f.Bits(y), t.Bits()))
	case f.Op(x) == ir.OpPoison || f.Op(y) == ir.OpPoison:
		return f.Poison(result)
	case t.IsVector():
		return lanes(f, result, x, y, func(x, y ir.Value) ir.Value { return Compare(f, p, flags, x, y) })
	case t.IsFloat():
		return compareFloats(f, p, x, y)
	case t.IsPtr():
		return comparePointers(f, p, x, y)
	}
	return wideCompare(f, p, x, y)
}

// Cast folds a conversion of a constant.
func Cast(f *ir.Func, op ir.Op, flags ir.Flags, x ir.Value, to ir.Type) ir.Value {
	from := f.Type(x)
	switch {
	case from == to:
		return x
	case f.Op(x) == ir.OpPoison:
		return f.Poison(to)
	case f.Op(x) == ir.OpUndef:
		return castUndef(f, op, to)
	case op == ir.OpBitcast:
		return bitcast(f, x, to)
	case from.IsVector():
		return lanes(f, to, x, x, func(x, _ ir.Value) ir.Value { return Cast(f, op, flags, x, f.Module.Scalar(to)) })
	case from.IsFloat() || to.IsFloat():
		return castFloat(f, op, x, to)
	case from.IsPtr() || to.IsPtr():
		return castPointer(f, op, x, to)
	case f.Op(x) != ir.OpInt || to.Bits() > 64:
		return wideCast(f, op, x, to)
	}
	if n, ok := resize(op, flags, f.Bits(x), from.Bits(), to.Bits()); ok {
		return f.Int(to, int64(n))
	}
	return f.Poison(to)
}

// castUndef gives undef only where every result is possible.
func castUndef(f *ir.Func, op ir.Op, to ir.Type) ir.Value {
	switch op {
	case ir.OpTrunc, ir.OpBitcast:
		return f.Undef(to)
	case ir.OpAddrSpaceCast:
		return 0
	}
	return f.Zero(to)
}

func choose(f *ir.Func, condition, x, y ir.Value) ir.Value {
	switch {
	case f.Op(condition) == ir.OpPoison:
		return f.Poison(f.Type(x))
	case f.IsInt(condition, 1):
		return x
	case f.IsInt(condition, 0), f.Op(condition) == ir.OpUndef:
		return y
	}
	return 0
}

func freeze(f *ir.Func, x ir.Value) ir.Value {
	switch f.Op(x) {
	case ir.OpUndef, ir.OpPoison:
		if kind := f.Type(x).Kind(); kind != ir.KindTarget && kind != ir.KindOpaque {
			return f.Zero(f.Type(x))
		}
	case ir.OpInt, ir.OpFloat, ir.OpZero, ir.OpGlobal:
		return x
	}
	return 0
}
