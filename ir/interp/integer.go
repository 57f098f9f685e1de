package interp

import (
	"math/bits"

	"github.com/optbench/optbench/ir"
)

// Arithmetic computes with cells. It needs the heap only for the bounds and alignment of what a pointer points into.
type arithmetic struct{ heap }

// binary is integer arithmetic of up to 64 bits.
func (m *arithmetic) binary(op ir.Op, flags ir.Flags, width uint8, x, y cell) cell {
	if ir.OpUDiv <= op && op <= ir.OpSRem {
		m.checkDivision(op, width, x, y)
	}
	if x.mark == markUndef {
		x.bits = m.undefCell(width, uint64(m.steps)).bits // each use may see another value
	}
	c := cell{from: max(x.from, y.from)}
	c.bits, c.poison = integerResult(op, flags, width, x.bits, y.bits)
	if x.plain() && y.plain() {
		return c
	}
	c.poison = c.poison || x.poison || y.poison
	if x.object|y.object != 0 {
		if id, ok := m.addressArithmetic(op, x, y); ok {
			c.object = id
			return c
		}
		if (op == ir.OpSub || op == ir.OpXor) && m.areApart(x, y) {
			c.mark = markNonZero
		}
		x, y = m.blur(x, width), m.blur(y, width)
	}
	if x.open|y.open != 0 {
		c.open = openBits(op, width, x, y)
		c.poison = c.poison || flags != 0 || ir.OpShl <= op && op <= ir.OpAShr && y.bits|y.open >= uint64(width)
	}
	return c
}

func (m *arithmetic) checkDivision(op ir.Op, width uint8, x, y cell) {
	if y = m.blur(y, width); y.poison || y.bits&^y.open == 0 || y.mark == markUndef {
		m.undefined("division by zero", y)
	}
	if (op == ir.OpSDiv || op == ir.OpSRem) && y.bits|y.open == ones(width) &&
		((x.bits^signBit(width))&^x.open == 0 && !x.poison || x.poison && m.recording) {
		m.undefined("a division overflows", y)
	}
}

func integerResult(op ir.Op, flags ir.Flags, width uint8, x, y uint64) (z uint64, poison bool) {
	mask := ones(width)
	switch op {
	case ir.OpAdd, ir.OpSub, ir.OpMul:
		z, wraps, overflows := wrapping(op, width, x, y)
		return z, wraps && flags&ir.NUW != 0 || overflows && flags&ir.NSW != 0
	case ir.OpUDiv:
		return x / max(y, 1), flags&ir.Exact != 0 && x%max(y, 1) != 0
	case ir.OpURem:
		return x % max(y, 1), false
	case ir.OpSDiv:
		a, b := signed(x, width), signed(max(y, 1), width)
		return uint64(a/b) & mask, flags&ir.Exact != 0 && a%b != 0
	case ir.OpSRem:
		return uint64(signed(x, width)%signed(max(y, 1), width)) & mask, false
	case ir.OpShl:
		z = x << y & mask
		return z, y >= uint64(width) || flags&ir.NUW != 0 && z>>y != x || flags&ir.NSW != 0 && signed(z, width)>>y != signed(x, width)
	case ir.OpLShr:
		return x >> y, y >= uint64(width) || flags&ir.Exact != 0 && x>>y<<y != x
	case ir.OpAShr:
		return uint64(signed(x, width)>>y) & mask, y >= uint64(width) || flags&ir.Exact != 0 && x>>y<<y != x
	case ir.OpAnd:
		return x & y, false
	case ir.OpOr:
		return x | y, flags&ir.Disjoint != 0 && x&y != 0
	}
	return x ^ y, false
}

// wrapping adds, subtracts or multiplies, and says whether the result is wrong
// as an unsigned and as a signed number.
func wrapping(op ir.Op, width uint8, x, y uint64) (z uint64, wraps, overflows bool) {
	mask, sign := ones(width), signBit(width)
	switch op {
	case ir.OpAdd:
		z = (x + y) & mask
		return z, z < x, (z^x)&(z^y)&sign != 0
	case ir.OpSub:
		z = (x - y) & mask
		return z, x < y, (x^y)&(z^x)&sign != 0
	}
	high, low := bits.Mul64(x, y)
	return low & mask, high != 0 || low > mask, productOverflows(signed(x, width), signed(y, width), width)
}

func productOverflows(a, b int64, width uint8) bool {
	high, low := bits.Mul64(magnitude(a), magnitude(b))
	if a < 0 != (b < 0) {
		return high != 0 || low > signBit(width)
	}
	return high != 0 || low >= signBit(width)
}

func magnitude(n int64) uint64 {
	if n < 0 {
		return -uint64(n)
	}
	return uint64(n)
}

// openBits returns at least the bits of a result that the open bits of its operands can change.
func openBits(op ir.Op, width uint8, x, y cell) uint64 {
	either := x.open | y.open
	switch op {
	case ir.OpAnd:
		return either & (x.bits | x.open) & (y.bits | y.open)
	case ir.OpOr:
		return either &^ (x.bits &^ x.open) &^ (y.bits &^ y.open)
	case ir.OpXor:
		return either
	case ir.OpAdd, ir.OpSub, ir.OpMul:
		return (either | -either) & ones(width) // carries go up
	case ir.OpShl, ir.OpLShr, ir.OpAShr:
		if y.open == 0 {
			shifted, _ := integerResult(op, 0, width, x.open, y.bits)
			return shifted
		}
	}
	return ones(width)
}

// addressArithmetic recognises what means the same wherever an object lies,
// and returns the object that the result is an address in.
func (m *arithmetic) addressArithmetic(op ir.Op, x, y cell) (objectID, bool) {
	if x.open|y.open != 0 {
		return 0, false
	}
	if y.object != 0 && op.IsCommutative() {
		x, y = y, x
	}
	switch {
	case op == ir.OpSub && x.object == y.object:
		return 0, true
	case y.object != 0:
	case op == ir.OpAdd || op == ir.OpSub:
		return x.object, true
	case op == ir.OpAnd && ^y.bits&ones(m.pointerBits()) < m.alignOf(x.object),
		op == ir.OpOr && y.bits < m.alignOf(x.object):
		return x.object, true
	}
	return 0, false
}

// areApart reports whether two addresses lie within two different live objects of the function.
func (m *arithmetic) areApart(x, y cell) bool {
	within := func(c cell) bool {
		if c.object.class() != classLocal || !c.defined() {
			return false
		}
		o, offset := m.object(c.object), m.offset(c)
		return !o.dead && 0 <= offset && offset < o.high
	}
	return x.object != y.object && within(x) && within(y)
}

func (m *arithmetic) alignOf(id objectID) uint64 {
	if id.isSymbol() {
		return max(1, m.symbols.info(m.side, id).Align)
	}
	return m.object(id).align
}

// blur turns the address of a movable object into a number with open bits.
func (m *arithmetic) blur(c cell, width uint8) cell {
	if m.recording && c.object.movable() {
		c.open |= ones(width) &^ (m.alignOf(c.object) - 1)
	}
	c.object = 0
	return c
}

// addressBits turns a pointer into an integer of the same width.
func (m *arithmetic) addressBits(c cell) cell {
	if m.recording && c.object == hollow {
		m.giveUp("an address without provenance becomes an integer")
	}
	if !m.recording || !c.object.movable() {
		c.object = 0
	}
	return c
}

// intCast converts between integers and pointers of up to 64 bits.
func (m *arithmetic) intCast(op ir.Op, flags ir.Flags, from, to uint8, c cell) cell {
	if c.object != 0 && op != ir.OpIntToPtr {
		c = m.addressBits(c)
	}
	if c.object != 0 && from != to {
		c = m.blur(c, from)
	}
	switch z := c.bits & ones(to); op {
	case ir.OpSExt:
		c.bits, c.open = uint64(signed(c.bits, from)), uint64(signed(c.open, from))
	case ir.OpZExt:
		c.poison = c.poison || flags&ir.NonNeg != 0 && (c.bits|c.open)&signBit(from) != 0
	case ir.OpTrunc:
		c.poison = c.poison || flags != 0 && c.open != 0 ||
			flags&ir.NUW != 0 && z != c.bits || flags&ir.NSW != 0 && signed(z, to) != signed(c.bits, from)
	case ir.OpIntToPtr:
		if c.object == 0 {
			c.object = m.provenanceOf(z)
		}
	}
	if (c.mark == markNonZero && to < from) || (c.mark == markUndef && to > from) {
		c.mark = 0
	}
	c.bits, c.open = c.bits&ones(to), c.open&ones(to)
	return c
}

// An order is how two numbers compare.
type order uint8

const (
	less order = iota
	equal
	greater
)

func orderOf(p ir.Pred, width uint8, x, y uint64) order {
	if p.IsSigned() {
		x, y = x^signBit(width), y^signBit(width)
	}
	switch {
	case x == y:
		return equal
	case x < y || p.IsEquality():
		return less
	}
	return greater
}

func (o order) satisfies(p ir.Pred) bool {
	switch o {
	case less:
		return p.IfLess()
	case equal:
		return p.IfEqual()
	}
	return p.IfGreater()
}

// compare is icmp on pointers, or on integers of up to 64 bits.
func (m *arithmetic) compare(p ir.Pred, flags ir.Flags, width uint8, x, y cell) cell {
	c := boolCell(orderOf(p, width, x.bits, y.bits).satisfies(p), max(x.from, y.from))
	c.poison = x.poison || y.poison || flags&ir.SameSign != 0 && (x.bits^y.bits|x.open|y.open)&signBit(width) != 0
	if !m.recording {
		if (x.mark == markUndef || y.mark == markUndef) && !isDecided(p, width, opened(x, width), opened(y, width)) {
			c.mark = markUndef
		}
		return c
	}
	if x.open|y.open != 0 && !isDecided(p, width, x, y) {
		c.open = 1
	}
	if (x.object|y.object).movable() && (m.strays(x) || m.strays(y)) || x.object != y.object && m.placementMatters(p, x, y) {
		c.open = 1
	}
	return c
}

// opened shows the undef of a replay as a recording has it.
func opened(c cell, width uint8) cell {
	if c.mark == markUndef {
		c.open = ones(width)
	}
	return c
}

// isDecided reports whether a comparison comes out the same whatever the open bits are.
func isDecided(p ir.Pred, width uint8, x, y cell) bool {
	if p.IsEquality() {
		differing := (x.bits ^ y.bits) &^ (x.open | y.open)
		return differing != 0 || (x.mark == markNonZero && y.bits|y.open == 0)
	}
	if p.IsSigned() {
		x.bits, y.bits = x.bits^signBit(width), y.bits^signBit(width)
	}
	lowest := orderOf(ir.ULT, width, x.bits&^x.open, y.bits|y.open)
	highest := orderOf(ir.ULT, width, x.bits|x.open, y.bits&^y.open)
	return lowest.satisfies(p) == highest.satisfies(p)
}

// strays reports whether an address is so far from its movable object that it may be anywhere.
func (m *heap) strays(c cell) bool {
	return c.object.movable() && magnitude(m.offset(c)) > uint64(m.reach())
}

// placementMatters reports whether a comparison of two addresses that are not
// in one object depends on where the objects were put.
func (m *arithmetic) placementMatters(p ir.Pred, x, y cell) bool {
	if m.mayBeMerged(x.object, y.object) {
		return true
	}
	if !x.object.movable() {
		x, y = y, x
	}
	if x.object.class() == classLocal && y.object.class() == classLocal && !m.areApart(x, y) {
		return true // one may be empty, dead, or end where the other begins
	}
	return x.object.movable() && !p.IsEquality() && (y.bits >= firstPage || p.IsSigned())
}

// pick is select on one cell.
func pick(condition, x, y cell, width uint8) cell {
	if condition.bits == 0 {
		x, y = y, x
	}
	switch {
	case condition.poison:
		return cell{poison: true, from: condition.from}
	case condition.open != 0 && x.defined() && x.bits == y.bits && y.defined() && x.object == y.object:
	case condition.open != 0:
		return cell{open: ones(width), poison: x.poison || y.poison}
	}
	return x
}

// freezeCell cannot say which value a recording gets, so that stays open.
func (m *arithmetic) freezeCell(c cell, width uint8) cell {
	if c.poison {
		c = m.undefCell(width, uint64(m.steps))
	}
	switch {
	case m.recording && m.resolution.active && c.open != 0:
		c = m.resolve(c)
	case c.mark == markUndef:
		c.mark = 0
	case c.open != 0 && c.mark == 0:
		c.mark = markFrozen
	}
	return c
}

// An indexStep is one index of a getelementptr: a register times a scale, or a constant.
type indexStep struct {
	slot  int32
	width uint8
	lanes bool // the index is a vector
	scale int64
}

func (m *arithmetic) elementPointer(flags ir.Flags, pointer cell, steps []indexStep, regs []cell, lane int32) cell {
	width := m.pointerBits()
	stray := pointer.object == 0 && pointer.bits >= firstPage
	for _, step := range steps {
		offset, from, broken := uint64(step.scale)&ones(width), pointer.from, false
		if step.slot != noSlot {
			index := regs[step.slot]
			if step.lanes {
				index = regs[step.slot+lane]
			}
			if !index.plain() {
				index = m.blur(index, step.width)
				pointer.poison = pointer.poison || index.poison
				if index.open != 0 {
					pointer.open = ones(width)
				}
			}
			var wraps, overflows bool
			offset, wraps, overflows = wrapping(ir.OpMul, width, uint64(signed(index.bits, step.width))&ones(width), offset)
			if step.width > width { // the index is truncated
				wraps = wraps || index.bits > ones(width)
				overflows = overflows || signed(index.bits, width) != signed(index.bits, step.width)
			}
			broken = (wraps && flags&ir.NUW != 0) || (overflows && flags&ir.NUSW != 0)
			if index.from != 0 && (pointer.object != 0 || from == 0) && (broken || !m.inBounds(pointer, signed(offset, width)) || from == 0) {
				from = index.from
			}
		}
		next := (pointer.bits + offset) & ones(width)
		if flags != 0 && offset != 0 {
			broken = broken || flags&ir.NUW != 0 && next < pointer.bits ||
				flags&ir.NUSW != 0 && signed(offset, width) < 0 != (next < pointer.bits) ||
				flags&ir.InBounds != 0 && !m.staysInBounds(pointer, signed(offset, width))
		}
		if !pointer.poison {
			pointer.from = from
		}
		pointer.bits, pointer.poison = next, pointer.poison || broken || flags != 0 && pointer.open != 0
	}
	// It would gain this by being stored and loaded, which an optimiser may leave out.
	if stray && pointer.defined() {
		pointer.object = m.provenanceOf(pointer.bits)
	}
	return pointer
}

// staysInBounds is inBounds for a step that promises it. A made-up object need be no larger than the original shows it to be.
func (m *arithmetic) staysInBounds(pointer cell, step int64) bool {
	if !m.inBounds(pointer, step) {
		return false
	}
	if pointer.object.class() != classMadeUp || m.hasClasses {
		return true
	}
	o, offset := &m.madeUp[pointer.object.index()], m.offset(pointer)
	low, high := min(offset, offset+step), max(offset, offset+step)
	if m.recording {
		o.spanned.add(low, high)
	}
	return o.spanned.holds(low, high)
}

// inBounds reports whether a pointer is within its object, or just past it, before and after a step.
func (m *arithmetic) inBounds(pointer cell, step int64) bool {
	if pointer.object == 0 || pointer.object == hollow {
		return !m.recording && pointer.bits != 0 // something may be there
	}
	low, high := -m.reach(), m.reach()
	if pointer.object.class() != classMadeUp {
		o := m.object(pointer.object)
		low, high = o.low, o.high
	}
	offset := m.offset(pointer)
	return low <= offset && offset <= high && low-offset <= step && step <= high-offset
}

// definite returns a value that decides what happens next.
func (m *arithmetic) definite(c cell) uint64 {
	if !c.plain() {
		if c = m.blur(c, 64); c.poison {
			m.undefined("control depends on poison", c)
		} else if c.open != 0 {
			m.undefined("control depends on an unspecified value", c)
		}
	}
	return c.bits
}
