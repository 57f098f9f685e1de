package construct

import (
	"slices"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
)

// maxClosedExits is the most exit blocks of a loop that is closed. Each value may need a phi in each.
const maxClosedExits = 32

// A Closer makes code outside a loop use the loop's values only through phis in its exit blocks.
// Blocks of the loop can then be copied, and nothing but those phis needs to know.
//
//	c.Reset(f, analyses)
//	for each loop, innermost first { c.Close(loop, loop.Blocks) }
//
// No edge may change between the Reset and the last Close. The zero Closer is ready.
type Closer struct {
	f        *ir.Func
	analyses *analysis.Cache
	builder  Builder
	leaping  bool // the builder has its dominators
	exits    []ir.Block
	uses     []ir.Use
	phis     []ir.Value
}

// Reset prepares for loops of f, in constant time.
func (c *Closer) Reset(f *ir.Func, analyses *analysis.Cache) {
	c.f, c.analyses, c.leaping = f, analyses, false
	c.builder.Reset(f)
}

// Close closes a loop for the values of some of its blocks, which must have no tokens. It reports false, and changes nothing,
// if the loop has too many exits.
func (c *Closer) Close(loop analysis.Loop, blocks []ir.Block) bool {
	f := c.f
	c.exits = c.exits[:0]
	for _, exit := range loop.Exits() {
		if slices.Contains(c.exits, exit) {
			continue
		}
		if c.exits = append(c.exits, exit); len(c.exits) > maxClosedExits {
			return false
		}
	}
	for _, b := range blocks {
		for v := range f.Insts(b) {
			c.uses = c.uses[:0]
			for use := range f.Uses(v) {
				if !loop.Contains(f.UseBlock(use)) {
					c.uses = append(c.uses, use)
				}
			}
			if len(c.uses) > 0 {
				c.closeValue(loop, v)
			}
		}
	}
	return true
}

func (c *Closer) closeValue(loop analysis.Loop, v ir.Value) {
	f, dom := c.f, c.analyses.Dominators(c.f)
	if !c.leaping {
		c.builder.UseDominators(c.analyses)
		c.leaping = true
	}
	c.builder.Begin(f.Type(v))
	c.phis = c.phis[:0]
	for _, exit := range c.exits {
		if dom.AvailableAtStart(v, exit) {
			c.phis = append(c.phis, f.NewPhi(exit, f.Type(v)))
			c.builder.Define(exit, c.phis[len(c.phis)-1])
		}
	}
	for _, phi := range c.phis {
		for i, e := range f.Preds(f.BlockOf(phi)) {
			if loop.Contains(e.Block) {
				f.SetArg(phi, i, v)
			} else {
				f.SetArg(phi, i, c.builder.AtEnd(e.Block))
			}
		}
	}
	for _, use := range c.uses {
		f.SetUse(use, c.builder.AtEnd(f.UseBlock(use)))
	}
	// The builder's own phis stay even if they merge one value: removing one could take an exit's phi with it.
	for _, phi := range c.phis {
		if !f.IsUsed(phi) {
			f.Erase(phi)
		}
	}
}
