package interp

import "github.com/optbench/optbench/ir"

// An observer sees what the outside can. It records the original's events, and holds the optimised function to them.
type observer struct {
	memory
	escaped     []objectID // the objects that callees can reach, beside the public ones
	twins       []twin     // in a replay, by the original's local object
	deoptimised bool       // a guard has failed
	keeping     bool       // the outside may hold on to the value that is being compared

	// Of the event that is about to happen.
	values     []cell
	references []reference
}

// A trace is one run of the original: the world that it met, and what it did there.
type trace struct {
	seed      uint64
	arguments []cell
	choices   []choice // from index 1
	world     wordTable
	madeUp    []object // as they were before the run, but for how far they reach
	frozen    []frozenObject
	guessed   map[uint64]bool // addresses made of integers, which point to nothing; mostly nil

	events    []event
	values    []cell
	exposures []exposure
	words     []word
	contents  []contents
	counts    []count
	survivors int // its objects that are left at the end, if a leak can be told from that, or else -1

	blocks      int // those that no earlier trace reached
	effort      int
	deoptimised bool
	complete    bool // or else it is cut off after a call that might not have returned
	reliance
}

func (t *trace) reset(seed uint64) {
	*t = trace{
		seed: seed, arguments: t.arguments[:0], choices: append(t.choices[:0], choice{}), world: t.world,
		madeUp: t.madeUp[:0], frozen: t.frozen[:0], events: t.events[:0], values: t.values[:0],
		counts: t.counts[:0], survivors: -1,
		exposures: t.exposures[:0], words: t.words[:0], contents: t.contents[:0], reliance: reliance{callees: t.callees[:0]},
	}
	t.world.reset()
}

type eventKind uint8

const (
	eventCall eventKind = iota
	eventVolatile
	eventAtomic
	eventFence
	eventVarArg
	eventFree
	eventDeinit
	eventOperator // a case that is left to the runtime

	// These end the function.
	eventReturn
	eventUnwind
	eventFail
	eventDeopt // to code that cannot be read
	eventTrap
)

// An event is something that the outside can see.
type event struct {
	kind      eventKind
	detail    uint64    // of an access: its opcode, ordering and size
	memory    ir.Memory // what the outside may do meanwhile
	values    span      // for a call, the callee and then the arguments
	exposures span
	counts    span

	// A barrier is a call that need not return. What the original does up to one
	// is binding, even if it has undefined behaviour afterwards.
	barrier bool
	tail    bool

	result    span
	unwinds   bool
	exception exception

	program *program
	in      *inst
	steps   int // instructions executed so far
	goals   int // and goals reached for the first time
}

// An exposure is an object that the outside reaches during an event.
type exposure struct {
	id          objectID
	read, write bool
	wasEscaped  bool // before this event
	escaped     bool // after it
	immutable   bool
	typed, temp bool
	typeWord    uint64
	size        int64
	backing     backing
	words       span // those written since it got that backing
}

// isShared reports whether the outside can reach the object after the event too.
func (x *exposure) isShared() bool { return x.escaped || x.id.class() != classLocal }

// A reference is a pointer that is handed to a callee.
type reference struct {
	pointer     cell
	access      ir.Memory
	borrowed    bool // the callee does not keep it
	initializes bool // the callee writes before it reads
}

// interact records or replays an event with the values and references of m.
func (m *observer) interact(e event) *event {
	m.spend(8)
	e.program, e.in = m.program, m.at
	if m.recording {
		m.record(e)
	} else {
		m.expect(e)
	}
	m.events++
	m.matchedCallee = false
	happened := &m.trace.events[m.events-1]
	if e.kind == eventReturn {
		return happened
	}
	if !m.recording && m.events == len(m.trace.events) {
		m.stop(ending{})
	}
	m.disturb(happened)
	return happened
}

// announce is an event that hands out no references.
func (m *observer) announce(e event, values ...cell) {
	m.values, m.references = append(m.values[:0], values...), m.references[:0]
	m.interact(e)
}

// leave ends the run with its last event.
func (m *observer) leave(kind eventKind, values ...cell) {
	e := event{kind: kind, memory: ir.ReadsOther}
	if kind == eventTrap {
		e.memory = ir.NoMemory
	}
	if m.announce(e, values...); kind != eventReturn { // the usual ending has no stack to unwind, and a panic is slow
		m.stop(ending{})
	}
}

func (m *observer) record(e event) {
	t := m.trace
	first, firstValue := len(t.exposures), len(t.values)
	readsAll, writesAll := e.memory&ir.ReadsOther != 0, e.memory&ir.WritesOther != 0
	for _, ref := range m.references {
		if m.isOwnValue(ref.pointer) {
			continue
		}
		if x := m.expose(&e, first, ref.pointer, !ref.borrowed); x != nil {
			x.read, x.write = x.read || ref.access&ir.AnyRead != 0, x.write || ref.access&ir.AnyWrite != 0
		}
	}
	for _, c := range m.values {
		if m.isOwnValue(c) {
			t.values = append(t.values, m.recordContents(c, m.isKept(c)))
			continue
		}
		if c.defined() && c.object != 0 && c.object != hollow && m.object(c.object).exposure <= int32(first) {
			m.expose(&e, first, c, true)
		}
		t.values = append(t.values, m.outsideView(c))
	}
	if readsAll || writesAll {
		m.exposeShared(&e, first)
	}
	for _, ref := range m.references {
		if ref.initializes {
			if x := m.expose(&e, first, ref.pointer, false); x != nil {
				x.read, x.write = false, true
			}
		}
	}
	for i := first; i < len(t.exposures); i++ {
		m.snapshot(&e, first, i)
	}
	e.values, e.exposures = since(firstValue, t.values), since(first, t.exposures)
	m.recordCounts(&e)
	e.steps, e.goals = m.steps, len(m.reached)
	t.events = append(t.events, e)
}

// outsideView drops what an optimiser need not keep of a pointer.
func (m *observer) outsideView(c cell) cell {
	if c.object.class() == classLocal && (c.open != 0 || m.object(c.object).dead) {
		return cell{poison: true}
	}
	return c
}

// seenAfter reports whether the caller can read what an argument points at, once the function has been left in that way.
func (o *object) seenAfter(exit eventKind) bool {
	return o.outlives && (exit == eventReturn || o.unwinds)
}

// exposeShared lists what a callee can reach without being handed it.
func (m *observer) exposeShared(e *event, first int) {
	kept := m.escaped[:0]
	for _, id := range m.escaped {
		if o := m.object(id); o.escaped && !o.dead {
			m.expose(e, first, m.pointerTo(id), false)
			if !o.immutable || e.memory&ir.ReadsOther == 0 { // it is enough to see a constant once
				kept = append(kept, id)
			}
		}
	}
	m.escaped = kept
	for _, id := range m.dirty {
		m.expose(e, first, m.pointerTo(id), false)
	}
	for i := 0; e.kind >= eventReturn && i < min(len(m.madeUp), len(m.trace.arguments)); i++ {
		if o := &m.madeUp[i]; !o.public && o.seenAfter(e.kind) {
			if x := m.expose(e, first, m.pointerTo(newObjectID(classMadeUp, i)), false); x != nil {
				x.read = true
			}
		}
	}
}

// expose adds the object behind a pointer to the event whose exposures start at first.
func (m *observer) expose(e *event, first int, pointer cell, escapes bool) *exposure {
	id, t := pointer.object, m.trace
	if !pointer.defined() || id == 0 || id == hollow {
		return nil
	}
	o := m.object(id)
	if o.dead || o.immutable && (id.isSymbol() || id.class() == classRuntime) {
		return nil
	}
	if o.exposure <= int32(first) {
		x := exposure{id: id, wasEscaped: o.escaped, immutable: o.immutable, size: o.high, backing: o.backing}
		x.typed, x.typeWord, x.temp = o.typed, o.typeWord, o.onStack
		if o.public || o.escaped || e.kind >= eventReturn {
			x.read, x.write = e.memory&ir.ReadsOther != 0, e.memory&ir.WritesOther != 0
		}
		t.exposures = append(t.exposures, x)
		o.exposure = int32(len(t.exposures))
		m.effort++
	}
	x := &t.exposures[o.exposure-1]
	if escapes && !o.public && !o.escaped {
		o.escaped, m.escaped = true, append(m.escaped, id)
	}
	x.escaped = o.escaped
	return x
}

// snapshot notes what has been written to an exposed object, and exposes what that points at.
func (m *observer) snapshot(e *event, first, index int) {
	t := m.trace
	x := &t.exposures[index]
	o := m.object(x.id)
	if o.onStack && e.tail || o.argument && !o.public && e.kind >= eventReturn && !o.seenAfter(e.kind) {
		x.read, x.write = false, false
	}
	if x.write = x.write && !o.immutable; !x.read {
		return
	}
	start := len(t.words)
	for i := o.written; i != 0; i = m.words.list[i].next {
		w := m.words.list[i]
		if c := (cell{bits: w.bits, open: w.open, object: w.object, poison: w.poison != 0}); m.isOwnValue(c) {
			w.bits, w.object = 0, m.recordContents(c, t.exposures[index].isShared()).object
			t.words = append(t.words, w)
			continue
		}
		if w.object.class() == classLocal {
			if m.outsideView(cell{open: w.open, object: w.object, poison: w.poison != 0}).poison {
				w.object, w.poison = 0, 0xFF
			}
		}
		if w.object != 0 && w.object != hollow && !m.object(w.object).public {
			fresh := m.object(w.object).exposure <= int32(first)
			if inner := m.expose(e, first, cell{open: w.open, object: w.object}, true); inner != nil && fresh {
				inner.read, inner.write = e.memory&ir.ReadsOther != 0, e.memory&ir.WritesOther != 0
			}
		}
		t.words = append(t.words, w)
	}
	t.exposures[index].words = since(start, t.words)
	m.effort += len(t.words) - start
}

// disturb carries out what the outside writes during an event: all that it may.
func (m *observer) disturb(e *event) {
	if m.closedWorld {
		return
	}
	epoch := uint32(m.events)
	for _, x := range cut(m.trace.exposures, e.exposures) {
		id := x.id
		if !m.recording && id.class() == classLocal {
			id = m.twins[id.index()].id
		}
		if x.write && id != 0 && (id.movable() || !m.object(id).immutable) { // a replay knows from the start what is frozen
			m.renew(m.object(id), backing{backedByWorld, epoch, x.id})
		}
	}
	if e.memory&ir.WritesOther != 0 {
		for _, id := range m.dirty {
			m.object(id).listed = false
		}
		m.epoch, m.dirty = epoch, m.dirty[:0]
	}
}
