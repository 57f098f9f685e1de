package interp_test

import (
	"slices"

	"github.com/optbench/optbench/ir"
)

const specialised = "cleanup,simplify,trim-deopt,cleanup"

// firstOnly applies a rewrite to the first instruction of its kind in a block, so that a function has few mistakes to find.
func firstOnly(op ir.Op, rewrite func(f *ir.Func, v ir.Value)) func(*ir.Func, ir.Value) {
	return on(op, func(f *ir.Func, v ir.Value) {
		if earlier(f, v, func(u ir.Value) bool { return f.Op(u) == op }, never) == 0 {
			rewrite(f, v)
		}
	})
}

// lastGuard applies a rewrite to the innermost frame of the last guard in the function.
func lastGuard(rewrite func(f *ir.Func, v ir.Value, frame ir.Frame)) func(*ir.Func, ir.Value) {
	return func(f *ir.Func, v ir.Value) {
		if v != f.Last(f.Entry()) {
			return
		}
		var last ir.Value
		for b := range f.Blocks() {
			for u := range f.Insts(b) {
				if f.Op(u).IsGuard() {
					last = u
				}
			}
		}
		if last != 0 {
			frames := slices.Collect(f.Frames(last))
			rewrite(f, last, frames[len(frames)-1])
		}
	}
}

func clears(op ir.Op, check ir.Int32Checks) func(*ir.Func, ir.Value) {
	return on(op, func(f *ir.Func, v ir.Value) {
		f.SetArg(v, len(f.CallArgs(v))-1, f.Int(ir.I32, f.Immediate(v)&^int64(check)))
	})
}

func dropsGuard(f *ir.Func, v ir.Value) { f.Replace(v, f.Arg(v, 0)) }

// callsInstead makes another operation of v, with the same operands.
func callsInstead(op ir.Op, overloaded bool) func(*ir.Func, ir.Value) {
	return func(f *ir.Func, v ir.Value) {
		var overloads []ir.Type
		if overloaded {
			overloads = append(overloads, f.Type(f.Arg(v, 1)))
		}
		f.Replace(v, f.Before(v).Runtime(op, ir.Ptr, overloads, slices.Clone(f.CallArgs(v))...))
	}
}

var dynamicBugs = []bug{
	{"state-loses-live-register", specialised, lastGuard(func(f *ir.Func, v ir.Value, frame ir.Frame) {
		if last := frame.First + frame.Count - 1; frame.Count > 0 && f.Type(f.Arg(v, last)) != ir.I16 {
			f.SetArg(v, last, f.Poison(ir.Ptr))
		}
	})},
	{"state-resumes-one-later", raw, lastGuard(func(f *ir.Func, v ir.Value, frame ir.Frame) {
		f.SetArg(v, frame.First-2, f.Int(ir.I32, int64(frame.Position+1)))
	})},
	{"type-guard-dropped", specialised, firstOnly(ir.OpGuardType, dropsGuard)},
	{"shape-guard-dropped", specialised, firstOnly(ir.OpGuardShape, dropsGuard)},
	{"plain-guard-dropped", specialised, firstOnly(ir.OpGuard, dropsGuard)},
	{"guard-accepts-subclasses", specialised, firstOnly(ir.OpGuardType, func(f *ir.Func, v ir.Value) { f.SetArg(v, 2, f.Int(ir.I32, 0)) })},
	{"product-loses-negative-zero", ssa, clears(ir.OpInt32Mul, ir.CheckNegativeZero)},
	{"conversion-loses-negative-zero", ssa, clears(ir.OpInt32From, ir.CheckNegativeZero)},
	{"sum-may-overflow", ssa, clears(ir.OpInt32Add, ir.CheckOverflow)},
	{"product-may-overflow", ssa, clears(ir.OpInt32Mul, ir.CheckOverflow)},
	{"every-box-is-a-temp", specialised, on(ir.OpBox, callsInstead(ir.OpTempBox, true))},
	{"every-object-is-a-temp", specialised, on(ir.OpNew, callsInstead(ir.OpTempNew, false))},
	{"every-concat-appends", specialised, on(ir.OpConcat, callsInstead(ir.OpAppend, false))},
	{"transition-sunk-to-end-of-block", raw, on(ir.OpTransition, func(f *ir.Func, v ir.Value) {
		f.Before(f.Last(f.BlockOf(v))).Store(f.Arg(v, 1), f.Arg(v, 0))
		f.Erase(v)
	})},
}
