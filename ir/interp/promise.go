package interp

import (
	"slices"
	"strconv"
	"strings"

	"github.com/optbench/optbench/ir"
)

// A promise is what attributes or metadata say of a value.
type promise struct {
	ir.Promises
	orNull      uint64 // dereferenceable_or_null
	ranges      []interval
	notClasses  uint16 // nofpclass
	initializes bool
	deadAtExit  bool // nothing reads it once the function is left
	deadUnwound bool // the same, if it is left by unwinding
	restricts   bool // some values break the promise
}

// An interval is the numbers from low up to high, which is left out. It may wrap.
// A value must be in one interval of each group.
type interval struct {
	low, high uint64
	group     uint8
}

var noPromise = &promise{Promises: ir.Promises{Memory: ir.AnyMemory}}

// promise joins the attributes of a call with those of its callee.
func (u *unit) promise(site, callee ir.Attrs) *promise {
	if site == 0 && callee == 0 {
		return noPromise
	}
	key := [2]ir.Attrs{site, callee}
	p := u.promises[key]
	if p == nil {
		p = new(*noPromise)
		for group, attrs := range key {
			p.learn(u.AttrSet(attrs), uint8(group))
		}
		p.settle()
		u.promises[key] = p
	}
	return p
}

func (p *promise) learn(set *ir.AttrSet, group uint8) {
	p.Facts |= set.Facts
	p.Memory &= set.Memory
	p.Align, p.Dereferenceable = max(p.Align, set.Align), max(p.Dereferenceable, set.Dereferenceable)
	if set.Pointee != 0 {
		p.Pointee = set.Pointee
	}
	for _, a := range set.List {
		words := strings.FieldsFunc(a.Arg, func(r rune) bool { return strings.ContainsRune("(), ", r) })
		switch a.Name {
		case "captures": // whatever part is captured, it is not the right to write
			if !strings.Contains(a.Arg, "(address, provenance") && !strings.HasPrefix(a.Arg, "(provenance") {
				p.Facts |= ir.NoCapture
			}
		case "dereferenceable_or_null":
			if len(words) == 1 {
				p.orNull = max(p.orNull, parseBits(words[0]))
			}
		case "range":
			if len(words) == 3 {
				p.ranges = append(p.ranges, interval{parseBits(words[1]), parseBits(words[2]), group})
			}
		case "nofpclass":
			for _, word := range words {
				p.notClasses |= floatClassNames[word] | uint16(parseBits(word))
			}
		case "initializes":
			p.initializes = true
		case "dead_on_return":
			p.deadAtExit = true
		case "dead_on_unwind":
			p.deadUnwound = true
		}
	}
}

// and joins to p a promise from another module.
func (p *promise) and(q *promise) *promise {
	if q == noPromise {
		return p
	}
	both := new(*p)
	both.Facts, both.Memory, both.notClasses = p.Facts|q.Facts&^ir.ByVal, p.Memory&q.Memory, p.notClasses|q.notClasses
	both.Align, both.Dereferenceable, both.orNull = max(p.Align, q.Align), max(p.Dereferenceable, q.Dereferenceable), max(p.orNull, q.orNull)
	both.initializes, both.ranges = p.initializes || q.initializes, slices.Clone(p.ranges)
	for _, r := range q.ranges {
		both.ranges = append(both.ranges, interval{r.low, r.high, r.group + 2})
	}
	both.settle()
	return both
}

func (p *promise) settle() {
	if p.Dereferenceable > 0 || p.orNull > 0 {
		p.Facts |= ir.NoUndef
	}
	p.restricts = p.Facts&(ir.NonNull|ir.NoUndef) != 0 || p.Align > 1 || p.ranges != nil || p.notClasses != 0
}

// parseBits returns 0 for what is no number of 64 bits.
func parseBits(word string) uint64 {
	if n, err := strconv.ParseInt(word, 10, 64); err == nil {
		return uint64(n)
	}
	if n, err := strconv.ParseUint(word, 10, 64); err == nil {
		return n
	}
	return 0
}

func (p *promise) inRange(x uint64, width uint8) bool {
	var stated, met uint8
	for _, r := range p.ranges {
		stated |= 1 << r.group
		if (x-r.low)&ones(width) < (r.high-r.low)&ones(width) {
			met |= 1 << r.group
		}
	}
	return met == stated
}

// allows reports whether every value that c may have keeps the promise.
func (p *promise) allows(c cell, l leaf) bool {
	switch {
	case l.scalar.IsPtr():
		return (!p.Has(ir.NonNull) || c.bits&^c.open != 0) && (c.bits|c.open)&(max(p.Align, 1)-1) == 0
	case l.scalar.Bits() > 64:
		return true
	case l.scalar.IsFloat():
		return p.notClasses == 0 || c.open == 0 && floatClass(l.scalar, []cell{c})&p.notClasses == 0
	}
	return p.ranges == nil || c.open == 0 && p.inRange(c.bits, l.width)
}

// enforce makes poison of a value that breaks its promise, or ends the run.
func (m *memory) enforce(p *promise, s *shape, value []cell) {
	for i, l := range s.leaves {
		c := &value[i]
		if !p.allows(*c, l) || m.recording && p.ranges != nil && l.scalar.Bits() > 64 {
			c.poison = true
		}
		if p.Has(ir.NoUndef) && !c.defined() && !isOpenNaN(l.scalar, *c) {
			m.undefined("a value breaks its attributes or metadata", *c)
		}
		if size := max(p.Dereferenceable, p.orNull); size > 0 && l.scalar.IsPtr() && (c.bits != 0 || p.Dereferenceable > 0) {
			m.vouchFor(*c, size)
		}
	}
}

// An annotation is the metadata of a memory access.
type annotation struct {
	promise   promise
	class     accessClass
	fields    []taggedField // !tbaa.struct
	invariant bool
	unknown   bool // it restricts behaviour in a way that is not modelled
}

type taggedField struct {
	offset, size uint64
	tag          ir.MD
}

var noAnnotation = &annotation{promise: *noPromise}

func (u *unit) annotation(list []ir.Attachment) *annotation {
	if len(list) == 0 {
		return noAnnotation
	}
	a := u.loads[&list[0]] // lists are interned
	if a == nil {
		a = new(*noAnnotation)
		for _, attached := range list {
			u.annotate(a, attached)
		}
		a.promise.settle()
		u.loads[&list[0]] = a
	}
	return a
}

func (u *unit) annotate(a *annotation, attached ir.Attachment) {
	p, node := &a.promise, attached.Node
	parts := len(u.MDInfo(node).Operands)
	switch attached.Kind {
	case "nonnull":
		p.Facts |= ir.NonNull
	case "noundef":
		p.Facts |= ir.NoUndef
	case "align":
		p.Align = u.mdNumber(node, 0)
	case "dereferenceable":
		p.Dereferenceable = u.mdNumber(node, 0)
	case "dereferenceable_or_null":
		p.orNull = u.mdNumber(node, 0)
	case "nofpclass":
		p.notClasses = uint16(u.mdNumber(node, 0))
	case "range":
		for i := 0; i+1 < parts; i += 2 {
			p.ranges = append(p.ranges, interval{low: u.mdNumber(node, i), high: u.mdNumber(node, i+1)})
		}
	case "invariant.load":
		a.invariant = true
	case "invariant.group":
		a.unknown = true
	case "tbaa":
		a.class.tag = node
		a.invariant = a.invariant || parts == 4 && u.mdNumber(node, 3) == 1
	case "alias.scope":
		a.class.scopes = node
	case "noalias":
		a.class.apartFrom = node
	case "tbaa.struct":
		for i := 0; i+2 < parts; i += 3 {
			a.fields = append(a.fields, taggedField{u.mdNumber(node, i), u.mdNumber(node, i+1), u.mdPart(node, i+2)})
		}
	}
}

// mdPart returns operand i of a node, or null if it has none.
func (u *unit) mdPart(node ir.MD, i int) ir.MD {
	if parts := u.MDInfo(node).Operands; i < len(parts) {
		return parts[i]
	}
	return 0
}

func (u *unit) mdNumber(node ir.MD, i int) uint64 {
	return u.ConstInfo(u.MDInfo(u.mdPart(node, i)).Value).Bits
}
