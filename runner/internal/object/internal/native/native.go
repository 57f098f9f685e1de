// Package native finds the functions of an image of machine code, and lists them.
//
// It works in three rounds, since each needs all of the one before: code sections
// are cut into bodies; bodies are decoded, which finds what they refer to; and
// then those places are named and the listings are printed.
package native

import (
	"github.com/optbench/optbench/runner/internal/object/internal/image"
	"github.com/optbench/optbench/runner/internal/object/internal/symbol"
)

// A place is an offset in a section.
type place struct {
	section *image.Section
	offset  int64
}

// A body is a range of a code section.
type body struct {
	symbol.Body
	place
	end        int64
	root       string // the function that it is a part of
	lines      []line
	references []reference
	labels     map[int64]string // by offset in the section
}

func (b *body) isOutlined() bool { return len(b.Names) > 0 && symbol.IsOutlined(b.Names[0].Source) }

type reader struct {
	*image.Image
	bodies   []*body
	code     map[*image.Section][]*body // by offset
	data     map[*image.Section]*layout
	tables   map[place][]image.Reloc // relative tables that have no relocations
	contents map[contentKey]string
	goTypes  *place // what the offsets in Go's type descriptors count from
}

// Read measures and lists all the code of an image.
func Read(m *image.Image) *symbol.Contents {
	r := &reader{
		Image:    m,
		code:     map[*image.Section][]*body{},
		data:     map[*image.Section]*layout{},
		tables:   map[place][]image.Reloc{},
		contents: map[contentKey]string{},
		goTypes:  findGoTypes(m),
	}
	found := &symbol.Contents{DataBytes: m.CommonBytes, Opaque: m.Arch.Opaque, Prefix: m.Prefix}
	for _, s := range m.Sections {
		if s.Kind != image.Code {
			found.DataBytes += s.Size
			continue
		}
		r.code[s] = r.partition(s)
		r.bodies = append(r.bodies, r.code[s]...)
		found.Padding += s.Size
	}
	for _, b := range r.bodies {
		b.Bytes = b.end - b.offset
		found.Padding -= b.Bytes
		found.Bodies = append(found.Bodies, &b.Body)
		r.decode(b)
	}
	symbol.SetTitles(found.Bodies)
	r.layOutData()
	r.placeLabels()
	r.printAll()
	return found
}
