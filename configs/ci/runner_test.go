package ci_test

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/optbench/optbench/internal/testenv"
)

// This file is as much of GitHub's runner as action.yml needs. It runs the shell
// steps, and stands in for the other actions. What it does not know fails the test.

type step struct {
	Name, ID, If, Uses, Run string
	Env, With               map[string]string
}

type action struct {
	Inputs  map[string]struct{ Default string }
	Outputs map[string]struct{ Value string }
	Runs    struct{ Steps []step }
}

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := yaml.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return value
}

// A hub is a project on GitHub.
type hub struct {
	*project
	api   *mockAPI
	cache []cacheEntry // the oldest first
	jobs  int
}

type cacheEntry struct {
	key, paths string
	files      map[string]string
}

// An event starts a job.
type event struct {
	name, ref, baseRef string
	payload            map[string]string // by the path below github.event
}

// A job is one use of the action.
type job struct {
	*hub
	workspace, temp string
	env             []string
	path            string
	values          map[string]string // of expressions

	code         int // of the first step that failed
	log, summary string
	outputs      map[string]string
	uploaded     string // the artifact's folder
	setUpGo      string // the version
}

func (h *hub) start(workspace string, e event, inputs map[string]string) *job {
	h.jobs++
	// The folder is the same for each job, as on hosted runners, and begins empty.
	j := &job{hub: h, workspace: workspace, temp: filepath.Join(h.root, "temp"), path: h.tools, outputs: map[string]string{}}
	h.check(os.RemoveAll(j.temp))
	h.check(os.Mkdir(j.temp, 0o755))
	j.env = []string{
		"GITHUB_EVENT_NAME=" + e.name, "GITHUB_REF=" + e.ref, "GITHUB_BASE_REF=" + e.baseRef,
		"GITHUB_ACTION_PATH=" + h.source, "RUNNER_TEMP=" + j.temp, fmt.Sprint("GITHUB_RUN_ID=", h.jobs), "GITHUB_RUN_ATTEMPT=1",
		"GITHUB_API_URL=" + h.api.URL, "GITHUB_SERVER_URL=https://github.invalid", "GITHUB_REPOSITORY=owner/repo",
	}
	j.values = map[string]string{"github.token": token, "github.event.repository.default_branch": "main"}
	for path, value := range e.payload {
		j.values["github.event."+path] = value
	}
	a := decode[action](h.T, readFile(h.T, testenv.Root("action.yml")))
	for name, input := range a.Inputs {
		j.values["inputs."+name] = j.expand(input.Default)
	}
	for name, value := range inputs {
		if _, known := a.Inputs[name]; !known {
			h.Fatalf("the action has no input %s", name)
		}
		j.values["inputs."+name] = value
	}
	for _, s := range a.Runs.Steps {
		switch {
		case !j.holds(s.If):
		case s.Uses != "":
			j.use(s)
		default:
			j.runShell(s)
		}
	}
	for name, output := range a.Outputs {
		j.outputs[name] = j.expand(output.Value)
	}
	return j
}

var (
	expression = regexp.MustCompile(`\$\{\{ ('[^']*'|[\w.-]+) \}\}`)
	comparison = regexp.MustCompile(`^([\w.-]+) ([=!])= '([^']*)'$`)
)

func expand(text string, values map[string]string) string {
	return expression.ReplaceAllStringFunc(text, func(match string) string {
		inner := expression.FindStringSubmatch(match)[1]
		if strings.HasPrefix(inner, "'") {
			return strings.Trim(inner, "'")
		}
		return values[inner]
	})
}

func (j *job) expand(text string) string { return expand(text, j.values) }

func (j *job) holds(condition string) bool {
	condition = strings.TrimSuffix(strings.TrimPrefix(condition, "${{ "), " }}")
	condition, despiteFailure := strings.CutPrefix(condition, "!cancelled() && ")
	holds := j.code == 0 || despiteFailure
	if condition == "" {
		return holds
	}
	for term := range strings.SplitSeq(condition, " && ") {
		match := comparison.FindStringSubmatch(term)
		if match == nil {
			j.Fatalf("cannot evaluate %q", term)
		}
		equal := j.values[match[1]] == match[3]
		holds = holds && equal == (match[2] == "=")
	}
	return holds
}

func (j *job) runShell(s step) {
	if strings.Contains(s.Run, "${{") {
		j.Fatalf("step %q has an expression in its shell code", s.Name)
	}
	env := append(slices.Clone(j.env), "PATH="+j.path)
	for name, value := range s.Env {
		env = append(env, name+"="+j.expand(value))
	}
	files := j.folder("step")
	for _, name := range []string{"GITHUB_OUTPUT", "GITHUB_PATH", "GITHUB_STEP_SUMMARY"} {
		env = append(env, name+"="+filepath.Join(files, name))
	}
	log, code := j.run(j.workspace, env, "bash", "--noprofile", "--norc", "-e", "-o", "pipefail", "-c", s.Run)
	j.log += log
	j.code = cmp.Or(j.code, code)
	j.summary += readFile(j.T, filepath.Join(files, "GITHUB_STEP_SUMMARY"))
	for line := range strings.Lines(readFile(j.T, filepath.Join(files, "GITHUB_OUTPUT"))) {
		name, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "=")
		j.values["steps."+s.ID+".outputs."+name] = value
	}
	for line := range strings.Lines(readFile(j.T, filepath.Join(files, "GITHUB_PATH"))) {
		j.path = strings.TrimSuffix(line, "\n") + ":" + j.path
	}
}

func (j *job) use(s step) {
	with := maps.Clone(s.With)
	for name, value := range with {
		with[name] = j.expand(value)
	}
	switch name, _, _ := strings.Cut(s.Uses, "@"); name {
	case "actions/setup-go":
		dir := j.folder("go")
		j.write(filepath.Join(dir, "go"), fakeGo)
		j.path, j.setUpGo = dir+":"+j.path, with["go-version"]
	case "actions/cache/restore":
		hit := j.restore(with["key"], with["restore-keys"], with["path"])
		j.values["steps."+s.ID+".outputs.cache-hit"] = fmt.Sprint(hit)
	case "actions/cache/save":
		j.save(with["key"], with["path"])
	case "actions/upload-artifact":
		j.uploaded = filepath.Join(j.workspace, with["path"])
	default:
		j.Fatalf("there is no stand-in for %s", s.Uses)
	}
}

// locate returns the absolute form of a path in a step.
func (j *job) locate(path string) string {
	if rest, found := strings.CutPrefix(path, "~/"); found {
		return filepath.Join(j.root, rest)
	}
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(j.workspace, path)
}

func (j *job) save(key, paths string) {
	if slices.ContainsFunc(j.cache, func(e cacheEntry) bool { return e.key == key && e.paths == paths }) {
		j.Errorf("the cache has %s already", key)
	}
	entry := cacheEntry{key, paths, map[string]string{}}
	for path := range strings.SplitSeq(strings.TrimSpace(paths), "\n") {
		files, err := os.ReadDir(j.locate(path))
		for _, file := range files {
			name := filepath.Join(path, file.Name())
			entry.files[name] = readFile(j.T, j.locate(name))
		}
		if err != nil && !os.IsNotExist(err) { // it is a file
			entry.files[path] = readFile(j.T, j.locate(path))
		}
	}
	j.cache = append(j.cache, entry)
}

func (j *job) restore(key, prefix, paths string) (exact bool) {
	for _, entry := range slices.Backward(j.cache) {
		if entry.paths != paths || !strings.HasPrefix(entry.key, cmp.Or(prefix, key)) {
			continue
		}
		for path, text := range entry.files {
			j.check(os.MkdirAll(filepath.Dir(j.locate(path)), 0o755))
			j.write(j.locate(path), text)
		}
		return entry.key == key
	}
	return false
}
