package wasm

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/optbench/optbench/runner/internal/object/internal/symbol"
)

// From the conventions for linking, in WebAssembly's tool-conventions.
const (
	segmentInfo, symbolTable = 5, 8

	functionSymbol, dataSymbol, globalSymbol, sectionSymbol, tagSymbol, tableSymbol = 0, 1, 2, 3, 4, 5

	localFlag, undefinedFlag, explicitNameFlag = 0x02, 0x10, 0x40

	typeIndexReloc = 6
)

var (
	symbolSpaces     = map[byte]space{functionSymbol: functions, globalSymbol: globals, tagSymbol: tags, tableSymbol: tables}
	nameSubsections  = map[byte]space{1: functions, 5: tables, 7: globals, 11: tags}
	relocsWithAddend = []byte{3, 4, 5, 8, 9, 11, 14, 15, 16, 17, 21, 22, 23, 25}
	relocsOf8Bytes   = []byte{16, 19, 22}
	// The types that give something other than a plain address or index.
	relocNames = map[byte]string{11: "@mbrel", 17: "@mbrel", 12: "@tbrel", 24: "@tbrel", 21: "@tlsrel", 25: "@tlsrel"}
)

type linkingSymbol struct {
	entity
	name                  string
	kind                  byte
	flags                 uint64
	segment, offset, size uint64 // of data
}

type reloc struct {
	kind   byte
	offset uint64
	index  uint64
	addend int64
}

func (m *module) readCustom(name string, c *cursor) {
	switch {
	case name == "name":
		// A module is valid whatever this section holds.
		m.readNames(&cursor{c.rest, new(error)})
	case name == "linking":
		m.readLinking(c)
	case strings.HasPrefix(name, "reloc."):
		m.readRelocs(c)
	}
}

func (m *module) readNames(c *cursor) {
	for c.more() {
		s, wanted := nameSubsections[c.byte()]
		names := c.block()
		if !wanted {
			continue
		}
		for range names.items {
			e := entity{s, names.number()}
			m.debugNames[e] = names.name()
		}
	}
}

func (m *module) readLinking(c *cursor) {
	c.number() // the version
	for c.more() {
		kind := c.byte()
		subsection := c.block()
		switch kind {
		case symbolTable:
			for range subsection.items {
				m.readSymbol(&subsection)
			}
		case segmentInfo:
			for i := range subsection.items {
				name := subsection.name()
				subsection.number() // the alignment
				subsection.number() // flags
				if i < len(m.segments) {
					m.segments[i].constant = strings.HasPrefix(name, ".rodata") || strings.HasPrefix(name, ".data.rel.ro")
				}
			}
		}
	}
}

func (m *module) readSymbol(c *cursor) {
	sym := &linkingSymbol{kind: c.byte(), flags: c.number()}
	m.symbols = append(m.symbols, sym)
	defined := sym.flags&undefinedFlag == 0
	s, isEntity := symbolSpaces[sym.kind]
	switch {
	case isEntity:
		sym.entity = entity{s, c.number()}
		sym.name = m.imports[sym.entity]
		if defined || sym.flags&explicitNameFlag != 0 {
			sym.name = c.name()
		}
		if defined {
			m.defined[sym.entity] = append(m.defined[sym.entity], sym)
		}
	case sym.kind == dataSymbol:
		sym.name = c.name()
		if defined {
			sym.segment, sym.offset, sym.size = c.number(), c.number(), c.number()
		}
	case sym.kind == sectionSymbol:
		c.number()
	default:
		c.fail(fmt.Errorf("a symbol is of the unknown kind %d", sym.kind))
	}
}

func (m *module) readRelocs(c *cursor) {
	position := c.number()
	if position >= uint64(len(m.sections)) || m.sections[position] == customSection {
		return
	}
	var relocs []reloc
	for range c.items {
		r := reloc{kind: c.byte(), offset: c.number(), index: c.number()}
		if slices.Contains(relocsWithAddend, r.kind) {
			r.addend = c.signed()
		}
		if r.kind == typeIndexReloc { // the field itself says as much
			continue
		}
		if r.index >= uint64(len(m.symbols)) {
			c.fail(fmt.Errorf("a relocation refers to symbol %d of %d", r.index, len(m.symbols)))
			return
		}
		relocs = append(relocs, r)
	}
	slices.SortStableFunc(relocs, func(a, b reloc) int { return cmp.Compare(a.offset, b.offset) })
	m.relocs[m.sections[position]] = relocs
}

// relocsFrom returns the relocations of a section from an offset on.
func (m *module) relocsFrom(section byte, offset uint64) []reloc {
	relocs := m.relocs[section]
	first, _ := slices.BinarySearchFunc(relocs, offset, func(r reloc, offset uint64) int { return cmp.Compare(r.offset, offset) })
	return relocs[first:]
}

// deepest is how many pointers are followed to name a constant. It also ends cycles.
const deepest = 3

type contentKey struct {
	segment, offset, size uint64
	depth                 int
}

// nameSymbol also says whether something else may have the same name.
func (m *module) nameSymbol(sym *linkingSymbol, depth int) (name string, ambiguous bool) {
	isOwn := sym.flags&undefinedFlag == 0
	if sym.kind == functionSymbol && isOwn && m.defined[sym.entity][0] == sym {
		return m.nameOf(sym.entity), false
	}
	if sym.kind != dataSymbol || !isOwn || sym.flags&localFlag == 0 || sym.segment >= uint64(len(m.segments)) {
		return sym.name, false
	}
	stem, numbered := symbol.CutNumber(sym.name)
	switch {
	case !m.segments[sym.segment].constant:
		return stem, true
	case !numbered && !strings.HasPrefix(sym.name, ".L"):
		return sym.name, false
	case depth == 0:
		return "...", false
	}
	key := contentKey{sym.segment, sym.offset, sym.size, depth}
	if _, known := m.contents[key]; !known {
		m.contents[key] = m.describe(sym, depth)
	}
	return m.contents[key], false
}

// describe names data by its content, in which each address is in turn named.
func (m *module) describe(sym *linkingSymbol, depth int) string {
	s := m.segments[sym.segment]
	content := s.content[min(sym.offset, uint64(len(s.content))):]
	content = slices.Clone(content[:min(sym.size, uint64(len(content)))])
	start := uint64(s.offset) + sym.offset
	var names []byte
	for _, r := range m.relocsFrom(dataSection, start) {
		at, size := r.offset-start, uint64(4)
		if slices.Contains(relocsOf8Bytes, r.kind) {
			size = 8
		}
		if at >= uint64(len(content)) {
			break
		}
		clear(content[at:min(at+size, uint64(len(content)))])
		name, _ := m.nameSymbol(m.symbols[r.index], depth-1)
		names = fmt.Appendf(names, "\n%d %s", at, symbol.Plus(name, r.addend))
	}
	if names == nil {
		return symbol.Constant(content)
	}
	return symbol.Digest("data", append(bytes.TrimRight(content, "\x00"), names...))
}
