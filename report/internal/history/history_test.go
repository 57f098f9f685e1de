package history

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/store"
)

// seriesOf returns one of nine functions, which all have values that add up to those.
func seriesOf(values metric.Values) store.Series {
	s := store.Series{Workload: "w", Pipeline: "p", Tally: store.Tally{Functions: 9}, Totals: map[metric.Key]store.Total{}}
	for key, value := range values {
		s.Totals[key] = store.Total{Value: value, Measured: true, Functions: s.Functions, Complete: true}
	}
	return s
}

// parse makes runs from words of the form commit:parent,parent@date. A commit
// that ends in + is dirty, and one with no name is outside git.
func parse(t *testing.T, words string) []*Run {
	t.Helper()
	var runs []*Run
	for i, word := range strings.Fields(words) {
		word, date, _ := strings.Cut(word, "@")
		name, parents, _ := strings.Cut(word, ":")
		var seconds int64
		if _, err := fmt.Sscan(date, &seconds); err != nil {
			t.Fatal(err)
		}
		run := &Run{Series: []store.Series{seriesOf(metric.Values{metric.Instructions: 1, metric.CodeBytes: 1, metric.CompileTime: 1})}}
		run.ID, run.Started, run.Workloads = int64(i+1), time.Unix(seconds, 0), []store.Workload{{Name: "w"}}
		run.Pipelines = []store.Pipeline{{Name: "p"}}
		if name != "" {
			run.Commit = store.Commit{Parents: strings.Split(parents, ","), Time: run.Started}
			run.Commit.SHA, run.Dirty = strings.CutSuffix(name, "+")
		}
		runs = append(runs, run)
	}
	return runs
}

func TestOrderAndPrevious(t *testing.T) {
	for _, c := range []struct {
		name, runs, order string
		previous          int64 // of the last run
	}{
		{"one run", "a@1", "a", 0},
		{"dates against ancestry", "a@3 b:a@2 c:b@1", "a b c", 2},
		{"backfill", "c:b@3 a@1 b:a@2", "a b c", 2},
		{"nothing before the oldest", "b:a@2 a@1", "a b", 0},
		{"gaps go by date", "e:d@5 a@1 c:b@3", "a c e", 2},
		{"a parent before a sibling", "a@1 b:a@2 c:a@3", "a b c", 1},
		{"merge", "a@1 c:a@3 b:a@2 m:c,b@0", "a c b m", 2},
		{"repeats", "a@1 b:a@2 a@1", "a b", 1},
		{"dirty after its commit", "a+@1 a@1 a+@1", "a a+ a+", 2},
		{"no experiment as a base", "a@1 a+@1 b:a@2", "a a+ b", 1},
		{"never clean", "a+@1 b+:a@2", "a+ b+", 1},
		{"outside git", "@1 @2 @3", "run 1 run 2 run 3", 2},
		{"replaced history in a circle", "a:b@1 b:a@2", "b a", 1},
	} {
		runs := parse(t, c.runs)
		h := New(runs)
		var order []string
		for _, slot := range h.Slots {
			order = append(order, slot.Label())
		}
		var previous int64
		if run := h.Previous(runs[len(runs)-1], "w", "p"); run != nil {
			previous = run.ID
		}
		if got := strings.Join(order, " "); got != c.order || previous != c.previous {
			t.Errorf("%s: order %q and previous %d, want %q and %d", c.name, got, previous, c.order, c.previous)
		}
	}
}

func TestParentsComeFirstWhateverTheDates(t *testing.T) {
	const commits = 2000
	random := rand.New(rand.NewPCG(1, 2))
	var words []string
	for _, n := range random.Perm(commits) {
		words = append(words, fmt.Sprintf("%d:%d,%d@%d", n, n-1-random.IntN(3), n-1-random.IntN(50), random.IntN(100)))
	}
	h := New(parse(t, strings.Join(words, " ")))
	placed := map[string]bool{}
	for _, slot := range h.Slots {
		commit := slot.Runs[0].Commit
		for _, parent := range commit.Parents {
			if !placed[parent] && parent[0] != '-' {
				t.Fatalf("%s comes before its parent %s", commit.SHA, parent)
			}
		}
		placed[commit.SHA] = true
	}
	if len(h.Slots) != commits {
		t.Errorf("%d slots", len(h.Slots))
	}
}

func TestMedianAndSpreadKeepToOneMachine(t *testing.T) {
	runs := parse(t, "a@1 a@1 a@1 a@1 a@1 a+@1")
	for i, ns := range []int64{90, 10, 500, 20, 30, 7} {
		runs[i].Series[0] = seriesOf(metric.Values{metric.CompileTime: ns})
	}
	runs[2].Machine.CPU, runs[5].Machine.CPU = "slow", "slow"
	want := []Point{
		{Median: 25, Min: 10, Max: 90, Runs: 4},
		{Median: 500, Min: 500, Max: 500, Runs: 1, Break: "machine"},
		{Slot: 1, Median: 7, Min: 7, Max: 7, Runs: 1},
	}
	if diff := cmp.Diff(want, New(runs).Trends(store.Workload{Name: "w"}, "p")[metric.CompileTime].Points,
		cmpopts.IgnoreUnexported(Point{}), cmpopts.IgnoreFields(Point{}, "Run", "From")); diff != "" {
		t.Error(diff)
	}
}

func TestBreaks(t *testing.T) {
	for want, change := range map[string]func(*Run){ // for each metric in turn
		",,":                            func(r *Run) { r.Machine.Host, r.Label = "other", "other" },
		"corpus,corpus,corpus":          func(r *Run) { r.Workloads[0].Digest++ },
		"toolchain,toolchain,toolchain": func(r *Run) { r.Toolchain = "other" },
		"failures,failures,failures":    func(r *Run) { r.Series[0].Failed++ },
		",codegen,":                     func(r *Run) { r.Codegen = "other" },
		",unsized,":                     func(r *Run) { r.Series[0].Totals[metric.CodeBytes] = store.Total{Measured: true, Functions: 8} },
		",,machine":                     func(r *Run) { r.Machine.Cores++ },
		",,jobs":                        func(r *Run) { r.Jobs++ },
	} {
		runs := parse(t, "a@1 b:a@2")
		change(runs[1])
		var got []string
		for _, key := range []metric.Key{metric.Instructions, metric.CodeBytes, metric.CompileTime} {
			got = append(got, New(runs).Trends(store.Workload{Name: "w"}, "p")[key].Points[1].Break)
		}
		if strings.Join(got, ",") != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestNoPointWithoutAValue(t *testing.T) {
	runs := parse(t, "a@1 b:a@2 c:b@3")
	runs[0].Series[0].Totals[metric.Instructions] = store.Total{}
	runs[1].Series = nil
	if got := New(runs).Trends(store.Workload{Name: "w"}, "p")[metric.Instructions]; len(got.Points) != 1 || got.Slots[0].Label() != "c" {
		t.Errorf("got %+v", got)
	}
}
