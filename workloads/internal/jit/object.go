package jit

import (
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/workloads/internal/script"
)

const wordSize = 8

// structural specialises an operator on strings, arrays and records.
func (t javaScript) structural(o ir.Operator, operands []*value) (value, bool) {
	site := t.site()
	switch {
	case o == ir.DynTuple:
		items := t.allBoxed(operands)
		overloads := []ir.Type{t.Func.Module.ArrayType(ir.Ptr, uint64(len(items)))}
		tuple := made(t.Runtime(ir.OpTuple, ir.Ptr, overloads, items...), ir.TupleClass)
		tuple.length = t.Func.Int(ir.I64, int64(len(items)))
		return tuple, true
	case o == ir.DynRecord && site.Result.Layout != nil:
		return t.newRecord(site.Result.Layout), true
	case o == ir.DynAdd && site.Result.Kind == script.String:
		return made(t.Runtime(ir.OpConcat, ir.Ptr, nil, t.require(operands[0], ir.StringClass), t.require(operands[1], ir.StringClass)), ir.StringClass), true
	case o == ir.DynLength:
		return t.length(operands[0], site.Operands[0].Kind)
	case (o == ir.DynItem || o == ir.DynSetItem) && site.Operands[1].Kind.IsNumber():
		return t.element(o, operands)
	case site.Slot != 0:
		return t.property(o, operands)
	}
	return value{}, false
}

func (t javaScript) length(v *value, seen script.Kind) (value, bool) {
	switch seen {
	case script.String:
		return t.valueOf(t.unbox(t.require(v, ir.StringClass), ir.I64)), true
	case script.Tuple:
		return t.valueOf(t.tupleLength(v)), true
	case script.List:
		return t.valueOf(t.Load(ir.I64, t.use(t.array(v)))), true
	}
	return value{}, false
}

// array bets on the kind of an array.
func (t javaScript) array(v *value) ir.Value {
	if v.list == 0 {
		x := t.boxed(v)
		v.list = t.guard(x, t.Runtime(ir.OpIsA, ir.I1, nil, x, t.Func.Builtin(ir.ListClass), t.i32(int(ir.ExactClass))), ir.GuardArrayKind)
	}
	return v.list
}

func (t javaScript) index(v *value) ir.Value {
	if i, constant := t.Func.IntValue(t.int32(v)); constant {
		return t.Func.Int(ir.I64, i)
	}
	return t.Cast(ir.OpSExt, v.int32, ir.I64)
}

func (t javaScript) element(o ir.Operator, operands []*value) (value, bool) {
	switch seen := t.site().Operands[0].Kind; {
	case seen == script.Tuple && o == ir.DynItem:
		return t.tupleItem(operands[0], t.index(operands[1])), true
	case seen != script.List:
		return value{}, false
	}
	t.relyOn(&t.noImplicitCall)
	list := t.use(t.array(operands[0]))
	index := t.inBounds(t.index(operands[1]), t.Load(ir.I64, list))
	address := t.GEP(ir.InBounds, ir.Ptr, t.Load(ir.Ptr, t.Offset(ir.InBounds, list, wordSize)), index)
	return t.access(address, operands), true
}

// access loads for an operator with two operands, and stores the third of one with three.
func (t javaScript) access(address ir.Value, operands []*value) value {
	if len(operands) == 2 {
		return t.valueOf(t.Load(ir.Ptr, address))
	}
	t.Store(t.boxed(operands[2]), address)
	return made(t.Func.Builtin(ir.NoneObject), ir.NoneClass)
}

func (t javaScript) newRecord(layout *script.Layout) value {
	size := t.Func.Int(ir.I64, int64(wordSize*len(layout.Shapes)))
	record := made(t.Runtime(ir.OpNew, ir.Ptr, nil, t.Func.Builtin(ir.RecordClass), size), ir.RecordClass)
	t.Store(t.Func.Object(layout.Shapes[0]), record.boxed)
	record.layout = layout
	return record
}

func (t javaScript) guardShape(record ir.Value, seen script.Profile) ir.Value {
	return t.Guard(ir.OpGuardShape, ir.Ptr, nil, t.frameState(), record, t.Func.Object(seen.Layout.Shapes[seen.Filled()]))
}

// property checks the shape, unless this fills a literal or uses a scope that was made in sight.
func (t javaScript) property(o ir.Operator, operands []*value) (value, bool) {
	site, v := t.site(), operands[0]
	seen := site.Operands[0]
	adds := o == ir.DynSet && site.Slot == seen.Filled()+1
	if site.Slot > seen.Filled() && !adds {
		return value{}, false
	}
	record := t.require(v, ir.RecordClass)
	switch {
	case site.Form == script.Literal:
		v.filled++
	case seen.Scope && !adds && v.layout == seen.Layout && site.Slot <= v.filled:
	default:
		t.relyOn(&t.noImplicitCall)
		record = t.use(t.guardShape(record, seen))
	}
	result := t.access(t.Offset(ir.InBounds, record, int64(wordSize*site.Slot)), operands)
	if adds {
		t.Runtime(ir.OpTransition, ir.Void, nil, record, t.Func.Object(seen.Layout.Shapes[site.Slot]))
	}
	return result, true
}
