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

func TestVerdictsView(t *testing.T) {
	checked := func(function string, c Check) Result {
		r := okResult(function, 1)
		r.Check = c
		return r
	}
	wrong := checked("a", Check{Verdict: Differs, Reason: "arguments (1)", Blocks: 2, BlocksReached: 1})
	wrong.Status, wrong.Message = Miscompile, "returns 2, not 3; input: arguments (1)"
	results := []Result{
		wrong,
		checked("b", Check{Verdict: Differs, Reason: "arguments (2)", Blocks: 1, BlocksReached: 1}),
		checked("c", Check{Verdict: Inconclusive, Reason: "why", Blocks: 4}),
		checked("d", Check{Verdict: Same, Blocks: 3, BlocksReached: 2}),
		checked("e", Check{}),
		{Module: "m", Function: "f", Status: Crash, Message: "panic"},
	}
	s := newStore(t)
	record(t, s, results...)
	begin(t, s, Batch{Results: results}) // unfinished, and so in no view

	equal(t, "rows", table(t, s, `SELECT * FROM verdicts ORDER BY function`), []string{
		"1 w m a O2 differs returns 2, not 3; input: arguments (1) 2 1",
		"1 w m b O2 differs arguments (2) 1 1",
		"1 w m c O2 inconclusive why 4 0",
		"1 w m d O2 same <nil> 3 2",
		"1 w m e O2 <nil> <nil> <nil> <nil>",
		"1 w m f O2 <nil> <nil> <nil> <nil>",
	})
	var reasons []string
	for _, r := range results {
		reasons = append(reasons, r.VerdictReason())
	}
	equal(t, "reasons in Go", reasons, table(t, s, `SELECT ifnull(reason, '') FROM verdicts ORDER BY function`))
}
