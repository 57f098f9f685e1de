package workloads_test

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/optbench/optbench/internal/testenv"
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/llvm"
	"github.com/optbench/optbench/passes"
	"github.com/optbench/optbench/workloads"
)

var wholeLibrary = flag.Bool("std", false, "lower all of Go's library, and not a sample")

const programDir = "testdata/program"

func goSpec(patterns ...string) workloads.Spec { return workloads.Spec{Name: "go", Go: patterns} }

func resolve(t testing.TB, spec workloads.Spec, opts workloads.Options) workloads.Corpus {
	t.Helper()
	if opts.CacheDir == "" {
		opts.CacheDir = t.TempDir()
	}
	corpus, err := workloads.Resolve(t.Context(), spec, opts)
	if err != nil {
		t.Fatal(err)
	}
	return corpus
}

func text(t testing.TB, path string) []byte {
	t.Helper()
	data, err := workloads.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func parse(t testing.TB, module workloads.Module) *ir.Module {
	t.Helper()
	m, err := llvm.Parse(module.Name, text(t, module.Path), 1)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// optimised writes each module, after the pipeline, to a file.
func optimised(t *testing.T, corpus workloads.Corpus, pipeline string) (paths []string) {
	t.Helper()
	registry := passes.Builtin()
	steps, err := registry.Parse(pipeline)
	if err != nil {
		t.Fatal(err)
	}
	driver := passes.NewDriver(registry)
	driver.Verify = true
	for _, module := range corpus.Modules {
		m := parse(t, module)
		for _, f := range m.Funcs() {
			if err := driver.Run(steps, f); err != nil {
				t.Fatal(err)
			}
		}
		var out bytes.Buffer
		if err := llvm.Print(&out, m, 1); err != nil {
			t.Fatal(err)
		}
		paths = append(paths, filepath.Join(tree(t, map[string]string{"module.ll": out.String()}), "module.ll"))
	}
	return paths
}

func buildAndRun(t *testing.T, clangArgs ...string) string {
	t.Helper()
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("built workloads are for linux/amd64")
	}
	program := filepath.Join(t.TempDir(), "program")
	testenv.Run(t, nil, testenv.LLVM(t, "clang"), append(clangArgs, "-w", "-o", program)...)
	return string(testenv.Run(t, nil, program))
}

func firstDifference(want, got string) string {
	wantLines, gotLines := strings.Split(want, "\n"), strings.Split(got, "\n")
	for i := range max(len(wantLines), len(gotLines)) {
		if i >= min(len(wantLines), len(gotLines)) || wantLines[i] != gotLines[i] {
			return cmp.Diff(wantLines[max(0, i-2):min(i+3, len(wantLines))], gotLines[max(0, i-2):min(i+3, len(gotLines))])
		}
	}
	return ""
}

func TestLoweredProgramPrintsWhatGoDoes(t *testing.T) {
	cmd := exec.CommandContext(t.Context(), "go", "run", ".")
	cmd.Dir, cmd.Env = programDir, append(os.Environ(), "GOAMD64=v1") // later levels fuse multiplies and adds
	want, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%.2000s", err, want)
	}
	corpus := resolve(t, goSpec("./..."), workloads.Options{Dir: programDir})
	// LLVM's optimiser would take advantage of poison, or of an attribute that is not true.
	for _, c := range []struct{ pipeline, level string }{{"lower-runtime", "-O0"}, {"lower-runtime", "-O2"}, {"O2,lower-runtime", "-O0"}} {
		t.Run(c.pipeline+c.level, func(t *testing.T) {
			got := buildAndRun(t, append(optimised(t, corpus, c.pipeline), c.level, "testdata/runtime.c")...)
			if diff := firstDifference(string(want), got); diff != "" {
				t.Errorf("-go +lowered:\n%s", diff)
			}
		})
	}
}

func definitions(t *testing.T, corpus workloads.Corpus) map[string]string {
	t.Helper()
	homes := map[string]string{}
	for _, module := range corpus.Modules {
		for _, f := range parse(t, module).Funcs() {
			if other, ok := homes[f.Name()]; ok {
				t.Errorf("%s is defined in %s and in %s", f.Name(), other, module.Name)
			}
			homes[f.Name()] = module.Name
		}
	}
	return homes
}

func TestSymbols(t *testing.T) {
	const main, shapes = "example.com/program", "example.com/program/shapes"
	homes := definitions(t, resolve(t, goSpec("./..."), workloads.Options{Dir: programDir}))
	for symbol, want := range map[string]string{
		main + ".closures$1":                             main,
		main + ".double$func":                            main,
		main + ".control$call1":                          main,
		main + ".identity[" + main + ".same#2]":          main,
		main + ".identity[uint8]":                        main,
		shapes + ".init#2":                               shapes,
		"(*" + shapes + ".Rect).Area":                    shapes,
		"(" + shapes + ".Rect).Area$bound":               main,
		"(" + shapes + ".Rect).Area$thunk":               main,
		"(*" + shapes + ".Stack[int]).Push":              shapes,
		"(*" + shapes + ".Stack[" + main + ".big]).Push": main,
		"(*" + main + ".framed)." + shapes + ".hidden":   main,
	} {
		if homes[symbol] != want {
			t.Errorf("%s is in module %q, want %q", symbol, homes[symbol], want)
		}
	}
	alone := definitions(t, resolve(t, goSpec("."), workloads.Options{Dir: programDir}))
	if alone["(*"+shapes+".Stack[int]).Push"] != main || alone[shapes+".Ints"] != "" {
		t.Error("without its import, a package must get the instances that it uses, and no other function")
	}
}

func TestLibrary(t *testing.T) {
	spec := goSpec("errors", "iter", "math/cmplx", "slices", "sort", "strconv", "strings", "sync", "unique", "unsafe")
	if *wholeLibrary {
		spec = goSpec("std")
	}
	outsideAnyModule := t.TempDir()
	serial := resolve(t, spec, workloads.Options{Dir: outsideAnyModule, Jobs: 1})
	t.Setenv("GOARCH", "arm")
	t.Setenv("GOOS", "windows")
	parallel := resolve(t, spec, workloads.Options{Dir: outsideAnyModule, Jobs: 8})
	if !slices.Equal(names(serial), names(parallel)) || !strings.Contains(serial.Toolchain, "go1.") {
		t.Fatalf("got %v and %v, from %q", names(serial), names(parallel), serial.Toolchain)
	}
	for i, module := range serial.Modules {
		if !bytes.Equal(text(t, module.Path), text(t, parallel.Modules[i].Path)) {
			t.Errorf("%s depends on the number of jobs, or on the host", module.Name)
		}
	}
	if home := definitions(t, serial)["(*strings.Builder).WriteByte"]; home != "strings" {
		t.Errorf("WriteByte is in module %q", home)
	}
	t.Run("LLVM accepts it", func(t *testing.T) {
		for _, module := range serial.Modules {
			testenv.Run(t, text(t, module.Path), testenv.LLVM(t, "llvm-as"), "-disable-output")
		}
	})
}

func goModule(t *testing.T, path, source string) string {
	t.Helper()
	return tree(t, map[string]string{"go.mod": "module " + path + "\ngo 1.26\n", "a.go": source, "tests/a_test.go": "package tests", "empty/README": ""})
}

func TestPackageNamedLikeRuntimeOperations(t *testing.T) {
	dir := goModule(t, "rt", "package rt\nfunc check(s string)\nfunc F(n int) int { check(``); return 1 / n }")
	corpus := resolve(t, goSpec("./..."), workloads.Options{Dir: dir})
	if homes := definitions(t, corpus); homes["go$rt.F"] != "rt" {
		t.Errorf("got %v", homes)
	}
}

func TestBadGoWorkloads(t *testing.T) {
	for _, c := range []struct{ source, pattern, want string }{
		{"package a", "no/such/package", "no/such/package"},
		{"package a", "./empty/...", "no package matches ./empty/..."},
		{"package a", "./missing/...", "missing"},
		{"package a", "./tests", "no package with code"},
		{"package a", "-toolexec=x", "not a package pattern"},
		{"package a\nfunc f() { x := }", ".", "a.go:2:17"},
		{"package a\nvar x int = ``", ".", "a.go:2:13"},
		{"package a\nimport _ \"a/gone\"", ".", "a/gone"},
		{"package a\nimport \"C\"", ".", "build constraints exclude"},
	} {
		_, err := workloads.Resolve(t.Context(), goSpec(c.pattern), workloads.Options{Dir: goModule(t, "a", c.source), CacheDir: t.TempDir()})
		wantError(t, err, `workload "go"`, c.want)
	}
	t.Setenv("PATH", "")
	_, err := workloads.Resolve(t.Context(), goSpec("std"), workloads.Options{})
	wantError(t, err, "needs the go command")
}

func TestCancelling(t *testing.T) {
	for _, spec := range []workloads.Spec{goSpec("std"), scalarSpec(1, 10_000)} {
		ctx, cancel := context.WithCancel(t.Context())
		_, err := workloads.Resolve(ctx, spec, workloads.Options{CacheDir: t.TempDir(), Progress: func(int, int) { cancel() }})
		if cancel(); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v", spec.Name, err)
		}
	}
}

func BenchmarkLibrary(b *testing.B) {
	b.Run("cold", func(b *testing.B) {
		for b.Loop() {
			resolve(b, goSpec("std"), workloads.Options{})
		}
	})
	b.Run("cached", func(b *testing.B) {
		cache := b.TempDir()
		resolve(b, goSpec("std"), workloads.Options{CacheDir: cache})
		for b.Loop() {
			resolve(b, goSpec("std"), workloads.Options{CacheDir: cache})
		}
	})
}

func TestExperimentsOfGoEnvDoNotChooseFiles(t *testing.T) {
	dir := t.TempDir()
	for name, content := range map[string]string{
		"go.mod": "module example.test/m\ngo 1.26\n",
		"a.go":   "package m\nfunc Always() {}\n",
		"b.go":   "//go:build goexperiment.jsonv2\n\npackage m\nfunc Experimental() {}\n",
		"goenv":  "GOEXPERIMENT=jsonv2\n",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("GOENV", filepath.Join(dir, "goenv"))
	got := string(text(t, resolve(t, goSpec("."), workloads.Options{Dir: dir}).Modules[0].Path))
	if !strings.Contains(got, "Always") || strings.Contains(got, "Experimental") {
		t.Errorf("got\n%s", got)
	}
}
