package combine

import (
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
	"github.com/optbench/optbench/passes/internal/scratch"
	"github.com/optbench/optbench/passes/pass"
)

// What a run may spend, for each value of the function.
const (
	rewritesPerValue = 16 // should some rules ever undo each other
	stepsPerValue    = 64 // in searches of phis and of the uses of slots
)

// A Worklist holds the instructions that a rewrite has touched, until rules
// have seen them again. A pass embeds one, and gives it rules with [Bind].
type Worklist struct {
	*pass.Context
	visitor func(ir.Value)
	hasRule [256]bool // by opcode, after Bind

	editsAtStart uint64 // until a rule has fired, nothing else is changed

	f     *ir.Func
	dom   *analysis.Dominators
	known analysis.KnownBits
	fuel  int // rewrites left
	steps int // left for searches

	seen  []bool // by value: the walk of the blocks has passed it
	work  scratch.Worklist[ir.Value]
	later scratch.Worklist[ir.Value] // phis and allocas, which cost more than a constant to visit
	list  []ir.Value                 // for one rule at a time
}

func (w *Worklist) start(c *pass.Context) {
	f := c.Func
	w.Context, w.f, w.dom = c, f, c.Dominators()
	w.fuel, w.steps = rewritesPerValue*f.NumValues(), stepsPerValue*f.NumValues()
	w.known.Reset(f)
}

func (w *Worklist) finish() {
	for v := w.later.Pop(); v != 0; v = w.later.Pop() {
		if w.afford(w.f.NumArgs(v)) {
			w.visitor(v)
			w.drain()
		}
	}
}

// afford pays for n steps of a search, and reports whether there were any left.
func (w *Worklist) afford(n int) bool {
	w.steps -= n
	return w.steps > 0
}

func (w *Worklist) drain() {
	for v := w.work.Pop(); v != 0; v = w.work.Pop() {
		w.visitor(v)
	}
}

// revisit queues v, unless the walk of the blocks has yet to come to it.
func (w *Worklist) revisit(v ir.Value) {
	switch op := w.f.Op(v); {
	case !op.IsInst() || int(v) < len(w.seen) && !w.seen[v]:
	case op == ir.OpPhi || op == ir.OpAlloca || op == ir.OpSwitch:
		w.later.Push(v)
	default:
		w.work.Push(v)
	}
}

// commit queues all that a rewrite touched: what it made, from firstNew on, and the neighbours of the
// instruction, whose first operands were x and y.
func (w *Worklist) commit(old, x, y, result, firstNew ir.Value) {
	w.fuel--
	if result != old {
		w.replace(old, result)
	} else {
		w.revisitUsers(old)
		w.revisit(old)
		w.released(x)
		w.released(y)
	}
	for v := ir.Value(w.f.NumValues()) - 1; v >= firstNew; v-- {
		w.revisit(v)
	}
}

func (w *Worklist) revisitUsers(v ir.Value) {
	for user := range w.f.Users(v) {
		w.known.Forget(user)
		w.revisit(user)
	}
}

func (w *Worklist) replace(v, with ir.Value) {
	w.revisitUsers(v)
	w.f.ReplaceUses(v, with)
	w.erase(v)
}

// erase removes v, and looks again at its operands.
func (w *Worklist) erase(v ir.Value) {
	w.list = append(w.list[:0], w.f.Args(v)...)
	w.f.Erase(v)
	for _, arg := range w.list {
		w.released(arg)
	}
}

// released is told that v lost a use. It may be dead now, or free to merge into its last user.
func (w *Worklist) released(v ir.Value) {
	switch f := w.f; {
	case !f.Op(v).IsInst():
	case !f.IsUsed(v) || f.Op(v) == ir.OpAlloca:
		w.revisit(v)
	case f.HasOneUse(v):
		w.revisit(f.FirstUser(v))
	}
}
