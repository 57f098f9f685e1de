package switches

import (
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
	"github.com/optbench/optbench/passes/edit"
	"github.com/optbench/optbench/passes/pass"
)

const (
	constantSwitch pass.Rewrite = iota
	defaultCase
	impossibleCase
	unwrapOffset
	unwrapCast
	switchOnSelect
	singleCase
	compareChain
	compareTree
)

// Simplify brings switches into a canonical form, and makes them out of comparisons.
var Simplify = pass.Info{
	Name:    "switch-simplify",
	Summary: "Drop needless cases, switch on the plain value, and merge chains of comparisons into a switch",
	Rewrites: []string{
		constantSwitch: "constant-switch", defaultCase: "case-to-default", impossibleCase: "impossible-case",
		unwrapOffset: "unwrap-offset", unwrapCast: "unwrap-cast", switchOnSelect: "switch-on-select",
		singleCase: "single-case", compareChain: "compare-chain", compareTree: "compare-tree",
	},
	New: func() pass.Pass { return new(simplifier) },
}

// maxUnwrap bounds the additions and casts that are taken off one switch.
const maxUnwrap = 4

type simplifier struct {
	*pass.Context
	sweeper *edit.Sweeper
	bits    analysis.KnownBits
	chains
}

func (p *simplifier) Run(c *pass.Context) {
	f := c.Func
	p.Context, p.sweeper, p.caseOf = c, pass.Shared[edit.Sweeper](c), p.caseOf[:0]
	p.bits.Reset(f)
	edits := f.FlowEdits()
	for _, b := range pass.Shared[edit.Walk](c).ReversePostorder(f) {
		if !f.HasBlock(b) {
			continue
		}
		if p.mergeTests(b); f.Op(f.Last(b)) == ir.OpSwitch {
			p.simplify(b)
		}
	}
	if f.FlowEdits() != edits {
		p.sweeper.RemoveUnreachable(f)
	}
}

func (p *simplifier) simplify(b ir.Block) {
	f := p.Func
	term := f.Last(b)
	subject := f.Arg(term, 0)
	defer p.sweeper.EraseIfDead(f, subject)
	if taken := edit.TakenSucc(f, b, subject); taken >= 0 {
		f.KeepOnlySucc(b, taken)
		p.Count(constantSwitch)
		return
	}
	p.dropCases(b, defaultCase, func(i int) bool { return f.Succ(b, i) == f.Succ(b, 0) })
	if isNarrow(f, b) {
		for range maxUnwrap {
			if p.dropImpossibleCases(b); !p.unwrap(b) {
				break
			}
		}
	}
	switch x := f.Arg(term, 0); {
	case len(f.Succs(b)) == 1:
		f.KeepOnlySucc(b, 0)
		p.Count(constantSwitch)
	case f.Op(x) == ir.OpSelect && f.Op(f.Arg(x, 1)) == ir.OpInt && f.Op(f.Arg(x, 2)) == ir.OpInt:
		branchOn(f, b, f.Arg(x, 0), edit.TakenSucc(f, b, f.Arg(x, 1)), edit.TakenSucc(f, b, f.Arg(x, 2)))
		p.Count(switchOnSelect)
	case len(f.Succs(b)) == 2:
		branchOn(f, b, f.Before(term).Cmp(ir.EQ, x, f.Arg(term, 1)), 1, 0)
		p.Count(singleCase)
	case len(f.Succs(b)) == 3 && isUnreachable(f, f.Succ(b, 0)) && f.Type(x) == ir.I1:
		branchOn(f, b, x, edit.TakenSucc(f, b, f.Bool(true)), edit.TakenSucc(f, b, f.Bool(false)))
		p.Count(singleCase)
	}
}

// branchOn replaces the switch that ends b by a branch between two of its successors.
func branchOn(f *ir.Func, b ir.Block, condition ir.Value, ifTrue, ifFalse int) {
	if ifTrue == ifFalse {
		f.KeepOnlySucc(b, ifTrue)
		return
	}
	f.ReplaceTerminator(b, ir.OpCondBr, condition)
	if f.SwapSuccs(b, 0, ifTrue); ifFalse == 0 {
		ifFalse = ifTrue
	}
	f.SwapSuccs(b, 1, ifFalse)
	for i := len(f.Succs(b)) - 1; i > 1; i-- {
		f.RemoveEdge(b, i)
	}
}

func (p *simplifier) dropCases(b ir.Block, why pass.Rewrite, drop func(succ int) bool) {
	for i := len(p.Func.Succs(b)) - 1; i > 0; i-- {
		if drop(i) {
			p.Func.RemoveEdge(b, i)
			p.Count(why)
		}
	}
}

func (p *simplifier) dropImpossibleCases(b ir.Block) {
	f, term := p.Func, p.Func.Last(b)
	x := f.Arg(term, 0)
	known := p.bits.Of(x)
	p.dropCases(b, impossibleCase, func(i int) bool {
		n := f.Bits(f.Arg(term, i))
		return n&known.Zero != 0 || ^n&known.One != 0 || !known.Range().Has(n) || !canExtendTo(f, x, f.Arg(term, i))
	})
}

// canExtendTo reports false if x is an extension that cannot give the constant c.
func canExtendTo(f *ir.Func, x, c ir.Value) bool {
	switch n, _ := f.IntValue(c); f.Op(x) {
	case ir.OpZExt:
		return ir.Truncate(f.Bits(c), f.Type(f.Arg(x, 0)).Bits()) == f.Bits(c)
	case ir.OpSExt:
		return ir.SignExtend(uint64(n), f.Type(f.Arg(x, 0)).Bits()) == n
	}
	return true
}

// unwrap makes a switch on x + c, or on an extension of x, one on x. It must have no impossible case.
func (p *simplifier) unwrap(b ir.Block) bool {
	f, term := p.Func, p.Func.Last(b)
	x := f.Arg(term, 0)
	var added uint64
	switch op := f.Op(x); {
	case op == ir.OpZExt, op == ir.OpSExt:
		p.Count(unwrapCast)
	case op == ir.OpAdd && f.Op(f.Arg(x, 1)) == ir.OpInt:
		added = f.Bits(f.Arg(x, 1))
		p.Count(unwrapOffset)
	case op == ir.OpSub && f.Op(f.Arg(x, 1)) == ir.OpInt:
		added = -f.Bits(f.Arg(x, 1))
		p.Count(unwrapOffset)
	default:
		return false
	}
	plain := f.Arg(x, 0)
	f.SetArg(term, 0, plain)
	for i := 1; i < f.NumArgs(term); i++ {
		f.SetArg(term, i, f.Int(f.Type(plain), int64(f.Bits(f.Arg(term, i))-added)))
	}
	return true
}
