package memory

import (
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
	"github.com/optbench/optbench/passes/edit"
	"github.com/optbench/optbench/passes/internal/backward"
	"github.com/optbench/optbench/passes/pass"
)

const (
	deadStore pass.Rewrite = iota
	deadBlockOp
	unreadSlot
	constantSlot
	movedSlot
)

// DeadStore is liveness of memory. It cuts what the function writes into
// fields (fields.go), and works backwards: a write kills its fields, and
// whatever may read or expose one makes it live. A write to dead fields goes.
//
// A handler is a successor of each invoke in its region, so what it reads is
// live throughout. A call that may not come back, a check included, exposes
// all memory but the slots whose address has not escaped.
//
// Last, a slot that a copy fills may give way to the copy's source (elide.go).
var DeadStore = pass.Info{
	Name:    "dead-store",
	Summary: "Remove stores, fills and copies that nothing can read, across blocks",
	Rewrites: []string{
		deadStore: "dead-store", deadBlockOp: "dead-block-write", unreadSlot: "unread-slot",
		constantSlot: "constant-slot", movedSlot: "moved-slot",
	},
	New: func() pass.Pass { return new(deadStores) },
}

// maxQuestions is how many dead fields one instruction is compared with. It makes the others live.
const maxQuestions = 32

type deadStores struct {
	*pass.Context
	aliases        *analysis.Aliases
	fields         fields
	solver         backward.Solver
	leftovers      []ir.Value
	source, target slotLife
}

func (p *deadStores) Run(c *pass.Context) {
	f := c.Func
	p.Context, p.aliases, p.leftovers = c, c.Aliases(), p.leftovers[:0]
	if p.fields.find(f, p.aliases); len(p.fields.all) == 0 {
		return
	}
	p.solver.Solve(f, c.Dominators(), len(p.fields.all), p)
	sweeper := pass.Shared[edit.Sweeper](c)
	for _, v := range p.leftovers {
		sweeper.EraseIfDead(f, v)
	}
	for _, g := range p.fields.groups {
		p.eraseIfOnlyMarked(g.Object)
	}
	for _, w := range p.fields.writes {
		if isCopy(f, w.inst) {
			p.elideCopy(w.inst)
		}
	}
}

// Transfer implements [backward.Problem].
func (p *deadStores) Transfer(b ir.Block, live backward.Set, final bool) {
	f := p.Func
	if len(f.Succs(b)) == 0 && f.Op(f.Last(b)) != ir.OpUnreachable || unwindsToCaller(f, f.Last(b)) {
		p.leave(live)
	}
	for v := range f.InstsBackward(b) {
		if written := p.fields.writtenBy(v); written.first < written.end {
			if final && !live.HasAny(written.first, written.end) {
				p.erase(v)
				continue
			}
			live.Remove(written.first, written.end)
		}
		switch op := f.Op(v); {
		case op.IsPure():
		case f.IsLifetime(v):
			p.mark(v, live)
		case op == ir.OpLoad, op.IsCall(), f.MayRead(v):
			p.read(v, live)
		}
		// Above its definition, an address means that of an earlier trip round some loop.
		for g := range p.fields.groupsUsing(v) {
			live.Add(g.first, g.end)
		}
	}
}

func unwindsToCaller(f *ir.Func, terminator ir.Value) bool {
	return f.Op(terminator) == ir.OpCatchSwitch && !f.Has(terminator, ir.Unwinds)
}

// leave makes live all that outlasts the function.
func (p *deadStores) leave(live backward.Set) {
	for _, g := range p.fields.groups {
		if !g.diesAtExit {
			live.Add(g.first, g.end)
		}
	}
}

// mark kills a slot at the end of its life. Before the start nothing writes
// it, and calling it live there saves asking about it.
func (p *deadStores) mark(marker ir.Value, live backward.Set) {
	f, slot := p.Func, p.Func.LifetimeSlot(marker)
	for g := range p.fields.groupsUsing(slot) {
		if f.Intrinsic(marker) == ir.LifetimeStart {
			live.Add(g.first, g.end)
		} else if size, ok := slotSize(f, slot); f.Op(slot) == ir.OpAlloca && ok && marksAll(f, marker, size) {
			live.Remove(g.first, g.end)
		}
	}
}

// read makes live the fields that v may read or expose.
func (p *deadStores) read(v ir.Value, live backward.Set) {
	all, questions := p.fields.all, maxQuestions
	if p.Func.Intrinsic(v) == ir.ScopeDecl { // alias scopes promise nothing across it
		live.Add(0, len(all))
		return
	}
	if p.fields.private > 0 {
		p.readPrivate(v, live)
	}
	for i := live.NextMissing(p.fields.private, len(all)); i < len(all); i = live.NextMissing(i, len(all)) {
		g := &p.fields.groups[all[i].group]
		if questions--; questions < 0 {
			live.Add(i, len(all))
		} else if p.aliases.MayExpose(v, &g.Location) || p.aliases.MayRead(v, &g.Location) {
			p.readGroup(v, g, live)
		}
		i = g.end
	}
}

// readPrivate finds the groups from the operands, so that its cost does not grow with their number.
func (p *deadStores) readPrivate(v ir.Value, live backward.Set) {
	f := p.Func
	for _, arg := range f.Args(v) {
		if !f.Type(arg).IsPtr() || f.IsConst(arg) {
			continue
		}
		questions := maxQuestions
		for g := range p.fields.groupsUsing(p.aliases.At(arg, 0).Object) {
			if questions--; questions < 0 {
				live.Add(0, p.fields.private)
				return
			}
			if g.first < p.fields.private && live.NextMissing(g.first, g.end) < g.end && p.aliases.MayRead(v, &g.Location) {
				p.readGroup(v, g, live)
			}
		}
	}
}

// readGroup is read for a group that v may see some of.
func (p *deadStores) readGroup(v ir.Value, g *group, live backward.Set) {
	f := p.Func
	var read analysis.Location
	switch {
	case f.IsOrdered(v):
	case f.Op(v) == ir.OpLoad:
		read = p.aliases.Accessed(v)
	case isCopy(f, v):
		read = p.aliases.Source(v)
	}
	if _, known := g.Distance(read.Address); known && read.Size >= 0 {
		r := p.fields.overlapping(g, read.Offset, read.Offset+read.Size)
		live.Add(r.first, r.end)
		return
	}
	for i := g.first; i < g.end; i++ {
		if read.Base == 0 || g.end-g.first > maxQuestions {
			live.Add(g.first, g.end)
			return
		}
		if p.aliases.MayAlias(&read, &p.fields.all[i].Location) {
			live.Add(i, i+1)
		}
	}
}

func (p *deadStores) erase(write ir.Value) {
	if p.Func.Op(write) == ir.OpStore {
		p.Count(deadStore)
	} else {
		p.Count(deadBlockOp)
	}
	p.leftovers = append(p.leftovers, p.Func.Args(write)...)
	p.Func.Erase(write)
}

// eraseIfOnlyMarked removes a slot that has nothing left but lifetime markers.
func (p *deadStores) eraseIfOnlyMarked(slot ir.Value) {
	f := p.Func
	if f.Op(slot) != ir.OpAlloca {
		return
	}
	for user := range f.Users(slot) {
		if !f.IsLifetime(user) {
			return
		}
	}
	for marker := range f.Users(slot) {
		f.Erase(marker)
	}
	f.Erase(slot)
	p.Count(unreadSlot)
}
