//go:build cgo

package store

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
)

// withText is a batch of functions that each have a trace, a listing and a verdict, by their number of instructions.
func withText(instructions ...int64) Batch {
	b := Batch{Workload: "w", Pipeline: "O2"}
	for _, n := range instructions {
		r := okResult(fmt.Sprint("f", n), n)
		b.Results, b.Listings = append(b.Results, r), append(b.Listings, Listing{r.OutputHash, strings.Repeat(r.Function+" %12\n", 100)})
		b.Traces = append(b.Traces, Trace{TraceKey{r.InputHash, r.OutputHash}, []TraceStep{{1, r.OutputHash, 0}}, 1})
		b.Checks = append(b.Checks, CachedCheck{CheckKey{Input: r.InputHash, Output: r.OutputHash}, Check{Verdict: Same}, 0})
	}
	return b
}

func checkTexts(t *testing.T, s *Store, run int64, instructions ...int64) {
	t.Helper()
	series, err := s.Series(t.Context(), run)
	must(t, err)
	want := withText(instructions...)
	for i := range instructions {
		text, listingErr := s.Listing(t.Context(), want.Listings[i].Hash)
		steps, traceErr := s.Trace(t.Context(), series[0], want.Traces[i].TraceKey)
		must(t, errors.Join(listingErr, traceErr))
		equal(t, "listing", text, want.Listings[i].Text)
		equal(t, "trace", steps, want.Traces[i].Steps)
	}
}

func on(host, cpu string, shard Shard) Run {
	run := smallRun()
	run.Machine, run.Shard, run.Resumable = Machine{Host: host, CPU: cpu}, shard, true
	return run
}

func start(t *testing.T, s *Store, run Run, b Batch) *Writer {
	t.Helper()
	w, err := s.Begin(t.Context(), run)
	must(t, err)
	must(t, w.AddUnit(t.Context(), 7, []Batch{b}))
	return w
}

func TestEachTimeKeepsItsMachine(t *testing.T) {
	first, second, s := newStore(t), newStore(t), newStore(t)
	start(t, first, on("a", "old", Shard{0, 2}), withText(1)).Suspend()
	w, err := first.Resume(t.Context(), on("b", "new", Shard{0, 2}))
	must(t, err)
	equal(t, "units", []bool{w.HasUnit(0), w.HasUnit(7)}, []bool{false, true})
	must(t, w.AddUnit(t.Context(), 0, []Batch{withText(2)}))
	finish(t, w)
	finish(t, start(t, second, on("c", "old", Shard{1, 2}), withText(3)))

	merged, err := s.Merge(t.Context(), []string{second.path, first.path}, MergeOptions{})
	must(t, err)
	equal(t, "times", table(t, s, `SELECT function, compile_ns, host, shard FROM times ORDER BY 1`), []string{"f1 1000 a 0", "f2 2000 b 0", "f3 3000 c 1"})
	checkTexts(t, s, 1, 1, 2, 3)
	mixed, alike := Run{Parts: []Part{{Machine: Machine{CPU: "new"}}, {Machine: Machine{CPU: "old"}}}}, on("a", "old", Shard{})
	if kinds := merged.Added[0].machineKinds(); kinds != mixed.machineKinds() || kinds == alike.machineKinds() {
		t.Errorf("its kinds of machine are %q", kinds)
	}
}

func TestMergesAtOnceAddOneRun(t *testing.T) {
	from, s := newStore(t), newStore(t)
	for i := range 2 {
		finish(t, start(t, from, on("a", "", Shard{i, 2}), withText(int64(i+1))))
	}
	var group errgroup.Group
	for range 3 {
		into := openAt(t, s.path)
		group.Go(func() error {
			_, err := into.Merge(t.Context(), []string{from.path}, MergeOptions{})
			return err
		})
	}
	must(t, group.Wait())
	equal(t, "runs and results", table(t, s, `SELECT (SELECT count(*) FROM run), count(*) FROM results`), []string{"1 2"})
}

func TestALaterSetOfShardsBorrowsNoneFromAnEarlier(t *testing.T) {
	s := newStore(t)
	merge := func(shards ...int) (Merged, error) {
		for _, i := range shards {
			finish(t, start(t, s, on("a", "", Shard{i, 2}), withText(int64(i+1))))
		}
		return s.Merge(t.Context(), []string{s.path}, MergeOptions{})
	}
	_, err := merge(0, 1)
	must(t, err)
	if _, err := merge(0); err == nil || !strings.Contains(err.Error(), "missing shards: 1/2") {
		t.Errorf("got %v", err)
	}
	merged, err := merge(1)
	must(t, err)
	equal(t, "added and known", []int{len(merged.Added), len(merged.Known)}, []int{1, 1})
}

func TestPruneKeepsExactlyWhatOtherRunsUse(t *testing.T) {
	s := newStore(t)
	old := finish(t, begin(t, s, withText(1, 2, 3, 4, 5)))
	finish(t, begin(t, s, withText(4, 6)))
	waiting := on("a", "", Shard{})
	start(t, s, waiting, withText(5)).Suspend()
	waiting.Started = time.Now().Add(-2 * partialGrace)
	start(t, s, waiting, withText(7)).Suspend()

	pruned, err := s.Prune(t.Context(), PruneOptions{})
	must(t, err)
	equal(t, "pruned and removed", []int64{pruned.Runs[0].ID, pruned.Removed[0].ID, int64(len(pruned.Runs) + len(pruned.Removed))}, []int64{1, 4, 2})
	for _, query := range []string{`output_hash FROM outcome`, `output_hash FROM trace`, `output_hash FROM verdict`, `hash FROM listing`} {
		equal(t, query, table(t, s, `SELECT `+query+` ORDER BY 1`), []string{"4", "5", "6"})
	}
	equal(t, "the first pack, of which little was in use", table(t, s, `SELECT id FROM pack WHERE id = 1`), nil)
	checkTexts(t, s, 2, 4, 5, 6)
	history, err := s.History(t.Context())
	must(t, err)
	equal(t, "totals", history[0].Totals, old.Totals)
	if _, err := s.results(t.Context(), history[0]); !errors.Is(err, ErrPruned) {
		t.Errorf("reading a pruned run: %v", err)
	}
}

func TestARunThatIsHeldIsNotPruned(t *testing.T) {
	s := newStore(t)
	record(t, s, okResult("f", 1))
	record(t, s, okResult("f", 2))
	old, err := s.Run(t.Context(), 1)
	must(t, err)
	prune := func() int {
		pruned, err := openAt(t, s.path).Prune(t.Context(), PruneOptions{})
		must(t, err)
		return len(pruned.Runs)
	}
	first, firstErr := s.Hold(t.Context(), old)
	second, secondErr := s.Hold(t.Context(), old)
	must(t, errors.Join(firstErr, secondErr))
	first()
	equal(t, "pruned while one of two holds it", prune(), 0)
	second()
	equal(t, "pruned afterwards", prune(), 1)
	if _, err := s.Hold(t.Context(), old); !errors.Is(err, ErrPruned) {
		t.Errorf("holding a pruned run: %v", err)
	}
}

func TestADeadRunThatCannotBeResumedIsRemovedByTheNext(t *testing.T) {
	s := newStore(t)
	begin(t, s, withText(1)).Suspend()
	living := begin(t, s, withText(2))
	record(t, s, okResult("f", 3))
	finish(t, living)
	equal(t, "samples", table(t, s, `SELECT instructions FROM sample JOIN outcome ON id = outcome_id ORDER BY 1`), []string{"2", "3"})
}
