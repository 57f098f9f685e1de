package output

import (
	"context"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/runner/config"
	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/internal/client"
	"github.com/optbench/optbench/runner/internal/protocol"
	"github.com/optbench/optbench/store"
)

// A Sizer takes IR to machine code.
type Sizer interface {
	// Size gives each of a module's results its code bytes, or the reason for none. It adds to
	// a batch, which has the result of that module as a whole, what belongs to none of them.
	Size(ctx context.Context, from Source, results []*store.Result, rest *store.Batch) error

	// WriteObject writes one that can be linked into a position-independent program. It may write other files beside it.
	WriteObject(ctx context.Context, from Source, path string) error
}

// A Source is a module of IR, as a worker has it.
type Source struct {
	Worker *client.Slot
	File   protocol.Module

	// Pairs, if set, are the functions to size, and the pipelines to run on them first.
	// Otherwise the results are those of all the module's functions, as they are.
	Pairs []protocol.Pair
}

// NewSizer returns the config's code generator, or nil if it has none.
func NewSizer(cfg *config.Config, host *engine.Host) (Sizer, error) {
	switch {
	case len(cfg.Codegen.LLC) > 0:
		return llc{cfg, host}, host.CheckProgram(cfg, "codegen.llc", cfg.Codegen.LLC)
	case cfg.Codegen.None():
		return nil, nil
	}
	return generator{host}, nil
}

// SizerCommands returns what the config's code generator runs, beside the worker that has the IR.
func SizerCommands(cfg *config.Config) []engine.Command {
	if len(cfg.Codegen.LLC) == 0 {
		return nil
	}
	return []engine.Command{{Words: cfg.Codegen.LLC}, inspector}
}

// generator is the built-in one. A worker that runs passes calls it as it measures, so it is given no pairs.
type generator struct{ host *engine.Host }

func (g generator) Size(ctx context.Context, from Source, results []*store.Result, _ *store.Batch) error {
	sizes := make([]int, len(results))
	for i, r := range results {
		sizes[i] = int(r.Values[metric.Instructions])
	}
	for _, batch := range client.Batches(from.File, sizes, client.BatchInstructions) {
		err := from.Worker.Measure(ctx, batch, WarnOfLoss(g.host), func(reply protocol.Reply) error {
			sized := reply.Outputs[0].Results
			for i, function := range batch.Functions {
				if sized[i].Failure != nil { // through no fault of whatever made the IR
					sized[i] = protocol.Result{NoCode: "the built-in code generator failed"}
				}
				setCode(results[function], &sized[i])
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (generator) WriteObject(ctx context.Context, from Source, path string) error {
	lowered := protocol.Module{Path: path + ".lowered", Name: from.File.Name}
	_, err := from.Worker.Call(ctx, protocol.Request{Op: protocol.OpEmit, Module: from.File, Pairs: from.Pairs, Path: lowered.Path})
	if err == nil {
		_, err = from.Worker.Call(ctx, protocol.Request{Op: protocol.OpObject, Module: lowered, Path: path})
	}
	return err
}

// WarnOfLoss returns a listener for [client.Slot.Measure].
func WarnOfLoss(host *engine.Host) func(error) {
	return func(err error) { host.Log.Warnf("replacing a worker that was lost outside any pass: %v", err) }
}
