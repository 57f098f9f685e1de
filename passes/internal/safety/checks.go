// Package safety removes the checks of a safe language where they cannot fail.
package safety

import (
	"github.com/optbench/optbench/internal/reuse"
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
	"github.com/optbench/optbench/passes/internal/combine"
	"github.com/optbench/optbench/passes/internal/prove"
	"github.com/optbench/optbench/passes/pass"
)

// Checks asks package prove about each check, before it changes anything: a
// check that goes may take with it the values that other proofs speak of. What
// it proved stays true, since it could not have failed.
var Checks = pass.Info{
	Name:     "checks",
	Summary:  "Remove nil, bounds, overflow and other checks that repeat or cannot fail",
	Options:  []pass.Option{optionAll: {Name: "all", Summary: "Remove every check, and mark the function as unchecked", Max: 1}},
	Rewrites: combine.Names(rules),
	New: func() pass.Pass {
		p := new(checks)
		return combine.Bind(&p.Worklist, p, rules)
	},
}

const optionAll = 0

var (
	anyCheck = []ir.Op{ir.OpCheck, ir.OpCheckNil, ir.OpCheckBounds}
	general  = []ir.Op{ir.OpCheck}
)

var rules = []combine.Rule[*checks]{
	{Name: "nil", Ops: anyCheck, Apply: dropping(ir.FailNil)},
	{Name: "bounds", Ops: anyCheck, Apply: dropping(ir.FailBounds)},
	{Name: "range", Ops: general, Apply: dropping(ir.FailRange)},
	{Name: "divide", Ops: general, Apply: dropping(ir.FailDivide)},
	{Name: "shift", Ops: general, Apply: dropping(ir.FailShift)},
	{Name: "cast", Ops: general, Apply: dropping(ir.FailCast)},
	{Name: "overflow", Ops: general, Apply: dropping(ir.FailOverflow)},
	{Name: "other", Ops: general, Apply: (*checks).drop},
	{Name: "widen", Ops: []ir.Op{ir.OpCheckBounds}, Apply: (*checks).widen},
	{Name: "comparison", Ops: []ir.Op{ir.OpICmp}, Apply: (*checks).comparison},
	{Name: "unchecked", Ops: anyCheck, Apply: (*checks).uncheck},
}

// A verdict is what has been proved of a check or a comparison.
type verdict uint8

const (
	unknown verdict = iota
	alwaysTrue
	alwaysFalse
	indexNotNegative // of a bounds check that may fail
)

type checks struct {
	combine.Worklist
	verdicts []verdict // by value
	marked   bool      // the function has rt.unchecked
}

func (p *checks) Run(c *pass.Context) {
	f := c.Func
	if !f.MayHave(anyCheck...) {
		return
	}
	prover := pass.Shared[prove.Prover](c)
	prover.Build(f, c.Dominators())
	if f.MayHave(ir.OpCheck, ir.OpCheckBounds) {
		prover.BoundCounters()
	}
	p.verdicts, p.marked = reuse.Zeroed(p.verdicts, f.NumValues()), false
	for _, b := range c.Dominators().ReversePostorder() {
		for v := range f.Insts(b) {
			p.verdicts[v] = judge(f, prover, v)
			p.marked = p.marked || f.Op(v) == ir.OpUnchecked
		}
	}
	p.Worklist.Run(c)
}

func judge(f *ir.Func, prover *prove.Prover, v ir.Value) verdict {
	switch op, args := f.Op(v), f.Args(v); {
	case op == ir.OpCheckNil && prover.NotNull(args[0], v),
		op == ir.OpCheck && prover.Holds(args[0], true, v, prove.Thorough),
		op == ir.OpCheckBounds && prover.Compares(args[0], ir.ULT, args[1], v, prove.Thorough):
		return alwaysTrue
	case op == ir.OpCheckBounds && analysis.HasBits(f.Type(args[0])) && prover.IsNonNegative(args[0], v):
		return indexNotNegative
	case op != ir.OpICmp || f.Type(v) != ir.I1 || onlyStated(f, v):
	case prover.Holds(v, true, v, prove.Quick):
		return alwaysTrue
	case prover.Holds(v, false, v, prove.Quick):
		return alwaysFalse
	}
	return unknown
}

// onlyStated reports whether all that uses a comparison is one check or assumption.
func onlyStated(f *ir.Func, v ir.Value) bool {
	return !f.IsUsed(v) || f.HasOneUse(v) && (f.Op(f.FirstUser(v)) == ir.OpCheck || f.Intrinsic(f.FirstUser(v)) == ir.Assume)
}

func (p *checks) verdict(v ir.Value) verdict {
	if int(v) >= len(p.verdicts) {
		return unknown
	}
	return p.verdicts[v]
}

// reason returns 0 if the reason of a check is not a constant.
func reason(f *ir.Func, check ir.Value) ir.Failure {
	switch f.Op(check) {
	case ir.OpCheckNil:
		return ir.FailNil
	case ir.OpCheckBounds:
		return ir.FailBounds
	}
	n, _ := f.IntValue(f.Arg(check, 1))
	return ir.Failure(n)
}

// dropping returns drop for the checks of one reason, so that each reason has a counter.
func dropping(only ir.Failure) func(*checks, ir.Value) ir.Value {
	return func(p *checks, check ir.Value) ir.Value {
		if reason(p.Func, check) != only {
			return 0
		}
		return p.drop(check)
	}
}

func (p *checks) drop(check ir.Value) ir.Value {
	if p.verdict(check) != alwaysTrue && (p.Func.Op(check) != ir.OpCheck || !p.Func.IsInt(p.Func.Arg(check, 0), 1)) {
		return 0
	}
	return p.Erase(check)
}

// A test that the program makes itself is decided by the same facts.
func (p *checks) comparison(v ir.Value) ir.Value {
	if verdict := p.verdict(v); verdict != unknown {
		return p.Func.Bool(verdict == alwaysTrue)
	}
	return 0
}

func (p *checks) uncheck(check ir.Value) ir.Value {
	if p.Option(optionAll) == 0 {
		return 0
	}
	if f := p.Func; !p.marked {
		p.marked = true
		f.Before(f.First(f.Entry())).Runtime(ir.OpUnchecked, ir.Void, nil)
	}
	return p.Erase(check)
}
