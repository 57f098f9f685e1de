//go:build cgo

package store

import (
	"math"
	"testing"
)

func TestCachedChecksMatchOnTheWholeKey(t *testing.T) {
	s := newStore(t)
	key := CheckKey{Input: math.MaxUint64 - 1, Output: 1<<63 + 1, Checker: 3, Scope: 1<<62 + 1}
	check := CachedCheck{key, Check{Verdict: Inconclusive, Reason: "why", Blocks: 4, BlocksReached: 3, ExecutedBefore: 20}, 10}
	finish(t, begin(t, s, Batch{Checks: []CachedCheck{check, check}}))

	keys := []CheckKey{key, key, key, key, key, key}
	keys[0].Input++
	keys[2].Output++
	keys[3].Checker++
	keys[4].Scope++
	got, err := begin(t, s, Batch{}).CachedChecks(t.Context(), keys)
	must(t, err)
	equal(t, "checks", got, []CachedCheck{{}, check, {}, {}, {}, check})
}
