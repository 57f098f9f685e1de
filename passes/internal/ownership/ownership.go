// Package ownership optimises the values of Swift and C#: enums, packs and
// literals, reference counts, and delegates.
//
// All of them are looked at through forwarding operations, such as rt.convert,
// whose result is their operand under another name.
package ownership

import "github.com/optbench/optbench/ir"

// maxForwards bounds the operations that one value is followed through.
const maxForwards = 16

const wordSize = 8

func on(ops ...ir.Op) []ir.Op { return ops }

// forwards reports whether v is the pointer that is its first operand.
func forwards(f *ir.Func, v ir.Value) bool {
	op := f.Op(v)
	return op == ir.OpConvert || op == ir.OpDepend || op == ir.OpRefine && f.Type(v) == ir.Ptr
}

// rootOf returns the value that names the same object as v, before any forwarding.
func rootOf(f *ir.Func, v ir.Value) ir.Value {
	for n := 0; n < maxForwards && forwards(f, v); n++ {
		v = f.Arg(v, 0)
	}
	return v
}

// baseOf is rootOf for an address within an object.
func baseOf(f *ir.Func, v ir.Value) ir.Value {
	for n := 0; n < maxForwards && (forwards(f, v) || f.Op(v) == ir.OpGEP); n++ {
		v = f.Arg(v, 0)
	}
	return v
}

// soleEdge returns the only edge into b.
func soleEdge(f *ir.Func, b ir.Block) (e ir.Edge, sole bool) {
	if preds := f.Preds(b); len(preds) == 1 {
		return preds[0], true
	}
	return e, false
}
