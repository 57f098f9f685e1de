package ir_test

import (
	"testing"

	"github.com/optbench/optbench/ir"
)

func TestRuntimeOperationTypes(t *testing.T) {
	m := ir.NewModule()
	pair, vector := m.StructType(ir.Ptr, ir.Ptr), m.VectorType(ir.I1, 4, false)
	for _, c := range []struct {
		op     ir.Op
		result ir.Type
		params []ir.Type
		valid  bool
	}{
		{ir.OpCheck, ir.Void, []ir.Type{ir.I1, ir.I32}, true},
		{ir.OpCheck, ir.Void, []ir.Type{vector, ir.I32}, false},
		{ir.OpCheckNil, ir.Void, []ir.Type{ir.PtrType(1)}, false},
		{ir.OpCheckBounds, ir.Void, []ir.Type{ir.I32, ir.I32}, true},
		{ir.OpCheckBounds, ir.Void, []ir.Type{ir.I32, ir.I64}, false},
		{ir.OpBox, ir.Ptr, []ir.Type{ir.Ptr, vector}, true},
		{ir.OpUnbox, m.VectorType(ir.I8, 4, true), []ir.Type{ir.Ptr}, false},
		{ir.OpIfaceType, ir.Ptr, []ir.Type{pair}, true},
		{ir.OpIfaceType, ir.Ptr, []ir.Type{m.StructType(ir.I64, ir.Ptr)}, false},
		{ir.OpClosureMake, ir.Ptr, []ir.Type{ir.Ptr, pair, ir.I8}, true},
	} {
		f := ir.NewFunc(m, m.Declare("f", m.PlainSig(ir.Void)))
		b := f.AtEnd(f.NewBlock())
		var args []ir.Value
		for _, param := range c.params {
			args = append(args, f.Zero(param))
		}
		v := b.Runtime(c.op, c.result, c.params, args...)
		b.Ret()
		if err := ir.Verify(f); f.Op(v) != c.op || (err == nil) != c.valid {
			t.Errorf("%s of type %s: read as %s, and the verifier says %v", c.op, m.TypeString(f.CallSignature(v).Type), f.Op(v), err)
		}
	}
}
