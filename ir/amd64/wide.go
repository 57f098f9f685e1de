package amd64

import (
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/amd64/internal/x86"
)

// An integer of more than 64 bits is a list of limbs, the lowest first.

// topBits returns the width of the highest limb.
func topBits(width int) int { return (width-1)%64 + 1 }

// resize truncates or extends an integer or pointer of any width.
func (s *selector) resize(x value, t ir.Type, signed bool) value {
	from, to := x.bits(), bitsOf(t)
	if from == to {
		return value{t, x.parts}
	}
	parts := s.list(len(s.shapes.of(t).leaves))
	n := copy(parts, x.parts)
	top := &parts[n-1]
	if to < from {
		if top.zeroTo = 0; top.isImm() {
			*top = intPart(uint64(top.Value()), topBits(to))
		}
		return value{t, parts}
	}
	room := min(to-64*(n-1), 64)
	if *top = s.extend(*top, topBits(from), room, signed); signed {
		top.zeroTo = 0
		if room == 32 && n == len(parts) {
			*top = fresh(*top, room)
		}
	}
	if n < len(parts) {
		fill := immediate(0)
		if signed && top.isImm() {
			fill = immediate(top.Value() >> 63)
		} else if signed {
			fill = s.shiftBy(x86.Sar, 8, *top, 63)
		}
		for i := n; i < len(parts); i++ {
			parts[i] = fill
		}
	}
	if last := &parts[len(parts)-1]; last.isImm() {
		*last = intPart(uint64(last.Value()), topBits(to))
	}
	return value{t, parts}
}

// wholeLimbs extends x to a multiple of 64 bits.
func (s *selector) wholeLimbs(x value, signed bool) value {
	return s.resize(x, ir.IntType(64*len(x.parts)), signed)
}

func (s *selector) wideBinary(op ir.Op, x, y value) value {
	parts := s.list(len(x.parts))
	switch op {
	case ir.OpAdd:
		s.carryChain(x86.Add, x86.Adc, parts, x.parts, y.parts)
	case ir.OpSub:
		s.carryChain(x86.Sub, x86.Sbb, parts, x.parts, y.parts)
	case ir.OpAnd, ir.OpOr, ir.OpXor:
		for i := range parts {
			parts[i] = s.intBinary(op, 64, x.parts[i].zeroedTo(0), y.parts[i].zeroedTo(0)).zeroedTo(0)
		}
	case ir.OpMul:
		s.wideMultiply(parts, x.parts, y.parts)
	case ir.OpShl, ir.OpLShr, ir.OpAShr:
		return s.resize(s.wideShift(op, s.wholeLimbs(x, op == ir.OpAShr), y.one()), x.t, false)
	default:
		if len(parts) > 2 {
			unsupported("division of over 128 bits")
		}
		signed := op == ir.OpSDiv || op == ir.OpSRem
		return s.resize(s.libraryCall(wideDivisions[op], ir.I128, s.wholeLimbs(x, signed), s.wholeLimbs(y, signed)), x.t, false)
	}
	return value{x.t, parts}
}

var wideDivisions = [...]string{ir.OpUDiv: "__udivti3", ir.OpSDiv: "__divti3", ir.OpURem: "__umodti3", ir.OpSRem: "__modti3"}

func (s *selector) carryChain(first, rest x86.Op, result, x, y []part) {
	for i := range result {
		result[i] = s.alu(first, 8, x[i], y[i])
		first = rest
	}
}

// wideMultiply is long multiplication, without the limbs that are known to be zero.
func (s *selector) wideMultiply(product, x, y []part) {
	n, started := len(product), false
	term := s.list(n)
	for i := range product {
		product[i] = immediate(0)
	}
	for i := range n {
		for j := range n - i {
			if x[i].isInt(0) || y[j].isInt(0) {
				continue
			}
			at := i + j
			for k := range term {
				term[k] = immediate(0)
			}
			if at == n-1 {
				term[at] = s.multiply(8, x[i], y[j])
			} else {
				term[at], term[at+1] = s.onAccumulator(x86.MulWide, 8, x[i], y[j])
			}
			if started {
				s.carryChain(x86.Add, x86.Adc, product[at:], product[at:], term[at:])
			} else {
				copy(product, term)
			}
			started = true
		}
	}
}

// wideShift shifts whole limbs. For a count that is not constant, it moves
// limbs by each high bit of the count in turn, and then bits by the rest.
func (s *selector) wideShift(op ir.Op, x value, count part) value {
	n, fill := len(x.parts), immediate(0)
	if op == ir.OpAShr {
		fill = s.shiftBy(x86.Sar, 8, x.parts[n-1], 63)
	}
	moved := func(by int) value {
		parts := s.list(n)
		for i := range parts {
			from := i + by
			if op == ir.OpShl {
				from = i - by
			}
			if parts[i] = fill; 0 <= from && from < n {
				parts[i] = x.parts[from].zeroedTo(0)
			}
		}
		return value{x.t, parts}
	}
	if count.isImm() {
		x = moved(int(uint64(count.Value()) / 64 % maxIntBits))
		count = immediate(count.Value() & 63)
	}
	for by := 1; by < n && !count.isImm(); by *= 2 {
		other := moved(by)
		x = s.choose(s.testBits(count, immediate(int64(64*by)), 4), other, x)
	}
	neighbours, parts := moved(1), s.list(n)
	for i := range parts {
		if op == ir.OpShl {
			parts[i] = s.funnel(true, x.parts[i], neighbours.parts[i], count)
		} else {
			parts[i] = s.funnel(false, neighbours.parts[i], x.parts[i], count)
		}
	}
	return value{x.t, parts}
}

// funnel shifts high:low by a count modulo 64, and returns the half that it shifts towards.
func (s *selector) funnel(left bool, high, low, count part) part {
	kept, other, towards, away := low, high, x86.Shr, x86.Shl
	if left {
		kept, other, towards, away = high, low, x86.Shl, x86.Shr
	}
	if count.isInt(0) || kept.isInt(0) && other.isInt(0) {
		return kept
	}
	kept = s.shiftOrRotate(towards, 8, kept, count)
	switch {
	case other.isInt(0):
		return kept
	case count.isImm():
		other = s.shiftBy(away, 8, other, 64-int(count.Value()))
	default:
		other = s.shiftOrRotate(away, 8, s.shiftBy(away, 8, other, 1), s.modify(x86.Not, 4, count))
	}
	return s.alu(x86.Or, 8, kept, other)
}

func (s *selector) wideCompare(pred ir.Pred, x, y value) x86.Cond {
	x, y = s.wholeLimbs(x, pred.IsSigned()), s.wholeLimbs(y, pred.IsSigned())
	if pred.IsEquality() {
		differences := s.alu(x86.Xor, 8, x.one(), y.one())
		for i := 1; i < len(x.parts); i++ {
			differences = s.alu(x86.Or, 8, differences, s.alu(x86.Xor, 8, x.parts[i], y.parts[i]))
		}
		return intConds[pred]
	}
	// A chain of borrows says nothing of equality, so only < and >= can be read from it.
	if pred.IfGreater() != pred.IfEqual() {
		x, y, pred = y, x, pred.Swapped()
	}
	s.carryChain(x86.Sub, x86.Sbb, s.list(len(x.parts)), x.parts, y.parts)
	return intConds[pred]
}
