package image

import (
	"debug/elf"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/optbench/optbench/runner/internal/object/internal/isa"
	"github.com/optbench/optbench/runner/internal/object/internal/symbol"
)

// readSymbols does not use debug/elf, which cannot number more than 65,280 sections in a symbol.
func (r *elfReader) readSymbols() error {
	naming := r.file.SectionByType(elf.SHT_SYMTAB)
	dynamic := r.file.SectionByType(elf.SHT_DYNSYM)
	stripped := naming == nil
	if stripped {
		naming = dynamic
	}
	for i, header := range r.file.Sections {
		if header != naming && header != dynamic {
			continue
		}
		table, err := r.readSymbolTable(header, header == naming)
		if err != nil {
			return err
		}
		r.tables[uint32(i)] = table
	}
	if stripped {
		r.readGoFunctions()
	}
	return nil
}

// readSymbolTable puts the symbols into their sections only if it is the table that names things.
func (r *elfReader) readSymbolTable(header *elf.Section, naming bool) ([]referent, error) {
	if uint64(header.Link) >= uint64(len(r.sections)) {
		return nil, fmt.Errorf("%s has no table of names", header.Name)
	}
	entries, entriesErr := r.contents(header)
	nameBytes, namesErr := r.contents(r.file.Sections[header.Link])
	longIndices, indicesErr := r.longSectionIndices()
	if err := errors.Join(entriesErr, namesErr, indicesErr); err != nil {
		return nil, err
	}
	names := string(nameBytes)
	entrySize := elf.Sym32Size
	if r.PointerSize == 8 {
		entrySize = elf.Sym64Size
	}
	table := make([]referent, len(entries)/entrySize)
	symbols := make([]Symbol, len(table))
	var scope symbol.Scope
	for i := 1; i < len(table); i++ {
		entry := r.parseSymbol(entries[i*entrySize:])
		name := stringAt(names, entry.Name)
		var section *Section
		switch index := elf.SectionIndex(entry.Shndx); {
		case index == elf.SHN_XINDEX && 4*i+4 <= len(longIndices):
			section = r.section(r.Order.Uint32(longIndices[4*i:]))
		case index < elf.SHN_LORESERVE:
			section = r.section(uint32(index))
		case index == elf.SHN_COMMON && naming:
			r.CommonBytes += int64(min(entry.Size, largestSection))
		}
		switch kind := elf.ST_TYPE(entry.Info); {
		case name == "__gnu_lto_slim":
			return nil, errors.New("it holds GCC's intermediate code and no machine code: drop -flto, or add -ffat-lto-objects")
		case kind == elf.STT_SECTION:
			table[i].section = section
		case kind == elf.STT_FILE && name == "": // before symbols that the linker made local
			scope = symbol.Scope{}
		case kind == elf.STT_FILE:
			scope = symbol.Scope{File: name[strings.LastIndexByte(name, '/')+1:], Index: i}
		default:
			symbols[i] = newELFSymbol(entry, name, scope)
			table[i].symbol = &symbols[i]
			if naming && section != nil {
				r.place(&symbols[i], entry, section)
			}
		}
	}
	return table, nil
}

func (r *elfReader) longSectionIndices() ([]byte, error) {
	if header := r.file.SectionByType(elf.SHT_SYMTAB_SHNDX); header != nil {
		return r.contents(header)
	}
	return nil, nil
}

func (r *elfReader) parseSymbol(b []byte) elf.Sym64 {
	o := r.Order
	if r.PointerSize == 8 {
		return elf.Sym64{Name: o.Uint32(b), Info: b[4], Other: b[5], Shndx: o.Uint16(b[6:]), Value: o.Uint64(b[8:]), Size: o.Uint64(b[16:])}
	}
	return elf.Sym64{Name: o.Uint32(b), Value: uint64(o.Uint32(b[4:])), Size: uint64(o.Uint32(b[8:])), Info: b[12], Other: b[13], Shndx: o.Uint16(b[14:])}
}

func newELFSymbol(entry elf.Sym64, name string, scope symbol.Scope) Symbol {
	kind := elf.ST_TYPE(entry.Info)
	sym := Symbol{
		Name:       symbol.Name{Symbol: name, Source: name},
		Size:       int64(entry.Size),
		IsFunction: kind == elf.STT_FUNC || kind == elf.STT_GNU_IFUNC,
	}
	switch elf.ST_BIND(entry.Info) {
	case elf.STB_WEAK:
		sym.Binding = Weak
	case elf.STB_LOCAL:
		sym.Binding, sym.Scope = Local, scope
		// "L." is TinyCC's, and "$" is that of MIPS.
		madeUp := name == "" || hasAnyPrefix(name, ".", "L.", "$")
		isAlias := strings.HasSuffix(name, "$local") // LLVM's way round the PLT
		sym.Temporary = madeUp && (!sym.IsFunction || isAlias || name == "")
	}
	return sym
}

func (r *elfReader) place(sym *Symbol, entry elf.Sym64, section *Section) {
	offset := entry.Value
	kind := elf.ST_TYPE(entry.Info)
	if r.Linked && kind != elf.STT_TLS {
		offset -= section.Address
	}
	if arch, isMapping := r.mapping(sym); isMapping {
		section.Modes = append(section.Modes, Mode{int64(offset), arch})
		return
	}
	if sym.IsFunction && r.file.Machine == elf.EM_ARM {
		isThumb := offset&1 != 0
		offset &^= 1
		if r.Arch == isa.ARM { // mapping symbols may have been stripped
			section.Modes = append(section.Modes, Mode{int64(offset), armOrThumb(isThumb)})
		}
	}
	if sym.IsFunction && r.file.Machine == elf.EM_MIPS {
		offset &^= 1 // marks compressed code
	}
	section.define(sym, offset)
}

func armOrThumb(isThumb bool) *isa.Arch {
	if isThumb {
		return isa.Thumb
	}
	return isa.ARM
}

// mapping reads the symbols that mark where code and data take turns.
func (r *elfReader) mapping(sym *Symbol) (arch *isa.Arch, isMapping bool) {
	machines := []elf.Machine{elf.EM_ARM, elf.EM_AARCH64, elf.EM_RISCV}
	if !sym.Temporary || !slices.Contains(machines, r.file.Machine) {
		return nil, false
	}
	switch mark, _, _ := strings.Cut(sym.Symbol, "."); {
	case mark == "$d":
		return nil, true
	case mark == "$t" && r.Arch == isa.ARM:
		return isa.Thumb, true
	case mark == "$a", mark == "$t", strings.HasPrefix(mark, "$x"):
		return r.Arch, true
	}
	return nil, false
}
