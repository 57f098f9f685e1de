package speculation

import (
	"slices"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/bytecode"
	"github.com/optbench/optbench/passes/edit"
	"github.com/optbench/optbench/passes/internal/scratch"
	"github.com/optbench/optbench/passes/pass"
)

const (
	deadRegister pass.Rewrite = iota
	deadAfterCall
	recordedConstant
	recordedCopy
	recordedUnboxed
	emptyRegion
	hoistedDeopt
)

// TrimDeopt makes frame states small. Whatever a state names has to be computed
// and kept until its guard, and looks to every other pass like a use that sees
// all. The bytecode tells which registers the resumed code can read at all.
var TrimDeopt = pass.Info{
	Name:    "trim-deopt",
	Summary: "Keep in each frame state only what the resumed code reads",
	Rewrites: []string{
		deadRegister: "dead-register", deadAfterCall: "dead-after-call", recordedConstant: "constant", recordedCopy: "copy",
		recordedUnboxed: "unboxed", emptyRegion: "inline-markers", hoistedDeopt: "hoist-deopt",
	},
	New: func() pass.Pass { return new(trimmer) },
}

type trimmer struct {
	*pass.Context
	codes     codes
	regions   regions
	holder    []int32 // by value: one more than the first register of this frame that holds it
	state     []ir.Value
	registers []ir.Value
}

func (p *trimmer) Run(c *pass.Context) {
	f, edits := c.Func, c.Func.Edits()
	p.Context = c
	if mayHaveGuards(f) {
		p.codes.reset(f)
		for b := range f.Blocks() {
			p.hoistDeopt(b)
			for v := range f.Insts(b) {
				if f.Op(v).IsGuard() {
					p.trim(v)
				}
			}
		}
	}
	if f.MayHave(ir.OpInlineEnter) {
		c.Add(emptyRegion, p.regions.dropEmpty(f, c.Dominators()))
	}
	if f.Edits() != edits {
		pass.Shared[edit.Sweeper](c).Sweep(f)
	}
}

// hoistDeopt gives up at the first guard of a block that is bound to give up anyway.
// The bytecode then does all that lay between.
func (p *trimmer) hoistDeopt(b ir.Block) {
	f := p.Func
	var first, deopt ir.Value
	for v := f.First(b); v != 0 && deopt == 0; v = f.Next(v) {
		if first == 0 && f.Op(v).IsGuard() {
			first = v
		}
		if f.Op(v) == ir.OpDeopt {
			deopt = v
		}
	}
	if deopt == 0 || deopt == first {
		return
	}
	p.state = append(p.state[:0], f.FrameState(first)...)
	f.SetFrameState(deopt, p.state)
	f.SetLocation(deopt, f.Location(first))
	f.InsertBefore(deopt, first)
	f.MakeUnreachable(b)
	for f.Next(deopt) != f.Last(b) {
		f.Erase(f.Prev(f.Last(b)))
	}
	p.Count(hoistedDeopt)
}

func (p *trimmer) trim(guard ir.Value) {
	f := p.Func
	p.state = p.state[:0]
	for frame := range f.Frames(guard) {
		p.registers = p.registers[:0]
		if code, inner := p.codes.of(frame), isInnermost(f, guard, frame); code != nil && (inner || code.Instructions[frame.Position].Kind == bytecode.Apply) {
			p.keepLive(guard, frame, code, inner)
			p.recordCopies(guard, frame)
		} else {
			p.registers = append(p.registers, f.Args(guard)[frame.First:][:frame.Count]...)
		}
		p.state = f.AppendFrame(p.state, frame.Code, frame.Position, p.registers...)
	}
	if !slices.Equal(p.state, f.FrameState(guard)) {
		f.SetFrameState(guard, p.state)
	}
}

// keepLive lists the registers of a frame up to the last that is read, with no copies among them.
func (p *trimmer) keepLive(guard ir.Value, frame ir.Frame, code *code, innermost bool) {
	f, end := p.Func, 0
	for i := range frame.Count {
		v := registerOf(f, guard, frame, i)
		switch {
		case f.Op(v) == ir.OpPoison:
		case innermost && !code.reads(frame.Position, i):
			v = f.Poison(ir.Ptr)
			p.Count(deadRegister)
		case !innermost && !code.readsAfter(frame.Position, i):
			v = f.Poison(ir.Ptr)
			p.Count(deadAfterCall)
		default:
			v, end = p.cheapest(v), i+1
		}
		p.registers = append(p.registers, v)
	}
	p.registers = p.registers[:end]
}

func (p *trimmer) cheapest(v ir.Value) ir.Value {
	raw := unboxedRegister(p.Func, v)
	switch {
	case raw == v:
	case p.Func.IsConst(raw):
		p.Count(recordedConstant)
	default:
		p.Count(recordedUnboxed)
	}
	return raw
}

// unboxedRegister returns the barest value from which deoptimising makes v again.
func unboxedRegister(f *ir.Func, v ir.Value) ir.Value {
	switch box := origin(f, v); {
	case isBox(f, box):
		class, t := builtinOf(f, f.Arg(box, 0)), f.Type(f.Arg(box, 1))
		if class == ir.IntClass && t == ir.I64 || class == ir.FloatClass && t == ir.Double {
			v = f.Arg(box, 1)
		}
	case boxedCondition(f, box) != 0:
		return boxedCondition(f, box)
	}
	if n := int32In(f, v); n != 0 && !f.IsConst(v) {
		return n
	}
	return v
}

// boxedCondition returns c if v is True where c holds and False elsewhere, or 0.
func boxedCondition(f *ir.Func, v ir.Value) ir.Value {
	if f.Op(v) == ir.OpSelect && builtinOf(f, f.Arg(v, 1)) == ir.TrueObject && builtinOf(f, f.Arg(v, 2)) == ir.FalseObject {
		return f.Arg(v, 0)
	}
	return 0
}

// recordCopies lets each register that holds what an earlier one does say so.
func (p *trimmer) recordCopies(guard ir.Value, frame ir.Frame) {
	f := p.Func
	p.holder = scratch.Extend(p.holder, f.NumValues())
	for i, v := range p.registers {
		if f.IsConst(v) {
			continue
		}
		holder := &p.holder[origin(f, v)]
		if *holder == 0 {
			*holder = int32(i + 1)
			continue
		}
		if p.registers[i] = f.Int(ir.I16, int64(*holder-1)); p.registers[i] != f.Arg(guard, frame.First+i) {
			p.Count(recordedCopy)
		}
	}
	for _, v := range p.registers {
		if !f.IsConst(v) {
			p.holder[origin(f, v)] = 0
		}
	}
}
