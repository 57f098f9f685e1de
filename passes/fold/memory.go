package fold

import "github.com/optbench/optbench/ir"

// maxConstDepth bounds the descent into nested constants.
const maxConstDepth = 16

// Address splits a constant pointer into a global and a byte offset from it.
func Address(f *ir.Func, p ir.Value) (g ir.Global, offset int64, ok bool) {
	switch f.Op(p) {
	case ir.OpGlobal:
		return f.GlobalOf(p), 0, true
	case ir.OpConst:
		return f.Module.ConstAddress(f.ConstOf(p))
	}
	return 0, 0, false
}

// gep gives every address within a global one form, so that equal addresses are ==.
func gep(f, src *ir.Func, v ir.Value, args []ir.Value) ir.Value {
	m, t := f.Module, src.Type(v)
	if f.Op(args[0]) == ir.OpPoison {
		return f.Poison(t)
	}
	g, offset, ok := Address(f, args[0])
	if !ok || !t.IsPtr() || !m.HasFixedSize(src.ElemType(v)) {
		return 0
	}
	indices := args[1:]
	for step := range src.GEPSteps(v) {
		index, known := f.IntValue(indices[0])
		if !known {
			return 0
		}
		offset, indices = offset+step.Offset+index*step.Scale, indices[1:]
	}
	return Offset(f, g, offset)
}

// Offset returns the address of a byte of g.
func Offset(f *ir.Func, g ir.Global, offset int64) ir.Value {
	m, base := f.Module, f.Address(g)
	if offset == 0 {
		return base
	}
	return f.Const(m.InternConst(ir.ConstInfo{
		Kind: ir.ConstExpr, Op: ir.OpGEP, Type: f.Type(base), ElemType: ir.I8,
		Flags: when(isWithin(m, g, offset), ir.InBounds|ir.NUSW),
		Elems: []ir.Const{m.GlobalConst(g), m.IntConst(m.IndexType(f.Type(base)), offset)},
	}))
}

// isWithin reports whether offset is that of a byte of g, wherever g ends up.
func isWithin(m *ir.Module, g ir.Global, offset int64) bool {
	switch info := m.GlobalInfo(g); {
	case info.IsInterposable():
		return false
	case info.Kind == ir.GlobalVar:
		return m.HasFixedSize(info.ValueType) && uint64(offset) < m.SizeOf(info.ValueType)
	default:
		return info.Kind == ir.GlobalFunc && offset == 0
	}
}

// IsNonNull reports whether the constant p is an address that cannot be null.
func IsNonNull(f *ir.Func, p ir.Value) bool {
	g, offset, ok := Address(f, p)
	if !ok || f.Type(p) != ir.Ptr {
		return false
	}
	info := f.Module.GlobalInfo(g)
	return offset == 0 && info.Linkage != ir.ExternWeak && info.Kind <= ir.GlobalFunc || isWithin(f.Module, g, offset)
}

func comparePointers(f *ir.Func, p ir.Pred, x, y ir.Value) ir.Value {
	m := f.Module
	g, i, okX := Address(f, x)
	h, j, okY := Address(f, y)
	switch {
	case x == y && (okX || f.Op(x) == ir.OpZero), okX && okY && g == h && i == j:
		return f.Bool(p.IfEqual())
	case !p.IsEquality():
		return 0
	case f.Op(x) == ir.OpZero && IsNonNull(f, y), f.Op(y) == ir.OpZero && IsNonNull(f, x):
		return f.Bool(p == ir.NE)
	case !okX || !okY || !isWithin(m, g, i) || !isWithin(m, h, j):
		return 0
	case g == h || m.GlobalInfo(g).UnnamedAddr != "unnamed_addr" && m.GlobalInfo(h).UnnamedAddr != "unnamed_addr":
		return f.Bool(p == ir.NE) // only globals whose address means nothing may be merged
	}
	return 0
}

func castPointer(f *ir.Func, op ir.Op, x ir.Value, to ir.Type) ir.Value {
	m := f.Module
	switch {
	case op == ir.OpAddrSpaceCast || f.Type(x) != ir.Ptr && to != ir.Ptr:
		return 0
	case f.Op(x) == ir.OpZero, f.IsInt(x, 0):
		return f.Zero(to)
	case op == ir.OpIntToPtr && f.Op(x) == ir.OpInt, op == ir.OpPtrToInt && f.Op(x) == ir.OpGlobal && to == m.IndexType(ir.Ptr):
		return f.Const(m.InternConst(ir.ConstInfo{Kind: ir.ConstExpr, Op: op, Type: to, Elems: []ir.Const{f.ConstOf(x)}}))
	case op == ir.OpPtrToInt && f.Op(x) == ir.OpConst:
		info := m.ConstInfo(f.ConstOf(x))
		if info.Kind == ir.ConstExpr && info.Op == ir.OpIntToPtr && m.ConstInfo(info.Elems[0]).Type == to && m.BitSize(to) <= m.BitSize(ir.Ptr) {
			return f.Const(info.Elems[0])
		}
	}
	return 0
}

func loadAddress(f *ir.Func, t ir.Type, p ir.Value) ir.Value {
	g, offset, ok := Address(f, p)
	if !ok {
		return 0
	}
	return Load(f, t, g, offset)
}

// Load returns the t at a byte offset in g, if g is constant data.
func Load(f *ir.Func, t ir.Type, g ir.Global, offset int64) ir.Value {
	m := f.Module
	info := m.GlobalInfo(g)
	if !info.HasKnownContents() || !m.HasFixedSize(t) || !m.HasFixedSize(info.ValueType) {
		return 0
	}
	if size := m.SizeOf(info.ValueType); uint64(offset) > size || m.StoreSize(t) > size-uint64(offset) {
		return 0
	}
	return read(f, t, info.Init, uint64(offset), 0)
}

// read returns the t that lies at an offset within c.
func read(f *ir.Func, t ir.Type, c ir.Const, offset uint64, depth int) ir.Value {
	m := f.Module
	c, offset = innermost(m, c, offset, t)
	switch info := m.ConstInfo(c); {
	case info.Type == t && offset == 0:
		return f.Const(c)
	case depth == maxConstDepth || t.Kind() == ir.KindTarget:
		return 0
	case info.Kind == ir.ConstZero:
		return f.Zero(t)
	case t.IsAggregate(), t.IsVector() && hasByteElements(m, t):
		return build(f, t, func(i uint64) ir.Value { return read(f, m.ElemType(t, i), c, offset+m.OffsetOf(t, i), depth+1) })
	case t.IsVector() || m.BitSize(t) > 64 || m.BitSize(t)%8 != 0:
		return 0
	}
	switch n, ok := readBytes(m, c, offset, m.StoreSize(t)); {
	case !ok:
	case t.IsInt():
		return f.Int(t, int64(n))
	case t.IsFloat():
		return f.FloatBits(t, n)
	case t == ir.Ptr && n == 0:
		return f.Zero(t)
	}
	return 0
}

// hasByteElements reports whether the elements of t lie at their [ir.Module.OffsetOf]:
// those of a vector are packed bit to bit.
func hasByteElements(m *ir.Module, t ir.Type) bool {
	return t.IsAggregate() || t.IsVector() && m.BitSize(m.Scalar(t))%8 == 0
}

// innermost descends to the smallest part of c that holds all of a t at offset.
func innermost(m *ir.Module, c ir.Const, offset uint64, t ir.Type) (ir.Const, uint64) {
	for {
		whole := m.ConstInfo(c).Type
		if whole == t || !hasByteElements(m, whole) || offset >= m.StoreSize(whole) {
			return c, offset
		}
		i := m.ElemAt(whole, offset)
		part, within := m.ConstElem(c, i), offset-m.OffsetOf(whole, i)
		if part == 0 || within+m.StoreSize(t) > m.StoreSize(m.ElemType(whole, i)) {
			return c, offset
		}
		c, offset = part, within
	}
}

// readBytes assembles an integer from bytes that are all parts of numbers.
func readBytes(m *ir.Module, c ir.Const, offset, size uint64) (n uint64, ok bool) {
	significance := func(i, size uint64) uint64 {
		if m.BigEndian() {
			return 8 * (size - 1 - i)
		}
		return 8 * i
	}
	for i := range size {
		part, within := innermost(m, c, offset+i, ir.I8)
		switch info := m.ConstInfo(part); {
		case info.Kind == ir.ConstZero, info.Kind == ir.ConstUndef:
		case (info.Kind == ir.ConstInt || info.Kind == ir.ConstFloat) && info.Type.Bits()%8 == 0 && within < m.StoreSize(info.Type):
			n |= info.Bits >> significance(within, m.StoreSize(info.Type)) & 0xff << significance(i, size)
		default:
			return 0, false
		}
	}
	return n, true
}
