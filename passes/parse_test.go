package passes_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/optbench/optbench/passes"
	"github.com/optbench/optbench/passes/pass"
)

func custom(name string, run pass.Func) pass.Info {
	return pass.Info{Name: name, New: func() pass.Pass { return run }}
}

func registryWith(t *testing.T, extra ...pass.Info) *passes.Registry {
	t.Helper()
	r, err := passes.Builtin().With(extra...)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func parse(t testing.TB, r *passes.Registry, text string) *passes.Pipeline {
	t.Helper()
	p, err := r.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func tunable(t *testing.T) *passes.Registry {
	t.Helper()
	info := custom("tune", func(*pass.Context) {})
	info.Options = []pass.Option{{Name: "limit", Default: 4, Min: -1, Max: 9}, {Name: "eager", Max: 1}}
	r, err := registryWith(t, info).WithPreset(passes.Preset{Name: "mine", Passes: "fixpoint(dce,tune<eager>)"})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestCanonicalForm(t *testing.T) {
	r := tunable(t)
	for text, want := range map[string]string{
		"":                                   "O0",
		"O0, fixpoint(O0)":                   "O0",
		" dce ,\n gvn ":                      "dce,gvn",
		"tune<limit=4>":                      "tune",
		"tune<eager=true, limit = -1>":       "tune<limit=-1;eager=1>",
		"gvn,mine":                           "gvn,fixpoint(dce,tune<eager=1>)",
		"fixpoint(gvn,fixpoint(dce)),O0,dce": "fixpoint(gvn,fixpoint(dce)),dce",
	} {
		if got := parse(t, r, text).String(); got != want || parse(t, r, got).String() != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestSyntaxErrors(t *testing.T) {
	r := tunable(t)
	for _, c := range []struct {
		text   string
		column int
		cause  string
	}{
		{"dce,mem2rge", 5, `unknown pass "mem2rge"; did you mean "mem2reg"?`},
		{"o2", 1, `did you mean "O2"?`},
		{"tune<limt=1>", 6, `did you mean "limit"?`},
		{"tune<limit=10>", 12, "from -1 to 9"},
		{"tune<limit=é>", 12, `not "é"`},
		{"tune<eager;eager>", 12, "set twice"},
		{"tune<eager", 11, "the pipeline ends"},
		{"tune<>", 6, "expected an option"},
		{"dce<x>", 5, "takes no options"},
		{"O2<x>", 1, "takes no options"},
		{"dce,,gvn", 5, "expected a pass"},
		{"dce gvn", 5, `expected ","`},
		{"dce)", 4, `not ")"`},
		{"fixpoint", 9, `expected "("`},
		{"fixpoint()", 10, "expected a pass"},
		{"fixpoint(dce", 13, `or ")"`},
		{strings.Repeat("fixpoint(", 10_000), 37, "nest at most"},
		{strings.Repeat("mine,", 5000) + "dce", 25_001, "at most 10000 passes"},
		{strings.Repeat(" ", 256<<10+1), 1, "at most 256 KiB"},
		{strings.Repeat("fixpoint(", 4) + "mine))))", 37, "in mine: fixpoints nest"},
	} {
		_, err := r.Parse(c.text)
		if syntax, ok := errors.AsType[*passes.SyntaxError](err); !ok || syntax.Column != c.column || !strings.Contains(syntax.Cause, c.cause) {
			t.Errorf("%.40q: got %.200v, want column %d: %s", c.text, err, c.column, c.cause)
		}
	}
}

func TestWithout(t *testing.T) {
	p := parse(t, tunable(t), "dce,fixpoint(dce),mine")
	fewer := p.Without(func(s passes.Step) bool { return s.Name == "dce" && s.Index > 0 })
	if got := fewer.String(); got != "dce,fixpoint(tune<eager=1>)" || fewer.Steps()[1].Index != 1 || len(p.Steps()) != 4 {
		t.Errorf("got %s, with the steps %v", got, fewer.Steps())
	}
}

func TestRegistryRejects(t *testing.T) {
	idle := func(*pass.Context) {}
	twice, outside := custom("twice", idle), custom("outside", idle)
	twice.Rewrites, outside.Options = []string{"a", "a"}, []pass.Option{{Name: "n", Default: 1}}
	for _, info := range []pass.Info{
		custom("dce", idle), custom("O2", idle), custom("fixpoint", idle), custom("a,b", idle), custom("", idle), {Name: "no-code"}, twice, outside,
	} {
		if _, err := passes.Builtin().With(info); err == nil {
			t.Errorf("registered %q", info.Name)
		}
	}
	base := passes.Builtin()
	if _, err := base.With(custom("extra", idle)); err != nil {
		t.Fatal(err)
	}
	if _, err := base.Parse("extra"); err == nil {
		t.Error("With changed the registry that it extends")
	}
}
