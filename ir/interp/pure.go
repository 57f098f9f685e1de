package interp

import "github.com/optbench/optbench/ir"

// pureEpoch sets the outcomes of pure calls apart from memory, in a trace's world.
const pureEpoch = ^uint32(0)

// callPure answers a call that writes nothing. Such calls may be merged, moved and
// dropped, so they are no events: the outcome follows from the arguments, and from
// the start of what the callee may read through them.
func (m *machine) callPure(p *program, in *inst, site *callSite, z []cell) (unwound bool) {
	m.describeArguments(p, site)
	key := m.pureKey()
	mayUnwind := !site.promises(ir.NoUnwind) && (site.memory != ir.NoMemory || in.op == ir.OpInvoke || !m.thorough)
	if mayUnwind && m.pureUnwinds(p, in, key) {
		return true
	}
	if m.returnsArgument(p, in, site, z) {
		return false
	}
	if site.inverse != "" && m.undoConversion(site.inverse, key, z) {
		return false
	}
	known := true
	for i, l := range in.shape.leaves {
		w, added := m.outcome(key + uint64(i))
		if added {
			c := m.choose(l, resultPromise(in, site), origin{inPureResult, p.regs[site.callee].bits, 0})
			w.bits, w.object, w.from[0] = c.bits, c.object, c.from
		}
		if z[i] = (cell{bits: w.bits, object: w.object, from: w.from[0]}); w.generation != pureEpoch {
			z[i].bits, known = scramble(key, uint64(i))&ones(l.width), false
		}
	}
	if site.memory == ir.NoMemory && site.args.end-site.args.start == 1 {
		m.noteConversion(p.regs[site.callee], z)
	}
	if known {
		m.checkResult(p, in, site.result, z)
	}
	return false
}

// outcome returns a blank word to a replay that makes a call that the original did not.
func (m *machine) outcome(key uint64) (w *word, added bool) {
	world := &m.trace.world
	if !m.recording {
		return &world.list[world.find(key, pureEpoch)], false
	}
	i, added := world.get(key, pureEpoch)
	return &world.list[i], added
}

func (m *machine) pureUnwinds(p *program, in *inst, key uint64) bool {
	w, added := m.outcome(key - 1)
	if added && m.chooseUnwinding(in, true) {
		m.chooseException(p, in, &m.exception)
		w.object, w.bits = m.exception.pointer.object, m.exception.kind
	}
	if w.object != 0 {
		m.exception = exception{m.pointerTo(w.object), w.bits}
	}
	return w.object != 0
}

func (m *machine) pureKey() (key uint64) {
	for _, c := range m.values {
		key = scramble(key, m.fingerprint(c))
	}
	for _, ref := range m.references {
		id := ref.pointer.object
		if m.dynamic && m.valueClass(ref.pointer) != 0 {
			continue
		}
		if ref.access&ir.AnyRead == 0 || id == 0 || id == hollow || id.class() == classMadeUp && m.object(id).dead {
			continue
		}
		o, start := m.object(id), ref.pointer.bits&(m.wordSize-1)
		if offset := m.offset(ref.pointer); offset < o.low || offset >= o.high {
			continue
		}
		o.touch()
		c := m.take(m.wordAt(o, ref.pointer.bits-start), 0, m.wordSize, integerLeaf(m.wordSize), noPromise)
		if id.class() != classMadeUp { // the rest of the word may be padding
			c = m.part(c, start, 1, m.wordSize)
		}
		key = scramble(key, m.fingerprint(c))
	}
	return key
}

// maxMovable is more than the movable objects of any run. An address is told
// from a number by its form, since the two functions have different objects.
const maxMovable = 1 << 20

// fingerprint returns what both functions will agree on about a value.
func (m *observer) fingerprint(c cell) uint64 {
	if m.recording && !c.defined() {
		m.stop(ending{kind: endUnknown, reason: "a pure function is given an unspecified value", culprit: c.from})
	}
	if m.dynamic {
		if class := m.valueClass(c); class != 0 {
			return m.valueFingerprint(c, class)
		}
	}
	id := objectID(c.bits >> m.shift)
	if id.movable() && id.index() < maxMovable || m.objectAt(c.bits).isSymbol() && m.symbols.info(m.side, id).HasKnownContents() {
		return 1
	}
	return c.bits
}
