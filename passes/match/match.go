// Package match takes instructions apart, for the conditions of rewrites.
//
//	if x, k, ok := match.WithConstant(f, v, ir.OpShl); ok && k == 1 { ... }
//
// The patterns are the canonical forms that combine leaves: a constant operand comes last.
package match

import "github.com/optbench/optbench/ir"

// Binary matches "op x, y".
func Binary(f *ir.Func, v ir.Value, op ir.Op) (x, y ir.Value, ok bool) {
	if f.Op(v) != op || !op.IsBinary() {
		return 0, 0, false
	}
	return f.Arg(v, 0), f.Arg(v, 1), true
}

// WithConstant matches "op x, k" on an integer of up to 64 bits. k is sign-extended.
func WithConstant(f *ir.Func, v ir.Value, op ir.Op) (x ir.Value, k int64, ok bool) {
	x, y, _ := Binary(f, v, op)
	if k, ok = f.IntValue(y); !ok {
		return 0, 0, false
	}
	return x, k, true
}

// Not returns x if v is its bitwise complement, and otherwise 0.
func Not(f *ir.Func, v ir.Value) ir.Value {
	if x, k, _ := WithConstant(f, v, ir.OpXor); k == -1 {
		return x
	}
	return 0
}

// Negation returns x if v is 0 - x, and otherwise 0.
func Negation(f *ir.Func, v ir.Value) ir.Value {
	if zero, x, _ := Binary(f, v, ir.OpSub); f.IsInt(zero, 0) {
		return x
	}
	return 0
}

// Compare matches "icmp p x, y" on scalars.
func Compare(f *ir.Func, v ir.Value) (p ir.Pred, x, y ir.Value, ok bool) {
	if f.Op(v) != ir.OpICmp || f.Type(v) != ir.I1 {
		return 0, 0, 0, false
	}
	return f.Pred(v), f.Arg(v, 0), f.Arg(v, 1), true
}

// Condition returns what the two-way branch that ends b tests, or 0 if b ends otherwise.
func Condition(f *ir.Func, b ir.Block) ir.Value {
	if term := f.Last(b); f.Op(term) == ir.OpCondBr {
		return f.Arg(term, 0)
	}
	return 0
}

// Logical returns the two sides of an and or an or of conditions, which may
// be written as a select. For anything else x is 0.
func Logical(f *ir.Func, v ir.Value) (x, y ir.Value, isAnd bool) {
	switch op, args := f.Op(v), f.Args(v); {
	case f.Type(v) != ir.I1:
	case op == ir.OpAnd, op == ir.OpOr:
		return args[0], args[1], op == ir.OpAnd
	case op == ir.OpSelect && f.IsInt(args[2], 0):
		return args[0], args[1], true
	case op == ir.OpSelect && f.IsInt(args[1], 1):
		return args[0], args[2], false
	}
	return 0, 0, false
}
