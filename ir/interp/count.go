package interp

import (
	"cmp"
	"slices"

	"github.com/optbench/optbench/ir"
)

// An object's reference count is in two parts: what the function has done to it,
// and the references of others. The world makes those up, anew after each callee
// that could have changed them. So counts are kept apart from memory.

// A count is what the function has done to the references of one object.
type count struct {
	id      objectID
	held    int32 // retains that it has yet to release
	dropped int32 // releases of references that were there before
}

// holds reports whether the function has a reference of its own. It starts with one to what it allocates.
func (c count) holds() bool { return c.held > 0 || c.id.class() == classLocal && c.dropped == 0 }

func (c count) change() int32 { return c.held - c.dropped }

// A ledger is the counts of one run.
type ledger struct {
	counts     []count // in order of id
	dependents []dependent
	expired    []objectID // whose base has gone
	freedOwn   bool       // one of the function's own objects has gone
}

// A dependent is the object of a value that is good only while its base lives.
type dependent struct{ value, base objectID }

func (l *ledger) reset() {
	*l = ledger{counts: l.counts[:0], dependents: l.dependents[:0], expired: l.expired[:0]}
}

func findCount(counts []count, id objectID) (int, bool) {
	return slices.BinarySearchFunc(counts, id, func(c count, id objectID) int { return cmp.Compare(c.id, id) })
}

func countIn(counts []count, id objectID) count {
	if i, found := findCount(counts, id); found {
		return counts[i]
	}
	return count{id: id}
}

// countOf returns the count of x until the next call, or nil if x is not counted.
func (m *observer) countOf(x cell) *count {
	if m.definiteAddress(x) == 0 || x.object.isSymbol() || x.object != hollow && x.object.class() == classRuntime {
		return nil
	}
	switch o := m.locate(x, 0); {
	case o.dead:
		m.undefined("an object is counted after its last release", x)
	case o.onStack, m.offset(x) != 0, x.object.class() == classLocal && !o.typed:
		m.stop(ending{kind: endUndefined, reason: "what is counted is not an object on the heap", culprit: x.from, repair: choiceFresh})
	}
	i, found := findCount(m.ledger.counts, x.object)
	if !found {
		m.spend((len(m.ledger.counts) - i) / 16)
		m.ledger.counts = slices.Insert(m.ledger.counts, i, count{id: x.object})
	}
	return &m.ledger.counts[i]
}

// isLast reports whether just one reference to the object is left.
func (m *observer) isLast(c *count) bool {
	var others int32
	switch r := scramble(m.seed, uint64(m.epoch)); {
	case c.id.class() == classMadeUp:
		others = int32(max(1, scramble(r, uint64(c.id))%4)) - 1
	case m.object(c.id).escaped: // its id is not the same in both functions
		others = int32(r % 2)
	}
	return c.held == 0 && others <= c.dropped
}

func (m *observer) retain(x cell) {
	if c := m.countOf(x); c != nil {
		c.held++
	}
}

func (m *observer) release(x cell) {
	switch c := m.countOf(x); {
	case c == nil:
	case c.held > 0:
		c.held--
	case m.isLast(c):
		c.dropped++
		m.destroy(x)
	default:
		c.dropped++
	}
}

func (m *observer) unique(x cell) cell {
	c := m.countOf(x)
	return boolCell(c != nil && m.isLast(c), 0)
}

// destroy makes an event of the deinit, if there is one, and ends the object.
func (m *observer) destroy(x cell) {
	if class := m.typeOf(x, wish{}); m.definiteAddress(class) != 0 && m.builtinAt(class.bits) == 0 {
		if deinit := m.classField(class, ir.DeinitOffset, ir.Ptr); m.definiteAddress(deinit) != 0 {
			m.values = append(m.values[:0], x)
			m.references = append(m.references[:0], reference{pointer: x, access: ir.AnyMemory, borrowed: true})
			m.interact(event{kind: eventDeinit, memory: ir.AnyMemory})
		}
	}
	l := &m.ledger
	if m.object(x.object).dead = true; x.object.class() == classLocal {
		i, _ := findCount(l.counts, x.object)
		l.counts, l.freedOwn = slices.Delete(l.counts, i, i+1), true
	}
	m.spend(len(l.dependents) / 4)
	for _, d := range l.dependents {
		if d.base == x.object {
			l.expired = append(l.expired, d.value)
		}
	}
}

// depend ties the whole object of a value to its base.
func (m *observer) depend(value, base cell) {
	l, d := &m.ledger, dependent{value.object, base.object}
	if m.spend(len(l.dependents) / 4); d.value != 0 && !d.value.isSymbol() && !slices.Contains(l.dependents, d) {
		l.dependents = append(l.dependents, d)
	}
}

func (m *heap) checkNotExpired(pointer cell) {
	if m.spend(len(m.ledger.expired) / 4); slices.Contains(m.ledger.expired, pointer.object) {
		m.undefined("a value is used after the object that it depends on has gone", pointer)
	}
}

// callOwned answers a call of an "rt.owned" function, which only computes an object and retains it.
func (m *machine) callOwned(p *program, in *inst, site *callSite, z []cell) (unwound bool) {
	if unwound = m.callPure(p, in, site, z); !unwound {
		m.retain(z[0])
	}
	return unwound
}

func (u *unit) isOwned(g *ir.GlobalInfo) bool {
	_, found := u.AttrSet(u.Signature(g.Sig).Func).Find(`"rt.owned"`)
	return found && g.IsDeclaration() && u.TypeInfo(g.ValueType).Elem == ir.Ptr
}

func (e *event) isExit() bool { return e.kind == eventReturn || e.kind == eventUnwind }

func (e *event) seesCounts() bool {
	return e.isExit() || (e.kind == eventCall || e.kind == eventDeinit) && e.memory&ir.ReadsHidden != 0
}

func (m *observer) recordCounts(e *event) {
	if !e.seesCounts() {
		return
	}
	t, start := m.trace, len(m.trace.counts)
	for _, c := range m.ledger.counts {
		if c.held != 0 || c.dropped != 0 {
			t.counts = append(t.counts, c)
		}
	}
	m.effort += len(m.ledger.counts) / 4
	if e.counts = since(start, t.counts); e.isExit() && m.ledger.freedOwn && !m.deoptimised {
		t.survivors = m.survivors()
	}
}

// survivors counts the objects with an identity that the function has made on the heap and not freed.
func (m *observer) survivors() (n int) {
	for i := range m.locals {
		if o := &m.locals[i]; o.typed && !o.onStack && !o.dead && !lacksIdentity(o.layout) {
			n++
		}
	}
	return n
}

// compareCounts looks at the world's objects, and at those of the function that the event exposes.
func (m *observer) compareCounts(e *event) {
	if !e.seesCounts() {
		return
	}
	wanted, got := cut(m.trace.counts, e.counts), m.ledger.counts
	for _, list := range [...][]count{wanted, got} {
		for _, c := range list {
			if c.id.class() == classMadeUp {
				m.compareCount(e, countIn(wanted, c.id), countIn(got, c.id))
			}
		}
	}
	for _, x := range cut(m.trace.exposures, e.exposures) {
		if len(wanted)+len(got) > 0 && x.id.class() == classLocal && m.twins[x.id.index()].exact {
			m.compareCount(e, countIn(wanted, x.id), countIn(got, m.twins[x.id.index()].id))
		}
	}
	if e.isExit() && m.trace.survivors >= 0 && !m.deoptimised && m.survivors() > m.trace.survivors {
		m.differ("when the original %s, it has freed an object that the optimised function leaks", m.describeWanted(e))
	}
}

func (m *observer) compareCount(e *event, want, got count) {
	switch {
	case e.isExit() && want.change() != got.change():
		m.differ("when the original %s, it has changed the count of %s by %d, but the optimised function by %d",
			m.describeWanted(e), m.objectName(original, want.id), want.change(), got.change())
	case !e.isExit() && want.holds() != got.holds():
		m.differ("when the original %s, it is %t that it holds a reference to %s, but not so in the optimised function",
			m.describeWanted(e), want.holds(), m.objectName(original, want.id))
	}
}
