package memory

import (
	"slices"

	"github.com/optbench/optbench/internal/reuse"
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/internal/scratch"
	"github.com/optbench/optbench/passes/pass"
)

const delayedSlot pass.Rewrite = 0

// PartialSROA is scalar replacement for a slot that escapes on some paths only.
//
// The accesses that no escape can come before are early. They move to a twin of
// the slot, which never escapes, and which sroa's splitter turns into scalars.
// The slot itself is built from its twin just before each first escape, and
// where a path without one joins a path with one, if the slot is used later.
var PartialSROA = pass.Info{
	Name:     "partial-sroa",
	Summary:  "Keep a slot in scalars until it escapes, and build it only there",
	Rewrites: []string{delayedSlot: "build-at-escape"},
	New:      func() pass.Pass { return new(partialSROA) },
}

// maxDelayedSize is the size in bytes of the largest slot that gets a twin.
const maxDelayedSize = 256

type partialSROA struct {
	splitter
	slots, twins []ir.Value
	position     []int32 // by instruction
	blocks       []escapeState
	work         scratch.Stack[ir.Block]

	early  []access
	before []ir.Value // the first escapes
	joins  []ir.Edge  // as successors: a block without an escape, and the index of its edge
}

// An escapeState is what one block has to do with the slot in hand.
type escapeState struct {
	firstEscape ir.Value
	late        bool // an escape can come before the block
	needed      bool // a use of the slot can come after its start
}

func (p *partialSROA) Run(c *pass.Context) {
	f := c.Func
	p.reset(f)
	if p.slots, p.twins = appendSlots(p.slots[:0], f), p.twins[:0]; len(p.slots) == 0 || !p.number() {
		return
	}
	for _, slot := range p.slots {
		u := &p.uses
		if f.BlockOf(slot) != f.Entry() || !u.collect(f, slot) || u.size > maxDelayedSize || len(u.escapes) == 0 || len(u.accesses) == 0 {
			continue
		}
		if p.holdsNonIntegral(slot) {
			continue
		}
		if p.budget -= f.NumBlocks(); p.budget < 0 {
			break
		}
		if p.trace(); p.findBuilds() && p.findEarly() {
			p.delay(slot)
			c.Count(delayedSlot)
		}
	}
	if len(p.twins) > 0 {
		p.reset(f)
		for _, twin := range p.twins {
			p.enqueue(twin)
		}
		p.twins = p.splitAll(p.twins)
		p.promote(c, p.twins)
	}
}

// number gives instructions their positions. It fails where setjmp may bring
// control back from after an escape, over no edge.
func (p *partialSROA) number() bool {
	f, n := p.f, int32(0)
	p.position = reuse.Zeroed(p.position, f.NumValues())
	for b := range f.Blocks() {
		for v := range f.Insts(b) {
			if f.Op(v).IsCall() && f.CallPromises(v).Has(ir.ReturnsTwice) {
				return false
			}
			p.position[v] = n
			n++
		}
	}
	return true
}

// precedes compares two instructions of one block. One that is new is the jump of a split edge.
func (p *partialSROA) precedes(v, w ir.Value) bool {
	return v != w && !p.f.Op(v).IsTerminator() && (p.f.Op(w).IsTerminator() || p.position[v] < p.position[w])
}

// holdsNonIntegral reports whether building the slot, which is a memcpy, would copy such a pointer as bytes.
func (p *partialSROA) holdsNonIntegral(slot ir.Value) bool {
	m := p.f.Module
	return m.HoldsNonIntegral(p.f.ElemType(slot)) || slices.ContainsFunc(p.uses.accesses, func(a access) bool { return m.HoldsNonIntegral(a.typ) })
}

// trace finds the state of each block.
func (p *partialSROA) trace() {
	f := p.f
	p.blocks = reuse.Zeroed(p.blocks, f.NumBlocks())
	for _, use := range p.uses.escapes {
		b, escape := f.UseBlock(use), f.User(use)
		if f.Op(escape) == ir.OpPhi {
			escape = f.Last(b)
		}
		if state := &p.blocks[b]; state.firstEscape == 0 || p.precedes(escape, state.firstEscape) {
			state.firstEscape = escape
		}
		p.work.Push(b)
	}
	p.spread(f.Succs, func(s *escapeState) *bool { return &s.late })
	need := func(b ir.Block) {
		p.blocks[b].needed = true
		p.work.Push(b)
	}
	for _, use := range p.uses.escapes {
		need(f.UseBlock(use))
	}
	for _, a := range p.uses.accesses {
		need(f.BlockOf(a.inst))
	}
	p.spread(f.Preds, func(s *escapeState) *bool { return &s.needed })
}

// spread sets a flag in all that the blocks on the work list lead to.
func (p *partialSROA) spread(edges func(ir.Block) []ir.Edge, flag func(*escapeState) *bool) {
	p.budget -= len(p.work)
	for len(p.work) > 0 {
		next := edges(p.work.Pop())
		p.budget -= len(next)
		for _, e := range next {
			if set := flag(&p.blocks[e.Block]); !*set {
				*set = true
				p.work.Push(e.Block)
			}
		}
	}
}

// findBuilds lists the places to build at. It reports whether all are possible, and some path has none.
func (p *partialSROA) findBuilds() bool {
	f, spared, possible := p.f, false, true
	p.before, p.joins = p.before[:0], p.joins[:0]
	for b := range f.Blocks() {
		switch state := p.blocks[b]; {
		case state.late:
		case state.firstEscape != 0:
			p.before, possible = append(p.before, state.firstEscape), possible && !f.Op(state.firstEscape).IsPad()
		default:
			spared = spared || len(f.Succs(b)) == 0
			for i, e := range f.Succs(b) {
				next := p.blocks[e.Block]
				if spared = spared || next.late && !next.needed; next.late && next.needed {
					p.joins, possible = append(p.joins, ir.Edge{Block: b, Index: int32(i)}), possible && !f.Op(f.Last(b)).IsPad()
				}
			}
		}
	}
	return spared && possible
}

// findEarly lists the early accesses. It reports whether any would move, and
// building takes no more stores than there are of them.
func (p *partialSROA) findEarly() bool {
	var written [maxDelayedSize + 1]bool // by the offset of a write
	stores, moves := int64(0), false
	p.early = p.early[:0]
	for _, a := range p.uses.accesses {
		b := p.f.BlockOf(a.inst)
		state := p.blocks[b]
		if state.late || state.firstEscape != 0 && !p.precedes(a.inst, state.firstEscape) {
			continue
		}
		p.early = append(p.early, a)
		moves = moves || !a.writes() || state.firstEscape == 0 && !p.buildsAfter(b)
		if a.writes() && !written[a.begin] {
			written[a.begin] = true
			stores += (a.size() + wordSize - 1) / wordSize
		}
	}
	return moves && stores*int64(len(p.before)+len(p.joins)) <= int64(len(p.early))
}

// buildsAfter reports whether b does nothing but lead into a join where the slot is built.
func (p *partialSROA) buildsAfter(b ir.Block) bool {
	succs := p.f.Succs(b)
	return len(succs) == 1 && p.blocks[succs[0].Block].late && p.blocks[succs[0].Block].needed
}

// delay gives the slot its twin. The markers go, since the slot may now be built outside them.
func (p *partialSROA) delay(slot ir.Value) {
	f, own := p.f, slotAddress(p.f, slot)
	twin := address{f.Before(slot).Insert(f.CloneInst(slot)), own.align}
	for _, a := range p.early {
		arg := 0
		if a.kind == copiesOut || f.Op(a.inst) == ir.OpStore {
			arg = 1
		}
		p.leftovers = append(p.leftovers, f.Arg(a.inst, arg))
		f.SetArg(a.inst, arg, twin.plus(f.Before(a.inst), a.begin).pointer)
	}
	for _, e := range p.joins {
		if op := f.Op(f.Last(e.Block)); op == ir.OpCondBr || op == ir.OpSwitch {
			e.Block = f.SplitEdge(e.Block, int(e.Index))
		}
		p.before = append(p.before, f.Last(e.Block))
	}
	for _, v := range p.before {
		blockOp(f.Before(v), ir.Memcpy, own, twin, byteCount(f, own, p.uses.size))
	}
	for _, marker := range p.uses.markers {
		f.Erase(marker)
	}
	p.twins = append(p.twins, twin.pointer)
}
