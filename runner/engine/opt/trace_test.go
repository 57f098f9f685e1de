package opt

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/optbench/optbench/internal/blame"
	"github.com/optbench/optbench/internal/testenv"
	"github.com/optbench/optbench/runner/config"
	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/engine/command"
	"github.com/optbench/optbench/runner/internal/protocol"
	"github.com/optbench/optbench/runner/progress"
	"github.com/optbench/optbench/store"
)

const loop = `
define i32 @other(i32 %x) {
  %y = add i32 %x, 0
  ret i32 %y
}

define i32 @"f g"(i32 %x, i32 %n) {
entry:
  %slot = alloca i32
  store i32 %x, ptr %slot
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %step = mul i32 %n, 2
  %next = add i32 %i, %step
  %more = icmp slt i32 %next, 100
  br i1 %more, label %loop, label %exit
exit:
  %v = load i32, ptr %slot
  %r = add i32 %v, %next
  ret i32 %r
}
`

// A testOpt starts commands on one module.
type testOpt struct {
	t      *testing.T
	module *engine.Module
}

func newTestOpt(t *testing.T, text string) testOpt {
	path := filepath.Join(t.TempDir(), "m.ll")
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return testOpt{t, &engine.Module{File: protocol.Module{Path: path}}}
}

func (o testOpt) trace(function string, options ...string) (store.ModuleTrace, error) {
	words := append([]string{testenv.LLVM(o.t, "opt"), "-S", "{in}"}, options...)
	cfg := &config.Config{Pipelines: []config.Pipeline{{Command: words}}, Timeout: config.Duration(time.Minute)}
	host, err := engine.NewHost(cfg, filepath.Dir(o.module.File.Path), nil, progress.NewLog(progress.Listeners{}))
	e := &Engine{Engine: command.New(cfg, 0)}
	if _, startErr := e.Start(o.t.Context(), host); err != nil || startErr != nil {
		o.t.Fatal(err, startErr)
	}
	defer host.Stop()
	return e.Trace(o.t.Context(), o.module, []string{function}, 1)
}

// expect checks the pass that is blamed, whichever side is the head.
func (o testOpt) expect(why, function string, one, other []string, want string) {
	a, errA := o.trace(function, one...)
	b, errB := o.trace(function, other...)
	if errA != nil || errB != nil {
		o.t.Fatal(why, errA, errB)
	}
	for _, sides := range [][2]store.ModuleTrace{{a, b}, {b, a}} {
		got := ""
		account := blame.Find(function, func(name string) ([2]blame.Trace, bool) {
			base, inBase := sides[0].Functions[name]
			head, inHead := sides[1].Functions[name]
			return [2]blame.Trace{base, head}, inBase && inHead
		})
		if account != nil {
			got = account.Pass()
		}
		if got != want {
			o.t.Errorf("%s: got %q, want %q", why, got, want)
		}
	}
}

func TestTheBlamedPass(t *testing.T) {
	o := newTestOpt(t, loop)
	const all = "-passes=sroa,dce,loop-mssa(licm),instcombine"
	for _, c := range []struct{ why, head, want string }{
		{"an idle pass is gone", "-passes=sroa,loop-mssa(licm),instcombine", ""},
		{"the first pass is gone", "-passes=dce,loop-mssa(licm),instcombine", "SROAPass"},
		{"a loop pass is gone", "-passes=sroa,dce,lcssa,instcombine", "LICMPass"},
		{"the last pass is gone", "-passes=sroa,dce,loop-mssa(licm)", "InstCombinePass"},
		{"a pass has stopped working", all + " -debug-counter=instcombine-visit=100000", "InstCombinePass"},
	} {
		o.expect(c.why, "f g", []string{all}, strings.Fields(c.head), c.want)
	}
	if _, err := o.trace("f g", "-passes=nonsense"); err == nil || !strings.Contains(err.Error(), "nonsense") {
		t.Errorf("a command that fails gave %v", err)
	}
}

const calls = `
define internal i32 @short(i32 %a) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %s = phi i32 [ %a, %entry ], [ %t, %loop ]
  %t = xor i32 %s, %i
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, 5
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %t
}

define i32 @"a,caller"(i32 %x) {
  %r = call i32 @short(i32 %x)
  ret i32 %r
}

define internal i32 @reads(ptr %p) noinline {
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @twice(i32 %x) {
  %p = alloca i32
  store i32 %x, ptr %p
  %a = call i32 @reads(ptr %p)
  %b = call i32 @reads(ptr %p)
  %r = add i32 %a, %b
  ret i32 %r
}
`

func TestPassesThatActOnOtherCode(t *testing.T) {
	o := newTestOpt(t, calls)
	o.expect("a loop is deleted, in a callee", "a,caller", []string{"-O2"}, []string{"-O2", "-unroll-full-max-count=2"}, "LoopFullUnrollPass")
	o.expect("an earlier loop pass does the same on both sides", "short",
		[]string{"-passes=loop(indvars,loop-unroll-full)"}, []string{"-passes=loop(indvars)"}, "LoopFullUnrollPass")
	o.expect("a callee's signature", "twice", []string{"-passes=cgscc(argpromotion),function(sroa)"}, []string{"-passes=sroa"}, "ArgumentPromotionPass")
	o.expect("a callee's attribute", "twice", []string{"-passes=cgscc(function-attrs),function(early-cse)"}, []string{"-passes=early-cse"}, "PostOrderFunctionAttrsPass")

	found, err := o.trace("a,caller", "-O2")
	if want := (store.Event{Kind: "passed", Pass: "loop-unroll", Name: "FullyUnrolled", Count: 1}); err != nil || !slices.Contains(found.Events, want) {
		t.Errorf("got %v, %v; want %v among them", found.Events, err, want)
	}
}
