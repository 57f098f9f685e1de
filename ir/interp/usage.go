package interp

import "slices"

// A usage is what the original shows of one of the world's objects. The optimised function may rely on no more:
// the object may end where the original stops, be read-only where that only reads, and be freed once that is done with it.
type usage struct {
	reached extent // read, written, or promised to exist
	spanned extent // those, and what an inbounds step crossed
	wrote   extent

	claimedAlign uint64
	lastUse      uint32 // how many calls that may free had passed
	lasting      bool   // it outlives every call
	writable     bool

	reachedTwice bool // in more than one epoch
	reachedEpoch uint32
}

// An extent is the offsets from low up to high. The zero extent has none.
type extent struct{ low, high int64 }

func (e *extent) add(low, high int64) {
	switch {
	case low == high:
	case e.low == e.high:
		e.low, e.high = low, high
	default:
		e.low, e.high = min(low, e.low), max(high, e.high)
	}
}

func (e extent) holds(low, high int64) bool { return e.low <= low && high <= e.high }

func (o *object) touch() { o.reachedTwice, o.reachedEpoch = o.touchedEarlier(), o.backing.epoch+1 }

// touchedEarlier reports whether the run has seen other contents of o than those it has now.
func (o *object) touchedEarlier() bool {
	return o.reachedTwice || o.reachedEpoch != 0 && o.reachedEpoch != o.backing.epoch+1
}

func (m *heap) noteUsage(o *object, pointer cell, size, align uint64, write bool) {
	o.touch()
	o.lastUse, o.claimedAlign = m.releases, max(o.claimedAlign, align)
	if offset := m.offset(pointer); write {
		o.wrote.add(offset, offset+int64(size))
	}
}

func (m *heap) checkUsage(o *object, pointer cell, size, align uint64, write bool) {
	low := m.offset(pointer)
	high := low + int64(size)
	m.doubtAlignment(o, pointer, align)
	exists := o.reached
	if m.hasClasses { // such objects are made of whole words
		exists = extent{exists.low &^ 7, (exists.high + 7) &^ 7}
	}
	switch {
	case !exists.holds(low, high):
		m.undefined("memory is accessed that the original never touches, and that need not exist", pointer)
	case m.hasClasses: // and last for as long as they are counted
	case write && !o.writable && !o.wrote.holds(low, high):
		m.undefined("memory is written that the original only reads, and that may be read-only", pointer)
	case m.releases > o.lastUse && o.public && !o.lasting && !o.immutable:
		m.undefined("memory is accessed after a call that may have freed it", pointer)
	}
}

// promiseBytes is the effect of a promise that size bytes can be read.
func (m *heap) promiseBytes(pointer cell, size uint64) {
	const tooMany = "more bytes are said to be dereferenceable than need exist"
	o, offset := m.locate(pointer, 0), m.offset(pointer)
	if size > uint64(o.high-offset) {
		m.undefined(tooMany, pointer)
	}
	m.locate(pointer, size)
	switch {
	case m.recording && o.dead:
		m.undefined("a dereferenceable pointer is dangling", pointer)
	case m.recording && m.passing: // of an argument, it holds only as the call begins
		o.lastUse = m.releases
	case m.recording:
		o.lasting = true
	case pointer.object.class() == classMadeUp && !m.hasClasses && !o.reached.holds(offset, offset+int64(size)):
		m.undefined(tooMany, pointer)
	}
}

// A shield keeps the outside from an object while a callee that is followed has it as noalias.
type shield struct {
	id       objectID
	readOnly bool // even a callee that is handed the pointer may not write
}

func (m *heap) shield(pointer *cell, readOnly bool) {
	o := m.referent(*pointer)
	if o == nil {
		return
	}
	if o.aliased && len(m.shielded) < maxMarkedShields {
		pointer.mark = markShield + mark(len(m.shielded))
	}
	o.shields++
	o.lasting = true
	m.shielded = append(m.shielded, shield{pointer.object, readOnly})
}

// checkShielded ends a recording that reaches a shielded object in another way than through its latest noalias parameter.
func (m *heap) checkShielded(pointer cell) {
	for i, s := range slices.Backward(m.shielded) {
		if s.id == pointer.object {
			if pointer.mark != markShield+mark(min(i, maxMarkedShields)) {
				m.giveUp("a noalias argument may have an alias")
			}
			return
		}
	}
}

// lowerShields keeps the first n.
func (m *heap) lowerShields(n int) {
	for _, s := range m.shielded[n:] {
		m.object(s.id).shields--
	}
	m.shielded = m.shielded[:n]
}
