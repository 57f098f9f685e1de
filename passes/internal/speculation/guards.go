package speculation

import (
	"github.com/optbench/optbench/internal/reuse"
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/edit"
	"github.com/optbench/optbench/passes/internal/scratch"
	"github.com/optbench/optbench/passes/pass"
)

// The first rewrites are the kinds of rt.guard.
const (
	deadTypeGuard = pass.Rewrite(ir.GuardInvalidation) + 1 + iota
	deadShapeGuard
	deadArithmetic
	repeatedShape
	knownShape
	repeatedGuard
	idleMarker
)

// DeadGuards drops the guards on which nothing relies. It marks from the
// instructions that must stay, as dce does, but tells a use that only passes a
// value on from one that trusts what a guard proved. The operands and the state
// of a guard are marked only once the guard is.
var DeadGuards = pass.Info{
	Name:    "dead-guards",
	Summary: "Drop the guards that nothing relies on, and repeated checks of a shape",
	Rewrites: []string{
		ir.GuardOther: "condition", ir.GuardIdentity: "identity", ir.GuardArrayKind: "array-kind", ir.GuardWrite: "write",
		ir.GuardImplicitCall: "implicit-call", ir.GuardInvalidation: "invalidation",
		deadTypeGuard: "type", deadShapeGuard: "shape", deadArithmetic: "arithmetic",
		repeatedShape: "repeated-shape", knownShape: "known-shape", repeatedGuard: "repeated", idleMarker: "idle-marker",
	},
	New: func() pass.Pass { return new(guardSweeper) },
}

// A reliance is how much the uses of a value take for granted.
type reliance uint8

const (
	unused   reliance = iota
	passedOn          // as some dynamic value
	narrowed          // by a type guard, whose result is trusted to be this value too
	trusted           // with all that can be inferred of it
)

type guardSweeper struct {
	*pass.Context
	repeats  repeatFolder
	shapes   shapeFolder
	reliance []reliance
	work     scratch.Worklist[ir.Value]
	guards   []ir.Value
}

func (p *guardSweeper) Run(c *pass.Context) {
	f, edits := c.Func, c.Func.Edits()
	if !mayHaveGuards(f) && !f.MayHave(ir.OpUse) {
		return
	}
	p.Context = c
	p.repeats.fold(c)
	if f.MayHave(ir.OpGuardShape) {
		p.shapes.fold(c)
	}
	p.mark()
	for _, guard := range p.guards {
		if !p.stays(guard) {
			p.drop(guard)
		}
	}
	// What read the result of a dropped guard is dead, and must not run without it.
	if f.Edits() != edits {
		pass.Shared[edit.Sweeper](c).Sweep(f)
	}
}

func (p *guardSweeper) mark() {
	f := p.Func
	p.reliance, p.guards = reuse.Zeroed(p.reliance, f.NumValues()), p.guards[:0]
	for b := range f.Blocks() {
		for v := range f.Insts(b) {
			if op := f.Op(v); op.IsGuard() && op != ir.OpDeopt {
				p.guards = append(p.guards, v)
			} else if op == ir.OpUse && isIdle(f, f.Arg(v, 0)) {
				f.Erase(v)
				p.Count(idleMarker)
			} else if !f.IsRemovable(v) {
				p.rely(v, passedOn)
			}
		}
	}
	for v := p.work.Pop(); v != 0; v = p.work.Pop() {
		p.markOperands(v)
	}
}

// isIdle reports whether nothing that is known of v can come from a guard. A marker would only keep it alive.
func isIdle(f *ir.Func, v ir.Value) bool {
	op := f.Op(v)
	return !op.IsInst() || op == ir.OpNew || op == ir.OpTempNew || isBox(f, v) && !f.Op(f.Arg(v, 1)).IsInst()
}

func (p *guardSweeper) rely(v ir.Value, r reliance) {
	if r > p.reliance[v] && p.Func.Op(v).IsInst() {
		p.reliance[v] = r
		p.work.Push(v)
	}
}

func (p *guardSweeper) stays(guard ir.Value) bool {
	if op := p.Func.Op(guard); op == ir.OpGuardType || op == ir.OpGuardShape {
		return p.reliance[guard] > passedOn
	}
	return p.reliance[guard] != unused
}

func (p *guardSweeper) markOperands(v ir.Value) {
	f := p.Func
	args, stateStart := f.Args(v), f.NumArgs(v)
	if op := f.Op(v); op.IsGuard() {
		if stateStart = len(f.CallArgs(v)); !p.stays(v) {
			args = args[:1]
		}
	}
	for i, arg := range args {
		if i < stateStart {
			p.rely(arg, p.relianceOn(v, i))
		} else {
			p.rely(arg, passedOn)
		}
	}
}

// relianceOn returns how the needed instruction v relies on its operand i.
func (p *guardSweeper) relianceOn(v ir.Value, i int) reliance {
	own := p.reliance[v]
	switch op := p.Func.Op(v); {
	case op == ir.OpPhi, op == ir.OpConvert, op == ir.OpSelect && i > 0, op == ir.OpGuard && i == 0:
		return own
	case op == ir.OpGuardType && i == 0:
		return min(own, narrowed)
	case op == ir.OpGuardShape && own == passedOn, op == ir.OpRet, op == ir.OpStore && i == 0:
		return passedOn
	case (op == ir.OpDynamic || op == ir.OpTuple) && (own < trusted || p.Func.Type(v) != ir.Ptr):
		// These take any value. But the class of a result may be inferred from those of the operands.
		return passedOn
	}
	return trusted
}

func (p *guardSweeper) drop(guard ir.Value) {
	f := p.Func
	switch f.Op(guard) {
	case ir.OpGuardType:
		p.Count(deadTypeGuard)
	case ir.OpGuardShape:
		p.Count(deadShapeGuard)
	case ir.OpGuard:
		kind := ir.GuardKind(f.Immediate(guard))
		if kind < 0 || kind > ir.GuardInvalidation {
			kind = ir.GuardOther
		}
		p.Count(pass.Rewrite(kind))
	default:
		p.Count(deadArithmetic)
		f.Erase(guard)
		return
	}
	f.Replace(guard, f.Arg(guard, 0))
}
