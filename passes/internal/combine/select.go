package combine

import (
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
	"github.com/optbench/optbench/passes/fold"
	"github.com/optbench/optbench/passes/match"
)

var selectRules = []rule{
	{"select-decided", on(ir.OpSelect), anyType, (*combiner).selectDecided},
	{"select-on-not", on(ir.OpSelect), anyType, (*combiner).selectOnNot},
	{"select-boolean", on(ir.OpSelect), ints, (*combiner).selectBoolean},
	{"select-to-extension", on(ir.OpSelect), ints, (*combiner).selectToExtension},
	{"select-before-extension", on(ir.OpSelect), ints, (*combiner).selectBeforeExtension},
	{"select-equal", on(ir.OpSelect), anyType, (*combiner).selectEqual},
	{"select-special-case", on(ir.OpSelect), ints, (*combiner).selectSpecialCase},
	{"select-nested", on(ir.OpSelect), anyType, (*combiner).selectNested},
	{"select-same-operation", on(ir.OpSelect), anyType, (*combiner).selectSameOperation},
	{"min-max", on(ir.OpSelect), ints, (*combiner).minMax},
	{"abs", on(ir.OpSelect), ints, (*combiner).abs},
	{"into-select", append(on(ir.OpTrunc, ir.OpZExt, ir.OpSExt, ir.OpSIToFP), intOps...), anyType, (*combiner).intoSelect},
}

func (c *combiner) arms(choice *inst) (ifTrue, ifFalse ir.Value) {
	return choice.y, c.f.Arg(choice.v, 2)
}

// A select with a constant condition or only one real arm is that arm.
// Undef is less than poison, so it gives way only to a value that cannot be poison.
func (c *combiner) selectDecided(in *inst) ir.Value {
	f := c.f
	a, b := c.arms(in)
	yields := func(arm, to ir.Value) bool {
		return f.Op(arm) == ir.OpPoison || f.Op(arm) == ir.OpUndef && c.isNeverPoison(to, 0)
	}
	switch {
	case a == b, f.IsInt(in.x, 1), yields(b, a):
		return a
	case f.IsInt(in.x, 0), f.Op(in.x).IsUndefined(), yields(a, b):
		return b
	}
	return 0
}

// !c ? a : b → c ? b : a
func (c *combiner) selectOnNot(in *inst) ir.Value {
	condition := c.inst(in.x)
	if !condition.isNot() {
		return 0
	}
	a, b := c.arms(in)
	return c.choose(condition.x, b, a)
}

// Selects of booleans become logic, where that cannot spread poison.
func (c *combiner) selectBoolean(in *inst) ir.Value {
	f := c.f
	a, b := c.arms(in)
	switch op, _, second := c.logical(in); {
	case in.typ != ir.I1:
	case c.isNumber(a) && c.isNumber(b):
		return c.fromTruthTable(in.x, f.IsInt(a, 1), f.IsInt(b, 1))
	case a == in.x:
		return c.shortCircuit(ir.OpOr, in.x, b)
	case b == in.x:
		return c.shortCircuit(ir.OpAnd, in.x, a)
	case op != 0:
		if c.isNeverPoison(second, 0) {
			return c.binary(op, 0, in.x, second)
		}
	case f.IsInt(a, 0) && c.invertsFreely(in.x, 0):
		return c.shortCircuit(ir.OpAnd, c.inverse(in.x), b)
	case f.IsInt(b, 1) && c.invertsFreely(in.x, 0):
		return c.shortCircuit(ir.OpOr, c.inverse(in.x), a)
	}
	return 0
}

// c ? 1 : 0 → zext c, c ? -1 : 0 → sext c, and c ? x+1 : x → x + zext c
func (c *combiner) selectToExtension(in *inst) ir.Value {
	f := c.f
	a, b := c.arms(in)
	inverted := f.IsInt(a, 0) && c.invertsFreely(in.x, 0)
	if inverted {
		a, b = b, a
	}
	if step := c.sole(a); !inverted && step.withK(ir.OpAdd) && step.x == b && step.k == 1 && in.typ != ir.I1 {
		return c.binary(ir.OpAdd, step.flags, b, c.cast(ir.OpZExt, in.x, in.typ))
	}
	if !f.IsInt(b, 0) || !f.IsInt(a, 1) && !f.IsInt(a, -1) {
		return 0
	}
	if inverted {
		in.x = c.inverse(in.x)
	}
	return c.cast(pick(f.IsInt(a, 1), ir.OpZExt, ir.OpSExt), in.x, in.typ)
}

// c ? zext b : 0 → zext(c && b), for a boolean b
func (c *combiner) selectBeforeExtension(in *inst) ir.Value {
	a, b := c.arms(in)
	asBoolean := func(v ir.Value) ir.Value {
		if extension := c.sole(v); extension.op == ir.OpZExt && c.f.Type(extension.x) == ir.I1 {
			return extension.x
		}
		return pick(c.f.IsInt(v, 0) || c.f.IsInt(v, 1), c.f.Bool(c.f.IsInt(v, 1)), 0)
	}
	if c.f.Op(a) != ir.OpZExt && c.f.Op(b) != ir.OpZExt {
		return 0
	}
	if a, b = asBoolean(a), asBoolean(b); a == 0 || b == 0 {
		return 0
	}
	return c.cast(ir.OpZExt, c.choose(in.x, a, b), in.typ)
}

// x == y ? x : y → y. Equal pointers may reach different objects, so one may only stand for null.
func (c *combiner) selectEqual(in *inst) ir.Value {
	test := c.inst(in.x)
	a, b := c.arms(in)
	if test.op != ir.OpICmp || !c.f.Pred(in.x).IsEquality() || test.other(a) != b {
		return 0
	}
	if c.f.Pred(in.x) == ir.NE {
		a, b = b, a
	}
	return pick(in.typ.IsInt() || c.f.Op(a) == ir.OpZero && c.nullIsSpecial(a), b, 0)
}

// x == K ? op(K) : op(x) → op(x), without the flags that may not hold for K
func (c *combiner) selectSpecialCase(in *inst) ir.Value {
	f, test := c.f, c.inst(in.x)
	if !test.withK(ir.OpICmp) || !f.Pred(in.x).IsEquality() {
		return 0
	}
	special, rest := c.arms(in)
	if f.Pred(in.x) == ir.NE {
		special, rest = rest, special
	}
	general := c.inst(rest)
	if !general.op.IsIntBinary() || !c.isNumber(general.other(test.x)) {
		return 0
	}
	atK := fold.Binary(f, general.op, 0, pick(general.x == test.x, test.y, general.x), pick(general.y == test.x, test.y, general.y))
	if atK != pick(special == test.x, test.y, special) {
		return 0
	}
	return c.binary(general.op, 0, general.x, general.y)
}

// c ? (c ? a : b) : d → c ? a : d
func (c *combiner) selectNested(in *inst) ir.Value {
	for i := 1; i <= 2; i++ {
		if inner := c.inst(c.f.Arg(in.v, i)); inner.op == ir.OpSelect && inner.x == in.x {
			c.f.SetArg(in.v, i, c.f.Arg(inner.v, i))
			c.released(inner.v)
			return in.v
		}
	}
	return 0
}

// c ? op(a, x) : op(b, x) → op(c ? a : b, x)
func (c *combiner) selectSameOperation(in *inst) ir.Value {
	f := c.f
	a, b := c.arms(in)
	if f.Type(in.x) != ir.I1 || !f.Op(a).IsPure() || !f.IsSpeculatable(a) {
		return 0
	}
	i, ok := c.differingOperand([]ir.Value{a, b})
	if !ok {
		return 0
	}
	return c.merged([]ir.Value{a, b}, i, c.choose(in.x, f.Arg(a, i), f.Arg(b, i)))
}

// x < y ? x : y → min(x, y)
func (c *combiner) minMax(in *inst) ir.Value {
	test := c.sole(in.x)
	if test.op != ir.OpICmp || !c.f.Module.IsNativeInt(in.width()) {
		return 0
	}
	p := c.f.Pred(in.x)
	a, b := c.arms(in)
	if b == test.x {
		a, b, p = b, a, p.Inverse()
	}
	if a != test.x || p.IsEquality() {
		return 0
	}
	// A constant bound may be off by one, since x <= K is written x < K+1.
	if b != test.y {
		if !test.hasK || !c.isNumber(b) {
			return 0
		}
		if analysis.Satisfying(p^ir.FOEQ, c.f.Bits(b), in.width()) != analysis.Satisfying(p, test.k, in.width()) {
			return 0
		}
	}
	if p.IsSigned() {
		return c.intrinsic(pick(p.IfLess(), ir.SMin, ir.SMax), a, b)
	}
	return c.intrinsic(pick(p.IfLess(), ir.UMin, ir.UMax), a, b)
}

// x < 0 ? -x : x → abs(x)
func (c *combiner) abs(in *inst) ir.Value {
	test := c.inst(in.x)
	if !test.withK(ir.OpICmp) || !c.f.Module.IsNativeInt(in.width()) {
		return 0
	}
	p := c.f.Pred(in.x)
	negative, positive := c.arms(in)
	if p == ir.SGT {
		negative, positive = positive, negative
	}
	atZero := p == ir.SLT && test.k <= 1 || p == ir.SGT && (test.k == 0 || test.k == in.ones())
	if !atZero || positive != test.x || match.Negation(c.f, negative) != test.x {
		return 0
	}
	return c.intrinsic(ir.Abs, test.x, c.f.Bool(c.f.Has(negative, ir.NSW)))
}

// op(c ? J : K) → c ? op(J) : op(K)
func (c *combiner) intoSelect(in *inst) ir.Value {
	choice := c.inst(pick(c.f.IsConst(in.x), in.y, in.x))
	if choice.op != ir.OpSelect || !c.f.HasOneUse(choice.v) {
		return 0
	}
	a, b := c.arms(choice)
	if a, b = c.foldWith(in, choice.v, a), c.foldWith(in, choice.v, b); a == 0 || b == 0 {
		return 0
	}
	return c.choose(choice.x, a, b)
}

// foldWith returns the constant that an instruction of one or two operands is when old is replaced, or 0.
func (c *combiner) foldWith(in *inst, old, with ir.Value) ir.Value {
	args := [2]ir.Value{pick(in.x == old, with, in.x), pick(in.y == old, with, in.y)}
	return fold.Inst(c.f, in.v, args[:c.f.NumArgs(in.v)])
}
