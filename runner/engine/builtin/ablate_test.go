package builtin

import (
	"testing"

	"github.com/optbench/optbench/passes"
)

func TestWithoutAgreesWithTheParser(t *testing.T) {
	for _, text := range []string{"O2", "dce", "fixpoint(dce,fixpoint(gvn)),gvn,fixpoint(cleanup,dce)", "switch-lower<min-table=7>,dce"} {
		p, err := passes.Builtin().Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		for _, step := range p.Steps() {
			want := p.Without(func(s passes.Step) bool { return s.Name == step.Name }).String()
			if got := without(p.String(), step.Name); got != want {
				t.Errorf("%s without %s: got %s, want %s", text, step.Name, got, want)
			}
		}
	}
}
