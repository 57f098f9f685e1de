package interp

import (
	"slices"

	"github.com/optbench/optbench/ir"
)

// callUnknown makes an event of a call, whose outcome the world decides.
func (m *machine) callUnknown(p *program, in *inst, site *callSite, z []cell) (unwound bool) {
	m.describeArguments(p, site)
	mayUnwind, returns := !site.promises(ir.NoUnwind), !site.promises(ir.NoReturn)
	if m.repeatsLastCall(site, z) {
		return false
	}
	facts := site.facts | m.claims.facts // what the function promises, its callees keep
	if m.recording && !returns && m.claims.facts&ir.WillReturn != 0 {
		m.undefined("a function that is marked willreturn calls one that does not", cell{})
	}
	e := m.interact(event{
		kind: eventCall, memory: site.memory, tail: in.flags&(ir.Tail|ir.MustTail) != 0,
		barrier: facts&ir.WillReturn == 0, frees: facts&ir.NoFree == 0 && site.memory&ir.AnyWrite != 0,
		trusted: site.known != nil || m.hinted > 0 || p.f.Intrinsic(in.value) != ir.NotIntrinsic,
		movable: site.promises(ir.NoUnwind|ir.WillReturn) && site.memory&(ir.WritesHidden|ir.WritesOther) == 0,
	})
	if m.aiming && e.unwinds {
		m.reachGoal(in.goal)
	} else if m.aiming && e.unwinding != 0 {
		m.probeUnwinding(in, e.unwinding)
	}
	if m.recording {
		if mayUnwind && (site.known == nil || site.known.unwinds) {
			e.unwinding = choiceID(len(m.trace.choices))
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
	if !m.returnsArgument(p, in, site, z) {
		m.answer(e, in.shape, resultPromise(in, site), z)
	}
	if m.recording && len(site.sizeArgs) > 0 && len(z) == 1 && z[0].object.class() == classMadeUp {
		m.promiseAllocated(p, site, z[0])
	}
	return false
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
		if arg.promise.ignored {
			m.values = append(m.values, make([]cell, len(cells))...)
			continue
		}
		if arg.promise.Has(ir.ByVal) {
			m.references = append(m.references, reference{access: through & arg.promise.Memory, borrowed: true, copied: true})
			size := min(p.unit.SizeOf(arg.promise.Pointee), maxCopiedArgument)
			for offset := uint64(0); offset < size; offset += m.wordSize {
				m.values = append(m.values, m.loadInteger(cells[0], offset, min(m.wordSize, size-offset)))
			}
			continue
		}
		m.values = append(m.values, cells...)
		if len(cells) == 1 && arg.shape.leaves[0].scalar.IsPtr() {
			borrowed := arg.promise.Has(ir.NoCapture) || p.f.Intrinsic(m.at.value) != ir.NotIntrinsic
			m.references = append(m.references, reference{pointer: cells[0], access: through & arg.promise.Memory, borrowed: borrowed, initializes: arg.promise.initializes})
		}
	}
	for _, operand := range cut(p.args, site.bundled) {
		m.values = append(m.values, p.regs[operand.slot:][:len(operand.shape.leaves)]...)
	}
}

func resultPromise(in *inst, site *callSite) *promise {
	if in.note.promise.restricts && !site.result.restricts {
		return &in.note.promise
	}
	return site.result
}

func (m *machine) returnsArgument(p *program, in *inst, site *callSite, z []cell) bool {
	for _, arg := range cut(p.args, site.args) {
		switch {
		case !arg.promise.Has(ir.Returned) || arg.shape.size != in.shape.size:
			continue
		case slices.Equal(arg.shape.leaves, in.shape.leaves):
			copy(z, p.regs[arg.slot:])
		default:
			m.bitcast(arg.shape, in.shape, z, p.regs[arg.slot:])
		}
		return true
	}
	return false
}

// promiseAllocated makes the result of an allocsize function as large as it was asked to be.
func (m *machine) promiseAllocated(p *program, site *callSite, result cell) {
	size, args := uint64(1), cut(p.args, site.args)
	for _, i := range site.sizeArgs {
		size *= min(p.regs[args[i].slot].bits, uint64(m.reach()))
	}
	m.promiseBytes(result, min(size, uint64(m.reach())/2))
}

// repeatsLastCall reports whether a call that only writes through its arguments would do again what the last event did.
func (m *machine) repeatsLastCall(site *callSite, z []cell) bool {
	if site.memory != ir.WritesArgs || !site.promises(ir.NoUnwind|ir.WillReturn) || len(z) > 0 {
		return false
	}
	written := func(ref reference) bool {
		return m.referent(ref.pointer) == nil || m.referent(ref.pointer).written != 0
	}
	same := m.lastCallAt == m.events && slices.EqualFunc(m.values, m.lastCall, func(x, y cell) bool { return x.bits == y.bits && x.defined() && y.defined() })
	if same && !slices.ContainsFunc(m.references, written) {
		return true
	}
	m.lastCall, m.lastCallAt = append(m.lastCall[:0], m.values...), m.events+1
	return false
}
