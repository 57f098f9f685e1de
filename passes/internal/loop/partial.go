package loop

import (
	"slices"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
	"github.com/optbench/optbench/passes/edit"
	"github.com/optbench/optbench/passes/pass"
)

const groupedTrips pass.Rewrite = 0

// PartialUnroll puts a second loop before a small counted one, which does several trips for each test. The
// first loop then does the rest, which is never nothing. So it still computes all that later code uses.
var PartialUnroll = pass.Info{
	Name:    "partial-unroll",
	Summary: "Let a small counted loop do two or four trips for each test",
	Options: []pass.Option{
		maxSizeOption: {Name: "max-size", Summary: "Most instructions that the copies may have together", Default: 24, Max: 1000},
	},
	Rewrites: []string{groupedTrips: "unroll"},
	New:      func() pass.Pass { return new(partialUnroller) },
}

const maxGroup = 4

type partialUnroller struct {
	cloner edit.Cloner
	chosen []grouped
}

type grouped struct {
	normal
	group int
	test  analysis.ExitTest
}

func (p *partialUnroller) Run(c *pass.Context) {
	f := c.Func
	p.chosen = p.chosen[:0]
	for l := range normalLoops(c) {
		if l.Height > 0 || wantsSmallCode(f) || forbidsUnrolling(f, l) || !isPlain(f, c.Dominators(), l) || !canClone(f, l.Blocks) {
			continue
		}
		test, tested := l.ExitTest(l.latch)
		if !tested || !l.IsCountable(test) || (f.Type(test.Value).IsInt() && f.Type(test.Value).Bits() < 8) {
			continue
		}
		group, size := maxGroup, max(1, sizeOf(f, l.Blocks)-controlSize)
		for group*size > c.Option(maxSizeOption) {
			group /= 2
		}
		if _, short := l.Passes(test, 2*group); group > 1 && !short {
			p.chosen = append(p.chosen, grouped{l, group, test})
		}
	}
	for _, l := range p.chosen {
		p.unroll(f, l)
		c.Count(groupedTrips)
	}
}

// isPlain reports whether a loop calls nothing, leaves only from its latch, and comes to that on every trip.
func isPlain(f *ir.Func, dom *analysis.Dominators, l normal) bool {
	for from := range l.Exits() {
		if from != l.latch {
			return false
		}
	}
	for _, b := range l.Blocks {
		closesCycle := func(e ir.Edge) bool { return dom.Position(e.Block) <= dom.Position(b) }
		if b != l.latch && slices.ContainsFunc(f.Succs(b), closesCycle) {
			return false
		}
		for v := range f.Insts(b) {
			if f.Op(v).IsCall() && (f.Intrinsic(v) == ir.NotIntrinsic || !f.AlwaysContinues(v)) {
				return false
			}
		}
	}
	return true
}

func (p *partialUnroller) unroll(f *ir.Func, l grouped) {
	before := f.Before(f.Last(l.preheader))
	passes := edit.Trips(before, l.Loop, l.test)
	counter := f.Type(passes)
	grouped := before.Binary(ir.OpAnd, passes, f.Int(counter, int64(-l.group)))
	isShort := before.Cmp(ir.ULT, passes, f.Int(counter, int64(l.group)))

	// The new header has a phi for each of the old one's.
	top := f.SplitEdge(l.preheader, 0)
	var phis []ir.Value
	for phi := range f.Phis(l.Header) {
		copied := f.NewPhi(top, f.Type(phi))
		f.SetArg(copied, 0, f.Arg(phi, l.entry))
		f.SetArg(phi, l.entry, copied)
		phis = append(phis, copied)
	}
	bottom := p.copyTrips(f, l)

	done := f.NewPhi(top, counter)
	b := f.Before(f.Last(bottom))
	next := b.Binary(ir.OpAdd, done, f.Int(counter, int64(l.group)))
	f.SetFlags(next, ir.NUW)
	f.ReplaceTerminator(bottom, ir.OpCondBr, b.Cmp(ir.EQ, next, grouped))
	f.AddEdge(bottom, top)
	f.SetArgs(done, f.Zero(counter), next)

	f.ReplaceTerminator(l.preheader, ir.OpCondBr, isShort)
	skip := f.AddEdge(l.preheader, l.Header)
	f.SwapSuccs(l.preheader, 0, 1)
	for phi := range f.Phis(l.Header) {
		f.SetArg(phis[0], 1, f.Arg(phi, int(f.Succs(bottom)[0].Index)))
		f.SetArg(phi, skip, f.Arg(phis[0], 0))
		phis = phis[1:]
	}
}

// copyTrips peels a group of trips without their tests, and returns the block from which the last goes on to the header.
func (p *partialUnroller) copyTrips(f *ir.Func, l grouped) (last ir.Block) {
	exit, _ := l.Exit(l.latch)
	for range l.group {
		entry, _, _ := l.Edges()
		p.cloner.Peel(f, l.Blocks, entry)
		last = p.cloner.Block(l.latch)
		f.KeepOnlySucc(last, 1-exit)
		f.SetAttachment(f.Last(last), "llvm.loop", 0)
	}
	return last
}
