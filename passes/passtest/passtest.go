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
package passtest

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/interp"
	"github.com/optbench/optbench/ir/llvm"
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
			file.checker = new(interp.Checker)
			var out strings.Builder
			for i, f := range file.module.Funcs() {
				if file.run(t, f, file.expectations[i]).changed {
					out.WriteString(strings.TrimSpace(llvm.FuncString(f)) + "\n\n")
				}
			}
			compareGolden(t, strings.TrimSuffix(path, ".ll")+".golden", strings.TrimSuffix(out.String(), "\n"))
		})
	}
}

// Untested returns, as pass/rewrite, the rewrites of r that fire in none of
// the file tests at these paths.
func Untested(t *testing.T, r *passes.Registry, paths []string) []string {
	t.Helper()
	fired := map[string]bool{}
	for _, path := range paths {
		file := load(t, r, path)
		for i, f := range file.module.Funcs() {
			for _, name := range file.run(t, f, file.expectations[i]).fired {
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

type outcome struct {
	changed bool
	fired   []string // as pass/rewrite
}

func (file *testFile) run(t *testing.T, f *ir.Func, want expectation) outcome {
	t.Helper()
	before, edits := f.Clone(), f.Edits()
	file.driver.ResetStats()
	if err := file.driver.Run(file.pipeline, f); err != nil {
		t.Fatalf("%s: %v\n%s", want.place, err, stackOf(err))
	}
	got := outcome{changed: f.Edits() != edits}
	for i, stats := range file.driver.Stats() {
		for j, count := range stats.Rewrites {
			if count > 0 {
				got.fired = append(got.fired, file.passes[i].Name+"/"+file.passes[i].Rewrites[j])
			}
		}
	}
	if got.changed && file.checker != nil {
		if result := file.checker.Check(before, f); result.Verdict == interp.Differs {
			t.Errorf("%s: behaviour changed: %s, on %s\n%s", want.place, result.Reason, result.Input, llvm.FuncString(f))
		}
	}
	if fault := want.check(got); fault != "" {
		t.Errorf("%s: %s; these fired: %v\n%s", want.place, fault, got.fired, llvm.FuncString(f))
	}
	return got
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
