package memory

import (
	"slices"

	"github.com/optbench/optbench/ir"
)

const (
	// maxMerged is how many values may be merged in place of one load.
	maxMerged = 8
	// maxMoveDistance is how far from the start of its block a load may be, to move out of it.
	maxMoveDistance = 32
)

// merge replaces a load by the values that were found, with phis where they
// differ. On the edge that is the gap, a copy of the load supplies the value.
func (p *memoryOpt) merge(load ir.Value, gap int) {
	f, s, why := p.Func, &p.paths, mergedLoads
	only, agree := s.onlySource(load)
	if gap == noEdge && agree && only.value != 0 {
		p.replaceLoad(load, p.valueFrom(only, f.Before(load), load), only.rewrite)
		return
	}
	// A load that moves and needs a phi as well would add code.
	if gap != noEdge && (!agree || only.value != 0) || len(s.found) == 0 || len(s.found) > maxMerged || !s.needsNoConversion(f, f.Type(load)) {
		return
	}
	s.builder.Reset(f)
	s.builder.Begin(f.Type(load))
	for _, found := range s.found {
		s.builder.Define(found.block, p.valueFrom(found.contents, f.Before(f.Last(found.block)), load))
	}
	if gap != noEdge {
		s.builder.Define(f.Preds(f.BlockOf(load))[gap].Block, p.copyInto(load, gap))
		why = movedLoad
	}
	// A use of its own keeps track of the value, should Finish replace it.
	holder := f.NewInst(ir.OpFreeze, f.Type(load), s.builder.AtStart(f.BlockOf(load)))
	f.ReplaceUses(load, f.Arg(holder, 0))
	s.builder.Finish()
	p.replaceLoad(load, f.Arg(holder, 0), why)
	f.Erase(holder)
}

// onlySource returns the contents that every path brings, apart from those that come round from the load itself.
func (s *paths) onlySource(load ir.Value) (only contents, agree bool) {
	for _, found := range s.found {
		if found.value == load {
			continue
		}
		if only.value != 0 && (found.value != only.value || found.offset != only.offset || found.repeated != only.repeated) {
			return contents{}, false
		}
		if only.value == 0 || found.rewrite == forwardedLoad {
			only = found.contents
		}
	}
	return only, true
}

// needsNoConversion reports whether each source is a constant or has the type t.
func (s *paths) needsNoConversion(f *ir.Func, t ir.Type) bool {
	return !slices.ContainsFunc(s.found, func(c source) bool { return !f.IsConst(c.value) && f.Type(c.value) != t })
}

// canMove reports whether a load could run on an edge into its block instead.
// It must be sure to follow that edge, and its address must be known there.
func (p *memoryOpt) canMove(load ir.Value, edge int) bool {
	f, b := p.Func, p.Func.BlockOf(load)
	if edge == noEdge || len(f.Preds(b)) < 2 || f.Op(f.Last(f.Preds(b)[edge].Block)) != ir.OpBr {
		return false
	}
	if pointer := f.Pointer(load); f.BlockOf(pointer) == b && f.Op(pointer) != ir.OpPhi {
		if f.Op(pointer) != ir.OpGEP || !f.HasOneUse(pointer) {
			return false
		}
		for _, arg := range f.Args(pointer) {
			if f.BlockOf(arg) == b && f.Op(arg) != ir.OpPhi {
				return false
			}
		}
	}
	v := f.Prev(load)
	for i := 0; v != 0 && i < maxMoveDistance && f.AlwaysContinues(v); i++ {
		v = f.Prev(v)
	}
	return v == 0
}

// copyInto repeats a load, and its GEP if need be, at the end of a predecessor of its block.
func (p *memoryOpt) copyInto(load ir.Value, edge int) ir.Value {
	f, home := p.Func, p.Func.BlockOf(load)
	b := f.Before(f.Last(f.Preds(home)[edge].Block))
	repeat := func(v ir.Value) ir.Value {
		clone := b.Insert(f.CloneInst(v))
		for i, arg := range f.Args(clone) {
			if f.BlockOf(arg) == home && f.Op(arg) == ir.OpPhi {
				f.SetArg(clone, i, f.Arg(arg, edge))
			}
		}
		return clone
	}
	pointer := f.Pointer(load)
	if f.BlockOf(pointer) != home || f.Op(pointer) == ir.OpPhi {
		return repeat(load)
	}
	pointer = repeat(pointer)
	moved := repeat(load)
	f.SetArg(moved, 0, pointer)
	return moved
}
