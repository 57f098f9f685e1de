package llvm

import (
	"slices"
	"strings"

	"github.com/optbench/optbench/ir"
)

// An mdIndex finds numbered metadata. Numbers are dense in practice, but need not be.
type mdIndex struct {
	dense  []ir.MD
	sparse map[uint64]ir.MD
	count  uint64
}

func (x *mdIndex) get(number uint64) ir.MD {
	if number < uint64(len(x.dense)) && x.dense[number] != 0 {
		return x.dense[number]
	}
	return x.sparse[number]
}

func (x *mdIndex) set(number uint64, md ir.MD) {
	const slack = 1 << 10
	if x.count++; number > 2*x.count+slack {
		x.sparse[number] = md
		return
	}
	if gap := int(number) - len(x.dense); gap >= 0 {
		x.dense = append(x.dense, make([]ir.MD, gap+1)...)
	}
	x.dense[number] = md
}

// parseMD reads an operand of a tuple, an attachment or a metadata argument.
func (p *parser) parseMD() ir.MD {
	switch {
	case p.kind == tMetaNum:
		md := p.file.metadata.get(p.number)
		if md == 0 {
			p.fail("%s is not defined", p.spelling())
		}
		p.next()
		return md
	case p.acceptWord("null"):
		return 0
	case p.kind == '!' || p.kind == tMetaName:
		var info ir.MDInfo
		p.parseMDContents(&info)
		return p.m.InternMD(info)
	}
	return p.m.InternMD(ir.MDInfo{Kind: ir.MDValue, Value: p.parseTypedConst()})
}

// parseMDNode reads metadata where neither null, a string nor a constant may stand.
func (p *parser) parseMDNode() ir.MD {
	if p.kind != tMetaNum && p.kind != tMetaName && (p.kind != '!' || !strings.HasPrefix(p.src[p.pos:], "{")) {
		p.failExpected("a metadata node")
	}
	return p.parseMD()
}

func (p *parser) parseMDContents(info *ir.MDInfo) {
	p.enter()
	defer p.leave()
	if start := p.start; p.accept(tMetaName) {
		if p.kind != '(' {
			p.failExpected("'('")
		}
		end := p.groupEnd()
		p.checkMDRefs(p.start, end)
		p.seek(end)
		info.Kind, info.Text = ir.MDSpecialized, p.since(start)
		return
	}
	if p.expect('!'); p.kind == tString {
		info.Kind, info.Text = ir.MDString, p.take(tString, "")
		return
	}
	info.Kind = ir.MDTuple
	for p.expect('{'); p.more('}', len(info.Operands) == 0); {
		info.Operands = append(info.Operands, p.parseMD())
	}
}

// checkMDRefs makes sure that the nodes named in text that is kept as it is exist.
func (p *parser) checkMDRefs(start, end int) {
	src := p.src[:end]
	for i := start; i < len(src); i++ {
		switch src[i] {
		case '"':
			i = p.stringEnd(i) - 1
		case ';':
			i = p.skipComment(i) - 1
		case '!':
			first, number := i, uint64(0)
			for ; i+1 < len(src) && src[i+1]-'0' < 10; i++ {
				number = number*10 + uint64(src[i+1]-'0')
			}
			if i > first && p.file.metadata.get(number) == 0 {
				p.failAt(first, "%.40s is not defined", src[first:i+1])
			}
		}
	}
}

var commonAttachments = []string{"dbg", "tbaa", "llvm.loop", "noundef", "nonnull", "range", "align", "alias.scope", "noalias", "prof"}

// parseAttachment reads "!kind !node".
func (p *parser) parseAttachment() ir.Attachment {
	kind := p.take(tMetaName, "metadata")
	// Passes compare kinds all the time, and one copy stays in the processor's cache.
	if i := slices.Index(commonAttachments, kind); i >= 0 {
		kind = commonAttachments[i]
	}
	return ir.Attachment{Kind: kind, Node: p.parseMDNode()}
}

func (p *parser) parseNumberedMD() {
	info := p.m.MDInfo(p.file.metadata.get(p.number))
	p.next()
	p.expect('=')
	info.Distinct = p.acceptWord("distinct")
	start := p.start
	if p.parseMDContents(info); info.Kind == ir.MDString {
		p.failAt(start, "expected a metadata node, found a string")
	}
}

func (p *parser) parseNamedMD() {
	named := ir.NamedMD{Name: p.take(tMetaName, "")}
	p.expect('=')
	p.expect('!')
	for p.expect('{'); p.more('}', len(named.Nodes) == 0); {
		named.Nodes = append(named.Nodes, p.parseMDNode())
	}
	p.m.NamedMD = append(p.m.NamedMD, named)
}
