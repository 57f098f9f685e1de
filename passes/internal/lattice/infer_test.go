package lattice

import (
	"os"
	"strings"
	"testing"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
	"github.com/optbench/optbench/passes/pass"
)

// In the file, the name of a value ends in the type that it must get.
func TestInfer(t *testing.T) {
	text, err := os.ReadFile("testdata/infer/types.ll")
	if err != nil {
		t.Fatal(err)
	}
	c := &pass.Context{Analyses: new(analysis.Cache)}
	for _, f := range parse(t, string(text)).Funcs() {
		c.Func = f
		types := Infer(c)
		for b := range f.Blocks() {
			for v := range f.Insts(b) {
				if name, want, ok := strings.Cut(string(f.ValueName(v)), ": "); ok && types.Of(v).String() != want {
					t.Errorf("%s in %s is %v, and should be %s", name, f.Name(), types.Of(v), want)
				}
			}
		}
	}
}

func TestInferFollowsEdits(t *testing.T) {
	f := parse(t, "define ptr @f(i1 %c, ptr %p) {\n %s = select i1 %c, ptr null, ptr %p\n ret ptr %s\n}").Funcs()[0]
	c, v := &pass.Context{Func: f, Analyses: new(analysis.Cache)}, f.First(f.Entry())
	before := Infer(c).Of(v)
	f.SetArg(v, 2, f.Zero(ir.Ptr))
	if after := Infer(c).Of(v); before != Top || after != Null {
		t.Errorf("the type went from %v to %v", before, after)
	}
}
