package llvm

import (
	"strings"

	"github.com/optbench/optbench/ir"
)

// An attrPlace is where a list of attributes stands.
type attrPlace uint8

const (
	onValue    attrPlace = iota // a parameter or a result
	onFunction                  // where "align" is the function's own clause
	inGroup                     // where any word is an attribute
)

func (p *parser) atAttr(place attrPlace) bool {
	switch p.kind {
	case tWord:
		return place == inGroup || p.word.roles&isAttribute != 0 && (place == onValue || p.text != "align")
	case tGroup:
		return place == onFunction
	}
	return p.kind == tString
}

func (p *parser) parseAttrs(place attrPlace) ir.Attrs {
	if !p.atAttr(place) {
		return 0
	}
	start := p.start
	for p.atAttr(place) {
		p.skipAttr()
	}
	text := p.since(start)
	attrs, seen := p.attrCache[text]
	if !seen {
		p.seek(start)
		attrs = p.m.InternAttrs(p.parseAttrList(place)...)
		p.attrCache[text] = attrs
	}
	return attrs
}

func (p *parser) skipAttr() {
	takesNumber, isGroup := p.isWord("align"), p.kind == tGroup
	p.next()
	switch {
	case isGroup:
	case p.kind == '(':
		p.skipGroup()
	case p.accept('='):
		if p.kind != tString && p.kind != tInt {
			p.failExpected("the attribute's value")
		}
		p.next()
	case takesNumber:
		p.parseAlignValue()
	}
}

// parseAttrList returns a slice that is valid until the next list is read.
func (p *parser) parseAttrList(place attrPlace) []ir.Attr {
	p.attrs = p.attrs[:0]
	for p.atAttr(place) {
		nameEnd := p.pos
		attr := ir.Attr{Name: p.spelling()}
		typed := p.word.roles&takesType != 0
		if p.skipAttr(); typed && p.previous > nameEnd {
			p.seek(nameEnd)
			p.expect('(')
			attr.Type = p.parseType()
			p.expect(')')
		} else {
			attr.Arg = p.tidySince(nameEnd)
		}
		p.attrs = append(p.attrs, attr)
	}
	return p.attrs
}

// tidySince respaces the argument just read as LLVM writes it, so that layout cannot reach a hash.
func (p *parser) tidySince(start int) string {
	if arg := p.since(start); arg == "" || strings.HasPrefix(arg, `="`) {
		return arg
	}
	s := scanner{name: p.name, src: p.src, pos: start}
	var out strings.Builder
	last := tWord
	for s.next(); s.start < p.previous; s.next() {
		if last == ',' || last == tLabel || last < ' ' && s.kind < ' ' {
			out.WriteByte(' ')
		}
		out.WriteString(s.spelling())
		last = s.kind
	}
	return out.String()
}

// parseCallConv returns a calling convention as written, or "" for C's.
func (p *parser) parseCallConv() string {
	numbered := p.kind == tWord && len(p.text) > 2 && p.text[:2] == "cc" && byteClass[p.text[2]]&digitByte != 0
	if p.word.roles&isCallConv == 0 && !numbered {
		return ""
	}
	start := p.start
	word := p.take(tWord, "")
	switch {
	case word == "ccc":
		return ""
	case word == "cc":
		return "cc " + p.take(tInt, "the convention's number")
	case p.kind == '(':
		p.skipGroup()
	}
	return p.since(start)
}

func (p *parser) parseAlignValue() uint64 {
	start := p.start
	n := p.takeUint("an alignment", 1<<32)
	if n == 0 || n&(n-1) != 0 {
		p.failAt(start, "an alignment is a power of two")
	}
	return n
}
