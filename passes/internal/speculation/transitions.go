package speculation

import (
	"github.com/optbench/optbench/internal/reuse"
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
	"github.com/optbench/optbench/passes/internal/backward"
	"github.com/optbench/optbench/passes/pass"
)

const (
	mergedTransition pass.Rewrite = iota
	mergedFirstShape
)

// maxFacts bounds the sets that each block holds in a backward problem.
const maxFacts = 1024

// SinkTransitions lets a record that gains several properties change its shape
// once. A record has room for all of them from the start, so only the shape that
// something gets to see has to be stored. Each record that changes shape
// is one fact, which is needed where its shape may yet be observed.
var SinkTransitions = pass.Info{
	Name:     "sink-transitions",
	Summary:  "Merge the shape changes of a record that nothing observes in between",
	Rewrites: []string{mergedTransition: "merge", mergedFirstShape: "first-shape"},
	New:      func() pass.Pass { return new(transitionSinker) },
}

type transitionSinker struct {
	*pass.Context
	aliases analysis.Aliases
	solver  backward.Solver
	fact    []int32 // by the origin of a record: one more than its fact
	facts   int
}

func (p *transitionSinker) Run(c *pass.Context) {
	f := c.Func
	if !f.MayHave(ir.OpTransition) {
		return
	}
	p.Context, p.fact, p.facts = c, reuse.Zeroed(p.fact, f.NumValues()), 0
	for b := range f.Blocks() {
		for v := range f.Insts(b) {
			if f.Op(v) != ir.OpTransition {
				continue
			}
			if record := origin(f, f.Arg(v, 0)); p.fact[record] == 0 && p.facts < maxFacts {
				p.facts++
				p.fact[record] = int32(p.facts)
			}
		}
	}
	if p.facts > 0 {
		p.aliases.Reset(f, c.Analyses)
		p.solver.Solve(f, c.Dominators(), p.facts, p)
	}
}

// Transfer implements [backward.Problem].
func (p *transitionSinker) Transfer(b ir.Block, observed backward.Set, final bool) {
	f := p.Func
	for v := range f.InstsBackward(b) {
		if fact := int(p.fact[v]); fact != 0 { // above here, the name means the record of an earlier round
			observed.Add(fact-1, fact)
		}
		if f.Op(v) != ir.OpTransition && f.Op(v) != ir.OpStore || f.IsOrdered(v) {
			if p.observes(v) {
				observed.Add(0, p.facts)
			}
			continue
		}
		record, _ := shapeSetBy(f, v)
		switch fact := int(p.fact[origin(f, record)]); {
		case fact == 0:
		case observed.Has(fact - 1):
			observed.Remove(fact-1, fact)
		case final:
			p.erase(v)
		}
	}
}

func (p *transitionSinker) erase(v ir.Value) {
	if p.Func.Op(v) == ir.OpTransition {
		p.Count(mergedTransition)
	} else {
		p.Count(mergedFirstShape)
	}
	p.Func.Erase(v)
}

// observes reports whether v may read a shape, or leave for code that does.
func (p *transitionSinker) observes(v ir.Value) bool {
	f := p.Func
	switch f.Op(v) {
	case ir.OpLoad:
		return !missesShapes(f, &p.aliases, v)
	case ir.OpBr, ir.OpCondBr, ir.OpSwitch:
		return false
	}
	return f.Memory(v)&(ir.ReadsArgs|ir.ReadsOther) != 0 || !f.AlwaysContinues(v)
}
