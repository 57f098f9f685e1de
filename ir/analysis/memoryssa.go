package analysis

import (
	"github.com/optbench/optbench/internal/reuse"
	"github.com/optbench/optbench/ir"
)

// A Version is one state of all memory. It is made by an instruction that may
// write, or it is a phi: that of a block which several versions enter.
type Version uint32

// MemorySSA is SSA form for memory as one variable. A walk up from a load
// meets only the instructions that may write, and skips the regions with none.
//
// A phi has no operands of its own: they are the versions at the ends of its
// block's predecessors. The entry block and every loop header have one.
// Erasing an instruction keeps the form valid; adding one that writes does not.
type MemorySSA struct {
	f        *ir.Func
	aliases  *Aliases
	dom      *Dominators
	versions []version
	blocks   []blockVersions
	written  []Location // by stores, once asked for
	work     []Version
	walk     uint32
}

// blockVersions are those around a block. Its own are numbered in order, from first.
type blockVersions struct{ start, first, end Version }

type version struct {
	inst     ir.Value // 0 for a phi
	block    ir.Block
	previous Version
	written  uint32 // index of a store's location
	walk     uint32 // the last that came here
}

// Build makes the form for the function of the aliases, in one sweep.
func (s *MemorySSA) Build(aliases *Aliases) {
	f := aliases.f
	s.f, s.aliases, s.dom, s.walk = f, aliases, aliases.cache.Dominators(f), 0
	s.versions, s.written, s.blocks = reuse.Zeroed(s.versions, 1), reuse.Zeroed(s.written, 1), reuse.Zeroed(s.blocks, f.NumBlocks())
	for _, b := range s.dom.ReversePostorder() {
		current := s.entering(b)
		s.blocks[b].start, s.blocks[b].first = current, Version(len(s.versions))
		for v := f.First(b); v != 0; v = f.Next(v) {
			if makesVersion(f, v) {
				current = s.add(version{inst: v, block: b, previous: current})
			}
		}
		s.blocks[b].end = current
	}
}

func makesVersion(f *ir.Func, v ir.Value) bool {
	switch op := f.Op(v); {
	case op.IsCall():
		promises := f.CallPromises(v)
		return promises.Memory&ir.AnyWrite != 0 || promises.Has(ir.ReturnsTwice)
	case op.IsPure(), op == ir.OpPhi, op == ir.OpBr, op == ir.OpCondBr:
		return false
	default:
		return op == ir.OpAlloca || f.MayWrite(v)
	}
}

func (s *MemorySSA) add(v version) Version {
	s.versions = append(s.versions, v)
	return Version(len(s.versions) - 1)
}

// entering returns the one version that all edges bring to b, or else a new phi.
func (s *MemorySSA) entering(b ir.Block) Version {
	var only Version
	for _, e := range s.f.Preds(b) {
		brought := s.blocks[e.Block].end
		if brought == 0 && !s.dom.Reachable(e.Block) {
			continue
		}
		if brought == 0 || only != 0 && brought != only {
			return s.add(version{block: b})
		}
		only = brought
	}
	if only == 0 {
		return s.add(version{block: b})
	}
	return only
}

// AtStart returns the version on entry to a reachable block.
func (s *MemorySSA) AtStart(b ir.Block) Version { return s.blocks[b].start }

// AtEnd returns the version on exit from a reachable block.
func (s *MemorySSA) AtEnd(b ir.Block) Version { return s.blocks[b].end }

// After returns the version that follows the instruction v, given the one before it.
func (s *MemorySSA) After(v ir.Value, before Version) Version {
	b := s.f.BlockOf(v)
	if before == s.blocks[b].end {
		return before
	}
	next := before + 1
	if before == s.blocks[b].start {
		next = s.blocks[b].first
	}
	if s.versions[next].inst == v {
		return next
	}
	return before
}

// Def returns the instruction that made a version and the version before it, or zeroes for a phi.
func (s *MemorySSA) Def(v Version) (inst ir.Value, previous Version) {
	return s.versions[v].inst, s.versions[v].previous
}

// Clobbers reports whether the instruction that made a version may have changed a location.
func (s *MemorySSA) Clobbers(v Version, l *Location) bool {
	f, info := s.f, &s.versions[v]
	if f.Op(info.inst) != ir.OpStore || f.IsOrdered(info.inst) {
		return s.aliases.MayWrite(info.inst, l)
	}
	if info.written == 0 || f.Op(s.written[info.written].Base) == ir.OpErased {
		info.written = uint32(len(s.written))
		s.written = append(s.written, s.aliases.Accessed(info.inst))
	}
	return s.aliases.MayAlias(&s.written[info.written], l)
}

// Unchanged reports whether a location is the same in a version as in an
// earlier one, which is that of a place that dominates. It passes over the
// writes that harmless accepts, and gives up after looking at limit versions.
func (s *MemorySSA) Unchanged(l *Location, earlier, later Version, limit int, harmless func(write ir.Value) bool) bool {
	if earlier == later || s.aliases.IsConstant(l) {
		return true
	}
	s.walk++
	s.versions[0].walk, s.versions[earlier].walk = s.walk, s.walk
	for s.work = append(s.work[:0], later); len(s.work) > 0; {
		v := s.work[len(s.work)-1]
		s.work = s.work[:len(s.work)-1]
		for ; s.versions[v].walk != s.walk; v = s.versions[v].previous {
			info := &s.versions[v]
			info.walk = s.walk
			if limit--; limit < 0 || info.inst != 0 && s.Clobbers(v, l) && (harmless == nil || !harmless(info.inst)) {
				return false
			}
			if info.inst == 0 {
				preds := s.f.Preds(info.block)
				if limit -= len(preds); limit < 0 {
					return false
				}
				for _, e := range preds {
					s.work = append(s.work, s.blocks[e.Block].end)
				}
			}
		}
	}
	return true
}

// Replace lets another instruction, in the same place, make a version.
func (s *MemorySSA) Replace(v Version, inst ir.Value) {
	s.versions[v].inst, s.versions[v].written = inst, 0
}
