package image

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/optbench/optbench/runner/internal/object/internal/isa"
)

// A coffField says where a type of relocation keeps its addend.
type coffField uint8

const (
	inWord      coffField = iota // of coffType.size bytes, if any
	inPage                       // AArch64's ADRP
	inAdd                        // AArch64's ADD
	inLoadStore                  // scaled by the size of the access
)

type coffType struct {
	name     string
	size     uint8
	relative bool
	trailing int64 // bytes of the instruction that follow a relative field
	field    coffField
}

var coffTypes = map[*isa.Arch]map[uint16]coffType{
	isa.AMD64: {
		0x01: {size: 8},
		0x02: {size: 4},
		0x03: {size: 4, name: "imgrel"},
		0x04: {size: 4, relative: true},
		0x05: {size: 4, relative: true, trailing: 1},
		0x06: {size: 4, relative: true, trailing: 2},
		0x07: {size: 4, relative: true, trailing: 3},
		0x08: {size: 4, relative: true, trailing: 4},
		0x09: {size: 4, relative: true, trailing: 5},
		0x0b: {size: 4, name: "secrel"},
	},
	isa.I386: {
		0x06: {size: 4},
		0x07: {size: 4, name: "imgrel"},
		0x0b: {size: 4, name: "secrel"},
		0x14: {size: 4, relative: true},
	},
	isa.ARM64: {
		0x01: {size: 4},
		0x02: {size: 4, name: "imgrel"},
		0x03: {},
		0x04: {field: inPage},
		0x06: {field: inAdd},
		0x07: {field: inLoadStore},
		0x08: {size: 4, name: "secrel"},
		0x09: {field: inAdd, name: "secrel"},
		0x0b: {field: inLoadStore, name: "secrel"},
		0x0e: {size: 8},
		0x0f: {},
		0x10: {},
		0x11: {size: 4, relative: true},
	},
	isa.Thumb: {
		0x01: {size: 4},
		0x02: {size: 4, name: "imgrel"},
		0x14: {},
	},
}

// A pageOffset is all that the second instruction of an AArch64 pair holds of its addend.
type pageOffset struct {
	referent
	low int64
}

func (r *coffReader) readRelocs() error {
	for i, s := range r.sections {
		if s == nil || s.Kind == Metadata || r.Linked {
			continue
		}
		entries, err := r.relocEntries(s, r.headers[i*coffSectionSize:])
		if err != nil {
			return err
		}
		s.Relocs = make([]Reloc, 0, len(entries)/coffRelocSize)
		pages := map[pageOffset]int64{}
		for entry := range slices.Chunk(entries, coffRelocSize) {
			reloc, err := r.convert(s, entry, pages)
			if err != nil {
				return err
			}
			s.Relocs = append(s.Relocs, reloc)
		}
	}
	return nil
}

func (r *coffReader) relocEntries(s *Section, header []byte) ([]byte, error) {
	what := "the table of relocations of " + s.Name
	start, count := uint64(le.Uint32(header[24:])), uint64(le.Uint16(header[32:]))
	if le.Uint32(header[36:])&scnManyReloc != 0 { // the first entry is the count, itself included
		first, err := r.source.part(what, start, coffRelocSize)
		if err != nil {
			return nil, err
		}
		start, count = start+coffRelocSize, uint64(le.Uint32(first)-1)
	}
	return r.source.part(what, start, count*coffRelocSize)
}

func (r *coffReader) convert(s *Section, entry []byte, pages map[pageOffset]int64) (Reloc, error) {
	index, number := le.Uint32(entry[4:]), le.Uint16(entry[8:])
	if uint64(index) >= uint64(len(r.symbols)) {
		return Reloc{}, fmt.Errorf("a relocation refers to symbol %d of %d", index, len(r.symbols))
	}
	to := r.symbols[index]
	t, known := coffTypes[r.Arch][number]
	if !known {
		t.name = "type" + strconv.Itoa(int(number))
	}
	reloc := Reloc{Offset: int64(le.Uint32(entry)), Symbol: to.symbol, Section: to.section, Type: t.name, Size: t.size, Relative: t.relative}

	const imm21, imm12, pageMask = 0x60ffffe0, 0x003ffc00, 0xfff
	switch t.field {
	case inWord:
		reloc.Addend = r.takeAddend(s, reloc.Offset, t.size)
		if t.relative {
			reloc.Addend -= int64(t.size) + t.trailing
		}
	case inPage:
		w := r.takeBits(s, reloc.Offset, imm21)
		reloc.Addend = int64(int32(w<<8)>>13)<<2 | int64(w>>29&3)
		pages[pageOffset{to, reloc.Addend & pageMask}] = reloc.Addend
	case inAdd, inLoadStore:
		w := r.takeBits(s, reloc.Offset, imm12)
		reloc.Addend = int64(w & imm12 >> 10)
		if t.field == inLoadStore {
			reloc.Addend <<= isa.ARM64Scale(w)
		}
		if whole, paired := pages[pageOffset{to, reloc.Addend}]; paired {
			reloc.Addend = whole
		}
	}
	return reloc, nil
}
