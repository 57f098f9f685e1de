package simplify

import (
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/internal/lattice"
)

var guardRules = []rule{
	{name: "nil-check", ops: []ir.Op{ir.OpCheckNil}, apply: nilCheck},
	{name: "passed-check", ops: []ir.Op{ir.OpCheck}, apply: passedCheck},
	{name: "error-constant", ops: []ir.Op{ir.OpFailed}, apply: errorConstant},
	{name: "error-length", ops: []ir.Op{ir.OpFailed}, apply: errorLength},
	{name: "satisfied-guard", ops: []ir.Op{ir.OpGuardType}, apply: satisfied},
	{name: "satisfied-refinement", ops: []ir.Op{ir.OpRefine}, apply: satisfied},
	{name: "passed-guard", ops: []ir.Op{ir.OpGuard}, apply: passedGuard},
	{name: "unboxed-state", ops: guardOps, apply: unboxState},
	{name: "none-guard", ops: []ir.Op{ir.OpGuardType}, apply: noneGuard},
	{name: "needless-marker", ops: []ir.Op{ir.OpUse}, apply: needlessMarker},
}

var guardOps = []ir.Op{
	ir.OpGuard, ir.OpGuardType, ir.OpGuardShape, ir.OpInt32Add, ir.OpInt32Sub, ir.OpInt32Mul, ir.OpInt32From, ir.OpDeopt,
}

func nilCheck(b *builder, v ir.Value) ir.Value {
	if b.typeOf(b.operand(v, 0)).Within(lattice.NonNull) {
		return erased
	}
	return 0
}

// passedCheck finishes a check for an unbound variable or an error, once its comparison with null has folded.
func passedCheck(b *builder, v ir.Value) ir.Value {
	if b.f.IsInt(b.f.Arg(v, 0), 1) {
		return erased
	}
	return 0
}

// errorConstant leaves of "negative, and an error is set" the half that a constant does not decide.
func errorConstant(b *builder, v ir.Value) ir.Value {
	f := b.f
	n, known := f.IntValue(f.Arg(v, 0))
	if known && n >= 0 {
		return f.Bool(false)
	}
	if g := f.Module.LookupGlobal(ir.ErrorSymbol); known && g != 0 && !f.Module.GlobalInfo(g).OnDemand {
		return b.Cmp(ir.NE, b.Load(ir.Ptr, f.Address(g)), f.Zero(ir.Ptr))
	}
	return 0
}

// errorLength knows that the length of a container is not negative.
func errorLength(b *builder, v ir.Value) ir.Value {
	f, n := b.f, b.f.Arg(v, 0)
	if op := f.Op(n); (op == ir.OpLoad || op == ir.OpUnbox) && b.is(f.Arg(n, 0), lattice.Sized) {
		return f.Bool(false)
	}
	return 0
}

// satisfied removes a test that its operand has passed. The rule itself relies on
// nothing: whoever relied on the test now relies on the operand, and if nobody
// did, the earlier guard may go too.
func satisfied(b *builder, v ir.Value) ir.Value {
	x := b.operand(v, 0)
	if b.f.Type(v) != ir.Ptr || !b.mustPass(v, x, b.types.Of(x)) {
		return 0
	}
	b.types.Forward(x)
	return x
}

// mustPass reports whether x, of type t, passes the class test v.
func (b *builder) mustPass(v, x ir.Value, t lattice.Type) bool {
	f := b.f
	if tested, precise := b.types.Tested(v); precise {
		return t.Within(tested)
	}
	// The lattice does not know this class, but the same test gives the same answer.
	op := f.Op(x)
	return (op == ir.OpGuardType || op == ir.OpRefine) && f.Arg(x, 1) == f.Arg(v, 1) && f.Immediate(x) == f.Immediate(v)
}

func passedGuard(b *builder, v ir.Value) ir.Value {
	if !b.f.IsInt(b.f.Arg(v, 1), 1) {
		return 0
	}
	b.types.Forward(b.f.Arg(v, 0))
	return b.f.Arg(v, 0)
}

// unboxState leaves it to a guard that fails to box what its state holds.
func unboxState(b *builder, v ir.Value) ir.Value {
	f, result := b.f, ir.Value(0)
	for i := len(f.CallArgs(v)); i < f.NumArgs(v)-1; i++ {
		x := f.Arg(v, i)
		plain := boxedCondition(f, x)
		if isNumberBox(f, x) {
			plain = f.Arg(x, 1)
		}
		if plain != 0 {
			f.SetArg(v, i, plain)
			result = v
		}
	}
	return result
}

// noneGuard compares an address, where the test of a class would load.
func noneGuard(b *builder, v ir.Value) ir.Value {
	f, x := b.f, b.f.Arg(v, 0)
	if tested, _ := b.types.Tested(v); tested != lattice.None {
		return 0
	}
	isNone := b.Cmp(ir.EQ, x, f.Builtin(ir.NoneObject))
	return b.Guard(ir.OpGuard, ir.Ptr, nil, f.FrameState(v), x, isNone, f.Int(ir.I32, int64(ir.GuardIdentity)))
}

// needlessMarker removes a marker that repeats another, or that lost its guard
// and would keep a box alive. The guards behind that box get their own.
func needlessMarker(b *builder, v ir.Value) ir.Value {
	f, x := b.f, b.f.Arg(v, 0)
	switch op := f.Op(x); {
	case !op.IsInst(), op.IsAllocation(), b.note(x).marked:
		return erased
	case (op == ir.OpPhi || op == ir.OpSelect) && b.typeOf(x) != lattice.Top:
		return erased
	}
	b.note(x).marked = f.BlockOf(x) == f.BlockOf(v)
	return 0
}
