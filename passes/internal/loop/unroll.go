package loop

import (
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/construct"
	"github.com/optbench/optbench/passes/edit"
	"github.com/optbench/optbench/passes/pass"
)

const unrolledLoop pass.Rewrite = 0

const maxSizeOption = 0

// Unroll peels every trip of an innermost loop that has few. The counters are constants in each copy, so its tests fold as it is made.
var Unroll = pass.Info{
	Name:    "unroll",
	Summary: "Replace a loop with a small, constant number of trips by that many copies of its body",
	Options: []pass.Option{
		maxSizeOption: {Name: "max-size", Summary: "Most instructions that the copies may have together", Default: 200, Max: 10_000},
	},
	Rewrites: []string{unrolledLoop: "unroll"},
	New:      func() pass.Pass { return new(unroller) },
}

const (
	maxTrips = 64
	// maxUncertainTrips is for a loop that may also leave early, and so may not run the later copies.
	maxUncertainTrips = 8
	// controlSize is what each copy saves: the step, the test and the branch.
	controlSize = 3
	// baseUnrollGrowth, and as many instructions as the function had, is the most that one run adds.
	baseUnrollGrowth = 2000
)

type unroller struct {
	closer construct.Closer
	cloner edit.Cloner
	chosen []counted
}

type counted struct {
	normal
	trips int
}

func (p *unroller) Run(c *pass.Context) {
	f := c.Func
	if c.Loops().Count() == 0 || wantsSmallCode(f) {
		return
	}
	p.chosen = p.chosen[:0]
	p.closer.Reset(f, c.Analyses)
	budget := baseUnrollGrowth + f.NumInsts()
	for l := range normalLoops(c) {
		if l.Height > 0 || forbidsUnrolling(f, l) {
			continue
		}
		trips, known := l.TripCount(c.Dominators(), mostTrips(l))
		if !known {
			continue
		}
		size := trips * max(1, sizeOf(f, l.Blocks)-controlSize)
		if (trips == 1 || size <= min(c.Option(maxSizeOption), budget)) && canClone(f, l.Blocks) && p.closer.Close(l.Loop, l.Blocks) {
			p.chosen = append(p.chosen, counted{l, trips})
			budget -= size
		}
	}
	if len(p.chosen) == 0 {
		return
	}
	for _, l := range p.chosen {
		p.unroll(f, l)
		c.Count(unrolledLoop)
	}
	pass.Shared[edit.Sweeper](c).RemoveUnreachable(f)
	edit.FuseChains(f)
}

func mostTrips(l normal) int {
	exits := 0
	for range l.Exits() {
		exits++
	}
	if exits > 1 {
		return maxUncertainTrips
	}
	return maxTrips
}

func (p *unroller) unroll(f *ir.Func, l counted) {
	f.SetAttachment(f.Last(l.latch), "llvm.loop", 0)
	for trip := 0; len(f.Preds(l.Header)) == 2; trip++ {
		entry, _, _ := l.Edges()
		if from := f.Preds(l.Header)[entry]; trip == l.trips { // the last test did not fold, but it is known to fail
			f.MakeUnreachable(f.SplitEdge(from.Block, int(from.Index)))
		} else {
			p.cloner.Peel(f, l.Blocks, entry)
		}
	}
}

func wantsSmallCode(f *ir.Func) bool { return f.Attrs().Lists("optsize") || f.Attrs().Lists("minsize") }

// forbidsUnrolling heeds a pragma, and a loop that another unroller has finished with.
func forbidsUnrolling(f *ir.Func, l normal) bool {
	m := f.Module
	for _, property := range m.MDInfo(f.Attachment(f.Last(l.latch), "llvm.loop")).Operands {
		if words := m.MDInfo(property).Operands; len(words) > 0 && m.MDInfo(words[0]).Text == "llvm.loop.unroll.disable" {
			return true
		}
	}
	return false
}
