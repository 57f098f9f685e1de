package amd64

import (
	"slices"

	"github.com/optbench/optbench/internal/reuse"
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
)

// A queryFolder answers the calls that ask what the compiler knows:
// llvm.is.constant and llvm.objectsize. It then folds what follows from the
// answers, and nothing else, until the branches on them are jumps.
//
// Programs rely on that. Behind such a branch they call functions that are
// defined nowhere, so that a mistake which the compiler can see fails to link.
type queryFolder struct {
	f       ir.Func    // a copy of the function
	work    []ir.Value // instructions whose operands have changed
	blocks  []ir.Block
	reached []bool // by block
}

// maxFoldRounds bounds the walks over the blocks. Each further one serves a
// branch on a phi that the round before has left with one value.
const maxFoldRounds = 32

// fold returns a function without queries: the original, or a copy with the same numbers for its blocks and values.
func (q *queryFolder) fold(original *ir.Func) *ir.Func {
	if !hasQueries(original) {
		return original
	}
	f := &q.f
	f.CopyFrom(original)
	q.work = q.work[:0]
	// Sizes come first, since whether one is constant is a common question.
	q.answer(ir.ObjectSize, objectSize)
	q.answer(ir.IsConstant, isConstant)
	for range maxFoldRounds {
		q.cutOffUnreached()
		if len(q.work) == 0 {
			break
		}
		q.propagate()
	}
	return f
}

func hasQueries(f *ir.Func) bool {
	for v := range ir.Value(f.NumValues()) {
		if id := f.Intrinsic(v); id == ir.IsConstant || id == ir.ObjectSize {
			return true
		}
	}
	return false
}

func (q *queryFolder) answer(id ir.Intrinsic, answerTo func(*ir.Func, ir.Value) ir.Value) {
	f := &q.f
	for b := range f.Blocks() {
		for v := range f.Insts(b) {
			if f.Intrinsic(v) == id {
				q.replace(v, answerTo(f, v))
			}
		}
	}
	q.propagate()
}

func (q *queryFolder) replace(v, with ir.Value) {
	q.work = slices.AppendSeq(q.work, q.f.Users(v))
	q.f.Replace(v, with)
}

func (q *queryFolder) propagate() {
	f := &q.f
	for len(q.work) > 0 {
		v := q.work[len(q.work)-1]
		q.work = q.work[:len(q.work)-1]
		if op := f.Op(v); op == ir.OpCondBr || op == ir.OpSwitch {
			q.foldBranch(v)
		} else if simpler := simplified(f, v); simpler != 0 {
			q.replace(v, simpler)
		}
	}
}

func (q *queryFolder) foldBranch(v ir.Value) {
	f := &q.f
	subject := f.Arg(v, 0)
	if f.Op(subject) != ir.OpInt {
		return
	}
	taken := 1 - int(f.Bits(subject))
	if f.Op(v) == ir.OpSwitch {
		taken = 1 + slices.Index(f.Args(v)[1:], subject) // the default, if there is no such case
	}
	q.revisitPhisAfter(f.BlockOf(v))
	f.KeepOnlySucc(f.BlockOf(v), taken)
}

func (q *queryFolder) revisitPhisAfter(b ir.Block) {
	for _, e := range q.f.Succs(b) {
		q.work = slices.AppendSeq(q.work, q.f.Phis(e.Block))
	}
}

// cutOffUnreached takes what the blocks that cannot run would send out of the phis.
func (q *queryFolder) cutOffUnreached() {
	f := &q.f
	q.reached = reuse.Zeroed(q.reached, f.NumBlocks())
	q.reached[f.Entry()] = true
	q.blocks = append(q.blocks[:0], f.Entry())
	for i := 0; i < len(q.blocks); i++ {
		for _, e := range f.Succs(q.blocks[i]) {
			if !q.reached[e.Block] {
				q.reached[e.Block] = true
				q.blocks = append(q.blocks, e.Block)
			}
		}
	}
	for b := range f.Blocks() {
		if !q.reached[b] && len(f.Succs(b)) > 0 {
			q.revisitPhisAfter(b)
			f.MakeUnreachable(b)
		}
	}
}

// isConstant answers llvm.is.constant. An address is none, since only the linker knows it.
func isConstant(f *ir.Func, call ir.Value) ir.Value {
	x := f.Arg(call, 0)
	return f.Bool(f.IsConst(x) && !hasAddress(f.Module, f.ConstOf(x)))
}

func hasAddress(m *ir.Module, c ir.Const) bool {
	info := m.ConstInfo(c)
	return info.Global != 0 || slices.ContainsFunc(info.Elems, func(elem ir.Const) bool { return hasAddress(m, elem) })
}

// simplified returns a value at hand that v is sure to equal, or 0.
func simplified(f *ir.Func, v ir.Value) ir.Value {
	switch op, args := f.Op(v), f.Args(v); {
	case op == ir.OpPhi:
		return commonConstant(f, args)
	case op == ir.OpSelect && f.Op(args[0]) == ir.OpInt:
		return args[2-f.Bits(args[0])]
	case op == ir.OpSelect:
		return commonConstant(f, args[1:])
	case op == ir.OpFreeze, f.Intrinsic(v) == ir.Expect:
		return commonConstant(f, args[:1])
	case !analysis.HasBits(f.Type(v)):
		return 0
	case op == ir.OpICmp:
		return decidedComparison(f, f.Pred(v), args[0], args[1])
	case op.IsIntBinary():
		return decidedArithmetic(f, op, args[0], args[1])
	case op == ir.OpSExt && f.Op(args[0]) == ir.OpInt:
		n, _ := f.IntValue(args[0])
		return f.Int(f.Type(v), n)
	case (op == ir.OpZExt || op == ir.OpTrunc) && f.Op(args[0]) == ir.OpInt:
		return f.Int(f.Type(v), int64(f.Bits(args[0])))
	}
	return 0
}

// commonConstant returns the constant that all the values are, or 0.
func commonConstant(f *ir.Func, values []ir.Value) ir.Value {
	if len(values) == 0 || !f.IsConst(values[0]) || slices.ContainsFunc(values, func(v ir.Value) bool { return v != values[0] }) {
		return 0
	}
	return values[0]
}

// decidedComparison needs only one constant: nothing is above the -1 that stands for an unknown size.
func decidedComparison(f *ir.Func, p ir.Pred, x, y ir.Value) ir.Value {
	if f.Op(y) != ir.OpInt {
		p, x, y = p.Swapped(), y, x
	}
	if f.Op(y) != ir.OpInt {
		return 0
	}
	switch satisfying := analysis.Satisfying(p, f.Bits(y), f.Type(y).Bits()); {
	case f.Op(x) == ir.OpInt:
		return f.Bool(satisfying.Has(f.Bits(x)))
	case satisfying.Empty, satisfying.IsFull():
		return f.Bool(!satisfying.Empty)
	}
	return 0
}

func decidedArithmetic(f *ir.Func, op ir.Op, x, y ir.Value) ir.Value {
	t := f.Type(x)
	either := func(n int64) bool { return f.IsInt(x, n) || f.IsInt(y, n) }
	switch {
	case (op == ir.OpAnd || op == ir.OpMul) && either(0):
		return f.Int(t, 0)
	case op == ir.OpOr && either(-1):
		return f.Int(t, -1)
	case f.Op(x) != ir.OpInt || f.Op(y) != ir.OpInt:
		return 0
	case ir.OpUDiv <= op && op <= ir.OpSRem && f.IsInt(y, 0):
		return 0
	}
	return f.Int(t, int64(calculate(op, f.Bits(x), f.Bits(y), t.Bits())))
}

// calculate ignores the flags that allow poison, since any value will do for that.
func calculate(op ir.Op, x, y uint64, width int) uint64 {
	signedX, signedY := ir.SignExtend(x, width), ir.SignExtend(y, width)
	switch op {
	case ir.OpAdd:
		return x + y
	case ir.OpSub:
		return x - y
	case ir.OpMul:
		return x * y
	case ir.OpUDiv:
		return x / y
	case ir.OpURem:
		return x % y
	case ir.OpSDiv:
		return uint64(signedX / signedY)
	case ir.OpSRem:
		return uint64(signedX % signedY)
	case ir.OpShl:
		return x << y
	case ir.OpLShr:
		return x >> y
	case ir.OpAShr:
		return uint64(signedX >> y)
	case ir.OpAnd:
		return x & y
	case ir.OpOr:
		return x | y
	}
	return x ^ y
}
