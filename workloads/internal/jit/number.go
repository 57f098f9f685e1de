package jit

import (
	"math"
	"slices"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/workloads/internal/script"
)

var (
	floatOps = map[ir.Operator]ir.Op{ir.DynAdd: ir.OpFAdd, ir.DynSubtract: ir.OpFSub, ir.DynMultiply: ir.OpFMul, ir.DynDivide: ir.OpFDiv}
	int32Ops = map[ir.Operator]ir.Op{ir.DynAdd: ir.OpInt32Add, ir.DynSubtract: ir.OpInt32Sub, ir.DynMultiply: ir.OpInt32Mul}
	bitOps   = map[ir.Operator]ir.Op{
		ir.DynAnd: ir.OpAnd, ir.DynOr: ir.OpOr, ir.DynXor: ir.OpXor, ir.DynLeft: ir.OpShl, ir.DynRight: ir.OpAShr, ir.DynUnsigned: ir.OpLShr,
	}
	predicates = map[ir.Operator]struct{ integer, float ir.Pred }{
		ir.DynLess: {ir.SLT, ir.FOLT}, ir.DynLessEqual: {ir.SLE, ir.FOLE}, ir.DynGreater: {ir.SGT, ir.FOGT},
		ir.DynGreaterEqual: {ir.SGE, ir.FOGE}, ir.DynEqual: {ir.EQ, ir.FOEQ}, ir.DynUnequal: {ir.NE, ir.FUNE},
	}
)

// numeric specialises an operator that has seen only numbers.
func (t javaScript) numeric(o ir.Operator, operands []*value) (value, bool) {
	seen := t.site().Operands
	if slices.ContainsFunc(seen, func(p script.Profile) bool { return !p.Kind.IsNumber() }) {
		return value{}, false
	}
	integers := !slices.ContainsFunc(seen, func(p script.Profile) bool { return p.Kind != script.Int })
	var x ir.Value
	switch {
	case bitOps[o] != 0:
		x = t.bitwise(bitOps[o], t.truncate(operands[0], seen[0]), t.truncate(operands[1], seen[1]))
	case int32Ops[o] != 0 && integers:
		x = t.checked(int32Ops[o], t.int32(operands[0]), t.int32(operands[1]))
	case floatOps[o] != 0:
		x = t.Binary(floatOps[o], t.double(operands[0]), t.double(operands[1]))
	case o.IsCompare() && integers:
		x = t.compareNumbers(predicates[o].integer, t.int32(operands[0]), t.int32(operands[1]))
	case o.IsCompare():
		x = t.compareNumbers(predicates[o].float, t.double(operands[0]), t.double(operands[1]))
	case o == ir.DynNegate && integers:
		x = t.checked(ir.OpInt32Mul, t.int32(operands[0]), t.i32(-1))
	case o == ir.DynNegate:
		// An fneg would fix the sign of a NaN, which the operator leaves open.
		x = t.Binary(ir.OpFSub, t.Func.Float(ir.Double, math.Copysign(0, -1)), t.double(operands[0]))
	case o == ir.DynNumber && operands[0].int64 != 0:
		n := operands[0].int64
		x = t.guard(t.Cast(ir.OpTrunc, n, ir.I32), t.Cmp(ir.ULE, n, t.Func.Int(ir.I64, math.MaxInt32)), ir.GuardOther)
	default:
		return value{}, false
	}
	return t.valueOf(x), true
}

// compareNumbers marks what it relies on, since the comparison may be folded by
// what is true of integers alone. Where two are equal, one may take the other's
// place, so a test for equality relies on the sign of a zero too.
func (t javaScript) compareNumbers(p ir.Pred, x, y ir.Value) ir.Value {
	f := t.Func
	isNonzero := func(v ir.Value) bool { return f.Op(v) == ir.OpInt && !f.IsInt(v, 0) }
	signed := p.IfLess() == p.IfGreater() && !isNonzero(x) && !isNonzero(y)
	for _, v := range []ir.Value{x, y} {
		if f.Op(v) == ir.OpSIToFP && !signed {
			v = f.Arg(v, 0)
		}
		switch op := f.Op(v); {
		case f.IsConst(v), op == ir.OpUnbox, op == ir.OpUIToFP, op.IsIntBinary(): // no check is behind these
		case signed && f.Type(v) == ir.I32:
			t.use(t.Cast(ir.OpSIToFP, v, ir.Double))
		default:
			t.use(v)
		}
	}
	return t.Cmp(p, x, y)
}

func (t javaScript) truncate(v *value, seen script.Profile) ir.Value {
	typ := ir.Double
	if seen.Kind == script.Int || v.int32 != 0 {
		typ = ir.I32
	}
	x := t.as(v, typ)
	if t.Func.Op(x) == ir.OpInt {
		return x
	}
	return t.Runtime(ir.OpTruncate, ir.I32, []ir.Type{typ}, x)
}

func (t javaScript) bitwise(op ir.Op, x, y ir.Value) ir.Value {
	const countMask = 31
	if op == ir.OpAnd || op == ir.OpOr || op == ir.OpXor {
		return t.Binary(op, x, y)
	}
	count, constant := t.Func.IntValue(y)
	if count &= countMask; constant {
		y = t.i32(int(count))
	} else {
		y = t.Binary(ir.OpAnd, y, t.i32(countMask))
	}
	if x = t.Binary(op, x, y); op == ir.OpLShr && (!constant || count == 0) {
		return t.Cast(ir.OpUIToFP, x, ir.Double) // the top bit may be set
	}
	return x
}
