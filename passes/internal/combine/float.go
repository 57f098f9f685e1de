package combine

import (
	"math"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/fold"
)

var floatRules = []rule{
	{"float-identity", on(ir.OpFAdd, ir.OpFSub, ir.OpFMul, ir.OpFDiv), anyType, (*combiner).floatIdentity},
	{"float-negation", on(ir.OpFNeg, ir.OpFAdd, ir.OpFSub), anyType, (*combiner).floatNegation},
	{"reciprocal", on(ir.OpFDiv), anyType, (*combiner).reciprocal},
	{"float-narrow", on(ir.OpFPTrunc, ir.OpFCmp), anyType, (*combiner).floatNarrow},
	{"convert-extended", on(ir.OpSIToFP, ir.OpUIToFP), anyType, (*combiner).convertExtended},
}

// x * 1 → x, x + -0 → x. But x + 0 turns -0 into 0, so it needs nsz.
func (c *combiner) floatIdentity(in *inst) ir.Value {
	k, known := c.f.FloatValue(in.y)
	if in.op == ir.OpFMul || in.op == ir.OpFDiv {
		return pick(known && k == 1, in.x, 0)
	}
	return pick(known && k == 0 && (math.Signbit(k) == (in.op == ir.OpFAdd) || in.has(ir.NoSignedZeros)), in.x, 0)
}

// -(-x) → x, x + -y → x - y, x - -y → x + y
func (c *combiner) floatNegation(in *inst) ir.Value {
	switch x, y := c.inst(in.x), c.inst(in.y); {
	case in.op == ir.OpFNeg:
		return pick(x.op == ir.OpFNeg, x.x, 0)
	case y.op == ir.OpFNeg:
		return c.binary(pick(in.op == ir.OpFAdd, ir.OpFSub, ir.OpFAdd), in.flags, in.x, y.x)
	case x.op == ir.OpFNeg && in.op == ir.OpFAdd:
		return c.binary(ir.OpFSub, in.flags, in.y, x.x)
	}
	return 0
}

// x / 2ⁿ → x * 2⁻ⁿ, which is exact
func (c *combiner) reciprocal(in *inst) ir.Value {
	k, known := c.f.FloatValue(in.y)
	if fraction, exponent := math.Frexp(k); !known || math.Abs(fraction) != 0.5 || max(exponent, -exponent) > 120 {
		return 0
	}
	return c.binary(ir.OpFMul, in.flags, in.x, c.f.Float(in.typ, 1/k))
}

// exactlyIn returns v as a value of the narrower float type t, if one exists already or is constant.
func (c *combiner) exactlyIn(t ir.Type, v ir.Value) ir.Value {
	f := c.f
	if wide := c.inst(v); wide.op == ir.OpFPExt && f.Type(wide.x) == t {
		return wide.x
	}
	if f.Op(v) != ir.OpFloat {
		return 0
	}
	narrow := fold.Cast(f, ir.OpFPTrunc, 0, v, t)
	return pick(narrow != 0 && fold.Cast(f, ir.OpFPExt, 0, narrow, f.Type(v)) == v, narrow, 0)
}

// Floats that are widened only to be compared, or for one operation that is
// rounded back, stay narrow. A double has enough bits that rounding twice changes nothing.
func (c *combiner) floatNarrow(in *inst) ir.Value {
	f, inner := c.f, c.inst(in.x)
	switch {
	case in.op == ir.OpFCmp:
		if inner.op != ir.OpFPExt {
			return 0
		}
		if y := c.exactlyIn(f.Type(inner.x), in.y); y != 0 {
			return c.compare(f.Pred(in.v), inner.x, y)
		}
	case inner.op == ir.OpFPExt:
		return c.exactlyIn(in.typ, in.x)
	case ir.OpFAdd <= inner.op && inner.op <= ir.OpFDiv && inner.typ == ir.Double && in.typ == ir.Float && f.HasOneUse(in.x):
		if x, y := c.exactlyIn(in.typ, inner.x), c.exactlyIn(in.typ, inner.y); x != 0 && y != 0 {
			return c.binary(inner.op, 0, x, y)
		}
	}
	return 0
}

// sitofp(sext x) → sitofp x, sitofp(zext x) → uitofp x
func (c *combiner) convertExtended(in *inst) ir.Value {
	switch inner := c.sole(in.x); {
	case inner.op == ir.OpZExt:
		return c.cast(ir.OpUIToFP, inner.x, in.typ)
	case inner.op == ir.OpSExt && in.op == ir.OpSIToFP:
		return c.cast(ir.OpSIToFP, inner.x, in.typ)
	}
	return 0
}
