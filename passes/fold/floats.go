package fold

import (
	"cmp"
	"math"

	"github.com/optbench/optbench/ir"
)

// operand returns a float or double that is safe to compute with. A denormal
// is not, since the function may run with those flushed to zero.
func operand(f *ir.Func, v ir.Value) (x float64, ok bool) {
	x, ok = f.FloatValue(v)
	return x, ok && !isDenormal(x, f.Type(v))
}

func isDenormal(x float64, t ir.Type) bool {
	return x != 0 && (math.Abs(x) < 0x1p-1022 || t == ir.Float && math.Abs(x) < 0x1p-126)
}

// result declines a NaN, whose bits would depend on the machine that folds it.
func result(f *ir.Func, t ir.Type, x float64) ir.Value {
	if t != ir.Float && t != ir.Double || math.IsNaN(x) || isDenormal(x, t) {
		return 0
	}
	return f.Float(t, x)
}

// floats computes in double, which has enough bits that rounding again to float does no harm.
func floats(f *ir.Func, op ir.Op, x, y ir.Value) ir.Value {
	a, okA := operand(f, x)
	b, okB := operand(f, y)
	if !okA || !okB {
		return 0
	}
	switch op {
	case ir.OpFAdd:
		a += b
	case ir.OpFSub:
		a -= b
	case ir.OpFMul:
		a *= b
	case ir.OpFDiv:
		a /= b
	default:
		a = math.Mod(a, b)
	}
	return result(f, f.Type(x), a)
}

func negate(f *ir.Func, x ir.Value) ir.Value {
	switch t := f.Type(x); {
	case f.Op(x).IsUndefined():
		return x
	case f.Op(x) == ir.OpFloat:
		return f.FloatBits(t, f.Bits(x)^1<<(t.Bits()-1))
	}
	return 0
}

func compareFloats(f *ir.Func, p ir.Pred, x, y ir.Value) ir.Value {
	a, okA := operand(f, x)
	b, okB := operand(f, y)
	switch {
	case !okA || !okB:
		return 0
	case math.IsNaN(a) || math.IsNaN(b):
		return f.Bool(p.IfUnordered())
	}
	return f.Bool(accepts(p, cmp.Compare(a, b)))
}

func castFloat(f *ir.Func, op ir.Op, x ir.Value, to ir.Type) ir.Value {
	if n, ok := f.IntValue(x); ok {
		// Going through double would round twice.
		switch unsigned := f.Bits(x); {
		case to == ir.Float && op == ir.OpSIToFP:
			return f.Float(to, float64(float32(n)))
		case to == ir.Float:
			return f.Float(to, float64(float32(unsigned)))
		case op == ir.OpSIToFP:
			return result(f, to, float64(n))
		default:
			return result(f, to, float64(unsigned))
		}
	}
	a, ok := operand(f, x)
	switch {
	case !ok || to.Bits() > 64:
		return 0
	case to.IsFloat():
		return result(f, to, a)
	}
	switch a, limit := math.Trunc(a), math.Ldexp(1, to.Bits()); {
	case op == ir.OpFPToUI && a >= 0 && a < limit:
		return f.Int(to, int64(uint64(a)))
	case op == ir.OpFPToSI && a >= -limit/2 && a < limit/2:
		return f.Int(to, int64(a))
	}
	return f.Poison(to)
}

func floatIntrinsic(f *ir.Func, id ir.Intrinsic, x ir.Value) ir.Value {
	a, ok := operand(f, x)
	if !ok {
		return 0
	}
	switch id {
	case ir.FAbs:
		a = math.Abs(a)
	case ir.Sqrt:
		a = math.Sqrt(a)
	case ir.Floor:
		a = math.Floor(a)
	case ir.Ceil:
		a = math.Ceil(a)
	case ir.FTrunc:
		a = math.Trunc(a)
	case ir.Round:
		a = math.Round(a)
	case ir.RoundEven:
		a = math.RoundToEven(a)
	default:
		return 0
	}
	return result(f, f.Type(x), a)
}
