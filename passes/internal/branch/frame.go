package branch

import (
	"github.com/optbench/optbench/internal/reuse"
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/internal/scratch"
)

// A frame finds the calls in tail position that cannot touch the caller's
// stack frame, so that the frame may go, or be used again, before they run.
type frame struct {
	f       *ir.Func
	inside  []bool // by value: it may point into the frame, or is a call that is given such a pointer
	escaped []bool // by block: by its end, such a pointer may have been kept somewhere
	values  scratch.Stack[ir.Value]
	blocks  scratch.Stack[ir.Block]
	calls   []ir.Value
}

// tailCalls returns those of such calls that want accepts.
func (fr *frame) tailCalls(f *ir.Func, want func(f *ir.Func, call ir.Value) bool) []ir.Value {
	fr.f, fr.calls = f, fr.calls[:0]
	for b := range f.Blocks() {
		if call := callBeforeReturn(f, b); call != 0 && want(f, call) {
			fr.calls = append(fr.calls, call)
		}
	}
	if len(fr.calls) == 0 || !fr.trace() {
		return nil
	}
	safe := fr.calls[:0]
	for _, call := range fr.calls {
		if !fr.inside[call] && !fr.escaped[f.BlockOf(call)] {
			safe = append(safe, call)
		}
	}
	return safe
}

// callBeforeReturn returns the call that b ends with, if all that follows is the return of its result.
func callBeforeReturn(f *ir.Func, b ir.Block) ir.Value {
	ret, exit := f.Last(b), ir.Edge{}
	if f.Op(ret) != ir.OpRet && f.Op(ret) != ir.OpBr {
		return 0
	}
	call := f.Prev(ret)
	for f.IsMarker(call) {
		call = f.Prev(call)
	}
	if f.Op(call) != ir.OpCall || f.Has(call, ir.NoTail) || len(f.CallSignature(call).Bundles) > 0 {
		return 0
	}
	if f.Op(ret) == ir.OpBr {
		if exit = f.Succs(b)[0]; f.Op(f.Last(exit.Block)) != ir.OpRet || !onlyLeaves(f, exit.Block) {
			return 0
		}
		ret = f.Last(exit.Block)
	}
	if f.NumArgs(ret) > 0 && incoming(f, f.Arg(ret, 0), exit) != call && !returnsArgument(f, call, incoming(f, f.Arg(ret, 0), exit)) {
		return 0
	}
	return call
}

// returnsArgument reports whether the call is a memcpy or its like to v, whose library form returns v.
func returnsArgument(f *ir.Func, call, v ir.Value) bool {
	id := f.Intrinsic(call)
	return ir.Memcpy <= id && id <= ir.Memset && f.Arg(call, 0) == v
}

// trace follows the pointers into the frame. It reports false if no call can do without the frame.
func (fr *frame) trace() bool {
	f := fr.f
	if f.Attrs().Enables(`"disable-tail-calls"`) {
		return false
	}
	fr.inside, fr.escaped = reuse.Zeroed(fr.inside, f.NumValues()), reuse.Zeroed(fr.escaped, f.NumBlocks())
	fr.values = fr.values[:0]
	for i := range f.NumParams() {
		if f.ParamAttrs(f.Param(i)).Facts&(ir.ByVal|ir.InAllocaArg) != 0 {
			fr.add(f.Param(i))
		}
	}
	for b := range f.Blocks() {
		for v := range f.Insts(b) {
			if op := f.Op(v); op == ir.OpAlloca || op.IsTemp() {
				fr.add(v)
			} else if op.IsCall() && seesFrame(f, v) {
				return false
			}
		}
	}
	for len(fr.values) > 0 {
		for u := range f.Uses(fr.values.Pop()) {
			fr.follow(u)
		}
	}
	for len(fr.blocks) > 0 {
		for _, e := range f.Succs(fr.blocks.Pop()) {
			fr.escape(e.Block)
		}
	}
	return true
}

// seesFrame reports whether a call holds on to the frame without being given a pointer into it.
func seesFrame(f *ir.Func, call ir.Value) bool {
	switch f.Module.GlobalInfo(f.GlobalOf(f.Callee(call))).Name {
	case "llvm.frameaddress.p0", "llvm.addressofreturnaddress.p0", "llvm.localescape", "llvm.va_start", "llvm.va_start.p0":
		return true
	}
	return f.CallPromises(call).Has(ir.ReturnsTwice)
}

func (fr *frame) add(v ir.Value) {
	if !fr.inside[v] {
		fr.inside[v] = true
		fr.values.Push(v)
	}
}

func (fr *frame) escape(b ir.Block) {
	if !fr.escaped[b] {
		fr.escaped[b] = true
		fr.blocks.Push(b)
	}
}

func (fr *frame) follow(u ir.Use) {
	f := fr.f
	switch user, i := f.User(u), f.UseIndex(u); f.Op(user) {
	case ir.OpLoad, ir.OpICmp:
	case ir.OpGEP, ir.OpPhi, ir.OpSelect, ir.OpBitcast, ir.OpAddrSpaceCast:
		fr.add(user)
	case ir.OpStore:
		if i == 0 {
			fr.escape(f.BlockOf(user))
		}
	case ir.OpCall, ir.OpInvoke:
		fr.inside[user] = true
		if !f.IsLifetime(user) && (i >= len(f.CallArgs(user)) || f.ArgPromises(user, i).Facts&(ir.NoCapture|ir.Returned) != ir.NoCapture) {
			fr.escape(f.BlockOf(user))
		}
	default:
		fr.escape(f.BlockOf(user))
	}
}
