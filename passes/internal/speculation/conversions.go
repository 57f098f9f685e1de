package speculation

import (
	"math"
	"math/bits"
	"slices"

	"github.com/optbench/optbench/internal/reuse"
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
	"github.com/optbench/optbench/passes/edit"
	"github.com/optbench/optbench/passes/pass"
)

// A converter peels numbers, from objects to doubles and from doubles to i32s,
// as far as their definitions or their uses allow.
type converter struct {
	*pass.Context
	blocks []ir.Block
	known  analysis.KnownBits
	set    closure
	list   []ir.Value
	twin   []ir.Value // by double: the i32 with its low bits
	sizes  []uint8    // by double: one more than the bits of its magnitude, if it is an integer that is computed exactly
	wanted []bool
	placer placer
}

func (p *converter) run(c *pass.Context) {
	p.Context, p.blocks = c, c.Dominators().ReversePostorder()
	if c.Func.MayHave(ir.OpDynamic, ir.OpUnbox) {
		p.peelObjects()
	}
	p.narrowIntegerMerges()
	p.foldRoundTrips()
	if c.Func.MayHave(ir.OpTruncate) {
		p.narrowBitsMerges()
		p.narrowArithmetic()
	}
}

func (p *converter) merges(t ir.Type) []ir.Value {
	p.list = collectMerges(p.Func, p.blocks, p.list, t)
	return p.list
}

// peelObjects drops the operator number on what is one already, and reads boxes that are made in sight.
func (p *converter) peelObjects() {
	f := p.Func
	isFloat := func(v ir.Value) bool { return exactClass(f, v) == ir.FloatClass }
	p.set.overInputs(f, p.merges(ir.Ptr), edit.Choices, isFloat)
	for _, b := range p.blocks {
		for v := range f.Insts(b) {
			switch {
			case f.Operator(v) == ir.DynNumber && f.Type(v) == ir.Ptr:
				p.peelNumber(v, isFloat(f.Arg(v, 0)) || p.set.has(f.Arg(v, 0)))
			case f.Op(v) == ir.OpUnbox:
				if box := f.Arg(v, 0); isBox(f, box) && f.Type(f.Arg(box, 1)) == f.Type(v) {
					f.Replace(v, f.Arg(box, 1))
					p.Count(unboxedBox)
				}
			}
		}
	}
}

func (p *converter) peelNumber(v ir.Value, isFloat bool) {
	f := p.Func
	b, x := f.Before(v), f.Arg(v, 0)
	if !isFloat && exactClass(f, x) != ir.IntClass {
		return
	}
	if markClassUse(b, x); !isFloat {
		n := unboxedRegister(f, x)
		if f.Type(n) != ir.I64 {
			n = b.Runtime(ir.OpUnbox, ir.I64, []ir.Type{ir.I64}, x)
		}
		x = b.Runtime(ir.OpBox, ir.Ptr, []ir.Type{ir.Double}, f.Builtin(ir.FloatClass), b.Cast(ir.OpSIToFP, n, ir.Double))
	}
	f.Replace(v, x)
	p.Count(needlessNumber)
}

// narrowIntegerMerges makes i32s of the phis and selects that only ever pick converted i32s.
func (p *converter) narrowIntegerMerges() {
	f := p.Func
	// A choice among constants is no conversion, and combine would widen it again.
	merges := slices.DeleteFunc(p.merges(ir.Double), func(v ir.Value) bool {
		return !slices.ContainsFunc(edit.Choices(f, v), func(x ir.Value) bool { return !f.IsConst(x) })
	})
	p.set.overInputs(f, merges, edit.Choices, func(v ir.Value) bool { return int32In(f, v) != 0 })
	p.placer.reset(f)
	for _, v := range p.narrow(merges, func(merge ir.Value, i int) ir.Value { return int32In(f, edit.Choices(f, merge)[i]) }) {
		p.placer.replace(f, v, func(b ir.Builder) ir.Value { return b.Cast(ir.OpSIToFP, p.twin[v], ir.Double) })
		p.Count(integerMerge)
	}
}

// narrowBitsMerges truncates before the phis and selects whose every use truncates.
func (p *converter) narrowBitsMerges() {
	f := p.Func
	merges := slices.DeleteFunc(p.merges(ir.Double), func(v ir.Value) bool {
		return slices.ContainsFunc(edit.Choices(f, v), func(x ir.Value) bool { return f.Op(x).IsTerminator() }) ||
			f.Op(v) == ir.OpPhi && slices.ContainsFunc(f.Preds(f.BlockOf(v)), func(e ir.Edge) bool { return f.Op(f.Last(e.Block)).IsPad() })
	})
	p.set.overUsers(f, merges, func(user ir.Value) bool { return f.Op(user) == ir.OpTruncate })
	merges = p.narrow(merges, p.truncatedChoice)
	for _, v := range merges {
		for user := range f.Users(v) {
			if f.Op(user) == ir.OpTruncate {
				f.Replace(user, p.twin[v])
			}
		}
		f.Erase(v)
		p.Count(bitsMerge)
	}
}

func (p *converter) truncatedChoice(merge ir.Value, i int) ir.Value {
	f := p.Func
	x := edit.Choices(f, merge)[i]
	if f.Op(merge) == ir.OpSelect {
		return truncate(f.Before(p.twin[merge]), x)
	}
	// Two edges from one block must bring one value, and a switch may have many.
	from := f.Preds(f.BlockOf(merge))[i].Block
	if last := f.Prev(f.Last(from)); f.Op(last) == ir.OpTruncate && f.Arg(last, 0) == x {
		return last
	}
	return truncate(f.Before(f.Last(from)), x)
}

// narrow gives each of the merges that is in the set an i32 twin, and returns those.
func (p *converter) narrow(merges []ir.Value, choice func(merge ir.Value, i int) ir.Value) []ir.Value {
	f := p.Func
	merges = slices.DeleteFunc(merges, func(v ir.Value) bool { return !p.set.has(v) })
	p.twin = reuse.Zeroed(p.twin, f.NumValues())
	for _, v := range merges {
		p.twin[v] = emptyMerge(f, v, ir.I32)
	}
	for _, v := range merges {
		for i := range edit.Choices(f, v) {
			if x := edit.Choices(f, v)[i]; p.set.has(x) {
				setChoice(f, p.twin[v], i, p.twin[x])
			} else {
				setChoice(f, p.twin[v], i, choice(v, i))
			}
		}
	}
	return merges
}

// foldRoundTrips lets the uses of a converted i32 that can take the i32 do so.
func (p *converter) foldRoundTrips() {
	f := p.Func
	for _, b := range p.blocks {
		for v := range f.Insts(b) {
			switch op := f.Op(v); {
			case op == ir.OpFCmp:
				p.compareIntegers(v)
			case op == ir.OpInt32From && int32In(f, f.Arg(v, 0)) != 0:
				f.Replace(v, int32In(f, f.Arg(v, 0)))
				p.Count(roundTrip)
			case op.IsGuard():
				p.narrowState(v)
			}
		}
	}
}

func (p *converter) narrowState(guard ir.Value) {
	f := p.Func
	for i := len(f.CallArgs(guard)); i < f.NumArgs(guard)-1; i++ {
		if v := f.Arg(guard, i); f.Op(v) == ir.OpSIToFP && int32In(f, v) != 0 {
			f.SetArg(guard, i, f.Arg(v, 0))
			p.Count(roundTrip)
		}
	}
}

func (p *converter) compareIntegers(v ir.Value) {
	f, want := p.Func, p.Func.Pred(v)
	x, y := int32In(f, f.Arg(v, 0)), int32In(f, f.Arg(v, 1))
	if x == 0 || y == 0 {
		return
	}
	for _, pred := range [...]ir.Pred{ir.EQ, ir.NE, ir.SLT, ir.SLE, ir.SGT, ir.SGE} {
		if pred.IfLess() == want.IfLess() && pred.IfEqual() == want.IfEqual() && pred.IfGreater() == want.IfGreater() {
			f.Replace(v, f.Before(v).Cmp(pred, x, y))
			p.Count(integerCompare)
			return
		}
	}
}

// narrowArithmetic does in i32s the float arithmetic that is exact on integers and then truncated.
func (p *converter) narrowArithmetic() {
	f, n := p.Func, p.Func.NumValues()
	p.known.Reset(f)
	p.twin, p.sizes, p.wanted = reuse.Zeroed(p.twin, n), reuse.Zeroed(p.sizes, n), reuse.Zeroed(p.wanted, n)
	p.list = collect(f, p.blocks, p.list, func(v ir.Value) bool {
		if f.Type(v) == ir.Double {
			p.sizes[v] = p.measure(v)
		}
		return p.sizes[v] != 0 || f.Op(v) == ir.OpTruncate && p.size(f.Arg(v, 0)) != 0
	})
	for _, v := range slices.Backward(p.list) {
		if f.Op(v) == ir.OpTruncate || p.wanted[v] {
			for _, x := range f.Args(v) {
				p.wanted[x] = true
			}
		}
	}
	for _, v := range p.list {
		if f.Op(v) == ir.OpTruncate {
			f.Replace(v, p.truncated(v))
			p.Count(roundTrip)
		} else if p.wanted[v] {
			p.twin[v] = p.integerForm(v)
		}
	}
}

func (p *converter) size(v ir.Value) uint8 {
	x, isConst := p.Func.FloatValue(v)
	if isConst && x == math.Trunc(x) && math.Abs(x) <= 1<<exactBits {
		return uint8(bits.Len64(uint64(max(math.Abs(x), 1))-1)) + 1
	}
	return p.sizes[v]
}

// measure returns what sizes should hold for the instruction v.
func (p *converter) measure(v ir.Value) (size uint8) {
	f := p.Func
	switch op := f.Op(v); op {
	case ir.OpSIToFP, ir.OpUIToFP:
		if x := f.Arg(v, 0); f.Type(x) == ir.I32 && op == ir.OpSIToFP {
			size = knownInterval(&p.known, x).bits() + 1
		} else if f.Type(x) == ir.I32 {
			size = uint8(bits.Len64(p.known.Of(x).Max())) + 1
		}
	case ir.OpFNeg:
		size = p.size(f.Arg(v, 0))
	case ir.OpFAdd, ir.OpFSub, ir.OpFMul:
		switch x, y := p.size(f.Arg(v, 0)), p.size(f.Arg(v, 1)); {
		case x == 0 || y == 0:
		case op == ir.OpFMul:
			size = x + y - 1
		default:
			size = max(x, y) + 1
		}
	}
	if size > exactBits+1 {
		return 0
	}
	return size
}

// truncated returns what replaces the truncation v. Only a truncation of a
// conversion alone is one of its i32: the size of a sum counts on the true value.
func (p *converter) truncated(v ir.Value) ir.Value {
	f := p.Func
	if x := f.Arg(v, 0); f.Op(x) == ir.OpSIToFP && passesDemand(f, f.Arg(x, 0)) {
		return truncate(f.Before(v), f.Arg(x, 0))
	}
	return p.lowBits(f.Arg(v, 0))
}

func (p *converter) lowBits(v ir.Value) ir.Value {
	if x, isConst := p.Func.FloatValue(v); isConst {
		return p.Func.Int(ir.I32, int64(int32(int64(x))))
	}
	return p.twin[v]
}

func (p *converter) integerForm(v ir.Value) ir.Value {
	f := p.Func
	b, x, op := f.Before(v), f.Arg(v, 0), ir.OpSub
	switch f.Op(v) {
	case ir.OpSIToFP, ir.OpUIToFP:
		return x
	case ir.OpFAdd:
		op = ir.OpAdd
	case ir.OpFMul:
		op = ir.OpMul
	case ir.OpFNeg:
		p.Count(integerArithmetic)
		return b.Binary(op, f.Int(ir.I32, 0), p.operandBits(b, x))
	}
	p.Count(integerArithmetic)
	return b.Binary(op, p.operandBits(b, x), p.operandBits(b, f.Arg(v, 1)))
}

// operandBits is lowBits for integer arithmetic, which may be folded away and must still rely on the checks of v.
func (p *converter) operandBits(b ir.Builder, v ir.Value) ir.Value {
	f, x := p.Func, p.lowBits(v)
	if f.Op(v) == ir.OpSIToFP && (f.Op(x).IsGuard() || isMerge(f, x)) {
		markUse(b, x)
	}
	return x
}
