package llvm

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/optbench/optbench/ir"
)

// A Lister prints functions for people to compare, and not for LLVM to read. It
// leaves out what differs between functions with the same hash. Values and blocks
// are numbered in order, the function itself is a bare @, a private constant is
// named by its contents, and there is no debug information and no number of
// metadata or of an attribute group. It belongs to one goroutine.
type Lister struct {
	p     *Printer
	named int // globals
	edges []int
}

// Append appends the listing of f. It is cheapest on one module after another.
func (l *Lister) Append(dst []byte, f *ir.Func) []byte {
	if l.p == nil || l.p.m != f.Module {
		l.p, l.named = NewPrinter(f.Module), 1
	}
	l.nameConstants()
	p := l.p
	p.buf, p.f, p.onDemand = dst, f, p.onDemand[:0]
	l.number()
	l.header()
	for b := range f.Blocks() {
		if b != f.Entry() {
			p.char('\n')
		}
		p.buf = append(p.numbers.appendBlock(p.buf, f, b), ":\n"...)
		for v := range f.Insts(b) {
			l.statement(v)
		}
	}
	p.str("}\n")
	dst, p.buf, p.f = p.buf, nil, nil
	return dst
}

// nameConstants catches up with the globals that passes have added.
func (l *Lister) nameConstants() {
	p, names := l.p, map[ir.Global]string{}
	for ; l.named < p.m.NumGlobals(); l.named++ {
		if info := p.m.GlobalInfo(ir.Global(l.named)); info.Linkage == ir.Private && info.HasKnownContents() {
			names[ir.Global(l.named)] = cached(&p.globals, l.named, func() string { return "@const" })
		}
	}
	for g := range names {
		const shown = 48
		init := p.m.GlobalInfo(g).Init
		if c := p.m.ConstInfo(init); c.Kind == ir.ConstBytes && len(c.Data) <= shown {
			names[g] = string(ir.AppendQuoted([]byte("@c"), c.Data))
			continue
		}
		p.buf = p.buf[:0]
		p.typedConstant(init)
		names[g] = fmt.Sprintf("@const.%06x", xxhash.Sum64(p.buf)>>40)
	}
	for g, name := range names {
		p.globals[g] = name
	}
}

func (l *Lister) number() {
	f, n, count := l.p.f, &l.p.numbers, uint32(0)
	n.values = append(n.values[:0], make([]uint32, f.NumValues())...)
	n.blocks = append(n.blocks[:0], make([]uint32, f.NumBlocks())...)
	for i := range f.NumParams() {
		count++
		n.values[f.Param(i)] = count
	}
	for b := range f.Blocks() {
		count++
		n.blocks[b] = count
		for v := range f.Insts(b) {
			if f.Type(v) != ir.Void {
				count++
				n.values[v] = count
			}
		}
	}
}

func (l *Lister) header() {
	p, sig := l.p, l.p.f.Signature()
	p.str("define ")
	p.word(sig.CallConv)
	p.word(p.attrText(sig.Result))
	p.typ(p.m.TypeInfo(sig.Type).Elem)
	p.str(" @(")
	for i := range p.f.NumParams() {
		p.comma(i)
		p.typ(p.f.Type(p.f.Param(i)))
		p.trailingAttrs(sig.Param(i))
		p.char(' ')
		p.value(p.f.Param(i))
	}
	if p.m.TypeInfo(sig.Type).Variadic {
		p.comma(p.f.NumParams())
		p.str("...")
	}
	p.char(')')
	l.expandGroups(sig.Func)
	p.trailingAttrs(sig.Func)
	p.buf = append(trimSpace(p.buf), " {\n"...)
}

// expandGroups has the printer spell the groups of a set out, without the long lists of target features.
func (l *Lister) expandGroups(a ir.Attrs) {
	if a == 0 {
		return
	}
	cached(&l.p.attrs, int(a), func() string {
		var list []ir.Attr
		for _, attr := range l.p.m.AttrSet(a).List {
			list = append(list, l.members(attr)...)
		}
		return cmp.Or(l.p.spellAttrs(slices.DeleteFunc(list, func(a ir.Attr) bool { return strings.HasPrefix(a.Name, `"`) })), " ")
	})
}

func (l *Lister) members(attr ir.Attr) []ir.Attr {
	var group uint32
	if _, err := fmt.Sscanf(attr.Name, "#%d", &group); err == nil {
		return l.p.m.AttrGroups[group]
	}
	return []ir.Attr{attr}
}

func trimSpace(text []byte) []byte {
	for text[len(text)-1] == ' ' {
		text = text[:len(text)-1]
	}
	return text
}

var metadataOperand = regexp.MustCompile(`metadata !\d+`)

func (l *Lister) statement(v ir.Value) {
	p, f := l.p, l.p.f
	start := len(p.buf)
	if p.str("  "); f.Type(v) != ir.Void {
		p.value(v)
		p.str(" = ")
	}
	switch op := f.Op(v); {
	case op == ir.OpPhi:
		l.phi(v)
	case op.IsCall():
		l.expandGroups(f.CallSignature(v).Func)
		p.inst(v)
		if p.buf = trimSpace(p.buf); f.IsMarker(v) {
			p.buf = append(p.buf[:start], metadataOperand.ReplaceAll(p.buf[start:], []byte("metadata !scopes"))...)
		}
	default:
		p.inst(v)
	}
	for _, a := range f.Attachments(v) {
		p.str(", !")
		if p.str(a.Kind); a.Kind == "range" {
			p.char(' ')
			p.metadataContents(a.Node)
		}
	}
	p.char('\n')
}

// phi sorts the entries by block, since their own order records only the history of edits.
func (l *Lister) phi(v ir.Value) {
	p, f := l.p, l.p.f
	preds, args := f.Preds(f.BlockOf(v)), f.Args(v)
	l.edges = l.edges[:0]
	for i := range args {
		l.edges = append(l.edges, i)
	}
	slices.SortFunc(l.edges, func(i, j int) int {
		return cmp.Compare(p.numbers.blocks[preds[i].Block], p.numbers.blocks[preds[j].Block])
	})
	p.str("phi")
	p.flags(f.Flags(v))
	p.char(' ')
	p.typ(f.Type(v))
	p.char(' ')
	for i, edge := range l.edges {
		p.comma(i)
		p.str("[ ")
		p.value(args[edge])
		p.str(", ")
		p.blockRef(preds[edge].Block)
		p.str(" ]")
	}
}
