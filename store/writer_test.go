//go:build cgo

package store

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"reflect"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/optbench/optbench/internal/conditions"
	"github.com/optbench/optbench/internal/metric"
)

const awkward = "'; DROP TABLE run; --\x00\xff\n\"é"

func fullRun() Run {
	return Run{
		Label: awkward, Started: time.Unix(1700000000, 123).UTC(),
		Commit: Commit{SHA: "abc", Parents: []string{"p1", "p2"}, Subject: awkward, Time: time.Unix(1600000000, 0).UTC(), Corrected: time.Unix(1600000005, 7).UTC()},
		Dirty:  true, Config: "a: b\n", Toolchain: "go1.26", Codegen: "amd64", Jobs: 3,
		Machine:   Machine{Host: "h", OS: "linux", Arch: "amd64", CPU: "cpu", Cores: 2, MemoryBytes: 1 << 33},
		Worker:    Worker{Hash: math.MaxUint64, Revision: "abc", Modified: true},
		Workloads: []Workload{{Name: "w", Kind: "generate", Synthetic: true, Digest: 1 << 63}, {Name: "a", Kind: "go"}},
		Pipelines: []Pipeline{
			{Name: "O2", Kind: "passes", Scope: FunctionScope, Definition: "gvn,dce", Steps: []string{"gvn", "dce"}},
			{Name: "A", Kind: "command", Scope: ModuleScope, Definition: "opt"},
		},
		Skipped:    []Skipped{{"w", "z.ll", awkward}, {"a", "b.ll", "cause"}},
		Provenance: conditions.Provenance{Edits: "e", Files: []conditions.File{{Name: "opt", Digest: "d"}}, Doubt: "why"},
		Parts:      []Part{{"u", Shard{0, 2}, time.Unix(5, 6).UTC(), Machine{"h", "linux", "amd64", "cpu", 2, 3}, 4}, {Started: time.Unix(7, 0).UTC()}},
	}
}

func fullResult() Result {
	return Result{
		Module: awkward, Function: awkward + "f", Status: OK, Pass: "gvn", Message: "message",
		InputHash: math.MaxUint64, OutputHash: 1 << 63, InstructionsBefore: 1, NoSize: "reason",
		Values: metric.Values{
			metric.Instructions: 2, metric.Blocks: 3, metric.Loads: 4, metric.Stores: 5, metric.Calls: 6, metric.Guards: 7, metric.HeapAllocations: 8,
			metric.IndirectCalls: 18, metric.Retains: 19, metric.Releases: 20, metric.FrameState: 21,
			metric.CodeBytes: 9, metric.Spills: 10, metric.FrameBytes: 11, metric.Executed: 15, metric.CompileTime: 16,
		},
		Check: Check{Same, "why", 12, 13, 14}, Part: 1,
	}
}

func TestRunRoundTrip(t *testing.T) {
	s, want := newStore(t), fullRun()
	w, err := s.Begin(t.Context(), want)
	must(t, err)
	must(t, w.Finish(t.Context()))
	got, err := s.Run(t.Context(), w.RunID())
	must(t, err)
	if got.UID == "" || got.Finished.Before(got.Started) {
		t.Errorf("UID %q, finished %v", got.UID, got.Finished)
	}
	want.ID, want.UID, want.Finished = 1, got.UID, got.Finished
	equal(t, "run", got, want)
	series, err := s.Series(t.Context(), 1)
	must(t, err)
	var names []string
	for _, s := range series {
		names = append(names, fmt.Sprint(s.ID, " ", s.Workload, " ", s.Pipeline))
	}
	equal(t, "series", names, []string{"1 w O2", "2 w A", "3 a O2", "4 a A"})
}

// A field that was left out of the digest would come back with an earlier run's value.
func TestEveryFieldOfAResultIsKept(t *testing.T) {
	s, r := newStore(t), fullResult()
	check := func(name string) {
		got, err := s.results(t.Context(), record(t, s, r))
		must(t, err)
		equal(t, "after changing "+name, got, []Result{r})
	}
	check("nothing")
	for _, key := range metric.SortedKeys(r.Values) {
		r.Values[key] = 0
		check(string(key))
		delete(r.Values, key)
		check("whether there is " + string(key))
	}
	for fields := []reflect.Value{reflect.ValueOf(&r).Elem()}; len(fields) > 0; fields = fields[1:] {
		switch field := fields[0]; field.Kind() {
		case reflect.Struct:
			for i := range field.NumField() {
				fields = append(fields, field.Field(i))
			}
			continue
		case reflect.String:
			field.SetString(string(Miscompile))
		case reflect.Int64, reflect.Int:
			field.SetInt(0)
		case reflect.Uint64:
			field.SetUint(7)
		default:
			continue
		}
		check(fields[0].Type().String())
	}
}

func TestUnchangedResultsAreStoredOnce(t *testing.T) {
	s := newStore(t)
	record(t, s, okResult("f", 1), okResult("g", 2))
	slower := okResult("f", 1)
	slower.Values[metric.CompileTime] = 5
	record(t, s, slower, okResult("g", 3))
	equal(t, "outcomes", table(t, s, `SELECT count(*) FROM outcome`), []string{"3"})
	equal(t, "view", table(t, s, `SELECT run_id, function, instructions, compile_ns FROM results ORDER BY 1, 2`),
		[]string{"1 f 1 1000", "1 g 2 2000", "2 f 1 5", "2 g 3 3000"})
}

func TestUnfinishedRunIsUnseen(t *testing.T) {
	s := newStore(t)
	w := begin(t, s, Batch{Results: []Result{okResult("f", 1)}})
	runs, err := s.Runs(t.Context())
	must(t, err)
	history, err := s.History(t.Context())
	must(t, err)
	equal(t, "runs, series and rows", []int{len(runs), len(history), len(table(t, s, `SELECT * FROM results`))}, []int{0, 0, 0})
	if _, err := s.Run(t.Context(), w.RunID()); !errors.Is(err, ErrNotFound) {
		t.Errorf("Run: %v", err)
	}
}

func TestDiscardLeavesOnlyWhatRunsShare(t *testing.T) {
	s := newStore(t)
	finish(t, begin(t, s, Batch{Results: []Result{okResult("f", 1)}, Traces: []Trace{{TraceKey: TraceKey{1, 1}}}}))
	before := dump(t, s)
	run := fullRun()
	run.Started = time.Time{}
	ctx, cancel := context.WithCancel(t.Context())
	w, err := s.Begin(ctx, run)
	must(t, err)
	for _, pipeline := range []string{"O2", "A"} {
		must(t, w.Add(ctx, Batch{
			Workload: "w", Pipeline: pipeline, Results: []Result{okResult("f", 1), okResult("g", 2), fullResult()},
			Modules: []ModuleResult{{Module: "other"}}, Traces: []Trace{{TraceKey: TraceKey{1, 1}}, {TraceKey: TraceKey{1, 2}}},
			Passes: []PassTotal{{Pass: "gvn"}}, Rewrites: []RewriteTotal{{"gvn", "load", 1}},
		}))
	}
	must(t, w.sync(ctx))
	cancel()
	must(t, w.Discard(ctx))
	after := dump(t, s)
	for _, shared := range []string{"definition", "metric_list", "module", "outcome", "trace"} {
		after[shared] = before[shared]
	}
	equal(t, "tables", after, before)
	if w.Finish(t.Context()) == nil {
		t.Error("a discarded run was finished")
	}
}

func TestDiscardKeepsWhatAnotherRunShares(t *testing.T) {
	s := newStore(t)
	shared := []Result{okResult("f", 1)}
	doomed := begin(t, s, Batch{Results: append(shared, okResult("g", 2)), Traces: []Trace{{TraceKey: TraceKey{1, 1}}}})
	survivor := begin(t, s, Batch{Results: shared})
	must(t, doomed.Discard(t.Context()))
	series := finish(t, survivor)
	must(t, survivor.Discard(t.Context())) // too late to have any effect
	got, err := s.results(t.Context(), series)
	must(t, err)
	equal(t, "results", got, shared)
	_, err = s.Trace(t.Context(), series, TraceKey{1, 1})
	must(t, err)
}

func TestBadBatchesAreRefused(t *testing.T) {
	for name, b := range map[string]Batch{
		"unknown pipeline":  {Workload: "w", Pipeline: "O3"},
		"no status":         {Workload: "w", Pipeline: "O2", Results: []Result{{Function: "f"}}},
		"same result twice": {Workload: "w", Pipeline: "O2", Results: []Result{okResult("f", 1), okResult("f", 1)}},
		"two results":       {Workload: "w", Pipeline: "O2", Results: []Result{okResult("f", 1), okResult("f", 2)}},
	} {
		w := begin(t, newStore(t), Batch{})
		if w.Add(t.Context(), b) != nil {
			continue
		}
		for try := range 2 {
			if w.Finish(t.Context()) == nil {
				t.Errorf("%s: finished at try %d", name, try+1)
			}
		}
	}
}

func TestRunsShareADatabaseFromItsCreation(t *testing.T) {
	const writers, functions = 4, fewestRows + 100
	path := filepath.Join(t.TempDir(), FileName)
	results := make([]Result, functions)
	for i := range results {
		results[i] = okResult(fmt.Sprint("f", i), 2)
	}
	var group errgroup.Group
	for i := range writers {
		group.Go(func() error {
			s, err := Open(t.Context(), path)
			if err != nil {
				return err
			}
			w, err := s.Begin(t.Context(), smallRun())
			if err != nil {
				return err
			}
			end := w.Finish
			if i == 0 {
				end = w.Discard
			}
			return errors.Join(w.Add(t.Context(), Batch{Workload: "w", Pipeline: "O2", Results: results}), end(t.Context()), s.Close())
		})
	}
	must(t, group.Wait())
	s := openAt(t, path)
	equal(t, "rows and outcomes", table(t, s, `SELECT count(*), (SELECT count(*) FROM outcome) FROM results`),
		[]string{fmt.Sprint((writers-1)*functions, functions)})
	equal(t, "integrity", table(t, s, `PRAGMA integrity_check`), []string{"ok"})
}
