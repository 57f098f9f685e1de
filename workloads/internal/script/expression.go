package script

import (
	"go/ast"
	"go/token"
	"slices"
	"strconv"

	"github.com/optbench/optbench/ir"
)

var binaryOperators = map[token.Token]ir.Operator{
	token.ADD: ir.DynAdd, token.SUB: ir.DynSubtract, token.MUL: ir.DynMultiply, token.QUO: ir.DynDivide, token.REM: ir.DynRemainder,
	token.AND: ir.DynAnd, token.OR: ir.DynOr, token.XOR: ir.DynXor, token.SHL: ir.DynLeft, token.SHR: ir.DynRight,
	token.LSS: ir.DynLess, token.LEQ: ir.DynLessEqual, token.GTR: ir.DynGreater, token.GEQ: ir.DynGreaterEqual,
	token.EQL: ir.DynEqual, token.NEQ: ir.DynUnequal, token.INC: ir.DynAdd, token.DEC: ir.DynSubtract,
}

var unaryOperators = map[token.Token]ir.Operator{token.SUB: ir.DynNegate, token.NOT: ir.DynNot, token.ADD: ir.DynNumber}

type constant struct {
	object ir.Object
	Profile
}

func (s *Script) builtin(b ir.Builtin, kind Kind) constant {
	return constant{s.objects.Builtin(b), Profile{Kind: kind}}
}

func (s *Script) text(text string) constant {
	return constant{s.objects.text(text), Profile{Kind: String}}
}

func (s *Script) fraction(x float64) constant {
	return constant{s.objects.float(x), Profile{Kind: Float}}
}

func (s *Script) whole(n int64) constant {
	switch {
	case s.language == Python:
		return constant{s.objects.integer(n), Profile{Kind: Int}}
	case n == int64(int32(n)):
		return constant{s.objects.float(float64(n)), Profile{Kind: Int}}
	}
	return s.fraction(float64(n))
}

// literal returns the value of e, if the source spells it out.
func (s *Script) literal(e ast.Expr) (constant, bool) {
	switch e := e.(type) {
	case *ast.BasicLit:
		return s.basicLiteral(e, ""), true
	case *ast.UnaryExpr:
		if number, ok := e.X.(*ast.BasicLit); ok && e.Op == token.SUB {
			return s.basicLiteral(number, "-"), true
		}
	case *ast.CompositeLit:
		return s.constantTuple(e)
	}
	return constant{}, false
}

func (s *Script) basicLiteral(e *ast.BasicLit, sign string) constant {
	if n, err := strconv.ParseInt(sign+e.Value, 0, 64); err == nil {
		return s.whole(n)
	}
	if x, err := strconv.ParseFloat(sign+e.Value, 64); err == nil {
		return s.fraction(x)
	}
	text, err := strconv.Unquote(sign + e.Value)
	if err != nil {
		s.fail(e, "%s%s is neither a number nor a string", sign, e.Value)
	}
	return s.text(text)
}

func (s *Script) constantTuple(e *ast.CompositeLit) (constant, bool) {
	if e.Type == nil {
		s.fail(e, "a literal needs its type")
	}
	p := s.profile(e.Type)
	if p.Kind != Tuple {
		return constant{}, false
	}
	items := make([]ir.Object, len(e.Elts))
	for i, elt := range e.Elts {
		item, ok := s.literal(elt)
		if !ok {
			return constant{}, false
		}
		items[i] = item.object
	}
	return constant{s.objects.tuple(items), p}, true
}

func (c *compiler) expressions(list []ast.Expr) []operand {
	operands := make([]operand, len(list))
	for i, e := range list {
		operands[i] = c.expression(e)
	}
	return operands
}

// expression takes at most one more register, for its result.
func (c *compiler) expression(e ast.Expr) operand {
	if k, ok := c.literal(e); ok {
		return c.use(k)
	}
	switch e := e.(type) {
	case *ast.ParenExpr:
		return c.expression(e.X)
	case *ast.Ident:
		return c.lookUp(e)
	case *ast.TypeAssertExpr:
		return operand{c.expression(e.X).at, c.profile(e.Type)}
	case *ast.IndexExpr, *ast.SelectorExpr:
		p := c.placeOf(e)
		return c.apply(p.getter, p.site, p.base, p.key)
	case *ast.CompositeLit:
		return c.composite(e, c.profile(e.Type))
	case *ast.CallExpr:
		return c.call(e)
	case *ast.UnaryExpr:
		if record, ok := e.X.(*ast.CompositeLit); ok && e.Op == token.AND {
			return c.composite(record, c.profile(&ast.StarExpr{X: record.Type}))
		}
		if o := unaryOperators[e.Op]; o != 0 {
			return c.operate(o, c.expression(e.X))
		}
	case *ast.BinaryExpr:
		if e.Op == token.LAND || e.Op == token.LOR {
			return c.shortCircuit(e)
		}
		if o := binaryOperators[e.Op]; o != 0 {
			return c.operate(o, c.expression(e.X), c.expression(e.Y))
		}
	}
	c.fail(e, "there is no such expression")
	return operand{}
}

func (c *compiler) lookUp(e *ast.Ident) operand {
	if x, ok := c.variable(e.Name); ok {
		return x
	}
	if k, ok := c.globals[e.Name]; ok {
		return c.copy(c.push("", k.Profile), Global, c.use(k))
	}
	if layout := c.layouts[e.Name]; layout != nil {
		if layout.class == (ir.Object{}) {
			layout.class = c.objects.class(layout.name)
		}
		return c.use(constant{layout.class, Profile{Kind: Class}})
	}
	for b := ir.IntClass; b <= ir.FalseObject; b++ {
		switch {
		case b.String() != e.Name:
		case b.IsClass():
			return c.use(c.builtin(b, Class))
		case b == ir.NoneObject:
			return c.none()
		default:
			return c.use(c.builtin(b, Bool))
		}
	}
	c.fail(e, "%s is not declared", e.Name)
	return operand{}
}

// shortCircuit gives the operand that decided, as both languages do.
func (c *compiler) shortCircuit(e *ast.BinaryExpr) operand {
	var end label
	result := c.name(hidden, c.expression(e.X))
	c.branch(result, e.Op == token.LOR, &end)
	right := c.expression(e.Y)
	c.copy(result, Plain, right)
	c.popTo(result.at.Index())
	if right.Kind != result.Kind {
		result.Profile = Profile{}
	}
	c.push("", result.Profile)
	c.bind(end)
	return result
}

func (c *compiler) composite(e *ast.CompositeLit, p Profile) operand {
	depth := len(c.registers)
	parts := c.expressions(e.Elts)
	switch {
	case p.Kind == Tuple:
		return c.apply(ir.DynTuple, Site{Result: p}, parts...)
	case p.Kind == List:
		return c.apply(ir.DynList, Site{Result: p}, parts...)
	case p.Kind != Record || len(parts) != len(p.Layout.names):
		c.fail(e, "a record needs a value for each property")
	}
	record := c.emptyRecord(p)
	for i, part := range parts {
		c.effect(ir.DynSet, Site{Form: Literal, Slot: i + 1}, record, c.use(c.text(p.Layout.names[i])), part)
		record.Missing--
	}
	c.popTo(depth)
	return c.copy(c.push("", p), Plain, record)
}

func (c *compiler) emptyRecord(p Profile) operand {
	p.Missing = len(p.Layout.names)
	return c.apply(ir.DynRecord, Site{Result: p}, c.use(constant{object: p.Layout.Shapes[0]}))
}

func (c *compiler) length(x operand) operand {
	n := c.operate(ir.DynLength, x)
	if c.language == JavaScript {
		return c.apply(ir.DynNumber, Site{Result: n.Profile}, n)
	}
	return n
}

func (c *compiler) call(e *ast.CallExpr) operand {
	name, n := c.nameOf(e.Fun), len(e.Args)
	callee, operator := c.functions[name], ir.OperatorNamed(name)
	switch {
	case callee != nil && n == len(callee.Params):
		code := c.use(constant{object: callee.Code})
		return c.apply(ir.DynCall, Site{Result: callee.result, Callee: callee}, append([]operand{code}, c.expressions(e.Args)...)...)
	case operator.Takes(n):
		return c.operate(operator, c.expressions(e.Args)...)
	case name == "len" && n == 1:
		return c.length(c.expression(e.Args[0]))
	case name == "typeOf" && n == 1:
		return c.apply(ir.DynCall, Site{Result: Profile{Kind: Class}}, c.use(c.builtin(ir.TypeClass, Class)), c.expression(e.Args[0]))
	case name == "new" && n == 1 && c.profile(e.Args[0]).Kind == Record:
		return c.emptyRecord(c.profile(&ast.StarExpr{X: e.Args[0]}))
	case name == "make" && n == 2 && is[*ast.BasicLit](e.Args[1]):
		return c.zeros(c.profile(e.Args[0]), e.Args[1].(*ast.BasicLit))
	}
	c.fail(e, "there is no function %s of %d arguments", name, n)
	return operand{}
}

func (c *compiler) zeros(list Profile, length *ast.BasicLit) operand {
	n, err := strconv.ParseUint(length.Value, 10, 8)
	if err != nil {
		c.fail(length, "the length of a list must be from 0 to 255")
	}
	zero := c.whole(0)
	if list.item().Kind == Float {
		zero = c.fraction(0)
	}
	return c.apply(ir.DynList, Site{Result: list}, slices.Repeat([]operand{c.use(zero)}, int(n))...)
}
