package loop

import (
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/construct"
	"github.com/optbench/optbench/passes/edit"
	"github.com/optbench/optbench/passes/pass"
)

const rotatedLoop pass.Rewrite = 0

const maxHeaderOption = 0

// Rotate turns "while (test) body" into "if (test) do body while (test)". It peels the header alone, so that
// the block after it becomes the header. Each trip saves a jump, and code can leave the body for a place that runs only if the body does.
var Rotate = pass.Info{
	Name:    "loop-rotate",
	Summary: "Move a loop's test from its top to its bottom, with a copy before the loop",
	Options: []pass.Option{
		maxHeaderOption: {Name: "max-copy", Summary: "Most instructions of a header that is copied", Default: 16, Max: 256},
	},
	Rewrites: []string{rotatedLoop: "rotate"},
	New:      func() pass.Pass { return new(rotator) },
}

type rotator struct {
	closer construct.Closer
	cloner edit.Cloner
	chosen []normal
	uses   []ir.Use
}

func (p *rotator) Run(c *pass.Context) {
	f := c.Func
	p.chosen = p.chosen[:0]
	p.closer.Reset(f, c.Analyses)
	for l := range normalLoops(c) {
		header := l.Blocks[:1]
		if isTopTested(f, l) && sizeOf(f, header) <= c.Option(maxHeaderOption) && canClone(f, header) && p.closer.Close(l.Loop, header) {
			p.chosen = append(p.chosen, l)
		}
	}
	if len(p.chosen) == 0 {
		return
	}
	for _, l := range p.chosen {
		p.rotate(f, l)
		c.Count(rotatedLoop)
	}
	pass.Shared[edit.Sweeper](c).RemoveUnreachable(f)
	edit.FuseChains(f)
	edit.NormalizeLoops(f, c.Analyses)
}

func isTopTested(f *ir.Func, l normal) bool {
	bottom := l.latch
	if f.FirstNonPhi(bottom) == f.Last(bottom) && f.Op(f.Last(bottom)) == ir.OpBr && len(f.Preds(bottom)) == 1 {
		bottom = f.Preds(bottom)[0].Block
	}
	exit, leavesAtTop := l.Exit(l.Header)
	_, leavesAtBottom := l.Exit(bottom)
	return leavesAtTop && !leavesAtBottom && edit.IsPrivate(f, f.Succ(l.Header, 1-exit))
}

func (p *rotator) rotate(f *ir.Func, l normal) {
	// An inner loop has new blocks by now, which the analysis does not know. But its preheader is still there.
	exit, _ := l.Exit(l.Header)
	body := f.Succ(l.Header, 1-exit)
	latch := f.Last(f.Preds(l.Header)[l.back].Block)
	f.SetAttachment(f.Last(l.Header), "llvm.loop", 0)
	p.cloner.Peel(f, l.Blocks[:1], l.entry)
	f.SetAttachment(f.Last(l.Header), "llvm.loop", f.Attachment(latch, "llvm.loop"))
	f.SetAttachment(latch, "llvm.loop", 0)

	for v := range f.Insts(l.Header) {
		p.uses = p.uses[:0]
		for use := range f.Uses(v) {
			if f.UseBlock(use) != l.Header {
				p.uses = append(p.uses, use)
			}
		}
		if len(p.uses) == 0 {
			continue
		}
		phi := f.NewPhi(body, f.Type(v))
		for i, e := range f.Preds(body) {
			if e.Block == l.Header {
				f.SetArg(phi, i, v)
			} else {
				f.SetArg(phi, i, p.cloner.Value(v))
			}
		}
		for _, use := range p.uses {
			f.SetUse(use, phi)
		}
	}
	f.MoveBlockAfter(l.Header, f.BlockOf(latch))
}
