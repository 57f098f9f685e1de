package interp

import (
	"slices"

	"github.com/optbench/optbench/ir"
)

// An optimiser that propagates constants, ranges and that pointers are not null may leave no attribute to show what it knew.

// mayBeAnything reports whether an optimiser that propagates constants and ranges can know nothing of a value.
func (u *unit) mayBeAnything(f *ir.Func, v ir.Value) bool {
	const deepest = 4
	var free func(f *ir.Func, v ir.Value, depth int) bool
	free = func(f *ir.Func, v ir.Value, depth int) bool {
		anyOf := func(values []ir.Value) bool {
			return slices.ContainsFunc(values, func(arg ir.Value) bool { return free(f, arg, depth+1) })
		}
		if depth > deepest || f.IsConst(v) || (f.Type(v).IsInt() && isTested(f, v)) {
			return false
		}
		switch op := f.Op(v); {
		case op == ir.OpParam && u.hasKnownCallers(f.Global):
			return slices.ContainsFunc(u.usesOf(f.Global).calls, func(call instruction) bool {
				args := call.f.CallArgs(call.v)
				return f.ParamIndex(v) < len(args) && free(call.f, args[f.ParamIndex(v)], depth+1)
			})
		case op == ir.OpParam, op == ir.OpLoad, op == ir.OpICmp, op == ir.OpPtrToInt, op == ir.OpAlloca:
			return f.Attachment(v, "range") == 0
		case op.IsCall():
			return f.Intrinsic(v) == ir.NotIntrinsic && u.GlobalInfo(f.GlobalOf(f.Callee(v))).Body == nil
		case op == ir.OpAdd, op == ir.OpSub, op == ir.OpXor, op == ir.OpPhi, op == ir.OpTrunc, op == ir.OpFreeze:
			return anyOf(f.Args(v))
		case op == ir.OpSelect:
			return anyOf(f.Args(v)[1:])
		}
		return !f.Type(v).IsInt() // of other types, only a constant is ever known
	}
	return free(f, v, 0)
}

// isTested reports whether a branch may have narrowed what a value can be.
func isTested(f *ir.Func, v ir.Value) bool {
	for user := range f.Users(v) {
		if op := f.Op(user); op == ir.OpICmp || op == ir.OpSwitch {
			return true
		}
	}
	return false
}

// hasKnownResult reports whether a function returns only constants, or an aggregate, of which a part may be one.
func hasKnownResult(f *ir.Func) bool {
	if t := f.ResultType(); t == ir.Void || t.IsAggregate() {
		return t != ir.Void
	}
	return !slices.ContainsFunc(returnedValues(f), func(v ir.Value) bool { return !f.IsConst(v) })
}

// mayBeNull reports whether such an optimiser must allow for a pointer being null.
func (u *unit) mayBeNull(f *ir.Func, v ir.Value) bool {
	return slices.ContainsFunc(merged(f, v), func(v ir.Value) bool {
		switch op := f.Op(v); {
		case op == ir.OpParam:
			return !f.ParamAttrs(v).Has(ir.NonNull) && !isTested(f, v) && !u.hasKnownCallers(f.Global)
		case op == ir.OpLoad, op == ir.OpIntToPtr, op.IsCall():
			return f.Attachment(v, "nonnull") == 0 && !isTested(f, v) && u.GlobalInfo(calleeOf(f, v)).Body == nil
		}
		return f.Op(v) == ir.OpZero
	})
}

func calleeOf(f *ir.Func, v ir.Value) ir.Global {
	if !f.Op(v).IsCall() {
		return 0
	}
	return f.GlobalOf(f.Callee(v))
}

// merged returns the values that phis and selects choose among to give some others.
func merged(f *ir.Func, values ...ir.Value) (sources []ir.Value) {
	seen := map[ir.Value]bool{}
	for pending := values; len(pending) > 0; pending = pending[1:] {
		v := pending[0]
		switch {
		case seen[v]:
		case f.Op(v) == ir.OpPhi:
			pending = append(pending, f.Args(v)...)
		case f.Op(v) == ir.OpSelect:
			pending = append(pending, f.Args(v)[1:]...)
		default:
			sources = append(sources, v)
		}
		seen[v] = true
	}
	return sources
}

func returnedValues(f *ir.Func) (values []ir.Value) {
	for b := range f.Blocks() {
		if ret := f.Last(b); f.Op(ret) == ir.OpRet && f.NumArgs(ret) > 0 {
			values = append(values, f.Arg(ret, 0))
		}
	}
	return values
}

// mayKnowResult reports whether callers may have been told more of what a function returns than its attributes say.
func (u *unit) mayKnowResult(f *ir.Func) bool {
	returned := returnedValues(f)
	switch t := f.ResultType(); {
	case hasKnownResult(f):
		return true
	case t.IsPtr():
		mayBeNull := slices.ContainsFunc(returned, func(v ir.Value) bool { return u.mayBeNull(f, v) })
		return !mayBeNull && !u.AttrSet(f.Signature().Result).Has(ir.NonNull)
	case t.IsInt(): // LLVM writes no range where the result might also have been undef
		mayBeAnything := slices.ContainsFunc(returned, func(v ir.Value) bool { return u.mayBeAnything(f, v) })
		return t.Bits() > 1 && !mayBeAnything && !u.AttrSet(f.Signature().Result).Lists("range")
	}
	return false
}
