// Package inline replaces calls by the bodies of their callees.
//
// It runs from the bottom of the call graph up, so a callee has been optimised before it is
// weighed (cost.go) and copied (splice.go). callee.go says which calls can be inlined at all.
package inline

import (
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
	"github.com/optbench/optbench/passes/edit"
	"github.com/optbench/optbench/passes/internal/scratch"
	"github.com/optbench/optbench/passes/pass"
)

const (
	cheapCall pass.Rewrite = iota
	onlyCall
	forcedCall
)

const thresholdOption = 0

// Inline is the inliner.
var Inline = pass.Info{
	Name:    "inline",
	Summary: "Replace a call by the callee's body, if that is cheap, is its only call, or is asked for",
	Options: []pass.Option{
		thresholdOption: {Name: "threshold", Summary: "Most instructions that an ordinary call may grow by", Default: 35, Max: 1000},
	},
	Rewrites: []string{cheapCall: "cheap", onlyCall: "only-call", forcedCall: "always"},
	Scope:    pass.CalleeScope,
	New:      func() pass.Pass { return new(inliner) },
}

// The bounds on growth, in instructions. Each is a constant plus a multiple of the caller's own
// size, so the work on a module is linear in its size, whatever the shape of its call graph.
const (
	baseGrowth, growthFactor     = 1000, 8   // by cheap calls
	baseMoved, movedFactor       = 300, 32   // by callees that have no other call, and so only move
	baseForced, forcedFactor     = 20_000, 8 // by alwaysinline
	largestCallee, largestForced = 3000, 10_000

	// maxDepth is how often a call that came in with a body may be inlined in turn.
	maxDepth = 8
)

type inliner struct {
	*pass.Context
	graph     *analysis.CallGraph // for which the summaries hold
	summaries map[ir.Global]*summary
	analyses  analysis.Cache // of callees
	estimator estimator
	cloner    edit.Cloner
	heats     []heat // by block

	work    scratch.Stack[site]
	budgets [forcedCall + 1]int
}

// A site is a call that waits to be weighed.
type site struct {
	call  ir.Value
	heat  heat
	depth int
}

func (p *inliner) Run(c *pass.Context) {
	f, edits := c.Func, c.Func.Edits()
	if p.Context = c; p.graph != c.BottomUp.Graph {
		p.graph, p.summaries = c.BottomUp.Graph, map[ir.Global]*summary{}
	}
	size := f.NumInsts()
	p.budgets = [...]int{
		cheapCall: baseGrowth + growthFactor*size, onlyCall: baseMoved + movedFactor*size, forcedCall: baseForced + forcedFactor*size,
	}
	// Blocks are split from the end up, so that no instruction moves twice.
	for p.findSites(); len(p.work) > 0; {
		s := p.work.Pop()
		callee := p.summaryOf(f.DirectCallee(s.call))
		if callee == nil || !p.canInline(s.call, callee) {
			continue
		}
		if why, pays := p.decide(s, callee); pays {
			before := f.NumInsts()
			p.splice(s.call, callee)
			p.budgets[why] -= max(0, f.NumInsts()-before)
			p.Count(why)
			p.findNewSites(s, callee)
		}
	}
	if f.Edits() != edits {
		pass.Shared[edit.Sweeper](c).RemoveUnreachable(f)
		edit.FuseChains(f)
	}
}

func (p *inliner) findSites() {
	f := p.Func
	for b := range f.Blocks() {
		for v := range f.Insts(b) {
			if p.Callee(f.DirectCallee(v)) != nil {
				p.work.Push(site{call: v})
			}
		}
	}
	if len(p.work) == 0 {
		return
	}
	p.heats = findHeats(p.heats, f, p.Analyses)
	reachable := p.work[:0]
	for _, s := range p.work {
		if s.heat = p.heats[f.BlockOf(s.call)]; s.heat != unreached {
			reachable = append(reachable, s)
		}
	}
	p.work = reachable
}

// findNewSites lists the copied calls of which more is known than when their own function left them.
func (p *inliner) findNewSites(s site, callee *summary) {
	f, body := p.Func, callee.body
	if s.depth == maxDepth {
		return
	}
	for _, original := range callee.calls {
		call := p.cloner.Value(original)
		if p.Callee(f.DirectCallee(call)) == nil {
			continue
		}
		for i, arg := range body.Args(original) {
			if i < f.NumArgs(call) && !isTelling(body, arg) && isTelling(f, f.Arg(call, i)) {
				p.work.Push(site{call, s.heat.within(callee.heats[body.BlockOf(original)]), s.depth + 1})
				break
			}
		}
	}
}

// isTelling reports whether an operand may make a callee cheaper.
func isTelling(f *ir.Func, v ir.Value) bool { return f.IsConst(v) || isSlot(f, v) }

func (p *inliner) decide(s site, callee *summary) (why pass.Rewrite, pays bool) {
	f, size := p.Func, callee.body.NumInsts()
	switch {
	case p.has(s.call, callee, "alwaysinline") && !p.siteHas(s.call, "noinline"):
		return forcedCall, size <= min(largestForced, p.budgets[forcedCall])
	case p.has(s.call, callee, "noinline"), size > largestCallee:
		return 0, false
	case p.graph.OnlyCaller(callee.body.Global) == f.Global && s.depth == 0 && size <= p.budgets[onlyCall]:
		return onlyCall, true
	}
	threshold := min(p.threshold(s, callee), p.budgets[cheapCall])
	return cheapCall, p.budgets[cheapCall] >= 0 && p.estimator.fits(f, s.call, callee, threshold)
}

func (p *inliner) threshold(s site, callee *summary) int {
	threshold := p.Option(thresholdOption)
	switch own := p.Func.Attrs(); {
	case s.heat == dying, own.Lists("minsize"):
		return 0
	case s.heat == cold, own.Lists("optsize"), p.has(s.call, callee, "cold"):
		return threshold / 5
	case p.has(s.call, callee, "inlinehint"):
		threshold += threshold / 2
	}
	if s.heat == looping {
		threshold += threshold / 2
	}
	return threshold
}

// has reports whether a call or its callee has an attribute.
func (p *inliner) has(call ir.Value, callee *summary, name string) bool {
	return p.siteHas(call, name) || callee.body.Attrs().Lists(name)
}

func (p *inliner) siteHas(call ir.Value, name string) bool {
	return p.Module.AttrSet(p.Func.CallSignature(call).Func).Lists(name)
}
