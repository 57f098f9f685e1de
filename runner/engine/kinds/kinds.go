// Package kinds is the table of engines. To add a kind of compiler, add its package and its row.
package kinds

import (
	"context"
	"slices"

	"github.com/optbench/optbench/runner/config"
	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/engine/builtin"
	"github.com/optbench/optbench/runner/engine/command"
	"github.com/optbench/optbench/runner/engine/opt"
	"github.com/optbench/optbench/store"
)

// table gives each pipeline to the first kind that takes it.
var table = []engine.Kind{
	builtin.Kind,
	opt.Kind,
	opt.WrapperKind,
	command.Kind,
}

// Engines returns engines that run each pipeline of a config exactly once. None is started.
func Engines(cfg *config.Config) (engines []engine.Engine) {
	positions := make([][]int, len(table))
	for position, p := range cfg.Pipelines {
		row := slices.IndexFunc(table, func(kind engine.Kind) bool { return kind.Takes(p) })
		positions[row] = append(positions[row], position)
	}
	for row, kind := range table {
		if len(positions[row]) > 0 {
			engines = append(engines, kind.New(cfg, positions[row])...)
		}
	}
	return engines
}

// Start returns started engines that run each pipeline of a config exactly once, and what they say of those. They must be stopped, even after an error.
func Start(ctx context.Context, cfg *config.Config, host *engine.Host) (engines []engine.Engine, pipelines []store.Pipeline, err error) {
	for _, e := range Engines(cfg) {
		described, err := e.Start(ctx, host)
		if err != nil {
			return append(engines, e), nil, err
		}
		pipelines = append(pipelines, described...)
		if delegator, delegates := e.(engine.Delegator); delegates {
			engines = append(engines, delegator.Delegates()...)
		} else {
			engines = append(engines, e)
		}
	}
	return engines, pipelines, nil
}

// Commands returns all that the engines of a config run.
func Commands(cfg *config.Config) (commands []engine.Command) {
	for _, e := range Engines(cfg) {
		commands = append(commands, e.Commands()...)
	}
	return commands
}

// With returns the names of the pipelines whose engines have an ability, in the config's order.
func With[Ability any](cfg *config.Config) (names []string) {
	able := map[string]bool{}
	for _, e := range Engines(cfg) {
		_, has := e.(Ability)
		for _, name := range e.Pipelines() {
			able[name] = has
		}
	}
	for _, p := range cfg.Pipelines {
		if able[p.Name] {
			names = append(names, p.Name)
		}
	}
	return names
}

// CanTrace reports whether any pipeline of a config can be traced on demand, in the checkout at root.
func CanTrace(cfg *config.Config, root string) bool {
	return slices.ContainsFunc(Engines(cfg), func(e engine.Engine) bool {
		tracer, able := e.(engine.Tracer)
		return able && tracer.CanTrace(root)
	})
}
