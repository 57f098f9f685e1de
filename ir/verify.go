package ir

import (
	"fmt"
	"slices"

	"github.com/optbench/optbench/internal/reuse"
	"github.com/optbench/optbench/ir/internal/dom"
)

// A VerifyError is the first broken rule that was found in a function.
type VerifyError struct {
	Func   *Func
	Block  Block // 0 if the fault is the function's as a whole
	Value  Value // 0 if the fault is the block's as a whole
	Reason string
}

func (e *VerifyError) Error() string {
	f := e.Func
	place := "@" + f.Name()
	if e.Block != 0 {
		place += ", " + f.describeBlock(e.Block)
	}
	if e.Value != 0 {
		place += ", " + f.describe(e.Value)
	}
	return place + ": " + e.Reason
}

func (f *Func) describeBlock(b Block) string {
	if name := f.BlockName(b); len(name) > 0 {
		return "block %" + string(AppendName(nil, string(name)))
	}
	return fmt.Sprintf("block %d of the function", slices.Index(slices.Collect(f.Blocks()), b)+1)
}

func (f *Func) describe(v Value) string {
	if name := f.ValueName(v); len(name) > 0 {
		return "%" + string(AppendName(nil, string(name)))
	}
	return f.Op(v).String()
}

// Verify checks one function with a new [Verifier].
func Verify(f *Func) error { return new(Verifier).Verify(f) }

// A Verifier checks structure, types, phis against edges, and dominance.
// The zero Verifier is ready, and keeps its memory between functions.
type Verifier struct {
	f         *Func
	graph     dom.Graph
	solved    bool    // graph is that of f
	usableIn  []Block // by value: where it is known to be a valid operand, from this point of the walk on
	firstEdge []int32 // by block: its first edge into the block being checked
	cases     []Value
}

// everyBlock is where constants, parameters and the values of the entry block are usable.
const everyBlock = ^Block(0)

// Verify returns nil or a [*VerifyError].
func (vf *Verifier) Verify(f *Func) error {
	vf.f = f
	if f.Entry() == 0 {
		return &VerifyError{Func: f, Reason: "a function body needs a block"}
	}
	vf.solved = false
	for b := range f.Blocks() {
		if reason := vf.checkEdges(b); reason != "" {
			return &VerifyError{f, b, f.Last(b), reason}
		}
	}
	vf.usableIn = reuse.Zeroed(vf.usableIn, f.NumValues())
	vf.firstEdge = reuse.Zeroed(vf.firstEdge, f.NumBlocks())
	for b := range f.Blocks() {
		if v, reason := vf.checkInsts(b); reason != "" {
			return &VerifyError{f, b, v, reason}
		}
	}
	return nil
}

// checkInsts returns the first instruction of b that breaks a rule, and the rule.
func (vf *Verifier) checkInsts(b Block) (Value, string) {
	f, scope := vf.f, b
	if b == f.Entry() {
		scope = everyBlock
	}
	for v := range f.Insts(b) {
		n := &f.nodes[v]
		// Only phis, pads, terminators and flags have rules about where they stand.
		if n.op <= OpUnreachable || n.op == OpPhi || n.op.IsPad() || n.flags != 0 {
			if reason := vf.checkPlace(b, v); reason != "" {
				return v, reason
			}
		}
		for i, arg := range f.Args(v) {
			if where := vf.usableIn[arg]; where == everyBlock || (where == b && n.op != OpPhi) {
				continue
			}
			if reason := vf.checkOperand(b, v, i, arg); reason != "" {
				return v, reason
			}
		}
		switch {
		case n.op == OpPhi && !vf.repeatedEdgesAgree(b, v):
			return v, "the phi has different values for two edges from one block"
		case n.op == OpSwitch && vf.repeatsCase(v):
			return v, "the switch has the same case twice"
		}
		if reason := f.checkTypes(v); reason != "" {
			return v, reason
		}
		if n.typ != Void && !n.op.IsTerminator() {
			vf.usableIn[v] = scope
		}
	}
	return 0, ""
}

func (vf *Verifier) checkEdges(b Block) string {
	f := vf.f
	term := f.Last(b)
	if !f.Op(term).IsTerminator() {
		return "the block does not end in a terminator"
	}
	if !f.hasRightSuccCount(term, len(f.Succs(b))) {
		return fmt.Sprintf("%s cannot have %d successors", f.Op(term), len(f.Succs(b)))
	}
	for _, e := range f.Preds(b) {
		if !f.HasBlock(e.Block) {
			return "a predecessor of the block is not in the function"
		}
	}
	for i, e := range f.Succs(b) {
		switch unwinds := f.isUnwindEdge(b, i); {
		case !f.HasBlock(e.Block):
			return "a successor is not in the function"
		case e.Block == f.Entry():
			return "nothing may branch to the entry block"
		case unwinds && !f.IsPadBlock(e.Block):
			return "an unwind edge must lead to a landingpad or another pad"
		case !unwinds && f.IsPadBlock(e.Block):
			return "only an unwind edge may lead to a pad"
		}
	}
	return ""
}

func (f *Func) hasRightSuccCount(term Value, n int) bool {
	switch f.Op(term) {
	case OpBr, OpCatchRet:
		return n == 1
	case OpCondBr, OpInvoke:
		return n == 2
	case OpSwitch:
		return n == f.NumArgs(term)
	case OpCallBr, OpCatchSwitch:
		return n >= 1
	case OpCleanupRet:
		return n <= 1
	case OpIndirectBr:
		return true
	}
	return n == 0
}

// isUnwindEdge reports whether an exception takes successor i of b.
func (f *Func) isUnwindEdge(b Block, i int) bool {
	op := f.Op(f.Last(b))
	return op == OpInvoke && i == 1 || op == OpCatchSwitch || op == OpCleanupRet
}

func (vf *Verifier) checkPlace(b Block, v Value) string {
	f := vf.f
	op, prev := f.Op(v), f.Prev(v)
	switch {
	case !op.IsInst():
		return "only an instruction may stand in a block"
	case op.IsTerminator() && f.Next(v) != 0:
		return "a terminator must be last in its block"
	case (op == OpPhi || op.IsPad()) && prev != 0 && f.Op(prev) != OpPhi:
		return "only phis may stand before a " + op.String()
	case op.IsPad() && f.Module.GlobalInfo(f.Global).Personality == 0:
		return "a function with a " + op.String() + " needs a personality"
	case f.Flags(v)&^op.ValidFlags() != 0:
		return "it has a flag that " + op.String() + " does not take"
	case op == OpPhi && f.NumArgs(v) != len(f.Preds(b)):
		return fmt.Sprintf("the phi has %d operands for %d incoming edges", f.NumArgs(v), len(f.Preds(b)))
	case f.Has(v, MustTail) && !f.returnsAtOnce(v):
		return "a musttail call must be followed by the return of its result"
	}
	return ""
}

func (vf *Verifier) repeatsCase(v Value) bool {
	args := vf.f.Args(v)
	vf.cases = append(vf.cases[:0], args[min(1, len(args)):]...)
	slices.Sort(vf.cases)
	return len(slices.Compact(vf.cases)) != len(vf.cases)
}

func (f *Func) returnsAtOnce(call Value) bool {
	next := f.Next(call)
	if f.Op(next) == OpBitcast {
		call, next = next, f.Next(next)
	}
	return f.Op(next) == OpRet && (f.NumArgs(next) == 0 || f.Arg(next, 0) == call || f.Op(f.Arg(next, 0)).IsUndefined())
}

func (vf *Verifier) checkOperand(b Block, v Value, i int, arg Value) string {
	f := vf.f
	switch op, home := f.Op(arg), f.BlockOf(arg); {
	case op == OpErased:
		return fmt.Sprintf("operand %d is missing or erased", i+1)
	case f.Type(arg) == Void:
		return fmt.Sprintf("operand %d has no value", i+1)
	case !op.IsInst():
		vf.usableIn[arg] = everyBlock
	case home == 0 || !f.HasBlock(home):
		return fmt.Sprintf("operand %d is not in the function", i+1)
	case !vf.reaches(arg, b, v, i):
		return fmt.Sprintf("operand %d (%s) does not dominate this use", i+1, f.describe(arg))
	}
	return ""
}

// reaches reports whether def dominates its use as operand i of user.
func (vf *Verifier) reaches(def Value, b Block, user Value, i int) bool {
	f, home := vf.f, vf.f.BlockOf(def)
	onEdge := f.Op(user) == OpPhi
	if onEdge {
		e := f.Preds(b)[i]
		if b = e.Block; b == home {
			return f.Op(def) != OpInvoke || e.Index == 0
		}
	}
	switch {
	case f.Op(def) == OpInvoke:
		return !vf.dominators().Reached(uint32(b)) || vf.normalEdgeDominates(home, b)
	case home == b: // it comes later, or it would be known as usable
		return !vf.dominators().Reached(uint32(b))
	}
	return vf.dominates(home, b)
}

func (vf *Verifier) normalEdgeDominates(invoker, b Block) bool {
	normal := vf.f.Succ(invoker, 0)
	for _, e := range vf.f.Preds(normal) {
		if e.Block != invoker && !vf.dominates(normal, e.Block) {
			return false
		}
	}
	return vf.dominates(normal, b)
}

func (vf *Verifier) dominates(a, b Block) bool {
	return vf.dominators().Dominates(uint32(a), uint32(b))
}

// dominators finds them when first asked. Unoptimised code keeps its values in slots, and seldom asks.
func (vf *Verifier) dominators() *dom.Graph {
	if f := vf.f; !vf.solved {
		vf.solved = true
		vf.graph.Reset(f.NumBlocks())
		for b := range f.Blocks() {
			for _, e := range f.Succs(b) {
				vf.graph.AddEdge(uint32(b), uint32(e.Block))
			}
		}
		vf.graph.Solve(uint32(f.Entry()))
	}
	return &vf.graph
}

func (vf *Verifier) repeatedEdgesAgree(b Block, phi Value) bool {
	preds, args := vf.f.Preds(b), vf.f.Args(phi)
	for i, e := range slices.Backward(preds) {
		vf.firstEdge[e.Block] = int32(i)
	}
	for i, e := range preds {
		if args[i] != args[vf.firstEdge[e.Block]] {
			return false
		}
	}
	return true
}
