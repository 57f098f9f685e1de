//go:build cgo

package compare

import (
	"fmt"
	"slices"
	"testing"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/store"
)

func same(r store.Result) store.Result {
	r.Check.Verdict = store.Same
	return r
}

func inconclusive(r store.Result) store.Result {
	r.Check = store.Check{Verdict: store.Inconclusive, Reason: "why"}
	return r
}

func lostNames(s *Series) (names []string) {
	for _, f := range s.Lost {
		names = append(names, f.Name)
	}
	return names
}

func TestFunctionsWithoutAVerdict(t *testing.T) {
	base := []store.Result{
		same(ok("better", 1, 10)), same(ok("lost", 1, 10)), inconclusive(ok("never", 1, 10)), same(ok("grew", 1, 10)),
		same(ok("equal", 1, 10)), inconclusive(ok("idle", 1, 10)), inconclusive(ok("found", 1, 10)), ok("unchecked", 1, 10),
		inconclusive(ok("deleted", 1, 10)), with(store.Crash, "fixed"),
	}
	head := []store.Result{
		same(ok("better", 1, 9)), inconclusive(ok("lost", 1, 4)), inconclusive(ok("never", 1, 8)), inconclusive(ok("grew", 1, 13)),
		inconclusive(ok("equal", 1, 10)), inconclusive(ok("idle", 1, 10)), same(ok("found", 1, 9)), ok("unchecked", 1, 9),
		with(store.Removed, "deleted"), inconclusive(ok("fixed", 1, 10)), inconclusive(ok("new", 1, 10)),
	}
	c := compareResults(t, newStore(t), store.FunctionScope, Options{}, base, head)
	s := c.Series[0]
	expect(t, s, Change{90, 72}, map[string]Kind{
		"better": Improved, "found": Improved, "unchecked": Improved, "deleted": Improved,
		"lost": Unverified, "never": Unverified, "grew": Regressed, "fixed": Fixed, "new": Added,
	})
	total := s.Totals[metric.Instructions]
	if total.Smaller != 4 || total.Unverified != 2 || total.Larger != 1 || total.Same() != 2 || total.Verified() != (Change{90, 80}) {
		t.Errorf("the total is %#v", total)
	}
	if got := lostNames(s); !slices.Equal(got, []string{"lost", "grew", "equal"}) {
		t.Errorf("%q lost their verdict", got)
	}
	want := "1 regressed, 4 improved and 2 unverified, of 9 comparable results; 2 set apart; 4 changed functions without a verdict."
	if c.Verdict() != want {
		t.Errorf("the verdict is %q", c.Verdict())
	}
}

func TestNoMetricImprovesWithoutAVerdict(t *testing.T) {
	mixed := inconclusive(ok("f", 1, 11))
	mixed.Values[metric.CodeBytes] = 30
	s := compareResults(t, newStore(t), store.FunctionScope, Options{}, []store.Result{ok("f", 1, 10)}, []store.Result{mixed}).Series[0]
	expect(t, s, Change{10, 11}, map[string]Kind{"f": Regressed})
	if bytes := s.Totals[metric.CodeBytes]; bytes.Smaller != 0 || bytes.UnverifiedGain != 10 || bytes.Trend() != "" {
		t.Errorf("code bytes are %#v", bytes)
	}
	if s.Spread != (Spread{6: {1, 0}}) {
		t.Errorf("the spread is %v", s.Spread)
	}
}

func TestAShortListOfLostVerdictsLeavesTheCountsWhole(t *testing.T) {
	var base, head []store.Result
	for i := range int64(20) {
		name := fmt.Sprintf("m%d.f", i)
		base = append(base, same(ok(name, 1, 100)))
		head = append(head, inconclusive(ok(name, 1, 100-i)))
	}
	s := compareResults(t, newStore(t), store.FunctionScope, Options{Listed: 2}, base, head).Series[0]
	if got := lostNames(s); !slices.Equal(got, []string{"m19.f", "m18.f"}) || s.LostVerdicts != 20 || s.WithoutVerdict != 19 {
		t.Errorf("%q are listed of %d, and %d changed", got, s.LostVerdicts, s.WithoutVerdict)
	}
}
