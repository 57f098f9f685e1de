package output

import (
	"context"
	"fmt"
	"maps"

	"github.com/cespare/xxhash/v2"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/store"
)

// foreign is the [Reader] of an output that is no IR. Such a file is all that there is to know of its functions.
type foreign func(ctx context.Context, path string) (parts, error)

// The parts of a foreign output.
type parts struct {
	functions []function
	whole     metric.Values
}

type function struct {
	name    string
	values  metric.Values
	listing []byte // may be empty
}

// hash tells outputs apart by their listing, and by their values, of which that need not show all.
func (f *function) hash() uint64 {
	digest := xxhash.New()
	_, _ = digest.Write(f.listing) // it cannot fail
	for _, key := range metric.SortedKeys(f.values) {
		fmt.Fprint(digest, "\x00", key, " ", f.values[key])
	}
	return max(digest.Sum64(), 1)
}

// Failed is part of [Reader].
func (foreign) Failed(_ context.Context, _ engine.Job, m *engine.Module) ([]store.Result, error) {
	return unknownFunctions(m), nil
}

// Read is part of [Reader].
func (read foreign) Read(ctx context.Context, job engine.Job, m *engine.Module, path string) (b store.Batch, err error) {
	found, err := read(ctx, path)
	if err != nil {
		return b, err
	}
	whole := NewModule(m)
	whole.Empty = len(found.functions) == 0
	maps.Copy(whole.Values, found.whole)
	b.Modules = []store.ModuleResult{whole}

	for _, f := range found.functions {
		r := store.Result{Module: m.Name, Function: f.name, Status: store.OK, OutputHash: f.hash(), Values: f.values}
		if _, sized := f.values[metric.CodeBytes]; !sized {
			r.NoSize = "the output gives none"
		}
		b.Results = append(b.Results, r)
	}
	if !job.Stored() || whole.Empty {
		return b, nil
	}
	wanted, err := unlisted(ctx, job.Cache, Pointers(b.Results), listedOfCommands)
	for _, i := range wanted {
		if listing := found.functions[i].listing; len(listing) > 0 && len(listing) <= listedBytes {
			b.Listings = append(b.Listings, store.Listing{Hash: b.Results[i].OutputHash, Text: string(listing)})
		}
	}
	return b, err
}
