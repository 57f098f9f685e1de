// Package irdiff compares two listings of a function without the noise of renumbering.
//
// One new instruction renumbers all that follow it, so a plain diff marks them
// all. Here lines are first lined up with their numbers hidden. Each value or
// block of the head then takes the number of its partner in the base, and only
// after that are lines compared. One whose operand really is another value still differs.
package irdiff

import (
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// A Row is a line on one side, or on both.
type Row struct {
	Kind       Kind
	Base, Head string
	Skipped    int // the equal lines that a Gap stands for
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

// Compare returns a row for every line, and the head as it was renumbered for them.
func Compare(base, head string) (rows []Row, renumbered string) {
	b, h := parse(base), parse(head)
	partners := align(b, h)
	heads := renumber(b, h, partners)
	next := 0 // in the base
	for i := 0; i <= len(h); i++ {
		first := i
		for i < len(h) && partners[i] < 0 {
			i++
		}
		end := len(b)
		if i < len(h) {
			end = partners[i]
		}
		for ; next < end; next++ {
			rows = append(rows, Row{Kind: Deleted, Base: b[next].text})
		}
		for _, text := range heads[first:i] {
			rows = append(rows, Row{Kind: Inserted, Head: text})
		}
		if i < len(h) {
			row := Row{Base: b[next].text, Head: heads[i]}
			if row.Base != row.Head {
				row.Kind = Changed
			}
			rows, next = append(rows, row), next+1
		}
	}
	return rows, strings.Join(heads, "\n") + "\n"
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

// The keys by which lines are lined up, the most exacting first.
const (
	withOperands = iota // the shape of the line, and of the lines that define what it uses
	byShape
	byOperation
	keys
)

// align returns, for each line of the head, the line of the base that it stands beside, or -1.
func align(base, head []line) []int {
	partners := make([]int, len(head))
	for i := range partners {
		partners[i] = -1
	}
	// The library gives up on the middle of a long diff, so what is left gets a few more rounds.
	const rounds = 12
	for key := range keys {
		b, h := keysOf(base, key), keysOf(head, key)
		for range rounds {
			if !alignGaps(b, h, partners) {
				break
			}
		}
	}
	return partners
}

func keysOf(lines []line, key int) []string {
	all := make([]string, len(lines))
	for i := range lines {
		all[i] = lines[i].keys[key]
	}
	return all
}

// alignGaps finds partners between the lines that have them, and reports whether it found any.
func alignGaps(base, head []string, partners []int) (found bool) {
	baseFrom, headFrom := 0, 0
	for headTo := 0; headTo <= len(head); headTo++ {
		baseTo := len(base)
		if headTo < len(head) {
			if baseTo = partners[headTo]; baseTo < 0 {
				continue
			}
		}
		if b, h := base[baseFrom:baseTo], head[headFrom:headTo]; len(b) > 0 && len(h) > 0 {
			i, j := 0, 0
			for _, d := range append(lcs.DiffLines(b, h), lcs.Diff{Start: len(b), ReplStart: len(h)}) {
				for ; i < d.Start && j < d.ReplStart; i, j = i+1, j+1 {
					partners[headFrom+j], found = baseFrom+i, true
				}
				i, j = d.End, d.ReplEnd
			}
		}
		baseFrom, headFrom = baseTo+1, headTo+1
	}
	return found
}

// renumber spells the head with the numbers of the base. What is new is numbered after all of those.
func renumber(base, head []line, partners []int) []string {
	numbers, free := map[int]int{}, 0
	for _, l := range base {
		for _, n := range l.numbers {
			free = max(free, n+1)
		}
	}
	for i, l := range head {
		for j, n := range l.numbers[:l.defined] {
			if p := partners[i]; p >= 0 && j < base[p].defined {
				numbers[n] = base[p].numbers[j]
			} else {
				numbers[n], free = free, free+1
			}
		}
	}
	texts := make([]string, len(head))
	for i, l := range head {
		text := []byte(l.pieces[0])
		for j, n := range l.numbers {
			if renamed, ok := numbers[n]; ok {
				n = renamed
			}
			text = append(strconv.AppendInt(text, int64(n), 10), l.pieces[j+1]...)
		}
		texts[i] = string(text)
	}
	return texts
}
