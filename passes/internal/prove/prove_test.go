package prove_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
	"github.com/optbench/optbench/ir/llvm"
	"github.com/optbench/optbench/passes/fold"
	"github.com/optbench/optbench/passes/internal/prove"
)

var programs = flag.Int("programs", 300, "how many random programs to ask about")

const width = 4 // so that every input can be run, and much wraps

var predicates = []ir.Pred{ir.EQ, ir.NE, ir.SLT, ir.SLE, ir.SGT, ir.SGE, ir.ULT, ir.ULE, ir.UGT, ir.UGE}

// A writer makes a random function of nested loops and branches over a few variables.
type writer struct {
	strings.Builder
	*rand.Rand
	names int
	block string
}

func (w *writer) name(prefix string) string {
	w.names++
	return fmt.Sprint(prefix, w.names)
}

func (w *writer) value(format string, args ...any) string {
	v := w.name("%v")
	fmt.Fprintf(w, "  %s = %s\n", v, fmt.Sprintf(format, args...))
	return v
}

func (w *writer) start(block string) {
	w.block = block
	fmt.Fprintf(w, "%s:\n", block)
}

func (w *writer) pick(words ...string) string { return words[w.IntN(len(words))] }

func (w *writer) operand(live []string) string {
	if w.IntN(2) == 0 {
		return w.pick("0", "1", "1", "1", "-1", "-1", "2", "3", "-2", "-4", "5", "7", "-8")
	}
	return w.pick(live...)
}

func (w *writer) condition(live []string) string {
	return w.value("icmp %s i4 %s, %s", predicates[w.IntN(len(predicates))], w.pick(live...), w.operand(live))
}

func (w *writer) expression(live []string) string {
	x, y := w.pick(live...), w.operand(live)
	switch w.IntN(12) {
	case 0:
		return w.value("select i1 %s, i4 %s, i4 %s", w.condition(live), x, y)
	case 1:
		return w.value("call i4 @llvm.%s.i4(i4 %s, i4 %s)", w.pick("smin", "smax", "umin", "umax"), x, y)
	case 2:
		return w.value("%s i3 %s to i4", w.pick("zext", "sext"), w.value("add i3 %s, %d", w.value("trunc i4 %s to i3", x), w.IntN(3)-1))
	case 3, 4, 5:
		return w.value("%s i4 %s, %s", w.pick("mul", "shl", "lshr", "ashr", "udiv", "sdiv", "urem", "srem", "and", "or", "xor"), x, y)
	}
	return w.value("%s i4 %s, %s", w.pick("add", "add", "add", "sub", "sub", "add nsw", "sub nuw"), x, y)
}

// statements returns the values of the variables afterwards.
func (w *writer) statements(live []string, depth int) []string {
	live = slices.Clone(live)
	for range 1 + w.IntN(3) {
		switch kind := w.IntN(7); {
		case kind == 0 && depth < 2:
			live = w.branch(live, depth+1)
		case kind <= 2 && depth < 2:
			live = w.loop(live, depth+1)
		case kind == 3:
			fmt.Fprintf(w, "  call void @rt.check(i1 %s, i32 3)\n", w.condition(live))
		default:
			live[w.IntN(len(live))] = w.expression(live)
		}
	}
	return live
}

func (w *writer) branch(live []string, depth int) []string {
	then, join, head := w.name("b"), w.name("b"), w.block
	fmt.Fprintf(w, "  br i1 %s, label %%%s, label %%%s\n", w.condition(live), then, join)
	w.start(then)
	after, end := w.statements(live, depth), w.block
	fmt.Fprintf(w, "  br label %%%s\n", join)
	w.start(join)
	for i := range after {
		if after[i] != live[i] {
			after[i] = w.value("phi i4 [%s, %%%s], [%s, %%%s]", live[i], head, after[i], end)
		}
	}
	return after
}

func (w *writer) loop(live []string, depth int) []string {
	header, body, latch, exit, before := w.name("b"), w.name("b"), w.name("b"), w.name("b"), w.block
	fmt.Fprintf(w, "  br label %%%s\n", header)
	w.start(header)
	live, changing := slices.Clone(live), w.Perm(len(live))[:2]
	for _, i := range changing {
		live[i] = w.value("phi i4 [%s, %%%s], [%%%s.%d, %%%s]", w.operand(live[i:i+1]), before, latch, i, latch)
	}
	fmt.Fprintf(w, "  br i1 %s, label %%%s, label %%%s\n", w.condition(live), body, exit)
	w.start(body)
	after := w.statements(live, depth)
	fmt.Fprintf(w, "  br label %%%s\n", latch)
	w.start(latch)
	for _, i := range changing {
		fmt.Fprintf(w, "  %%%s.%d = add i4 %s, %d\n", latch, i, after[i], w.IntN(3)-1)
	}
	fmt.Fprintf(w, "  br label %%%s\n", header)
	w.start(exit)
	return live
}

func randomFunction(t *testing.T, seed uint64) (*ir.Func, string) {
	w := writer{Rand: rand.New(rand.NewPCG(seed, 0))}
	w.WriteString("declare void @rt.check(i1, i32)\ndefine void @f(i4 %a, i4 %b) {\n")
	w.start("entry")
	w.statements(w.statements([]string{"%a", "%b", "%a", "%b"}, 0), 0)
	w.WriteString("  ret void\n}\n")
	m, err := llvm.Parse("random", []byte(w.String()), 1)
	if err != nil {
		t.Fatalf("%v\n%s", err, w.String())
	}
	return m.Funcs()[0], w.String()
}

// A claim is a comparison that the prover says holds at the end of a block.
type claim struct {
	x, y ir.Value
	pred ir.Pred
}

func claimsOf(f *ir.Func, r *rand.Rand) (claims [][]claim, n int) {
	var values []ir.Value
	for i := range int64(1 << width) {
		values = append(values, f.Int(ir.IntType(width), i))
	}
	var prover prove.Prover
	dom := new(analysis.Cache).Dominators(f)
	prover.Build(f, dom)
	prover.BoundCounters()
	claims = make([][]claim, f.NumBlocks())
	for b := range f.Blocks() {
		live := []ir.Value{f.Param(0), f.Param(1)}
		for above := b; above != 0; above = dom.Idom(above) {
			for v := range f.Insts(above) {
				if f.Type(v) == ir.IntType(width) {
					live = append(live, v)
				}
			}
		}
		for range 60 {
			c := claim{live[r.IntN(len(live))], live[r.IntN(len(live))], predicates[r.IntN(len(predicates))]}
			if r.IntN(3) == 0 {
				c.y = values[r.IntN(len(values))]
			}
			if c.x != c.y && prover.Compares(c.x, c.pred, c.y, f.Last(b), prove.Thorough) {
				claims[b] = append(claims[b], c)
				n++
			}
		}
	}
	return claims, n
}

// A run is one execution. It stops at a failed check, and at the first poison.
type run struct {
	f      *ir.Func
	values []uint64
}

func (r *run) get(v ir.Value) uint64 {
	if r.f.IsConst(v) {
		return r.f.Bits(v)
	}
	return r.values[v]
}

func (r *run) step(v ir.Value) (ok bool) {
	f, args := r.f, r.f.Args(v)
	choose := func(first bool, x, y ir.Value) uint64 { return map[bool]uint64{true: r.get(x), false: r.get(y)}[first] }
	switch op := f.Op(v); {
	case op == ir.OpCheck:
		return r.get(args[0]) == 1
	case op.IsIntBinary():
		r.values[v], ok = fold.Ints(op, f.Flags(v), r.get(args[0]), r.get(args[1]), f.Type(v).Bits())
		return ok
	case op == ir.OpICmp:
		if r.values[v] = 0; fold.Holds(f.Pred(v), r.get(args[0]), r.get(args[1]), width) {
			r.values[v] = 1
		}
	case op == ir.OpSelect:
		r.values[v] = choose(r.get(args[0]) == 1, args[1], args[2])
	case op == ir.OpCall:
		pred := [...]ir.Pred{ir.SLT, ir.SGT, ir.ULT, ir.UGT}[f.Intrinsic(v)-ir.SMin]
		r.values[v] = choose(fold.Holds(pred, r.get(args[0]), r.get(args[1]), width), args[0], args[1])
	case op == ir.OpSExt:
		r.values[v] = ir.Truncate(uint64(ir.SignExtend(r.get(args[0]), width-1)), width)
	case op.IsCast():
		r.values[v] = ir.Truncate(r.get(args[0]), f.Type(v).Bits())
	}
	return true
}

// refute returns a claim that this run shows to be false, and where.
func (r *run) refute(claims [][]claim) (claim, ir.Block) {
	f, b := r.f, r.f.Entry()
	var inputs []uint64
	for range 80 {
		for v := range f.Insts(b) {
			if f.Op(v) == ir.OpPhi {
				r.values[v], inputs = inputs[0], inputs[1:]
			} else if !r.step(v) {
				return claim{}, 0
			}
		}
		for _, c := range claims[b] {
			if !fold.Holds(c.pred, r.get(c.x), r.get(c.y), width) {
				return c, b
			}
		}
		if len(f.Succs(b)) == 0 {
			break
		}
		edge := f.Succs(b)[0]
		if f.Op(f.Last(b)) == ir.OpCondBr && r.get(f.Arg(f.Last(b), 0)) == 0 {
			edge = f.Succs(b)[1]
		}
		b = edge.Block
		for phi := range f.Phis(b) {
			inputs = append(inputs, r.get(f.Arg(phi, int(edge.Index))))
		}
	}
	return claim{}, 0
}

func TestWhatIsProvedHoldsOnEveryInput(t *testing.T) {
	proved := 0
	for seed := range uint64(*programs) {
		f, text := randomFunction(t, seed)
		claims, n := claimsOf(f, rand.New(rand.NewPCG(seed, 1)))
		proved += n
		r := run{f, make([]uint64, f.NumValues())}
		for input := range uint64(1 << (2 * width)) {
			r.values[f.Param(0)], r.values[f.Param(1)] = input>>width, ir.Truncate(input, width)
			if c, b := r.refute(claims); b != 0 {
				t.Fatalf("seed %d, input %#02x: after %s, %%%s = %d is not %s %%%s = %d\n%s",
					seed, input, f.BlockName(b), f.ValueName(c.x), r.get(c.x), c.pred, f.ValueName(c.y), r.get(c.y), text)
			}
		}
	}
	if proved < 20**programs {
		t.Errorf("only %d claims were proved", proved)
	}
}
