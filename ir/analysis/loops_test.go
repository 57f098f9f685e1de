package analysis

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/optbench/optbench/ir"
)

func randomFlow(random *rand.Rand) *ir.Func {
	m := ir.NewModule()
	f := m.DefineFunc(ir.GlobalInfo{Name: "f", Sig: m.PlainSig(ir.Void, ir.I1)})
	blocks := make([]ir.Block, 2+random.IntN(10))
	for i := range blocks {
		blocks[i] = f.NewBlock()
	}
	target := func() ir.Block { return blocks[1+random.IntN(len(blocks)-1)] }
	for _, b := range blocks {
		f.AtEnd(b).CondBr(f.Param(0), target(), target())
	}
	return f
}

// naturalLoop is the definition: what reaches a back edge without passing its header.
func naturalLoop(f *ir.Func, dom *Dominators, header ir.Block) map[ir.Block]bool {
	body := map[ir.Block]bool{}
	var add func(b ir.Block)
	add = func(b ir.Block) {
		if body[header] = true; dom.Reachable(b) && !body[b] {
			body[b] = true
			for _, e := range f.Preds(b) {
				add(e.Block)
			}
		}
	}
	for _, e := range f.Preds(header) {
		if dom.Reachable(e.Block) && dom.Dominates(header, e.Block) {
			add(e.Block)
		}
	}
	return body
}

func TestLoopsAgainstTheDefinition(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	var cache Cache
	for range 1000 {
		f := randomFlow(random)
		dom, loops := cache.Dominators(f), cache.Loops(f)
		depths := make([]int, f.NumBlocks())
		for header := range f.Blocks() {
			body := naturalLoop(f, dom, header)
			if loops.IsHeader(header) != (len(body) > 0) {
				t.Fatalf("block %d heads a loop of %d blocks", header, len(body))
			}
			for b := range f.Blocks() {
				if body[b] {
					depths[b]++
				}
				if loops.IsHeader(header) && loops.Contains(header, b) != body[b] {
					t.Fatalf("loop %d and block %d", header, b)
				}
			}
		}
		for b := range f.Blocks() {
			if loops.Depth(b) != depths[b] {
				t.Fatalf("block %d is %d loops deep, not %d", b, depths[b], loops.Depth(b))
			}
		}
	}
}

func TestBlockOrdersPutDominatorsFirst(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	var cache Cache
	for range 300 {
		dom := cache.Dominators(randomFlow(random))
		for i, a := range dom.TreeOrder() {
			position, size := dom.Subtree(a)
			for j, b := range dom.TreeOrder() {
				if dom.Dominates(a, b) != (position <= j && j < position+size) || position != i {
					t.Fatalf("the subtree of block %d is no run of the tree's order", a)
				}
				if dom.Dominates(a, b) && dom.Position(a) > slices.Index(dom.ReversePostorder(), b) {
					t.Fatalf("block %d comes after block %d, which it dominates", a, b)
				}
			}
		}
	}
}

func TestTheCacheNoticesEdits(t *testing.T) {
	var cache Cache
	f := randomFlow(rand.New(rand.NewPCG(1, 1)))
	original := f.Clone()
	reachable := len(cache.Dominators(f).ReversePostorder())
	f.MakeUnreachable(f.Entry())
	if got := len(cache.Dominators(f).ReversePostorder()); got != 1 {
		t.Errorf("after an edit, %d blocks are reachable, want 1", got)
	}
	f.CopyFrom(original)
	if got := len(cache.Dominators(f).ReversePostorder()); got != reachable {
		t.Errorf("after a copy, %d blocks are reachable, want %d", got, reachable)
	}
}
