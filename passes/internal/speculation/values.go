package speculation

import (
	"math"
	"slices"

	"github.com/optbench/optbench/internal/reuse"
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/edit"
	"github.com/optbench/optbench/passes/internal/scratch"
)

// maxCopies is how many guards and copies of one pointer are looked through.
const maxCopies = 16

// isAlias reports whether v is its first operand, with at most a class or a shape made known.
func isAlias(f *ir.Func, v ir.Value) bool {
	op := f.Op(v)
	return op == ir.OpGuardType || op == ir.OpGuardShape || op == ir.OpRefine || op == ir.OpConvert
}

// origin returns the value that v is an alias of.
func origin(f *ir.Func, v ir.Value) ir.Value {
	for i := 0; i < maxCopies && isAlias(f, v); i++ {
		v = f.Arg(v, 0)
	}
	return v
}

func isMerge(f *ir.Func, v ir.Value) bool { return f.Op(v) == ir.OpPhi || f.Op(v) == ir.OpSelect }

// emptyMerge returns a phi or select like v and beside it, of type t, whose choices are poison.
func emptyMerge(f *ir.Func, v ir.Value, t ir.Type) ir.Value {
	if f.Op(v) == ir.OpPhi {
		return f.NewPhi(f.BlockOf(v), t)
	}
	return f.Before(v).Select(f.Arg(v, 0), f.Poison(t), f.Poison(t))
}

func setChoice(f *ir.Func, merge ir.Value, i int, v ir.Value) {
	f.SetArg(merge, f.NumArgs(merge)-len(edit.Choices(f, merge))+i, v)
}

// collectMerges returns the phis and selects of one type, block by block, in the memory of list.
// It leaves out the blocks where nothing may come between the phis and a pad.
func collectMerges(f *ir.Func, blocks []ir.Block, list []ir.Value, t ir.Type) []ir.Value {
	list = list[:0]
	for _, b := range blocks {
		if f.IsPadBlock(b) {
			continue
		}
		for v := range f.Insts(b) {
			if isMerge(f, v) && f.Type(v) == t {
				list = append(list, v)
			}
		}
	}
	return list
}

// A placer builds where merges are first available, and passes the phis of each block only once.
type placer struct{ last []ir.Value } // by block: what replaced its latest phi

func (p *placer) reset(f *ir.Func) { p.last = reuse.Zeroed(p.last, f.NumBlocks()) }

// replace puts the instruction that build makes in the place of a merge.
func (p *placer) replace(f *ir.Func, merge ir.Value, build func(ir.Builder) ir.Value) {
	if f.Op(merge) != ir.OpPhi {
		f.Replace(merge, build(f.Before(merge)))
		return
	}
	last := &p.last[f.BlockOf(merge)]
	if *last == 0 {
		*last = f.FirstNonPhi(f.BlockOf(merge))
	}
	*last = build(f.Before(*last))
	f.Replace(merge, *last)
}

func markUse(b ir.Builder, v ir.Value) { b.Runtime(ir.OpUse, ir.Void, []ir.Type{b.Func.Type(v)}, v) }

// markClassUse keeps the guards behind the class of v. What replaces an operator
// may die unused, while the operator on another class would have had an effect.
func markClassUse(b ir.Builder, v ir.Value) {
	if op := b.Func.Op(v); op.IsInst() && !op.IsAllocation() {
		markUse(b, v)
	}
}

func builtinOf(f *ir.Func, v ir.Value) ir.Builtin { return f.Module.AsBuiltin(f.ObjectOf(v)) }

func isBox(f *ir.Func, v ir.Value) bool { return f.Op(v) == ir.OpBox || f.Op(v) == ir.OpTempBox }

// classOfConstant returns the class of a constant object, if it is one of the runtime's.
func classOfConstant(m *ir.Module, o ir.Object) ir.Builtin { return m.AsBuiltin(m.ClassOf(o)) }

// exactClass returns the runtime's class that the definition of v shows it to have, or 0.
func exactClass(f *ir.Func, v ir.Value) ir.Builtin {
	switch f.Op(v) {
	case ir.OpBox, ir.OpTempBox:
		return builtinOf(f, f.Arg(v, 0))
	case ir.OpConcat, ir.OpAppend:
		return ir.StringClass
	case ir.OpGuardType, ir.OpRefine:
		if ir.Mode(f.Immediate(v)) == ir.ExactClass && f.Type(v) == ir.Ptr {
			return builtinOf(f, f.Arg(v, 1))
		}
	case ir.OpGlobal, ir.OpConst:
		return classOfConstant(f.Module, f.ObjectOf(v))
	}
	return 0
}

// floatIn returns the number in a constant that is an exact Float.
func floatIn(f *ir.Func, o ir.Object) (x float64, ok bool) {
	c := f.Module.FieldAt(o, 0, ir.Double)
	if c == 0 || classOfConstant(f.Module, o) != ir.FloatClass {
		return 0, false
	}
	return f.FloatValue(f.Const(c))
}

// isInt32 reports whether an i32 can stand for x.
func isInt32(x float64) bool {
	return x == math.Trunc(x) && x >= math.MinInt32 && x <= math.MaxInt32 && (x != 0 || !math.Signbit(x))
}

// int32In returns the i32 that the double v was converted from or is equal to, or 0.
func int32In(f *ir.Func, v ir.Value) ir.Value {
	if f.Type(v) != ir.Double {
		return 0
	}
	if f.Op(v) == ir.OpSIToFP && f.Type(f.Arg(v, 0)) == ir.I32 {
		return f.Arg(v, 0)
	}
	if x, known := f.FloatValue(v); known && isInt32(x) {
		return f.Int(ir.I32, int64(x))
	}
	return 0
}

// A closure is the greatest set of candidates that have some property, where
// each has it if its neighbours do. So a cycle has it unless something outside denies it.
type closure struct {
	in   []bool
	work scratch.Stack[ir.Value]
}

func (c *closure) has(v ir.Value) bool { return int(v) < len(c.in) && c.in[v] }

func (c *closure) begin(f *ir.Func, candidates []ir.Value) {
	c.in = reuse.Zeroed(c.in, f.NumValues())
	for _, v := range candidates {
		c.in[v] = true
	}
}

func (c *closure) exclude(v ir.Value) {
	if c.in[v] {
		c.in[v] = false
		c.work.Push(v)
	}
}

// overInputs keeps the candidates whose every input is kept or is accepted by leaf.
func (c *closure) overInputs(f *ir.Func, candidates []ir.Value, inputs func(*ir.Func, ir.Value) []ir.Value, leaf func(ir.Value) bool) {
	c.begin(f, candidates)
	for _, v := range candidates {
		if slices.ContainsFunc(inputs(f, v), func(x ir.Value) bool { return !c.has(x) && !leaf(x) }) {
			c.exclude(v)
		}
	}
	for len(c.work) > 0 {
		for user := range f.Users(c.work.Pop()) {
			c.exclude(user)
		}
	}
}

// overUsers keeps the merges whose every user is kept or is accepted by leaf.
func (c *closure) overUsers(f *ir.Func, merges []ir.Value, leaf func(ir.Value) bool) {
	c.begin(f, merges)
	for _, v := range merges {
		for user := range f.Users(v) {
			if !c.in[user] && !leaf(user) {
				c.exclude(v)
				break
			}
		}
	}
	for len(c.work) > 0 {
		for _, x := range edit.Choices(f, c.work.Pop()) {
			c.exclude(x)
		}
	}
}

// collect returns the instructions of these blocks that want accepts, in the memory of list.
func collect(f *ir.Func, blocks []ir.Block, list []ir.Value, want func(ir.Value) bool) []ir.Value {
	list = list[:0]
	for _, b := range blocks {
		for v := range f.Insts(b) {
			if want(v) {
				list = append(list, v)
			}
		}
	}
	return list
}

func mayHaveGuards(f *ir.Func) bool {
	return f.MayHave(ir.OpGuard, ir.OpGuardType, ir.OpGuardShape, ir.OpInt32Add, ir.OpInt32Sub, ir.OpInt32Mul, ir.OpInt32From, ir.OpDeopt)
}
