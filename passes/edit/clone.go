package edit

import (
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/fold"
	"github.com/optbench/optbench/passes/internal/scratch"
)

// A Cloner copies blocks, within a function or into another of the same module.
//
//	c.Reset(dst, src)
//	c.Set(parameter, argument)...
//	entry := c.Clone(blocks, after)
//
// It folds constants on the way, and leaves out the blocks that no copied edge then reaches.
// It gives the phis of the blocks outside their new operands, but changes no other use
// outside: see construct.Closer. The zero Cloner is ready.
type Cloner struct {
	dst, src *ir.Func
	stamp    uint64 // counts Resets, so that nothing needs clearing
	values   []valueImage
	blocks   []blockImage
	work     scratch.Stack[ir.Block]
	edges    []copiedEdge
	args     []ir.Value
}

type valueImage struct {
	stamp uint64
	image ir.Value
}

type blockImage struct {
	stamp uint64 // the block is among those to copy
	image ir.Block
}

// A copiedEdge has both edges as their sources see them.
type copiedEdge struct{ original, image ir.Edge }

// Reset prepares to copy from src into dst, in constant time.
func (c *Cloner) Reset(dst, src *ir.Func) {
	c.dst, c.src = dst, src
	c.stamp++
	c.values, c.blocks = scratch.Extend(c.values, src.NumValues()), scratch.Extend(c.blocks, src.NumBlocks())
}

// Set says what v is in the copy. An instruction that is set is not copied.
func (c *Cloner) Set(v, image ir.Value) { c.values[v] = valueImage{c.stamp, image} }

func (c *Cloner) isSet(v ir.Value) bool {
	return int(v) < len(c.values) && c.values[v].stamp == c.stamp
}

// Value returns what v is in the copy, or 0 if it is of another function and was not copied.
func (c *Cloner) Value(v ir.Value) ir.Value {
	switch {
	case c.isSet(v):
		return c.values[v].image
	case c.dst == c.src:
		return v
	case c.src.IsConst(v):
		c.Set(v, c.dst.CopyConst(c.src, v))
		return c.values[v].image
	}
	return 0
}

// Block returns the copy of b, or 0.
func (c *Cloner) Block(b ir.Block) ir.Block {
	if !c.holds(b) {
		return 0
	}
	return c.blocks[b].image
}

func (c *Cloner) holds(b ir.Block) bool {
	return int(b) < len(c.blocks) && c.blocks[b].stamp == c.stamp
}

// Clone copies blocks, the first of which dominates the others, and places the copies after a block of dst. It returns the
// copy of the first, for the caller to lead an edge to. [ir.Func.AddEdge] then gives its phis poison, for the caller to set.
func (c *Cloner) Clone(blocks []ir.Block, after ir.Block) ir.Block {
	return c.clone(blocks, after, false)
}

// Peel copies the blocks of a loop, or only the first few, for one more trip before it. The edge entry into
// the header goes to the copy instead, and the copy goes on to the header. Peel does the Reset itself.
func (c *Cloner) Peel(f *ir.Func, blocks []ir.Block, entry int) {
	c.Reset(f, f)
	from := f.Preds(blocks[0])[entry]
	for phi := range f.Phis(blocks[0]) {
		c.Set(phi, f.Arg(phi, entry))
	}
	f.RedirectEdge(from.Block, int(from.Index), c.clone(blocks, from.Block, true))
}

// clone copies a block only once an edge leads to it. By then all that dominate it have been copied.
func (c *Cloner) clone(blocks []ir.Block, after ir.Block, peeling bool) ir.Block {
	for _, b := range blocks {
		c.blocks[b] = blockImage{stamp: c.stamp}
	}
	c.edges = c.edges[:0]
	entry := c.reach(blocks[0])
	for len(c.work) > 0 {
		b := c.work.Pop()
		for v := range c.src.Insts(b) {
			c.copyInst(c.Block(b), v)
		}
		first, end := c.takenEdges(b)
		for _, e := range c.src.Succs(b)[first:end] {
			to := e.Block
			if c.holds(to) && (to != blocks[0] || !peeling) {
				to = c.reach(to)
			}
			c.edges = append(c.edges, copiedEdge{e, ir.Edge{Block: to, Index: int32(c.dst.AddEdge(c.Block(b), to))}})
		}
	}
	c.fillPhis()
	for _, b := range blocks {
		if image := c.Block(b); image != 0 {
			c.dst.MoveBlockAfter(image, after)
			after = image
		}
	}
	return entry
}

func (c *Cloner) reach(b ir.Block) ir.Block {
	if c.blocks[b].image == 0 {
		c.blocks[b].image = c.dst.ReserveBlock()
		c.work.Push(b)
	}
	return c.blocks[b].image
}

func (c *Cloner) copyInst(into ir.Block, v ir.Value) {
	if c.isSet(v) {
		return
	}
	c.args = c.args[:0]
	if c.src.Op(v) == ir.OpPhi {
		for range c.dst.Preds(into) {
			c.args = append(c.args, c.dst.Poison(c.src.Type(v)))
		}
	} else {
		for _, arg := range c.src.Args(v) {
			c.args = append(c.args, c.Value(arg))
		}
	}
	image := fold.Copy(c.dst, c.src, v, c.args)
	if image == 0 {
		image = c.dst.CopyInst(c.src, v, c.args...)
		c.dst.Append(into, image)
	}
	c.Set(v, image)
}

// takenEdges returns the successors of b that its copy may take, and makes that a jump if there is only one.
func (c *Cloner) takenEdges(b ir.Block) (first, end int) {
	f, image := c.dst, c.Block(b)
	if term := f.Last(image); f.Op(term) == ir.OpCondBr || f.Op(term) == ir.OpSwitch {
		if taken := TakenSucc(f, image, f.Arg(term, 0)); taken >= 0 {
			c.Set(c.src.Last(b), f.ReplaceTerminator(image, ir.OpBr))
			return taken, taken + 1
		}
	}
	return 0, len(c.src.Succs(b))
}

func (c *Cloner) fillPhis() {
	for _, e := range c.edges {
		outside := e.image.Block != c.Block(e.original.Block)
		for phi := range c.src.Phis(e.original.Block) {
			image := phi
			if !outside {
				image = c.Value(phi)
			}
			if c.dst.BlockOf(image) == e.image.Block { // or else it was set
				c.dst.SetArg(image, int(e.image.Index), c.Value(c.src.Arg(phi, int(e.original.Index))))
			}
		}
	}
}

// CanClone reports whether a second copy of b may stand in its function.
func CanClone(f *ir.Func, b ir.Block) bool {
	for v := range f.Insts(b) {
		// Accesses in two copies of one alias scope would promise something of each other.
		if f.IsPinned(v) || f.Intrinsic(v) == ir.ScopeDecl || f.Op(v) == ir.OpIndirectBr {
			return false
		}
	}
	return !f.AddressTaken(b)
}
