package runner

import (
	"context"
	"os"
	"slices"
	"strconv"

	"github.com/optbench/optbench/runner/internal/command"
	"github.com/optbench/optbench/runner/internal/optlog"
	"github.com/optbench/optbench/runner/internal/protocol"
	"github.com/optbench/optbench/store"
)

// mostConvictions is how many miscompiles of a pipeline get their pass. Each takes a dozen or two runs of opt.
const mostConvictions = 3

// convict names the guilty LLVM pass of the first few miscompiles. A finding stands without one.
func (p *commandPipeline) convict(ctx context.Context, inspector *slot, m *module, results []store.Result) error {
	for i := range results {
		if r := &results[i]; r.Status == store.Miscompile && p.convictions.Add(1) <= mostConvictions {
			var err error
			if r.Pass, err = p.guiltyPass(ctx, inspector, m.file, r.Function); err != nil && ctx.Err() == nil {
				p.session.warnf("no pass was found for the miscompile of @%s: %v", r.Function, err)
			}
		}
	}
	return ctx.Err()
}

// guiltyPass searches for a run of a pass before which a function is sound, and after which it is not.
func (c tool) guiltyPass(ctx context.Context, inspector *slot, m protocol.Module, function string) (string, error) {
	passes, err := c.optionalPasses(ctx, m)
	if err != nil || len(passes) == 0 {
		return "", err
	}
	// Neither end is taken on trust: the harm may be done by a pass that opt cannot skip.
	sound, wrong := -1, len(passes)+1
	for wrong-sound > 1 {
		limit := (sound + wrong) / 2
		switch verdict, err := c.limited(limit).verdictOn(ctx, inspector, m, function); {
		case err != nil || verdict == store.Inconclusive:
			return "", err
		case verdict == store.Differs:
			wrong = limit
		default:
			sound = limit
		}
	}
	if wrong == 0 || wrong > len(passes) {
		return "", nil
	}
	return passes[wrong-1], nil
}

// limited returns the command that stops optimising after so many runs of passes. At -1 it only lists them.
func (c tool) limited(runs int) tool {
	c.Words = slices.Insert(slices.Clone(c.Words), 1, "-opt-bisect-limit="+strconv.Itoa(runs))
	return c
}

func (c tool) optionalPasses(ctx context.Context, m protocol.Module) ([]string, error) {
	scratch, err := command.NewScratch()
	if err != nil {
		return nil, err
	}
	defer scratch.Remove()
	e := protocol.Exec{Stderr: scratch.Path("passes.txt")}
	if ended, err := c.limited(-1).invoke(ctx, scratch, m, e); err != nil || ended.Failure != "" {
		return nil, err
	}
	log, err := os.ReadFile(e.Stderr)
	return optlog.Bisected(string(log)), err
}

// verdictOn runs the command, and checks one function of its output.
func (c tool) verdictOn(ctx context.Context, inspector *slot, m protocol.Module, function string) (store.Verdict, error) {
	scratch, err := command.NewScratch()
	if err != nil {
		return store.Inconclusive, err
	}
	defer scratch.Remove()
	made, err := c.optimise(ctx, scratch, inspector, m)
	at := slices.IndexFunc(made.output.functions, func(f protocol.Input) bool { return string(f.Name) == function })
	if err != nil || made.status != store.OK || at < 0 {
		return store.Inconclusive, err
	}
	checks, err := made.compare(ctx, inspector, []question{{pair: protocol.Pair{Function: at}}})
	if err != nil {
		return store.Inconclusive, err
	}
	return store.Verdict(checks[0].Verdict), nil
}
