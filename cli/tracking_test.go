package cli_test

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/optbench/optbench/internal/testenv"
)

// TestTracking runs scripts in a real git repository, $WORK/repo, whose branch main has
// one commit: the files of testdata/tracking/repo. Its optimiser is a shell script that
// `build` makes from the passes listed in a file, and every build is logged in $WORK/builds.
func TestTracking(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("needs git")
	}
	params := trackingParams(t, "tracking")
	common := params.Setup
	params.Setup = func(env *testscript.Env) error {
		env.Cd = filepath.Join(env.WorkDir, "repo")
		if err := common(env); err != nil {
			return err
		}
		if err := os.CopyFS(env.Cd, os.DirFS(filepath.Join("testdata", "tracking", "repo"))); err != nil {
			return err
		}
		create := exec.Command("sh", "-ec", "printf 'out/\\nresults/\\n' >.gitignore; git init -qb main; git add -A; git commit -qm First")
		create.Dir, create.Env = env.Cd, env.Vars
		return create.Run()
	}
	params.Cmds["put"], params.Cmds["commit"], params.Cmds["paste"] = put, commit, paste
	testscript.Run(t, params)
}

var ownCommits = flag.Int("self", 2, "how many commits to add to a clone of this project, for the gate and bisect to build")

// TestTrackingItself clones the project's last commit, and so does not see uncommitted changes.
func TestTrackingItself(t *testing.T) {
	testenv.Tool(t, "git")
	if testing.Short() {
		t.Skip("builds the project several times")
	}
	if _, err := os.Stat(filepath.Join(testenv.Root(), ".git")); err != nil {
		t.Skip("needs the project's repository")
	}
	params := trackingParams(t, "self")
	common := params.Setup
	params.Setup = func(env *testscript.Env) error {
		env.Setenv("COMMITS", strconv.Itoa(*ownCommits))
		env.Setenv("CULPRIT", strconv.Itoa(1+*ownCommits*3/5))
		return common(env)
	}
	testscript.Run(t, params)
}

// trackingParams lets scripts commit, and build this project from the modules that are at hand.
func trackingParams(t *testing.T, dir string) testscript.Params {
	modules, err := exec.Command("go", "env", "GOMODCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	params := scriptParams(t, dir)
	common := params.Setup
	params.Setup = func(env *testscript.Env) error {
		err := common(env)
		env.Vars = append(env.Vars, "PROJECT="+testenv.Root(), "GOMODCACHE="+strings.TrimSpace(string(modules)), "GOPROXY=off", "GIT_CONFIG_NOSYSTEM=1",
			"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com")
		return err
	}
	return params
}

// put FILE LINE... replaces a file.
func put(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.Join(args[1:], "\n")+"\n"), 0o777))
}

// commit SUBJECT commits everything, and tags it with its subject.
func commit(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(ts.Exec("sh", "-ec", `git add -A; git commit -q --allow-empty -m "$0"; git tag "$0"`, args[0]))
}

// paste FILE adds to a file the entries that the gate has just printed, with a reason.
func paste(ts *testscript.TestScript, _ bool, args []string) {
	_, entries, found := strings.Cut(ts.ReadFile("stdout"), "with the reason:\n\n")
	if !found {
		ts.Fatalf("the gate printed no entry")
	}
	before, _ := os.ReadFile(ts.MkAbs(args[0])) // it may be new
	put(ts, false, []string{args[0], string(before) + strings.ReplaceAll(entries, `reason: ""`, "reason: It is meant")})
}
