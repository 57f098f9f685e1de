package output

import (
	"context"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/internal/client"
	"github.com/optbench/optbench/runner/internal/protocol"
	"github.com/optbench/optbench/store"
)

// The instructions of the largest outputs whose text is kept. A text takes 4 to 7 bytes for each.
const (
	// The few functions above this change in most commits, and would more than use up
	// what a run may add to the store. Built-in passes can be run on them again.
	listedOfPasses = 30_000
	// What a command made cannot be had again without its build.
	listedOfCommands = 300_000
)

// listedBytes is the same, for a text whose instructions may not be known.
const listedBytes = 16 << 20

// Unlisted returns the positions of the results of built-in passes whose text is wanted, one for each hash.
func Unlisted(ctx context.Context, cache engine.Cache, results []*store.Result) (positions []int, err error) {
	return unlisted(ctx, cache, results, listedOfPasses)
}

func unlisted(ctx context.Context, cache engine.Cache, results []*store.Result, mostInstructions int64) (positions []int, err error) {
	hashes := make([]uint64, len(results))
	for i, r := range results {
		hashes[i] = r.OutputHash
	}
	stored, err := cache.HasListings(ctx, hashes)
	if err != nil {
		return nil, err
	}
	wanted := map[uint64]bool{}
	for i, r := range results {
		if !stored[i] && !wanted[r.OutputHash] && r.Values[metric.Instructions] <= mostInstructions {
			wanted[r.OutputHash] = true
			positions = append(positions, i)
		}
	}
	return positions, nil
}

// Listings gives the texts of a reply to a trace request their hashes. results are like its pairs.
func Listings(request protocol.Request, reply protocol.Reply, results []*store.Result) (listings []store.Listing, err error) {
	texts, err := reply.Listings.Texts()
	if err != nil || len(texts) != len(request.Print) || len(reply.Traces) != len(request.Pairs) {
		return nil, client.ErrBadReply
	}
	for i, position := range request.Print {
		r, trace := results[position], reply.Traces[position]
		last, err := trace.Each(protocol.Hash(r.InputHash), func(int, protocol.Hash) {})
		// The replay of a pipeline that is not deterministic is the text of another output.
		faithful := err == nil && (len(trace) == 0 || uint64(last) == r.OutputHash)
		if faithful && texts[i] != "" {
			listings = append(listings, store.Listing{Hash: r.OutputHash, Text: texts[i]})
		}
	}
	return listings, nil
}
