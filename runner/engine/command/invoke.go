package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/optbench/optbench/runner/config"
	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/engine/whole"
	"github.com/optbench/optbench/runner/internal/optlog"
	"github.com/optbench/optbench/runner/internal/output"
	"github.com/optbench/optbench/runner/internal/protocol"
	"github.com/optbench/optbench/runner/internal/scratch"
	"github.com/optbench/optbench/store"
	"github.com/optbench/optbench/workloads"
)

// Invoke runs the command on a module, in a folder of the caller's. extra may hold
// further words, which follow the program's name, and a file for standard error.
func (e *Engine) Invoke(ctx context.Context, folder scratch.Folder, m *engine.Module, extra protocol.Exec) (scratch.Result, error) {
	return e.invoke(ctx, e.Host.Starter, folder, m, extra, time.Duration(e.Config.Timeout))
}

func (e *Engine) invoke(ctx context.Context, starter *scratch.Starter, folder scratch.Folder, m *engine.Module, extra protocol.Exec, timeout time.Duration) (scratch.Result, error) {
	run, in, err := e.prepare(folder, m, extra)
	if err != nil {
		return scratch.Result{}, err
	}
	ended, err := starter.Run(ctx, folder, timeout, run)
	return ended, cmp.Or(err, in.checkUntouched())
}

// prepare provides the input, and returns the command with its files.
func (e *Engine) prepare(folder scratch.Folder, m *engine.Module, run protocol.Exec) (protocol.Exec, input, error) {
	in, err := e.provide(folder, m)
	out := folder.Path(e.format.File)
	if !config.Mentions(e.Written.Command, config.In) {
		run.Stdin = in.path
	}
	if !config.Mentions(e.Written.Command, config.Out) {
		run.Stdout = out
	}
	run.Limited = []string{out, run.Stderr}
	words := e.Host.Expand(e.Written.Command, config.In, in.path, config.Out, out)
	run.Words = slices.Insert(words, 1, run.Words...)
	return run, in, err
}

// compile is the engine's [whole.Compile].
func (e *Engine) compile(ctx context.Context, _ engine.Job, m *engine.Module, read func(path string) error) (o whole.Outcome, err error) {
	folder, err := scratch.New()
	if err != nil {
		return o, err
	}
	defer folder.Remove()
	ended, err := e.Invoke(ctx, folder, m, protocol.Exec{Count: e.Host.Counter.ByHardware()})
	if err != nil {
		return o, err
	}

	switch {
	case ended.TimedOut:
		o.Status = store.Timeout
	case ended.Overflow:
		o.Status = store.Invalid
	case ended.Failure != "":
		if err := checkDialect(m, folder.Hide(ended.Output)); err != nil {
			return o, err
		}
		o.Status = store.Crash
	default:
		err := read(folder.Path(e.format.File))
		if _, invalid := errors.AsType[*output.InvalidError](err); !invalid {
			return whole.Outcome{Status: store.OK, Costs: costs(ended), Executed: ended.Executed}, err
		}
		o.Status, ended.Failure = store.Invalid, folder.Hide(err.Error())
	}
	o.Message = ended.Message()
	o.Pass, o.Function = optlog.Crashed(ended.Output)
	return o, cmp.Or(ctx.Err(), folder.CheckRoom(o.Message))
}

// refusal matches what LLVM's tools say of an input that they cannot parse or verify.
var refusal = regexp.MustCompile(`(?:\b` + regexp.QuoteMeta(inFile) + `|<stdin>| -)(?::\d+:\d+)?: error: .*`)

// checkDialect returns an error if a command has refused the text that was made
// of bitcode. That text is optbench's choice, so the command is not to blame.
func checkDialect(m *engine.Module, printed string) error {
	complaint := strings.TrimSpace(refusal.FindString(printed))
	if complaint == "" || m.Source != nil {
		return nil
	}
	origin := workloads.DescribeBitcode(m.File.Path)
	if origin == "" {
		return nil
	}
	return fmt.Errorf("the module is %s, and the command cannot read that text (%s); set LLVM_DIS to the llvm-dis of the command's own LLVM", origin, complaint)
}
