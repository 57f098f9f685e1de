package script

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/bytecode"
)

// hidden names a register that the source cannot.
const hidden = " "

func (c *compiler) block(list []ast.Stmt) {
	defer c.popTo(len(c.registers))
	for _, s := range list {
		c.statement(s)
	}
}

func (c *compiler) statement(s ast.Stmt) {
	switch s := s.(type) {
	case nil:
	case *ast.DeclStmt:
		c.declareUnbound(s)
	case *ast.AssignStmt:
		c.assignment(s)
	case *ast.IncDecStmt:
		c.update(s.X, binaryOperators[s.Tok], func() operand { return c.use(c.whole(1)) })
	case *ast.ExprStmt:
		c.expressionStatement(s)
	case *ast.BlockStmt:
		c.block(s.List)
	case *ast.IfStmt:
		c.ifStatement(s)
	case *ast.ForStmt:
		c.forStatement(s)
	case *ast.RangeStmt:
		c.rangeStatement(s)
	case *ast.BranchStmt:
		c.leaveLoop(s)
	case *ast.ReturnStmt:
		c.returnStatement(s)
	default:
		c.fail(s, "there is no such statement")
	}
}

func (c *compiler) declareUnbound(s *ast.DeclStmt) {
	spec, ok := s.Decl.(*ast.GenDecl).Specs[0].(*ast.ValueSpec)
	if !ok || spec.Values != nil {
		c.fail(s, "a local declaration must have the form: var x T")
	}
	for _, name := range spec.Names {
		c.copy(c.push(name.Name, c.profile(spec.Type)), Unbound, c.none())
	}
}

func (c *compiler) expressionStatement(s *ast.ExprStmt) {
	defer c.popTo(len(c.registers))
	if call, ok := s.X.(*ast.CallExpr); ok && isName(call.Fun, "cold") {
		var next label
		c.jump(&next, Cold)
		c.bind(next)
		return
	}
	c.expression(s.X)
}

func (c *compiler) returnStatement(s *ast.ReturnStmt) {
	defer c.popTo(len(c.registers))
	var result operand
	switch len(s.Results) {
	case 0:
		result = c.none()
	case 1:
		result = c.expression(s.Results[0])
	default:
		result = c.apply(ir.DynTuple, Site{Result: Profile{Kind: Tuple}}, c.expressions(s.Results)...)
	}
	c.emit(bytecode.Instruction{Kind: bytecode.Return}, Site{}, result)
}

func (c *compiler) assignment(s *ast.AssignStmt) {
	switch {
	case s.Tok == token.DEFINE:
		c.define(s)
	case len(s.Lhs) != len(s.Rhs):
		c.fail(s, "only := can unpack a tuple")
	case s.Tok != token.ASSIGN:
		c.update(s.Lhs[0], binaryOperators[s.Tok-token.ADD_ASSIGN+token.ADD], func() operand { return c.expression(s.Rhs[0]) })
	default:
		defer c.popTo(len(c.registers))
		values := make([]operand, len(s.Rhs))
		for i, e := range s.Rhs {
			if values[i] = c.expression(e); len(values) > 1 {
				values[i] = c.name(hidden, values[i])
			}
		}
		for i, e := range s.Lhs {
			c.store(c.placeOf(e), values[i])
		}
	}
}

func (c *compiler) define(s *ast.AssignStmt) {
	var tuple operand
	if len(s.Lhs) != len(s.Rhs) {
		tuple = c.name(hidden, c.expression(s.Rhs[0]))
	}
	for i, e := range s.Lhs {
		if len(s.Lhs) == len(s.Rhs) {
			c.name(c.nameOf(e), c.expression(s.Rhs[i]))
		} else {
			c.name(c.nameOf(e), c.apply(ir.DynItem, Site{Form: Unpack, Result: tuple.item()}, tuple, c.use(c.whole(int64(i)))))
		}
	}
}

func (c *compiler) nameOf(e ast.Expr) string {
	ident, ok := e.(*ast.Ident)
	if !ok {
		c.fail(e, "a name is needed")
	}
	return ident.Name
}

// A place is what can be assigned: a variable, or a part of its base.
type place struct {
	base, key operand
	getter    ir.Operator // 0 for a variable
	site      Site
}

func (c *compiler) placeOf(e ast.Expr) place {
	switch e := e.(type) {
	case *ast.IndexExpr:
		base := c.expression(e.X)
		return place{base, c.expression(e.Index), ir.DynItem, Site{Result: base.item()}}
	case *ast.SelectorExpr:
		p := place{base: c.expression(e.X), key: c.use(c.text(e.Sel.Name)), getter: ir.DynGet}
		if layout := p.base.Layout; layout != nil {
			if p.site.Slot = slices.Index(layout.names, e.Sel.Name) + 1; p.site.Slot > 0 {
				p.site.Result = layout.profiles[p.site.Slot-1]
			}
		}
		return p
	}
	variable, ok := c.variable(c.nameOf(e))
	if !ok {
		c.fail(e, "there is no variable %s", c.nameOf(e))
	}
	return place{base: variable}
}

func (c *compiler) store(p place, x operand) {
	switch p.getter {
	case ir.DynItem:
		c.effect(ir.DynSetItem, Site{}, p.base, p.key, x)
	case ir.DynGet:
		c.effect(ir.DynSet, Site{Slot: p.site.Slot}, p.base, p.key, x)
		if p.base.Missing > 0 && p.site.Slot == p.base.Filled()+1 {
			c.registers[p.base.at].Missing--
		}
	default:
		c.copy(p.base, Plain, x)
	}
}

// update compiles target = target o right, and evaluates the parts of target once.
func (c *compiler) update(target ast.Expr, o ir.Operator, right func() operand) {
	defer c.popTo(len(c.registers))
	if o == 0 {
		c.fail(target, "there is no such operator")
	}
	p := c.placeOf(target)
	old := p.base
	if p.getter != 0 {
		old = c.push("", p.site.Result)
		c.emit(bytecode.Instruction{Operator: p.getter, Dest: old.at}, p.site, p.base, p.key)
	}
	c.store(p, c.operate(o, old, right()))
}

// test goes to a label if the truth of e is when.
func (c *compiler) test(e ast.Expr, when bool, to *label) {
	defer c.popTo(len(c.registers))
	logical, ok := ast.Unparen(e).(*ast.BinaryExpr)
	if !ok || logical.Op != token.LAND && logical.Op != token.LOR {
		c.branch(c.expression(e), when, to)
		return
	}
	if decides := logical.Op == token.LOR; decides == when {
		c.test(logical.X, when, to)
		c.test(logical.Y, when, to)
	} else {
		var past label
		c.test(logical.X, decides, &past)
		c.test(logical.Y, when, to)
		c.bind(past)
	}
}

func (c *compiler) ifStatement(s *ast.IfStmt) {
	defer c.popTo(len(c.registers))
	var otherwise, end label
	c.statement(s.Init)
	c.test(s.Cond, false, &otherwise)
	c.block(s.Body.List)
	if s.Else != nil {
		c.jump(&end, Plain)
	}
	c.bind(otherwise)
	c.statement(s.Else)
	c.bind(end)
}

// repeat writes a loop. Its test goes to the label that it is given, to leave.
func (c *compiler) repeat(test func(exit *label), body, step func()) {
	outer, head, depth := c.loop, c.position(), len(c.registers)
	c.loop = new(loop)
	test(&c.loop.exit)
	body()
	c.popTo(depth)
	c.bind(c.loop.next)
	step()
	c.fn.Labels[head] = Label{Variables: c.inScope(), LoopEnd: c.position()}
	c.emit(bytecode.Instruction{Kind: bytecode.Jump, Targets: [2]int{head}}, Site{})
	c.bind(c.loop.exit)
	c.loop = outer
}

func (c *compiler) forStatement(s *ast.ForStmt) {
	defer c.popTo(len(c.registers))
	if s.Cond == nil {
		c.fail(s, "a loop needs a condition")
	}
	c.statement(s.Init)
	c.repeat(func(exit *label) { c.test(s.Cond, false, exit) }, func() { c.block(s.Body.List) }, func() { c.statement(s.Post) })
}

// rangeStatement counts up to a number, or to the length that a sequence has at first.
func (c *compiler) rangeStatement(s *ast.RangeStmt) {
	defer c.popTo(len(c.registers))
	over := c.expression(s.X)
	bound, counting := over, Profile{Kind: Int}
	if s.Value != nil {
		over = c.name(hidden, over)
		bound = c.length(over)
	}
	if c.language == Python {
		counting.Kind = Counter
		bound = c.apply(ir.DynInt, Site{Result: counting}, bound)
	}
	bound = c.name(hidden, bound)
	counter := c.copy(c.push(hidden, counting), Plain, c.use(c.whole(0)))
	c.repeat(func(exit *label) {
		defer c.popTo(len(c.registers))
		c.branch(c.operate(ir.DynLess, counter, bound), false, exit)
	}, func() {
		index := operand{counter.at, Profile{Kind: Int}}
		if s.Key != nil && !isName(s.Key, "_") {
			index = c.name(c.nameOf(s.Key), index)
		}
		if s.Value != nil {
			c.name(c.nameOf(s.Value), c.operate(ir.DynItem, over, index))
		}
		c.block(s.Body.List)
	}, func() {
		c.emit(bytecode.Instruction{Operator: ir.DynAdd, Dest: counter.at}, Site{Result: counting}, counter, c.use(c.whole(1)))
	})
}

func (c *compiler) leaveLoop(s *ast.BranchStmt) {
	switch {
	case c.loop != nil && s.Label == nil && s.Tok == token.BREAK:
		c.jump(&c.loop.exit, Plain)
	case c.loop != nil && s.Label == nil && s.Tok == token.CONTINUE:
		c.jump(&c.loop.next, Plain)
	default:
		c.fail(s, "only the innermost loop can be left")
	}
}
