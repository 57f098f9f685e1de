package interp

import (
	"github.com/optbench/optbench/ir"
)

// An observer sees what the outside can. It records the original's events, and holds the optimised function to them.
type observer struct {
	memory
	escaped     []objectID // the objects that callees can reach, beside the public ones
	twins       []twin     // in a replay, by the original's local object
	deoptimised bool       // a guard has failed
	keeping     bool       // the outside may hold on to the value that is being compared

	// Of the event that is about to happen.
	attempted  event // in a replay; it has no program between events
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

	events     []event
	values     []cell
	references []reference
	spared     []objectID
	exposures  []exposure
	words      []word
	contents   []contents
	counts     []count
	survivors  int // its objects that are left at the end, if a leak can be told from that, or else -1

	input       input
	allocations int
	recorded    int // events, before any were cut off
	failure     failure
	goals       []int32 // those that no earlier trace reached
	effort      int
	brokeClaim  bool // see [heap.breakClaim]
	deoptimised bool
	complete    bool // or else it is cut off after a call that might not have returned
	reliance
}

func (t *trace) reset(seed uint64) {
	*t = trace{
		seed: seed, arguments: t.arguments[:0], choices: append(t.choices[:0], choice{}), world: t.world,
		madeUp: t.madeUp[:0], frozen: t.frozen[:0], events: t.events[:0], values: t.values[:0],
		counts: t.counts[:0], survivors: -1, references: t.references[:0], spared: t.spared[:0],
		exposures: t.exposures[:0], words: t.words[:0], contents: t.contents[:0], goals: t.goals[:0], reliance: reliance{callees: t.callees[:0], variables: t.variables[:0]},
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
	eventOutput // to a stream, and then the bytes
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
	kind       eventKind
	detail     uint64    // of an access: its opcode, ordering and size
	memory     ir.Memory // what the outside may do meanwhile
	values     span      // for a call, the callee and then the arguments
	effects    ir.Memory // that part of it which the original's own attributes allow
	references span
	spared     span // the objects that the outside leaves alone
	exposures  span
	counts     span

	// A barrier is a call that need not return. What the original does up to one
	// is binding, even if it has undefined behaviour afterwards.
	barrier bool
	tail    bool
	frees   bool // the callee may free memory
	trusted bool // the optimiser may know more of the callee than its attributes say
	movable bool // the callee returns, and touches only what it is given

	result    span
	unwinding choiceID // whether it does, if it may
	unwinds   bool
	exception exception

	program *program
	in      *inst
	steps   int // instructions executed so far
	goals   int // and goals reached for the first time
}

// A reference is a pointer that is handed to a callee.
type reference struct {
	pointer     cell
	access      ir.Memory
	borrowed    bool // the callee does not keep it
	copied      bool // the callee has a copy of its own, and no pointer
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
	m.attempted = event{}
	happened := &m.trace.events[m.events-1]
	if e.kind == eventReturn {
		return happened
	}
	if !m.recording && m.events == len(m.trace.events) {
		m.stop(ending{})
	}
	if happened.frees && happened.memory&ir.WritesOther != 0 {
		m.releases++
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
	if e.effects = e.memory; m.claims.restrict && e.kind == eventCall {
		m.obeyClaims(&e)
	}
	m.spare(&e)
	t.references = append(t.references, m.references...)
	e.references = since(len(t.references)-len(m.references), t.references)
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

// answer gives the result of an event.
func (m *observer) answer(e *event, s *shape, p *promise, z []cell) {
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
	for i := 0; i < len(z) && !m.recording; i++ {
		if z[i].object.class() == classLocal {
			z[i] = m.counterpart(z[i])
		}
	}
}
