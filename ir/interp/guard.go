package interp

import (
	"math"

	"github.com/optbench/optbench/ir"
)

// passes carries out a guard, and reports whether its bet holds.
func (m *machine) passes(p *program, in *inst) (ok bool) {
	r := p.regs
	switch in.op {
	case ir.OpGuard:
		copy(r[in.dst:in.dst+in.cells], r[in.a:])
		condition := r[in.b]
		if condition.open != 0 { // to deoptimise is right either way
			condition.bits, condition.open = 0, 0
		}
		if ok = m.definite(condition) != 0; m.recording {
			m.noteCondition(in.goal+goalPass, p.f.Op(p.f.Arg(in.value, 1)), condition, int32(condition.bits^1))
			if !ok {
				m.noteIdentityGuard(p, in)
			}
		}
	case ir.OpGuardType:
		r[in.dst], ok = r[in.a], m.isInstance(in, r[in.a], r[in.b], ir.Mode(r[in.c].bits), true)
	case ir.OpGuardShape:
		r[in.dst], ok = r[in.a], m.hasShape(r[in.a], r[in.b])
	case ir.OpInt32From:
		r[in.dst], ok = m.int32From(in, r[in.a], ir.Int32Checks(r[in.b].bits))
	case ir.OpInt32Add, ir.OpInt32Sub, ir.OpInt32Mul:
		r[in.dst], ok = m.int32Arithmetic(in, r[in.a], r[in.b], ir.Int32Checks(r[in.c].bits))
	}
	return ok
}

func (m *machine) hasShape(record, shape cell) bool {
	if m.locate(record, 0); m.hasWorldType(record) {
		m.typeOf(record, m.wishFor(ir.RecordClass))
	}
	m.wantedShape = shape.bits
	actual := m.field(record, 0, ir.Ptr)
	m.wantedShape = 0
	if isOpenNaN(ir.Double, actual) { // it is a Float, and no record
		return false
	}
	return m.definite(m.steerBy(ir.EQ, actual, shape)) != 0
}

func (m *machine) int32From(in *inst, c cell, checks ir.Int32Checks) (z cell, ok bool) {
	z, ok = truncated(c), true
	if checks != 0 {
		x := m.definiteFloat(c)
		ok = (checks&ir.CheckOverflow == 0 || x == float64(truncate(x))) && (checks&ir.CheckNegativeZero == 0 || x != 0 || !math.Signbit(x))
	}
	if m.recording {
		m.noteInt32(in, c, cell{}, ok)
	}
	return z, ok
}

// truncated is rt.truncate of a double.
func truncated(c cell) cell {
	z := cell{bits: uint64(uint32(truncate(toNative(ir.Double, c)))), from: c.from, poison: c.poison}
	if c.open != 0 && !isOpenNaN(ir.Double, c) {
		z.open = ones(32)
	}
	return z
}

func (m *machine) int32Arithmetic(in *inst, x, y cell, checks ir.Int32Checks) (z cell, ok bool) {
	op := [...]ir.Op{ir.OpAdd, ir.OpSub, ir.OpMul}[in.op-ir.OpInt32Add]
	z, ok = m.binary(op, 0, 32, x, y), true
	if checks != 0 {
		a, b := signed(m.definite(x), 32), signed(m.definite(y), 32)
		_, _, overflows := wrapping(op, 32, x.bits, y.bits)
		minusZero := op == ir.OpMul && a*b == 0 && min(a, b) < 0
		ok = (checks&ir.CheckOverflow == 0 || !overflows) && (checks&ir.CheckNegativeZero == 0 || !minusZero)
	}
	if m.recording {
		m.noteInt32(in, x, y, ok)
	}
	return z, ok
}

// failed is rt.failed.
func (m *machine) failed(x cell) cell {
	negative := m.steerBy(ir.SLT, x, cell{})
	if m.definite(negative) == 0 {
		return negative
	}
	m.expectNull(true)
	raised := m.field(m.builtin(errorVariable), 0, ir.Ptr)
	if ch := &m.trace.choices[raised.from]; m.recording && ch.leaf.scalar.IsPtr() {
		m.probe(m.at.goal+goalProbe, override{key: ch.key})
		m.probe(m.at.goal+goalProbe+1, override{key: ch.key, kind: choiceFresh})
	}
	return m.compare(ir.NE, 0, m.pointerBits(), raised, cell{})
}
