package opt

import (
	"context"
	"os"
	"strconv"

	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/internal/optlog"
	"github.com/optbench/optbench/runner/internal/protocol"
	"github.com/optbench/optbench/runner/internal/scratch"
	"github.com/optbench/optbench/store"
)

// mostBlamed is how many miscompiles of a pipeline get their pass. Each takes a dozen or two runs of opt.
const mostBlamed = 3

// blameMiscompiles names the guilty LLVM pass of the first few. A finding stands without one.
func (e *Engine) blameMiscompiles(ctx context.Context, job engine.Job, m *engine.Module, records *store.Batch) error {
	for i := range records.Results {
		r := &records.Results[i]
		if r.Status != store.Miscompile || e.blamed.Add(1) > mostBlamed {
			continue
		}
		var err error
		r.Pass, err = e.guiltyPass(ctx, job, m, r.Function)
		if err != nil && ctx.Err() == nil {
			e.log.Warnf("no pass was found for the miscompile of @%s: %v", r.Function, err)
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
		switch verdict, err := e.Verdict(ctx, job, m, function, stopAfter(limit)); {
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
	folder, err := scratch.New()
	if err != nil {
		return nil, err
	}
	defer folder.Remove()
	extra := protocol.Exec{Words: []string{stopAfter(-1)}, Stderr: folder.Path("passes.txt")}
	if ended, err := e.Invoke(ctx, folder, m, extra); err != nil || ended.Failure != "" {
		return nil, err
	}
	log, err := os.ReadFile(extra.Stderr)
	return optlog.Bisected(string(log)), err
}
