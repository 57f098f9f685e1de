package workloads_test

import (
	"bytes"
	"flag"
	"slices"
	"strings"
	"testing"

	"github.com/optbench/optbench/internal/testenv"
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/interp"
	"github.com/optbench/optbench/workloads"
)

var (
	generatedPrograms = flag.Int("programs", 60, "on how many generated programs to test the promises of guards")
	guardStride       = flag.Int("guard-stride", 7, "make one guard in so many fail")
)

var programsSpec = workloads.Spec{Name: "programs", Generate: &workloads.Generate{Kind: "programs"}}

func dynamicSpec(seed int64, functions int) workloads.Spec {
	return workloads.Spec{Name: "dynamic", Generate: &workloads.Generate{Kind: "dynamic", Seed: seed, Functions: functions}}
}

func managedModules(t *testing.T, functions int) []workloads.Module {
	return slices.Concat(resolve(t, programsSpec, workloads.Options{}).Modules, resolve(t, dynamicSpec(9, functions), workloads.Options{}).Modules)
}

func TestDynamicIsStable(t *testing.T) { checkStable(t, dynamicSpec, "7f8ae0a3bbef58de") }

func TestDynamicIsVaried(t *testing.T) {
	corpus := resolve(t, dynamicSpec(-7, 510), workloads.Options{})
	if got := names(corpus); !slices.Equal(got, []string{"dynamic/0000", "dynamic/0001", "dynamic/0002"}) || len(definitions(t, corpus)) != 510 {
		t.Errorf("got the modules %v", got)
	}
	all := text(t, corpus.Modules[0].Path)
	for want := range strings.FieldsSeq(`guard.type guard.shape int32.add int32.sub int32.mul int32.from truncate.i32 truncate.f64 deopt
		transition inline.enter failed refine isa concat tuple item new check.nil dynamic.is dynamic.get dynamic.number dynamic.call`) {
		if !bytes.Contains(all, []byte(" @rt."+want)) {
			t.Errorf("no function has rt.%s", want)
		}
	}
}

func TestLLVMAcceptsManagedWorkloads(t *testing.T) {
	assembler := testenv.LLVM(t, "llvm-as")
	for _, module := range managedModules(t, 250) {
		t.Run(module.Name, func(t *testing.T) { testenv.Run(t, text(t, module.Path), assembler, "--disable-output") })
	}
}

// eachScripted calls check with each function that has bytecode, and its Code object, and judges the results.
func eachScripted(t *testing.T, check func(f *ir.Func, code ir.Object) []interp.Result) {
	verdicts, comparisons := 0, 0
	for _, module := range managedModules(t, *generatedPrograms) {
		for _, f := range parse(t, module).Funcs() {
			code := f.Module.LookupGlobal(f.Name() + "$code")
			if code == 0 {
				continue
			}
			for _, result := range check(f, ir.Object{Global: code, Offset: -ir.TypeOffset}) {
				switch comparisons++; result.Verdict {
				case interp.Same:
					verdicts++
				case interp.Differs:
					t.Errorf("%s @%s: %s, on %s", module.Name, f.Name(), result.Reason, result.Input)
				default:
					t.Logf("%s @%s: %s", module.Name, f.Name(), result.Reason)
				}
			}
		}
	}
	if t.Logf("%d of %d comparisons found the same", verdicts, comparisons); verdicts*10 <= comparisons*9 {
		t.Error("that is too few")
	}
}

func TestScriptsBehaveAsTheirBytecode(t *testing.T) {
	var checker interp.Checker
	eachScripted(t, func(f *ir.Func, code ir.Object) []interp.Result {
		generic := ir.NewFunc(f.Module, f.Global)
		operands := []ir.Value{generic.Object(code)}
		for i := range generic.NumParams() {
			operands = append(operands, generic.Param(i))
		}
		b := generic.AtEnd(generic.NewBlock())
		b.Ret(b.Dynamic(ir.DynCall, ir.Ptr, operands...))
		return []interp.Result{checker.Check(f, generic)}
	})
}

func TestScriptsMayDeoptimiseAtAnyGuard(t *testing.T) {
	var checker interp.Checker
	var forced ir.Func
	guards := 0
	eachScripted(t, func(f *ir.Func, _ ir.Object) (results []interp.Result) {
		for b := range f.Blocks() {
			for v := range f.Insts(b) {
				if !f.Op(v).IsGuard() {
					continue
				}
				if guards++; guards%*guardStride == 0 {
					forced.CopyFrom(f)
					never := forced.Bool(false)
					forced.Before(v).Guard(ir.OpGuard, ir.I1, []ir.Type{ir.I1}, forced.FrameState(v), never, never, forced.Int(ir.I32, 0))
					results = append(results, checker.Check(f, &forced))
				}
			}
		}
		return results
	})
}
