package memory_test

import (
	"testing"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/llvm"
	"github.com/optbench/optbench/passes"
)

func optimiseGenerated(t *testing.T, pipeline string, g *generator) *ir.Func {
	t.Helper()
	m, err := llvm.Parse("generated.ll", []byte(declarations+g.String()), 1)
	if err != nil {
		t.Fatal(err)
	}
	registry := passes.Builtin()
	driver := passes.NewDriver(registry)
	driver.Verify = true
	after, _ := optimise(t, driver, registry, pipeline, m.Funcs()[0])
	return after
}

func count(f *ir.Func, op ir.Op) (n int) {
	for b := range f.Blocks() {
		for v := range f.Insts(b) {
			if f.Op(v) == op {
				n++
			}
		}
	}
	return n
}

func TestSROALeavesTablesWhole(t *testing.T) {
	for _, c := range []struct{ elements, copies, slots int }{{1024, 1, 0}, {1025, 1, 1}, {500, 500, 1}} {
		var g generator
		g.line("define void @f(ptr %%p) {")
		table := g.value("alloca [%d x i8]", c.elements)
		for i := range c.elements {
			g.line("store i8 1, ptr %s", g.value("getelementptr i8, ptr %s, i64 %d", table, i))
		}
		for range c.copies {
			g.line("call void @llvm.memcpy.p0.p0.i64(ptr %%p, ptr %s, i64 %d, i1 false)", table, c.elements)
		}
		g.line("ret void\n}")
		if got := count(optimiseGenerated(t, "sroa", &g), ir.OpAlloca); got != c.slots {
			t.Errorf("%d elements copied %d times leave %d slots, want %d", c.elements, c.copies, got, c.slots)
		}
	}
}

// A read in the outermost header reaches the innermost loop only over every back edge, one a pre-pass.
func TestStoreSurvivesANestTooDeepToSettle(t *testing.T) {
	const depth = 20
	var g generator
	g.line("define void @f(i1 %%c) {\n%%slot = alloca i64\nbr label %%b0")
	g.line("b0:\n%%v = load i64, ptr %%slot\ncall void @see(i64 %%v)\nbr label %%b1")
	for i := 1; i < depth; i++ {
		g.line("b%d:\nbr i1 %%c, label %%b%d, label %%b%d", i, i+1, i-1)
	}
	g.line("b%d:\nstore i64 1, ptr %%slot\nbr label %%b%d\n}", depth, depth-1)
	if count(optimiseGenerated(t, "dead-store", &g), ir.OpStore) != 1 {
		t.Error("the store is gone, though the outermost loop reads it")
	}
}
