package ir

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"unsafe"
)

func TestAFunctionHoldsNoPointers(t *testing.T) {
	var hasPointer func(reflect.Type) bool
	hasPointer = func(t reflect.Type) bool {
		if t.Kind() == reflect.Struct {
			return slices.ContainsFunc(slices.Collect(t.Fields()), func(f reflect.StructField) bool { return hasPointer(f.Type) })
		}
		return t.Kind() > reflect.Float64
	}
	for field := range reflect.TypeFor[Func]().Fields() {
		if field.Type.Kind() == reflect.Slice && hasPointer(field.Type.Elem()) {
			t.Errorf("the collector has to scan Func.%s", field.Name)
		}
	}
	if size := unsafe.Sizeof(node{}); size != 40 {
		t.Errorf("a node has %d bytes", size)
	}
}

// checkLinks checks what the verifier takes on trust from the editing methods.
func checkLinks(t *testing.T, f *Func) {
	t.Helper()
	uses, insts := make([]int, f.NumValues()), 0
	for b := range f.Blocks() {
		for i, e := range f.Succs(b) {
			if f.Preds(e.Block)[e.Index] != (Edge{b, int32(i)}) {
				t.Fatalf("edge %d out of block %d is not known at its other end", i, b)
			}
		}
		backward := slices.Collect(f.InstsBackward(b))
		if slices.Reverse(backward); !slices.Equal(backward, slices.Collect(f.Insts(b))) {
			t.Fatalf("block %d reads differently backwards", b)
		}
		for _, v := range backward {
			if insts++; f.BlockOf(v) != b {
				t.Fatalf("value %d has the wrong block", v)
			}
			for _, arg := range f.Args(v) {
				uses[arg]++
			}
		}
	}
	for v, want := range uses {
		for u := range f.Uses(Value(v)) {
			if want--; f.Arg(f.User(u), f.UseIndex(u)) != Value(v) {
				t.Fatalf("a use of value %d is of another", v)
			}
		}
		if want != 0 {
			t.Fatalf("value %d has %d uses that it does not know of", v, want)
		}
	}
	if insts != f.NumInsts() {
		t.Fatalf("NumInsts is %d, want %d", f.NumInsts(), insts)
	}
}

// A flowEditor edits at random. Each phi operand is the number of the block
// that its edge came from at first, so a phi out of step with its edges shows.
type flowEditor struct {
	f      *Func
	random *rand.Rand
	origin map[Block]Value
	cases  int64
}

func (e *flowEditor) anyBlock() Block {
	blocks := slices.Collect(e.f.Blocks())
	return blocks[e.random.IntN(len(blocks))]
}

func (e *flowEditor) feed(from, to Block, index int) {
	for phi := range e.f.Phis(to) {
		e.f.SetArg(phi, index, e.origin[from])
	}
}

func (e *flowEditor) edit() {
	f, b, to := e.f, e.anyBlock(), e.anyBlock()
	n := len(f.Succs(b))
	i, isSwitch := e.random.IntN(max(n, 1)), f.Op(f.Last(b)) == OpSwitch
	switch action := e.random.IntN(12); {
	case n == 0 || to == f.Entry():
	case action < 4 && isSwitch:
		e.cases++
		e.feed(b, to, f.AddCase(b, f.Int(I32, e.cases), to))
	case action < 4:
		f.ReplaceTerminator(b, OpSwitch, f.Param(0))
	case action == 4 && i > 0:
		f.RemoveEdge(b, i)
	case action == 5:
		e.feed(b, to, f.RedirectEdge(b, i, to))
	case action == 6:
		e.origin[f.SplitEdge(b, i)] = e.origin[b]
	case action == 7:
		tail := f.SplitBlock(f.Last(b))
		f.AtEnd(b).Br(tail)
		e.origin[tail] = e.origin[b]
	case action == 8 && n == 1 && len(f.Preds(f.Succ(b, 0))) == 1 && f.Succ(b, 0) != b:
		e.origin[b] = e.origin[f.Succ(b, 0)]
		f.MergeSucc(b)
	case action == 9 && len(f.Preds(to)) == 0:
		f.EraseBlock(to)
	case action == 10:
		f.KeepOnlySucc(b, i)
	case action == 11:
		f.SwapSuccs(b, 0, i)
	}
}

func TestEditsKeepPhisEdgesAndUsesInStep(t *testing.T) {
	m := NewModule()
	g := m.Declare("f", m.PlainSig(Void, I32))
	f, copied := new(Func), new(Func)
	for seed := range uint64(100) {
		f.Reset(m, g)
		e := flowEditor{f: f, random: rand.New(rand.NewPCG(seed, 0)), origin: map[Block]Value{}}
		for range 6 {
			b := f.NewBlock()
			e.origin[b] = f.Int(I32, int64(b))
			f.AtEnd(b).Binary(OpAdd, f.NewPhi(b, I32), f.NewPhi(b, I32))
		}
		for b := range f.Blocks() {
			to := Block(2 + e.random.IntN(5))
			f.AtEnd(b).Br(to)
			e.feed(b, to, len(f.Preds(to))-1)
		}
		for range 60 {
			e.edit()
			copied.CopyFrom(f)
			checkLinks(t, copied)
			if err := Verify(copied); err != nil {
				t.Fatalf("seed %d: %v", seed, err)
			}
			for b := range f.Blocks() {
				for phi := range f.Phis(b) {
					for i, pred := range f.Preds(b) {
						if f.Arg(phi, i) != e.origin[pred.Block] {
							t.Fatalf("seed %d: a phi of block %d has another edge's operand", seed, b)
						}
					}
				}
			}
		}
	}
}

func TestConstantsAreKeyedOnTheirBits(t *testing.T) {
	m := NewModule()
	f := NewFunc(m, m.Declare("f", m.PlainSig(Void)))
	first := f.Int(I8, -1)
	for n := range int64(5000) {
		if got, _ := f.IntValue(f.Int(I32, -n)); got != -n {
			t.Fatalf("got %d, want %d", got, -n)
		}
	}
	switch {
	case f.Int(I8, 255) != first, f.Const(m.IntConst(I8, -1)) != first, f.Zero(I128) != f.Int(I128, 0):
		t.Error("equal constants are different values")
	case f.Float(Double, 0) == f.FloatBits(Double, 1<<63), f.Undef(I8) == f.Poison(I8), f.Zero(I64) == f.Zero(Double):
		t.Error("different constants are one value")
	}
}

func TestPredicateAlgebra(t *testing.T) {
	for _, test := range [][3]Pred{{SLT, SGE, SGT}, {ULE, UGT, UGE}, {EQ, NE, EQ}, {FOLT, FUGE, FOGT}, {FONE, FUEQ, FONE}, {FORD, FUNO, FORD}} {
		if p := test[0]; p.Inverse() != test[1] || p.Swapped() != test[2] {
			t.Errorf("%s: inverse %s, swapped %s", p, p.Inverse(), p.Swapped())
		}
	}
}
