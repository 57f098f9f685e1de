package native

import (
	"slices"

	"github.com/optbench/optbench/runner/internal/object/internal/isa"
	"github.com/optbench/optbench/runner/internal/object/internal/symbol"
)

func (r *reader) printAll() {
	var buffer []byte
	for _, b := range r.bodies {
		buffer = r.appendLines(buffer[:0], b, b.lines, deepest)
		b.Lines = slices.Clone(buffer)
		if b.isOutlined() {
			b.Title = r.nameOutlined(b, deepest)
		}
	}
}

func (r *reader) appendLines(out []byte, b *body, lines []line, depth int) []byte {
	var namesakes symbol.Namesakes[place]
	var names []string
	for i := range lines {
		l := &lines[i]
		if l.labelled {
			out = append(append(out, b.labels[l.offset]...), ":\n"...)
		}
		references := b.referencesOf(l)
		names = names[:0]
		for j := range references {
			n := r.nameOf(b, &references[j], depth)
			if n.thing.section != nil {
				n.text = namesakes.Name(n.thing, n.text)
			}
			names = append(names, symbol.OneLine(withRelocation(n.String(), references[j].relocation)))
		}
		out = appendFilled(append(out, '\t'), l.text, references, names)
		// How far away another function lies is not this one's doing.
		if l.wide && len(references) > 0 && b.holds(references[0].target()) {
			out = append(out, " # long form"...)
		}
		out = append(out, '\n')
	}
	return out
}

// appendFilled puts names into the holes of a text, and those that have none into a comment.
func appendFilled(out []byte, text string, references []reference, names []string) []byte {
	if len(references) == 0 {
		return append(out, text...)
	}
	for _, c := range []byte(text) {
		if c >= ' ' {
			out = append(out, c)
			continue
		}
		for i := range references {
			if hole := references[i].hole; hole != noHole && isa.Holes[hole][0] == c {
				out = append(out, names[i]...)
			}
		}
	}
	for i := range references {
		if references[i].hole == noHole {
			out = append(append(out, " # "...), names[i]...)
		}
	}
	return out
}
