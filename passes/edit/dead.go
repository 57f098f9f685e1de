// Package edit holds the changes to a function that several passes make.
package edit

import (
	"github.com/optbench/optbench/internal/reuse"
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/internal/scratch"
)

// A Sweeper removes dead instructions and blocks. The zero Sweeper is ready.
type Sweeper struct {
	live   []bool
	values scratch.Stack[ir.Value]
	blocks scratch.Stack[ir.Block]
}

// Sweep marks from the instructions that cannot be removed, erases the rest,
// and returns their number. Lifetime markers do not keep their slot alive.
func (s *Sweeper) Sweep(f *ir.Func) (erased int) {
	s.live = reuse.Zeroed(s.live, f.NumValues())
	live, unmarked := s.live, s.values[:0]
	// Going backwards, most values are marked before they are met, so that one
	// visit serves. The others are caught up with afterwards.
	for b := range f.Blocks() {
		s.blocks.Push(b)
	}
	for len(s.blocks) > 0 {
		for v := range f.InstsBackward(s.blocks.Pop()) {
			if !live[v] && !f.Op(v).IsTerminator() && mayGo(f, v) {
				unmarked.Push(v)
				continue
			}
			for _, arg := range f.Args(v) {
				live[arg] = true
			}
		}
	}
	s.values = s.markLate(f, unmarked)
	for _, v := range s.values {
		if !s.live[v] && (!f.IsLifetime(v) || !s.live[f.LifetimeSlot(v)]) {
			f.Erase(v)
			erased++
		}
	}
	return erased
}

func mayGo(f *ir.Func, v ir.Value) bool {
	return (f.IsLifetime(v) && f.Op(f.LifetimeSlot(v)) == ir.OpAlloca) || f.IsRemovable(v)
}

// markLate marks onwards from the candidates that turned out to be live. It
// uses the room behind them as its stack.
func (s *Sweeper) markLate(f *ir.Func, candidates scratch.Stack[ir.Value]) []ir.Value {
	work := candidates
	for _, v := range candidates {
		if s.live[v] {
			work.Push(v)
		}
	}
	for len(work) > len(candidates) {
		for _, arg := range f.Args(work.Pop()) {
			if !s.live[arg] {
				s.live[arg] = true
				work.Push(arg)
			}
		}
	}
	return work
}

// EraseIfDead erases v if it is dead, and then the operands that die with it.
// It returns the number of instructions erased.
func (s *Sweeper) EraseIfDead(f *ir.Func, v ir.Value) (erased int) {
	for work := append(s.values[:0], v); len(work) > 0; s.values = work {
		if v := work.Pop(); f.IsDead(v) {
			work = append(work, f.Args(v)...)
			f.Erase(v)
			erased++
		}
	}
	return erased
}

// RemoveUnreachable erases the blocks that the entry does not reach, and returns their number.
func (s *Sweeper) RemoveUnreachable(f *ir.Func) (erased int) {
	s.live = reuse.Zeroed(s.live, f.NumBlocks())
	s.live[f.Entry()] = true
	for s.blocks.Push(f.Entry()); len(s.blocks) > 0; {
		for _, e := range f.Succs(s.blocks.Pop()) {
			if !s.live[e.Block] {
				s.live[e.Block] = true
				s.blocks.Push(e.Block)
			}
		}
	}
	for b := range f.Blocks() {
		emptied := f.AddressTaken(b) && f.Op(f.First(b)) == ir.OpUnreachable
		if !s.live[b] && !emptied {
			f.EraseBlock(b)
			erased++
		}
	}
	return erased
}
