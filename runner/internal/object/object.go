// Package object finds the size of each function in an object file.
//
// ELF and WebAssembly record sizes. In COFF a function is as large as its
// section, if it has one to itself. Mach-O has neither, so there a function runs
// to the next symbol, with any padding.
package object

import (
	"bytes"
	"cmp"
	"debug/elf"
	"debug/macho"
	"debug/pe"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
)

// ErrSharedSection says that an object would give sizes if each function had its own section.
var ErrSharedSection = errors.New("the object has several functions in one section")

// Sizes are the bytes of code of the functions of an object.
type Sizes struct {
	bySymbol map[string]int64
	prefix   string // what the format puts before a name
}

// Of returns the size of the function that has this name in LLVM IR.
func (s *Sizes) Of(name string) (bytes int64, ok bool) {
	symbol, literal := strings.CutPrefix(name, "\x01")
	if bytes, ok = s.bySymbol[s.prefix+symbol]; literal || !ok && strings.HasPrefix(name, "?") { // as Microsoft mangles
		bytes, ok = s.bySymbol[symbol]
	}
	return bytes, ok
}

// Read reads an object of any of the four formats.
func Read(path string) (*Sizes, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	s := &Sizes{bySymbol: map[string]int64{}}
	if bytes.HasPrefix(data, []byte(elf.ELFMAG)) {
		err = s.readELF(data)
	} else if bytes.HasPrefix(data, []byte(wasmMagic)) {
		err = s.readWasm(data)
	} else if file, notMachO := macho.NewFile(bytes.NewReader(data)); notMachO == nil {
		s.readMachO(file)
	} else if file, notCOFF := pe.NewFile(bytes.NewReader(data)); notCOFF == nil {
		err = s.readCOFF(file)
	} else {
		err = errors.New("it is not ELF, Mach-O, COFF or WebAssembly")
	}
	if err != nil {
		return nil, fmt.Errorf("reading llc's object: %w", err)
	}
	return s, nil
}

func (s *Sizes) readELF(data []byte) error {
	file, err := elf.NewFile(bytes.NewReader(data))
	if err != nil {
		return err
	}
	symbols, err := file.Symbols()
	for _, symbol := range symbols {
		if elf.ST_TYPE(symbol.Info) == elf.STT_FUNC && symbol.Section != elf.SHN_UNDEF {
			s.bySymbol[symbol.Name] = int64(symbol.Size)
		}
	}
	if errors.Is(err, elf.ErrNoSymbols) {
		return nil
	}
	return err
}

func (s *Sizes) readMachO(file *macho.File) {
	if file.Symtab == nil {
		return
	}
	const kindMask, inSection = 0xee, 0x0e // N_STAB|N_TYPE, and N_SECT
	symbols := slices.DeleteFunc(file.Symtab.Syms, func(symbol macho.Symbol) bool {
		return symbol.Type&kindMask != inSection || symbol.Sect == 0 || int(symbol.Sect) > len(file.Sections)
	})
	slices.SortFunc(symbols, func(a, b macho.Symbol) int { return cmp.Or(cmp.Compare(a.Sect, b.Sect), cmp.Compare(a.Value, b.Value)) })
	var end uint64
	for i, symbol := range slices.Backward(symbols) {
		if section := file.Sections[symbol.Sect-1]; i+1 == len(symbols) || symbols[i+1].Sect != symbol.Sect {
			end = section.Addr + section.Size
		} else if next := symbols[i+1].Value; next > symbol.Value {
			end = next
		}
		// debug/macho takes the underscore off a name that has a dot, as Go's have.
		if strings.Contains(symbol.Name, ".") {
			s.bySymbol["_"+symbol.Name] = int64(end - symbol.Value)
		}
		s.bySymbol[symbol.Name] = int64(end - symbol.Value)
	}
	s.prefix = "_"
}

func (s *Sizes) readCOFF(file *pe.File) error {
	const function = 0x20
	for _, symbol := range file.Symbols {
		if symbol.Type != function || symbol.SectionNumber < 1 || int(symbol.SectionNumber) > len(file.Sections) {
			continue
		}
		if symbol.Value != 0 {
			return ErrSharedSection
		}
		s.bySymbol[symbol.Name] = int64(file.Sections[symbol.SectionNumber-1].Size)
	}
	if file.Machine == pe.IMAGE_FILE_MACHINE_I386 {
		s.prefix = "_"
	}
	return nil
}
