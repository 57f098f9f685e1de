package irdiff

import (
	"slices"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// none stands for no line.
const none = -1

// An alignment pairs lines of the head with lines of the base.
type alignment struct {
	base, head []line
	partners   []int  // for each line of the head, the one that it stands beside; they are in order
	origins    []int  // for one without a partner, the one that it was moved from
	moved      []bool // for each line of the base
}

func align(base, head []line) *alignment {
	a := &alignment{
		base: base, head: head, moved: make([]bool, len(base)),
		partners: slices.Repeat([]int{none}, len(head)), origins: slices.Repeat([]int{none}, len(head)),
	}
	a.anchor()
	a.alignBy(withOperands)
	a.alignBy(byShape)
	a.findMoves() // before lines are paired that have no more in common than their operation
	a.alignBy(byOperation)
	a.findMovesByOperands(byShape)
	a.findMovesByOperands(byOperation)
	return a
}

// counterpart returns the line of the base that a line of the head is, or none.
func (a *alignment) counterpart(head int) int { return max(a.partners[head], a.origins[head]) }

// anchor pairs the lines that each side has once, as far as they are in order. That cuts
// a long diff into short ones, and keeps common lines such as branches from leading it astray.
func (a *alignment) anchor() {
	const short = 200 // lines, which are aligned well and sooner without it
	if len(a.head) <= short {
		return
	}
	inBase, inHead := uniqueLines(a.base), uniqueLines(a.head)

	// The longest increasing subsequence: ends[n] is the line that best ends one of n+1 pairs.
	var ends []int
	previous, candidates := make([]int, len(a.head)), make([]int, len(a.head))
	for i, l := range a.head {
		partner, found := inBase[l.keys[withOperands]]
		if !found || partner == none || inHead[l.keys[withOperands]] == none {
			continue
		}
		length, _ := slices.BinarySearchFunc(ends, partner, func(end, partner int) int { return candidates[end] - partner })
		candidates[i], previous[i] = partner, none
		if length > 0 {
			previous[i] = ends[length-1]
		}
		if length == len(ends) {
			ends = append(ends, i)
		}
		ends[length] = i
	}
	if len(ends) == 0 {
		return
	}
	for i := ends[len(ends)-1]; i != none; i = previous[i] {
		a.partners[i] = candidates[i]
	}
}

// uniqueLines returns the line that has each key, or none if several have.
func uniqueLines(lines []line) map[key]int {
	at := make(map[key]int, len(lines))
	for i, l := range lines {
		if _, seen := at[l.keys[withOperands]]; seen {
			i = none
		}
		at[l.keys[withOperands]] = i
	}
	return at
}

// alignBy finds partners with equal keys among the lines that are left.
func (a *alignment) alignBy(which int) {
	base, head := make([]rune, len(a.base)), make([]rune, len(a.head))
	for i, l := range a.base {
		base[i] = rune(l.keys[which] >> 33)
		if a.moved[i] {
			base[i] = -1
		}
	}
	for i, l := range a.head {
		head[i] = rune(l.keys[which] >> 33)
		if a.origins[i] != none {
			head[i] = -2
		}
	}
	a.alignGaps(base, head, 0, 0, len(base), len(head), maxRounds)
}

// maxRounds is how often a gap is searched. The library gives up on the middle of a long diff.
const maxRounds = 12

// alignGaps aligns each stretch between the lines that have partners.
func (a *alignment) alignGaps(base, head []rune, baseFrom, headFrom, baseEnd, headEnd, rounds int) {
	for headTo := headFrom; headTo <= headEnd; headTo++ {
		baseTo := baseEnd
		if headTo < headEnd {
			baseTo = a.partners[headTo]
		}
		if baseTo == none {
			continue
		}
		found := a.alignGap(base[baseFrom:baseTo], head[headFrom:headTo], baseFrom, headFrom)
		if found && rounds > 1 {
			a.alignGaps(base, head, baseFrom, headFrom, baseTo, headTo, rounds-1)
		}
		baseFrom, headFrom = baseTo+1, headTo+1
	}
}

// alignGap reports whether it found any partner.
func (a *alignment) alignGap(base, head []rune, baseFrom, headFrom int) (found bool) {
	var diffs []lcs.Diff
	switch {
	case len(base) == 0 || len(head) == 0:
		return false
	case slices.Equal(base, head):
	case len(base) == 1 && len(head) == 1:
		return false
	default:
		diffs = lcs.DiffRunes(base, head)
	}
	i, j := 0, 0
	for _, d := range append(diffs, lcs.Diff{Start: len(base), ReplStart: len(head)}) {
		for ; i < d.Start && j < d.ReplStart; i, j = i+1, j+1 {
			a.partners[headFrom+j] = baseFrom + i
			found = true
		}
		i, j = d.End, d.ReplEnd
	}
	return found
}
