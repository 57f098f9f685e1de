package cli_test

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/gotooltest"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/optbench/optbench/cli"
	"github.com/optbench/optbench/internal/testenv"
)

func TestMain(m *testing.M) {
	chooseEvent()
	testscript.Main(m, map[string]func(){
		"optbench": func() { cli.Main() },
		"planted":  func() { cli.Main(planted()...) },
	})
}

func TestScripts(t *testing.T) { runScripts(t, "script") }

// runScripts runs each script in a folder of its own, which also has a copy of testdata/common.
func runScripts(t *testing.T, dir string) { testscript.Run(t, scriptParams(t, dir)) }

func scriptParams(t *testing.T, dir string) testscript.Params {
	params := testscript.Params{
		Dir:                 filepath.Join("testdata", dir),
		RequireExplicitExec: true,
		Condition: func(name string) (bool, error) {
			if name != "root" {
				return false, fmt.Errorf("there is no condition %q", name)
			}
			return os.Geteuid() == 0, nil
		},
		Setup: func(env *testscript.Env) error {
			env.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(env.WorkDir))
			env.Setenv("OPTBENCH_CACHE", filepath.Join(env.WorkDir, ".cache"))
			env.Setenv("OPTBENCH_COUNT", "none") // or valgrind would settle times, where it is installed
			env.Setenv("FIRST_RELEASE", filepath.Join(testenv.Root(), "store", "testdata", "v1.db.gz"))
			return os.CopyFS(env.WorkDir, os.DirFS(filepath.Join("testdata", "common")))
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "sql": query, "functions": writeFunctions, "await": await, "gone": gone, "same": same,
		},
	}
	if err := gotooltest.Setup(&params); err != nil {
		t.Fatal(err)
	}
	return params
}

// exits CODE PROGRAM ARGS... runs a program that must end with that code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	if err := ts.Exec(args[1], args[2:]...); err == nil || err.Error() != "exit status "+args[0] {
		ts.Fatalf("got %v, want exit status %s", err, args[0])
	}
}

// sql QUERY [DIR] prints the rows, with | between columns.
func query(ts *testscript.TestScript, _ bool, args []string) {
	db, err := sql.Open("sqlite3", ts.MkAbs(filepath.Join(append(args, "results")[1], "optbench.db")))
	ts.Check(err)
	defer func() { ts.Check(db.Close()) }()
	rows, err := db.Query(args[0])
	ts.Check(err)
	names, err := rows.Columns()
	ts.Check(err)
	out := ts.Stdout()
	for rows.Next() {
		values, targets := make([]sql.NullString, len(names)), make([]any, len(names))
		for i := range values {
			targets[i] = &values[i]
		}
		ts.Check(rows.Scan(targets...))
		var cells []string
		for _, v := range values {
			cells = append(cells, v.String)
		}
		fmt.Fprintln(out, strings.Join(cells, "|"))
	}
	ts.Check(rows.Err())
}

// functions FILE N [TAIL] writes a module of N small functions, and then the file TAIL.
func writeFunctions(ts *testscript.TestScript, _ bool, args []string) {
	n, err := strconv.Atoi(args[1])
	ts.Check(err)
	var text []byte
	for i := range n {
		text = fmt.Appendf(text, "define i32 @f%d(i32 %%x) {\n  %%dead = mul i32 %%x, 3\n  %%y = add i32 %%x, %[1]d\n  ret i32 %%y\n}\n", i)
	}
	if len(args) > 2 {
		text = append(text, ts.ReadFile(args[2])...)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), text, 0o666))
}

// await FILE waits until the file exists.
func await(ts *testscript.TestScript, _ bool, args []string) {
	eventually(ts, args[0]+" to appear", func() bool {
		_, err := os.Stat(ts.MkAbs(args[0]))
		return err == nil
	})
}

// gone FILE waits for the end of the process whose id is in the file.
func gone(ts *testscript.TestScript, _ bool, args []string) {
	id := ts.ReadFile(args[0])
	pid, err := strconv.Atoi(id)
	ts.Check(err)
	eventually(ts, "process "+id+" to end", func() bool {
		// In a container there may be nothing to reap an orphan.
		stat, _ := os.ReadFile("/proc/" + id + "/stat")
		return syscall.Kill(pid, 0) != nil || strings.Contains(string(stat), ") Z ")
	})
}

func eventually(ts *testscript.TestScript, what string, holds func() bool) {
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			ts.Fatalf("gave up waiting for %s", what)
		}
	}
}
