package golang

import (
	"go/token"
	"go/types"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/optbench/optbench/ir"
)

var (
	intOrders   = [...]ir.Pred{token.LSS: ir.SLT, token.LEQ: ir.SLE, token.GTR: ir.SGT, token.GEQ: ir.SGE}
	floatOrders = [...]ir.Pred{token.LSS: ir.FOLT, token.LEQ: ir.FOLE, token.GTR: ir.FOGT, token.GEQ: ir.FOGE}
)

func (l *function) order(op token.Token, t types.Type, x, y ir.Value) ir.Value {
	switch {
	case isString(t):
		return l.Cmp(intOrders[op], l.runtime(compareStrings, l.twoStrings(x, y)...), l.int(0))
	case l.f.Type(x).IsFloat():
		return l.Cmp(floatOrders[op], x, y)
	case isSigned(t):
		return l.Cmp(intOrders[op], x, y)
	}
	return l.Cmp(intOrders[op].Unsigned(), x, y)
}

func (l *function) equality(v *ssa.BinOp) ir.Value {
	t, x, y := v.X.Type(), l.value(v.X), l.value(v.Y)
	if l.f.Op(x) == ir.OpZero {
		x, y = y, x
	}
	// One word tells whether a value is nil or "".
	if l.f.Op(y) == ir.OpZero {
		if word := l.emptinessWord(t, x); word != 0 {
			t, x, y = types.Typ[types.Uintptr], word, l.f.Zero(l.f.Type(word))
		}
	}
	equal := l.equal(t, x, y)
	switch op := l.f.Op(equal); {
	case v.Op == token.EQL:
	case (op == ir.OpICmp || op == ir.OpFCmp) && !l.f.IsUsed(equal):
		l.f.SetPred(equal, l.f.Pred(equal).Inverse())
	default:
		return l.Not(equal)
	}
	return equal
}

func (l *function) emptinessWord(t types.Type, x ir.Value) ir.Value {
	switch t.Underlying().(type) {
	case *types.Interface:
		return l.ifacePart(ir.OpIfaceTable, x)
	case *types.Slice:
		return l.Extract(x, dataField)
	}
	if isString(t) {
		return l.Extract(x, lenField)
	}
	return 0
}

// equal returns a constant or a new instruction.
func (l *function) equal(t types.Type, x, y ir.Value) ir.Value {
	switch t.Underlying().(type) {
	case *types.Interface:
		return l.runtime(equalIfaces, l.ifacePart(ir.OpIfaceTable, x), l.ifacePart(ir.OpIfaceData, x),
			l.ifacePart(ir.OpIfaceTable, y), l.ifacePart(ir.OpIfaceData, y))
	case *types.Struct, *types.Array:
		return l.equalAggregates(t, x, y)
	}
	switch info := basicInfo(t); {
	case info&types.IsString != 0:
		length := l.Extract(x, lenField)
		return l.when(l.Cmp(ir.EQ, length, l.Extract(y, lenField)), func() ir.Value {
			return l.runtime(equalBytes, l.Extract(x, dataField), l.Extract(y, dataField), length)
		}, l.f.Bool(false))
	case info&types.IsComplex != 0:
		re := l.Cmp(ir.FOEQ, l.Extract(x, realField), l.Extract(y, realField))
		return l.Binary(ir.OpAnd, re, l.Cmp(ir.FOEQ, l.Extract(x, imagField), l.Extract(y, imagField)))
	case info&types.IsFloat != 0:
		return l.Cmp(ir.FOEQ, x, y)
	}
	return l.Cmp(ir.EQ, x, y)
}

func (l *function) equalAggregates(t types.Type, x, y ir.Value) ir.Value {
	held, shape := l.m.layout(t), l.m.shape(t)
	switch {
	case held.size == 0:
		return l.f.Bool(true)
	case held.large && shape == bytesShape(held.size):
		return l.runtime(equalBytes, x, y, l.int(held.size))
	case held.large || strings.Contains(shape, "i"): // an interface can panic, unless a part before it differs
		return l.runtime(equalValues, l.descriptor(t), l.addressOf(t, x), l.addressOf(t, y))
	}
	all := l.f.Bool(true)
	for i := range int(l.m.NumElems(held.memory)) {
		var part types.Type
		if s, ok := t.Underlying().(*types.Struct); !ok {
			part = elemType(t)
		} else if part = s.Field(i).Type(); s.Field(i).Name() == "_" {
			continue
		}
		if same := l.equal(part, l.part(x, t, i, part), l.part(y, t, i, part)); l.f.IsConst(all) {
			all = same
		} else {
			all = l.Binary(ir.OpAnd, all, same)
		}
	}
	return all
}

// extreme is min for < and max for >. For floats a NaN wins, and -0 is below +0.
func (l *function) extreme(op token.Token, t types.Type, x, y ir.Value) ir.Value {
	tie := x
	if float := l.f.Type(x); float.IsFloat() {
		bits, merge := ir.IntType(float.Bits()), ir.OpAnd
		if op == token.LSS {
			merge = ir.OpOr
		}
		merged := l.Binary(merge, l.Cast(ir.OpBitcast, x, bits), l.Cast(ir.OpBitcast, y, bits))
		tie = l.Select(l.Cmp(ir.FOEQ, x, y), l.Cast(ir.OpBitcast, merged, float), l.Binary(ir.OpFAdd, x, y))
		tie = l.Select(l.order(op, t, x, y), x, tie)
	}
	return l.Select(l.order(op, t, y, x), y, tie)
}
