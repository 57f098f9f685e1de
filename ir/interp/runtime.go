package interp

import "github.com/optbench/optbench/ir"

// heapAlign is the alignment of what malloc and the runtime allocate.
const heapAlign = 16

// check carries out rt.check and its two special forms.
func (m *machine) check(p *program, in *inst) {
	x := p.regs[in.a]
	test, reason := comparison{in, p, ir.NE, in.width, x, cell{}}, cell{bits: uint64(ir.FailNil)}
	switch in.op {
	case ir.OpCheck:
		reason = p.regs[in.b]
	case ir.OpCheckBounds:
		test.pred, test.y, reason.bits = ir.ULT, p.regs[in.b], uint64(ir.FailBounds)
	}
	if m.recording {
		if in.op == ir.OpCheck {
			m.noteBranch(in, x, int32(x.bits^1))
		} else {
			m.noteComparison(test)
		}
	}
	if m.definite(m.compare(test.pred, 0, test.width, test.x, test.y)) == 0 {
		m.leave(eventFail, reason)
	}
}

// runtimeOp carries out any other managed operation, on the arguments in m.args.
func (m *machine) runtimeOp(p *program, in *inst, z []cell) {
	u, args := p.unit, m.args
	switch in.op {
	case ir.OpNew:
		z[0] = m.allocate(args[1], backedByZeros)
	case ir.OpBox:
		z[0] = m.seal(p, p.f.CallArgs(in.value)[1:], args[1:])
	case ir.OpClosureMake:
		z[0] = m.seal(p, p.f.CallArgs(in.value), args)
	case ir.OpUnbox, ir.OpClosureCode:
		m.readFixed(args[0], u.shape(p.f.Type(in.value)), z)
	case ir.OpIfaceMake, ir.OpIfaceTable:
		copy(z, args)
	case ir.OpIfaceData:
		copy(z, args[1:])
	case ir.OpIfaceType:
		if z[0] = args[0]; !args[0].defined() || args[0].bits != 0 {
			m.readFixed(args[0], u.shape(ir.Ptr), z)
		}
	case ir.OpIfaceMethod:
		entry := args[0]
		entry.bits += (1 + m.definite(args[2])) * m.wordSize
		m.readFixed(entry, u.shape(ir.Ptr), z)
	default:
		m.giveUp(in.op.String() + " is not supported")
	}
}

var fixedBytes = &annotation{promise: *noPromise, invariant: true}

func (m *machine) readFixed(pointer cell, s *shape, into []cell) {
	if s.bitPacked {
		m.giveUp("a box of bits is not supported")
	}
	m.load(pointer, s, 1, fixedBytes, into)
}

func (m *machine) allocate(size cell, kind backingKind) cell {
	if m.definite(size) > uint64(m.reach()) {
		m.stop(ending{kind: endUnknown, reason: "an allocation is too large", culprit: size.from})
	}
	pointer := m.newLocal(size.bits, heapAlign, kind)
	pointer.from = size.from
	return pointer
}

// seal makes an immutable object that is laid out as a struct of the fields.
func (m *machine) seal(p *program, fields []ir.Value, values []cell) cell {
	u := p.unit
	pointer := m.newLocal(uint64(m.reach()), heapAlign, backedByUndef)
	var size, align uint64 = 0, 1
	for _, field := range fields {
		t := p.f.Type(field)
		size, align = (size+u.AlignOf(t)-1)&-u.AlignOf(t), max(align, u.AlignOf(t))
		m.store(cell{bits: pointer.bits + size, object: pointer.object}, u.shape(t), 1, accessClass{}, values)
		size, values = size+u.SizeOf(t), values[u.cells(t):]
	}
	o := m.object(pointer.object)
	o.high, o.immutable = int64((size+align-1)&-align), true
	return pointer
}
