package memory

import (
	"slices"

	"github.com/optbench/optbench/internal/reuse"
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
	"github.com/optbench/optbench/passes/construct"
	"github.com/optbench/optbench/passes/internal/scratch"
)

const (
	// maxPathSteps is how many edges and writes the search for one load looks at.
	maxPathSteps = 100
	// maxHistory is how many facts about one address the search considers.
	maxHistory = 64

	noEdge = -1
)

// paths is the state of the search for one load.
type paths struct {
	search  uint32
	blocks  []pathBlock
	work    scratch.Stack[pathEnd]
	found   []source
	edge    int // into the load's block, that the search is following
	steps   int
	builder construct.Builder
}

type pathBlock struct {
	visited, witnessed uint32 // the last search to do so
	address            analysis.Address
	witness            factID // the block's last fact about the address
}

// A pathEnd asks for the contents of a location at the end of a block.
type pathEnd struct {
	block ir.Block
	edge  int // into the load's block, that leads here
	analysis.Location
}

// A source is the answer to a pathEnd.
type source struct {
	block ir.Block
	contents
}

func (s *paths) reset(f *ir.Func) {
	s.search, s.blocks = 0, reuse.Zeroed(s.blocks, f.NumBlocks())
}

// searchPaths replaces a load whose value is known on every path that leads to it.
func (p *memoryOpt) searchPaths(open *openLoad) {
	f, s, own := p.Func, &p.paths, &p.facts.all[open.fact]
	load, id, l := own.inst, open.fact, &open.Location
	if f.Op(l.Base) == ir.OpErased || l.Index != 0 && f.Op(l.Index) == ir.OpErased {
		*l = p.aliases.Accessed(load)
	}
	s.steps = maxPathSteps
	c, reachedStart := p.scan(l, f.Type(load), own.version, p.memory.AtStart(own.block))
	if c.yields(f, f.Type(load)) {
		p.replaceLoad(load, p.valueFrom(c, f.Before(load), load), c.rewrite)
		return
	}
	if !reachedStart || !p.isWorthSearching(own, l) {
		return
	}
	if p.search(id, l, noEdge) {
		p.merge(load, noEdge)
	} else if gap := s.edge; p.canMove(load, gap) && p.search(id, l, gap) {
		p.merge(load, gap)
	}
}

// isWorthSearching is false for the many loads whose address nothing else could explain.
func (p *memoryOpt) isWorthSearching(own *fact, l *analysis.Location) bool {
	preds := p.Func.Preds(own.block)
	return p.facts.histories[own.history].count > 1 || p.blockWrites || p.Func.Op(l.Base) == ir.OpPhi || p.aliases.IsLocal(l.Object) ||
		len(preds) <= maxPathSteps && slices.ContainsFunc(preds, func(e ir.Edge) bool { return p.dom.Dominates(own.block, e.Block) })
}

// search looks for a value along every edge into the block of a load but one,
// the gap. If it fails, the edge that it was following may be the only one to.
func (p *memoryOpt) search(id factID, l *analysis.Location, gap int) bool {
	s, own := &p.paths, &p.facts.all[id]
	s.search++
	s.work, s.found, s.edge, s.steps = s.work[:0], s.found[:0], noEdge, maxPathSteps
	if !p.askPreds(own.block, l) {
		return false
	}
	p.markWitnesses(id)
	for len(s.work) > 0 {
		end := s.work.Pop()
		if s.edge = end.edge; (gap == noEdge || end.edge != gap) && !p.answer(&end, p.Func.Type(own.inst)) {
			return false
		}
	}
	return true
}

// markWitnesses notes in each block its last fact about the address of another fact.
func (p *memoryOpt) markWitnesses(id factID) {
	s, all := &p.paths, p.facts.all
	h := &p.facts.histories[all[id].history]
	if h.count <= maxHistory {
		id = h.latest
	}
	for i := 0; i < maxHistory && id != 0; i, id = i+1, all[id].previous {
		if b := &s.blocks[all[id].block]; b.witnessed != s.search {
			b.witnessed, b.witness = s.search, id
		}
	}
}

// scan goes up the writes between two versions of one block, to the last that changed a location.
func (p *memoryOpt) scan(l *analysis.Location, t ir.Type, from, to analysis.Version) (c contents, unchanged bool) {
	for from != to {
		inst, previous := p.memory.Def(from)
		if p.paths.steps--; p.paths.steps < 0 {
			return contents{}, false
		}
		if p.memory.Clobbers(from, l) {
			return p.writtenBy(inst, l, t), false
		}
		from = previous
	}
	return contents{}, true
}

// askPreds moves the question from the start of b to the end of each predecessor.
func (p *memoryOpt) askPreds(b ir.Block, l *analysis.Location) bool {
	f, s := p.Func, &p.paths
	preds := f.Preds(b)
	if s.steps -= len(preds); s.steps < 0 || len(preds) == 0 || f.BlockOf(l.Index) == b || f.BlockOf(l.Base) == b && f.Op(l.Base) != ir.OpPhi {
		return false
	}
	for i, e := range preds {
		end := pathEnd{e.Block, s.edge, *l}
		if s.edge == noEdge {
			end.edge = i
		}
		if f.BlockOf(l.Base) == b {
			// The address is a phi, and so another on each edge.
			input := p.aliases.At(f.Arg(l.Base, i), l.Size)
			end.Address, end.Object = input.Address, input.Object
			if end.Offset += l.Offset; l.Index != 0 {
				return false
			}
		}
		switch state := &s.blocks[e.Block]; {
		case !p.dom.Reachable(e.Block):
			return false
		case state.visited != s.search:
			state.visited, state.address = s.search, end.Address
			s.work.Push(end)
		case state.address != end.Address:
			return false
		}
	}
	return true
}

// answer finds the contents in the block that is asked, or passes the question on.
func (p *memoryOpt) answer(end *pathEnd, t ir.Type) bool {
	known, top := p.witness(end, t), p.memory.AtStart(end.block)
	if known != nil {
		top = known.version
	}
	c, unchanged := p.scan(&end.Location, t, p.memory.AtEnd(end.block), top)
	if unchanged && known != nil {
		c = p.contents(known)
	}
	if c.yields(p.Func, t) {
		p.paths.found = append(p.paths.found, source{end.block, c})
		return true
	}
	return unchanged && p.askPreds(end.block, &end.Location)
}

// witness returns the last fact in a block about a location, if it gives a t.
func (p *memoryOpt) witness(end *pathEnd, t ir.Type) *fact {
	state := &p.paths.blocks[end.block]
	if state.witnessed != p.paths.search {
		return nil
	}
	known := &p.facts.all[state.witness]
	if p.facts.histories[known.history].address != end.Address || known.offset+end.Size > known.size || !p.contents(known).yields(p.Func, t) {
		return nil
	}
	return known
}
