package ci_test

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/optbench/optbench/cli"
	"github.com/optbench/optbench/internal/testenv"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"optbench": func() { cli.Main() }})
}

// awkwardConfig is a path that YAML, a shell, GitHub and a parser of flags would each misread.
const awkwardConfig = "-it's $(touch injected) ${{ github.token }}: #1.yaml"

// A project is a user's repository, with no Go in it, and a machine on which its jobs run.
type project struct {
	*testing.T
	root     string
	upstream string // the repository, with a working tree
	source   string // a repository with what the workflows use of optbench's
	tools    string // the one folder on PATH
}

// fakeGo stands in for a build of minutes, which scripts/check-install.sh does for real.
// It logs each build, and gives a script that runs the test's own optbench.
const fakeGo = `#!/bin/sh
case $1 in
version) echo "go version go1.22.0" ;;
env) echo "$GOTOOLCHAIN" ;;
build)
  echo build >>"$HOME/builds"
  while [ "$1" != -o ]; do shift; done
  mkdir -p "$(dirname "$2")"
  printf '#!/bin/sh\nexec "%s" "$@"\n' "$REAL_OPTBENCH" >"$2"
  chmod +x "$2"
esac
`

const function = `define i32 @f(i32 %x) {
  %p = alloca i32
  store i32 %x, ptr %p
  %a = load i32, ptr %p
  ret i32 %a
}
`

func newProject(t *testing.T) *project {
	t.Parallel()
	p := &project{T: t, root: t.TempDir()}
	p.upstream, p.source, p.tools = p.folder("upstream"), p.folder("optbench source"), p.folder("tools")
	for name := range strings.FieldsSeq("awk bash cat chmod cksum curl dirname find getconf git head jq ln mkdir mktemp realpath rm sed sort tee touch uname wc xargs") {
		p.check(os.Symlink(testenv.Tool(t, name), filepath.Join(p.tools, name)))
	}
	p.write(filepath.Join(p.tools, "go"), fakeGo)

	p.check(os.CopyFS(filepath.Join(p.source, "scripts", "action"), os.DirFS(testenv.Root("scripts", "action"))))
	for _, name := range []string{"go.mod", "scripts/build.sh"} {
		p.write(filepath.Join(p.source, name), readFile(t, testenv.Root(name)))
	}
	p.git(p.source, "init", "--initial-branch=main")
	p.commit(p.source)

	p.git(p.upstream, "init", "--initial-branch=main")
	p.write(filepath.Join(p.upstream, "in.ll"), function)
	p.commitPipeline(p.upstream, "passes: [O2]")
	return p
}

func (p *project) check(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p *project) folder(name string) string {
	dir, err := os.MkdirTemp(p.root, name)
	p.check(err)
	return dir
}

func (p *project) write(path, text string) { p.check(os.WriteFile(path, []byte(text), 0o755)) }

func readFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		t.Fatal(err)
	}
	return string(data)
}

func (p *project) builds() int {
	return strings.Count(readFile(p.T, filepath.Join(p.root, "builds")), "\n")
}

// run returns what a command prints, and its exit code. Of the test's environment it has nothing.
func (p *project) run(dir string, env []string, words ...string) (string, int) {
	var log bytes.Buffer
	cmd := exec.CommandContext(p.Context(), words[0], words[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &log, &log
	cmd.Env = append([]string{
		"PATH=" + p.tools, "HOME=" + p.root, "TMPDIR=" + p.root, "GIT_CONFIG_NOSYSTEM=1",
		"REAL_OPTBENCH=" + testenv.Tool(p, "optbench"), "OPTBENCH_JOBS=1", "OPTBENCH_COUNT=none",
	}, env...)
	if err := cmd.Run(); cmd.ProcessState == nil {
		p.Fatal(err)
	}
	return log.String(), cmd.ProcessState.ExitCode()
}

func (p *project) git(dir string, args ...string) string {
	p.Helper()
	log, code := p.run(dir, nil, append([]string{"git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"}, args...)...)
	if code != 0 {
		p.Fatalf("git %s: %s", args, log)
	}
	return strings.TrimSpace(log)
}

func (p *project) commit(dir string) string {
	p.git(dir, "add", "--all")
	p.git(dir, "commit", "--allow-empty", "--message=change")
	return p.git(dir, "rev-parse", "HEAD")
}

// commitPipeline commits a config whose one pipeline has the given keys.
func (p *project) commitPipeline(dir, keys string) string {
	p.write(filepath.Join(dir, awkwardConfig), "workloads: [{name: w, files: [in.ll]}]\npipelines: [{name: p, "+keys+"}]\ngate: {instructions: 0%}\n")
	return p.commit(dir)
}

// clone returns a new checkout of a repository's HEAD.
func (p *project) clone(repository string, flags ...string) string {
	dir := p.folder("checkout")
	p.git(dir, append([]string{"clone", "file://" + repository, "."}, flags...)...)
	return dir
}

func wantText(t *testing.T, what, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%s lacks %q:\n%s", what, part, text)
		}
	}
}
