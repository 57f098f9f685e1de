package config

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/optbench/optbench/configs"
	"github.com/optbench/optbench/internal/metric"
)

const small = `workloads:
  - name: Café.v1
    files: ["*.ll"]
pipelines:
  - name: 1.10
    passes: [mem2reg, fixpoint(dce,gvn)]
`

func parse(t *testing.T, text string, environ ...string) *Config {
	t.Helper()
	c, err := Parse("c.yaml", []byte(text), environ)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func asJSON(t *testing.T, c *Config) string {
	t.Helper()
	text, err := json.Marshal(c)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestNamesAreKeptAsWritten(t *testing.T) {
	c := parse(t, small)
	if c.Workloads[0].Name != "Café.v1" || c.Pipelines[0].Name != "1.10" || c.Pipelines[0].Text() != "mem2reg,fixpoint(dce,gvn)" {
		t.Error(asJSON(t, c))
	}
	if c.Timeout != Duration(time.Minute) || c.Codegen.Name() != "amd64" || c.Optnone != SkipOptnone {
		t.Error("defaults:", asJSON(t, c))
	}
}

func TestShippedConfigReadsBackAsItIsRecorded(t *testing.T) {
	first := parse(t, configs.Default).Recorded()
	if again := parse(t, first).Recorded(); again != first || !strings.Contains(first, `"std"`) {
		t.Errorf("%s\n%s", first, again)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	utf16 := func(order unicode.Endianness, mark unicode.BOMPolicy) string {
		text, _ := unicode.UTF16(order, mark).NewEncoder().String(small)
		return text
	}
	want := asJSON(t, parse(t, small))
	for name, text := range map[string]string{
		"crlf":               strings.ReplaceAll(small, "\n", "\r\n"),
		"cr":                 strings.ReplaceAll(small, "\n", "\r"),
		"a tab a level":      strings.ReplaceAll(small, "  ", "\t"),
		"tab, then spaces":   strings.ReplaceAll(small, "\n  ", "\n\t"),
		"tab after a dash":   strings.NewReplacer("  - ", "-\t", "    ", "\t").Replace(small),
		"tab after a colon":  strings.ReplaceAll(small, ": ", ":\t"),
		"tab on empty lines": strings.ReplaceAll(small, "\n", "\n\t\n"),
		"odd indentation":    "   " + strings.ReplaceAll(small, "\n", "\n   "),
		"bom":                "\uFEFF" + small,
		"utf-16le":           utf16(unicode.LittleEndian, unicode.UseBOM),
		"utf-16be":           utf16(unicode.BigEndian, unicode.UseBOM),
		"document markers":   "---\n" + small + "---\n",
		"one for a list":     strings.Replace(small, `["*.ll"]`, `"*.ll"`, 1),
	} {
		if got := asJSON(t, parse(t, text)); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestAliasesAndMerges(t *testing.T) {
	c := parse(t, small+"  - &a {name: a, passes: &p [dce]}\n  - {<<: *a, name: b}\n  - {name: c, passes: *p}\n")
	for i, name := range []string{"a", "b", "c"} {
		if p := c.Pipelines[i+1]; p.Name != name || p.Text() != "dce" {
			t.Errorf("pipeline %d is %+v", i+1, p)
		}
	}
}

func TestMistakesHaveAPlaceAndACause(t *testing.T) {
	bomb := small + "  - &a {name: a, passes: [" + strings.Repeat("x,", 1000) + "x]}\n" + strings.Repeat("  - *a\n", 1000)
	for _, test := range []struct{ text, want string }{
		{small + "timeuot: 5s", "c.yaml:7:1: unknown key \"timeuot\"; did you mean \"timeout\"?"},
		{small + "Timeout: 5s", `unknown key "Timeout"; did you mean "timeout"?`},
		{small + "timeout.x: 5s", `unknown key "timeout.x"`},
		{small + "    pases: [a]", "\n    pases: [a]\n    ^"},
		{small + "timeout: 60", "c.yaml:7:10: timeout: 60 has no unit"},
		{small + "timeout: -1s", "not a positive length"},
		{small + "timeout:", "c.yaml:7:9: timeout has no value"},
		{small + "jobs: 1.5", `c.yaml:7:7: jobs must be a whole number, not "1.5"`},
		{small + "jobs: -1", "c.yaml:7:7: jobs must be from 1"},
		{small + "jobs: 1\njobs: 2", "c.yaml:8:1: jobs is set twice, first on line 7"},
		{small + "codegen: amd46", `did you mean "amd64"?`},
		{small + "codegen: {a: b}", `c.yaml:7:11: unknown key "a" (codegen may have llc)`},
		{small + "codegen: {llc: []}", "c.yaml:7:10: codegen must be amd64, none, or {llc:"},
		{small + `build: [make, "{in}"]`, "c.yaml:7:15: {in} stands for nothing here"},
		{small + "  - {name: 1.10, passes: [O0]}", `c.yaml:7:12: there is already a pipeline named "1.10"`},
		{small + "  - {passes: [O0]}", "c.yaml:7:5: this pipeline needs a name"},
		{small + "  - {name: x}", `c.yaml:7:5: pipeline "x" has no passes`},
		{small + "  - &a {<<: *a}", "nested more than"},
		{small + "---\njobs: 1", "c.yaml:7:1: a config is one YAML document"},
		{strings.Replace(small, "    files", "\t\t\tfiles", 1), "a tab that indents counts as 2 spaces"},
		{strings.ReplaceAll(small, "    ", "\t"), "a tab that indents counts as 2 spaces"},
		{"j\x00o\x00b\x00s\x00", "c.yaml:1: this line has a NUL byte, as in UTF-16 that has no byte order mark"},
		{small + "gate:\n\trounds: 3", "c.yaml:8:11: rounds must be an even number"},
		{small + "gate:\n\trouns: 4", `unknown key "rouns"`},
		{small + "gate:\n  drift:\n    since: v1\n\tcode_bytes: 1%", "c.yaml:10:3: line 10 is indented with tabs, and line 8 of the same block with spaces"},
		{small + "gate: {instructions: 0.1}", "c.yaml:7:22: gate.instructions: 0.1 has no % sign, so it could mean 0.1% or 10%"},
		{small + "gate:\n  code_bytes: 0,1%", "c.yaml:8:15: gate.code_bytes: 0,1% has a comma; decimals take a point, as in 0.1%"},
		{small + "gate:\n  code_bytes: 0,1", "has a comma"},
		{small + "gate: {code_bytes: 0,1%}", "c.yaml:7:20: code_bytes: 0,1% has a comma"},
		{small + "gate: {function: {growth: 2,5 %, at_least: 1}}", "growth: 2,5 % has a comma"},
		{small + "gate: {compile_time: inf%}", "not a percentage"},
		{small + "gate: {compile_time: -1%}", "not a percentage"},
		{small + "slurm: {shards: 0}", "c.yaml:7:17: shards must be from 1"},
		{small + "slurm: {retries: -1}", "retries must be from 0"},
		{small + "slurm: {sbatch: [sbatch, -p, short]}", "c.yaml:7:18: sbatch takes only options"},
		{small + "slurm: {sbatch: [--partition=a,b]}", "a word with a comma needs quotes"},
		{small + "slurm: {sbatch: -p short}", "no shell splits this word"},
		{small + "slurm: {sbatch: [-p, short, --array=1]}", "--array cannot be set"},
		{small + "slurm: {sbatch: [--quiet]}", "--quiet cannot be set"},
		{small + "slurm: {sbatch: [--qos=high, --qui]}", "c.yaml:7:30: --quiet cannot be set"},
		{small + "slurm: {sbatch: [-pQueue, -vQ]}", "c.yaml:7:27: -Q cannot be set"},
		{small + "slurm: {sbatch: [--wait-all-nodes=1, -a1-3]}", "-a cannot be set"},
		{small + "timeout: 1,5s", "as in 1.5s"},
		{small + "build: " + strings.Repeat("[", 100_000), "exceeded max depth of 10000"},
		{strings.Replace(small, `"*.ll"`, "*.ll", 1), "needs quotes"},
		{strings.Replace(small, "é", "\xE9", 1), "c.yaml:2: this line is neither UTF-8"},
		{strings.Replace(small, "    files", "    go: [std]\n    files", 1), "c.yaml:2:5: workload"},
		{strings.Replace(small, "name: C", "name:\u00A0C", 1), "c.yaml:2:10: this line has a no-break space"},
		{small + "\u00A0jobs: 1", "no-break space"},
		{"```yaml\n" + small, "c.yaml:1:1: this is a Markdown fence"},
		{"", "c.yaml: the config has no workloads"},
		{"[]", "a config must be a mapping"},
		{bomb, "with its aliases expanded"},
		{small + strings.Repeat("#", maxBytes), "at most 1 MiB"},
	} {
		if _, err := Parse("c.yaml", []byte(test.text), nil); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("got %v\nwant %s", err, test.want)
		}
	}
}

func TestCacheIsRelativeToWhereItWasWritten(t *testing.T) {
	for want, environ := range map[string][]string{"sub/file": nil, "variable": {"OPTBENCH_CACHE=variable"}} {
		c, err := Parse("sub/c.yaml", []byte(small+"cache: file"), environ)
		if want, _ = filepath.Abs(want); err != nil || c.Cache != want {
			t.Errorf("got %+v, %v; want %s", c, err, want)
		}
	}
}

func TestEnvironmentOverrides(t *testing.T) {
	c := parse(t, small+"timeout: 1s", "OPTBENCH_TIMEOUT=2m", "OPTBENCH_PIPELINES=[{name: A, passes: [O1]}]",
		"OPTBENCH_CACHE=a: #b", "OPTBENCH_JOBS=", "OPTBENCH_TEST_CORPUS=x", "OPTBENCH_CODGEN=none")
	if c.Timeout != Duration(2*time.Minute) || len(c.Pipelines) != 1 || c.Pipelines[0].Name != "A" || c.Cache != filepath.Join(c.Dir, "a: #b") {
		t.Error(asJSON(t, c))
	}
	if len(c.Warnings) != 1 || !strings.Contains(c.Warnings[0], "did you mean OPTBENCH_CODEGEN?") {
		t.Errorf("warnings: %q", c.Warnings)
	}
	if _, err := Parse("c.yaml", []byte(small), []string{"OPTBENCH_TIMEOUT=5"}); err == nil || !strings.HasPrefix(err.Error(), "OPTBENCH_TIMEOUT:1:1:") {
		t.Errorf("got %v, want the variable named", err)
	}
}

func TestAVariableReplacesAMapWhole(t *testing.T) {
	c := parse(t, small+"gate: {instructions: 1%, function: {growth: 5%}}", "OPTBENCH_GATE={loads: 2%}", "OPTBENCH_GATE_SPILLS=3%")
	if !maps.Equal(c.Gate.Limits, Limits{metric.Loads: 2, metric.Spills: 3}) || c.Gate.Function != nil || c.Gate.Rounds != 8 {
		t.Error(asJSON(t, c))
	}
}

func TestAnEmptyMapHasItsDefaults(t *testing.T) {
	if limit := parse(t, small+"gate: {function: {}}").Gate.Function; limit == nil || *limit != (FunctionLimit{Metric: metric.Instructions}) {
		t.Errorf("got %+v", limit)
	}
	if _, err := Parse("c.yaml", []byte(small+"gate: {drift: {}}"), nil); err == nil || !strings.Contains(err.Error(), "drift needs `since`") {
		t.Errorf("got %v", err)
	}
}
