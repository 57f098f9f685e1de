package main

import (
	"math/rand/v2"

	"github.com/optbench/optbench/ir"
)

// A mutation makes an instruction wrong, and reports whether it applies to that one.
type mutation struct {
	name  string
	apply func(f *ir.Func, v ir.Value) bool
}

var mutations = []mutation{
	{"swapped branch", func(f *ir.Func, v ir.Value) bool {
		b := f.BlockOf(v)
		applies := f.Op(v) == ir.OpCondBr && f.Succ(b, 0) != f.Succ(b, 1)
		if applies {
			f.SwapSuccs(b, 0, 1)
		}
		return applies
	}},
	{"swapped select", func(f *ir.Func, v ir.Value) bool { return swapOperands(f, v, 1, f.Op(v) == ir.OpSelect) }},
	{"swapped operands", func(f *ir.Func, v ir.Value) bool {
		return swapOperands(f, v, 0, f.Op(v).IsBinary() && !f.Op(v).IsCommutative())
	}},
	{"inverted comparison", func(f *ir.Func, v ir.Value) bool {
		applies := f.Op(v) == ir.OpICmp || f.Op(v) == ir.OpFCmp
		if applies {
			f.SetPred(v, f.Pred(v).Inverse())
		}
		return applies
	}},
	{"bound off by one", func(f *ir.Func, v ir.Value) bool {
		applies := f.Op(v) == ir.OpICmp && !f.Pred(v).IsEquality()
		if applies {
			f.SetPred(v, f.Pred(v).Inverse().Swapped())
		}
		return applies
	}},
	{"other operation", func(f *ir.Func, v ir.Value) bool {
		other, found := lookAlikes[f.Op(v)]
		applies := found && !f.Has(v, ir.NonNeg) // with which a sext is the same
		if applies {
			f.SetOp(v, other)
		}
		return applies
	}},
	{"constant off by one", incrementConstant},
	{"dropped store or call", func(f *ir.Func, v ir.Value) bool {
		isCall := f.Op(v) == ir.OpCall && !f.IsUsed(v) && !f.IsMarker(v) && f.MayWrite(v)
		applies := f.Op(v) == ir.OpStore || isCall
		if applies {
			f.Erase(v)
		}
		return applies
	}},
}

var lookAlikes = map[ir.Op]ir.Op{
	ir.OpAdd: ir.OpSub, ir.OpSub: ir.OpAdd, ir.OpMul: ir.OpAdd, ir.OpAnd: ir.OpOr, ir.OpOr: ir.OpAnd, ir.OpXor: ir.OpOr,
	ir.OpShl: ir.OpLShr, ir.OpLShr: ir.OpShl, ir.OpAShr: ir.OpLShr, ir.OpSDiv: ir.OpUDiv, ir.OpUDiv: ir.OpURem,
	ir.OpSRem: ir.OpURem, ir.OpURem: ir.OpUDiv, ir.OpSExt: ir.OpZExt, ir.OpZExt: ir.OpSExt,
	ir.OpFAdd: ir.OpFSub, ir.OpFSub: ir.OpFAdd, ir.OpFMul: ir.OpFDiv, ir.OpFDiv: ir.OpFMul,
}

func swapOperands(f *ir.Func, v ir.Value, first int, applies bool) bool {
	applies = applies && f.Arg(v, first) != f.Arg(v, first+1)
	if applies {
		f.SwapArgs(v, first, first+1)
	}
	return applies
}

// incrementConstant changes the last integer constant among the operands that may be any number.
func incrementConstant(f *ir.Func, v ir.Value) bool {
	operands := f.Args(v)
	switch op := f.Op(v); {
	case op == ir.OpGEP:
		operands = operands[:min(len(operands), 2)] // a later index may be of a field
	case op.IsCall() && !f.IsMarker(v) && f.Intrinsic(v) == ir.NotIntrinsic:
		operands = f.CallArgs(v)
	case op.IsIntBinary(), op == ir.OpICmp, op == ir.OpSelect, op == ir.OpStore, op == ir.OpRet:
	default:
		return false
	}
	for i := len(operands) - 1; i >= 0; i-- {
		isImmediate := f.Op(v).IsCall() && f.ArgPromises(v, i).Has(ir.ImmArg)
		if n, isInt := f.IntValue(operands[i]); isInt && !isImmediate {
			f.SetArg(v, i, f.Int(f.Type(operands[i]), n+1))
			return true
		}
	}
	return false
}

// A mutant is a function of a module with one instruction made wrong.
type mutant struct {
	*ir.Func
	mutation string
}

// mutate returns a mutant of a copy of some function. Each pair of an instruction and a mutation that applies to it is as likely.
func mutate(m *ir.Module, random *rand.Rand) (mutant, bool) {
	type place struct {
		f *ir.Func
		v ir.Value
	}
	var places []place
	for _, f := range m.Funcs() {
		for b := range f.Blocks() {
			for v := range f.Insts(b) {
				places = append(places, place{f, v})
			}
		}
	}
	const tries = 1000
	for i := 0; i < tries && len(places) > 0; i++ {
		at, how := places[random.IntN(len(places))], mutations[random.IntN(len(mutations))]
		if f := at.f.Clone(); how.apply(f, at.v) {
			return mutant{f, how.name}, true
		}
	}
	return mutant{}, false
}
