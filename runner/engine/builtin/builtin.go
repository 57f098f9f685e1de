// Package builtin is the engine of `passes` pipelines, which run in worker processes.
package builtin

import (
	"context"
	"fmt"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/optbench/optbench/internal/conditions"
	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/runner/config"
	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/internal/client"
	"github.com/optbench/optbench/runner/internal/output"
	"github.com/optbench/optbench/runner/internal/protocol"
	"github.com/optbench/optbench/store"
)

// Kind has one engine run all such pipelines that have the same workloads, so that each function is read once.
var Kind = engine.Kind{
	Takes: func(p config.Pipeline) bool { return len(p.Passes) > 0 },
	New: func(cfg *config.Config, positions []int) (engines []engine.Engine) {
		byWorkloads := map[string]*Engine{}
		for _, position := range positions {
			workloads := fmt.Sprintf("%q", cfg.Omitted(cfg.Pipelines[position]))
			if byWorkloads[workloads] == nil {
				byWorkloads[workloads] = &Engine{config: cfg}
				engines = append(engines, byWorkloads[workloads])
			}
			byWorkloads[workloads].positions = append(byWorkloads[workloads].positions, position)
		}
		return engines
	},
}

// An Engine runs `passes` pipelines, a batch of functions at a time. It leaves those that need whole modules to a [ModuleEngine] each.
type Engine struct {
	config    *config.Config
	positions []int // in the config, like [protocol.Setup.Pipelines]

	wholeModules bool // its workers take those, for the module engines
	delegates    []engine.Engine

	host      *engine.Host
	workers   *client.Pool
	sizer     output.Sizer // nil if the workers make the code themselves, or nothing does
	described []store.Pipeline
	counted   []metric.Key
	checker   int // the version of the workers' checker
	unstable  sync.Once
}

// Pipelines is part of [engine.Engine].
func (e *Engine) Pipelines() (names []string) {
	for _, position := range e.positions {
		names = append(names, e.config.Pipelines[position].Name)
	}
	return names
}

// Commands is part of [engine.Engine].
func (e *Engine) Commands() []engine.Command {
	worker := engine.Command{Words: e.config.Worker}
	if len(worker.Words) == 0 {
		worker.Own = conditions.OwnWorker
	}
	return append(output.SizerCommands(e.config), worker)
}

// Start asks a worker what the pipelines mean, since only it knows which passes it has.
func (e *Engine) Start(ctx context.Context, host *engine.Host) (_ []store.Pipeline, err error) {
	e.host, e.workers = host, e.newPool(host)
	worker, err := e.workers.Slot(0).Worker(ctx)
	if err != nil && len(e.config.Worker) > 0 {
		return nil, e.config.Blame("worker", err)
	} else if err != nil {
		return nil, err
	}
	e.counted, e.checker = worker.Hello.Counted(), worker.Hello.Checker

	for i, position := range e.positions {
		written, parsed := e.config.Pipelines[position], worker.Pipelines[i]
		if parsed.Error != "" {
			key := fmt.Sprintf("pipelines[%d].passes[%d]", position, elementAt(written.Passes, parsed.Column))
			return nil, e.config.Blame(key, fmt.Errorf("pipeline %q: %s", written.Name, parsed.Error))
		}
		described := store.Pipeline{Name: written.Name, Kind: "passes", Scope: store.FunctionScope, Definition: parsed.Definition, Steps: parsed.Steps}
		if parsed.NeedsModule || host.WholeModules {
			described.Scope = store.ModuleScope
		}
		e.described = append(e.described, described)
	}
	if len(e.config.Codegen.LLC) > 0 {
		e.sizer, err = output.NewSizer(e.config, host)
	}
	if err == nil {
		err = e.delegate()
	}
	return e.described, err
}

// Delegates makes it an [engine.Delegator].
func (e *Engine) Delegates() []engine.Engine { return e.delegates }

func (e *Engine) delegate() (err error) {
	functions, modules := e.part(store.FunctionScope), e.part(store.ModuleScope)
	if len(modules.positions) == 0 {
		e.delegates = []engine.Engine{e}
		return nil
	}
	e.Stop()
	if e.delegates, err = newModuleEngines(modules); len(functions.positions) > 0 {
		e.delegates = append(e.delegates, functions)
	}
	return err
}

// part returns a started engine's like for its pipelines of one scope. It has no worker yet.
func (e *Engine) part(scope store.Scope) *Engine {
	part := &Engine{config: e.config, host: e.host, sizer: e.sizer, counted: e.counted, checker: e.checker, wholeModules: scope == store.ModuleScope}
	var texts []string
	for i, described := range e.described {
		if described.Scope == scope {
			part.positions, part.described = append(part.positions, e.positions[i]), append(part.described, described)
			texts = append(texts, e.config.Pipelines[e.positions[i]].Text())
		}
	}
	part.workers = e.workers.With(func(o *client.Options) { o.Setup.Pipelines, o.Setup.WholeModules = texts, part.wholeModules })
	return part
}

func (e *Engine) newPool(host *engine.Host) *client.Pool {
	program := host.Expand(e.config.Worker)
	if len(program) == 0 {
		program = []string{host.Worker}
	}
	setup := protocol.Setup{Codegen: e.config.Codegen.Name(), Optnone: e.config.Optnone == config.OptimizeOptnone}
	if host.Counter.ByHardware() {
		setup.Counter = protocol.Hardware
	}
	for _, position := range e.positions {
		setup.Pipelines = append(setup.Pipelines, e.config.Pipelines[position].Text())
	}
	return client.NewPool(client.Options{
		Command: append(program, "worker"), Dir: host.Root, Env: host.Env,
		Setup: setup, Timeout: time.Duration(e.config.Timeout), Output: host.Log.Output,
	})
}

// elementAt returns which of the elements, joined by commas, holds a column.
func elementAt(elements []string, column int) int {
	for i, element := range elements {
		column -= utf8.RuneCountInString(element) + 1
		if column <= 0 {
			return i
		}
	}
	return len(elements) - 1
}

// Workers makes it an [engine.Reader].
func (e *Engine) Workers() *client.Pool { return e.workers }

// Stop is part of [engine.Engine].
func (e *Engine) Stop() {
	if e.workers != nil {
		e.workers.Stop()
	}
}

// Units has one for each batch, and one for the module's data. A sizer takes whole modules, so with one a module is one unit.
func (e *Engine) Units(m *engine.Module, instructions int) (units []engine.Unit) {
	pipelines := len(e.positions)
	if m.IsEmpty() {
		return nil
	}
	if e.sizer != nil {
		return []engine.Unit{{
			Weight: pipelines * m.Instructions(), Results: pipelines * len(m.Survey.Instructions),
			Run: func(ctx context.Context, job engine.Job) ([]store.Batch, error) { return e.measureAndSize(ctx, job, m) },
		}}
	}
	for _, b := range client.Batches(m.File, m.Survey.Instructions, instructions) {
		units = append(units, engine.Unit{
			Weight: pipelines * b.Instructions, Results: pipelines * len(b.Functions),
			Run: func(ctx context.Context, job engine.Job) ([]store.Batch, error) { return e.measure(ctx, job, m, b) },
		})
	}
	return append(units, engine.Unit{Run: func(context.Context, engine.Job) ([]store.Batch, error) { return e.wholeModule(m), nil }})
}

// wholeModule returns a batch for each pipeline with the module's own data. What passes add is counted with each function.
func (e *Engine) wholeModule(m *engine.Module) (batches []store.Batch) {
	for _, p := range e.described {
		whole := output.NewIRModule(m, m.Survey.DataBytes)
		batches = append(batches, store.Batch{Workload: m.Workload, Pipeline: p.Name, Modules: []store.ModuleResult{whole}})
	}
	return batches
}

func (e *Engine) measureAndSize(ctx context.Context, job engine.Job, m *engine.Module) (all []store.Batch, err error) {
	results := make([][]*store.Result, len(e.described)) // by pipeline and function
	for _, b := range client.Batches(m.File, m.Survey.Instructions, client.BatchInstructions) {
		batches, err := e.measure(ctx, job, m, b)
		if err != nil {
			return nil, err
		}
		for pipeline, records := range batches {
			results[pipeline] = append(results[pipeline], output.Pointers(records.Results)...)
		}
		all = append(all, batches...)
	}
	rest := e.wholeModule(m)
	for pipeline := range results {
		source := output.Source{Worker: e.workers.Slot(job.Number), File: m.File}
		var optimised []*store.Result
		for function, r := range results[pipeline] {
			if r.OutputHash != 0 {
				source.Pairs = append(source.Pairs, protocol.Pair{Function: function, Pipeline: pipeline})
				optimised = append(optimised, r)
			}
		}
		if len(optimised) == 0 && len(results[pipeline]) > 0 {
			continue // with no pairs, the input would be sized
		}
		if err := e.sizer.Size(ctx, source, optimised, &rest[pipeline]); err != nil {
			return nil, err
		}
	}
	return append(all, rest...), nil
}
