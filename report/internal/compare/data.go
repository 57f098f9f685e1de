package compare

import (
	"encoding/csv"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/optbench/optbench/report/internal/text"
	"github.com/optbench/optbench/store"
)

// Data is a comparison as JSON. Its keys are public, and so are kept apart from the model.
type Data struct {
	Verdict string       `json:"verdict"`
	Base    runData      `json:"base"`
	Head    runData      `json:"head"`
	Notes   []string     `json:"notes"`
	Skipped []Skipped    `json:"skipped"`
	Series  []seriesData `json:"series"`
}

type runData struct {
	ID      int64  `json:"id"`
	Label   string `json:"label"`
	Commit  string `json:"commit_sha"`
	Subject string `json:"subject"`
	Dirty   bool   `json:"dirty"`
}

type seriesData struct {
	Workload     string                 `json:"workload"`
	Pipeline     string                 `json:"pipeline"`
	BasePipeline string                 `json:"base_pipeline"`
	Instructions *metricData            `json:"instructions"`
	CodeBytes    *metricData            `json:"code_bytes"`
	Operations   map[string]*metricData `json:"operations"` // by the key of each [Tally] that either side has
	Executed     *metricData            `json:"executed"`
	CompileNS    *metricData            `json:"compile_ns"`
	Counts       map[Kind]int64         `json:"counts"`
	StillFailing int64                  `json:"still_failing"`
	Functions    []functionData         `json:"functions"`
}

type metricData struct {
	Items     int64    `json:"items"`
	Base      int64    `json:"base"`
	Head      int64    `json:"head"`
	Change    *float64 `json:"change"`
	Geomean   float64  `json:"geomean,omitzero"`
	Improved  int64    `json:"improved"`
	Regressed int64    `json:"regressed"`
	Same      int64    `json:"same"`
}

type functionData struct {
	Module   string      `json:"module"`
	Function string      `json:"function"`
	Kind     Kind        `json:"kind"`
	Pass     string      `json:"pass,omitempty"`
	Base     *resultData `json:"base"`
	Head     *resultData `json:"head"`
}

type resultData struct {
	Status       store.Status     `json:"status"`
	Instructions *int64           `json:"instructions"`
	CodeBytes    *int64           `json:"code_bytes"`
	Operations   map[string]int64 `json:"operations,omitempty"` // those that are not 0
	Message      string           `json:"message,omitempty"`
}

// Data returns the whole comparison, for encoding as JSON.
func (c *Comparison) Data() Data {
	run := func(r store.Run) runData { return runData{r.ID, r.Label, r.Commit.SHA, r.Commit.Subject, r.Dirty} }
	d := Data{Verdict: c.Verdict(), Base: run(c.Base), Head: run(c.Head), Notes: append([]string{}, c.Notes()...), Series: []seriesData{}}
	d.Skipped = c.Skipped()
	for _, s := range c.Series {
		d.Series = append(d.Series, s.data())
	}
	return d
}

func (s *Series) data() seriesData {
	d := seriesData{
		Workload: s.Head.Workload, Pipeline: s.Head.Pipeline, BasePipeline: s.Base.Pipeline,
		Instructions: s.Instructions.data(), CodeBytes: s.CodeBytes.data(), Executed: s.Executed.data(), CompileNS: s.CompileNS.data(),
		Counts: map[Kind]int64{}, StillFailing: s.StillFailing, Functions: []functionData{},
	}
	d.Operations = map[string]*metricData{}
	for i, m := range s.Tallies {
		if m.Change != (Change{}) {
			d.Operations[Tallies[i].Key] = m.data()
			d.Operations[Tallies[i].Key].Geomean = 0
		}
	}
	for _, kind := range Kinds {
		d.Counts[kind] = s.Count(kind)
		for _, f := range s.Of(kind) {
			d.Functions = append(d.Functions, functionData{f.Module, f.Name, kind, f.Pass, dataOf(f.Base), dataOf(f.Head)})
		}
	}
	return d
}

func (m Metric) data() *metricData {
	if m.Items == 0 {
		return nil
	}
	return &metricData{m.Items, m.Base, m.Head, Finite(m.Growth()), m.Geomean(), m.Smaller, m.Larger, m.Same()}
}

// Finite returns nil for a number that JSON cannot hold.
func Finite(x float64) *float64 {
	if math.IsInf(x, 0) || math.IsNaN(x) {
		return nil
	}
	return &x
}

func dataOf(r *store.Result) *resultData {
	if r == nil {
		return nil
	}
	d := &resultData{Status: r.Status, Message: r.Message, Operations: map[string]int64{}}
	for _, t := range Tallies {
		if n := t.Of(&r.Counts); n != 0 {
			d.Operations[t.Key] = n
		}
	}
	if !r.Status.Failed() {
		d.Instructions = &r.Instructions
	}
	if r.CodeBytes.Valid {
		d.CodeBytes = &r.CodeBytes.Int64
	} else if d.Message == "" {
		d.Message = r.NoSize
	}
	return d
}

// CSV writes a row with the totals of each series, and one for each function that differs.
func (c *Comparison) CSV(w io.Writer) error {
	rows := [][]string{{
		"workload", "pipeline", "module", "function", "kind", "pass", "base_status", "head_status",
		"base_instructions", "head_instructions", "base_code_bytes", "head_code_bytes",
	}}
	for _, t := range Tallies {
		rows[0] = append(rows[0], "base_"+t.Key, "head_"+t.Key)
	}
	for _, s := range c.Series {
		d := s.data()
		row := func(cells ...string) []string { return append([]string{Cell(d.Workload), Cell(d.Pipeline)}, cells...) }
		total := slices.Concat(row("", "", "total", "", "", ""), d.Instructions.cells(), d.CodeBytes.cells())
		for _, m := range s.Tallies {
			total = append(total, m.data().cells()...)
		}
		rows = append(rows, total)
		for _, f := range d.Functions {
			base, head := f.Base.cells(), f.Head.cells()
			cells := row(Cell(f.Module), Cell(f.Function), string(f.Kind), Cell(f.Pass))
			for i := range base {
				cells = append(cells, base[i], head[i])
			}
			rows = append(rows, cells)
		}
	}
	return csv.NewWriter(w).WriteAll(append(rows, c.skippedRows()...))
}

func (m *metricData) cells() []string {
	if m == nil {
		return []string{"", ""}
	}
	return []string{digits(&m.Base), digits(&m.Head)}
}

func (r *resultData) cells() (cells [3 + len(Tallies)]string) {
	if r == nil {
		return cells
	}
	cells[0], cells[1], cells[2] = string(r.Status), digits(r.Instructions), digits(r.CodeBytes)
	for i, t := range Tallies {
		if r.Instructions != nil {
			cells[3+i] = digits(new(r.Operations[t.Key]))
		}
	}
	return cells
}

func digits(n *int64) string {
	if n == nil {
		return ""
	}
	return strconv.FormatInt(*n, 10)
}

// Cell keeps a name from being read as a formula by a spreadsheet, or as a control code by a terminal.
func Cell(s string) string {
	if s = text.Clean(s); strings.IndexAny(strings.TrimSpace(s), "=+-@") == 0 {
		return "'" + s
	}
	return s
}
