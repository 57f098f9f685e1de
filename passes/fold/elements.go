package fold

import "github.com/optbench/optbench/ir"

// element returns field, element or lane i of a constant.
func element(f *ir.Func, c ir.Value, i uint64) ir.Value {
	m, t := f.Module, f.Type(c)
	switch op := f.Op(c); {
	case i >= m.NumElems(t):
	case op == ir.OpZero:
		return f.Zero(m.ElemType(t, i))
	case op == ir.OpUndef:
		return f.Undef(m.ElemType(t, i))
	case op == ir.OpPoison:
		return f.Poison(m.ElemType(t, i))
	case op == ir.OpConst:
		if elem := m.ConstElem(f.ConstOf(c), i); elem != 0 {
			return f.Const(elem)
		}
	}
	return 0
}

// Extract returns the part of a constant that the indices select.
func Extract(f *ir.Func, c ir.Value, indices []ir.Value) ir.Value {
	for _, index := range indices {
		if f.Op(index) != ir.OpInt {
			return 0
		}
		c = element(f, c, f.Bits(index))
	}
	return c
}

// aggregate builds a constant from its elements, in the short form if all are zero, undef or poison.
func aggregate(f *ir.Func, t ir.Type, elems []ir.Value) ir.Value {
	consts := make([]ir.Const, len(elems))
	zero, undef, poison := true, true, true
	for i, elem := range elems {
		op := f.Op(elem)
		zero = zero && (op == ir.OpZero || (op == ir.OpInt || op == ir.OpFloat) && f.Bits(elem) == 0)
		undef, poison = undef && op == ir.OpUndef, poison && op == ir.OpPoison
		consts[i] = f.ConstOf(elem)
	}
	switch {
	case zero:
		return f.Zero(t)
	case undef:
		return f.Undef(t)
	case poison:
		return f.Poison(t)
	}
	return f.Const(f.Module.AggregateConst(t, consts...))
}

// build returns the constant of type t whose element i is at(i).
func build(f *ir.Func, t ir.Type, at func(i uint64) ir.Value) ir.Value {
	n := f.Module.NumElems(t)
	if n > maxLanes || f.Module.TypeInfo(t).Scalable {
		return 0
	}
	elems := make([]ir.Value, n)
	for i := range elems {
		if elems[i] = at(uint64(i)); elems[i] == 0 {
			return 0
		}
	}
	return aggregate(f, t, elems)
}

func lanes(f *ir.Func, t ir.Type, x, y ir.Value, scalar func(x, y ir.Value) ir.Value) ir.Value {
	return build(f, t, func(i uint64) ir.Value {
		if x, y := element(f, x, i), element(f, y, i); x != 0 && y != 0 {
			return scalar(x, y)
		}
		return 0
	})
}

func withElement(f *ir.Func, c, elem, index ir.Value) ir.Value {
	if f.Op(index) != ir.OpInt {
		return 0
	}
	return build(f, f.Type(c), func(i uint64) ir.Value {
		if i == f.Bits(index) {
			return elem
		}
		return element(f, c, i)
	})
}

func shuffle(f *ir.Func, t ir.Type, x, y, mask ir.Value) ir.Value {
	n := f.Module.NumElems(f.Type(x))
	return build(f, t, func(i uint64) ir.Value {
		switch lane := element(f, mask, i); {
		case f.Op(lane) == ir.OpPoison:
			return f.Poison(f.Module.Scalar(t))
		case f.Op(lane) != ir.OpInt:
			return 0
		case f.Bits(lane) < n:
			return element(f, x, f.Bits(lane))
		default:
			return element(f, y, f.Bits(lane)-n)
		}
	})
}

func bitcast(f *ir.Func, x ir.Value, to ir.Type) ir.Value {
	m, op := f.Module, f.Op(x)
	scalar := op == ir.OpInt || op == ir.OpFloat
	switch {
	case to.Kind() == ir.KindOpaque:
		return 0
	case op == ir.OpZero, scalar && f.Bits(x) == 0:
		return f.Zero(to)
	case scalar && to.IsInt():
		return f.Int(to, int64(f.Bits(x)))
	case scalar && to.IsFloat():
		return f.FloatBits(to, f.Bits(x))
	case !m.HasFixedSize(to):
		return 0
	}
	return read(f, to, f.ConstOf(x), 0, 0)
}
