// Package combine is the peephole optimiser: a worklist, and for each opcode a
// list of rules that look at an instruction and its operands.
//
// A rule returns 0 if it does not apply, and must then have changed nothing.
// Otherwise it returns the value that replaces the instruction, or the
// instruction itself if it changed or erased that. No rule changes what any
// other value means, none adds instructions, and those that keep the count
// move towards one canonical form, so that the rewriting ends. No rule adds or
// removes an edge, so every block that the walk enters stays reachable.
package combine

import (
	"slices"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
	"github.com/optbench/optbench/passes/internal/fold"
	"github.com/optbench/optbench/passes/internal/scratch"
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

// What a run may spend, for each value of the function.
const (
	rewritesPerValue = 16 // should some rules ever undo each other
	stepsPerValue    = 64 // in searches of phis and of the uses of slots
)

type combiner struct {
	*pass.Context
	visitors [ir.OpCall + 1][anyType][]pass.Rewrite // the rules for each opcode and kind

	f     *ir.Func
	dom   *analysis.Dominators
	known analysis.KnownBits
	at    ir.Value // the instruction that new ones go before
	fuel  int      // rewrites left
	steps int      // left for searches

	insts   []inst // those that matching has taken apart in this visit
	nothing inst

	seen  []bool // by value: the walk of the blocks has passed it
	work  scratch.Worklist[ir.Value]
	later scratch.Worklist[ir.Value] // phis and allocas, which cost more than a constant to visit
	list  []ir.Value                 // for one rule at a time
}

func newCombiner() pass.Pass {
	c := new(combiner)
	for i, r := range rules {
		for _, op := range r.ops {
			for _, kind := range []typeFilter{ints, others} {
				if r.types&kind != 0 {
					c.visitors[op][kind] = append(c.visitors[op][kind], pass.Rewrite(i))
				}
			}
		}
	}
	return c
}

func (c *combiner) Run(context *pass.Context) {
	f := context.Func
	c.Context, c.f, c.dom = context, f, context.Dominators()
	c.seen, c.fuel = scratch.Zeroed(c.seen, f.NumValues()), rewritesPerValue*f.NumValues()
	c.steps = stepsPerValue * f.NumValues()
	c.known.Reset(f)
	for _, b := range c.dom.ReversePostorder() {
		for v := range f.Insts(b) {
			if int(v) < len(c.seen) {
				c.seen[v] = true
			}
			c.visit(v)
			c.drain()
		}
	}
	for v := c.later.Pop(); v != 0; v = c.later.Pop() {
		if c.afford(f.NumArgs(v)) {
			c.visit(v)
			c.drain()
		}
	}
}

// afford pays for n steps of a search, and reports whether there were any left.
func (c *combiner) afford(n int) bool {
	c.steps -= n
	return c.steps > 0
}

func (c *combiner) drain() {
	for v := c.work.Pop(); v != 0; v = c.work.Pop() {
		c.visit(v)
	}
}

// revisit queues v, unless the walk of the blocks has yet to come to it.
func (c *combiner) revisit(v ir.Value) {
	switch op := c.f.Op(v); {
	case !op.IsInst() || int(v) < len(c.seen) && !c.seen[v]:
	case op == ir.OpPhi || op == ir.OpAlloca || op == ir.OpSwitch:
		c.later.Push(v)
	default:
		c.work.Push(v)
	}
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
	c.at, c.insts = v, c.insts[:0]
	in, values := c.inst(v), f.NumValues()
	if f.IsConst(in.x) {
		if folded := fold.Inst(f, v, f.Args(v)); folded != 0 {
			c.Count(constantFold)
			c.replace(v, folded)
			return
		}
	}
	kind := pick(analysis.HasBits(in.typ) && c.hasBits(in.x), ints, others)
	for _, i := range c.visitors[min(in.op, ir.OpCall)][kind] {
		if result := rules[i].apply(c, in); result != 0 {
			c.Count(firstRule + i)
			c.commit(in, result, ir.Value(values))
			return
		}
	}
}

// commit queues all that a rewrite touched: what it made, from firstNew on, and the neighbours of the instruction.
func (c *combiner) commit(old *inst, result, firstNew ir.Value) {
	c.fuel--
	if result != old.v {
		c.replace(old.v, result)
	} else {
		c.revisitUsers(old.v)
		c.revisit(old.v)
		c.released(old.x)
		c.released(old.y)
	}
	for v := ir.Value(c.f.NumValues()) - 1; v >= firstNew; v-- {
		c.revisit(v)
	}
}

func (c *combiner) revisitUsers(v ir.Value) {
	for user := range c.f.Users(v) {
		c.known.Forget(user)
		c.revisit(user)
	}
}

func (c *combiner) replace(v, with ir.Value) {
	c.revisitUsers(v)
	c.f.ReplaceUses(v, with)
	c.erase(v)
}

// erase removes v, and looks again at its operands.
func (c *combiner) erase(v ir.Value) {
	c.list = append(c.list[:0], c.f.Args(v)...)
	c.f.Erase(v)
	for _, arg := range c.list {
		c.released(arg)
	}
}

// released is told that v lost a use. It may be dead now, or free to merge into its last user.
func (c *combiner) released(v ir.Value) {
	switch f := c.f; {
	case !f.Op(v).IsInst():
	case !f.IsUsed(v) || f.Op(v) == ir.OpAlloca:
		c.revisit(v)
	case f.HasOneUse(v):
		c.revisit(f.FirstUser(v))
	}
}
