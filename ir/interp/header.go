package interp

import "github.com/optbench/optbench/ir"

// The type word of an object is kept apart from its memory. A callee overwrites
// all the memory that it can reach, but never that word.

// head gives a new object its type word.
func (m *memory) head(pointer, class cell) cell {
	o := m.object(pointer.object)
	o.low, o.typed, o.typeWord = ir.CountOffset, class.defined(), class.bits
	if b := m.builtinAt(class.bits); b.IsClass() {
		o.layout = b
	}
	return pointer
}

// hasWorldType reports whether it is for the world to say what class x has.
func (m *memory) hasWorldType(x cell) bool {
	return m.offset(x) == 0 && (x.object.class() == classMadeUp || x.object.class() == classGlobal && m.object(x.object).low < 0)
}

// typeOf returns the type word of x. If the world has yet to choose it, that heeds the wish.
func (m *memory) typeOf(x cell, w wish) cell {
	o := m.locate(x, 0)
	switch b := m.builtinAt(x.bits); {
	case o.dead:
		m.undefined("an object is used outside its lifetime", x)
	case o.typed && m.offset(x) == 0:
		return m.pointerAt(o.typeWord)
	case b != 0:
		return m.builtin(classOfBuiltin(b))
	case m.hasWorldType(x):
		return m.worldType(x, w)
	case x.object.class() != classLocal:
		return m.fixedField(x, ir.TypeOffset, ir.Ptr)
	}
	return m.field(x, ir.TypeOffset, ir.Ptr)
}

// loadType serves a plain load of a type word, and reports whether the load is one.
func (m *memory) loadType(pointer cell, s *shape, into []cell) bool {
	x := advance(pointer, -ir.TypeOffset)
	if !x.defined() || x.object == 0 || x.object == hollow || len(s.leaves) != 1 || s.size != m.wordSize {
		return false
	}
	isPointer := s.leaves[0].scalar.IsPtr()
	if !m.object(x.object).typed && m.builtinAt(x.bits) == 0 && (!m.hasClasses || !isPointer || !m.hasWorldType(x)) {
		return false
	}
	if into[0] = m.typeOf(x, wish{}); !isPointer {
		into[0] = m.addressBits(into[0])
	}
	return true
}

// compareHeader holds an object of the optimised function to the type of the one that it stands for.
func (m *observer) compareHeader(e *event, x *exposure, o *object) {
	want, got := m.pointerAt(x.typeWord), m.pointerAt(o.typeWord)
	if x.typed && o.typed && objectID(x.typeWord>>m.shift).class() != classLocal && !m.refines(want, got) {
		m.differ("when the original %s, the type of %s is %s, but in the optimised function it is %s",
			m.describeWanted(e), m.objectName(original, x.id), m.describeWord(original, want), m.describeWord(optimised, got))
	}
}

// makeTemp moves a new object to the frame, where it takes the place of the one that the instruction made last.
func (m *machine) makeTemp(in *inst, previous, pointer cell) cell {
	// The register may be left over from another run. Every live temp from frameStart on is of this frame.
	if i := previous.object.index(); previous.object.class() == classLocal && m.frameStart <= i && i < len(m.locals) && m.locals[i].maker == in.value {
		m.locals[i].dead = true
	}
	o := m.object(pointer.object)
	o.onStack, o.maker = true, in.value
	m.stack = append(m.stack, pointer.object)
	return pointer
}

// moveToHeap saves the temps that a frame state reaches from the end of their frame.
func (m *memory) moveToHeap(x cell) {
	for work := []objectID{x.object}; len(work) > 0; {
		id := work[len(work)-1]
		work = work[:len(work)-1]
		if id.class() != classLocal || !m.locals[id.index()].onStack {
			continue
		}
		o := &m.locals[id.index()]
		o.onStack, o.maker = false, 0
		for i := o.written; i != 0; i = m.words.list[i].next {
			work = append(work, m.words.list[i].object)
		}
	}
}
