package ci_test

import (
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/optbench/optbench/configs/ci"
	"github.com/optbench/optbench/internal/testenv"
)

var pushToMain = event{name: "push", ref: "refs/heads/main"}

func newHub(t *testing.T) *hub { return &hub{project: newProject(t), api: newMockAPI(t)} }

// inputs returns what the written workflow gives the action, and some more as pairs of name and value.
func (h *hub) inputs(more ...string) map[string]string {
	steps := decode[workflow](h.T, string(ci.GitHub(ci.Options{Config: awkwardConfig}))).Jobs["gate"].Steps
	inputs := map[string]string{}
	for name, value := range steps[len(steps)-1].With {
		inputs[name] = expand(value, nil)
	}
	for pair := range slices.Chunk(more, 2) {
		inputs[pair[0]] = pair[1]
	}
	return inputs
}

func (h *hub) push(inputs ...string) *job {
	return h.start(h.clone(h.upstream), pushToMain, h.inputs(inputs...))
}

// pullRequest runs a job on the merge of a change of the pipeline into main.
func (h *hub) pullRequest(pipeline string, inputs ...string) *job {
	workspace := h.clone(h.upstream)
	h.git(workspace, "checkout", "--detach")
	head := h.commitPipeline(workspace, pipeline)
	h.git(workspace, "checkout", "--detach", "origin/main")
	h.git(workspace, "merge", "--no-ff", "--message=merge", head)
	return h.start(workspace, pullRequestAt(head), h.inputs(inputs...))
}

func pullRequestAt(head string) event {
	return event{"pull_request", "refs/pull/7/merge", "main", map[string]string{"pull_request.number": "7", "pull_request.head.sha": head}}
}

func (j *job) wantCode(code int) *job {
	j.Helper()
	if j.code != code {
		j.Fatalf("the job ended with %d, not %d:\n%s", j.code, code, j.log)
	}
	if injected, _ := filepath.Glob(filepath.Join(j.root, "*", "injected")); len(injected) > 0 {
		j.Fatalf("an input was run as shell code, and made %s", injected)
	}
	return j
}

func (j *job) runs() string {
	log, code := j.run(j.workspace, nil, "optbench", "runs")
	if code != 0 {
		j.Fatal(log)
	}
	return log
}

func (h *hub) onlyComment() string {
	h.Helper()
	bodies := h.api.by(bot)
	if len(bodies) != 1 {
		h.Fatalf("want one comment, got %q", bodies)
	}
	return bodies[0]
}

func TestActionKeepsHistory(t *testing.T) {
	h := newHub(t)
	first := h.git(h.upstream, "rev-parse", "HEAD")
	h.push().wantCode(0)
	crashing := h.commitPipeline(h.upstream, "command: [sed, --no-such-flag]")
	wantText(t, "the log", h.push().wantCode(1).log, "::error title=optbench::The run is recorded")
	h.commitPipeline(h.upstream, "passes: [no-such-pass]")
	wantText(t, "the summary", h.push().wantCode(2).summary, "exit code 2")
	last := h.commitPipeline(h.upstream, "passes: [O2]")
	j := h.push().wantCode(0)
	wantText(t, "the runs", j.runs(), first[:7], crashing[:7], last[:7])
	wantText(t, "the summary", j.summary, last[:7], "\n    Report: ")
	wantText(t, "the artifact", readFile(t, filepath.Join(j.uploaded, "report", "index.html")), "<html")

	entries := len(h.cache)
	j = h.pullRequest("passes: [O2]").wantCode(0)
	wantText(t, "the summary", j.summary, "from a stored run")
	wantText(t, "the artifact", readFile(t, filepath.Join(j.uploaded, "report", "index.html")), "<html")
	if len(h.cache) != entries || h.builds() != 1 || j.setUpGo != "" {
		t.Errorf("the gate saved %d entries and set up Go %q, and optbench was built %d times", len(h.cache)-entries, j.setUpGo, h.builds())
	}
	if runs := h.push("name", "opt").wantCode(0).runs(); strings.Contains(runs, first[:7]) {
		t.Errorf("another name has the same history:\n%s", runs)
	}
}

func TestActionFailsUnlessTheGatePasses(t *testing.T) {
	h := newHub(t)
	shallow := func() *job {
		h.git(h.upstream, "checkout", "-b", "change")
		head := h.commit(h.upstream)
		return h.start(h.clone(h.upstream, "--depth=1"), pullRequestAt(head), h.inputs())
	}
	for code, c := range []struct {
		start func() *job
		says  string
	}{
		0: {func() *job { return h.pullRequest("passes: [O2]") }, "The gate passes"},
		1: {func() *job { return h.pullRequest("passes: [O0]") }, "The gate fails"},
		2: {func() *job { return h.pullRequest("passes: [no-such-pass]") }, "exit code 2"},
		3: {shallow, "fetch-depth: 0"},
	} {
		j := c.start().wantCode(code)
		if want := map[string]string{"exit-code": fmt.Sprint(code)}; !maps.Equal(j.outputs, want) {
			t.Errorf("the outputs are %v, not %v", j.outputs, want)
		}
		wantText(t, "the summary", j.summary, c.says)
		wantText(t, "the comment", h.onlyComment(), j.summary, j.values["github.event.pull_request.head.sha"])
	}

	// An earlier verdict must not stay on a commit that has none.
	h.pullRequest("passes: [O2]", "program", "missing").wantCode(2)
	wantText(t, "the comment", h.onlyComment(), "failed before the gate ran")
}

func TestActionGatesOtherEvents(t *testing.T) {
	h := newHub(t)
	base := h.git(h.upstream, "rev-parse", "HEAD")
	for _, e := range []event{
		{name: "push", ref: "refs/heads/change"},
		{name: "merge_group", ref: "refs/heads/gh-readonly-queue/main/pr-7", payload: map[string]string{"merge_group.base_sha": base}},
	} {
		workspace := h.clone(h.upstream)
		h.commitPipeline(workspace, "passes: [O0]")
		wantText(t, e.name, h.start(workspace, e, h.inputs()).wantCode(1).summary, "The gate fails")
	}
	j := h.start(h.clone(h.upstream), event{name: "pull_request_target", ref: "refs/heads/main"}, h.inputs())
	wantText(t, "the log", j.wantCode(2).log, "not on pull_request_target")
	if posted := h.api.by(bot); len(posted) > 0 {
		t.Errorf("with no pull request, it posted %q", posted)
	}
}

func TestActionRefusesBadInputs(t *testing.T) {
	h := newHub(t)
	for name, value := range map[string]string{"name": "a\ncommand=run", "branch": "", "comment": "yes", "install-only": "1", "program": "$(touch injected)"} {
		wantText(t, "the log", h.push(name, value).wantCode(2).log, "::error title=optbench::The input "+name)
	}
}

func TestActionInstalls(t *testing.T) {
	h := newHub(t)
	h.write(filepath.Join(h.tools, "go"), "#!/bin/sh\n[ $1 = env ] || echo go version go1.19\n")
	wantText(t, "the log", h.push().wantCode(2).log, "needs Go 1.21 or later", "go1.19")

	h.check(os.Remove(filepath.Join(h.tools, "go")))
	j := h.push("program", testenv.Tool(t, "optbench")).wantCode(0)
	if j.setUpGo != "" || h.builds() != 0 {
		t.Errorf("given a program, it set up Go %q and built %d times", j.setUpGo, h.builds())
	}

	j = h.push("install-only", "true").wantCode(0)
	wantText(t, "go.mod", readFile(t, testenv.Root("go.mod")), "\ngo "+strings.TrimPrefix(j.setUpGo, "~")+"\n")
	if log, code := h.run(j.workspace, []string{"PATH=" + j.path}, "bash", "-c", "optbench version"); code != 0 || j.summary != "" {
		t.Errorf("a later step got %q, and the summary is %q", log, j.summary)
	}

	h.write(filepath.Join(h.source, "new.go"), "package main\n")
	h.push("install-only", "true").wantCode(0)
	if h.builds() != 2 {
		t.Errorf("two versions of the source were built %d times", h.builds())
	}
}

func TestCommentCannotChangeTheVerdict(t *testing.T) {
	h := newHub(t)
	h.pullRequest("passes: [O2]", "comment", "false").wantCode(0)
	if posted := h.api.by(bot); len(posted) > 0 {
		t.Errorf("unasked, it posted %q", posted)
	}
	h.api.refusal = http.StatusForbidden // as for a fork
	wantText(t, "the log", h.pullRequest("passes: [O2]").wantCode(0).log, "::notice title=optbench::No comment was posted")
	h.api.refusal = http.StatusBadGateway
	wantText(t, "the log", h.pullRequest("passes: [O0]").wantCode(1).log, "::warning title=optbench::No comment was posted", "502")
}

func TestCommentFindsItsOwnAndFits(t *testing.T) {
	h := newHub(t)
	post := func(name, summary string) {
		dir := h.folder("comment")
		h.write(filepath.Join(dir, "summary.md"), summary)
		log, code := h.run(dir, []string{
			"FOLDER=" + dir, "INPUT_NAME=" + name, "PULL_REQUEST=7", "COMMIT=abc", "TOKEN=" + token, "GITHUB_RUN_ID=1",
			"GITHUB_API_URL=" + h.api.URL, "GITHUB_SERVER_URL=https://github.invalid", "GITHUB_REPOSITORY=owner/repo",
		}, "bash", testenv.Root("scripts", "action", "comment.sh"))
		if code != 0 || log != "" {
			t.Fatalf("exit %d: %s", code, log)
		}
	}
	const copied = "<!-- optbench: a -->\nA person's copy"
	for range 150 { // more than a page
		h.api.add("person", copied)
	}
	const awkward = "\"\\n\" `id` $(id) é\n"
	post("ab", "first")
	post("a", "first")
	post("a", awkward)
	post("ab", "x"+strings.Repeat("é", 70_000))

	bodies := h.api.by(bot)
	if len(bodies) != 2 {
		t.Fatalf("two names have %d comments", len(bodies))
	}
	wantText(t, "the long comment", bodies[0], "ééé", "The rest is in the job's summary")
	wantText(t, "the other", bodies[1], awkward)
	if others := slices.Compact(h.api.by("person")); !slices.Equal(others, []string{copied}) {
		t.Errorf("a person's comment was edited: %q", others)
	}
}
