// Package passtest runs the file tests of passes.
//
// A file test is testdata/NAME.ll beside the pass. A comment names the
// pipeline, and one before each function says what must happen to it:
//
//	; passes: mem2reg,dce
//
//	; fires: promote, dce/dead-instruction
//	define i32 @promoted() { ... }
//
//	; unchanged
//	define i32 @escapes() { ... }
//
// "; never: a, b" names rewrites that must not fire. A function that is only
// there to be called needs "; unchanged" too. The IR is verified after each
// pass. The functions that changed must behave as before in the interpreter,
// and match testdata/NAME.golden, which `go test -update` writes.
//
// The file is one module, and the passes see of it just what they would in use.
// What a module pass fires counts for every function that it changes or erases,
// and for the first function if it changes none. "; erased" says that one must go.
package passtest

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/optbench/optbench/passes"
)

var update = flag.Bool("update", false, "rewrite the .golden files of pass tests")

// Run runs each testdata/*.ll with the built-in passes.
func Run(t *testing.T) {
	t.Helper()
	RunWith(t, passes.Builtin())
}

// RunWith runs each testdata/*.ll with the passes of r.
func RunWith(t *testing.T, r *passes.Registry) {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join("testdata", "*.ll"))
	if err != nil || len(paths) == 0 {
		t.Fatal("there is no testdata/*.ll")
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".ll"), func(t *testing.T) {
			file := load(t, r, path)
			outcomes := file.run(t)
			file.checkBehaviour(t, outcomes)
			compareGolden(t, strings.TrimSuffix(path, ".ll")+".golden", file.golden(outcomes))
		})
	}
}

// Untested returns, as pass/rewrite, the rewrites of r that fire in none of
// the file tests at these paths.
func Untested(t *testing.T, r *passes.Registry, paths []string) []string {
	t.Helper()
	fired := map[string]bool{}
	for _, path := range paths {
		for _, got := range load(t, r, path).run(t) {
			for _, name := range got.fired {
				fired[name] = true
			}
		}
	}
	var untested []string
	for _, info := range r.Passes() {
		for _, rewrite := range info.Rewrites {
			if name := info.Name + "/" + rewrite; !fired[name] {
				untested = append(untested, name)
			}
		}
	}
	return untested
}

func compareGolden(t *testing.T, path, got string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
		return
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatalf("%v; go test -update writes it", err)
	}
	gotLines, wantLines := strings.Split(got+"\n(the end)", "\n"), strings.Split(string(want)+"\n(the end)", "\n")
	for i := range min(len(gotLines), len(wantLines)) {
		if gotLines[i] != wantLines[i] {
			t.Fatalf("%s:%d differs; go test -update rewrites it\n got: %s\nwant: %s", path, i+1, gotLines[i], wantLines[i])
		}
	}
}
