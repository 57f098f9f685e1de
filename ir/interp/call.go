package interp

import (
	"github.com/optbench/optbench/ir"
)

type argument struct {
	slot    int32
	shape   *shape
	promise *promise
}

// A callSite is a call, with what is known of the function that it called last.
type callSite struct {
	args    span
	bundled span  // the operands of its bundles that are compared
	callee  int32 // a register
	routine routine
	bound   uint64
	target

	// Of the call that a stub makes.
	onward *callSite
	via    stub
	sig    *ir.Signature

	result *promise
	facts  ir.Facts
	memory ir.Memory
}

// A target is how a callee is run. With none of these, it is unknown.
type target struct {
	builtin  bool // an intrinsic that package ir lists, or a managed operation
	model    model
	partial  partialModel
	known    *knownFunc // of the C or C++ library
	sizeArgs []int      // of allocsize
	hints    bool       // see [machine.hinted]
	body     *ir.Func
	inverse  string // the function that it undoes
	stub     stub
	owned    bool // it is "rt.owned"
	mismatch bool // it is declared with another calling convention
}

// callGoals are to unwind, or for a comparison of bytes to end in each of three ways.
const callGoals = 3

// A model stands in for a function whose meaning is known.
type model func(m *library, result, args []cell)

// A partialModel reports whether it has served the call.
type partialModel func(m *library, result, args []cell) bool

func (m *machine) compileCall(p *program, in *inst) action {
	f, v := p.f, in.value
	args := f.CallArgs(v)
	if m.recording && in.op.IsRuntime() {
		m.learnOperation(p, in)
	}
	switch id := f.Intrinsic(v); {
	case in.op.IsGuard():
		in.goal = m.addGoals(managedGoals)
		return doGuard
	case in.op == ir.OpCallBr:
		return doUnsupported
	case in.op.IsCheck():
		if in.goal = m.addGoals(3); in.width == 0 {
			return doUnsupported
		}
		return doCheck
	case f.IsLifetime(v):
		size := int64(-1)
		if len(args) == 2 {
			size, _ = f.IntValue(args[0])
		}
		in.a, in.size, in.c = m.slot(p, f.LifetimeSlot(v)), uint64(size), int32(ir.LifetimeEnd-id)
		return doLifetime
	}
	start := len(p.args)
	for _, arg := range args {
		p.args = append(p.args, argument{slot: m.slot(p, arg), shape: p.unit.shape(f.Type(arg))})
	}
	site := callSite{args: since(start, p.args), callee: m.slot(p, f.Callee(v))}
	site.bundled = m.compileBundles(p, v)
	if id := p.regs[site.callee].object; id.isSymbol() {
		site.routine = routineOf(p.unit, f, v)
		m.symbols.list[id.index()].calls[m.side]++
	}
	if in.op == ir.OpDynamic {
		site.routine = routine{op: in.op, operator: f.Operator(v)}
	}
	if m.recording && (site.routine.op == ir.OpDynamic || site.routine.op == ir.OpDeopt) {
		m.dynamic, m.hasClasses = true, true
	}
	in.list.start, in.goal = int32(len(p.calls)), m.addGoals(callGoals)
	if in.op > ir.OpUnchecked && in.op.IsRuntime() || site.routine.op != 0 {
		m.addGoals(managedGoals - callGoals)
	}
	in.shape, in.note = p.unit.shape(f.Type(v)), p.unit.annotation(f.Attachments(v))
	p.calls = append(p.calls, site)
	return doCall
}

// droppedBundles are those that an optimiser may remove, or rewrite beyond comparing.
var droppedBundles = wordSet("kcfi ptrauth cfguardtarget gc-live clang.arc.attachedcall")

// compileBundles leaves out a frame state whose code is known, since that may be trimmed.
func (m *machine) compileBundles(p *program, call ir.Value) span {
	f, start := p.f, len(p.args)
	operands := f.Args(call)[len(f.CallArgs(call)):]
	for _, b := range f.CallSignature(call).Bundles {
		own := operands[:b.Len]
		operands = operands[b.Len:]
		if droppedBundles[b.Tag] || b.Tag == "deopt" && b.Len > 0 && f.ObjectOf(own[0]).Global != 0 && m.bytecodeOf(p.reg(own[0])[0]) != nil {
			continue
		}
		for _, v := range own {
			p.args = append(p.args, argument{slot: m.slot(p, v), shape: p.unit.shape(f.Type(v))})
		}
	}
	return since(start, p.args)
}

func (m *machine) call(p *program, in *inst) (unwound bool) {
	return m.callFrom(p, in, &p.calls[in.list.start])
}

func (m *machine) callFrom(p *program, in *inst, site *callSite) (unwound bool) {
	callee := p.regs[site.callee]
	if !callee.defined() || callee.bits == 0 || callee.object.movable() {
		m.stop(ending{kind: endUndefined, reason: "a call goes to no function", culprit: callee.from, repair: choiceFresh})
	}
	if in.note.callees != 0 && m.recording {
		m.checkListed(in.note.callees, callee)
	}
	if site.bound != callee.bits {
		m.bind(p, in, site, callee)
	}
	if site.mismatch {
		m.undefined("a call has the wrong calling convention", callee)
	}
	m.noteCallee(callee.object, site)
	m.passArguments(p, site)
	z := p.regs[in.dst : in.dst+in.cells]
	switch {
	case site.routine.op != 0:
		return m.callRoutine(p, in, site.routine, z)
	case site.stub != 0:
		return m.callStub(p, in, site)
	case site.builtin && in.op.IsRuntime():
		m.runtimeOp(p, in, z)
	case site.builtin:
		m.intrinsic(p, in, site, z)
	case site.model != nil:
		m.mayFail = !site.result.Has(ir.NonNull) && site.result.Dereferenceable == 0
		site.model(&m.library, z, m.args)
	case site.partial != nil && site.partial(&m.library, z, m.args):
	case site.body != nil:
		unwound = m.callBody(p, in, site, z)
	case site.owned:
		return m.callOwned(p, in, site, z)
	case site.memory&ir.AnyWrite == 0 && !site.promises(ir.NoReturn):
		return m.callPure(p, in, site, z)
	default:
		m.checkTailCall(p, in, site)
		unwound = m.callUnknown(p, in, site, z)
	}
	if !unwound {
		m.checkResult(p, in, site.result, z)
	}
	return unwound
}

// checkListed ends a run in which a call goes to none of the functions that its metadata lists.
func (m *machine) checkListed(list ir.MD, callee cell) {
	var listed [1]cell
	for _, entry := range m.unit.MDInfo(list).Operands {
		if m.constant(m.side, m.unit.MDInfo(entry).Value, listed[:], 0) && listed[0].bits == callee.bits {
			return
		}
	}
	m.stop(ending{kind: endUndefined, reason: "a call goes to a function that is not listed", culprit: callee.from, wanted: listed[0].bits})
}

// passArguments gathers the arguments in m.args.
func (m *machine) passArguments(p *program, site *callSite) {
	m.args, m.passing = m.args[:0], true
	inferred := site.known != nil && !m.recording // from what the library is known to do
	for i, arg := range cut(p.args, site.args) {
		start := len(m.args)
		m.args = append(m.args, p.regs[arg.slot:][:len(arg.shape.leaves)]...)
		if arg.promise.restricts && (!inferred || site.model != nil) {
			m.enforce(arg.promise, arg.shape, m.args[start:])
		}
		if site.known != nil && m.recording && site.known.accesses>>i&1 != 0 && len(m.args) > start && arg.shape.leaves[0].scalar.IsPtr() {
			m.promiseBytes(m.args[start], 1)
		}
	}
	m.passing = false
}

func (m *machine) callBody(p *program, in *inst, site *callSite, z []cell) (unwound bool) {
	m.checkTailCall(p, in, site)
	hinted, mayUnwind := m.hinted, !site.promises(ir.NoUnwind)
	if site.hints {
		m.hinted++
	}
	unwound = m.invoke(m.programOf(site.body), m.args)
	m.hinted = hinted
	if unwound && !mayUnwind {
		m.undefined("a call that is marked nounwind unwinds", cell{from: m.exception.pointer.from})
	}
	if !unwound {
		copy(z, m.result)
	}
	return unwound
}

func (m *machine) checkResult(p *program, in *inst, promised *promise, z []cell) {
	if in.flags&ir.FastMath != 0 {
		m.relax(p.f.Type(in.value), in.flags, z)
	}
	if promised.restricts {
		m.enforce(promised, in.shape, z)
	}
	if in.note.promise.restricts {
		m.enforce(&in.note.promise, in.shape, z)
	}
}

// checkTailCall holds a call to its promise not to use the caller's frame.
func (m *machine) checkTailCall(p *program, in *inst, site *callSite) {
	if in.flags&(ir.Tail|ir.MustTail) == 0 || m.depth > 1 {
		return
	}
	for _, arg := range cut(p.args, site.args) {
		if len(arg.shape.leaves) != 1 || !arg.shape.leaves[0].scalar.IsPtr() || arg.promise.Has(ir.ByVal) || arg.promise.Memory == ir.NoMemory {
			continue
		}
		if c := p.regs[arg.slot]; c.defined() && c.object.class() == classLocal && m.object(c.object).onStack && !m.object(c.object).dead {
			m.undefined("a tail call is given a pointer into the caller's frame", cell{})
		}
	}
}

func (site *callSite) promises(facts ir.Facts) bool { return site.facts&facts == facts }
