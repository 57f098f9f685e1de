package edit

import "github.com/optbench/optbench/ir"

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
