package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/optbench/optbench/report/internal/changes"
	"github.com/optbench/optbench/report/internal/compare"
	"github.com/optbench/optbench/report/internal/text"
)

// functionTable is what functions.js shows.
type functionTable struct {
	Folder string                 `json:"folder"` // of the pages of functions
	Sides  string                 `json:"sides"`  // the arguments that name this comparison to a command
	Counts map[compare.Kind]int64 `json:"counts"` // listed or not
	Series []seriesName           `json:"series"`
	Rows   []functionRow          `json:"rows"`

	Differing int64 `json:"differing"`
	rowOf     map[*compare.Function]int
}

type seriesName struct {
	Name     string `json:"name"`
	Workload string `json:"workload"`
	Pipeline string `json:"pipeline"`
}

type functionRow struct {
	Series       int          `json:"s"`
	Module       string       `json:"m"`
	Symbol       string       `json:"f"`
	Name         string       `json:"n,omitempty"`    // if the symbol was demangled or cut
	FullName     string       `json:"full,omitempty"` // if the name was shortened
	Kind         compare.Kind `json:"k"`
	Instructions [2]int64     `json:"i,omitzero"`
	CodeBytes    [2]int64     `json:"b,omitzero"`
	Pass         string       `json:"p,omitempty"`
	Inlining     string       `json:"inl,omitempty"`
	Inconclusive bool         `json:"inc,omitempty"`
	Changes      []int        `json:"c,omitempty"`    // the ranks of its kinds of change
	File         int          `json:"file,omitempty"` // that has its page, from 1
}

// listedMovers returns as many as the table holds: the most pressing kinds first, and of each those that moved farthest.
func (p *comparisonPage) listedMovers() []compare.Mover {
	movers := p.Movers()
	slices.SortStableFunc(movers, func(a, b compare.Mover) int {
		byKind := cmp.Compare(slices.Index(compare.Kinds, a.Kind), slices.Index(compare.Kinds, b.Kind))
		return cmp.Or(byKind, compare.ByMove(a.Function, b.Function))
	})
	return movers[:min(len(movers), p.Limits.Functions)]
}

func newFunctionTable(c comparison, loaded *compare.Comparison, movers []compare.Mover) functionTable {
	t := functionTable{
		Folder: c.Folder(), Sides: c.arguments(), Counts: map[compare.Kind]int64{},
		Series: []seriesName{}, Rows: []functionRow{}, rowOf: map[*compare.Function]int{},
	}
	for _, kind := range compare.Kinds {
		t.Counts[kind] = loaded.Count(kind)
		t.Differing += loaded.Count(kind)
	}
	for _, s := range loaded.Series {
		t.Series = append(t.Series, seriesName{s.Name(), text.Clean(s.Head.Workload), text.Clean(s.Head.Pipeline)})
	}
	for i, m := range movers {
		t.rowOf[m.Function] = i
		t.Rows = append(t.Rows, newFunctionRow(m, slices.Index(loaded.Series, m.Series)))
	}
	return t
}

func newFunctionRow(m compare.Mover, series int) functionRow {
	const nameCharacters = 100
	row := functionRow{
		Series: series, Module: text.Clean(m.Module), Symbol: text.Clean(m.Name), Kind: m.Kind,
		Instructions: [2]int64{m.Instructions.Base, m.Instructions.Head}, CodeBytes: [2]int64{m.CodeBytes.Base, m.CodeBytes.Head},
		Pass: text.Clean(m.Pass), Inconclusive: m.Inconclusive(), Inlining: text.Clean(m.Inlining()),
	}
	name, full := text.Name(m.Name, nameCharacters), text.Clean(text.Demangle(m.Name))
	if name != row.Symbol {
		row.Name = name
	}
	if full != name && full != row.Symbol {
		row.FullName = full
	}
	return row
}

// noteChanges tells each row which of the kinds on the page it has.
func (t functionTable) noteChanges(kinds []*changes.Kind, movers []compare.Mover) {
	for i, k := range kinds[:min(len(kinds), siteKinds)] {
		for _, function := range k.Functions {
			row := &t.Rows[t.rowOf[movers[function].Function]]
			row.Changes = append(row.Changes, i+1)
		}
	}
}

// arguments returns those that make `diff` or `report` compare the same.
func (c comparison) arguments() string {
	words := []string{fmt.Sprint(c.Base.ID), fmt.Sprint(c.Head.ID)}
	if c.options.HeadPipeline != "" {
		words = append(words, "--pipelines", c.options.BasePipeline+","+c.options.HeadPipeline)
	}
	if c.options.ByName {
		words = append(words, "--by-name")
	}
	return text.Clean(text.Command(words...))
}
