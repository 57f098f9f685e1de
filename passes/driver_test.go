package passes_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/llvm"
	"github.com/optbench/optbench/passes"
	"github.com/optbench/optbench/passes/pass"
)

func sample(t *testing.T, attrs string) *ir.Func {
	t.Helper()
	m, err := llvm.Parse("sample.ll", []byte("define i8 @f(i8 %x) "+attrs+" {\n  %a = add i8 %x, 1\n  %b = add i8 %a, 1\n  ret i8 %x\n}\n"), 1)
	if err != nil {
		t.Fatal(err)
	}
	return m.Funcs()[0]
}

func TestHooksAndStats(t *testing.T) {
	r := passes.Builtin()
	p, d := parse(t, r, "fixpoint(dce,sccp)"), passes.NewDriver(r)
	var events []string
	d.Before = func(s *passes.Step) { events = append(events, s.Name) }
	d.After = func(s *passes.Step, _ *ir.Func, changed bool) { events = append(events, fmt.Sprint(s.Index, changed)) }
	if err := d.Run(p, sample(t, "")); err != nil {
		t.Fatal(err)
	}
	if want := []string{"dce", "0 true", "sccp", "1 false", "dce", "0 false", "sccp", "1 false"}; !slices.Equal(events, want) {
		t.Errorf("got %q, want %q", events, want)
	}
	s := &d.Stats()[p.Steps()[0].Pass]
	if s.Runs != 2 || s.Changes != 1 || s.Removed != 2 || s.Rewrites[0] != 2 || s.Time <= 0 {
		t.Errorf("dce has %+v", *s)
	}
	if d.ResetStats(); s.Runs != 0 || s.Rewrites[0] != 0 {
		t.Errorf("after a reset dce has %+v", *s)
	}
}

func TestFixpointIsCapped(t *testing.T) {
	runs := 0
	r := registryWith(t, custom("restless", func(c *pass.Context) {
		runs++
		c.Func.SwapArgs(c.Func.First(c.Func.Entry()), 0, 1)
	}))
	if err := passes.NewDriver(r).Run(parse(t, r, "fixpoint(restless)"), sample(t, "")); err != nil || runs != passes.MaxRounds {
		t.Errorf("%d runs, %v", runs, err)
	}
}

func TestIdlePassIsNotRepeated(t *testing.T) {
	runs := 0
	r := registryWith(t, custom("idle", func(*pass.Context) { runs++ }))
	d, p := passes.NewDriver(r), parse(t, r, "idle,idle,dce,idle")
	for range 2 {
		if err := d.Run(p, sample(t, "")); err != nil {
			t.Fatal(err)
		}
	}
	if runs != 4 {
		t.Errorf("%d runs, want one before and one after each change", runs)
	}
}

func TestFailuresNameThePass(t *testing.T) {
	r := registryWith(t,
		custom("crash", func(*pass.Context) { panic("on purpose") }),
		custom("break", func(c *pass.Context) { c.Func.Erase(c.Func.Last(c.Func.Entry())) }))
	d := passes.NewDriver(r)
	d.Verify = true
	err := d.Run(parse(t, r, "dce,crash"), sample(t, ""))
	if crash, ok := errors.AsType[*passes.PanicError](err); !ok || crash.Step.Index != 1 || !strings.Contains(crash.Stack, "driver_test.go") ||
		err.Error() != "pass crash crashed on @f: on purpose" {
		t.Errorf("got %v", err)
	}
	err = d.Run(parse(t, r, "break,dce"), sample(t, ""))
	if invalid, ok := errors.AsType[*passes.InvalidError](err); !ok || invalid.Step.Name != "break" {
		t.Errorf("got %v", err)
	}
	if f := sample(t, ""); d.Run(parse(t, r, "O2"), f) != nil || f.NumInsts() != 1 {
		t.Error("the driver is unfit after a failure")
	}
	if passes.NewDriver(passes.Builtin()).Run(parse(t, r, "crash"), sample(t, "")) == nil {
		t.Error("a driver ran a pipeline of another registry")
	}
}

func TestOptNone(t *testing.T) {
	r := passes.Builtin()
	d, f := passes.NewDriver(r), sample(t, "noinline optnone")
	for _, want := range []int{3, 1} {
		if err := d.Run(parse(t, r, "dce"), f); err != nil || f.NumInsts() != want {
			t.Errorf("with OptNone %v: %d instructions, %v", d.OptNone, f.NumInsts(), err)
		}
		d.OptNone = true
	}
}
