package irdiff

import (
	"strconv"
	"strings"
)

// A line is its numbers, and the pieces of text around them.
type line struct {
	text    string
	pieces  []string
	numbers []int
	defined int // how many of the numbers, from the first, the line defines
	keys    [keys]string
}

func parse(listing string) (lines []line) {
	for text := range strings.Lines(listing) {
		lines = append(lines, split(strings.TrimSuffix(text, "\n")))
	}
	shapes := map[int]string{}
	for i := range lines {
		l := &lines[i]
		for j, n := range l.numbers[:l.defined] {
			shapes[n] = l.keys[byShape]
			if i == 0 {
				shapes[n] = strconv.Itoa(j)
			} else if l.pieces[0] == "" && i+1 < len(lines) { // labels are all alike, so a block goes by how it begins
				shapes[n] = lines[i+1].keys[byShape]
			}
		}
	}
	for i := range lines {
		l := &lines[i]
		parts := []string{l.keys[byShape]}
		for _, n := range l.numbers {
			parts = append(parts, shapes[n])
		}
		if l.text == "" && i+2 < len(lines) {
			parts = append(parts, lines[i+2].keys[byShape])
		}
		l.keys[withOperands] = strings.Join(parts, "\n")
	}
	return lines
}

func split(text string) line {
	l, copied, quoted := line{text: text}, 0, false
	for i := 0; i < len(text); i++ {
		if text[i] == '"' {
			quoted = !quoted
		}
		if quoted || i > 0 && text[i-1] != '%' {
			continue
		}
		end := i
		for end < len(text) && text[end]-'0' <= 9 {
			end++
		}
		if n, err := strconv.Atoi(text[i:end]); err == nil {
			l.pieces, l.numbers = append(l.pieces, text[copied:i]), append(l.numbers, n)
			copied, i = end, end-1
		}
	}
	l.pieces = append(l.pieces, text[copied:])
	shape := strings.Join(l.pieces, "")
	rest, assigns := strings.CutPrefix(shape, "  % = ")
	operation, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(rest), "tail "), " ")
	if operation == "define" {
		l.defined = len(l.numbers)
	} else if assigns || shape == ":" {
		l.defined = min(1, len(l.numbers))
	}
	l.keys[byShape], l.keys[byOperation] = shape, operation+strconv.FormatBool(assigns)
	return l
}
