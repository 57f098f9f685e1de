package passes_test

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/optbench/optbench/internal/testenv"
	"github.com/optbench/optbench/ir/amd64"
	"github.com/optbench/optbench/passes"
	"github.com/optbench/optbench/passes/pass"
)

var (
	randomPipelines = flag.Int("pipelines", 0, "run the real programs after O1 and this many random pipelines too")
	csmithPrograms  = flag.Int("csmith", 3, "how many Csmith programs to run")
	csmithPipelines = flag.String("csmith-pipelines", "", "run them after only these `pipelines`, with spaces between")
	firstSeed       = flag.Int("first-seed", 1, "the first seed of Csmith programs and of random pipelines")
)

// randomPipeline is a [randomPipelineOf] function passes.
func randomPipeline(seed int) string { return randomPipelineOf(seed, pass.FunctionScope) }

// randomPipelineOf returns any passes up to a scope, in any order, with any options. Most begin
// by building SSA form, without which the others find little to do.
func randomPipelineOf(seed int, scope pass.Scope) string {
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	steps := []string{[]string{"mem2reg", "sroa", "O1", "dce"}[random.IntN(4)]}
	table := passes.Builtin().Passes()
	for range 10 + random.IntN(20) {
		info := table[random.IntN(len(table))]
		if info.Scope > scope || info.Name == "lower-runtime" || info.Name == "checks" {
			continue // the one leaves calls that nothing here defines; the other may remove checks that fail
		}
		step := info.Name
		if len(info.Options) > 0 && random.IntN(2) == 0 {
			o := info.Options[random.IntN(len(info.Options))]
			step += fmt.Sprintf("<%s=%d>", o.Name, o.Min+random.IntN(min(o.Max-o.Min, 16)+1))
		}
		steps = append(steps, step)
	}
	return strings.Join(steps, ",")
}

// optimisedText returns a module's text after a pipeline, verifying after each pass.
func optimisedText(t *testing.T, src []byte, pipeline string) []byte {
	t.Helper()
	text, err := runModule(t, passes.Builtin(), src, pipeline, 1)
	if err != nil {
		t.Fatalf("-p '%s': %v", pipeline, err)
	}
	return text
}

// A generator writes the object of a module.
type generator func(t *testing.T, module []byte, object string)

// byLLVM does not optimise, and verifies the module on the way.
func byLLVM(t *testing.T, module []byte, object string) {
	testenv.Run(t, module, testenv.LLVM(t, "llc"), "-O0", "-relocation-model=pic", "-filetype=obj", "-o", object)
}

func byOurOwn(t *testing.T, module []byte, object string) {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		byLLVM(t, module, object)
		return
	}
	var code bytes.Buffer
	if err := errors.Join(amd64.WriteObject(&code, parseModule(t, module), 1), os.WriteFile(object, code.Bytes(), 0o600)); err != nil {
		t.Fatal(err)
	}
}

// checkTranscripts runs a module after each pipeline, and after O3 with both code generators.
func checkTranscripts(t *testing.T, src []byte, want string, pipelines []string, link ...string) {
	t.Helper()
	for _, pipeline := range pipelines {
		text, generators := optimisedText(t, src, pipeline), []generator{byLLVM}
		if pipeline == "O3" {
			generators = append(generators, byOurOwn)
		}
		for i, generate := range generators {
			if got := transcript(t, generate, text, link...); got != want {
				t.Errorf("-p '%s', with generator %d, printed\n%.2000s\nand not\n%.2000s", pipeline, i, got, want)
			}
		}
	}
}

// transcript builds a module, and returns what it prints and how it fails.
func transcript(t *testing.T, generate generator, module []byte, link ...string) string {
	t.Helper()
	dir := t.TempDir()
	object, program := filepath.Join(dir, "module.o"), filepath.Join(dir, "program")
	generate(t, module, object)
	testenv.Run(t, nil, testenv.LLVM(t, "clang"), slices.Concat([]string{object, "-o", program}, link)...)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	out, err := exec.CommandContext(ctx, program).Output()
	if err != nil {
		return fmt.Sprintf("%s\nfailed: %v", out, err)
	}
	return string(out)
}

func TestProgramsPrintTheSame(t *testing.T) {
	pipelines := []string{"O2", "O3"}
	if *randomPipelines > 0 {
		pipelines = append(pipelines, "O1")
	}
	for i := range *randomPipelines {
		pipelines = append(pipelines, randomPipelineOf(*firstSeed+i, pass.ModuleScope))
	}
	for name, link := range map[string]func(*testing.T) []string{
		"sqlite.ll": func(*testing.T) []string { return []string{testenv.Root("scripts", "corpus", "sqlite_main.c"), "-lm"} },
		"json.ll":   func(*testing.T) []string { return []string{"-lstdc++", "-lm"} },
		"words.ll":  rustLibrary,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			src, err := os.ReadFile(testenv.ReferenceFile(t, name))
			if err != nil {
				t.Fatal(err)
			}
			libraries := link(t)
			want := transcript(t, byLLVM, src, libraries...)
			if want == "" || strings.Contains(want, "\nfailed: ") {
				t.Fatalf("the unoptimised program printed %q", want)
			}
			checkTranscripts(t, src, want, pipelines, libraries...)
		})
	}
}

func rustLibrary(t *testing.T) []string {
	dir := strings.TrimSpace(string(testenv.Run(t, nil, testenv.Tool(t, "rustc"), "--print", "target-libdir")))
	shared, err := filepath.Glob(filepath.Join(dir, "libstd-*.so"))
	if err != nil || len(shared) == 0 {
		testenv.Missing(t, "there is no libstd-*.so in "+dir)
	}
	return []string{shared[0], "-Wl,-rpath," + dir, "-lm"}
}

// TestCsmithPrintsTheSame gives each program the presets and a random pipeline of
// its own. A program that does not end is passed over, and does not count.
func TestCsmithPrintsTheSame(t *testing.T) {
	testenv.Tool(t, "csmith")
	testenv.LLVM(t, "clang")
	compared := 0
	for seed := *firstSeed; compared < *csmithPrograms; seed++ {
		if seed-*firstSeed > 2**csmithPrograms+10 {
			t.Fatalf("only %d programs ended", compared)
		}
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			program := testenv.NewCsmith(t, seed)
			want, ended := program.Output(t)
			if !ended {
				return
			}
			compared++
			pipelines := strings.Fields(cmp.Or(*csmithPipelines, "O1 O2 O3 "+randomPipelineOf(seed, pass.ModuleScope)))
			checkTranscripts(t, program.IR(t), string(want), pipelines)
		})
	}
}
