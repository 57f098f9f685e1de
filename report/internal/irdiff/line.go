package irdiff

import (
	"strconv"
	"strings"

	"github.com/optbench/optbench/report/internal/listing"
)

// The keys by which lines are lined up, the most exacting first.
const (
	withOperands = iota // the shape of the line, and of the lines that define what it uses; in machine code, its registers
	byShape             // without numbers of values, flags and attributes; in machine code, without names
	byOperation
	keys
)

// A key is a hash. Two that collide only pair lines badly, since their text decides whether they differ.
type key uint64

func (k key) with(more key) key {
	const odd = 0x9e3779b97f4a7c15
	k = (k*odd + more + 1) * odd
	return k ^ k>>29
}

func (k key) withText(text string) key {
	const prime = 0x100000001b3
	for i := range len(text) {
		k = (k ^ key(text[i])) * prime
	}
	return k.with(key(len(text)))
}

// A line is its text, and the numbers of values and blocks in it.
type line struct {
	text    string
	numbers []number
	defined int // how many of the numbers, from the first, the line defines
	label   bool
	keys    [keys]key
}

type number struct{ value, start, end int }

func parse(text string) []line {
	syntax := listing.SyntaxOf(text)
	lines := make([]line, 0, strings.Count(text, "\n")+1)
	numbers := make([]number, 0, strings.Count(text, "%")+cap(lines)) // of all lines
	var parsed listing.Line
	for one := range strings.Lines(text) {
		l := line{text: strings.TrimRight(one, "\r\n")}
		parsed = syntax.Parse(l.text, parsed.Tokens)
		first := len(numbers)
		numbers = appendNumbers(numbers, parsed)
		l.numbers = numbers[first:]
		l.defined = min(parsed.Defines, len(l.numbers))
		l.label = parsed.Operation == listing.Label
		l.keys = keysOf(parsed, syntax)
		lines = append(lines, l)
	}
	addOperands(lines)
	return lines
}

func appendNumbers(numbers []number, l listing.Line) []number {
	for _, t := range l.Tokens {
		if t.Class != listing.Local {
			continue
		}
		if value, err := strconv.Atoi(t.Text); err == nil {
			numbers = append(numbers, number{value, t.Start, t.Start + len(t.Text)})
		}
	}
	return numbers
}

func keysOf(l listing.Line, syntax listing.Syntax) [keys]key {
	operation := key(min(l.Defines, 1)).withText(l.Operation)
	exact, shape := operation, operation
	for _, t := range l.Tokens {
		switch {
		case t.Class == listing.Qualifier, t.Text == ",": // metadata brings its own comma
		case t.Class == listing.Local:
			exact = exact.with(1)
			shape = shape.with(1)
		case t.Class == listing.Name && syntax != listing.IR:
			exact = exact.withText(t.Text)
			shape = shape.with(1)
		default:
			text := key(0).withText(t.Text)
			exact = exact.with(text)
			shape = shape.with(text)
		}
	}
	return [keys]key{withOperands: exact, byShape: shape, byOperation: operation}
}

// addOperands adds to the first key of each line the shapes of the lines that define its numbers.
func addOperands(lines []line) {
	shapes := make(map[int]key, len(lines))
	for i, l := range lines {
		for j, n := range l.numbers[:l.defined] {
			switch {
			case i == 0: // the parameters
				shapes[n.value] = key(j)
			case l.label && i+1 < len(lines): // labels are all alike, so a block goes by how it begins
				shapes[n.value] = lines[i+1].keys[byShape]
			default:
				shapes[n.value] = l.keys[byShape]
			}
		}
	}
	for i := range lines {
		l := &lines[i]
		for _, n := range l.numbers {
			l.keys[withOperands] = l.keys[withOperands].with(shapes[n.value])
		}
		if l.text == "" && i+2 < len(lines) {
			l.keys[withOperands] = l.keys[byShape].with(lines[i+2].keys[byShape])
		}
	}
}
