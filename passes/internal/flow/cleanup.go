package flow

import (
	"slices"

	"github.com/optbench/optbench/internal/reuse"
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/edit"
	"github.com/optbench/optbench/passes/internal/scratch"
	"github.com/optbench/optbench/passes/pass"
)

const (
	cleanupPhi pass.Rewrite = iota
	cleanupInstruction
	cleanupDeadBlock
	cleanupEmptyBlock
	cleanupConstantBranch
	cleanupNeedlessBranch
	cleanupImpossibleEdge
	cleanupFuse
)

const keepPreheaders = 0

// Cleanup tidies up after other passes. Dead code leaves empty blocks, without
// those a branch may have nothing left to decide, and then its condition is
// dead: so it removes all three together.
var Cleanup = pass.Info{
	Name:    "cleanup",
	Summary: "Remove needless phis, dead code, empty blocks and branches that decide nothing, then join chains",
	Options: []pass.Option{keepPreheaders: {Name: "keep-preheaders", Summary: "Spare an empty block that enters a loop", Max: 1}},
	Rewrites: []string{
		cleanupPhi: "web-phi", cleanupInstruction: "dead-instruction", cleanupDeadBlock: "dead-block",
		cleanupEmptyBlock: "empty-block", cleanupConstantBranch: "constant-branch",
		cleanupNeedlessBranch: "needless-branch", cleanupImpossibleEdge: "impossible-edge", cleanupFuse: "fuse",
	},
	New: func() pass.Pass { return new(cleanup) },
}

// maxCleanupRounds bounds the search for a fixed point. One round follows a
// cascade up the function to its end, so a second seldom finds anything.
const maxCleanupRounds = 8

type cleanup struct {
	*pass.Context
	sweeper    *edit.Sweeper
	targets    scratch.Stack[ir.Block]
	candidates scratch.Stack[ir.Block]
	blocks     []cleanupBlock
	visit      uint32 // counts the targets taken up
	jumped     bool   // a branch became a jump in this round, so more blocks may be empty
	values     []ir.Value
}

type cleanupBlock struct {
	visit     uint32 // the block leads to the current target if this is current,
	edge      int32  // and this is which successor that is
	listed    bool   // it has been a target in this round
	preheader bool
}

func (p *cleanup) Run(c *pass.Context) {
	f := c.Func
	p.Context, p.sweeper = c, pass.Shared[edit.Sweeper](c)
	p.foldBranches()
	c.Add(cleanupDeadBlock, p.sweeper.RemoveUnreachable(f))
	phis := pass.Shared[edit.PhiWebs](c).Remove(f)
	c.Add(cleanupPhi, phis)
	c.Add(cleanupInstruction, p.sweeper.Sweep(f))
	for round := range maxCleanupRounds {
		edits := f.Edits()
		p.jumped = false
		p.removeEmptyBlocks()
		if (round == 0 && phis > 0 || f.Edits() != edits) && p.foldBranches() {
			c.Add(cleanupDeadBlock, p.sweeper.RemoveUnreachable(f))
		} else if !p.jumped {
			break
		}
	}
	c.Add(cleanupFuse, edit.FuseChains(f))
}

// foldBranches turns branches with one possible outcome into jumps, and reports whether there were any.
func (p *cleanup) foldBranches() bool {
	f, edits := p.Func, p.Func.Edits()
	for b := range f.Blocks() {
		if op := f.Op(f.Last(b)); op != ir.OpCondBr && op != ir.OpSwitch {
			continue
		}
		if taken := edit.TakenSucc(f, b, f.Arg(f.Last(b), 0)); taken >= 0 {
			p.jump(b, taken, cleanupConstantBranch)
		} else if !slices.ContainsFunc(f.Succs(b), func(e ir.Edge) bool { return e.Block != f.Succ(b, 0) }) {
			p.jump(b, 0, cleanupNeedlessBranch)
		} else {
			p.dropImpossibleEdges(b)
		}
	}
	return f.Edits() != edits
}

// dropImpossibleEdges removes the edges from b to blocks that hold only unreachable.
// A switch keeps such a default, which tells that the cases are all there is.
func (p *cleanup) dropImpossibleEdges(b ir.Block) {
	f := p.Func
	impossible := func(i int) bool { return f.Op(f.First(f.Succ(b, i))) == ir.OpUnreachable }
	for i := len(f.Succs(b)) - 1; i > 0 && len(f.Succs(b)) > 2; i-- {
		if impossible(i) {
			f.RemoveEdge(b, i)
			p.Count(cleanupImpossibleEdge)
		}
	}
	if len(f.Succs(b)) == 2 && impossible(0) {
		p.jump(b, 1, cleanupImpossibleEdge)
	} else if len(f.Succs(b)) == 2 && impossible(1) {
		p.jump(b, 0, cleanupImpossibleEdge)
	}
}

// jump makes b go to its successor i alone, and removes what only the branch needed.
func (p *cleanup) jump(b ir.Block, i int, why pass.Rewrite) {
	f := p.Func
	condition := f.Arg(f.Last(b), 0)
	f.KeepOnlySucc(b, i)
	p.jumped = true
	p.Count(why)
	p.Add(cleanupInstruction, p.sweeper.EraseIfDead(f, condition))
}

// removeEmptyBlocks lets each block with work in it absorb the empty ones that
// lead to it, last block first. So an edge moves once however long the chain,
// and an empty endless loop, which leads to no such block, is spared.
func (p *cleanup) removeEmptyBlocks() {
	f := p.Func
	p.blocks, p.visit = reuse.Zeroed(p.blocks, f.NumBlocks()), 0
	for b := range f.Blocks() {
		if !p.isEmpty(b) {
			p.targets.Push(b)
		} else if p.Option(keepPreheaders) != 0 {
			succ, loops := f.Succ(b, 0), p.Loops()
			p.blocks[b].preheader = loops.IsHeader(succ) && !loops.Contains(succ, b)
		}
	}
	for len(p.targets) > 0 {
		if target := p.targets.Pop(); f.HasBlock(target) && !p.blocks[target].listed {
			p.blocks[target].listed = true
			p.absorbInto(target)
		}
	}
}

// isEmpty reports whether b holds only phis and a jump. A landing pad never does.
func (p *cleanup) isEmpty(b ir.Block) bool {
	f := p.Func
	last := f.Last(b)
	return f.Op(last) == ir.OpBr && (f.Prev(last) == 0 || f.Op(f.Prev(last)) == ir.OpPhi)
}

func (p *cleanup) absorbInto(target ir.Block) {
	f := p.Func
	p.visit++
	for _, e := range f.Preds(target) {
		p.noteEdge(e)
	}
	for len(p.candidates) > 0 {
		switch b := p.candidates.Pop(); {
		case !f.HasBlock(b) || b == target:
		case p.canBypass(b, target):
			p.bypass(b, target)
		default:
			p.targets.Push(b)
		}
	}
}

// noteEdge records an edge into the current target.
func (p *cleanup) noteEdge(e ir.Edge) {
	p.blocks[e.Block].visit, p.blocks[e.Block].edge = p.visit, e.Index
	if p.isEmpty(e.Block) {
		p.candidates.Push(e.Block)
	}
}

func (p *cleanup) canBypass(b, target ir.Block) bool {
	f := p.Func
	if b == f.Entry() || f.AddressTaken(b) || p.blocks[b].preheader {
		return false
	}
	// The phis of b move on, so only those of the target may use them.
	for phi := range f.Phis(b) {
		for u := range f.Uses(phi) {
			if user := f.User(u); f.Op(user) != ir.OpPhi || f.BlockOf(user) != target || f.UseBlock(u) != b {
				return false
			}
		}
	}
	for i, e := range f.Preds(b) {
		if op := f.Op(f.Last(e.Block)); op == ir.OpIndirectBr || op == ir.OpCallBr {
			return false
		}
		if pred := p.blocks[e.Block]; pred.visit == p.visit && !p.bringsSame(b, i, f.Succs(e.Block)[pred.edge]) {
			return false
		}
	}
	return true
}

// bringsSame reports whether coming through b, by its edge i, gives the
// target's phis what the direct edge does. If not, the triangle must stay.
func (p *cleanup) bringsSame(b ir.Block, i int, direct ir.Edge) bool {
	for phi := range p.Func.Phis(direct.Block) {
		if p.Func.Arg(phi, int(direct.Index)) != p.through(phi, b, i) {
			return false
		}
	}
	return true
}

// through returns what a phi of the successor of b gets when control enters b by its edge i.
func (p *cleanup) through(phi ir.Value, b ir.Block, i int) ir.Value {
	f := p.Func
	v := f.Arg(phi, int(f.Succs(b)[0].Index))
	if f.BlockOf(v) == b {
		return f.Arg(v, i)
	}
	return v
}

// bypass sends the predecessors of b straight to the target, and erases b.
func (p *cleanup) bypass(b, target ir.Block) {
	f := p.Func
	loop := f.Attachment(f.Last(b), "llvm.loop")
	for i := len(f.Preds(b)) - 1; i >= 0; i-- {
		e := f.Preds(b)[i]
		p.values = p.values[:0]
		for phi := range f.Phis(target) {
			p.values = append(p.values, p.through(phi, b, i))
		}
		operand, values := f.RedirectEdge(e.Block, int(e.Index), target), p.values
		for phi := range f.Phis(target) {
			f.SetArg(phi, operand, values[0])
			values = values[1:]
		}
		if term := f.Last(e.Block); loop != 0 && f.Attachment(term, "llvm.loop") == 0 {
			f.SetAttachment(term, "llvm.loop", loop)
		}
		if f.Op(f.Last(e.Block)) == ir.OpCondBr && f.Succ(e.Block, 0) == f.Succ(e.Block, 1) {
			p.jump(e.Block, 0, cleanupNeedlessBranch)
			e.Index = 0
		}
		p.noteEdge(e)
	}
	f.EraseBlock(b)
	p.Count(cleanupEmptyBlock)
}
