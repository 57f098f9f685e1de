package interp

import (
	"cmp"
	"slices"

	"github.com/optbench/optbench/internal/reuse"
	"github.com/optbench/optbench/ir"
)

// maxRegisters bounds the memory of one function's values.
const maxRegisters = 1 << 22

func (m *machine) compile(p *program, f *ir.Func) {
	*p = program{
		f: f, unit: m.symbols.units[m.side],
		code: slices.Grow(p.code[:0], f.NumInsts()), regs: append(slices.Grow(p.regs[:0], f.NumValues()), make([]cell, reservedRegisters)...),
		edges: p.edges[:0], moves: p.moves[:0],
		steps: p.steps[:0], cases: p.cases[:0], calls: p.calls[:0], args: p.args[:0], undefs: p.undefs[:0], goalStarts: p.goalStarts[:0],
		slots: reuse.Zeroed(p.slots, f.NumValues()), starts: reuse.Zeroed(p.starts, f.NumBlocks()),
	}
	p.flushes = flushesSubnormals(f)
	for i := range f.NumParams() {
		m.slot(p, f.Param(i))
	}
	p.blockGoals.start = m.addGoals(0)
	for b := range f.Blocks() {
		p.starts[b] = m.addGoals(1)
	}
	p.blockGoals.end = m.addGoals(0)
	m.blockStarts = reuse.Zeroed(m.blockStarts, f.NumBlocks())
	for b := range f.Blocks() {
		m.blockStarts[b] = int32(len(p.code))
		p.goalStarts = append(p.goalStarts, m.addGoals(0))
		for v := f.FirstNonPhi(b); v != 0; v = f.Next(v) {
			p.code = append(p.code, inst{op: f.Op(v), flags: f.Flags(v), value: v, site: m.addSite(), a: noSlot})
			m.compileInst(p, &p.code[len(p.code)-1])
		}
	}
	p.goalStarts = append(p.goalStarts, m.addGoals(0))
	for i := range p.edges {
		e := &p.edges[i]
		e.goal, e.target = p.starts[e.target], m.blockStarts[e.target]
	}
}

func flushesSubnormals(f *ir.Func) bool {
	for _, name := range [...]string{`"denormal-fp-math"`, `"denormal-fp-math-f32"`, "denormal_fpenv"} {
		if a, found := f.Attrs().Find(name); found && a.Arg != `="ieee"` && a.Arg != `="ieee,ieee"` {
			return true
		}
	}
	return false
}

// slot returns the first register of v.
func (m *machine) slot(p *program, v ir.Value) int32 {
	if p.slots[v] > 0 {
		return p.slots[v] - 1
	}
	f, s := p.f, p.unit.shape(p.f.Type(v))
	if s == nil || len(p.regs) > maxRegisters {
		p.supported = false
		return 0
	}
	slot := int32(len(p.regs))
	p.regs = append(p.regs, make([]cell, len(s.leaves))...)
	switch cells := p.regs[slot:]; f.Op(v) {
	case ir.OpInt, ir.OpFloat:
		cells[0].bits = f.Bits(v)
	case ir.OpPoison:
		fill(cells, cell{poison: true})
	case ir.OpUndef:
		for i, l := range s.leaves {
			cells[i] = m.undefCell(l.width, 0)
			p.undefs = append(p.undefs, undefSlot{slot + int32(i), l.width})
		}
	case ir.OpGlobal:
		if !m.addressOf(m.side, f.GlobalOf(v), cells, 0) {
			p.supported = false
			return 0
		}
	case ir.OpConst:
		if !m.constant(m.side, f.ConstOf(v), cells, 0) {
			p.supported = false
			return 0
		}
	}
	if len(s.leaves) == 1 {
		m.learnConstant(p.regs[slot])
	}
	p.slots[v] = slot + 1
	return slot
}

// reg returns the registers of an operand that has been compiled.
func (p *program) reg(v ir.Value) []cell {
	slot := p.slots[v] - 1
	return p.regs[slot : slot+p.unit.cells(p.f.Type(v))]
}

// narrowWidth returns the width of a pointer or of an integer that fits a cell, or else 0.
func (u *unit) narrowWidth(t ir.Type) uint8 {
	switch {
	case t.IsPtr():
		return u.pointerBits
	case t.IsInt() && t.Bits() <= 64:
		return uint8(t.Bits())
	}
	return 0
}

func (m *machine) compileInst(p *program, in *inst) {
	f, u, v := p.f, p.unit, in.value
	t, args := f.Type(v), f.Args(v)
	p.supported = true
	if t != ir.Void {
		in.dst, in.cells, in.to = m.slot(p, v), u.cells(t), u.narrowWidth(t)
	}
	for i, arg := range args {
		switch slot := m.slot(p, arg); i {
		case 0:
			in.a, in.width = slot, u.narrowWidth(f.Type(arg))
		case 1:
			in.b = slot
		case 2:
			in.c = slot
		}
		if u.Scalar(f.Type(arg)) == ir.PPCFP128 {
			p.supported = false
		}
	}
	if in.op.IsTerminator() {
		m.compileEdges(p, in)
	}
	switch {
	case !p.supported || t == ir.PPCFP128:
	case in.op.IsCall():
		in.action = m.compileCall(p, in)
	case in.op.IsTerminator():
		in.action = m.compileTerminator(p, in)
	case in.op.IsPure():
		in.action = m.compilePure(p, in)
	default:
		in.action = compileMemory(p, in)
	}
	switch {
	case in.op == ir.OpCmpXchg:
		in.goal = m.addGoals(3)
	case in.action == doBinary && m.thorough:
		in.goal = m.addGoals(binaryGoals)
	case in.action == doSelect && m.thorough:
		in.goal = m.addGoals(2)
	case isProbed(in.op) && in.width > 1:
		in.goal = m.addGoals(1)
	case (in.action == doLoad || in.action == doStore) && f.Op(f.Pointer(v)) != ir.OpAlloca:
		in.goal = m.addGoals(3)
	case isNative(t) && (in.op.IsBinary() || in.op == ir.OpFNeg):
		in.goal = m.addGoals(floatProbes)
	}
}

// compileEdges visits phis by successor, since the order of their operands means nothing.
func (m *machine) compileEdges(p *program, in *inst) {
	f := p.f
	in.edges = int32(len(p.edges))
	for _, succ := range f.Succs(f.BlockOf(in.value)) {
		e, start := edge{target: int32(succ.Block)}, len(p.moves)
		for phi := range f.Phis(succ.Block) {
			e.phis++
			mv := move{to: m.slot(p, phi), from: m.slot(p, f.Arg(phi, int(succ.Index))), cells: p.unit.cells(f.Type(phi))}
			if f.Flags(phi)&ir.FastMath != 0 {
				mv.relaxed = phi
			}
			p.moves = append(p.moves, mv)
		}
		e.moves = since(start, p.moves)
		p.edges = append(p.edges, e)
	}
}

func (m *machine) compileTerminator(p *program, in *inst) action {
	args := p.f.Args(in.value)
	switch in.op {
	case ir.OpBr:
		return doJump
	case ir.OpCondBr:
		in.goal = m.addGoals(2)
		return doBranch
	case ir.OpSwitch:
		if in.width == 0 {
			return doIndirect
		}
		start := len(p.cases)
		for i := 1; i < len(args); i++ {
			p.cases = append(p.cases, switchCase{p.f.Bits(args[i]), int32(i)})
		}
		slices.SortFunc(p.cases[start:], func(a, b switchCase) int { return cmp.Compare(a.value, b.value) })
		in.list, in.goal = since(start, p.cases), m.addGoals(len(args))
		return doSwitch
	case ir.OpIndirectBr:
		return doIndirect
	case ir.OpRet:
		in.shape = p.unit.shape(p.f.ResultType())
		return doReturn
	case ir.OpResume:
		if p.unit.cells(p.f.Type(args[0])) > 0 {
			return doResume
		}
	case ir.OpUnreachable:
		return doUnreachable
	}
	return doUnsupported
}

func (m *machine) compilePure(p *program, in *inst) action {
	f, u, v := p.f, p.unit, in.value
	args, narrow := f.Args(v), in.width != 0 && in.to != 0
	switch op := in.op; {
	case op == ir.OpICmp || op == ir.OpFCmp:
		in.pred, in.goal = f.Pred(v), m.addGoals(3+floatProbes)
		if narrow {
			return doCompare
		}
	case op == ir.OpExtractValue:
		in.a += u.cellOffset(f, f.Type(args[0]), args[1:])
		return doMove
	case op == ir.OpInsertValue:
		in.c, in.size = u.cellOffset(f, f.Type(v), args[2:]), uint64(u.cells(f.Type(args[1])))
		return doInsert
	case op == ir.OpGEP:
		if !compileSteps(p, in) {
			return doUnsupported
		}
		if narrow {
			return doGEP
		}
	case op == ir.OpAddrSpaceCast, op == ir.OpBitcast && u.Scalar(f.Type(v)).IsPtr():
		return doMove
	case !narrow:
	case op.IsIntBinary():
		return doBinary
	case op.IsCast():
		return doCast
	case op == ir.OpSelect:
		return doSelect
	}
	return doLanes
}

// cellOffset returns how many cells of an aggregate come before a part of it.
func (u *unit) cellOffset(f *ir.Func, t ir.Type, indices []ir.Value) (offset int32) {
	for _, index := range indices {
		i := f.Bits(index)
		if t.Kind() == ir.KindStruct {
			for _, field := range u.TypeInfo(t).Fields[:i] {
				offset += u.cells(field)
			}
		} else {
			offset += int32(i) * u.cells(u.ElemType(t, 0))
		}
		t = u.ElemType(t, i)
	}
	return offset
}

func compileSteps(p *program, in *inst) bool {
	f, u, start := p.f, p.unit, len(p.steps)
	if !u.HasFixedSize(f.ElemType(in.value)) || u.IndexType(u.Scalar(f.Type(in.value))).Bits() != int(u.pointerBits) {
		return false
	}
	t := f.ElemType(in.value)
	for i, index := range f.Args(in.value)[1:] {
		if i > 0 && t.Kind() == ir.KindStruct {
			field, _ := f.FieldIndex(index)
			p.steps = append(p.steps, indexStep{slot: noSlot, scale: int64(u.OffsetOf(t, field))})
			t = u.ElemType(t, field)
			continue
		}
		scale := u.SizeOf(t)
		if i > 0 {
			scale, t = u.OffsetOf(t, 1), u.ElemType(t, 0)
		}
		width := u.narrowWidth(u.Scalar(f.Type(index)))
		if width == 0 {
			return false
		}
		if !f.IsInt(index, 0) {
			p.steps = append(p.steps, indexStep{p.slots[index] - 1, width, f.Type(index).IsVector(), int64(scale)})
		}
	}
	in.list = since(start, p.steps)
	return true
}

func compileMemory(p *program, in *inst) action {
	f, u, v := p.f, p.unit, in.value
	switch in.op {
	case ir.OpAlloca:
		if !u.HasFixedSize(f.ElemType(v)) {
			return doUnsupported
		}
		in.size = u.SizeOf(f.ElemType(v))
		in.setAlign(cmp.Or(f.Align(v), u.AlignOf(f.ElemType(v))))
		for user := range f.Users(v) {
			if f.Intrinsic(user) == ir.LifetimeStart {
				in.flags |= startsDead
			}
		}
		return doAlloca
	case ir.OpLoad, ir.OpStore, ir.OpCmpXchg, ir.OpAtomicRMW:
		in.shape, in.note = u.shape(f.AccessType(v)), u.annotation(f.Attachments(v))
		in.setAlign(cmp.Or(f.Align(v), u.AlignOf(f.AccessType(v))))
		switch {
		case in.shape.bitPacked || in.note.unknown:
			return doUnsupported
		case in.flags&ir.Volatile != 0 || f.IsAtomic(v) && f.Atomic(v).Ordering != ir.Unordered:
			return doOrdered
		case in.op == ir.OpLoad:
			return doLoad
		}
		return doStore
	case ir.OpFence, ir.OpVAArg:
		return doOrdered
	case ir.OpLandingPad:
		return doLandingPad
	}
	return doUnsupported
}

func (in *inst) setAlign(align uint64) {
	for in.align() < align {
		in.alignLog++
	}
}
