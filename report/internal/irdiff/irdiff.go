// Package irdiff compares two listings of a function without the noise of renumbering.
//
// One new instruction renumbers all that follow it, so a plain diff marks them
// all. Here lines are first lined up with their numbers hidden. Each value or
// block of the head then takes the number of its partner in the base, and only
// after that are lines compared. One whose operand really is another value still differs.
// A line that only stands elsewhere keeps its number too.
package irdiff

import "strings"

// A Row is a line on one side, or on both.
type Row struct {
	Kind       Kind
	Base, Head string
	Skipped    int  // the equal lines that a Gap stands for
	Moved      bool // the line is deleted in one place and inserted in another, where Base is what it was
}

// A Kind says how the sides of a row differ.
type Kind int

// The kinds.
const (
	Equal Kind = iota
	Changed
	Deleted
	Inserted
	Gap
)

// Compare returns a row for every line.
func Compare(base, head string) []Row {
	a := align(parse(base), parse(head))
	rows := make([]Row, 0, len(a.head))
	next := 0 // in the base
	deleteUpTo := func(end int) {
		for ; next < end; next++ {
			rows = append(rows, Row{Kind: Deleted, Base: a.base[next].text, Moved: a.moved[next]})
		}
	}
	var inserted []Row // they follow what is deleted in the same place
	for i, text := range a.renumber() {
		switch partner, origin := a.partners[i], a.origins[i]; {
		case origin != none:
			inserted = append(inserted, Row{Kind: Inserted, Base: a.base[origin].text, Head: text, Moved: true})
		case partner == none:
			inserted = append(inserted, Row{Kind: Inserted, Head: text})
		default:
			deleteUpTo(partner)
			row := Row{Base: a.base[partner].text, Head: text}
			if row.Base != row.Head {
				row.Kind = Changed
			}
			rows = append(append(rows, inserted...), row)
			inserted = inserted[:0]
			next++
		}
	}
	deleteUpTo(len(a.base))
	return append(rows, inserted...)
}

// Sides returns the two listings that rows show: the base, and the head as it was renumbered.
func Sides(rows []Row) (base, head string) {
	var left, right strings.Builder
	for _, row := range rows {
		if row.Kind != Inserted {
			left.WriteString(row.Base + "\n")
		}
		if row.Kind != Deleted {
			right.WriteString(row.Head + "\n")
		}
	}
	return left.String(), right.String()
}

// Fold replaces the equal lines that are not near a difference by gaps. It returns nothing if all are equal.
func Fold(rows []Row, context int) (folded []Row) {
	for i := 0; i < len(rows); {
		if rows[i].Kind != Equal {
			folded, i = append(folded, rows[i]), i+1
			continue
		}
		first := i
		for i < len(rows) && rows[i].Kind == Equal {
			i++
		}
		from, to := first+context, i-context
		switch {
		case first == 0 && i == len(rows):
			return nil
		case first == 0:
			from = 0
		case i == len(rows):
			to = i
		}
		if to-from > 1 {
			folded = append(append(folded, rows[first:from]...), Row{Kind: Gap, Skipped: to - from})
			first = to
		}
		folded = append(folded, rows[first:i]...)
	}
	return folded
}
