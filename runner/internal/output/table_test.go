package output

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func tableOf(t *testing.T, text string) (string, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "table")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	found, err := readTable(t.Context(), path)
	var rows []string
	for _, f := range found.functions {
		rows = append(rows, fmt.Sprintf("%s %v %q", f.name, f.values, f.listing))
	}
	return strings.Join(rows, "; "), err
}

func TestTableAsProgramsWriteIt(t *testing.T) {
	const clean = `{"function": "é", "instructions": 12, "listing": "a\n", "metrics": {"Hot": 3, "spills": 0}}` + "\n" + `{"function": "g"}` + "\n"
	const want = `é map[Hot:3 instructions:12 spills:0] "a\n"; g map[] ""`
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"clean":          clean,
		"Windows":        "\uFEFF" + strings.ReplaceAll(clean, "}\n", "}\r\n"),
		"UTF-16":         wide,
		"loose lines":    "\n " + strings.TrimSpace(strings.ReplaceAll(clean, "}\n", "} \n\n")),
		"floats":         strings.NewReplacer("12", "1.2e1", "3", "3.0").Replace(clean),
		"null is absent": strings.Replace(clean, `"g"`, `"g", "code_bytes": null, "metrics": {"Hot": null}`, 1),
	} {
		if got, err := tableOf(t, text); got != want || err != nil {
			t.Errorf("%s: got %s, %v", name, got, err)
		}
	}
}

func TestBadLineIsNamed(t *testing.T) {
	for line, want := range map[string]string{
		`compiling f...`:                                                   `expected one JSON object, and found "compiling f..."`,
		`[{"function": "f"}]`:                                              "expected one JSON object",
		`{"function": "f",`:                                                "does not end on this line",
		`{"function": "f"},`:                                               "no comma",
		`{'function': 'f'}`:                                                "invalid character",
		`{"instructions": 1}`:                                              `it needs "function"`,
		`{"function": 7}`:                                                  "function: expected a string",
		`{"function": "first"}`:                                            "is on line 1 too",
		`{"function": "f", "function": "g"}`:                               "comes twice",
		`{"function": "caf` + "\xe9" + `"}`:                                "not UTF-8",
		`{"function": "f", "Instructions": 1}`:                             `did you mean "instructions"`,
		`{"function": "f", "instructions": "12"}`:                          "expected a whole number",
		`{"function": "f", "code_bytes": -1}`:                              "expected a whole number",
		`{"function": "f", "metrics": {"x": 0.5}}`:                         "expected a whole number",
		`{"function": "f", "metrics": {"x": 1e30}}`:                        "expected a whole number",
		`{"function": "f", "metrics": {"failure": 1}}`:                     "the gate uses that word",
		`{"function": "f", "metrics": {"data_bytes": 1}}`:                  "measures data_bytes itself",
		`{"function": "f", "code_bytes": 1, "metrics": {"code_bytes": 2}}`: "given twice",
	} {
		_, err := tableOf(t, `{"function": "first"}`+"\n\n"+line+"\n")
		if _, invalid := errors.AsType[*InvalidError](err); !invalid || !strings.HasPrefix(err.Error(), "line 3 ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", line, err)
		}
	}
}
