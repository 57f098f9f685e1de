package llvm

import (
	"unsafe"

	"github.com/optbench/optbench/internal/reuse"
	"github.com/optbench/optbench/ir"
)

// A numbering counts the values and blocks that have no name, as LLVM does.
type numbering struct {
	values, blocks []uint32
}

// unnumbered marks what is not in the function, so that broken IR still prints.
const unnumbered = 0

func (n *numbering) compute(f *ir.Func) {
	n.values = append(n.values[:0], make([]uint32, f.NumValues())...)
	n.blocks = append(n.blocks[:0], make([]uint32, f.NumBlocks())...)
	count := uint32(0)
	number := func(name []byte, slot *uint32) {
		if len(name) == 0 {
			count++
			*slot = count
		}
	}
	for i := range f.NumParams() {
		number(f.ValueName(f.Param(i)), &n.values[f.Param(i)])
	}
	for b := range f.Blocks() {
		number(f.BlockName(b), &n.blocks[b])
		for v := range f.Insts(b) {
			if f.Type(v) != ir.Void {
				number(f.ValueName(v), &n.values[v])
			}
		}
	}
}

func (n *numbering) appendBlock(dst []byte, f *ir.Func, b ir.Block) []byte {
	if n.blocks[b] != unnumbered {
		return appendUint(dst, uint64(n.blocks[b]-1))
	}
	return appendLocalName(dst, f.BlockName(b))
}

func appendLocalName(dst, name []byte) []byte {
	if len(name) == 0 {
		return append(dst, "<missing>"...)
	}
	return ir.AppendName(dst, unsafe.String(&name[0], len(name)))
}

func (p *Printer) definition(f *ir.Func) {
	const usualLine = 64
	p.f = f
	p.numbers.compute(f)
	p.buf = reuse.Grow(p.buf, usualLine*f.NumInsts())
	info := p.m.GlobalInfo(f.Global)
	p.str("define ")
	p.prototype(f.Global, info, f)
	p.attachments(info.Attachments, " ")
	p.str(" {\n")
	for b := range f.Blocks() {
		if b != f.Entry() {
			p.char('\n')
		}
		if b != f.Entry() || len(f.BlockName(b)) > 0 {
			p.buf = append(p.numbers.appendBlock(p.buf, f, b), ":\n"...)
		}
		for v := range f.Insts(b) {
			if f.HasDebugRecords(v) {
				p.debugRecords(v)
			}
			p.statement(v)
		}
	}
	p.str("}\n")
	p.f = nil
}

func (p *Printer) debugRecords(v ir.Value) {
	f, atStart := p.f, true
	for piece := range f.DebugPieces(v) {
		if atStart && piece.Text[0] == '#' {
			p.str("    ")
		} else if atStart {
			p.str("  ")
		}
		p.buf = append(p.buf, piece.Text...)
		op := f.Op(piece.Value)
		switch atStart = piece.Value == 0; {
		case atStart:
			p.char('\n')
		case op == ir.OpErased, op.IsInst() && f.BlockOf(piece.Value) == 0, f.NamesErased(piece.Value):
			p.typ(f.Type(piece.Value))
			p.str(" poison")
		default:
			p.typedValue(piece.Value)
		}
	}
}

func (p *Printer) statement(v ir.Value) {
	f := p.f
	if p.str("  "); f.Type(v) != ir.Void {
		p.value(v)
		p.str(" = ")
	}
	p.inst(v)
	if location := f.Location(v); location != 0 {
		p.str(", !dbg ")
		p.metadata(location)
	}
	p.attachments(f.Attachments(v), ", ")
	p.char('\n')
}

func (p *Printer) typedValue(v ir.Value) {
	p.typ(p.f.Type(v))
	p.char(' ')
	p.value(v)
}

func (p *Printer) typedValues(list []ir.Value) {
	for i, v := range list {
		p.comma(i)
		p.typedValue(v)
	}
}

func (p *Printer) value(v ir.Value) {
	f := p.f
	if number := p.numbers.values[v]; number != unnumbered {
		p.char('%')
		p.uint(uint64(number - 1))
		return
	}
	switch f.Op(v) {
	case ir.OpInt:
		p.integer(f.Type(v), f.Bits(v))
	case ir.OpFloat:
		p.buf = appendFloat(p.buf, f.Type(v), f.Bits(v))
	case ir.OpZero:
		p.zero(f.Type(v))
	case ir.OpUndef, ir.OpPoison:
		p.str(f.Op(v).String())
	case ir.OpGlobal:
		p.globalRef(f.GlobalOf(v))
	case ir.OpConst:
		p.constant(f.ConstOf(v))
	default:
		p.buf = appendLocalName(append(p.buf, '%'), f.ValueName(v))
	}
}

func (p *Printer) blockRef(b ir.Block) { p.buf = p.numbers.appendBlock(append(p.buf, '%'), p.f, b) }

func (p *Printer) labels(edges []ir.Edge) {
	for i, e := range edges {
		p.comma(i)
		p.str("label ")
		p.blockRef(e.Block)
	}
}
