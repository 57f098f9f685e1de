package llvm

import (
	"slices"
	"strings"

	"github.com/optbench/optbench/ir"
)

func (p *Printer) globalName(g ir.Global) {
	p.str(cached(&p.globals, int(g), func() string { return string(ir.AppendName([]byte("@"), p.m.GlobalInfo(g).Name)) }))
}

// globalRef writes a use of g.
func (p *Printer) globalRef(g ir.Global) {
	if p.m.GlobalInfo(g).OnDemand && !slices.Contains(p.onDemand[max(0, len(p.onDemand)-16):], g) {
		p.onDemand = append(p.onDemand, g)
	}
	p.globalName(g)
}

func (p *Printer) global(g ir.Global, definition []byte) {
	info := p.m.GlobalInfo(g)
	switch {
	case definition != nil:
		p.char('\n')
		p.buf = append(p.buf, definition...)
	case info.Kind == ir.GlobalFunc:
		p.declaration(g, info)
	default:
		p.variable(g, info)
	}
}

func (p *Printer) linkage(info *ir.GlobalInfo) {
	p.word(string(info.Linkage))
	if info.DSOLocal {
		p.word("dso_local")
	}
	p.word(info.Visibility)
	p.word(info.DLLStorage)
}

func (p *Printer) addrSpace(n uint32) {
	p.str("addrspace(")
	p.uint(uint64(n))
	p.char(')')
}

func (p *Printer) variable(g ir.Global, info *ir.GlobalInfo) {
	p.globalName(g)
	p.str(" = ")
	if info.Init == 0 && info.Linkage == ir.External {
		p.word("external")
	}
	p.linkage(info)
	p.word(info.ThreadLocal)
	p.word(info.UnnamedAddr)
	if info.Kind == ir.GlobalVar {
		p.contents(info)
	} else {
		p.word(map[ir.GlobalKind]string{ir.GlobalAlias: "alias", ir.GlobalIFunc: "ifunc"}[info.Kind])
		p.typ(info.ValueType)
		p.str(", ")
		if p.m.ConstInfo(info.Init).Kind != ir.ConstExpr { // LLVM reads an expression here without its type
			p.typ(ir.PtrType(info.AddrSpace))
			p.char(' ')
		}
		p.constant(info.Init)
	}
	p.clauses(info, ", ")
	p.attachments(info.Attachments, ", ")
	p.trailingAttrs(info.VarAttrs)
	p.char('\n')
}

func (p *Printer) contents(info *ir.GlobalInfo) {
	if info.AddrSpace != 0 {
		p.addrSpace(info.AddrSpace)
		p.char(' ')
	}
	if info.ExternallyInitialized {
		p.word("externally_initialized")
	}
	if info.Constant {
		p.word("constant")
	} else {
		p.word("global")
	}
	if info.Init == 0 {
		p.typ(info.ValueType)
	} else {
		p.typedConstant(info.Init)
	}
}

func (p *Printer) trailingAttrs(a ir.Attrs) {
	if a != 0 {
		p.char(' ')
		p.str(p.attrText(a))
	}
}

// clauses writes in the order that LLVM demands of a function's.
func (p *Printer) clauses(info *ir.GlobalInfo, separator string) {
	extras := func(collector bool) {
		for _, extra := range info.Extras {
			if strings.HasPrefix(extra, "gc ") == collector {
				p.str(separator + extra)
			}
		}
	}
	if info.Section != "" {
		p.str(separator + "section ")
		p.quoted(info.Section)
	}
	extras(false)
	if info.Comdat != "" {
		if p.str(separator + "comdat"); info.Comdat != info.Name {
			p.buf = append(ir.AppendName(append(p.buf, "($"...), info.Comdat), ')')
		}
	}
	if info.Align != 0 {
		p.str(separator + "align ")
		p.uint(info.Align)
	}
	extras(true)
	for i, c := range [...]ir.Const{info.Prefix, info.Prologue, info.Personality} {
		if c != 0 {
			p.str([...]string{" prefix ", " prologue ", " personality "}[i])
			p.typedConstant(c)
		}
	}
}

func (p *Printer) declaration(g ir.Global, info *ir.GlobalInfo) {
	if !info.IsDeclaration() { // its body is left out, and with it what only a definition may have
		info = &ir.GlobalInfo{Name: info.Name, Sig: info.Sig, AddrSpace: info.AddrSpace, DSOLocal: info.DSOLocal}
	}
	p.str("\ndeclare")
	p.attachments(info.Attachments, " ")
	p.char(' ')
	p.prototype(g, info, nil)
	p.char('\n')
}

// prototype names the parameters if there is a body.
func (p *Printer) prototype(g ir.Global, info *ir.GlobalInfo, body *ir.Func) {
	sig := p.m.Signature(info.Sig)
	fn := p.m.TypeInfo(sig.Type)
	p.linkage(info)
	p.word(sig.CallConv)
	p.word(p.attrText(sig.Result))
	p.typ(fn.Elem)
	p.char(' ')
	p.globalName(g)
	p.char('(')
	for i, t := range fn.Fields {
		p.comma(i)
		p.typ(t)
		if p.trailingAttrs(sig.Param(i)); body != nil {
			p.char(' ')
			p.value(body.Param(i))
		}
	}
	if fn.Variadic {
		p.comma(len(fn.Fields))
		p.str("...")
	}
	if p.char(')'); info.UnnamedAddr != "" {
		p.str(" " + info.UnnamedAddr)
	}
	if info.AddrSpace != 0 || p.m.CodeAddrSpace() != 0 {
		p.char(' ')
		p.addrSpace(info.AddrSpace)
	}
	p.trailingAttrs(sig.Func)
	p.clauses(info, " ")
}
