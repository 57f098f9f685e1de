//go:build cgo

package report

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/report/internal/text"
	"github.com/optbench/optbench/store"
)

func summary(t *testing.T, db *store.Store, id int64) string {
	t.Helper()
	s, err := Summarise(t.Context(), db, id, Invocation{})
	must(t, err)
	return s.Results + "\n" + s.Next
}

func contains(t *testing.T, got string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in:\n%s", want, got)
		}
	}
}

func TestACrashIsNoWin(t *testing.T) {
	db := newStore(t)
	record(t, db, runAt(1), results(ok("big", 5000), ok("edited", 900), ok("grows", 100), ok("asm", 100)))
	edited, asm := ok("edited", 1), unsized(ok("asm", 100), "inline assembly")
	edited.InputHash = 2
	run := runAt(2)
	run.Label, run.Dirty, run.Workloads[0].Synthetic = "try", true, true
	got := summary(t, db, record(t, db, run, results(crashed("big"), edited, ok("grows", 110), asm)))
	want := `run 2 (try, daa66d1, dirty) Change number 2
1 of 4 results failed.
  FAILED O2: big in m.ll: crash in pass gvn: index out of range
A total with * is incomplete: it leaves out what failed, was skipped or could not be measured.
1 result newly failed.
No size for 1 result: inline assembly (1).
1 result had a size before, and none now.
The changes leave out 1 result whose input changed.

  pipeline  failed  instructions  change  code bytes   change  compile time  change  regressed
w (synthetic): 4 functions, 422 instructions before optimising
  O2             1          211*  +5.00%        444*  +10.00%       210 µs*     +5%          1

A result is one function under one pipeline.
Changes are against run 1 (3c6ef36), for functions with the same input and no failure in either.
Changes in time may be noise.

Next:   optbench compare 1 2  # what changed, and where
`
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s\n%s", diff, got)
	}
}

func TestSummaryOfASecondRun(t *testing.T) {
	var crashes []store.Result
	for i := range summaryFailures + 2 {
		crashes = append(crashes, crashed(fmt.Sprint("f", i)))
	}
	same := []store.Result{ok("f", 10)}
	for name, c := range map[string]struct {
		edit    func(*store.Run)
		results []store.Result
		want    string
	}{
		"same":           {nil, same, "No failures; no count or size changed in 1 comparable result."},
		"smaller":        {nil, []store.Result{ok("f", 9)}, "No failures; 0 regressed and 1 improved, of 1 comparable result."},
		"larger":         {nil, []store.Result{ok("f", 11)}, "No failures; 1 regressed and 0 improved"},
		"other function": {nil, []store.Result{ok("g", 9)}, "No function has the same input as in run 1"},
		"all fail":       {nil, crashes, "FAILED O2: and 2 more"},
		"other pipeline": {func(r *store.Run) { r.Pipelines[0].Name = "O1" }, same, "nothing earlier to compare with"},
		"other host":     {func(r *store.Run) { r.Machine.Host = "ci-7" }, same, "10 µs      0%\n"},
		"other machine":  {func(r *store.Run) { r.Machine.CPU = "faster" }, same, "10 µs       -\n"},
		"other codegen":  {func(r *store.Run) { r.Codegen = "llc" }, same, "40       -"},
		"other Go":       {func(r *store.Run) { r.Toolchain = "go1.27" }, same, "toolchain changed from go1.26.0 to go1.27"},
		"check off":      {func(r *store.Run) { r.Config = `{"check": false}` }, same, "Behaviour was not checked, since the config has `check: false`."},
		"outside git":    {func(r *store.Run) { r.Commit = store.Commit{} }, same, "run 2 (outside git)\n"},
	} {
		t.Run(name, func(t *testing.T) {
			db, run := newStore(t), runAt(2)
			record(t, db, runAt(1), results(same...))
			if c.edit != nil {
				c.edit(&run)
			}
			contains(t, summary(t, db, record(t, db, run, results(c.results...))), c.want)
		})
	}
}

// recordDefaultShape stores a synthetic run with the names of the default one, and totals of as many digits.
// Under every pipeline but the first, growth makes 1,000 functions of each workload larger and as many smaller.
func recordDefaultShape(t *testing.T, db *store.Store, run store.Run, growth int64) int64 {
	run.Config = fmt.Sprintf(`{"pipelines": [{"name": "O2", "passes": ["pass%d"]}]}`, growth)
	run.Commit.Subject = strings.Repeat("A long subject. ", 10)
	run.Workloads = []store.Workload{{Name: "go-std"}, {Name: "programs", Synthetic: true}, {Name: "dynamic", Synthetic: true}}
	run.Pipelines = []store.Pipeline{{Name: "O0"}}
	for _, name := range []string{"O1", "O2", "managed"} {
		run.Pipelines = append(run.Pipelines, store.Pipeline{Name: name, Definition: fmt.Sprint(growth)})
	}
	w, err := db.Begin(t.Context(), run)
	must(t, err)
	for _, workload := range run.Workloads {
		for i, pipeline := range run.Pipelines {
			b := defaultShapeBatch(growth * int64(min(i, 1)))
			b.Workload, b.Pipeline = workload.Name, pipeline.Name
			must(t, w.Add(t.Context(), b))
		}
	}
	must(t, w.Finish(t.Context()))
	return w.RunID()
}

func defaultShapeBatch(growth int64) (b store.Batch) {
	for i := range int64(2000) {
		size, verdict := 1500+3*growth, store.Same
		if i%2 == 0 {
			size = 1500 - growth
		}
		if i < 10 {
			verdict = store.Inconclusive
		}
		r := checked(ok(fmt.Sprint("(*runtime.mheap).allocSpan", i), size), verdict, "")
		r.Module, r.InstructionsBefore = "runtime", 3000
		r.Values[metric.CodeBytes] *= 2
		r.Values[metric.CompileTime] *= 1 + min(growth, 2)
		for _, key := range metric.In(metric.Operations) {
			r.Values[key] = 60
		}
		b.Results = append(b.Results, r)
		if i < 2 {
			b.Listings = append(b.Listings, store.Listing{Hash: r.OutputHash, Text: fmt.Sprintln(size)})
		}
	}
	return b
}

func TestTheDefaultSummaryFitsAScreen(t *testing.T) {
	const lines, columns = 32, 120
	db := newStore(t)
	for i, c := range []struct {
		growth int64
		want   []string
	}{
		{0, []string{"nothing earlier", "120 inconclusive", "guards", "compare 1 --pipelines O2,managed", "gate --base HEAD"}},
		{0, []string{"no count or size changed"}},
		{200, []string{
			"9,000 regressed", "45 unverified", "O1, O2, managed: the definition of the pipeline changed.", "more than noise", "git does not track it",
			"compare 2 3", "diff '(*runtime.mheap).allocSpan1' 2 3 --workload go-std --module runtime", "gate --base " + sha(1)[:7],
		}},
	} {
		id := recordDefaultShape(t, db, runAt(i), c.growth)
		m := &Measurement{Run: id, CanGate: func(string) bool { return true }}
		s, err := Summarise(t.Context(), db, id, Invocation{Program: []string{"go", "run", "./cmd/optbench"}, Measurement: m})
		must(t, err)
		screen := s.Results + "\nReport: results/report/index.html\n" + s.Next
		contains(t, screen, c.want...)
		if n := strings.Count(screen, "\n"); n > lines || text.Width(screen) > columns {
			t.Errorf("run %d takes %d lines of %d columns:\n%s", id, n, text.Width(screen), screen)
		}
	}
}

func TestACaveatIsSaidOnceWithWhatItHoldsFor(t *testing.T) {
	db, run := newStore(t), runAt(1)
	run.Workloads = []store.Workload{{Name: "a", Digest: 1}, {Name: "b", Digest: 1}}
	run.Pipelines = []store.Pipeline{{Name: "p"}, {Name: "q"}}
	record(t, db, run, results(ok("f", 10)))
	run.Toolchain, run.Workloads[1].Digest, run.Pipelines[1].Definition = "go2", 2, "dce"
	got := summary(t, db, record(t, db, run, results(unsized(ok("f", 10), "inline assembly"))))
	for _, caveat := range []string{
		"The toolchain changed", "b: the corpus of the workload changed.", "q: the definition of the pipeline changed.",
		"No size for 4 results: inline assembly (4).", "is incomplete", "may be noise",
	} {
		if n := strings.Count(got, caveat); n != 1 {
			t.Errorf("%q is said %d times in:\n%s", caveat, n, got)
		}
	}
}

func TestManyColumnsMakeSeveralTables(t *testing.T) {
	db, r := newStore(t), ok("f", 10)
	for i := range summaryOwnMetrics + 2 {
		r.Values[metric.Key(fmt.Sprint("a_metric_with_a_long_name_", i))] = int64(700 + i)
	}
	got := summary(t, db, record(t, db, runAt(1), results(r)))
	for i := range summaryOwnMetrics {
		contains(t, got, fmt.Sprint("_name_", i), fmt.Sprint(700+i))
	}
	contains(t, got, "The report has 2 more")
	if text.Width(got) > summaryWidth {
		t.Errorf("too wide:\n%s", got)
	}
}

func TestSummaryOfAMissingRun(t *testing.T) {
	if _, err := Summarise(t.Context(), newStore(t), 7, Invocation{}); !errors.Is(err, store.ErrNotFound) {
		t.Errorf("got %v", err)
	}
}

func TestRuns(t *testing.T) {
	db := newStore(t)
	var out strings.Builder
	must(t, RunsJSON(t.Context(), &out, db))
	if out.String() != "[]\n" {
		t.Errorf("no runs: %q", &out)
	}
	run := runAt(1)
	run.Label, run.Dirty = "nightly", true
	record(t, db, run, results(ok("f", 1), crashed("g")))
	must(t, Runs(t.Context(), &out, db))
	contains(t, out.String(), " 1  2026-01-01 01:00  nightly  3c6ef36 dirty        2       1", "Change number 1\n")

	out.Reset()
	must(t, RunsJSON(t.Context(), &out, db))
	var got []map[string]json.RawMessage
	must(t, json.Unmarshal([]byte(out.String()), &got))
	for key, want := range map[string]string{"id": "1", "label": `"nightly"`, "commit_sha": `"3c6ef362"`, "dirty": "true", "results": "2", "failed": "1"} {
		if string(got[0][key]) != want {
			t.Errorf("%s is %s, want %s", key, got[0][key], want)
		}
	}
}
