package branch

import (
	"math/bits"
	"slices"

	"github.com/optbench/optbench/internal/reuse"
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/edit"
	"github.com/optbench/optbench/passes/internal/scratch"
	"github.com/optbench/optbench/passes/pass"
)

const (
	mergedBlock pass.Rewrite = iota
	mergedExit
	mergedPad
)

// MergeBlocks numbers blocks as gvn numbers values. It goes from the last to
// the first, since two blocks are alike only once their successors are one.
var MergeBlocks = pass.Info{
	Name:     "merge-blocks",
	Summary:  "Keep one of several blocks that do the same and go to the same place",
	Rewrites: []string{mergedBlock: "same-block", mergedExit: "same-exit", mergedPad: "same-landing-pad"},
	New:      func() pass.Pass { return new(blockMerger) },
}

const (
	maxMergedBlock = 32 // the instructions of a block that is compared
	maxProbes      = 8  // the blocks that it is compared with
)

type blockMerger struct {
	f      *ir.Func
	table  []hashedBlock
	listed []bool   // by block: it is in the table
	place  []uint32 // by value: its position in its block
}

type hashedBlock struct {
	hash  uint32
	block ir.Block
}

func (p *blockMerger) Run(c *pass.Context) {
	f, order := c.Func, reachable(c)
	if len(order) < 3 {
		return
	}
	p.f, p.place, p.table = f, scratch.Extend(p.place, f.NumValues()), reuse.Zeroed(p.table, 2<<bits.Len(uint(len(order))))
	p.listed = reuse.Zeroed(p.listed, f.NumBlocks())
	for _, b := range slices.Backward(order[1:]) {
		if !p.isCandidate(b) {
			continue
		}
		twin := p.findOrAdd(b)
		switch {
		case twin == 0:
			continue
		case f.IsPadBlock(b):
			c.Count(mergedPad)
		case len(f.Succs(b)) == 0:
			c.Count(mergedExit)
		default:
			c.Count(mergedBlock)
		}
		p.replace(b, twin)
	}
}

// isCandidate reports whether b is small, has no phis, and passes its values
// on only to the phis of its successors. It numbers the instructions of b.
func (p *blockMerger) isCandidate(b ir.Block) bool {
	f := p.f
	// No other block leads to such a successor, and no merger will change that.
	alone := func(e ir.Edge) bool { return len(f.Preds(e.Block)) == 1 && !p.listed[e.Block] }
	if f.Op(f.First(b)) == ir.OpPhi || f.AddressTaken(b) || slices.ContainsFunc(f.Succs(b), alone) {
		return false
	}
	var position uint32
	for v := range f.Insts(b) {
		if position++; position > maxMergedBlock {
			return false
		}
		p.place[v] = position
	}
	return true
}

// name returns a number for an operand that is the same in blocks that are alike.
func (p *blockMerger) name(v ir.Value, b ir.Block) uint64 {
	if p.f.BlockOf(v) == b {
		return uint64(p.place[v]) << 32
	}
	return uint64(v)
}

func (p *blockMerger) hash(b ir.Block) uint32 {
	f, h := p.f, uint64(0)
	add := func(n uint64) { h = (bits.RotateLeft64(h, 23) ^ n) * goldenRatio }
	for v := range f.Insts(b) {
		add(uint64(f.Op(v)))
		for _, arg := range f.Args(v) {
			add(p.name(arg, b))
		}
	}
	for _, e := range f.Succs(b) {
		add(uint64(e.Block))
		for phi := range f.Phis(e.Block) {
			add(p.name(incoming(f, phi, e), b))
		}
	}
	return uint32(h >> 32)
}

// findOrAdd returns a block that can stand for b, or enters b in the table and returns 0.
func (p *blockMerger) findOrAdd(b ir.Block) ir.Block {
	hash := p.hash(b)
	for i := range uint32(maxProbes) {
		entry := &p.table[(hash+i)&uint32(len(p.table)-1)]
		if entry.block == 0 {
			*entry, p.listed[b] = hashedBlock{hash, b}, true
			break
		}
		if entry.hash == hash && p.alike(b, entry.block) && p.isReplaceable(b) {
			return entry.block
		}
	}
	return 0
}

func (p *blockMerger) alike(b, c ir.Block) bool {
	f := p.f
	same := func(x, y ir.Value) bool { return p.name(x, b) == p.name(y, c) }
	for v, w := f.First(b), f.First(c); v != 0; v, w = f.Next(v), f.Next(w) {
		if !sameOperation(f, v, w) || !slices.EqualFunc(f.Args(v), f.Args(w), same) || f.IsPinned(v) || p.escapes(v) || p.escapes(w) {
			return false
		}
	}
	return slices.EqualFunc(f.Succs(b), f.Succs(c), func(x, y ir.Edge) bool {
		if x.Block != y.Block {
			return false
		}
		for phi := range f.Phis(x.Block) {
			if !same(incoming(f, phi, x), incoming(f, phi, y)) {
				return false
			}
		}
		return true
	})
}

func (p *blockMerger) escapes(v ir.Value) bool {
	for u := range p.f.Uses(v) {
		if p.f.UseBlock(u) != p.f.BlockOf(v) {
			return true
		}
	}
	return false
}

func (p *blockMerger) isReplaceable(b ir.Block) bool {
	return !slices.ContainsFunc(p.f.Preds(b), func(e ir.Edge) bool { return !edit.CanRedirect(p.f, e.Block) })
}

func (p *blockMerger) replace(b, twin ir.Block) {
	f := p.f
	for v, w := f.First(b), f.First(twin); v != 0; v, w = f.Next(v), f.Next(w) {
		f.Intersect(w, v)
	}
	for _, e := range slices.Backward(f.Preds(b)) {
		f.RedirectEdge(e.Block, int(e.Index), twin)
	}
	f.EraseBlock(b)
}
