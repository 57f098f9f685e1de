package opt

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/engine/whole"
	"github.com/optbench/optbench/runner/internal/optlog"
	"github.com/optbench/optbench/runner/internal/protocol"
	"github.com/optbench/optbench/runner/internal/scratch"
	"github.com/optbench/optbench/store"
)

// blameFailures names the passes that the command's own output does not.
func (e *Engine) blameFailures(ctx context.Context, job engine.Job, m *engine.Module, b *store.Batch) error {
	if message := b.Modules[0].Message; message != "" {
		return e.blameCrash(ctx, m, message, b.Results)
	}
	return e.BlameMiscompiles(ctx, b.Results, func(function string) (string, error) { return e.guiltyPass(ctx, job, m, function) })
}

// blameCrash runs opt again if its stack dump has no pass: none has before LLVM 19, or for a pass on a loop or a cycle of calls.
func (e *Engine) blameCrash(ctx context.Context, m *engine.Module, message string, results []store.Result) error {
	pass, function := optlog.Crashed(message)
	if pass != "" || !strings.Contains(message, "Stack dump:") || results[0].Status != store.Crash {
		return nil
	}
	log, ended, err := e.logOf(ctx, m, "-debug-pass-manager")
	if err != nil || ended.Failure == "" {
		return err
	}
	pass, unit := optlog.LastStarted(log)
	function = cmp.Or(function, unit)
	placed := slices.ContainsFunc(results, func(r store.Result) bool { return r.Function == function })
	for i := range results {
		if !placed || results[i].Function == function {
			results[i].Pass = pass
		}
	}
	return nil
}

// guiltyPass searches for a run of a pass before which a function is right, and after which it is not.
func (e *Engine) guiltyPass(ctx context.Context, job engine.Job, m *engine.Module, function string) (string, error) {
	passes, err := e.optionalPasses(ctx, m)
	if err != nil || len(passes) == 0 {
		return "", err
	}
	// Neither end is taken on trust: the harm may be done by a pass that opt cannot skip.
	wrong, err := e.FirstWrong(ctx, job, m, function, -1, len(passes)+1, func(runs int) whole.Compile { return e.WithOptions(stopAfter(runs)).Compile })
	if wrong == 0 || wrong > len(passes) {
		return "", err
	}
	return passes[wrong-1], nil
}

// stopAfter returns the option that stops optimising after so many runs of passes. At -1 it only lists them.
func stopAfter(runs int) string { return "-opt-bisect-limit=" + strconv.Itoa(runs) }

func (e *Engine) optionalPasses(ctx context.Context, m *engine.Module) ([]string, error) {
	log, ended, err := e.logOf(ctx, m, stopAfter(-1))
	if err != nil || ended.Failure != "" {
		return nil, err
	}
	return optlog.Bisected(log), nil
}

// logOf runs opt with one more option, and returns all of its standard error.
func (e *Engine) logOf(ctx context.Context, m *engine.Module, option string) (string, scratch.Result, error) {
	folder, err := scratch.New()
	if err != nil {
		return "", scratch.Result{}, err
	}
	defer folder.Remove()
	path := folder.Path("passes.txt")
	ended, err := e.WithOptions(option).Invoke(ctx, folder, m, protocol.Exec{Stderr: path})
	if err != nil {
		return "", ended, err
	}
	log, err := os.ReadFile(path)
	return string(log), ended, err
}
