package image

import (
	"bytes"
	"debug/pe"
	"encoding/binary"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/optbench/optbench/runner/internal/object/internal/isa"
	"github.com/optbench/optbench/runner/internal/object/internal/symbol"
)

// From Microsoft's description of the PE format. debug/pe reads neither big
// objects nor more than 65,535 relocations, so only its constants are used.
const (
	coffHeaderSize, bigHeaderSize    = 20, 56
	coffSymbolSize, bigSymbolSize    = 18, 20
	coffSectionSize, coffRelocSize   = 40, 10
	scnInfo, scnRemove, scnManyReloc = 0x200, 0x800, 0x01000000

	classExternal, classStatic, classLabel, classWeak = 2, 3, 6, 105
	typeFunction                                      = 0x20

	bigObjectClass = "\xc7\xa1\xba\xd1\xee\xba\xa9\x4b\xaf\x20\xfa\xf6\x6a\xa4\xdc\xb8"
)

var le = binary.LittleEndian

var coffArchs = map[uint16]*isa.Arch{
	pe.IMAGE_FILE_MACHINE_AMD64: isa.AMD64,
	pe.IMAGE_FILE_MACHINE_I386:  isa.I386,
	pe.IMAGE_FILE_MACHINE_ARM64: isa.ARM64,
	pe.IMAGE_FILE_MACHINE_ARMNT: isa.Thumb,
	0xa641:                      isa.ARM64, // ARM64EC
}

type coffHeader struct {
	machine           uint16
	sectionsAt        uint64
	symbolsAt         uint64
	sections, symbols uint64
	symbolSize        int
	linked            bool
	imageBase         uint64
}

type coffReader struct {
	*Image
	header   coffHeader
	source   source
	names    string
	sections []*Section // by index; nil for those that are not loaded
	headers  []byte
	symbols  []referent
}

// IsCOFF says whether data starts as COFF or PE does. An object has no magic number but its machine's.
func IsCOFF(data []byte) bool {
	if len(data) < coffHeaderSize {
		return false
	}
	return isBigObject(data) || bytes.HasPrefix(data, []byte("MZ")) || coffArchs[le.Uint16(data)] != nil
}

func isBigObject(data []byte) bool {
	return len(data) >= bigHeaderSize && le.Uint32(data) == 0xffff0000 && string(data[12:28]) == bigObjectClass
}

// ReadCOFF reads an object, a big object or a PE image, for which IsCOFF holds.
func ReadCOFF(data []byte) (*Image, error) {
	header, err := parseCOFFHeader(data)
	if err != nil {
		return nil, err
	}
	m := &Image{Arch: coffArchs[header.machine], Order: le, PointerSize: 8, Linked: header.linked, Fixed: header.linked}
	switch m.Arch {
	case nil:
		m.Arch = isa.Unknown
	case isa.I386:
		m.PointerSize, m.Prefix = 4, "_"
	case isa.Thumb:
		m.PointerSize = 4
	}
	r := coffReader{Image: m, header: header, source: source{data: data}}
	for _, step := range []func() error{r.readNames, r.readSections, r.readSymbols, r.readRelocs} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	m.sortContents()
	return m, nil
}

func parseCOFFHeader(data []byte) (coffHeader, error) {
	if isBigObject(data) {
		return coffHeader{
			machine: le.Uint16(data[6:]), sectionsAt: bigHeaderSize, sections: uint64(le.Uint32(data[44:])),
			symbolsAt: uint64(le.Uint32(data[48:])), symbols: uint64(le.Uint32(data[52:])), symbolSize: bigSymbolSize,
		}, nil
	}
	h := coffHeader{symbolSize: coffSymbolSize, linked: data[0] == 'M'}
	var start uint64
	if h.linked {
		const signatureAt, signature, optionalStart, magic64 = 0x3c, "PE\x00\x00", 32, 0x20b
		if len(data) < signatureAt+4 {
			return h, errors.New("its header is cut short")
		}
		start = uint64(le.Uint32(data[signatureAt:])) + uint64(len(signature))
		if start+coffHeaderSize+optionalStart > uint64(len(data)) || string(data[start-4:start]) != signature {
			return h, errors.New("it has no PE header")
		}
		optional := data[start+coffHeaderSize:]
		h.imageBase = uint64(le.Uint32(optional[28:]))
		if le.Uint16(optional) == magic64 {
			h.imageBase = le.Uint64(optional[24:])
		}
	}
	b := data[start:]
	h.machine, h.sections = le.Uint16(b), uint64(le.Uint16(b[2:]))
	h.symbolsAt, h.symbols = uint64(le.Uint32(b[8:])), uint64(le.Uint32(b[12:]))
	h.sectionsAt = start + coffHeaderSize + uint64(le.Uint16(b[16:]))
	return h, nil
}

func (r *coffReader) readNames() error {
	if r.header.symbolsAt == 0 {
		return nil
	}
	const what = "the table of names"
	start := r.header.symbolsAt + r.header.symbols*uint64(r.header.symbolSize)
	size, err := r.source.part(what, start, 4)
	if err != nil {
		return err
	}
	names, err := r.source.part(what, start, uint64(le.Uint32(size)))
	r.names = string(names)
	return err
}

func (r *coffReader) readSections() (err error) {
	r.headers, err = r.source.part("the table of sections", r.header.sectionsAt, r.header.sections*coffSectionSize)
	if err != nil {
		return err
	}
	for header := range slices.Chunk(r.headers, coffSectionSize) {
		s, err := r.readSection(header)
		if err != nil {
			return err
		}
		r.sections = append(r.sections, s)
	}
	r.sortAddresses()
	return nil
}

func (r *coffReader) readSection(header []byte) (*Section, error) {
	flags := le.Uint32(header[36:])
	if flags&(scnInfo|scnRemove|pe.IMAGE_SCN_MEM_DISCARDABLE) != 0 {
		return nil, nil
	}
	s := &Section{Name: stringAt(string(header[:8]), 0)}
	if digits, isLong := strings.CutPrefix(s.Name, "/"); isLong {
		if offset, err := strconv.ParseUint(digits, 10, 32); err == nil {
			s.Name = stringAt(r.names, uint32(offset))
		}
	}
	switch {
	case flags&(pe.IMAGE_SCN_CNT_CODE|pe.IMAGE_SCN_MEM_EXECUTE) != 0:
		s.Kind = Code
	case hasAnyPrefix(s.Name, ".pdata", ".eh_frame"):
		s.Kind = Metadata
	case flags&pe.IMAGE_SCN_MEM_WRITE == 0:
		s.Kind = Constants
	default:
		s.Kind = Variables
	}
	stored := uint64(le.Uint32(header[16:]))
	size := stored
	if r.Linked {
		size = uint64(le.Uint32(header[8:]))
		s.Address = r.header.imageBase + uint64(le.Uint32(header[12:]))
	}
	if start := le.Uint32(header[20:]); start != 0 {
		var err error
		s.Data, err = r.source.part("section "+s.Name, uint64(start), min(stored, size))
		if err != nil {
			return nil, err
		}
	}
	return s, r.add(s, size, r.Linked)
}

func (r *coffReader) readSymbols() error {
	size := r.header.symbolSize
	entries, err := r.source.part("the symbol table", r.header.symbolsAt, r.header.symbols*uint64(size))
	if err != nil {
		return err
	}
	r.symbols = make([]referent, len(entries)/size)
	for i := 0; i < len(r.symbols); i++ {
		entry := entries[i*size : (i+1)*size]
		r.symbols[i] = r.readSymbol(entry)
		i += int(entry[size-1]) // its auxiliary records
	}
	return nil
}

func (r *coffReader) readSymbol(entry []byte) referent {
	name := stringAt(string(entry[:8]), 0)
	if le.Uint32(entry) == 0 {
		name = stringAt(r.names, le.Uint32(entry[4:]))
	}
	value, number := le.Uint32(entry[8:]), uint32(le.Uint16(entry[12:]))
	if len(entry) == bigSymbolSize {
		number = le.Uint32(entry[12:])
	}
	tail := entry[len(entry)-4:]
	kind, class, auxiliaries := le.Uint16(tail), tail[2], tail[3]
	var section *Section
	if number > 0 && uint64(number) <= uint64(len(r.sections)) {
		section = r.sections[number-1]
	}

	sym := &Symbol{Name: symbol.Name{Symbol: name, Source: r.undecorate(name)}, IsFunction: kind&0xf0 == typeFunction}
	switch {
	case class == classStatic && auxiliaries > 0 && !sym.IsFunction:
		return referent{section: section}
	case class == classExternal && number == 0:
		r.CommonBytes += int64(value)
	case class == classExternal && strings.HasPrefix(name, ".weak."):
		sym.Name, sym.Binding = r.weakName(name), Weak
	case class == classExternal, class == classWeak:
	case class == classStatic, class == classLabel:
		sym.Binding = Local
		sym.Temporary = name == "" || (!sym.IsFunction && (class == classLabel || hasAnyPrefix(name, "$", ".", "L")))
	default:
		return referent{}
	}
	section.define(sym, uint64(value))
	return referent{symbol: sym}
}

// weakName finds f in .weak.f.default.g, which is how a weak f is defined. The g is any other symbol.
func (r *coffReader) weakName(name string) symbol.Name {
	name, _, _ = strings.Cut(strings.TrimPrefix(name, ".weak."), ".default")
	return symbol.Name{Symbol: name, Source: r.undecorate(name)}
}

// undecorate drops what calling conventions add: _cdecl, _stdcall@4, @fastcall@4 and vectorcall@@4.
func (r *coffReader) undecorate(name string) string {
	if strings.HasPrefix(name, "?") {
		return name
	}
	stem := strings.TrimRight(name, "0123456789")
	hasCount := len(stem) < len(name) && len(stem) > 2
	switch {
	case hasCount && strings.HasSuffix(stem, "@@"):
		return stem[:len(stem)-2]
	case r.Arch != isa.I386:
		return name
	case hasCount && strings.HasSuffix(stem, "@") && hasAnyPrefix(stem, "_", "@"):
		return stem[1 : len(stem)-1]
	}
	return strings.TrimPrefix(name, "_")
}
