package interp

import (
	"strings"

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
	body     *ir.Func
	inverse  string // the function that it undoes
	stub     stub
	owned    bool // it is "rt.owned"
	mismatch bool // it is declared with another calling convention
}

// A model stands in for a function whose meaning is known.
type model func(m *library, result, args []cell)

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
		count := &m.symbols.list[id.index()].count[m.side]
		if count.calls++; f.IsUsed(v) {
			count.used++
		}
	}
	if in.op == ir.OpDynamic {
		site.routine = routine{op: in.op, operator: f.Operator(v)}
	}
	if m.recording && (site.routine.op == ir.OpDynamic || site.routine.op == ir.OpDeopt) {
		m.dynamic, m.hasClasses = true, true
	}
	in.list.start, in.goal = int32(len(p.calls)), m.addGoals(1)
	if in.op > ir.OpUnchecked && in.op.IsRuntime() || site.routine.op != 0 {
		m.addGoals(managedGoals - 1)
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

// bind looks a callee up. It is done as the call runs, so that an indirect call
// behaves as the direct one that an optimiser may make of it.
func (m *machine) bind(p *program, in *inst, site *callSite, callee cell) {
	f, u := p.f, p.unit
	sig, declared := site.signature(p, in), u.Signature(0)
	site.bound, site.target = callee.bits, target{builtin: in.op.IsRuntime() || hasModel(f.Intrinsic(in.value))}
	var info *ir.GlobalInfo
	if callee.object.isSymbol() {
		site.stub = stubOf(m.symbols.info(m.side, callee.object))
		if s, g := m.symbols.resolve(m.side, callee.object); s == m.side && u.GlobalInfo(g).ValueType == sig.Type {
			info = u.GlobalInfo(g)
			declared = u.Signature(info.Sig)
			site.mismatch, site.owned = sig.CallConv != declared.CallConv, u.isOwned(info)
			if !info.IsInterposable() && !u.TypeInfo(sig.Type).Variadic {
				site.body = m.bodyOf(g, info)
			}
		}
		if site.body == nil {
			m.symbols.list[callee.object.index()].unfollowed = true
		}
	}
	whole := u.promise(sig.Func, declared.Func)
	site.facts, site.memory, site.result = whole.Facts, whole.Memory, u.promise(sig.Result, declared.Result)
	if len(sig.Bundles) > 0 {
		site.memory = ir.AnyMemory
	}
	if v := f.Callee(in.value); f.Op(v) == ir.OpConst {
		site.learnAssembly(u.ConstInfo(f.ConstOf(v)))
	}
	if id := f.Intrinsic(in.value); id == ir.VAStart || id == ir.VACopy {
		site.facts, site.memory = site.facts|ir.NoUnwind|ir.WillReturn, ir.ReadsArgs|ir.WritesArgs
	}
	for i := range cut(p.args, site.args) {
		p.args[int(site.args.start)+i].promise = u.promise(sig.Param(i), declared.Param(i))
	}
	if info != nil && site.memory == ir.NoMemory && !site.builtin {
		site.inverse = u.inverseOf(info)
	}
	switch {
	case info == nil || site.builtin:
	case info.IsDeclaration():
		site.model = u.modelOf(info, site.facts)
	case m.recording && site.body == nil && !m.symbols.oneModule():
		m.trustInferences(p, site, callee.object)
	}
}

func (site *callSite) learnAssembly(callee *ir.ConstInfo) {
	if callee.Kind != ir.ConstAsm {
		return
	}
	keywords, _, _ := strings.Cut(callee.Data, `"`)
	if strings.Contains(keywords, "sideeffect") {
		site.memory |= ir.WritesHidden
	}
	if !strings.Contains(keywords, "unwind") {
		site.facts |= ir.NoUnwind
	}
}

// trustInferences makes the world keep what the optimiser has found out about a
// function that it could see. The function's own check tests what it returns.
func (m *machine) trustInferences(p *program, site *callSite, callee objectID) {
	s, g := m.symbols.resolve(optimised, callee)
	u := m.symbols.units[s]
	info := u.GlobalInfo(g)
	if s != optimised || info.Kind != ir.GlobalFunc || !sameTypes(p.unit, u, m.symbols.info(original, callee).ValueType, info.ValueType) {
		return
	}
	inferred := u.Signature(info.Sig)
	whole := u.promise(0, inferred.Func)
	site.facts, site.memory = site.facts|whole.Facts, site.memory&whole.Memory
	site.result = site.result.and(u.promise(0, inferred.Result))
	for i := range cut(p.args, site.args) {
		arg := &p.args[int(site.args.start)+i]
		arg.promise = arg.promise.and(u.promise(0, inferred.Param(i)))
	}
}

func hasModel(id ir.Intrinsic) bool {
	return id != ir.NotIntrinsic && id != ir.VAStart && id != ir.VACopy
}

// bodyOf always follows recursion, which an optimiser may have made a loop of.
func (m *machine) bodyOf(g ir.Global, info *ir.GlobalInfo) *ir.Func {
	switch root := m.roots[m.side].f; {
	case g == root.Global:
		return root
	case m.followCalls:
		return info.Body
	}
	return nil
}

func (m *machine) programOf(f *ir.Func) *program {
	if root := &m.roots[m.side]; f == root.f {
		return root
	}
	p := m.followed[m.side][f.Global]
	if p == nil {
		p = new(program)
		m.compile(p, f)
		m.followed[m.side][f.Global] = p
	}
	return p
}

func (m *machine) call(p *program, in *inst) (unwound bool) {
	return m.callFrom(p, in, &p.calls[in.list.start])
}

func (m *machine) callFrom(p *program, in *inst, site *callSite) (unwound bool) {
	callee := p.regs[site.callee]
	if !callee.defined() || callee.bits == 0 || callee.object.movable() {
		m.stop(ending{kind: endUndefined, reason: "a call goes to no function", culprit: callee.from, repair: choiceFresh})
	}
	if site.bound != callee.bits {
		m.bind(p, in, site, callee)
	}
	if site.mismatch {
		m.undefined("a call has the wrong calling convention", callee)
	}
	m.noteCallee(callee.object)
	m.args = m.args[:0]
	for _, arg := range cut(p.args, site.args) {
		start := len(m.args)
		m.args = append(m.args, p.regs[arg.slot:][:len(arg.shape.leaves)]...)
		if arg.promise.restricts {
			m.enforce(arg.promise, arg.shape, m.args[start:])
		}
	}
	z, promised := p.regs[in.dst:in.dst+in.cells], site.result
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
		site.model(&m.library, z, m.args)
	case site.body != nil:
		m.checkTailCall(p, in, site)
		if m.invoke(m.programOf(site.body), m.args) {
			return true
		}
		copy(z, m.result)
	case site.owned:
		return m.callOwned(p, in, site, z)
	case site.memory&ir.AnyWrite == 0 && !site.promises(ir.NoReturn):
		return m.callPure(p, in, site, z)
	default:
		m.checkTailCall(p, in, site)
		if m.callUnknown(p, in, site, z) {
			return true
		}
	}
	m.checkResult(in, promised, z)
	return false
}

func (m *machine) checkResult(in *inst, promised *promise, z []cell) {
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

// maxCopiedArgument bounds how much of a byval argument is compared, in bytes.
const maxCopiedArgument = 512

// describeArguments fills in the values and references of a call's event.
func (m *machine) describeArguments(p *program, site *callSite) {
	m.values, m.references = append(m.values[:0], p.regs[site.callee]), m.references[:0]
	var through ir.Memory
	if site.memory&ir.ReadsArgs != 0 {
		through |= ir.AnyRead
	}
	if site.memory&ir.WritesArgs != 0 {
		through |= ir.AnyWrite
	}
	args := m.args
	for _, arg := range cut(p.args, site.args) {
		cells := args[:len(arg.shape.leaves)]
		args = args[len(cells):]
		if arg.promise.Has(ir.ByVal) {
			size := min(p.unit.SizeOf(arg.promise.Pointee), maxCopiedArgument)
			for offset := uint64(0); offset < size; offset += m.wordSize {
				m.values = append(m.values, m.loadInteger(cells[0], offset, min(m.wordSize, size-offset)))
			}
			continue
		}
		m.values = append(m.values, cells...)
		if len(cells) == 1 && arg.shape.leaves[0].scalar.IsPtr() {
			borrowed := arg.promise.Has(ir.NoCapture) || p.f.Intrinsic(m.at.value) != ir.NotIntrinsic
			m.references = append(m.references, reference{cells[0], through & arg.promise.Memory, borrowed, arg.promise.initializes})
		}
	}
	for _, operand := range cut(p.args, site.bundled) {
		m.values = append(m.values, p.regs[operand.slot:][:len(operand.shape.leaves)]...)
	}
}

// callUnknown makes an event of a call, whose outcome the world decides.
func (m *machine) callUnknown(p *program, in *inst, site *callSite, z []cell) (unwound bool) {
	m.describeArguments(p, site)
	mayUnwind, returns := !site.promises(ir.NoUnwind), !site.promises(ir.NoReturn)
	e := m.interact(event{kind: eventCall, memory: site.memory, barrier: !site.promises(ir.WillReturn), tail: in.flags&(ir.Tail|ir.MustTail) != 0})
	if m.recording {
		if mayUnwind {
			e.unwinds = m.chooseUnwinding(in, !returns || in.op == ir.OpInvoke || site.memory&ir.ReadsOther == 0)
		}
		if e.unwinds {
			m.chooseException(p, in, &e.exception)
		} else if !returns {
			m.stop(ending{})
		}
	}
	switch {
	case e.unwinds && !mayUnwind:
		m.undefined("a call that is marked nounwind unwinds", cell{})
	case e.unwinds:
		m.exception = e.exception
		return true
	case !returns:
		m.undefined("a call that is marked noreturn returns", cell{})
	}
	if !m.returnsArgument(p, site, z) {
		m.answer(e, in.shape, resultPromise(in, site), z)
	}
	return false
}

func resultPromise(in *inst, site *callSite) *promise {
	if in.note.promise.restricts && !site.result.restricts {
		return &in.note.promise
	}
	return site.result
}

func (m *machine) returnsArgument(p *program, site *callSite, z []cell) bool {
	for _, arg := range cut(p.args, site.args) {
		if arg.promise.Has(ir.Returned) && len(arg.shape.leaves) == len(z) {
			copy(z, p.regs[arg.slot:])
			return true
		}
	}
	return false
}

// answer gives the result of an event.
func (m *machine) answer(e *event, s *shape, p *promise, z []cell) {
	t := m.trace
	if m.recording {
		start := len(t.values)
		for _, l := range s.leaves {
			t.values = append(t.values, m.choose(l, p, origin{inResult, 0, uint32(m.events)}))
		}
		e.result = since(start, t.values)
	}
	if copy(z, cut(t.values, e.result)) != len(z) {
		m.giveUp("a call has another type of result")
	}
}

func (site *callSite) promises(facts ir.Facts) bool { return site.facts&facts == facts }
