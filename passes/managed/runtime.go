package managed

import "github.com/optbench/optbench/ir"

// A routine is a function of the runtime. The zero routine is none.
type routine uint8

const (
	fail routine = iota + 1
	alloc
	concat
	appendString
	isSubclass
	keyPath
	retain
	release
	unique
	makeDelegate
	makeStaticDelegate
	deopt
	truncate
	enterInline
	leaveInline
	numRoutines
)

const (
	fresh   = "noalias nonnull"
	returns = "nounwind willreturn"
)

var routines = [numRoutines]struct {
	symbol                 string
	result                 ir.Type
	params                 []ir.Type
	resultAttrs, funcAttrs string
}{
	fail:               {ir.FailSymbol, ir.Void, []ir.Type{ir.I32}, "", "cold noreturn"},
	alloc:              {ir.AllocSymbol, ir.Ptr, []ir.Type{ir.Ptr, ir.I64}, fresh, returns},
	concat:             {"runtime$concat", ir.Ptr, []ir.Type{ir.Ptr, ir.Ptr}, fresh, returns},
	appendString:       {"runtime$append", ir.Ptr, []ir.Type{ir.Ptr, ir.Ptr}, "nonnull", returns},
	isSubclass:         {"runtime$isSubclass", ir.I1, []ir.Type{ir.Ptr, ir.Ptr}, "", returns},
	keyPath:            {"runtime$keyPath", ir.Ptr, []ir.Type{ir.Ptr, ir.Ptr}, "", returns},
	retain:             {"runtime$retain", ir.Void, []ir.Type{ir.Ptr}, "", returns},
	release:            {"runtime$release", ir.Void, []ir.Type{ir.Ptr}, "", ""},
	unique:             {"runtime$unique", ir.I1, []ir.Type{ir.Ptr}, "", returns},
	makeDelegate:       {ir.MakeDelegateSymbol, ir.Ptr, []ir.Type{ir.Ptr, ir.Ptr}, fresh, returns},
	makeStaticDelegate: {ir.MakeStaticDelegateSymbol, ir.Ptr, []ir.Type{ir.Ptr}, fresh, returns},
	deopt:              {"runtime$deopt", ir.Ptr, []ir.Type{ir.Ptr}, "", "cold"},
	truncate:           {"runtime$truncate", ir.I32, []ir.Type{ir.Double}, "", returns},
	enterInline:        {"runtime$enterInline", ir.Void, []ir.Type{ir.Ptr}, "", returns},
	leaveInline:        {"runtime$leaveInline", ir.Void, nil, "", returns},
}

// routineOf lists the operations that become a call with the same arguments.
var routineOf = [256]routine{
	ir.OpConcat: concat, ir.OpAppend: appendString, ir.OpKeyPath: keyPath, ir.OpRetain: retain, ir.OpRelease: release,
	ir.OpUnique: unique, ir.OpTruncate: truncate, ir.OpInlineEnter: enterInline, ir.OpInlineLeave: leaveInline,
}

// A callee is a declared routine. Calls go by sig, which holds even if the
// module declares the symbol in some other way.
type callee struct {
	global ir.Global
	sig    ir.Sig
}

func declare(m *ir.Module, symbol string, fnType ir.Type, resultAttrs, funcAttrs string) callee {
	g := m.LookupGlobal(symbol)
	if g == 0 {
		g = m.Declare(symbol, m.InternSig(ir.Signature{Type: fnType, Result: m.Keywords(resultAttrs), Func: m.Keywords(funcAttrs)}))
	}
	return callee{g, m.InternSig(ir.Signature{Type: fnType})}
}

// call calls a routine on behalf of op.
func (l *lowering) call(b ir.Builder, op ir.Value, r routine, args ...ir.Value) ir.Value {
	if m, info := l.f.Module, &routines[r]; l.callees[r].sig == 0 {
		l.callees[r] = declare(m, info.symbol, m.FuncType(info.result, info.params, r == deopt), info.resultAttrs, info.funcAttrs)
	}
	return l.emitCall(b, op, l.callees[r], args)
}

// callOperator calls the runtime's version of an operator. One that takes any
// number of operands is told how many.
func (l *lowering) callOperator(b ir.Builder, v ir.Value) ir.Value {
	f, m, o := l.f, l.f.Module, l.f.Operator(v)
	symbol, fnType := "runtime$dynamic$"+o.String(), m.FuncType(f.Type(v), []ir.Type{ir.I64}, true)
	if f.Type(v) == ir.I1 {
		symbol += "$truth"
	}
	l.values, l.fields = l.values[:0], l.fields[:0]
	if n := len(f.CallArgs(v)); o.Takes(n + 1) {
		l.values = append(l.values, f.Int(ir.I64, int64(n)))
	} else {
		for range n {
			l.fields = append(l.fields, ir.Ptr)
		}
		fnType = m.FuncType(f.Type(v), l.fields, false)
	}
	l.values = append(l.values, f.CallArgs(v)...)
	return l.emitCall(b, v, declare(m, symbol, fnType, "", ""), l.values)
}

// emitCall gives the call the location of op, and its operand bundles unless those are a guard's state.
func (l *lowering) emitCall(b ir.Builder, op ir.Value, to callee, args []ir.Value) ir.Value {
	f, m := l.f, l.f.Module
	l.operands = append(l.operands[:0], args...)
	if bundles := f.CallSignature(op).Bundles; len(bundles) > 0 && !f.Op(op).IsGuard() {
		to.sig = m.InternSig(ir.Signature{Type: m.Signature(to.sig).Type, Bundles: bundles})
		l.operands = append(l.operands, f.Args(op)[len(f.CallArgs(op)):f.NumArgs(op)-1]...)
	}
	call := b.CallIndirect(to.sig, f.Address(to.global), l.operands...)
	f.SetLocation(call, f.Location(op))
	return call
}
