package store

import (
	"context"
	"errors"
)

// ReadListings calls visit with the text of each of the hashes that has one. Unlike
// a call of [Store.Listing] for each, it unpacks no pack twice.
func (s *Store) ReadListings(ctx context.Context, hashes []uint64, visit func(Listing)) error {
	places, err := collect(ctx, s.db, placeFields, selectPlaces+` WHERE hash IN (SELECT value FROM json_each(?)) ORDER BY pack_id, start`,
		jsonInts(len(hashes), func(i int) int64 { return int64(hashes[i]) }))
	if err != nil {
		return s.wrap(err)
	}
	reader := packReader{q: s.db}
	for _, at := range places {
		text, err := reader.text(ctx, at)
		if errors.Is(err, ErrNotFound) { // a prune has moved it
			text, err = s.Listing(ctx, at.hash)
		}
		if err == nil {
			visit(Listing{at.hash, text})
		} else if !errors.Is(err, ErrNotFound) {
			return s.wrap(err)
		}
	}
	return nil
}

// Listings returns the texts that [Store.ReadListings] finds, by hash.
func (s *Store) Listings(ctx context.Context, hashes []uint64) (map[uint64]string, error) {
	texts := make(map[uint64]string, len(hashes))
	return texts, s.ReadListings(ctx, hashes, func(l Listing) { texts[l.Hash] = l.Text })
}
