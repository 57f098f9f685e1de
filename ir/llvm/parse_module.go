package llvm

import (
	"math"
	"slices"
	"strings"

	"github.com/optbench/optbench/ir"
)

// A moduleParser reads the top level. Any statement may refer to a later one,
// so it indexes them first, and then reads them a kind at a time.
type moduleParser struct {
	parser
	typeDefs, groups, globalDefs, mdDefs, others []statement

	nextGlobal uint64 // the number of the next global without a name
}

// A statement runs from its first token to the first token of the next.
type statement struct{ start, end int }

func (p *moduleParser) parse() {
	p.index()
	p.findLabels()
	p.each(p.others, p.parseOther)
	p.parseTypeDefs()
	p.each(p.groups, p.parseAttrGroup)

	// The type of every global must be known before any constant is read.
	p.file.globals = make(map[string]ir.Global, len(p.globalDefs))
	heads := make([]globalHead, len(p.globalDefs))
	for i, s := range p.globalDefs {
		p.seek(s.start)
		heads[i] = p.parseGlobalHead()
	}
	for i, s := range p.globalDefs {
		p.parseGlobalTail(heads[i], s)
	}
	p.each(p.mdDefs, func() {
		if p.kind == tMetaNum {
			p.parseNumberedMD()
		} else {
			p.parseNamedMD()
		}
	})
	if p.hasFlag("SemanticInterposition") {
		for _, g := range p.m.Globals() {
			g.Preemptible = !g.IsDeclaration() && !g.DSOLocal && g.Visibility == ""
		}
	}
}

func (p *moduleParser) hasFlag(name string) bool {
	m := p.m
	isSet := func(flag ir.MD) bool {
		parts := m.MDInfo(flag).Operands // how to merge it, its name and its value
		return len(parts) == 3 && m.MDInfo(parts[1]).Text == name && m.ConstInfo(m.MDInfo(parts[2]).Value).Bits != 0
	}
	return slices.ContainsFunc(m.NamedMD, func(list ir.NamedMD) bool {
		return list.Name == "llvm.module.flags" && slices.ContainsFunc(list.Nodes, isSet)
	})
}

func (p *moduleParser) each(statements []statement, parse func()) {
	for _, s := range statements {
		p.seek(s.start)
		parse()
		p.expectEnd(s)
	}
}

func (p *moduleParser) expectEnd(s statement) {
	if p.start != s.end {
		p.fail("unexpected '%.40s'", p.spelling())
	}
}

func (p *moduleParser) index() {
	p.seek(0)
	if p.kind != tEOF && !p.atStatement() {
		p.failExpected("a definition or a declaration")
	}
	var braces lookahead
	for p.kind != tEOF {
		list, start := p.listFor(), p.start
		for p.next(); p.kind != tEOF && !p.atStatement(); {
			switch p.kind {
			case '{':
				p.seek(p.groupEndBy(braces.nextOfInterest))
			case '(', '[':
				p.skipGroup()
			default:
				p.next()
			}
		}
		if list != nil {
			*list = append(*list, statement{start, p.start})
		}
	}
}

func (p *moduleParser) atStatement() bool {
	switch p.kind {
	case tWord:
		return p.word.roles&startsStatement != 0 && (p.text != "target" || p.peek() != '(')
	case tLocal, tGlobal, tComdat, tMetaName, tMetaNum, tSummary:
		return strings.HasPrefix(p.src[p.pos:], " =") || p.peek() == '='
	}
	return false
}

// listFor returns the list that the statement at hand belongs in, or nil to drop it.
func (p *moduleParser) listFor() *[]statement {
	switch {
	case p.kind == tLocal:
		return &p.typeDefs
	case p.kind == tGlobal, p.isWord("define"), p.isWord("declare"):
		return &p.globalDefs
	case p.kind == tMetaNum:
		if p.number > math.MaxUint32 || p.file.metadata.get(p.number) != 0 {
			p.fail("%s is defined twice, or its number is too large", p.spelling())
		}
		p.file.metadata.set(p.number, p.m.NewNumberedMD(&ir.MDInfo{Number: uint32(p.number)}))
		return &p.mdDefs
	case p.kind == tMetaName:
		return &p.mdDefs
	case p.isWord("attributes"):
		return &p.groups
	case p.kind == tSummary, p.isWord("uselistorder"), p.isWord("uselistorder_bb"):
		return nil
	}
	return &p.others
}

// A labelUse is the first blockaddress constant that names a block.
type labelUse struct {
	name  string
	token token
}

// findLabels lets a body know which of its blocks have their address taken,
// though the constants that do so may be in bodies that are never read.
func (p *moduleParser) findLabels() {
	const word = "blockaddress"
	if !strings.Contains(p.src, word[len("bloc"):]) { // searching from a rare letter is much faster
		return
	}
	file := p.file
	file.labels, file.labelNumbers = map[string][]labelUse{}, map[[2]string]uint64{}
	for p.seek(0); p.kind != tEOF; {
		if !p.acceptWord(word) {
			p.next()
			continue
		}
		p.expect('(')
		function := p.symbol()
		p.take(tGlobal, "a function")
		p.expect(',')
		use := labelUse{p.symbol(), p.token}
		p.take(tLocal, "a label")
		if _, seen := file.labelNumbers[[2]string{function, use.name}]; !seen {
			file.labelNumbers[[2]string{function, use.name}] = uint64(len(file.labels[function]))
			file.labels[function] = append(file.labels[function], use)
		}
	}
}

func (p *moduleParser) parseOther() {
	assigned := func() string {
		p.expect('=')
		return p.take(tString, "a string")
	}
	switch {
	case p.kind == tComdat:
		name := p.symbol()
		p.next()
		p.expect('=')
		p.expectWord("comdat")
		p.file.comdats[name] = true
		line := string(ir.AppendName([]byte("$"), name)) + " = comdat " + p.take(tWord, "a selection kind")
		p.m.Verbatim = append(p.m.Verbatim, line)
	case p.acceptWord("module"):
		p.expectWord("asm")
		p.m.Verbatim = append(p.m.Verbatim, string(ir.AppendQuoted([]byte("module asm "), p.take(tString, "a string"))))
	case p.acceptWord("source_filename"):
		p.m.SourceFile = assigned()
	case p.acceptWord("target") && p.acceptWord("triple"):
		p.m.Triple = assigned()
	case p.acceptWord("datalayout"):
		start := p.pos
		if err := p.m.SetDataLayout(assigned()); err != nil {
			p.seek(start)
			p.fail("%v", err)
		}
	default:
		p.failExpected("'triple' or 'datalayout'")
	}
}

func (p *moduleParser) parseTypeDefs() {
	// Structs may refer to later ones, so all get their names first. Any other
	// type is only an abbreviation, and must come before its uses.
	isStruct := make([]bool, len(p.typeDefs))
	for i, s := range p.typeDefs {
		name := p.parseTypeDefHead(s)
		if _, taken := p.file.types[name]; taken {
			p.failAt(s.start, "this type is defined twice")
		}
		p.file.types[name] = 0
		if isStruct[i] = p.isWord("opaque") || p.kind == '{' || p.kind == '<' && p.peek() == '{'; isStruct[i] {
			p.file.types[name] = p.m.NewNamedStruct(name)
		}
	}
	for i, s := range p.typeDefs {
		name := p.parseTypeDefHead(s)
		if !isStruct[i] {
			p.file.types[name] = p.parseType()
		} else if fields, packed, ok := p.parseStructBody(); ok {
			p.m.SetStructBody(p.file.types[name], fields, packed)
		} else {
			p.expectWord("opaque")
		}
		p.expectEnd(s)
	}
	check := nestingCheck{p: &p.parser, heights: map[ir.Type]int{}}
	for _, s := range p.typeDefs {
		check.at = s.start
		check.height(p.file.types[p.parseTypeDefHead(s)], 0)
	}
}

func (p *moduleParser) parseTypeDefHead(s statement) (name string) {
	p.seek(s.start)
	name = p.symbol()
	p.next()
	p.expect('=')
	if !p.acceptWord("type") {
		p.failAt(s.start, "expected a type definition; is this an instruction outside a function?")
	}
	return name
}

func (p *moduleParser) parseAttrGroup() {
	p.next()
	number := uint32(p.number)
	p.take(tGroup, "a group such as #0")
	p.expect('=')
	p.expect('{')
	p.m.AttrGroups[number] = append(p.m.AttrGroups[number], p.parseAttrList(inGroup)...)
	p.expect('}')
}
