package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/optbench/optbench/internal/metric"
	"github.com/optbench/optbench/report/internal/text"
	"github.com/optbench/optbench/store"
)

type ablationTable struct {
	store.Ablation
	Rows []ablationRow // the pass that saves most first
}

type ablationRow struct {
	store.Omission
	changes []metric.Key
}

func newAblationTable(a store.Ablation) ablationTable {
	t := ablationTable{Ablation: a}
	for _, o := range a.Omissions {
		t.Rows = append(t.Rows, ablationRow{o, t.changes()})
	}
	slices.SortStableFunc(t.Rows, func(a, b ablationRow) int { return cmp.Compare(b.Saved(), a.Saved()) })
	return t
}

// Saved returns how many more instructions are left without the pass.
func (r ablationRow) Saved() int64 {
	sums := r.Sums[metric.Instructions]
	return sums.Head - sums.Base
}

// changes returns the metrics that have a column. What was run has one only if it was measured.
func (t ablationTable) changes() []metric.Key {
	keys := []metric.Key{metric.Instructions, metric.CodeBytes}
	for _, key := range []metric.Key{metric.Executed, metric.RunInstructions} {
		if slices.ContainsFunc(t.Omissions, func(o store.Omission) bool { return o.Sums[key].Items > 0 }) {
			keys = append(keys, key)
		}
	}
	return append(keys, metric.CompileTime)
}

// Headings names the cells of a row.
func (t ablationTable) Headings() []string {
	headings := []string{"without"}
	for _, key := range t.changes() {
		headings = append(headings, key.Metric().Label)
	}
	return append(headings, "its own time", "instructions saved", "saved in each ms", "newly failing")
}

// managedHeading names one more column, which only managed code has.
const managedHeading = "other counts"

// ManagedHeading returns the heading of [ablationRow.ManagedCell], or "" if no row has one.
func (t ablationTable) ManagedHeading() string {
	if slices.ContainsFunc(t.Rows, func(r ablationRow) bool { return r.ManagedCell() != "" }) {
		return managedHeading
	}
	return ""
}

// ManagedCell spells how the runtime operations change without the pass.
func (r ablationRow) ManagedCell() string {
	var parts []string
	for _, key := range metric.In(metric.Operations) {
		if sums := r.Sums[key]; sums.Head != sums.Base {
			parts = append(parts, key.Metric().Label+" "+text.Signed(sums.Head-sums.Base))
		}
	}
	return strings.Join(parts, ", ")
}

// Note says what the table leaves out, if anything.
func (t ablationTable) Note() string {
	var sentences []string
	if len(t.Rows) > 0 && t.Rows[0].FailedWith > 0 {
		sentences = append(sentences, text.Plural(t.Rows[0].FailedWith, "function")+" failed under the whole pipeline, and no row counts them.")
	}
	if slices.ContainsFunc(t.Rows, func(r ablationRow) bool { return r.Incomparable > 0 }) {
		sentences = append(sentences, "A * in executed leaves out functions that were run differently without the pass, as when a callee is no longer inlined.")
	}
	return strings.Join(sentences, " ")
}

// Cells spells the row.
func (r ablationRow) Cells() []string {
	change := func(key metric.Key) string {
		s := r.Sums[key]
		shift := text.Shift(key.Metric(), s.Base, s.Head)
		switch {
		case key == metric.Executed && r.Incomparable > r.Comparable: // the rest would say that the pass does nothing
			return text.None + "*"
		case s.Items == 0:
			return text.None
		case key == metric.Executed && r.Incomparable > 0:
			return shift + "*"
		case key == metric.CompileTime && !r.TimeMoved():
			return text.Unmoved
		}
		return shift
	}
	rate := text.None
	if r.PassNS > 0 {
		rate = text.Count(text.Rough(int64(1e6 * float64(r.Saved()) / float64(r.PassNS))))
	}
	cells := []string{text.Clean(r.Pass)}
	for _, key := range r.changes {
		cells = append(cells, change(key))
	}
	return append(cells, text.Duration(r.PassNS), text.Count(r.Saved()), rate, text.Count(r.Failed))
}

// Ablation prints what each pass is worth, and what it costs.
func Ablation(w io.Writer, a store.Ablation) error {
	var columns []text.Column
	t := newAblationTable(a)
	for i, heading := range t.Headings() {
		columns = append(columns, text.Column{Heading: heading, Right: i > 0})
	}
	if t.ManagedHeading() != "" {
		columns = append(columns, text.Column{Heading: managedHeading})
	}
	var rows [][]string
	for _, row := range t.Rows {
		rows = append(rows, append(row.Cells(), row.ManagedCell())[:len(columns)])
	}
	var title strings.Builder
	fmt.Fprintf(&title, "%s, %s", text.Clean(a.Workload.Name), text.Clean(a.Pipeline))
	if a.Workload.Synthetic {
		title.WriteString(" (synthetic)")
	}
	table := text.Table("  ", columns, rows)
	if note := t.Note(); note != "" {
		table += "  " + note + "\n"
	}
	_, err := fmt.Fprintf(w, "%s: the change when each pass is left out\n%s\n", &title, table)
	return err
}
