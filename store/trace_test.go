//go:build cgo

package store

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func someTrace() Trace {
	return Trace{TraceKey{1 << 63, math.MaxUint64}, []TraceStep{{0, 1 << 63, 0}, {1, 5, 0}, {0, math.MaxUint64, 0}, {1, math.MaxUint64, 0}}, math.MaxUint32}
}

func TestTracesAreStoredOnceForADefinition(t *testing.T) {
	s, trace := newStore(t), someTrace()
	finish(t, begin(t, s, Batch{Traces: []Trace{trace, trace}}))
	series := finish(t, begin(t, s, Batch{Traces: []Trace{trace}}))
	equal(t, "stored", table(t, s, `SELECT count(*) FROM trace`), []string{"1"})
	steps, err := s.Trace(t.Context(), series, trace.TraceKey)
	must(t, err)
	equal(t, "steps", steps, trace.Steps)
	if _, err := s.Trace(t.Context(), series, TraceKey{}); !errors.Is(err, ErrNotFound) {
		t.Errorf("a missing trace: %v", err)
	}

	run := smallRun()
	run.Pipelines[0].Name = "renamed"
	run.Pipelines = append(run.Pipelines, Pipeline{Name: "O2", Definition: "dce"})
	w, err := s.Begin(t.Context(), run)
	must(t, err)
	for pipeline, want := range map[string][]uint32{"renamed": {0, trace.Route, 0}, "O2": {0, 0, 0}} {
		routes, err := w.Routes(t.Context(), pipeline, []TraceKey{{trace.Input, 3}, trace.TraceKey, {3, trace.Output}})
		must(t, err)
		equal(t, pipeline, routes, want)
	}
}

// byWay is a batch of one function, whose pipeline reaches one output by way of a hash.
func byWay(way uint64, route uint32) Batch {
	b := withText(1)
	b.Traces[0].Steps, b.Traces[0].Route = []TraceStep{{0, way, 300}, {1, 1, 2}}, route
	return b
}

func wayOf(t *testing.T, s *Store, run int64) uint64 {
	t.Helper()
	series, err := s.Series(t.Context(), run)
	must(t, err)
	steps, err := s.Trace(t.Context(), series[0], TraceKey{1, 1})
	must(t, err)
	return steps[0].Hash
}

func TestANewRouteWithTheSameStepsAddsNoTrace(t *testing.T) {
	s := newStore(t)
	for _, route := range []uint32{1, 2, 0} {
		finish(t, begin(t, s, byWay(10, route)))
	}
	equal(t, "stored", table(t, s, `SELECT since_run, route FROM trace`), []string{"1 2"})
}

// Runs overlap at random, and each adds its trace only if the route is not the stored one, as the runner does.
func TestEveryRunKeepsItsOwnWay(t *testing.T) {
	for seed := range uint64(12) {
		random, s := rand.New(rand.NewPCG(seed, 0)), newStore(t)
		var waiting []*Writer
		ways := map[int64]uint64{}
		for range 40 {
			if len(waiting) == 0 || random.IntN(2) == 0 {
				waiting = append(waiting, begin(t, s, Batch{}))
				continue
			}
			at, way := random.IntN(len(waiting)), 10+random.Uint64N(3)
			w, b := waiting[at], byWay(way, uint32(way))
			waiting = slices.Delete(waiting, at, at+1)
			routes, err := w.Routes(t.Context(), "O2", []TraceKey{{1, 1}})
			if must(t, err); routes[0] == uint32(way) {
				b.Traces = nil
			}
			must(t, errors.Join(w.Add(t.Context(), b), w.sync(t.Context())))
			if random.IntN(5) == 0 {
				must(t, w.Discard(t.Context()))
			} else {
				ways[finish(t, w).RunID] = way
			}
		}
		for _, w := range waiting {
			must(t, w.Discard(t.Context()))
		}
		pruned, err := s.Prune(t.Context(), PruneOptions{Keep: len(ways) - int(seed%4)*3})
		must(t, err)
		for _, run := range pruned.Runs {
			delete(ways, run.ID)
		}
		for run, way := range ways {
			equal(t, fmt.Sprintf("seed %d, run %d", seed, run), wayOf(t, s, run), way)
		}
	}
}

func TestMergeAndPruneFollowTheWays(t *testing.T) {
	from, s := newStore(t), newStore(t)
	finish(t, start(t, s, on("a", "", Shard{0, 1}), byWay(10, 1)))
	finish(t, begin(t, s, byWay(11, 2)))
	finish(t, begin(t, from, byWay(12, 3)))
	finish(t, begin(t, from, byWay(13, 4)))
	_, err := s.Merge(t.Context(), []string{from.path, s.path}, MergeOptions{})
	must(t, err)
	runs, err := s.Runs(t.Context())
	must(t, err)
	slices.SortFunc(runs, func(a, b Run) int { return a.Finished.Compare(b.Finished) })
	var ways []uint64
	for _, run := range runs {
		ways = append(ways, wayOf(t, s, run.ID))
	}
	equal(t, "ways", ways, []uint64{10, 11, 12, 13})

	_, err = s.Prune(t.Context(), PruneOptions{})
	must(t, err)
	equal(t, "the way of the run that is kept", wayOf(t, s, runs[3].ID), 13)
	equal(t, "ways that only earlier runs took", table(t, s, fmt.Sprint(`SELECT route FROM trace WHERE since_run < `, runs[3].ID)), nil)
}

func TestStepsRoundTrip(t *testing.T) {
	step := rapid.Custom(func(t *rapid.T) TraceStep {
		return TraceStep{rapid.IntRange(0, 300).Draw(t, "step"), rapid.SampledFrom([]uint64{0, 1, math.MaxUint64}).Draw(t, "hash"), 0}
	})
	for seed := range 200 {
		want := rapid.SliceOf(step).Example(seed)
		got, err := decodeSteps(1, encodeSteps(1, want))
		must(t, err)
		equal(t, "steps", got, want)
	}
	if _, err := decodeSteps(0, encodeSteps(0, []TraceStep{{0, 1, 0}})[:5]); err == nil {
		t.Error("a cut trace was read")
	}
}
