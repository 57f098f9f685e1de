package shrink

import (
	"slices"

	"github.com/optbench/optbench/ir"
)

// Undefined counts the instructions of a module that may use a null pointer or a zero divisor, or call a function by another type.
//
// Edits put zeros in place of values, and change parameters. Two optimisers soon differ on what they make of the
// undefined behaviour that follows, and that is never the difference that was being reduced.
func Undefined(text []byte) (n int) {
	m, _ := load(text)
	for _, f := range m.funcs {
		for b := range f.Blocks() {
			for v := range f.Insts(b) {
				if isUndefined(f, v) {
					n++
				}
			}
		}
	}
	return n
}

func isUndefined(f *ir.Func, v ir.Value) bool {
	if f.Op(v).IsCall() && f.GlobalOf(f.Callee(v)) != 0 {
		callee := f.Module.GlobalInfo(f.GlobalOf(f.Callee(v)))
		return callee.Kind != ir.GlobalFunc || f.Module.Signature(callee.Sig).Type != f.CallSignature(v).Type
	}
	operand := mustNotBeZero(f, v)
	if operand == 0 {
		return false
	}
	zero := f.Zero(f.Type(operand))
	return operand == zero || (f.Op(operand) == ir.OpPhi && slices.Contains(f.Args(operand), zero))
}

func mustNotBeZero(f *ir.Func, v ir.Value) ir.Value {
	switch f.Op(v) {
	case ir.OpLoad, ir.OpGEP:
		return f.Arg(v, 0)
	case ir.OpStore, ir.OpSDiv, ir.OpUDiv, ir.OpSRem, ir.OpURem:
		return f.Arg(v, 1)
	case ir.OpCall, ir.OpInvoke:
		return f.Callee(v)
	}
	return 0
}
