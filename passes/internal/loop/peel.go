package loop

import (
	"github.com/optbench/optbench/passes/construct"
	"github.com/optbench/optbench/passes/edit"
	"github.com/optbench/optbench/passes/match"
	"github.com/optbench/optbench/passes/pass"
)

const (
	settledTest pass.Rewrite = iota
	settledPhi
)

// Peel runs the first trip of a small loop apart, if the other trips are then simpler. A test of something from
// outside the loop, such as a bounds check, has been passed by then; and a flag for the first trip has been cleared.
var Peel = pass.Info{
	Name:    "loop-peel",
	Summary: "Copy the first trip of a loop, if that settles a test or a phi for the others",
	Options: []pass.Option{
		maxSizeOption: {Name: "max-size", Summary: "Most instructions of a loop that is copied", Default: 40, Max: 1000},
	},
	Rewrites: []string{settledTest: "invariant-test", settledPhi: "invariant-phi"},
	New:      func() pass.Pass { return new(peeler) },
}

type peeler struct {
	closer construct.Closer
	cloner edit.Cloner
	chosen []normal
}

func (p *peeler) Run(c *pass.Context) {
	f := c.Func
	p.chosen = p.chosen[:0]
	p.closer.Reset(f, c.Analyses)
	for l := range normalLoops(c) {
		if l.Height > 0 || wantsSmallCode(f) || sizeOf(f, l.Blocks) > c.Option(maxSizeOption) {
			continue
		}
		if why, pays := findSettled(c, l); pays && canClone(f, l.Blocks) && p.closer.Close(l.Loop, l.Blocks) {
			p.chosen = append(p.chosen, l)
			c.Count(why)
		}
	}
	if len(p.chosen) == 0 {
		return
	}
	for _, l := range p.chosen {
		p.cloner.Peel(f, l.Blocks, l.entry)
		if latch := p.cloner.Block(l.latch); latch != 0 {
			f.SetAttachment(f.Last(latch), "llvm.loop", 0)
		}
	}
	pass.Shared[edit.Sweeper](c).RemoveUnreachable(f)
	edit.NormalizeLoops(f, c.Analyses)
}

func findSettled(c *pass.Context, l normal) (why pass.Rewrite, found bool) {
	f := c.Func
	for _, b := range l.Blocks {
		test := match.Condition(f, b)
		if _, leaves := l.Exit(b); leaves && !l.Defines(test) && !f.IsConst(test) && c.Dominators().Dominates(b, l.latch) {
			return settledTest, true
		}
	}
	for phi := range f.Phis(l.Header) {
		if later := f.Arg(phi, l.back); !l.Defines(later) && later != f.Arg(phi, l.entry) {
			return settledPhi, true
		}
	}
	return 0, false
}
