package golang

import (
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/optbench/optbench/ir"
)

// Go's integers wrap, so no instruction here has nsw or nuw.
var (
	intOps   = [...]ir.Op{token.ADD: ir.OpAdd, token.SUB: ir.OpSub, token.MUL: ir.OpMul, token.AND: ir.OpAnd, token.OR: ir.OpOr, token.XOR: ir.OpXor}
	floatOps = [...]ir.Op{token.ADD: ir.OpFAdd, token.SUB: ir.OpFSub, token.MUL: ir.OpFMul, token.QUO: ir.OpFDiv}
)

func (l *function) unary(v *ssa.UnOp) ir.Value {
	if v.Op == token.MUL {
		return l.load(v.Type(), l.pointer(v.X))
	}
	switch x, info := l.value(v.X), basicInfo(v.Type()); {
	case v.Op != token.SUB:
		return l.Not(x)
	case info&types.IsFloat != 0:
		return l.negateFloat(x)
	case info&types.IsComplex != 0:
		return l.aggregate(l.f.Type(x), l.negateFloat(l.Extract(x, realField)), l.negateFloat(l.Extract(x, imagField)))
	default:
		return l.negate(x)
	}
}

func (l *function) negate(x ir.Value) ir.Value { return l.Binary(ir.OpSub, l.f.Zero(l.f.Type(x)), x) }

func (l *function) negateFloat(x ir.Value) ir.Value { return l.Inst(ir.OpFNeg, l.f.Type(x), x) }

func (l *function) binary(v *ssa.BinOp) ir.Value {
	switch v.Op {
	case token.EQL, token.NEQ:
		return l.equality(v)
	case token.SHL, token.SHR:
		return l.shift(v)
	}
	x, y, t := l.value(v.X), l.value(v.Y), v.X.Type()
	switch info := basicInfo(t); {
	case v.Op.Precedence() == token.LSS.Precedence():
		return l.order(v.Op, t, x, y)
	case info&types.IsString != 0:
		return l.runtime(concatStrings, l.twoStrings(x, y)...)
	case info&types.IsFloat != 0:
		return l.Binary(floatOps[v.Op], x, y)
	case info&types.IsComplex != 0:
		return l.complexBinary(v.Op, x, y)
	case v.Op == token.QUO || v.Op == token.REM:
		return l.divide(v.Op == token.QUO, isSigned(t), x, y)
	case v.Op == token.AND_NOT:
		return l.Binary(ir.OpAnd, x, l.Not(y))
	}
	return l.Binary(intOps[v.Op], x, y)
}

func (l *function) twoStrings(x, y ir.Value) []ir.Value {
	return []ir.Value{l.Extract(x, dataField), l.Extract(x, lenField), l.Extract(y, dataField), l.Extract(y, lenField)}
}

// divide keeps from LLVM the two cases that it leaves undefined: a divisor of
// zero, which panics, and the most negative number over -1, which wraps.
func (l *function) divide(quotient, signed bool, x, y ir.Value) ir.Value {
	t := l.f.Type(x)
	divisor, known := l.f.IntValue(y)
	if !known || divisor == 0 {
		l.check(l.Cmp(ir.NE, y, l.f.Zero(t)), ir.FailDivide)
	}
	op := ir.OpURem
	switch {
	case quotient && signed:
		op = ir.OpSDiv
	case quotient:
		op = ir.OpUDiv
	case signed:
		op = ir.OpSRem
	}
	if !signed || known && divisor != -1 {
		return l.Binary(op, x, y)
	}
	negates := l.Cmp(ir.EQ, y, l.f.Int(t, -1))
	result := l.Binary(op, x, l.Select(negates, l.f.Int(t, 1), y))
	if quotient {
		return l.Select(negates, l.negate(x), result)
	}
	return result
}

// shift takes a count of any size, where LLVM gives poison from the width up.
func (l *function) shift(v *ssa.BinOp) ir.Value {
	x, count := l.value(v.X), l.word(v.Y)
	t, op := l.f.Type(x), ir.OpShl
	if v.Op == token.SHR {
		if op = ir.OpLShr; isSigned(v.Type()) {
			op = ir.OpAShr
		}
	}
	n, known := l.f.IntValue(count)
	if known && 0 <= n && n < int64(t.Bits()) {
		return l.Binary(op, x, l.f.Int(t, n))
	}
	if isSigned(v.Y.Type()) && (!known || n < 0) {
		l.check(l.Cmp(ir.SGE, count, l.int(0)), ir.FailShift)
	}
	within, narrow := l.Cmp(ir.ULT, count, l.int(int64(t.Bits()))), l.Resize(count, t, false)
	if op == ir.OpAShr {
		return l.Binary(op, x, l.Select(within, narrow, l.f.Int(t, int64(t.Bits()-1))))
	}
	return l.Select(within, l.Binary(op, x, narrow), l.f.Zero(t))
}

// complexBinary multiplies and divides in double precision, as gc does.
func (l *function) complexBinary(op token.Token, x, y ir.Value) ir.Value {
	t := l.f.Type(x)
	part := l.m.ElemType(t, realField)
	if op == token.MUL || op == token.QUO {
		part = ir.Double
	}
	a, b := l.complexParts(x, part)
	c, d := l.complexParts(y, part)
	switch op {
	case token.MUL:
		re := l.Binary(ir.OpFSub, l.Binary(ir.OpFMul, a, c), l.Binary(ir.OpFMul, b, d))
		im := l.Binary(ir.OpFAdd, l.Binary(ir.OpFMul, a, d), l.Binary(ir.OpFMul, b, c))
		return l.complex(t, re, im)
	case token.QUO:
		re, im := l.complexParts(l.runtime(divideComplex, a, b, c, d), ir.Double)
		return l.complex(t, re, im)
	}
	return l.complex(t, l.Binary(floatOps[op], a, c), l.Binary(floatOps[op], b, d))
}

func (l *function) complexParts(x ir.Value, part ir.Type) (re, im ir.Value) {
	return l.resizeFloat(l.Extract(x, realField), part), l.resizeFloat(l.Extract(x, imagField), part)
}

func (l *function) complex(t ir.Type, re, im ir.Value) ir.Value {
	part := l.m.ElemType(t, realField)
	return l.aggregate(t, l.resizeFloat(re, part), l.resizeFloat(im, part))
}
