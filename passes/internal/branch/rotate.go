package branch

import (
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/edit"
)

// skipFirstTests sends control that enters a loop past a test that it is sure
// to pass. The test then ends the loop, and takes the place of the jump back.
func (p *threader) skipFirstTests(headers []ir.Block) {
	f := p.Func
	p.entries = p.entries[:0]
	for _, b := range headers {
		if entry, ok := p.decidedEntry(b); ok {
			p.entries = append(p.entries, entry)
		}
	}
	for _, entry := range p.entries {
		header := f.Succ(entry.from.Block, int(entry.from.Index))
		p.routes, p.body, p.copies, p.images = append(p.routes[:0], entry), p.body[:0], p.copies[:0], p.images[:0]
		if size, markers, ok := p.measure(header); ok && size+markers == 0 && p.isRepairable(header) {
			p.copyFor(header, p.routes)
			p.finish(header, f.Arg(f.Last(header), 0))
			p.Count(threadLoopEntry)
		}
	}
}

// decidedEntry returns the one way into a loop whose header leads to the body
// or out, if that way is bound for the body. The body then becomes the header.
func (p *threader) decidedEntry(header ir.Block) (entry route, ok bool) {
	f := p.Func
	preds := f.Preds(header)
	if !f.HasBlock(header) || f.Op(f.Last(header)) != ir.OpCondBr || len(preds) != 2 {
		return entry, false
	}
	for i, e := range preds {
		latch := preds[1-i].Block
		if f.Op(f.Last(latch)) != ir.OpBr || !edit.CanRedirect(f, e.Block) || !hasConstantInput(f, header, i) {
			continue
		}
		exit := p.arrival.taken(header, i)
		if exit == undecided || !edit.IsPrivate(f, f.Succ(header, exit)) {
			continue
		}
		if loops := p.Loops(); loops.IsHeader(header) && !loops.Contains(header, e.Block) &&
			loops.Contains(header, f.Succ(header, exit)) && !loops.Contains(header, f.Succ(header, 1-exit)) {
			return route{e, exit, f.Succ(header, exit)}, true
		}
	}
	return entry, false
}

func hasConstantInput(f *ir.Func, b ir.Block, i int) bool {
	for phi := range f.Phis(b) {
		if f.IsConst(f.Arg(phi, i)) {
			return true
		}
	}
	return false
}
