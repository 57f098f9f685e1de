// Package manual_test follows the README and the tutorials as a reader would, taking each step from the Markdown:
//
//   - A block after "Write `FILE`:" is that file, and a diff after "Change `FILE`:" is an edit of it.
//   - Each line of an sh block is a command. It must exit with 0, or as a comment such as "# exits 1" says.
//   - A text block is the standard output of the command before it, with "..." for what is left out.
package manual_test

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/optbench/optbench/cli"
	"github.com/optbench/optbench/internal/testenv"
)

var whole = flag.Bool("whole", false, "run the README's commands on all of the default corpus")

// The test binary is the optbench that a tutorial's reader has installed.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"optbench": func() { cli.Main() }})
}

func TestREADME(t *testing.T) {
	t.Parallel()
	r := newReader(t)
	r.standInForCheckout()
	installed := t.TempDir()
	r.env = append(r.env, "GOBIN="+installed, "PATH="+installed+string(filepath.ListSeparator)+os.Getenv("PATH"))
	if !*whole {
		// The whole library takes most of a minute. The commands and the rest of the config are unchanged.
		r.env = append(r.env, "OPTBENCH_WORKLOADS=[{name: go-std, go: [strings]}, {name: programs, generate: {kind: programs}}]")
	}
	commands := r.follow(testenv.Root("README.md"))
	if !slices.Contains(commands, testSuite) {
		t.Errorf("the README does not have %q", testSuite)
	}
	for _, path := range []string{filepath.Join(r.dir, "results/report/index.html"), filepath.Join(installed, "optbench")} {
		if _, err := os.Stat(path); err != nil {
			t.Error(err)
		}
	}
}

// The README quotes a gate that none of its own commands runs.
func TestTheREADMEQuotesATutorial(t *testing.T) {
	readme, readmeErr := os.ReadFile(testenv.Root("README.md"))
	tutorial, tutorialErr := os.ReadFile(testenv.Root("docs", "tutorials", "llvm-pass.md"))
	if err := errors.Join(readmeErr, tutorialErr); err != nil {
		t.Fatal(err)
	}
	quote := regexp.MustCompile(`(?m)^> (.+)$`).FindSubmatch(readme)
	if quote == nil || !bytes.Contains(tutorial, quote[1]) {
		t.Errorf("the tutorial does not show %q", quote)
	}
}

func TestTutorials(t *testing.T) {
	t.Parallel()
	pages, _ := filepath.Glob(testenv.Root("docs", "tutorials", "*.md"))
	if len(pages) == 0 {
		t.Fatal("there are no tutorials")
	}
	for _, page := range pages {
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			testenv.Tool(t, "git")
			r := newReader(t)
			switch filepath.Base(page) {
			case "llvm-pass.md":
				r.useLLVM()
			case "another-compiler.md":
				if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
					t.Skip("the tutorial's compiler writes x86-64 assembly for Linux")
				}
			}
			commands := r.follow(page)
			if len(commands) > 6 || strings.Contains(strings.Join(commands, "\n"), "&&") {
				t.Errorf("it takes more than six commands: %q", commands)
			}
			failsGate := func(command string) bool {
				return strings.HasPrefix(command, "optbench gate") && exitCode(command) == 1
			}
			if !slices.ContainsFunc(commands, failsGate) || !strings.HasPrefix(commands[len(commands)-1], "optbench diff") {
				t.Errorf("it does not end in a failing gate and a diff: %q", commands)
			}
		})
	}
}

// testSuite is the one command that is not run, since this test is a part of it.
const testSuite = "go test ./..."

// A reader has an empty folder, and a shell.
type reader struct {
	*testing.T
	dir string
	env []string
}

func newReader(t *testing.T) *reader {
	dir := t.TempDir()
	// Under CI's own variables, a gate would use other limits and write to the job's summary.
	env := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "OPTBENCH_") || strings.HasPrefix(variable, "GIT")
	})
	return &reader{t, dir, append(env,
		"OPTBENCH_CACHE="+t.TempDir(), "OPTBENCH_COUNT=none", // or a machine with a counter would print more
		"GIT_CEILING_DIRECTORIES="+filepath.Dir(dir), "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL="+filepath.Join(t.TempDir(), "none"),
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com",
	)}
}

// standInForCheckout copies what the README names. The other packages come through
// a workspace, so that Go's cache serves, and no results are written into the real checkout.
func (r *reader) standInForCheckout() {
	for _, folder := range []string{"cmd/optbench", "configs", "examples"} {
		r.must(os.CopyFS(filepath.Join(r.dir, folder), os.DirFS(testenv.Root(folder))))
	}
	version := strings.TrimSpace(string(testenv.Run(r, nil, "go", "list", "-m", "-f", "{{.GoVersion}}", "github.com/optbench/optbench")))
	r.write("go.mod", "module checkout\n\ngo "+version+"\n")
	r.write("go.work", fmt.Sprintf("go %s\n\nuse .\nuse %q\n", version, testenv.Root()))
}

// useLLVM puts first on PATH the LLVM whose output the tutorial shows.
func (r *reader) useLLVM() {
	testenv.Tool(r, "c++")
	folders := strings.Fields(string(testenv.Run(r, nil, testenv.LLVM(r, "llvm-config"), "--bindir", "--includedir")))
	if _, err := os.Stat(filepath.Join(folders[1], "llvm", "Pass.h")); err != nil {
		testenv.Missing(r, "LLVM's headers are not installed")
	}
	r.env = append(r.env, "PATH="+folders[0]+string(filepath.ListSeparator)+os.Getenv("PATH"))
}

// follow takes every step of a page, and returns its commands.
func (r *reader) follow(page string) (commands []string) {
	output := ""
	for _, b := range readBlocks(r.T, page) {
		place := fmt.Sprintf("%s:%d", filepath.Base(page), b.line)
		switch verb, name := b.file(); {
		case verb == "Write":
			r.write(name, b.text)
		case verb == "Change":
			r.change(place, name, b)
		case b.language == "sh":
			for line := range strings.Lines(b.text) {
				commands = append(commands, strings.TrimSpace(line))
				output = r.run(place, strings.TrimSpace(line))
			}
		case b.language != "text":
			r.Fatalf("%s: the block is no file, change, command or output", place)
		case !shows(b.text, output):
			r.Errorf("%s: the page shows\n%s\nbut the command printed\n%s", place, b.text, output)
		}
	}
	return commands
}

func (r *reader) run(place, command string) string {
	if command == testSuite {
		return ""
	}
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(r.Context(), "sh", "-c", command)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = r.dir, r.env, &stdout, &stderr
	err := cmd.Run()
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		r.must(err)
	}
	if got, want := cmd.ProcessState.ExitCode(), exitCode(command); got != want {
		r.Fatalf("%s: %s\nexited with %d, not %d\n%s%s", place, command, got, want, &stdout, &stderr)
	}
	if strings.HasPrefix(command, "optbench ") && stdout.Len() == 0 {
		r.Errorf("%s: %s\nprinted nothing", place, command)
	}
	return stdout.String()
}

func (r *reader) write(name, text string) {
	path := filepath.Join(r.dir, name)
	r.must(os.MkdirAll(filepath.Dir(path), 0o777))
	r.must(os.WriteFile(path, []byte(text), 0o666))
}

func (r *reader) change(place, name string, diff block) {
	text, err := os.ReadFile(filepath.Join(r.dir, name))
	r.must(err)
	before, after := diff.sides()
	if n := strings.Count(string(text), before); n != 1 {
		r.Fatalf("%s: %s has these lines %d times:\n%s", place, name, n, before)
	}
	r.write(name, strings.Replace(string(text), before, after, 1))
}

func (r *reader) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}
