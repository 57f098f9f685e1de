package irdiff

import (
	"strings"

	"github.com/optbench/optbench/report/internal/text"
)

// Unified spells rows one side above the other, each line after a mark as in a patch. The lines are not cleaned.
func Unified(rows []Row) (lines []string) {
	add := func(mark, line string) { lines = append(lines, strings.TrimRight(mark+" "+line, " ")) }
	for _, row := range rows {
		switch row.Kind {
		case Gap:
			add("…", text.Plural(int64(row.Skipped), "equal line"))
		case Equal:
			add(" ", row.Base)
		case Deleted:
			add("-", row.Base)
		case Inserted:
			add("+", row.Head)
		case Changed:
			add("-", row.Base)
			add("+", row.Head)
		}
	}
	return lines
}
