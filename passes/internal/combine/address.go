package combine

import (
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/fold"
)

var addressRules = []rule{
	{"gep-zero", on(ir.OpGEP), anyType, (*combiner).gepZero},
	{"gep-bytes", on(ir.OpGEP), anyType, (*combiner).gepBytes},
	{"gep-nested", on(ir.OpGEP), anyType, (*combiner).gepNested},
	{"gep-needless-index", on(ir.OpGEP), anyType, (*combiner).gepNeedlessIndex},
	{"gep-index-offset", on(ir.OpGEP), anyType, (*combiner).gepIndexOffset},
	{"never-null", on(ir.OpICmp), anyType, (*combiner).neverNull},
	{"compare-base", on(ir.OpICmp), anyType, (*combiner).compareBase},
	{"compare-as-pointers", on(ir.OpICmp), ints, (*combiner).compareAsPointers},
	{"pointer-difference", on(ir.OpSub), ints, (*combiner).pointerDifference},
}

// isByteOffset reports whether the instruction is a GEP in the form that gepBytes gives.
func (c *combiner) isByteOffset(in *inst) bool {
	return in.withK(ir.OpGEP) && c.f.ElemType(in.v) == ir.I8 && in.typ.IsPtr() && c.f.Type(in.y) == c.f.Module.IndexType(in.typ)
}

func (c *combiner) gepZero(in *inst) ir.Value {
	for _, index := range c.f.Args(in.v)[1:] {
		if !c.f.IsInt(index, 0) {
			return 0
		}
	}
	return pick(c.f.Type(in.x) == in.typ, in.x, 0)
}

// A constant GEP counts bytes, so that equal addresses look equal whatever types led to them.
func (c *combiner) gepBytes(in *inst) ir.Value {
	f := c.f
	if !in.hasK || c.isByteOffset(in) {
		return 0
	}
	offset, known := f.ConstantOffset(in.v)
	if !known || f.Module.IndexType(in.typ).Bits() > 64 {
		return 0
	}
	f.SetElemType(in.v, ir.I8)
	f.SetArgs(in.v, in.x, f.Int(f.Module.IndexType(in.typ), offset))
	return in.v
}

// (p + J) + K → p + (J+K)
func (c *combiner) gepNested(in *inst) ir.Value {
	if c.f.Op(in.x) != ir.OpGEP {
		return 0
	}
	inner := c.inst(in.x)
	if !c.isByteOffset(inner) || !c.isByteOffset(in) {
		return 0
	}
	flags := in.flags & inner.flags
	if flags&ir.InBounds == 0 {
		flags &^= ir.NUSW
	}
	c.f.SetArgs(in.v, inner.x, c.number(c.f.Type(in.y), inner.k+in.k))
	c.f.SetFlags(in.v, flags)
	return in.v
}

// gep [N x T], p, 0, i → gep T, p, i; and a last index of 0 goes
func (c *combiner) gepNeedlessIndex(in *inst) ir.Value {
	f, t := c.f, c.f.ElemType(in.v)
	args := f.Args(in.v)
	switch {
	case len(args) < 3:
		return 0
	case f.IsInt(args[len(args)-1], 0):
		c.list = append(c.list[:0], args[:len(args)-1]...)
	case f.IsInt(in.y, 0) && t.Kind() == ir.KindArray:
		c.list = append(append(c.list[:0], in.x), args[2:]...)
		f.SetElemType(in.v, f.Module.ElemType(t, 0))
	default:
		return 0
	}
	f.SetArgs(in.v, c.list...)
	return in.v
}

// &p[i + K] → &p[i] + K*size, so that neighbours share the first step.
// That step may leave the object, so neither is inbounds.
func (c *combiner) gepIndexOffset(in *inst) ir.Value {
	if in.hasK {
		return 0
	}
	f, m, t := c.f, c.f.Module, c.f.ElemType(in.v)
	index := c.sole(in.y)
	sum := index
	if index.isExtension() {
		if sum = c.sole(index.x); !sum.has(pick(index.op == ir.OpSExt, ir.NSW, ir.NUW)) {
			return 0
		}
	}
	if !sum.withK(ir.OpAdd) || f.NumArgs(in.v) != 2 || !in.typ.IsPtr() || index.typ != m.IndexType(in.typ) || !m.HasFixedSize(t) {
		return 0
	}
	k := pick(index.op == ir.OpZExt, int64(sum.k), ir.SignExtend(sum.k, sum.width()))
	at := f.Before(in.v)
	return at.Offset(0, at.GEP(0, t, in.x, c.resize(index.op, sum.x, index.typ)), k*int64(m.SizeOf(t)))
}

// nullIsSpecial reports whether no object can lie at the null of the type of p.
func (c *combiner) nullIsSpecial(p ir.Value) bool {
	return c.f.Type(p) == ir.Ptr && !c.f.Attrs().Has(ir.NullIsValid)
}

func (c *combiner) isNonNull(p ir.Value) bool {
	f := c.f
	switch in := c.inst(p); {
	case in.op.IsConst():
		return fold.IsNonNull(f, p)
	case in.op == ir.OpParam:
		attrs := f.ParamAttrs(p)
		return attrs.Has(ir.NonNull) || attrs.Dereferenceable > 0
	case in.op == ir.OpLoad:
		return f.Attachment(p, "nonnull") != 0
	case in.op.IsCall():
		promises := f.ResultPromises(p)
		return in.op.IsAllocation() || promises.Has(ir.NonNull) || promises.Dereferenceable > 0
	default:
		return in.op == ir.OpAlloca || c.isByteOffset(in) && in.has(ir.InBounds) && in.k != 0
	}
}

// p == null → false for an address that cannot be null; an inbounds GEP is null only if its base is
func (c *combiner) neverNull(in *inst) ir.Value {
	f, p := c.f, c.f.Pred(in.v)
	if f.Op(in.y) != ir.OpZero || !p.IsEquality() || !c.nullIsSpecial(in.x) {
		return 0
	}
	if c.isNonNull(in.x) {
		return f.Bool(p == ir.NE)
	}
	if cast := c.inst(in.x); cast.op == ir.OpIntToPtr && uint64(c.widthOf(cast.x)) <= f.Module.BitSize(ir.Ptr) {
		return c.compareK(p, cast.x, 0)
	}
	if gep := c.inst(in.x); gep.op == ir.OpGEP && gep.has(ir.InBounds) {
		return c.compare(p, gep.x, in.y)
	}
	return 0
}

// An element is the address base + index*scale.
type element struct {
	base, index ir.Value
	scale       uint64
}

// elementOf reads p as an inbounds GEP with one index, or as p + 0.
func (c *combiner) elementOf(p ir.Value) element {
	f, m, gep := c.f, c.f.Module, c.inst(p)
	if gep.op == ir.OpGEP && gep.has(ir.InBounds) && f.NumArgs(p) == 2 && f.Type(gep.y) == m.IndexType(gep.typ) && m.HasFixedSize(f.ElemType(p)) {
		if scale := m.SizeOf(f.ElemType(p)); scale > 0 {
			return element{gep.x, gep.y, scale}
		}
	}
	return element{base: p}
}

// sameArray returns the indices of two pointers from one base, and their scale, or zeros.
func (c *combiner) sameArray(p, q ir.Value) (i, j ir.Value, scale uint64) {
	if c.f.Type(p) != ir.Ptr || c.f.Type(q) != ir.Ptr {
		return 0, 0, 0
	}
	switch x, y := c.elementOf(p), c.elementOf(q); {
	case x.index != 0 && x.base == q:
		return x.index, c.f.Zero(c.f.Type(x.index)), x.scale
	case y.index != 0 && y.base == p:
		return c.f.Zero(c.f.Type(y.index)), y.index, y.scale
	case x.base == y.base && x.scale == y.scale:
		return x.index, y.index, x.scale
	}
	return 0, 0, 0
}

// &p[i] < &p[j] → i < j
func (c *combiner) compareBase(in *inst) ir.Value {
	p := c.f.Pred(in.v)
	i, j, _ := c.sameArray(in.x, in.y)
	if i == 0 || p.IsSigned() {
		return 0
	}
	return c.compare(p.Signed(), i, j)
}

// addressOf returns p if v is all the bits of the pointer p, and otherwise 0.
func (c *combiner) addressOf(v ir.Value) ir.Value {
	f := c.f
	if f.Op(v) != ir.OpPtrToInt || f.Type(f.Arg(v, 0)) != ir.Ptr {
		return 0
	}
	return pick(f.Type(v) == f.Module.IndexType(ir.Ptr) && f.Module.BitSize(ir.Ptr) == uint64(c.widthOf(v)), f.Arg(v, 0), 0)
}

// ptrtoint p == ptrtoint q → p == q
func (c *combiner) compareAsPointers(in *inst) ir.Value {
	switch p, q := c.addressOf(in.x), c.addressOf(in.y); {
	case p != 0 && q != 0:
		return c.compare(c.f.Pred(in.v), p, q)
	case p != 0 && c.f.IsInt(in.y, 0):
		return c.compare(c.f.Pred(in.v), p, c.f.Zero(ir.Ptr))
	}
	return 0
}

// &p[i] - &p[j] → (i - j) * size
func (c *combiner) pointerDifference(in *inst) ir.Value {
	i, j, scale := c.sameArray(c.addressOf(in.x), c.addressOf(in.y))
	if i == 0 {
		return 0
	}
	return c.binaryK(ir.OpMul, ir.NSW, c.binary(ir.OpSub, ir.NSW, i, j), scale)
}
