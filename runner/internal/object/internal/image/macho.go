package image

import (
	"bytes"
	"debug/macho"
	"errors"
	"fmt"
	"strings"

	"github.com/optbench/optbench/runner/internal/object/internal/isa"
	"github.com/optbench/optbench/runner/internal/object/internal/symbol"
)

// From Apple's <mach-o/loader.h> and <mach-o/nlist.h>.
const (
	sZerofill, sCStrings, sLiterals4, sLiterals8 = 0x01, 0x02, 0x03, 0x04
	sNonLazyPointers, sLazyPointers              = 0x06, 0x07
	sLargeZerofill, sLiterals16, sThreadZerofill = 0x0c, 0x0e, 0x12

	sAttrInstructions = 0x80000000 | 0x00000400
	sAttrDebug        = 0x02000000

	lcDataInCode = 0x29

	nStab, nType, nExternal = 0xe0, 0x0e, 0x01
	nUndefined, nSection    = 0x00, 0x0e
	nWeakDef, nAltEntry     = 0x0080, 0x0200
)

type machoReader struct {
	*Image
	file     *macho.File
	source   source
	sections []*Section // by index; nil for those that are not loaded
	symbols  []Symbol
}

// IsMachO says whether data starts as a little-endian Mach-O file does. No other kind is still made.
func IsMachO(data []byte) bool {
	return len(data) >= 4 && (le.Uint32(data) == macho.Magic32 || le.Uint32(data) == macho.Magic64)
}

// ReadMachO reads an object or a linked file for one architecture.
func ReadMachO(data []byte) (*Image, error) {
	file, err := macho.NewFile(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	m := &Image{Arch: machoArch(file.Cpu), Order: file.ByteOrder, PointerSize: 4, Prefix: "_", Linked: file.Type != macho.TypeObj}
	if file.Magic == macho.Magic64 {
		m.PointerSize = 8
	}
	r := machoReader{Image: m, file: file, source: source{data: data}}
	for _, step := range []func() error{r.readSections, r.readSymbols, r.readDataInCode, r.readRelocs} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	if m.Linked {
		r.readImports()
	}
	m.sortContents()
	return m, nil
}

func machoArch(cpu macho.Cpu) *isa.Arch {
	const arm64With32BitPointers = macho.CpuArm | 0x02000000
	switch cpu {
	case macho.CpuAmd64:
		return isa.AMD64
	case macho.Cpu386:
		return isa.I386
	case macho.CpuArm64, arm64With32BitPointers:
		return isa.ARM64
	}
	return isa.Unknown
}

func (r *machoReader) readSections() error {
	r.sections = make([]*Section, len(r.file.Sections))
	for i, header := range r.file.Sections {
		if header.Flags&sAttrDebug != 0 || header.Seg == "__DWARF" || header.Seg == "__LLVM" {
			continue
		}
		s := &Section{Name: header.Name, Address: header.Addr}
		s.Kind, s.EntrySize = r.kind(header)
		if t := header.Flags & 0xff; t != sZerofill && t != sLargeZerofill && t != sThreadZerofill {
			var err error
			s.Data, err = r.source.part("section "+s.Name, uint64(header.Offset), header.Size)
			if err != nil {
				return err
			}
		}
		if err := r.add(s, header.Size, true); err != nil {
			return err
		}
		r.sections[i] = s
	}
	r.sortAddresses()
	return nil
}

func (r *machoReader) kind(header *macho.Section) (kind Kind, entrySize int64) {
	switch header.Flags & 0xff {
	case sCStrings:
		return Strings, 1
	case sLiterals4:
		return Constants, 4
	case sLiterals8:
		return Constants, 8
	case sLiterals16:
		return Constants, 16
	case sNonLazyPointers, sLazyPointers:
		return Constants, int64(r.PointerSize)
	}
	switch {
	case header.Flags&sAttrInstructions != 0:
		return Code, 0
	case hasAnyPrefix(header.Name, "__eh_frame", "__unwind_info", "__gcc_except_tab", "__gopclntab"):
		return Metadata, 0
	case header.Seg == "__TEXT", header.Seg == "__DATA_CONST", header.Name == "__const":
		return Constants, 0
	}
	return Variables, 0
}

// section takes a number that counts from 1.
func (r *machoReader) section(number uint32) *Section {
	if number == 0 || uint64(number) > uint64(len(r.sections)) {
		return nil
	}
	return r.sections[number-1]
}

// readSymbols reads the names anew, since debug/macho takes the underscore off those that have a dot.
func (r *machoReader) readSymbols() error {
	if r.file.Symtab == nil {
		return nil
	}
	command, entries := r.file.Symtab.Raw(), r.file.Symtab.Syms
	entrySize := 8 + r.PointerSize
	raw, rawErr := r.source.part("the symbol table", uint64(r.Order.Uint32(command[8:])), uint64(len(entries)*entrySize))
	nameBytes, namesErr := r.source.part("the table of names", uint64(r.Order.Uint32(command[16:])), uint64(r.Order.Uint32(command[20:])))
	if err := errors.Join(rawErr, namesErr); err != nil {
		return err
	}
	names := string(nameBytes)
	r.symbols = make([]Symbol, len(entries))
	for i, entry := range entries {
		name := stringAt(names, r.Order.Uint32(raw[i*entrySize:]))
		sym := &r.symbols[i]
		sym.Name = symbol.Name{Symbol: name, Source: strings.TrimPrefix(name, r.Prefix)}
		switch {
		case entry.Type&nExternal == 0:
			sym.Binding = Local
		case entry.Desc&nWeakDef != 0:
			sym.Binding = Weak
		}
		section := r.section(uint32(entry.Sect))
		switch kind := entry.Type & (nStab | nType); {
		case kind == nUndefined:
			r.CommonBytes += int64(min(entry.Value, largestSection))
		case kind == nSection && section != nil:
			isPrivateFunction := section.Kind == Code && strings.HasPrefix(name, "l_")
			sym.Temporary = name == "" || (sym.Binding == Local && hasAnyPrefix(name, "l", "L") && !isPrivateFunction)
			sym.IsFunction = section.Kind == Code && !sym.Temporary && entry.Desc&nAltEntry == 0
			section.define(sym, entry.Value-section.Address)
		}
	}
	return nil
}

// readDataInCode finds the jump tables that lie among instructions.
func (r *machoReader) readDataInCode() error {
	const entrySize = 8
	var base uint64 // entries count from the header of a linked file
	if text := r.file.Segment("__TEXT"); text != nil && r.Linked {
		base = text.Addr
	}
	for _, load := range r.file.Loads {
		command := load.Raw()
		if len(command) < 16 || r.Order.Uint32(command) != lcDataInCode {
			continue
		}
		entries, err := r.source.part("the table of data in code", uint64(r.Order.Uint32(command[8:])), uint64(r.Order.Uint32(command[12:])))
		if err != nil {
			return err
		}
		for ; len(entries) >= entrySize; entries = entries[entrySize:] {
			if s, start := r.Locate(base + uint64(r.Order.Uint32(entries))); s != nil {
				end := start + int64(r.Order.Uint16(entries[4:]))
				s.Modes = append(s.Modes, Mode{start, nil}, Mode{end, r.Arch})
			}
		}
	}
	return nil
}

// readImports gives a relocation to each slot that the loader fills with the address of a symbol.
func (r *machoReader) readImports() {
	const segmentSize, sectionSize, firstSlotAt = 72, 80, 68 // debug/macho does not pass that field on
	if r.file.Dysymtab == nil || r.PointerSize != 8 {
		return
	}
	slots := r.file.Dysymtab.IndirectSyms
	number := uint32(0)
	for _, load := range r.file.Loads {
		segment, ok := load.(*macho.Segment)
		if !ok || segment.Cmd != macho.LoadCmdSegment64 {
			continue
		}
		for i := range int(segment.Nsect) {
			number++
			s := r.section(number)
			if s == nil {
				continue
			}
			if t := r.file.Sections[number-1].Flags & 0xff; t != sNonLazyPointers && t != sLazyPointers {
				continue
			}
			slot := int64(r.Order.Uint32(segment.Raw()[segmentSize+i*sectionSize+firstSlotAt:]))
			for offset := int64(0); offset < s.Size && slot < int64(len(slots)); offset, slot = offset+8, slot+1 {
				if index := slots[slot]; uint64(index) < uint64(len(r.symbols)) {
					s.Relocs = append(s.Relocs, Reloc{Offset: offset, Symbol: &r.symbols[index], Size: 8})
				}
			}
		}
	}
}

func (r *machoReader) symbol(index uint32) (*Symbol, error) {
	if uint64(index) >= uint64(len(r.symbols)) {
		return nil, fmt.Errorf("a relocation refers to symbol %d of %d", index, len(r.symbols))
	}
	return &r.symbols[index], nil
}
