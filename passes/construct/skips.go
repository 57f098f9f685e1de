package construct

import (
	"math"
	"slices"

	"github.com/optbench/optbench/internal/reuse"
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
)

// skips keeps the backward search from costing blocks times variables.
//
// Number the blocks in preorder of the dominator tree. Those on the paths from
// a dominator of b to b then lie in one interval, which starts just after the
// dominator. If no definition lies there too, the search can go straight to it.
type skips struct {
	dom         *analysis.Dominators // nil if not in use
	blocks      []skipBlock
	definitions []int32 // positions, in order
	sorted      bool
}

type skipBlock struct {
	position, depth int32
	near, far       leap // to the immediate dominator, and to one further up
	tangled         bool // its children in the tree form a cycle with several entries
}

type leap struct {
	to  ir.Block
	end int32 // of the interval that is passed over
}

func (s *skips) compute(f *ir.Func, dom *analysis.Dominators, loops *analysis.Loops) {
	s.dom, s.blocks = dom, reuse.Zeroed(s.blocks, f.NumBlocks())
	// The interval of a loop's header reaches to the last block of the loop.
	for position, b := range slices.Backward(dom.TreeOrder()) {
		info, around := &s.blocks[b], loops.Header(b)
		info.position, info.near.to = int32(position), dom.Idom(b)
		if loops.IsHeader(b) {
			around = loops.Parent(b)
		}
		loop := &s.blocks[around].near
		loop.end = max(loop.end, info.near.end, info.position+1)
		if loops.IsHeader(b) {
			info.near.end = max(info.near.end, info.position+1)
		}
		for _, e := range f.Succs(b) {
			if dom.Position(e.Block) < dom.Position(b) && !dom.Dominates(e.Block, b) {
				s.blocks[dom.Idom(e.Block)].tangled = true
			}
		}
	}
	for _, b := range dom.TreeOrder()[1:] {
		s.link(b)
	}
}

// link gives b its far leap. The lengths follow the skew-binary numbers, so
// that any dominator is a logarithmic number of leaps away.
func (s *skips) link(b ir.Block) {
	info := &s.blocks[b]
	parent := &s.blocks[info.near.to]
	if parent.tangled {
		position, size := s.dom.Subtree(info.near.to)
		info.near.end = int32(position + size)
	}
	info.depth, info.far = parent.depth+1, info.near
	if up := &s.blocks[parent.far.to]; up.far.to != 0 && parent.depth-up.depth == up.depth-s.blocks[up.far.to].depth {
		info.far = leap{up.far.to, max(info.near.end, parent.far.end, up.far.end)}
	}
}

func (s *skips) define(b ir.Block) {
	if s.dom != nil && s.dom.Reachable(b) {
		s.definitions, s.sorted = append(s.definitions, s.blocks[b].position), false
	}
}

// from returns a dominator of b at whose end the variable is what it is at the start of b, or 0.
func (s *skips) from(b ir.Block) ir.Block {
	if s.dom == nil {
		return 0
	}
	if !s.sorted {
		slices.Sort(s.definitions)
		s.sorted = true
	}
	before, after := int32(0), int32(math.MaxInt32)
	i, _ := slices.BinarySearch(s.definitions, s.blocks[b].position)
	if i > 0 {
		before = s.definitions[i-1]
	}
	if i < len(s.definitions) {
		after = s.definitions[i]
	}
	isClear := func(l leap) bool { return l.to != 0 && s.blocks[l.to].position >= before && l.end <= after }
	for reached := ir.Block(0); ; b = reached {
		switch info := &s.blocks[b]; {
		case isClear(info.far):
			reached = info.far.to
		case isClear(info.near):
			reached = info.near.to
		default:
			return reached
		}
	}
}
