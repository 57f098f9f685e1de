package passes_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/interp"
	"github.com/optbench/optbench/ir/llvm"
	"github.com/optbench/optbench/passes"
	"github.com/optbench/optbench/workloads"
)

var generatedPrograms = flag.Int("programs", 150, "how many generated programs the campaign takes")

// The campaign fails below these shares, since it would then show little.
const (
	minVerdicts = 0.90 // of comparisons
	minBlocks   = 0.65
	minBothWays = 0.80 // of the programs that have guards
)

// randomPipelinesEach is how many random pipelines each function goes through.
const randomPipelinesEach = 2

func resolveModules(t *testing.T, spec workloads.Spec) []workloads.Module {
	t.Helper()
	corpus, err := workloads.Resolve(t.Context(), spec, workloads.Options{CacheDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	return corpus.Modules
}

func writtenPrograms(t *testing.T) []workloads.Module {
	return resolveModules(t, workloads.Spec{Generate: &workloads.Generate{Kind: "programs"}})
}

func dynamicPrograms(t *testing.T, count int) []workloads.Module {
	return resolveModules(t, workloads.Spec{Generate: &workloads.Generate{Kind: "dynamic", Seed: int64(*firstSeed), Functions: count}})
}

func functionsOf(t *testing.T, module workloads.Module) []*ir.Func {
	t.Helper()
	src, err := workloads.ReadFile(module.Path)
	if err != nil {
		t.Fatal(err)
	}
	m, err := llvm.Parse(module.Name, src, 1)
	if err != nil {
		t.Fatal(err)
	}
	return m.Funcs()
}

// managedPasses returns the passes of the preset managed that the scalar presets lack.
func managedPasses(t *testing.T) (names []string) {
	scalar := parse(t, passes.Builtin(), "O1,O2,dce").Steps()
	for _, step := range parse(t, passes.Builtin(), "managed").Steps() {
		if !slices.Contains(names, step.Name) && !slices.ContainsFunc(scalar, func(s passes.Step) bool { return s.Name == step.Name }) {
			names = append(names, step.Name)
		}
	}
	return names
}

// randomManagedPipeline is a [randomPipeline] with more of the managed passes, which are a minority in the table.
func randomManagedPipeline(seed int, managed []string) string {
	random := rand.New(rand.NewPCG(uint64(seed), 1))
	steps := strings.Split(randomPipeline(seed), ",")
	for range len(managed) {
		steps = slices.Insert(steps, random.IntN(len(steps)+1), managed[random.IntN(len(managed))])
	}
	return strings.Join(steps, ",")
}

// A tally is what a campaign has covered.
type tally struct {
	programs, guarded, bothWays int
	comparisons, verdicts       int
	blocks, reached             int
	reasons                     map[string]int // for comparisons without a verdict
}

func (s *tally) add(f *ir.Func, results []interp.Result) {
	first := results[0]
	s.programs, s.blocks, s.reached = s.programs+1, s.blocks+first.Blocks, s.reached+first.BlocksReached
	if hasGuards(f) {
		if s.guarded++; 0 < first.Deoptimised && first.Deoptimised < first.Inputs {
			s.bothWays++
		}
	}
	for _, result := range results {
		if s.comparisons++; result.Verdict == interp.Inconclusive {
			s.reasons[result.Reason]++
		} else {
			s.verdicts++
		}
	}
}

func hasGuards(f *ir.Func) bool {
	for b := range f.Blocks() {
		for v := range f.Insts(b) {
			if f.Op(v).IsGuard() {
				return true
			}
		}
	}
	return false
}

func (s *tally) judge(t *testing.T) {
	share := func(what string, part, whole int, least float64) {
		report := fmt.Sprintf("%s: %d of %d (%.1f%%)", what, part, whole, 100*float64(part)/float64(whole))
		if whole == 0 || float64(part) < least*float64(whole) {
			t.Errorf("%s; want at least %.0f%%", report, 100*least)
		} else {
			t.Log(report)
		}
	}
	t.Logf("%d functions", s.programs)
	share("comparisons with a verdict", s.verdicts, s.comparisons, minVerdicts)
	share("blocks reached", s.reached, s.blocks, minBlocks)
	share("functions with guards where one run deoptimised and another did not", s.bothWays, s.guarded, minBothWays)
	for reason, count := range s.reasons {
		if count*200 > s.comparisons {
			t.Logf("%d inconclusive: %s", count, reason)
		}
	}
}

// TestCampaign compares each function with its output from O2, from managed and
// from random pipelines of its own, and verifies it after every pass.
func TestCampaign(t *testing.T) {
	t.Run("written", func(t *testing.T) { campaign(t, writtenPrograms(t)) })
	t.Run("generated", func(t *testing.T) { campaign(t, dynamicPrograms(t, *generatedPrograms)) })
}

func campaign(t *testing.T, modules []workloads.Module) {
	var mu sync.Mutex
	covered, managed := tally{reasons: map[string]int{}}, managedPasses(t)
	t.Cleanup(func() { covered.judge(t) }) // after the parallel tests
	for i, module := range modules {
		t.Run(module.Name, func(t *testing.T) {
			t.Parallel()
			c := checker{driver: passes.NewDriver(passes.Builtin())}
			c.driver.Verify = true
			seeds := rand.New(rand.NewPCG(uint64(*firstSeed), uint64(i)))
			for _, f := range functionsOf(t, module) {
				pipelines := []string{"O2", "managed"}
				for range randomPipelinesEach + *randomPipelines {
					pipelines = append(pipelines, randomManagedPipeline(seeds.Int(), managed))
				}
				results := c.compare(t, f, pipelines)
				mu.Lock()
				covered.add(f, results)
				mu.Unlock()
			}
		})
	}
}

// compare returns what the interpreter says of each pipeline's output, and reports each fault.
func (c *checker) compare(t *testing.T, f *ir.Func, pipelines []string) []interp.Result {
	results := make([]interp.Result, len(pipelines))
	for i, pipeline := range pipelines {
		if fault := c.check(f, parse(t, passes.Builtin(), pipeline), false); fault != "" {
			t.Errorf("-f %s -p '%s': %s", f.Name(), pipeline, fault)
		} else if results[i] = c.interp.Check(f, &c.after); results[i].Verdict == interp.Differs {
			t.Errorf("-f %s -p '%s': %s, on %s", f.Name(), pipeline, results[i].Reason, results[i].Input)
		}
	}
	return results
}

// TestManagedRewritesFire lists the rewrites that no shipped workload gives an
// occasion under the preset managed, and fails if a whole pass has none.
func TestManagedRewritesFire(t *testing.T) {
	packages, functions := []string{"container/heap", "context", "sort"}, 250
	if *wholeCorpora {
		packages, functions = []string{"std"}, 2000
	}
	registry := passes.Builtin()
	driver, pipeline := passes.NewDriver(registry), parse(t, registry, "managed")
	for _, module := range slices.Concat(writtenPrograms(t), dynamicPrograms(t, functions), resolveModules(t, workloads.Spec{Go: packages})) {
		for _, f := range functionsOf(t, module) {
			if err := driver.Run(pipeline, f); err != nil {
				t.Fatalf("%s: %v", module.Name, err)
			}
		}
	}
	managed := managedPasses(t)
	for i, info := range registry.Passes() {
		stats := driver.Stats()[i]
		if !slices.Contains(managed, info.Name) {
			continue
		}
		var silent []string
		for r, name := range info.Rewrites {
			if stats.Rewrites[r] == 0 {
				silent = append(silent, name)
			}
		}
		switch {
		case len(info.Rewrites) > 0 && len(silent) == len(info.Rewrites):
			t.Errorf("no rewrite of %s fires", info.Name)
		case len(silent) > 0:
			t.Logf("%s: %d of %d never fire: %s", info.Name, len(silent), len(info.Rewrites), strings.Join(silent, ", "))
		}
	}
}
