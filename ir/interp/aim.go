package interp

import (
	"math"
	"slices"

	"github.com/optbench/optbench/ir"
)

// A hunt is aimed by ranking its goals, and by choosing which block to approach from which input.

// focusOn counts the blocks of a callee in place of those of the function that is run, and returns its optimised program.
func (h *hunt) focusOn(after *ir.Func) *program {
	m := h.m
	before := m.symbols.units[original].named(after.Module.GlobalInfo(after.Global).Name).Body
	m.enter(original)
	h.counted, h.Blocks = m.programOf(before).blockGoals, countBlocks(before)
	m.enter(optimised)
	h.focus = m.programOf(after)
	return h.focus
}

func (h *hunt) aimAtCalls(caller *program, callees []string) {
	var blocks []ir.Block
	for _, in := range caller.code {
		if f := caller.f; in.action == doCall && slices.Contains(callees, f.Module.GlobalInfo(f.GlobalOf(f.Callee(in.value))).Name) {
			blocks = append(blocks, f.BlockOf(in.value))
		}
	}
	h.rank(caller, blocks, 1)
}

// rank orders the goals of a program by how few edges lead from them to some blocks. Those that follow the blocks come last, and those of no path through them are dropped.
func (h *hunt) rank(p *program, blocks []ir.Block, best int16) {
	const following, farthest = 900, 800
	m, f := h.m, p.f
	to, from := distances(f, blocks, f.Preds), distances(f, blocks, f.Succs)
	i := 0
	for b := range f.Blocks() {
		for g := p.goalStarts[i]; g < p.goalStarts[i+1]; g++ {
			switch goal := &m.goals[g]; {
			case to[b] > 0:
				goal.rank = best + int16(min(to[b], farthest))
			case from[b] > 0:
				goal.rank = best + following
			default:
				goal.covered, goal.dropped = true, true
			}
		}
		i++
	}
	m.ranked = true
}

// distances returns for each block one more than the fewest edges between it and any of some others, or 0.
func distances(f *ir.Func, blocks []ir.Block, edges func(ir.Block) []ir.Edge) []int {
	distance, queue := make([]int, f.NumBlocks()), slices.Clone(blocks)
	for _, b := range blocks {
		distance[b] = 1
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, e := range edges(queue[0]) {
			if distance[e.Block] == 0 {
				distance[e.Block] = distance[queue[0]] + 1
				queue = append(queue, e.Block)
			}
		}
	}
	return distance
}

// unreached returns a block to approach, or 0: a target that has not run, or for want of an aim, any block that has not.
func (h *hunt) unreached(round uint64) ir.Block {
	var open []ir.Block
	for _, b := range h.wanted {
		if !h.m.goals[h.guide.starts[b]].covered {
			open = append(open, b)
		}
	}
	if open == nil && h.narrowed && round%4 == 1 { // in another way
		open = h.wanted
	}
	if open == nil {
		return 0
	}
	return open[scramble(round, 4)%uint64(len(open))]
}

// startFor returns an input to approach a block from: mostly one that has come close, and sometimes a new one.
func (h *hunt) startFor(block ir.Block, round uint64) input {
	r := scramble(round, 5)
	if lead, found := h.leads[block]; found && !h.narrowed && r%3 == 1 {
		return lead.input
	}
	if h.narrowed || r%3 == 0 {
		return input{seed: 2000 + round, style: [...]style{calm, sparse, calm, mixed}[r>>8%4]}
	}
	f, best, nearest := h.guide.f, input{seed: 2000 + round}, math.MaxInt
	for b, distance := range distances(f, []ir.Block{block}, f.Preds) {
		if in, reached := h.firstTo[h.guide.starts[b]]; reached && distance > 0 {
			if distance += int(scramble(r, uint64(b)) % 4); distance < nearest {
				best, nearest = in, distance
			}
		}
	}
	return best
}
