package object

import (
	"encoding/binary"
	"errors"
	"maps"
	"slices"
)

const wasmMagic = "\x00asm\x01\x00\x00\x00"

// From WebAssembly's binary format, and its conventions for linking.
const (
	customSection, codeSection = 0, 10
	symbolTable                = 8

	functionSymbol, dataSymbol, sectionSymbol = 0, 1, 3
	undefinedFlag, explicitNameFlag           = 0x10, 0x40
)

// A cursor reads numbers and blocks. After a fault it is empty, and reads zeros.
type cursor struct {
	rest   []byte
	broken *bool
}

func (c *cursor) more() bool { return len(c.rest) > 0 }

func (c *cursor) number() uint64 {
	value, n := binary.Uvarint(c.rest)
	if n <= 0 {
		c.rest, *c.broken = nil, true
		return 0
	}
	c.rest = c.rest[n:]
	return value
}

// block reads a length, and that many bytes.
func (c *cursor) block() cursor {
	n := c.number()
	if n > uint64(len(c.rest)) {
		c.rest, *c.broken, n = nil, true, 0
	}
	block := cursor{c.rest[:n], c.broken}
	c.rest = c.rest[n:]
	return block
}

func (s *Sizes) readWasm(data []byte) error {
	file := cursor{data[len(wasmMagic):], new(bool)}
	var bodies []int64
	indices := map[string]uint64{}
	for file.more() {
		switch id, section := file.number(), file.block(); {
		case id == codeSection:
			for section.number(); section.more(); {
				bodies = append(bodies, int64(len(section.block().rest)))
			}
		case id == customSection && string(section.block().rest) == "linking":
			for section.number(); section.more(); {
				if kind, table := section.number(), section.block(); kind == symbolTable {
					readWasmSymbols(table, indices)
				}
			}
		}
	}
	// Imported functions are numbered first, and each of the others has a symbol.
	defined := slices.Compact(slices.Sorted(maps.Values(indices)))
	if *file.broken || len(defined) != len(bodies) {
		return errors.New("its WebAssembly is damaged")
	}
	for name, index := range indices {
		at, _ := slices.BinarySearch(defined, index)
		s.bySymbol[name] = bodies[at]
	}
	return nil
}

// readWasmSymbols notes the index of each function that is defined.
func readWasmSymbols(table cursor, indices map[string]uint64) {
	for table.number(); table.more(); {
		kind, flags := table.number(), table.number()
		defined := flags&undefinedFlag == 0
		if kind == dataSymbol {
			if table.block(); defined {
				_, _, _ = table.number(), table.number(), table.number() // segment, offset and size
			}
			continue
		}
		index := table.number()
		if kind != sectionSymbol && (defined || flags&explicitNameFlag != 0) {
			if name := table.block(); kind == functionSymbol && defined {
				indices[string(name.rest)] = index
			}
		}
	}
}
