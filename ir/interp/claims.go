package interp

import (
	"slices"

	"github.com/optbench/optbench/ir"
)

// Claims are what the attributes of the function under test say of all that it does.
// An optimised function that breaks them is wrong.
type claims struct {
	memory   ir.Memory
	facts    ir.Facts
	params   []*promise
	objects  []objectID // that the arguments point into
	restrict bool       // they rule something out
}

// maxMarkedParams is how many parameters have a mark of their own.
const maxMarkedParams = 255 - int(markParam)

// beginClaims takes the claims of f, before its arguments are marked.
func (m *heap) beginClaims(f *ir.Func) {
	c := &m.claims
	c.memory, c.facts = m.unit.promise(0, f.Signature().Func).Memory, f.Attrs().Facts
	c.restrict = c.memory|ir.ReadsHidden|ir.WritesHidden != ir.AnyMemory
}

// markArgument makes a pointer known as based on the next parameter.
func (m *heap) markArgument(p *promise, cells []cell, isPointer bool) {
	c := &m.claims
	if isPointer && len(c.params) < maxMarkedParams {
		cells[0].mark = markParam + mark(len(c.params))
		c.restrict = c.restrict || p.Memory != ir.AnyMemory || p.unkept
	}
	for _, part := range cells {
		if part.object != 0 {
			c.objects = append(c.objects, part.object)
		}
	}
	c.params = append(c.params, p)
}

// of returns the promise of the parameter that a pointer is based on.
func (c *claims) of(pointer cell) *promise {
	if i := int(pointer.mark) - int(markParam); 0 <= i && i < len(c.params) {
		return c.params[i]
	}
	return noPromise
}

// allowed returns the accesses that the function may make through a pointer, as [ir.AnyRead] and [ir.AnyWrite].
func (m *heap) allowed(o *object, pointer cell) ir.Memory {
	c := &m.claims
	if o.immutable { // optimisers do not count reading a constant
		return ir.AnyMemory
	}
	kinds := ir.ReadsOther | ir.WritesOther
	isCallersCopy := o.byValue && m.recording && pointer.mark >= markParam
	switch {
	case pointer.object.movable() && !isCallersCopy:
		return c.of(pointer).Memory
	case pointer.mark >= markParam:
		kinds = ir.ReadsArgs | ir.WritesArgs
	case slices.Contains(c.objects, pointer.object): // it may have lost its mark as an integer
		kinds = ir.AnyMemory
	}
	return directions(c.memory&kinds) & c.of(pointer).Memory
}

// directions keeps of some accesses only whether they read, and whether they write.
func directions(accesses ir.Memory) (d ir.Memory) {
	if accesses&ir.AnyRead != 0 {
		d |= ir.AnyRead
	}
	if accesses&ir.AnyWrite != 0 {
		d |= ir.AnyWrite
	}
	return d
}

// breakClaim lets an original go on, since front ends do mark functions that fill a cache as pure.
// Such a run is undefined, so it can show that the two functions agree, but not that they differ.
func (m *heap) breakClaim(reason string) {
	if m.recording {
		m.trace.brokeClaim = true
	} else if !m.trace.brokeClaim {
		m.undefined(reason, cell{})
	}
}

func (m *heap) checkClaimedAccess(o *object, pointer cell, write bool) {
	switch allowed := m.allowed(o, pointer); {
	case write && allowed&ir.AnyWrite == 0:
		m.breakClaim("memory is written against the function's attributes")
	case !write && allowed&ir.AnyRead == 0 && !pointer.object.movable():
		m.breakClaim("memory is read against the function's attributes")
	}
}

// checkNotKept ends a run that stores, where others can find it, a pointer that it promised not to capture.
func (m *heap) checkNotKept(value, to cell) {
	if !to.object.movable() && value.object != 0 && !value.object.movable() && m.claims.of(value).unkept {
		m.breakClaim("a pointer is captured against its attributes")
	}
}

// obeyClaims limits what a callee of the original does to what that has promised.
func (m *observer) obeyClaims(e *event) {
	for i := range m.references {
		ref := &m.references[i]
		if o := m.referent(ref.pointer); o != nil {
			ref.access &= m.allowed(o, ref.pointer)
			ref.borrowed = ref.borrowed || m.claims.of(ref.pointer).Has(ir.NoCapture)
		}
	}
	e.effects = e.memory & (m.claims.memory | ir.ReadsArgs | ir.WritesArgs)
}

// referent returns the object that a pointer leads to, or nil.
func (m *heap) referent(pointer cell) *object {
	if !pointer.defined() || pointer.object == 0 || pointer.object == hollow {
		return nil
	}
	return m.object(pointer.object)
}

// compareClaims holds what the optimised function says of a callee, and of itself, to what the original's callee may do.
func (m *observer) compareClaims(want, got *event) {
	const outside = ir.AnyMemory &^ (ir.ReadsArgs | ir.WritesArgs)
	wanted := cut(m.trace.references, want.references)
	if want.trusted || m.trace.brokeClaim || len(wanted) != len(m.references) {
		return
	}
	claim := func(what string) {
		m.differ("the original %s, and the optimised function claims without grounds that %s", m.describeWanted(want), what)
	}
	switch unclaimed := want.effects & outside &^ (got.memory & m.claims.memory); {
	case unclaimed&ir.AnyWrite != 0:
		claim("the call writes less")
	case unclaimed != 0:
		claim("the call reads less")
	case want.barrier && !got.barrier:
		claim("the call returns")
	case want.frees && !got.frees && want.effects&ir.WritesOther != 0:
		claim("the call frees nothing")
	}
	for i, ref := range m.references {
		if ref.copied && wanted[i].access&^ref.access&ir.AnyWrite != 0 {
			claim("the callee does not write its copy of an argument")
		}
		o := m.referent(ref.pointer)
		if o == nil || o.immutable || o.dead || !wanted[i].pointer.defined() {
			continue
		}
		switch unclaimed := wanted[i].access &^ (ref.access & m.allowed(o, ref.pointer)); {
		case unclaimed&ir.AnyWrite != 0:
			claim("it does not write through " + m.describeWord(optimised, ref.pointer))
		case unclaimed != 0:
			claim("it does not read through " + m.describeWord(optimised, ref.pointer))
		case !wanted[i].borrowed && (ref.borrowed || m.claims.of(ref.pointer).unkept && !ref.pointer.object.movable()):
			claim("it does not keep " + m.describeWord(optimised, ref.pointer))
		}
	}
}

// A doubt is a claim of the optimised function that another input might break.
type doubt struct {
	choice choiceID
	kind   overrideKind
	value  uint64
}

// doubtAlignment asks for a made-up object that is no more aligned than the original needs.
func (m *heap) doubtAlignment(o *object, pointer cell, align uint64) {
	if m.aiming && align > max(o.claimedAlign, 1) && o.madeBy != 0 && pointer.object.class() == classMadeUp {
		m.doubts = append(m.doubts, doubt{o.madeBy, choiceMisaligned, max(o.claimedAlign, 1)})
		o.claimedAlign = align
	}
}

// checkReturned holds the result of the function under test to the attributes of its parameters.
func (m *machine) checkReturned(p *program, result cell) {
	if m.claims.of(result).unreturned && result.defined() && result.object != 0 && !result.object.movable() {
		m.breakClaim("a pointer is returned against its attributes")
	}
	for i, promised := range m.claims.params {
		param := p.reg(p.f.Param(i))
		if promised.Has(ir.Returned) && len(param) == 1 && param[0].defined() && result.defined() && param[0].bits != result.bits {
			m.breakClaim("the result is not the argument that is marked returned")
		}
	}
}

// forgetDeadBytes makes poison of what the caller does not look at after a return.
func (m *machine) forgetDeadBytes(p *program) {
	for i, promised := range m.claims.params {
		if pointer := p.reg(p.f.Param(i)); promised.deadBytes > 0 && m.referent(pointer[0]) != nil {
			m.setMemory(pointer[0], cell{poison: true}, cell{bits: promised.deadBytes}, 1, noAnnotation)
		}
	}
}
