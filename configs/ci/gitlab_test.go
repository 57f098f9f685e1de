package ci_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/optbench/optbench/configs/ci"
)

type pipeline struct {
	Shared struct {
		Variables    map[string]string
		BeforeScript []string `yaml:"before_script"`
		Cache        struct{ Paths []string }
	} `yaml:".optbench"`
	Gate struct {
		Script    []string
		Artifacts struct{ Reports struct{ JUnit string } }
	} `yaml:"optbench-gate"`
	History struct {
		Variables map[string]struct{ Value string }
		Script    []string
	} `yaml:"optbench-history"`
}

func newPipeline(t *testing.T) pipeline {
	return decode[pipeline](t, string(ci.GitLab(ci.Options{Config: awkwardConfig, Setup: []string{"echo 'set: up' # a note"}})))
}

// runGitLab runs a script as GitLab does, in one shell with before_script. optbench comes from a local repository.
func (p *project) runGitLab(dir string, script []string, wantCode int, env ...string) string {
	p.Helper()
	shared := newPipeline(p.T).Shared
	for name, value := range shared.Variables {
		env = append(env, name+"="+value)
	}
	env = append(env, "SOURCE_OF_OPTBENCH=file://"+p.source, "GIT_ALLOW_PROTOCOL=file")
	log, code := p.run(dir, env, "bash", "-e", "-o", "pipefail", "-c", strings.Join(slices.Concat(shared.BeforeScript, script), "\n"))
	if code != wantCode || strings.Contains(log, "warning") {
		p.Fatalf("exit %d, want %d and no warning:\n%s", code, wantCode, log)
	}
	wantText(p.T, "the log", log, "set: up\n")
	return log
}

func TestGitLabJudgesAForkByItsOwnChange(t *testing.T) {
	p, gate := newProject(t), newPipeline(t).Gate
	fork := p.clone(p.upstream)
	base := p.commitPipeline(p.upstream, "passes: [O0]") // a regression that upstream accepted, and the fork's main lacks
	p.git(fork, "fetch", "origin")
	p.git(fork, "checkout", "-b", "change", base)
	p.commit(fork)

	checkout := p.clone(fork)
	p.runGitLab(checkout, gate.Script, 0, "CI_MERGE_REQUEST_DIFF_BASE_SHA="+base)
	wantText(t, "the JUnit report", readFile(t, filepath.Join(checkout, gate.Artifacts.Reports.JUnit)), "<testcase")
	p.runGitLab(checkout, gate.Script, 1, "CI_MERGE_REQUEST_DIFF_BASE_SHA="+p.git(checkout, "rev-parse", "origin/main"))
	p.runGitLab(checkout, gate.Script, 2) // with no base

	// A pipeline of merged results has what the target gained since the change began.
	p.git(checkout, "checkout", "--detach", "origin/main")
	began := p.git(checkout, "rev-parse", "HEAD")
	p.commit(checkout)
	p.git(checkout, "merge", "--message=merge", base)
	p.runGitLab(checkout, gate.Script, 0, "CI_MERGE_REQUEST_DIFF_BASE_SHA="+began, "CI_MERGE_REQUEST_TARGET_BRANCH_SHA="+base)
}

func TestGitLabGatesAgainstTheCachedRun(t *testing.T) {
	p, jobs := newProject(t), newPipeline(t)
	recorded, change := p.clone(p.upstream), p.clone(p.upstream)
	p.runGitLab(recorded, jobs.History.Script, 0)
	for _, path := range jobs.Shared.Cache.Paths {
		p.check(os.MkdirAll(filepath.Dir(filepath.Join(change, path)), 0o755))
		p.write(filepath.Join(change, path), readFile(t, filepath.Join(recorded, path)))
	}
	base := p.git(change, "rev-parse", "HEAD")
	p.commit(change)
	wantText(t, "the log", p.runGitLab(change, jobs.Gate.Script, 0, "CI_MERGE_REQUEST_DIFF_BASE_SHA="+base), "from a stored run")
}
