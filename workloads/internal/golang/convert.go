package golang

import (
	"fmt"
	"go/types"
	"math"

	"github.com/optbench/optbench/ir"
)

func (l *function) convert(x ir.Value, from, to types.Type) ir.Value {
	source, result := l.f.Type(x), l.m.layout(to).value
	switch {
	case isString(from) != isString(to):
		return l.convertString(x, from, to)
	case source == result:
		return x
	case source.IsInt() && result.IsInt():
		return l.Resize(x, result, isSigned(from))
	case source.IsInt() && result.IsFloat() && isSigned(from):
		return l.Cast(ir.OpSIToFP, x, result)
	case source.IsInt() && result.IsFloat():
		return l.Cast(ir.OpUIToFP, x, result)
	case source.IsFloat() && result.IsInt():
		return l.floatToInt(x, result, isSigned(to))
	case source.IsFloat() && result.IsFloat():
		return l.resizeFloat(x, result)
	case source.IsPtr() && result.IsInt():
		return l.Cast(ir.OpPtrToInt, x, result)
	case source.IsInt() && result.IsPtr():
		return l.Cast(ir.OpIntToPtr, x, result)
	case basicInfo(to)&types.IsComplex != 0 && basicInfo(from)&types.IsComplex != 0:
		return l.complex(result, l.Extract(x, realField), l.Extract(x, imagField))
	case basicInfo(to)&types.IsComplex != 0: // of a constant, in generic code
		part := l.convert(x, from, types.Typ[types.Float64])
		return l.complex(result, part, l.f.Zero(ir.Double))
	}
	panic(fmt.Sprintf("no lowering for the conversion of %s to %s", from, to))
}

func (l *function) resizeFloat(x ir.Value, t ir.Type) ir.Value {
	switch {
	case l.f.Type(x) == t:
		return x
	case t == ir.Double:
		return l.Cast(ir.OpFPExt, x, t)
	}
	return l.Cast(ir.OpFPTrunc, x, t)
}

// floatToInt never gives poison. Go leaves the result for a number out of
// range to the machine, so this goes by the instructions that gc uses on amd64.
func (l *function) floatToInt(x ir.Value, t ir.Type, signed bool) ir.Value {
	switch {
	case t == ir.I64 && !signed:
		half := l.f.Float(l.f.Type(x), 1<<63)
		upper := l.Binary(ir.OpOr, l.truncateFloat(l.Binary(ir.OpFSub, x, half), t), l.int(math.MinInt64))
		return l.Select(l.Cmp(ir.FOLT, x, half), l.truncateFloat(x, t), upper)
	case t == ir.I64 || t == ir.I32 && !signed:
		return l.Resize(l.truncateFloat(x, ir.I64), t, false)
	}
	return l.Resize(l.truncateFloat(x, ir.I32), t, false)
}

// truncateFloat is cvttsd2si: whatever does not fit becomes the most negative integer.
func (l *function) truncateFloat(x ir.Value, t ir.Type) ir.Value {
	limit, float := math.Ldexp(1, t.Bits()-1), l.f.Type(x)
	fits := l.Binary(ir.OpAnd, l.Cmp(ir.FOGT, x, l.f.Float(float, -limit)), l.Cmp(ir.FOLT, x, l.f.Float(float, limit)))
	return l.Select(fits, l.Cast(ir.OpFPToSI, x, t), l.f.Int(t, -1<<(t.Bits()-1)))
}

func (l *function) convertString(x ir.Value, from, to types.Type) ir.Value {
	if l.f.Type(x).IsInt() {
		return l.runtime(encodeRune, l.Resize(x, ir.I64, isSigned(from)))
	}
	data, length := l.Extract(x, dataField), l.Extract(x, lenField)
	switch {
	case l.m.layout(elemType(from)).size > 1:
		return l.runtime(runesToString, data, length)
	case l.m.layout(elemType(to)).size > 1:
		runes := l.runtime(stringToRunes, data, length)
		data, length = l.Extract(runes, dataField), l.Extract(runes, lenField)
	default:
		data = l.runtime(cloneBytes, data, length)
	}
	if isString(to) {
		return l.aggregate(l.m.stringType, data, length)
	}
	return l.aggregate(l.m.sliceType, data, length, length)
}
