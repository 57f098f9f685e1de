package amd64

import (
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/amd64/internal/mach"
	"github.com/optbench/optbench/ir/amd64/internal/x86"
)

// rearrange selects extractelement, insertelement or shufflevector.
func (s *selector) rearrange(v ir.Value) {
	f := s.f
	x := s.value(f.Arg(v, 0))
	switch f.Op(v) {
	case ir.OpExtractElement:
		s.bind(v, s.loadLane(f.Type(v), s.laneAddress(s.inSlot(x), x.t, f.Arg(v, 1))).parts)
	case ir.OpInsertElement:
		slot := s.inSlot(x)
		s.storeValue(s.laneAddress(slot, x.t, f.Arg(v, 2)), s.value(f.Arg(v, 1)), 0)
		s.bind(v, s.fromSlot(x.t, slot).parts)
	default:
		s.bind(v, s.shuffle(f.Type(v), x, s.value(f.Arg(v, 1)), s.shuffleMask(f.Arg(v, 2))).parts)
	}
}

// laneAddress keeps even an index that is out of range within the slot.
func (s *selector) laneAddress(slot x86.Operand, t ir.Type, index ir.Value) x86.Operand {
	i, last := s.resize(s.value(index), ir.I64, false), s.intConstant(ir.I64, int64(s.m.NumElems(t)-1))
	if !i.one().isImm() {
		i = s.choose(s.compare(ir.ULT, i, last), i, last)
	} else if uint64(i.one().Value()) >= s.m.NumElems(t) {
		i = last
	}
	return s.indexBy(addressOf(slot), i.one(), int64(laneSize(s.m.Scalar(t)))).Operand
}

// anyLane stands in a mask for a lane that is undefined.
const anyLane = -1

func (s *selector) shuffleMask(v ir.Value) []int {
	mask := make([]int, s.m.NumElems(s.f.Type(v)))
	for i := range mask {
		mask[i] = anyLane
		if lane := s.m.ConstInfo(s.m.ConstElem(s.f.ConstOf(v), uint64(i))); lane.Kind == ir.ConstInt {
			mask[i] = int(lane.Bits)
		}
	}
	return mask
}

// For lanes of 1, 2, 4 and 8 bytes.
var (
	unpackLow  = [4]x86.Op{x86.Punpcklbw, x86.Punpcklwd, x86.Punpckldq, x86.Punpcklqdq}
	unpackHigh = [4]x86.Op{x86.Punpckhbw, x86.Punpckhwd, x86.Punpckhdq, x86.Punpckhqdq}
)

func (s *selector) shuffle(t ir.Type, x, y value, mask []int) value {
	n, size := int(s.m.NumElems(x.t)), s.laneLog(t)
	if t == x.t && n<<size == 16 {
		interleaves := func(first int) bool { return matches(mask, func(i int) int { return first + i/2 + i%2*n }) }
		switch {
		case interleaves(0):
			return s.scalar(t, s.packed(unpackLow[size], x.one(), y.one()))
		case interleaves(n / 2):
			return s.scalar(t, s.packed(unpackHigh[size], x.one(), y.one()))
		case size >= 2 && matches(mask, func(i int) int { return mask[i] % n }):
			in := x86.Inst{Op: x86.Pshufd, Size: 16, Flags: x86.HasImm, RM: x86.R(s.xmm(x.one(), 16)), Imm: dwordOrder(mask)}
			return s.scalar(t, s.def(mach.SSE, in))
		}
	}
	sources := [2]laneSource{s.lanesOf(x), s.lanesOf(y)}
	return s.buildVector(t, func(i int) value {
		if mask[i] == anyLane {
			return s.scalar(s.m.Scalar(t), part{})
		}
		return s.lane(sources[mask[i]/n%2], mask[i]%n)
	})
}

func matches(mask []int, want func(i int) int) bool {
	for i, lane := range mask {
		if lane != anyLane && lane != want(i) {
			return false
		}
	}
	return true
}

// dwordOrder returns the immediate of pshufd for a mask of two or four lanes.
func dwordOrder(mask []int) (order int32) {
	perLane := 4 / len(mask)
	for i := range 4 {
		order |= int32(max(mask[i/perLane], 0)*perLane+i%perLane) << (2 * i)
	}
	return order
}

// sse2Intrinsics are those that are one instruction on two registers. Names that
// end in i before the dot take a scalar count, which is moved to a register first.
var sse2Intrinsics = map[string]x86.Op{
	"packssdw.128": x86.Packssdw, "packsswb.128": x86.Packsswb, "packuswb.128": x86.Packuswb,
	"pmadd.wd": x86.Pmaddwd, "pmulh.w": x86.Pmulhw, "pmulhu.w": x86.Pmulhuw, "psad.bw": x86.Psadbw,
	"pslli.w": x86.Psllw, "pslli.d": x86.Pslld, "pslli.q": x86.Psllq, "psll.w": x86.Psllw, "psll.d": x86.Pslld, "psll.q": x86.Psllq,
	"psrli.w": x86.Psrlw, "psrli.d": x86.Psrld, "psrli.q": x86.Psrlq, "psrl.w": x86.Psrlw, "psrl.d": x86.Psrld, "psrl.q": x86.Psrlq,
	"psrai.w": x86.Psraw, "psrai.d": x86.Psrad, "psra.w": x86.Psraw, "psra.d": x86.Psrad,
}

func (s *selector) sse2Intrinsic(op x86.Op, x, y value) part {
	right := y.one()
	switch {
	case y.t.IsVector():
	case right.isImm():
		right = s.splatBits(uint64(uint32(right.Value())), 8)
	default:
		right = s.unary(mach.SSE, x86.ToXMM, 4, s.gprOrMemory(right, 4))
	}
	return s.packed(op, x.one(), right)
}
