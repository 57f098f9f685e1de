package interp_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/optbench/optbench/internal/testenv"
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/interp"
	"github.com/optbench/optbench/passes"
	"github.com/optbench/optbench/passes/pass"
	"github.com/optbench/optbench/workloads"
)

// A bug is a rewrite that lacks one of the conditions that would make it right.
// It is tried on every instruction.
type bug struct {
	name    string
	stage   string // the passes that run before it
	rewrite func(f *ir.Func, v ir.Value)
}

const (
	raw = "dead-blocks"
	ssa = "sroa,copy-prop,sccp,cleanup"
)

func (b bug) pass() pass.Info {
	return pass.Info{Name: b.name, Summary: "A planted bug", New: func() pass.Pass {
		return pass.Func(func(c *pass.Context) {
			for _, block := range slices.Collect(c.Func.Blocks()) {
				for _, v := range slices.Collect(c.Func.Insts(block)) {
					if c.Func.Op(v) != ir.OpErased {
						b.rewrite(c.Func, v)
					}
				}
			}
		})
	}}
}

func TestPlantedBugsAreCaught(t *testing.T) {
	var funcs []*ir.Func
	for _, path := range append(lowerGo(t, goPackages...), testenv.ReferenceCorpus(t)...) {
		funcs = append(funcs, parse(t, path, read(t, path)).Funcs()...)
	}
	huntAll(t, slices.Concat(arithmeticBugs, memoryBugs, flowBugs, managedBugs), funcs)
}

func TestPlantedDynamicBugsAreCaught(t *testing.T) {
	var funcs []*ir.Func
	for _, generate := range syntheticWorkloads() {
		for _, path := range resolve(t, workloads.Spec{Name: generate.Kind, Generate: &generate}) {
			funcs = append(funcs, parse(t, path, read(t, path)).Funcs()...)
		}
	}
	huntAll(t, dynamicBugs, funcs)
}

func huntAll(t *testing.T, bugs []bug, funcs []*ir.Func) {
	staged := map[string][]*ir.Func{}
	for _, b := range bugs {
		if !regexp.MustCompile(*only).MatchString(b.name) {
			continue
		}
		if staged[b.stage] == nil {
			staged[b.stage] = optimised(t, funcs, b.stage)
		}
		changed, blamed := hunt(t, b, funcs, staged[b.stage])
		t.Logf("%s: blamed in %d of the first %d functions that it changed", b.name, blamed, changed)
		if _, known := knownMisses[b.name]; blamed == 0 && !known {
			t.Errorf("%s is missed", b.name)
		}
	}
}

// knownMisses are the bugs that these functions do not show, each with why. Cases in testdata do.
var knownMisses = map[string]string{
	"short-circuit-to-and": "it needs poison in the second operand",
	"float-plus-zero":      "it changes one function, and needs -0.0 there",
}

// hunt runs a bug amid sound passes, up to the first function that shows it; with -whole, on up to 200.
// staged holds the functions as the bug gets them, which tells quickly where it does nothing.
func hunt(t *testing.T, b bug, funcs, staged []*ir.Func) (changed, blamed int) {
	registry, err := passes.Builtin().With(b.pass())
	if err != nil {
		t.Fatal(err)
	}
	alone, amid := pipeline(t, registry, b.name), pipeline(t, registry, b.stage+","+b.name+",dce,cleanup")
	driver := passes.NewDriver(registry)
	driver.Verify = true
	var checker interp.Checker
	var hasher ir.Hasher
	var after ir.Func
	for i, f := range funcs {
		after.CopyFrom(staged[i])
		if edits := after.Edits(); driver.Run(alone, &after) != nil || after.Edits() == edits || hasher.Hash(&after) == hasher.Hash(staged[i]) {
			continue // what the verifier catches does not count
		}
		changed++
		if after.CopyFrom(f); driver.Run(amid, &after) != nil {
			continue
		}
		if r := checker.Check(f, &after); strings.HasPrefix(r.Reason, "the checker failed") {
			t.Errorf("%s in %s: %s", b.name, f.Name(), r.Reason)
		} else if r.Verdict == interp.Differs {
			if guilty := blame(registry, amid, &checker, f); guilty != b.name {
				t.Errorf("%s in %s is blamed on %q", b.name, f.Name(), guilty)
			} else {
				blamed++
			}
		}
		if blamed > 0 && (!*whole || changed >= 200) {
			break
		}
	}
	return changed, blamed
}
