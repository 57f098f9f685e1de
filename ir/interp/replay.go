package interp

import (
	"fmt"

	"github.com/optbench/optbench/ir"
)

// A twin is what stands for one of the original's local objects in a replay.
// The two are paired when the outside is first given a pointer to them.
type twin struct {
	id       objectID
	base     uint64 // the address that corresponds to the start of the original
	exact    bool   // it is a whole local object of the same size
	exposure int32
}

// A replay may take this much longer than the original before it counts as hanging.
const (
	hangFactor = 50
	hangSlack  = 100_000
)

// replay runs the optimised function in the world of a trace.
func (m *machine) replay(t *trace) ending { return m.replayWithin(t, hangFactor*t.effort+hangSlack) }

func (m *machine) replayWithin(t *trace, limit int) ending {
	m.enter(optimised)
	m.resetRun(t, limit)
	m.beginRun(t.input)
	m.madeUp = append(m.madeUp, t.madeUp...)
	for _, frozen := range t.frozen {
		o := m.object(frozen.id)
		o.immutable, o.backing.epoch = true, frozen.epoch
	}
	return m.attempt(m.runRoot)
}

func (m *observer) differ(format string, args ...any) {
	m.stop(ending{kind: endDiffers, reason: fmt.Sprintf(format, args...)})
}

// expect compares an event of the optimised function with the next of the trace.
func (m *observer) expect(got event) {
	t := m.trace
	want := &t.events[m.events]
	values, exposures := cut(t.values, want.values), cut(t.exposures, want.exposures)
	for i, x := range exposures {
		if x.id.class() == classLocal {
			if missing := x.id.index() + 1 - len(m.twins); missing > 0 {
				m.twins = append(m.twins, make([]twin, missing)...)
			}
			if !x.wasEscaped {
				m.twins[x.id.index()] = twin{}
			}
			m.twins[x.id.index()].exposure = want.exposures.start + int32(i)
		}
	}
	m.attempted = got
	if want.kind == eventVolatile && got.kind == eventVolatile && ir.Op(want.detail) == ir.OpCall && ir.Op(got.detail) != ir.OpCall {
		m.giveUp("a volatile memcpy or memset has become loads and stores")
	}
	if (want.kind == eventDeopt || got.kind == eventDeopt) && (want.kind != got.kind || want.detail != got.detail) {
		m.giveUp("only one side deoptimises at a place whose code cannot be read")
	}
	same := got.kind == want.kind && got.detail == want.detail && len(values) == len(m.values)
	for i := 0; same && i < len(values); i++ {
		m.keeping = m.dynamic && m.isKept(m.values[i])
		same = m.refines(values[i], m.values[i])
	}
	if !same {
		m.differ("the original %s, but the optimised function %s",
			m.describeEvent(original, want, values), m.describeEvent(optimised, &got, m.values))
	}
	for i := range exposures {
		m.compareObject(want, &exposures[i])
	}
	m.compareCounts(want)
	if want.kind == eventCall {
		m.compareClaims(want, &got)
	}
	if want.memory&ir.ReadsOther == 0 {
		return
	}
	for _, id := range m.dirty {
		if !t.spares(want, id) {
			m.compareUnexposed(want, id)
		}
	}
	for _, id := range m.altered {
		if want.isExit() && m.variableOf(id).compared {
			m.compareUnexposed(want, id)
		}
	}
}

// compareUnexposed looks at an object that the optimised function has written, unless the original has too.
func (m *observer) compareUnexposed(e *event, id objectID) {
	if o := m.object(id); !o.dead && o.exposure <= e.exposures.start {
		m.compareWritten(e, &exposure{id: id, size: o.high, backing: o.backing}, twin{id: id, base: m.base(id)})
	}
}

// refines reports whether got is one of the values that want may be.
func (m *observer) refines(want, got cell) bool {
	switch {
	case want.poison:
		return true
	case got.poison, got.mark == markUndef && (want.open == 0 || want.mark == markFrozen):
		return false
	case want.mark.isNear():
		return isNear(want, got)
	case want.object.class() == classContents:
		return m.sameContents(m.trace.contents[want.object.index()], got)
	case want.object.class() == classLocal:
		return m.pair(want, got)
	case want.object.movable() && want.open != 0:
		return true
	case want.open != 0 && isOpenNaN(ir.Float, want):
		return got.bits>>32 == 0 && floatClass(ir.Float, []cell{got})&classNaN != 0
	case want.open != 0 && isOpenNaN(ir.Double, want):
		return floatClass(ir.Double, []cell{got})&classNaN != 0
	case (want.bits^got.bits)&^want.open == 0:
		if want.object.class() == classMadeUp && got.object.class() == classMadeUp {
			return want.object == got.object
		}
		return got.object != hollow || want.object == hollow || want.object == 0
	}
	if m.sameValue(want, got) {
		return true
	}
	a, b := m.objectAt(want.bits), m.objectAt(got.bits)
	return want.bits-m.base(a) == got.bits-m.base(b) && m.sameConstant(original, a, optimised, b, 0)
}

// pair reports whether a pointer of the replay can stand for one into a local object of the original.
func (m *observer) pair(want, got cell) bool {
	tw, base := &m.twins[want.object.index()], got.bits-uint64(m.offset(want))
	if tw.id != 0 {
		return tw.base == base
	}
	x, id := &m.trace.exposures[tw.exposure], m.objectAt(got.bits)
	if id == 0 || m.object(id).dead {
		return false
	}
	o := m.object(id)
	tw.id, tw.base, tw.exact = id, base, id.class() == classLocal && base == m.base(id) && o.high == x.size
	switch {
	case x.escaped && o.maker != 0 && !x.temp:
		return false
	case tw.exact:
		o.escaped = o.escaped || x.escaped
		return true
	case x.escaped && !x.immutable && (id.class() != classLocal || o.high < x.size):
		return false
	case x.write || x.escaped && !x.immutable || base%m.wordSize != 0:
		m.giveUp("a callee is given other memory in place of a temporary")
	}
	return true
}

// counterpart returns the pointer of the replay that stands for one into a local object of the original.
func (m *observer) counterpart(c cell) cell {
	i := c.object.index()
	if i >= len(m.twins) || m.twins[i].id == 0 {
		m.giveUp("an object of the original has no counterpart")
	}
	c.bits, c.object = m.twins[i].base+uint64(m.offset(c)), m.twins[i].id
	return c
}

// sweptWords bounds how much of an object is compared where neither function wrote word by word.
const sweptWords = 256

func (m *observer) compareObject(e *event, x *exposure) {
	tw := twin{id: x.id, base: m.base(x.id), exact: true}
	if x.id.class() == classLocal {
		if tw = m.twins[x.id.index()]; tw.id == 0 {
			m.giveUp("an object of the original has no counterpart")
		}
	}
	o := m.object(tw.id)
	if tw.exact && o.exposure > e.exposures.start && x.write && x.size > 0 {
		m.differ("the original %s with two objects where the optimised function has one", m.describeWanted(e))
	}
	if o.dead && x.id.class() == classLocal && (x.read || x.write) {
		m.differ("the original %s while %s is alive, but the optimised function has ended its lifetime", m.describeWanted(e), m.objectName(original, x.id))
	}
	if tw.exact {
		o.exposure = e.exposures.end
		m.compareHeader(e, x, o)
	}
	if !x.read {
		return
	}
	for _, want := range cut(m.trace.words, x.words) {
		m.compareWord(e, x, tw, want)
	}
	if tw.exact {
		m.compareWritten(e, x, tw)
	}
	if x.backing.kind != backedByUndef && (m.object(tw.id).backing != x.backing || !tw.exact) && x.id.class() == classLocal {
		for offset := uint64(0); offset < min(uint64(x.size), sweptWords*m.wordSize); offset += m.wordSize {
			m.compareUnwritten(e, x, tw, tw.base+offset)
		}
	}
}

// compareWritten looks at the words that only the optimised function has written.
func (m *observer) compareWritten(e *event, x *exposure, tw twin) {
	for i := m.object(tw.id).written; i != 0 && x.backing.kind != backedByUndef; i = m.words.list[i].next {
		m.compareUnwritten(e, x, tw, m.words.list[i].address)
	}
}

func (m *observer) compareUnwritten(e *event, x *exposure, tw twin, address uint64) {
	if m.wordAt(m.object(tw.id), address).compared != int32(m.events+1) {
		want := word{address: address - tw.base + m.base(x.id), layout: m.object(tw.id).layout}
		m.back(&want, original, x.backing)
		m.compareWord(e, x, tw, want)
	}
}

func (m *observer) compareWord(e *event, x *exposure, tw twin, want word) {
	offset := int64(want.address - m.base(x.id))
	at := m.wordAt(m.object(tw.id), tw.base+uint64(offset))
	at.compared = int32(m.events + 1)
	got := *at
	m.effort++
	for _, w := range [...]*word{&want, &got} {
		if w.unread != 0 {
			m.consultWorld(w, 0, m.wordSize, leaf{}, nil)
		}
	}
	ignored := want.poison | ^byteMask(0, uint64(max(0, min(int64(m.wordSize), x.size-offset))))
	a := cell{bits: want.bits, open: want.open | bitsOfBytes[ignored]&ones(m.pointerBits()), object: want.object}
	b := cell{bits: got.bits & ones(m.pointerBits()), object: got.object, poison: got.poison&^ignored != 0}
	if a.bits &= ones(m.pointerBits()); a.open != 0 && a.object.class() == classLocal {
		return
	}
	if m.keeping = x.isShared(); !m.refines(a, b) || !nearWords(&want, &got) {
		m.differ("when the original %s, the word at %s holds %s, but in the optimised function it holds %s",
			m.describeWanted(e), m.describePointer(original, x.id, offset), m.describeWord(original, a), m.describeWord(optimised, b))
	}
}

// nearWords compares the floats of a word that are known only roughly.
func nearWords(want, got *word) bool {
	for half, k := range want.marks {
		shift := 32 * half
		if k.isNear() && !isNear(cell{bits: want.bits >> shift, mark: k}, cell{bits: got.bits >> shift}) {
			return false
		}
	}
	return true
}
