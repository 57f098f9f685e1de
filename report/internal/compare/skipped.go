package compare

import (
	"fmt"

	"github.com/optbench/optbench/report/internal/page"
	"github.com/optbench/optbench/report/internal/text"
)

// A Skipped is a file that a side could not read. Its functions count on neither side. The keys are public.
type Skipped struct {
	Workload string `json:"workload"`
	Module   string `json:"module"`
	InBase   bool   `json:"in_base"`
	InHead   bool   `json:"in_head"`
	Cause    string `json:"cause"` // the head's, if both skipped it
}

// Skipped returns the files that either side left out, the head's first.
func (c *Comparison) Skipped() []Skipped {
	files, position := []Skipped{}, map[[2]string]int{}
	for i, s := range c.Head.Skipped {
		files, position[[2]string{s.Workload, s.Module}] = append(files, Skipped{s.Workload, s.Module, false, true, s.Cause}), i
	}
	for _, s := range c.Base.Skipped {
		if i, both := position[[2]string{s.Workload, s.Module}]; both {
			files[i].InBase = true
		} else {
			files = append(files, Skipped{s.Workload, s.Module, true, false, s.Cause})
		}
	}
	return files
}

// By names the sides that skipped the file.
func (s Skipped) By() string {
	switch {
	case s.InBase && s.InHead:
		return "both"
	case s.InBase:
		return "base"
	}
	return "head"
}

// SkippedClause returns what a verdict ends in if files were skipped, or else "".
func SkippedClause(files int) string {
	if files == 0 {
		return ""
	}
	return "; " + text.Plural(int64(files), "unreadable file") + " skipped"
}

func (c *Comparison) skippedTable() page.Table {
	files := c.Skipped()
	t := page.Table{
		Heading: fmt.Sprintf("Skipped files (%s)", text.Count(int64(len(files)))), Ranked: true,
		Columns: []page.Column{prose("workload"), name("module"), prose("by"), name("cause")},
	}
	for _, s := range files {
		t.Rows = append(t.Rows, []string{s.Workload, s.Module, s.By(), s.Cause})
	}
	return t
}
