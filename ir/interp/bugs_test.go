package interp_test

import (
	"math/bits"
	"slices"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
)

// on applies a rewrite to one opcode.
func on(op ir.Op, rewrite func(f *ir.Func, v ir.Value)) func(*ir.Func, ir.Value) {
	return func(f *ir.Func, v ir.Value) {
		if f.Op(v) == op {
			rewrite(f, v)
		}
	}
}

// byConstant applies a rewrite to an operation whose second operand is a constant.
func byConstant(op ir.Op, rewrite func(f *ir.Func, v, x ir.Value, c int64)) func(*ir.Func, ir.Value) {
	return on(op, func(f *ir.Func, v ir.Value) {
		if c, ok := f.IntValue(f.Arg(v, 1)); ok {
			rewrite(f, v, f.Arg(v, 0), c)
		}
	})
}

func intrinsic(id ir.Intrinsic, rewrite func(f *ir.Func, v ir.Value)) func(*ir.Func, ir.Value) {
	return func(f *ir.Func, v ir.Value) {
		if f.Intrinsic(v) == id {
			rewrite(f, v)
		}
	}
}

func becomes(op, other ir.Op) func(*ir.Func, ir.Value) {
	return on(op, func(f *ir.Func, v ir.Value) { f.SetOp(v, other) })
}

func predicateBecomes(p, other ir.Pred) func(*ir.Func, ir.Value) {
	return func(f *ir.Func, v ir.Value) {
		if (f.Op(v) == ir.OpICmp || f.Op(v) == ir.OpFCmp) && f.Pred(v) == p {
			f.SetPred(v, other)
		}
	}
}

func gains(op ir.Op, flags ir.Flags) func(*ir.Func, ir.Value) {
	return on(op, func(f *ir.Func, v ir.Value) { f.SetFlags(v, f.Flags(v)|flags) })
}

// window is how far a planted pass looks along a block.
const window = 40

// earlier returns the nearest instruction before v in its block that matches, unless a barrier comes first.
func earlier(f *ir.Func, v ir.Value, matches, barrier func(ir.Value) bool) ir.Value {
	for u, n := f.Prev(v), 0; u != 0 && n < window; u, n = f.Prev(u), n+1 {
		if matches(u) {
			return u
		}
		if barrier(u) {
			break
		}
	}
	return 0
}

func never(ir.Value) bool { return false }

func isOpaqueCall(f *ir.Func, v ir.Value) bool {
	return f.Op(v) == ir.OpCall && f.Intrinsic(v) == ir.NotIntrinsic
}

func sameAddress(f *ir.Func, p, q ir.Value) bool {
	return p == q || f.Op(p) == ir.OpGEP && f.Shape(p) == f.Shape(q) && slices.Equal(f.Args(p), f.Args(q))
}

func accesses(f *ir.Func, u ir.Value, op ir.Op, like ir.Value) bool {
	return f.Op(u) == op && sameAddress(f, f.Pointer(u), f.Pointer(like)) && f.AccessType(u) == f.AccessType(like)
}

// forwardsLoads reuses an earlier load, and overlooks the writes that ignored says to.
func forwardsLoads(ignored func(f *ir.Func, u, load ir.Value) bool) func(*ir.Func, ir.Value) {
	return on(ir.OpLoad, func(f *ir.Func, v ir.Value) {
		if u := earlier(f, v, func(u ir.Value) bool { return accesses(f, u, ir.OpLoad, v) },
			func(u ir.Value) bool { return f.MayWrite(u) && !ignored(f, u, v) }); u != 0 && !f.IsOrdered(v) {
			f.Replace(v, u)
		}
	})
}

// dropsStores erases an overwritten store, and overlooks the reads that ignored says to.
func dropsStores(ignored func(f *ir.Func, u, store ir.Value) bool) func(*ir.Func, ir.Value) {
	return on(ir.OpStore, func(f *ir.Func, v ir.Value) {
		if u := earlier(f, v, func(u ir.Value) bool { return accesses(f, u, ir.OpStore, v) },
			func(u ir.Value) bool { return (f.MayRead(u) || f.MayUnwind(u)) && !ignored(f, u, v) }); u != 0 {
			f.Erase(u)
		}
	})
}

// hoists moves an instruction above the branch that leads to its block.
func hoists(ops ...ir.Op) func(*ir.Func, ir.Value) {
	return func(f *ir.Func, v ir.Value) {
		b := f.BlockOf(v)
		if !slices.Contains(ops, f.Op(v)) || len(f.Preds(b)) != 1 || f.Op(f.Last(f.Preds(b)[0].Block)) != ir.OpCondBr ||
			slices.ContainsFunc(f.Args(v), func(x ir.Value) bool { return f.BlockOf(x) == b }) ||
			earlier(f, v, f.MayWrite, never) != 0 {
			return
		}
		f.InsertBefore(v, f.Last(f.Preds(b)[0].Block))
	}
}

// merges replaces an instruction by an earlier one of the same operands, if alike says so.
func merges(op ir.Op, alike func(f *ir.Func, u, v ir.Value) bool) func(*ir.Func, ir.Value) {
	return on(op, func(f *ir.Func, v ir.Value) {
		for u := range f.Users(f.Arg(v, 0)) {
			if u != v && f.Op(u) == op && f.Type(u) == f.Type(v) && alike(f, u, v) && dominatesNearby(f, u, v) {
				f.Replace(v, u)
				return
			}
		}
	})
}

func dominatesNearby(f *ir.Func, u, v ir.Value) bool {
	if preds := f.Preds(f.BlockOf(v)); len(preds) == 1 && preds[0].Block == f.BlockOf(u) && preds[0].Block != f.BlockOf(v) {
		return true
	}
	return earlier(f, v, func(w ir.Value) bool { return w == u }, never) != 0
}

func isPowerOfTwo(c int64) bool { return c > 1 && c&(c-1) == 0 }

var arithmeticBugs = []bug{
	{"sdiv-to-shift", ssa, byConstant(ir.OpSDiv, func(f *ir.Func, v, x ir.Value, c int64) {
		if isPowerOfTwo(c) {
			f.Replace(v, f.Before(v).Binary(ir.OpAShr, x, f.Int(f.Type(v), int64(bits.TrailingZeros64(uint64(c))))))
		}
	})},
	{"srem-to-mask", ssa, byConstant(ir.OpSRem, func(f *ir.Func, v, x ir.Value, c int64) {
		if isPowerOfTwo(c) {
			f.Replace(v, f.Before(v).Binary(ir.OpAnd, x, f.Int(f.Type(v), c-1)))
		}
	})},
	{"narrow-constant-not-extended", ssa, on(ir.OpGEP, func(f *ir.Func, v ir.Value) {
		if index := f.Arg(v, f.NumArgs(v)-1); f.NumArgs(v) == 2 && f.Op(index) == ir.OpInt {
			f.SetArg(v, 1, f.Int(ir.I64, int64(f.Bits(index))))
		}
	})},
	{"sext-to-zext", ssa, becomes(ir.OpSExt, ir.OpZExt)},
	{"ashr-to-lshr", ssa, becomes(ir.OpAShr, ir.OpLShr)},
	{"sdiv-to-udiv", ssa, becomes(ir.OpSDiv, ir.OpUDiv)},
	{"or-to-add", ssa, becomes(ir.OpOr, ir.OpAdd)},
	{"signed-compare-to-unsigned", ssa, predicateBecomes(ir.SLT, ir.ULT)},
	{"bound-off-by-one", ssa, predicateBecomes(ir.ULE, ir.ULT)},
	{"extension-of-truncation-dropped", ssa, on(ir.OpZExt, func(f *ir.Func, v ir.Value) {
		if x := f.Arg(v, 0); f.Op(x) == ir.OpTrunc && f.Type(f.Arg(x, 0)) == f.Type(v) {
			f.Replace(v, f.Arg(x, 0))
		}
	})},
	{"multiply-then-divide-cancelled", ssa, byConstant(ir.OpMul, func(f *ir.Func, v, x ir.Value, _ int64) {
		if (f.Op(x) == ir.OpSDiv || f.Op(x) == ir.OpUDiv) && f.Arg(x, 1) == f.Arg(v, 1) {
			f.Replace(v, f.Arg(x, 0))
		}
	})},
	{"offset-gains-nuw", ssa, gains(ir.OpGEP, ir.NUW)},
	{"regrouping-keeps-nsw", ssa, on(ir.OpAdd, func(f *ir.Func, v ir.Value) {
		if x := f.Arg(v, 0); f.Op(x) == ir.OpAdd && f.Has(x, ir.NSW) && f.Has(v, ir.NSW) {
			inner := f.Before(v).Binary(ir.OpAdd, f.Arg(x, 1), f.Arg(v, 1))
			f.SetFlags(inner, ir.NSW)
			f.SetArgs(v, f.Arg(x, 0), inner)
		}
	})},
	{"shift-gains-nsw", ssa, gains(ir.OpShl, ir.NSW)},
	{"shift-gains-exact", ssa, gains(ir.OpLShr, ir.Exact)},
	{"merge-ignores-predicate", ssa, merges(ir.OpICmp, func(f *ir.Func, u, v ir.Value) bool { return slices.Equal(f.Args(u), f.Args(v)) })},
	{"merge-ignores-element-type", ssa, merges(ir.OpGEP, func(f *ir.Func, u, v ir.Value) bool { return slices.Equal(f.Args(u), f.Args(v)) })},
	{"merge-commutes-subtraction", ssa, on(ir.OpSub, func(f *ir.Func, v ir.Value) {
		if f.IsConst(f.Arg(v, 0)) {
			f.SwapArgs(v, 0, 1)
		}
	})},
	{"short-circuit-to-and", ssa, on(ir.OpPhi, speculateAnd)},
	{"float-plus-zero", "O2", func(f *ir.Func, v ir.Value) {
		if f.Op(v) != ir.OpFAdd && f.Intrinsic(v) != ir.FMulAdd {
			return
		}
		if zero := f.Zero(f.Type(v)); f.Op(v) == ir.OpFAdd && f.Arg(v, 1) == zero {
			f.Replace(v, f.Arg(v, 0))
		} else if f.Op(v) == ir.OpFAdd && f.Arg(v, 0) == zero {
			f.Replace(v, f.Arg(v, 1))
		} else if f.Op(v) != ir.OpFAdd && f.Arg(v, 2) == zero {
			f.Replace(v, f.Before(v).Binary(ir.OpFMul, f.Arg(v, 0), f.Arg(v, 1)))
		}
	}},
	{"float-negated-by-subtraction", ssa, on(ir.OpFNeg, func(f *ir.Func, v ir.Value) {
		f.Replace(v, f.Before(v).Binary(ir.OpFSub, f.Zero(f.Type(v)), f.Arg(v, 0)))
	})},
	{"float-equals-itself", "O2", on(ir.OpFCmp, func(f *ir.Func, v ir.Value) {
		if f.Arg(v, 0) == f.Arg(v, 1) && f.Type(v) == ir.I1 {
			f.Replace(v, f.Bool(f.Pred(v).IfEqual()))
		}
	})},
	{"float-inverse-forgets-nan", ssa, predicateBecomes(ir.FOLT, ir.FULT)},
	{"float-divide-by-reciprocal", ssa, on(ir.OpFDiv, func(f *ir.Func, v ir.Value) {
		if c, ok := f.FloatValue(f.Arg(v, 1)); ok {
			f.Replace(v, f.Before(v).Binary(ir.OpFMul, f.Arg(v, 0), f.Float(f.Type(v), 1/c)))
		}
	})},
	{"float-regrouped", ssa, on(ir.OpFAdd, func(f *ir.Func, v ir.Value) {
		if x := f.Arg(v, 0); f.Op(x) == ir.OpFAdd {
			f.SetArgs(v, f.Arg(x, 0), f.Before(v).Binary(ir.OpFAdd, f.Arg(x, 1), f.Arg(v, 1)))
		}
	})},
}

// speculateAnd turns the phi of a && b into an and, although b may be poison where a is false.
func speculateAnd(f *ir.Func, phi ir.Value) {
	b := f.BlockOf(phi)
	i := slices.Index(f.Args(phi), f.Bool(false))
	if i < 0 || f.NumArgs(phi) != 2 {
		return
	}
	head, side := f.Preds(b)[i].Block, f.Preds(b)[1-i].Block
	if f.Op(f.Last(head)) != ir.OpCondBr || f.Succ(head, 0) != side || len(f.Preds(side)) != 1 {
		return
	}
	insts := slices.Collect(f.Insts(side))
	if insts = insts[:len(insts)-1]; slices.ContainsFunc(insts, func(v ir.Value) bool { return !f.IsSpeculatable(v) }) {
		return
	}
	for _, v := range insts {
		f.InsertBefore(v, f.Last(head))
	}
	f.Replace(phi, f.Before(f.Last(head)).Binary(ir.OpAnd, f.Arg(f.Last(head), 0), f.Arg(phi, 1-i)))
}

var memoryBugs = []bug{
	{"load-forwarded-over-call", ssa, forwardsLoads(func(f *ir.Func, u, _ ir.Value) bool { return isOpaqueCall(f, u) })},
	{"load-forwarded-over-alias", ssa, forwardsLoads(func(f *ir.Func, u, load ir.Value) bool {
		return f.Op(u) == ir.OpStore && !sameAddress(f, f.Pointer(u), f.Pointer(load))
	})},
	{"load-forwarded-over-memcpy", raw, forwardsLoads(func(f *ir.Func, u, _ ir.Value) bool { return f.Intrinsic(u) == ir.Memcpy })},
	{"store-dropped-before-call", ssa, dropsStores(func(f *ir.Func, u, _ ir.Value) bool { return isOpaqueCall(f, u) })},
	{"store-dropped-before-aliasing-load", raw, dropsStores(func(f *ir.Func, u, store ir.Value) bool {
		return f.Op(u) == ir.OpLoad && f.Pointer(u) != f.Pointer(store)
	})},
	{"store-sunk-below-unwinding-call", ssa, on(ir.OpStore, func(f *ir.Func, v ir.Value) {
		root, next := f.Pointer(v), f.Next(v)
		for f.Op(root) == ir.OpGEP {
			root = f.Arg(root, 0)
		}
		for f.Op(next).IsPure() || f.IsMarker(next) || f.Op(next) == ir.OpStore && !sameAddress(f, f.Pointer(next), f.Pointer(v)) {
			next = f.Next(next)
		}
		if f.Op(root) == ir.OpParam && f.ParamAttrs(root).Has(ir.NoAlias) && isOpaqueCall(f, next) && !slices.Contains(f.Args(next), root) {
			f.InsertAfter(v, next)
		}
	})},
	{"stores-reordered", ssa, on(ir.OpStore, func(f *ir.Func, v ir.Value) {
		if u := earlier(f, v, func(u ir.Value) bool { return f.Op(u) == ir.OpStore }, f.MayRead); u != 0 && !sameAddress(f, f.Pointer(u), f.Pointer(v)) {
			f.InsertAfter(u, v)
		}
	})},
	{"volatile-dropped", ssa, on(ir.OpLoad, func(f *ir.Func, v ir.Value) { f.SetFlags(v, 0) })},
	{"atomic-store-made-plain", ssa, on(ir.OpStore, func(f *ir.Func, v ir.Value) {
		if f.IsAtomic(v) {
			f.SetAtomic(v, ir.Atomic{})
		}
	})},
	{"unused-fence-dropped", ssa, on(ir.OpFence, (*ir.Func).Erase)},
	{"load-hoisted", ssa, hoists(ir.OpLoad)},
	{"division-hoisted", ssa, hoists(ir.OpSDiv, ir.OpUDiv, ir.OpSRem, ir.OpURem)},
	{"memmove-to-memcpy", ssa, intrinsic(ir.Memmove, func(f *ir.Func, v ir.Value) {
		f.Before(v).Intrinsic(ir.Memcpy, ir.Void, []ir.Type{ir.Ptr, ir.Ptr, ir.I64}, slices.Clone(f.CallArgs(v))...)
		f.Erase(v)
	})},
	{"padding-not-copied", raw, intrinsic(ir.Memcpy, func(f *ir.Func, v ir.Value) {
		m, to := f.Module, f.Arg(v, 0)
		if f.Op(to) != ir.OpAlloca || f.ElemType(to).Kind() != ir.KindStruct || !f.IsInt(f.Arg(v, 2), int64(m.SizeOf(f.ElemType(to)))) {
			return
		}
		value := f.Before(v).Load(f.ElemType(to), f.Arg(v, 1))
		f.SetAlign(value, 1)
		f.SetAlign(f.Before(v).Store(value, to), 1)
		f.Erase(v)
	})},
	{"memset-one-short", ssa, intrinsic(ir.Memset, func(f *ir.Func, v ir.Value) {
		if n, ok := f.IntValue(f.Arg(v, 2)); ok && n > 8 {
			f.SetArg(v, 2, f.Int(f.Type(f.Arg(v, 2)), n-1))
		}
	})},
	{"alignment-assumed", ssa, on(ir.OpLoad, func(f *ir.Func, v ir.Value) { f.SetAlign(v, max(f.Align(v), f.Module.AlignOf(f.Type(v)))) })},
	{"load-gains-nonnull", ssa, on(ir.OpLoad, func(f *ir.Func, v ir.Value) {
		if f.Type(v).IsPtr() {
			f.SetAttachment(v, "nonnull", f.Module.InternMD(ir.MDInfo{Kind: ir.MDTuple}))
		}
	})},
	{"never-stored-is-poison", ssa, func(f *ir.Func, v ir.Value) {
		for i, x := range f.Args(v) {
			if f.Op(x) == ir.OpUndef {
				f.SetArg(v, i, f.Poison(f.Type(x)))
			}
		}
	}},
	{"equal-pointer-substituted", ssa, on(ir.OpCondBr, substituteEqualPointer)},
	{"lifetime-ended-early", raw, intrinsic(ir.LifetimeEnd, func(f *ir.Func, v ir.Value) {
		slot := f.LifetimeSlot(v)
		if u := earlier(f, v, func(u ir.Value) bool { return slices.Contains(f.Args(u), slot) }, never); u != 0 {
			f.InsertAfter(v, u) // what uses a pointer derived from the slot is overlooked
		}
	})},
	{"variable-read-as-constant", ssa, on(ir.OpLoad, func(f *ir.Func, v ir.Value) {
		if g := f.Module.GlobalInfo(f.GlobalOf(f.Pointer(v))); g.Init != 0 && g.ValueType == f.Type(v) {
			f.Replace(v, f.Const(g.Init))
		}
	})},
}

func substituteEqualPointer(f *ir.Func, branch ir.Value) {
	test := f.Arg(branch, 0)
	if f.Op(test) != ir.OpICmp || !f.Pred(test).IsEquality() || !f.Type(f.Arg(test, 0)).IsPtr() || f.IsConst(f.Arg(test, 1)) {
		return
	}
	equal := f.Succ(f.BlockOf(branch), slices.Index([]ir.Pred{ir.EQ, ir.NE}, f.Pred(test)))
	dominators := new(analysis.Cache).Dominators(f)
	for _, u := range slices.Collect(f.Uses(f.Arg(test, 0))) {
		if len(f.Preds(equal)) == 1 && dominators.Dominates(equal, f.UseBlock(u)) && !f.IsLifetime(f.User(u)) {
			f.SetUse(u, f.Arg(test, 1))
		}
	}
}

var flowBugs = []bug{
	{"unused-call-dropped", ssa, func(f *ir.Func, v ir.Value) {
		if isOpaqueCall(f, v) && f.Type(v) != ir.Void && !f.IsUsed(v) {
			f.Erase(v)
		}
	}},
	{"equal-calls-merged", ssa, func(f *ir.Func, v ir.Value) {
		if u := earlier(f, v, func(u ir.Value) bool { return f.Shape(u) == f.Shape(v) && slices.Equal(f.Args(u), f.Args(v)) }, never); u != 0 && isOpaqueCall(f, v) && f.Type(v) != ir.Void {
			f.Replace(v, u)
		}
	}},
	{"tail-call-with-frame-pointer", ssa, func(f *ir.Func, v ir.Value) {
		if isOpaqueCall(f, v) && f.Flags(v) == 0 {
			f.SetFlags(v, ir.Tail)
		}
	}},
	{"second-recursive-call-dropped", ssa, func(f *ir.Func, v ir.Value) {
		recurses := func(u ir.Value) bool { return f.Op(u) == ir.OpCall && f.GlobalOf(f.Callee(u)) == f.Global }
		if recurses(v) && !f.IsUsed(v) && earlier(f, v, recurses, never) != 0 {
			f.Erase(v)
		}
	}},
	{"invoke-to-call", ssa, on(ir.OpInvoke, func(f *ir.Func, v ir.Value) {
		b, call := f.BlockOf(v), f.Before(v).Insert(f.NewCall(ir.OpCall, f.Sig(v), slices.Clone(f.Args(v))...))
		f.ReplaceUses(v, call)
		f.KeepOnlySucc(b, 0)
	})},
	{"shared-switch-case-dropped", ssa, on(ir.OpSwitch, func(f *ir.Func, v ir.Value) {
		b := f.BlockOf(v)
		if last := len(f.Succs(b)) - 1; last > 1 && f.Succ(b, last) == f.Succ(b, last-1) {
			f.RemoveEdge(b, last)
		}
	})},
	{"switch-offset-forgotten", ssa, on(ir.OpSwitch, func(f *ir.Func, v ir.Value) {
		if x := f.Arg(v, 0); (f.Op(x) == ir.OpAdd || f.Op(x) == ir.OpSub || f.Op(x) == ir.OpAnd) && f.IsConst(f.Arg(x, 1)) {
			f.SetArg(v, 0, f.Arg(x, 0))
		}
	})},
	{"negation-dropped-without-swap", ssa, on(ir.OpCondBr, func(f *ir.Func, v ir.Value) {
		if x := f.Arg(v, 0); f.Op(x) == ir.OpXor && f.IsInt(f.Arg(x, 1), 1) {
			f.SetArg(v, 0, f.Arg(x, 0))
		}
	})},
	{"select-to-branch-without-freeze", ssa, on(ir.OpSelect, func(f *ir.Func, v ir.Value) {
		if f.Type(f.Arg(v, 0)) != ir.I1 {
			return
		}
		head, condition := f.BlockOf(v), f.Arg(v, 0)
		tail, side := f.SplitBlock(v), f.NewBlockAfter(head)
		f.AtEnd(head).CondBr(condition, side, tail)
		f.AtEnd(side).Br(tail)
		phi := f.NewPhi(tail, f.Type(v))
		f.SetArgs(phi, f.Arg(v, 2), f.Arg(v, 1))
		f.Replace(v, phi)
	})},
	{"loop-phi-taken-for-constant", ssa, on(ir.OpPhi, func(f *ir.Func, v ir.Value) {
		if f.NumArgs(v) == 2 && f.IsConst(f.Arg(v, 0)) && f.Op(f.Arg(v, 1)) == ir.OpAdd {
			f.Replace(v, f.Arg(v, 0))
		}
	})},
	{"phi-operands-out-of-step", ssa, on(ir.OpPhi, func(f *ir.Func, v ir.Value) {
		if last := f.NumArgs(v) - 1; last > 1 && f.IsConst(f.Arg(v, 0)) && f.IsConst(f.Arg(v, last)) {
			f.SwapArgs(v, 0, last)
		}
	})},
	{"call-before-unreachable-dropped", ssa, on(ir.OpUnreachable, func(f *ir.Func, v ir.Value) {
		if isOpaqueCall(f, f.Prev(v)) {
			f.Erase(f.Prev(v))
		}
	})},
}

var managedBugs = []bug{
	{"bounds-check-merged-by-length", ssa, on(ir.OpCheckBounds, func(f *ir.Func, v ir.Value) {
		if earlier(f, v, func(u ir.Value) bool { return f.Op(u) == ir.OpCheckBounds && f.Arg(u, 1) == f.Arg(v, 1) }, never) != 0 {
			f.Erase(v)
		}
	})},
	{"nil-check-of-parameter-dropped", ssa, on(ir.OpCheckNil, func(f *ir.Func, v ir.Value) {
		if f.Op(f.Arg(v, 0)) == ir.OpParam {
			f.Erase(v)
		}
	})},
	{"check-hoisted-over-store", ssa, on(ir.OpCheckNil, func(f *ir.Func, v ir.Value) {
		if u := earlier(f, v, func(u ir.Value) bool { return f.Op(u) == ir.OpStore }, f.MayRead); u != 0 {
			f.InsertAfter(u, v)
		}
	})},
	{"allocations-merged", ssa, merges(ir.OpNew, func(f *ir.Func, u, v ir.Value) bool { return slices.Equal(f.Args(u), f.Args(v)) })},
}
