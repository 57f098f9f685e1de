package wasm

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/optbench/optbench/runner/internal/object/internal/symbol"
)

var typeNames = map[byte]string{
	0x7f: "i32", 0x7e: "i64", 0x7d: "f32", 0x7c: "f64", 0x7b: "v128", 0x78: "i8", 0x77: "i16",
	0x74: "nullexnref", 0x73: "nullfuncref", 0x72: "nullexternref", 0x71: "nullref", 0x70: "funcref", 0x6f: "externref",
	0x6e: "anyref", 0x6d: "eqref", 0x6c: "i31ref", 0x6b: "structref", 0x6a: "arrayref", 0x69: "exnref",
}

func valueType(c *cursor) string {
	const nullable, nonNull = 0x63, 0x64
	code := c.byte()
	switch code {
	case nullable:
		return "(ref null " + heapType(c) + ")"
	case nonNull:
		return "(ref " + heapType(c) + ")"
	}
	name, known := typeNames[code]
	if !known {
		c.fail(fmt.Errorf("%#x is no known type", code))
	}
	return name
}

// heapType gives a defined type by its index, since such types may refer to each other.
func heapType(c *cursor) string {
	code := c.signed()
	if name := typeNames[byte(code&0x7f)]; code < 0 && name != "" {
		return strings.TrimSuffix(name, "ref")
	}
	return strconv.FormatInt(code, 10)
}

func valueTypes(c *cursor) string {
	var names []string
	for range c.items {
		names = append(names, valueType(c))
	}
	return "(" + strings.Join(names, ", ") + ")"
}

func (m *module) readTypes(c *cursor) {
	const recursiveGroup = 0x4e
	for range c.items {
		if c.peek() != recursiveGroup {
			m.readType(c)
			continue
		}
		c.byte()
		for range c.items {
			m.readType(c)
		}
	}
}

func (m *module) readType(c *cursor) {
	const finalSubtype, subtype, array, structure, function = 0x4f, 0x50, 0x5e, 0x5f, 0x60
	form := c.byte()
	if form == subtype || form == finalSubtype {
		for range c.items {
			c.number()
		}
		form = c.byte()
	}
	text := strconv.Itoa(len(m.types))
	switch form {
	case function:
		parameters := valueTypes(c)
		text = parameters + " -> " + valueTypes(c)
	case array:
		skipField(c)
	case structure:
		for range c.items {
			skipField(c)
		}
	default:
		c.fail(fmt.Errorf("%#x is no known form of type", form))
	}
	const longest = 1 << 10 // it is printed at every use
	if len(text) > longest {
		text = symbol.Digest("type", []byte(text))
	}
	m.types = append(m.types, text)
}

func skipField(c *cursor) {
	valueType(c)
	c.byte() // whether it is mutable
}

// typeOf spells a signature out, since its index depends on which others the module has.
func (m *module) typeOf(index uint64) string {
	if index >= uint64(len(m.types)) {
		return strconv.FormatUint(index, 10)
	}
	return m.types[index]
}
