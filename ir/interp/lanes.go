package interp

import (
	"math/big"

	"github.com/optbench/optbench/ir"
)

// lane returns part i of a value of n equal parts. A scalar beside vectors stands for every lane.
func (u *unit) lane(t ir.Type, value []cell, i int) []cell {
	if !t.IsVector() {
		return value
	}
	n := int(u.cells(u.Scalar(t)))
	return value[i*n:][:n]
}

func (u *unit) lanes(t ir.Type) int {
	if t.IsVector() {
		return int(u.NumElems(t))
	}
	return 1
}

// evaluate carries out a pure instruction on any type.
func (m *machine) evaluate(p *program, in *inst) {
	f, u := p.f, p.unit
	args, t := f.Args(in.value), f.Type(in.value)
	z, from := p.regs[in.dst:in.dst+in.cells], f.Type(args[0])
	x := p.reg(args[0])
	m.effort += len(z)
	switch in.op {
	case ir.OpBitcast:
		m.bitcast(u.shape(from), u.shape(t), z, x)
	case ir.OpFreeze:
		for i, l := range u.shape(t).leaves {
			m.probePoison(x[i])
			z[i] = m.freezeCell(x[i], l.width)
		}
	case ir.OpExtractElement:
		if i, ok := m.laneIndex(p.reg(args[1]), u.lanes(from), z); ok {
			copy(z, u.lane(from, x, i))
		}
	case ir.OpInsertElement:
		if i, ok := m.laneIndex(p.reg(args[2]), u.lanes(t), z); ok {
			copy(z, x)
			copy(u.lane(t, z, i), p.reg(args[1]))
		}
	case ir.OpShuffleVector:
		shuffle(p, in, z)
	case ir.OpSelect:
		m.selectLanes(p, in, z)
	case ir.OpGEP:
		for i := range z {
			z[i] = m.elementPointer(in.flags, u.lane(from, x, i)[0], cut(p.steps, in.list), p.regs, int32(i))
		}
	default:
		y := p.reg(args[len(args)-1])
		for i := range u.lanes(t) {
			m.evaluateLane(in, u.Scalar(from), u.Scalar(t), u.lane(t, z, i), u.lane(from, x, i), u.lane(from, y, i))
		}
		if m.steers() && in.op == ir.OpFCmp && isNative(from) {
			m.noteFloatComparison(in, from, x[0], y[0])
			m.probeFloats(in.goal+3, x[0], y[0])
		} else if m.steers() && isNative(t) && in.goal != 0 {
			m.probeFloats(in.goal, x[0], y[0])
		}
	}
}

func (m *arithmetic) evaluateLane(in *inst, from, to ir.Type, z, x, y []cell) {
	width, toWidth := m.unit.narrowWidth(from), m.unit.narrowWidth(to)
	switch op := in.op; {
	case op.IsIntBinary() && width != 0:
		z[0] = m.binary(op, in.flags, width, x[0], y[0])
	case op.IsIntBinary():
		m.wideBinary(op, in.flags, m.widen(x, from.Bits()), m.widen(y, from.Bits())).narrow(z)
	case op.IsBinary():
		m.floatBinary(op, in.flags, from, z, x, y)
	case op == ir.OpFNeg:
		copy(z, x)
		z[len(z)-1].bits ^= formatOf(from).signMask()
		m.pass(from, in.flags, z)
	case op == ir.OpICmp && width != 0:
		z[0] = m.compare(in.pred, in.flags, width, x[0], y[0])
	case op == ir.OpICmp:
		z[0] = wideCompare(in.pred, in.flags, m.widen(x, from.Bits()), m.widen(y, from.Bits()))
	case op == ir.OpFCmp:
		z[0] = m.floatCompare(in.pred, in.flags, from, x, y)
	case op == ir.OpFPTrunc || op == ir.OpFPExt:
		m.convertFloat(in.flags, from, to, z, x)
	case op == ir.OpFPToSI || op == ir.OpFPToUI:
		m.floatToInt(op == ir.OpFPToSI, false, from, to, z, x)
	case op == ir.OpSIToFP || op == ir.OpUIToFP:
		m.intToFloat(op == ir.OpSIToFP, in.flags, from, to, z, x)
	case width != 0 && toWidth != 0:
		z[0] = m.intCast(op, in.flags, width, toWidth, x[0])
	case op == ir.OpIntToPtr:
		z[0] = m.intCast(op, 0, 64, toWidth, x[0])
	default:
		m.resizeWide(in, int(m.unit.BitSize(from)), to.Bits(), z, x)
	}
}

// resizeWide keeps open bits apart where it can, since wide integers often stand for several fields.
func (m *arithmetic) resizeWide(in *inst, from, to int, z, x []cell) {
	if in.flags != 0 || in.op == ir.OpSExt {
		wideCast(in.op, in.flags, m.widen(x, from), to).narrow(z)
		return
	}
	poison := false
	for _, c := range x {
		poison = poison || c.poison
	}
	for i := range z {
		if z[i] = (cell{}); i < len(x) {
			z[i] = m.intCast(ir.OpTrunc, 0, 64, uint8(min(64, to-64*i)), x[i])
		}
		z[i].poison = poison
	}
}

// laneIndex makes z poison if the index may be out of range.
func (m *arithmetic) laneIndex(index []cell, lanes int, z []cell) (int, bool) {
	w := m.widen(index, 64*len(index))
	if w.open || w.poison || w.n.Cmp(big.NewInt(int64(lanes))) >= 0 {
		fill(z, cell{poison: true, from: w.from})
		return 0, false
	}
	return int(w.n.Int64()), true
}

func shuffle(p *program, in *inst, z []cell) {
	f, u := p.f, p.unit
	args, t := f.Args(in.value), f.Type(in.value)
	from := f.Type(args[0])
	n := u.lanes(from)
	for i, index := range p.reg(args[2]) {
		undefined := f.Op(args[2]).IsUndefined() || f.Op(args[2]) == ir.OpConst &&
			u.ConstInfo(u.ConstElem(f.ConstOf(args[2]), uint64(i))).Kind == ir.ConstUndef
		if undefined || !index.defined() || index.bits >= uint64(2*n) {
			fill(u.lane(t, z, i), cell{poison: true})
		} else {
			copy(u.lane(t, z, i), u.lane(from, p.reg(args[int(index.bits)/n]), int(index.bits)%n))
		}
	}
}

func (m *machine) selectLanes(p *program, in *inst, z []cell) {
	u, t := p.unit, p.f.Type(in.value)
	conditions := p.reg(p.f.Arg(in.value, 0))
	for i, l := range u.shape(t).leaves {
		z[i] = pick(conditions[i*len(conditions)/len(z)], p.regs[int(in.b)+i], p.regs[int(in.c)+i], l.width)
	}
	m.relax(t, in.flags, z)
}

// relax applies fast-math flags to each lane of a value that is only passed on.
func (m *arithmetic) relax(t ir.Type, flags ir.Flags, z []cell) {
	if u := m.unit; u.Scalar(t).IsFloat() {
		for i := range u.lanes(t) {
			m.pass(u.Scalar(t), flags&ir.FastMath, u.lane(t, z, i))
		}
	}
}

// bitcast regroups bits, the lowest lane first.
func (m *arithmetic) bitcast(from, to *shape, z, x []cell) {
	source, used := 0, uint8(0)
	for i, l := range to.leaves {
		var c cell
		for filled := uint8(0); filled < l.width; {
			width := from.leaves[source].width
			piece, n := m.blur(x[source], width), min(l.width-filled, width-used)
			c.bits |= piece.bits >> used & ones(n) << filled
			c.open |= piece.open >> used & ones(n) << filled
			c.poison, c.from = c.poison || piece.poison, max(c.from, piece.from)
			if filled, used = filled+n, used+n; used == width {
				source, used = source+1, 0
			}
		}
		z[i] = c
	}
}
