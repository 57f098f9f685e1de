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
	"github.com/optbench/optbench/runner/internal/output"
	"github.com/optbench/optbench/runner/internal/protocol"
	"github.com/optbench/optbench/runner/internal/scratch"
	"github.com/optbench/optbench/store"
	"github.com/optbench/optbench/workloads"
)

// Invoke runs the command on a module, in a folder of the caller's. extra may hold
// further words, which follow the program's name, and a file for standard error.
func (e *Engine) Invoke(ctx context.Context, folder scratch.Folder, m *engine.Module, extra protocol.Exec) (scratch.Result, error) {
	return e.invoke(ctx, e.host.Starter, folder, m, extra, time.Duration(e.config.Timeout))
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
	if !config.Mentions(e.pipeline.Command, config.In) {
		run.Stdin = in.path
	}
	if !config.Mentions(e.pipeline.Command, config.Out) {
		run.Stdout = out
	}
	run.Limited = []string{out, run.Stderr}
	words := e.host.Expand(e.pipeline.Command, config.In, in.path, config.Out, out)
	run.Words = slices.Insert(words, 1, run.Words...)
	return run, in, err
}

// An outcome is how a command fared on a module.
type outcome struct {
	scratch.Result
	status store.Status
}

// compile runs the command, and has its output read if it succeeds. An error is no fault of the command.
func (e *Engine) compile(ctx context.Context, m *engine.Module, read func(path string) error) (o outcome, err error) {
	folder, err := scratch.New()
	if err != nil {
		return o, err
	}
	defer folder.Remove()
	if o.Result, err = e.Invoke(ctx, folder, m, protocol.Exec{Count: e.host.Counter.ByHardware()}); err != nil {
		return o, err
	}

	switch {
	case o.TimedOut:
		o.status = store.Timeout
	case o.Overflow:
		o.status = store.Invalid
	case o.Failure != "":
		if err := checkDialect(m, folder.Hide(o.Output)); err != nil {
			return o, err
		}
		o.status = store.Crash
	default:
		err := read(folder.Path(e.format.File))
		if _, invalid := errors.AsType[*output.InvalidError](err); !invalid {
			o.status = store.OK
			return o, err
		}
		o.status, o.Failure = store.Invalid, folder.Hide(err.Error())
	}
	return o, cmp.Or(ctx.Err(), folder.CheckRoom(o.Message()))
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
