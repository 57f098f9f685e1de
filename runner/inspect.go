package runner

import (
	"context"
	"database/sql"
	"encoding/binary"

	"github.com/cespare/xxhash/v2"

	"github.com/optbench/optbench/ir/interp"
	"github.com/optbench/optbench/runner/internal/client"
	"github.com/optbench/optbench/runner/internal/protocol"
	"github.com/optbench/optbench/store"
)

// A listing is the functions of a module, as they are.
type listing struct {
	file      protocol.Module
	survey    protocol.Survey
	functions []protocol.Input
	counts    []protocol.Result // like functions
}

func list(ctx context.Context, inspector *slot, file protocol.Module) (listing, error) {
	reply, err := inspector.call(ctx, protocol.Request{Op: protocol.OpList, Module: file})
	if err != nil {
		return listing{}, err
	}
	if len(reply.Outputs) != 1 || len(reply.Outputs[0].Results) != len(reply.Inputs) {
		return listing{}, client.ErrBadReply
	}
	return listing{file, reply.Survey, reply.Inputs, reply.Outputs[0].Results}, nil
}

// An inspection counts, sizes and checks what a command made of a module.
type inspection struct {
	session   *session
	inspector *slot
	module    *module
	product
}

func (n *inspection) fill(ctx context.Context, records *store.Batch) (err error) {
	records.Results = n.results()
	defined := records.Results[:len(n.output.functions)]
	if cfg := n.session.config; len(cfg.Codegen.LLC) > 0 {
		err = n.session.sizeWithLLC(ctx, n.inspector, n.output.file, nil, pointersTo(defined))
	} else if cfg.Codegen.Name() != "none" {
		err = n.size(ctx, defined, &records.CodegenNS)
	}
	if err == nil {
		records.Listings, err = n.listings(ctx, pointersTo(defined))
	}
	if err == nil && n.session.config.Check {
		records.Checks, err = n.check(ctx, defined)
	}
	return err
}

// results has the functions of the output, in order, and then those that were removed.
// One that the command created has no input.
func (n *inspection) results() (results []store.Result) {
	unmatched := make(map[string]protocol.Input, len(n.input.functions))
	for _, in := range n.input.functions {
		unmatched[string(in.Name)] = in
	}
	for i, out := range n.output.functions {
		in := unmatched[string(out.Name)]
		delete(unmatched, string(out.Name))
		in.Name = out.Name
		r := record(n.module.name, in, n.output.counts[i])
		r.CompileNS = sql.NullInt64{}
		results = append(results, r)
	}
	for _, in := range n.input.functions {
		if _, removed := unmatched[string(in.Name)]; removed {
			results = append(results, store.Result{
				Module: n.module.name, Function: string(in.Name), Status: store.Removed,
				InputHash: uint64(in.Hash), InstructionsBefore: in.Instructions,
			})
		}
	}
	return results
}

// size measures the output as a module of its own, under the inspector's O0.
func (n *inspection) size(ctx context.Context, results []store.Result, took *sql.NullInt64) error {
	asItIs := &passEngine{session: n.session, described: []store.Pipeline{{}}}
	for _, u := range asItIs.units(&module{name: n.module.name, file: n.output.file, survey: n.output.survey}, batchInstructions) {
		batches, err := u.run(ctx, n.inspector)
		if err != nil {
			return err
		}
		for i, sized := range batches[0].Results {
			r := &results[i]
			r.CodeBytes, r.NoSize, r.Spills, r.FrameBytes = sized.CodeBytes, sized.NoSize, sized.Spills, sized.FrameBytes
			if sized.Status.Failed() { // through no fault of the command
				r.NoSize = "the built-in code generator failed"
			}
		}
		if ns := batches[0].CodegenNS; ns.Valid {
			*took = store.Known(took.Int64 + ns.Int64)
		}
		results = results[u.results:]
	}
	return nil
}

func (n *inspection) check(ctx context.Context, results []store.Result) ([]store.CachedCheck, error) {
	var open []question
	for i := range results {
		if r := &results[i]; r.InputHash != 0 {
			key := checkKey(r, interp.Version)
			key.Scope = ^key.Scope // between two modules, the checker allows for more
			open = append(open, question{key, protocol.Pair{Function: i}, []*store.Result{r}})
		}
	}
	surroundings := n.surroundings()
	for _, scope := range []uint64{0, surroundings} {
		var err error
		if open, err = n.session.recall(ctx, open, scope); err != nil {
			return nil, err
		}
	}
	checks, err := n.compare(ctx, n.inspector, open)
	if err != nil {
		return nil, err
	}
	return answer(open, checks, surroundings), nil
}

// surroundings digests both modules. The text of the output would not do, since it may hold the path of the input.
func (n *inspection) surroundings() uint64 {
	data := binary.LittleEndian.AppendUint64(nil, uint64(n.input.survey.Digest))
	for _, f := range n.output.functions {
		data = binary.LittleEndian.AppendUint64(append(data, f.Name...), uint64(f.Hash))
	}
	return xxhash.Sum64(data)
}

func pointersTo(results []store.Result) []*store.Result {
	pointers := make([]*store.Result, len(results))
	for i := range results {
		pointers[i] = &results[i]
	}
	return pointers
}
