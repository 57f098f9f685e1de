package simplify

import (
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/edit"
	"github.com/optbench/optbench/passes/fold"
)

// With these, a decided test decides the next one in the same round.
var branchRules = []rule{
	{name: "type-test", ops: []ir.Op{ir.OpIsA}, apply: typeTest},
	{name: "constant-branch", ops: []ir.Op{ir.OpCondBr, ir.OpSwitch}, apply: constantBranch},
	{name: "guarded-input", ops: []ir.Op{ir.OpBr, ir.OpCondBr}, apply: guardedInput},
	{name: "constant-condition", ops: []ir.Op{ir.OpICmp, ir.OpXor, ir.OpAnd, ir.OpOr, ir.OpSelect}, apply: constantCondition},
	{name: "single-input", ops: []ir.Op{ir.OpPhi}, apply: singleInput},
}

func typeTest(b *builder, v ir.Value) ir.Value {
	x := b.operand(v, 0)
	t := b.typeOf(x)
	if tested, _ := b.types.Tested(v); t.Disjoint(tested) {
		return b.f.Bool(false)
	}
	if b.mustPass(v, x, t) {
		return b.f.Bool(true)
	}
	return 0
}

func constantBranch(b *builder, v ir.Value) ir.Value {
	f := b.f
	if f.Op(f.Arg(v, 0)) != ir.OpInt {
		return 0
	}
	taken := edit.TakenSucc(f, b.block, f.Arg(v, 0))
	if taken < 0 {
		return 0
	}
	f.KeepOnlySucc(b.block, taken)
	return v
}

// guardedInput hands the phis after a branch the result of a guard in place of
// its operand, so that they know its type. It takes only guards that stay anyway.
func guardedInput(b *builder, v ir.Value) ir.Value {
	f, result := b.f, ir.Value(0)
	for _, e := range f.Succs(b.block) {
		for phi := range f.Phis(e.Block) {
			i := int(e.Index)
			if x, guard := f.Arg(phi, i), b.operand(phi, i); guard != x && x != phi && b.note(guard).marked {
				f.SetArg(phi, i, guard)
				result = v
			}
		}
	}
	return result
}

func constantCondition(b *builder, v ir.Value) ir.Value {
	f := b.f
	switch {
	case f.Op(f.Arg(v, 0)) != ir.OpInt:
	case f.Op(v) == ir.OpSelect:
		return b.unlessWider(v, b.choose(f.Arg(v, 0), f.Arg(v, 1), f.Arg(v, 2)))
	case f.Type(v) == ir.I1:
		return fold.Inst(f, v, f.Args(v))
	}
	return 0
}

func singleInput(b *builder, v ir.Value) ir.Value {
	if b.f.NumArgs(v) != 1 {
		return 0
	}
	return b.unlessWider(v, b.f.Arg(v, 0))
}

// unlessWider returns x, unless v knows more of it from the test that chose it.
func (b *builder) unlessWider(v, x ir.Value) ir.Value {
	if b.types.Of(x).Within(b.types.Of(v)) {
		return x
	}
	return 0
}
