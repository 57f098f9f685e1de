package dispatch

import (
	"slices"
	"strings"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/fold"
	"github.com/optbench/optbench/passes/internal/combine"
	"github.com/optbench/optbench/passes/pass"
)

// Closures sees through values that stand for code: closures, delegates, key
// paths and pairs of conversions. All are immutable, so what was put in one is
// what any later read finds.
var Closures = pass.Info{
	Name:     "closures",
	Summary:  "Call closures and delegates that are made in sight directly, and follow known key paths",
	Rewrites: combine.Names(closureRules),
	New: func() pass.Pass {
		p := new(closures)
		return combine.Bind(&p.Worklist, p, closureRules)
	},
}

var closureRules = []combine.Rule[*closures]{
	{Name: "known-code", Ops: on(ir.OpClosureCode), Apply: (*closures).knownCode},
	{Name: "captured-value", Ops: on(ir.OpLoad), Apply: (*closures).capturedValue},
	{Name: "bound-delegate", Ops: on(ir.OpCall, ir.OpInvoke), Apply: (*closures).boundDelegate},
	{Name: "static-delegate", Ops: on(ir.OpCall, ir.OpInvoke), Apply: (*closures).staticDelegate},
	{Name: "key-path", Ops: on(ir.OpKeyPath), Apply: (*closures).keyPath},
	{Name: "inverse", Ops: on(ir.OpCall), Apply: (*closures).inverse},
}

// maxKeyPath is the length of the longest key path that is written out.
const maxKeyPath = 16

type closures struct {
	combine.Worklist
	origins origins
	fields  []ir.Type
}

// layoutOf returns the struct that an rt.closure.make makes, and leaves its fields in fields.
func layoutOf(f *ir.Func, closure ir.Value, fields *[]ir.Type) ir.Type {
	*fields = (*fields)[:0]
	for _, v := range f.CallArgs(closure) {
		*fields = append(*fields, f.Type(v))
	}
	return f.Module.StructType(*fields...)
}

// held returns the t that a closure holds at an offset, or 0.
func (p *closures) held(closure ir.Value, offset int64, t ir.Type) ir.Value {
	f, m := p.Func, p.Func.Module
	if o := f.ObjectOf(closure); o.Global != 0 {
		return fold.Load(f, t, o.Global, o.Offset+offset)
	}
	if f.Op(closure) != ir.OpClosureMake || !p.Afford(f.NumArgs(closure)) {
		return 0
	}
	layout := layoutOf(f, closure, &p.fields)
	if uint64(offset) >= m.SizeOf(layout) {
		return 0
	}
	if i := m.ElemAt(layout, uint64(offset)); m.OffsetOf(layout, i) == uint64(offset) && p.fields[i] == t {
		return f.Arg(closure, int(i))
	}
	return 0
}

// code(make(@f, ...)) → @f, which makes the call direct. Null has no code, so the other origins decide.
func (p *closures) knownCode(v ir.Value) ir.Value {
	f := p.Func
	if closure := unconverted(f, f.Arg(v, 0)); f.Op(closure) == ir.OpClosureMake {
		return f.Arg(closure, 0)
	}
	sources := slices.DeleteFunc(p.origins.of(f, f.Arg(v, 0)), func(source ir.Value) bool { return f.Op(source) == ir.OpZero })
	if code := common(sources, func(source ir.Value) ir.Value { return p.held(source, 0, ir.Ptr) }); f.IsConst(code) {
		return code
	}
	return 0
}

func (p *closures) capturedValue(load ir.Value) ir.Value {
	f := p.Func
	if !f.MayHave(ir.OpClosureMake) || f.IsOrdered(load) {
		return 0
	}
	closure, offset, known := f.Arg(load, 0), int64(0), true
	if f.Op(closure) == ir.OpGEP {
		offset, known = f.ConstantOffset(closure)
		closure = f.Arg(closure, 0)
	}
	if closure = unconverted(f, closure); !known || f.Op(closure) != ir.OpClosureMake {
		return 0
	}
	return p.held(closure, offset, f.Type(load))
}

// delegate returns the closure that a call gives to this stub, or 0.
func (p *closures) delegate(call ir.Value, stub string) ir.Value {
	f := p.Func
	callee := f.Module.GlobalInfo(f.GlobalOf(f.Callee(call)))
	if callee.Name != stub || !callee.IsDeclaration() || f.Has(call, ir.MustTail) ||
		len(f.Module.TypeInfo(f.CallSignature(call).Type).Fields) == 0 || f.Type(f.Arg(call, 0)) != ir.Ptr {
		return 0
	}
	return unconverted(f, f.Arg(call, 0))
}

// callBound(make(_, code, target), arguments...) → code(target, arguments...)
func (p *closures) boundDelegate(call ir.Value) ir.Value {
	closure := p.delegate(call, ir.CallBoundSymbol)
	if closure == 0 {
		return 0
	}
	code, target := p.held(closure, wordSize, ir.Ptr), p.held(closure, 2*wordSize, ir.Ptr)
	if code == 0 || target == 0 {
		return 0
	}
	f, sig := p.Func, *p.Func.CallSignature(call)
	if sig.Params = slices.Clone(sig.Params); len(sig.Params) > 0 {
		sig.Params[0] = 0
	}
	f.SetArg(call, 0, target)
	return p.redirect(call, sig, code)
}

// callStatic(make(_, code), arguments...) → code(arguments...)
func (p *closures) staticDelegate(call ir.Value) ir.Value {
	closure := p.delegate(call, ir.CallStaticSymbol)
	if closure == 0 {
		return 0
	}
	code := p.held(closure, wordSize, ir.Ptr)
	if code == 0 {
		return 0
	}
	f, sig := p.Func, *p.Func.CallSignature(call)
	t := f.Module.TypeInfo(sig.Type)
	sig.Type, sig.Params = f.Module.FuncType(t.Elem, t.Fields[1:], t.Variadic), sig.Params[min(1, len(sig.Params)):]
	f.SetArgs(call, slices.Clone(f.Args(call)[1:])...)
	return p.redirect(call, sig, code)
}

// redirect drops what the call promised of memory, since it said that of other arguments.
func (p *closures) redirect(call ir.Value, sig ir.Signature, code ir.Value) ir.Value {
	f := p.Func
	sig.Func = 0
	f.SetSig(call, f.Module.InternSig(sig))
	f.SetArg(call, f.NumArgs(call)-1, code)
	return call
}

// A constant key path becomes its offsets, with a load between each two.
func (p *closures) keyPath(v ir.Value) ir.Value {
	f, m := p.Func, p.Func.Module
	offsets := make([]int64, 0, maxKeyPath)
	for step := f.ObjectOf(unconverted(f, f.Arg(v, 1))); len(offsets) == 0 || step.Global != 0; {
		offset, offsetKnown := m.IntAt(step, 0)
		next, nextKnown := m.PointerAt(step, wordSize)
		if !offsetKnown || !nextKnown || len(offsets) == maxKeyPath {
			return 0
		}
		offsets, step = append(offsets, offset), next
	}
	b := f.Before(v)
	address := b.Offset(0, f.Arg(v, 0), offsets[0])
	for _, offset := range offsets[1:] {
		address = b.Offset(0, b.Load(ir.Ptr, address), offset)
	}
	return address
}

// from(to(x)) → x
func (p *closures) inverse(call ir.Value) ir.Value {
	f := p.Func
	if f.NumArgs(call) != 2 || f.Op(f.Arg(call, 0)) != ir.OpCall || f.Has(call, ir.MustTail) {
		return 0
	}
	m, inner := f.Module, f.Arg(call, 0)
	from, to := m.GlobalInfo(f.GlobalOf(f.Callee(call))), m.GlobalInfo(f.GlobalOf(f.Callee(inner)))
	promise, promised := m.AttrSet(m.Signature(from.Sig).Func).Find(`"rt.inverse"`)
	if !promised || to.Name == "" || strings.TrimPrefix(promise.Arg, "=") != string(ir.AppendQuoted(nil, to.Name)) ||
		f.NumArgs(inner) != 2 || f.Type(f.Arg(inner, 0)) != f.Type(call) {
		return 0
	}
	return f.Arg(inner, 0)
}
