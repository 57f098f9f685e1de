package image

import (
	"debug/elf"
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Types of section that debug/elf does not name.
const (
	shtRELR elf.SectionType = 19
	shtCREL elf.SectionType = 0x40000014
)

const shtWithAddends = elf.SHT_RELA //nolint:misspell // ELF's own name

// An elfType is what a reader needs of a type of relocation.
type elfType struct {
	name     string // without the machine
	shown    string
	size     uint8
	relative bool
}

// Types by their names, which mean the same on every machine that has them.
var (
	plainTypes = words("32 32S 64 ABS32 ABS64 ADDR32 ADDR64 PC32 PC64 PLT32 PREL32 REL32 32_PCREL RELATIVE IRELATIVE GLOB_DAT JMP_SLOT JUMP_SLOT " +
		"CALL26 JUMP26 CONDBR19 TSTBR14 ADR_PREL_PG_HI21 ADD_ABS_LO12_NC LDST8_ABS_LO12_NC LDST16_ABS_LO12_NC LDST32_ABS_LO12_NC " +
		"LDST64_ABS_LO12_NC LDST128_ABS_LO12_NC CALL CALL_PLT JUMP24 THM_PC22 THM_JUMP24 REL24 PC32DBL PLT32DBL " +
		"BRANCH JAL RVC_BRANCH RVC_JUMP B16 B21 B26")
	relativeTypes = words("PC8 PC16 PC32 PC64 PLT32 PREL32 PREL64 REL64 32_PCREL GOTPCREL GOTPCRELX REX_GOTPCRELX GOTTPOFF TLSGD TLSLD " +
		"GOTPC32 GOTPC32_TLSDESC PC16DBL PC32DBL PLT32DBL GOTENT")
	hintTypes    = words("NONE RELAX ALIGN V4BX COPY")
	armWordTypes = words("ABS32 REL32 TARGET1 TARGET2 GOTOFF GOTPC GOT32 GOT_PREL SBREL32 TLS_GD32 TLS_LDM32 TLS_LDO32 TLS_IE32 TLS_LE32 RELATIVE")
)

func words(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}

func (r *elfReader) typeOf(number uint32) elfType {
	t, known := r.types[number]
	if known {
		return t
	}
	machine := r.file.Machine
	t.name = elfTypeName(machine, number)
	t.relative = relativeTypes[t.name] || (t.name == "REL32" && machine != elf.EM_ARM)
	if !plainTypes[t.name] {
		t.shown = strings.ToLower(t.name)
	}
	switch {
	case machine == elf.EM_386 && strings.HasSuffix(t.name, "16"):
		t.size = 2
	case machine == elf.EM_386 && strings.HasSuffix(t.name, "8"):
		t.size = 1
	case machine == elf.EM_386 && t.name != "TLS_DESC_CALL", machine == elf.EM_ARM && armWordTypes[t.name]:
		t.size = 4
	case t.name == "32", t.name == "GPREL32", t.name == "PC32":
		t.size = 4
	case t.name == "64":
		t.size = 8
	}
	r.types[number] = t
	return t
}

func elfTypeName(machine elf.Machine, number uint32) string {
	var name, prefix string
	switch machine {
	case elf.EM_X86_64:
		name, prefix = elf.R_X86_64(number).String(), "R_X86_64_"
	case elf.EM_386:
		name, prefix = elf.R_386(number).String(), "R_386_"
	case elf.EM_AARCH64:
		name, prefix = elf.R_AARCH64(number).String(), "R_AARCH64_"
	case elf.EM_ARM:
		name, prefix = elf.R_ARM(number).String(), "R_ARM_"
	case elf.EM_RISCV:
		name, prefix = elf.R_RISCV(number).String(), "R_RISCV_"
	case elf.EM_PPC64:
		name, prefix = elf.R_PPC64(number).String(), "R_PPC64_"
	case elf.EM_PPC:
		name, prefix = elf.R_PPC(number).String(), "R_PPC_"
	case elf.EM_S390:
		name, prefix = elf.R_390(number).String(), "R_390_"
	case elf.EM_LOONGARCH:
		name, prefix = elf.R_LARCH(number).String(), "R_LARCH_"
	case elf.EM_MIPS:
		name, prefix = elf.R_MIPS(number).String(), "R_MIPS_"
	}
	if name == "" || strings.Contains(name, "+") { // as debug/elf prints one that it does not know
		return "TYPE" + strconv.Itoa(int(number))
	}
	return strings.TrimPrefix(name, prefix)
}

func (r *elfReader) readRelocs() error {
	for _, header := range r.file.Sections {
		var read func(*elf.Section, []byte) error
		switch header.Type {
		case elf.SHT_REL, shtWithAddends:
			read = r.readRelocTable
		case shtRELR:
			read = r.readPackedRelocs
		case shtCREL:
			return fmt.Errorf("%s has compact relocations, which are not supported: drop --crel", header.Name)
		default:
			continue
		}
		// In a linked file only the loader's are still to be applied.
		target := r.section(header.Info)
		wanted := (r.Linked && header.Flags&elf.SHF_ALLOC != 0) || (!r.Linked && target != nil && target.Kind != Metadata)
		if !wanted {
			continue
		}
		entries, err := r.contents(header)
		if err != nil {
			return err
		}
		if err := read(header, entries); err != nil {
			return err
		}
	}
	return nil
}

func (r *elfReader) readRelocTable(header *elf.Section, entries []byte) error {
	word, explicit := r.PointerSize, header.Type == shtWithAddends
	entrySize := 2 * word
	if explicit {
		entrySize += word
	}
	table, section := r.tables[header.Link], r.section(header.Info)
	if !r.Linked {
		section.Relocs = slices.Grow(section.Relocs, len(entries)/entrySize)
	}
	var mips mipsPairs
	for ; len(entries) >= entrySize; entries = entries[entrySize:] {
		index, number := r.splitInfo(entries[word : 2*word])
		t := r.typeOf(number)
		if hintTypes[t.name] {
			continue
		}
		reloc := Reloc{Offset: int64(r.Word(entries[:word])), Type: t.shown, Size: t.size, Relative: t.relative}
		if index > 0 {
			if uint64(index) >= uint64(len(table)) {
				return fmt.Errorf("%s refers to symbol %d of %d", header.Name, index, len(table))
			}
			reloc.Symbol, reloc.Section = table[index].symbol, table[index].section
		}
		if r.Linked {
			section, reloc.Offset = r.Locate(uint64(reloc.Offset))
			if section == nil {
				continue
			}
		}
		switch {
		case explicit && word == 8:
			reloc.Addend = int64(r.Order.Uint64(entries[2*word:]))
		case explicit:
			reloc.Addend = int64(int32(r.Order.Uint32(entries[2*word:])))
		case t.size > 0:
			reloc.Addend = r.takeAddend(section, reloc.Offset, t.size)
		case r.file.Machine == elf.EM_MIPS && reloc.Section != nil:
			reloc.Addend = mips.takeAddend(r.Image, section, reloc.Offset, t.name)
		}
		if r.Linked {
			r.resolveDynamic(&reloc, t)
		}
		section.Relocs = append(section.Relocs, reloc)
	}
	return nil
}

func (r *elfReader) splitInfo(field []byte) (index, number uint32) {
	info := r.Word(field)
	switch {
	case len(field) == 4:
		return elf.R_SYM32(uint32(info)), elf.R_TYPE32(uint32(info))
	case r.file.Machine == elf.EM_MIPS: // a word for the symbol, and then a byte for each of three types
		return r.Order.Uint32(field), binary.BigEndian.Uint32(field[4:])
	}
	return elf.R_SYM64(info), elf.R_TYPE64(info)
}

func (r *elfReader) resolveDynamic(reloc *Reloc, t elfType) {
	reloc.Size = uint8(r.PointerSize)
	switch t.name {
	case "RELATIVE", "IRELATIVE":
		reloc.Section, reloc.Addend = r.Locate(uint64(reloc.Addend))
	case "JMP_SLOT", "JUMP_SLOT":
		reloc.Addend = 0 // the slot held the address of the code that fills it
	}
}

// readPackedRelocs reads RELR: an address, and then bitmaps of the words that follow it.
func (r *elfReader) readPackedRelocs(_ *elf.Section, entries []byte) error {
	if !r.Linked {
		return nil
	}
	word := uint64(r.PointerSize)
	var next uint64
	for ; len(entries) >= r.PointerSize; entries = entries[word:] {
		entry := r.Word(entries[:word])
		if entry&1 == 0 {
			r.addPackedReloc(entry)
			next = entry + word
			continue
		}
		for range 8*word - 1 {
			entry >>= 1
			if entry&1 != 0 {
				r.addPackedReloc(next)
			}
			next += word
		}
	}
	return nil
}

func (r *elfReader) addPackedReloc(address uint64) {
	section, offset := r.Locate(address)
	if section == nil {
		return
	}
	reloc := Reloc{Offset: offset, Size: uint8(r.PointerSize)}
	reloc.Section, reloc.Addend = r.Locate(uint64(r.takeAddend(section, offset, reloc.Size)))
	section.Relocs = append(section.Relocs, reloc)
}

// mipsPairs joins the halves of addends. In the table, high halves come just before their low half.
type mipsPairs struct {
	waiting []int // indices of the section's relocations
	high    int64
}

func (p *mipsPairs) takeAddend(m *Image, s *Section, offset int64, name string) int64 {
	const half, jump = 0xffff, 0x03ffffff
	switch name {
	case "26":
		return int64(m.takeBits(s, offset, jump)&jump) * 4
	case "HI16", "GOT16":
		p.high = int64(int16(m.takeBits(s, offset, half))) << 16
		p.waiting = append(p.waiting, len(s.Relocs))
		return p.high
	case "LO16":
		low := int64(int16(m.takeBits(s, offset, half)))
		for _, i := range p.waiting {
			s.Relocs[i].Addend += low
		}
		p.waiting = nil
		return p.high + low
	}
	return 0
}
