package interp

import "github.com/optbench/optbench/ir"

// An objectID names a piece of memory: an index, and a class in the low bits.
// It is also the high part of the object's addresses, so objects are far apart.
type objectID uint32

const (
	classGlobal  objectID = 1
	classMadeUp  objectID = 2 // what an argument, a load or a call pointed at
	classRuntime objectID = 3 // one of the runtime's own, from index 1
	classLocal   objectID = 4 // allocated by the function, on the stack or the heap
	classLiteral objectID = 5 // a private constant

	// classContents is no memory. In a trace, it indexes the values that have no identity.
	classContents objectID = 6

	classBits = 3

	// hollow is the provenance of a pointer just past the end of an object that
	// happens to lie before another. It equals a good pointer, and reaches nothing.
	hollow objectID = 3
)

func newObjectID(class objectID, index int) objectID { return objectID(index)<<classBits | class }

func (id objectID) class() objectID { return id & (1<<classBits - 1) }

func (id objectID) index() int { return int(id >> classBits) }

// movable reports whether the object's address may differ between the two functions.
func (id objectID) movable() bool { return id&classLocal != 0 }

func (id objectID) isSymbol() bool { return id.class() == classGlobal || id.class() == classLiteral }

// A backing is what an object holds where it has not been written.
type backing struct {
	kind   backingKind
	epoch  uint32   // of the world: how many events had passed at the last write from outside
	origin objectID // what the recording calls the object
}

type backingKind uint8

const (
	backedByUndef backingKind = iota
	backedByZeros
	backedByWorld
	backedByInitialiser
	backedByRuntime
)

type object struct {
	low, high  int64 // the offsets that are in bounds
	align      uint64
	backing    backing
	generation uint32
	lastWord   int32  // a cache
	sparedAt   uint32 // an epoch that began without a write to it
	written    int32  // a list of the words written in this generation

	usage

	public    bool // any callee can reach it; the others are reached only once exposed
	escaped   bool
	immutable bool
	dead      bool
	onStack   bool
	byValue   bool // the copy of an argument, which ends with its frame
	argument  bool
	outlives  bool  // the caller sees it on return
	unwinds   bool  // and also after unwinding
	listed    bool  // in machine.dirty
	called    int32 // its place in reliance.callees, plus one
	altered   bool  // in heap.altered
	aliased   bool  // the world has handed it out more than once
	shields   uint8 // see [heap.shield]

	typed    bool       // typeWord is its header
	reusable bool       // rt.append may take the String over
	shared   bool       // the outside may hold the String
	layout   ir.Builtin // the class that says what the world may put in it
	typeWord uint64
	maker    ir.Value // of a temp

	madeBy   choiceID
	exposure int32  // its place among the trace's exposures, plus one
	run      uint32 // of a symbol: the run that set it up
}

// An addressSpace lays objects out for one size of pointer.
type addressSpace struct {
	wordSize uint64
	shift    uint8 // the bits of an address below the object's id
}

func newAddressSpace(pointerBits uint8) addressSpace {
	if pointerBits == 32 {
		return addressSpace{4, 18}
	}
	return addressSpace{8, 32}
}

// reach is the greatest size of an object.
func (a addressSpace) reach() int64 { return 1 << (a.shift - 2) }

func (a addressSpace) base(id objectID) uint64 { return (uint64(id)<<1 | 1) << (a.shift - 1) }

func (a addressSpace) pointerTo(id objectID) cell { return cell{bits: a.base(id), object: id} }

func (a addressSpace) offset(pointer cell) int64 { return int64(pointer.bits - a.base(pointer.object)) }

func (a addressSpace) pointerBits() uint8 { return uint8(8 * a.wordSize) }

func (a addressSpace) fits(id objectID) bool { return uint64(id) < 1<<(a.pointerBits()-a.shift-1) }

// A heap is the objects of a run: where they lie, and who can reach them. It holds none of their contents.
type heap struct {
	run
	addressSpace
	symbols  symbolTable
	runtime  [runtimeObjects]object
	locals   []object
	madeUp   []object
	stack    []objectID
	dirty    []objectID // the public objects written in this epoch
	altered  []objectID // the variables that have been written, of those that the module keeps to itself
	shielded []shield
	ledger   ledger
	claims   claims
	doubts   []doubt

	passing  bool   // arguments to a call
	releases uint32 // the calls so far that may have freed memory

	epoch       uint32
	generations uint32
	hasClasses  bool // the original reads type words
	closedWorld bool // globals start from their initialisers, and nothing outside writes
	reliance
}

// objectAt returns the object that an address lies in or near, or 0.
func (m *heap) objectAt(address uint64) objectID {
	id := objectID(address >> m.shift)
	switch i := id.index(); {
	case id.isSymbol() && i < len(m.symbols.list) && m.symbols.list[i].id == id,
		id.class() == classMadeUp && i < len(m.madeUp),
		id.class() == classLocal && i < len(m.locals),
		id.class() == classRuntime && 0 < i && i < len(m.runtime):
		return id
	}
	return 0
}

// provenanceOf is objectAt for an integer that becomes a pointer. The original
// cannot guess the address of an object that it has to itself, and what it
// guessed points to none in a replay either, whatever lies there then.
func (m *heap) provenanceOf(address uint64) objectID {
	id := m.objectAt(address)
	if !m.recording {
		if m.trace.guessed[address] {
			return 0
		}
		return id
	}
	// An address beside an object of the original's was more likely made from its pointer.
	if near := objectID(address >> m.shift); near.movable() && near.index() < maxMovable && (id == 0 || m.strays(cell{bits: address, object: id})) {
		if m.trace.guessed == nil {
			m.trace.guessed = map[uint64]bool{}
		}
		m.trace.guessed[address] = true
	}
	if id.movable() || id.class() == classMadeUp && !m.madeUp[id.index()].public {
		return 0
	}
	return id
}

// object returns a pointer that is good until the next object of its class is made.
func (m *heap) object(id objectID) *object {
	var o *object
	switch id.class() {
	case classLocal:
		return &m.locals[id.index()]
	case classMadeUp:
		o = &m.madeUp[id.index()]
	case classRuntime:
		o = m.runtimeObject(id)
	default:
		o = m.symbolObject(id)
	}
	if o.public && o.backing.epoch < m.epoch && o.sparedAt != m.epoch && !o.immutable {
		m.renew(o, backing{backedByWorld, m.epoch, id})
	}
	return o
}

// renew replaces all the contents of an object at once.
func (m *heap) renew(o *object, b backing) {
	m.generations++
	o.backing, o.generation, o.written, o.lastWord = b, m.generations, 0, 0
}

func (m *heap) newLocal(size, align uint64, kind backingKind) cell {
	id := newObjectID(classLocal, len(m.locals))
	if size > uint64(m.reach()) || !m.fits(id) {
		m.giveUp("an allocation is too large")
	}
	m.locals = append(m.locals, object{high: int64(size), align: align, backing: backing{kind: kind}})
	return m.pointerTo(id)
}

func (m *heap) newMadeUp(public bool) cell {
	id := newObjectID(classMadeUp, len(m.madeUp))
	if !m.fits(id) {
		m.giveUp("there are too many objects")
	}
	m.madeUp = append(m.madeUp, object{low: -m.reach(), high: m.reach(), public: public, backing: backing{backedByWorld, 0, id}})
	return m.pointerTo(id)
}

// locate ends the run unless size bytes at the pointer are in bounds.
func (m *heap) locate(pointer cell, size uint64) *object {
	switch {
	case !pointer.defined():
		m.undefined("memory is accessed through an undefined pointer", pointer)
	case pointer.object == 0 || pointer.object == hollow:
		m.badPointer(pointer)
	}
	o, offset := m.object(pointer.object), m.offset(pointer)
	if offset < o.low || offset > o.high || size > uint64(o.high-offset) {
		m.undefined("memory is accessed out of bounds", pointer)
	}
	if m.recording && pointer.object.class() == classMadeUp {
		o.reached.add(offset, offset+int64(size))
		o.spanned.add(offset, offset+int64(size))
	}
	return o
}

// access is locate for an access that really happens. It returns nil for a
// load of dead memory, which is harmless until its result is used.
func (m *heap) access(pointer cell, size, align uint64, write bool) *object {
	o := m.locate(pointer, size)
	if len(m.ledger.expired) > 0 {
		m.checkNotExpired(pointer)
	}
	switch {
	case pointer.bits&(align-1) != 0:
		m.undefined("an access is misaligned", pointer)
	case o.onStack && align > o.align:
		m.undefined("an access claims more alignment than its stack slot has", cell{})
	case o.dead && (write || m.recording):
		m.undefined("memory is accessed outside its lifetime", pointer)
	case o.dead:
		return nil
	case write && o.immutable:
		m.undefined("constant memory is written", pointer)
	}
	if o.aliased && o.shields > 0 {
		m.checkShielded(pointer)
	}
	if m.claims.restrict {
		m.checkClaimedAccess(o, pointer, write)
	}
	if pointer.object.movable() {
		return o
	}
	switch {
	case m.recording:
		m.noteUsage(o, pointer, size, align, write)
	case pointer.object.class() == classMadeUp:
		m.checkUsage(o, pointer, size, align, write)
	}
	switch {
	case !write:
	case o.public && !o.listed:
		o.listed, m.dirty = true, append(m.dirty, pointer.object)
	case !o.public && !o.altered && pointer.object.isSymbol():
		o.altered, m.altered = true, append(m.altered, pointer.object)
	}
	return o
}

// A frozenObject is one of the world's that holds the same in every epoch.
type frozenObject struct {
	id    objectID
	epoch uint32
}

// freeze notes that the object behind the pointer never changes.
func (m *heap) freeze(pointer cell) {
	if !m.recording {
		return
	}
	o := m.locate(pointer, 0)
	switch {
	case o.immutable:
	case pointer.object.movable() && o.backing.kind == backedByWorld,
		!pointer.object.movable() && (o.written != 0 || o.touchedEarlier()):
		m.stop(ending{kind: endUndefined, reason: "invariant memory changes", culprit: pointer.from, repair: choiceFrozen})
	case !pointer.object.movable():
		m.trace.frozen = append(m.trace.frozen, frozenObject{pointer.object, o.backing.epoch})
	}
	o.immutable = true
}

// setLifetime applies a marker, unless that covers only part of a stack slot.
func (m *heap) setLifetime(pointer cell, size int64, live bool) {
	if !pointer.defined() || pointer.object.class() != classLocal || m.offset(pointer) != 0 {
		return
	}
	if o := m.object(pointer.object); o.onStack && (size < 0 || size >= o.high || live && o.dead) {
		o.dead, o.escaped, o.immutable = !live, false, false
		m.renew(o, backing{kind: backedByUndef})
	}
}

func (m *machine) alloca(in *inst, regs []cell) cell {
	size := in.size
	if in.a != noSlot {
		count := m.definite(regs[in.a])
		if count > uint64(m.reach()) {
			m.undefined("a stack slot is too large", regs[in.a])
		}
		size *= count
	}
	pointer := m.newLocal(size, in.align(), backedByUndef)
	o := m.object(pointer.object)
	o.onStack, o.dead = true, in.flags&startsDead != 0
	m.stack = append(m.stack, pointer.object)
	return pointer
}

// startsDead marks an alloca that a lifetime marker brings to life.
const startsDead = ir.Cleanup

// popStack ends the stack slots of the frames that are being left.
func (m *heap) popStack(depth int) {
	for _, id := range m.stack[depth:] {
		o := &m.locals[id.index()]
		o.dead = o.dead || o.onStack || o.byValue // or else it has moved to the heap
	}
	m.stack = m.stack[:depth]
}
