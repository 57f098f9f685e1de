// Package whole is what the engines share that compile a whole module into a file:
// commands, and built-in passes that see more than one function. It is no engine by itself.
package whole

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/optbench/optbench/internal/conditions"
	"github.com/optbench/optbench/internal/counter"
	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/runner/config"
	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/internal/optlog"
	"github.com/optbench/optbench/runner/internal/output"
	"github.com/optbench/optbench/store"
)

// Compile runs a compiler on a module, and has read look at the output if there is one. An
// [*output.InvalidError] from that is the compiler's failure. An error from Compile is no fault of the compiler.
type Compile func(ctx context.Context, job engine.Job, m *engine.Module, read func(path string) error) (Outcome, error)

// An Outcome is how a compiler fared on a module.
type Outcome struct {
	Status store.Status

	// Of a failure.
	Message        string
	Pass, Function string // where they are known
	Runs           int    // of passes, up to and with that one

	// Of a success.
	Costs    metric.Values
	Executed *int64 // by the hardware's count
	Passes   []store.PassTotal
	Rewrites []store.RewriteTotal
}

// A Pipeline turns what a compiler writes into results.
type Pipeline struct {
	Config  *config.Config
	Written config.Pipeline
	Compile Compile

	// Set once the engine has started.
	Host      *engine.Host
	Reader    output.Reader
	Inspector output.IR        // for checks outside a run
	Readers   []engine.Command // all that reading an output runs
	Compilers []engine.Command // and all that making one does

	// Follow, if set, may add to the results of a module before they are stored, unless a stored run has had the same output.
	Follow func(ctx context.Context, job engine.Job, m *engine.Module, records *store.Batch) error

	told       sync.Once
	blamed     atomic.Int64 // miscompiles so far
	digested   sync.Once
	digest     conditions.Digest // of the readers
	identified sync.Once
	compiler   conditions.Digest
}

// Pipelines is part of [engine.Engine].
func (p *Pipeline) Pipelines() []string { return []string{p.Written.Name} }

// Roughly what such a compiler weighs against passes on single functions. They only make shards more even.
const (
	weightFactor = 8
	startWeight  = 5000
)

// Units is part of [engine.Engine]. It has one for the module.
func (p *Pipeline) Units(m *engine.Module, _ int) []engine.Unit {
	if m.IsEmpty() {
		return nil
	}
	run := func(ctx context.Context, job engine.Job) ([]store.Batch, error) {
		records, err := p.measure(ctx, job, m)
		if err != nil {
			return nil, fmt.Errorf("pipeline %s on %s: %w", p.Written.Name, m.Name, err)
		}
		records.Workload, records.Pipeline = m.Workload, p.Written.Name
		return []store.Batch{records}, nil
	}
	return []engine.Unit{{Weight: startWeight + weightFactor*m.Weight(), Results: max(len(m.Survey.Instructions), 1), Run: run}}
}

func (p *Pipeline) measure(ctx context.Context, job engine.Job, m *engine.Module) (records store.Batch, err error) {
	known := false
	outcome, err := p.Compile(ctx, job, m, func(path string) (err error) {
		records, known, err = p.read(ctx, job, m, path)
		return err
	})
	if err != nil {
		return store.Batch{}, err
	}
	if outcome.Status == store.OK {
		p.addCosts(&records, m, outcome)
	} else {
		records, err = p.failed(ctx, job, m, outcome)
	}
	if err == nil && !known && job.Stored() && p.Follow != nil {
		err = p.Follow(ctx, job, m, &records)
	}
	return records, err
}

func (p *Pipeline) addCosts(records *store.Batch, m *engine.Module, outcome Outcome) {
	maps.Copy(records.Modules[0].Values, outcome.Costs)
	records.Passes, records.Rewrites = outcome.Passes, outcome.Rewrites
	if p.Host.Counter.ByHardware() {
		records.Counts = []store.Count{p.Host.NewCount(m, m.Weight(), outcome.Executed, counter.ErrShared)}
	}
}

// failed records one failure against every function of a module, which keeps the whole message.
// If it is known which function the compiler was on, only that one gets the pass.
func (p *Pipeline) failed(ctx context.Context, job engine.Job, m *engine.Module, outcome Outcome) (store.Batch, error) {
	const longestCause = 400
	cause := optlog.Cause(outcome.Message)
	cause = strings.ToValidUTF8(cause[:min(len(cause), longestCause)], "")
	p.tell(m, outcome, cause)

	results, err := p.Reader.Failed(ctx, job, m)
	placed := slices.ContainsFunc(results, func(r store.Result) bool { return r.Function == outcome.Function })
	for i := range results {
		r := &results[i]
		r.Status, r.Pass, r.Message = outcome.Status, outcome.Pass, cause
		if placed && r.Function != outcome.Function {
			r.Pass, r.Message = "", fmt.Sprintf("its module failed on @%s: %s", outcome.Function, cause)
		}
	}
	module := output.NewModule(m)
	module.Message = outcome.Message
	return store.Batch{Results: results, Modules: []store.ModuleResult{module}}, err
}

// tell shows the whole message only once, since other modules are likely to fail alike.
func (p *Pipeline) tell(m *engine.Module, outcome Outcome, cause string) {
	p.told.Do(func() { cause = outcome.Message })
	p.Host.Log.Failuref("pipeline %s failed on %s: %s", p.Written.Name, m.Name, cause)
}
