package combine

import (
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/fold"
	"github.com/optbench/optbench/passes/match"
)

var (
	associativeOps = on(ir.OpAdd, ir.OpMul, ir.OpAnd, ir.OpOr, ir.OpXor)
	shiftOps       = on(ir.OpShl, ir.OpLShr, ir.OpAShr)
	intOps         = append(on(ir.OpSub, ir.OpUDiv, ir.OpSDiv, ir.OpURem, ir.OpSRem, ir.OpShl, ir.OpLShr, ir.OpAShr), associativeOps...)
)

var arithmeticRules = []rule{
	{"constant-last", append(on(ir.OpFAdd, ir.OpFMul, ir.OpICmp, ir.OpFCmp), associativeOps...), anyType, (*combiner).constantLast},
	{"identity", intOps, anyType, (*combiner).identity},
	{"same-operands", on(ir.OpSub, ir.OpXor, ir.OpAnd, ir.OpOr, ir.OpURem, ir.OpSRem), anyType, (*combiner).sameOperands},
	{"undefined-operand", intOps, anyType, (*combiner).undefinedOperand},
	{"boolean-arithmetic", on(ir.OpAdd, ir.OpSub, ir.OpMul), ints, (*combiner).booleanArithmetic},
	{"sub-constant", on(ir.OpSub), ints, (*combiner).subConstant},
	{"join-constants", associativeOps, ints, (*combiner).joinConstants},
	{"constant-minus", on(ir.OpAdd, ir.OpSub), ints, (*combiner).constantMinus},
	{"add-cancels", on(ir.OpAdd), ints, (*combiner).addCancels},
	{"sub-cancels", on(ir.OpSub), ints, (*combiner).subCancels},
	{"negation", on(ir.OpAdd, ir.OpSub, ir.OpMul), ints, (*combiner).negation},
	{"factor", on(ir.OpAdd, ir.OpSub), ints, (*combiner).factor},
	{"mul-constant", on(ir.OpMul), ints, (*combiner).mulConstant},
}

// K op x → x op K
func (c *combiner) constantLast(in *inst) ir.Value {
	f := c.f
	if !f.IsConst(in.x) || f.IsConst(in.y) {
		return 0
	}
	f.SwapArgs(in.v, 0, 1)
	if in.op == ir.OpICmp || in.op == ir.OpFCmp {
		f.SetPred(in.v, f.Pred(in.v).Swapped())
	}
	return in.v
}

// x + 0 → x, x * 0 → 0, x % 1 → 0 and their like
func (c *combiner) identity(in *inst) ir.Value {
	f, op := c.f, in.op
	divides := ir.OpUDiv <= op && op <= ir.OpSRem
	switch {
	case ir.OpUDiv <= op && op <= ir.OpAShr && f.IsInt(in.x, 0):
		return in.x
	case !f.IsConst(in.y):
	case in.y == f.Zero(in.typ) && !divides:
		return pick(op == ir.OpMul || op == ir.OpAnd, in.y, in.x)
	case f.IsInt(in.y, 1) && (op == ir.OpMul || divides):
		return pick(op == ir.OpURem || op == ir.OpSRem, f.Zero(in.typ), in.x)
	case f.IsInt(in.y, -1) && (op == ir.OpAnd || op == ir.OpOr):
		return pick(op == ir.OpAnd, in.x, in.y)
	}
	return 0
}

// x - x → 0, x & x → x
func (c *combiner) sameOperands(in *inst) ir.Value {
	if in.x != in.y {
		return 0
	}
	return pick(in.op == ir.OpAnd || in.op == ir.OpOr, in.x, c.f.Zero(in.typ))
}

// Poison spreads. For undef, choose the value that makes the result constant.
func (c *combiner) undefinedOperand(in *inst) ir.Value {
	f := c.f
	switch x, y := f.Op(in.x), f.Op(in.y); {
	case x == ir.OpPoison || y == ir.OpPoison:
		return f.Poison(in.typ)
	case x != ir.OpUndef && y != ir.OpUndef:
		return 0
	case in.op == ir.OpAdd || in.op == ir.OpSub || in.op == ir.OpXor:
		return f.Undef(in.typ)
	case in.op == ir.OpOr:
		return f.Int(in.typ, -1)
	}
	return f.Zero(in.typ)
}

// On one bit, + and - are ^, and * is &.
func (c *combiner) booleanArithmetic(in *inst) ir.Value {
	if in.typ != ir.I1 {
		return 0
	}
	return c.binary(pick(in.op == ir.OpMul, ir.OpAnd, ir.OpXor), 0, in.x, in.y)
}

// x - K → x + -K
func (c *combiner) subConstant(in *inst) ir.Value {
	if !in.hasK {
		return 0
	}
	return c.binaryK(ir.OpAdd, pick(in.k == in.signBit(), 0, in.flags&ir.NSW), in.x, -in.k)
}

// (x op J) op K → x op (J op K)
func (c *combiner) joinConstants(in *inst) ir.Value {
	if !in.hasK {
		return 0
	}
	inner := c.inst(in.x)
	if in.op == ir.OpAdd && inner.withK(ir.OpOr) && inner.has(ir.Disjoint) {
		inner.op, inner.flags = ir.OpAdd, ir.NUW|ir.NSW
	}
	if !inner.withK(in.op) {
		return 0
	}
	flags := in.flags & inner.flags
	if in.op == ir.OpAdd || in.op == ir.OpMul {
		flags &^= fold.Overflow(in.op, inner.k, in.k, in.width())
	}
	return c.binary(in.op, flags, inner.x, c.binary(in.op, 0, inner.y, in.y))
}

// (J - x) + K, K - (x + J) and K - (J - x) need one constant. ~x is -1 - x.
func (c *combiner) constantMinus(in *inst) ir.Value {
	f := c.f
	minus := func(v ir.Value) (k uint64, x ir.Value) {
		if inner := c.inst(v); inner.isNot() {
			return inner.k, inner.x
		} else if inner.op == ir.OpSub && c.isNumber(inner.x) {
			return f.Bits(inner.x), inner.y
		}
		return 0, 0
	}
	if in.withK(ir.OpAdd) {
		if j, x := minus(in.x); x != 0 {
			return c.binary(ir.OpSub, 0, c.number(in.typ, j+in.k), x)
		}
	} else if in.op == ir.OpSub && c.isNumber(in.x) {
		k := f.Bits(in.x)
		if j, x := minus(in.y); x != 0 {
			return c.binaryK(ir.OpAdd, 0, x, k-j)
		} else if sum := c.inst(in.y); sum.withK(ir.OpAdd) {
			return c.binary(ir.OpSub, 0, c.number(in.typ, k-sum.k), sum.x)
		} else if k == in.ones() {
			return c.not(in.y)
		}
	}
	return 0
}

// (a - b) + b → a, (a - b) + (b - c) → a - c
func (c *combiner) addCancels(in *inst) ir.Value {
	for _, pair := range in.orders() {
		if difference := c.inst(pair[0]); difference.op == ir.OpSub {
			if difference.y == pair[1] {
				return difference.x
			}
			if next := c.inst(pair[1]); next.op == ir.OpSub && next.x == difference.y {
				return c.binary(ir.OpSub, 0, difference.x, next.y)
			}
		}
	}
	return 0
}

// (a + b) - b → a, and the other ways for a term to be on both sides of a subtraction
func (c *combiner) subCancels(in *inst) ir.Value {
	x, y := c.inst(in.x), c.inst(in.y)
	switch {
	case x.op == ir.OpAdd && x.other(in.y) != 0:
		return x.other(in.y)
	case y.op == ir.OpAdd && y.other(in.x) != 0:
		return c.negate(y.other(in.x))
	case y.op == ir.OpSub && y.x == in.x:
		return y.y
	case x.op == ir.OpSub && x.x == in.y:
		return c.negate(x.y)
	case x.op == ir.OpAdd && y.op == ir.OpAdd && y.other(x.x) != 0:
		return c.binary(ir.OpSub, 0, x.y, y.other(x.x))
	case x.op == ir.OpAdd && y.op == ir.OpAdd && y.other(x.y) != 0:
		return c.binary(ir.OpSub, 0, x.x, y.other(x.y))
	case x.op == ir.OpSub && y.op == ir.OpSub && x.y == y.y:
		return c.binary(ir.OpSub, 0, x.x, y.x)
	case x.op == ir.OpSub && y.op == ir.OpSub && x.x == y.x:
		return c.binary(ir.OpSub, 0, y.y, x.y)
	case y.op == ir.OpAnd && y.hasK && y.x == in.x:
		return c.binaryK(ir.OpAnd, 0, in.x, ^y.k)
	}
	return 0
}

// a + -b → a - b, -(a - b) → b - a, and other negations that merge into a neighbour
func (c *combiner) negation(in *inst) ir.Value {
	x, y := match.Negation(c.f, in.x), match.Negation(c.f, in.y)
	switch {
	case in.op == ir.OpMul:
		if x != 0 && (y != 0 || in.hasK) {
			return c.binary(ir.OpMul, 0, x, pick(y != 0, y, c.number(in.typ, -in.k)))
		}
	case y != 0:
		return c.binary(pick(in.op == ir.OpAdd, ir.OpSub, ir.OpAdd), 0, in.x, y)
	case x != 0 && in.op == ir.OpAdd:
		return c.binary(ir.OpSub, 0, in.y, x)
	case match.Negation(c.f, in.v) != 0:
		switch inner := c.sole(in.y); {
		case inner.op == ir.OpSub:
			return c.binary(ir.OpSub, in.flags&inner.flags&ir.NSW, inner.y, inner.x)
		case inner.withK(ir.OpMul):
			return c.binaryK(ir.OpMul, 0, inner.x, -inner.k)
		case inner.isExtension() && c.f.Type(inner.x) == ir.I1:
			return c.cast(pick(inner.op == ir.OpZExt, ir.OpSExt, ir.OpZExt), inner.x, in.typ)
		}
	}
	return 0
}

// scaled returns v as x * k, where only a product with no other use is taken apart.
func (c *combiner) scaled(v ir.Value) (x ir.Value, k uint64) {
	switch in := c.sole(v); {
	case in.withK(ir.OpMul):
		return in.x, in.k
	case in.shiftsBy(ir.OpShl):
		return in.x, 1 << in.k
	}
	return v, 1
}

// x*J + x*K → x*(J+K), x*K + y*K → (x+y)*K
func (c *combiner) factor(in *inst) ir.Value {
	x, j := c.scaled(in.x)
	y, k := c.scaled(in.y)
	switch {
	case x == y:
		return c.binaryK(ir.OpMul, pick(in.x == in.y && in.width() > 2, in.flags, 0), x, pick(in.op == ir.OpAdd, j+k, j-k))
	case j == k && k != 1:
		return c.binaryK(ir.OpMul, 0, c.binary(in.op, 0, x, y), k)
	}
	return 0
}

// x * -1 → -x, x * 2ⁿ → x << n, (x << J) * K → x * (K << J)
func (c *combiner) mulConstant(in *inst) ir.Value {
	if !in.hasK {
		return 0
	}
	switch inner := c.inst(in.x); {
	case in.k == in.ones():
		return c.binary(ir.OpSub, in.flags&ir.NSW, c.f.Zero(in.typ), in.x)
	case isPowerOf2(in.k):
		return c.binaryK(ir.OpShl, in.flags&^pick(in.k == in.signBit(), ir.NSW, 0), in.x, log2(in.k))
	case inner.shiftsBy(ir.OpShl):
		return c.binaryK(ir.OpMul, 0, inner.x, in.k<<inner.k)
	}
	return 0
}
