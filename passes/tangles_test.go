package passes_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/optbench/optbench/ir/interp"
	"github.com/optbench/optbench/ir/llvm"
	"github.com/optbench/optbench/passes"
)

var tangles = flag.Int("tangles", 300, "how many random control-flow graphs to optimise")

// TestTangles covers the graphs that front ends seldom write: irreducible
// loops, unreachable blocks, and many edges between two blocks.
func TestTangles(t *testing.T) {
	flow := strings.Fields(`cleanup cleanup combine gvn dead-paths jump-thread jump-thread<max-copy=4> if-convert merge-branches
		hoist-common hoist-addresses sink-common merge-blocks dup-return tail-calls tail-recursion switch-simplify
		switch-values switch-lower switch-lower<min-table=2> reassociate reorder forward-registers
		loop-form,licm loop-form,loop-rotate loop-form,loop-peel loop-form,indvars,unroll`)
	c := checker{driver: passes.NewDriver(passes.Builtin())}
	c.driver.Verify = true
	for seed := *firstSeed; seed < *firstSeed+*tangles; seed++ {
		g := tangle{Rand: rand.New(rand.NewPCG(uint64(seed), 1))}
		m, err := llvm.Parse("tangle", g.module(), 1)
		if err != nil {
			t.Fatal(err)
		}
		steps := []string{"mem2reg"}
		for range 8 {
			steps = append(steps, g.pick(flow...))
		}
		if fault := checkModule(t, []byte(g.text.String()), "O3", 1, &c.verdicts); fault != "" {
			t.Fatalf("seed %d, -p O3: %s\n%s", seed, fault, &g.text)
		}
		for _, text := range []string{"O2", "managed", strings.Join(steps, ","), randomPipeline(seed)} {
			if fault := c.check(m.Funcs()[0], parse(t, passes.Builtin(), text), true); fault != "" {
				t.Fatalf("seed %d, -p '%s': %s\n%s", seed, text, fault, &g.text)
			}
		}
	}
	if c.verdicts[interp.Same] < *tangles {
		t.Errorf("only %d outputs were compared", c.verdicts[interp.Same])
	}
}

// A tangle writes a random function from few ingredients, so that its blocks are often alike.
type tangle struct {
	*rand.Rand
	text           strings.Builder
	blocks, values int
}

func (g *tangle) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g *tangle) line(parts ...string) { fmt.Fprintln(&g.text, strings.Join(parts, " ")) }

func (g *tangle) value(parts ...string) string {
	g.values++
	name := fmt.Sprintf("%%v%d", g.values)
	g.line(name, "=", strings.Join(parts, " "))
	return name
}

func (g *tangle) module() []byte {
	g.blocks = 3 + g.IntN(12)
	g.line("declare i8 @use(i8)\ndeclare i32 @personality(...)")
	g.line("define i8 @tangle(i8 noundef %x, i8 noundef %y, ptr noundef %p) personality ptr @personality {")
	g.line("%a = alloca i8\n%b = alloca i8\nstore i8 %x, ptr %a\nstore i8 0, ptr %b\nbr label %b0")
	for b := range g.blocks {
		fmt.Fprintf(&g.text, "b%d:\n", b)
		for range g.IntN(3) {
			g.statement()
		}
		g.terminator(b)
	}
	fmt.Fprintf(&g.text, "b%d:\n", g.blocks)
	g.line("ret i8", g.variable(), "\n}")
	return []byte(g.text.String())
}

func (g *tangle) constant() string { return g.pick("0", "0", "1", "1", "2", "3", "-1", "-128") }

func (g *tangle) variable() string {
	if g.IntN(4) == 0 {
		return g.pick("%x", "%y")
	}
	return g.value("load i8, ptr", g.pick("%a", "%b"))
}

func (g *tangle) field() string { return g.value("getelementptr i8, ptr %p, i64", g.pick("1", "2")) }

func (g *tangle) expression() string {
	switch g.IntN(8) {
	case 0, 1, 2:
		return g.constant()
	case 3:
		return g.value("load i8, ptr", g.field())
	case 4:
		return g.value(g.pick("add", "sub", "xor", "udiv"), "i8", g.expression(), ",", g.variable())
	case 5:
		return g.value(g.pick("add nsw", "sub nuw", "and", "mul"), "i8", g.variable(), ",", g.constant())
	}
	return g.variable()
}

func (g *tangle) statement() {
	switch g.IntN(6) {
	case 0:
		g.value("call i8 @use(i8", g.expression(), ")")
	case 1:
		g.line("store i8", g.expression(), ", ptr", g.field())
	default:
		g.line("store i8", g.expression(), ", ptr", g.pick("%a", "%b"))
	}
}

// target mostly leads a little way forwards, so that runs end.
func (g *tangle) target(from int) string {
	if g.IntN(16) == 0 {
		return fmt.Sprintf("label %%b%d", g.IntN(g.blocks))
	}
	return fmt.Sprintf("label %%b%d", min(g.blocks, from+1+g.IntN(4)))
}

func (g *tangle) terminator(b int) {
	switch n := g.IntN(20); {
	case n < 7:
		g.line("br", g.target(b))
	case n < 15:
		test := g.value("icmp", g.pick("eq", "eq", "ne", "slt", "ugt"), "i8", g.variable(), ",", g.constant())
		g.line("br i1", test, ",", g.target(b), ",", g.target(b))
	case n < 18:
		g.line("switch i8", g.variable(), ",", g.target(b), "[")
		for c := g.IntN(6) - 3; c < 100 && g.IntN(8) > 0; c += 1 + g.IntN(2)*g.IntN(2)*g.IntN(20) {
			g.line(fmt.Sprint("i8 ", c), ",", g.target(b))
		}
		g.line("]")
	case n < 19:
		g.value("invoke i8 @use(i8", g.expression(), ") to", g.target(b), fmt.Sprintf("unwind label %%pad%d\npad%[1]d:", b))
		g.value("landingpad { ptr, i32 } catch ptr null\nbr", g.target(b))
	default:
		g.line("ret i8", g.expression())
	}
}
