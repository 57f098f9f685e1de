package amd64_test

import (
	"bytes"
	"context"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/optbench/optbench/internal/testenv"
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/amd64"
	"github.com/optbench/optbench/ir/llvm"
	"github.com/optbench/optbench/passes"
)

var csmithCount = flag.Int("csmith", 3, "how many Csmith programs to build and run")

func parse(tb testing.TB, src []byte) *ir.Module {
	tb.Helper()
	m, err := llvm.Parse("test.ll", src, 1)
	if err != nil {
		tb.Fatal(err)
	}
	return m
}

func readFile(tb testing.TB, path string) []byte {
	tb.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

func tempFile(tb testing.TB, name string, data []byte) string {
	tb.Helper()
	path := filepath.Join(tb.TempDir(), name)
	if err := os.WriteFile(path, data, 0o600); err != nil {
		tb.Fatal(err)
	}
	return path
}

func optimise(tb testing.TB, m *ir.Module, pipeline string) *ir.Module {
	tb.Helper()
	registry := passes.Builtin()
	p, err := registry.Parse(pipeline)
	if err != nil {
		tb.Fatal(err)
	}
	driver := passes.NewDriver(registry)
	for _, f := range m.Funcs() {
		if err := driver.Run(p, f); err != nil {
			tb.Fatal(err)
		}
	}
	return m
}

func object(tb testing.TB, m *ir.Module, jobs int) []byte {
	tb.Helper()
	var out bytes.Buffer
	if err := amd64.WriteObject(&out, m, jobs); err != nil {
		tb.Fatal(err)
	}
	return out.Bytes()
}

// run links an object with more arguments, and returns what the program prints.
func run(t *testing.T, compiler string, object []byte, args ...string) string {
	t.Helper()
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("the code runs only on x86-64 Linux")
	}
	path := tempFile(t, "code.o", object)
	program := strings.TrimSuffix(path, ".o")
	args = append([]string{"-pie", "-fPIE", "-Wl,--fatal-warnings", "-o", program, path}, args...)
	testenv.Run(t, nil, testenv.Tool(t, compiler), append(args, "-lm", "-pthread")...)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	out, err := exec.CommandContext(ctx, program).CombinedOutput()
	if err != nil {
		t.Fatalf("the program failed: %v\n%s", err, out[max(0, len(out)-2000):])
	}
	return string(out)
}

func expectOutput(t *testing.T, build, want, got string) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" || want == "" {
		t.Errorf("%s prints something else (-want +got):\n%.3000s", build, diff)
	}
}

// Each .ll file in testdata has a C file beside it that calls it, is called by
// it, and prints "ok" if all went as the C compiler expects.
func TestProgramsAgreeWithC(t *testing.T) {
	drivers, _ := filepath.Glob("testdata/*.c")
	if len(drivers) == 0 {
		t.Fatal("no programs in testdata")
	}
	for _, driver := range drivers {
		t.Run(filepath.Base(driver), func(t *testing.T) {
			m := parse(t, readFile(t, strings.TrimSuffix(driver, ".c")+".ll"))
			expectOutput(t, "it", "ok\n", run(t, "gcc", object(t, m, 1), "-O1", "-fexceptions", driver))
		})
	}
}

func TestReferenceProgramsPrintTheSame(t *testing.T) {
	for _, program := range []struct {
		file, compiler string
		sources        []string
	}{
		{"sqlite.ll", "gcc", []string{testenv.Root("scripts", "corpus", "sqlite_main.c")}},
		{"json.ll", "g++", nil},
	} {
		t.Run(program.file, func(t *testing.T) {
			src := readFile(t, testenv.ReferenceFile(t, program.file))
			want := run(t, program.compiler, llc(t, src, "-O0"), program.sources...)
			m := parse(t, src)
			expectOutput(t, "O0", want, run(t, program.compiler, object(t, m, 2), program.sources...))
			expectOutput(t, "O2", want, run(t, program.compiler, object(t, optimise(t, m, "O2"), 2), program.sources...))
		})
	}
}

func llc(tb testing.TB, src []byte, level string) []byte {
	tb.Helper()
	return testenv.Run(tb, src, testenv.LLVM(tb, "llc"), level, "-relocation-model=pic", "-filetype=obj", "-o", "-")
}

func opt(tb testing.TB, src []byte, pipeline string) []byte {
	tb.Helper()
	return testenv.Run(tb, src, testenv.LLVM(tb, "opt"), "-S", "-passes="+strings.TrimSpace(pipeline))
}

// LLVM's O2 is there for what only it makes: odd widths, vectors and intrinsics.
func TestCsmithProgramsPrintTheSame(t *testing.T) {
	for seed, ran := 1, 0; ran < *csmithCount && seed <= 2**csmithCount; seed++ {
		t.Run(strconv.Itoa(seed), func(t *testing.T) {
			program := testenv.NewCsmith(t, seed)
			want, ended := program.Output(t)
			if !ended {
				t.Skip("the program does not end")
			}
			ran++
			src := program.IR(t)
			m := parse(t, src)
			expectOutput(t, "O0", string(want), run(t, "gcc", object(t, m, 1)))
			expectOutput(t, "O2", string(want), run(t, "gcc", object(t, optimise(t, m, "O2"), 1)))
			expectOutput(t, "LLVM's O2", string(want), run(t, "gcc", object(t, parse(t, opt(t, src, "default<O2>")), 1)))
		})
	}
}
