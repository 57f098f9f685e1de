//go:build cgo

package compare

import (
	"encoding/json"
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/store"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newStore(t *testing.T) *store.Store {
	db, err := store.Open(t.Context(), filepath.Join(t.TempDir(), store.FileName))
	must(t, err)
	t.Cleanup(func() { must(t, db.Close()) })
	return db
}

func compareResults(t *testing.T, db *store.Store, scope store.Scope, options Options, base, head []store.Result) *Comparison {
	var runs []store.Run
	for _, results := range [][]store.Result{base, head} {
		w, err := db.Begin(t.Context(), store.Run{
			Workloads: []store.Workload{{Name: "w"}}, Pipelines: []store.Pipeline{{Name: "p", Scope: scope}},
		})
		must(t, err)
		must(t, w.Add(t.Context(), store.Batch{Workload: "w", Pipeline: "p", Results: results}))
		must(t, w.Finish(t.Context()))
		run, err := db.Run(t.Context(), w.RunID())
		must(t, err)
		runs = append(runs, run)
	}
	c, err := Load(t.Context(), db, runs[0], runs[1], options)
	must(t, err)
	return c
}

func ok(function string, input uint64, instructions int64) store.Result {
	module, _, _ := strings.Cut(function, ".")
	return store.Result{
		Module: module, Function: function, Status: store.OK, InputHash: input, OutputHash: uint64(instructions),
		Values: metric.Values{metric.Instructions: instructions, metric.CodeBytes: 4 * instructions},
	}
}

func with(status store.Status, function string) store.Result {
	r := ok(function, 1, 0)
	r.Status, r.Values = status, nil
	return r
}

func expect(t *testing.T, s *Series, instructions Change, kinds map[string]Kind) {
	t.Helper()
	got := map[string]Kind{}
	for _, f := range s.Functions {
		got[f.Name] = f.Kind
	}
	if diff := cmp.Diff(kinds, got); diff != "" || s.Totals[metric.Instructions].Change != instructions {
		t.Errorf("instructions are %v, want %v; kinds (-want +got):\n%s", s.Totals[metric.Instructions].Change, instructions, diff)
	}
}

func TestKinds(t *testing.T) {
	unsized := ok("unsized", 1, 7)
	delete(unsized.Values, metric.CodeBytes)
	base := []store.Result{
		ok("same", 1, 10), ok("up", 1, 10), ok("down", 1, 8), ok("edited", 1, 100), ok("gone", 1, 1000), ok("crashes", 1, 5000),
		ok("unsized", 1, 7), with(store.Crash, "fixed"), with(store.Crash, "broken"), with(store.Crash, "worse"),
	}
	head := []store.Result{
		ok("same", 1, 10), ok("up", 1, 40), ok("down", 1, 4), ok("edited", 2, 200), ok("new", 1, 2000), with(store.Crash, "crashes"),
		unsized, ok("fixed", 1, 3000), with(store.Crash, "broken"), with(store.Miscompile, "worse"),
	}
	kinds := map[string]Kind{
		"up": Regressed, "down": Improved, "edited": InputChanged, "gone": Removed, "new": Added,
		"crashes": NewlyFailing, "worse": NewlyFailing, "unsized": LostSize, "fixed": Fixed,
	}
	db := newStore(t)
	c := compareResults(t, db, store.FunctionScope, Options{}, base, head)
	s := c.Series[0]
	expect(t, s, Change{35, 61}, kinds)
	if got, want := s.Totals[metric.Instructions].Geomean(), math.Pow(2, 0.25); math.Abs(got-want) > 1e-12 {
		t.Errorf("the geometric mean is %v, want %v", got, want)
	}
	if s.Totals[metric.CodeBytes].Change != (Change{112, 216}) || s.StillFailing != 1 {
		t.Errorf("code bytes are %v, and %d still fail", s.Totals[metric.CodeBytes].Change, s.StillFailing)
	}
	if want := "3 results newly failing; 1 regressed and 1 improved, of 4 comparable results; 4 set apart."; c.Verdict() != want {
		t.Errorf("the verdict is %q", c.Verdict())
	}
	kinds["edited"] = Regressed
	expect(t, compareResults(t, db, store.FunctionScope, Options{ByName: true}, base, head).Series[0], Change{135, 261}, kinds)
}

func TestCommandsDeleteAndCreate(t *testing.T) {
	base := []store.Result{ok("a.kept", 1, 10), ok("a.inlined", 1, 5), ok("a.old-clone", 0, 3), ok("b.caller", 1, 9), ok("b.callee", 1, 2), ok("c.f", 1, 50), ok("c.clone", 0, 50)}
	head := []store.Result{ok("a.kept", 1, 14), with(store.Removed, "a.inlined"), ok("a.clone", 0, 6), ok("b.caller", 1, 90), ok("b.callee", 2, 80), with(store.Crash, "c.f")}
	expect(t, compareResults(t, newStore(t), store.ModuleScope, Options{}, base, head).Series[0], Change{18, 20}, map[string]Kind{
		"a.kept": Regressed, "a.inlined": Improved, "a.old-clone": Improved, "a.clone": Regressed,
		"b.caller": InputChanged, "b.callee": InputChanged, "c.f": NewlyFailing, "c.clone": Removed,
	})
}

func TestZeroBaseline(t *testing.T) {
	c := compareResults(t, newStore(t), store.ModuleScope, Options{}, []store.Result{with(store.Removed, "f")}, []store.Result{ok("f", 1, 5)})
	data, err := json.Marshal(c.Data())
	must(t, err)
	if text := c.Page().Text(10); !strings.Contains(text, "up from 0") || strings.Contains(text, "NaN") || !strings.Contains(string(data), `"change":null`) {
		t.Errorf("%s\n%s", text, data)
	}
}

// The totals come from stored sums less what differs, which must equal adding up every pair.
func TestTotalsEqualTheirDefinition(t *testing.T) {
	db := newStore(t)
	rapid.Check(t, func(rt *rapid.T) {
		var sides [2][]store.Result
		instructions, bytes := Total{Metric: metric.Instructions.Metric()}, Total{Metric: metric.CodeBytes.Metric()}
		for i := range 6 {
			name := fmt.Sprint("f", i)
			unsized := ok(name, 1, 4)
			delete(unsized.Values, metric.CodeBytes)
			choices := rapid.SampledFrom([]store.Result{ok(name, 1, 2), ok(name, 1, 3), unsized, with(store.Crash, name), with(store.Removed, name)})
			b, h := choices.Draw(rt, "base"), choices.Draw(rt, "head")
			sides[0], sides[1] = append(sides[0], b), append(sides[1], h)
			if !b.Status.Failed() && !h.Status.Failed() {
				instructions.add(Change{b.Values[metric.Instructions], h.Values[metric.Instructions]})
				if b.OutputHash != unsized.OutputHash && h.OutputHash != unsized.OutputHash {
					bytes.add(Change{b.Values[metric.CodeBytes], h.Values[metric.CodeBytes]})
				}
			}
		}
		s := compareResults(t, db, store.FunctionScope, Options{}, sides[0], sides[1]).Series[0]
		for _, want := range []Total{instructions, bytes} {
			key := want.Metric.Key
			got := s.Totals[key]
			got.Metric, got.Unpaired, got.Incomplete = want.Metric, 0, false
			if got != want && !Lacks(s.Base, key) && !Lacks(s.Head, key) {
				rt.Fatalf("got %#v, want %#v", got, want)
			}
		}
	})
}

func TestAShortListLeavesTheCountsWhole(t *testing.T) {
	var base, head []store.Result
	for i := range int64(20) {
		name := fmt.Sprintf("m%d.f", i)
		base, head = append(base, ok(name, 1, 100)), append(head, ok(name, 1, 95+i))
	}
	db := newStore(t)
	all := compareResults(t, db, store.FunctionScope, Options{}, base, head).Series[0]
	short := compareResults(t, db, store.FunctionScope, Options{Listed: 2}, base, head).Series[0]
	expect(t, short, all.Totals[metric.Instructions].Change, map[string]Kind{"m19.f": Regressed, "m18.f": Regressed, "m0.f": Improved, "m1.f": Improved})
	if short.Count(Regressed) != 14 || short.grown.Functions != 14 || short.Spread != all.Spread || short.Spread[6][0] != 9 {
		t.Errorf("%d regressed, %d grown, spread %v", short.Count(Regressed), short.grown.Functions, short.Spread)
	}
}

func TestAMetricThatASideLacksIsNeverZero(t *testing.T) {
	counted := ok("f", 1, 10)
	counted.Values[metric.Guards] = 3
	s := compareResults(t, newStore(t), store.FunctionScope, Options{}, []store.Result{ok("f", 1, 10)}, []store.Result{counted}).Series[0]
	if total, compared := s.Totals[metric.Guards]; compared || s.Count(Regressed) > 0 {
		t.Errorf("guards are %v, and %d functions regressed", total.Change, s.Count(Regressed))
	}
}
