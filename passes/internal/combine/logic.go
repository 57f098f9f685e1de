package combine

import "github.com/optbench/optbench/ir"

var logicOps = on(ir.OpAnd, ir.OpOr, ir.OpXor)

var logicRules = []rule{
	{"absorb", logicOps, ints, (*combiner).absorb},
	{"invert", on(ir.OpXor), ints, (*combiner).invert},
	{"both-inverted", logicOps, ints, (*combiner).bothInverted},
	{"distribute", logicOps, ints, (*combiner).distribute},
	{"logic-before-extension", logicOps, ints, (*combiner).logicBeforeExtension},
}

func dual(op ir.Op) ir.Op { return pick(op == ir.OpAnd, ir.OpOr, ir.OpAnd) }

// a & ~a → 0, a & (a | b) → a, a & (a & b) → a & b, a ^ (a ^ b) → b, and their duals
func (c *combiner) absorb(in *inst) ir.Value {
	if in.hasK {
		return 0
	}
	for _, pair := range in.orders() {
		switch a, inner := pair[0], c.inst(pair[1]); {
		case inner.other(a) == 0:
		case inner.isNot() && inner.x == a:
			return c.f.Int(in.typ, pick[int64](in.op == ir.OpAnd, 0, -1))
		case inner.op == in.op:
			return pick(in.op == ir.OpXor, inner.other(a), inner.v)
		case in.op != ir.OpXor && inner.op == dual(in.op):
			return a
		}
	}
	return 0
}

// ~x → x with the inversion pushed into it, where that costs nothing
func (c *combiner) invert(in *inst) ir.Value {
	if !in.isNot() {
		return 0
	}
	if c.invertsFreely(in.x, 0) {
		return c.inverse(in.x)
	}
	return 0
}

// invertsFreely reports whether ~v takes no more instructions than v does.
func (c *combiner) invertsFreely(v ir.Value, depth int) bool {
	if c.isNumber(v) || c.inst(v).isNot() {
		return true
	}
	switch in := c.sole(v); {
	case in.op == ir.OpICmp, in.op == ir.OpFCmp, in.withK(ir.OpAdd), in.op == ir.OpSub && c.isNumber(in.x):
		return true
	case depth == maxDepth:
	case in.op == ir.OpAnd, in.op == ir.OpOr:
		return c.invertsFreely(in.x, depth+1) && c.invertsFreely(in.y, depth+1)
	case in.op == ir.OpSelect:
		if op, a, b := c.logical(in); op != 0 {
			return c.invertsFreely(a, depth+1) && c.invertsFreely(b, depth+1)
		}
		return c.invertsFreely(in.y, depth+1) && c.invertsFreely(c.f.Arg(v, 2), depth+1)
	}
	return false
}

// inverse builds ~v for a value that inverts freely.
func (c *combiner) inverse(v ir.Value) ir.Value {
	f := c.f
	switch in := c.inst(v); in.op {
	case ir.OpXor:
		return in.x
	case ir.OpICmp, ir.OpFCmp:
		return c.compare(f.Pred(v).Inverse(), in.x, in.y)
	case ir.OpAdd:
		return c.binary(ir.OpSub, 0, c.not(in.y), in.x)
	case ir.OpSub:
		return c.binary(ir.OpAdd, 0, in.y, c.not(in.x))
	case ir.OpAnd, ir.OpOr:
		return c.binary(dual(in.op), 0, c.inverse(in.x), c.inverse(in.y))
	case ir.OpSelect:
		if op, a, b := c.logical(in); op != 0 {
			return c.shortCircuit(dual(op), c.inverse(a), c.inverse(b))
		}
		return c.choose(in.x, c.inverse(in.y), c.inverse(f.Arg(v, 2)))
	}
	return c.not(v)
}

// ~a & ~b → ~(a | b), ~a ^ ~b → a ^ b
func (c *combiner) bothInverted(in *inst) ir.Value {
	x, y := c.sole(in.x), c.sole(in.y)
	switch {
	case !x.isNot() || !y.isNot():
		return 0
	case in.op == ir.OpXor:
		return c.binary(ir.OpXor, 0, x.x, y.x)
	}
	return c.not(c.binary(dual(in.op), 0, x.x, y.x))
}

// (a & b) | (a & c) → a & (b | c), (a << n) | (b << n) → (a | b) << n
func (c *combiner) distribute(in *inst) ir.Value {
	x, y := c.sole(in.x), c.sole(in.y)
	switch {
	case x.op != y.op || x.op == in.op:
	case x.op == ir.OpAnd, x.op == ir.OpOr && in.op == ir.OpAnd:
		for _, pair := range x.orders() {
			if rest := y.other(pair[0]); rest != 0 {
				return c.binary(x.op, 0, pair[0], c.binary(in.op, 0, pair[1], rest))
			}
		}
	case ir.OpShl <= x.op && x.op <= ir.OpAShr && x.y == y.y:
		return c.binary(x.op, 0, c.binary(in.op, 0, x.x, y.x), x.y)
	}
	return 0
}

// ext(a) & ext(b) → ext(a & b), zext(a) & K → zext(a & K)
func (c *combiner) logicBeforeExtension(in *inst) ir.Value {
	f, x := c.f, c.inst(in.x)
	if !x.isExtension() {
		return 0
	}
	switch y := c.inst(in.y); {
	case y.op == x.op && f.Type(x.x) == f.Type(y.x) && (f.HasOneUse(in.x) || f.HasOneUse(in.y)):
		return c.cast(x.op, c.binary(in.op, 0, x.x, y.x), in.typ)
	case in.hasK && x.op == ir.OpZExt && f.HasOneUse(in.x) && in.k <= ones(c.widthOf(x.x)):
		return c.cast(ir.OpZExt, c.binaryK(in.op, 0, x.x, in.k), in.typ)
	}
	return 0
}
