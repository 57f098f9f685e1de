// Package elf writes relocatable ELF objects for x86-64.
package elf

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"io"
	"slices"
)

// A File is an object that is being built. The zero File is empty.
type File struct {
	sections []*Section
	byName   map[string]*Section
	symbols  []*Symbol
}

// A Section holds bytes, or for SHT_NOBITS only a size.
type Section struct {
	Data   []byte
	Symbol *Symbol // stands for its start

	name   string
	kind   elf.SectionType
	flags  elf.SectionFlag
	align  uint64
	size   uint64
	relocs []reloc
	index  int
}

type reloc struct {
	offset uint64
	kind   elf.R_X86_64
	symbol *Symbol
	addend int64
}

// A Symbol is undefined unless it has a Section or is Common.
type Symbol struct {
	Name        string
	Section     *Section
	Value, Size uint64 // the Value of a common symbol is its alignment
	Bind        elf.SymBind
	Type        elf.SymType
	Visibility  elf.SymVis
	Common      bool

	index uint32
}

// Section returns the section with that name, which it adds if there is none.
// A section has every flag that it was ever asked for with.
func (f *File) Section(name string, kind elf.SectionType, flags elf.SectionFlag) *Section {
	s := f.byName[name]
	if s == nil {
		s = &Section{name: name, kind: kind, align: 1, index: len(f.sections) + 1}
		s.Symbol = f.Add(&Symbol{Section: s, Type: elf.STT_SECTION})
		if f.byName == nil {
			f.byName = map[string]*Section{}
		}
		f.sections, f.byName[name] = append(f.sections, s), s
	}
	s.flags |= flags
	return s
}

// Add puts a symbol in the table, and returns it.
func (f *File) Add(s *Symbol) *Symbol {
	f.symbols = append(f.symbols, s)
	return s
}

// Reserve adds aligned zeros, and returns their offset.
func (s *Section) Reserve(size, align uint64) uint64 {
	offset := (s.size + align - 1) &^ (align - 1)
	s.size, s.align = offset+size, max(s.align, align)
	if s.kind != elf.SHT_NOBITS {
		s.Data = append(s.Data, make([]byte, s.size-uint64(len(s.Data)))...)
	}
	return offset
}

// Append adds aligned data, and returns its offset.
func (s *Section) Append(data []byte, align uint64) uint64 {
	offset := s.Reserve(uint64(len(data)), align)
	copy(s.Data[offset:], data)
	return offset
}

// Relocate asks the linker to fill the field at an offset.
func (s *Section) Relocate(offset uint64, kind elf.R_X86_64, symbol *Symbol, addend int64) {
	s.relocs = append(s.relocs, reloc{offset, kind, symbol, addend})
}

// A stringTable starts with the empty string.
type stringTable []byte

func (t *stringTable) add(s string) uint32 {
	if s == "" {
		return 0
	}
	offset := len(*t)
	*t = append(append(*t, s...), 0)
	return uint32(offset)
}

// encode returns the bytes of a fixed-size value, or of a slice of them.
func encode[T any](value T) []byte {
	data, err := binary.Append(nil, binary.LittleEndian, value)
	if err != nil {
		panic(err)
	}
	return data
}

// symbolTable numbers the symbols, with the local ones first as ELF demands.
func (f *File) symbolTable() (table []elf.Sym64, names stringTable, locals uint32) {
	rank := func(s *Symbol) int { return min(int(s.Bind), 1) }
	slices.SortStableFunc(f.symbols, func(a, b *Symbol) int { return rank(a) - rank(b) })
	table, names, locals = make([]elf.Sym64, 1), stringTable{0}, 1
	for _, s := range f.symbols {
		entry := elf.Sym64{Name: names.add(s.Name), Info: elf.ST_INFO(s.Bind, s.Type), Other: uint8(s.Visibility), Value: s.Value, Size: s.Size}
		if s.Common {
			entry.Shndx = uint16(elf.SHN_COMMON)
		} else if s.Section != nil {
			entry.Shndx = uint16(s.Section.index)
		}
		if s.Bind == elf.STB_LOCAL {
			locals++
		}
		s.index, table = uint32(len(table)), append(table, entry)
	}
	return table, names, locals
}

//nolint:misspell // ELF's own names
const (
	relocationsType   = elf.SHT_RELA
	relocationsPrefix = ".rela"
)

// MaxSections leaves room for a table of relocations for each, below the reserved indices.
const MaxSections = int(elf.SHN_LORESERVE)/2 - 4

// NumSections returns how many sections have been added.
func (f *File) NumSections() int { return len(f.sections) }

// Write writes the object, which must have at most [MaxSections] sections.
func (f *File) Write(w io.Writer) error {
	const headerSize, sectionSize, relaSize = 64, 64, 24
	var body bytes.Buffer
	headers, names := make([]elf.Section64, 1), stringTable{0}
	add := func(name string, h elf.Section64, data []byte) {
		body.Write(make([]byte, -body.Len()&7))
		h.Name, h.Off, h.Size = names.add(name), uint64(headerSize+body.Len()), max(h.Size, uint64(len(data)))
		body.Write(data)
		headers = append(headers, h)
	}
	for _, s := range f.sections {
		add(s.name, elf.Section64{Type: uint32(s.kind), Flags: uint64(s.flags), Addralign: s.align, Size: s.size}, s.Data)
	}
	symbols, symbolNames, locals := f.symbolTable()
	symtab := uint32(len(headers))
	add(".symtab", elf.Section64{Type: uint32(elf.SHT_SYMTAB), Link: symtab + 1, Info: locals, Addralign: 8, Entsize: elf.Sym64Size}, encode(symbols))
	add(".strtab", elf.Section64{Type: uint32(elf.SHT_STRTAB)}, symbolNames)
	for _, s := range f.sections {
		if len(s.relocs) == 0 {
			continue
		}
		entries := make([]elf.Rela64, len(s.relocs))
		for i, r := range s.relocs {
			entries[i] = elf.Rela64{Off: r.offset, Info: elf.R_INFO(r.symbol.index, uint32(r.kind)), Addend: r.addend}
		}
		h := elf.Section64{Type: uint32(relocationsType), Flags: uint64(elf.SHF_INFO_LINK), Link: symtab, Info: uint32(s.index), Addralign: 8, Entsize: relaSize}
		add(relocationsPrefix+s.name, h, encode(entries))
	}
	const last = ".shstrtab" // it holds its own name
	add(last, elf.Section64{Type: uint32(elf.SHT_STRTAB)}, slices.Concat(names, stringTable(last+"\x00")))
	body.Write(make([]byte, -body.Len()&7))

	header := elf.Header64{
		Type: uint16(elf.ET_REL), Machine: uint16(elf.EM_X86_64), Version: uint32(elf.EV_CURRENT), Ehsize: headerSize,
		Shoff: uint64(headerSize + body.Len()), Shentsize: sectionSize, Shnum: uint16(len(headers)), Shstrndx: uint16(len(headers) - 1),
	}
	copy(header.Ident[:], append([]byte(elf.ELFMAG), byte(elf.ELFCLASS64), byte(elf.ELFDATA2LSB), byte(elf.EV_CURRENT)))
	_, err := w.Write(slices.Concat(encode(header), body.Bytes(), encode(headers)))
	return err
}
