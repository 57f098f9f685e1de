package native

import (
	"slices"

	"github.com/optbench/optbench/runner/internal/object/internal/image"
	"github.com/optbench/optbench/runner/internal/object/internal/isa"
)

// A line is an instruction, or a word of data.
type line struct {
	text           string // with holes
	offset         int64
	firstReference int32
	references     int32
	flow           isa.Flow
	wide, labelled bool
}

// A reference is to a symbol plus an offset, or else to an offset in a section.
type reference struct {
	symbol *image.Symbol
	place
	relocation string // its type, unless that is plain
	hole       int    // which hole of the text it fills, or noHole
}

const noHole = -1

// target returns where a reference leads. The section is nil if that is in another file.
func (ref *reference) target() place {
	if ref.symbol != nil {
		return place{ref.symbol.Section, ref.symbol.Offset + ref.offset}
	}
	return ref.place
}

func (b *body) referencesOf(l *line) []reference {
	return b.references[l.firstReference : l.firstReference+l.references]
}

// fromReloc takes the offset from which the processor, or the code that reads a table, measures distances.
func fromReloc(reloc *image.Reloc, origin int64) reference {
	ref := reference{symbol: reloc.Symbol, place: place{reloc.Section, reloc.Addend}, relocation: reloc.Type, hole: noHole}
	if reloc.Relative {
		ref.offset += origin - reloc.Offset
	}
	return ref
}

// A decoder turns a body into lines.
type decoder struct {
	*reader
	walker
	body  *body
	pages pageTracker
}

func (r *reader) decode(b *body) {
	const usualLen = 4
	b.lines = make([]line, 0, (b.end-b.offset)/usualLen+usualLen)
	d := decoder{reader: r, walker: r.walk(b.section, b.offset, b.end), body: b}
	for d.next() {
		d.enterBlock()
		first := len(b.references)
		symbolic := d.addReferences()
		l := line{offset: d.offset, firstReference: int32(first), references: int32(len(b.references) - first), flow: d.Flow, wide: d.Wide}
		if d.arch == nil {
			l.text = isa.Bytes(d.walker.code[:d.Len])
		} else {
			l.text = d.arch.Text(d.walker.code, &d.Inst, symbolic)
			b.Instructions++
		}
		b.lines = append(b.lines, l)
	}
}

func (d *decoder) addReferences() (symbolic isa.Symbolic) {
	origin := d.offset
	if d.arch != nil && d.arch.RelativeToEnd {
		origin += int64(d.Len)
	}
	for i := range d.relocs {
		reloc := &d.relocs[i]
		ref := fromReloc(reloc, origin)
		ref.hole = slices.IndexFunc(d.Operands[:], func(o isa.Operand) bool {
			return o.Kind != isa.None && d.offset+int64(o.Offset) == reloc.Offset
		})
		if ref.hole != noHole && symbolic[ref.hole] {
			ref.hole = noHole
		}
		if ref.hole != noHole {
			symbolic[ref.hole] = true
			d.Wide = false // the assembler did not know the distance
		}
		d.body.references = append(d.body.references, ref)
	}
	for i := range d.Operands {
		operand := &d.Operands[i]
		if symbolic[i] || operand.Kind == isa.None {
			continue
		}
		if to, ok := d.resolve(operand); ok {
			symbolic[i] = true
			d.body.references = append(d.body.references, reference{place: to, hole: i})
		}
	}
	d.trackPages()
	return symbolic
}

// resolve finds where an operand leads that has no relocation.
func (d *decoder) resolve(operand *isa.Operand) (place, bool) {
	if operand.Kind == isa.Relative {
		to := place{d.section, d.offset + operand.Value}
		if to.offset >= 0 && to.offset <= d.body.end {
			return to, true
		}
		if !d.Linked {
			return to, to.offset >= 0 && to.offset <= d.section.Size
		}
		to, _ = d.at(d.section.Address + uint64(to.offset))
		return to, true // even if it is in no section, the distance says nothing
	}
	if !d.Linked {
		return place{}, false
	}
	switch operand.Kind {
	case isa.Page:
		return place{}, true
	case isa.PageOffset:
		return d.usePage(operand)
	}
	return d.guessAddress(operand)
}

func (r *reader) at(address uint64) (place, bool) {
	if section, offset := r.Locate(address); section != nil {
		return place{section, offset}, true
	}
	if section, offset := r.Locate(address - 1); section != nil { // the end of its last array
		return place{section, offset + 1}, true
	}
	return place{}, false
}

// guessAddress decides whether a number in x86 code is an address, now that its relocation is gone.
func (d *decoder) guessAddress(operand *isa.Operand) (place, bool) {
	if !d.Fixed || (d.goTypes != nil && d.PointerSize == 8) { // Go's addresses are all relative there
		return place{}, false
	}
	to, ok := d.at(uint64(operand.Value))
	if !ok || to.section.Kind == image.Metadata {
		return place{}, false
	}
	if operand.Kind == isa.Pointer && to.section.Kind != image.Code {
		return to, true
	}
	_, isSymbol := slices.BinarySearchFunc(to.section.Symbols, to.offset, compareOffset)
	return to, isSymbol
}
