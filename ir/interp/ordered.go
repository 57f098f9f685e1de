package interp

import (
	"github.com/optbench/optbench/ir"
)

// publicAddress hides an address that nobody outside can know, since an optimiser may move what is there.
func (m *machine) publicAddress(pointer cell) cell {
	if m.recording && pointer.object.movable() {
		return cell{poison: true}
	}
	return pointer
}

// synchronises returns what other threads may do to memory at an atomic operation.
func synchronises(o ir.Ordering) ir.Memory {
	switch o {
	case ir.Release:
		return ir.ReadsOther
	case ir.Acquire, ir.AcqRel, ir.SeqCst:
		return ir.ReadsOther | ir.WritesOther
	}
	return ir.NoMemory
}

// ordered carries out what must stay in order: volatile and atomic accesses, fences and va_arg.
func (m *machine) ordered(p *program, in *inst) {
	z := p.regs[in.dst : in.dst+in.cells]
	if in.op == ir.OpVAArg {
		m.references = append(m.references[:0], reference{pointer: p.regs[in.a], access: ir.AnyMemory, borrowed: true})
		m.values = append(m.values[:0], p.regs[in.a])
		m.answer(m.interact(event{kind: eventVarArg}), p.unit.shape(p.f.Type(in.value)), noPromise, z)
		return
	}
	ordering := p.f.Atomic(in.value).Ordering
	if in.op == ir.OpFence {
		// Of fences in a row, an optimiser may keep just the strongest.
		if m.events == 0 || m.trace.events[m.events-1].kind != eventFence {
			m.announce(event{kind: eventFence, memory: synchronises(ordering) | ir.ReadsOther})
		}
		return
	}
	pointer, stored := p.regs[in.a], []cell(nil)
	if in.op == ir.OpStore {
		pointer, stored = p.regs[in.b], p.regs[in.a:][:len(in.shape.leaves)]
	}
	e := event{kind: eventAtomic, detail: uint64(in.op) | uint64(ordering)<<8 | in.shape.size<<16, memory: synchronises(ordering)}
	if in.flags&ir.Volatile != 0 {
		e.kind = eventVolatile
	}
	o := m.locate(pointer, in.shape.size)
	// An optimiser may split a variable that it has to itself, or drop one that nothing reads.
	own := pointer.object.movable() || (pointer.object.isSymbol() && !o.public && !m.variableOf(pointer.object).compared)
	if e.kind == eventVolatile || (!own && !o.immutable) || o.escaped {
		m.references, m.values = m.references[:0], append(m.values[:0], m.publicAddress(pointer))
		for _, c := range stored {
			m.values = append(m.values, m.publicAddress(c))
		}
		m.interact(e)
	}
	switch in.op {
	case ir.OpLoad:
		m.load(pointer, in.shape, in.align(), in.note, z)
	case ir.OpStore:
		m.store(pointer, in.shape, in.align(), in.note.class, stored)
	default:
		m.readModifyWrite(p, in, pointer, z)
	}
}

func (m *machine) readModifyWrite(p *program, in *inst, pointer cell, z []cell) {
	if len(in.shape.leaves) != 1 {
		m.giveUp(unsupported(p, in))
	}
	l, operand := in.shape.leaves[0], p.regs[in.b]
	m.load(pointer, in.shape, in.align(), in.note, z[:1])
	next := [1]cell{operand}
	if in.op == ir.OpCmpXchg {
		if m.steers() {
			m.noteComparison(comparison{in, p, ir.EQ, l.width, z[0], operand})
		}
		if z[1] = m.compare(ir.EQ, 0, l.width, z[0], operand); m.definite(z[1]) == 0 {
			return
		}
		next[0] = p.regs[in.c]
	} else {
		next[0] = m.modify(p.f.Atomic(in.value).Operation, l, z[0], operand)
	}
	m.store(pointer, in.shape, in.align(), in.note.class, next[:])
}

var modifications = map[string]reduction{
	"add": {op: ir.OpAdd}, "sub": {op: ir.OpSub}, "and": {op: ir.OpAnd}, "or": {op: ir.OpOr}, "xor": {op: ir.OpXor},
	"min": {id: ir.SMin}, "max": {id: ir.SMax}, "umin": {id: ir.UMin}, "umax": {id: ir.UMax}, "usub_sat": {id: ir.USubSat},
}

func (m *machine) modify(operation string, l leaf, old, operand cell) cell {
	var z [1]cell
	switch r, known := modifications[operation]; {
	case known:
		return r.apply(&m.arithmetic, l.width, []cell{old, operand})
	case operation == "xchg":
		return operand
	case operation == "nand":
		return m.binary(ir.OpXor, 0, l.width, m.binary(ir.OpAnd, 0, l.width, old, operand), cell{bits: ones(l.width)})
	case operation == "fadd":
		m.floatBinary(ir.OpFAdd, 0, l.scalar, z[:], []cell{old}, []cell{operand})
	case operation == "fsub":
		m.floatBinary(ir.OpFSub, 0, l.scalar, z[:], []cell{old}, []cell{operand})
	default:
		m.giveUp("atomicrmw " + operation + " is not supported")
	}
	return z[0]
}
