// Package backward solves dataflow problems that run against control flow, such
// as liveness. A pass numbers its facts, and says how a block changes the set
// of those that are needed. A fact is needed at the end of a block if it is at
// the start of any successor.
//
// Blocks are visited in postorder, so code without loops takes one sweep.
// With loops, pre-passes that change nothing first carry the needs of each
// header round to its latches. The last sweep then knows all, and may rewrite.
package backward

import (
	"slices"

	"github.com/optbench/optbench/internal/reuse"
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
)

// maxPrePasses bounds the sweeps before the last. In a nest of loops too deep
// to settle by then, every fact counts as needed on each back edge.
const maxPrePasses = 6

// A Problem is what a pass knows about its instructions.
type Problem interface {
	// Transfer turns the facts needed at the end of b into those needed at its
	// start. A block without successors begins with none. Only in the final
	// sweep, which visits each block once, may it edit instructions.
	Transfer(b ir.Block, needed Set, final bool)
}

// A Solver holds one [Set] for each block. The zero Solver is ready.
type Solver struct {
	f       *ir.Func
	dom     *analysis.Dominators
	words   int
	atStart []uint64
	stale   []bool // by block: a successor needs more than when it was last visited
}

// Solve runs a problem with this many facts over the reachable blocks of f.
func (s *Solver) Solve(f *ir.Func, dom *analysis.Dominators, facts int, p Problem) {
	s.f, s.dom, s.words = f, dom, (facts+63)/64
	s.atStart, s.stale = reuse.Zeroed(s.atStart, s.words*f.NumBlocks()), reuse.Zeroed(s.stale, f.NumBlocks())
	settled := true
	for _, b := range dom.ReversePostorder() {
		s.stale[b] = true
		settled = settled && !slices.ContainsFunc(f.Succs(b), func(e ir.Edge) bool { return s.leadsBack(b, e.Block) })
	}
	for i := 0; i < maxPrePasses && !settled; i++ {
		settled = s.prePass(p)
	}
	for _, b := range slices.Backward(dom.ReversePostorder()) {
		needed := s.merge(b)
		if !settled && slices.ContainsFunc(f.Succs(b), func(e ir.Edge) bool { return s.leadsBack(b, e.Block) }) {
			needed.Add(0, facts)
		}
		p.Transfer(b, needed, true)
		s.start(b).Union(needed)
	}
}

func (s *Solver) leadsBack(from, to ir.Block) bool { return s.dom.Position(to) <= s.dom.Position(from) }

// prePass visits the stale blocks, and reports whether none is left.
func (s *Solver) prePass(p Problem) (settled bool) {
	settled = true
	for _, b := range slices.Backward(s.dom.ReversePostorder()) {
		if !s.stale[b] {
			continue
		}
		needed := s.merge(b)
		p.Transfer(b, needed, false)
		if s.stale[b] = false; s.start(b).Union(needed) {
			for _, e := range s.f.Preds(b) {
				s.stale[e.Block] = true
				settled = settled && !s.leadsBack(e.Block, b)
			}
		}
	}
	return settled
}

func (s *Solver) start(b ir.Block) Set { return s.atStart[int(b)*s.words:][:s.words] }

// merge returns what the successors of b need, in the room of the block that does not exist.
func (s *Solver) merge(b ir.Block) Set {
	needed := s.start(0)
	clear(needed)
	for _, e := range s.f.Succs(b) {
		needed.Union(s.start(e.Block))
	}
	return needed
}
