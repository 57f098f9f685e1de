package memory

import (
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
	"github.com/optbench/optbench/passes/internal/construct"
	"github.com/optbench/optbench/passes/internal/scratch"
)

const (
	// maxPathSteps is how many edges and writes the search for one load looks at.
	maxPathSteps = 100
	// maxHistory is how many facts about one address the search considers.
	maxHistory = 64
)

// paths is the state of the search for one load.
type paths struct {
	search  uint32
	blocks  []pathBlock
	work    scratch.Stack[pathEnd]
	found   []source
	missing pathEnd // the one place where the value is not known, if its block is set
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
	analysis.Location
}

// A source is the answer to a pathEnd.
type source struct {
	block ir.Block
	contents
}

func (s *paths) reset(f *ir.Func) {
	s.search, s.blocks = 0, scratch.Zeroed(s.blocks, f.NumBlocks())
}

// searchPaths replaces a load whose value is known on every path that leads to it.
func (p *memoryOpt) searchPaths(id factID) {
	f, s, own := p.Func, &p.paths, &p.facts.all[id]
	load := own.inst
	l := p.aliases.Accessed(load)
	s.search++
	s.work, s.found, s.missing.block, s.steps = s.work[:0], s.found[:0], 0, maxPathSteps
	switch c, reachedStart := p.scan(&l, f.Type(load), own.version, p.memory.AtStart(own.block)); {
	case c.yields(f, f.Type(load)):
		p.replaceLoad(load, p.valueFrom(c, f.Before(load), load), c.rewrite)
	case reachedStart:
		p.markWitnesses(id)
		if p.askPreds(own.block, &l) && p.explore(load) {
			p.merge(load)
		}
	}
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
		end := pathEnd{e.Block, *l}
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

// explore answers all the questions, and fails if one has no answer.
func (p *memoryOpt) explore(load ir.Value) bool {
	f, s, t := p.Func, &p.paths, p.Func.Type(load)
	for len(s.work) > 0 {
		end := s.work.Pop()
		known, top := p.witness(&end, t), p.memory.AtStart(end.block)
		if known != nil {
			top = known.version
		}
		c, unchanged := p.scan(&end.Location, t, p.memory.AtEnd(end.block), top)
		if unchanged && known != nil {
			c = p.contents(known)
		}
		if c.yields(f, t) {
			s.found = append(s.found, source{end.block, c})
		} else if !unchanged || !p.askPreds(end.block, &end.Location) {
			return false
		}
	}
	return true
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

// merge replaces a load by the values that were found, with phis where they differ.
func (p *memoryOpt) merge(load ir.Value) {
	f, s := p.Func, &p.paths
	if only, ok := s.onlySource(load); ok {
		p.replaceLoad(load, p.valueFrom(only, f.Before(load), load), only.rewrite)
		return
	}
	if len(s.found) > Knob {
		return
	}
	for _, found := range s.found {
		if !f.IsConst(found.value) && (found.repeated || f.Type(found.value) != f.Type(load)) {
			return // it would take more instructions than it saves
		}
	}
	s.builder.Reset(f)
	s.builder.Begin(f.Type(load))
	for _, found := range s.found {
		s.builder.Define(found.block, p.valueFrom(found.contents, f.Before(f.Last(found.block)), load))
	}
	// A second use keeps track of the value, should Finish replace it.
	holder := f.NewInst(ir.OpFreeze, f.Type(load), s.builder.AtStart(f.BlockOf(load)))
	f.ReplaceUses(load, f.Arg(holder, 0))
	s.builder.Finish()
	p.replaceLoad(load, f.Arg(holder, 0), mergedLoads)
	f.Erase(holder)
}

// onlySource returns the contents that every path brings, apart from those that come round from the load itself.
func (s *paths) onlySource(load ir.Value) (only contents, ok bool) {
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
	return only, only.value != 0
}

var Knob = 4
