package gate

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/optbench/optbench/report"
	"github.com/optbench/optbench/runner/config"
)

func TestEachRuleIsTheStricterOfTheTwo(t *testing.T) {
	parse := func(text string) *config.Config {
		cfg, err := config.Parse("c.yaml", []byte("workloads: [{name: w, go: [std]}]\npipelines: [{name: p, passes: [O2]}]\n"+text), nil)
		if err != nil {
			t.Fatal(err)
		}
		return cfg
	}
	spell := func(limits []report.Limit) (words []string) {
		for _, l := range limits {
			word := fmt.Sprint(l.Metric, "=", l.Percent)
			if l.PerFunction {
				word += fmt.Sprint("/", l.AtLeast)
			}
			if l.Inherited {
				word += "?"
			}
			words = append(words, word)
		}
		return words
	}
	for _, c := range []struct {
		base, head string
		want       string // a limit with ? is inherited
		kept       int
	}{
		{"gate: {loads: 1%}", "gate: {loads: 2%}", "loads=1", 1},
		{"gate: {loads: 2%}", "gate: {loads: 1%}", "loads=1", 0},
		{"gate: {loads: 0%}", "gate: {spills: 3%}", "loads=0? spills=3", 1},
		{"gate: {function: {growth: 5%, at_least: 9}}", "", "instructions=5/9?", 1},
		{"gate: {function: {growth: 5%, at_least: 9}}", "gate: {function: {growth: 5%, at_least: 10}}", "instructions=5/9", 1},
		{"gate: {function: {growth: 5%, at_least: 9}}", "gate: {function: {growth: 4%, at_least: 9}}", "instructions=4/9", 0},
		{"gate: {function: {growth: 5%, at_least: 9}}", "gate: {function: {growth: 1%, at_least: 99}}", "instructions=5/9 instructions=1/99", 1},
		{"gate: {function: {growth: 5%}}", "gate: {function: {metric: loads, growth: 5%}}", "instructions=5/0? loads=5/0", 1},
		{"gate: {drift: {since: a, loads: 1%}}", "gate: {drift: {since: a, loads: 9%}}", "a: loads=1", 1},
		{"gate: {drift: {since: a, loads: 1%}}", "gate: {drift: {since: b, loads: 1%}}", "b: loads=1 a: loads=1?", 1},
	} {
		r := stricter(parse(c.base), parse(c.head))
		words := spell(r.limits)
		for _, d := range r.drifts {
			words = slices.Concat(words, []string{d.since + ":"}, spell(d.limits))
		}
		if got := strings.Join(words, " "); got != c.want || len(r.kept) != c.kept {
			t.Errorf("from %s to %s: got %s, keeping %q; want %s", c.base, c.head, got, r.kept, c.want)
		}
	}

	strict := parse("optnone: optimize\ntimeout: 5s\ngate: {code_bytes: 1%, rounds: 20, time_budget: 5m}")
	lax := parse("check: false\ncodegen: none\ngate: {rounds: 4, time_budget: 1s}")
	got := stricter(strict, lax).config
	if got.Recorded() != strict.Recorded() || got.Gate.Rounds != strict.Gate.Rounds || got.Gate.TimeBudget != strict.Gate.TimeBudget {
		t.Errorf("the settings are %s with %+v", got.Recorded(), got.Gate)
	}
}

func TestExportsCannotBeDropped(t *testing.T) {
	parse := func(name, exports string) *config.Config {
		text := fmt.Sprintf("workloads: [{name: w, go: [std]}]\npipelines: [{name: %s, command: [cat], exports: [%s]}]\n", name, exports)
		cfg, err := config.Parse("c.yaml", []byte(text), nil)
		if err != nil {
			t.Fatal(err)
		}
		return cfg
	}
	for _, c := range []struct{ base, name, head, want string }{
		{"a, b", "p", "a", "a b"},
		{"a, b", "renamed", "a", "a b"},
		{"a", "p", "a, b", "a b"},
		{"", "p", "a", ""},
		{"a", "p", "", ""},
	} {
		got := stricter(parse("p", c.base), parse(c.name, c.head)).config.Pipelines[0].Exports
		if strings.Join(got, " ") != c.want {
			t.Errorf("from [%s] to [%s] in %s: got %q", c.base, c.head, c.name, got)
		}
	}
}
