package workloads_test

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/interp"
	"github.com/optbench/optbench/ir/llvm"
	"github.com/optbench/optbench/workloads"
)

func scalarSpec(seed int64, functions int) workloads.Spec {
	return workloads.Spec{Name: "synthetic", Generate: &workloads.Generate{Kind: "scalar", Seed: seed, Functions: functions}}
}

func TestScalarIsStable(t *testing.T) { checkStable(t, scalarSpec, "08b1a0aa9ab7cb34") }

// A change to the digest that is wanted gives every user's generated workloads a new history.
func checkStable(t *testing.T, spec func(seed int64, functions int) workloads.Spec, want string) {
	digest := func(seed int64, functions int) string {
		hash := sha256.New()
		for _, f := range parse(t, resolve(t, spec(seed, functions), workloads.Options{}).Modules[0]).Funcs()[:20] {
			for b := range f.Blocks() {
				for v := range f.Insts(b) {
					fmt.Fprint(hash, f.Op(v), f.Module.TypeString(f.Type(v)))
				}
			}
		}
		return fmt.Sprintf("%.8x", hash.Sum(nil))
	}
	if few, many, other := digest(1, 20), digest(1, 300), digest(2, 20); few != want || many != want || other == want {
		t.Errorf("got %s, with more functions %s, and with another seed %s; want %s", few, many, other, want)
	}
}

func TestScalarIsVaried(t *testing.T) {
	corpus := resolve(t, scalarSpec(-7, 510), workloads.Options{})
	if got := names(corpus); !slices.Equal(got, []string{"scalar/0000", "scalar/0001", "scalar/0002"}) || len(definitions(t, corpus)) != 510 {
		t.Errorf("got the modules %v", got)
	}
	var all strings.Builder
	for _, f := range parse(t, corpus.Modules[0]).Funcs() {
		all.WriteString(llvm.FuncString(f))
	}
	for _, want := range []string{"alloca i8", "alloca i64", "alloca double", "switch i16", "call float", "sdiv", "lshr", "select", "fptosi", "add nsw"} {
		if !strings.Contains(all.String(), want) {
			t.Errorf("no function has %q", want)
		}
	}
}

// The checker drops each input on which a function has undefined behaviour, or does not end.
func TestScalarRunsInTheInterpreter(t *testing.T) {
	var checker interp.Checker
	for _, f := range parse(t, resolve(t, scalarSpec(5, 250), workloads.Options{}).Modules[0]).Funcs() {
		if result := checker.Check(f, f.Clone()); result.Verdict != interp.Same {
			t.Errorf("%s: %+v", f.Name(), result)
		}
	}
}

// Undefined behaviour would show as a crash, or as a difference between optimisers.
func TestScalarIsWellDefined(t *testing.T) {
	corpus := resolve(t, scalarSpec(3, 120), workloads.Options{})
	cTypes := map[ir.Type]string{ir.I8: "signed char", ir.I16: "short", ir.I32: "int", ir.I64: "long", ir.Float: "float", ir.Double: "double"}
	var declarations, calls strings.Builder
	for _, f := range parse(t, corpus.Modules[0]).Funcs() {
		var params, args []string
		for i := range f.NumParams() {
			params, args = append(params, cTypes[f.Type(f.Param(i))]), append(args, fmt.Sprintf("edges[(i*%d+i/7)%%7]", i+1))
		}
		fmt.Fprintf(&declarations, "%s %s(%s);\n", cTypes[f.ResultType()], f.Name(), strings.Join(params, ","))
		fmt.Fprintf(&calls, "show(%s(%s));\n", f.Name(), strings.Join(args, ","))
	}
	driver := filepath.Join(t.TempDir(), "main.c")
	write(t, driver, "#include <stdio.h>\n"+declarations.String()+`
		long edges[] = {0, 1, -1, 77, -128, 1L << 31, -1UL << 63};
		void show(long double x) { x == x ? printf("%La\n", x) : puts("nan"); }
		int main(void) { for (int i = 0; i < 49; i++) {`+calls.String()+"} }")
	module := optimised(t, corpus, "O0")[0]
	plain := buildAndRun(t, "-O0", driver, module)
	if diff := firstDifference(plain, buildAndRun(t, "-O2", driver, module)); diff != "" || strings.Count(plain, "\n") != 49*120 {
		t.Errorf("-plain +optimised:\n%s", diff)
	}
}

func TestBadSpecs(t *testing.T) {
	for want, spec := range map[string]workloads.Spec{
		"exactly one of":                         {Go: []string{"std"}, Files: []string{"a.ll"}},
		"one of go, files, sources and generate": {},
		`did you mean "scalar"`:                  {Generate: &workloads.Generate{Kind: "scaler", Functions: 1}},
		"from 1 to 1000000, not 0":               scalarSpec(1, 0),
		"not 1000001":                            scalarSpec(1, 1_000_001),
		"take no seed or functions":              {Generate: &workloads.Generate{Kind: "programs", Seed: 1}},
	} {
		_, err := workloads.Resolve(t.Context(), spec, workloads.Options{})
		wantError(t, err, want)
	}
}
