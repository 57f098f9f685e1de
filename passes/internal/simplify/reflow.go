package simplify

import (
	"slices"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/edit"
	"github.com/optbench/optbench/passes/internal/lattice"
	"github.com/optbench/optbench/passes/pass"
)

const (
	knownObject pass.Rewrite = iota
	failingGuard
	impossibleValue
)

// ReflowTypes infers every type anew, and writes down what the two ends of the
// lattice show: a value with one object to be is that constant, and after a
// value with none, nothing runs.
var ReflowTypes = pass.Info{
	Name:     "reflow-types",
	Summary:  "Infer types to a fixed point, name the values that can be only one object, and cut the code after those that can be none",
	Rewrites: []string{knownObject: "known-object", failingGuard: "failing-guard", impossibleValue: "impossible-value"},
	New:      func() pass.Pass { return pass.Func(reflow) },
}

func reflow(c *pass.Context) {
	f := c.Func
	if !f.MayHave() {
		return
	}
	types, ends := lattice.Infer(c), []ir.Value(nil)
	for _, b := range c.Dominators().ReversePostorder() {
		for v := range f.Insts(b) {
			if isImpossible(f, types, v) {
				if !f.Op(v).IsGuard() { // to deoptimise is right whatever the types are
					types.Rely(f.Arg(v, 0))
				}
				ends = append(ends, v)
				break
			}
			if f.Type(v) == ir.Ptr && nameObject(f, types, v) {
				c.Count(knownObject)
			}
		}
	}
	for _, v := range ends {
		c.Count(endAt(f, v))
	}
	if len(ends) > 0 {
		pass.Shared[edit.Sweeper](c).RemoveUnreachable(f)
	}
}

// isImpossible reports whether v cannot give a result. The bottom type alone
// does not show that, since poison has it too, and may be passed around.
func isImpossible(f *ir.Func, types *lattice.Types, v ir.Value) bool {
	op := f.Op(v)
	if op == ir.OpGuard && f.IsInt(f.Arg(v, 1), 0) {
		return true
	}
	narrows := op == ir.OpGuard || op == ir.OpGuardType || op == ir.OpGuardShape || op == ir.OpRefine
	return narrows && types.Of(v) == lattice.Bottom && types.Of(f.Arg(v, 0)) != lattice.Bottom
}

// nameObject gives the users of v the constant that it must be. That makes
// them rely on its guards, so it is not done for frame states alone.
func nameObject(f *ir.Func, types *lattice.Types, v ir.Value) bool {
	constant := types.ConstantOf(v)
	if constant == 0 {
		return false
	}
	isMarker := func(u ir.Use) bool { return f.Op(f.User(u)) == ir.OpUse }
	uses := slices.DeleteFunc(slices.Collect(f.Uses(v)), isMarker)
	if !slices.ContainsFunc(uses, func(u ir.Use) bool { return !f.InFrameState(u) }) {
		return false
	}
	types.Rely(v)
	for _, u := range uses {
		f.SetUse(u, constant)
	}
	if f.IsDead(v) {
		f.Erase(v)
	}
	return true
}

// endAt ends the block of v in its place.
func endAt(f *ir.Func, v ir.Value) pass.Rewrite {
	b, why := f.BlockOf(v), impossibleValue
	if f.Op(v).IsGuard() {
		f.Before(v).Guard(ir.OpDeopt, ir.Void, nil, f.FrameState(v))
		why = failingGuard
	}
	f.MakeUnreachable(b)
	for f.Next(v) != f.Last(b) {
		f.Erase(f.Prev(f.Last(b)))
	}
	f.Erase(v)
	return why
}
