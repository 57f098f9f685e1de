package prove

import (
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
)

// A meaning is a linear expression that an atom equals, modulo the size of its type.
type meaning struct {
	value inequality // only its sum matters
	exact bool       // it is known not to wrap
}

func (p *Prover) meaning(a atom) (m meaning, ok bool) {
	f := p.f
	switch op := f.Op(a.value); {
	case op == ir.OpZExt, op == ir.OpSExt:
		p.add(&m.value, atom{f.Arg(a.value, 0), op == ir.OpZExt}, 1)
		m.exact = op == ir.OpZExt || !a.unsigned
		return m, true
	case op == ir.OpTrunc && analysis.HasBits(f.Type(f.Arg(a.value, 0))):
		p.add(&m.value, atom{value: f.Arg(a.value, 0)}, 1)
		return m, true
	case op == ir.OpXor && f.IsInt(f.Arg(a.value, 1), -1):
		p.add(&m.value, atom{value: f.Arg(a.value, 0)}, -1)
		m.value.addConstant(wideOf(-1))
		return m, true
	}
	s := p.sumOf(a.value)
	if s.op == 0 {
		return m, false
	}
	// Narrow arithmetic on what may be negative is more often meant as unsigned.
	unsigned := a.unsigned
	if m.exact = p.promisesNoWrap(s, unsigned); !m.exact && f.Type(a.value) != ir.I64 && p.interval(a.value).smin >= 0 {
		unsigned = !p.promisesNoWrap(s, false) && p.interval(s.x).smin < 0 && p.interval(s.x).umax < anything(f.Type(s.x).Bits()).umax
	}
	if unsigned && !m.exact && s.op == ir.OpAdd && f.Op(s.y) == ir.OpInt { // x + -1 is x - 1
		p.add(&m.value, atom{s.x, true}, 1)
		p.add(&m.value, atom{value: s.y}, 1)
		return m, true
	}
	m.value, ok = p.exactly(s, unsigned)
	return m, ok
}

// exactly returns a sum as it would be without wrapping, if that is linear.
func (p *Prover) exactly(s sum, unsigned bool) (e inequality, linear bool) {
	n, known := p.f.IntValue(s.y)
	switch {
	case s.op == ir.OpAdd, s.op == ir.OpSub:
		p.add(&e, atom{s.x, unsigned}, 1)
		p.add(&e, atom{s.y, unsigned}, 1-2*oneIf[int64](s.op == ir.OpSub))
	case s.op == ir.OpMul && known && -maxFactor < n && n < maxFactor && (n >= 0 || !unsigned):
		p.add(&e, atom{s.x, unsigned}, n)
	case s.op == ir.OpShl && known && 0 <= n && n < int64(min(20, p.f.Type(s.x).Bits())):
		p.add(&e, atom{s.x, unsigned}, 1<<n)
	default:
		return e, false
	}
	return e, true
}

// promisesNoWrap reports whether a flag says that the sum does not wrap, or its overflow bit is known to be clear.
func (p *Prover) promisesNoWrap(s sum, unsigned bool) bool {
	flag := ir.NSW
	if unsigned {
		flag = ir.NUW
	}
	if s.noWrap&flag == 0 || s.checked == 0 {
		return s.noWrap&flag != 0
	}
	n := 0
	for user := range p.f.Users(s.checked) {
		if p.f.Op(user) == ir.OpExtractValue && p.f.IsInt(p.f.Arg(user, 1), 1) && p.interval(user).umax == 0 {
			return true
		}
		if n++; n == maxRelations {
			break
		}
	}
	return false
}

// isRight proves that an atom is at least its meaning if side is positive, and
// else at most. To wrap in the other direction only takes it further that way.
func (p *Prover) isRight(m *meaning, a atom, side int64) bool {
	return m.exact || p.within(&m.value, p.f.Type(a.value), a.unsigned, side)
}

// within proves that a sum does not pass the greatest number of a type if side is positive, and else the least.
func (p *Prover) within(sum *inequality, t ir.Type, unsigned bool, side int64) bool {
	var goal inequality
	if least, most := anything(t.Bits()).ends(unsigned); side > 0 {
		goal.addMultiple(sum, -1)
		goal.addConstant(most)
	} else {
		goal.addMultiple(sum, 1)
		goal.addConstant(least.times(-1))
	}
	// This is a proof of its own, which may rest on the same relations.
	used := p.used
	p.used = used[len(used):]
	proved := p.prove(&goal)
	p.used = used
	return proved
}

// byDefinition bounds a term by the operands of its instruction.
func (p *Prover) byDefinition(goal *inequality, t term) bool {
	f := p.f
	if m, ok := p.meaning(t.atom); ok {
		rest := *goal
		rest.add(t.atom, -t.factor)
		rest.addMultiple(&m.value, t.factor)
		return p.prove(&rest) && p.isRight(&m, t.atom, t.factor)
	}
	if !f.Op(t.value).IsIntBinary() && !isExtreme(f.Intrinsic(t.value)) {
		return false
	}
	x, y, above := f.Arg(t.value, 0), f.Arg(t.value, 1), t.factor < 0
	switch op := f.Op(t.value); op {
	case ir.OpAnd:
		return above && (p.below(y, 0, goal, t) || p.below(x, 0, goal, t)) || !above && p.byLowMask(goal, t)
	case ir.OpURem:
		return above && (p.below(y, 1, goal, t) || p.below(x, 0, goal, t))
	case ir.OpSRem:
		if above {
			return p.atMost(y, 1, goal, t) && p.nonNegative(y) || p.atMost(x, 0, goal, t) && p.nonNegative(x)
		}
		var positive inequality
		positive.add(t.atom, 1)
		return p.using(&positive, goal, t) && p.nonNegative(x)
	case ir.OpLShr, ir.OpAShr, ir.OpUDiv, ir.OpSDiv:
		return p.byQuotient(goal, t)
	case ir.OpCall:
		return p.byExtreme(goal, t)
	}
	return false
}

// below uses that a term is, unsigned, at least gap below the limit.
func (p *Prover) below(limit ir.Value, gap int64, goal *inequality, t term) bool {
	var known inequality // the signed reading of the term is no greater
	p.add(&known, atom{limit, t.unsigned}, 1)
	known.add(t.atom, -1)
	known.addConstant(wideOf(-gap))
	return p.using(&known, goal, t) && (t.unsigned || p.nonNegative(limit))
}

// atMost uses that a term is, signed, at least gap below the limit.
func (p *Prover) atMost(limit ir.Value, gap int64, goal *inequality, t term) bool {
	known := p.difference(limit, t.value, gap, false)
	return p.using(&known, goal, t)
}

// byLowMask uses that rounding x down to a multiple of n takes less than n away.
func (p *Prover) byLowMask(goal *inequality, t term) bool {
	mask, ok := p.f.IntValue(p.f.Arg(t.value, 1))
	if !ok || mask >= 0 {
		return false
	}
	known := p.difference(t.value, p.f.Arg(t.value, 0), mask+1, false)
	return p.using(&known, goal, t)
}

// byQuotient uses that d*q <= x < d*q + d, where q is x over d, rounded down.
func (p *Prover) byQuotient(goal *inequality, t term) bool {
	f, op := p.f, p.f.Op(t.value)
	x, y := f.Arg(t.value, 0), f.Arg(t.value, 1)
	d, ok := f.IntValue(y)
	if op == ir.OpLShr || op == ir.OpAShr {
		ok, d = ok && 0 <= d && d < int64(min(20, f.Type(x).Bits())), 1<<(d&31)
	}
	unsigned := op == ir.OpLShr || op == ir.OpUDiv
	if !ok || d < 2 || d > maxFactor {
		return t.factor < 0 && (unsigned && p.below(x, 0, goal, t) ||
			!unsigned && p.atMost(x, 0, goal, t) && p.nonNegative(x))
	}
	var known inequality
	side := max(-1, min(t.factor, 1))
	known.add(atom{value: t.value}, side*d)
	p.add(&known, atom{x, unsigned}, -side)
	known.addConstant(wideOf(max(side, 0) * (d - 1)))
	return p.using(&known, goal, t) && (op != ir.OpSDiv || side > 0 || p.nonNegative(x)) // sdiv rounds a negative up
}

// byExtreme bounds a minimum from above by either operand, and from below by both. A maximum is the reverse.
func (p *Prover) byExtreme(goal *inequality, t term) bool {
	f, id := p.f, p.f.Intrinsic(t.value)
	x, y := f.Arg(t.value, 0), f.Arg(t.value, 1)
	sameOrder := t.unsigned == (id == ir.UMin || id == ir.UMax) || p.interval(x).smin >= 0 && p.interval(y).smin >= 0
	if sameOrder && (id == ir.SMin || id == ir.UMin) == (t.factor < 0) {
		return p.with(x, goal, t) || p.with(y, goal, t)
	}
	return p.with(x, goal, t) && p.with(y, goal, t)
}

// with proves the goal with v in the place of a term.
func (p *Prover) with(v ir.Value, goal *inequality, t term) bool {
	return p.withAtom(atom{v, t.unsigned}, goal, t)
}

func (p *Prover) withAtom(a atom, goal *inequality, t term) bool {
	rest := *goal
	rest.add(t.atom, -t.factor)
	p.add(&rest, a, t.factor)
	return p.prove(&rest)
}
