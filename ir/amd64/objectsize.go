package amd64

import (
	"math/bits"
	"strconv"
	"strings"

	"github.com/optbench/optbench/ir"
)

// maxSizeSteps bounds the values that one query looks at, and so ends a walk round a loop.
const maxSizeSteps = 100

// A sizeQuery is one call of llvm.objectsize.
type sizeQuery struct {
	f           *ir.Func
	least       bool // it asks for a lower bound, and not an upper one
	nullIsEmpty bool
	steps       int
}

// objectSize answers llvm.objectsize with the bytes from a pointer to the end of
// its object. If that is not known here, it gives the bound that always holds.
func objectSize(f *ir.Func, call ir.Value) ir.Value {
	t, p := f.Type(call), f.Arg(call, 0)
	q := sizeQuery{f: f, least: !f.IsInt(f.Arg(call, 1), 0), nullIsEmpty: f.IsInt(f.Arg(call, 2), 0) && f.Type(p) == ir.Ptr}
	if !t.IsInt() {
		unsupported("intrinsic " + ir.ObjectSize.String())
	}
	switch left, known := q.bytesAfter(p, 0); {
	case known && bits.Len64(left) <= t.Bits():
		return f.Int(t, int64(left))
	case q.least:
		return f.Int(t, 0)
	}
	return f.Int(t, -1)
}

// bytesAfter returns how much of an object lies at and after an offset from p.
func (q *sizeQuery) bytesAfter(p ir.Value, offset int64) (left uint64, known bool) {
	f := q.f
	q.steps++
	switch op := f.Op(p); {
	case q.steps > maxSizeSteps:
		return 0, false
	case op == ir.OpBitcast:
		return q.bytesAfter(f.Arg(p, 0), offset)
	case op == ir.OpGEP:
		step, constant := f.ConstantOffset(p)
		if !constant {
			return 0, false
		}
		return q.bytesAfter(f.Arg(p, 0), offset+step)
	case op == ir.OpSelect:
		return q.boundAmong(f.Args(p)[1:], offset)
	case op == ir.OpPhi:
		return q.boundAmong(f.Args(p), offset)
	}
	size, start, known := q.object(p)
	within := start + offset
	if within < 0 {
		return 0, false
	}
	return size - min(size, uint64(within)), known
}

func (q *sizeQuery) boundAmong(pointers []ir.Value, offset int64) (bound uint64, known bool) {
	for i, p := range pointers {
		left, known := q.bytesAfter(p, offset)
		if !known {
			return 0, false
		}
		if i == 0 || q.least == (left < bound) {
			bound = left
		}
	}
	return bound, len(pointers) > 0
}

// object returns the size of the object that p itself names, and the offset of p in it.
func (q *sizeQuery) object(p ir.Value) (size uint64, offset int64, known bool) {
	f, m := q.f, q.f.Module
	switch op := f.Op(p); {
	case op == ir.OpZero:
		return 0, 0, q.nullIsEmpty
	case op.IsUndefined():
		return 0, 0, true
	case op.IsConst():
		g, offset, _ := m.ConstAddress(f.ConstOf(p))
		size, known = q.globalSize(m.GlobalInfo(g))
		return size, offset, known
	case op == ir.OpParam && f.ParamAttrs(p).Has(ir.ByVal):
		t := f.ParamAttrs(p).Pointee
		return m.SizeOf(t), 0, m.HasFixedSize(t)
	case op == ir.OpAlloca && m.HasFixedSize(f.ElemType(p)):
		size, known = product(f, m.SizeOf(f.ElemType(p)), f.Args(p))
	case op.IsCall():
		size, known = allocatedSize(f, p)
	}
	return size, 0, known
}

// globalSize knows only a lower bound of a variable that another module may define.
func (q *sizeQuery) globalSize(g *ir.GlobalInfo) (size uint64, known bool) {
	m := q.f.Module
	if g.Kind != ir.GlobalVar || g.Linkage == ir.ExternWeak || !m.HasFixedSize(g.ValueType) {
		return 0, false
	}
	exact := !g.IsDeclaration() && !g.IsInterposable()
	return m.SizeOf(g.ValueType), exact || q.least
}

// allocatedSize reads allocsize, which names the arguments whose product is the size of the result.
func allocatedSize(f *ir.Func, call ir.Value) (size uint64, known bool) {
	m, args := f.Module, f.CallArgs(call)
	attr, found := m.AttrSet(f.CallSignature(call).Func).Find("allocsize")
	if !found {
		declared := m.Signature(m.GlobalInfo(f.GlobalOf(f.Callee(call))).Sig)
		attr, _ = m.AttrSet(declared.Func).Find("allocsize")
	}
	var factors []ir.Value
	for field := range strings.SplitSeq(attr.Arg, ",") {
		i, err := strconv.ParseUint(strings.Trim(field, "() "), 10, 64)
		if err != nil || i >= uint64(len(args)) {
			return 0, false
		}
		factors = append(factors, args[i])
	}
	return product(f, 1, factors)
}

// product multiplies n by the factors, if they are constants and the result is a possible size.
func product(f *ir.Func, n uint64, factors []ir.Value) (uint64, bool) {
	for _, factor := range factors {
		if f.Op(factor) != ir.OpInt {
			return 0, false
		}
		overflow, low := bits.Mul64(n, f.Bits(factor))
		if overflow != 0 || int64(low) < 0 {
			return 0, false
		}
		n = low
	}
	return n, true
}
