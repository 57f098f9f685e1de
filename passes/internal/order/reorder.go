// Package order holds the passes that change where and in what order values
// are computed, and leave the control flow as it is.
package order

import (
	"github.com/optbench/optbench/internal/reuse"
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/internal/scratch"
	"github.com/optbench/optbench/passes/pass"
)

const movedInst pass.Rewrite = 0

// Reorder lays each block out afresh. Instructions with effects keep their
// order, and each comes right after those of its operands that have not come
// yet. A load waits too, but only until the next instruction that may write.
var Reorder = pass.Info{
	Name:     "reorder",
	Summary:  "Move definitions next to their uses within a block, as effects allow",
	Rewrites: []string{movedInst: "move"},
	New:      func() pass.Pass { return new(scheduler) },
}

type scheduler struct {
	*pass.Context
	waiting []bool // by value: met in this block, and not yet placed
	values  []ir.Value
	loads   []ir.Value
	stack   scratch.Stack[visit]
	cursor  ir.Value // the first instruction that is not yet placed
}

// A visit is an instruction, and how many of its operands have been seen to.
type visit struct {
	value ir.Value
	next  int
}

func (p *scheduler) Run(c *pass.Context) {
	p.Context, p.waiting = c, reuse.Zeroed(p.waiting, c.Func.NumValues())
	for b := range c.Func.Blocks() {
		p.schedule(b)
	}
}

func (p *scheduler) schedule(b ir.Block) {
	f := p.Func
	p.cursor, p.values, p.loads = f.FirstNonPhi(b), p.values[:0], p.loads[:0]
	for v := p.cursor; v != 0; {
		next := f.Next(v)
		switch op := f.Op(v); {
		case op.IsTerminator(), f.Has(v, ir.MustTail):
			p.finish(v)
			return
		case op.IsPure():
			p.waiting[v], p.values = true, append(p.values, v)
		case op == ir.OpLoad && !f.IsOrdered(v):
			p.waiting[v], p.values, p.loads = true, append(p.values, v), append(p.loads, v)
		default:
			if f.MayWrite(v) {
				p.placeAll(p.loads)
				p.loads = p.loads[:0]
			}
			p.place(v)
		}
		v = next
	}
}

// finish places what only other blocks use, and then what the end of the block needs.
func (p *scheduler) finish(end ir.Value) {
	f := p.Func
	for _, v := range p.values {
		if p.waiting[v] && !usedWithin(f, v) {
			p.place(v)
		}
	}
	for _, arg := range f.Args(end) {
		if p.waiting[arg] {
			p.place(arg)
		}
	}
	p.placeAll(p.values)
}

func usedWithin(f *ir.Func, v ir.Value) bool {
	for user := range f.Users(v) {
		if f.BlockOf(user) == f.BlockOf(v) && f.Op(user) != ir.OpPhi {
			return true
		}
	}
	return false
}

func (p *scheduler) placeAll(values []ir.Value) {
	for _, v := range values {
		if p.waiting[v] {
			p.place(v)
		}
	}
}

// place puts root at the cursor, after its waiting operands and theirs.
func (p *scheduler) place(root ir.Value) {
	f := p.Func
	p.waiting[root] = false
	for p.stack.Push(visit{value: root}); len(p.stack) > 0; {
		top := &p.stack[len(p.stack)-1]
		if top.next < f.NumArgs(top.value) {
			arg := f.Arg(top.value, top.next)
			if top.next++; p.waiting[arg] {
				p.waiting[arg] = false
				p.stack.Push(visit{value: arg})
			}
		} else if v := p.stack.Pop().value; v == p.cursor {
			p.cursor = f.Next(v)
		} else {
			f.InsertBefore(v, p.cursor)
			p.Count(movedInst)
		}
	}
}
