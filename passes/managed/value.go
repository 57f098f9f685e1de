package managed

import "github.com/optbench/optbench/ir"

// The fields of an interface value.
const (
	tableField = iota
	dataField
)

func (l *lowering) pair(v ir.Value) ir.Value {
	f, b := l.f, l.f.Before(v)
	switch f.Op(v) {
	case ir.OpIfaceTable:
		return b.Extract(f.Arg(v, 0), tableField)
	case ir.OpIfaceData:
		return b.Extract(f.Arg(v, 0), dataField)
	}
	return b.InsertValue(b.InsertValue(f.Poison(f.Type(v)), f.Arg(v, 0), tableField), f.Arg(v, 1), dataField)
}

func (l *lowering) enum(v ir.Value) ir.Value {
	f, b := l.f, l.f.Before(v)
	switch f.Op(v) {
	case ir.OpEnumCase:
		return b.Extract(f.Arg(v, 0), 0)
	case ir.OpEnumPayload:
		return b.Extract(f.Arg(v, 0), 1+int(f.Immediate(v)))
	}
	tag := f.Bits(f.Arg(v, 0))
	enum := b.InsertValue(f.Poison(f.Type(v)), f.Int(ir.I32, int64(tag)), 0)
	if len(f.CallArgs(v)) == 1 {
		return enum
	}
	return b.InsertValue(enum, f.Arg(v, 1), 1+int(tag))
}

// bridgeBits are those of a pointer that rt.bridge may fill.
const bridgeBits = 7

// inline expands the operations that are a few instructions and have no family.
func (l *lowering) inline(v ir.Value) ir.Value {
	f, m, b := l.f, l.f.Module, l.f.Before(v)
	x := f.Arg(v, 0)
	switch f.Op(v) {
	case ir.OpBridge:
		return b.GEP(0, ir.I8, x, b.Resize(f.Arg(v, 1), ir.I64, false))
	case ir.OpUnbridge:
		index := m.IndexType(ir.Ptr)
		return b.Intrinsic(ir.PtrMask, ir.Ptr, []ir.Type{ir.Ptr, index}, x, f.Int(index, ^bridgeBits))
	case ir.OpTransition:
		return b.Store(f.Arg(v, 1), x)
	}
	variable := m.AddGlobal(ir.GlobalInfo{Name: ir.ErrorSymbol, ValueType: ir.Ptr, OnDemand: true})
	isSet := b.Cmp(ir.NE, b.Load(ir.Ptr, f.Address(variable)), f.Zero(ir.Ptr))
	return b.Select(b.Cmp(ir.SLT, x, f.Zero(ir.I64)), isSet, f.Bool(false))
}

func (l *lowering) operator(v ir.Value) ir.Value {
	f, b := l.f, l.f.Before(v)
	var holds ir.Value
	switch f.Operator(v) {
	case ir.DynIs:
		holds = b.Cmp(ir.EQ, f.Arg(v, 0), f.Arg(v, 1))
	case ir.DynIsNot:
		holds = b.Cmp(ir.NE, f.Arg(v, 0), f.Arg(v, 1))
	default:
		return l.callOperator(b, v)
	}
	if f.Type(v) == ir.I1 {
		return holds
	}
	return b.Select(holds, f.Builtin(ir.TrueObject), f.Builtin(ir.FalseObject))
}
