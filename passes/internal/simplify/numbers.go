package simplify

import (
	"math"
	"math/bits"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/fold"
	"github.com/optbench/optbench/passes/internal/lattice"
)

var numberRules = []rule{
	{name: "satisfied-conversion", operators: []ir.Operator{ir.DynInt, ir.DynNumber}, apply: satisfiedConversion},
	{name: "conversion", operators: []ir.Operator{ir.DynInt, ir.DynNumber}, apply: conversion},
	{name: "int-arithmetic", operators: []ir.Operator{ir.DynAdd, ir.DynSubtract, ir.DynMultiply}, apply: intArithmetic},
	{name: "int-division", operators: []ir.Operator{ir.DynQuotient, ir.DynRemainder}, apply: intDivision},
	{name: "int-bits", operators: []ir.Operator{ir.DynAnd, ir.DynOr, ir.DynXor, ir.DynLeft, ir.DynRight}, apply: intBits},
	{name: "float-arithmetic", operators: []ir.Operator{ir.DynAdd, ir.DynSubtract, ir.DynMultiply, ir.DynDivide}, apply: floatArithmetic},
	{name: "float-bits", operators: []ir.Operator{ir.DynAnd, ir.DynOr, ir.DynXor, ir.DynLeft, ir.DynRight, ir.DynUnsigned}, apply: floatBits},
	{name: "negate", operators: []ir.Operator{ir.DynNegate}, apply: negate},
}

// arithmetic holds the instructions that do what an operator does.
var arithmetic = [...]struct {
	ints, floats ir.Op
	checked      ir.Intrinsic
}{
	ir.DynAdd:      {ir.OpAdd, ir.OpFAdd, ir.SAddOverflow},
	ir.DynSubtract: {ir.OpSub, ir.OpFSub, ir.SSubOverflow},
	ir.DynMultiply: {ir.OpMul, ir.OpFMul, ir.SMulOverflow},
	ir.DynDivide:   {floats: ir.OpFDiv},
	ir.DynAnd:      {ints: ir.OpAnd},
	ir.DynOr:       {ints: ir.OpOr},
	ir.DynXor:      {ints: ir.OpXor},
	ir.DynLeft:     {ints: ir.OpShl},
	ir.DynRight:    {ints: ir.OpAShr},
	ir.DynUnsigned: {ints: ir.OpLShr},
}

func satisfiedConversion(b *builder, v ir.Value) ir.Value {
	x, wanted := b.operand(v, 0), lattice.Int
	if b.f.Operator(v) == ir.DynNumber {
		wanted = lattice.Float
	}
	if b.mayShareNumbers() && b.typeOf(x).Within(wanted) {
		return x
	}
	return 0
}

func conversion(b *builder, v ir.Value) ir.Value {
	switch x, o := b.operand(v, 0), b.f.Operator(v); {
	case o == ir.DynInt && b.is(x, lattice.Integer):
		return b.box(b.intOf(x))
	case o == ir.DynNumber && b.is(x, lattice.Number):
		return b.box(b.floatOf(x))
	}
	return 0
}

func intArithmetic(b *builder, v ir.Value) ir.Value {
	if !b.both(v, lattice.Integer) {
		return 0
	}
	x, y := b.operands(v)
	return b.box(b.checked(b.f.Operator(v), b.intOf(x), b.intOf(y)))
}

// checked emits a sum, difference or product that fails if it overflows.
func (b *builder) checked(o ir.Operator, x, y ir.Value) ir.Value {
	f, how := b.f, arithmetic[o]
	if f.Op(x) == ir.OpInt && f.Op(y) == ir.OpInt {
		if n, fits := fold.Ints(how.ints, ir.NSW, f.Bits(x), f.Bits(y), 64); fits {
			return b.int(int64(n))
		}
	}
	pair := b.Intrinsic(how.checked, f.Module.StructType(ir.I64, ir.I1), []ir.Type{ir.I64}, x, y)
	b.check(b.not(b.Extract(pair, 1)), ir.FailOverflow)
	return b.Extract(pair, 0)
}

func intDivision(b *builder, v ir.Value) ir.Value {
	if !b.both(v, lattice.Integer) {
		return 0
	}
	x, y := b.intOf(b.operand(v, 0)), b.intOf(b.operand(v, 1))
	quotient := b.f.Operator(v) == ir.DynQuotient
	n, known := b.f.IntValue(y)
	switch {
	case known && n > 0 && n&(n-1) == 0 && quotient:
		return b.box(b.binary(ir.OpAShr, x, b.int(int64(bits.TrailingZeros64(uint64(n))))))
	case known && n > 0 && n&(n-1) == 0:
		return b.box(b.binary(ir.OpAnd, x, b.int(n-1)))
	}
	b.check(b.compare(ir.NE, y, b.int(0)), ir.FailDivide)
	if quotient {
		return b.box(b.flooredQuotient(x, y))
	}
	// The machine cannot divide the least integer by -1, and 1 leaves the same remainder.
	rest := b.binary(ir.OpSRem, x, b.choose(b.compare(ir.EQ, y, b.int(-1)), b.int(1), y))
	return b.box(b.choose(b.roundedUp(rest, y), b.binary(ir.OpAdd, rest, y), rest))
}

func (b *builder) flooredQuotient(x, y ir.Value) ir.Value {
	if fits := b.compare(ir.NE, y, b.int(-1)); !b.f.IsInt(fits, 1) {
		b.check(b.binary(ir.OpOr, fits, b.compare(ir.NE, x, b.int(math.MinInt64))), ir.FailOverflow)
	}
	quotient := b.binary(ir.OpSDiv, x, y)
	rest := b.binary(ir.OpSub, x, b.binary(ir.OpMul, quotient, y))
	return b.binary(ir.OpSub, quotient, b.cast(ir.OpZExt, b.roundedUp(rest, y), ir.I64))
}

// roundedUp returns whether a division by y that rounded towards zero, and left rest, rounded up.
func (b *builder) roundedUp(rest, y ir.Value) ir.Value {
	zero := b.int(0)
	if n, known := b.f.IntValue(y); known && n > 0 {
		return b.compare(ir.SLT, rest, zero)
	}
	return b.binary(ir.OpAnd, b.compare(ir.NE, rest, zero), b.compare(ir.SLT, b.binary(ir.OpXor, rest, y), zero))
}

func intBits(b *builder, v ir.Value) ir.Value {
	if !b.both(v, lattice.Integer) {
		return 0
	}
	x, y := b.operands(v)
	return b.box(b.bitwise(b.f.Operator(v), b.intOf(x), b.intOf(y)))
}

// bitwise takes the count of a shift modulo the width.
func (b *builder) bitwise(o ir.Operator, x, y ir.Value) ir.Value {
	if t := b.f.Type(y); o == ir.DynLeft || o == ir.DynRight || o == ir.DynUnsigned {
		y = b.binary(ir.OpAnd, y, b.f.Int(t, int64(t.Bits()-1)))
	}
	return b.binary(arithmetic[o].ints, x, y)
}

// areFloating reports whether the operands of v are numbers, and not both integers.
func (b *builder) areFloating(v ir.Value) bool {
	x, y := b.operands(v)
	return b.both(v, lattice.Number) && (b.is(x, lattice.Float) || b.is(y, lattice.Float))
}

func floatArithmetic(b *builder, v ir.Value) ir.Value {
	o := b.f.Operator(v)
	if !b.areFloating(v) && (o != ir.DynDivide || !b.both(v, lattice.Number)) {
		return 0
	}
	x, y := b.operands(v)
	return b.box(b.binary(arithmetic[o].floats, b.floatOf(x), b.floatOf(y)))
}

func floatBits(b *builder, v ir.Value) ir.Value {
	if !b.both(v, lattice.Float) {
		return 0
	}
	o, widen := b.f.Operator(v), ir.OpSIToFP
	if o == ir.DynUnsigned {
		widen = ir.OpUIToFP
	}
	x, y := b.operands(v)
	return b.box(b.cast(widen, b.bitwise(o, b.truncate(b.floatOf(x)), b.truncate(b.floatOf(y))), ir.Double))
}

func (b *builder) truncate(x ir.Value) ir.Value {
	if n, known := b.f.FloatValue(x); known && math.Abs(n) < 1<<63 {
		return b.f.Int(ir.I32, int64(n))
	}
	return b.Runtime(ir.OpTruncate, ir.I32, []ir.Type{ir.Double}, x)
}

func negate(b *builder, v ir.Value) ir.Value {
	switch x := b.operand(v, 0); {
	case b.is(x, lattice.Integer):
		return b.box(b.checked(ir.DynSubtract, b.int(0), b.intOf(x)))
	case b.is(x, lattice.Float):
		return b.box(b.Inst(ir.OpFNeg, ir.Double, b.floatOf(x)))
	}
	return 0
}
