package golang

import (
	"go/token"
	"strconv"

	"golang.org/x/tools/go/ssa"

	"github.com/optbench/optbench/ir"
)

const deferStackBuiltin = "ssa:deferstack"

// isDeferBookkeeping reports whether instr serves only deferred calls, in a
// function that has none. Naive go/ssa has those in every function.
func isDeferBookkeeping(fn *ssa.Function, instr ssa.Instruction) bool {
	if fn.Recover != nil {
		return false
	}
	switch instr := instr.(type) {
	case *ssa.RunDefers:
		return true
	case *ssa.Call:
		return builtinCalled(instr) == deferStackBuiltin
	case *ssa.Store:
		return builtinCalled(instr.Val) == deferStackBuiltin
	case *ssa.Alloc:
		return instr.Comment == "defer$stack"
	}
	return false
}

// openFrame starts the record of deferred calls. A recovered panic comes back
// here as from longjmp, and goes on to return the results as they then are, so
// their variables must escape.
func (l *function) openFrame() ir.Value {
	l.frame = l.bytesSlot(frameBytes)
	l.runtime(enterFrame, l.frame)
	for _, instr := range l.fn.Recover.Instrs {
		if load, ok := instr.(*ssa.UnOp); ok && load.Op == token.MUL {
			l.runtime(keepResult, l.frame, l.value(load.X))
		}
	}
	recovered := l.Cmp(ir.NE, l.runtime(markFrame, l.frame), l.f.Zero(ir.I32))
	body := l.f.NewBlockAfter(l.Block())
	l.CondBr(recovered, l.starts[l.fn.Recover.Index], body)
	l.Builder = l.f.AtEnd(body)
	return l.frame
}

// delay returns a func() that makes the call of a go or defer statement, with
// the operands as they are now.
func (l *function) delay(c *ssa.CallCommon) ir.Value {
	switch _, builtin := c.Value.(*ssa.Builtin); {
	case c.IsInvoke():
		l.checkNil(l.ifacePart(ir.OpIfaceTable, l.value(c.Value)))
	case !builtin && len(c.Args) == 0 && c.Signature().Results().Len() == 0:
		return l.value(c.Value)
	}
	var captured []ssa.Value
	for _, operand := range c.Operands(nil) {
		if _, computed := l.values[*operand]; computed {
			captured = append(captured, *operand)
		}
	}
	l.thunks++
	code, _ := l.m.declare(l.m.GlobalInfo(l.f.Global).Name+"$call"+strconv.Itoa(l.thunks), l.m.PlainSig(ir.Void, ir.Ptr))
	thunk := l.m.newFunction(code)
	thunk.bindCaptured(captured)
	thunk.call(c)
	thunk.Ret()
	l.m.End(thunk.f)
	return l.closure(code, captured)
}

func (l *function) raise(value ir.Value) ir.Value {
	return l.runtime(raisePanic, l.ifacePart(ir.OpIfaceTable, value), l.ifacePart(ir.OpIfaceData, value))
}
