package runner

import (
	"context"
	"fmt"
	"os"
	"slices"
	"sync/atomic"

	"github.com/optbench/optbench/internal/git"
	"github.com/optbench/optbench/runner/config"
	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/engine/kinds"
	"github.com/optbench/optbench/runner/internal/protocol"
)

// A Function is a function of a workload.
type Function struct {
	Workload, Module, Symbol string

	module *engine.Module
	index  int
}

// An Explanation is one function on its way through a pipeline.
type Explanation struct {
	Function
	Pipeline string
	engine.Explanation
}

// choosePipeline returns the named one of the pipelines whose engines go pass by pass. The default is the last.
func choosePipeline(cfg *config.Config, able []string, name string) (string, error) {
	switch {
	case len(able) == 0:
		return "", fmt.Errorf("%s has no `passes` pipeline, and the passes of a command cannot be run one by one", cfg.Path)
	case name == "":
		return able[len(able)-1], nil
	case !slices.Contains(able, name):
		return "", fmt.Errorf("%s has no `passes` pipeline named %q; it has %q", cfg.Path, name, able)
	}
	return name, nil
}

// explainable returns the named pipeline, or else the last that has built-in passes, or else the last that can be traced.
func explainable(ctx context.Context, cfg *config.Config, name string) (string, error) {
	able := kinds.With[engine.Explainer](cfg)
	if name != "" && slices.Contains(able, name) {
		return name, nil
	}
	root, err := os.Getwd()
	if err != nil {
		return "", err
	}
	if repo, err := git.Open(ctx, root); err == nil {
		root = repo.Root
	}
	var builtin, traced []string
	for _, p := range cfg.Pipelines {
		only := *cfg
		only.Pipelines = []config.Pipeline{p}
		if len(kinds.With[engine.Ablater](&only)) > 0 {
			builtin = append(builtin, p.Name)
		} else if kinds.CanTrace(&only, root) {
			traced = append(traced, p.Name)
		}
	}
	able = slices.Concat(traced, builtin)
	switch {
	case len(able) == 0:
		return "", fmt.Errorf("%s has no `passes` pipeline and none that runs opt, and the passes of another command cannot be run one by one", cfg.Path)
	case name != "":
		return "", fmt.Errorf("%s has no pipeline of `passes` or opt named %q; it has %q", cfg.Path, name, able)
	}
	return able[len(able)-1], nil
}

// CanExplain reports whether [Explain] can follow a function through a pipeline.
func CanExplain(ctx context.Context, cfg *config.Config, pipeline string) bool {
	only := *cfg
	only.Pipelines = slices.DeleteFunc(slices.Clone(cfg.Pipelines), func(p config.Pipeline) bool { return p.Name != pipeline })
	_, err := explainable(ctx, &only, "")
	return err == nil
}

// Explain follows the function that choose picks through a pipeline, which may be "". It stores nothing.
func Explain(ctx context.Context, cfg *config.Config, options Options, pipeline string, choose func([]Function) (Function, error)) (Explanation, error) {
	pipeline, err := explainable(ctx, cfg, pipeline)
	if err != nil {
		return Explanation{}, err
	}
	s := newSession(cfg, options)
	s.narrowTo(pipeline)
	defer s.stop()
	if err := s.start(ctx); err != nil {
		return Explanation{}, err
	}
	functions, err := s.functions(ctx)
	if err != nil {
		return Explanation{}, err
	}
	f, err := choose(functions)
	if err != nil {
		return Explanation{}, err
	}
	explainer, _ := s.Engine(pipeline).(engine.Explainer) // it was chosen for that
	found, err := explainer.Explain(ctx, pipeline, f.module, f.index)
	return Explanation{f, pipeline, found}, err
}

func (s *Session) functions(ctx context.Context) ([]Function, error) {
	if err := s.resolve(ctx); err != nil {
		return nil, err
	}
	modules := s.Modules()
	functions := make([][]Function, len(modules))
	var next atomic.Int64
	err := s.onEveryJob(ctx, func(ctx context.Context, job int) error {
		for {
			i := int(next.Add(1)) - 1
			if i >= len(modules) {
				return nil
			}
			m := modules[i]
			reply, err := s.readers().Slot(job).Call(ctx, protocol.Request{Op: protocol.OpNames, Module: m.File})
			if err != nil {
				return err
			}
			for index, in := range reply.Inputs {
				functions[i] = append(functions[i], Function{m.Workload, m.Name, string(in.Name), m, index})
			}
		}
	})
	return slices.Concat(functions...), err
}
