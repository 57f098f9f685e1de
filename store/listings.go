package store

import (
	"context"
	"errors"
)

// Listings returns the texts of those outputs that have one, by hash. Unlike
// as many calls of [Store.Listing], it unpacks each pack only once.
func (s *Store) Listings(ctx context.Context, hashes []uint64) (map[uint64]string, error) {
	places, err := collect(ctx, s.db, placeFields,
		selectPlaces+` WHERE hash IN (SELECT value FROM json_each(?)) ORDER BY pack_id`,
		jsonInts(len(hashes), func(i int) int64 { return int64(hashes[i]) }))
	if err != nil {
		return nil, s.wrap(err)
	}
	texts, reader := make(map[uint64]string, len(places)), packReader{q: s.db}
	for _, at := range places {
		text, err := reader.text(ctx, at)
		if errors.Is(err, ErrNotFound) {
			continue
		} else if err != nil {
			return nil, s.wrap(err)
		}
		texts[at.hash] = text
	}
	return texts, nil
}
