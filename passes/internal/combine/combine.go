// Package combine is the peephole optimiser: a worklist, and for each opcode a
// list of rules that look at an instruction and its operands.
//
// A rule returns 0 if it does not apply, and must then have changed nothing.
// Otherwise it returns the value that replaces the instruction, or the
// instruction itself if it changed or erased that. No rule changes what any
// other value means, none adds instructions, and those that keep the count
// move towards one canonical form, so that the rewriting ends. No rule adds or
// removes an edge, so every block that the walk enters stays reachable.
//
// Other passes bring their own rules to the same [Worklist].
package combine

import (
	"slices"

	"github.com/optbench/optbench/internal/reuse"
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
	"github.com/optbench/optbench/passes/fold"
	"github.com/optbench/optbench/passes/pass"
)

// A rule is one named rewrite.
type rule struct {
	name  string
	ops   []ir.Op
	types typeFilter
	apply func(*combiner, *inst) ir.Value
}

// A typeFilter is a set of the two kinds of instruction. An instruction is on
// ints if its result and its first operand are integers of up to 64 bits.
type typeFilter uint8

const (
	ints typeFilter = 1 << iota
	others
	anyType = ints | others
)

func on(ops ...ir.Op) []ir.Op { return ops }

// rules are tried in this order.
var rules = slices.Concat(
	arithmeticRules, divisionRules, shiftRules, logicRules, bitRules, permuteRules, castRules, compareRules, conditionRules,
	selectRules, phiRules, floatRules, aggregateRules, addressRules, memoryRules, callRules, branchRules,
)

// The rewrites that the worklist itself makes. Those of the rules follow.
const (
	deadInstruction pass.Rewrite = iota
	constantFold
	firstRule
)

// Combine is the peephole optimiser.
var Combine = pass.Info{
	Name:     "combine",
	Summary:  "Fold constants, apply algebraic identities and put instructions in canonical form",
	Rewrites: rewriteNames(),
	New:      newCombiner,
}

func rewriteNames() []string {
	names := []string{deadInstruction: "dead-instruction", constantFold: "constant"}
	for _, r := range rules {
		names = append(names, r.name)
	}
	return names
}

// A visitor is what a visit needs of a rule.
type visitor struct {
	apply   func(*combiner, *inst) ir.Value
	rewrite pass.Rewrite
}

type combiner struct {
	Worklist
	visitors [ir.OpCall + 1][anyType][]visitor // the rules for each opcode and kind

	at       ir.Value // the instruction that new ones go before
	insts    []inst   // room for those that matching takes apart
	numInsts int      // how many it has in this visit
	nothing  inst
}

func newCombiner() pass.Pass {
	c := new(combiner)
	c.visitor = c.visit
	for i, r := range rules {
		for _, op := range r.ops {
			for _, kind := range []typeFilter{ints, others} {
				if r.types&kind != 0 {
					c.visitors[op][kind] = append(c.visitors[op][kind], visitor{r.apply, firstRule + pass.Rewrite(i)})
				}
			}
		}
	}
	return c
}

func (c *combiner) Run(context *pass.Context) {
	c.start(context)
	f := c.f
	c.seen = reuse.Zeroed(c.seen, f.NumValues())
	for _, b := range c.dom.ReversePostorder() {
		for v := range f.Insts(b) {
			if int(v) < len(c.seen) {
				c.seen[v] = true
			}
			c.visit(v)
			c.drain()
		}
	}
	c.finish()
}

func (c *combiner) visit(v ir.Value) {
	f := c.f
	if f.Op(v) == ir.OpErased || c.fuel <= 0 {
		return
	}
	if f.IsDead(v) {
		c.Count(deadInstruction)
		c.erase(v)
		return
	}
	c.at, c.numInsts = v, 0
	in, values := c.inst(v), f.NumValues()
	if f.IsConst(in.x) {
		if folded := fold.Inst(f, v, f.Args(v)); folded != 0 {
			c.Count(constantFold)
			c.replace(v, folded)
			return
		}
	}
	kind := pick(analysis.HasBits(in.typ) && c.hasBits(in.x), ints, others)
	for _, rule := range c.visitors[min(in.op, ir.OpCall)][kind] {
		if result := rule.apply(c, in); result != 0 {
			c.Count(rule.rewrite)
			c.commit(v, in.x, in.y, result, ir.Value(values))
			return
		}
	}
}
