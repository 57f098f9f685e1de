package combine

import (
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/fold"
)

var divisionRules = []rule{
	{"divide-by-power", on(ir.OpUDiv, ir.OpURem, ir.OpSDiv), ints, (*combiner).divideByPower},
	{"divide-by-minus-one", on(ir.OpSDiv, ir.OpSRem), ints, (*combiner).divideByMinusOne},
	{"unsigned-division", on(ir.OpSDiv, ir.OpSRem), ints, (*combiner).unsignedDivision},
	{"divide-product", on(ir.OpUDiv, ir.OpSDiv), ints, (*combiner).divideProduct},
	{"small-dividend", on(ir.OpUDiv, ir.OpURem), ints, (*combiner).smallDividend},
}

// x / 2ⁿ → x >> n, x % 2ⁿ → x & (2ⁿ-1). A signed division rounds towards zero
// and a shift down, so it must be exact; and the sign bit is no power of two.
func (c *combiner) divideByPower(in *inst) ir.Value {
	switch {
	case !in.hasK || !isPowerOf2(in.k):
	case in.op == ir.OpURem:
		return c.binaryK(ir.OpAnd, 0, in.x, in.k-1)
	case in.op == ir.OpUDiv:
		return c.binaryK(ir.OpLShr, in.flags, in.x, log2(in.k))
	case in.has(ir.Exact) && in.k != in.signBit():
		return c.binaryK(ir.OpAShr, ir.Exact, in.x, log2(in.k))
	}
	return 0
}

// x / -1 → -x, x % -1 → 0
func (c *combiner) divideByMinusOne(in *inst) ir.Value {
	switch {
	case !c.f.IsInt(in.y, -1):
		return 0
	case in.op == ir.OpSRem:
		return c.f.Zero(in.typ)
	}
	return c.binary(ir.OpSub, ir.NSW, c.f.Zero(in.typ), in.x)
}

// Without negative operands, a signed division is the cheaper unsigned one.
func (c *combiner) unsignedDivision(in *inst) ir.Value {
	if !c.bits(in.y).NonNegative() || !c.bits(in.x).NonNegative() {
		return 0
	}
	return c.binary(pick(in.op == ir.OpSDiv, ir.OpUDiv, ir.OpURem), in.flags, in.x, in.y)
}

// (x * y) / y → x and (x * J) / K → x * (J / K), if the product did not wrap
func (c *combiner) divideProduct(in *inst) ir.Value {
	product, noWrap := c.inst(in.x), pick(in.op == ir.OpSDiv, ir.NSW, ir.NUW)
	switch {
	case product.op != ir.OpMul || !product.has(noWrap):
	case product.other(in.y) != 0:
		return product.other(in.y)
	case product.hasK && in.hasK:
		if k, divides := fold.Ints(in.op, ir.Exact, product.k, in.k, in.width()); divides {
			return c.binaryK(ir.OpMul, noWrap, product.x, k)
		}
	}
	return 0
}

// x / y → 0 and x % y → x, if x < y
func (c *combiner) smallDividend(in *inst) ir.Value {
	if c.bits(in.x).Max() >= c.bits(in.y).One {
		return 0
	}
	return pick(in.op == ir.OpURem, in.x, c.f.Zero(in.typ))
}
