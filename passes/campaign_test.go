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

func textOf(t *testing.T, module workloads.Module) []byte {
	t.Helper()
	src, err := workloads.ReadFile(module.Path)
	if err != nil {
		t.Fatal(err)
	}
	return src
}

func functionsOf(t *testing.T, module workloads.Module) []*ir.Func {
	t.Helper()
	return parseModule(t, textOf(t, module)).Funcs()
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
			if fault := checkModule(t, textOf(t, module), "O3", 1, &c.verdicts); fault != "" {
				t.Errorf("-p O3: %s", fault)
			}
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

// TestCampaignFindsPlantedFaults shows that the programs depend on what the managed passes must keep.
func TestCampaignFindsPlantedFaults(t *testing.T) {
	dropCheck := func(check ir.Int32Checks) func(*ir.Func, ir.Value) {
		return func(f *ir.Func, v ir.Value) {
			if ir.OpInt32Add <= f.Op(v) && f.Op(v) <= ir.OpInt32Mul {
				f.SetArg(v, 2, f.Int(ir.I32, f.Immediate(v)&^int64(check)))
			}
		}
	}
	swap := func(from, to ir.Op) func(*ir.Func, ir.Value) {
		return func(f *ir.Func, v ir.Value) {
			if f.Op(v) == from {
				args := slices.Clone(f.CallArgs(v))
				f.Replace(v, f.Before(v).Runtime(to, ir.Ptr, []ir.Type{f.Type(args[1])}, args...))
			}
		}
	}
	faults := map[string]func(*ir.Func, ir.Value){
		"no overflow checks":      dropCheck(ir.CheckOverflow),
		"no negative-zero checks": dropCheck(ir.CheckNegativeZero),
		"every box a temp":        swap(ir.OpBox, ir.OpTempBox),
		"every object a temp":     swap(ir.OpNew, ir.OpTempNew),
		"every concat in place":   swap(ir.OpConcat, ir.OpAppend),
		"no shape guards": func(f *ir.Func, v ir.Value) {
			if f.Op(v) == ir.OpGuardShape {
				f.Replace(v, f.Arg(v, 0))
			}
		},
		"no transitions": func(f *ir.Func, v ir.Value) {
			if f.Op(v) == ir.OpTransition {
				f.Erase(v)
			}
		},
		"a register lost": func(f *ir.Func, v ir.Value) {
			if f.Op(v) == ir.OpDeopt {
				for frame := range f.Frames(v) {
					f.SetArg(v, frame.First, f.Poison(ir.Ptr))
				}
			}
		},
	}
	var checker interp.Checker
	var faulty ir.Func
	for _, f := range functionsOf(t, dynamicPrograms(t, 250)[0]) {
		for name, plant := range faults {
			faulty.CopyFrom(f)
			edits := faulty.Edits()
			for b := range faulty.Blocks() {
				for v := range faulty.Insts(b) {
					plant(&faulty, v)
				}
			}
			if faulty.Edits() != edits && checker.Check(f, &faulty).Verdict == interp.Differs {
				delete(faults, name)
			}
		}
	}
	for name := range faults {
		t.Errorf("no program differs with %s", name)
	}
}

// TestManagedRewritesFire lists the rewrites that no shipped workload sets off in
// the preset managed, and fails if a pass has nothing to do even when it comes first.
func TestManagedRewritesFire(t *testing.T) {
	packages, functions := []string{"container/heap", "context", "os/signal"}, 250
	if *wholeCorpora {
		packages, functions = []string{"std"}, 2000
	}
	registry, managed := passes.Builtin(), managedPasses(t)
	inPreset, alone := passes.NewDriver(registry), passes.NewDriver(registry)
	drivers := map[*passes.Pipeline]*passes.Driver{parse(t, registry, "managed"): inPreset}
	for _, name := range managed {
		drivers[parse(t, registry, "O1,"+name)] = alone
	}
	var work ir.Func
	for _, module := range slices.Concat(writtenPrograms(t), dynamicPrograms(t, functions), resolveModules(t, workloads.Spec{Go: packages})) {
		for _, f := range functionsOf(t, module) {
			for pipeline, driver := range drivers {
				work.CopyFrom(f)
				if err := driver.Run(pipeline, &work); err != nil {
					t.Fatalf("%s: %v", module.Name, err)
				}
			}
		}
	}
	for i, info := range registry.Passes() {
		if !slices.Contains(managed, info.Name) {
			continue
		}
		var never, forestalled []string
		for r, name := range info.Rewrites {
			switch {
			case inPreset.Stats()[i].Rewrites[r] > 0:
			case alone.Stats()[i].Rewrites[r] > 0:
				forestalled = append(forestalled, name)
			default:
				never = append(never, name)
			}
		}
		t.Logf("%s has %d rewrites. Never fire: %v. Fire only outside the preset: %v", info.Name, len(info.Rewrites), never, forestalled)
		if len(never) > 0 && len(never) == len(info.Rewrites) {
			t.Errorf("no rewrite of %s fires", info.Name)
		}
	}
}
