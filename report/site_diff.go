package report

import (
	"fmt"
	"html"
	"html/template"
	"strings"

	"github.com/optbench/optbench/report/internal/irdiff"
	"github.com/optbench/optbench/report/internal/text"
)

// diffContext is how many equal lines are shown around a difference.
const diffContext = 3

// A diffView is as much of a diff as a page shows.
type diffView struct {
	Rows []irdiff.Row
	More int64
}

func newDiffView(rows []irdiff.Row, limit int) diffView {
	return diffView{rows[:min(len(rows), limit)], int64(max(0, len(rows)-limit))}
}

// HTML returns the rows of a table. A template would take ten times as long over them.
func (d diffView) HTML() template.HTML {
	const longestLine = 400
	var out strings.Builder
	for _, row := range d.Rows {
		base, head := text.Clip(text.ShortenSymbols(row.Base), longestLine), text.Clip(text.ShortenSymbols(row.Head), longestLine)
		if row.Kind == irdiff.Changed && base == head { // the difference is in what was left out
			base, head = text.Clip(row.Base, 10*longestLine), text.Clip(row.Head, 10*longestLine)
		}
		switch row.Kind {
		case irdiff.Gap:
			fmt.Fprintf(&out, `<tr class=gap><td colspan=2>%s`, text.Plural(int64(row.Skipped), "equal line"))
		case irdiff.Equal:
			fmt.Fprintf(&out, `<tr><td>%s<td>%[1]s`, html.EscapeString(base))
		case irdiff.Deleted:
			fmt.Fprintf(&out, `<tr><td class=del>%s<td class=nil>`, html.EscapeString(base))
		case irdiff.Inserted:
			fmt.Fprintf(&out, `<tr><td class=nil><td class=ins>%s`, html.EscapeString(head))
		case irdiff.Changed:
			fmt.Fprintf(&out, `<tr><td class=del>%s<td class=ins>%s`, marked(base, head), marked(head, base))
		}
	}
	return template.HTML(out.String())
}

// marked escapes a line, and marks the words between those that it begins and ends with as the other does.
func marked(line, other string) string {
	a, b := strings.SplitAfter(line, " "), strings.SplitAfter(other, " ")
	first, last := 0, 0
	for first < min(len(a), len(b)) && a[first] == b[first] {
		first++
	}
	for first+last < min(len(a), len(b)) && a[len(a)-1-last] == b[len(b)-1-last] {
		last++
	}
	join := func(words []string) string { return html.EscapeString(strings.Join(words, "")) }
	return join(a[:first]) + "<mark>" + join(a[first:len(a)-last]) + "</mark>" + join(a[len(a)-last:])
}
