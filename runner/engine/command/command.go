// Package command is the engine of `command` pipelines: any program that takes one whole module at a time.
package command

import (
	"context"
	"fmt"
	"strings"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/runner/config"
	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/engine/whole"
	"github.com/optbench/optbench/runner/internal/output"
	"github.com/optbench/optbench/runner/internal/scratch"
	"github.com/optbench/optbench/store"
)

// Kind has an engine for each such pipeline.
var Kind = engine.Kind{
	Takes: func(p config.Pipeline) bool { return len(p.Command) > 0 },
	New: func(cfg *config.Config, positions []int) (engines []engine.Engine) {
		for _, position := range positions {
			engines = append(engines, New(cfg, position))
		}
		return engines
	},
}

// An Engine runs one command.
type Engine struct {
	whole.Pipeline
	position int
	format   output.Format
}

// New returns the engine of the pipeline at a position of the config.
func New(cfg *config.Config, position int) *Engine {
	e := &Engine{position: position, format: output.Formats[cfg.Pipelines[position].Output]}
	e.Config, e.Written, e.Compile = cfg, cfg.Pipelines[position], e.compile
	return e
}

// Commands is part of [engine.Engine].
func (e *Engine) Commands() []engine.Command {
	return append(e.format.Commands(e.Config, e.Written), engine.Command{Words: e.Written.Command})
}

// Start is part of [engine.Engine].
func (e *Engine) Start(_ context.Context, host *engine.Host) ([]store.Pipeline, error) {
	if err := host.CheckProgram(e.Config, fmt.Sprintf("pipelines[%d].command", e.position), e.Written.Command); err != nil {
		return nil, err
	}
	described := store.Pipeline{
		Name: e.Written.Name, Kind: "command", Scope: store.ModuleScope, Definition: config.Quote(e.Written.Command), Foreign: e.format.Foreign,
	}
	if described.Foreign {
		described.Definition += " → " + strings.TrimSpace(string(e.Written.Output)+" "+config.Quote(e.Written.Assemble))
	}
	reader, err := e.format.Open(e.Config, e.position, host)
	e.Host, e.Reader, e.Readers = host, reader, e.format.Commands(e.Config, e.Written)
	e.Compilers = e.Commands()
	e.Inspector = output.IR{Workers: host.Inspectors, Exports: e.Written.Exports}
	return []store.Pipeline{described}, err
}

// Stop is part of [engine.Engine]. No process outlasts its module.
func (e *Engine) Stop() {}

// costs returns what the meters round a command read.
func costs(ended scratch.Result) metric.Values {
	return metric.Values{metric.CompileTime: ended.CPUNS, metric.PeakMemory: ended.PeakBytes}
}
