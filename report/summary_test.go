//go:build cgo

package report

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/optbench/optbench/store"
)

func summary(t *testing.T, db *store.Store, id int64) string {
	t.Helper()
	var out strings.Builder
	must(t, Summary(t.Context(), &out, db, id))
	return out.String()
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

w (synthetic)
  pipeline  functions  failed  instructions in   out  change  code bytes   change  compile time  change
  O2                4       1              422  211*  +5.00%        444*  +10.00%       210 µs*     +5%
  O2: change is against run 1 (3c6ef36), over the 2 functions with the same input and no failure in either.
  O2: the times are from separate runs, so their change may be noise.
  O2: 1 function regressed, 1 function newly failing, 1 function no longer sized, 1 function with a changed input.
  O2: a total with * is incomplete.
  O2: 1 function failed and left out of the totals.
  O2: no size for 1 function: inline assembly (1).
  FAILED O2: big in m.ll: crash in pass gvn: index out of range

1 of 4 results failed.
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
		"other function": {nil, []store.Result{ok("g", 9)}, "no function has the same input as in run 1"},
		"all fail":       {nil, crashes, "FAILED O2: and 2 more"},
		"other pipeline": {func(r *store.Run) { r.Pipelines[0].Name = "O1" }, same, "nothing earlier to compare with"},
		"other host":     {func(r *store.Run) { r.Machine.Host = "ci-7" }, same, "10 µs      0%\n"},
		"other machine":  {func(r *store.Run) { r.Machine.CPU = "faster" }, same, "10 µs       -\n"},
		"other codegen":  {func(r *store.Run) { r.Codegen = "llc" }, same, "40       -"},
		"other Go":       {func(r *store.Run) { r.Toolchain = "go1.27" }, same, "toolchain changed from go1.26.0 to go1.27"},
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

func TestSummaryOfAMissingRun(t *testing.T) {
	if err := Summary(t.Context(), io.Discard, newStore(t), 7); !errors.Is(err, store.ErrNotFound) {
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
