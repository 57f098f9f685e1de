package ssa

import (
	"math/bits"
	"slices"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
	"github.com/optbench/optbench/passes/internal/edit"
	"github.com/optbench/optbench/passes/internal/fold"
	"github.com/optbench/optbench/passes/internal/scratch"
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
		if args[j] != args[i] && !(p.proofs.canStandForEqual(args[j]) && p.proofs.equalOnEdge(e, args[i], args[j])) {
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
	if _, moves := f.Attrs().Find("presplitcoroutine"); moves {
		return false
	}
	return f.Op(f.Callee(call)) != ir.OpConst && f.Type(call) != ir.Token && !f.Has(call, ir.MustTail) &&
		!f.ResultPromises(call).Has(ir.NoAlias)
}

// A valueTable is an open-addressed set of instructions, keyed by what they compute.
type valueTable struct {
	f       *ir.Func
	entries []ir.Value
}

// reset makes room for every instruction of f.
func (t *valueTable) reset(f *ir.Func) {
	t.f, t.entries = f, scratch.Zeroed(t.entries, 2<<bits.Len(uint(f.NumInsts())))
}

// find returns the entry of an instruction equal to v, or the empty one where v belongs.
func (t *valueTable) find(v ir.Value) *ir.Value {
	key, mask := t.keyOf(v), uint64(len(t.entries)-1)
	for i := t.hash(v, key); ; i++ {
		entry := &t.entries[i&mask]
		if *entry == 0 || t.f.Op(*entry) == t.f.Op(v) && t.keyOf(*entry) == key && t.sameRest(*entry, v) {
			return entry
		}
	}
}

// A valueKey holds the first two operands in a canonical order, so that x+y is y+x and x<y is y>x.
type valueKey struct {
	shape ir.Shape
	x, y  ir.Value
	extra uint32 // a predicate, or the block of a phi
}

func (t *valueTable) keyOf(v ir.Value) valueKey {
	f := t.f
	op, args := f.Op(v), f.Args(v)
	key := valueKey{shape: f.Shape(v), x: args[0], y: args[min(1, len(args)-1)]}
	switch {
	case op == ir.OpPhi:
		key.extra = uint32(f.BlockOf(v))
	case op == ir.OpICmp, op == ir.OpFCmp:
		key.shape, key.extra = ir.Shape{}, uint32(f.Pred(v))
		if key.x > key.y {
			key.x, key.y, key.extra = key.y, key.x, uint32(f.Pred(v).Swapped())
		}
	case op.IsCommutative() && key.x > key.y:
		key.x, key.y = key.y, key.x
	}
	return key
}

func (t *valueTable) rest(v ir.Value) []ir.Value {
	args := t.f.Args(v)
	return args[min(2, len(args)):]
}

func (t *valueTable) sameRest(v, w ir.Value) bool { return slices.Equal(t.rest(v), t.rest(w)) }

// hash leaves out types and signatures, whose numbers depend on scheduling: a
// phi whose operand changed after it was entered is found only by luck, and
// that luck must be the same in every run.
func (t *valueTable) hash(v ir.Value, key valueKey) uint64 {
	const odd = 0x9E3779B97F4A7C15
	h := (uint64(key.x)<<32|uint64(key.y))*odd ^ uint64(key.extra)<<8 ^ uint64(t.f.Op(v))
	for _, arg := range t.rest(v) {
		h = bits.RotateLeft64(h, 23)*odd ^ uint64(arg)
	}
	return bits.RotateLeft64(h, 32) * odd >> 32
}
