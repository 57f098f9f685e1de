package interp

import (
	"slices"

	"github.com/optbench/optbench/ir"
)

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

// spare lists the shielded objects that an event is not handed, and keeps it from writing those that are read-only.
func (m *observer) spare(e *event) {
	t, start := m.trace, len(m.trace.spared)
	for _, s := range m.shielded {
		written := false
		for i := range m.references {
			if ref := &m.references[i]; ref.pointer.object == s.id {
				if s.readOnly {
					ref.access &= ir.AnyRead
				}
				written = written || ref.access&ir.AnyWrite != 0
			}
		}
		if !written && e.kind < eventReturn {
			t.spared = append(t.spared, s.id)
		}
	}
	e.spared = since(start, t.spared)
}

func (t *trace) spares(e *event, id objectID) bool {
	return slices.Contains(cut(t.spared, e.spared), id)
}

// outsideView drops what an optimiser need not keep of a pointer.
func (m *observer) outsideView(c cell) cell {
	switch {
	case c.object.class() != classLocal:
	case c.open != 0 || c.poison || m.strays(c):
		return cell{poison: true}
	case m.object(c.object).dead:
		return cell{open: ones(m.pointerBits()), mark: markFrozen}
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
			if !m.trace.spares(e, id) {
				m.expose(e, first, m.pointerTo(id), false)
			}
			if !o.immutable || e.memory&ir.ReadsOther == 0 { // it is enough to see a constant once
				kept = append(kept, id)
			}
		}
	}
	m.escaped = kept
	for _, id := range m.dirty {
		if !m.trace.spares(e, id) {
			m.expose(e, first, m.pointerTo(id), false)
		}
	}
	for _, id := range m.altered {
		if e.isExit() && m.variableOf(id).compared {
			m.expose(e, first, m.pointerTo(id), false)
		}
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
	if x.id.isSymbol() && !o.public && !m.variableOf(x.id).compared {
		x.read = false
	}
	if x.write = x.write && !o.immutable && !t.spares(e, x.id); !x.read {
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
			if m.outsideView(cell{bits: w.bits, open: w.open, object: w.object, poison: w.poison != 0}).object == 0 {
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
	if e.memory&ir.WritesOther == 0 {
		return
	}
	m.dirty = slices.DeleteFunc(m.dirty, func(id objectID) bool {
		o := m.object(id)
		o.listed = m.trace.spares(e, id)
		return !o.listed
	})
	var spared []*object // all are brought up to date before any is put ahead
	for _, id := range cut(m.trace.spared, e.spared) {
		if !id.movable() {
			spared = append(spared, m.object(id))
		}
	}
	for _, o := range spared {
		o.sparedAt = epoch
	}
	m.epoch = epoch
}
