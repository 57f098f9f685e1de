package memory_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/interp"
	"github.com/optbench/optbench/ir/llvm"
	"github.com/optbench/optbench/passes"
)

var randomCount = flag.Int("random", 200, "how many functions each random test makes")

const declarations = `target datalayout = "e-i64:64-n8:16:32:64"
@g = global [32 x i8] zeroinitializer, align 8
@k = constant [4 x i64] [i64 1, i64 -2, i64 72623859790382856, i64 0], align 8
declare void @see(i64) nounwind willreturn memory(inaccessiblemem: write)
declare i1 @choose() nounwind willreturn memory(inaccessiblemem: readwrite)
declare void @unknown()
declare void @keep(ptr)
declare void @look(ptr readonly captures(none))
declare void @change(ptr captures(none))
declare void @rt.check(i1, i32)
declare ptr @rt.new(ptr, i64)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
`

// objectSize is the size of everything that a random function points to.
const objectSize = 32

// A generator writes a synthetic function.
type generator struct {
	*rand.Rand
	strings.Builder
	values  int
	objects []string
	types   []sized
	lends   int // the odds against a statement that hands out an address
}

type sized struct {
	name string
	size int
}

func pick[T any](g *generator, from ...T) T { return from[g.IntN(len(from))] }

func (g *generator) line(format string, args ...any) { fmt.Fprintf(g, format+"\n", args...) }

func (g *generator) value(format string, args ...any) string {
	g.values++
	g.line("%%v%d = "+format, append([]any{g.values}, args...)...)
	return fmt.Sprintf("%%v%d", g.values)
}

// pointer returns an address with room for size bytes. Few offsets are likely, so that accesses meet.
func (g *generator) pointer(size int) string {
	object, offset := pick(g, g.objects...), min(pick(g, 0, 0, 0, 0, 8, 8, 4, 16, g.IntN(objectSize)), objectSize-size)
	if g.IntN(g.lends) == 0 {
		object = g.value("select i1 %%c, ptr %s, ptr %s", object, pick(g, g.objects...))
	}
	if g.IntN(g.lends) == 0 && size <= 8 {
		return g.value("getelementptr i64, ptr %s, i64 %s", object, g.value("and i64 %%x, 3"))
	}
	if offset == 0 {
		return object
	}
	return g.value("getelementptr i8, ptr %s, i64 %d", object, offset)
}

func (g *generator) load(t sized) string {
	return g.value("load %s, ptr %s, align 1", t.name, g.pointer(t.size))
}

func (g *generator) statement() {
	t, length := pick(g, g.types...), pick(g, 4, 8, 16, objectSize, objectSize, g.IntN(objectSize))
	switch bits := pick(g, 8, 16, 32); g.IntN(12) {
	case 0, 1:
		g.line("store i64 %s, ptr %s, align 1", pick(g, "0", "%x", fmt.Sprint(g.Int64())), g.pointer(8))
	case 2:
		g.line("store i%d %s, ptr %s, align 1", bits, g.value("trunc i64 %%x to i%d", bits), g.pointer(bits/8))
	case 3:
		g.line("store %s %s, ptr %s, align 1", t.name, pick(g, "zeroinitializer", g.load(t), g.load(t)), g.pointer(t.size))
	case 4, 5:
		g.line("call void @see(i64 %s)", g.load(sized{"i64", 8}))
	case 6:
		g.line("call void @see(i64 %s)", g.value("zext i%d %s to i64", bits, g.load(sized{fmt.Sprint("i", bits), bits / 8})))
	case 7, 8:
		g.line("call void @llvm.memmove.p0.p0.i64(ptr %s, ptr %s, i64 %d, i1 false)", g.pointer(length), g.pointer(length), length)
	case 9:
		g.line("call void @llvm.memset.p0.i64(ptr %s, i8 %d, i64 %d, i1 false)", g.pointer(length), pick(g, 0, 0, 85), length)
	case 10:
		g.line("call void %s", pick(g, "@unknown()", "@rt.check(i1 %c, i32 3)"))
	}
	if g.IntN(g.lends) == 0 {
		g.line("call void @%s(ptr %s)", pick(g, "keep", "look", "change"), pick(g, g.objects...))
	}
}

// accesses writes blocks of accesses to a few objects, with any edges between them.
func (g *generator) accesses() {
	g.line("define void @f(ptr %%p, ptr noalias %%q, i64 noundef %%x, i1 %%c) {")
	g.lends = pick(g, 6, 30, 1000)
	for range 2 {
		g.types = append(g.types, pick(g, sized{"i64", 8}, sized{"i24", 3}, sized{"i128", 16}, sized{"double", 8}, sized{"<2 x i32>", 8},
			sized{"{ i32, i32 }", 8}, sized{"{ i64, { i32, [2 x i16] } }", 16}, sized{"{ i8, i64 }", 16}))
	}
	for range 1 + g.IntN(3) {
		slot := g.value("alloca %s, align 8", pick(g, "[32 x i8]", "{ ptr, i8, [2 x double] }"))
		if source := pick(g, append([]string{"", "@k", "%p"}, g.objects...)...); source == "" {
			g.line("store [4 x i64] zeroinitializer, ptr %s", slot)
		} else {
			g.line("call void @llvm.memcpy.p0.p0.i64(ptr %s, ptr %s, i64 32, i1 false)", slot, source)
		}
		g.objects = append(g.objects, slot)
	}
	for range g.IntN(3) {
		g.objects = append(g.objects, pick(g, "%p", "%q", "@g", g.value("call ptr @rt.new(ptr null, i64 32)")))
	}
	blocks := 1 + g.IntN(6)
	g.line("br label %%b0")
	for b := range blocks {
		g.line("b%d:", b)
		for range g.IntN(6) {
			g.statement()
		}
		if g.IntN(3) == 0 {
			g.line("br label %%b%d", b+1)
		} else {
			g.line("br i1 %s, label %%b%d, label %%b%d", g.value("call i1 @choose()"), b+1, g.IntN(blocks+1))
		}
	}
	g.line("b%d:\nret void\n}", blocks)
}

// loop writes a counted loop that may fill or copy, with a counter so narrow that it often wraps.
func (g *generator) loop() {
	counter, elem, step := pick(g, "i8", "i8", "i32", "i64"), pick(g, "i8", "i16"), pick(g, 1, 1, -1)
	g.line("define %s @f(ptr %%p, ptr noalias %%q, i8 %%a, i8 %%b) {\nentry:", counter)
	widen := func(x string) string {
		if counter == "i8" {
			return x
		}
		return g.value("sext i8 %s to %s", x, counter)
	}
	start, limit := widen(pick(g, "%a", "0", "120")), widen(pick(g, "%b", "5", "-125", "-3"))
	g.line("br label %%head\nhead:\n%%i = phi %s [ %s, %%entry ], [ %%next, %%tail ]", counter, start)
	g.line("%%next = add %s %s %%i, %d", pick(g, "", "nsw", "nsw", "nuw"), counter, step)
	body := func() {
		index := counter + " " + pick(g, "%i", "%next")
		if counter != "i64" && g.IntN(2) == 0 {
			index = "i64 " + g.value("%s %s to i64", pick(g, "sext", "zext"), index)
		}
		to := g.value("getelementptr %s, ptr %%p, %s", elem, index)
		from := g.value("getelementptr i8, ptr %s, i64 %d", pick(g, to, g.value("getelementptr %s, ptr %%q, %s", elem, index)), g.IntN(7)-3)
		x := pick(g, "0", "-1", "7", "")
		if x == "" {
			x = g.value("load %s, ptr %s, align 1", elem, from)
		}
		g.line("store %s %s, ptr %s, align 1", elem, x, to)
	}
	place := g.IntN(5)
	if place < 2 {
		body()
	}
	test := g.value("icmp %s %s %s, %s", pick(g, "eq", "ne", "ult", "ugt", "slt", "sgt", "sle", "uge"), counter, pick(g, "%i", "%next"), limit)
	g.line("br i1 %s, %s\ntail:", test, pick(g, "label %tail, label %done", "label %done, label %tail"))
	if place > 2 {
		body()
	}
	g.line("br label %%head\ndone:\nret %s %s\n}", counter, pick(g, "%i", "%next"))
}

func TestRandomAccessesBehaveAlike(t *testing.T) {
	checkRandom(t, (*generator).accesses, "sroa", "partial-sroa", "memory-opt", "dead-store", "array-init,memory-opt,dead-store,partial-sroa,sroa,memory-opt")
}

func TestRandomLoopsBehaveAlike(t *testing.T) { checkRandom(t, (*generator).loop, "memop") }

func checkRandom(t *testing.T, write func(*generator), pipelines ...string) {
	registry := passes.Builtin()
	driver := passes.NewDriver(registry)
	driver.Verify = true
	var checker interp.Checker
	compared := map[string]int{}
	for seed := range *randomCount {
		g := generator{Rand: rand.New(rand.NewPCG(uint64(seed), 0))}
		write(&g)
		m, err := llvm.Parse("random.ll", []byte(declarations+g.String()), 1)
		if err != nil {
			t.Fatal(err)
		}
		before := m.Funcs()[0]
		for _, text := range pipelines {
			after, changed := optimise(t, driver, registry, text, before)
			if !changed {
				continue
			}
			switch result := checker.Check(before, after); result.Verdict {
			case interp.Differs:
				t.Fatalf("seed %d, -p %s: %s\n%s\n%s%s", seed, text, result.Reason, result.Input, llvm.FuncString(before), llvm.FuncString(after))
			case interp.Same:
				compared[text]++
			}
		}
	}
	for _, text := range pipelines {
		if compared[text] == 0 {
			t.Errorf("-p %s changed only %d functions that could be compared", text, compared[text])
		}
	}
	t.Log(compared)
}

func optimise(t *testing.T, driver *passes.Driver, registry *passes.Registry, text string, f *ir.Func) (after *ir.Func, changed bool) {
	t.Helper()
	pipeline, err := registry.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	after = f.Clone()
	edits := after.Edits()
	if err := driver.Run(pipeline, after); err != nil {
		t.Fatalf("-p %s: %v\n%s", text, err, llvm.FuncString(f))
	}
	return after, after.Edits() != edits
}
