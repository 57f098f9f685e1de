package wasm

import (
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/optbench/optbench/runner/internal/object/internal/symbol"
)

var errUnknownOpcode = errors.New("an opcode is not known")

// A printer lists one function.
type printer struct {
	*module
	*cursor
	out       []byte
	end       int     // of the code, in its section
	pending   []reloc // from the cursor on
	namesakes symbol.Namesakes[*linkingSymbol]
}

func (m *module) listAll() {
	var buffer []byte
	for i, b := range m.bodies {
		p := printer{module: m, cursor: &cursor{b.code, new(error)}, out: buffer[:0], end: b.offset + len(b.code)}
		p.pending = m.relocsFrom(codeSection, uint64(b.offset))
		p.header(m.signatures[i])
		b.Instructions = p.instructions(b.code)
		buffer = p.out
		b.Lines = slices.Clone(buffer)
	}
}

func (p *printer) header(signature uint64) {
	p.out = append(p.out, "\t.functype "+p.typeOf(signature)+"\n"...)
	for range p.items {
		count := p.number()
		p.out = fmt.Appendf(p.out, "\t.local %d %s\n", count, valueType(p.cursor))
	}
}

// instructions returns their count. Nothing says how long an unknown one is, so
// then there is no count, and the rest is listed as bytes.
func (p *printer) instructions(code []byte) int64 {
	count := int64(0)
	rest, printed := code, 0
	for ; p.more() && *p.fault == nil; count++ {
		rest, printed = p.rest, len(p.out)
		p.instruction()
	}
	if *p.fault == nil {
		return count
	}
	p.out = p.out[:printed]
	for chunk := range slices.Chunk(rest, 16) {
		p.out = append(hex.AppendEncode(append(p.out, "\t.bytes "...), chunk), '\n')
	}
	return -1
}

func (p *printer) instruction() {
	first := p.byte()
	opcodes, number := plainOpcodes, uint64(first)
	if int(first) >= len(plainOpcodes) {
		opcodes, number = prefixedOpcodes[first], p.number()
	}
	if number >= uint64(len(opcodes)) || opcodes[number].name == "" {
		p.fail(errUnknownOpcode)
		return
	}
	p.out = append(append(p.out, '\t'), opcodes[number].name...)
	for _, kind := range []byte(opcodes[number].immediates) {
		p.immediate(kind)
	}
	p.out = append(p.out, '\n')
}

func (p *printer) word(text string) { p.out = append(append(p.out, ' '), symbol.OneLine(text)...) }

func (p *printer) unsigned(value uint64) { p.out = strconv.AppendUint(append(p.out, ' '), value, 10) }

func (p *printer) immediate(kind byte) {
	switch kind {
	case 'u':
		p.unsigned(p.number())
	case 'B':
		p.unsigned(uint64(p.byte()))
	case 's':
		if !p.relocated() {
			p.out = strconv.AppendInt(append(p.out, ' '), p.signed(), 10)
		}
	case '4', '8':
		p.float(uint64(kind - '0'))
	case 'V':
		p.word(hex.EncodeToString(p.take(16)))
	case 'f':
		p.index(functions)
	case 'g':
		p.index(globals)
	case 'T':
		p.index(tables)
	case 'e':
		p.index(tags)
	case 't':
		p.word(p.typeOf(p.number()))
	case 'h':
		p.word(heapType(p.cursor))
	case 'b':
		p.blockType()
	case 'm':
		p.memoryAccess()
	case 'U':
		for range p.items {
			p.unsigned(p.number())
		}
		p.unsigned(p.number())
	case 'v':
		p.word(valueTypes(p.cursor))
	case 'c':
		p.catchClauses()
	}
}

// relocated prints the next field as a symbol, if it has a relocation.
func (p *printer) relocated() bool {
	here := uint64(p.end - len(p.rest))
	for len(p.pending) > 0 && p.pending[0].offset < here {
		p.pending = p.pending[1:]
	}
	if len(p.pending) == 0 || p.pending[0].offset != here {
		return false
	}
	p.signed()
	r := p.pending[0]
	sym := p.symbols[r.index]
	name, ambiguous := p.nameSymbol(sym, deepest)
	if ambiguous {
		name = p.namesakes.Name(sym, name)
	}
	p.word(symbol.Plus(name, r.addend) + relocNames[r.kind])
	return true
}

func (p *printer) index(s space) {
	if !p.relocated() {
		p.word(p.nameOf(entity{s, p.number()}))
	}
}

func (p *printer) float(size uint64) {
	var field [8]byte
	copy(field[:], p.take(size))
	bits := binary.LittleEndian.Uint64(field[:])
	value := math.Float64frombits(bits)
	if size == 4 {
		value = float64(math.Float32frombits(uint32(bits)))
	}
	if math.IsNaN(value) {
		p.word(fmt.Sprintf("nan:%#x", bits))
		return
	}
	p.word(strconv.FormatFloat(value, 'g', -1, 8*int(size)))
}

func (p *printer) blockType() {
	const empty = 0x40
	switch first := p.peek(); {
	case first == empty:
		p.byte()
	case first > empty && first < 0x80: // a negative number of one byte
		p.word(valueType(p.cursor))
	default:
		p.word(p.typeOf(p.number()))
	}
}

func (p *printer) memoryAccess() {
	const hasMemory = 0x40
	align := p.number()
	if align&hasMemory != 0 {
		p.word("memory=" + strconv.FormatUint(p.number(), 10))
	}
	if !p.relocated() {
		p.unsigned(p.number())
	}
	p.out = strconv.AppendUint(append(p.out, " p2align="...), align&^hasMemory, 10)
}

func (p *printer) catchClauses() {
	names := []string{"catch", "catch_ref", "catch_all", "catch_all_ref"}
	const firstWithoutTag = 2
	for range p.items {
		kind := int(p.byte())
		if kind >= len(names) {
			p.fail(errUnknownOpcode)
			return
		}
		p.word(names[kind])
		if kind < firstWithoutTag {
			p.index(tags)
		}
		p.unsigned(p.number())
	}
}
