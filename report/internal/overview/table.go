package overview

import (
	"slices"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/report/internal/compare"
	"github.com/optbench/optbench/report/internal/text"
)

// A Table has a row for each pipeline, under the name of its workload. It has no empty row or column.
type Table struct {
	Heading   string
	Columns   []Column
	Workloads []Workload
	Sized     bool // each workload's name is followed by its [Workload.Size]
}

// A Column is one number of each row.
type Column struct {
	Heading   string
	HasChange bool // a column of changes goes beside it

	own  bool // the heading is a name that a compiler chose
	cell func(Row) Figure
}

// Title returns the heading as a page has it.
func (c Column) Title() string {
	if c.own {
		return c.Heading
	}
	return text.Capital(c.Heading)
}

// Cell returns the column's figure in a row.
func (c Column) Cell(r Row) Figure { return c.cell(r) }

// A Figure is a total and its change, spelt out.
type Figure struct {
	Value    string
	Change   string // empty if there is no earlier run
	Trend    string // that of [compare.Total.Trend]
	Failures bool   // the value counts those
}

// Table makes one of some columns.
func (o *Overview) Table(heading string, columns []Column) Table {
	t, rows := Table{Heading: heading}, o.Rows()
	for _, c := range columns {
		c.HasChange = slices.ContainsFunc(rows, func(r Row) bool { return c.cell(r).Change != "" })
		if slices.ContainsFunc(rows, func(r Row) bool { return c.cell(r).Value != "" }) {
			t.Columns = append(t.Columns, c)
		}
	}
	isEmpty := func(r Row) bool {
		return !slices.ContainsFunc(t.Columns, func(c Column) bool { return c.cell(r).Value != "" })
	}
	for _, w := range o.Workloads {
		w.Rows = slices.DeleteFunc(slices.Clone(w.Rows), isEmpty)
		if len(w.Rows) > 0 {
			t.Workloads = append(t.Workloads, w)
		}
	}
	return t
}

// Span returns how many columns it takes, with those of the pipelines and the changes.
func (t Table) Span() int {
	span := 1 + len(t.Columns)
	for _, c := range t.Columns {
		if c.HasChange {
			span++
		}
	}
	return span
}

// Totals returns the main table.
func (o *Overview) Totals() Table {
	failed := func(r Row) Figure { return Figure{Value: unlessZero(r.Failed), Failures: r.Failed > 0} }
	columns := []Column{
		o.whereRowsDiffer("functions", Row.functions),
		{Heading: "failed", cell: failed},
		o.whereRowsDiffer("instructions before", Row.before),
	}
	for _, m := range metric.All() {
		if len(o.rowsWith(func(r Row) bool { return r.isMain(m) })) > 0 {
			columns = append(columns, Column{Heading: m.Label, cell: func(r Row) Figure { return r.figure(m) }})
		}
	}
	t := o.Table("Totals", append(columns,
		kindColumn("regressed", compare.Regressed),
		kindColumn("improved", compare.Improved),
		countColumn("inconclusive", func(r Row) int64 { return r.Inconclusive })))
	t.Sized = true
	return t
}

// isMain reports whether the row needs a metric in the main table: a main one that it has, or data where that says something.
func (r Row) isMain(m metric.Metric) bool {
	if m.Key == metric.DataBytes {
		moved := r.Change != nil && r.Change.Totals[m.Key].Delta() != 0
		return r.Totals[m.Key].Measured && (moved || r.opaque())
	}
	return m.Group == metric.Main && r.sought(m.Key)
}

func (r Row) sought(key metric.Key) bool { return r.Totals[key].Measured || r.Incomplete(key) }

// Details returns the further tables that have anything to show.
func (o *Overview) Details() []Table {
	tables := []Table{
		o.Table("The compiler's own metrics", o.OwnColumns()),
		o.Table("Runtime operations left in the code", o.OperationColumns()),
		o.Table("Behaviour check", checkColumns()),
		o.Table("Functions in special cases", []Column{
			countColumn("no size", Row.Unsized),
			countColumn("removed by the optimiser", func(r Row) int64 { return r.Removed }),
			kindColumn("newly failing", compare.NewlyFailing),
			kindColumn("no longer sized", compare.LostSize),
			kindColumn("input changed", compare.InputChanged),
			countColumn("changed, and inconclusive", Row.withoutVerdict),
			kindColumn("unverified", compare.Unverified),
		}),
	}
	return slices.DeleteFunc(tables, func(t Table) bool { return len(t.Columns) == 0 })
}

// OwnColumns returns those of the metrics that compilers report of themselves.
func (o *Overview) OwnColumns() (columns []Column) {
	var keys []metric.Key
	for _, row := range o.Rows() {
		keys = append(keys, metric.SortedKeys(row.Totals)...)
	}
	slices.SortFunc(keys, metric.Compare)
	for _, key := range slices.Compact(keys) {
		if key.Metric().Group == metric.Own {
			columns = append(columns, metricColumn(key))
		}
	}
	return columns
}

// OperationColumns returns those of the runtime operations that there are, if any of the code is managed.
func (o *Overview) OperationColumns() (columns []Column) {
	managed := false
	for _, key := range metric.In(metric.Operations) {
		if len(o.rowsWith(func(r Row) bool { return r.Totals[key].Value != 0 })) > 0 {
			columns = append(columns, metricColumn(key))
			managed = managed || key != metric.IndirectCalls // plain code has those too
		}
	}
	if !managed {
		return nil
	}
	return columns
}

func checkColumns() []Column {
	column := func(heading string, spell func(Row) string) Column {
		return Column{Heading: heading, cell: func(r Row) Figure {
			if !r.wasChecked() {
				return Figure{}
			}
			return Figure{Value: spell(r)}
		}}
	}
	executed := func(r Row) int64 { return r.Totals[metric.Executed].Value }
	return []Column{
		column("behaved the same", func(r Row) string { return text.Count(r.Checked) }),
		column("inconclusive", func(r Row) string { return text.Count(r.Inconclusive) }),
		column("blocks reached", func(r Row) string { return text.Share(r.BlocksReached, r.BlocksChecked) }),
		column("instructions executed", func(r Row) string { return text.Count(executed(r)) }),
		column("share of the input's", func(r Row) string { return text.Share(executed(r), r.ExecutedBefore) }),
	}
}

func (r Row) wasChecked() bool { return r.Checked+r.Inconclusive > 0 }

// metricColumn is empty in the rows that lack the metric.
func metricColumn(key metric.Key) Column {
	m := key.Metric()
	return Column{Heading: text.Clip(m.Label, 60), own: m.Group == metric.Own, cell: func(r Row) Figure {
		if !r.sought(key) {
			return Figure{}
		}
		return r.figure(m)
	}}
}

func countColumn(heading string, count func(Row) int64) Column {
	return Column{Heading: heading, cell: func(r Row) Figure { return Figure{Value: unlessZero(count(r))} }}
}

func kindColumn(heading string, kind compare.Kind) Column {
	return countColumn(heading, func(r Row) int64 { return r.count(kind) })
}

func unlessZero(n int64) string {
	if n == 0 {
		return ""
	}
	return text.Count(n)
}

// Size says how large the workload is, as far as its rows agree. Failures, and compilers that create functions, make them differ.
func (w Workload) Size() string {
	var size string
	if w.agreesOn(Row.functions) {
		size = text.Plural(w.Rows[0].Functions, "function")
	}
	if !w.agreesOn(Row.before) || w.Rows[0].opaque() {
		return size
	}
	if size != "" {
		size += ", "
	}
	return size + text.Plural(w.Rows[0].InstructionsBefore, "instruction") + " before optimising"
}

// whereRowsDiffer makes a column of what [Workload.Size] leaves out.
func (o *Overview) whereRowsDiffer(heading string, spell func(Row) string) Column {
	agrees := map[string]bool{}
	for _, w := range o.Workloads {
		agrees[w.Name] = w.agreesOn(spell)
	}
	return Column{Heading: heading, cell: func(r Row) Figure {
		if agrees[r.Workload] {
			return Figure{}
		}
		return Figure{Value: spell(r)}
	}}
}

func (w Workload) agreesOn(spell func(Row) string) bool {
	return len(w.Rows) > 0 && !slices.ContainsFunc(w.Rows, func(r Row) bool { return spell(r) != spell(w.Rows[0]) })
}

func (r Row) functions() string { return text.Count(r.Functions) }

// before spells the instructions of the inputs, or nothing where they are not known.
func (r Row) before() string {
	if r.opaque() {
		return ""
	}
	return text.Count(r.InstructionsBefore)
}

// incompleteMark follows a total that leaves something out.
const incompleteMark = "*"

func (r Row) figure(m metric.Metric) Figure {
	f := Figure{Value: text.None}
	if value, measured := r.Value(m.Key); measured {
		f.Value = text.Value(m, value)
	}
	if r.Incomplete(m.Key) {
		f.Value += incompleteMark
	}
	if r.Base == nil {
		return f
	}
	f.Change = text.None
	if r.Change == nil {
		return f
	}
	total, compared := r.Change.Totals[m.Key]
	if compared {
		f.Change = total.Shift()
	}
	f.Trend = total.Trend()
	return f
}
