package managed

import "github.com/optbench/optbench/ir"

func (l *lowering) check(v ir.Value) {
	f, b := l.f, l.f.Before(v)
	ok, reason := f.Arg(v, 0), f.Arg(v, 1)
	switch f.Op(v) {
	case ir.OpCheckNil:
		ok, reason = b.Cmp(ir.NE, ok, f.Zero(ir.Ptr)), f.Int(ir.I32, int64(ir.FailNil))
	case ir.OpCheckBounds:
		ok, reason = b.Cmp(ir.ULT, ok, f.Arg(v, 1)), f.Int(ir.I32, int64(ir.FailBounds))
	}
	l.require(v, ok, l.failure(v, reason))
}

// require ends the block before v with a branch that reaches v only if ok holds.
func (l *lowering) require(v, ok ir.Value, otherwise ir.Block) {
	f := l.f
	head := f.BlockOf(v)
	rest := f.SplitBlock(v)
	f.SetLocation(f.AtEnd(head).CondBr(ok, rest, otherwise), f.Location(v))
}

// failure returns the block that a failed check goes to.
func (l *lowering) failure(check, reason ir.Value) ir.Block {
	f := l.f
	if f.Op(reason) != ir.OpInt || len(f.CallSignature(check).Bundles) > 0 {
		return l.newFailure(check, reason)
	}
	var block ir.Block
	common := f.Bits(reason) < uint64(len(l.failures))
	if common {
		block = l.failures[f.Bits(reason)]
	} else {
		block = l.ownFailures[reason]
	}
	if block != 0 {
		l.c.Count(sharedFailure)
		return block
	}
	block = l.newFailure(check, reason)
	if common {
		l.failures[f.Bits(reason)] = block
	} else {
		l.ownFailures[reason] = block
	}
	return block
}

func (l *lowering) newFailure(check, reason ir.Value) ir.Block {
	f := l.f
	b := f.AtEnd(f.NewBlock())
	l.call(b, check, fail, b.Resize(reason, ir.I32, false))
	b.Unreachable()
	return b.Block()
}
