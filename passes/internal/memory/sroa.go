package memory

import (
	"slices"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/construct"
	"github.com/optbench/optbench/passes/edit"
	"github.com/optbench/optbench/passes/internal/scratch"
	"github.com/optbench/optbench/passes/pass"
)

const (
	splitSlot pass.Rewrite = iota
	splitAggregate
	splitInteger
	splitCopy
	splitFill
	speculatedLoad
	promotedSlot
)

// SROA is scalar replacement of aggregates. It goes by the bytes that are
// accessed, not by the declared type, so unions and padding need no care:
//
//  1. List the accesses of a slot, as ranges of bytes (accesses.go).
//  2. Take apart its loads and stores of aggregates (aggregates.go).
//  3. Cut it into pieces at the ends of those ranges (pieces.go).
//  4. Give each piece a slot, and each access its pieces (split.go).
//  5. Promote the slots that now hold one scalar.
var SROA = pass.Info{
	Name:    "sroa",
	Summary: "Split stack slots by the bytes accessed, and turn the pieces into SSA values",
	Rewrites: []string{
		splitSlot: "split-slot", splitAggregate: "split-aggregate", splitInteger: "split-integer",
		splitCopy: "split-copy", splitFill: "split-fill", speculatedLoad: "speculate-load", promotedSlot: "promote",
	},
	New: func() pass.Pass { return new(sroa) },
}

const (
	// maxSROARounds bounds how many levels of slots that hold the addresses of slots are undone.
	maxSROARounds = 6

	// maxPieces is how many pieces a slot may be cut into. One with more is a table, and best left in memory.
	maxPieces = 1024

	// Splitting a copy adds accesses to the slot at its other end, so a run
	// stops after visiting this many for each value of the function.
	accessesPerValue = 16
	spareAccesses    = 4096
)

type sroa struct {
	*pass.Context
	splitter
	stuck []ir.Value // slots that promoting others may free
}

func (p *sroa) Run(c *pass.Context) {
	p.Context = c
	p.reset(c.Func)
	p.stuck = appendSlots(p.stuck[:0], c.Func)
	for round := 0; round < maxSROARounds && len(p.stuck) > 0; round++ {
		slots := p.stuck
		for _, slot := range slots {
			// Most slots hold a scalar and need no splitting, so promotion gets the first try.
			if round > 0 || c.Func.ElemType(slot).IsAggregate() {
				p.enqueue(slot)
			}
		}
		slots = p.splitAll(slots)
		promoted := p.promote(c, slots)
		c.Add(promotedSlot, promoted)
		p.stuck = slices.DeleteFunc(slots, func(v ir.Value) bool { return c.Func.Op(v) == ir.OpErased })
		if promoted == 0 && round > 0 {
			break
		}
	}
	for rewrite, n := range p.counts {
		c.Add(pass.Rewrite(rewrite), n)
	}
}

func appendSlots(slots []ir.Value, f *ir.Func) []ir.Value {
	for b := range f.Blocks() {
		for v := range f.Insts(b) {
			if f.Op(v) == ir.OpAlloca {
				slots = append(slots, v)
			}
		}
	}
	return slots
}

// A splitter replaces slots by smaller ones.
type splitter struct {
	f      *ir.Func
	counts [promotedSlot]int
	budget int

	queue     []ir.Value // first in, first out
	untyped   []ir.Value // only copied, and waiting to learn a type from the other end
	queued    []bool
	created   []ir.Value
	leftovers []ir.Value // may be dead once the pieces are promoted

	uses   slotUses
	edges  []edge
	pieces []piece
	parts  []ir.Value
}

func (s *splitter) reset(f *ir.Func) {
	s.f, s.budget = f, accessesPerValue*f.NumValues()+spareAccesses
	clear(s.counts[:])
}

func (s *splitter) enqueue(slot ir.Value) {
	if s.queued = scratch.Extend(s.queued, int(slot)+1); !s.queued[slot] {
		s.queued[slot] = true
		s.queue = append(s.queue, slot)
	}
}

// splitAll empties the queue, and appends the new slots to a list.
func (s *splitter) splitAll(slots []ir.Value) []ir.Value {
	s.created = slots
	s.drain()
	for i := 0; i < len(s.untyped); i++ {
		s.visit(s.untyped[i], true)
		s.drain()
	}
	slots, s.created, s.untyped = s.created, nil, s.untyped[:0]
	return slices.DeleteFunc(slots, func(v ir.Value) bool { return s.f.Op(v) == ir.OpErased })
}

func (s *splitter) drain() {
	for i := 0; i < len(s.queue); i++ {
		s.queued[s.queue[i]] = false
		s.visit(s.queue[i], false)
	}
	s.queue = s.queue[:0]
}

// visit splits a slot if it can. A slot that is only copied as a whole waits,
// unless this is its last chance.
func (s *splitter) visit(slot ir.Value, lastChance bool) {
	if s.f.Op(slot) != ir.OpAlloca || s.budget < 0 || !s.collect(slot) {
		return
	}
	s.splitAggregates()
	if s.cut(); len(s.pieces) > maxPieces {
		return
	}
	if s.classify(); s.budget < 0 {
		return
	}
	if len(s.pieces) == 1 && s.pieces[0].size() == s.uses.size {
		switch whole := &s.pieces[0]; {
		case whole.kind == inMemory:
			return
		case whole.kind == copiedOnly && !lastChance:
			s.untyped = append(s.untyped, slot)
			return
		case whole.kind == copiedOnly && !whole.chooseCopyType(s.f, slot):
			return
		case whole.kind == scalar && construct.Promotable(s.f, slot):
			return
		}
	}
	s.split(slot)
}

// collect lists the accesses of a slot, and reports whether they are its only uses.
func (s *splitter) collect(slot ir.Value) bool {
	ok := s.uses.collect(s.f, slot) && len(s.uses.escapes) == 0
	if !ok && len(s.uses.escapes) > 0 && s.speculateLoads() {
		ok = s.uses.collect(s.f, slot) && len(s.uses.escapes) == 0
	}
	s.budget -= len(s.uses.accesses)
	return ok
}

// promote turns into SSA values those of the slots that hold one scalar.
func (s *splitter) promote(c *pass.Context, slots []ir.Value) (promoted int) {
	promoted, _ = pass.Shared[construct.Promoter](c).Promote(s.f, c.Analyses, slots)
	sweeper := pass.Shared[edit.Sweeper](c)
	for _, v := range s.leftovers {
		sweeper.EraseIfDead(s.f, v)
	}
	s.leftovers = s.leftovers[:0]
	return promoted
}
