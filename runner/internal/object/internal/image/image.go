// Package image reads ELF, Mach-O and COFF into one form: sections, symbols and relocations.
package image

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/optbench/optbench/runner/internal/object/internal/isa"
	"github.com/optbench/optbench/runner/internal/object/internal/symbol"
)

// An Image is an object, an executable or a shared library.
type Image struct {
	Arch        *isa.Arch
	Order       binary.ByteOrder
	PointerSize int
	Prefix      string     // what the format puts before a name
	Sections    []*Section // only those that are loaded
	CommonBytes int64      // of variables that the linker is to find room for
	Linked      bool
	// Fixed says that it is linked for one address, so that pointers have no relocations.
	Fixed bool

	byAddress []*Section
}

// Kind says what a section holds.
type Kind uint8

// The kinds of section.
const (
	Code Kind = iota
	Constants
	Strings // each ends with a zero of EntrySize bytes
	Variables
	Metadata // tables for the loader or the unwinder, which code does not refer to
)

// A Section is loaded into memory as a whole.
type Section struct {
	Name      string
	Kind      Kind
	Address   uint64
	Size      int64
	Data      []byte    // shorter than Size where the rest is zeros; addends are taken out of it
	EntrySize int64     // if it holds entries of one size
	Symbols   []*Symbol // by offset, as are the next two
	Relocs    []Reloc
	Modes     []Mode

	ownsData bool
}

// A Mode says how to read a code section, from an offset on.
type Mode struct {
	Offset int64
	Arch   *isa.Arch // nil for data
}

// Binding orders symbols by how well they name what is at their address.
type Binding uint8

// The bindings.
const (
	Global Binding = iota
	Weak
	Local
)

// A Symbol names a place, or something in another file.
type Symbol struct {
	symbol.Name
	Section    *Section // nil if it is defined elsewhere
	Offset     int64
	Size       int64 // 0 if the file does not say
	Binding    Binding
	Scope      symbol.Scope
	IsFunction bool // the file says so
	Temporary  bool // the name is made up, as .LC0 is
}

// A Reloc is a field that is to hold the address of Symbol, or else of Section, plus Addend.
type Reloc struct {
	Offset  int64
	Symbol  *Symbol
	Section *Section
	Addend  int64
	Type    string // "" for the plain ways to hold an address
	Size    uint8  // of a field of whole bytes, if that is known
	// Relative says that the field's own address is subtracted, as in ELF.
	Relative bool
}

// A referent is what a relocation may refer to: a symbol, a section, or neither.
type referent struct {
	symbol  *Symbol
	section *Section
}

// Locate returns the section at an address of a linked image, or nil.
func (m *Image) Locate(address uint64) (*Section, int64) {
	after, _ := slices.BinarySearchFunc(m.byAddress, address, func(s *Section, address uint64) int {
		if s.Address <= address {
			return -1
		}
		return 1
	})
	if after == 0 {
		return nil, 0
	}
	s := m.byAddress[after-1]
	if address-s.Address >= uint64(s.Size) {
		return nil, 0
	}
	return s, int64(address - s.Address)
}

// Word reads an unsigned number of 1, 2, 4 or 8 bytes.
func (m *Image) Word(field []byte) uint64 {
	switch len(field) {
	case 1:
		return uint64(field[0])
	case 2:
		return uint64(m.Order.Uint16(field))
	case 4:
		return uint64(m.Order.Uint32(field))
	}
	return m.Order.Uint64(field)
}

// Bytes returns as much of a range as the file holds.
func (s *Section) Bytes(start, end int64) []byte {
	end = max(0, min(end, int64(len(s.Data))))
	return s.Data[max(0, min(start, end)):end]
}

// RelocsIn returns the relocations that start in a range.
func (s *Section) RelocsIn(start, end int64) []Reloc {
	byOffset := func(r Reloc, offset int64) int { return cmp.Compare(r.Offset, offset) }
	first, _ := slices.BinarySearchFunc(s.Relocs, start, byOffset)
	count, _ := slices.BinarySearchFunc(s.Relocs[first:], end, byOffset)
	return s.Relocs[first : first+count]
}

// define puts a symbol into a section, unless it lies outside, as a linker's markers may.
func (s *Section) define(sym *Symbol, offset uint64) {
	if s == nil || offset > uint64(s.Size) {
		return
	}
	sym.Section, sym.Offset = s, int64(offset)
	sym.Size = max(0, min(sym.Size, largestSection))
	s.Symbols = append(s.Symbols, sym)
}

// field returns bytes that may be changed, or nil if they are outside the section.
func (s *Section) field(offset int64, size uint8) []byte {
	if offset < 0 || offset > int64(len(s.Data))-int64(size) {
		return nil
	}
	if !s.ownsData {
		s.Data, s.ownsData = slices.Clone(s.Data), true
	}
	return s.Data[offset : offset+int64(size)]
}

// takeAddend moves an addend of whole bytes out of a section.
func (m *Image) takeAddend(s *Section, offset int64, size uint8) int64 {
	field := s.field(offset, size)
	if len(field) == 0 {
		return 0
	}
	unused := 64 - 8*size
	addend := int64(m.Word(field)) << unused >> unused
	clear(field)
	return addend
}

// takeBits moves some bits out of an instruction, and returns the instruction as it was.
func (m *Image) takeBits(s *Section, offset int64, mask uint32) uint32 {
	field := s.field(offset, 4)
	if field == nil {
		return 0
	}
	word := m.Order.Uint32(field)
	m.Order.PutUint32(field, word&^mask)
	return word
}

// largestSection is beyond any address space, and far from overflowing a sum.
const largestSection = 1 << 44

func (m *Image) add(s *Section, size uint64, hasAddress bool) error {
	if size > largestSection {
		return fmt.Errorf("section %s claims %d bytes", s.Name, size)
	}
	s.Size = int64(size)
	if s.Kind == Code && int64(len(s.Data)) < s.Size {
		return fmt.Errorf("the code of section %s is not in the file", s.Name)
	}
	m.Sections = append(m.Sections, s)
	if hasAddress && size > 0 {
		m.byAddress = append(m.byAddress, s)
	}
	return nil
}

func (m *Image) sortAddresses() {
	slices.SortStableFunc(m.byAddress, func(a, b *Section) int { return cmp.Compare(a.Address, b.Address) })
}

func (m *Image) sortContents() {
	for _, s := range m.Sections {
		slices.SortStableFunc(s.Symbols, func(a, b *Symbol) int { return cmp.Compare(a.Offset, b.Offset) })
		slices.SortStableFunc(s.Modes, func(a, b Mode) int { return cmp.Compare(a.Offset, b.Offset) })
		byOffset := func(a, b Reloc) int { return cmp.Compare(a.Offset, b.Offset) }
		if !slices.IsSortedFunc(s.Relocs, byOffset) {
			slices.SortStableFunc(s.Relocs, byOffset)
		}
	}
}

// A source hands out the parts of a file. Parts do not overlap in a sound file,
// so counting them keeps a damaged one from costing more than its length.
type source struct {
	data []byte
	used uint64
}

func (s *source) part(what string, offset, size uint64) ([]byte, error) {
	length := uint64(len(s.data))
	if size == 0 {
		return nil, nil
	}
	if offset > length || size > length-offset {
		return nil, fmt.Errorf("%s runs past the end of the file", what)
	}
	s.used += size
	if s.used > 2*length {
		return nil, errors.New("its sections overlap")
	}
	return s.data[offset : offset+size], nil
}

// stringAt reads from a table of strings that end with a zero.
func stringAt(table string, offset uint32) string {
	if uint64(offset) >= uint64(len(table)) {
		return ""
	}
	name, _, _ := strings.Cut(table[offset:], "\x00")
	return name
}

func hasAnyPrefix(name string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}
