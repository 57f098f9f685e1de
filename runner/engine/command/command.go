// Package command is the engine of `command` pipelines: any program that takes one whole module at a time.
package command

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/optbench/optbench/internal/conditions"
	"github.com/optbench/optbench/internal/counter"
	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/runner/config"
	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/internal/optlog"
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
	config   *config.Config
	position int
	pipeline config.Pipeline
	format   output.Format

	host   *engine.Host
	reader output.Reader
	told   sync.Once

	digested sync.Once
	readers  conditions.Digest // of the programs that read the output

	// Follow, if set, may add to the results of a module before they are stored, unless a stored run has had the same output.
	Follow func(ctx context.Context, job engine.Job, m *engine.Module, records *store.Batch) error
}

// New returns the engine of the pipeline at a position of the config.
func New(cfg *config.Config, position int) *Engine {
	p := cfg.Pipelines[position]
	return &Engine{config: cfg, position: position, pipeline: p, format: output.Formats[p.Output]}
}

// Pipelines is part of [engine.Engine].
func (e *Engine) Pipelines() []string { return []string{e.pipeline.Name} }

// Commands is part of [engine.Engine].
func (e *Engine) Commands() []engine.Command {
	return append(e.format.Commands(e.config, e.pipeline), engine.Command{Words: e.pipeline.Command})
}

// Start is part of [engine.Engine].
func (e *Engine) Start(_ context.Context, host *engine.Host) ([]store.Pipeline, error) {
	if err := host.CheckProgram(e.config, fmt.Sprintf("pipelines[%d].command", e.position), e.pipeline.Command); err != nil {
		return nil, err
	}
	described := store.Pipeline{
		Name: e.pipeline.Name, Kind: "command", Scope: store.ModuleScope, Definition: config.Quote(e.pipeline.Command), Foreign: e.format.Foreign,
	}
	if described.Foreign {
		described.Definition += " → " + strings.TrimSpace(string(e.pipeline.Output)+" "+config.Quote(e.pipeline.Assemble))
	}
	reader, err := e.format.Open(e.config, e.position, host)
	e.host, e.reader = host, reader
	return []store.Pipeline{described}, err
}

// Stop is part of [engine.Engine]. No process outlasts its module.
func (e *Engine) Stop() {}

// Roughly what a command weighs against built-in passes. They only make shards more even.
const (
	weightFactor = 8
	startWeight  = 5000
)

// Units has one for the module.
func (e *Engine) Units(m *engine.Module, _ int) []engine.Unit {
	if m.IsEmpty() {
		return nil
	}
	run := func(ctx context.Context, job engine.Job) ([]store.Batch, error) {
		records, err := e.measure(ctx, job, m)
		if err != nil {
			return nil, fmt.Errorf("pipeline %s on %s: %w", e.pipeline.Name, m.Name, err)
		}
		records.Workload, records.Pipeline = m.Workload, e.pipeline.Name
		return []store.Batch{records}, nil
	}
	return []engine.Unit{{Weight: startWeight + weightFactor*m.Weight(), Results: max(len(m.Survey.Instructions), 1), Run: run}}
}

func (e *Engine) measure(ctx context.Context, job engine.Job, m *engine.Module) (records store.Batch, err error) {
	known := false
	outcome, err := e.compile(ctx, m, func(path string) (err error) {
		records, known, err = e.read(ctx, job, m, path)
		return err
	})
	if err != nil {
		return store.Batch{}, err
	}
	if outcome.status == store.OK {
		e.addCosts(&records, m, outcome.Result)
	} else {
		records, err = e.failed(ctx, job, m, outcome)
	}
	if err == nil && !known && job.Cache != nil && e.Follow != nil {
		err = e.Follow(ctx, job, m, &records)
	}
	return records, err
}

func (e *Engine) addCosts(records *store.Batch, m *engine.Module, ended scratch.Result) {
	maps.Copy(records.Modules[0].Values, costs(ended))
	if e.host.Counter.ByHardware() {
		records.Counts = []store.Count{e.host.NewCount(m, m.Weight(), ended.Executed, counter.ErrShared)}
	}
}

// costs returns what the meters round a command read.
func costs(ended scratch.Result) metric.Values {
	return metric.Values{metric.CompileTime: ended.CPUNS, metric.PeakMemory: ended.PeakBytes}
}

// failed records one failure against every function of a module, which keeps the whole message.
// If LLVM says which function it was on, only that one gets the pass.
func (e *Engine) failed(ctx context.Context, job engine.Job, m *engine.Module, outcome outcome) (store.Batch, error) {
	const longestCause = 400
	message := outcome.Message()
	cause := optlog.Cause(message)
	cause = strings.ToValidUTF8(cause[:min(len(cause), longestCause)], "")
	e.tell(m, message, cause)

	results, err := e.reader.Failed(ctx, job, m)
	pass, culprit := optlog.Crashed(outcome.Output)
	placed := slices.ContainsFunc(results, func(r store.Result) bool { return r.Function == culprit })
	for i := range results {
		r := &results[i]
		r.Status, r.Pass, r.Message = outcome.status, pass, cause
		if placed && r.Function != culprit {
			r.Pass, r.Message = "", fmt.Sprintf("its module failed on @%s: %s", culprit, cause)
		}
	}
	whole := output.NewModule(m)
	whole.Message = message
	return store.Batch{Results: results, Modules: []store.ModuleResult{whole}}, err
}

// tell shows all that the command printed only once, since other modules are likely to fail alike.
func (e *Engine) tell(m *engine.Module, message, cause string) {
	e.told.Do(func() { cause = message })
	e.host.Log.Failuref("pipeline %s failed on %s: %s", e.pipeline.Name, m.Name, cause)
}
