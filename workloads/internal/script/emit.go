package script

import (
	"go/ast"
	"slices"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/bytecode"
)

// A compiler writes the bytecode of one function. Registers form a stack, with
// temporaries above variables, so a frame grows with nesting and not with length.
type compiler struct {
	*Script
	fn        *Function
	registers []register
	loop      *loop
}

type register struct {
	name string // "" for a temporary
	Profile
}

// An operand is where the value of an expression is.
type operand struct {
	at bytecode.Operand
	Profile
}

// A label collects the jumps to a position that lies ahead.
type label []struct{ position, target int }

type loop struct{ next, exit label }

const argumentsName = "arguments"

func (s *Script) compile(fn *Function, decl *ast.FuncDecl) {
	c := &compiler{Script: s, fn: fn}
	names, _ := s.fields(decl.Type.Params)
	params := make([]operand, len(names))
	for i, name := range names {
		params[i] = c.push(name, fn.Params[i])
	}
	if len(params) > 0 && mentions(decl.Body, argumentsName) {
		c.name(argumentsName, c.apply(ir.DynTuple, Site{Result: Profile{Kind: Tuple, Item: &fn.Params[0]}}, params...))
	}
	c.block(decl.Body.List)
	if n := len(decl.Body.List); n == 0 || !is[*ast.ReturnStmt](decl.Body.List[n-1]) {
		c.emit(bytecode.Instruction{Kind: bytecode.Return}, Site{}, c.none())
	}
	s.objects.defineCode(fn)
}

func is[T ast.Node](n ast.Node) bool {
	_, ok := n.(T)
	return ok
}

func isName(n ast.Node, name string) bool {
	ident, ok := n.(*ast.Ident)
	return ok && ident.Name == name
}

func mentions(root ast.Node, name string) bool {
	for n := range ast.Preorder(root) {
		if isName(n, name) {
			return true
		}
	}
	return false
}

func (c *compiler) push(name string, p Profile) operand {
	c.registers = append(c.registers, register{name, p})
	c.fn.Registers = max(c.fn.Registers, len(c.registers))
	return operand{bytecode.Operand(len(c.registers) - 1), p}
}

func (c *compiler) popTo(depth int) { c.registers = c.registers[:depth] }

// popTemporaries frees the registers of operands that have been used.
func (c *compiler) popTemporaries(used []operand) {
	for _, x := range slices.Backward(used) {
		if c.isTopTemporary(x) {
			c.popTo(x.at.Index())
		}
	}
}

func (c *compiler) isTopTemporary(x operand) bool {
	return x.at.IsRegister() && x.at.Index() == len(c.registers)-1 && c.registers[x.at].name == ""
}

// name declares a variable with the value x.
func (c *compiler) name(name string, x operand) operand {
	if !c.isTopTemporary(x) {
		x = c.copy(c.push("", x.Profile), Plain, x)
	}
	c.registers[x.at] = register{name, x.Profile}
	return x
}

func (c *compiler) variable(name string) (operand, bool) {
	for i, r := range slices.Backward(c.registers) {
		if r.name == name {
			return operand{bytecode.Operand(i), r.Profile}, true
		}
	}
	return operand{}, false
}

func (c *compiler) use(k constant) operand {
	i := slices.Index(c.fn.Constants, k.object)
	if i < 0 {
		i, c.fn.Constants = len(c.fn.Constants), append(c.fn.Constants, k.object)
	}
	return operand{bytecode.Constant(i), k.Profile}
}

func (c *compiler) none() operand { return c.use(c.builtin(ir.NoneObject, None)) }

func (c *compiler) position() int { return len(c.fn.Instructions) }

func (c *compiler) emit(in bytecode.Instruction, site Site, operands ...operand) {
	for _, x := range operands {
		in.Args, site.Operands = append(in.Args, x.at), append(site.Operands, x.Profile)
	}
	c.fn.Instructions, c.fn.Sites = append(c.fn.Instructions, in), append(c.fn.Sites, site)
}

// apply puts the result of an operator in a temporary.
func (c *compiler) apply(o ir.Operator, site Site, operands ...operand) operand {
	c.popTemporaries(operands)
	result := c.push("", site.Result)
	c.emit(bytecode.Instruction{Operator: o, Dest: result.at}, site, operands...)
	return result
}

// operate is apply, with the usual profile.
func (c *compiler) operate(o ir.Operator, operands ...operand) operand {
	profiles := make([]Profile, len(operands))
	for i, x := range operands {
		profiles[i] = x.Profile
	}
	return c.apply(o, Site{Result: resultOf(o, profiles)}, operands...)
}

func (c *compiler) effect(o ir.Operator, site Site, operands ...operand) {
	c.emit(bytecode.Instruction{Operator: o, Dest: bytecode.Discard}, site, operands...)
}

func (c *compiler) copy(to operand, form Form, x operand) operand {
	c.emit(bytecode.Instruction{Kind: bytecode.Copy, Dest: to.at}, Site{Form: form, Result: to.Profile}, x)
	return to
}

func (c *compiler) jump(to *label, form Form) {
	*to = append(*to, label{{c.position(), 0}}...)
	c.emit(bytecode.Instruction{Kind: bytecode.Jump}, Site{Form: form})
}

// branch goes to a label if the truth of x is when, and otherwise straight on.
func (c *compiler) branch(x operand, when bool, to *label) {
	target := 1
	if when {
		target = 0
	}
	*to = append(*to, label{{c.position(), target}}...)
	c.emit(bytecode.Instruction{Kind: bytecode.Branch, Targets: [2]int{c.position() + 1, c.position() + 1}}, Site{}, x)
}

// bind sends the jumps to l to the next instruction.
func (c *compiler) bind(l label) {
	for _, jump := range l {
		c.fn.Instructions[jump.position].Targets[jump.target] = c.position()
	}
	c.fn.Labels[c.position()] = Label{Variables: c.inScope()}
}

func (c *compiler) inScope() []Profile {
	profiles := make([]Profile, len(c.registers))
	for i, r := range c.registers {
		profiles[i] = r.Profile
	}
	return profiles
}
