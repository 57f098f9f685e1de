package amd64

import (
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/amd64/internal/mach"
	"github.com/optbench/optbench/ir/amd64/internal/x86"
)

// A vector is held as its bytes, in SSE registers. A lane of i1 is a byte of
// which only the lowest bit counts. What SSE2 cannot do in one instruction is
// done lane by lane, through the stack.

// inSlot stores a vector in a slot of its own.
func (s *selector) inSlot(x value) x86.Operand {
	slot := s.out.NewSlot(int64(16*len(x.parts)), 16)
	for i, p := range x.parts {
		s.storeLeaf(slot.Plus(int32(16*i)), p, wholeVector, 0)
	}
	return slot
}

func (s *selector) fromSlot(t ir.Type, slot x86.Operand) value {
	parts := s.list(len(s.shapes.of(t).leaves))
	for i := range parts {
		parts[i] = s.loadLeaf(slot.Plus(int32(16*i)), wholeVector, 0)
	}
	return value{t, parts}
}

// A laneSource gives the lanes of a vector, or the same scalar for every lane.
type laneSource struct {
	scalar value
	slot   x86.Operand
}

func (s *selector) lanesOf(x value) laneSource {
	if !x.t.IsVector() {
		return laneSource{scalar: x}
	}
	return laneSource{value{t: s.m.Scalar(x.t)}, s.inSlot(x)}
}

func (s *selector) lane(from laneSource, i int) value {
	if from.slot.Kind == x86.None {
		return from.scalar
	}
	return s.loadLane(from.scalar.t, from.slot.Plus(int32(i)*laneSize(from.scalar.t)))
}

func (s *selector) loadLane(t ir.Type, at x86.Operand) value {
	p := s.loadLeaf(at, s.shapes.of(t).leaves[0], 0)
	if t == ir.I1 {
		p.zeroTo = 0
	}
	return s.scalar(t, p)
}

// buildVector makes a vector from a function that computes each lane.
func (s *selector) buildVector(t ir.Type, lane func(i int) value) value {
	slot := s.out.NewSlot(int64(16*len(s.shapes.of(t).leaves)), 16)
	for i := range int(s.m.NumElems(t)) {
		s.storeValue(slot.Plus(int32(i)*laneSize(s.m.Scalar(t))), lane(i), 0)
	}
	return s.fromSlot(t, slot)
}

func (s *selector) vectorConstant(c ir.Const) []part {
	m, t := s.m, s.m.ConstInfo(c).Type
	if kind := m.ConstInfo(c).Kind; kind != ir.ConstAggregate && kind != ir.ConstSplat {
		unsupported(oddExpression)
	}
	parts := s.list(len(s.shapes.of(t).leaves))
	im := image{bytes: make([]byte, 16*len(parts))}
	for i := range m.NumElems(t) {
		im.put(m, m.ConstElem(c, i), i*uint64(laneSize(m.Scalar(t))))
	}
	if len(im.refs) > 0 {
		return s.buildVector(t, func(i int) value { return value{m.Scalar(t), s.constant(m.ConstElem(c, uint64(i)))} }).parts
	}
	for i := range parts {
		parts[i] = s.pooled(im.bytes[16*i:][:16], 16)
	}
	return parts
}

// packedOps gives the instruction for lanes of 1, 2, 4 and 8 bytes.
var packedOps = [256][4]x86.Op{
	ir.OpAdd:  {x86.Paddb, x86.Paddw, x86.Paddd, x86.Paddq},
	ir.OpSub:  {x86.Psubb, x86.Psubw, x86.Psubd, x86.Psubq},
	ir.OpMul:  {1: x86.Pmullw},
	ir.OpAnd:  {x86.Andps, x86.Andps, x86.Andps, x86.Andps},
	ir.OpOr:   {x86.Orps, x86.Orps, x86.Orps, x86.Orps},
	ir.OpXor:  {x86.Xorps, x86.Xorps, x86.Xorps, x86.Xorps},
	ir.OpFAdd: {2: x86.Addps, x86.Addpd},
	ir.OpFSub: {2: x86.Subps, x86.Subpd},
	ir.OpFMul: {2: x86.Mulps, x86.Mulpd},
	ir.OpFDiv: {2: x86.Divps, x86.Divpd},
	ir.OpShl:  {1: x86.Psllw, x86.Pslld, x86.Psllq},
	ir.OpLShr: {1: x86.Psrlw, x86.Psrld, x86.Psrlq},
	ir.OpAShr: {1: x86.Psraw, x86.Psrad},
}

func (s *selector) laneLog(vector ir.Type) int {
	return log2(immediate(int64(laneSize(s.m.Scalar(vector)))))
}

func (s *selector) vectorArithmetic(v ir.Value) {
	f, t := s.f, s.f.Type(v)
	x, y := s.value(f.Arg(v, 0)), value{}
	if f.NumArgs(v) > 1 {
		y = s.value(f.Arg(v, 1))
	}
	if op, left, right := s.packedForm(v, x, y); op != x86.Nop {
		parts := s.list(len(x.parts))
		for i := range parts {
			parts[i] = s.packed(op, left[i], right[min(i, len(right)-1)])
		}
		s.bind(v, parts)
		return
	}
	xs, ys := s.lanesOf(x), s.lanesOf(y)
	s.bind(v, s.buildVector(t, func(i int) value { return s.apply(v, s.m.Scalar(t), s.lane(xs, i), s.lane(ys, i)) }).parts)
}

// packedForm returns the one instruction that does v on each register, if there is one.
func (s *selector) packedForm(v ir.Value, x, y value) (op x86.Op, left, right []part) {
	f, size := s.f, s.laneLog(x.t)
	switch f.Op(v) {
	case ir.OpShl, ir.OpLShr, ir.OpAShr:
		count, ok := s.splatOf(f.Arg(v, 1))
		if !ok {
			return x86.Nop, nil, nil
		}
		y = s.scalar(y.t, s.splatBits(count, 8))
	case ir.OpICmp:
		switch pred := f.Pred(v); {
		case s.m.Scalar(x.t) != ir.I8:
		case pred == ir.EQ:
			return x86.Pcmpeqb, x.parts, y.parts
		case pred == ir.SGT:
			return x86.Pcmpgtb, x.parts, y.parts
		case pred == ir.SLT:
			return x86.Pcmpgtb, y.parts, x.parts
		}
	}
	return packedOps[f.Op(v)][size], x.parts, y.parts
}

// splatOf returns the integer in every lane of a constant.
func (s *selector) splatOf(v ir.Value) (uint64, bool) {
	if s.f.Op(v) != ir.OpConst {
		return 0, false
	}
	info := s.m.ConstInfo(s.f.ConstOf(v))
	if info.Kind != ir.ConstSplat && info.Kind != ir.ConstAggregate {
		return 0, false
	}
	for _, elem := range info.Elems {
		if elem != info.Elems[0] {
			return 0, false
		}
	}
	lane := s.m.ConstInfo(info.Elems[0])
	return lane.Bits, lane.Kind == ir.ConstInt
}

func (s *selector) selectLanes(v ir.Value) {
	f := s.f
	conds, xs, ys := s.lanesOf(s.value(f.Arg(v, 0))), s.lanesOf(s.value(f.Arg(v, 1))), s.lanesOf(s.value(f.Arg(v, 2)))
	s.bind(v, s.buildVector(f.Type(v), func(i int) value {
		x, y := s.lane(xs, i), s.lane(ys, i)
		return s.choose(s.testBool(s.lane(conds, i).one()), x, y)
	}).parts)
}

// packBools turns a vector of i1 into an integer with a bit for each lane.
func (s *selector) packBools(x value) value {
	t := ir.IntType(int(s.m.NumElems(x.t)))
	var result value
	for i, p := range x.parts {
		signs := s.packed(x86.Psllw, p, s.splatBits(7, 8))
		bits := s.resize(s.scalar(ir.I16, s.unary(mach.General, x86.Pmovmskb, 4, signs.Operand).zeroedTo(64)), t, false)
		if i > 0 {
			bits = s.binary(ir.OpOr, result, s.binary(ir.OpShl, bits, s.intConstant(t, int64(16*i))))
		}
		result = bits
	}
	return result
}

func (s *selector) unpackBools(x value, t ir.Type) value {
	return s.buildVector(t, func(i int) value {
		return s.resize(s.binary(ir.OpLShr, x, s.intConstant(x.t, int64(i))), ir.I1, false)
	})
}
