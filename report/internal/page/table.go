package page

import (
	"fmt"
	"slices"
	"strings"

	"github.com/optbench/optbench/report/internal/text"
)

// A Table has a heading, and rows of plain text. A column with no text is left out.
type Table struct {
	Heading string
	Columns []Column
	Rows    [][]string
	Ranked  bool // the first rows matter most, and the others may be left out
	Folded  bool // Markdown shows only the heading until it is clicked
}

// A Column is a heading and a style.
type Column struct {
	Heading string
	Style   Style
}

// A Style says what a column holds.
type Style int

// The styles.
const (
	Prose Style = iota
	Number
	Name
	Symbol // a name that is shown demangled
)

const (
	cellCharacters = 160
	nameCharacters = 100
)

func (t Table) shown(limit int) (rows [][]string, more string) {
	if t.Ranked && len(t.Rows) > limit {
		more = fmt.Sprintf("and %s more", text.Count(int64(len(t.Rows)-limit)))
		t.Rows = t.Rows[:limit]
	}
	for _, row := range t.Rows {
		row = slices.Clone(row)
		for i, cell := range row {
			if t.Columns[i].Style == Symbol && text.Demangle(cell) != cell {
				cell = text.Name(cell, nameCharacters)
			}
			row[i] = text.Clip(cell, cellCharacters)
		}
		rows = append(rows, row)
	}
	return rows, more
}

func (t Table) text(limit int) string {
	var columns []text.Column
	for _, c := range t.Columns {
		columns = append(columns, text.Column{Heading: c.Heading, Right: c.Style == Number})
	}
	rows, more := t.shown(limit)
	out := text.Clean(t.Heading) + "\n" + text.Table("  ", columns, rows)
	if more != "" {
		out += "  " + more + "\n"
	}
	return out
}

func (t Table) markdown(limit int) string {
	rows, more := t.shown(limit)
	lines := make([]string, 2+len(rows))
	for c, column := range t.Columns {
		if !slices.ContainsFunc(rows, func(row []string) bool { return row[c] != "" }) {
			continue
		}
		lines[0] += "| " + escape(column.Heading) + " "
		lines[1] += [...]string{Prose: "|---", Number: "|--:", Name: "|---", Symbol: "|---"}[column.Style]
		for r, row := range rows {
			lines[2+r] += "| " + column.Style.markdown(row[c]) + " "
		}
	}
	body := strings.Join(lines, "|\n") + "|\n"
	if more != "" {
		body += "\n" + more + "\n"
	}
	if t.Folded {
		return "<details><summary>\n\n" + escape(t.Heading) + "\n\n</summary>\n\n" + body + "\n</details>\n"
	}
	return "**" + escape(t.Heading) + "**\n\n" + body
}

func (s Style) markdown(cell string) string {
	// Parsers disagree on where a cell ends if a code span holds a bar.
	isCode := s == Name || s == Symbol
	if !isCode || strings.TrimSpace(cell) == "" || strings.Contains(cell, "|") {
		return escape(cell)
	}
	marks := fence(cell, 1)
	if len(marks) > 1 {
		cell = " " + cell + " "
	}
	return marks + cell + marks
}
