package loop

import (
	"slices"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
	"github.com/optbench/optbench/passes/edit"
	"github.com/optbench/optbench/passes/match"
	"github.com/optbench/optbench/passes/pass"
)

const (
	mergedCounter pass.Rewrite = iota
	boundedStep
	decidedCompare
	widenedCounter
	equalityTest
)

// IndVars simplifies the counters of rotated loops. If a counter is below a limit on entry, and the latch goes round only
// while it stays so, then it is below that limit throughout. So its step cannot wrap, and other tests of it are decided.
var IndVars = pass.Info{
	Name:    "indvars",
	Summary: "Merge equal counters, widen them to the size of an address, and decide the tests that their bounds imply",
	Rewrites: []string{
		mergedCounter: "equal-counter", boundedStep: "no-wrap", decidedCompare: "decided-compare",
		widenedCounter: "widen", equalityTest: "equality-test",
	},
	New: func() pass.Pass { return new(indVars) },
}

const (
	maxCounters = 16 // of one loop
	maxGuards   = 8  // the blocks above a loop whose branches are read
)

type indVars struct {
	*pass.Context
	dom      *analysis.Dominators
	bits     analysis.KnownBits
	loop     normal
	counters []ir.Value
	widened  []widened
	users    []ir.Value
}

func (p *indVars) Run(c *pass.Context) {
	p.Context, p.dom = c, c.Dominators()
	p.bits.Reset(c.Func)
	for p.loop = range normalLoops(c) {
		p.findCounters()
		if b, bounded := p.findBound(); bounded {
			p.useBound(b)
		}
		for _, phi := range p.counters {
			p.widen(phi)
		}
	}
}

func (p *indVars) start(phi ir.Value) ir.Value { return p.Func.Arg(phi, p.loop.entry) }
func (p *indVars) next(phi ir.Value) ir.Value  { return p.Func.Arg(phi, p.loop.back) }

// findCounters lists them, and replaces each that runs in step with an earlier one.
func (p *indVars) findCounters() {
	f := p.Func
	p.counters = p.counters[:0]
	for phi := range f.Phis(p.loop.Header) {
		counter, counts := p.loop.Counter(phi)
		if !counts || len(p.counters) == maxCounters {
			continue
		}
		twin := slices.IndexFunc(p.counters, func(other ir.Value) bool {
			earlier, _ := p.loop.Counter(other)
			return p.start(other) == p.start(phi) && earlier.Step == counter.Step
		})
		if twin < 0 {
			p.counters = append(p.counters, phi)
			continue
		}
		f.Intersect(p.next(p.counters[twin]), p.next(phi))
		f.Replace(phi, p.counters[twin])
		p.Count(mergedCounter)
	}
}

// A bound says that "counter holds limit" is true on every trip. The counter moves towards the limit.
type bound struct {
	counter, limit ir.Value
	holds          ir.Pred // strict
	step           int64
}

func (p *indVars) findBound() (b bound, ok bool) {
	f := p.Func
	t, tested := p.loop.ExitTest(p.loop.latch)
	if !tested || !f.Type(t.Value).IsInt() || (t.Step != 1 && t.Step != -1) {
		return b, false
	}
	i := slices.IndexFunc(p.counters, func(phi ir.Value) bool { return p.next(phi) == t.Value })
	if i < 0 {
		return b, false
	}
	towards := ir.ULT
	if t.Step < 0 {
		towards = ir.UGT
	}
	for _, holds := range [...]ir.Pred{towards, towards.Signed()} {
		if (t.While == holds || t.While == ir.NE) && p.holdsOnEntry(holds, p.start(p.counters[i]), t.Limit) {
			return bound{p.counters[i], t.Limit, holds, t.Step}, true
		}
	}
	return b, false
}

// holdsOnEntry reports whether the values themselves, or the branches that lead to the loop, show that "x pred y" holds.
func (p *indVars) holdsOnEntry(pred ir.Pred, x, y ir.Value) bool {
	f := p.Func
	if f.IsConst(x) && !f.IsConst(y) {
		pred, x, y = pred.Swapped(), y, x
	}
	var wanted, possible analysis.Range
	if f.Op(y) == ir.OpInt {
		wanted, possible = analysis.Satisfying(pred, f.Bits(y), f.Type(y).Bits()), p.bits.Of(x).Range()
	}
	for b, i := p.loop.preheader, 0; i < maxGuards && b != 0; b, i = p.dom.Idom(b), i+1 {
		proved, left, right := guardOf(f, b)
		if right == x {
			proved, left, right = proved.Swapped(), right, left
		}
		switch {
		case left != x:
		case f.Op(y) == ir.OpInt && f.Op(right) == ir.OpInt:
			possible, _ = possible.Intersect(analysis.Satisfying(proved, f.Bits(right), possible.Width))
		case right == y:
			if holds, known := analysis.Implies(proved, pred); holds && known {
				return true
			}
		}
	}
	return f.Op(y) == ir.OpInt && wanted.Contains(possible)
}

// guardOf returns a comparison that is true because of the one edge into b, or zeroes.
func guardOf(f *ir.Func, b ir.Block) (pred ir.Pred, x, y ir.Value) {
	if len(f.Preds(b)) != 1 {
		return 0, 0, 0
	}
	e := f.Preds(b)[0]
	pred, x, y, _ = match.Compare(f, match.Condition(f, e.Block))
	if e.Index == 1 {
		pred = pred.Inverse()
	}
	return pred, x, y
}

func (p *indVars) useBound(b bound) {
	f, next := p.Func, p.next(b.counter)
	var flags ir.Flags
	switch {
	case b.holds == ir.ULT:
		flags = ir.NUW
	case b.holds == ir.SLT && p.bits.Of(p.start(b.counter)).NonNegative():
		flags = ir.NUW | ir.NSW
	case b.holds.IsSigned():
		flags = ir.NSW
	}
	if !f.Has(next, flags) {
		f.SetFlags(next, f.Flags(next)|flags)
		p.Count(boundedStep)
	}

	p.users = slices.AppendSeq(p.users[:0], f.Users(b.counter))
	for _, user := range p.users {
		if holds, known := p.decide(b, user); known {
			f.Replace(user, f.Bool(holds))
			p.Count(decidedCompare)
		}
	}
	// The code generator can count towards an equality with any counter, and so may need one fewer.
	if test := match.Condition(f, p.loop.latch); f.Op(test) == ir.OpICmp && !f.Pred(test).IsEquality() && !f.IsConst(b.limit) {
		exit, _ := p.loop.Exit(p.loop.latch)
		f.SetArg(f.Last(p.loop.latch), 0, f.Before(f.Last(p.loop.latch)).Cmp([...]ir.Pred{ir.EQ, ir.NE}[exit], next, b.limit))
		pass.Shared[edit.Sweeper](p.Context).EraseIfDead(f, test)
		p.Count(equalityTest)
	}
}

// decide reports whether v compares the counter with something that its bounds settle, and how.
func (p *indVars) decide(b bound, v ir.Value) (holds, known bool) {
	f := p.Func
	pred, x, y, compares := match.Compare(f, v)
	if y == b.counter {
		pred, x, y = pred.Swapped(), y, x
	}
	switch start := p.start(b.counter); {
	case !compares || x != b.counter:
		return false, false
	case f.Op(y) == ir.OpInt && f.Op(start) == ir.OpInt && f.Op(b.limit) == ir.OpInt:
		first, last, width := f.Bits(start), f.Bits(b.limit)-uint64(b.step), f.Type(y).Bits()
		if b.step < 0 {
			first, last = last, first
		}
		return analysis.Between(first, last, width).Decides(analysis.Satisfying(pred, f.Bits(y), width))
	case y == b.limit:
		return analysis.Implies(b.holds, pred)
	}
	return false, false
}
