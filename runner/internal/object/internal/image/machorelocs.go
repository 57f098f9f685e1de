package image

import (
	"debug/macho"
	"strconv"
	"strings"

	"github.com/optbench/optbench/runner/internal/object/internal/isa"
)

func (r *machoReader) readRelocs() error {
	for i, header := range r.file.Sections {
		s := r.sections[i]
		if s == nil || s.Kind == Metadata || r.Linked {
			continue
		}
		s.Relocs = make([]Reloc, 0, len(header.Relocs))
		var addend int64 // AArch64 gives it an entry of its own
		for _, entry := range header.Relocs {
			if r.Arch == isa.ARM64 && macho.RelocTypeARM64(entry.Type) == macho.ARM64_RELOC_ADDEND {
				addend = int64(int32(entry.Value<<8) >> 8)
				continue
			}
			if r.Arch != isa.ARM64 && r.Arch != isa.AMD64 && macho.RelocTypeGeneric(entry.Type) == macho.GENERIC_RELOC_PAIR {
				continue
			}
			reloc, err := r.convert(s, entry, addend)
			if err != nil {
				return err
			}
			s.Relocs = append(s.Relocs, reloc)
			addend = 0
		}
	}
	return nil
}

func (r *machoReader) convert(s *Section, entry macho.Reloc, addend int64) (Reloc, error) {
	reloc := Reloc{Offset: int64(entry.Addr), Type: r.typeName(entry.Type), Addend: addend}
	isX86 := r.Arch == isa.AMD64 || r.Arch == isa.I386
	isWord := isX86 || entry.Type == 0
	if isWord {
		reloc.Size = 1 << entry.Len
		reloc.Relative = entry.Pcrel
	}
	if isWord && reloc.Type != "subtractor" { // the entry that follows that one has the addend
		reloc.Addend = r.takeAddend(s, reloc.Offset, reloc.Size)
	}
	// Except for x86-64's references to symbols, a field is filled as if the object were loaded at 0.
	fieldAddress := int64(s.Address) + reloc.Offset
	switch {
	case !reloc.Relative:
	case entry.Extern && r.Arch == isa.AMD64:
		reloc.Addend -= int64(reloc.Size)
	default:
		reloc.Addend += fieldAddress
	}

	switch {
	case entry.Scattered:
		reloc.Section, reloc.Addend = r.Locate(uint64(entry.Value))
		reloc.Relative = false
	case entry.Extern:
		var err error
		reloc.Symbol, err = r.symbol(entry.Value)
		if err != nil {
			return reloc, err
		}
		// AArch64's assembler finds a jump table from the start of its section, or from another function's constant.
		if sym := reloc.Symbol; sym.Section != nil && sym.Temporary && hasAnyPrefix(sym.Symbol, "ltmp", "lCPI") {
			reloc.Symbol, reloc.Section = nil, sym.Section
			reloc.Addend += sym.Offset
		}
	case r.section(entry.Value) != nil:
		reloc.Section = r.section(entry.Value)
		reloc.Addend -= int64(reloc.Section.Address)
	}
	return reloc, nil
}

var machoPlainTypes = words("UNSIGNED SIGNED SIGNED_1 SIGNED_2 SIGNED_4 BRANCH BRANCH26 PAGE21 PAGEOFF12")

func (r *machoReader) typeName(number uint8) string {
	var name string
	switch {
	case number == 0:
		return ""
	case r.Arch == isa.AMD64:
		name = strings.TrimPrefix(macho.RelocTypeX86_64(number).String(), "X86_64_RELOC_")
	case r.Arch == isa.ARM64:
		name = strings.TrimPrefix(macho.RelocTypeARM64(number).String(), "ARM64_RELOC_")
	default:
		name = "type" + strconv.Itoa(int(number))
	}
	if machoPlainTypes[name] {
		return ""
	}
	return strings.ToLower(name)
}
