package switches

import (
	"slices"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/edit"
	"github.com/optbench/optbench/passes/internal/scratch"
	"github.com/optbench/optbench/passes/pass"
)

const (
	loweredCascade pass.Rewrite = iota
	loweredBitTest
	loweredTable
	loweredTree
)

const minTable = 0

// Lower takes each switch apart, until every part suits one of three forms: a
// few tests in a row, tests of one bit in a mask, or a jump table. The IR's
// jump table is a dense switch, so those are the only switches that remain.
var Lower = pass.Info{
	Name:    "switch-lower",
	Summary: "Choose among a test cascade, bit tests, a jump table and a search tree, by density",
	Options: []pass.Option{
		minTable: {Name: "min-table", Summary: "Fewest cases that make a jump table", Default: 4, Min: 2, Max: 1 << 30},
	},
	Rewrites: []string{loweredCascade: "cascade", loweredBitTest: "bit-test", loweredTable: "jump-table", loweredTree: "search-tree"},
	New:      func() pass.Pass { return new(lowerer) },
}

const (
	maxCascade    = 3  // the runs of cases that are tested one after another
	maxBitTargets = 3  // the destinations that get a mask each
	maskBits      = 64 // the width of a mask
)

type lowerer struct {
	*pass.Context
	subject   ir.Value
	otherwise ir.Block
	location  ir.MD
	arms      []arm
	landings  []ir.Block // by destination of the switch at hand
	parts     scratch.Stack[part]
}

// A part is some of the cases, and the empty block that is to choose among them.
type part struct {
	block ir.Block
	arms  []arm
}

func (p *lowerer) Run(c *pass.Context) {
	f := c.Func
	p.Context = c
	for _, b := range pass.Shared[edit.Walk](c).ReversePostorder(f) {
		if !isNarrow(f, b) || len(f.Succs(b)) == 1 {
			continue
		}
		if p.arms = appendArms(p.arms[:0], f, b); p.formFor(p.arms) != loweredTable {
			p.lower(b)
		}
	}
}

func (p *lowerer) formFor(arms []arm) pass.Rewrite {
	runs := 0
	for rest := arms; len(rest) > 0 && runs <= maxCascade; rest = rest[runLength(rest):] {
		runs++
	}
	switch {
	case runs == 1:
		return loweredCascade
	case span(arms) < maskBits && runs >= maxCascade && len(targets(arms)) < min(runs-1, maxBitTargets+1):
		return loweredBitTest
	case p.fillsTable(len(arms)) && isDense(arms):
		return loweredTable
	case runs <= maxCascade:
		return loweredCascade
	}
	return loweredTree
}

// fillsTable reports whether so many dense cases become a jump table.
func (p *lowerer) fillsTable(cases int) bool {
	return cases >= p.Option(minTable) && allowsTables(p.Func)
}

// runLength returns how many of the first arms are consecutive and share a destination.
func runLength(arms []arm) (n int) {
	for n < len(arms) && arms[n].to == arms[0].to && arms[n].value == arms[0].value+int64(n) {
		n++
	}
	return n
}

func targets(arms []arm) (blocks []ir.Block) {
	for _, a := range arms {
		if !slices.Contains(blocks, a.to) {
			blocks = append(blocks, a.to)
		}
	}
	return blocks
}

func (p *lowerer) lower(b ir.Block) {
	f := p.Func
	p.subject, p.location = f.Arg(f.Last(b), 0), f.Location(f.Last(b))
	p.landings = scratch.Extend(p.landings, f.NumBlocks())
	for _, a := range p.arms {
		p.landings[a.to] = 0
	}
	for i, a := range p.arms {
		if p.landings[a.to] == 0 {
			p.landings[a.to] = landing(f, b, a.succ)
		}
		p.arms[i].to = p.landings[a.to]
	}
	p.otherwise = landing(f, b, 0)
	removeTerminator(f, b)
	p.tieTables()
	for p.parts.Push(part{b, p.arms}); len(p.parts) > 0; {
		next := p.parts.Pop()
		form := p.formFor(next.arms)
		switch p.Count(form); form {
		case loweredCascade:
			p.cascade(next)
		case loweredBitTest:
			p.bitTests(next)
		case loweredTable:
			p.jumpTable(next)
		default:
			p.split(next)
		}
	}
}

// branch ends b with a test. If more tests follow, it returns the block for the next.
func (p *lowerer) branch(b ir.Block, condition ir.Value, to ir.Block, more bool) ir.Block {
	next := p.otherwise
	if more {
		next = p.Func.NewBlockAfter(b)
	}
	p.Func.SetLocation(p.Func.AtEnd(b).CondBr(condition, to, next), p.location)
	return next
}

func (p *lowerer) constant(n int64) ir.Value { return p.Func.Int(p.Func.Type(p.subject), n) }

func (p *lowerer) cascade(pt part) {
	for b, arms := pt.block, pt.arms; len(arms) > 0; {
		build, n := p.Func.AtEnd(b), runLength(arms)
		var matches ir.Value
		if n == 1 {
			matches = build.Cmp(ir.EQ, p.subject, p.constant(arms[0].value))
		} else {
			matches = atMost(build, offset(build, p.subject, arms[0].value), span(arms[:n]))
		}
		b, arms = p.branch(b, matches, arms[0].to, n < len(arms)), arms[n:]
	}
}

func (p *lowerer) bitTests(pt part) {
	f, first := p.Func, pt.arms[0].value
	b, index := f.NewBlockAfter(pt.block), offset(f.AtEnd(pt.block), p.subject, first)
	p.branch(pt.block, atMost(f.AtEnd(pt.block), index, span(pt.arms)), b, false)
	bit := f.AtEnd(b).Binary(ir.OpShl, f.Int(ir.I64, 1), f.AtEnd(b).Resize(index, ir.I64, false))
	destinations := targets(pt.arms)
	for i, to := range destinations {
		var mask int64
		for _, a := range pt.arms {
			if a.to == to {
				mask |= 1 << (a.value - first)
			}
		}
		build := f.AtEnd(b)
		matches := build.Cmp(ir.NE, build.Binary(ir.OpAnd, bit, f.Int(ir.I64, mask)), f.Zero(ir.I64))
		b = p.branch(b, matches, to, i+1 < len(destinations))
	}
}

func (p *lowerer) jumpTable(pt part) {
	p.Func.SetLocation(p.Func.AtEnd(pt.block).Switch(p.subject, p.otherwise), p.location)
	for _, a := range pt.arms {
		p.Func.AddCase(pt.block, p.constant(a.value), a.to)
	}
}

// tieTables finds, from left to right, the longest runs that make a jump table.
func (p *lowerer) tieTables() {
	for arms := p.arms; len(arms) > 0; {
		n := 1
		for n < len(arms) && isDense(arms[:n+1]) {
			n++
		}
		for i := 1; i < n; i++ {
			arms[i].tied = p.fillsTable(n)
		}
		arms = arms[n:]
	}
}

// split cuts the cases as near to their middle as keeps the jump tables whole.
func (p *lowerer) split(pt part) {
	f, arms := p.Func, pt.arms
	cut := len(arms) / 2
	for step := 1; cut <= 0 || cut >= len(arms) || arms[cut].tied; step++ {
		cut += step * (step%2*2 - 1) // right and left in turn, ever further
	}
	below := f.NewBlockAfter(pt.block)
	above := p.branch(pt.block, f.AtEnd(pt.block).Cmp(ir.SLT, p.subject, p.constant(arms[cut].value)), below, true)
	p.parts.Push(part{above, arms[cut:]})
	p.parts.Push(part{below, arms[:cut]})
}
