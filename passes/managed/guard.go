package managed

import (
	"math"

	"github.com/optbench/optbench/ir"
)

// guard turns v into branches to a block of its own that deoptimises.
func (l *lowering) guard(v ir.Value) ir.Value {
	f, b := l.f, l.f.Before(v)
	x := f.Arg(v, 0)
	var ok ir.Value
	switch f.Op(v) {
	case ir.OpDeopt:
		l.deoptimiseHere(v)
		return 0
	case ir.OpGuard:
		ok = f.Arg(v, 1)
	case ir.OpGuardShape:
		ok = b.Cmp(ir.EQ, b.Load(ir.Ptr, x), f.Arg(v, 1))
	case ir.OpGuardType:
		l.guardType(v)
		return x
	case ir.OpInt32From:
		x, ok = l.int32From(b, v)
	default:
		x, ok = int32Arithmetic(b, v)
	}
	if ok != 0 {
		l.require(v, ok, l.bailout(v))
	}
	return x
}

func (l *lowering) guardType(v ir.Value) {
	f, x, bailout := l.f, l.f.Arg(v, 0), l.bailout(v)
	if ir.Mode(f.Immediate(v))&ir.OrNull != 0 {
		l.require(v, l.unlessNull(v, x, f.Bool(true), func(b ir.Builder) ir.Value { return l.hasClass(b, v) }), bailout)
		return
	}
	l.require(v, f.Before(v).Cmp(ir.NE, x, f.Zero(ir.Ptr)), bailout)
	l.require(v, l.hasClass(f.Before(v), v), bailout)
}

// int32Arithmetic returns the wrapped result of v, and whether its checks pass, or 0 if it has none.
func int32Arithmetic(b ir.Builder, v ir.Value) (result, ok ir.Value) {
	f := b.Func
	x, y, zero, checks := f.Arg(v, 0), f.Arg(v, 1), f.Zero(ir.I32), ir.Int32Checks(f.Immediate(v))
	op, checked := ir.OpMul, ir.SMulOverflow
	switch f.Op(v) {
	case ir.OpInt32Add:
		op, checked = ir.OpAdd, ir.SAddOverflow
	case ir.OpInt32Sub:
		op, checked = ir.OpSub, ir.SSubOverflow
	}
	if checks&ir.CheckOverflow == 0 {
		result = b.Binary(op, x, y)
	} else {
		pair := b.Intrinsic(checked, f.Module.StructType(ir.I32, ir.I1), []ir.Type{ir.I32}, x, y)
		result, ok = b.Extract(pair, 0), b.Not(b.Extract(pair, 1))
	}
	// Of integers, only a product can be -0.
	if checks&ir.CheckNegativeZero == 0 || op != ir.OpMul {
		return result, ok
	}
	var nonZero ir.Value
	if ok != 0 {
		nonZero = b.Cmp(ir.NE, result, zero)
	} else { // a product that wraps to 0 is no zero
		nonZero = b.Binary(ir.OpAnd, b.Cmp(ir.NE, x, zero), b.Cmp(ir.NE, y, zero))
	}
	return result, both(b, ok, b.Binary(ir.OpOr, nonZero, b.Cmp(ir.SGE, b.Binary(ir.OpOr, x, y), zero)))
}

func (l *lowering) int32From(b ir.Builder, v ir.Value) (result, ok ir.Value) {
	f, x, checks := l.f, l.f.Arg(v, 0), ir.Int32Checks(l.f.Immediate(v))
	if checks&ir.CheckOverflow == 0 {
		result = l.call(b, v, truncate, x)
	} else {
		// Whatever an x out of range converts to, it does not convert back.
		result = b.Freeze(b.Cast(ir.OpFPToSI, x, ir.I32))
		ok = b.Cmp(ir.FOEQ, b.Cast(ir.OpSIToFP, result, ir.Double), x)
	}
	if checks&ir.CheckNegativeZero != 0 {
		ok = both(b, ok, b.Cmp(ir.NE, b.Cast(ir.OpBitcast, x, ir.I64), f.Int(ir.I64, math.MinInt64)))
	}
	return result, ok
}

func both(b ir.Builder, first, second ir.Value) ir.Value {
	if first == 0 {
		return second
	}
	return b.Binary(ir.OpAnd, first, second)
}

// bailout returns a new block, at the end of the function, that deoptimises from the state of guard.
func (l *lowering) bailout(guard ir.Value) ir.Block {
	b := l.f.AtEnd(l.f.NewBlock())
	l.deoptimise(b, guard)
	return b.Block()
}

// deoptimiseHere ends the block at v. What followed is left unreachable.
func (l *lowering) deoptimiseHere(v ir.Value) {
	head := l.f.BlockOf(v)
	l.f.SplitBlock(v)
	l.deoptimise(l.f.AtEnd(head), v)
}

func (l *lowering) deoptimise(b ir.Builder, guard ir.Value) {
	b.Ret(l.call(b, guard, deopt, l.site.arguments(l.f, guard)...))
}
