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
		z[0] = m.newZeroed(args[0], args[1])
	case ir.OpBox:
		z[0] = m.head(m.seal(p, p.f.CallArgs(in.value)[1:], args[1:]), args[0])
	case ir.OpClosureMake:
		z[0] = m.head(m.seal(p, p.f.CallArgs(in.value), args), cell{})
	case ir.OpUnbox, ir.OpClosureCode:
		if m.dynamic && in.op == ir.OpUnbox {
			m.expectBox(args[0], p.f.Type(in.value))
		}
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
		m.objectOp(p, in, in.op, z)
	}
}

// objectOp carries out the operations on classes, temps and dynamic objects.
func (m *machine) objectOp(p *program, in *inst, op ir.Op, z []cell) {
	switch args := m.args; op {
	case ir.OpUse, ir.OpUnchecked:
		m.steps--
	case ir.OpInlineEnter, ir.OpInlineLeave:
	case ir.OpInstance:
		z[0] = m.newZeroed(args[0], m.classField(args[0], ir.SizeOffset, ir.I64))
	case ir.OpTuple:
		z[0] = m.newTuple(args)
	case ir.OpConcat:
		z[0] = m.concat(args[0], args[1])
	case ir.OpAppend:
		z[0] = m.concat(args[0], args[1])
		m.consume(args[0])
	case ir.OpTempNew:
		z[0] = m.makeTemp(in, z[0], m.newZeroed(args[0], args[1]))
	case ir.OpTempBox:
		z[0] = m.makeTemp(in, z[0], m.head(m.seal(p, p.f.CallArgs(in.value)[1:], args[1:]), args[0]))
	case ir.OpItem:
		z[0] = m.tupleItem(args[0], args[1])
	case ir.OpTypeOf:
		z[0] = m.typeOf(args[0], wish{})
	case ir.OpIsA:
		z[0] = boolCell(m.isInstance(in, args[0], args[1], ir.Mode(args[2].bits), false), 0)
	case ir.OpRefine:
		m.refine(in, args)
		copy(z, args)
	case ir.OpConvert:
		z[0] = args[0]
	case ir.OpBridge:
		z[0] = m.bridge(args[0], args[1])
	case ir.OpUnbridge:
		z[0] = m.unbridge(in, args[0])
	case ir.OpKeyPath:
		z[0] = m.followKeyPath(args[0], args[1])
	case ir.OpTruncate:
		if z[0] = args[0]; in.width == 0 {
			z[0] = truncated(args[0])
		}
	case ir.OpTransition:
		m.setField(args[0], 0, ir.Ptr, args[1])
	case ir.OpFailed:
		z[0] = m.failed(args[0])
	default:
		m.ownershipOp(p, in, op, z)
	}
}

// ownershipOp carries out the operations on enums and reference counts.
func (m *machine) ownershipOp(p *program, in *inst, op ir.Op, z []cell) {
	switch args := m.args; op {
	case ir.OpEnumMake:
		m.makeEnum(p, in, z)
	case ir.OpEnumCase:
		z[0] = args[0]
	case ir.OpEnumPayload:
		m.payload(p, in, z)
	case ir.OpRetain:
		m.retain(args[0])
	case ir.OpRelease:
		m.release(args[0])
	case ir.OpUnique:
		z[0] = m.unique(args[0])
	case ir.OpDepend:
		m.depend(args[0], args[1])
		z[0] = args[0]
	default:
		m.giveUp(op.String() + " is not supported")
	}
}

// expectBox makes a made-up value a number, if it is unboxed as one before anything has asked for its class.
func (m *machine) expectBox(box cell, t ir.Type) {
	if m.locate(box, 0); !m.hasWorldType(box) {
		return
	}
	switch t {
	case ir.I64:
		m.typeOf(box, m.wishFor(ir.IntClass))
	case ir.Double:
		m.typeOf(box, m.wishFor(ir.FloatClass))
	}
}

// bridgeBits are those of a pointer that rt.bridge may set.
const bridgeBits = 7

func (m *machine) bridge(x, bits cell) cell {
	x.poison = x.poison || !bits.defined() || bits.bits > bridgeBits || m.recording && x.bits&bridgeBits != 0
	x.bits |= bits.bits & bridgeBits
	return x
}

func (m *machine) unbridge(in *inst, x cell) cell {
	if ch := &m.trace.choices[x.from]; m.recording && ch.leaf.scalar.IsPtr() {
		m.probe(in.goal+goalProbe, override{key: ch.key, kind: choiceMisaligned})
	}
	x.bits &^= bridgeBits
	return x
}

func (m *library) newZeroed(class, size cell) cell {
	return m.head(m.allocate(size, backedByZeros), class)
}

var fixedBytes = &annotation{promise: *noPromise, invariant: true}

func (m *memory) readFixed(pointer cell, s *shape, into []cell) {
	if s.bitPacked {
		m.giveUp("a box of bits is not supported")
	}
	m.load(pointer, s, 1, fixedBytes, into)
}

func (m *library) allocate(size cell, kind backingKind) cell {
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
