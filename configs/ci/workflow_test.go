package ci_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/optbench/optbench/configs/ci"
	"github.com/optbench/optbench/internal/testenv"
)

type workflow struct {
	On   struct{ Push struct{ Branches []string } }
	Jobs map[string]struct {
		Concurrency map[string]string
		Steps       []step
	}
}

func TestDocsShowWhatIsWritten(t *testing.T) {
	page := readFile(t, testenv.Root("docs", "ci.md"))
	for _, text := range [][]byte{ci.GitHub(ci.Options{}), ci.GitLab(ci.Options{})} {
		if !strings.Contains(page, "```yaml\n"+string(text)+"```\n") {
			t.Errorf("docs/ci.md lacks this example:\n%s", text)
		}
	}
}

func TestTextStaysText(t *testing.T) {
	for _, text := range []string{
		awkwardConfig, "1.10", "no", "null", "*a", "&a", "[a]", "#a", "~/a", " a", "a ", "a\tb", "a\nb: c", "a\r\nb", "a\u2028b", "a\u0085b", "é",
		`"'\`, "<% .Config %>", "${{ '${{' }}", strings.Repeat("long line ", 40),
	} {
		o := ci.Options{Config: text, Branch: text, Setup: []string{text, text}}
		steps := decode[workflow](t, string(ci.GitHub(o))).Jobs["history"].Steps
		lab := decode[pipeline](t, string(ci.GitLab(o)))
		setup := lab.Shared.BeforeScript[len(lab.Shared.BeforeScript)-2:]
		printArgument := `optbench() { printf %s "$2"; }; ` + lab.History.Script[0]
		argument := string(testenv.Run(t, nil, testenv.Tool(t, "bash"), "-c", printArgument))
		got := []string{
			expand(steps[2].With["config"], nil), expand(steps[2].With["branch"], nil),
			setup[0], setup[1], lab.History.Variables["MAIN_BRANCH"].Value, strings.TrimPrefix(argument, "./"),
		}
		if slices.ContainsFunc(got, func(s string) bool { return s != text }) {
			t.Errorf("%q became %q", text, got)
		}
		if run := expand(steps[1].Run, nil); strings.TrimSuffix(run, "\n") != text+"\n"+text {
			t.Errorf("two lines of %q became %q", text, run)
		}
	}
}

func TestBranchIsNoPattern(t *testing.T) {
	got := decode[workflow](t, string(ci.GitHub(ci.Options{Branch: "!c++/1.x"}))).On.Push.Branches
	if want := []string{`\!c\+\+/1.x`}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// actionlint does not know `queue`, and so cannot check it.
func TestEveryPushToMainWaitsItsTurn(t *testing.T) {
	for _, text := range []string{string(ci.GitHub(ci.Options{})), readFile(t, testenv.Root(".github", "workflows", "gate.yml"))} {
		got := decode[workflow](t, text).Jobs["history"].Concurrency
		if got["queue"] != "max" || got["cancel-in-progress"] != "" || strings.Contains(got["group"], "${{") {
			t.Errorf("the history's concurrency is %v", got)
		}
	}
}

func TestActionlint(t *testing.T) {
	t.Parallel()
	testenv.Tool(t, "shellcheck") // which actionlint uses if it finds it
	matrix := regexp.MustCompile("(?s)```yaml\n(on:.*?)```").FindStringSubmatch(readFile(t, testenv.Root("docs", "machines.md")))
	if matrix == nil {
		t.Fatal("docs/machines.md has no workflow")
	}
	args := []string{"-config-file", testenv.Root(".github", "actionlint.yaml"), testenv.Root(".github", "workflows", "gate.yml")}
	for name, text := range map[string]string{
		"plain":   string(ci.GitHub(ci.Options{})),
		"awkward": string(ci.GitHub(ci.Options{Config: awkwardConfig, Branch: "c++", Setup: []string{"sudo apt-get update", "make deps"}})),
		"matrix":  matrix[1],
		"action":  actionAsWorkflow(t),
	} {
		path := filepath.Join(t.TempDir(), name+".yml")
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
		args = append(args, path)
	}
	lint(t, "actionlint", args...)
}

// actionAsWorkflow gives the action's steps in the only form in which actionlint reads steps.
func actionAsWorkflow(t *testing.T) string {
	text := readFile(t, testenv.Root("action.yml"))
	var inputs string
	for name := range decode[action](t, text).Inputs {
		inputs += fmt.Sprintf("      %s: {type: string}\n", name)
	}
	_, steps, _ := strings.Cut(text, "\n  steps:\n")
	return "on:\n  workflow_call:\n    inputs:\n" + inputs + "jobs:\n  action:\n    runs-on: ubuntu-latest\n    steps:\n" + steps
}

func TestShellcheck(t *testing.T) {
	t.Parallel()
	scripts := []string{testenv.Root(".ci", "run")}
	for _, folder := range []string{"scripts", "scripts/action"} {
		found, _ := filepath.Glob(testenv.Root(folder, "*.sh")) // the pattern is well formed
		scripts = append(scripts, found...)
	}
	lint(t, "shellcheck", scripts...)
}

// lint is like testenv.Run, for a program that prints its findings to standard output.
func lint(t *testing.T, linter string, args ...string) {
	if findings, err := exec.CommandContext(t.Context(), testenv.Tool(t, linter), args...).CombinedOutput(); err != nil {
		t.Errorf("%s: %v\n%s", linter, err, findings)
	}
}
