package interp_test

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/optbench/optbench/internal/testenv"
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/interp"
	"github.com/optbench/optbench/ir/llvm"
	"github.com/optbench/optbench/passes"
	"github.com/optbench/optbench/workloads"
)

var (
	whole     = flag.Bool("whole", false, "check every file of the reference corpus, not only the small ones")
	files     = flag.String("files", "", "a pattern of IR files to check in place of the reference corpus")
	keep      = flag.String("keep", "", "a folder in which to keep LLVM's outputs between runs")
	only      = flag.String("only", "", "a pattern of the functions to check, or of the bugs to plant")
	theirs    = flag.String("llvm-passes", "", "a pipeline of LLVM to check in place of the usual two")
	generated = flag.Int("generated", 40, "how many functions of the dynamic generator to check")
	noFollow  = flag.Bool("no-follow", false, "do not follow calls, as in a worker")
	ours      = flag.String("passes", "", "our pipelines to check in place of the usual ones, with spaces between them")
)

func corpus(tb testing.TB) []string {
	if *files != "" {
		paths, err := filepath.Glob(*files)
		if err != nil || len(paths) == 0 {
			tb.Fatalf("no file matches %s", *files)
		}
		return paths
	}
	if *whole {
		return testenv.ReferenceCorpus(tb)
	}
	return []string{testenv.ReferenceFile(tb, "stb_image.ll"), testenv.ReferenceFile(tb, "xxhash.ll")}
}

func parse(tb testing.TB, name string, src []byte) *ir.Module {
	tb.Helper()
	m, err := llvm.Parse(name, src, 1)
	if err != nil {
		tb.Fatal(err)
	}
	return m
}

func read(tb testing.TB, path string) []byte {
	tb.Helper()
	src, err := workloads.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	return src
}

func selected(m *ir.Module) []*ir.Func {
	pattern := regexp.MustCompile(*only)
	return slices.DeleteFunc(m.Funcs(), func(f *ir.Func) bool { return !pattern.MatchString(f.Name()) })
}

// A tally sums up the results for a corpus.
type tally struct {
	functions, verdicts, inputs, deoptimised, reached, blocks int
	reasons                                                   map[string]int
}

var symbolName = regexp.MustCompile(`@\S+`)

// add fails the test on a difference.
func (s *tally) add(t *testing.T, path string, f *ir.Func, r interp.Result) {
	t.Helper()
	s.functions++
	s.deoptimised += r.Deoptimised
	s.inputs, s.reached, s.blocks = s.inputs+r.Inputs, s.reached+r.BlocksReached, s.blocks+r.Blocks
	switch {
	case r.Verdict == interp.Differs || strings.HasPrefix(r.Reason, "the checker failed"):
		t.Errorf("%s: %s: %s\n\tinput: %s", filepath.Base(path), f.Name(), r.Reason, r.Input)
	case r.Verdict == interp.Same:
		s.verdicts++
	default:
		if s.reasons == nil {
			s.reasons = map[string]int{}
		}
		if s.reasons[symbolName.ReplaceAllString(r.Reason, "@...")]++; *only != "" {
			t.Logf("%s: %s", f.Name(), r.Reason)
		}
	}
}

func (s *tally) require(t *testing.T, percent int) {
	t.Helper()
	var text strings.Builder
	for _, reason := range slices.SortedFunc(maps.Keys(s.reasons), func(a, b string) int { return cmp.Compare(s.reasons[b], s.reasons[a]) }) {
		fmt.Fprintf(&text, "\n%6d %s", s.reasons[reason], reason)
	}
	t.Logf("%d of %d functions have a verdict (%.1f%%), on %d inputs, %d with a failed guard; %d of %d blocks reached (%.1f%%)%s", s.verdicts, s.functions,
		100*float64(s.verdicts)/float64(s.functions), s.inputs, s.deoptimised, s.reached, s.blocks, 100*float64(s.reached)/float64(s.blocks), &text)
	if 100*s.verdicts < percent*s.functions {
		t.Errorf("fewer than %d%% have a verdict", percent)
	}
}

func optimisedByLLVM(t *testing.T, path, name, pipeline string) []byte {
	kept := filepath.Join(*keep, name, filepath.Base(filepath.Dir(path)), filepath.Base(path))
	if out, err := os.ReadFile(kept); *keep != "" && err == nil {
		return out
	}
	out := testenv.Run(t, nil, testenv.LLVM(t, "opt"), "-S", "-passes="+pipeline, path)
	if *keep != "" {
		if err := cmp.Or(os.MkdirAll(filepath.Dir(kept), 0o777), os.WriteFile(kept, out, 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	return out
}

// isFaultOfLLVM knows the one true alarm in the reference corpus, which docs/checking.md describes.
func isFaultOfLLVM(f *ir.Func, r interp.Result) bool {
	return f.Name() == "btreeNext" && strings.Contains(r.Reason, "claims without grounds that it does not keep")
}

func TestNoFalseAlarmOnLLVM(t *testing.T) {
	scalar := strings.TrimSpace(string(read(t, testenv.Root("scripts", "corpus", "llvm-scalar-pipeline.txt"))))
	type peer struct {
		name, pipeline string
		percent        int
	}
	peers := []peer{{"scalar", scalar, 90}, {"O2", "default<O2>", 95}}
	if *theirs != "" {
		peers = []peer{{url.PathEscape(*theirs), *theirs, 0}}
	}
	for _, p := range peers {
		t.Run(p.name, func(t *testing.T) {
			var sum tally
			checker := interp.Checker{FollowCalls: !*noFollow}
			for _, path := range corpus(t) {
				before, after := parse(t, path, read(t, path)), parse(t, p.name, optimisedByLLVM(t, path, p.name, p.pipeline))
				for _, f := range selected(before) {
					if body := after.GlobalInfo(after.LookupGlobal(before.GlobalInfo(f.Global).Name)).Body; body != nil {
						if r := checker.Check(f, body); !isFaultOfLLVM(f, r) {
							sum.add(t, path, f, r)
						}
					}
				}
			}
			sum.require(t, p.percent)
		})
	}
}

func pipeline(tb testing.TB, r *passes.Registry, text string) *passes.Pipeline {
	tb.Helper()
	p, err := r.Parse(text)
	if err != nil {
		tb.Fatal(err)
	}
	return p
}

// blame returns the first pass after which f differs from what it was, or "".
func blame(r *passes.Registry, p *passes.Pipeline, checker *interp.Checker, f *ir.Func) (guilty string) {
	driver := passes.NewDriver(r)
	driver.After = func(step *passes.Step, now *ir.Func, changed bool) {
		if changed && guilty == "" && checker.Check(f, now).Verdict == interp.Differs {
			guilty = step.Name
		}
	}
	if err := driver.Run(p, f.Clone()); err != nil {
		return err.Error()
	}
	return guilty
}

func checkOurs(t *testing.T, paths []string, texts string) tally {
	var sum tally
	var checker interp.Checker
	var after ir.Func
	registry := passes.Builtin()
	driver := passes.NewDriver(registry)
	var pipelines []*passes.Pipeline
	for _, text := range strings.Fields(cmp.Or(*ours, texts)) {
		pipelines = append(pipelines, pipeline(t, registry, text))
	}
	for _, path := range paths {
		for _, f := range selected(parse(t, path, read(t, path))) {
			for _, p := range pipelines {
				after.CopyFrom(f)
				if err := driver.Run(p, &after); err != nil {
					t.Fatal(err)
				}
				r := checker.Check(f, &after)
				if r.Verdict == interp.Differs {
					r.Reason = "after " + blame(registry, p, &checker, f) + ", " + r.Reason
				}
				sum.add(t, path, f, r)
			}
		}
	}
	sum.require(t, 90)
	return sum
}

func TestNoFalseAlarmOnOurs(t *testing.T) {
	t.Run("reference", func(t *testing.T) { checkOurs(t, corpus(t), "O1 O2") })
	t.Run("public", func(t *testing.T) { checkOurs(t, testenv.PublicCorpus(t), "O1 O2") })
	t.Run("go", func(t *testing.T) {
		if *whole {
			checkOurs(t, lowerGo(t, "std"), "O1 O2")
		} else {
			checkOurs(t, lowerGo(t, goPackages...), "O1 O2")
		}
	})
	for _, generate := range syntheticWorkloads() {
		t.Run(generate.Kind, func(t *testing.T) {
			sum := checkOurs(t, resolve(t, workloads.Spec{Name: generate.Kind, Generate: &generate}), "managed managed,lower-runtime")
			if sum.deoptimised == 0 || sum.deoptimised == sum.inputs || 2*sum.reached < sum.blocks {
				t.Error("guards must both pass and fail, and half of the blocks must be reached")
			}
		})
	}
}

func syntheticWorkloads() []workloads.Generate {
	return []workloads.Generate{{Kind: "programs"}, {Kind: "dynamic", Seed: 7, Functions: *generated}}
}

var goPackages = []string{"math", "strconv", "strings", "bufio", "bytes", "container/list", "container/ring"}

func lowerGo(tb testing.TB, patterns ...string) []string {
	tb.Helper()
	return resolve(tb, workloads.Spec{Name: "go", Go: patterns})
}

func resolve(tb testing.TB, spec workloads.Spec) (paths []string) {
	tb.Helper()
	lowered, err := workloads.Resolve(tb.Context(), spec, workloads.Options{CacheDir: cmp.Or(*keep, tb.TempDir())})
	if err != nil {
		tb.Fatal(err)
	}
	for _, module := range lowered.Modules {
		paths = append(paths, module.Path)
	}
	return paths
}

func optimised(t testing.TB, funcs []*ir.Func, text string) (out []*ir.Func) {
	driver, p := passes.NewDriver(passes.Builtin()), pipeline(t, passes.Builtin(), text)
	for _, f := range funcs {
		out = append(out, f.Clone())
		if err := driver.Run(p, out[len(out)-1]); err != nil {
			t.Fatal(err)
		}
	}
	return out
}
