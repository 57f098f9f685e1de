package combine

import (
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/fold"
	"github.com/optbench/optbench/passes/pass"
)

// A Rule is one named rewrite of a pass P that embeds a [Worklist].
//
// Apply sees reachable instructions only. It returns 0 if it changed nothing,
// the value that replaces the instruction, or the instruction itself if it
// changed or erased that. It must leave the edges as they are: to decide a
// branch, make its condition a constant.
type Rule[P pass.Pass] struct {
	Name  string
	Ops   []ir.Op
	Apply func(P, ir.Value) ir.Value
}

// Names returns the [pass.Info.Rewrites] of a pass with these rules.
func Names[P pass.Pass](rules []Rule[P]) []string {
	names := make([]string, len(rules))
	for i, r := range rules {
		names[i] = r.Name
	}
	return names
}

// Bind makes w, which p embeds, try these rules in order, and returns p.
func Bind[P pass.Pass](w *Worklist, p P, rules []Rule[P]) pass.Pass {
	var byOp [len(w.hasRule)][]pass.Rewrite
	for i, r := range rules {
		for _, op := range r.Ops {
			byOp[op], w.hasRule[op] = append(byOp[op], pass.Rewrite(i)), true
		}
	}
	w.visitor = func(v ir.Value) {
		if !w.survives(v) {
			return
		}
		var operands [2]ir.Value
		copy(operands[:], w.f.Args(v))
		firstNew := ir.Value(w.f.NumValues())
		for _, i := range byOp[w.f.Op(v)] {
			if result := rules[i].Apply(p, v); result != 0 {
				w.Count(i)
				w.commit(v, operands[0], operands[1], result, firstNew)
				return
			}
		}
	}
	return p
}

// Run visits each instruction that has a rule, definitions before uses, and
// then what the rewrites touch. What they leave dead or constant goes too.
func (w *Worklist) Run(c *pass.Context) {
	w.start(c)
	w.editsAtStart = w.f.Edits()
	for _, b := range w.dom.ReversePostorder() {
		for v := range w.f.Insts(b) {
			if w.hasRule[w.f.Op(v)] && !w.f.IsDead(v) {
				w.visitor(v)
				w.drain()
			}
		}
	}
	w.finish()
}

// survives erases v if it is dead or constant, and reports whether it is left for the rules.
func (w *Worklist) survives(v ir.Value) bool {
	f := w.f
	switch {
	case f.Op(v) == ir.OpErased || w.fuel <= 0 || !w.dom.Reachable(f.BlockOf(v)):
		return false
	case f.IsDead(v):
		w.erase(v)
		return false
	case f.NumArgs(v) > 0 && f.IsConst(f.Arg(v, 0)) && f.Edits() != w.editsAtStart:
		if folded := fold.Inst(f, v, f.Args(v)); folded != 0 {
			w.replace(v, folded)
			return false
		}
	}
	return true
}

// Replace puts with in place of v, which need not be the instruction being visited.
func (w *Worklist) Replace(v, with ir.Value) { w.replace(v, with) }

// Erase removes the unused v, and returns it, as a rule that erases its instruction does.
func (w *Worklist) Erase(v ir.Value) ir.Value {
	w.erase(v)
	return v
}

// Revisit queues v.
func (w *Worklist) Revisit(v ir.Value) { w.revisit(v) }

// Afford pays for n steps of a search, and reports whether the run had any left.
// What a run may spend is proportional to the size of the function.
func (w *Worklist) Afford(n int) bool { return w.afford(n) }
