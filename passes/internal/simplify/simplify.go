// Package simplify makes generic operations specific, where types allow.
//
// A rule looks at one instruction and the types of its operands. It declines,
// or returns a value that is there already, or emits one through the builder.
// Rules keep no state and know nothing of each other: each boxes its result and
// unboxes its operands, and the builder cancels the pairs. The driver does the
// bookkeeping for all of them. It checks that the new type is within the old,
// and leaves markers on the guards behind every type that the rule asked for.
package simplify

import (
	"fmt"
	"slices"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/internal/flow"
	"github.com/optbench/optbench/passes/internal/lattice"
	"github.com/optbench/optbench/passes/internal/ssa"
	"github.com/optbench/optbench/passes/pass"
)

// A rule rewrites the instructions with one of its opcodes, or one of its operators.
// It returns 0, having emitted nothing, or the replacement, or v if it edited that, or [erased].
type rule struct {
	name      string
	ops       []ir.Op
	operators []ir.Operator
	apply     func(b *builder, v ir.Value) ir.Value
}

// erased is what a rule returns for an instruction without a result that can go.
const erased = ^ir.Value(0)

// rules are tried in this order, and counted after the rewrites below.
var rules = slices.Concat(guardRules, branchRules, compareRules, numberRules, containerRules, recordRules, boxRules, classRules)

const (
	reflowed pass.Rewrite = iota
	unboxedPhi
	sunkBox
	firstRule
)

// Simplify applies the rules in rounds, with copy-prop, cleanup and reflow-types between them.
var Simplify = pass.Info{
	Name:     "simplify",
	Summary:  "Use types to remove guards and checks, and to turn generic operators into plain instructions",
	Rewrites: rewriteNames(),
	New:      func() pass.Pass { return newSimplifier(rules) },
}

func rewriteNames() []string {
	names := []string{reflowed: "reflow", unboxedPhi: "unboxed-phi", sunkBox: "sunk-box"}
	for _, r := range rules {
		names = append(names, r.name)
	}
	return names
}

// maxRounds keeps the time linear. One round follows a chain of any length
// forwards, through branches too; only what goes around a loop needs another.
const maxRounds = 8

type simplifier struct {
	builder
	rules      []rule
	byOp       [256][]int
	byOperator [256][]int
	unboxer    unboxer
	inferred   uint64 // the function's edits as the walk began

	copyProp, cleanup, reflow nested
}

func newSimplifier(rules []rule) *simplifier {
	s := &simplifier{rules: rules, copyProp: nest(ssa.CopyProp), cleanup: nest(flow.Cleanup), reflow: nest(ReflowTypes)}
	for i, r := range rules {
		for _, op := range r.ops {
			s.byOp[op] = append(s.byOp[op], i)
		}
		for _, o := range r.operators {
			s.byOperator[o] = append(s.byOperator[o], i)
		}
	}
	return s
}

// A nested pass runs within another, with its default options and counts of its own.
type nested struct {
	pass    pass.Pass
	options []int
	counts  []uint64
}

func nest(info pass.Info) nested {
	n := nested{pass: info.New(), counts: make([]uint64, len(info.Rewrites))}
	for _, o := range info.Options {
		n.options = append(n.options, o.Default)
	}
	return n
}

func (n *nested) run(c *pass.Context) {
	options, counts := c.Options, c.Counts
	c.Options, c.Counts = n.options, n.counts
	n.pass.Run(c)
	c.Options, c.Counts = options, counts
}

func (s *simplifier) Run(c *pass.Context) {
	f := c.Func
	if !f.MayHave() {
		return
	}
	for round := 1; round <= maxRounds; round++ {
		edits := f.Edits()
		if s.reflow.run(c); f.Edits() != edits {
			c.Count(reflowed)
		}
		s.walk(c)
		// Where boxes are best is clear only when the rules have done.
		if f.Edits() == edits || round == maxRounds {
			s.unboxer.run(c)
		}
		if f.Edits() == edits {
			return
		}
		s.copyProp.run(c)
		s.cleanup.run(c)
	}
}

// walk visits each instruction after its operands, so a type that a rule
// narrows is seen by all that follows in the same round.
func (s *simplifier) walk(c *pass.Context) {
	f := c.Func
	s.start(c)
	s.inferred = f.Edits()
	for _, b := range s.dominators.ReversePostorder() {
		if s.isCutOff(b) {
			f.MakeUnreachable(b)
			continue
		}
		for v := range f.Insts(b) {
			s.visit(c, v)
		}
	}
	s.closeDiamonds()
}

// isCutOff reports whether the branches folded so far have left no way into b.
func (s *simplifier) isCutOff(b ir.Block) bool {
	enters := func(e ir.Edge) bool { return s.dominators.Reachable(e.Block) && !s.dominators.Dominates(b, e.Block) }
	return b != s.f.Entry() && !slices.ContainsFunc(s.f.Preds(b), enters)
}

func (s *simplifier) visit(c *pass.Context, v ir.Value) {
	f := s.f
	if f.Edits() != s.inferred {
		s.types.Update(v)
	}
	old, candidates := s.types.Of(v), s.byOp[f.Op(v)]
	if f.Op(v) == ir.OpDynamic {
		candidates = s.byOperator[f.Operator(v)]
	}
	if old == lattice.Bottom || len(candidates) == 0 {
		return
	}
	firstNew := ir.Value(f.NumValues())
	for _, i := range candidates {
		s.moveTo(v)
		with := s.rules[i].apply(&s.builder, v)
		if with == 0 {
			continue
		}
		c.Count(firstRule + pass.Rewrite(i))
		if f.Op(v) == ir.OpDynamic && f.Type(v) == ir.I1 {
			with = s.truth(with)
		}
		s.commit()
		switch with {
		case v:
			if f.BlockOf(v) != 0 { // a branch that is edited may become another
				continue
			}
		case erased:
			f.Erase(v)
		default:
			s.assertWithin(s.rules[i].name, v, with, old)
			f.Replace(v, with)
			if with >= firstNew {
				s.remember(with)
			}
		}
		return
	}
	s.remember(v)
}

// assertWithin stops at a rule that widens a type, since the instructions after
// it were typed, and may have been rewritten, on the strength of the old one.
func (s *simplifier) assertWithin(name string, v, with ir.Value, old lattice.Type) {
	f := s.f
	if f.Op(v) == ir.OpItem || f.Operator(v) == ir.DynItem {
		old = old.Join(lattice.Null) // that what was put in a tuple is not null is known only as it is taken out
	}
	if t := s.types.Of(with); !t.Within(old) {
		panic(fmt.Sprintf("the rule %s replaced a value of type %v by one of type %v", name, old, t))
	}
}
