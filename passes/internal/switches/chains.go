package switches

import (
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
	"github.com/optbench/optbench/passes/edit"
	"github.com/optbench/optbench/passes/internal/scratch"
	"github.com/optbench/optbench/passes/match"
)

const (
	maxTreeDepth  = 64 // of the ands and ors in one test
	maxRangeCases = 4  // the cases that one comparison may turn into
)

// chains is the scratch memory for merging tests.
type chains struct {
	first, next test
	caseOf      []ir.Block // by constant: the switch that was last given it as a case
}

// A test is a terminator seen as a switch.
type test struct {
	subject   ir.Value
	cases     []testCase
	otherwise int // a successor
	insts     int // that compute a branch's condition and nothing else
	equals    int // of those, the comparisons for equality
}

type testCase struct {
	value ir.Value
	succ  int
}

// read reports whether b ends in a switch, or a branch that could be one.
func (t *test) read(f *ir.Func, b ir.Block) bool {
	term := f.Last(b)
	*t = test{cases: t.cases[:0]}
	switch f.Op(term) {
	case ir.OpSwitch:
		t.subject = f.Arg(term, 0)
		for i, c := range f.Args(term)[1:] {
			t.cases = append(t.cases, testCase{c, i + 1})
		}
		return isNarrow(f, b)
	case ir.OpCondBr:
		for succ := range 2 {
			if *t = (test{cases: t.cases[:0], otherwise: 1 - succ}); t.gather(f, b, f.Arg(term, 0), succ, 0) {
				return true
			}
		}
	}
	return false
}

// gather adds the few values of the subject for which a condition sends b to its successor succ.
func (t *test) gather(f *ir.Func, b ir.Block, condition ir.Value, succ, depth int) bool {
	owned := f.HasOneUse(condition) && f.BlockOf(condition) == b
	if owned {
		t.insts++
	}
	if x, y, isAnd := match.Logical(f, condition); x != 0 {
		return owned && isAnd == (succ == 1) && depth < maxTreeDepth && t.gather(f, b, x, succ, depth+1) && t.gather(f, b, y, succ, depth+1)
	}
	if f.Op(condition) != ir.OpICmp || f.Op(f.Arg(condition, 1)) != ir.OpInt {
		return false
	}
	x := f.Arg(condition, 0)
	values := analysis.Satisfying(f.Pred(condition), f.Bits(f.Arg(condition, 1)), f.Type(x).Bits())
	if succ == 1 {
		values = values.Inverse()
	}
	if values.Span > 0 && f.Op(x) == ir.OpAdd && f.Op(f.Arg(x, 1)) == ir.OpInt {
		if owned && f.HasOneUse(x) && f.BlockOf(x) == b {
			t.insts++
		}
		x, values = f.Arg(x, 0), values.Plus(-f.Bits(f.Arg(x, 1)))
	}
	if values.Empty || values.Span >= maxRangeCases || t.subject != 0 && t.subject != x || f.IsConst(x) {
		return false
	}
	if t.subject = x; values.Span == 0 {
		t.equals++
	}
	for i := range values.Span + 1 {
		t.cases = append(t.cases, testCase{f.Int(f.Type(x), int64(values.First+i)), succ})
	}
	return true
}

// mergeTests makes one switch of the test that ends b and those that follow when it fails.
func (p *simplifier) mergeTests(b ir.Block) {
	f := p.Func
	if !p.first.read(f, b) {
		return
	}
	if f.Op(f.Last(b)) == ir.OpCondBr {
		if p.first.insts > 2 && p.first.equals > 0 {
			p.Count(compareTree)
		} else if !p.continues(f.Succ(b, p.first.otherwise)) {
			return
		}
		p.makeSwitch(b)
	} else {
		for _, c := range p.first.cases {
			p.claim(b, c.value)
		}
	}
	for next := f.Succ(b, 0); p.continues(next); next = f.Succ(b, 0) {
		p.addCases(b, next, &p.next)
		f.RedirectEdge(b, 0, landing(f, next, p.next.otherwise))
		f.EraseBlock(next)
		p.Count(compareChain)
	}
}

// continues reports whether b does nothing but test the same subject again.
func (p *simplifier) continues(b ir.Block) bool {
	f := p.Func
	if !edit.IsPrivate(f, b) || f.Preds(b)[0].Block == b || !p.next.read(f, b) || p.next.subject != p.first.subject {
		return false
	}
	v := f.First(b)
	for range p.next.insts {
		v = f.Next(v)
	}
	return v == f.Last(b)
}

// makeSwitch replaces the branch that ends b by a switch with the same effect.
func (p *simplifier) makeSwitch(b ir.Block) {
	f := p.Func
	condition := f.Arg(f.Last(b), 0)
	matched := landing(f, b, 1-p.first.otherwise)
	f.SwapSuccs(b, 0, p.first.otherwise)
	f.RemoveEdge(b, 1)
	f.ReplaceTerminator(b, ir.OpSwitch, p.first.subject)
	for _, c := range p.first.cases {
		if p.claim(b, c.value) {
			f.AddCase(b, c.value, matched)
		}
	}
	p.sweeper.EraseIfDead(f, condition)
}

// addCases gives the switch that ends b the cases of another block's test, but for those that it has.
func (p *simplifier) addCases(b, from ir.Block, t *test) {
	for _, c := range t.cases {
		if p.claim(b, c.value) {
			p.Func.AddCase(b, c.value, landing(p.Func, from, c.succ))
		}
	}
}

// claim reports whether the constant is new to the switch that ends b.
func (p *simplifier) claim(b ir.Block, c ir.Value) bool {
	p.caseOf = scratch.Extend(p.caseOf, int(c)+1)
	isNew := p.caseOf[c] != b
	p.caseOf[c] = b
	return isNew
}
