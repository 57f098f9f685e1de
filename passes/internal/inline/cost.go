package inline

import (
	"math/bits"
	"slices"

	"github.com/optbench/optbench/internal/reuse"
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/edit"
	"github.com/optbench/optbench/passes/fold"
	"github.com/optbench/optbench/passes/internal/scratch"
)

// callCost is what a call costs beside its arguments, in instructions: it also ends the life of registers.
const callCost = 6

// An estimator walks a callee as it would be at one call. It carries the constant arguments through,
// passes over the blocks that they cut off, and takes accesses to the caller's slots to be free.
type estimator struct {
	f, body *ir.Func
	stamp   uint64
	values  []knowledge
	taken   []int32 // by block: one more than the successor that it takes, or a state below
	saved   []int   // by parameter: the accesses to its slot so far, or escaped
	args    []ir.Value
	cost    int
}

const (
	notReached = 0
	anySucc    = -1
	waiting    = -2 // reached, and not yet walked
	passedOver = -3

	escaped = -1
)

type knowledge struct {
	stamp    uint64
	constant ir.Value // of the caller
	param    ir.Value // whose slot it points into, at a constant offset
}

// fits reports whether inlining a call would add at most so many instructions. A callee that is then straight may add half as many more.
func (e *estimator) fits(f *ir.Func, call ir.Value, callee *summary, threshold int) bool {
	body := callee.body
	e.reset(f, call, body)
	limit := threshold + threshold/2
	for _, b := range callee.order {
		if e.taken[b] == notReached {
			e.taken[b] = passedOver
			continue
		}
		for v := range body.Insts(b) {
			if e.visit(v); e.cost > limit {
				return false
			}
		}
		if e.leave(b) > 1 {
			limit = threshold
		}
	}
	return e.cost <= limit
}

func (e *estimator) reset(f *ir.Func, call ir.Value, body *ir.Func) {
	e.f, e.body, e.cost = f, body, -callCost-body.NumParams()
	e.stamp++
	e.values = scratch.Extend(e.values, body.NumValues())
	e.taken, e.saved = reuse.Zeroed(e.taken, body.NumBlocks()), reuse.Zeroed(e.saved, body.NumParams()+1)
	e.taken[body.Entry()] = waiting
	for i, arg := range f.CallArgs(call) {
		switch param := body.Param(i); {
		case body.ParamAttrs(param).Has(ir.ByVal), isSlot(f, arg):
			e.values[param] = knowledge{stamp: e.stamp, param: param}
		case f.IsConst(arg):
			e.values[param] = knowledge{stamp: e.stamp, constant: arg}
		}
	}
}

// isSlot reports whether a pointer is at a constant offset in an alloca.
func isSlot(f *ir.Func, v ir.Value) bool {
	if f.Op(v) == ir.OpGEP && hasConstantIndices(f, v) {
		v = f.Arg(v, 0)
	}
	return f.Op(v) == ir.OpAlloca
}

func hasConstantIndices(f *ir.Func, gep ir.Value) bool {
	return !slices.ContainsFunc(f.Args(gep)[1:], func(index ir.Value) bool { return !f.IsConst(index) })
}

func (e *estimator) known(v ir.Value) knowledge {
	if e.values[v].stamp != e.stamp {
		e.values[v] = knowledge{stamp: e.stamp}
		if e.body.IsConst(v) {
			e.values[v].constant = e.f.CopyConst(e.body, v)
		}
	}
	return e.values[v]
}

func (e *estimator) visit(v ir.Value) {
	body := e.body
	if body.IsMarker(v) {
		return
	}
	if constant := e.fold(v); constant != 0 {
		e.values[v] = knowledge{stamp: e.stamp, constant: constant}
		return
	}
	var free bool
	for i, arg := range body.Args(v) {
		if param := e.known(arg).param; param != 0 && e.saved[param] != escaped {
			free = e.useSlot(v, i, param) || free
		}
	}
	if !free {
		e.cost += e.costOf(v)
	}
}

func (e *estimator) fold(v ir.Value) ir.Value {
	f, body := e.f, e.body
	if body.Op(v) == ir.OpPhi {
		return e.foldPhi(v)
	}
	if body.Op(v) == ir.OpICmp && body.Pred(v).IsEquality() && body.Op(body.Arg(v, 1)) == ir.OpZero && e.known(body.Arg(v, 0)).param != 0 {
		return f.Bool(body.Pred(v) == ir.NE)
	}
	e.args = e.args[:0]
	for _, arg := range body.Args(v) {
		constant := e.known(arg).constant
		if constant == 0 {
			return 0
		}
		e.args = append(e.args, constant)
	}
	return fold.Copy(f, body, v, e.args)
}

func (e *estimator) foldPhi(phi ir.Value) (only ir.Value) {
	body := e.body
	for i, pred := range body.Preds(body.BlockOf(phi)) {
		taken, input := e.taken[pred.Block], body.Arg(phi, i)
		cutOff := taken > 0 && taken != pred.Index+1
		if cutOff || taken == passedOver {
			continue
		}
		constant := e.known(input).constant
		if constant == 0 || (only != 0 && constant != only) {
			return 0
		}
		only = constant
	}
	return only
}

// useSlot reports whether operand i of v, which points into a slot, makes v free.
func (e *estimator) useSlot(v ir.Value, i int, param ir.Value) bool {
	body := e.body
	switch op := body.Op(v); {
	case op == ir.OpGEP && !slices.ContainsFunc(body.Args(v)[1:], e.isVariable):
		e.values[v] = knowledge{stamp: e.stamp, param: param}
		return true
	case body.IsOrdered(v):
	case op == ir.OpLoad, op == ir.OpStore && i == 1, body.Intrinsic(v) >= ir.Memcpy && body.Intrinsic(v) <= ir.Memset && !e.isVariable(body.Arg(v, 2)):
		e.saved[param]++
		return true
	}
	e.cost += e.saved[param]
	e.saved[param] = escaped
	return false
}

func (e *estimator) isVariable(v ir.Value) bool { return e.known(v).constant == 0 }

func (e *estimator) costOf(v ir.Value) int {
	body := e.body
	switch op := body.Op(v); op {
	case ir.OpPhi, ir.OpAlloca, ir.OpBr, ir.OpRet, ir.OpUnreachable, ir.OpResume, ir.OpFreeze, ir.OpExtractValue, ir.OpInsertValue,
		ir.OpTrunc, ir.OpBitcast, ir.OpPtrToInt, ir.OpIntToPtr:
		return 0
	case ir.OpZExt, ir.OpSExt:
		return costUnless(body.Op(body.Arg(v, 0)) == ir.OpLoad)
	case ir.OpGEP:
		return costUnless(hasConstantIndices(body, v))
	case ir.OpCondBr:
		return costUnless(!e.isVariable(body.Arg(v, 0)))
	case ir.OpSwitch:
		cases := body.NumArgs(v) - 1
		return costUnless(!e.isVariable(body.Arg(v, 0))) * min(2*cases, 4+cases/2+bits.Len(uint(cases)))
	case ir.OpCall, ir.OpInvoke:
		if body.Intrinsic(v) == ir.NotIntrinsic {
			return callCost + len(body.CallArgs(v))
		}
	}
	return 1
}

func costUnless(free bool) int {
	if free {
		return 0
	}
	return 1
}

// leave marks the successors that b may take, and returns their number.
func (e *estimator) leave(b ir.Block) int {
	body := e.body
	succs, term := body.Succs(b), body.Last(b)
	e.taken[b] = anySucc
	if op := body.Op(term); op == ir.OpCondBr || op == ir.OpSwitch {
		if constant := e.known(body.Arg(term, 0)).constant; e.f.Op(constant) == ir.OpInt {
			i := edit.SuccFor(body, b, e.f.Bits(constant))
			e.taken[b], succs = int32(i+1), succs[i:i+1]
		}
	}
	for _, succ := range succs {
		if e.taken[succ.Block] == notReached {
			e.taken[succ.Block] = waiting
		}
	}
	return len(succs)
}
