package analysis

import (
	"slices"

	"github.com/optbench/optbench/ir"
)

// A CallGraph says which globals of a module call or name which others, as it was when the graph was made.
type CallGraph struct {
	m     *ir.Module
	nodes []callNode // by global
}

type callNode struct {
	references []Reference
	calls      int32     // how many it gets
	caller     ir.Global // of the last of those
	named      bool      // other than by a call of its own type
}

// A Reference is a use of a global by another.
type Reference struct {
	To     ir.Global
	Called bool
}

// NewCallGraph reads the bodies and initialisers of a module.
func NewCallGraph(m *ir.Module) *CallGraph {
	c := &CallGraph{m, make([]callNode, m.NumGlobals())}
	for g, info := range m.Globals() {
		for _, constant := range [...]ir.Const{info.Init, info.Personality, info.Prefix, info.Prologue} {
			for to := range m.GlobalsIn(constant) {
				c.name(g, to)
			}
		}
		if info.Body != nil {
			c.addBody(info.Body)
		}
	}
	return c
}

func (c *CallGraph) name(from, to ir.Global) {
	c.nodes[from].references = append(c.nodes[from].references, Reference{To: to})
	c.nodes[to].named = true
}

func (c *CallGraph) addBody(f *ir.Func) {
	for v := range ir.Value(f.NumValues()) {
		switch op := f.Op(v); {
		case !op.IsConst() || !f.IsUsed(v):
		case op == ir.OpGlobal:
			c.addUses(f, v)
		default:
			for to := range f.GlobalsIn(v) {
				c.name(f.Global, to)
			}
		}
	}
}

func (c *CallGraph) addUses(f *ir.Func, address ir.Value) {
	reference := Reference{To: f.GlobalOf(address)}
	node := &c.nodes[reference.To]
	for use := range f.Uses(address) {
		user := f.User(use)
		if f.DirectCallee(user) == reference.To && f.UseIndex(use) == f.NumArgs(user)-1 {
			node.calls++
			node.caller, reference.Called = f.Global, true
		} else {
			node.named = true
		}
	}
	c.nodes[f.Global].references = append(c.nodes[f.Global].references, reference)
}

// References returns what the body or the initialiser of g uses. The slice must not be modified.
func (c *CallGraph) References(g ir.Global) []Reference { return c.nodes[g].references }

// KnowsCallers reports whether every call of the function g is a direct one in this module.
func (c *CallGraph) KnowsCallers(g ir.Global) bool {
	return int(g) < len(c.nodes) && !c.nodes[g].named && c.m.GlobalInfo(g).Linkage.IsLocal()
}

// OnlyCaller returns the function that holds the one call of g that there can be, or 0.
func (c *CallGraph) OnlyCaller(g ir.Global) ir.Global {
	if c.KnowsCallers(g) && c.nodes[g].calls == 1 {
		return c.nodes[g].caller
	}
	return 0
}

// Levels returns the bodies from the bottom up. A function stands on a higher level than those that it
// calls, and than those that it may come to call through constants, as far as cycles allow.
func (c *CallGraph) Levels() (levels [][]*ir.Func) {
	// Within a cycle of references only calls count, so that a callee comes first wherever it can.
	cycles := c.cycles()
	follows := func(from ir.Global, r Reference) bool { return r.Called || cycles[r.To] != cycles[from] }
	heights := make([]int, len(c.nodes)) // the levels up to and with each node that is done
	c.walk(follows, func(g ir.Global) {
		for _, r := range c.known(g) {
			if follows(g, r) {
				heights[g] = max(heights[g], heights[r.To])
			}
		}
		if body := c.m.GlobalInfo(g).Body; body != nil {
			if heights[g] == len(levels) {
				levels = append(levels, nil)
			}
			levels[heights[g]] = append(levels[heights[g]], body)
			heights[g]++
		}
	})
	return levels
}

// known leaves out what a variable only starts with, since no pass can take that for its contents.
func (c *CallGraph) known(g ir.Global) []Reference {
	if info := c.m.GlobalInfo(g); info.Kind == ir.GlobalVar && !info.Constant {
		return nil
	}
	return c.nodes[g].references
}

// walk visits the globals in postorder, over the references that follows accepts.
func (c *CallGraph) walk(follows func(from ir.Global, r Reference) bool, done func(ir.Global)) {
	type frame struct {
		g    ir.Global
		rest []Reference
	}
	seen := make([]bool, len(c.nodes))
	var stack []frame
	enter := func(g ir.Global) {
		if !seen[g] {
			seen[g], stack = true, append(stack, frame{g, c.known(g)})
		}
	}
	for root := range ir.Global(len(c.nodes)) {
		for enter(root); len(stack) > 0; {
			top := &stack[len(stack)-1]
			if len(top.rest) == 0 {
				done(top.g)
				stack = stack[:len(stack)-1]
				continue
			}
			next := top.rest[0]
			if top.rest = top.rest[1:]; follows(top.g, next) {
				enter(next.To)
			}
		}
	}
}

// cycles numbers the strongly connected components, by Kosaraju's two walks.
func (c *CallGraph) cycles() []int {
	var postorder []ir.Global
	users := make([][]ir.Global, len(c.nodes))
	c.walk(func(ir.Global, Reference) bool { return true }, func(g ir.Global) {
		postorder = append(postorder, g)
		for _, r := range c.known(g) {
			users[r.To] = append(users[r.To], g)
		}
	})
	numbers := make([]int, len(c.nodes))
	var work []ir.Global
	for i, root := range slices.Backward(postorder) {
		for work = append(work, root); len(work) > 0; {
			g := work[len(work)-1]
			if work = work[:len(work)-1]; numbers[g] == 0 {
				numbers[g], work = i+1, append(work, users[g]...)
			}
		}
	}
	return numbers
}
