//go:build cgo

package report

import (
	"encoding/csv"
	"strings"
	"testing"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/store"
)

const awkwardReason = "=<script>|\x1b"

// storeWithUnverified has two runs. In the second, one function grows by 10, one shrinks
// by 50 and loses its verdict, and one loses its verdict on the same output.
func storeWithUnverified(t *testing.T) *store.Store {
	same := func(function string, n int64) store.Result { return checked(ok(function, n), store.Same, "") }
	db := newStore(t)
	record(t, db, runAt(1), results(same("grows", 50), same("shrinks", 100), same("stays", 50)))
	record(t, db, runAt(2), results(
		same("grows", 60), checked(ok("shrinks", 50), store.Inconclusive, awkwardReason), checked(ok("stays", 50), store.Inconclusive, "too slow")))
	return db
}

func lacks(t *testing.T, text string, unwanted ...string) {
	t.Helper()
	for _, part := range unwanted {
		if strings.Contains(text, part) {
			t.Errorf("%q is in:\n%s", part, text)
		}
	}
}

func TestUnverifiedInEveryFormatOfCompare(t *testing.T) {
	const headline = "1 regressed, 0 improved and 1 unverified, of 3 comparable results; 1 changed function without a verdict."
	db := storeWithUnverified(t)
	compared := func(format Format) string {
		var out strings.Builder
		must(t, Compare(t.Context(), &out, db, CompareOptions{Format: format, Top: 1}))
		return out.String()
	}
	for _, format := range []Format{Text, Markdown} {
		contains(t, compared(format), headline, "Lost their verdict (2)", "and 1 more", "Unverified: smaller, but without a verdict (1)")
		lacks(t, compared(format), "Largest improvements", "too slow", "\x1b")
	}
	lacks(t, compared(Markdown), "<script>")
	contains(t, compared(JSON), `"kind": "unverified"`, `"without_verdict": 1`, `"unverified_gain": 50`, `"reason": "too slow"`)

	table := compared(CSV)
	contains(t, table, ",shrinks,unverified,", `,same,inconclusive,'=<script>|\x1b,`, ",stays,unchanged,", ",,,,1,,,\n")
	_, err := csv.NewReader(strings.NewReader(table)).ReadAll() // which holds every row to the heading's length
	must(t, err)

	dir := t.TempDir()
	writeSite(t, db, dir, SiteOptions{})
	site := files(t, dir)
	contains(t, site["compare-1-2.html"], headline, "Lost their verdict (2)", "too slow", `"k":"unverified"`, "Unverified</th>")
	contains(t, site["compare-1-2/1.js"], "<dt>No verdict</dt>")
	lacks(t, site["compare-1-2.html"]+site["compare-1-2/1.js"], "<script>", "\x1b", "n better")
	lacks(t, site[indexName], "change better")
	contains(t, summary(t, db, 2), "and 1 unverified", "The check was inconclusive on 1 result whose code changed.")
}

func TestAnUnverifiedGainPaysForNoRegression(t *testing.T) {
	const decides = "once the gains of unverified functions are left out"
	db := storeWithUnverified(t)
	runs, err := db.Runs(t.Context())
	must(t, err)
	judged := func(format Format, percent float64, accepted ...Acceptance) string {
		limits := []Limit{{Metric: metric.Instructions, Percent: percent}}
		v, err := Judge(t.Context(), db, runs[1], Baseline{Run: runs[0], Limits: limits, Accepted: accepted})
		must(t, err)
		var out strings.Builder
		must(t, v.Write(&out, format))
		return out.String()
	}
	contains(t, judged(Text, 1),
		"The gate fails: instructions in w / O2 changed by +5.00%, over the limit of 1%, "+decides+"; 1 changed function without a verdict.\n",
		"leaves out a gain of 50 in 1 function without a verdict, with which the change is -20.00%", "Lost their verdict (2)")
	contains(t, judged(JSON, 1), `"head": 210`, `"unverified_gain": 50`, "ceiling: 5%")
	contains(t, judged(CSV, 1), ",200,210,1,,,,,50\n", "unjudged,verdict,,w,O2,m.ll,stays,,lost its verdict: too slow,")
	contains(t, judged(JUnit, 1), decides, `failures="1"`, `<skipped message="1 changed function without a verdict"`, "lost its verdict: too slow")

	// A missing verdict fails nothing by itself.
	passed := judged(Text, 5)
	contains(t, passed, "The gate passes on 3 comparable results; 1 changed function without a verdict.\n")
	lacks(t, passed, "leaves out a gain")

	// An entry's ceiling holds for the same total as the limit.
	entry := Acceptance{Subject: Subject(metric.Instructions), Ceiling: 4, Reason: "meant"}
	contains(t, judged(Text, 1, entry), "over the limit of 4%, "+decides, `over the ceiling of the entry "meant"; leaves out a gain`)
	entry.Ceiling = 5
	contains(t, judged(Text, 1, entry), "The gate passes", "1 check accepted")
}
