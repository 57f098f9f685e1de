package managed

import "github.com/optbench/optbench/ir"

func (l *lowering) read(v ir.Value) ir.Value {
	f, b := l.f, l.f.Before(v)
	x := f.Arg(v, 0)
	switch f.Op(v) {
	case ir.OpUnbox, ir.OpClosureCode:
		return l.onHeap(b.Load(f.Type(v), x))
	case ir.OpTypeOf:
		return typeOf(b, x)
	case ir.OpItem:
		return wordAfter(b, b.Offset(ir.InBounds, x, wordSize), f.Arg(v, 1), 0)
	case ir.OpIfaceMethod:
		return wordAfter(b, b.Extract(x, tableField), f.Arg(v, 1), 1)
	case ir.OpIfaceType:
		table := b.Extract(x, tableField)
		return l.unlessNull(v, table, f.Zero(ir.Ptr), func(b ir.Builder) ir.Value { return b.Load(ir.Ptr, table) })
	case ir.OpIsA:
		return l.unlessNull(v, x, f.Bool(ir.Mode(f.Immediate(v))&ir.OrNull != 0), func(b ir.Builder) ir.Value { return l.hasClass(b, v) })
	}
	panic("no lowering for " + f.Op(v).String())
}

func typeOf(b ir.Builder, object ir.Value) ir.Value {
	return b.Load(ir.Ptr, b.Offset(ir.InBounds, object, ir.TypeOffset))
}

// wordAfter loads the pointer that lies index + skip words after base.
func wordAfter(b ir.Builder, base, index ir.Value, skip int64) ir.Value {
	f := b.Func
	if f.Op(index) == ir.OpInt {
		index = f.Int(ir.I64, int64(f.Bits(index))+skip)
	} else if index = b.Resize(index, ir.I64, false); skip != 0 {
		index = b.Binary(ir.OpAdd, index, f.Int(ir.I64, skip))
	}
	return b.Load(ir.Ptr, b.GEP(ir.InBounds, ir.Ptr, base, index))
}

// hasClass emits the test that an rt.isa or rt.guard.type makes of an object that is not null.
func (l *lowering) hasClass(b ir.Builder, test ir.Value) ir.Value {
	f := l.f
	actual, wanted := typeOf(b, f.Arg(test, 0)), f.Arg(test, 1)
	if ir.Mode(f.Immediate(test))&ir.ExactClass != 0 {
		return b.Cmp(ir.EQ, actual, wanted)
	}
	return l.call(b, test, isSubclass, actual, wanted)
}

// unlessNull splits the block before v. It returns a phi of ifNull, where
// pointer is null, and of what otherwise emits.
func (l *lowering) unlessNull(v, pointer, ifNull ir.Value, otherwise func(ir.Builder) ir.Value) ir.Value {
	f, b := l.f, l.f.Before(v)
	present := b.Cmp(ir.NE, pointer, f.Zero(ir.Ptr))
	head, rest := b.Block(), f.SplitBlock(v)
	arm := f.AtEnd(f.NewBlockAfter(head))
	f.AtEnd(head).CondBr(present, arm.Block(), rest)
	result := otherwise(arm)
	arm.Br(rest)
	phi := f.NewPhi(rest, f.Type(ifNull))
	f.SetArgs(phi, ifNull, result)
	return phi
}
