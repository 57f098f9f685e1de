package speculation

import (
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/edit"
	"github.com/optbench/optbench/passes/internal/scratch"
	"github.com/optbench/optbench/passes/pass"
)

const (
	directCompare pass.Rewrite = iota
	directBool
	directResult
	directLoadedResult
)

// maxBetween is how many instructions may lie between a result and the use that it is to go straight to.
const maxBetween = 16

// FoldCmpBool skips the form that a result takes only to be converted or copied
// at once: the Bool of a comparison that is only tested, and the slot that a
// call fills only for a copy to read.
var FoldCmpBool = pass.Info{
	Name:    "fold-cmp-bool",
	Summary: "Test a comparison itself and not its boxed result, and write a result straight to where it is copied",
	Rewrites: []string{
		directCompare: "compare", directBool: "bool", directResult: "copied-result", directLoadedResult: "stored-result",
	},
	New: func() pass.Pass { return new(boolFolder) },
}

type boolFolder struct {
	*pass.Context
	results resultForwarder
	bools   closure
	placer  placer
	list    []ir.Value
	twin    []ir.Value // by Bool: the i1 that says whether it is True
	pending []ir.Value // the merges that have a twin
}

func (p *boolFolder) Run(c *pass.Context) {
	f, edits := c.Func, c.Func.Edits()
	if p.Context = c; f.MayHave(ir.OpDynamic) {
		p.foldCompares()
		if p.foldBools(); f.Edits() != edits {
			pass.Shared[edit.Sweeper](c).Sweep(f)
		}
	}
	p.results.run(c)
}

// foldCompares joins a comparison and the truth of its result. An override may
// give any object, whose truth may run code, so that must be next in any case.
func (p *boolFolder) foldCompares() {
	f := p.Func
	for b := range f.Blocks() {
		for v := range f.Insts(b) {
			o, truth := f.Operator(v), f.FirstUser(v)
			if !o.IsCompare() && o != ir.DynIn && o != ir.DynMatches || !f.HasOneUse(v) || f.Operator(truth) != ir.DynTruth || !p.isNext(v, truth) {
				continue
			}
			holds := f.Before(v).Dynamic(o, ir.I1, f.Arg(v, 0), f.Arg(v, 1))
			f.Replace(truth, asResultOf(f, truth, holds))
			f.Erase(v)
			p.Count(directCompare)
		}
	}
}

// isNext reports whether w follows v in its block, with nothing between that could tell when either runs.
func (p *boolFolder) isNext(v, w ir.Value) bool {
	f := p.Func
	for range maxBetween {
		if v = f.Next(v); v == w {
			return true
		}
		if !f.AlwaysContinues(v) || f.Memory(v) != ir.NoMemory && !f.Op(v).IsAllocation() {
			return false
		}
	}
	return false
}

// asResultOf returns the i1 c in the form that v has.
func asResultOf(f *ir.Func, v, c ir.Value) ir.Value {
	if f.Type(v) == ir.I1 {
		return c
	}
	return boxCondition(f.Before(v), c)
}

func boxCondition(b ir.Builder, c ir.Value) ir.Value {
	return b.Select(c, b.Func.Builtin(ir.TrueObject), b.Func.Builtin(ir.FalseObject))
}

// isBool reports whether the definition of v, which is no phi or select, shows it to be True or False.
func isBool(f *ir.Func, v ir.Value) bool {
	o, object := f.Operator(v), builtinOf(f, v)
	return ir.DynIs <= o && o <= ir.DynNot && f.Type(v) == ir.Ptr || object == ir.TrueObject || object == ir.FalseObject
}

// testOf returns the value that v tests, and whether v holds where that is False, or 0.
func testOf(f *ir.Func, v ir.Value) (tested ir.Value, negated bool) {
	if o := f.Operator(v); o == ir.DynTruth || o == ir.DynNot {
		return f.Arg(v, 0), o == ir.DynNot
	}
	if f.Op(v) == ir.OpICmp && f.Pred(v).IsEquality() {
		if object := builtinOf(f, f.Arg(v, 1)); object == ir.TrueObject || object == ir.FalseObject {
			return f.Arg(v, 0), (object == ir.TrueObject) != (f.Pred(v) == ir.EQ)
		}
	}
	return 0, false
}

// foldBools answers the tests of what is sure to be a Bool from an i1, through phis and selects.
func (p *boolFolder) foldBools() {
	f, blocks := p.Func, p.Dominators().ReversePostorder()
	p.list = collectMerges(f, blocks, p.list, ir.Ptr)
	p.bools.overInputs(f, p.list, edit.Choices, func(v ir.Value) bool { return isBool(f, v) })
	p.list = collect(f, blocks, p.list, func(v ir.Value) bool {
		tested, _ := testOf(f, v)
		return tested != 0 && (p.bools.has(tested) || isBool(f, tested))
	})
	p.twin, p.pending = p.twin[:0], p.pending[:0]
	for _, test := range p.list {
		if f.Op(test) == ir.OpErased { // it was tested in turn, and has its i1 form now
			continue
		}
		tested, negated := testOf(f, test)
		holds := p.truthOf(tested)
		if negated {
			holds = f.Before(test).Not(holds)
		}
		f.Replace(test, asResultOf(f, test, holds))
		p.Count(directBool)
	}
	for i := 0; i < len(p.pending); i++ {
		v := p.pending[i]
		for j := range edit.Choices(f, v) {
			holds := p.truthOf(edit.Choices(f, v)[j])
			setChoice(f, p.twin[v], j, holds)
		}
	}
	p.placer.reset(f)
	for _, v := range p.pending {
		p.placer.replace(f, v, func(b ir.Builder) ir.Value { return boxCondition(b, p.twin[v]) })
	}
}

// truthOf returns the i1 for the Bool v. That of a merge gets its choices later.
func (p *boolFolder) truthOf(v ir.Value) ir.Value {
	f := p.Func
	switch {
	case f.IsConst(v):
		return f.Bool(builtinOf(f, v) == ir.TrueObject)
	case boxedCondition(f, v) != 0:
		return boxedCondition(f, v)
	case isMerge(f, v):
		if p.twin = scratch.Extend(p.twin, int(v)+1); p.twin[v] == 0 {
			p.twin[v], p.pending = emptyMerge(f, v, ir.I1), append(p.pending, v)
		}
		return p.twin[v]
	}
	operands := [2]ir.Value{f.Arg(v, 0), f.Arg(v, 1)}
	holds := f.Before(v).Dynamic(f.Operator(v), ir.I1, operands[:len(f.CallArgs(v))]...)
	f.Replace(v, asResultOf(f, v, holds))
	return holds
}
