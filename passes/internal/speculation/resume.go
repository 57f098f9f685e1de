package speculation

import (
	"math/bits"

	"github.com/optbench/optbench/internal/reuse"
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/bytecode"
)

const (
	// maxResumed is how many instructions of bytecode are followed from a guard.
	maxResumed = 16

	// maxSpareRegisters is how many more registers than its frame a code may have, to be followed.
	maxSpareRegisters = 256
)

// A resumer finds what a failed guard demands of the i32s in its state. It runs
// the bytecode abstractly up to the first branch, and follows where a lost sign
// or a wrapped value would go. Whatever is still live at the end is seen whole.
type resumer struct {
	codes     codes
	to        *checkDropper
	sources   []ir.Value // the values of the state that are followed, one for each bit of a mask
	registers []resumed
}

// A resumed is what is known of a register.
type resumed struct {
	wrapped uint64 // the sources whose overflow would make it wrong, though not in its low 32 bits
	signs   uint64 // the sources whose lost sign would make it the other zero
	steps   uint8  // the sums that lie between those sources and it

	isFloat   bool
	isInteger bool // and the sum of at most 2^steps sources and 32-bit numbers
	isPlain   bool // not -0.0, if the sources in signs are right
	isNonzero bool
	isWitness bool
}

// demands passes on to a checkDropper what the state of a guard asks.
func (r *resumer) demands(guard, witness ir.Value, to *checkDropper) {
	f := to.Func
	if r.to = to; to.hopeful {
		return
	}
	for frame := range f.Frames(guard) {
		if isInnermost(f, guard, frame) {
			if code := r.codes.of(frame); code != nil && code.Registers <= frame.Count+maxSpareRegisters {
				r.load(guard, witness, frame, code)
				r.follow(code, frame.Position)
				return
			}
		}
		for i := range frame.Count {
			to.ask(registerOf(f, guard, frame, i), everything)
		}
	}
}

func (r *resumer) load(guard, witness ir.Value, frame ir.Frame, code *code) {
	f := r.to.Func
	r.sources, r.registers = r.sources[:0], reuse.Zeroed(r.registers, max(code.Registers, frame.Count))
	for i := range frame.Count {
		v, register := registerOf(f, guard, frame, i), &r.registers[i]
		if x, ok := floatIn(f, f.ObjectOf(v)); ok {
			*register = resumedFloat(x)
		} else if f.Type(v) == ir.I32 {
			*register = resumed{isFloat: true, isInteger: true, isPlain: true, isNonzero: isNonzero(f, v), isWitness: v == witness}
		} else {
			register.isFloat = f.Type(v) == ir.Double
		}
		switch {
		case !passesDemand(f, v):
		case len(r.sources) == 64:
			r.to.ask(v, everything)
		default:
			register.wrapped, register.signs = 1<<len(r.sources), 1<<len(r.sources)
			r.sources = append(r.sources, v)
		}
	}
}

func resumedFloat(x float64) resumed {
	return resumed{isFloat: true, isInteger: isInt32(x), isPlain: isInt32(x), isNonzero: x != 0, isWitness: isInt32(x)}
}

func (r *resumer) follow(code *code, position int) {
	for i := 0; i < maxResumed && len(r.sources) > 0; i++ {
		in := &code.Instructions[position]
		if in.Kind == bytecode.Jump {
			position = in.Targets[0]
			continue
		}
		if !in.FallsThrough() {
			break
		}
		if result := r.run(code, in); in.Writes() {
			r.registers[in.Dest.Index()] = result
		}
		position++
	}
	for i, register := range r.registers {
		if code.reads(position, i) {
			r.reveal(register)
		}
	}
}

func (r *resumer) operand(code *code, o bytecode.Operand) resumed {
	if o.IsRegister() {
		return r.registers[o.Index()]
	}
	f := r.to.Func
	object, _ := f.Module.PointerAt(code.object, bytecode.ConstantOffset(o))
	if x, ok := floatIn(f, object); ok {
		return resumedFloat(x)
	}
	return resumed{}
}

func (r *resumer) ask(sources uint64, d demand) {
	for ; sources != 0; sources &= sources - 1 {
		r.to.ask(r.sources[bits.TrailingZeros64(sources)], d)
	}
}

func (r *resumer) reveal(x resumed) {
	r.ask(x.wrapped, magnitude)
	r.ask(x.signs, everything)
}

// run returns the result of a copy or an operator.
func (r *resumer) run(code *code, in *bytecode.Instruction) resumed {
	if in.Kind == bytecode.Copy {
		return r.operand(code, in.Args[0])
	}
	if n := len(in.Args); n == 1 || n == 2 {
		if x, y := r.operand(code, in.Args[0]), r.operand(code, in.Args[n-1]); x.isFloat && y.isFloat {
			return r.onFloats(in.Operator, x, y)
		}
	}
	for _, arg := range in.Args {
		r.reveal(r.operand(code, arg))
	}
	return resumed{}
}

// onFloats applies an operator to two Floats, or to one that is given twice.
func (r *resumer) onFloats(o ir.Operator, x, y resumed) resumed {
	switch {
	case ir.DynAnd <= o && o <= ir.DynUnsigned:
		r.ask(x.wrapped, demand{steps: x.steps})
		r.ask(y.wrapped, demand{steps: y.steps})
		return resumed{isFloat: true, isInteger: true, isPlain: true}
	case o == ir.DynAdd, o == ir.DynSubtract:
		return r.sum(o, x, y)
	}
	r.ask(x.wrapped|y.wrapped, magnitude)
	switch {
	case o == ir.DynMultiply, o == ir.DynNegate, o == ir.DynNumber:
		return resumed{isFloat: true, signs: x.signs | y.signs}
	case !o.IsCompare() && o != ir.DynTruth && o != ir.DynNot:
		r.ask(x.signs|y.signs, everything)
	}
	return resumed{isFloat: o == ir.DynDivide}
}

func (r *resumer) sum(o ir.Operator, x, y resumed) resumed {
	sum := resumed{isFloat: true, isPlain: true}
	if sum.isInteger = x.isInteger && y.isInteger; sum.isInteger {
		sum.wrapped, sum.steps = x.wrapped|y.wrapped, max(x.steps, y.steps)+1
	} else {
		r.ask(x.wrapped|y.wrapped, magnitude)
	}
	switch {
	case x.isNonzero, y.isNonzero:
	case o == ir.DynSubtract && x.isPlain, o == ir.DynAdd && x.isWitness:
		sum.signs = x.signs
	case o == ir.DynAdd && y.isWitness:
		sum.signs = y.signs
	default:
		sum.signs, sum.isPlain = x.signs|y.signs, false
	}
	return sum
}
