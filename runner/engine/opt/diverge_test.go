package opt

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/optbench/optbench/internal/testenv"
	"github.com/optbench/optbench/runner/config"
	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/engine/command"
	"github.com/optbench/optbench/runner/internal/protocol"
	"github.com/optbench/optbench/runner/progress"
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

func TestDiverge(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "m.ll")
	if err := os.WriteFile(path, []byte(loop), 0o666); err != nil {
		t.Fatal(err)
	}
	opt := func(options ...string) *Engine {
		words := append([]string{testenv.LLVM(t, "opt"), "-S", "{in}"}, options...)
		cfg := &config.Config{Pipelines: []config.Pipeline{{Command: words}}, Timeout: config.Duration(time.Minute)}
		host, err := engine.NewHost(cfg, dir, nil, progress.NewLog(progress.Listeners{}))
		e := &Engine{Engine: command.New(cfg, 0)}
		if _, startErr := e.Start(t.Context(), host); err != nil || startErr != nil {
			t.Fatal(err, startErr)
		}
		return e
	}
	m := &engine.Module{File: protocol.Module{Path: path}}
	const all = "-passes=sroa,dce,loop-mssa(licm),instcombine"
	for _, c := range []struct {
		name string
		head *Engine
		want string
	}{
		{"the same", opt(all), ""},
		{"an idle pass is gone", opt("-passes=sroa,loop-mssa(licm),instcombine"), ""},
		{"the first pass is gone", opt("-passes=dce,loop-mssa(licm),instcombine"), "SROAPass"},
		{"a loop pass is gone", opt("-passes=sroa,dce,lcssa,instcombine"), "LICMPass"},
		{"the last pass is gone", opt("-passes=sroa,dce,loop-mssa(licm)"), "InstCombinePass"},
		{"a pass has stopped working", opt(all, "-debug-counter=instcombine-visit=100000"), "InstCombinePass"},
	} {
		for _, sides := range [][2]*Engine{{opt(all), c.head}, {c.head, opt(all)}} {
			if got, err := sides[1].Diverge(t.Context(), sides[0], m, "f g"); err != nil || got != c.want {
				t.Errorf("%s: got %q, %v; want %q", c.name, got, err, c.want)
			}
		}
	}
	if _, err := opt("-passes=nonsense").Diverge(t.Context(), opt(all), m, "f g"); err == nil {
		t.Error("a command that fails gave no error")
	}
}
