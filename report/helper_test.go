//go:build cgo

package report

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"testing"
	"time"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/store"
)

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func newStore(tb testing.TB) *store.Store {
	tb.Helper()
	db, err := store.Open(tb.Context(), filepath.Join(tb.TempDir(), store.FileName))
	must(tb, err)
	tb.Cleanup(func() { must(tb, db.Close()) })
	return db
}

func sha(n int) string { return fmt.Sprintf("%08x", uint32(n+1)*2654435761) }

// runAt describes a run of the nth commit of a straight history.
func runAt(n int) store.Run {
	date := time.Date(2026, 1, 1, n, 0, 0, 0, time.UTC)
	return store.Run{
		Started: date, Toolchain: "go1.26.0", Codegen: "amd64",
		Commit:    store.Commit{SHA: sha(n), Parents: []string{sha(n - 1)}, Subject: fmt.Sprint("Change number ", n), Time: date},
		Machine:   store.Machine{OS: "linux", Arch: "amd64", CPU: "Made-up CPU", Cores: 2},
		Workloads: []store.Workload{{Name: "w", Kind: "files"}},
		Pipelines: []store.Pipeline{{Name: "O2", Definition: "gvn,dce"}},
	}
}

func ok(function string, instructions int64) store.Result {
	return store.Result{
		Module: "m.ll", Function: function, Status: store.OK, InputHash: 1, InstructionsBefore: 2 * instructions,
		Values: metric.Values{metric.Instructions: instructions, metric.CodeBytes: 4 * instructions, metric.CompileTime: 1000 * instructions},
	}
}

func unsized(r store.Result, reason string) store.Result {
	delete(r.Values, metric.CodeBytes)
	r.NoSize = reason
	return r
}

// checked gives a result a verdict, and an output that differs with its size.
func checked(r store.Result, verdict store.Verdict, reason string) store.Result {
	r.OutputHash = uint64(r.Values[metric.Instructions])
	r.Check = store.Check{Verdict: verdict, Reason: reason, Blocks: 3, BlocksReached: 2}
	return r
}

func crashed(function string) store.Result {
	return store.Result{Module: "m.ll", Function: function, Status: store.Crash, InputHash: 1, Pass: "gvn", Message: "index out of range\ngoroutine 1"}
}

// record stores a run with the same batch in every series.
func record(tb testing.TB, db *store.Store, run store.Run, b store.Batch) int64 {
	tb.Helper()
	w, err := db.Begin(tb.Context(), run)
	must(tb, err)
	for _, workload := range run.Workloads {
		for _, pipeline := range run.Pipelines {
			b.Workload, b.Pipeline = workload.Name, pipeline.Name
			must(tb, w.Add(tb.Context(), b))
		}
	}
	must(tb, w.Finish(tb.Context()))
	return w.RunID()
}

func results(all ...store.Result) store.Batch { return store.Batch{Results: all} }

// madeUpHistory stores runs with every kind of point and break that a trend can show.
func madeUpHistory(tb testing.TB, runs int) *store.Store {
	tb.Helper()
	db, random := newStore(tb), rand.New(rand.NewPCG(1, 2))
	size, commit := int64(1_200_000), 0
	for i := range runs {
		if i%6 < 4 {
			commit++
			size += random.Int64N(3) / 2 * (random.Int64N(5000) - 3000)
		}
		run := runAt(commit)
		run.Workloads[0] = store.Workload{Name: "made-up", Kind: "generate", Synthetic: true, Digest: uint64(3 * i / (2 * runs))}
		run.Pipelines = []store.Pipeline{{Name: "O1"}, {Name: "O2"}}
		run.Machine.Cores += 2 * min(1, 3*i/runs)
		run.Dirty = i%(7+runs/10) == 3
		if i == 1 {
			run.Commit = store.Commit{}
		}
		b := results(ok("main", size+int64(run.Workloads[0].Digest)*9000), ok("helper", 4000), ok("vector", 10))
		b.Results[0].Values[metric.CompileTime] += random.Int64N(80e6)
		b.Results[2] = unsized(b.Results[2], "inline assembly")
		if i > 0 && (i == runs/2 || i == runs-1) {
			b.Results[1] = crashed("helper")
		}
		b.Passes = []store.PassTotal{{Pass: "gvn", Runs: 3, Changed: 2, NS: 9e8, Removed: 800_000}, {Step: 1, Pass: "dce", Runs: 3, NS: 3e8}}
		b.Rewrites = []store.RewriteTotal{{Pass: "gvn", Rewrite: "redundant-load", Count: 1234}}
		record(tb, db, run, b)
	}
	return db
}
