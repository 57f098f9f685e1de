package passes_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/optbench/optbench/ir/interp"
)

var randomModules = flag.Int("modules", 60, "how many random modules of loops and calls to optimise")

// TestRandomModules covers the counters, bounds and calls that real programs seldom have, such as a step that wraps.
func TestRandomModules(t *testing.T) {
	pool := strings.Fields(`loop-form loop-form loop-form,licm loop-form,loop-rotate loop-form,loop-rotate,indvars loop-form,unroll
		loop-form,loop-peel loop-form,loop-rotate,cleanup,loop-form,partial-unroll<max-size=80> inline inline<threshold=200> function-attrs const-args
		dead-globals combine cleanup gvn memory-opt dead-store memop jump-thread<max-copy=4>`)
	var verdicts [interp.Differs + 1]int
	for seed := *firstSeed; seed < *firstSeed+*randomModules; seed++ {
		g := program{tangle: tangle{Rand: rand.New(rand.NewPCG(uint64(seed), 2))}}
		src := g.module()
		steps := []string{"sroa,combine,cleanup"}
		for range 8 {
			steps = append(steps, g.pick(pool...))
		}
		for _, pipeline := range []string{"O3", strings.Join(steps, ",")} {
			if fault := checkModule(t, src, pipeline, 1, &verdicts); fault != "" {
				t.Fatalf("seed %d, -p '%s': %s\n%s", seed, pipeline, fault, src)
			}
		}
	}
	if verdicts[interp.Same] < 3*verdicts[interp.Inconclusive] || verdicts[interp.Same] < *randomModules {
		t.Errorf("only %d outputs were compared, and %d could not be", verdicts[interp.Same], verdicts[interp.Inconclusive])
	}
}

// A program writes a module as a front end would, with its variables in slots.
type program struct {
	tangle
	function int
	counters []counter // of the loops that are open
	slots    strings.Builder
}

type counter struct{ slot, typ string }

func (g *program) label() string {
	g.blocks++
	return fmt.Sprint("b", g.blocks)
}

func (g *program) module() []byte {
	var module strings.Builder
	module.WriteString(`target datalayout = "e-i64:64-n8:16:32:64"
		@shared = global i32 0
		declare i32 @use(i32)
		declare i32 @personality(...)
	`)
	const functions = 4
	for g.function = range functions {
		g.text.Reset()
		g.slots.Reset()
		g.statements(3)
		g.line("ret i32", g.operand(), "\npad:\n%caught = landingpad { ptr, i32 } cleanup")
		g.line("store i32", g.value("load i32, ptr %a"), ", ptr @shared\nresume { ptr, i32 } %caught\n}")
		linkage := g.pick("internal", "internal", "linkonce_odr", "")
		if g.function == functions-1 {
			linkage = ""
		}
		fmt.Fprintf(&module, "define %s i32 @f%d(i32 noundef %%x, i32 noundef %%y, ptr noundef %s %%p) personality ptr @personality {\n",
			linkage, g.function, g.pick("", "", "align 4 dereferenceable(16)"))
		fmt.Fprintf(&module, "%%a = alloca i32\n%%b = alloca i32\n%%array = alloca [4 x i32]\n%s", &g.slots)
		fmt.Fprintf(&module, "store i32 %%x, ptr %%a\nstore i32 1, ptr %%b\nstore [4 x i32] zeroinitializer, ptr %%array\n%s", &g.text)
	}
	return []byte(module.String())
}

func (g *program) statements(depth int) {
	for range 1 + g.IntN(3) {
		switch kind := g.IntN(10); {
		case kind < 3 && depth > 0:
			g.loop(depth)
		case kind < 4 && depth > 0:
			then, after := g.label(), g.label()
			g.line("br i1", g.condition(), ", label %"+then, ", label %"+after, "\n"+then+":")
			g.statements(depth - 1)
			g.line("br label %"+after, "\n"+after+":")
		case kind < 6:
			g.line("store i32", g.call(), ", ptr", g.place())
		default:
			place := g.place()
			sum := g.value(g.pick("add", "xor", "add nsw", "mul", "udiv"), "i32", g.value("load i32, ptr", place), ",", g.operand())
			g.line("store i32", sum, ", ptr", place)
		}
	}
}

func (g *program) condition() string {
	return g.value("icmp", g.pick("eq", "ne", "slt", "ult", "sgt", "ugt"), "i32", g.operand(), ",", g.operand())
}

func (g *program) call() string {
	target := "@use(i32 " + g.operand() + ")"
	if g.function > 0 && g.IntN(4) > 0 {
		target = fmt.Sprintf("@f%d(i32 %s, i32 %s, ptr %s)", g.IntN(g.function), g.operand(), g.pick("3", "%y"), g.pick("%p", "%array"))
	}
	if g.IntN(2) == 0 {
		return g.value("call i32", target)
	}
	next := g.label()
	return g.value("invoke i32", target, "to label %"+next, "unwind label %pad\n"+next+":")
}

func (g *program) resize(v, from, to string) string {
	switch {
	case from == to:
		return v
	case from == "i64", to == "i8":
		return g.value("trunc", from, v, "to", to)
	}
	return g.value(g.pick("sext", "zext"), from, v, "to", to)
}

func (g *program) count(to string) string {
	c := g.counters[g.IntN(len(g.counters))]
	v := g.value("load", c.typ, ", ptr", c.slot)
	if g.IntN(3) == 0 {
		v = g.value(g.pick("add", "add nsw", "add nuw", "mul nsw", "shl nuw", "sub nsw"), c.typ, v, ",", g.pick("1", "2"))
	}
	return g.resize(v, c.typ, to)
}

func (g *program) operand() string {
	switch kind := g.IntN(6); {
	case kind < 2 && len(g.counters) > 0:
		return g.count("i32")
	case kind < 4:
		return g.value("load i32, ptr", g.place())
	}
	return g.pick("%x", "%y", "1", "3", "-1")
}

func (g *program) place() string {
	switch kind := g.IntN(6); {
	case kind == 0 && len(g.counters) > 0:
		return g.value("getelementptr inbounds i32, ptr %p, i64", g.count("i64"))
	case kind == 1:
		return g.value("getelementptr inbounds i32, ptr", g.pick("%p", "%array"), ", i64", g.pick("1", "2"))
	}
	return g.pick("%a", "%a", "%b", "%p", "@shared")
}

func (g *program) loop(depth int) {
	c := counter{"%" + g.label(), g.pick("i8", "i32", "i32", "i64")}
	fmt.Fprintln(&g.slots, c.slot, "= alloca", c.typ)
	bound := func(constants ...string) string {
		if g.IntN(2) == 0 {
			return g.pick(constants...)
		}
		return g.resize(g.value(g.pick("and", "srem"), "i32", g.pick("%x", "%y"), ", 15"), "i32", c.typ)
	}
	start, limit := bound("0", "0", "1", "-2"), bound("3", "4", "9", "12")
	step, while := g.pick("1", "1", "1", "2"), g.pick("slt", "ult", "slt", "ne", "sle", "ule")
	if g.IntN(4) == 0 {
		start, limit, step, while = limit, start, "-1", g.pick("sgt", "ugt", "ne", "sge")
	}
	top, body, done := g.label(), g.label(), g.label()
	g.line("store", c.typ, start, ", ptr", c.slot, "\nbr label %"+g.pick(top, top, body), "\n"+top+":")
	test := g.value("icmp", while, c.typ, g.value("load", c.typ, ", ptr", c.slot), ",", limit)
	g.line("br i1", test, ", label %"+body, ", label %"+done, "\n"+body+":")
	g.counters = append(g.counters, c)
	g.statements(min(depth-1, g.IntN(2)))
	if g.IntN(4) == 0 {
		rest := g.label()
		g.line("br i1", g.condition(), ", label %"+done, ", label %"+rest, "\n"+rest+":")
	}
	next := g.value(g.pick("add", "add nsw", "add nsw"), c.typ, g.value("load", c.typ, ", ptr", c.slot), ",", step)
	g.line("store", c.typ, next, ", ptr", c.slot, "\nbr label %"+top, "\n"+done+":")
	g.line("store i32", g.count("i32"), ", ptr", g.pick("%a", "%b"))
	g.counters = g.counters[:len(g.counters)-1]
}
