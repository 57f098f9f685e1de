package compare

import (
	"cmp"
	"encoding/csv"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/report/internal/text"
	"github.com/optbench/optbench/store"
)

// Columns returns the keys of a CSV file: the table's, so that every file has the same, and then any others.
func Columns(present []metric.Key) []metric.Key {
	keys := append(metric.Keys(func(metric.Metric) bool { return true }), present...)
	slices.SortFunc(keys, metric.Compare)
	return slices.Compact(keys)
}

// CSV writes a row with the totals of each series, one for each function that differs or lost its verdict, and one for each skipped file.
func (c *Comparison) CSV(w io.Writer) error {
	keys := Columns(c.Keys())
	heading := []string{"workload", "pipeline", "module", "function", "kind", "pass", "base_status", "head_status"}
	for _, key := range keys {
		heading = append(heading, "base_"+string(key), "head_"+string(key))
	}
	heading = append(heading, "incomplete", "base_verdict", "head_verdict", "head_reason", "without_verdict")
	heading = append(heading, "first_differs", "gap_opens", "inlining")

	rows := [][]string{heading}
	for _, s := range c.Series {
		rows = append(rows, s.totalRow(keys))
		for i := 0; c.Options.ByModule && i < len(s.Modules); i++ {
			rows = append(rows, s.moduleRow(s.Modules[i], keys))
		}
		for _, kind := range Kinds {
			for _, f := range s.Of(kind) {
				rows = append(rows, s.functionRow(f, keys))
			}
		}
		for _, f := range s.Lost {
			if f.Kind == "" {
				rows = append(rows, s.functionRow(f, keys))
			}
		}
	}
	status := map[bool]string{true: "skipped"}
	for _, file := range c.Skipped() {
		row := make([]string, len(heading))
		copy(row, []string{Cell(file.Workload), "", Cell(file.Module), "", "skipped", "", status[file.InBase], status[file.InHead]})
		rows = append(rows, row)
	}
	return csv.NewWriter(w).WriteAll(rows)
}

func (s *Series) totalRow(keys []metric.Key) []string {
	row := []string{Cell(s.Head.Workload), Cell(s.Head.Pipeline), "", "", "total", "", "", ""}
	var incomplete []string
	for _, key := range keys {
		t, compared := s.Totals[key]
		row = append(row, Digits(t.Base, compared), Digits(t.Head, compared))
		if s.Base.Incomplete(key) || s.Head.Incomplete(key) {
			incomplete = append(incomplete, string(key))
		}
	}
	return append(row, Cell(strings.Join(incomplete, " ")), "", "", "", strconv.FormatInt(s.WithoutVerdict, 10), "", "", "")
}

func (s *Series) moduleRow(m *Module, keys []metric.Key) []string {
	row := []string{Cell(s.Head.Workload), Cell(s.Head.Pipeline), Cell(m.Name), "", "module", "", "", ""}
	for _, key := range keys {
		change, compared := m.Changes[key]
		row = append(row, Digits(change.Base, compared), Digits(change.Head, compared))
	}
	return append(row, "", "", "", "", "", "", "", "")
}

func (s *Series) functionRow(f *Function, keys []metric.Key) []string {
	kind := cmp.Or(string(f.Kind), "unchanged")
	row := []string{Cell(s.Head.Workload), Cell(s.Head.Pipeline), Cell(f.Module), Cell(f.Name), kind, Cell(f.Pass), statusOf(f.Base), statusOf(f.Head)}
	for _, key := range keys {
		row = append(row, cellOf(f.Base, s.Base, key), cellOf(f.Head, s.Head, key))
	}
	baseVerdict, _ := verdictOf(f.Base)
	headVerdict, headReason := verdictOf(f.Head)
	return append(row, "", Cell(string(baseVerdict)), Cell(string(headVerdict)), Cell(headReason), "",
		Cell(f.FirstDiffers()), Cell(f.GapOpens()), Cell(f.Inlining()))
}

func verdictOf(r *store.Result) (verdict store.Verdict, reason string) {
	if r == nil {
		return store.Unchecked, ""
	}
	return r.Check.Verdict, r.VerdictReason()
}

func statusOf(r *store.Result) string {
	if r == nil {
		return ""
	}
	return string(r.Status)
}

// cellOf gives a function that was removed 0 of each count that its series has, and no code.
func cellOf(r *store.Result, series store.Series, key metric.Key) string {
	if r == nil {
		return ""
	}
	if r.Status == store.Removed {
		return Digits(0, key.Metric().Source == metric.Output && series.Totals[key].Measured)
	}
	value, has := r.Values[key]
	return Digits(value, has && !r.Status.Failed())
}

// Digits spells a number for a CSV file, and nothing for one that is absent.
func Digits(n int64, present bool) string {
	if !present {
		return ""
	}
	return strconv.FormatInt(n, 10)
}

// Cell keeps a name from being read as a formula by a spreadsheet, or as a control code by a terminal.
func Cell(s string) string {
	s = text.Clean(s)
	if strings.IndexAny(strings.TrimSpace(s), "=+-@") == 0 {
		return "'" + s
	}
	return s
}
