package interp

import (
	"math"
	"math/big"

	"github.com/optbench/optbench/ir"
)

func nativeBinary(op ir.Op, x, y float64) float64 {
	switch op {
	case ir.OpFAdd:
		return x + y
	case ir.OpFSub:
		return x - y
	case ir.OpFMul:
		return x * y
	case ir.OpFDiv:
		return x / y
	}
	return math.Mod(x, y)
}

// softBinary keeps over twice the precision of any format, so that rounding again changes nothing.
func softBinary(op ir.Op, x, y *big.Float) *big.Float {
	if x == nil || y == nil {
		return nil
	}
	z := new(big.Float).SetPrec(256)
	if op == ir.OpFSub {
		op, y = ir.OpFAdd, new(big.Float).Neg(y)
	}
	switch {
	case op == ir.OpFAdd && (!x.IsInf() || !y.IsInf() || x.Signbit() == y.Signbit()):
		return z.Add(x, y)
	case op == ir.OpFMul && (!x.IsInf() || y.Sign() != 0) && (!y.IsInf() || x.Sign() != 0):
		return z.Mul(x, y)
	case op == ir.OpFDiv && (!x.IsInf() || !y.IsInf()) && (x.Sign() != 0 || y.Sign() != 0):
		return z.Quo(x, y)
	}
	return nil
}

// floatFacts gathers what the operands of a floating-point operation pass on to its result.
type floatFacts struct {
	classes      uint16
	open, poison bool
	wild         bool // something is open that is not near its bits either, or errors may grow without bound
	rough        bool // the operation has no one right answer
	from         choiceID
}

func (facts floatFacts) and(t ir.Type, x []cell) floatFacts {
	facts.classes |= floatClass(t, x)
	for _, c := range x {
		if c.open != 0 && !isOpenNaN(t, c) {
			facts.open, facts.wild = true, facts.wild || !c.mark.isNear()
		}
		facts.poison, facts.from = facts.poison || c.poison, max(facts.from, c.from)
	}
	return facts
}

func (facts floatFacts) broken(flags ir.Flags) bool {
	return facts.poison || flags&ir.NoNaNs != 0 && (facts.wild || facts.classes&classNaN != 0) ||
		flags&ir.NoInfs != 0 && (facts.wild || facts.classes&classInf != 0)
}

// inexactFlags let an optimiser compute something that is only close.
const inexactFlags = ir.Reassoc | ir.AllowReciprocal | ir.Contract | ir.ApproxFunc

// finish marks what is unspecified in the result z of arithmetic.
func (m *arithmetic) finish(t ir.Type, flags ir.Flags, facts floatFacts, z []cell) {
	isNaN := floatClass(t, z)&classNaN != 0
	facts = facts.and(t, z)
	flushed := m.program.flushes && facts.classes&classSubnormal != 0
	facts.open = m.recording && (facts.open || facts.rough || flushed || flags&inexactFlags != 0 || (isNaN && len(z) > 1))
	facts.wild = facts.open && (facts.wild || flushed || !isModerate(t, z[0]))
	if m.recording && flags&ir.NoSignedZeros != 0 && facts.classes&classZero != 0 && floatClass(t, z)&(classZero|classInf) != 0 {
		z[len(z)-1].open = formatOf(t).signMask()
	}
	for i := range z {
		z[i].poison, z[i].from = facts.broken(flags), facts.from
		if facts.open {
			z[i].open = ones(uint8(min(64, t.Bits()-64*i)))
			z[i].mark = nearMark(t, facts)
		} else if isNaN && m.recording {
			z[i].open = formatOf(t).nanOpenBits()
		}
	}
}

// pass applies the flags of an operation that only moves bits, such as select.
func (m *arithmetic) pass(t ir.Type, flags ir.Flags, z []cell) {
	if flags == 0 {
		return
	}
	facts := floatFacts{}.and(t, z)
	if m.recording && flags&ir.NoSignedZeros != 0 && facts.classes&classZero != 0 {
		z[len(z)-1].open |= formatOf(t).signMask()
	}
	for i := range z {
		z[i].poison = facts.broken(flags)
	}
}

func (m *arithmetic) floatBinary(op ir.Op, flags ir.Flags, t ir.Type, z, x, y []cell) {
	facts := floatFacts{}.and(t, x).and(t, y)
	switch {
	case isNative(t):
		a, b := toNative(t, x[0]), toNative(t, y[0])
		result := nativeBinary(op, a, b)
		z[0] = fromNative(t, result)
		if facts.open || flags&inexactFlags != 0 {
			facts.wild = facts.wild || !isStable(op, a, b, result)
		}
	case op == ir.OpFRem:
		m.giveUp("frem is not supported at this width")
	default:
		encode(t, softBinary(op, m.decode(t, x), m.decode(t, y)), z)
	}
	m.finish(t, flags, facts, z)
}

func (m *arithmetic) floatCompare(p ir.Pred, flags ir.Flags, t ir.Type, x, y []cell) cell {
	facts := floatFacts{}.and(t, x).and(t, y)
	holds := p.IfUnordered()
	switch {
	case facts.classes&classNaN != 0:
	case isNative(t):
		a, b := toNative(t, x[0]), toNative(t, y[0])
		holds = a < b && p.IfLess() || a == b && p.IfEqual() || a > b && p.IfGreater()
	default:
		holds = order(m.decode(t, x).Cmp(m.decode(t, y)) + 1).satisfies(p)
	}
	c := boolCell(holds, facts.from)
	c.poison = facts.broken(flags)
	flushed := m.recording && m.program.flushes && facts.classes&classSubnormal != 0
	if flushed || facts.wild || (facts.open && areClose(toNative(t, x[0]), toNative(t, y[0]), 4*tolerance)) {
		c.open = 1
	}
	return c
}

func (m *arithmetic) convertFloat(flags ir.Flags, from, to ir.Type, z, x []cell) {
	if isNative(from) && isNative(to) {
		z[0] = fromNative(to, toNative(from, x[0]))
	} else {
		encode(to, m.decode(from, x), z)
	}
	m.finish(to, flags, floatFacts{}.and(from, x), z)
}

func (m *arithmetic) intToFloat(isSigned bool, flags ir.Flags, from, to ir.Type, z, x []cell) {
	const exactInDouble = 1 << 53
	if c := x[0]; len(x) == 1 && c.plain() && isNative(to) && c.bits < min(exactInDouble, signBit(uint8(from.Bits()))) {
		z[0] = fromNative(to, float64(c.bits))
		z[0].from = c.from
		return
	}
	n := m.widen(x, from.Bits())
	encode(to, new(big.Float).SetInt(n.as(isSigned)), z)
	poison := n.poison || flags&ir.NonNeg != 0 && (n.open || n.signed().Sign() < 0)
	m.finish(to, 0, floatFacts{open: n.open, wild: n.open, poison: poison, from: n.from}, z)
}

func (m *arithmetic) floatToInt(isSigned, saturate bool, from, to ir.Type, z, x []cell) {
	facts := floatFacts{}.and(from, x)
	if isNative(from) && len(z) == 1 && !facts.open {
		if f := toNative(from, x[0]); f >= 0 && f < float64(signBit(uint8(to.Bits()))) {
			z[0] = cell{bits: uint64(f), from: facts.from, poison: facts.poison}
			return
		}
	}
	n := new(big.Int)
	switch f := m.decode(from, x); {
	case f == nil:
	case f.IsInf():
		n.Lsh(big.NewInt(int64(f.Sign())), uint(to.Bits()+1))
	default:
		f.Int(n)
	}
	clamped := clampTo(n, to.Bits(), isSigned)
	poison := facts.poison || !saturate && (facts.open || facts.classes&classNaN != 0 || clamped.Cmp(n) != 0)
	wide{wrapTo(clamped, to.Bits()), to.Bits(), facts.open, poison, facts.from}.narrow(z)
}

// A floatFunc is a function of the C library or its intrinsic. Unless it is
// exact, each library has its own answer, and an optimiser may use any.
type floatFunc struct {
	eval   func(x, y float64) float64
	exact  bool
	rounds bool // its result may need more digits than its operands have
}

func ofOne(f func(float64) float64) func(x, y float64) float64 {
	return func(x, _ float64) float64 { return f(x) }
}

func ignoringNaN(f func(x, y float64) float64) func(x, y float64) float64 {
	return func(x, y float64) float64 {
		switch {
		case math.IsNaN(x):
			return y
		case math.IsNaN(y):
			return x
		}
		return f(x, y)
	}
}

func lesser(x, y float64) float64             { return min(x, y) }
func larger(x, y float64) float64             { return max(x, y) }
func exact(f func(float64) float64) floatFunc { return floatFunc{eval: ofOne(f), exact: true} }

var floatIntrinsics = [...]floatFunc{
	ir.Sqrt: {eval: ofOne(math.Sqrt), exact: true, rounds: true}, ir.Floor: exact(math.Floor), ir.Ceil: exact(math.Ceil), ir.FTrunc: exact(math.Trunc),
	ir.Round: exact(math.Round), ir.RoundEven: exact(math.RoundToEven), ir.Rint: exact(math.RoundToEven), ir.NearbyInt: exact(math.RoundToEven),
	ir.MinNum: {eval: ignoringNaN(lesser), exact: true}, ir.MaxNum: {eval: ignoringNaN(larger), exact: true}, ir.Minimum: {eval: lesser, exact: true}, ir.Maximum: {eval: larger, exact: true},
}

func (m *arithmetic) applyFloat(f floatFunc, flags ir.Flags, t ir.Type, z, x, y []cell) {
	facts := floatFacts{}.and(t, x).and(t, y)
	if !isNative(t) {
		m.applyNarrowed(f, flags, t, facts, z, x, y)
		return
	}
	facts.wild, facts.rough = facts.open, !f.exact
	z[0] = fromNative(t, f.eval(toNative(t, x[0]), toNative(t, y[0])))
	m.finish(t, flags, facts, z)
}

// applyNarrowed serves the formats that Go has no functions for. The result is exact only where a double holds the operands.
func (m *arithmetic) applyNarrowed(f floatFunc, flags ir.Flags, t ir.Type, facts floatFacts, z, x, y []cell) {
	facts.rough = !f.exact || (f.rounds && t.Bits() > 64)
	operands := [2]float64{math.NaN(), math.NaN()}
	for i, cells := range [...][]cell{x, y} {
		if value := m.decode(t, cells); value != nil {
			var accuracy big.Accuracy
			operands[i], accuracy = value.Float64()
			facts.rough = facts.rough || accuracy != big.Exact
		}
	}
	var result *big.Float
	if r := f.eval(operands[0], operands[1]); !math.IsNaN(r) {
		result = big.NewFloat(r)
	}
	encode(t, result, z)
	facts.wild = facts.open || (m.recording && facts.rough)
	m.finish(t, flags, facts, z)
}

// floatIntrinsic is one lane of an intrinsic from floats to a float.
func (m *arithmetic) floatIntrinsic(id ir.Intrinsic, flags ir.Flags, t ir.Type, z, x, y, addend []cell) {
	switch id {
	case ir.FAbs, ir.CopySign:
		last, sign := len(z)-1, formatOf(t).signMask()
		copy(z, x)
		z[last].bits, z[last].open = z[last].bits&^sign, z[last].open&^sign
		if id == ir.CopySign && y[last].open != 0 {
			z[last].mark = 0
		}
		if id == ir.CopySign {
			z[last].bits, z[last].open = z[last].bits|y[last].bits&sign, z[last].open|y[last].open&sign
			if facts := (floatFacts{}).and(t, y); facts.broken(flags) {
				fill(z, cell{poison: true})
			} else if m.recording && flags&ir.NoSignedZeros != 0 && facts.classes&classZero != 0 {
				z[last].open |= sign
			}
		}
		m.pass(t, flags, z)
	case ir.FMA, ir.FMulAdd:
		m.multiplyAdd(id == ir.FMA, flags, t, z, x, y, addend)
	case ir.MinNum, ir.MaxNum:
		f, classes := floatIntrinsics[id], floatClass(t, x)|floatClass(t, y)
		f.exact = classes != classZero && classes&classSignalling == 0 // LLVM's versions disagree on these
		m.applyFloat(f, flags, t, z, x, y)
	case ir.Minimum, ir.Maximum:
		m.applyFloat(floatIntrinsics[id], flags, t, z, x, y)
	default:
		m.applyFloat(floatIntrinsics[id], flags, t, z, x, x)
	}
}

// multiplyAdd leaves the result open if fusing is optional and would change it.
func (m *arithmetic) multiplyAdd(mustFuse bool, flags ir.Flags, t ir.Type, z, x, y, addend []cell) {
	facts := floatFacts{}.and(t, x).and(t, y).and(t, addend)
	var fusedCells, product [2]cell
	fused := fusedCells[:len(z)]
	if t == ir.Double {
		fused[0] = fromNative(t, math.FMA(toNative(t, x[0]), toNative(t, y[0]), toNative(t, addend[0])))
	} else {
		sum, c := softBinary(ir.OpFMul, m.decode(t, x), m.decode(t, y)), m.decode(t, addend)
		if sum != nil && c != nil && !sum.IsInf() && !c.IsInf() {
			sum = new(big.Float).SetPrec(uint(4*formatOf(t).bias()+512)).Add(sum, c)
		} else {
			sum = softBinary(ir.OpFAdd, sum, c)
		}
		encode(t, sum, fused)
	}
	if copy(z, fused); !mustFuse {
		m.floatBinary(ir.OpFMul, 0, t, product[:len(z)], x, y)
		m.floatBinary(ir.OpFAdd, 0, t, z, product[:len(z)], addend)
		differ := z[0].bits != fused[0].bits || z[len(z)-1].bits != fused[len(z)-1].bits
		facts.rough = differ && floatClass(t, z)&floatClass(t, fused)&classNaN == 0
		for i := range z {
			z[i] = cell{bits: z[i].bits}
		}
	}
	if facts.open || facts.rough || flags&inexactFlags != 0 {
		facts.wild = facts.wild || !isNative(t) || !isStable(ir.OpFAdd, toNative(t, x[0])*toNative(t, y[0]), toNative(t, addend[0]), toNative(t, z[0]))
	}
	m.finish(t, flags, facts, z)
}
