package irdiff

import (
	"strings"
	"unicode/utf8"

	"github.com/optbench/optbench/report/internal/text"
)

// Demangled returns the row with its symbols demangled and shortened, unless that would hide how it differs.
func (r Row) Demangled() Row {
	base, head := text.ShortenSymbols(r.Base), text.ShortenSymbols(r.Head)
	if r.Kind != Changed || base != head {
		r.Base, r.Head = base, head
	}
	return r
}

// Abridged returns rows fit for an example: demangled, not indented, and cut to a line's length.
// What is kept of a changed line is around the word focus if it has that, and else around the first difference.
func Abridged(rows []Row, focus string) (abridged []Row) {
	for _, row := range rows {
		row = row.Demangled()
		base, head := []rune(text.Lines(row.Base)), []rune(text.Lines(row.Head))
		centre := 0
		if row.Kind == Changed {
			centre = commonPrefix(base, head)
			for _, line := range [][]rune{base, head} {
				if before, _, found := strings.Cut(string(line), focus); found && focus != "" {
					centre = utf8.RuneCountInString(before)
				}
			}
		}
		row.Base, row.Head = around(base, centre), around(head, centre)
		abridged = append(abridged, row)
	}
	return abridged
}

func around(line []rune, centre int) string {
	const longest, margin = 130, 50
	if from := centre - margin; centre+margin > longest && len(line) > longest && from < len(line) {
		return text.Clip("…"+string(line[from:]), longest)
	}
	return text.Clip(string(line), longest)
}

func commonPrefix(a, b []rune) (length int) {
	for length < min(len(a), len(b)) && a[length] == b[length] {
		length++
	}
	return length
}
