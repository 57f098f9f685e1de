package irdiff

// A pool holds the lines of the base that have no counterpart, by some key and in order.
type pool struct {
	lines map[key][]int
	taken []bool
}

func (a *alignment) leftOver(keyOf func(line) key) pool {
	p := pool{map[key][]int{}, make([]bool, len(a.base))}
	for i := range a.head {
		if at := a.counterpart(i); at != none {
			p.taken[at] = true
		}
	}
	for i, l := range a.base {
		if !p.taken[i] {
			k := keyOf(l)
			p.lines[k] = append(p.lines[k], i)
		}
	}
	return p
}

// first returns the first line with a key that is not taken, or none.
func (p pool) first(k key) int {
	for lines := p.lines[k]; len(lines) > 0; lines = lines[1:] {
		if !p.taken[lines[0]] {
			p.lines[k] = lines
			return lines[0]
		}
	}
	delete(p.lines, k)
	return none
}

func (a *alignment) move(p pool, from, to int) {
	p.taken[from] = true
	a.moved[from] = true
	a.origins[to] = from
}

// findMoves pairs the lines that are alike with their operands, wherever they stand. A move takes the lines after it along.
func (a *alignment) findMoves() {
	p := a.leftOver(func(l line) key { return l.keys[withOperands] })
	next := len(a.base) // the line after the one that was just moved
	for i, l := range a.head {
		from := none
		switch {
		case a.partners[i] != none:
		case next < len(a.base) && !p.taken[next] && a.base[next].keys[byShape] == l.keys[byShape]:
			from = next
		default:
			from = p.first(l.keys[withOperands])
		}
		next = len(a.base)
		if from != none {
			a.move(p, from, i)
			next = from + 1
		}
	}
}

// findMovesByOperands pairs the lines that do the same to the same values, even if those are now computed another way.
func (a *alignment) findMovesByOperands(which int) {
	keyOf := func(l line, inBase func(int) int) key {
		k := l.keys[which]
		for _, n := range l.numbers[l.defined:] {
			k = k.with(key(inBase(n.value)))
		}
		return k
	}
	p := a.leftOver(func(l line) key { return keyOf(l, func(n int) int { return n }) })
	if len(p.lines) == 0 {
		return
	}
	numbers := a.baseNumbers()
	inBase := func(n int) int {
		if renamed, known := numbers[n]; known {
			return renamed
		}
		return none
	}
	for i, l := range a.head {
		usesValues := len(l.numbers) > l.defined
		if a.counterpart(i) != none || !usesValues {
			continue
		}
		if from := p.first(keyOf(l, inBase)); from != none {
			a.move(p, from, i)
			shareNumbers(numbers, a.base[from], l)
		}
	}
}
