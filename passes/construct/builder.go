// Package construct builds SSA form on demand, after Braun, Buchwald, Hack,
// Leißa, Mallon and Zwinkau, "Simple and Efficient Construction of Static
// Single Assignment Form" (2013).
//
// To find a variable's value, search backwards from where it is read. At a
// join, put a phi first, which ends any cycle, and then search for each of its
// operands. Last, drop the phis that turned out to merge one value. That needs
// no dominance frontiers, and works on irreducible flow.
//
// A [Builder] does this for any variable, and a [Promoter] for stack slots.
package construct

import (
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
	"github.com/optbench/optbench/passes/edit"
	"github.com/optbench/optbench/passes/internal/scratch"
)

// A Builder finds the values of one variable at a time:
//
//	b.Reset(f)
//	for each variable {
//		b.Begin(type)
//		b.Define(block, value)...    // all of them, before the first question
//		f.SetUse(u, b.AtEnd(block))...
//	}
//	b.Finish()
//
// The zero Builder is ready. A variable costs time in proportion to the blocks
// in which it is live, unless [Builder.UseDominators] shortens the searches.
type Builder struct {
	f        *ir.Func
	typ      ir.Type
	variable uint64 // counts Begins, so that nothing needs clearing
	blocks   []blockValues
	phis     []ir.Value // made since Reset
	filled   int        // how many of them have their operands
	path     []ir.Block
	skips    skips
	trivial  edit.TrivialPhis
}

type blockValues struct {
	variable     uint64
	start, final ir.Value
}

// Reset prepares for variables of f. Blocks and edges may still change between variables.
func (b *Builder) Reset(f *ir.Func) {
	b.f, b.phis, b.filled, b.skips.dom = f, b.phis[:0], 0, nil
}

// UseDominators lets searches leap over regions without a definition, in
// logarithmic time. No edge may change from now until the next Reset.
func (b *Builder) UseDominators(analyses *analysis.Cache) {
	b.skips.compute(b.f, analyses.Dominators(b.f), analyses.Loops(b.f))
}

// Begin starts a variable of type t, which is undef where no definition reaches.
func (b *Builder) Begin(t ir.Type) {
	b.typ = t
	b.variable++
	b.blocks = scratch.Extend(b.blocks, b.f.NumBlocks())
	b.skips.definitions = b.skips.definitions[:0]
}

func (b *Builder) at(block ir.Block) *blockValues {
	values := &b.blocks[block]
	if values.variable != b.variable {
		*values = blockValues{variable: b.variable}
	}
	return values
}

// Define says that the variable holds v at the end of a block.
func (b *Builder) Define(block ir.Block, v ir.Value) {
	b.at(block).final = v
	b.skips.define(block)
}

// AtEnd returns the value of the variable at the end of a block.
func (b *Builder) AtEnd(block ir.Block) ir.Value {
	if v := b.at(block).final; v != 0 {
		return v
	}
	return b.AtStart(block)
}

// AtStart returns the value of the variable on entry to a block. It may be a
// phi that [Builder.Finish] replaces, so make it an operand before then.
func (b *Builder) AtStart(block ir.Block) ir.Value {
	f, v := b.f, b.search(block)
	for ; b.filled < len(b.phis); b.filled++ {
		phi := b.phis[b.filled]
		for i, e := range f.Preds(f.BlockOf(phi)) {
			operand := b.at(e.Block).final
			if operand == 0 {
				operand = b.search(e.Block)
			}
			f.SetArg(phi, i, operand)
		}
	}
	return v
}

// search walks back to a definition or a join, and notes the answer in each block on the way.
func (b *Builder) search(block ir.Block) ir.Value {
	path, v := b.path[:0], b.at(block).start
	for v == 0 {
		path = append(path, block)
		// Only an unreachable cycle can come back here and see this.
		b.at(block).start = b.f.Undef(b.typ)
		switch earlier, preds := b.skips.from(block), b.f.Preds(block); {
		case earlier != 0 || len(preds) == 1:
			if block = earlier; block == 0 {
				block = preds[0].Block
			}
			if v = b.at(block).final; v == 0 {
				v = b.at(block).start
			}
		case len(preds) == 0:
			v = b.f.Undef(b.typ)
		default:
			v = b.f.NewPhi(block, b.typ)
			b.phis = append(b.phis, v)
		}
	}
	for _, passed := range path {
		b.at(passed).start = v
	}
	b.path = path
	return v
}

// Finish drops the new phis that merge only one value, and returns how many stay.
func (b *Builder) Finish() (phis int) {
	b.trivial.Remove(b.f, b.phis)
	for _, phi := range b.phis {
		if b.f.Op(phi) == ir.OpPhi {
			phis++
		}
	}
	b.phis, b.filled = b.phis[:0], 0
	return phis
}
