// Package analysis computes facts about a function without changing it.
package analysis

import "github.com/optbench/optbench/ir"

// A Cache computes each analysis when it is first asked for, and again only
// after the function has changed in a way that the analysis depends on. The
// zero Cache is ready, keeps its memory from one function to the next, and
// belongs to one goroutine.
//
// A result stays as it is until the next request for it, so a pass may go on
// reading one while it edits, as long as it minds what its edits invalidate.
type Cache struct {
	dominators      Dominators
	dominatorsStamp stamp
	loops           Loops
	loopsStamp      stamp
}

// A stamp is the state of a function that an analysis was computed for.
type stamp struct {
	f     *ir.Func
	edits uint64
}

// renew reports whether the stamp was out of date.
func (s *stamp) renew(f *ir.Func, edits uint64) bool {
	stale := *s != stamp{f, edits}
	*s = stamp{f, edits}
	return stale
}

// Dominators returns the dominator tree of f.
func (c *Cache) Dominators(f *ir.Func) *Dominators {
	if c.dominatorsStamp.renew(f, f.FlowEdits()) {
		c.dominators.compute(f)
	}
	return &c.dominators
}

// Loops returns the natural loops of f.
func (c *Cache) Loops(f *ir.Func) *Loops {
	if c.loopsStamp.renew(f, f.FlowEdits()) {
		c.loops.compute(f, c.Dominators(f))
	}
	return &c.loops
}
