// Package wasm finds the functions of a WebAssembly module or object, and lists them.
package wasm

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/optbench/optbench/runner/internal/object/internal/symbol"
)

// Magic starts every module. A version follows.
const Magic = "\x00asm"

const version = "\x01\x00\x00\x00"

// The ids of sections.
const (
	customSection, typeSection, importSection, functionSection = 0, 1, 2, 3
	exportSection, codeSection, dataSection                    = 7, 10, 11
)

// A space is a set of things that are numbered together. The values are those of imports and exports.
type space uint8

const (
	functions space = iota
	tables
	memories
	globals
	tags
	spaces
)

type entity struct {
	space space
	index uint64
}

type body struct {
	symbol.Body
	code   []byte // without the size that comes before it
	offset int    // of that code in its section
}

type segment struct {
	content  []byte
	offset   int // of the content in its section
	constant bool
}

type module struct {
	types      []string
	signatures []uint64 // of the functions that are defined
	imported   [spaces]uint64
	bodies     []*body
	segments   []segment
	codeBytes  int64

	imports, debugNames map[entity]string
	exports             map[entity][]string
	symbols             []*linkingSymbol
	defined             map[entity][]*linkingSymbol

	sections []byte // their ids, which relocations refer to by position
	relocs   map[byte][]reloc
	contents map[contentKey]string
}

// Read measures and lists all the code of a module, which starts with Magic.
func Read(data []byte) (*symbol.Contents, error) {
	var fault error
	file := cursor{data[len(Magic):], &fault}
	if string(file.take(uint64(len(version)))) != version {
		return nil, errors.New("it is not a core module of version 1")
	}
	m := &module{
		imports: map[entity]string{}, debugNames: map[entity]string{}, exports: map[entity][]string{},
		defined: map[entity][]*linkingSymbol{}, relocs: map[byte][]reloc{}, contents: map[contentKey]string{},
	}
	for file.more() {
		id := file.byte()
		m.readSection(id, file.block())
		if fault != nil {
			return nil, fmt.Errorf("section %d: %w", id, fault)
		}
		m.sections = append(m.sections, id)
	}
	if len(m.bodies) != len(m.signatures) {
		return nil, fmt.Errorf("it declares %d functions, and has the code of %d", len(m.signatures), len(m.bodies))
	}

	found := &symbol.Contents{Padding: m.codeBytes}
	for _, segment := range m.segments {
		found.DataBytes += int64(len(segment.content))
	}
	for i, b := range m.bodies {
		m.nameBody(b, m.imported[functions]+uint64(i))
		found.Padding -= b.Bytes
		found.Bodies = append(found.Bodies, &b.Body)
	}
	symbol.SetTitles(found.Bodies)
	m.listAll()
	return found, nil
}

func (m *module) readSection(id byte, c cursor) {
	switch id {
	case customSection:
		name := c.name()
		m.readCustom(name, &c)
	case typeSection:
		m.readTypes(&c)
	case importSection:
		m.readImports(&c)
	case functionSection:
		for range c.items {
			m.signatures = append(m.signatures, c.number())
		}
	case exportSection:
		for range c.items {
			name := c.name()
			e := entity{space(c.byte()), c.number()}
			m.exports[e] = append(m.exports[e], name)
		}
	case codeSection:
		m.readCode(&c)
	case dataSection:
		m.readData(&c)
	}
}

func (m *module) readImports(c *cursor) {
	for range c.items {
		c.name() // of the module
		name := c.name()
		s := space(c.byte())
		switch s {
		case functions:
			c.number()
		case tables:
			valueType(c)
			skipLimits(c)
		case memories:
			skipLimits(c)
		case globals:
			valueType(c)
			c.byte()
		case tags:
			c.byte()
			c.number()
		default:
			c.fail(fmt.Errorf("an import is of the unknown kind %d", s))
			return
		}
		m.imports[entity{s, m.imported[s]}] = name
		m.imported[s]++
	}
}

func skipLimits(c *cursor) {
	const hasMaximum, hasPageSize = 1, 8
	flags := c.byte()
	c.number()
	if flags&hasMaximum != 0 {
		c.number()
	}
	if flags&hasPageSize != 0 {
		c.number()
	}
}

func (m *module) readCode(c *cursor) {
	size := len(c.rest)
	m.codeBytes += int64(size)
	for range c.items {
		before := len(c.rest)
		b := &body{code: c.block().rest}
		b.Bytes = int64(before - len(c.rest))
		b.offset = size - len(c.rest) - len(b.code)
		m.bodies = append(m.bodies, b)
	}
}

func (m *module) readData(c *cursor) {
	const passive, inMemory = 1, 2
	size := len(c.rest)
	for range c.items {
		mode := c.number()
		if mode == inMemory {
			c.number()
		}
		if mode != passive {
			m.skipExpression(c)
		}
		content := c.block().rest
		m.segments = append(m.segments, segment{content: content, offset: size - len(c.rest) - len(content)})
	}
}

func (m *module) skipExpression(c *cursor) {
	const end = 0x0b
	p := printer{module: m, cursor: c}
	for c.more() && c.peek() != end {
		p.instruction()
	}
	c.byte()
}

// nameBody falls back on the function's index, as other tools print it.
func (m *module) nameBody(b *body, index uint64) {
	e := entity{functions, index}
	var names []string
	for _, sym := range m.defined[e] {
		names = append(names, sym.name)
	}
	if len(names) == 0 && m.debugNames[e] != "" {
		names = append(names, m.debugNames[e])
	}
	if len(names) == 0 {
		names = m.exports[e]
	}
	if len(names) == 0 {
		names = append(names, "func["+strconv.FormatUint(index, 10)+"]")
	}
	for _, name := range names {
		b.Names = append(b.Names, symbol.Name{Symbol: name, Source: name})
	}
	b.Local = len(m.defined[e]) > 0 && m.defined[e][0].flags&localFlag != 0
}

// nameOf returns what a listing calls a function, a table, a global or a tag.
func (m *module) nameOf(e entity) string {
	if own := e.index - m.imported[functions]; e.space == functions && own < uint64(len(m.bodies)) {
		return m.bodies[own].Title
	}
	switch {
	case len(m.defined[e]) > 0:
		return m.defined[e][0].name
	case m.debugNames[e] != "":
		return m.debugNames[e]
	case m.imports[e] != "":
		return m.imports[e]
	case len(m.exports[e]) > 0:
		return m.exports[e][0]
	}
	return strconv.FormatUint(e.index, 10)
}
