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

// A diffView is the rows of a diff that a page shows.
type diffView struct{ Rows []irdiff.Row }

// HTML returns the rows of a table. A template would take ten times as long over them.
func (d diffView) HTML() template.HTML {
	clean := func(line string) string { return text.Clean(strings.ReplaceAll(line, "\t", "  ")) }
	var out strings.Builder
	for _, row := range d.Rows {
		row = row.Demangled()
		base, head := clean(row.Base), clean(row.Head)
		start := "<tr>"
		if row.Moved {
			start = "<tr class=moved title=moved>"
		}
		switch row.Kind {
		case irdiff.Gap:
			fmt.Fprintf(&out, `<tr class=gap><td colspan=2>%s`, text.Plural(int64(row.Skipped), "equal line"))
		case irdiff.Equal:
			fmt.Fprintf(&out, `<tr><td>%s<td>%[1]s`, html.EscapeString(base))
		case irdiff.Deleted:
			fmt.Fprintf(&out, `%s<td class=del>%s<td class=nil>`, start, html.EscapeString(base))
		case irdiff.Inserted:
			fmt.Fprintf(&out, `%s<td class=nil><td class=ins>%s`, start, html.EscapeString(head))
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
