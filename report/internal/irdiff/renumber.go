package irdiff

import "strconv"

// baseNumbers returns the base's number for each value and block of the head that has a counterpart.
func (a *alignment) baseNumbers() map[int]int {
	numbers := make(map[int]int, len(a.head))
	for i, l := range a.head {
		if at := a.counterpart(i); at != none {
			shareNumbers(numbers, a.base[at], l)
		}
	}
	return numbers
}

func shareNumbers(numbers map[int]int, base, head line) {
	for j := range min(base.defined, head.defined) {
		numbers[head.numbers[j].value] = base.numbers[j].value
	}
}

// renumber spells the head with the numbers of the base. What is new is numbered after all of those.
func (a *alignment) renumber() []string {
	free := 0
	for _, l := range a.base {
		for _, n := range l.numbers {
			free = max(free, n.value+1)
		}
	}
	numbers := a.baseNumbers()
	for _, l := range a.head {
		for _, n := range l.numbers[:l.defined] {
			if _, known := numbers[n.value]; !known && len(a.base) > 0 {
				numbers[n.value] = free
				free++
			}
		}
	}
	texts := make([]string, len(a.head))
	var text []byte
	for i, l := range a.head {
		text = l.appendRenumbered(text[:0], numbers)
		if at := a.partners[i]; at != none && a.base[at].text == string(text) {
			texts[i] = a.base[at].text // as most are, which saves a copy
		} else {
			texts[i] = string(text)
		}
	}
	return texts
}

func (l line) appendRenumbered(text []byte, numbers map[int]int) []byte {
	copied := 0
	for _, n := range l.numbers {
		if renamed, known := numbers[n.value]; known && renamed != n.value {
			text = append(text, l.text[copied:n.start]...)
			text = strconv.AppendInt(text, int64(renamed), 10)
			copied = n.end
		}
	}
	return append(text, l.text[copied:]...)
}
