package output

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/internal/client"
	"github.com/optbench/optbench/runner/internal/protocol"
	"github.com/optbench/optbench/store"
)

// IR is the [Reader] of LLVM IR. The inspectors count, size, print and check it.
type IR struct {
	Workers *client.Pool // the inspectors
	Sizer   Sizer        // nil for no code
	Check   bool
	Exports []string // see [protocol.Comparison]
}

// contents are the functions of a module, as they are.
type contents struct {
	file      protocol.Module
	digest    protocol.Hash // of all but its path
	dataBytes *int64
	functions []protocol.Input
	counts    []protocol.Result // like functions
}

func list(ctx context.Context, inspector *client.Slot, file protocol.Module) (contents, error) {
	reply, err := inspector.Call(ctx, protocol.Request{Op: protocol.OpList, Module: file})
	if err != nil {
		return contents{}, err
	}
	if len(reply.Outputs) != 1 || len(reply.Outputs[0].Results) != len(reply.Inputs) {
		return contents{}, client.ErrBadReply
	}
	return contents{file, reply.Survey.Content, reply.Survey.DataBytes, reply.Inputs, reply.Outputs[0].Results}, nil
}

// An inspection is a module, and what a command made of it.
type inspection struct {
	inspector     *client.Slot
	input, output contents
}

func (r IR) inspect(ctx context.Context, job engine.Job, m *engine.Module, path string) (n inspection, err error) {
	n.inspector = r.Workers.Slot(job.Number)
	if m.Source == nil {
		if n.input, err = list(ctx, n.inspector, m.File); err != nil {
			return n, err
		}
	}
	// Nothing at all is a valid module, and would look like a perfect optimiser.
	if info, err := os.Stat(path); err != nil || info.Size() == 0 || !info.Mode().IsRegular() {
		return n, errNoOutput
	}
	n.output, err = list(ctx, n.inspector, protocol.Module{Path: path, Name: filepath.Base(path)})
	if err != nil && ctx.Err() == nil {
		err = &InvalidError{err}
	}
	return n, err
}

// Failed is part of [Reader].
func (r IR) Failed(ctx context.Context, job engine.Job, m *engine.Module) (results []store.Result, err error) {
	if len(m.Survey.Instructions) == 0 {
		return unknownFunctions(m), nil
	}
	input, err := list(ctx, r.Workers.Slot(job.Number), m.File)
	for _, in := range input.functions {
		results = append(results, withoutOutput(m.Name, in))
	}
	return results, err
}

func withoutOutput(module string, in protocol.Input) store.Result {
	return store.Result{Module: module, Function: string(in.Name), InputHash: uint64(in.Hash), InstructionsBefore: in.Instructions}
}

// Read is part of [Reader].
func (r IR) Read(ctx context.Context, job engine.Job, m *engine.Module, path string) (b store.Batch, err error) {
	n, err := r.inspect(ctx, job, m, path)
	if err != nil {
		return b, err
	}
	results := n.results(m.Name)
	defined := Pointers(results[:len(n.output.functions)])
	b.Modules = []store.ModuleResult{NewIRModule(m, n.output.dataBytes)}
	b.Modules[0].Empty = len(defined) == 0
	if r.Sizer != nil {
		if err := r.Sizer.Size(ctx, Source{Worker: n.inspector, File: n.output.file}, defined, &b); err != nil {
			return b, err
		}
	}
	if job.Stored() {
		b.Listings, err = n.listings(ctx, job.Cache, defined)
	}
	if err == nil && job.Verdicts != nil && r.Check && m.Source == nil {
		var losses []protocol.Loss
		b.Checks, losses, err = n.check(ctx, job.Verdicts, defined, r.Exports)
		results = withLosses(results, m.Name, losses)
	}
	b.Results = append(results, b.Results...)
	return b, err
}

// NewIRModule returns the result of a module as a whole, whose output has so much data, if that is known.
func NewIRModule(m *engine.Module, dataBytes *int64) store.ModuleResult {
	whole := NewModule(m)
	if dataBytes != nil {
		whole.Values[metric.DataBytes] = *dataBytes
	}
	return whole
}

// results has the functions of the output, in order, and then those that were removed.
// One that the command created has no input.
func (n inspection) results(module string) (results []store.Result) {
	counted := n.inspector.Hello().Counted()
	unmatched := make(map[string]protocol.Input, len(n.input.functions))
	for _, in := range n.input.functions {
		unmatched[string(in.Name)] = in
	}
	for i, out := range n.output.functions {
		in := unmatched[string(out.Name)]
		delete(unmatched, string(out.Name))
		in.Name = out.Name
		results = append(results, NewResult(module, in, &n.output.counts[i], counted))
	}
	for _, in := range n.input.functions {
		if _, removed := unmatched[string(in.Name)]; removed {
			r := withoutOutput(module, in)
			r.Status = store.Removed
			results = append(results, r)
		}
	}
	return results
}

// listings has the inspector print what is new in the output.
func (n inspection) listings(ctx context.Context, cache engine.Cache, results []*store.Result) (listings []store.Listing, err error) {
	wanted, err := unlisted(ctx, cache, results, listedOfCommands)
	if err != nil {
		return nil, err
	}
	for functions := range slices.Chunk(wanted, client.BatchFunctions) {
		request := protocol.Request{Op: protocol.OpTrace, Module: n.output.file}
		var chosen []*store.Result
		for i, function := range functions {
			request.Pairs = append(request.Pairs, protocol.Pair{Function: function})
			request.Print = append(request.Print, i)
			chosen = append(chosen, results[function])
		}
		reply, err := n.inspector.Call(ctx, request)
		if err != nil {
			return nil, err
		}
		more, err := Listings(request, reply, chosen)
		if err != nil {
			return nil, err
		}
		listings = append(listings, more...)
	}
	return listings, nil
}
