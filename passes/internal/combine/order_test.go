package combine_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/interp"
	"github.com/optbench/optbench/ir/llvm"
	"github.com/optbench/optbench/passes"
	"github.com/optbench/optbench/passes/internal/combine"
)

// A rule may count on the others for its canonical form, but not for being right:
// whoever takes one out, to see what it is worth, must not get a miscompile.
func TestNoRuleReliesOnAnother(t *testing.T) {
	random := rand.New(rand.NewPCG(5, uint64(*mutants)))
	registry, err := passes.Builtin().With(combine.Shuffled("shuffled", random))
	if err != nil {
		t.Fatal(err)
	}
	pipeline, err := registry.Parse("shuffled")
	if err != nil {
		t.Fatal(err)
	}
	drivers := make([]*passes.Driver, 64)
	for i := range drivers {
		drivers[i] = passes.NewDriver(registry)
		drivers[i].Verify = true
	}
	var checker interp.Checker
	for _, path := range testFiles(t) {
		for _, seed := range parseFile(t, path, strings.NewReplacer()).Funcs() {
			for variants := []*ir.Func{seed}; len(variants) <= 24**mutants; {
				before := seed
				if canEvaluate(seed) {
					before = mutate(variants[random.IntN(len(variants))], random)
				}
				variants = append(variants, before)
				after := before.Clone()
				edits := after.Edits()
				if err := drivers[random.IntN(len(drivers))].Run(pipeline, after); err != nil {
					t.Errorf("%v\n%s", err, llvm.FuncString(before))
					break
				} else if after.Edits() == edits {
					continue
				}
				if result := checker.Check(before, after); result.Verdict == interp.Differs {
					t.Errorf("%s, on %s:\n%s%s", result.Reason, result.Input, llvm.FuncString(before), llvm.FuncString(after))
					break
				}
			}
		}
	}
}
