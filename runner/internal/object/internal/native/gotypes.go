package native

import (
	"encoding/binary"
	"math/bits"

	"github.com/optbench/optbench/runner/internal/object/internal/image"
	"github.com/optbench/optbench/runner/internal/object/internal/symbol"
)

// findGoTypes returns the start of a Go program's type descriptors, or nil for any other image.
func findGoTypes(m *image.Image) *place {
	if !m.Linked || !m.IsGo() {
		return nil
	}
	start := &place{}
	for _, s := range m.Sections {
		for _, sym := range s.Symbols {
			if sym.Source == "runtime.types" {
				return &place{s, sym.Offset}
			}
		}
		if s.Name == ".go.type" || (s.Name == ".rodata" && start.section == nil) { // where it is if symbols were stripped
			start.section = s
		}
	}
	return start
}

// goType reads the name of a type from its descriptor, which is abi.Type in Go's runtime.
// Descriptors have no symbols, and are full of offsets that move with every new type.
func (r *reader) goType(at place) (string, bool) {
	const extraStar, lastKind, longestName = 1 << 1, 26, 1 << 12
	word := int64(r.PointerSize)
	if r.goTypes == nil || at.section != r.goTypes.section || at.offset%word != 0 {
		return "", false
	}
	// Two sizes, a hash, four bytes of flags, two pointers, and then the offset of the name.
	flagsAt, nameAt := 2*word+4, 4*word+8
	descriptor := at.section.Bytes(at.offset, at.offset+nameAt+4)
	if int64(len(descriptor)) < nameAt+4 {
		return "", false
	}
	flags, align, fieldAlign, kind := descriptor[flagsAt], descriptor[flagsAt+1], descriptor[flagsAt+2], descriptor[flagsAt+3]&31
	if bits.OnesCount8(align) != 1 || fieldAlign != align || kind == 0 || kind > lastKind {
		return "", false
	}
	// A name is a byte of flags, a length and the text.
	start := r.goTypes.offset + int64(r.Order.Uint32(descriptor[nameAt:])) + 1
	encoded := at.section.Bytes(start, start+longestName)
	length, skip := binary.Uvarint(encoded)
	if skip <= 0 || length < 2 || length > uint64(len(encoded)-skip) {
		return "", false
	}
	text := encoded[skip:][:length]
	if flags&extraStar != 0 {
		text = text[1:]
	}
	return string(text), symbol.IsText(text)
}
