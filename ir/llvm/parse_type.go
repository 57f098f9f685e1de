package llvm

import "github.com/optbench/optbench/ir"

// A parser reads what is the same inside and outside functions. It belongs to
// one goroutine, and remembers what the source text that it has seen came to,
// so that the module's locks stay out of the common path.
type parser struct {
	scanner
	file        *File
	m           *ir.Module
	depth       int
	lastHugeInt int // its offset

	typeCache map[string]ir.Type
	attrCache map[string]ir.Attrs
	types     []ir.Type  // a stack, for nested lists
	consts    []ir.Const // likewise
	attrs     []ir.Attr
}

func (file *File) newParser() parser {
	return parser{
		scanner: scanner{name: file.name, src: file.src}, file: file, m: file.Module,
		typeCache: map[string]ir.Type{}, attrCache: map[string]ir.Attrs{},
	}
}

func (p *parser) enter() {
	if p.depth++; p.depth > maxNesting {
		p.fail("nested more than %d deep", maxNesting)
	}
}

func (p *parser) leave() { p.depth-- }

func (p *parser) typeName(t ir.Type) string { return p.m.TypeString(t) }

func (p *parser) parseType() ir.Type {
	t := p.word.typ
	if t != 0 {
		p.next()
	} else {
		t = p.parseCompoundType()
	}
	for {
		switch {
		case p.kind == '*':
			t = ir.Ptr
			p.next()
		case p.kind == '(':
			t = p.parseFuncType(t)
		case p.isWord("addrspace"):
			pointer := ir.PtrType(p.parseAddrSpace(0))
			if !p.accept('*') && t != ir.Ptr {
				p.failExpected("'*'")
			}
			t = pointer
		default:
			return t
		}
	}
}

// parseValueType reads a type that a value can have.
func (p *parser) parseValueType() ir.Type {
	start := p.start
	t := p.parseType()
	if t == ir.Void || t == ir.Label || t.Kind() == ir.KindFunc {
		p.failAt(start, "a value cannot have type %s", p.typeName(t))
	}
	return t
}

func (p *parser) parseElemType() ir.Type {
	start := p.start
	t := p.parseValueType()
	if t == ir.Metadata || t == ir.Token {
		p.failAt(start, "%s cannot be part of another type", p.typeName(t))
	}
	return t
}

func (p *parser) parseAddrSpace(otherwise uint32) uint32 {
	if !p.acceptWord("addrspace") {
		return otherwise
	}
	p.expect('(')
	n := p.takeUint("an address space", 1<<24-1)
	p.expect(')')
	return uint32(n)
}

func (p *parser) parseCompoundType() ir.Type {
	switch p.kind {
	case tLocal:
		t := p.file.types[p.symbol()]
		if t == 0 {
			p.fail("type %s is not defined", p.spelling())
		}
		p.next()
		return t
	case '[', '{':
		return p.parseCachedType()
	case '<':
		return p.parseAggregateType()
	case tWord:
		if width, ok := intWidth(p.text); ok {
			if width == 0 || width > ir.MaxIntBits {
				p.fail("an integer has from 1 to %d bits", ir.MaxIntBits)
			}
			p.next()
			return ir.IntType(int(width))
		}
		if p.acceptWord("target") {
			return p.parseTargetType()
		}
	}
	p.failExpected("a type")
	return 0
}

// parseCachedType looks ahead for the end of the type only outside other
// types and constants, so that nothing is scanned more than twice.
func (p *parser) parseCachedType() ir.Type {
	if p.depth > 0 {
		return p.parseAggregateType()
	}
	end := p.groupEnd()
	text := p.src[p.start:end]
	t := p.typeCache[text]
	if t == 0 {
		t = p.parseAggregateType()
		p.typeCache[text] = t
	}
	p.seek(end)
	return t
}

func (p *parser) parseAggregateType() ir.Type {
	p.enter()
	defer p.leave()
	if fields, packed, ok := p.parseStructBody(); ok {
		if packed {
			return p.m.PackedStructType(fields...)
		}
		return p.m.StructType(fields...)
	}
	if p.accept('[') {
		n := p.takeUint("a length", saturated-1)
		p.expectWord("x")
		elem := p.parseElemType()
		p.expect(']')
		return p.m.ArrayType(elem, n)
	}
	p.expect('<')
	scalable := p.acceptWord("vscale")
	if scalable {
		p.expectWord("x")
	}
	start := p.start
	n := p.takeUint("the length of a vector", maxLanes)
	p.expectWord("x")
	elem := p.parseElemType()
	if n == 0 || !elem.IsInt() && !elem.IsFloat() && !elem.IsPtr() {
		p.failAt(start, "a vector has one or more integers, floats or pointers")
	}
	p.expect('>')
	return p.m.VectorType(elem, n, scalable)
}

// parseStructBody reads {...} or <{...}>, if that is what follows. The fields
// are valid until the next type is read.
func (p *parser) parseStructBody() (fields []ir.Type, packed, ok bool) {
	start := p.start
	packed = p.accept('<')
	if !p.accept('{') {
		p.seek(start)
		return nil, false, false
	}
	base := len(p.types)
	for p.more('}', len(p.types) == base) {
		field := p.parseElemType()
		p.types = append(p.types, field)
	}
	if packed {
		p.expect('>')
	}
	return p.popTypes(base), packed, true
}

func (p *parser) popTypes(base int) []ir.Type {
	list := p.types[base:]
	p.types = p.types[:base]
	return list
}

func (p *parser) parseFuncType(result ir.Type) ir.Type {
	p.enter()
	defer p.leave()
	p.checkResultType(p.start, result)
	p.expect('(')
	base, variadic := len(p.types), false
	for !variadic && p.more(')', len(p.types) == base) {
		if variadic = p.accept(tEllipsis); variadic {
			p.expect(')')
		} else {
			param := p.parseValueType()
			p.types = append(p.types, param)
		}
	}
	return p.m.FuncType(result, p.popTypes(base), variadic)
}

func (p *parser) checkResultType(at int, t ir.Type) {
	if t == ir.Label || t == ir.Metadata || t.Kind() == ir.KindFunc {
		p.failAt(at, "a function cannot return %s", p.typeName(t))
	}
}

func (p *parser) parseTargetType() ir.Type {
	p.enter()
	defer p.leave()
	p.expect('(')
	name, base := p.take(tString, "the type's name"), len(p.types)
	var ints []uint64
	for p.more(')', false) {
		if p.kind == tInt {
			ints = append(ints, p.takeUint("a parameter", 1<<32-1))
		} else {
			param := p.parseType()
			p.types = append(p.types, param)
		}
	}
	return p.m.TargetType(name, p.popTypes(base), ints)
}

// A nestingCheck refuses named structs that contain themselves, or that nest
// too deep through one another.
type nestingCheck struct {
	p       *parser
	at      int
	heights map[ir.Type]int
}

func (c *nestingCheck) height(t ir.Type, depth int) int {
	if t.Kind() < ir.KindVector {
		return 0
	}
	height, known := c.heights[t]
	if depth+height > maxNesting {
		c.p.failAt(c.at, "this type contains itself, or is nested more than %d deep", maxNesting)
	}
	if !known {
		info := c.p.m.TypeInfo(t)
		height = 1 + c.height(info.Elem, depth+1)
		for _, field := range info.Fields {
			height = max(height, 1+c.height(field, depth+1))
		}
		c.heights[t] = height
	}
	return height
}
