package ssa

import (
	"github.com/optbench/optbench/internal/reuse"
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/edit"
	"github.com/optbench/optbench/passes/fold"
	"github.com/optbench/optbench/passes/internal/scratch"
	"github.com/optbench/optbench/passes/pass"
)

const (
	constantValue pass.Rewrite = iota
	constantPhi
	decidedBranch
	decidedSwitch
	neverRun
)

// SCCP is Wegman and Zadeck's sparse conditional constant propagation. It
// starts from the hope that no block runs and every value is constant, and
// gives up only as much as the code forces. So it finds constants that go
// round loops, and those that only hold because a branch is never taken.
var SCCP = pass.Info{
	Name:    "sccp",
	Summary: "Propagate constants along the edges that can be taken, and remove the other edges",
	Rewrites: []string{
		constantValue: "constant", constantPhi: "constant-phi", decidedBranch: "branch",
		decidedSwitch: "switch", neverRun: "dead-block",
	},
	New: func() pass.Pass { return new(sccp) },
}

// What is known of a value only moves down this list: unseen, poison, undef,
// one other constant, varying. Those in between are the constant itself.
const (
	unseen  ir.Value = 0
	varying ir.Value = 1<<32 - 1
)

type sccp struct {
	f       *ir.Func
	known   []ir.Value // by instruction
	blocks  []sccpBlock
	taken   []bool // by edge into a block, from its firstEdge
	lowered scratch.Stack[ir.Value]
	reached scratch.Stack[ir.Block]
	args    []ir.Value
}

type sccpBlock struct {
	firstEdge        int32
	reached, visited bool
}

func (p *sccp) Run(c *pass.Context) {
	p.reset(c.Func)
	for len(p.reached) > 0 || len(p.lowered) > 0 {
		if len(p.lowered) > 0 {
			p.revisitUsers(p.lowered.Pop())
			continue
		}
		b := p.reached.Pop()
		p.blocks[b].visited = true
		for v := p.f.FirstNonPhi(b); v != 0; v = p.f.Next(v) {
			p.visit(v)
		}
	}
	p.rewrite(c)
}

func (p *sccp) reset(f *ir.Func) {
	p.f, p.known, p.blocks = f, reuse.Zeroed(p.known, f.NumValues()), reuse.Zeroed(p.blocks, f.NumBlocks())
	edges := 0
	for b := range f.Blocks() {
		p.blocks[b].firstEdge = int32(edges)
		edges += len(f.Preds(b))
	}
	p.taken = reuse.Zeroed(p.taken, edges)
	p.blocks[f.Entry()].reached = true
	p.reached.Push(f.Entry())
}

func (p *sccp) valueOf(v ir.Value) ir.Value {
	switch op := p.f.Op(v); {
	case op.IsInst():
		return p.known[v]
	case op == ir.OpParam:
		return varying
	}
	return v
}

// lower moves v down to the meet of what it was and c.
func (p *sccp) lower(v, c ir.Value) {
	f, old := p.f, p.known[v]
	switch {
	case c == old || c == unseen || old == varying:
		return
	case old == unseen || c == varying || f.Op(old) == ir.OpPoison:
	case f.Op(c).IsUndefined():
		return
	case f.Op(old) != ir.OpUndef:
		c = varying
	}
	p.known[v] = c
	if old != unseen { // the first time, its users are yet to be visited
		p.lowered.Push(v)
	}
}

func (p *sccp) revisitUsers(v ir.Value) {
	f := p.f
	for u := range f.Uses(v) {
		user := f.User(u)
		switch b := p.blocks[f.BlockOf(user)]; {
		case f.Op(user) != ir.OpPhi:
			if b.visited {
				p.visit(user)
			}
		case p.taken[int(b.firstEdge)+f.UseIndex(u)]:
			p.lower(user, p.known[v])
		}
	}
}

func (p *sccp) visit(v ir.Value) {
	f := p.f
	if f.Type(v) != ir.Void && p.known[v] != varying {
		p.lower(v, p.evaluate(v))
	}
	if !f.Op(v).IsTerminator() {
		return
	}
	b := f.BlockOf(v)
	if only := p.onlySucc(b); only >= 0 {
		p.take(f.Succs(b)[only])
		return
	}
	for _, e := range f.Succs(b) {
		p.take(e)
	}
}

// onlySucc returns the one edge out of b that can be taken, or -1.
func (p *sccp) onlySucc(b ir.Block) int {
	f := p.f
	term := f.Last(b)
	if op := f.Op(term); op != ir.OpCondBr && op != ir.OpSwitch {
		return -1
	}
	c := p.valueOf(f.Arg(term, 0))
	if c == varying {
		return -1
	}
	return edit.TakenSucc(f, b, c)
}

// take meets one operand into each phi, so that a phi costs no more than its operands.
func (p *sccp) take(e ir.Edge) {
	b := &p.blocks[e.Block]
	if p.taken[b.firstEdge+e.Index] {
		return
	}
	p.taken[b.firstEdge+e.Index] = true
	for phi := range p.f.Phis(e.Block) {
		p.lower(phi, p.valueOf(p.f.Arg(phi, int(e.Index))))
	}
	if !b.reached {
		b.reached = true
		p.reached.Push(e.Block)
	}
}

func (p *sccp) evaluate(v ir.Value) ir.Value {
	f := p.f
	if f.Op(v) == ir.OpSelect {
		if c := p.valueOf(f.Arg(v, 0)); c != varying && f.Op(c) == ir.OpInt {
			return p.valueOf(f.Arg(v, 2-int(f.Bits(c))))
		}
	}
	p.args = p.args[:0]
	for _, arg := range f.Args(v) {
		c := p.valueOf(arg)
		if c == varying {
			return p.absorbed(v)
		}
		p.args = append(p.args, c)
	}
	if c := fold.Inst(f, v, p.args); c != 0 {
		return c
	}
	return varying
}

// absorbed returns the operand that decides v whatever the other is, as in x & 0, or varying.
func (p *sccp) absorbed(v ir.Value) ir.Value {
	f, absorbing := p.f, int64(0)
	switch f.Op(v) {
	case ir.OpOr:
		absorbing = -1
	case ir.OpAnd, ir.OpMul:
	default:
		return varying
	}
	for _, arg := range f.Args(v) {
		if c := p.valueOf(arg); c != varying && f.IsInt(c, absorbing) {
			return c
		}
	}
	return varying
}

func (p *sccp) rewrite(c *pass.Context) {
	f, someDead := p.f, false
	for b := range f.Blocks() {
		if !p.blocks[b].reached {
			someDead = true
			continue
		}
		if only := p.onlySucc(b); only >= 0 {
			c.Count(pick(f.Op(f.Last(b)) == ir.OpSwitch, decidedSwitch, decidedBranch))
			f.KeepOnlySucc(b, only)
			someDead = true
		}
	}
	for v, constant := range p.known {
		if v := ir.Value(v); constant != unseen && constant != varying {
			c.Count(pick(f.Op(v) == ir.OpPhi, constantPhi, constantValue))
			f.Replace(v, constant)
		}
	}
	if someDead {
		c.Add(neverRun, pass.Shared[edit.Sweeper](c).RemoveUnreachable(f))
	}
}

func pick(first bool, a, b pass.Rewrite) pass.Rewrite {
	if first {
		return a
	}
	return b
}
