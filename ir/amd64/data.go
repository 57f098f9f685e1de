package amd64

import (
	"encoding/binary"

	"github.com/optbench/optbench/ir"
)

// An expression is plus - minus + offset, which a linker can compute. Each of
// the first two is a global, a block's address, or absent.
type expression struct {
	plus, minus ir.Const
	offset      int64
}

const oddExpression = "constant expression that a linker cannot compute"

// evaluate reduces an integer or pointer constant of up to 64 bits.
func evaluate(m *ir.Module, c ir.Const) expression {
	switch info := m.ConstInfo(c); {
	case info.Kind == ir.ConstInt:
		return expression{offset: ir.SignExtend(info.Bits, info.Type.Bits())}
	case info.Kind == ir.ConstZero || info.Kind == ir.ConstUndef || info.Kind == ir.ConstPoison:
		return expression{}
	case info.Kind == ir.ConstGlobal || info.Kind == ir.ConstBlock:
		return expression{plus: c}
	case info.Kind == ir.ConstWrapped && (info.Data == "no_cfi" || info.Data == "dso_local_equivalent"):
		return evaluate(m, info.Elems[0])
	case info.Kind == ir.ConstExpr && (info.Type.IsPtr() || info.Type.IsInt() && info.Type.Bits() <= 64):
		return evaluateOp(m, info)
	}
	unsupported(oddExpression)
	return expression{}
}

func evaluateOp(m *ir.Module, info *ir.ConstInfo) expression {
	e := evaluate(m, info.Elems[0])
	switch info.Op {
	case ir.OpBitcast, ir.OpAddrSpaceCast, ir.OpPtrToInt, ir.OpPtrToAddr, ir.OpTrunc:
	case ir.OpIntToPtr:
		e.offset = int64(ir.Truncate(uint64(e.offset), m.ConstInfo(info.Elems[0]).Type.Bits()))
	case ir.OpAdd:
		return e.add(evaluate(m, info.Elems[1]))
	case ir.OpSub:
		other := evaluate(m, info.Elems[1])
		return e.add(expression{other.minus, other.plus, -other.offset})
	case ir.OpGEP:
		e.offset += indexOffset(m, info.ElemType, info.Elems[1:])
	default:
		unsupported(oddExpression)
	}
	return e
}

func (e expression) add(other expression) expression {
	if e.plus != 0 && other.plus != 0 || e.minus != 0 && other.minus != 0 {
		unsupported(oddExpression)
	}
	return expression{e.plus | other.plus, e.minus | other.minus, e.offset + other.offset}
}

func indexOffset(m *ir.Module, t ir.Type, indices []ir.Const) (offset int64) {
	for i, c := range indices {
		index := evaluate(m, c)
		if index.plus != 0 || index.minus != 0 || !m.HasFixedSize(t) {
			unsupported(oddExpression)
		}
		if i == 0 {
			offset = index.offset * int64(m.SizeOf(t))
			continue
		}
		offset += int64(m.OffsetOf(t, uint64(index.offset)))
		t = m.ElemType(t, uint64(index.offset))
	}
	return offset
}

// An image is a constant as it lies in memory.
type image struct {
	bytes []byte
	refs  []imageRef
}

// An imageRef is a field that only the linker can fill.
type imageRef struct {
	offset uint64
	value  ir.Const
}

func imageOf(m *ir.Module, c ir.Const) image {
	t := m.ConstInfo(c).Type
	if !m.HasFixedSize(t) || m.SizeOf(t) > 1<<30 {
		unsupported("initialiser over 1 GiB or without a size")
	}
	im := image{bytes: make([]byte, m.SizeOf(t))}
	im.put(m, c, 0)
	return im
}

func (im *image) put(m *ir.Module, c ir.Const, at uint64) {
	switch info := m.ConstInfo(c); info.Kind {
	case ir.ConstZero, ir.ConstUndef, ir.ConstPoison:
	case ir.ConstInt, ir.ConstFloat:
		im.putBits(info.Bits, at, m.StoreSize(info.Type))
	case ir.ConstWide, ir.ConstBytes:
		copy(im.bytes[at:], info.Data)
	case ir.ConstAggregate, ir.ConstSplat:
		if info.Type.IsVector() && m.BitSize(m.Scalar(info.Type))%8 != 0 {
			im.putPackedLanes(m, c, at)
			return
		}
		for i := range m.NumElems(info.Type) {
			im.put(m, m.ConstElem(c, i), at+m.OffsetOf(info.Type, i))
		}
	default:
		if e := evaluate(m, c); e.plus == 0 && e.minus == 0 {
			im.putBits(uint64(e.offset), at, m.StoreSize(info.Type))
		} else {
			im.refs = append(im.refs, imageRef{at, c})
		}
	}
}

// putPackedLanes writes a vector whose lanes are no whole bytes, each in the bits after the last.
func (im *image) putPackedLanes(m *ir.Module, c ir.Const, at uint64) {
	t := m.ConstInfo(c).Type
	width := m.BitSize(m.Scalar(t))
	for i := range m.NumElems(t) {
		lane := imageOf(m, m.ConstElem(c, i))
		if len(lane.refs) > 0 {
			unsupported(oddExpression)
		}
		for from := range width {
			bit := lane.bytes[from/8] >> (from % 8) & 1
			to := i*width + from
			im.bytes[at+to/8] |= bit << (to % 8)
		}
	}
}

func (im *image) putBits(bits, at, size uint64) {
	var word [8]byte
	binary.LittleEndian.PutUint64(word[:], bits)
	copy(im.bytes[at:], word[:size])
}
