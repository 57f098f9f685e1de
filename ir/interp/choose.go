package interp

import (
	"cmp"
	"math"
	"slices"

	"github.com/optbench/optbench/ir"
)

// The world makes up what a function needs from outside, as the search would have it.
type world struct {
	search
	wantedShape uint64
	hint        hint
	improvised  wordTable // what a replay has made up
}

// A hint is what the next byte should be, unless the search says otherwise.
type hint struct {
	given bool
	bits  uint64
}

// A choiceID indexes the choices of a trace. 0 is none.
type choiceID uint16

// A choice is one value that the world made up.
type choice struct {
	key      choiceKey
	leaf     leaf
	value    cell
	origin   origin
	promise  *promise // nil for none
	compared bool     // it has steered the run
}

func (c *choice) promised() *promise { return cmp.Or(c.promise, noPromise) }

// A choiceKey names a choice in a way that lasts from one run to the next.
type choiceKey struct{ site, nth int32 }

// An origin says where a choice went, for people.
type origin struct {
	place place
	where uint64 // an argument's number, an address, or a callee
	when  uint32 // how many events had passed
}

type place uint8

const (
	inArgument place = iota
	inMemory
	inResult
	inPureResult
	inUnwinding
	inClass
	inAgreement
)

// A style is a way to make up the values that no override sets.
type style uint8

const (
	calm     style = iota // small numbers and good pointers, which get far
	mixed                 // mostly calm
	wild                  // boundaries, the function's constants, noise
	aliasing              // calm, but pointers often lead to the same objects
	sparse                // calm, and mostly zeros, so that a count of several bytes is small
)

// nextKey seeds the choice that the current instruction is about to make.
func (m *world) nextKey() (choiceKey, *override) {
	if len(m.trace.choices) == math.MaxUint16 {
		m.stop(ending{kind: endExhausted, reason: "it reads too much"})
	}
	site := m.site(m.at.site)
	key := choiceKey{m.at.site, site.choices}
	site.choices++
	m.noise = scramble(m.seed, uint64(key.site)<<32|uint64(key.nth))
	m.effort += 2
	for i := site.override; i != 0; i = m.overrides[i].sameSite {
		if m.overrides[i].key == key {
			return key, &m.overrides[i]
		}
	}
	return key, nil
}

func (m *world) commit(c choice) cell {
	c.value.from = choiceID(len(m.trace.choices))
	m.trace.choices = append(m.trace.choices, c)
	return c.value
}

// choose makes up a value that keeps a promise.
func (m *world) choose(l leaf, p *promise, where origin) cell {
	key, forced := m.nextKey()
	var c cell
	switch {
	case forced != nil && forced.kind == choicePoison && !p.Has(ir.NoUndef):
		c.poison = true
	case forced != nil && forced.kind == choiceUndef && where.place == inArgument && !p.Has(ir.NoUndef):
		c.open = ones(l.width)
	case p.only != nil && !l.scalar.IsPtr():
		c.bits = p.only[m.random()%uint64(len(p.only))]
		if forced != nil && slices.Contains(p.only, forced.value) {
			c.bits = forced.value
		}
	case l.scalar.IsPtr():
		c = m.choosePointer(key, p, forced, where)
	case forced != nil && forced.kind == choiceFresh && l.width == m.pointerBits():
		c = m.freshPointer(p, forced, where) // an integer turned out to be used as an address
		if where.place != inMemory {
			c.object = 0
		}
	case forced != nil && forced.kind == choiceValue && p.allows(cell{bits: forced.value & ones(l.width)}, l):
		c.bits = forced.value & ones(l.width)
	case l.scalar.IsFloat():
		c.bits = m.chooseFloat(l, p)
	case m.hint.given && l.width == 8:
		c.bits = m.hint.bits
	default:
		c.bits = m.chooseInteger(l, p)
	}
	return m.commit(choice{key: key, leaf: l, value: c, origin: where, promise: p})
}

func (m *search) daring() bool {
	return m.input.style == wild && m.random()%4 != 0 || m.input.style == mixed && m.random()%4 == 0
}

func (m *search) chooseInteger(l leaf, p *promise) uint64 {
	var x uint64
	switch r := m.random(); {
	case m.daring():
		x = m.daringInteger(l.width)
	case m.input.style == sparse:
		x = r >> 8 % 4 * (r % 3 / 2)
	case l.width == 8 && r%4 == 0: // strings have to end
		x = 0
	case l.width == 8 && r%4 == 1:
		x = ' ' + r>>8%95
	case l.scalar.Bits() > 64 && l.offset%16 != 0:
	default:
		x = r >> 8 % 13
	}
	if x &= ones(l.width); len(p.ranges) > 0 && !p.inRange(x, l.width) {
		r := p.ranges[len(p.ranges)-1] // of several attributes, the last is the narrowest
		if r.group == 0 {
			r = p.ranges[m.random()%uint64(len(p.ranges))]
		}
		x = (r.low + x%max(1, (r.high-r.low)&ones(l.width))) & ones(l.width)
	}
	return x
}

func (m *search) daringInteger(width uint8) uint64 {
	r := m.random()
	nearby := r>>8%3 - 1
	switch r % 8 {
	case 0:
		return nearby
	case 1:
		return signBit(width) + nearby
	case 2:
		return 1<<(r>>16%uint64(width)) + nearby
	case 3:
		return -(r >> 16 % 40)
	case 4, 5:
		if len(m.constants) > 0 {
			return m.constants[r>>16%uint64(len(m.constants))] + nearby
		}
	}
	return m.random()
}

var specialFloats = [...]float64{
	0, math.Copysign(0, -1), math.Copysign(0, -1), 1, -1, math.Inf(1), math.Inf(-1), math.NaN(), math.NaN(),
	math.MaxFloat32, math.MaxFloat64, math.SmallestNonzeroFloat32, math.SmallestNonzeroFloat64, 1 << 31, -1 << 63, 1<<53 + 2,
}

func (m *search) chooseFloat(l leaf, p *promise) uint64 {
	r := m.random()
	x := float64(int64(r>>8%48)-8) / 4
	switch {
	case !m.daring() || p.notClasses != 0:
	case r%3 == 0:
		x = float64(int32(r>>16)) / 1e5
	default:
		x = specialFloats[r>>16%uint64(len(specialFloats))]
	}
	if isNative(l.scalar) {
		return fromNative(l.scalar, x).bits
	}
	// The cells of a wide float are chosen apart, so each must be valid beside any other.
	f := formatOf(l.scalar)
	if l.scalar.Bits() > 64 && l.offset%16 == 0 {
		return uint64(f.explicit)<<63 | r>>60<<59
	}
	return (uint64(f.bias())+r>>8%4)<<f.exponentShift() | r>>16&3<<f.exponentShift()>>2 | r>>20&1*f.signMask()
}

func (m *world) choosePointer(key choiceKey, p *promise, forced *override, where origin) cell {
	nullable := !p.Has(ir.NonNull) && p.Dereferenceable == 0 && !p.Has(ir.ByVal)
	var address uint64
	if forced = m.favoured(key, where.place, forced); m.dynamic {
		if c, ok := m.chooseSingleton(forced); ok {
			return c
		}
	}
	switch r := m.random(); {
	case forced != nil && (forced.kind == choiceFresh || forced.kind == choiceFrozen):
		return m.freshPointer(p, forced, where)
	case forced != nil && forced.kind == choiceHollow && forced.value == 0:
		c := m.freshPointer(p, nil, where)
		if p.Dereferenceable == 0 {
			c.object = hollow
		}
		return c
	case forced != nil && forced.kind == choiceMisaligned:
		return advance(m.freshPointer(p, nil, where), max(p.Align, forced.value, 1))
	case forced != nil:
		address = forced.value & ones(m.pointerBits())
	case m.site(key.site).nullTested && r%2 == 0, m.input.style == wild && r%16 == 0: // lists have to end
	case m.input.style == aliasing && r%4 != 0 && len(m.madeUp) > 0:
		address = m.base(newObjectID(classMadeUp, int(r>>8%uint64(min(len(m.madeUp), 3))))) + r>>16%8/6*m.wordSize
	default:
		return m.freshPointer(p, forced, where)
	}
	id := m.objectAt(address)
	switch {
	case address&(max(p.Align, 1)-1) != 0:
	case id == 0 && (address == 0 && nullable || address != 0 && p.Dereferenceable == 0 && magnitude(signed(address, m.pointerBits())) < 4096):
		return cell{bits: address}
	case id == 0 || isExclusive(p) || m.object(id).dead || m.object(id).shields > 0:
	case id.class() == classLocal && where.place == inResult && m.object(id).escaped && !m.hasClasses && !m.strays(cell{bits: address, object: id}):
		m.object(id).aliased = true
		return cell{bits: address, object: id}
	case !m.object(id).public, id.isSymbol() && !m.mayHandOut(id):
	case m.hasClasses && !m.mayBeObject(id, address):
	case forced != nil && forced.kind == choiceHollow && p.Dereferenceable == 0 && id.class() == classMadeUp:
		return cell{bits: address, object: hollow}
	default:
		m.object(id).aliased = true
		m.noteHandedOut(m.pointerTo(id))
		return cell{bits: address, object: id}
	}
	return m.freshPointer(p, nil, where)
}

// isExclusive reports whether no other pointer may be used to reach the same memory.
func isExclusive(p *promise) bool {
	return p.Facts&(ir.NoAlias|ir.ByVal) != 0 || p.deadAtExit || p.deadUnwound
}

func (m *world) freshPointer(p *promise, forced *override, where origin) cell {
	c := m.newMadeUp(!isExclusive(p))
	o := &m.madeUp[c.object.index()]
	o.madeBy = choiceID(len(m.trace.choices))
	o.writable = p.Has(ir.NoAlias) && where.place == inResult // an allocation
	if where.place == inArgument {
		o.argument, o.outlives, o.unwinds = true, !p.deadAtExit && !p.Has(ir.ByVal), !p.deadUnwound && !p.Has(ir.StructRet)
		o.immutable = p.Has(ir.NoAlias) && p.Memory&ir.AnyWrite == 0
	}
	o.immutable = o.immutable || forced != nil && forced.kind == choiceFrozen
	return c
}

func (m *machine) chooseArguments(p *program) {
	f := p.f
	for i := range f.NumParams() {
		promised := p.unit.promise(0, f.Signature().Param(i))
		if m.thorough && knownFuncOf(f.Name()) != nil { // as optimisers know of the library, even where it is defined
			promised = promised.and(wellDefined)
		}
		if m.callers.known {
			promised = promised.and(m.callers.params[i].promise)
			if m.passConstant(p, i) {
				continue
			}
		}
		for _, l := range p.unit.shape(f.Type(f.Param(i))).leaves {
			c := m.choose(l, promised, origin{inArgument, uint64(i), 0})
			m.trace.arguments = append(m.trace.arguments, c)
		}
	}
}

// chooseUnwinding decides whether a call throws.
func (m *world) chooseUnwinding(in *inst, matters bool) bool {
	key, forced := m.nextKey()
	unwinds := forced != nil && forced.value&1 != 0 || forced == nil && m.input.style == wild && m.random()%16 == 0
	m.commit(choice{key: key, leaf: leaf{scalar: ir.I1, width: 1}, value: boolCell(unwinds, 0), origin: origin{inUnwinding, 0, uint32(m.events)}, compared: true})
	switch {
	case unwinds:
		m.reachGoal(in.goal)
	case m.wants(in.goal) && matters:
		m.suggest(in.goal, toNewBlock, override{key: key, value: 1})
	case m.wants(in.goal) && m.hasPrivateArgument():
		m.suggest(in.goal, toBoundary, override{key: key, value: 1})
	}
	return unwinds
}

// hasPrivateArgument reports whether the caller can see memory that callees cannot.
func (m *world) hasPrivateArgument() bool {
	for _, c := range m.trace.arguments {
		if c.object.class() == classMadeUp && !m.madeUp[c.object.index()].public && !m.madeUp[c.object.index()].immutable {
			return true
		}
	}
	return false
}
