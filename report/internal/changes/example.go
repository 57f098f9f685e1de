package changes

import (
	"cmp"
	"strings"

	"github.com/optbench/optbench/report/internal/irdiff"
)

// An Example is the smallest edit that shows a kind plainly, from the shortest function that has one so small.
type Example struct {
	Function int
	Rows     []irdiff.Row // those of the edit, or the first few of each side
	More     int          // rows that are left out

	focus string
	size  size
}

type size struct{ clutter, edit, function int }

func (s size) compare(other size) int {
	return cmp.Or(cmp.Compare(s.clutter, other.clutter), cmp.Compare(s.edit, other.edit), cmp.Compare(s.function, other.function))
}

// exampleRows keeps ten examples within a few screens.
const exampleRows = 8

func newExample(function int, rows []irdiff.Row, e edit) Example {
	deleted := 0
	for _, at := range e.rows {
		if rows[at].Kind == irdiff.Deleted {
			deleted++
		}
	}
	roomForDeleted := min(deleted, max(exampleRows/2, exampleRows-(len(e.rows)-deleted)))
	room := map[bool]int{true: roomForDeleted, false: exampleRows - roomForDeleted}

	example := Example{Function: function, focus: strings.Clone(e.focus)}
	for _, at := range e.rows {
		row := rows[at]
		isDeleted := row.Kind == irdiff.Deleted
		if room[isDeleted] == 0 {
			example.More++
			continue
		}
		room[isDeleted]--
		row.Base, row.Head = strings.Clone(row.Base), strings.Clone(row.Head) // or they would hold the whole listing
		example.Rows = append(example.Rows, row)
	}
	return example
}

// Abridged returns the rows as people are shown them.
func (e Example) Abridged() []irdiff.Row { return irdiff.Abridged(e.Rows, e.focus) }
