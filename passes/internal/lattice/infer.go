package lattice

import (
	"github.com/optbench/optbench/internal/reuse"
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/fold"
	"github.com/optbench/optbench/passes/internal/scratch"
	"github.com/optbench/optbench/passes/pass"
)

// Types holds the type of every value of a function. What is not a pointer has
// [Top]. Poison, and what is never computed, has [Bottom].
type Types struct {
	Classes

	f      *ir.Func
	edits  uint64
	solved int // the number of values at that time
	types  []Type
	state  []valueState
	work   scratch.Worklist[ir.Value]
	trail  scratch.Stack[reliance]
}

type valueState struct {
	typed  bool
	relied strength
}

// Infer returns the types of the function as it is now. They are computed again
// only after an edit, and stay as they are until the next call, so a pass may go
// on reading them while it edits.
//
// Every instruction starts at Bottom and rises until nothing changes, so a loop
// keeps the type that it was entered with unless its body adds to it.
func Infer(c *pass.Context) *Types {
	ts, f := pass.Shared[Types](c), c.Func
	if ts.f != f || ts.edits != f.Edits() {
		ts.f, ts.edits, ts.solved = f, f.Edits(), f.NumValues()
		ts.Reset(f.Module)
		ts.solve(c.Dominators().ReversePostorder())
	}
	return ts
}

func (ts *Types) solve(order []ir.Block) {
	f := ts.f
	ts.types, ts.state = reuse.Zeroed(ts.types, f.NumValues()), reuse.Zeroed(ts.state, f.NumValues())
	for _, b := range order {
		for v := range f.Insts(b) {
			if f.Type(v) == ir.Ptr {
				ts.types[v], ts.state[v].typed = ts.transfer(v), true
			}
		}
	}
	// Only what comes over a back edge is still to be seen.
	for _, b := range order {
		for phi := range f.Phis(b) {
			if f.Type(phi) == ir.Ptr {
				ts.raise(phi, ts.transfer(phi))
			}
		}
	}
	for v := ts.work.Pop(); v != 0; v = ts.work.Pop() {
		for u := range f.Uses(v) {
			switch user := f.User(u); {
			case !ts.state[user].typed:
			case f.Op(user) == ir.OpPhi: // one operand at a time, as it may have thousands
				ts.raise(user, ts.incoming(user, f.UseIndex(u)))
			default:
				ts.raise(user, ts.transfer(user))
			}
		}
	}
}

func (ts *Types) raise(v ir.Value, t Type) {
	if t = t.Join(ts.types[v]); t != ts.types[v] {
		ts.types[v] = t
		ts.work.Push(v)
	}
}

// Of returns the type of v. An instruction made since [Infer] has Top until [Types.Update].
func (ts *Types) Of(v ir.Value) Type {
	f := ts.f
	switch {
	case int(v) < len(ts.state) && ts.state[v].typed:
		return ts.types[v]
	case f.Type(v) != ir.Ptr:
		return Top
	case !f.Op(v).IsInst():
		return ts.set(v, ts.leaf(v))
	case int(v) < ts.solved:
		return Bottom
	}
	return Top
}

// Update derives the type of the instruction v from its operands as they are now, and returns it.
func (ts *Types) Update(v ir.Value) Type {
	if ts.f.Type(v) != ir.Ptr {
		return Top
	}
	return ts.set(v, ts.transfer(v))
}

func (ts *Types) set(v ir.Value, t Type) Type {
	ts.grow()
	ts.types[v], ts.state[v].typed = t, true
	return t
}

func (ts *Types) grow() {
	ts.types, ts.state = scratch.Extend(ts.types, ts.f.NumValues()), scratch.Extend(ts.state, ts.f.NumValues())
}

// leaf returns the type of a parameter or a constant.
func (ts *Types) leaf(v ir.Value) Type {
	switch f := ts.f; f.Op(v) {
	case ir.OpZero:
		return Null
	case ir.OpPoison:
		return Bottom
	case ir.OpParam:
		return nonNullIf(f.ParamAttrs(v).Has(ir.NonNull))
	case ir.OpGlobal, ir.OpConst:
		if o := f.ObjectOf(v); o.Global != 0 {
			return ts.Constant(o).Meet(nonNullIf(fold.IsNonNull(f, v)))
		}
	}
	return Top
}

func nonNullIf(known bool) Type {
	if known {
		return NonNull
	}
	return Top
}

// Tested returns what passes an rt.isa, rt.refine or rt.guard.type, as [Classes.Instances] does.
func (ts *Types) Tested(v ir.Value) (t Type, precise bool) {
	return ts.Instances(ts.f.ObjectOf(ts.f.Arg(v, 1)), ir.Mode(ts.f.Immediate(v)))
}

// ConstantOf returns the constant that v must be, or 0.
func (ts *Types) ConstantOf(v ir.Value) ir.Value {
	t := ts.Of(v)
	if t == Null {
		return ts.f.Zero(ir.Ptr)
	}
	if o, known := t.Object(ts.module); known {
		return fold.Offset(ts.f, o.Global, o.Offset)
	}
	return 0
}
