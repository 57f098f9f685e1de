package order

import (
	"slices"

	"github.com/optbench/optbench/internal/reuse"
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
	"github.com/optbench/optbench/passes/edit"
	"github.com/optbench/optbench/passes/fold"
	"github.com/optbench/optbench/passes/pass"
)

const (
	subtractedConstant pass.Rewrite = iota
	constantsMeet
	termsCancel
	commonPart
)

// Reassociate flattens a tree of one associative integer operation into a list
// of terms. There it folds the constants, cancels terms, and replaces two terms
// by an instruction that combines them already. Regrouping loses the promises
// of nsw and nuw, so the tree is rebuilt only if that makes it smaller.
var Reassociate = pass.Info{
	Name:    "reassociate",
	Summary: "Regroup associative chains so that constants meet and common parts show",
	Rewrites: []string{
		subtractedConstant: "subtract-constant", constantsMeet: "constants-meet", termsCancel: "cancel", commonPart: "common-part",
	},
	New: func() pass.Pass { return new(regrouper) },
}

const (
	maxTerms       = 16 // a larger tree is taken in pieces
	maxCommonUsers = 16 // the users of a term that are searched for a common part
)

type regrouper struct {
	*pass.Context
	op    ir.Op // of the tree at hand; OpAdd stands for subtraction too
	terms []term
	nodes []ir.Value // the instructions of the tree
	fired []pass.Rewrite
	info  []valueInfo
}

type valueInfo struct {
	position int32 // in its block, from 1; 0 if it is new
	inner    bool  // part of a tree that has been seen
}

type term struct {
	value   ir.Value
	negated bool
}

func (p *regrouper) Run(c *pass.Context) {
	f := c.Func
	p.Context, p.info = c, reuse.Zeroed(p.info, f.NumValues())
	for _, b := range pass.Shared[edit.Walk](c).ReversePostorder(f) {
		var position int32
		for v := range f.Insts(b) {
			position++
			p.info[v].position = position
			if f.Op(v) == ir.OpSub && f.Op(f.Arg(v, 1)) == ir.OpInt {
				p.addNegation(v)
			}
		}
		for v := range f.InstsBackward(b) {
			if p.op = family(f, v); p.op != 0 && int(v) < len(p.info) && !p.info[v].inner {
				p.regroup(v)
			}
		}
	}
}

// addNegation turns x - c into x + -c. Nsw survives unless c is its own negation.
func (p *regrouper) addNegation(v ir.Value) {
	f := p.Func
	c, flags := f.Arg(v, 1), f.Flags(v)&ir.NSW
	negation := f.Int(f.Type(v), -int64(f.Bits(c)))
	f.SetOp(v, ir.OpAdd)
	if f.SetArg(v, 1, negation); negation != c {
		f.SetFlags(v, flags)
	}
	p.Count(subtractedConstant)
}

// family returns the associative operation that v belongs to, or 0.
func family(f *ir.Func, v ir.Value) ir.Op {
	switch op := f.Op(v); {
	case !op.IsIntBinary() || !analysis.HasBits(f.Type(v)):
	case op == ir.OpSub:
		return ir.OpAdd
	case op.IsCommutative():
		return op
	}
	return 0
}

func (p *regrouper) regroup(root ir.Value) {
	f := p.Func
	if p.flatten(root); len(p.nodes) == 1 {
		return
	}
	p.fired = p.fired[:0]
	constant := p.foldConstants(f.Type(root))
	p.cancel()
	common := p.reuseCommonPart(root)
	if p.size(constant) >= len(p.nodes) {
		return
	}
	for _, rewrite := range p.fired {
		p.Count(rewrite)
	}
	if common != 0 {
		f.SetFlags(common, 0) // it may overflow where the tree did not
	}
	f.ReplaceUses(root, p.build(f.Before(root), constant))
	for _, v := range p.nodes {
		f.Erase(v)
	}
}

// flatten opens up the operands of root that are of its family and have no other use.
func (p *regrouper) flatten(root ir.Value) {
	f := p.Func
	p.terms, p.nodes = append(p.terms[:0], term{value: root}), p.nodes[:0]
	for i := 0; i < len(p.terms) && len(p.terms) < maxTerms; {
		t := p.terms[i]
		v := t.value
		if v != root && (family(f, v) != p.op || !f.HasOneUse(v) || f.BlockOf(v) != f.BlockOf(root) || int(v) >= len(p.info)) {
			i++
			continue
		}
		p.info[v].inner, p.nodes = true, append(p.nodes, v)
		p.terms = slices.Replace(p.terms, i, i+1, term{f.Arg(v, 0), t.negated}, term{f.Arg(v, 1), t.negated != (f.Op(v) == ir.OpSub)})
	}
}

func (p *regrouper) identity(t ir.Type) ir.Value {
	switch p.op {
	case ir.OpMul:
		return p.Func.Int(t, 1)
	case ir.OpAnd:
		return p.Func.Int(t, -1)
	}
	return p.Func.Zero(t)
}

func (p *regrouper) opFor(t term) ir.Op {
	if t.negated {
		return ir.OpSub
	}
	return p.op
}

// foldConstants takes the constants out of the terms, and returns what they come to.
func (p *regrouper) foldConstants(t ir.Type) ir.Value {
	f, constant, before := p.Func, p.identity(t), len(p.terms)
	p.terms = slices.DeleteFunc(p.terms, func(x term) bool {
		if f.Op(x.value) == ir.OpInt {
			constant = fold.Binary(f, p.opFor(x), 0, constant, x.value)
		}
		return f.Op(x.value) == ir.OpInt
	})
	if taken := before - len(p.terms); taken > 1 || taken == 1 && constant == p.identity(t) {
		p.fired = append(p.fired, constantsMeet)
	}
	return constant
}

// cancel drops x - x and x ^ x, and one half of x & x and x | x.
func (p *regrouper) cancel() {
	for i := 0; i < len(p.terms) && p.op != ir.OpMul; i++ {
		partner := term{p.terms[i].value, p.op == ir.OpAdd && !p.terms[i].negated}
		j := slices.Index(p.terms[i+1:], partner)
		if j < 0 {
			continue
		}
		if p.op == ir.OpAdd || p.op == ir.OpXor {
			p.terms = slices.Delete(p.terms, i+1+j, i+2+j)
		}
		p.terms, p.fired = slices.Delete(p.terms, i, i+1), append(p.fired, termsCancel)
		i--
	}
}

// reuseCommonPart replaces two terms by an earlier instruction that combines
// them, and returns that, or 0.
func (p *regrouper) reuseCommonPart(root ir.Value) ir.Value {
	f := p.Func
	for i, x := range p.terms {
		searched := 0
		for u := range f.Uses(x.value) {
			if searched++; searched > maxCommonUsers {
				break
			}
			part := f.User(u)
			if f.UseIndex(u) != 0 || family(f, part) != p.op || slices.Contains(p.nodes, part) {
				continue
			}
			j := slices.Index(p.terms, term{f.Arg(part, 1), x.negated != (f.Op(part) == ir.OpSub)})
			if j >= 0 && j != i && p.precedes(part, root) {
				p.terms[i].value, p.fired = part, append(p.fired, commonPart)
				p.terms = slices.Delete(p.terms, j, j+1)
				return part
			}
		}
	}
	return 0
}

func (p *regrouper) precedes(v, root ir.Value) bool {
	f := p.Func
	if f.BlockOf(v) != f.BlockOf(root) {
		return p.Dominators().Dominates(f.BlockOf(v), f.BlockOf(root))
	}
	return int(v) < len(p.info) && p.info[v].position < p.info[root].position
}

// size returns the number of instructions that build makes.
func (p *regrouper) size(constant ir.Value) int {
	if p.firstPositive() >= 0 && constant == p.identity(p.Func.Type(constant)) {
		return len(p.terms) - 1
	}
	return len(p.terms)
}

func (p *regrouper) firstPositive() int {
	return slices.IndexFunc(p.terms, func(t term) bool { return !t.negated })
}

// build combines the terms in order, and the constant last, where the next tree can meet it.
func (p *regrouper) build(b ir.Builder, constant ir.Value) ir.Value {
	first, result := p.firstPositive(), constant
	if first >= 0 {
		result = p.terms[first].value
	}
	for i, t := range p.terms {
		if i != first {
			result = b.Binary(p.opFor(t), result, t.value)
		}
	}
	if first >= 0 && constant != p.identity(p.Func.Type(constant)) {
		result = b.Binary(p.op, result, constant)
	}
	return result
}
