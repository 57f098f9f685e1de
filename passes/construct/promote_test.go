package construct_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
	"github.com/optbench/optbench/ir/llvm"
	"github.com/optbench/optbench/passes/construct"
)

// randomFlow returns a function that moves constants between slots and shows
// what it loads. Its edges mostly lead a little way on, and some lead anywhere,
// so it has long chains, nested loops, irreducible cycles and dead blocks.
func randomFlow(random *rand.Rand) (f *ir.Func, slots []ir.Value) {
	m := ir.NewModule()
	f = m.DefineFunc(ir.GlobalInfo{Name: "f", Sig: m.PlainSig(ir.Void, ir.I1)})
	show := m.Declare("show", m.PlainSig(ir.Void, ir.I32))
	blocks := make([]ir.Block, 2+random.IntN(40))
	for i := range blocks {
		blocks[i] = f.NewBlock()
	}
	for range 4 {
		slots = append(slots, f.AtEnd(blocks[0]).Alloca(ir.I32))
	}
	slot := func() ir.Value { return slots[random.IntN(len(slots))] }
	for i, block := range blocks {
		b := f.AtEnd(block)
		for range random.IntN(3) {
			switch random.IntN(5) {
			case 0:
				b.Store(f.Int(ir.I32, random.Int64()), slot())
			case 1:
				b.Store(b.Load(ir.I32, slot()), slot())
			default:
				b.Call(show, b.Load(ir.I32, slot()))
			}
		}
		target := func() ir.Block {
			offsets := []int{1, 1, 1, 1, 2, 2, 3, -random.IntN(4), random.IntN(20) - 10}
			return blocks[min(max(1, i+offsets[random.IntN(len(offsets))]), len(blocks)-1)]
		}
		b.CondBr(f.Param(0), target(), target())
	}
	return f, slots
}

// walk follows the path that the seed chooses, and returns what is shown: -1 for undef.
func walk(f *ir.Func, seed uint64) (shown []int64) {
	random, held := rand.New(rand.NewPCG(seed, 0)), map[ir.Value]int64{}
	value := func(v ir.Value) int64 {
		if n, ok := held[v]; ok {
			return n
		} else if f.Op(v) == ir.OpInt {
			return int64(f.Bits(v))
		}
		return -1
	}
	edge := ir.Edge{Block: f.Entry()}
	for range 60 {
		entering := map[ir.Value]int64{}
		for phi := range f.Phis(edge.Block) {
			entering[phi] = value(f.Arg(phi, int(edge.Index)))
		}
		for v := range f.Insts(edge.Block) {
			switch f.Op(v) {
			case ir.OpPhi:
				held[v] = entering[v]
			case ir.OpLoad:
				held[v] = value(f.Pointer(v))
			case ir.OpStore:
				held[f.Pointer(v)] = value(f.Arg(v, 0))
			case ir.OpCall:
				shown = append(shown, value(f.Arg(v, 0)))
			}
		}
		edge = f.Succs(edge.Block)[random.IntN(2)]
	}
	return shown
}

func TestPromotionOnRandomFlow(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var promoter construct.Promoter
	var analyses analysis.Cache
	for range 1500 {
		before, slots := randomFlow(random)
		after := before.Clone()
		if promoted, _ := promoter.Promote(after, &analyses, slots); promoted != len(slots) {
			t.Fatalf("promoted %d slots of\n%s", promoted, llvm.FuncString(before))
		}
		if err := ir.Verify(after); err != nil {
			t.Fatalf("%v\n%s", err, llvm.FuncString(before))
		}
		for seed := range uint64(8) {
			if got, want := walk(after, seed), walk(before, seed); !slices.Equal(got, want) {
				t.Fatalf("shows %v, not %v:\n%s%s", got, want, llvm.FuncString(before), llvm.FuncString(after))
			}
		}
	}
}
