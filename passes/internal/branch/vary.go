package branch

import (
	"slices"
	"strings"

	"github.com/optbench/optbench/ir"
)

// mayVary reports whether operand i of v may be a phi of these values.
func mayVary(f *ir.Func, v ir.Value, i int, values []ir.Value) bool {
	op, t := f.Op(v), f.Type(values[0])
	constant := slices.ContainsFunc(values, f.IsConst)
	unfit := func(x ir.Value) bool {
		// A stack slot that meets another in a phi is lost to the passes that promote slots.
		return f.Type(x) != t || f.Op(x) == ir.OpAlloca && (!op.IsCall() || f.Flags(x) != 0) ||
			f.Op(x) == ir.OpParam && f.ParamAttrs(x).Has(ir.SwiftErrorArg)
	}
	switch {
	case t.Kind() == ir.KindOpaque, t.Kind() == ir.KindTarget, slices.ContainsFunc(values, unfit):
		return false
	case op.IsCall():
		return mayVaryInCall(f, v, i, constant)
	case op == ir.OpGEP:
		return i < 2 || !constant
	case op == ir.OpExtractValue:
		return i < 1
	case op == ir.OpInsertValue, op == ir.OpShuffleVector:
		return i < 2
	case ir.OpUDiv <= op && op <= ir.OpSRem:
		return i == 0 || !constant // a known divisor needs no division
	}
	return true
}

func mayVaryInCall(f *ir.Func, call ir.Value, i int, constant bool) bool {
	callee := f.Callee(call)
	if i == f.NumArgs(call)-1 {
		return !constant
	}
	if i >= len(f.CallArgs(call)) || f.Op(callee) == ir.OpConst || f.IsMarker(call) || f.Op(call).IsRuntime() {
		return false // a bundle, assembly or marker, whose operands are more than values
	}
	if strings.HasPrefix(f.Module.GlobalInfo(f.GlobalOf(callee)).Name, "llvm.") {
		return !constant && f.Intrinsic(call) != ir.NotIntrinsic
	}
	return true
}
