package ir

import "iter"

// A GEPStep is what one index of a GEP adds to the address: Offset, and where
// the index is not a known constant, Scale times the sign-extended Index.
type GEPStep struct {
	Index  Value // 0 if the step is constant
	Scale  int64
	Offset int64
}

// GEPSteps yields a step for each index of a GEP whose element type has a fixed size.
func (f *Func) GEPSteps(gep Value) iter.Seq[GEPStep] {
	return func(yield func(GEPStep) bool) {
		m, t := f.Module, f.ElemType(gep)
		for i := 1; i < f.NumArgs(gep); i++ {
			index := f.Arg(gep, i)
			var step GEPStep
			if i > 1 && t.Kind() == KindStruct {
				field, _ := f.FieldIndex(index)
				step.Offset, t = int64(m.OffsetOf(t, field)), m.ElemType(t, field)
			} else {
				var scale uint64
				if i == 1 {
					scale = m.SizeOf(t)
				} else {
					scale, t = m.stride(t), m.ElemType(t, 0)
				}
				if n, known := f.IntValue(index); known {
					step.Offset = n * int64(scale)
				} else {
					step.Index, step.Scale = index, int64(scale)
				}
			}
			if !yield(step) {
				return
			}
		}
	}
}

// FieldIndex returns the field that a GEP's index into a struct selects: a
// constant i32, or a vector with the same one in every lane.
func (f *Func) FieldIndex(index Value) (field uint64, ok bool) {
	if f.Type(index).IsVector() && f.IsConst(index) {
		lane := f.Module.ConstInfo(f.Module.ConstElem(f.ConstOf(index), 0))
		return lane.Bits, lane.Kind == ConstInt && lane.Type == I32
	}
	if f.Op(index) != OpInt || f.Type(index) != I32 {
		return 0, false
	}
	return f.Bits(index), true
}

// ConstantOffset returns the bytes that a scalar GEP adds, if all its indices are known.
func (f *Func) ConstantOffset(gep Value) (offset int64, ok bool) {
	m := f.Module
	if !f.Type(gep).IsPtr() || !m.HasFixedSize(f.ElemType(gep)) {
		return 0, false
	}
	for step := range f.GEPSteps(gep) {
		if step.Index != 0 {
			return 0, false
		}
		offset += step.Offset
	}
	return SignExtend(uint64(offset), min(64, m.IndexType(f.Type(gep)).Bits())), true
}

// ConstAddress splits a constant pointer into a global and a byte offset from it.
func (m *Module) ConstAddress(c Const) (g Global, offset int64, ok bool) {
	for {
		info := m.ConstInfo(c)
		switch {
		case info.Kind == ConstGlobal:
			return info.Global, offset, true
		case info.Kind != ConstExpr || !info.Type.IsPtr():
			return 0, 0, false
		case info.Op == OpGEP && m.HasFixedSize(info.ElemType):
			n, known := m.constIndexOffset(info.ElemType, info.Elems[1:])
			if !known {
				return 0, 0, false
			}
			offset += n
		case info.Op != OpBitcast:
			return 0, 0, false
		}
		c = info.Elems[0]
	}
}

func (m *Module) constIndexOffset(t Type, indices []Const) (offset int64, ok bool) {
	for i, c := range indices {
		index := m.ConstInfo(c)
		if index.Kind != ConstInt {
			return 0, false
		}
		n := SignExtend(index.Bits, index.Type.Bits())
		if i == 0 {
			offset = n * int64(m.SizeOf(t))
			continue
		}
		elem := m.ElemType(t, uint64(n))
		if elem == 0 {
			return 0, false
		}
		offset, t = offset+int64(m.OffsetOf(t, uint64(n))), elem
	}
	return offset, true
}
