package llvm

import (
	"cmp"
	"slices"

	"github.com/optbench/optbench/ir"
)

func (p *Printer) metadata(md ir.MD) {
	if info := p.m.MDInfo(md); info.Numbered {
		p.char('!')
		p.uint(uint64(info.Number))
	} else {
		p.metadataContents(md)
	}
}

func (p *Printer) metadataContents(md ir.MD) {
	switch info := p.m.MDInfo(md); info.Kind {
	case ir.MDNull:
		p.str("null")
	case ir.MDTuple:
		p.tuple(info.Operands)
	case ir.MDString:
		p.char('!')
		p.quoted(info.Text)
	case ir.MDValue:
		p.typedConstant(info.Value)
	case ir.MDSpecialized:
		p.str(info.Text)
	case ir.MDLoop:
		p.tuple(append([]ir.MD{md}, info.Operands...))
	}
}

func (p *Printer) tuple(operands []ir.MD) {
	p.str("!{")
	for i, operand := range operands {
		p.comma(i)
		p.metadata(operand)
	}
	p.char('}')
}

func (p *Printer) attachments(list []ir.Attachment, separator string) {
	for _, a := range list {
		p.str(separator)
		p.char('!')
		p.word(a.Kind)
		p.metadata(a.Node)
	}
}

func (p *Printer) namedMetadata() {
	if len(p.m.NamedMD)+len(p.m.NumberedMD) > 0 {
		p.char('\n')
	}
	for _, named := range p.m.NamedMD {
		p.str("!" + named.Name + " = ")
		p.tuple(named.Nodes)
		p.char('\n')
	}
}

func (p *Printer) numberedMetadata(md ir.MD) {
	info := p.m.MDInfo(md)
	p.metadata(md)
	if p.str(" = "); info.Distinct {
		p.word("distinct")
	}
	p.metadataContents(md)
	p.char('\n')
}

// inlinedLoops returns the nodes that passes made for loops, by number, since they did so in no fixed order.
func inlinedLoops(m *ir.Module) (loops []ir.MD) {
	for md := range ir.MD(m.NumMD()) {
		if m.MDInfo(md).Kind == ir.MDLoop {
			loops = append(loops, md)
		}
	}
	slices.SortFunc(loops, func(a, b ir.MD) int { return cmp.Compare(m.MDInfo(a).Number, m.MDInfo(b).Number) })
	return loops
}
