package interp

import "github.com/optbench/optbench/ir"

// An exception is what is being thrown.
type exception struct {
	pointer cell
	kind    uint64 // the address of its type, or of none that any clause names
}

const foreignException = 1

// typeID is llvm.eh.typeid.for, which is positive.
func typeID(kind cell) cell { return cell{bits: scramble(kind.bits, 0)>>40 + 1} }

// chooseException makes up an exception, often of a type that the landing pad of the call names.
func (m *machine) chooseException(p *program, in *inst, e *exception) {
	*e = exception{m.newMadeUp(true), foreignException}
	e.pointer.from = choiceID(len(m.trace.choices) - 1)
	if in.op == ir.OpInvoke {
		clauses := p.f.Args(p.code[p.edges[in.edges+1].target].value)
		if i := m.random() % uint64(4*len(clauses)+1); i > 0 && p.f.Type(clauses[(i-1)/4]).IsPtr() && p.slots[clauses[(i-1)/4]] > 0 {
			e.kind = max(p.reg(clauses[(i-1)/4])[0].bits, foreignException)
		}
	}
	m.exception = *e
}

// selector returns what a landing pad gives for the exception, and whether a clause matches.
func (m *machine) selector(p *program, pad *inst) (cell, bool) {
	for _, clause := range p.f.Args(pad.value) {
		types := p.reg(clause)
		if p.f.Type(clause).IsPtr() {
			if types[0].bits == 0 || types[0].bits == m.exception.kind {
				return typeID(types[0]), true
			}
			continue
		}
		allowed := false
		for _, t := range types {
			allowed = allowed || t.bits == 0 || t.bits == m.exception.kind
		}
		if !allowed {
			return cell{bits: ones(32)}, true
		}
	}
	return cell{}, false
}

func (m *machine) catches(p *program, pad *inst) bool {
	if pad.action != doLandingPad {
		m.giveUp(unsupported(p, pad))
	}
	_, matches := m.selector(p, pad)
	return matches || pad.flags&ir.Cleanup != 0
}

func (m *machine) land(p *program, pad *inst) {
	if pad.cells != 2 {
		m.giveUp(unsupported(p, pad))
	}
	p.regs[pad.dst] = m.exception.pointer
	p.regs[pad.dst+1], _ = m.selector(p, pad)
}
