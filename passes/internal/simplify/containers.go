package simplify

import (
	"slices"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/fold"
	"github.com/optbench/optbench/passes/internal/lattice"
)

const wordSize = 8

// These need the exact class, since a subclass may override the operator.
var containerRules = []rule{
	{name: "length", operators: []ir.Operator{ir.DynLength}, apply: lengthOf},
	{name: "tuple-length", ops: []ir.Op{ir.OpUnbox}, apply: tupleLength},
	{name: "known-item", ops: []ir.Op{ir.OpItem}, operators: []ir.Operator{ir.DynItem}, apply: knownItem},
	{name: "tuple-item", operators: []ir.Operator{ir.DynItem}, apply: tupleItem},
	{name: "list-item", operators: []ir.Operator{ir.DynItem}, apply: listItem},
	{name: "list-store", operators: []ir.Operator{ir.DynSetItem}, apply: listStore},
	{name: "make-tuple", operators: []ir.Operator{ir.DynTuple}, apply: makeTuple},
	{name: "concat", operators: []ir.Operator{ir.DynAdd}, apply: concat},
}

var immutable = lattice.String.Join(lattice.Tuple)

// hasLength reports whether x is a container, and it is known whether its length can change.
func (b *builder) hasLength(x ir.Value) bool { return b.is(x, immutable) || b.is(x, lattice.List) }

func (b *builder) length(x ir.Value) ir.Value {
	if b.is(x, lattice.List) {
		return b.Load(ir.I64, x)
	}
	if n, known := b.fixedLength(x); known {
		return b.int(n)
	}
	return unbox(b.Builder, x, ir.I64)
}

// fixedLength returns the length of a String or Tuple that is a constant, or is made in sight.
func (b *builder) fixedLength(x ir.Value) (n int64, known bool) {
	f := b.f
	if f.Op(x) == ir.OpTuple {
		return int64(len(f.CallArgs(x))), true
	}
	if o, known := b.objectType(x).Object(f.Module); known {
		return f.Module.IntAt(o, 0)
	}
	return 0, false
}

func lengthOf(b *builder, v ir.Value) ir.Value {
	if x := b.operand(v, 0); b.hasLength(x) {
		return b.box(b.length(x))
	}
	return 0
}

func tupleLength(b *builder, v ir.Value) ir.Value {
	if f := b.f; f.Op(f.Arg(v, 0)) == ir.OpTuple && f.Type(v) == ir.I64 {
		return b.length(f.Arg(v, 0))
	}
	return 0
}

// knownItem reads a tuple that is a constant, or is made in sight, at a constant index.
func knownItem(b *builder, v ir.Value) ir.Value {
	f, tuple := b.f, b.operand(v, 0)
	length, fixed := b.fixedLength(tuple)
	i, known := b.constantIndex(v, length)
	if !fixed || !known || i < 0 || i >= length || !b.is(tuple, lattice.Tuple) {
		return 0
	}
	if f.Op(tuple) == ir.OpTuple {
		return f.Arg(tuple, int(i))
	}
	o, _ := b.objectType(tuple).Object(f.Module)
	return fold.Load(f, ir.Ptr, o.Global, o.Offset+(1+i)*wordSize)
}

func (b *builder) constantIndex(v ir.Value, length int64) (i int64, known bool) {
	f, index := b.f, b.operand(v, 1)
	if f.Op(v) == ir.OpItem {
		if f.Op(index) != ir.OpInt {
			return 0, false
		}
		return int64(f.Bits(index)), true
	}
	if x, known := b.objectType(index).Float(); known {
		return int64(x), x >= 0 && x < float64(length) && float64(int64(x)) == x
	}
	if i, known = b.objectType(index).Int(); i < 0 {
		i += length
	}
	return i, known
}

// isSubscript reports whether v indexes a container of type t, by a number of a known sort.
func (b *builder) isSubscript(v ir.Value, t lattice.Type) bool {
	container, index := b.operands(v)
	return b.is(container, t) && (b.is(index, lattice.Integer) || b.is(index, lattice.Float))
}

// position returns the place of an item, having checked that there is one.
func (b *builder) position(container, index ir.Value) ir.Value {
	length := b.length(container)
	if b.is(index, lattice.Float) {
		return b.floatPosition(b.floatOf(index), length)
	}
	i := b.intOf(index)
	if negative := b.compare(ir.SLT, i, b.int(0)); !b.f.IsInt(negative, 0) {
		i = b.choose(negative, b.binary(ir.OpAdd, i, length), i)
	}
	return b.inBounds(i, length)
}

func (b *builder) inBounds(i, length ir.Value) ir.Value {
	b.Runtime(ir.OpCheckBounds, ir.Void, nil, i, length)
	return i
}

// floatPosition does not count from the end. It converts x only once that is known to be in range.
func (b *builder) floatPosition(x, length ir.Value) ir.Value {
	f := b.f
	if f.Op(x) == ir.OpSIToFP && f.Type(f.Arg(x, 0)) == ir.I32 {
		return b.inBounds(b.cast(ir.OpSExt, f.Arg(x, 0), ir.I64), length)
	}
	if n, known := f.FloatValue(x); known && n >= 0 && n < 1<<53 && float64(int64(n)) == n {
		return b.inBounds(b.int(int64(n)), length)
	}
	above, below := b.compare(ir.FOGE, x, f.Float(ir.Double, 0)), b.compare(ir.FOLT, x, b.cast(ir.OpSIToFP, length, ir.Double))
	b.check(b.binary(ir.OpAnd, above, below), ir.FailBounds)
	i := b.cast(ir.OpFPToSI, x, ir.I64)
	b.check(b.compare(ir.FOEQ, b.cast(ir.OpSIToFP, i, ir.Double), x), ir.FailBounds)
	return i
}

func tupleItem(b *builder, v ir.Value) ir.Value {
	if !b.isSubscript(v, lattice.Tuple) {
		return 0
	}
	tuple, index := b.operands(v)
	return b.Runtime(ir.OpItem, ir.Ptr, nil, tuple, b.position(tuple, index))
}

// slot returns the address of an item of a List.
func (b *builder) slot(list, index ir.Value) ir.Value {
	i := b.position(list, index)
	return b.GEP(0, ir.Ptr, b.Load(ir.Ptr, b.Offset(0, list, wordSize)), i)
}

// loadObject loads an item or a property, which is never null.
func (b *builder) loadObject(address ir.Value) ir.Value {
	load := b.Load(ir.Ptr, address)
	b.f.SetAttachment(load, "nonnull", b.f.Module.InternMD(ir.MDInfo{Kind: ir.MDTuple}))
	return load
}

func listItem(b *builder, v ir.Value) ir.Value {
	if !b.isSubscript(v, lattice.List) {
		return 0
	}
	return b.loadObject(b.slot(b.operands(v)))
}

func listStore(b *builder, v ir.Value) ir.Value {
	if !b.isSubscript(v, lattice.List) {
		return 0
	}
	b.Store(b.f.Arg(v, 2), b.slot(b.operands(v)))
	return b.f.Builtin(ir.NoneObject)
}

func makeTuple(b *builder, v ir.Value) ir.Value {
	items := slices.Clone(b.f.CallArgs(v))
	return b.Runtime(ir.OpTuple, ir.Ptr, slices.Repeat([]ir.Type{ir.Ptr}, len(items)), items...)
}

func concat(b *builder, v ir.Value) ir.Value {
	if !b.both(v, lattice.String) {
		return 0
	}
	x, y := b.operands(v)
	return b.Runtime(ir.OpConcat, ir.Ptr, nil, x, y)
}
