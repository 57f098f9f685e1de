//go:build cgo

package store

import (
	"errors"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestAnyTextSurvivesRelativeNumbers(t *testing.T) {
	pieces := []string{"%", "\n", "\n  %", "0", "7", "12", "999999999", "\x00", "\x01", "\x02", " = add ", "é", `"`}
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "pieces"), "")
		if got, err := absolute(appendRelative(nil, text)); got != text || err != nil {
			t.Fatalf("got %q, %v", got, err)
		}
	})
}

func TestListingsAreStoredOnce(t *testing.T) {
	s := newStore(t)
	long := Listing{1 << 63, strings.Repeat("  %2 = add i32 %1, 1\n", packBytes/10)}
	w := begin(t, s, Batch{Listings: []Listing{{1, "first"}, long, {1, "first"}, {2, "second"}}})
	must(t, w.Finish(t.Context()))
	for _, want := range []Listing{{1, "first"}, long, {2, "second"}} {
		got, err := s.Listing(t.Context(), want.Hash)
		must(t, err)
		equal(t, "listing", got, want.Text)
	}
	equal(t, "rows", table(t, s, `SELECT count(*), count(DISTINCT pack_id) FROM listing`), []string{"3 2"})
	has, err := w.HasListings(t.Context(), []uint64{3, long.Hash})
	must(t, err)
	equal(t, "stored", has, []bool{false, true})
	if _, err := s.Listing(t.Context(), 3); !errors.Is(err, ErrNotFound) {
		t.Errorf("got %v", err)
	}
}

func TestSizeTotalsAddUp(t *testing.T) {
	s, total := newStore(t), SizeTotal{"gvn", 3, 1, 5, 100}
	w := begin(t, s, Batch{Sizes: []SizeTotal{total, total}})
	must(t, w.Add(t.Context(), Batch{Workload: "w", Pipeline: "O2", Sizes: []SizeTotal{total}}))
	must(t, w.Finish(t.Context()))
	got, err := s.Sizes(t.Context(), Series{ID: 1})
	must(t, err)
	equal(t, "sizes", got, []SizeTotal{{"gvn", 3, 3, 15, 300}})
}
