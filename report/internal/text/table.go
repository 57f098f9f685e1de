package text

import (
	"strings"

	"github.com/rivo/uniseg"
)

// A Column is a heading, and the side that its cells keep to.
type Column struct {
	Heading string
	Right   bool
}

// Table lays out rows under their headings, cleaning every cell. A column in
// which every cell is empty is left out. text/tabwriter would not do: it aligns
// all columns to one side, and takes every character to be one cell wide.
func Table(indent string, columns []Column, rows [][]string) string {
	lines := make([]string, 1+len(rows))
	cells := make([]string, len(lines))
	for c, column := range columns {
		width := 0
		for r, row := range rows {
			cells[1+r] = Clean(row[c])
			width = max(width, uniseg.StringWidth(cells[1+r]))
		}
		if width == 0 {
			continue
		}
		cells[0], width = column.Heading, max(width, uniseg.StringWidth(column.Heading))
		for i, cell := range cells {
			padding := strings.Repeat(" ", width-uniseg.StringWidth(cell))
			if column.Right {
				lines[i] += padding + cell + "  "
			} else {
				lines[i] += cell + padding + "  "
			}
		}
	}
	var out strings.Builder
	for _, line := range lines {
		out.WriteString(strings.TrimRight(indent+line, " ") + "\n")
	}
	return out.String()
}
