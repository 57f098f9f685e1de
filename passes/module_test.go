package passes_test

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/interp"
	"github.com/optbench/optbench/ir/llvm"
	"github.com/optbench/optbench/passes"
	"github.com/optbench/optbench/passes/pass"
)

func parseModule(tb testing.TB, src []byte) *ir.Module {
	tb.Helper()
	m, err := llvm.Parse("module", src, 1)
	if err != nil {
		tb.Fatalf("%v\n%.5000s", err, src)
	}
	return m
}

// runModule returns the text of a module after a pipeline, verified after each pass.
func runModule(t *testing.T, r *passes.Registry, src []byte, pipeline string, jobs int) ([]byte, error) {
	t.Helper()
	m, driver := parseModule(t, src), passes.NewDriver(r)
	driver.Verify, driver.OptNone = true, true
	if err := driver.RunModule(parse(t, r, pipeline), m, jobs); err != nil {
		return nil, err
	}
	var text bytes.Buffer
	err := llvm.Print(&text, m, 1)
	return text.Bytes(), err
}

// checkModule returns what is wrong with a pipeline's output, or "". It interprets one function in so many.
func checkModule(t *testing.T, src []byte, pipeline string, stride int, verdicts *[interp.Differs + 1]int) string {
	t.Helper()
	text, err := runModule(t, passes.Builtin(), src, pipeline, 2)
	if err != nil {
		return err.Error()
	}
	before, after := parseModule(t, src), parseModule(t, text)
	if losses := interp.Losses(before, after, nil); len(losses) > 0 {
		return fmt.Sprint(losses)
	}
	checker := interp.Checker{FollowCalls: true}
	for i, f := range after.Funcs() {
		if i%stride != 0 {
			continue
		}
		result := checker.Check(before.GlobalInfo(before.LookupGlobal(after.GlobalInfo(f.Global).Name)).Body, f)
		if verdicts[result.Verdict]++; result.Verdict == interp.Differs {
			return fmt.Sprintf("@%s: %s, on %s", f.Name(), result.Reason, result.Input)
		}
	}
	return ""
}

const chainOfCalls = `
define i32 @top() {
  %r = call i32 @ping()
  ret i32 %r
}
define i32 @ping() {
  %a = call i32 @pong()
  %b = call i32 @leaf()
  ret i32 %b
}
define i32 @pong() {
  %r = call i32 @ping()
  ret i32 %r
}
define i32 @leaf() {
  ret i32 1
}`

func registryOf(t *testing.T, scope pass.Scope, run pass.Func) *passes.Registry {
	t.Helper()
	r, err := passes.Builtin().With(pass.Info{Name: "own", Scope: scope, New: func() pass.Pass { return run }})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestCalleesAreDoneFirst(t *testing.T) {
	var seen []string
	r := registryOf(t, pass.CalleeScope, func(c *pass.Context) {
		line := c.Func.Name() + ":"
		for g, info := range c.Module.Globals() {
			if c.Callee(g) != nil {
				line += " " + info.Name
			}
		}
		seen = append(seen, line)
	})
	if _, err := runModule(t, r, []byte(chainOfCalls), "own", 1); err != nil {
		t.Fatal(err)
	}
	if want := []string{"pong:", "leaf:", "ping: pong leaf", "top: ping pong leaf"}; !slices.Equal(seen, want) {
		t.Errorf("the pass saw %q, and not %q", seen, want)
	}
}

func TestAFunctionPassSeesNoBodies(t *testing.T) {
	r := registryOf(t, pass.FunctionScope, func(c *pass.Context) {
		if info := c.Module.GlobalInfo(c.Module.LookupGlobal("leaf")); info.Body != nil || info.IsDeclaration() {
			t.Errorf("@leaf must be a definition without a body, as it is where functions are read one by one")
		}
		c.Callee(c.Func.Global)
	})
	_, err := runModule(t, r, []byte(chainOfCalls), "inline,own", 1)
	if crash, ok := errors.AsType[*passes.PanicError](err); !ok || !strings.Contains(crash.Value, "CalleeScope") {
		t.Errorf("asking for a callee gave %v", err)
	}
}

func TestRunRefusesAPipelineThatNeedsItsModule(t *testing.T) {
	r := passes.Builtin()
	if passes.NewDriver(r).Run(parse(t, r, "fixpoint(combine,inline)"), parseModule(t, []byte(chainOfCalls)).Funcs()[0]) == nil {
		t.Error("the inliner ran on one function")
	}
}

func TestFailuresOfModulePassesNameThePass(t *testing.T) {
	for want, run := range map[string]pass.Func{
		"pass own crashed: oh": func(*pass.Context) { panic("oh") },
		"pass own broke the IR: @ping uses @leaf, which has been erased": func(c *pass.Context) { c.Module.EraseGlobal(c.Module.LookupGlobal("leaf")) },
	} {
		if _, err := runModule(t, registryOf(t, pass.ModuleScope, run), []byte(chainOfCalls), "dce,own", 2); err == nil || err.Error() != want {
			t.Errorf("got %v, and not %q", err, want)
		}
	}
}

func TestAFixpointRepeatsAModulePassUntilItChangesNothing(t *testing.T) {
	runs := 0
	r := registryOf(t, pass.ModuleScope, func(c *pass.Context) {
		if runs++; runs <= 3 {
			f := c.Module.DefineFunc(ir.GlobalInfo{Name: fmt.Sprint("new", runs), Sig: c.Module.PlainSig(ir.Void)})
			f.AtEnd(f.NewBlock()).Ret()
		}
	})
	text, err := runModule(t, r, []byte(chainOfCalls), "fixpoint(own,dce)", 1)
	if err != nil || runs != 4 || !bytes.Contains(text, []byte("define void @new3()")) {
		t.Errorf("%d runs, %v:\n%s", runs, err, text)
	}
}

func TestALimitStopsThePasses(t *testing.T) {
	r := passes.Builtin()
	driver, runs := passes.NewDriver(r), 0
	driver.Limit, driver.Before = 6, func(*passes.Step) { runs++ }
	if err := driver.RunModule(parse(t, r, "O3"), parseModule(t, []byte(chainOfCalls)), 2); err != nil || runs != 6 {
		t.Errorf("%d runs, %v", runs, err)
	}
}

func TestO3DoesNotDependOnJobs(t *testing.T) {
	for _, shape := range callGraphs {
		src := shape.build(3000)
		one, err := runModule(t, passes.Builtin(), src, "O3", 1)
		if err != nil {
			t.Fatalf("%s: %v", shape.name, err)
		}
		if many, err := runModule(t, passes.Builtin(), src, "O3", 8); err != nil || !bytes.Equal(one, many) {
			t.Errorf("%s: eight jobs gave another module, or %v", shape.name, err)
		}
	}
}
