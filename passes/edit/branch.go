package edit

import (
	"slices"

	"github.com/optbench/optbench/ir"
)

// TakenSucc returns which successor the branch or switch that ends b takes
// when its operand is c, or -1 if c does not tell. Branching on undef or
// poison is undefined, so any answer is right for those.
func TakenSucc(f *ir.Func, b ir.Block, c ir.Value) int {
	term := f.Last(b)
	switch op := f.Op(c); {
	case op.IsUndefined():
		return 0
	case op != ir.OpInt && (op != ir.OpConst || f.Module.ConstInfo(f.ConstOf(c)).Kind != ir.ConstWide):
		return -1
	case f.Op(term) == ir.OpCondBr:
		return int(1 - f.Bits(c))
	}
	return 1 + slices.Index(f.Args(term)[1:], c)
}

// SuccFor is [TakenSucc] for an operand of up to 64 bits that is not a value of f.
func SuccFor(f *ir.Func, b ir.Block, bits uint64) int {
	term := f.Last(b)
	if f.Op(term) == ir.OpCondBr {
		return int(1 - bits)
	}
	return 1 + slices.IndexFunc(f.Args(term)[1:], func(c ir.Value) bool { return f.Bits(c) == bits })
}

// DropUnwindEdge turns the invoke that ends b into a call and a jump.
func DropUnwindEdge(f *ir.Func, b ir.Block) {
	invoke := f.Last(b)
	call := f.Before(invoke).Insert(f.NewCall(ir.OpCall, f.Sig(invoke), f.Args(invoke)...))
	f.CopyAttachments(call, invoke)
	f.SetAttachment(call, "prof", 0)
	f.ReplaceUses(invoke, call)
	f.KeepOnlySucc(b, 0)
}
