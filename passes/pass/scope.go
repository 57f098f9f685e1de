package pass

import (
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
)

// A Scope is how much of a module a pass sees.
type Scope uint8

const (
	// FunctionScope is one function at a time. Other functions have no bodies for it.
	FunctionScope Scope = iota

	// CalleeScope is one function at a time too, but from the bottom of the call graph up.
	// The pass may read the functions that are done, and give its own new attributes.
	CalleeScope

	// ModuleScope is the whole module at once, with nothing else running. The pass may read
	// and edit every [ir.GlobalInfo] and body, and add and erase globals. [Context.Func]
	// starts as nil; it may set that, to get the analyses of a function.
	ModuleScope
)

// String returns "function", "callee" or "module".
func (s Scope) String() string { return [...]string{"function", "callee", "module"}[s] }

// BottomUp is what a pass of [CalleeScope] has of the module. The driver fills it in.
type BottomUp struct {
	// Graph is as the last module pass left it, or as the module was read.
	Graph *analysis.CallGraph

	// Done holds, by global, the functions that have been through all the passes up to the next module pass.
	Done []*ir.Func

	// Sig, if it is set, becomes that of the function once it is done. Only its attributes may differ.
	Sig ir.Sig
}

// Callee returns the body of g, which must not be edited, or nil if it has none or is not done yet. A direct callee
// is done, unless it is in a cycle of calls with this function. Only a pass of [CalleeScope] may ask.
func (c *Context) Callee(g ir.Global) *ir.Func {
	if c.BottomUp == nil {
		panic("only a pass with Scope: pass.CalleeScope may read callees")
	}
	if int(g) >= len(c.BottomUp.Done) {
		return nil
	}
	return c.BottomUp.Done[g]
}

// MayEdit reports whether passes may edit f. A module pass must ask; no other is given a function that it may not.
func (c *Context) MayEdit(f *ir.Func) bool { return c.OptNone || !f.Attrs().Has(ir.OptNone) }
