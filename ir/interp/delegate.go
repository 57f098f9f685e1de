package interp

import (
	"slices"
	"strings"

	"github.com/optbench/optbench/ir"
)

// A stub is a function of the runtime that passes its call on to the code in a closure.
type stub uint8

const (
	invokeStub stub = iota + 1
	boundStub
	staticStub
)

// Each program has two registers for the call that a stub makes.
const (
	stubCallee = 1 + iota
	stubTarget
	reservedRegisters
)

func stubOf(g *ir.GlobalInfo) stub {
	suffix, invokes := strings.CutPrefix(g.Name, ir.InvokeSymbol)
	switch {
	case !g.IsDeclaration():
	case invokes && (suffix == "" || suffix[0] == '.'):
		return invokeStub
	case g.Name == ir.CallBoundSymbol:
		return boundStub
	case g.Name == ir.CallStaticSymbol:
		return staticStub
	}
	return 0
}

// callStub makes the call that a stub stands for, on m.args.
func (m *machine) callStub(p *program, in *inst, site *callSite) (unwound bool) {
	if args := cut(p.args, site.args); len(args) == 0 || args[0].shape != p.unit.shape(ir.Ptr) {
		m.undefined("a delegate's stub is called without a delegate", cell{})
	}
	if m.forwarded++; m.forwarded > maxDepth {
		m.stop(ending{kind: endExhausted, reason: "it recurses too deeply"})
	}
	switch closure := m.args[0]; site.stub {
	case invokeStub:
		p.regs[stubCallee] = m.fixedField(closure, 0, ir.Ptr)
	case boundStub:
		p.regs[stubTarget] = m.fixedField(closure, 2*wordBytes, ir.Ptr)
		fallthrough
	default:
		p.regs[stubCallee] = m.fixedField(closure, wordBytes, ir.Ptr)
	}
	if site.onward == nil || site.onward.via != site.stub {
		site.onward = onwardSite(p, in, site)
	}
	unwound = m.callFrom(p, in, site.onward)
	m.forwarded--
	return unwound
}

func (site *callSite) signature(p *program, in *inst) *ir.Signature {
	if site.sig != nil {
		return site.sig
	}
	return p.f.CallSignature(in.value)
}

// onwardSite returns the call that the stub of a site makes.
func onwardSite(p *program, in *inst, site *callSite) *callSite {
	sig, args := *site.signature(p, in), slices.Clone(cut(p.args, site.args))
	rest := sig.Params[min(1, len(sig.Params)):]
	switch t := p.unit.TypeInfo(sig.Type); site.stub {
	case boundStub:
		sig.Func, sig.Params, args[0].slot = 0, slices.Concat([]ir.Attrs{0}, rest), stubTarget
	case staticStub:
		sig.Func, sig.Params, args = 0, rest, args[1:]
		sig.Type = p.unit.FuncType(t.Elem, t.Fields[min(1, len(t.Fields)):], t.Variadic)
	}
	start := len(p.args)
	p.args = append(p.args, args...)
	return &callSite{args: since(start, p.args), bundled: site.bundled, callee: stubCallee, sig: &sig, via: site.stub}
}

// makeDelegate runs one of the three routines that do so, which their arguments tell apart.
func (m *machine) makeDelegate(p *program, in *inst) cell {
	name, words := ir.CallBoundSymbol, append([]cell{{}}, m.args...)
	if args := p.f.CallArgs(in.value); len(args) == 1 {
		name = ir.CallStaticSymbol
	} else if p.f.Type(args[1]).IsInt() {
		target, slot := words[1], int64(m.definite(words[2]))
		words[1], words[2] = m.classField(m.typeOf(target, wish{}), (1+slot)*wordBytes, ir.Ptr), target
	}
	if !m.addressOf(m.side, p.unit.Declare(name, p.unit.PlainSig(ir.Void)), words[:1], 0) {
		m.giveUp("the address of " + name + " is not supported")
	}
	closure := m.newLocal(uint64(len(words))*wordBytes, heapAlign, backedByUndef)
	for i, word := range words {
		m.setField(closure, int64(i)*wordBytes, ir.Ptr, word)
	}
	m.object(closure.object).immutable = true
	return m.head(closure, cell{})
}
