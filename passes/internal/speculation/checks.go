package speculation

import (
	"github.com/optbench/optbench/internal/reuse"
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/edit"
	"github.com/optbench/optbench/passes/internal/scratch"
	"github.com/optbench/optbench/passes/pass"
)

const (
	exactBits = 53 // a double holds every integer up to 2 to this power
	int32Bits = 31

	// maxSteps is how many sums may follow each other unchecked: each can double the magnitude.
	maxSteps = exactBits - 32

	// maxConversions is how far an i32 is followed on its way to being an index.
	maxConversions = 3
)

// A demand is what the uses of an i32 can tell about the Float that it stands for.
// The zero demand asks for the low 32 bits.
type demand struct {
	// The Float may exceed the i32, if its magnitude can still double this
	// often and stay exact. At maxSteps it may not.
	steps uint8
	sign  bool // of a zero
}

var (
	everything = demand{maxSteps, true}
	magnitude  = demand{maxSteps, false}
)

// A checkDropper spreads demands from uses to definitions, and leaves each
// rt.int32 operation the checks that its demand calls for. The state of such an
// operation makes demands only once it is known to keep a check.
type checkDropper struct {
	*pass.Context
	ranges  ranges
	resumer resumer
	values  []intValue
	work    scratch.Worklist[ir.Value]
	ops     []ir.Value
	state   []ir.Value
	merges  []ir.Value
	certain closure
	hopeful bool // frame states make no demands
}

type intValue struct {
	demand
	keeps  ir.Int32Checks
	anchor ir.Value // see rewindStates
}

func isInt32Op(op ir.Op) bool { return ir.OpInt32Add <= op && op <= ir.OpInt32From }

// passesDemand reports whether what v asks of its operands depends on what is asked of v.
func passesDemand(f *ir.Func, v ir.Value) bool {
	return isInt32Op(f.Op(v)) || isMerge(f, v) && f.Type(v) == ir.I32
}

func checksOf(f *ir.Func, v ir.Value) ir.Int32Checks { return ir.Int32Checks(f.Immediate(v)) }

func (p *checkDropper) run(c *pass.Context) {
	p.Context = c
	p.ranges.solve(c.Func, c.Dominators())
	p.resumer.codes.reset(c.Func)
	p.solve(true)
	for b := range c.Func.Blocks() {
		p.rewindStates(b)
	}
	p.solve(false)
	p.markOperands()
	for _, v := range p.ops {
		p.rewrite(v)
	}
}

func (p *checkDropper) solve(hopeful bool) {
	f := p.Func
	p.hopeful, p.values, p.ops = hopeful, reuse.Zeroed(p.values, f.NumValues()), p.ops[:0]
	for b := range f.Blocks() {
		for v := range f.Insts(b) {
			p.seed(v)
		}
	}
	for v := p.work.Pop(); v != 0; v = p.work.Pop() {
		if isInt32Op(f.Op(v)) {
			p.visitOp(v)
			continue
		}
		for _, x := range edit.Choices(f, v) {
			p.ask(x, p.values[v].demand)
		}
	}
}

func (p *checkDropper) seed(v ir.Value) {
	f := p.Func
	args := f.Args(v)
	switch op := f.Op(v); {
	case isInt32Op(op):
		p.ops = append(p.ops, v)
		p.work.Push(v)
		return
	case passesDemand(f, v), op == ir.OpTruncate:
		return
	case op.IsGuard():
		p.resumer.demands(v, 0, p)
		args = f.CallArgs(v)
	}
	for _, x := range args {
		if passesDemand(f, x) {
			p.ask(x, demand{maxSteps, seesSign(f, v, x, maxConversions)})
		}
	}
}

// seesSign reports whether the user of an i32, or of what it became through at most so many
// conversions and guards, may have to behave differently for -0.0.
func seesSign(f *ir.Func, user, of ir.Value, depth int) bool {
	switch f.Op(user) {
	case ir.OpICmp, ir.OpFCmp, ir.OpSwitch, ir.OpGEP, ir.OpItem, ir.OpCheckBounds, ir.OpTruncate:
		return false
	case ir.OpUse:
		return f.Type(of) == ir.Double
	case ir.OpSIToFP, ir.OpSExt, ir.OpZExt, ir.OpGuard:
		if depth == 0 || f.Arg(user, 0) != of {
			return true
		}
		for u := range f.Uses(user) {
			if f.InFrameState(u) || seesSign(f, f.User(u), user, depth-1) {
				return true
			}
		}
		return false
	}
	return true
}

func (p *checkDropper) ask(v ir.Value, d demand) {
	if !passesDemand(p.Func, v) {
		return
	}
	old := &p.values[v].demand
	if d = (demand{min(max(d.steps, old.steps), maxSteps), d.sign || old.sign}); d != *old {
		*old = d
		p.work.Push(v)
	}
}

func (p *checkDropper) visitOp(v ir.Value) {
	f, info := p.Func, &p.values[v]
	x, y := f.Arg(v, 0), f.Arg(v, 1)
	var keeps ir.Int32Checks
	ofX, ofY, wraps := p.stepsOfOperands(v)
	if !wraps && !p.ranges.fits(v) {
		keeps |= ir.CheckOverflow
	}
	if info.sign {
		if ofX.sign, ofY.sign = signsOfOperands(f, v); p.makesNegativeZero(v) {
			keeps |= ir.CheckNegativeZero
		}
	}
	p.ask(x, ofX)
	p.ask(y, ofY)
	if keeps &= checksOf(f, v); keeps != 0 && info.keeps == 0 {
		p.resumer.demands(v, witness(f, v), p)
	}
	info.keeps = keeps
}

// stepsOfOperands reports whether v may wrap unseen, and what that asks of its operands.
func (p *checkDropper) stepsOfOperands(v ir.Value) (ofX, ofY demand, wraps bool) {
	f, steps := p.Func, p.values[v].steps
	switch op := f.Op(v); {
	case steps == maxSteps, checksOf(f, v)&ir.CheckOverflow == 0:
		return magnitude, magnitude, false
	case op == ir.OpInt32From: // a fraction that is cut off must not be added first
		return magnitude, magnitude, steps == 0
	case op != ir.OpInt32Mul:
		return demand{steps: steps + 1}, demand{steps: steps + 1}, true
	}
	// A factor of n bits does to the other what n sums would.
	bitsX, bitsY := p.ranges.of(f.Arg(v, 0)).bits(), p.ranges.of(f.Arg(v, 1)).bits()
	switch {
	case bitsX+bitsY+steps > exactBits:
		return magnitude, magnitude, false
	case bitsX < bitsY:
		return magnitude, demand{steps: steps + max(bitsX, 1)}, true
	}
	return demand{steps: steps + max(bitsY, 1)}, magnitude, true
}

// makesNegativeZero reports whether floats may give -0.0 for v though no operand is that.
func (p *checkDropper) makesNegativeZero(v ir.Value) bool {
	f := p.Func
	if f.Op(v) != ir.OpInt32Mul {
		return f.Op(v) == ir.OpInt32From
	}
	x, y := f.Arg(v, 0), f.Arg(v, 1)
	a, b := p.ranges.of(x), p.ranges.of(y)
	return x != y && (a.hasZero() && b.least < 0 || b.hasZero() && a.least < 0)
}

func isNonzero(f *ir.Func, v ir.Value) bool { return f.Op(v) == ir.OpInt && !f.IsInt(v, 0) }

// signsOfOperands returns whose zeros need the right sign for that of v to have it.
func signsOfOperands(f *ir.Func, v ir.Value) (ofX, ofY bool) {
	x, y := f.Arg(v, 0), f.Arg(v, 1)
	switch op, w := f.Op(v), witness(f, v); {
	case op == ir.OpInt32Mul:
		return true, true
	case isNonzero(f, x), isNonzero(f, y):
		return false, false
	case op == ir.OpInt32Sub:
		return true, false
	case w != 0:
		return w == x, w == y
	}
	return true, true
}

// witness returns the operand of a sum that is to stay a true integer, or 0.
// A sum is -0.0 only if both operands are, so the other one is then free. That
// can be used once only: the sum loses its own check, which marks it as spent.
func witness(f *ir.Func, v ir.Value) ir.Value {
	if f.Op(v) != ir.OpInt32Add || checksOf(f, v)&ir.CheckNegativeZero == 0 {
		return 0
	}
	x, y := f.Arg(v, 0), f.Arg(v, 1)
	if f.IsConst(y) || paysForSign(f.Op(x)) && !paysForSign(f.Op(y)) {
		return y
	}
	return x
}

func paysForSign(op ir.Op) bool { return op == ir.OpInt32Mul || op == ir.OpInt32From }

// markOperands keeps the checks that the operations about to become plain rely
// on. Those may be folded as integers are, and n - n is 0 only if n was no NaN.
func (p *checkDropper) markOperands() {
	f := p.Func
	isChecked := func(v ir.Value) bool { return f.Op(v).IsGuard() && (!isInt32Op(f.Op(v)) || p.values[v].keeps != 0) }
	p.merges = collectMerges(f, p.Dominators().ReversePostorder(), p.merges, ir.I32)
	p.certain.overInputs(f, p.merges, edit.Choices, func(v ir.Value) bool { return !isChecked(v) })
	for _, v := range p.ops {
		if p.values[v].keeps != 0 || f.Op(v) == ir.OpInt32From || !f.IsUsed(v) {
			continue
		}
		var signs [2]bool
		if p.values[v].sign {
			signs[0], signs[1] = signsOfOperands(f, v)
		}
		for i, signed := range signs {
			b, x := f.Before(v), f.Arg(v, i)
			if !isChecked(x) && (!isMerge(f, x) || p.certain.has(x)) {
				continue
			}
			if signed {
				x = b.Cast(ir.OpSIToFP, x, ir.Double)
			}
			markUse(b, x)
		}
	}
}

func (p *checkDropper) rewrite(v ir.Value) {
	f, info := p.Func, p.values[v]
	dropped := checksOf(f, v) &^ info.keeps
	if dropped&ir.CheckNegativeZero != 0 {
		p.Count(negativeZero)
	}
	if dropped&ir.CheckOverflow != 0 {
		p.Count(overflowRewrite(f.Op(v), p.ranges.fits(v)))
	}
	b, last := f.Before(v), len(f.CallArgs(v))-1
	switch {
	case info.keeps != 0:
		f.SetArg(v, last, f.Int(f.Type(f.Arg(v, last)), int64(info.keeps)))
	case f.Op(v) == ir.OpInt32From:
		f.Replace(v, truncate(b, f.Arg(v, 0)))
	default:
		plain := [...]ir.Op{ir.OpAdd, ir.OpSub, ir.OpMul}[f.Op(v)-ir.OpInt32Add]
		f.Replace(v, b.Binary(plain, f.Arg(v, 0), f.Arg(v, 1)))
	}
}

func overflowRewrite(op ir.Op, fits bool) pass.Rewrite {
	switch {
	case fits:
		return inRange
	case op == ir.OpInt32Mul:
		return truncatedProduct
	case op == ir.OpInt32From:
		return truncatedConversion
	}
	return truncatedSum
}
