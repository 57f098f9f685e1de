package builtin

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/runner/config"
	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/engine/whole"
	"github.com/optbench/optbench/runner/internal/client"
	"github.com/optbench/optbench/runner/internal/output"
	"github.com/optbench/optbench/runner/internal/protocol"
	"github.com/optbench/optbench/runner/internal/scratch"
	"github.com/optbench/optbench/store"
)

// A ModuleEngine runs one pipeline whose passes see more than one function. A worker optimises a whole
// module and writes it out, and from there on it is treated as the output of a command is.
type ModuleEngine struct {
	whole.Pipeline
	group *Engine // all such pipelines, which share its workers
	index int     // among those
}

// newModuleEngines has the workers' own program inspect their outputs, as it does for other built-in pipelines.
func newModuleEngines(group *Engine) (engines []engine.Engine, err error) {
	cfg, host := group.config, group.host
	inspectors := group.workers.With(func(o *client.Options) {
		o.Setup, o.Timeout = protocol.Setup{Pipelines: []string{"O0"}, Codegen: cfg.Codegen.Name()}, max(o.Timeout, engine.InspectorPatience)
	})
	sizer, err := output.NewSizer(cfg, host)
	for index, position := range group.positions {
		e := &ModuleEngine{group: group, index: index}
		e.Config, e.Written, e.Host = cfg, cfg.Pipelines[position], host
		e.Readers, e.Compilers = group.Commands(), group.Commands()
		e.Inspector = output.IR{Workers: inspectors, Sizer: sizer, Check: cfg.Check}
		e.Reader, e.Compile, e.Follow = e.Inspector, e.stopping(0), e.blameMiscompiles
		engines = append(engines, e)
	}
	return engines, err
}

// Commands is part of [engine.Engine].
func (e *ModuleEngine) Commands() []engine.Command { return e.group.Commands() }

// Start is part of [engine.Engine]. The engine that made this one has done the work.
func (e *ModuleEngine) Start(context.Context, *engine.Host) ([]store.Pipeline, error) {
	return e.group.described[e.index:][:1], nil
}

// Stop is part of [engine.Engine].
func (e *ModuleEngine) Stop() {
	e.group.Stop()
	e.Inspector.Workers.Stop()
}

// Workers makes it an [engine.Reader].
func (e *ModuleEngine) Workers() *client.Pool { return e.Inspector.Workers }

// Without makes it an [engine.Ablater].
func (e *ModuleEngine) Without(p store.Pipeline, pass string) config.Pipeline {
	return e.group.Without(p, pass)
}

func (e *ModuleEngine) request(m protocol.Module, runs int, path string) protocol.Request {
	return protocol.Request{Op: protocol.OpOptimise, Module: m, Pairs: []protocol.Pair{{Pipeline: e.index}}, Runs: runs, Path: path}
}

// stopping returns a compiler that makes only so many runs of passes, or all for 0.
func (e *ModuleEngine) stopping(runs int) whole.Compile {
	return func(ctx context.Context, job engine.Job, m *engine.Module, read func(path string) error) (whole.Outcome, error) {
		folder, err := scratch.New()
		if err != nil {
			return whole.Outcome{}, err
		}
		defer folder.Remove()
		request := e.request(m.File, runs, folder.Path("out.ll"))
		outcome, _, err := e.optimise(ctx, job, request)
		if err == nil && outcome.Status == store.OK {
			err = read(request.Path)
		}
		if _, invalid := errors.AsType[*output.InvalidError](err); invalid {
			outcome, err = whole.Outcome{Status: store.Invalid, Message: folder.Hide(err.Error())}, nil
		}
		if err != nil || outcome.Status == store.OK {
			return outcome, err
		}
		return e.diagnose(ctx, job, request, outcome)
	}
}

// diagnose looks for a pass that broke the IR, of which the one that failed may be the victim.
func (e *ModuleEngine) diagnose(ctx context.Context, job engine.Job, request protocol.Request, failed whole.Outcome) (whole.Outcome, error) {
	request.Path, request.Verify = "", true
	if failed.Pass != "" {
		if request.Runs = failed.Runs - 1; request.Runs < 1 {
			return failed, nil
		}
	}
	found, _, err := e.optimise(ctx, job, request)
	if found.Status == store.Invalid {
		return found, err
	}
	return failed, err
}

// optimise sends a request, and takes the death of a worker among the passes for their failure.
func (e *ModuleEngine) optimise(ctx context.Context, job engine.Job, request protocol.Request) (whole.Outcome, protocol.Reply, error) {
	reply, err := e.group.workers.Slot(job.Number).Call(ctx, request)
	if death, died := errors.AsType[*client.Death](err); died && death.Phase != protocol.PhaseOther {
		reply, err = protocol.Reply{Failure: death.Failure(), Place: protocol.Place{Function: death.Pair.Function}, Runs: death.Runs}, nil
		if death.Phase == protocol.PhaseInspect {
			reply.Failure.Pass = ""
		}
	}
	switch {
	case err != nil:
		return whole.Outcome{}, reply, err
	case reply.Failure != nil:
		outcome, err := e.failure(ctx, job, request.Module, reply)
		return outcome, reply, err
	case len(reply.Outputs) != 1 || len(reply.Outputs[0].Results) != 1 || len(reply.Outputs[0].Steps) != len(e.steps()):
		return whole.Outcome{}, reply, client.ErrBadReply
	}
	out := reply.Outputs[0]
	outcome := whole.Outcome{Status: store.OK, Runs: reply.Runs, Costs: metric.Values{metric.CompileTime: out.Results[0].CompileNS}, Executed: out.Executed}
	outcome.Passes, outcome.Rewrites = passTotals(e.steps(), out)
	return outcome, reply, nil
}

func (e *ModuleEngine) steps() []string { return e.group.described[e.index].Steps }

func (e *ModuleEngine) failure(ctx context.Context, job engine.Job, m protocol.Module, reply protocol.Reply) (whole.Outcome, error) {
	f := reply.Failure
	outcome := whole.Outcome{Status: store.Status(f.Status), Pass: f.Pass, Message: f.Message, Runs: reply.Runs}
	names, err := e.Names(ctx, job, m)
	if function := reply.Place.Function; 0 <= function && function < len(names) && f.Pass != "" {
		outcome.Function = names[function]
	}
	if f.Pass != "" {
		outcome.Message = strings.TrimSpace(fmt.Sprintf("in %s: %s", f.Pass, f.Message))
	}
	return outcome, err
}

// Emit makes it an [engine.Emitter].
func (e *ModuleEngine) Emit(ctx context.Context, job engine.Job, _ string, m *engine.Module, stem string) (string, error) {
	outcome, _, err := e.optimise(ctx, job, e.request(m.File, 0, stem+".ll"))
	if err == nil && outcome.Status != store.OK {
		err = fmt.Errorf("%w: %s", engine.ErrFailed, outcome.Message)
	}
	return stem + ".ll", err
}
