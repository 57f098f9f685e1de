package opt

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/internal/optlog"
	"github.com/optbench/optbench/runner/internal/protocol"
	"github.com/optbench/optbench/runner/internal/scratch"
	"github.com/optbench/optbench/store"
)

// mostBlamed is how many miscompiles of a pipeline get their pass. Each takes a dozen or two runs of opt.
const mostBlamed = 3

// blameFailures names the passes that the command's own output does not.
func (e *Engine) blameFailures(ctx context.Context, job engine.Job, m *engine.Module, b *store.Batch) error {
	if message := b.Modules[0].Message; message != "" {
		return e.blameCrash(ctx, m, message, b.Results)
	}
	return e.blameMiscompiles(ctx, job, m, b.Results)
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

// blameMiscompiles names the guilty LLVM pass of the first few. A finding stands without one.
func (e *Engine) blameMiscompiles(ctx context.Context, job engine.Job, m *engine.Module, results []store.Result) error {
	for i := range results {
		r := &results[i]
		if r.Status != store.Miscompile || e.blamed.Add(1) > mostBlamed {
			continue
		}
		var err error
		r.Pass, err = e.guiltyPass(ctx, job, m, r.Function)
		if err != nil && ctx.Err() == nil {
			e.Host().Log.Warnf("no pass was found for the miscompile of @%s: %v", r.Function, err)
		}
	}
	return ctx.Err()
}

// guiltyPass searches for a run of a pass before which a function is right, and after which it is not.
func (e *Engine) guiltyPass(ctx context.Context, job engine.Job, m *engine.Module, function string) (string, error) {
	passes, err := e.optionalPasses(ctx, m)
	if err != nil || len(passes) == 0 {
		return "", err
	}
	// Neither end is taken on trust: the harm may be done by a pass that opt cannot skip.
	right, wrong := -1, len(passes)+1
	for wrong-right > 1 {
		limit := (right + wrong) / 2
		switch verdict, err := e.WithOptions(stopAfter(limit)).Verdict(ctx, job, m, function); {
		case err != nil || verdict == store.Inconclusive:
			return "", err
		case verdict == store.Differs:
			wrong = limit
		default:
			right = limit
		}
	}
	if wrong == 0 || wrong > len(passes) {
		return "", nil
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
