package simplify

import (
	"fmt"
	"strings"
	"testing"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
	"github.com/optbench/optbench/ir/llvm"
	"github.com/optbench/optbench/passes/pass"
)

const declarations = `@runtime$Int = external constant i8
declare ptr @rt.box(ptr, i64)
declare i1 @rt.isa(ptr, ptr, i32)
declare ptr @rt.dynamic.is(ptr, ptr)
`

func contextFor(t *testing.T, text string) *pass.Context {
	t.Helper()
	m, err := llvm.Parse("test.ll", []byte(declarations+text), 1)
	if err != nil {
		t.Fatal(err)
	}
	return &pass.Context{Func: m.Funcs()[0], Analyses: new(analysis.Cache), Counts: make([]uint64, len(Simplify.Rewrites))}
}

func TestARuleMayNotWidenAType(t *testing.T) {
	c := contextFor(t, "define ptr @f(ptr %x) {\n %same = call ptr @rt.dynamic.is(ptr %x, ptr %x)\n ret ptr %same\n}")
	wrong := rule{name: "wrong", operators: identities, apply: func(b *builder, v ir.Value) ir.Value { return b.f.Arg(v, 0) }}
	defer func() {
		if got, want := fmt.Sprint(recover()), "the rule wrong replaced a value of type True|False by one of type top"; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}()
	newSimplifier([]rule{wrong}).Run(c)
}

// Each test can be decided only once the branch before it has been.
func TestAChainOfTestsTakesOneWalk(t *testing.T) {
	const links = 10 * maxRounds
	var text strings.Builder
	text.WriteString("define ptr @f(ptr %x, i64 %n) {\nb0:\n %p0 = call ptr @rt.box(ptr @runtime$Int, i64 %n)\n")
	for i := range links {
		fmt.Fprintf(&text, `%%t%[1]d = call i1 @rt.isa(ptr %%p%[1]d, ptr @runtime$Int, i32 1)
			br i1 %%t%[1]d, label %%b%[2]d, label %%other%[1]d
			other%[1]d: br label %%b%[2]d
			b%[2]d: %%p%[2]d = phi ptr [ %%p%[1]d, %%b%[1]d ], [ %%x, %%other%[1]d ]
		`, i, i+1)
	}
	fmt.Fprintf(&text, "ret ptr %%p%d\n}", links)
	c := contextFor(t, text.String())
	Simplify.New().Run(c)
	if c.Func.NumInsts() != 2 {
		t.Errorf("more is left than the box and the return:\n%s", llvm.FuncString(c.Func))
	}
}
