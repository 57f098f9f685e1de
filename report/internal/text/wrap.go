package text

import (
	"strings"

	"github.com/rivo/uniseg"
)

// Width returns how many cells of a terminal the widest line of s takes.
func Width(s string) (width int) {
	for line := range strings.Lines(s) {
		width = max(width, uniseg.StringWidth(line))
	}
	return width
}

// Wrap puts as many whole sentences on each line as fit. One that is too long for a line breaks between its words.
func Wrap(width int, sentences ...string) string {
	var out strings.Builder
	for _, line := range fill(width, sentences) {
		for _, part := range fill(width, strings.Split(line, " ")) {
			out.WriteString(part + "\n")
		}
	}
	return out.String()
}

// fill joins pieces with spaces into lines, and never cuts one.
func fill(width int, pieces []string) (lines []string) {
	for _, piece := range pieces {
		last := len(lines) - 1
		if last >= 0 && Width(lines[last]+" "+piece) <= width {
			lines[last] += " " + piece
		} else {
			lines = append(lines, piece)
		}
	}
	return lines
}
