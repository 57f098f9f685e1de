// Package managed holds lower-runtime, which turns the operations of managed
// languages into plain IR. docs/ir.md gives the meaning and the memory layout
// of each, and the runtime that the result needs.
package managed

import (
	"slices"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/pass"
)

// LowerRuntime expands each runtime operation where it stands. It folds
// nothing, so that code size shows what the passes before it achieved.
var LowerRuntime = pass.Info{
	Name:    "lower-runtime",
	Summary: "Expand managed operations into plain IR and runtime calls",
	Rewrites: []string{
		loweredCheck:      "check",
		sharedFailure:     "share-failure",
		loweredAllocation: "allocation",
		loweredRead:       "read",
		loweredPair:       "interface-pair",
		loweredDelegate:   "delegate",
		loweredTemp:       "temp",
		loweredEnum:       "enum",
		loweredGuard:      "guard",
		loweredOperator:   "operator",
		loweredCall:       "runtime-call",
		loweredInline:     "inline",
		loweredReference:  "same-reference",
		loweredMarker:     "marker",
	},
	New: func() pass.Pass { return &lowering{ownFailures: map[ir.Value]ir.Block{}} },
}

const (
	loweredCheck pass.Rewrite = iota
	sharedFailure
	loweredAllocation
	loweredRead
	loweredPair
	loweredDelegate
	loweredTemp
	loweredEnum
	loweredGuard
	loweredOperator
	loweredCall
	loweredInline
	loweredReference
	loweredMarker
)

type lowering struct {
	c *pass.Context
	f *ir.Func

	callees     [numRoutines]callee   // declared on first use
	failures    [64]ir.Block          // by reason
	ownFailures map[ir.Value]ir.Block // for the reasons that a front end adds

	values, operands []ir.Value
	fields           []ir.Type
	site             site
}

func (l *lowering) Run(c *pass.Context) {
	f := c.Func
	if !f.MayHave() {
		return
	}
	l.c, l.f = c, f
	clear(l.callees[:])
	clear(l.ownFailures)
	clear(l.failures[:])
	keepSlotsInEntry(f)
	bypassCopies(c)
	for b := f.Entry(); b != 0; {
		next := f.NextBlock(b)
		// From the end up, so that each split moves an instruction only once.
		for v := range f.InstsBackward(b) {
			if f.Op(v).IsRuntime() {
				l.lower(v)
			}
		}
		b = next
	}
}

// copyOps are the operations that may give their first operand back.
var copyOps = []ir.Op{ir.OpRefine, ir.OpConvert, ir.OpDepend, ir.OpTruncate, ir.OpGuard, ir.OpGuardType, ir.OpGuardShape}

// bypassCopies goes from the top down, so that each use moves once. Lowering
// goes up, and would carry the uses of a whole chain through every link.
func bypassCopies(c *pass.Context) {
	f := c.Func
	if !f.MayHave(copyOps...) {
		return
	}
	for _, b := range c.Dominators().ReversePostorder() {
		for v := range f.Insts(b) {
			if slices.Contains(copyOps, f.Op(v)) && f.Type(f.Arg(v, 0)) == f.Type(v) {
				f.ReplaceUses(v, f.Arg(v, 0))
			}
		}
	}
}

// keepSlotsInEntry moves allocas of a fixed size above the first place where
// the entry block will be split. Anywhere else they would be dynamic.
func keepSlotsInEntry(f *ir.Func) {
	var split ir.Value
	for v := range f.Insts(f.Entry()) {
		switch op := f.Op(v); {
		case split == 0 && (op.IsCheck() || op.IsGuard() || op == ir.OpIfaceType || op == ir.OpIsA):
			split = v
		case split != 0 && op == ir.OpAlloca && !f.Has(v, ir.InAlloca) && (f.NumArgs(v) == 0 || f.IsConst(f.Arg(v, 0))):
			f.InsertBefore(v, split)
		}
	}
}

func (l *lowering) lower(v ir.Value) {
	f := l.f
	result, rewrite := l.expand(v)
	if f.Type(v) == ir.Void {
		f.Erase(v)
	} else {
		f.Replace(v, result)
	}
	l.c.Count(rewrite)
}

// expand emits the code for v, and returns what stands for its result.
func (l *lowering) expand(v ir.Value) (ir.Value, pass.Rewrite) {
	f := l.f
	switch op := f.Op(v); {
	case op.IsCheck():
		l.check(v)
		return 0, loweredCheck
	case op.IsGuard():
		return l.guard(v), loweredGuard
	case op.IsTemp():
		return l.temp(v), loweredTemp
	case op == ir.OpTruncate && f.Type(f.Arg(v, 0)) == ir.I32:
		return f.Arg(v, 0), loweredMarker
	case routineOf[op] != 0:
		return l.call(f.Before(v), v, routineOf[op], f.CallArgs(v)...), loweredCall
	case l.delegateMaker(v) != 0:
		return l.call(f.Before(v), v, l.delegateMaker(v), f.CallArgs(v)[1:]...), loweredDelegate
	case op.IsAllocation(), f.Operator(v) == ir.DynTuple && f.Type(v) == ir.Ptr:
		return l.allocation(v), loweredAllocation
	}
	switch f.Op(v) {
	case ir.OpUse, ir.OpUnchecked:
		return 0, loweredMarker
	case ir.OpRefine, ir.OpConvert, ir.OpDepend:
		return f.Arg(v, 0), loweredReference
	case ir.OpIfaceMake, ir.OpIfaceTable, ir.OpIfaceData:
		return l.pair(v), loweredPair
	case ir.OpEnumMake, ir.OpEnumCase, ir.OpEnumPayload:
		return l.enum(v), loweredEnum
	case ir.OpDynamic:
		return l.operator(v), loweredOperator
	case ir.OpBridge, ir.OpUnbridge, ir.OpTransition, ir.OpFailed:
		return l.inline(v), loweredInline
	}
	return l.read(v), loweredRead
}
