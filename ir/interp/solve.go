package interp

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/optbench/optbench/ir"
)

// To make a value come out as wanted, the search undoes the instructions that made it, with the
// other operands as they are now, back to one that it cannot undo. It supposes that this moves as the choice that it follows from.

// solve changes one choice so that a comparison is likely to come out as wanted.
// Later attempts suppose otherwise of how the operand moves.
func (m *search) solve(c *comparison, want order, attempt uint8) (override, bool) {
	return m.solveWithin(c, want, attempt, 0)
}

func (m *search) solveWithin(c *comparison, want order, attempt uint8, depth int) (override, bool) {
	moved, fixed, operand := c.x, c.y, 0
	if c.x.from == 0 || (c.y.from != 0 && (c.y.from > c.x.from) == (attempt%2 == 0)) {
		moved, fixed, operand, want = c.y, c.x, 1, greater-want
	}
	if int(moved.from) >= len(m.trace.choices) {
		return override{}, false
	}
	ch := &m.trace.choices[moved.from]
	o, margin := override{key: ch.key}, uint64(1)
	switch {
	case moved.from == 0 || ch.leaf.scalar.IsFloat():
		return o, false
	case ch.leaf.scalar.IsPtr() && want != equal && (c.pred.IsEquality() || fixed.bits == 0) && (ch.value.bits == 0 || moved.object != 0):
		o.kind = choiceFresh
		return o, true
	case ch.leaf.scalar.IsPtr():
		margin = 6 * m.wordSize
	case c.in.op == ir.OpCheckBounds && want == greater && operand == 1:
		margin = 70 // so that the checks to come pass too
	case c.in.op == ir.OpCheckBounds && want == less && operand == 0:
		margin = max(1, fixed.bits-fixed.bits%3)
	case attempt >= maxTries:
		margin = 1 + m.random()%(1<<(m.random()%12))
	}
	target := fixed.bits
	switch {
	case want == greater, want != equal && c.pred.IsEquality():
		target += margin
	case want == less:
		target -= margin
	}
	if c.in.op == ir.OpCmpXchg || (c.in.op.IsCall() && !c.in.op.IsCheck()) {
		return m.moveChoice(moved, target, c.width, attempt)
	}
	aim := wanted{target & ones(c.width), c.pred.IsEquality() && want != equal, attempt}
	return m.moveValue(c.program, c.program.f.Arg(c.in.value, operand), moved, aim, depth)
}

// A wanted value is some bits, or anything but what it is now.
type wanted struct {
	bits      uint64
	anyChange bool
	attempt   uint8
}

func (m *search) moveChoice(now cell, target uint64, width uint8, attempt uint8) (override, bool) {
	if now.from != 0 && int(now.from) >= len(m.trace.choices) { // a register that an earlier run left
		return override{}, false
	}
	ch, delta := &m.trace.choices[now.from], uint64(signed(target-now.bits, width))
	o := override{key: ch.key, value: ch.value.bits + delta}
	direct := (ch.value.bits^now.bits)&ones(min(width, ch.leaf.width)) == 0
	switch {
	case attempt == 2 && (!direct || !m.thorough):
		o.value = ch.value.bits - delta
	case attempt > 2 && !direct && ch.leaf.scalar.IsInt() && m.random()%2 == 0: // as for an index into a table
		o.value = m.random() % 128
	}
	return o, now.from != 0 && !ch.leaf.scalar.IsFloat()
}

// moveValue changes one choice so that v, which is now as given, is likely to be as wanted.
func (m *search) moveValue(p *program, v ir.Value, now cell, want wanted, depth int) (override, bool) {
	const deepest = 10
	f := p.f
	op, width := f.Op(v), p.unit.narrowWidth(f.Type(v))
	if width == 0 {
		return m.moveChoice(now, want.bits, 64, want.attempt)
	}
	if f.Intrinsic(v) == ir.Bswap && depth < deepest {
		want.bits = bits.ReverseBytes64(want.bits) >> (64 - width)
		return m.moveValue(p, f.Arg(v, 0), p.reg(f.Arg(v, 0))[0], want, depth+1)
	}
	if op == ir.OpPhi && m.thorough && depth < deepest {
		// Its operand is most likely the one that it equals, unless a loop has gone on.
		for _, arg := range f.Args(v) {
			if p.slots[arg] > 0 && f.Op(arg) != ir.OpPhi && f.BlockOf(arg) != 0 && p.reg(arg)[0] == now && now.from != 0 {
				return m.moveValue(p, arg, now, want, depth+2)
			}
		}
	}
	undoable := op.IsIntBinary() || op.IsCast() || op == ir.OpFreeze || op == ir.OpSelect || op == ir.OpICmp
	if !undoable || depth >= deepest || p.unit.narrowWidth(f.Type(f.Arg(v, 0))) == 0 {
		return m.moveChoice(now, want.bits, width, want.attempt)
	}
	operand := 0
	x := p.reg(f.Arg(v, 0))[0]
	switch {
	case op == ir.OpICmp:
		return m.solveComparison(p, v, now.bits == 0, want.attempt, depth+2)
	case op == ir.OpSelect:
		operand = 2 - int(x.bits&1)
		if other := p.reg(f.Arg(v, 3-operand))[0]; now.from == 0 || other.bits == want.bits || (want.anyChange && other.bits != now.bits) {
			operand, want = 0, wanted{bits: x.bits ^ 1, attempt: want.attempt}
		}
	case op == ir.OpTrunc:
		want.bits |= x.bits &^ ones(width)
	case op.IsIntBinary():
		y := p.reg(f.Arg(v, 1))[0]
		if m.thorough && (op == ir.OpOr || op == ir.OpAdd) && x.from != 0 && y.from != 0 && !want.anyChange {
			if mask, apart := partsOf(f, v); apart {
				return m.moveParts(p, v, mask, want, depth)
			}
		}
		movesSecond := x.from == 0 || (y.from != 0 && (y.from > x.from) == (want.attempt%2 == 0) && (op.IsCommutative() || op == ir.OpSub))
		if movesSecond {
			operand, x, y = 1, y, x
		}
		if movesSecond && !op.IsCommutative() && op != ir.OpSub {
			return m.moveChoice(x, m.random()%uint64(width), width, 0)
		}
		want = undo(op, width, x.bits, y.bits, now.bits, movesSecond, want)
	}
	next := f.Arg(v, operand)
	want.bits &= ones(p.unit.narrowWidth(f.Type(next)))
	return m.moveValue(p, next, p.reg(next)[0], want, depth+1)
}

// undo returns what the operand x must be for the result, which is now z, to be as wanted beside the operand y.
func undo(op ir.Op, width uint8, x, y, z uint64, isSecond bool, want wanted) wanted {
	t, delta := want.bits, signed(want.bits-z, width)
	switch op {
	case ir.OpAdd:
		want.bits = t - y
	case ir.OpSub:
		if want.bits = t + y; isSecond {
			want.bits = y - t
		}
	case ir.OpXor:
		want.bits = t ^ y
	case ir.OpAnd:
		if want.bits = x&^y | t&y; want.anyChange || t&y == z {
			want.bits = x ^ y&-y
		}
		want.anyChange = false
	case ir.OpOr:
		want.bits = x&y | t&^y
	case ir.OpShl:
		want.bits = x + uint64(cmp.Or(delta>>(y&63), 1))
	case ir.OpMul:
		want.bits = x + uint64(cmp.Or(delta/cmp.Or(signed(y, width), 1), 1))
	case ir.OpLShr, ir.OpAShr:
		want.bits, want.anyChange = x+uint64(delta)<<y, false
	case ir.OpUDiv, ir.OpSDiv:
		want.bits, want.anyChange = x+uint64(delta)*y, false
	default:
		want.bits = x + uint64(delta)
	}
	return want
}

// solveComparison is solve for an icmp that has been run, and is to give the other answer.
func (m *search) solveComparison(p *program, v ir.Value, answer bool, attempt uint8, depth int) (override, bool) {
	f := p.f
	c := comparison{&inst{op: ir.OpICmp, value: v}, p, f.Pred(v), p.unit.narrowWidth(f.Type(f.Arg(v, 0))), p.reg(f.Arg(v, 0))[0], p.reg(f.Arg(v, 1))[0]}
	want := c.opposite()
	if past := greater - c.outcome(); want == equal && attempt > 0 && !c.pred.IsEquality() && past.satisfies(c.pred) == answer {
		want = past
	}
	return m.solveWithin(&c, want, attempt, depth)
}

// force adds to a list what should give a condition the wanted value, and reports whether it found all that.
func (m *search) force(p *program, v ir.Value, want bool, attempt uint8, changes *[]override) bool {
	const most = 8
	f, now := p.f, p.reg(v)[0]
	if (now.bits != 0) == want {
		return true
	}
	if m.effort++; f.IsConst(v) || len(*changes) == most || m.effort > m.limit {
		return false
	}
	if x, y, isAnd := logic(f, v); x != 0 {
		if isAnd == want {
			return m.force(p, x, want, attempt, changes) && m.force(p, y, want, attempt, changes)
		}
		if m.random()%2 == 0 {
			x, y = y, x
		}
		return m.force(p, x, want, attempt, changes) || m.force(p, y, want, attempt, changes)
	}
	if f.Op(v) == ir.OpXor && f.IsInt(f.Arg(v, 1), 1) {
		return m.force(p, f.Arg(v, 0), !want, attempt, changes)
	}
	found := m.moveAll(p, v, now, wanted{bits: now.bits ^ 1, attempt: attempt})
	*changes = append(*changes, found...)
	return found != nil
}

// moveAll is moveValue with all that its change needs besides. It returns nil if it finds none.
func (m *search) moveAll(p *program, v ir.Value, now cell, want wanted) []override {
	m.also = m.also[:0]
	if o, ok := m.moveValue(p, v, now, want, 0); ok {
		return append(slices.Clone(m.also), o)
	}
	return nil
}

// moveParts serves a value that is put together from two, of which the second has the bits of a mask.
func (m *search) moveParts(p *program, v ir.Value, mask uint64, want wanted, depth int) (last override, found bool) {
	for i, bits := range [...]uint64{want.bits &^ mask, want.bits & mask} {
		part := p.f.Arg(v, i)
		if now := p.reg(part)[0]; now.bits != bits {
			o, ok := m.moveValue(p, part, now, wanted{bits: bits}, depth+1)
			if ok && found {
				m.also = append(m.also, last)
			}
			if ok {
				last, found = o, true
			}
		}
	}
	return last, found
}

// partsOf returns the bits that the second operand of an or or an add is meant to give, if the first gives others.
func partsOf(f *ir.Func, v ir.Value) (mask uint64, apart bool) {
	first, second := possibleBits(f, f.Arg(v, 0), 0), possibleBits(f, f.Arg(v, 1), 0)
	if bits.OnesCount64(first) < bits.OnesCount64(second) {
		return ^first, first&second == 0 || f.Has(v, ir.Disjoint)
	}
	return second, first&second == 0 || (first != second && f.Has(v, ir.Disjoint))
}

// possibleBits returns at least those that v can have.
func possibleBits(f *ir.Func, v ir.Value, depth int) uint64 {
	const deepest = 6
	all := ones(uint8(min(f.Type(v).Bits(), 64)))
	switch op := f.Op(v); {
	case depth == deepest:
	case op == ir.OpInt:
		return f.Bits(v)
	case op == ir.OpZExt:
		return possibleBits(f, f.Arg(v, 0), depth+1)
	case op == ir.OpShl && f.Op(f.Arg(v, 1)) == ir.OpInt:
		return possibleBits(f, f.Arg(v, 0), depth+1) << f.Bits(f.Arg(v, 1)) & all
	case op == ir.OpAnd:
		return possibleBits(f, f.Arg(v, 0), depth+1) & possibleBits(f, f.Arg(v, 1), depth+1)
	case op == ir.OpOr:
		return possibleBits(f, f.Arg(v, 0), depth+1) | possibleBits(f, f.Arg(v, 1), depth+1)
	}
	return all
}

// logic returns the operands of an and or an or of two conditions, however it is written.
func logic(f *ir.Func, v ir.Value) (x, y ir.Value, isAnd bool) {
	switch op := f.Op(v); {
	case op == ir.OpAnd || op == ir.OpOr:
		return f.Arg(v, 0), f.Arg(v, 1), op == ir.OpAnd
	case op == ir.OpSelect && f.IsInt(f.Arg(v, 2), 0):
		return f.Arg(v, 0), f.Arg(v, 1), true
	case op == ir.OpSelect && f.IsInt(f.Arg(v, 1), 1):
		return f.Arg(v, 0), f.Arg(v, 2), false
	}
	return 0, 0, false
}

// suggestCondition asks for an input on which a condition has the wanted value.
func (m *search) suggestCondition(p *program, goal int32, priority priority, v ir.Value, want bool) {
	if !m.wants(goal) {
		return
	}
	var changes []override
	m.noise = scramble(uint64(m.goals[goal].tries)+m.seed, uint64(goal))
	if m.force(p, v, want, m.goals[goal].tries+m.patience, &changes) && len(changes) > 0 {
		m.suggest(goal, priority, changes...)
	}
}
