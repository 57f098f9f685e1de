package combine_test

import (
	"strconv"
	"strings"

	"github.com/optbench/optbench/ir"
)

// This evaluator follows the LangRef by computing each true result in a type
// that is wide enough, and then asking whether it fits. It shares no arithmetic
// with the folder. It takes integers of up to 31 bits, as unsigned numbers.

const (
	poison    = -1
	undefined = -2 // behaviour

	widest = 31
)

func modulus(width int) int64 { return 1 << width }

func wrap(n int64, width int) int64 { return n & (modulus(width) - 1) }

func signed(n int64, width int) int64 {
	if 2*n >= modulus(width) {
		return n - modulus(width)
	}
	return n
}

func truth(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

// checked wraps a result, given its true value for unsigned and for signed operands.
func checked(flags ir.Flags, asUnsigned, asSigned int64, width int) int64 {
	n := wrap(asUnsigned, width)
	if flags&ir.NUW != 0 && n != asUnsigned || flags&ir.NSW != 0 && signed(n, width) != asSigned {
		return poison
	}
	return n
}

func evalBinary(op ir.Op, flags ir.Flags, x, y int64, width int) int64 {
	sx, sy := signed(x, width), signed(y, width)
	signedDivision := op == ir.OpSDiv || op == ir.OpSRem
	switch {
	case (signedDivision || op == ir.OpUDiv || op == ir.OpURem) && y <= 0:
		return undefined
	case signedDivision && sy == -1 && (x == poison || -sx == modulus(width)/2):
		return undefined
	case x == poison || y == poison, (op == ir.OpShl || op == ir.OpLShr || op == ir.OpAShr) && y >= int64(width):
		return poison
	}
	quotient := func(x, y, result int64) int64 {
		if flags&ir.Exact != 0 && x%y != 0 {
			return poison
		}
		return wrap(result, width)
	}
	switch op {
	case ir.OpAdd:
		return checked(flags, x+y, sx+sy, width)
	case ir.OpSub:
		return checked(flags, x-y, sx-sy, width)
	case ir.OpMul:
		return checked(flags, x*y, sx*sy, width)
	case ir.OpShl:
		return checked(flags, x*modulus(int(y)), sx*modulus(int(y)), width)
	case ir.OpUDiv:
		return quotient(x, y, x/y)
	case ir.OpSDiv:
		return quotient(sx, sy, sx/sy)
	case ir.OpURem:
		return x % y
	case ir.OpSRem:
		return wrap(sx%sy, width)
	case ir.OpLShr:
		return quotient(x, modulus(int(y)), x/modulus(int(y)))
	case ir.OpAShr:
		return quotient(x, modulus(int(y)), (sx-x%modulus(int(y)))/modulus(int(y)))
	case ir.OpAnd:
		return x & y
	case ir.OpXor:
		return x ^ y
	}
	if flags&ir.Disjoint != 0 && x|y != x+y {
		return poison
	}
	return x | y
}

func evalCompare(p ir.Pred, flags ir.Flags, x, y int64, width int) int64 {
	sx, sy := signed(x, width), signed(y, width)
	if x == poison || y == poison || flags&ir.SameSign != 0 && (sx < 0) != (sy < 0) {
		return poison
	}
	switch p {
	case ir.EQ:
		return truth(x == y)
	case ir.NE:
		return truth(x != y)
	case ir.ULT:
		return truth(x < y)
	case ir.ULE:
		return truth(x <= y)
	case ir.UGT:
		return truth(x > y)
	case ir.UGE:
		return truth(x >= y)
	case ir.SLT:
		return truth(sx < sy)
	case ir.SLE:
		return truth(sx <= sy)
	case ir.SGT:
		return truth(sx > sy)
	}
	return truth(sx >= sy)
}

func evalCast(op ir.Op, flags ir.Flags, x int64, from, to int) int64 {
	switch sx := signed(x, from); {
	case x == poison, flags&ir.NonNeg != 0 && sx < 0:
		return poison
	case op == ir.OpSExt:
		return wrap(sx, to)
	default:
		return checked(flags, x, sx, to)
	}
}

// evalIntrinsic gives the result of a with.overflow as twice the number plus the flag.
func evalIntrinsic(id ir.Intrinsic, x, y, z int64, width, resultWidth int) int64 {
	if min(x, y, z) == poison {
		return poison
	}
	sx, sy, half := signed(x, width), signed(y, width), modulus(width)/2
	overflowing := func(n, least int64) int64 { return 2*wrap(n, width) + truth(n < least || n >= least+2*half) }
	var n int64
	switch id {
	case ir.Expect:
		n = x
	case ir.Bswap:
		n = x%256*256 + x/256
	case ir.Abs:
		if n = max(sx, -sx); y == 1 && n == half {
			return poison
		}
	case ir.SMin:
		n = min(sx, sy)
	case ir.SMax:
		n = max(sx, sy)
	case ir.UMin:
		n = min(x, y)
	case ir.UMax:
		n = max(x, y)
	case ir.Fshl:
		n = (x*2*half + y) / modulus(width-int(z)%width)
	case ir.Fshr:
		n = (x*2*half + y) / modulus(int(z)%width)
	case ir.SCmp:
		n = truth(sx > sy) - truth(sx < sy)
	case ir.UCmp:
		n = truth(x > y) - truth(x < y)
	case ir.SAddSat:
		n = min(max(sx+sy, -half), half-1)
	case ir.SSubSat:
		n = min(max(sx-sy, -half), half-1)
	case ir.UAddSat:
		n = min(x+y, 2*half-1)
	case ir.USubSat:
		n = max(x-y, 0)
	case ir.SAddOverflow:
		return overflowing(sx+sy, -half)
	case ir.SSubOverflow:
		return overflowing(sx-sy, -half)
	case ir.SMulOverflow:
		return overflowing(sx*sy, -half)
	case ir.UAddOverflow:
		return overflowing(x+y, 0)
	case ir.USubOverflow:
		return overflowing(x-y, 0)
	case ir.UMulOverflow:
		return overflowing(x*y, 0)
	default:
		n = evalDigits(id, strconv.FormatInt(2*half+x, 2)[1:])
	}
	return wrap(n, resultWidth)
}

func evalDigits(id ir.Intrinsic, digits string) (n int64) {
	switch id {
	case ir.Ctpop:
		return int64(strings.Count(digits, "1"))
	case ir.Ctlz:
		return int64(len(digits) - len(strings.TrimLeft(digits, "0")))
	case ir.Cttz:
		return int64(len(digits) - len(strings.TrimRight(digits, "0")))
	case ir.BitReverse:
		for i, digit := range digits {
			n += truth(digit == '1') * modulus(i)
		}
		return n
	}
	panic("the evaluator lacks " + id.String())
}

// canEvaluate reports whether f is one block of arithmetic on narrow integers.
func canEvaluate(f *ir.Func) bool {
	narrow := func(v ir.Value) bool { return f.Type(v).IsInt() && f.Type(v).Bits() <= widest && f.Op(v) != ir.OpUndef }
	for v := range f.Insts(f.Entry()) {
		args := f.Args(v)
		switch op := f.Op(v); {
		case f.Intrinsic(v) >= ir.Expect:
			args = f.CallArgs(v)
		case op == ir.OpExtractValue && f.Op(args[0]) == ir.OpCall:
			continue
		case op == ir.OpRet && len(args) == 1:
		case !narrow(v) || !op.IsPure() || op == ir.OpFreeze:
			return false
		}
		for _, arg := range args {
			if !narrow(arg) {
				return false
			}
		}
	}
	return true
}

// evaluate runs f once for each row of inputs, which has a column for each parameter.
func evaluate(f *ir.Func, inputs [][]int32, rows int) []int32 {
	columns, broken := make([][]int32, f.NumValues()), make([]bool, rows)
	copy(columns[f.Param(0):], inputs)
	column := func(v ir.Value) []int32 {
		if columns[v] == nil {
			columns[v] = make([]int32, rows)
			for i := range rows {
				if f.Op(v) == ir.OpInt {
					columns[v][i] = int32(f.Bits(v))
				} else if f.Op(v) == ir.OpPoison {
					columns[v][i] = poison
				}
			}
		}
		return columns[v]
	}
	for v := range f.Insts(f.Entry()) {
		args := append(f.Args(v), 0, 0)
		x, y, z, eval := column(args[0]), column(args[1]), column(args[2]), evaluator(f, v)
		columns[v] = make([]int32, rows)
		for i := range rows {
			n := eval(int64(x[i]), int64(y[i]), int64(z[i]))
			broken[i] = broken[i] || n == undefined
			columns[v][i] = int32(max(n, poison))
		}
	}
	results := columns[f.Last(f.Entry())]
	for i := range results {
		if broken[i] {
			results[i] = undefined
		}
	}
	return results
}

func evaluator(f *ir.Func, v ir.Value) func(x, y, z int64) int64 {
	op, flags, from, to := f.Op(v), f.Flags(v), f.Type(f.Arg(v, 0)).Bits(), f.Type(v).Bits()
	switch id, p := f.Intrinsic(v), f.Pred(v); {
	case op.IsIntBinary():
		return func(x, y, _ int64) int64 { return evalBinary(op, flags, x, y, to) }
	case op == ir.OpICmp:
		return func(x, y, _ int64) int64 { return evalCompare(p, flags, x, y, from) }
	case op.IsCast():
		return func(x, _, _ int64) int64 { return evalCast(op, flags, x, from, to) }
	case op == ir.OpCall:
		return func(x, y, z int64) int64 { return evalIntrinsic(id, x, y, z, from, to) }
	case op == ir.OpSelect:
		return func(c, x, y int64) int64 { return [...]int64{poison, y, x}[c+1] }
	case op == ir.OpExtractValue:
		return func(pair, field, _ int64) int64 { return [...]int64{pair >> 1, pair % 2}[field] }
	case op == ir.OpRet:
		return func(x, _, _ int64) int64 { return x }
	}
	panic("the evaluator lacks " + op.String())
}
