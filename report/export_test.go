//go:build cgo

package report

import (
	"encoding/csv"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"golang.org/x/perf/benchfmt"

	"github.com/optbench/optbench/store"
)

func TestExportsReadBack(t *testing.T) {
	const name = "=a b/c,\"\n-8"
	db := newStore(t)
	record(t, db, runAt(1), results(ok(name, 10), crashed("broken")))
	runs, err := db.Runs(t.Context())
	must(t, err)
	export := func(format Format, totals bool) *strings.Reader {
		var out strings.Builder
		must(t, Export(t.Context(), &out, db, runs, ExportOptions{Format: format, Totals: totals, Warn: func(string) {}}))
		return strings.NewReader(out.String())
	}

	var rows []exportedRow
	must(t, json.NewDecoder(export(JSON, false)).Decode(&rows))
	if len(rows) != 2 || rows[0].Function != name || *rows[0].CodeBytes != 40 || rows[1].Instructions != nil {
		t.Errorf("JSON: %+v", rows)
	}

	records, err := csv.NewReader(export(CSV, false)).ReadAll()
	must(t, err)
	if want := []string{`'=a b/c,"\n-8`, "O2", "ok", "20", "10", "40", "10000", ""}; len(records) != 3 || !slices.Equal(records[1][5:13], want) {
		t.Errorf("CSV: %q", records)
	}

	var names []string
	reader := benchfmt.NewReader(export(Benchmark, false), "export")
	for reader.Scan() {
		if r, isResult := reader.Result().(*benchfmt.Result); isResult {
			size, _ := r.Value("code-bytes")
			if names = append(names, r.Name.String()); size != 40 || r.GetConfig("commit") != sha(1) {
				t.Errorf("benchmark: %+v", r)
			}
		}
	}
	if !slices.Equal(names, []string{`Optimise/workload=w/pipeline=O2/module=m.ll/function==a%20b%2Fc,"\n%2D8`}) ||
		reader.Units().Get("instructions", "assume").Value != "exact" {
		t.Errorf("benchmarks: %q", names)
	}

	must(t, json.NewDecoder(export(JSON, true)).Decode(&rows))
	if len(rows) != 1 || rows[0].Status != incomplete || *rows[0].Instructions != 10 {
		t.Errorf("totals: %+v", rows)
	}
}

func TestATotalThatLacksSizesIsIncompleteInEveryFormat(t *testing.T) {
	db := newStore(t)
	record(t, db, runAt(1), results(ok("f", 10), unsized(ok("g", 10), "inline assembly")))
	runs, err := db.Runs(t.Context())
	must(t, err)
	export := func(format Format) (text, warning string) {
		var out strings.Builder
		must(t, Export(t.Context(), &out, db, runs, ExportOptions{Format: format, Totals: true, Warn: func(message string) { warning = message }}))
		return out.String(), warning
	}
	text, _ := export(CSV)
	contains(t, text, ",O2,incomplete,40,20,40,", ",code_bytes,,,,\n")
	text, _ = export(JSON)
	contains(t, text, `"status":"incomplete"`, `"incomplete":["code_bytes"]`)

	text, warning := export(Benchmark)
	contains(t, warning, "the incomplete totals of code_bytes")
	contains(t, text, " 20 instructions")
	if strings.Contains(text, " 40 code-bytes") {
		t.Errorf("benchstat would take a part of the size for the whole:\n%s", text)
	}
}

func TestExportsHaveVerdicts(t *testing.T) {
	wrong := checked(ok("a", 1), store.Differs, "arguments (1)")
	wrong.Status, wrong.Message = store.Miscompile, "returns 2\ninput: arguments (1)"
	db := newStore(t)
	record(t, db, runAt(1), results(wrong, checked(ok("b", 1), store.Inconclusive, "=why"), ok("c", 1)))
	runs, err := db.Runs(t.Context())
	must(t, err)
	export := func(format Format) string {
		var out strings.Builder
		must(t, Export(t.Context(), &out, db, runs, ExportOptions{Format: format}))
		return out.String()
	}
	contains(t, export(JSON),
		`"verdict":"differs","reason":"returns 2\ninput: arguments (1)","blocks":3,"blocks_reached":2}`,
		`"verdict":"","reason":"","blocks":null,"blocks_reached":null}`)

	text := export(CSV)
	contains(t, text, `,differs,returns 2\ninput: arguments (1),3,2`, ",inconclusive,'=why,3,2\n", ",,,,,\n")
	records, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	must(t, err)
	if names := slices.Sorted(slices.Values(records[0])); len(slices.Compact(names)) != len(records[0]) {
		t.Errorf("two columns have one name: %q", records[0])
	}
}
