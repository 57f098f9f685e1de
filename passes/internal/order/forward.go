package order

import (
	"github.com/optbench/optbench/internal/reuse"
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
	"github.com/optbench/optbench/passes/pass"
)

const forwardedValue pass.Rewrite = 0

// ForwardRegisters gives a value a phi in every block that it is live into.
// Each block then names only its own values, as in an IR with block
// parameters. A constant is an operand here, so every use has its own copy.
// What may not pass through a phi stays as it is: tokens, and stack slots.
var ForwardRegisters = pass.Info{
	Name:     "forward-registers",
	Summary:  "Pass every value that crosses a block through phis",
	Rewrites: []string{forwardedValue: "forward"},
	New:      func() pass.Pass { return new(forwarder) },
}

// The phis can number values times blocks. So the pass stops at the first
// value that would take it past this many phi operands.
const (
	operandsPerInst = 16
	minOperands     = 1 << 16
)

type forwarder struct {
	f      *ir.Func
	budget int
	values []ir.Value
	uses   []ir.Use
	live   []ir.Block
	blocks []forwardBlock
}

type forwardBlock struct {
	value ir.Value // the latest value found live into the block,
	phi   ir.Value // and its name there
}

func (p *forwarder) Run(c *pass.Context) {
	f := c.Func
	p.f, p.budget, p.blocks = f, max(minOperands, operandsPerInst*f.NumInsts()), reuse.Zeroed(p.blocks, f.NumBlocks())
	p.values = p.values[:0]
	for i := range f.NumParams() {
		if f.ParamAttrs(f.Param(i)).Facts&(ir.SwiftErrorArg|ir.InAllocaArg) == 0 {
			p.values = append(p.values, f.Param(i))
		}
	}
	dom := c.Dominators()
	for _, b := range dom.ReversePostorder() {
		for v := range f.Insts(b) {
			if op := f.Op(v); op != ir.OpAlloca && op != ir.OpCallBr {
				p.values = append(p.values, v)
			}
		}
	}
	for _, v := range p.values {
		if kind := f.Type(v).Kind(); kind == ir.KindOpaque || kind == ir.KindTarget {
			continue
		}
		if p.findLiveBlocks(v, dom); p.budget < 0 {
			return
		}
		if len(p.live) > 0 {
			p.forward(v)
			c.Count(forwardedValue)
		}
	}
}

func (p *forwarder) home(v ir.Value) ir.Block {
	if b := p.f.BlockOf(v); b != 0 {
		return b
	}
	return p.f.Entry()
}

// findLiveBlocks walks back from the uses of v to its definition.
func (p *forwarder) findLiveBlocks(v ir.Value, dom *analysis.Dominators) {
	f, home := p.f, p.home(v)
	p.uses, p.live = p.uses[:0], p.live[:0]
	liveInto := func(b ir.Block) {
		if b != home && p.blocks[b].value != v && dom.Reachable(b) {
			p.blocks[b].value, p.live = v, append(p.live, b)
		}
	}
	for u := range f.Uses(v) {
		if liveInto(f.UseBlock(u)); p.blocks[f.UseBlock(u)].value == v {
			p.uses = append(p.uses, u)
		}
	}
	for i := 0; i < len(p.live); i++ {
		for _, e := range f.Preds(p.live[i]) {
			liveInto(e.Block)
			p.budget--
		}
	}
}

func (p *forwarder) forward(v ir.Value) {
	f := p.f
	for _, b := range p.live {
		p.blocks[b].phi = f.NewPhi(b, f.Type(v))
	}
	for _, b := range p.live {
		for i, e := range f.Preds(b) {
			if from := p.blocks[e.Block]; from.value == v {
				f.SetArg(p.blocks[b].phi, i, from.phi)
			} else {
				f.SetArg(p.blocks[b].phi, i, v) // also from unreachable blocks, so that copy-prop sees one value
			}
		}
	}
	for _, u := range p.uses {
		f.SetUse(u, p.blocks[f.UseBlock(u)].phi)
	}
}
