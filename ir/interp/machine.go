package interp

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/optbench/optbench/ir"
)

// A machine records runs of one function, and replays them on others. Its own
// job is control: instructions, frames and calls. The rest is in the layers that it embeds.
type machine struct {
	library
	provoker
	following
	roots           [2]program
	callers         callers
	acrossFunctions bool // see [workedAcrossFunctions]

	// Of the current run.
	depth      int
	exception  exception
	frameStart int // the first local object of the running function
	hinted     int // calls that are running, and whose attributes an inliner may pass on to the calls within
	forwarded  int // stubs that are running

	lastCall    []cell // see [machine.repeatsLastCall]
	lastCallAt  int
	conversions []conversion
	converted   []cell

	// Scratch space.
	args, result, saved, staged []cell
	blockStarts                 []int32
}

func (m *machine) enter(s side) {
	m.side, m.unit = s, m.symbols.units[s]
	m.recording, m.aiming = s == original, s == optimised && m.thorough
}

func (m *machine) resetRun(t *trace, limit int) {
	m.serial++
	m.current.nth = 0
	m.trace, m.seed, m.limit = t, t.seed, limit
	m.steps, m.effort, m.depth, m.events, m.epoch, m.generations = 0, 0, 0, 0, 0, 0
	m.program, m.at = &m.roots[m.side], &inst{}
	m.words.reset()
	m.ledger.reset()
	m.forwarded = 0
	m.accesses = append(m.accesses[:0], pastAccess{})
	m.locals, m.madeUp, m.stack, m.dirty, m.escaped = m.locals[:0], m.madeUp[:0], m.stack[:0], m.dirty[:0], m.escaped[:0]
	m.saved, m.twins, m.conversions, m.converted = m.saved[:0], m.twins[:0], m.conversions[:0], m.converted[:0]
	m.resuming, m.deoptimised, m.wantedShape, m.improvised.list = 0, false, 0, m.improvised.list[:0]
	m.reliance = reliance{callees: m.callees[:0], variables: m.variables[:0]}
	m.claims = claims{params: m.claims.params[:0], objects: m.claims.objects[:0]}
	m.altered, m.shielded, m.doubts, m.fallible = m.altered[:0], m.shielded[:0], m.doubts[:0], m.fallible[:0]
	m.releases, m.hinted, m.passing, m.allocations = 0, 0, false, 0
	m.hint, m.attempted, m.lastCall = hint{}, event{}, m.lastCall[:0]
	m.roots[m.side].active = 0
	for _, p := range m.programs[m.side] {
		p.active = 0
	}
}

// runRoot runs the function itself, on the trace's arguments.
func (m *machine) runRoot() {
	root, args := &m.roots[m.side], m.trace.arguments
	if !m.recording && m.callers.sources != nil {
		args = m.argumentsFor(root, m.callers.sources)
	}
	unwound := m.invoke(root, args)
	if unwound {
		m.leave(eventUnwind, m.exception.pointer)
	}
	if m.recording {
		m.forgetDeadBytes(root)
	}
	if m.callers.resultUnused {
		m.result = m.result[:0]
	} else if kept := m.callers.resultKept; kept > 0 && m.recording {
		m.result = m.result[kept-1 : kept]
	}
	m.leave(eventReturn, m.result...)
}

const maxDepth = 200

// invoke runs p. It leaves the result in m.result, or the exception in m.exception.
func (m *machine) invoke(p *program, args []cell) (unwound bool) {
	if m.depth++; m.depth > maxDepth {
		m.stop(ending{kind: endExhausted, reason: "it recurses too deeply"})
	}
	caller, at, stack, saved := m.program, m.at, len(m.stack), len(m.saved)
	if p.active++; p.active > 1 {
		m.spend(len(p.regs) / 8)
		m.saved = append(m.saved, p.regs...)
	}
	frameStart, shields := m.frameStart, len(m.shielded)
	m.program, m.frameStart = p, len(m.locals)
	m.receive(p, args)
	if unwound = m.execute(p); unwound && p.f.Attrs().Has(ir.NoUnwind) {
		m.undefined("a nounwind function unwinds", cell{from: m.exception.pointer.from})
	}
	m.popStack(stack)
	m.lowerShields(shields)
	if p.active--; p.active > 0 {
		copy(p.regs, m.saved[saved:])
		m.saved = m.saved[:saved]
	}
	m.program, m.at, m.frameStart = caller, at, frameStart
	m.depth--
	return unwound
}

func (m *machine) receive(p *program, args []cell) {
	f, isRoot := p.f, m.depth == 1
	if isRoot {
		m.beginClaims(f)
	}
	for i := range f.NumParams() {
		param, promised := p.reg(f.Param(i)), p.unit.promise(0, f.Signature().Param(i))
		args = args[copy(param, args):]
		m.admit(p, i, promised, isRoot)
	}
	if m.steers() {
		m.reachGoal(p.blockGoals.start)
	}
	for i := 0; i < len(p.undefs) && !m.recording; i++ {
		u := p.undefs[i]
		p.regs[u.slot] = m.undefCell(u.width, uint64(i))
	}
}

// admit applies the attributes of a parameter to its argument.
func (m *machine) admit(p *program, index int, promised *promise, isRoot bool) {
	t, param := p.f.Type(p.f.Param(index)), p.reg(p.f.Param(index))
	if t.Bits() > 64 && slices.ContainsFunc(param, func(c cell) bool { return c.poison }) {
		fill(param, cell{poison: true}) // a scalar is poison as a whole
	}
	for i := 0; isRoot && !m.recording && i < len(param); i++ {
		if param[i].open != 0 {
			param[i] = m.undefCell(uint8(bits.Len64(param[i].open)), uint64(index))
		}
	}
	if promised.restricts {
		m.enforce(promised, p.unit.shape(t), param)
	}
	// A call may pass poison for a result that is never written.
	if promised.Has(ir.StructRet) && m.recording && p.unit.HasFixedSize(promised.Pointee) && (isRoot || m.referent(param[0]) != nil) {
		m.promiseBytes(param[0], p.unit.SizeOf(promised.Pointee))
	}
	if promised.Has(ir.ByVal) {
		size := cell{bits: p.unit.SizeOf(promised.Pointee)}
		private := m.newLocal(size.bits, max(promised.Align, p.unit.AlignOf(promised.Pointee)), backedByUndef)
		m.stack = append(m.stack, private.object)
		restrict := m.claims.restrict
		m.claims.restrict = false // the caller makes the copy
		m.copyMemory(private, param[0], size, 1, 1, true, noAnnotation)
		m.claims.restrict = restrict
		m.object(private.object).byValue = true
		param[0] = private
	}
	switch {
	case isRoot:
		m.markArgument(promised, param, t.IsPtr())
	case m.recording && t.IsPtr() && promised.Has(ir.NoAlias) && !m.symbols.oneModule():
		m.shield(&param[0], promised.Memory&ir.AnyWrite == 0)
	}
}

func (m *machine) execute(p *program) (unwound bool) {
	r := p.regs
	for pc := int32(0); ; {
		in := &p.code[pc]
		pc++
		m.at = in
		m.steps++
		switch in.action {
		case doBinary:
			if in.goal != 0 && m.steers() {
				m.probeBinary(p, in)
			}
			r[in.dst] = m.binary(in.op, in.flags, in.width, r[in.a], r[in.b])
		case doCompare:
			if m.steers() {
				m.noteComparison(comparison{in, p, in.pred, in.width, r[in.a], r[in.b]})
			}
			r[in.dst] = m.compare(in.pred, in.flags, in.width, r[in.a], r[in.b])
			if m.dynamic && m.recording && m.identityIsOpen(r[in.a], r[in.b]) {
				r[in.dst].open = 1
			}
		case doCast:
			if in.goal != 0 && m.steers() {
				m.probeOperand(p, in, r[in.a])
			}
			r[in.dst] = m.intCast(in.op, in.flags, in.width, in.to, r[in.a])
		case doSelect:
			if in.goal != 0 && m.steers() {
				m.noteSelect(p, in)
			}
			r[in.dst] = pick(r[in.a], r[in.b], r[in.c], in.to)
		case doGEP:
			r[in.dst] = m.elementPointer(in.flags, r[in.a], cut(p.steps, in.list), r, 0)
		case doLanes:
			m.evaluate(p, in)
		case doMove:
			copy(r[in.dst:in.dst+in.cells], r[in.a:])
		case doInsert:
			copy(r[in.dst:in.dst+in.cells], r[in.a:])
			copy(r[in.dst+in.c:][:in.size], r[in.b:])
		case doAlloca:
			r[in.dst] = m.alloca(in, r)
		case doLoad:
			if in.goal != 0 && m.steers() {
				m.probeAccess(in, r[in.a])
			}
			m.load(m.addressIn(p, in.a), in.shape, in.align(), in.note, r[in.dst:in.dst+in.cells])
		case doStore:
			if in.goal != 0 && m.steers() {
				m.probeAccess(in, r[in.b])
			}
			m.store(m.addressIn(p, in.b), in.shape, in.align(), in.note.class, r[in.a:])
		case doOrdered:
			m.ordered(p, in)
		case doLifetime:
			m.steps--
			m.setLifetime(r[in.a], int64(in.size), in.c != 0)
		case doCheck:
			m.check(p, in)
		case doGuard:
			if !m.passes(p, in) || !m.recording && m.isProvoked(p, in) {
				return m.deoptimise(stateOf(p, in.value))
			}
		case doCall:
			raised := m.call(p, in)
			switch {
			case in.op == ir.OpInvoke && !raised:
				pc = m.jump(p, in.edges)
			case in.op == ir.OpInvoke && m.catches(p, &p.code[p.edges[in.edges+1].target]):
				pc = m.jump(p, in.edges+1)
			case raised:
				return true
			}
		case doLandingPad:
			m.land(p, in)
		case doJump:
			pc = m.jump(p, in.edges)
		case doBranch:
			if r[in.a].mark == markUndef {
				m.undefined("control depends on undef", r[in.a])
			}
			succ := int32(m.definite(r[in.a]) ^ 1)
			if m.steers() {
				m.noteBranch(in, r[in.a], succ)
			}
			pc = m.jump(p, in.edges+succ)
		case doSwitch:
			pc = m.jump(p, in.edges+m.switchTarget(p, in))
		case doIndirect:
			pc = m.jump(p, in.edges+m.indirectTarget(p, in))
		case doReturn:
			m.giveResult(p, in)
			return false
		case doResume:
			m.exception.pointer = r[in.a]
			return true
		case doUnreachable:
			m.stop(ending{kind: endUndefined, reason: "it reaches unreachable", repair: lastComparison})
		default:
			m.giveUp(unsupported(p, in))
		}
	}
}

// addressIn returns the pointer of an access. Where null is valid, the first page is an object like any other.
func (m *machine) addressIn(p *program, slot int32) cell {
	c := p.regs[slot]
	if c.bits < firstPage && c.plain() && p.f.Attrs().Has(ir.NullIsValid) {
		return advance(m.builtin(zeroPage), c.bits)
	}
	return c
}

func unsupported(p *program, in *inst) string {
	if in.op.IsCall() {
		return "a " + in.op.String() + " has operands that are not supported"
	}
	t := p.f.Type(in.value)
	if t == ir.Void && p.f.NumArgs(in.value) > 0 {
		t = p.f.Type(p.f.Arg(in.value, 0))
	}
	return "this " + in.op.String() + " " + p.unit.TypeString(t) + " is not supported"
}

// jump takes an edge, and returns where to go on.
func (m *machine) jump(p *program, index int32) int32 {
	e := &p.edges[index]
	m.steps += int(e.phis)
	m.spend(0)
	if m.steers() {
		m.reachGoal(e.goal)
	}
	if moves := cut(p.moves, e.moves); len(moves) > 0 {
		staged := m.staged[:0]
		for _, mv := range moves {
			staged = append(staged, p.regs[mv.from:mv.from+mv.cells]...)
		}
		m.staged = staged
		for _, mv := range moves {
			staged = staged[copy(p.regs[mv.to:mv.to+mv.cells], staged):]
			if mv.relaxed != 0 {
				m.relax(p.f.Type(mv.relaxed), p.f.Flags(mv.relaxed), p.reg(mv.relaxed))
			}
		}
	}
	return e.target
}

func (m *machine) switchTarget(p *program, in *inst) (succ int32) {
	cases := cut(p.cases, in.list)
	i, found := slices.BinarySearchFunc(cases, m.definite(p.regs[in.a]), func(c switchCase, x uint64) int { return cmp.Compare(c.value, x) })
	if found {
		succ = cases[i].succ
	}
	if m.steers() {
		m.noteSwitch(p, in, succ)
	}
	return succ
}

// indirectTarget serves indirectbr, and a switch on a wide integer.
func (m *machine) indirectTarget(p *program, in *inst) int32 {
	f := p.f
	args := f.Args(in.value)
	m.spend(len(args))
	if in.op == ir.OpSwitch {
		return int32(1 + slices.IndexFunc(args[1:], func(c ir.Value) bool {
			return slices.EqualFunc(p.reg(args[0]), p.reg(c), func(x, y cell) bool { return m.definite(x) == y.bits })
		}))
	}
	if target := f.LabelBlock(m.labels[m.definite(p.regs[in.a])]); target != 0 {
		if i := slices.IndexFunc(f.Succs(f.BlockOf(in.value)), func(e ir.Edge) bool { return e.Block == target }); i >= 0 {
			return int32(i)
		}
	}
	m.undefined("an indirectbr goes to none of its blocks", p.regs[in.a])
	return 0
}

func (m *machine) giveResult(p *program, in *inst) {
	m.result = m.result[:0]
	if in.a != noSlot {
		m.result = append(m.result, p.regs[in.a:][:len(in.shape.leaves)]...)
	}
	if promised := p.unit.promise(0, p.f.Signature().Result); promised.restricts {
		m.enforce(promised, in.shape, m.result)
	}
	if m.depth == 1 && len(m.result) == 1 {
		m.checkReturned(p, m.result[0])
	}
	if p.f.Attrs().Has(ir.NoReturn) {
		m.undefined("a noreturn function returns", cell{})
	}
}
