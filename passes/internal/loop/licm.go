package loop

import (
	"slices"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
	"github.com/optbench/optbench/passes/construct"
	"github.com/optbench/optbench/passes/pass"
)

const (
	hoistedValue pass.Rewrite = iota
	hoistedLoad
	hoistedCall
	promotedMemory
)

// LICM is loop-invariant code motion. It goes from the inside out, and what leaves one loop for
// its preheader is then in the next, so each loop looks for code to move only in its own blocks.
var LICM = pass.Info{
	Name:     "licm",
	Summary:  "Move what is the same on every trip out of a loop, and keep memory that a loop updates in a register",
	Rewrites: []string{hoistedValue: "hoist", hoistedLoad: "hoist-load", hoistedCall: "hoist-call", promotedMemory: "promote"},
	New:      func() pass.Pass { return new(licm) },
}

// maxAccesses is the most instructions that touch memory, or may leave the function, in a loop whose accesses move.
const maxAccesses = 250

type licm struct {
	*pass.Context
	dom     *analysis.Dominators
	aliases *analysis.Aliases
	builder construct.Builder

	// A coroutine may wake on another thread, and its slots may be freed as soon as it has suspended.
	isCoroutine bool

	loop    normal
	writers []ir.Value
	others  []ir.Value // that read, or may not go on
	crowded bool       // there are too many of those to list
	certain []ir.Value // the stores that the first trip is sure to run

	group []ir.Value
	exits []ir.Block
}

func (p *licm) Run(c *pass.Context) {
	p.Context, p.dom, p.aliases = c, c.Dominators(), c.Aliases()
	p.isCoroutine = c.Func.Attrs().Lists("presplitcoroutine")
	for p.loop = range normalLoops(c) {
		p.listAccesses()
		p.hoist()
		if !p.crowded {
			p.promote()
		}
	}
}

func (p *licm) listAccesses() {
	f := p.Func
	p.writers, p.others, p.crowded = p.writers[:0], p.others[:0], false
	for _, b := range p.loop.Blocks {
		for v := range f.Insts(b) {
			switch op := f.Op(v); {
			case op.IsPure(), op == ir.OpPhi:
			case f.MayWrite(v), op == ir.OpAlloca, op.IsCall() && f.CallPromises(v).Has(ir.ReturnsTwice):
				p.writers = append(p.writers, v)
			case f.MayRead(v), op.IsCall():
				p.others = append(p.others, v)
			}
		}
		if p.crowded = len(p.writers) > maxAccesses; p.crowded {
			return
		}
	}
}

func (p *licm) hoist() {
	f, l := p.Func, p.loop
	p.certain = p.certain[:0]
	open := true // nothing so far may leave the loop, go round, or stop
	for b := range l.OwnBlocks() {
		onEveryTrip := p.dom.Dominates(b, l.latch)
		for v := range f.Insts(b) {
			sure := open && onEveryTrip
			if why, moves := p.canHoist(v, sure); moves {
				p.move(v, sure)
				p.Count(why)
				continue
			}
			if sure && f.Op(v) == ir.OpStore {
				p.certain = append(p.certain, v)
			}
			if open && !f.Op(v).IsTerminator() {
				open = f.AlwaysContinues(v)
			}
		}
		open = open && f.Op(f.Last(b)) <= ir.OpSwitch && !slices.ContainsFunc(f.Succs(b), func(e ir.Edge) bool {
			return !l.Contains(e.Block) || p.Loops().IsHeader(e.Block) || p.dom.Position(e.Block) <= p.dom.Position(b)
		})
	}
}

// canHoist is told whether the first trip is sure to run v.
func (p *licm) canHoist(v ir.Value, sure bool) (why pass.Rewrite, ok bool) {
	f := p.Func
	op := f.Op(v)
	if (!op.IsPure() && op != ir.OpLoad && op < ir.OpCall) || slices.ContainsFunc(f.Args(v), p.loop.Defines) || f.IsPinned(v) {
		return 0, false
	}
	switch {
	case op.IsCall() && p.isCoroutine:
		return 0, false
	case f.IsSpeculatable(v):
		return hoistedValue, true
	case op.IsPure():
		return hoistedValue, sure
	case op == ir.OpLoad:
		return hoistedLoad, !f.IsOrdered(v) && (sure || analysis.CanSpeculateLoad(f, v)) && p.isUnwritten(p.aliases.Accessed(v))
	}
	return hoistedCall, sure && op == ir.OpCall && p.isRepeatable(v)
}

func (p *licm) isUnwritten(location analysis.Location) bool {
	if p.aliases.IsConstant(&location) {
		return true
	}
	return !p.crowded && !slices.ContainsFunc(p.writers, func(w ir.Value) bool { return p.aliases.MayWrite(w, &location) })
}

// isRepeatable reports whether a call only computes its result, from memory that the loop leaves alone.
func (p *licm) isRepeatable(call ir.Value) bool {
	f := p.Func
	if !f.IsRemovable(call) || f.ResultPromises(call).Has(ir.NoAlias) || f.Op(f.Callee(call)) == ir.OpConst {
		return false
	}
	if f.Memory(call)&^ir.ReadsArgs != 0 {
		return len(p.writers) == 0
	}
	return !slices.ContainsFunc(f.CallArgs(call), func(arg ir.Value) bool {
		return f.Type(arg).IsVector() || (f.Type(arg).IsPtr() && !p.isUnwritten(p.aliases.At(arg, analysis.UnknownSize)))
	})
}

// move drops the metadata of an instruction that may not have run, since some of it makes a wrong value undefined behaviour.
func (p *licm) move(v ir.Value, sure bool) {
	f := p.Func
	f.InsertBefore(v, f.Last(p.loop.preheader))
	if !sure {
		f.KeepAttachments(v, func(a ir.Attachment) bool { return a.Kind == "range" || a.Kind == "nonnull" })
	}
}
