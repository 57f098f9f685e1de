package interp

import (
	"slices"

	"github.com/optbench/optbench/ir"
)

// The class of a made-up object is chosen when something first asks for it, and
// most often as that would like. So a run passes its guards until it is steered not to.

// A wish is the class that an instruction would like an object to have. The zero wish is for any.
type wish struct {
	class cell
	exact bool
}

func (m *memory) wishFor(b ir.Builtin) wish { return wish{m.builtin(b), true} }

// These bound the walks over a hierarchy, which a malformed module may make endless.
const (
	maxAncestors = 64
	maxMembers   = 1024
)

func (m *memory) worldType(x cell, w wish) cell {
	address := x.bits - wordBytes
	if class, known := m.settled(address, typeEpoch); known {
		return class
	}
	if m.object(x.object).layout == ir.TypeClass {
		return m.builtin(ir.TypeClass)
	}
	where := origin{inClass, x.bits, 0}
	key, forced := m.beginChoice(where)
	if m.resuming == 0 && !m.at.op.IsGuard() && m.at.op != ir.OpRefine { // which know best what they want
		forced = m.favoured(key, inClass, forced)
	}
	class := m.chooseClass(forced, w)
	layout := m.layoutOf(class)
	if o := m.object(x.object); layout == ir.BoolClass || layout == ir.NoneClass ||
		layout != 0 && (x.object.class() != classMadeUp || o.reachedEpoch != 0 || o.layout != 0) {
		class, layout = m.newClass(cell{}), 0 // it has been plain memory already, or the class has no other instances
	}
	if layout != 0 {
		m.layOut(x.object, layout)
	}
	m.noteHandedOut(class)
	return m.settle(address, typeEpoch, m.endChoice(key, m.pointerLeaf(), class, where))
}

// noteHandedOut notes a constant whose address the other module need not share.
func (m *heap) noteHandedOut(c cell) {
	m.handedOutLiteral = m.handedOutLiteral || m.recording && c.object.class() == classLiteral && m.symbols.info(m.side, c.object).UnnamedAddr != ""
}

// layOut gives a made-up object that nothing has read the contents of a class's instances.
func (m *heap) layOut(id objectID, layout ir.Builtin) {
	o := m.object(id)
	o.layout, o.reached = layout, extent{0, o.high}
	if layout != ir.ListClass && layout != ir.RecordClass && layout != valueArray {
		o.immutable = true
		m.renew(o, backing{backedByWorld, 0, id})
	}
}

func (m *memory) chooseClass(forced *override, w wish) cell {
	subclassOdds := uint64(2)
	if m.builtinAt(w.class.bits) != 0 {
		subclassOdds = 8
	}
	switch {
	case forced != nil && forced.kind == choiceValue && m.mayBeClass(forced.value):
		return m.pointerAt(forced.value)
	case forced != nil && forced.kind == choiceSubclass && m.mayBeClass(forced.value):
		return m.subclassOf(m.pointerAt(forced.value))
	case forced != nil:
		m.noise += forced.value
		return m.anyClass()
	case !m.mayBeClass(w.class.bits) || m.daring() && m.random()%8 == 0:
		return m.anyClass()
	case w.exact || m.random()%subclassOdds != 0:
		return w.class
	}
	return m.subclassOf(w.class)
}

func (m *memory) mayBeClass(address uint64) bool {
	id := m.objectAt(address)
	return id.isSymbol() || m.builtinAt(address).IsClass() || id.class() == classMadeUp && m.object(id).layout == ir.TypeClass
}

var commonClasses = [...]ir.Builtin{
	ir.IntClass, ir.IntClass, ir.FloatClass, ir.FloatClass, ir.StringClass, ir.TupleClass, ir.ListClass, ir.RecordClass,
}

func (m *memory) anyClass() cell {
	var class cell
	switch r := m.random(); {
	case r%8 == 0 || !m.dynamic && len(m.classes) == 0:
		return m.newClass(cell{})
	case len(m.classes) > 0 && (!m.dynamic || r%8 == 1):
		class = m.classes[r>>8%uint64(len(m.classes))]
	default:
		class = m.builtin(commonClasses[r>>8%uint64(len(commonClasses))])
	}
	if m.random()%4 == 0 {
		return m.subclassOf(class)
	}
	return class
}

// subclassOf returns a listed subclass where the hierarchy is closed, and an
// unknown one where it is open. A class that can have none is its own.
func (m *memory) subclassOf(class cell) cell {
	for range maxAncestors {
		members, closed := m.membersOf(class)
		switch {
		case !closed:
			return m.newClass(class)
		case len(members) == 0:
			return class
		}
		if class = members[m.random()%uint64(len(members))]; m.random()%2 == 0 {
			break
		}
	}
	return class
}

// membersOf returns the subclasses of a class or the tables of a protocol, until it is called again.
func (m *memory) membersOf(class cell) (members []cell, closed bool) {
	if b := m.builtinAt(class.bits); b != 0 {
		return nil, !b.IsOpen()
	}
	list := m.classField(class, ir.MembersOffset, ir.Ptr)
	if m.definite(list) == 0 || m.locate(list, 0).backing.kind != backedByInitialiser {
		return nil, false
	}
	m.members = m.members[:0]
	for i := range int64(maxMembers) {
		member := m.fixedField(list, i*wordBytes, ir.Ptr)
		if m.definite(member) == 0 {
			return m.members, true
		}
		m.members = append(m.members, member)
	}
	m.giveUp("a class has too many members")
	return nil, false
}

// newClass makes up a class that overrides every method.
func (m *memory) newClass(parent cell) cell {
	class := m.newMadeUp(true)
	m.layOut(class.object, ir.TypeClass)
	if parent.bits != 0 {
		parent.from = 0
		m.settle(class.bits+ir.ParentOffset, 0, parent)
		if o := m.object(parent.object); m.offset(parent)+ir.SizeOffset < o.high {
			m.settle(class.bits+ir.SizeOffset, 0, cell{bits: m.classField(parent, ir.SizeOffset, ir.I64).bits + heapAlign})
		}
	}
	return class
}

// classField reads a word of a class. One whose contents are not known becomes a root of an open hierarchy.
func (m *memory) classField(class cell, offset int64, t ir.Type) cell {
	if o := m.locate(class, 0); o.backing.kind == backedByWorld && o.layout == 0 && o.reachedEpoch == 0 && m.offset(class) == 0 {
		if class.object.class() == classMadeUp {
			m.layOut(class.object, ir.TypeClass)
		} else if class.object.isSymbol() {
			o.layout = ir.TypeClass
		}
	}
	return m.fixedField(class, offset, t)
}

// ancestor returns the first of class and its superclasses that is wanted, or null.
func (m *memory) ancestor(class cell, wanted func(address uint64) bool) cell {
	for range maxAncestors {
		if m.definiteAddress(class) == 0 || wanted(class.bits) {
			return class
		}
		class = m.classField(class, ir.ParentOffset, ir.Ptr)
	}
	m.giveUp("a class has too many ancestors")
	return cell{}
}

// layoutOf returns the runtime's class whose layout the instances of class have, or 0.
func (m *memory) layoutOf(class cell) ir.Builtin {
	if !m.dynamic { // and the type word need not be a class at all
		return m.builtinAt(class.bits)
	}
	return m.builtinAt(m.ancestor(class, func(address uint64) bool { return m.builtinAt(address) != 0 }).bits)
}

func (m *memory) isSubclass(class, of cell) bool {
	return m.ancestor(class, func(address uint64) bool { return address == of.bits }).bits != 0
}

// isInstance is rt.isa. A test that is expected to pass also teaches later runs how to pass it.
func (m *memory) isInstance(in *inst, x, class cell, mode ir.Mode, expected bool) bool {
	test := typeTest{x: x, class: class, outcome: testNull}
	if class.object.class() == classMadeUp {
		m.classField(class, 0, ir.Ptr)
	}
	if m.definiteAddress(x) != 0 {
		test.actual = m.typeOf(x, wish{class, mode&ir.ExactClass != 0})
		switch {
		case m.definiteAddress(test.actual) == m.definiteAddress(class):
			test.outcome = testExact
		case mode&ir.ExactClass != 0 && test.actual.object.class() != classMadeUp, !m.isSubclass(test.actual, class):
			test.outcome = testOther // an exact test does not read the type as a class
		default:
			test.outcome = testSubclass
		}
	}
	if m.recording {
		m.noteClassTest(in, &test, mode, expected)
	}
	return test.outcome.passes(mode)
}

// definiteAddress is definite for a pointer that is only tested for equality.
func (m *arithmetic) definiteAddress(pointer cell) uint64 {
	pointer.object = 0
	return m.definite(pointer)
}

// refine ends a run in which the front end's promise does not hold.
func (m *memory) refine(in *inst, args []cell) {
	x, class, mode := args[0], args[len(args)-2], ir.Mode(args[len(args)-1].bits)
	if len(args) == 3 && !m.isInstance(in, x, class, mode, true) || len(args) > 3 && !m.conforms(in, x, class, mode) {
		m.undefined("a value is not of the class that it is refined to", cell{})
	}
}

// conforms reports whether a table may be that of a protocol. While that is open, any may.
func (m *memory) conforms(in *inst, table, protocol cell, mode ir.Mode) bool {
	members, closed := m.membersOf(protocol)
	found := slices.IndexFunc(members, func(member cell) bool { return member.bits == table.bits })
	if m.recording {
		m.noteConformance(in, table, members, found, mode)
	}
	if m.definiteAddress(table) == 0 {
		return mode&ir.OrNull != 0
	}
	return !closed || found >= 0
}

// followKeyPath returns the address of the field that a path leads to.
func (m *memory) followKeyPath(root, path cell) cell {
	for {
		m.spend(1)
		offset := m.fixedField(path, 0, ir.I64)
		root.bits = (root.bits + m.definite(offset)) & ones(m.pointerBits())
		m.expectNull(true) // a made-up path has to end
		path = m.fixedField(path, wordBytes, ir.Ptr)
		if m.expectNull(false); m.definiteAddress(path) == 0 {
			return root
		}
		root = m.field(root, 0, ir.Ptr)
	}
}

func (m *memory) expectNull(often bool) {
	if m.recording {
		m.site(m.at.site).nullTested = often
	}
}
