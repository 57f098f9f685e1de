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
	only        []uint64 // the values that its callers pass
	notClasses  uint16   // nofpclass
	initializes bool
	deadAtExit  bool   // nothing reads it once the function is left
	deadBytes   uint64 // or only so many
	deadUnwound bool   // the same, if it is left by unwinding
	writable    bool
	unkept      bool // no copy of the pointer outlasts the call, but for the result
	unreturned  bool // nor is it the result
	ignored     bool // the callee does not use the argument
	restricts   bool // some values break the promise
}

// An interval is the numbers from low up to high, which is left out. It may wrap.
// A value must be in one interval of each group.
type interval struct {
	low, high uint64
	group     uint8
}

var wellDefined = &promise{Promises: ir.Promises{Facts: ir.NoUndef, Memory: ir.AnyMemory}}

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
	p.Memory &= withoutErrno(set)
	p.Align, p.Dereferenceable = max(p.Align, set.Align), max(p.Dereferenceable, set.Dereferenceable)
	if set.Pointee != 0 {
		p.Pointee = set.Pointee
	}
	for _, a := range set.List {
		words := strings.FieldsFunc(a.Arg, func(r rune) bool { return strings.ContainsRune("(), ", r) })
		switch a.Name {
		case "captures": // whatever part is captured, it is not the right to write
			general, _, _ := strings.Cut(a.Arg, "ret:")
			p.unkept = !strings.Contains(general, "provenance")
			if p.unkept || strings.Contains(general, "read_provenance") {
				p.Facts |= ir.NoCapture
			}
			p.unreturned = !strings.Contains(a.Arg, "provenance")
		case "nocapture":
			p.unkept, p.unreturned = true, true
		case "writable", "sret":
			p.writable = true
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
			if p.deadAtExit = len(words) == 0; !p.deadAtExit {
				p.deadBytes = parseBits(words[0])
			}
		case "dead_on_unwind":
			p.deadUnwound = true
		}
	}
}

// withoutErrno counts errno and a target's own state as hidden memory, since no access that optimisers keep in order reaches them.
func withoutErrno(set *ir.AttrSet) ir.Memory {
	const other = ir.ReadsOther | ir.WritesOther
	a, _ := set.Find("memory")
	general, _, _ := strings.Cut(strings.Trim(a.Arg, "()"), ",")
	var allowed ir.Memory
	switch general {
	case "", "readwrite":
		allowed = other
	case "read":
		allowed = ir.ReadsOther
	case "write":
		allowed = ir.WritesOther
	}
	if set.Memory&^allowed&ir.WritesOther != 0 {
		return set.Memory&^(other&^allowed) | ir.WritesHidden
	}
	return set.Memory &^ (other &^ allowed)
}

// and joins to p a promise from another module.
func (p *promise) and(q *promise) *promise {
	if q == noPromise {
		return p
	}
	both := new(*p)
	both.Facts, both.Memory, both.notClasses = p.Facts|q.Facts&^ir.ByVal, p.Memory&q.Memory, p.notClasses|q.notClasses
	both.Align, both.Dereferenceable, both.orNull = max(p.Align, q.Align), max(p.Dereferenceable, q.Dereferenceable), max(p.orNull, q.orNull)
	both.unkept, both.unreturned, both.ignored = p.unkept || q.unkept, p.unreturned || q.unreturned, p.ignored || q.ignored
	both.only = q.only
	both.initializes, both.ranges = p.initializes || q.initializes, slices.Clone(p.ranges)
	for _, r := range q.ranges {
		both.ranges = append(both.ranges, interval{r.low, r.high, r.group + 2})
	}
	both.settle()
	return both
}

// withoutSize drops what p says of how many bytes can be read.
func (p *promise) withoutSize() *promise {
	q := new(*p)
	q.Dereferenceable, q.orNull = 0, 0
	return q
}

func (p *promise) settle() {
	if p.Dereferenceable > 0 || p.orNull > 0 {
		p.Facts |= ir.NoUndef
	}
	p.restricts = p.Facts&(ir.NonNull|ir.NoUndef) != 0 || p.Align > 1 || p.ranges != nil || p.notClasses != 0 || p.writable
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
		return p.notClasses == 0 || (c.open == 0 || c.mark.isNear()) && floatClass(l.scalar, []cell{c})&p.notClasses == 0
	}
	return p.ranges == nil || c.open == 0 && p.inRange(c.bits, l.width)
}

// enforce makes poison of a value that breaks its promise, or ends the run.
func (m *memory) enforce(p *promise, s *shape, value []cell) {
	for i, l := range s.leaves {
		c := &value[i]
		if m.aiming && c.from != 0 {
			m.probePromise(p, *c, l)
		}
		unknowable := m.recording && p.ranges != nil && l.scalar.Bits() > 64
		if !p.allows(*c, l) || unknowable {
			c.poison = true
		}
		if l.scalar.IsPtr() && c.defined() && c.object != 0 && c.object != hollow {
			m.promiseOfObject(p, c)
		}
		if p.Has(ir.NoUndef) && !isWellDefined(l, *c) {
			m.undefined("a value breaks its attributes or metadata", *c)
		}
		if size := max(p.Dereferenceable, p.orNull); size > 0 && l.scalar.IsPtr() && (c.bits != 0 || p.Dereferenceable > 0) {
			m.promiseBytes(*c, size)
		}
	}
}

// isWellDefined reports whether c is one value, although a recording may not know which.
func isWellDefined(l leaf, c cell) bool {
	if c.poison || c.mark == markUndef {
		return false
	}
	return c.open == 0 || c.mark == markFrozen || c.mark.isNear() || isOpenNaN(l.scalar, c)
}

func (m *memory) promiseOfObject(p *promise, pointer *cell) {
	switch o := m.object(pointer.object); {
	case o.onStack && !o.typed && p.Align > o.align:
		pointer.poison = true
	case m.recording:
		o.writable = o.writable || p.writable
		if p.Has(ir.NoUndef) {
			o.claimedAlign = max(o.claimedAlign, p.Align)
		}
	case pointer.object.class() == classMadeUp:
		m.doubtAlignment(o, *pointer, p.Align)
	}
}

// An annotation is the metadata of a memory access.
type annotation struct {
	promise   promise
	class     accessClass
	fields    []taggedField // !tbaa.struct
	callees   ir.MD         // the only functions that an indirect call may go to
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
	case "callees":
		a.callees = node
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
