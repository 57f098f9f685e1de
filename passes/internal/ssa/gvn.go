package ssa

import (
	"slices"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
	"github.com/optbench/optbench/passes/edit"
	"github.com/optbench/optbench/passes/fold"
	"github.com/optbench/optbench/passes/pass"
)

const (
	redundantValue pass.Rewrite = iota
	redundantPhi
	redundantCall
	foldedValue
	provedOperand
	provedCompare
	provedPhiInput
)

// GVN is dominator-based value numbering. It walks the dominator tree in
// preorder with one hash table of instructions. Since a replaced instruction
// is gone at once, a value's number is the value itself. And since the walk
// never returns to a subtree, an entry that does not dominate where the walk
// is can be overwritten: nothing has to be undone on the way up.
var GVN = pass.Info{
	Name:    "gvn",
	Summary: "Reuse an equal value that dominates, and use what dominating branches proved",
	Rewrites: []string{
		redundantValue: "redundant", redundantPhi: "redundant-phi", redundantCall: "redundant-call",
		foldedValue: "constant", provedOperand: "proved-operand", provedCompare: "proved-compare",
		provedPhiInput: "proved-phi-input",
	},
	New: func() pass.Pass { return new(gvn) },
}

type gvn struct {
	*pass.Context
	dom    *analysis.Dominators
	table  valueTable
	proofs proofs
}

func (p *gvn) Run(c *pass.Context) {
	f := c.Func
	p.Context, p.dom = c, c.Dominators()
	p.table.reset(f)
	p.proofs.reset(f, p.dom)
	for _, b := range p.dom.TreeOrder() {
		p.proofs.enter(b)
		for v := range f.Insts(b) {
			if f.Op(v) == ir.OpPhi {
				p.visitPhi(v)
			} else {
				p.visit(v)
			}
		}
	}
}

func (p *gvn) visit(v ir.Value) {
	f := p.Func
	for i, arg := range f.Args(v) {
		if c := p.proofs.constant(arg); c != 0 && !f.IsLifetime(v) {
			f.SetArg(v, i, c)
			p.Count(provedOperand)
		}
	}
	switch op := f.Op(v); {
	case op == ir.OpLoad, op == ir.OpStore:
		p.proofs.accessed(v)
	case f.Intrinsic(v) == ir.Assume:
		p.proofs.learn(f.Arg(v, 0), true, 0)
	case op.IsPure():
		if c := fold.Inst(f, v, f.Args(v)); c != 0 {
			p.replace(v, c, foldedValue)
		} else if holds, known := p.proofs.decide(v); known {
			p.replace(v, f.Bool(holds), provedCompare)
		} else {
			p.number(v, redundantValue)
		}
	case op >= ir.OpCall && isRepeatable(f, v):
		p.number(v, redundantCall)
	}
}

func (p *gvn) visitPhi(phi ir.Value) {
	if only := edit.OnlyInput(p.Func, phi); only != 0 {
		p.replace(phi, only, redundantPhi)
	} else if same := p.provedInput(phi); same != 0 {
		p.replace(phi, same, provedPhiInput)
	} else {
		p.number(phi, redundantPhi)
	}
}

// provedInput returns x for a phi of x and of constants that x equals on their edges.
func (p *gvn) provedInput(phi ir.Value) ir.Value {
	f, b := p.Func, p.Func.BlockOf(phi)
	args := f.Args(phi)
	i := slices.IndexFunc(args, func(arg ir.Value) bool { return !p.proofs.canStandForEqual(arg) })
	if i < 0 || !p.dom.AvailableAtStart(args[i], b) {
		return 0
	}
	for j, e := range f.Preds(b) {
		if args[j] != args[i] && !p.proofs.equalOnEdge(e, args[i], args[j]) {
			return 0
		}
	}
	return args[i]
}

// number replaces v by an equal instruction that dominates it, or enters v in the table.
func (p *gvn) number(v ir.Value, why pass.Rewrite) {
	f, entry := p.Func, p.table.find(v)
	if *entry == 0 || !p.dom.Dominates(f.BlockOf(*entry), f.BlockOf(v)) {
		*entry = v
		return
	}
	f.Intersect(*entry, v)
	p.replace(v, *entry, why)
}

func (p *gvn) replace(v, with ir.Value, why pass.Rewrite) {
	p.Func.Replace(v, with)
	p.Count(why)
}

// isRepeatable reports whether a call that returned would return the same
// again, and do nothing else. That holds of a check that passed, too.
func isRepeatable(f *ir.Func, call ir.Value) bool {
	promises := f.CallPromises(call)
	if promises.Memory != ir.NoMemory || promises.Facts&(ir.Convergent|ir.NoMerge|ir.ReturnsTwice) != 0 {
		return false
	}
	// A coroutine may move to another thread between two calls.
	if f.Attrs().Lists("presplitcoroutine") {
		return false
	}
	return f.Op(f.Callee(call)) != ir.OpConst && f.Type(call) != ir.Token && !f.Has(call, ir.MustTail) &&
		!f.ResultPromises(call).Has(ir.NoAlias)
}
