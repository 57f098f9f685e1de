package runner

import (
	"context"

	"github.com/optbench/optbench/runner/internal/client"
	"github.com/optbench/optbench/runner/internal/protocol"
	"github.com/optbench/optbench/store"
)

// listedInstructions is the size of the largest output whose text is kept. The few
// above it change in most commits, and would fill the store with diffs too long to read.
const listedInstructions = 10_000

// unlisted returns the positions of the results whose text is wanted, one for each hash.
func (s *session) unlisted(ctx context.Context, results []*store.Result) (positions []int, err error) {
	hashes := make([]uint64, len(results))
	for i, r := range results {
		hashes[i] = r.OutputHash
	}
	stored, err := s.writer.HasListings(ctx, hashes)
	if err != nil {
		return nil, err
	}
	wanted := map[uint64]bool{}
	for i, r := range results {
		if !stored[i] && !wanted[r.OutputHash] && r.Instructions <= listedInstructions {
			wanted[r.OutputHash], positions = true, append(positions, i)
		}
	}
	return positions, nil
}

// listingsOf gives the texts of a reply their hashes. A worker too old to print sends none.
func listingsOf(reply protocol.Reply, positions []int, results []*store.Result) (listings []store.Listing, err error) {
	texts, err := reply.Listings.Texts()
	if err != nil || len(texts) > 0 && len(texts) != len(positions) {
		return nil, client.ErrBadReply
	}
	for i, text := range texts {
		// The replay of a pipeline that is not deterministic is the text of another output.
		r := results[positions[i]]
		last, err := reply.Traces[positions[i]].Each(protocol.Hash(r.InputHash), func(int, protocol.Hash) {})
		if err == nil && text != "" && (uint64(last) == r.OutputHash || len(reply.Traces[positions[i]]) == 0) {
			listings = append(listings, store.Listing{Hash: r.OutputHash, Text: text})
		}
	}
	return listings, nil
}

// listings has the inspector print what is new in the output of a command.
func (n *inspection) listings(ctx context.Context, results []*store.Result) (listings []store.Listing, err error) {
	wanted, err := n.session.unlisted(ctx, results)
	for len(wanted) > 0 && err == nil {
		request := protocol.Request{Op: protocol.OpTrace, Module: n.output.file}
		var chosen []*store.Result
		for i, function := range wanted[:min(len(wanted), batchFunctions)] {
			request.Pairs, request.Print = append(request.Pairs, protocol.Pair{Function: function}), append(request.Print, i)
			chosen = append(chosen, results[function])
		}
		reply, err := n.inspector.call(ctx, request)
		if err != nil {
			return nil, err
		}
		more, err := listingsOf(reply, request.Print, chosen)
		if err != nil {
			return nil, err
		}
		listings, wanted = append(listings, more...), wanted[len(chosen):]
	}
	return listings, err
}
