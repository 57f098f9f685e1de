package cli_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/optbench/optbench/internal/testenv"
)

// A project is a repository whose optimiser adds an instruction for each line of its
// sources: any file src/*.txt, tracked or not, and a file outside the repository.
type project struct {
	t         *testing.T
	random    *rand.Rand
	dir, repo string
	steps     []string
	commits   int
}

const (
	joinSources = "cat src/*.txt"
	addLines    = ` | cat - "$OUTSIDE" | awk '{ print "  %v" NR " = add i32 %x, 1" }' | cat top - bottom`
)

func newProject(t *testing.T, seed uint64, builds bool) *project {
	dir := t.TempDir()
	p := &project{t: t, random: rand.New(rand.NewPCG(seed, 0)), dir: dir, repo: filepath.Join(dir, "repo")}
	settings := "workloads: [{name: w, files: [../f.ll]}]\npipelines: [{name: p, command: [sh, opt.sh]}]\ncheck: false\njobs: 1\ngate: {instructions: 0%}\n"
	script := joinSources + addLines
	if builds {
		settings += "build: [sh, -c, '" + joinSources + " >built']\n"
		script = "cat built" + addLines
	}
	const top, bottom = "define i32 @f(i32 %x) {\n", "  ret i32 %x\n}\n"
	for name, text := range map[string]string{
		"configs/default.yaml": settings, "opt.sh": script, "top": top, "bottom": bottom, "f.ll": top + bottom,
		".gitignore": "results\nbuilt\nignored.txt\n", "src/main.txt": "", "../outside": "",
	} {
		p.write(name, text)
	}
	p.must("git", "init", "-qb", "main")
	p.commit()
	return p
}

func (p *project) write(name, text string) {
	path := filepath.Join(p.repo, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
		p.t.Fatal(err)
	}
}

func (p *project) edit(name string) {
	lines := 1 + p.random.IntN(9)
	p.steps = append(p.steps, fmt.Sprint(lines, " lines in ", name))
	p.write(name, strings.Repeat("line\n", lines))
}

func (p *project) run(words ...string) (stdout []byte, code int) {
	p.steps = append(p.steps, strings.Join(words, " "))
	cmd := exec.CommandContext(p.t.Context(), words[0], words[1:]...)
	cmd.Dir = p.repo
	cmd.Env = append(os.Environ(), "HOME="+p.dir, "OUTSIDE="+filepath.Join(p.dir, "outside"), "GIT_CONFIG_NOSYSTEM=1", "GITHUB_STEP_SUMMARY=",
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com")
	stdout, _ = cmd.Output() // the code says how it ended
	return stdout, cmd.ProcessState.ExitCode()
}

func (p *project) must(words ...string) {
	if _, code := p.run(words...); code != 0 {
		p.t.Fatalf("exit %d after\n%s", code, strings.Join(p.steps, "\n"))
	}
}

func (p *project) commit() {
	p.must("git", "add", "-A")
	p.must("git", "commit", "-q", "--allow-empty", "-m", fmt.Sprint("Commit ", p.commits))
	p.commits++
}

func (p *project) tidy() {
	p.must("git", "update-index", "--no-assume-unchanged", "src/main.txt")
	p.must("git", "checkout", "-q", ".")
	p.must("git", "clean", "-fqx", "src")
}

// disturb does one thing that a developer may do between two gates.
func (p *project) disturb() {
	actions := []func(){
		func() { p.edit("src/main.txt") },
		func() { p.edit("src/new.txt") },
		func() { p.edit("src/ignored.txt") },
		func() { p.edit("../outside") },
		func() {
			p.must("git", "update-index", "--assume-unchanged", "src/main.txt")
			p.edit("src/main.txt")
		},
		func() { p.must("optbench", "run", "--no-report") },
		func() { p.run("optbench", "run", "--no-report", "--no-build") }, // which fails if nothing is built yet
		func() { p.run("optbench", "prune", "--keep", "1") },
		p.commit, p.tidy,
	}
	actions[p.random.IntN(len(actions))]()
}

// gate returns the exit code with every check, and whether the base was a stored run.
func (p *project) gate(base string, flags ...string) (verdict string, reused bool) {
	stdout, code := p.run(append([]string{"optbench", "gate", "--format", "json", "--base", base}, flags...)...)
	var data struct{ Checks json.RawMessage }
	if err := json.Unmarshal(stdout, &data); err != nil || code > 1 {
		p.t.Fatalf("exit %d, with %v in %s, after\n%s", code, err, stdout, strings.Join(p.steps, "\n"))
	}
	return fmt.Sprint(code, string(data.Checks)), bytes.Contains(stdout, []byte("from a stored run"))
}

var histories = flag.Int("histories", 2, "how many random histories the gate is tried on")

func TestAStoredBaselineNeverChangesTheVerdict(t *testing.T) {
	testenv.Tool(t, "git")
	const gates = 12
	reuses := 0
	for seed := range uint64(*histories) {
		p := newProject(t, seed, seed%2 == 0)
		for range gates {
			for range 1 + p.random.IntN(4) {
				p.disturb()
			}
			base := fmt.Sprint("HEAD~", p.random.IntN(min(p.commits, 2)))
			got, reused := p.gate(base)
			want, _ := p.gate(base, "--fresh", "--results", filepath.Join(p.dir, "fresh"))
			if got != want {
				t.Fatalf("seed %d: got %s\nwith --fresh %s\nafter\n%s", seed, got, want, strings.Join(p.steps, "\n"))
			}
			if reused {
				reuses++
			}
		}
	}
	if reuses < *histories {
		t.Errorf("only %d gates used a stored run", reuses)
	}
}
