package global

import (
	"slices"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/analysis"
	"github.com/optbench/optbench/passes/internal/linking"
	"github.com/optbench/optbench/passes/pass"
)

const (
	constantArgument pass.Rewrite = iota
	constantResult
	unusedArgument
)

// ConstArgs goes down the call graph with constant arguments, and up it with constant results.
// No function changes its type: an argument that is not needed becomes poison, which takes no code to pass.
var ConstArgs = pass.Info{
	Name:     "const-args",
	Summary:  "Use the constants that every call passes or gets, and stop passing what is not used",
	Rewrites: []string{constantArgument: "constant-argument", constantResult: "constant-result", unusedArgument: "unused-argument"},
	Scope:    pass.ModuleScope,
	New:      func() pass.Pass { return pass.Func(propagateConstants) },
}

// A call is a direct one.
type call struct {
	f *ir.Func
	v ir.Value
}

func propagateConstants(c *pass.Context) {
	graph := analysis.NewCallGraph(c.Module)
	bottomUp := slices.DeleteFunc(slices.Concat(graph.Levels()...), func(f *ir.Func) bool { return !c.MayEdit(f) || !linking.IsFinal(f) })
	calls := findCalls(c.Module)
	for _, f := range slices.Backward(bottomUp) {
		if graph.KnowsCallers(f.Global) {
			useConstantArguments(c, f, calls[f.Global])
		}
	}
	for _, f := range bottomUp {
		// A call that must stay a tail call ties its result and its arguments to those of its function.
		editable := slices.DeleteFunc(calls[f.Global], func(x call) bool { return !c.MayEdit(x.f) || x.f.Has(x.v, ir.MustTail) })
		useConstantResult(c, f, editable)
		dropUnusedArguments(c, f, editable)
	}
}

// findCalls returns the calls of each function that has a body.
func findCalls(m *ir.Module) [][]call {
	calls := make([][]call, m.NumGlobals())
	for _, f := range m.Funcs() {
		for b := range f.Blocks() {
			for v := range f.Insts(b) {
				if g := f.DirectCallee(v); m.GlobalInfo(g).Body != nil {
					calls[g] = append(calls[g], call{f, v})
				}
			}
		}
	}
	return calls
}

// isPlain reports whether a parameter holds just the value of its argument.
func isPlain(f *ir.Func, param ir.Value) bool {
	return f.ParamAttrs(param).Facts&(ir.ByVal|ir.InAllocaArg|ir.SwiftErrorArg) == 0 && f.Type(param) != ir.Token
}

// isPortable reports whether v is a constant that means the same in every function and thread.
func isPortable(f *ir.Func, v ir.Value) bool {
	for g := range f.GlobalsIn(v) {
		if f.Module.GlobalInfo(g).ThreadLocal != "" {
			return false
		}
	}
	return f.IsConst(v) && !f.Op(v).IsUndefined()
}

func useConstantArguments(c *pass.Context, f *ir.Func, calls []call) {
	for i := range f.NumParams() {
		param := f.Param(i)
		if !f.IsUsed(param) || !isPlain(f, param) {
			continue
		}
		constant := commonArgument(f, i, calls)
		if constant != 0 && allowDirectAccess(f, param, calls) {
			f.ReplaceUses(param, f.Const(constant))
			c.Count(constantArgument)
		}
	}
}

// allowDirectAccess lets f do to other memory what it does through a parameter, since that is to become a constant.
// It reports false, and changes nothing, if a call promises otherwise.
func allowDirectAccess(f *ir.Func, param ir.Value, calls []call) bool {
	m, info := f.Module, f.Module.GlobalInfo(f.Global)
	if !m.Scalar(f.Type(param)).IsPtr() {
		return true
	}
	lacking := func(stated ir.Memory) ir.Memory {
		return directions(stated&argMemory) & f.ParamAttrs(param).Memory & otherMemory &^ stated
	}
	if slices.ContainsFunc(calls, func(x call) bool { return lacking(m.AttrSet(x.f.CallSignature(x.v).Func).Memory) != 0 }) {
		return false
	}
	if stated := f.Attrs().Memory; lacking(stated) != 0 {
		sig := *f.Signature()
		sig.Func = m.WithMemory(sig.Func, stated|lacking(stated))
		info.Sig = m.InternSig(sig)
	}
	return true
}

func commonArgument(f *ir.Func, i int, calls []call) (common ir.Const) {
	for _, x := range calls {
		arg := x.f.Arg(x.v, i)
		if x.f == f && arg == f.Param(i) {
			continue
		}
		if !isPortable(x.f, arg) || (common != 0 && x.f.ConstOf(arg) != common) {
			return 0
		}
		common = x.f.ConstOf(arg)
	}
	return common
}

func useConstantResult(c *pass.Context, f *ir.Func, calls []call) {
	var result ir.Value
	for b := range f.Blocks() {
		if ret := f.Last(b); f.Op(ret) == ir.OpRet {
			if f.NumArgs(ret) == 0 || (result != 0 && f.Arg(ret, 0) != result) {
				return
			}
			result = f.Arg(ret, 0)
		}
	}
	// After a guard fails, bytecode may return anything.
	if !isPortable(f, result) || hasOp(f, ir.Op.IsGuard) {
		return
	}
	for _, x := range calls {
		if x.f.IsUsed(x.v) {
			x.f.ReplaceUses(x.v, x.f.Const(f.ConstOf(result)))
			c.Count(constantResult)
		}
	}
}

func dropUnusedArguments(c *pass.Context, f *ir.Func, calls []call) {
	m, info := c.Module, c.Module.GlobalInfo(f.Global)
	for i := range f.NumParams() {
		param := f.Param(i)
		// The callee gives back a returned or sret argument, whatever its code says.
		attrs := f.ParamAttrs(param)
		if f.IsUsed(param) || !isPlain(f, param) || attrs.Facts&(ir.Returned|ir.StructRet) != 0 || attrs.Lists("byref") {
			continue
		}
		for _, x := range calls {
			if poison := x.f.Poison(f.Type(param)); x.f.Arg(x.v, i) != poison && !x.f.ArgPromises(x.v, i).Has(ir.Returned) {
				x.f.SetArg(x.v, i, poison)
				x.f.SetSig(x.v, allowingPoison(m, x.f.Sig(x.v), i))
				info.Sig = allowingPoison(m, info.Sig, i)
				c.Count(unusedArgument)
			}
		}
	}
}

// allowingPoison keeps, of the attributes of parameter i, only those that say how it is passed.
func allowingPoison(m *ir.Module, sig ir.Sig, i int) ir.Sig {
	passing := []string{"zeroext", "signext", "noext", "inreg", "nest", "swiftself", "swiftasync", "alignstack"}
	attrs := m.WithoutAttrs(m.Signature(sig).Param(i), func(a ir.Attr) bool { return !slices.Contains(passing, a.Name) })
	return m.WithParamAttrs(sig, i, attrs)
}
