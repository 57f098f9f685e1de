package output

import (
	"context"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/runner/engine"
	"github.com/optbench/optbench/runner/internal/client"
	"github.com/optbench/optbench/runner/internal/protocol"
	"github.com/optbench/optbench/store"
)

// listedInstructions is the size of the largest output whose text is kept. The few
// above it change in most commits, and would fill the store with diffs too long to read.
const listedInstructions = 10_000

// listedBytes is the same, for a text whose instructions may not be known.
const listedBytes = 1 << 20

// Unlisted returns the positions of the results whose text is wanted, one for each hash.
func Unlisted(ctx context.Context, cache engine.Cache, results []*store.Result) (positions []int, err error) {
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
		if !stored[i] && !wanted[r.OutputHash] && r.Values[metric.Instructions] <= listedInstructions {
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
