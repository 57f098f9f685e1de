package memory

import (
	"github.com/optbench/optbench/internal/reuse"
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
	"github.com/optbench/optbench/passes/edit"
	"github.com/optbench/optbench/passes/internal/scratch"
	"github.com/optbench/optbench/passes/pass"
)

const (
	forwardedStore pass.Rewrite = iota
	forwardedLoad
	forwardedFill
	forwardedConstant
	freshContents
	mergedLoads
	movedLoad
	unchangingStore
	overwrittenStore
	forwardedCopy
	copiedFill
	needlessCopy
)

// MemoryOpt removes the accesses that repeat what is known already.
//
// A walk of the dominator tree keeps, for each address, the accesses that
// showed what it holds (facts.go). A load or store is redundant if memory SSA
// finds no write between such a fact and itself. The loads that remain then
// search every path backwards, for a value on each (paths.go).
var MemoryOpt = pass.Info{
	Name:    "memory-opt",
	Summary: "Forward stores and loads to loads, and drop stores that change nothing or are overwritten",
	Rewrites: []string{
		forwardedStore: "forward-store", forwardedLoad: "forward-load", forwardedFill: "forward-fill",
		forwardedConstant: "forward-constant", freshContents: "fresh-contents", mergedLoads: "merge-paths",
		movedLoad: "move-load", unchangingStore: "same-value", overwrittenStore: "overwritten",
		forwardedCopy: "forward-copy", copiedFill: "copy-of-fill", needlessCopy: "needless-copy",
	},
	New: func() pass.Pass { return new(memoryOpt) },
}

const (
	// maxVersions is how many writes and joins one access looks across.
	maxVersions = 100
	// maxOverwriteDistance is how many instructions may stand between a store and the one that overwrites it.
	maxOverwriteDistance = 32
)

type memoryOpt struct {
	*pass.Context
	dom     *analysis.Dominators
	aliases *analysis.Aliases
	memory  analysis.MemorySSA
	facts   facts
	paths   paths

	remaining   []openLoad
	blockWrites bool       // whether the function has any
	replacedBy  []ir.Value // by load
	leftovers   []ir.Value // operands of what was erased
}

// An openLoad is one that no dominating fact answered.
type openLoad struct {
	analysis.Location
	fact factID
}

func (p *memoryOpt) Run(c *pass.Context) {
	f := c.Func
	p.Context, p.dom, p.aliases = c, c.Dominators(), c.Aliases()
	p.memory.Build(p.aliases)
	p.facts.reset(f)
	p.remaining, p.leftovers, p.blockWrites = p.remaining[:0], p.leftovers[:0], false
	p.replacedBy = reuse.Zeroed(p.replacedBy, f.NumValues())
	for _, b := range p.dom.TreeOrder() {
		p.visitBlock(b)
	}
	p.paths.reset(f)
	for i := range p.remaining {
		p.searchPaths(&p.remaining[i])
	}
	sweeper := pass.Shared[edit.Sweeper](c)
	for _, v := range p.leftovers {
		sweeper.EraseIfDead(f, v)
	}
}

func (p *memoryOpt) visitBlock(b ir.Block) {
	f, now := p.Func, p.memory.AtStart(b)
	for v := range f.Insts(b) {
		op, before := f.Op(v), now
		if op.IsPure() {
			continue
		}
		now = p.memory.After(v, before)
		switch {
		case f.IsOrdered(v):
		case op == ir.OpLoad:
			p.visitLoad(v, now)
		case op == ir.OpStore:
			p.visitStore(v, before, now)
		case isBlockOp(f, v):
			if p.blockWrites = true; isCopy(f, v) {
				p.visitCopy(v, before, now)
			}
		}
	}
}

func (p *memoryOpt) visitLoad(load ir.Value, now analysis.Version) {
	f, l := p.Func, p.aliases.Accessed(load)
	if l.Size <= 0 {
		return
	}
	b, history := f.BlockOf(load), p.facts.of(l.Address)
	known := p.dominating(history, b, &l, f.Type(load))
	if known == nil || !p.stillHolds(known, load, &l, now) {
		p.remaining = append(p.remaining, openLoad{l, p.record(history, load, &l, now)})
		return
	}
	source := p.contents(known)
	// The same fact, as of now, shortens the walk of the next load.
	p.record(history, load, &l, now)
	p.replaceLoad(load, p.valueFrom(source, f.Before(load), load), source.rewrite)
}

func (p *memoryOpt) visitStore(store ir.Value, before, after analysis.Version) {
	f, l := p.Func, p.aliases.Accessed(store)
	if l.Size <= 0 {
		return
	}
	x, history := f.Arg(store, 0), p.facts.of(l.Address)
	known := p.dominating(history, f.BlockOf(store), &l, f.Type(x))
	if known != nil && p.contents(known).value == x && known.offset == 0 && p.stillHolds(known, store, &l, before) ||
		f.Op(x) == ir.OpPoison || p.fillsWithSame(&l, x, before) {
		p.erase(store, unchangingStore)
		return
	}
	if known != nil && f.Op(known.inst) == ir.OpStore && known.size == l.Size && p.isUnseenUntil(known.inst, store) {
		p.erase(known.inst, overwrittenStore)
	}
	p.record(history, store, &l, after)
}

// stillHolds reports whether a fact is true of the location of an access. A
// store of the same value does no harm if it overlaps wholly or not at all.
func (p *memoryOpt) stillHolds(known *fact, access ir.Value, l *analysis.Location, now analysis.Version) bool {
	f := p.Func
	return p.memory.Unchanged(l, known.version, now, maxVersions, func(write ir.Value) bool {
		return f.Op(write) == ir.OpStore && !f.IsOrdered(write) && f.Arg(write, 0) == p.contents(known).value &&
			known.size == l.Size && min(accessed(f, write).align, accessed(f, access).align) >= uint64(l.Size)
	})
}

// isUnseenUntil reports whether nothing can look at what a store wrote before a later instruction of its block.
func (p *memoryOpt) isUnseenUntil(store, later ir.Value) bool {
	f := p.Func
	if f.BlockOf(store) != f.BlockOf(later) {
		return false
	}
	l, v := p.aliases.Accessed(store), f.Next(store)
	for i := 0; i < maxOverwriteDistance && v != later; i++ {
		if p.aliases.MayRead(v, &l) || p.aliases.MayExpose(v, &l) {
			break
		}
		v = f.Next(v)
	}
	return v == later
}

func (p *memoryOpt) replaceLoad(load, with ir.Value, why pass.Rewrite) {
	p.replacedBy = scratch.Extend(p.replacedBy, int(load)+1)
	p.replacedBy[load] = with
	p.Func.ReplaceUses(load, with)
	p.erase(load, why)
}

// erase leaves the operands for the end of the run, since facts may name them.
func (p *memoryOpt) erase(v ir.Value, why pass.Rewrite) {
	p.leftovers = append(p.leftovers, p.Func.Args(v)...)
	p.Func.Erase(v)
	p.Count(why)
}
