package image

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"errors"

	"github.com/optbench/optbench/runner/internal/object/internal/isa"
)

type elfReader struct {
	*Image
	file     *elf.File
	source   source
	sections []*Section // by index; nil for those that are not loaded
	tables   map[uint32][]referent
	types    map[uint32]elfType
}

// ReadELF reads a relocatable or a linked file.
func ReadELF(data []byte) (*Image, error) {
	file, err := elf.NewFile(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	m := &Image{Arch: elfArch(file), Order: file.ByteOrder, PointerSize: 4, Linked: file.Type != elf.ET_REL, Fixed: file.Type == elf.ET_EXEC}
	if file.Class == elf.ELFCLASS64 {
		m.PointerSize = 8
	}
	r := elfReader{Image: m, file: file, source: source{data: data}, tables: map[uint32][]referent{}, types: map[uint32]elfType{}}
	for _, step := range []func() error{r.readSections, r.readSymbols, r.readRelocs} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	m.sortContents()
	if file.Machine == elf.EM_PPC64 {
		r.followDescriptors()
	}
	return m, nil
}

func elfArch(file *elf.File) *isa.Arch {
	little, wide := file.ByteOrder == binary.LittleEndian, file.Class == elf.ELFCLASS64
	switch machine := file.Machine; {
	case machine == elf.EM_X86_64:
		return isa.AMD64
	case machine == elf.EM_386:
		return isa.I386
	case machine == elf.EM_AARCH64:
		return isa.ARM64
	case machine == elf.EM_ARM && little:
		return isa.ARM
	case machine == elf.EM_RISCV && wide:
		return isa.RISCV64
	case machine == elf.EM_RISCV:
		return isa.RISCV32
	case machine == elf.EM_PPC64 && little:
		return isa.PPC64LE
	case machine == elf.EM_PPC64, machine == elf.EM_PPC && !little:
		return isa.PPC64
	case machine == elf.EM_S390:
		return isa.S390X
	case machine == elf.EM_LOONGARCH:
		return isa.Loong64
	}
	return isa.Unknown
}

func (r *elfReader) contents(header *elf.Section) ([]byte, error) {
	if header.Type == elf.SHT_NOBITS {
		return nil, nil
	}
	return r.source.part("section "+header.Name, header.Offset, header.FileSize)
}

func (r *elfReader) readSections() error {
	if len(r.file.Sections) == 0 {
		return errors.New("its section headers were stripped")
	}
	r.sections = make([]*Section, len(r.file.Sections))
	for i, header := range r.file.Sections {
		if header.Flags&elf.SHF_ALLOC == 0 {
			continue
		}
		data, err := r.contents(header)
		if err != nil {
			return err
		}
		s := &Section{Name: header.Name, Kind: elfKind(header), Address: header.Addr, Data: data}
		switch {
		case s.Name == ".got", s.Name == ".got.plt", s.Name == ".toc":
			s.Kind, s.EntrySize = Constants, int64(r.PointerSize)
		case header.Flags&elf.SHF_MERGE != 0 && !r.Linked: // a linker mixes sections, and may keep their flags
			s.EntrySize = int64(max(1, min(header.Entsize, 1<<16)))
			if header.Flags&elf.SHF_STRINGS != 0 {
				s.Kind = Strings
			}
		}
		// A thread's variables share their addresses with what follows them.
		if err := r.add(s, header.FileSize, r.Linked && header.Flags&elf.SHF_TLS == 0); err != nil {
			return err
		}
		r.sections[i] = s
	}
	r.sortAddresses()
	return nil
}

func elfKind(header *elf.Section) Kind {
	isTable := header.Type != elf.SHT_PROGBITS && header.Type != elf.SHT_NOBITS
	switch {
	case header.Flags&elf.SHF_EXECINSTR != 0:
		return Code
	case isTable, hasAnyPrefix(header.Name, ".eh_frame", ".gcc_except_table", ".gopclntab", ".interp"):
		return Metadata
	case header.Flags&elf.SHF_WRITE == 0, hasAnyPrefix(header.Name, ".data.rel.ro"):
		return Constants
	}
	return Variables
}

func (r *elfReader) section(index uint32) *Section {
	if uint64(index) >= uint64(len(r.sections)) {
		return nil
	}
	return r.sections[index]
}

// followDescriptors finds the code of functions in Power's first 64-bit ABI,
// whose symbols name a descriptor that starts with the address of the code.
func (r *elfReader) followDescriptors() {
	for _, descriptors := range r.Sections {
		if descriptors.Name != ".opd" || descriptors.Kind == Code {
			continue
		}
		for _, sym := range descriptors.Symbols {
			code, offset := r.entryPoint(descriptors, sym.Offset)
			if sym.IsFunction && code != nil && code.Kind == Code {
				entry := *sym
				code.define(&entry, uint64(offset))
				sym.Size = 0 // it was that of the code
			}
		}
	}
	r.sortContents()
}

func (r *elfReader) entryPoint(descriptors *Section, offset int64) (*Section, int64) {
	if relocs := descriptors.RelocsIn(offset, offset+1); len(relocs) > 0 {
		reloc := relocs[0]
		if reloc.Symbol != nil {
			return reloc.Symbol.Section, reloc.Symbol.Offset + reloc.Addend
		}
		return reloc.Section, reloc.Addend
	}
	if address := descriptors.Bytes(offset, offset+8); len(address) == 8 {
		return r.Locate(r.Word(address))
	}
	return nil, 0
}
