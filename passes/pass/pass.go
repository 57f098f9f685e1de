// Package pass defines what an optimisation pass is. It is all that a pass
// needs to import besides the IR, inside this module or outside it.
//
// A pass is an [Info], which describes it, and a [Pass], which edits one
// function at a time, or with another [Scope] a module. It does not report whether it
// changed anything, nor what it invalidated: a function counts its own edits.
package pass

import (
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
)

// A Pass edits functions. Each goroutine has its own, so its fields are the
// place for scratch memory. What it does must follow from the function and the
// options alone: no fact may carry over from one Run to the next.
type Pass interface {
	Run(c *Context)
}

// Func is a [Pass] that keeps no scratch memory.
type Func func(c *Context)

// Run calls the function.
func (run Func) Run(c *Context) { run(c) }

// Info is one row of the pass table. By custom, names are lower-case words joined by hyphens.
type Info struct {
	Name     string
	Summary  string
	Options  []Option // indexed by the argument of [Context.Option]
	Rewrites []string // names, indexed by [Rewrite]
	New      func() Pass
	Scope    Scope
}

// An Option is an integer that a pipeline may set, as in name<option=4>.
// Naming it without a value sets it to 1, which suits a switch from 0 to 1.
type Option struct {
	Name    string `json:"name"`
	Summary string `json:"summary"`
	Default int    `json:"default"`
	Min     int    `json:"min"`
	Max     int    `json:"max"`
}

// A Rewrite is an index into [Info.Rewrites].
type Rewrite int

// A Context is what one run of a pass works on.
type Context struct {
	Func     *ir.Func
	Analyses *analysis.Cache
	Options  []int    // the value of each of [Info.Options]; not to be modified
	Counts   []uint64 // how often each of [Info.Rewrites] has fired

	Module   *ir.Module
	BottomUp *BottomUp // nil but for a pass of [CalleeScope]
	OptNone  bool      // see [Context.MayEdit]

	shared []any
}

// Option returns the value of option i.
func (c *Context) Option(i int) int { return c.Options[i] }

// Count records that a rewrite fired once.
func (c *Context) Count(r Rewrite) { c.Counts[r]++ }

// Add records that a rewrite fired n times.
func (c *Context) Add(r Rewrite, n int) { c.Counts[r] += uint64(n) }

// Dominators returns the dominator tree of the function as it is now.
func (c *Context) Dominators() *analysis.Dominators { return c.Analyses.Dominators(c.Func) }

// Loops returns the natural loops of the function as it is now.
func (c *Context) Loops() *analysis.Loops { return c.Analyses.Loops(c.Func) }

// Aliases returns the alias analysis of the function as it is now. Each call starts it afresh, so keep the result.
func (c *Context) Aliases() *analysis.Aliases {
	aliases := Shared[analysis.Aliases](c)
	aliases.Reset(c.Func, c.Analyses)
	return aliases
}

// Shared returns the one T that all the passes of a goroutine share, which
// starts as the zero T. It is for scratch memory and analyses that several use.
func Shared[T any](c *Context) *T {
	for _, held := range c.shared {
		if t, ok := held.(*T); ok {
			return t
		}
	}
	t := new(T)
	c.shared = append(c.shared, t)
	return t
}
