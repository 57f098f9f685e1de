package interp

import (
	"math"
	"slices"

	"github.com/optbench/optbench/ir"
)

// The world of dynamic objects is made up word by word, to suit the layout of the
// object that a word is in. So a plain load and an operator find the same there.
//
// The optimised function may guard or deoptimise elsewhere than the original,
// and look at what that never did. A replay therefore makes up words as well.

// These set type words and the attributes of classes apart from memory, in a trace's world.
const (
	typeEpoch = pureEpoch - 1 - iota
	attributeEpoch
)

// A vocabulary is what the original function mentions, from which its world is built.
type vocabulary struct {
	dynamic  bool   // its pointers are dynamic values
	builtins uint16 // a bit for each that it names
	classes  []cell // of the module
	shapes   []knownShape
}

type knownShape struct {
	cell
	capacity int64
}

// maxVocabulary bounds the classes and the shapes that are gathered.
const maxVocabulary = 256

// learnOperation adds what a managed operation of the original mentions.
func (m *machine) learnOperation(p *program, in *inst) {
	args := p.f.CallArgs(in.value)
	m.dynamic = m.dynamic || in.op.IsGuard() || in.op == ir.OpDynamic || ir.OpTuple <= in.op && in.op <= ir.OpAppend || in.op == ir.OpItem
	m.hasClasses = m.hasClasses || m.dynamic || ir.OpTypeOf <= in.op && in.op <= ir.OpRefine
	switch {
	case in.op == ir.OpGuardShape || in.op == ir.OpTransition:
		m.learnShapes(p.unit, p.f.ObjectOf(args[1]))
	case p.f.Operator(in.value) == ir.DynRecord:
		m.learnShapes(p.unit, p.f.ObjectOf(args[0]))
	case in.op == ir.OpIsA || in.op == ir.OpGuardType || in.op == ir.OpRefine && p.f.Type(in.value).IsPtr():
		if class := p.regs[in.b]; p.f.IsConst(args[1]) && class.object.isSymbol() && len(m.classes) < maxVocabulary && !slices.Contains(m.classes, class) {
			m.classes = append(m.classes, class)
		}
	}
}

func (m *world) learnConstant(c cell) {
	if c.object.class() != classRuntime || !m.recording {
		return
	}
	if b := m.builtinAt(c.bits); b != 0 {
		m.dynamic, m.hasClasses, m.builtins = true, true, m.builtins|1<<b
	}
}

// learnShapes adds a shape and its ancestors.
func (m *machine) learnShapes(u *unit, shape ir.Object) {
	for ; len(m.shapes) < maxVocabulary; shape, _ = u.PointerAt(shape, shapeParent) {
		var address [1]cell
		capacity, known := u.IntAt(shape, shapeCapacity)
		if !known || !m.addressOf(original, shape.Global, address[:], 0) {
			return
		}
		next := knownShape{advance(address[0], uint64(shape.Offset)), capacity}
		if slices.Contains(m.shapes, next) {
			return
		}
		m.shapes = append(m.shapes, next)
	}
}

func (m *world) pointerLeaf() leaf { return leaf{scalar: ir.Ptr, width: m.pointerBits()} }

var (
	intLeaf     = leaf{scalar: ir.I64, width: 64}
	floatLeaf   = leaf{scalar: ir.Double, width: 64}
	someValue   = &promise{Promises: ir.Promises{Facts: ir.NonNull, Memory: ir.AnyMemory}}
	edgeNumbers = [...]float64{math.MaxInt32, math.MaxInt32 - 2, math.MinInt32, math.MinInt32 + 1, 1 << 31, 1<<32 + 5, 1<<30 + 1, 46341, -1, -7}
)

// settled returns a word of the world, if it has been made up.
func (m *world) settled(address uint64, epoch uint32) (cell, bool) {
	table := &m.trace.world
	i := table.find(address, epoch)
	if i == 0 && !m.recording && len(m.improvised.list) > 1 {
		table = &m.improvised
		i = table.find(address, epoch)
	}
	w := &table.list[i]
	return cell{bits: w.bits, object: w.object, from: w.from[0]}, i != 0
}

func (m *world) settle(address uint64, epoch uint32, c cell) cell {
	table := &m.trace.world
	if !m.recording {
		if table = &m.improvised; len(table.list) == 0 {
			table.reset()
		}
	}
	i, _ := table.get(address, epoch)
	table.list[i].bits, table.list[i].object, table.list[i].from[0] = c.bits, c.object, c.from
	return c
}

// beginChoice and endChoice enclose a choice that a replay may have to make too.
func (m *world) beginChoice(where origin) (choiceKey, *override) {
	if m.recording {
		return m.nextKey()
	}
	m.noise = scramble(m.seed+uint64(where.when), where.where)
	return choiceKey{}, nil
}

func (m *world) endChoice(key choiceKey, l leaf, c cell, where origin) cell {
	if c.from = 0; !m.recording {
		return c
	}
	return m.commit(choice{key: key, leaf: l, value: c, origin: where})
}

// laidOutWord returns what the world holds in a word of an object that has a layout.
// It must not read memory, since its caller is in the middle of that.
func (m *world) laidOutWord(w *word) word {
	c, known := m.settled(w.source, w.sourceEpoch)
	if !known {
		c = m.settle(w.source, w.sourceEpoch, m.inventWord(w.layout, origin{inMemory, w.source, w.sourceEpoch}))
	}
	return word{bits: c.bits, object: c.object, from: [8]choiceID{c.from}}
}

func (m *world) inventWord(layout ir.Builtin, where origin) cell {
	id := objectID(where.where >> m.shift)
	switch offset := where.where - m.base(id); {
	case layout == foreignShape:
		return cell{}
	case layout == ir.TypeClass:
		return m.inventClassWord(id, offset)
	case layout == ir.IntClass || layout == ir.FloatClass:
		return m.inventNumber(layout, where)
	case layout == ir.RecordClass && offset == 0:
		return m.inventShape(id, where)
	case offset == 0 && (layout == ir.StringClass || layout == ir.TupleClass || layout == ir.ListClass):
		return m.inventLength(layout, where)
	case layout == ir.StringClass:
		const letters, variation = 0x6060606060606060, 0x0303030303030303
		return cell{bits: letters + scramble(m.seed, where.where)&variation}
	case layout == ir.ListClass && offset == listItems:
		items := m.newMadeUp(true)
		m.layOut(items.object, valueArray)
		return m.note(items, where)
	}
	return m.inventValue(where)
}

// note lists a pointer in the description of an input, although no other could have been chosen.
func (m *world) note(c cell, where origin) cell {
	key, _ := m.beginChoice(where)
	m.endChoice(key, m.pointerLeaf(), c, where)
	return c
}

func (m *world) inventClassWord(id objectID, offset uint64) cell {
	switch offset {
	case 0:
		return m.pointerTo(id)
	case ir.SizeOffset:
		return cell{bits: 4 * heapAlign}
	case ir.ParentOffset, ir.MembersOffset:
		return cell{}
	}
	return m.newMadeUp(true) // a method, or the deinit
}

func (m *world) inventValue(where origin) cell {
	if m.recording {
		return m.choose(m.pointerLeaf(), someValue, where)
	}
	return m.newMadeUp(true)
}

func (m *world) inventNumber(class ir.Builtin, where origin) cell {
	key, forced := m.beginChoice(where)
	l, r := intLeaf, m.random()
	if class == ir.FloatClass {
		l = floatLeaf
	}
	x := float64(r >> 8 % 6)
	switch daring := m.daring(); {
	case forced != nil && forced.kind == choiceValue:
		return m.endChoice(key, l, cell{bits: forced.value}, where)
	case daring && r%4 == 0 && class == ir.IntClass:
		return m.endChoice(key, l, cell{bits: m.daringInteger(64)}, where)
	case daring && r%4 == 0:
		x = specialFloats[r>>16%uint64(len(specialFloats))]
	case daring && r%4 == 1:
		x = edgeNumbers[r>>16%uint64(len(edgeNumbers))]
	case daring && r%4 == 2:
		x = float64(int64(r>>16%48)-24) / 4
	}
	return m.endChoice(key, l, numberAs(l, x), where)
}

func numberAs(l leaf, x float64) cell {
	if isNative(l.scalar) {
		return fromNative(l.scalar, x)
	}
	if !(math.Abs(x) < 1<<63) { // Go leaves the conversion to the processor
		return cell{bits: signBit(l.width) - 1}
	}
	return cell{bits: uint64(int64(x)) & ones(l.width)}
}

func (m *world) inventLength(class ir.Builtin, where origin) cell {
	const longest = 200
	key, forced := m.beginChoice(where)
	r := m.random()
	n := 4 + r%4
	switch {
	case forced != nil && forced.kind == choiceValue && forced.value <= longest:
		n = forced.value
	case class == ir.StringClass || m.daring():
		n = r % 4
	}
	return m.endChoice(key, intLeaf, cell{bits: n}, where)
}

// inventShape prefers the shape that a guard is waiting for. A record that the function made has only so much room.
func (m *world) inventShape(record objectID, where origin) cell {
	key, forced := m.beginChoice(where)
	wanted := m.wantedShape
	switch r := m.random(); {
	case forced != nil && forced.kind == choiceValue:
		wanted = forced.value
	case forced == nil && wanted != 0 && (!m.daring() || r%8 != 0):
	case len(m.shapes) > 0 && r%4 != 1 && (forced == nil || m.shapes[r>>8%uint64(len(m.shapes))].bits != wanted):
		wanted = m.shapes[r>>8%uint64(len(m.shapes))].bits
	default:
		wanted = 0
	}
	i := slices.IndexFunc(m.shapes, func(s knownShape) bool { return s.bits == wanted })
	if i >= 0 && (record.class() != classLocal || m.recording && m.shapes[i].capacity < m.object(record).high/wordBytes) {
		m.noteHandedOut(m.shapes[i].cell)
		return m.endChoice(key, m.pointerLeaf(), m.shapes[i].cell, where)
	}
	shape := m.newMadeUp(true)
	m.layOut(shape.object, foreignShape)
	return m.endChoice(key, m.pointerLeaf(), shape, where)
}

// chooseSingleton sometimes makes a dynamic value None, True or False, which are known by their addresses.
func (m *world) chooseSingleton(forced *override) (cell, bool) {
	const calmDepth = 3
	switch r := m.random(); {
	case forced != nil && forced.kind == choiceBool:
		return m.builtin(ir.TrueObject + ir.Builtin(r%2)), true
	case forced == nil && m.resuming > calmDepth && r%4 != 0: // trees have to end
		return m.builtin(ir.NoneObject), true
	case forced == nil && m.daring() && r%8 == 0:
		return m.builtin(ir.NoneObject + ir.Builtin(r>>8%3)), true
	}
	return cell{}, false
}

// mayBeObject reports whether a made-up pointer may lead to an address, where pointers are to objects with headers.
func (m *world) mayBeObject(id objectID, address uint64) bool {
	switch o := m.object(id); id.class() {
	case classMadeUp:
		return address == m.base(id) && o.layout != valueArray && o.layout != foreignShape
	case classRuntime:
		return m.builtinAt(address) != 0
	default:
		offset := int64(address - m.base(id))
		return o.immutable && o.low <= offset && offset <= o.high || !m.dynamic || m.symbols.info(m.side, id).Kind != ir.GlobalVar
	}
}
