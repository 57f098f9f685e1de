package ownership

import (
	"slices"
	"strings"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/passes/pass"
)

const (
	boundDelegate pass.Rewrite = iota
	staticDelegate
	virtualDelegate
	invokedDelegate
)

// Delegates writes the runtime's delegate calls as what they are: closures whose
// code is a stub. The passes for closures and classes then see through them, and
// lower-runtime turns those that are left back into delegates.
var Delegates = pass.Info{
	Name:     "delegates",
	Summary:  "Turn the runtime's calls that make and invoke delegates into closure operations",
	Rewrites: []string{boundDelegate: "bound", staticDelegate: "static", virtualDelegate: "virtual", invokedDelegate: "invoke"},
	New:      func() pass.Pass { return pass.Func(delegates) },
}

func delegates(c *pass.Context) {
	f := c.Func
	for b := range f.Blocks() {
		for v := range f.Insts(b) {
			if op := f.Op(v); op != ir.OpCall && op != ir.OpInvoke {
				continue
			}
			if r, ok := recognise(f, v); ok {
				rewriteDelegate(f, v, r)
				c.Count(r)
			}
		}
	}
}

// recognise returns which of the runtime's functions a call is of, if it has that function's type.
func recognise(f *ir.Func, call ir.Value) (r pass.Rewrite, ok bool) {
	callee, args := f.Module.GlobalInfo(f.GlobalOf(f.Callee(call))), f.CallArgs(call)
	if !callee.IsDeclaration() || len(args) == 0 || f.Type(args[0]) != ir.Ptr || f.Has(call, ir.MustTail) {
		return 0, false
	}
	makes := f.Op(call) == ir.OpCall && f.Type(call) == ir.Ptr
	switch callee.Name {
	case ir.MakeDelegateSymbol:
		return boundDelegate, makes && len(args) == 2 && f.Type(args[1]) == ir.Ptr
	case ir.MakeStaticDelegateSymbol:
		return staticDelegate, makes && len(args) == 1
	case ir.MakeVirtualDelegateSymbol:
		return virtualDelegate, makes && len(args) == 2 && f.Type(args[1]) == ir.I32
	}
	suffix, invokes := strings.CutPrefix(callee.Name, ir.InvokeSymbol)
	return invokedDelegate, invokes && (suffix == "" || suffix[0] == '.')
}

func rewriteDelegate(f *ir.Func, call ir.Value, r pass.Rewrite) {
	b, first := f.Before(call), f.Arg(call, 0)
	switch r {
	case invokedDelegate:
		code := b.Runtime(ir.OpClosureCode, ir.Ptr, nil, first)
		f.SetArg(call, f.NumArgs(call)-1, code)
	case staticDelegate:
		f.Replace(call, makeClosure(b, ir.CallStaticSymbol, first))
	case boundDelegate:
		f.Replace(call, makeClosure(b, ir.CallBoundSymbol, first, f.Arg(call, 1)))
	case virtualDelegate:
		class := b.Runtime(ir.OpTypeOf, ir.Ptr, nil, first)
		receiver := b.Runtime(ir.OpIfaceMake, f.Module.StructType(ir.Ptr, ir.Ptr), nil, class, first)
		method := b.Runtime(ir.OpIfaceMethod, ir.Ptr, nil, receiver, f.Arg(call, 1))
		f.Replace(call, makeClosure(b, ir.CallBoundSymbol, method, first))
	}
}

func makeClosure(b ir.Builder, stub string, captured ...ir.Value) ir.Value {
	m := b.Func.Module
	code := b.Func.Address(m.Declare(stub, m.PlainSig(ir.Void)))
	return b.Runtime(ir.OpClosureMake, ir.Ptr, slices.Repeat([]ir.Type{ir.Ptr}, len(captured)), append([]ir.Value{code}, captured...)...)
}
