package llvm

import (
	"slices"
	"strconv"

	"github.com/optbench/optbench/ir"
)

// A globalHead is a global that has been read up to its first constant.
type globalHead struct {
	global   ir.Global
	params   int  // the offset of a function's parameters
	resume   int  // the offset to go on from
	declared bool // a variable without an initialiser
}

func (p *moduleParser) parseGlobalHead() globalHead {
	var info ir.GlobalInfo
	var head globalHead
	nameAt := p.start
	if p.kind == tGlobal {
		info.Name = p.takeGlobalName()
		p.expect('=')
		head.declared = p.isWord("external") || p.isWord(string(ir.ExternWeak))
		p.parseVarHead(&info)
	} else {
		nameAt, head.params = p.parseFuncHead(&info)
	}
	if p.file.globals[info.Name] != 0 {
		p.failAt(nameAt, "@%s is defined twice", ir.DisplayName(info.Name))
	}
	head.global, head.resume = p.m.AddGlobal(info), p.previous
	p.file.globals[info.Name] = head.global
	return head
}

// takeGlobalName reads the name in a definition or declaration. An empty one stands for the next number.
func (p *moduleParser) takeGlobalName() string {
	name := p.symbol()
	switch {
	case p.numeric:
		p.nextGlobal = p.number + 1
	case name == emptyName:
		name = ir.NumberedName(strconv.FormatUint(p.nextGlobal, 10))
		p.nextGlobal++
	}
	p.next()
	return name
}

func (p *moduleParser) parseLinkage(info *ir.GlobalInfo) {
	if !p.acceptWord("external") && p.word.roles&isLinkage != 0 {
		info.Linkage = ir.Linkage(p.take(tWord, ""))
	}
	info.DSOLocal = p.acceptOneOf("dso_local", "dso_preemptable") == "dso_local"
	p.acceptWord("default")
	info.Visibility = p.acceptOneOf("hidden", "protected")
	info.DLLStorage = p.acceptOneOf("dllimport", "dllexport")
}

func (p *moduleParser) parseUnnamedAddr() string {
	return p.acceptOneOf("unnamed_addr", "local_unnamed_addr")
}

func (p *moduleParser) parseVarHead(info *ir.GlobalInfo) {
	p.parseLinkage(info)
	if info.ThreadLocal = p.acceptOneOf("thread_local"); info.ThreadLocal != "" && p.accept('(') {
		info.ThreadLocal += "(" + p.take(tWord, "a model of thread-local storage") + ")"
		p.expect(')')
	}
	info.UnnamedAddr = p.parseUnnamedAddr()
	info.AddrSpace = p.parseAddrSpace(0)
	info.ExternallyInitialized = p.acceptWord("externally_initialized")
	switch word := p.acceptOneOf("global", "constant", "alias", "ifunc"); word {
	case "":
		p.failExpected("'global', 'constant', 'alias' or 'ifunc'")
	case "global", "constant":
		info.Constant, info.ValueType = word == "constant", p.parseElemType()
	default:
		info.Kind, info.ValueType = ir.GlobalAlias, p.parseType()
		if word == "ifunc" {
			info.Kind = ir.GlobalIFunc
		}
		if p.expect(','); p.word.op == 0 { // an expression may stand without its type
			start := p.start
			t := p.parseType()
			if !t.IsPtr() {
				p.failAt(start, "an %s needs a pointer", word)
			}
			info.AddrSpace = t.AddrSpace()
		}
	}
}

// parseFuncHead returns the offsets of the name and of the parameters.
func (p *moduleParser) parseFuncHead(info *ir.GlobalInfo) (nameAt, paramsAt int) {
	info.Kind, info.Defined = ir.GlobalFunc, p.take(tWord, "") == "define"
	for !info.Defined && p.kind == tMetaName {
		info.Attachments = append(info.Attachments, p.parseAttachment())
	}
	p.parseLinkage(info)
	sig := ir.Signature{CallConv: p.parseCallConv(), Result: p.parseAttrs(onValue)}
	resultAt := p.start
	result := p.parseType()
	p.checkResultType(resultAt, result)
	if p.kind != tGlobal {
		p.failExpected("the function's name")
	}
	nameAt = p.start
	info.Name = p.takeGlobalName()

	paramsAt = p.start
	base := len(p.types)
	variadic := p.parseParams(func(t ir.Type, attrs ir.Attrs) {
		p.types, sig.Params = append(p.types, t), append(sig.Params, attrs)
		p.accept(tLocal)
	})
	sig.Type = p.m.FuncType(result, p.popTypes(base), variadic)
	info.UnnamedAddr = p.parseUnnamedAddr()
	info.AddrSpace = p.parseAddrSpace(p.m.CodeAddrSpace())
	sig.Func = p.parseFuncAttrs(info)
	info.Sig = p.m.InternSig(sig)
	return nameAt, paramsAt
}

// parseFuncAttrs reads the attributes of a function, among which its alignment may stand anywhere.
func (p *moduleParser) parseFuncAttrs(info *ir.GlobalInfo) ir.Attrs {
	attrs := p.parseAttrs(onFunction)
	if !p.isWord("align") {
		return attrs
	}
	list := slices.Clone(p.m.AttrSet(attrs).List)
	for p.acceptWord("align") {
		inParentheses := p.accept('(')
		info.Align = p.parseAlignValue()
		if inParentheses {
			p.expect(')')
		}
		list = append(list, p.parseAttrList(onFunction)...)
	}
	return p.m.InternAttrs(list...)
}

// parseParams calls param for each parameter, with the scanner at its name if it has one.
func (p *parser) parseParams(param func(ir.Type, ir.Attrs)) (variadic bool) {
	p.expect('(')
	for first := true; p.more(')', first); first = false {
		if p.accept(tEllipsis) {
			p.expect(')')
			return true
		}
		t := p.parseValueType()
		param(t, p.parseAttrs(onValue))
	}
	return false
}

func (p *moduleParser) parseGlobalTail(head globalHead, s statement) {
	info := p.m.GlobalInfo(head.global)
	p.seek(head.resume)
	if info.Kind == ir.GlobalFunc {
		for p.start < s.end && (p.kind == tWord || p.kind == tMetaName) {
			p.parseClause(info)
		}
		if info.Defined {
			p.noteBody(head, s)
			return
		}
	} else {
		if info.Kind != ir.GlobalVar {
			info.Init = p.parseConst(ir.PtrType(info.AddrSpace))
		} else if !head.declared {
			info.Init = p.parseConst(info.ValueType)
		}
		for p.accept(',') {
			p.parseClause(info)
		}
		info.VarAttrs = p.parseAttrs(onFunction)
	}
	p.expectEnd(s)
}

func (p *moduleParser) noteBody(head globalHead, s statement) {
	if p.kind != '{' {
		p.failExpected("'{'")
	}
	p.file.Funcs = append(p.file.Funcs, head.global)
	p.file.bodies = append(p.file.bodies, bodyPlace{head.params, p.start, s.end})
}

func (p *moduleParser) parseClause(info *ir.GlobalInfo) {
	if p.kind == tMetaName {
		info.Attachments = append(info.Attachments, p.parseAttachment())
		return
	}
	start := p.start
	switch word := p.take(tWord, "a clause such as 'align 8'"); word {
	case "section":
		info.Section = p.take(tString, "the section's name")
	case "align":
		align := p.parseAlignValue()
		if info.Kind != ir.GlobalFunc || info.Align == 0 { // one among a function's attributes overrides this
			info.Align = align
		}
	case "comdat":
		if info.Comdat = info.Name; p.accept('(') {
			info.Comdat = p.symbol()
			p.take(tComdat, "a comdat")
			p.expect(')')
		}
		if !p.file.comdats[info.Comdat] {
			p.failAt(start, "comdat $%s is not defined", info.Comdat)
		}
	case "personality":
		info.Personality = p.parseTypedConst()
	case "prefix":
		info.Prefix = p.parseTypedConst()
	case "prologue":
		info.Prologue = p.parseTypedConst()
	case "partition", "gc", "code_model":
		info.Extras = append(info.Extras, string(ir.AppendQuoted([]byte(word+" "), p.take(tString, "a string"))))
	case "no_sanitize_address", "no_sanitize_hwaddress", "sanitize_address_dyninit", "sanitize_memtag":
		info.Extras = append(info.Extras, word)
	default:
		p.failAt(start, "unknown attribute or clause '%.40s'", word)
	}
}
