package llvm

import "github.com/optbench/optbench/ir"

const tailFlags = ir.Tail | ir.MustTail | ir.NoTail

func (p *Printer) inst(v ir.Value) {
	f := p.f
	op, flags := f.Op(v), f.Flags(v)&^(ir.Cleanup|ir.Unwinds)
	if flags&tailFlags != 0 {
		p.word(flagName(flags & tailFlags))
	}
	if p.str(min(op, ir.OpCall).String()); (op == ir.OpLoad || op == ir.OpStore) && f.IsAtomic(v) {
		p.str(" atomic")
	}
	if p.flags(flags &^ tailFlags); op == ir.OpUnreachable {
		return
	}
	if op != ir.OpFence {
		p.char(' ')
	}
	switch {
	case op.IsCall():
		p.call(v)
	case op.IsTerminator():
		p.terminator(v)
	case op >= ir.OpLandingPad:
		p.pad(v)
	case op >= ir.OpAlloca:
		p.memory(v)
	default:
		p.computation(v)
	}
}

func (p *Printer) computation(v ir.Value) {
	f := p.f
	op, args := f.Op(v), f.Args(v)
	switch {
	case op == ir.OpICmp, op == ir.OpFCmp:
		p.word(f.Pred(v).String())
		fallthrough
	case op.IsBinary():
		p.typedValue(args[0])
		p.str(", ")
		p.value(args[1])
	case op.IsCast():
		p.typedValue(args[0])
		p.str(" to ")
		p.typ(f.Type(v))
	case op == ir.OpGEP:
		p.typ(f.ElemType(v))
		p.str(", ")
		p.typedValues(args)
	case op == ir.OpPhi:
		p.phi(v)
	case op == ir.OpExtractValue:
		p.indexed(args, 1)
	case op == ir.OpInsertValue:
		p.indexed(args, 2)
	default:
		p.typedValues(args)
	}
}

func (p *Printer) indexed(args []ir.Value, operands int) {
	p.typedValues(args[:operands])
	for _, index := range args[operands:] {
		p.str(", ")
		p.uint(p.f.Bits(index))
	}
}

func (p *Printer) phi(v ir.Value) {
	f := p.f
	args, preds, order := f.Args(v), f.Preds(f.BlockOf(v)), f.PhiOrder(v)
	p.typ(f.Type(v))
	for written := range min(len(args), len(preds)) {
		i := written
		if order != nil {
			i = int(order[written])
		}
		if written > 0 {
			p.char(',')
		}
		p.str(" [ ")
		p.value(args[i])
		p.str(", ")
		p.blockRef(preds[i].Block)
		p.str(" ]")
	}
}

func (p *Printer) memory(v ir.Value) {
	f := p.f
	op, args := f.Op(v), f.Args(v)
	switch op {
	case ir.OpVAArg:
		p.typedValues(args)
		p.str(", ")
		p.typ(f.Type(v))
		return
	case ir.OpAlloca:
		p.typ(f.ElemType(v))
		p.comma(len(args))
	case ir.OpLoad:
		p.typ(f.Type(v))
		p.str(", ")
	case ir.OpAtomicRMW:
		p.word(f.Atomic(v).Operation)
	}
	if p.typedValues(args); op != ir.OpAlloca && f.IsAtomic(v) {
		p.orderings(f.Atomic(v))
	}
	if align := f.Align(v); align != 0 {
		p.str(", align ")
		p.uint(align)
	}
	if op == ir.OpAlloca && f.Type(v) != ir.Ptr {
		p.str(", ")
		p.addrSpace(f.Type(v).AddrSpace())
	}
}

func (p *Printer) orderings(atomic ir.Atomic) {
	if atomic.Scope != "" {
		p.str(" syncscope(")
		p.quoted(atomic.Scope)
		p.char(')')
	}
	if p.str(" " + atomic.Ordering.String()); atomic.Failure != ir.NotAtomic {
		p.str(" " + atomic.Failure.String())
	}
}

func (p *Printer) terminator(v ir.Value) {
	f := p.f
	args, succs := f.Args(v), f.Succs(f.BlockOf(v))
	switch f.Op(v) {
	case ir.OpSwitch:
		p.typedValue(args[0])
		p.str(", ")
		p.labels(succs[:1])
		p.str(" [\n")
		for i := 1; i < min(len(args), len(succs)); i++ {
			p.str("    ")
			p.typedValue(args[i])
			p.str(", ")
			p.labels(succs[i : i+1])
			p.char('\n')
		}
		p.str("  ]")
	case ir.OpIndirectBr:
		p.typedValue(args[0])
		p.labelList(", [", succs)
	case ir.OpCatchSwitch:
		handlers := len(succs)
		if f.Has(v, ir.Unwinds) {
			handlers--
		}
		p.str("within ")
		p.value(args[0])
		p.labelList(" [", succs[:handlers])
		p.unwind(succs[handlers:])
	case ir.OpCatchRet:
		p.str("from ")
		p.value(args[0])
		p.str(" to ")
		p.labels(succs)
	case ir.OpCleanupRet:
		p.str("from ")
		p.value(args[0])
		p.unwind(succs)
	default:
		if p.typedValues(args); len(args) == 0 && len(succs) == 0 {
			p.str("void")
		}
		p.comma(min(len(args), len(succs)))
		p.labels(succs)
	}
}

func (p *Printer) labelList(open string, edges []ir.Edge) {
	p.str(open)
	p.labels(edges)
	p.char(']')
}

func (p *Printer) unwind(target []ir.Edge) {
	if p.str(" unwind "); len(target) == 0 {
		p.str("to caller")
	}
	p.labels(target)
}

// continuation starts the further lines of one instruction.
const continuation = "\n          "

func (p *Printer) pad(v ir.Value) {
	f := p.f
	args := f.Args(v)
	if f.Op(v) != ir.OpLandingPad {
		p.str("within ")
		p.value(args[0])
		p.str(" [")
		p.typedValues(args[1:])
		p.char(']')
		return
	}
	if p.typ(f.Type(v)); f.Has(v, ir.Cleanup) {
		p.str(continuation + "cleanup")
	}
	for _, clause := range args {
		if f.Type(clause).Kind() == ir.KindArray {
			p.str(continuation + "filter ")
		} else {
			p.str(continuation + "catch ")
		}
		p.typedValue(clause)
	}
}

func (p *Printer) call(v ir.Value) {
	f := p.f
	sig, callee, args := f.CallSignature(v), f.Callee(v), f.CallArgs(v)
	p.word(sig.CallConv)
	p.word(p.attrText(sig.Result))
	if space := f.Type(callee).AddrSpace(); space != 0 || p.m.CodeAddrSpace() != 0 {
		p.addrSpace(space)
		p.char(' ')
	}
	variadic := p.m.TypeInfo(sig.Type).Variadic
	if variadic {
		p.typ(sig.Type)
	} else {
		p.typ(f.Type(v))
	}
	p.char(' ')
	p.value(callee)
	p.char('(')
	for i, arg := range args {
		p.comma(i)
		p.typ(f.Type(arg))
		p.trailingAttrs(sig.Param(i))
		p.char(' ')
		p.value(arg)
	}
	if f.Has(v, ir.MustTail) && p.m.TypeInfo(f.Signature().Type).Variadic {
		p.comma(len(args))
		p.str("...")
	}
	p.char(')')
	p.trailingAttrs(sig.Func)
	p.bundles(sig.Bundles, f.Args(v)[len(args):])
	if succs := f.Succs(f.BlockOf(v)); f.Op(v).IsTerminator() {
		p.str(continuation + "to ")
		if p.labels(succs[:1]); f.Op(v) == ir.OpInvoke {
			p.unwind(succs[1:])
		} else {
			p.labelList(" [", succs[1:])
		}
	}
}

func (p *Printer) bundles(bundles []ir.Bundle, operands []ir.Value) {
	if len(bundles) == 0 {
		return
	}
	p.str(" [ ")
	for i, bundle := range bundles {
		p.comma(i)
		p.quoted(bundle.Tag)
		p.char('(')
		p.typedValues(operands[:bundle.Len])
		p.char(')')
		operands = operands[bundle.Len:]
	}
	p.str(" ]")
}
