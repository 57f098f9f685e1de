package golang

import (
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"slices"
	"strconv"

	"golang.org/x/tools/go/ssa"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/workloads/internal/target"
)

// A module is the IR of one Go package, while it is built on one goroutine.
type module struct {
	*target.Module
	program *program
	pkg     *ssa.Package
	caller  *caller  // the function being lowered
	wanted  []shared // the shared functions that were mentioned

	stringType, sliceType, ifaceType ir.Type

	layouts    map[types.Type]*layout
	typeNames  map[types.Type]string
	symbols    map[ssa.Value]ir.Global
	strings    map[string]ir.Const
	operations map[ir.Global]ir.Op // the runtime operations that are declared
}

// A shared function belongs to no package: an instance, a wrapper, a thunk, a
// bound method or an adapter. The first module that wants one defines it.
type shared struct {
	symbol string
	caller *caller
	define func()
}

func newModule(p *program, pkg *ssa.Package) *module {
	m := &module{
		Module: target.NewModule(pkg.Pkg.Path()), program: p, pkg: pkg,
		layouts: map[types.Type]*layout{}, typeNames: map[types.Type]string{},
		symbols: map[ssa.Value]ir.Global{}, strings: map[string]ir.Const{}, operations: map[ir.Global]ir.Op{},
	}
	m.stringType, m.sliceType = m.StructType(ir.Ptr, ir.I64), m.StructType(ir.Ptr, ir.I64, ir.I64)
	m.ifaceType = m.StructType(ir.Ptr, ir.Ptr)
	return m
}

// defineOwn defines the variables and functions that the package declares.
func (m *module) defineOwn(files []*ast.File, info *types.Info) {
	functions := m.program.build(m.pkg, files, info)
	for _, name := range slices.Sorted(maps.Keys(m.pkg.Members)) {
		if v, ok := m.pkg.Members[name].(*ssa.Global); ok {
			m.variable(v)
		}
	}
	for _, fn := range functions {
		m.define(fn)
	}
}

// defineShared defines the wanted functions that are not taken, and those that they want.
func (m *module) defineShared(taken map[string]bool) {
	for i := 0; i < len(m.wanted); i++ {
		if s := m.wanted[i]; !taken[s.symbol] {
			taken[s.symbol] = true
			m.caller = s.caller
			s.define()
		}
	}
}

// define lowers a function with those nested in it, and frees their go/ssa form.
func (m *module) define(fn *ssa.Function) {
	if fn.Blocks == nil {
		return // in assembly, or linked by name to another
	}
	outer := m.caller
	m.caller = &caller{fn.Syntax(), m.GlobalInfo(m.function(fn)).Name, outer}
	m.newFunction(m.function(fn)).lowerBody(fn)
	for _, nested := range fn.AnonFuncs {
		m.define(nested)
	}
	fn.Blocks, fn.Recover, fn.Locals, fn.Params, fn.AnonFuncs = nil, nil, nil, nil, nil
	m.caller = outer
}

// declare returns a function's symbol, and whether this is its first mention.
func (m *module) declare(symbol string, sig ir.Sig) (g ir.Global, first bool) {
	if g = m.LookupGlobal(symbol); g != 0 {
		if m.GlobalInfo(g).Sig != sig {
			panic(fmt.Sprintf("two functions have the symbol %s", symbol))
		}
		return g, false
	}
	return m.AddGlobal(ir.GlobalInfo{Name: symbol, Kind: ir.GlobalFunc, Sig: sig, DSOLocal: true}), true
}

// takesClosure reports whether the first parameter of fn is its own closure.
func takesClosure(fn *ssa.Function) bool { return fn.Parent() != nil || len(fn.FreeVars) > 0 }

func (m *module) function(fn *ssa.Function) ir.Global {
	if g := m.symbols[fn]; g != 0 {
		return g
	}
	var lead []ir.Type
	if takesClosure(fn) {
		lead = []ir.Type{ir.Ptr}
	} else if receiver := fn.Signature.Recv(); receiver != nil {
		lead = []ir.Type{m.layout(receiver.Type()).value}
	}
	symbol := m.funcName(fn)
	g, first := m.declare(symbol, m.signature(fn.Signature, lead...))
	if first && fn.Pkg == nil && fn.Parent() == nil {
		m.wanted = append(m.wanted, shared{symbol, m.caller, func() { m.define(fn) }})
	}
	m.symbols[fn] = g
	return g
}

// signature gives the parameters of sig after lead. Results that cannot be SSA
// values go to memory that a last parameter points at.
func (m *module) signature(sig *types.Signature, lead ...ir.Type) ir.Sig {
	params := lead
	for v := range sig.Params().Variables() {
		params = append(params, m.layout(v.Type()).value)
	}
	result, inMemory := m.resultType(sig.Results())
	if !inMemory {
		return m.PlainSig(result, params...)
	}
	attrs := make([]ir.Attrs, len(params), len(params)+1)
	_, size := m.resultOffsets(sig.Results())
	return m.InternSig(ir.Signature{Type: m.FuncType(result, append(params, ir.Ptr), false), Params: append(attrs, m.resultArea(size))})
}

// resultArea describes the last parameter of a function whose results are in
// memory. The caller lends it for the call alone, and reads it only after a return.
func (m *module) resultArea(size int64) ir.Attrs {
	return m.InternAttrs(
		ir.Attr{Name: "noalias"}, ir.Attr{Name: "nocapture"}, ir.Attr{Name: "writable"}, ir.Attr{Name: "dead_on_unwind"},
		ir.Attr{Name: "align", Arg: " 8"},
		ir.Attr{Name: "dereferenceable", Arg: fmt.Sprintf("(%d)", size)},
		ir.Attr{Name: "initializes", Arg: fmt.Sprintf("((0, %d))", size)})
}

func (m *module) resultType(results *types.Tuple) (t ir.Type, inMemory bool) {
	fields := make([]ir.Type, 0, 8)
	for v := range results.Variables() {
		l := m.layout(v.Type())
		if l.large {
			return ir.Void, true
		}
		fields = append(fields, l.value)
	}
	switch len(fields) {
	case 0:
		return ir.Void, false
	case 1:
		return fields[0], false
	}
	return m.StructType(fields...), false
}

// staticClosure returns a function that captures nothing, as a func value.
func (m *module) staticClosure(fn *ssa.Function) ir.Global {
	code := m.function(fn)
	symbol := m.GlobalInfo(code).Name + "$closure"
	if g := m.LookupGlobal(symbol); g != 0 {
		return g
	}
	if !takesClosure(fn) {
		code = m.adapter(code)
	}
	return m.constant(symbol, ir.Private, m.AggregateConst(m.StructType(ir.Ptr), m.GlobalConst(code)))
}

// adapter returns a function that takes a closure first, and passes the rest to callee.
func (m *module) adapter(callee ir.Global) ir.Global {
	info := m.GlobalInfo(callee)
	t, symbol := m.TypeInfo(info.ValueType), info.Name+"$func"
	g, _ := m.declare(symbol, m.PlainSig(t.Elem, append([]ir.Type{ir.Ptr}, t.Fields...)...))
	m.wanted = append(m.wanted, shared{symbol, m.caller, func() {
		l := m.newFunction(g)
		args := make([]ir.Value, len(t.Fields))
		for i := range args {
			args[i] = l.f.Param(1 + i)
		}
		if result := l.Call(callee, args...); t.Elem == ir.Void {
			l.Ret()
		} else {
			l.Ret(result)
		}
		m.End(l.f)
	}})
	return g
}

func (m *module) variable(v *ssa.Global) ir.Global {
	g := m.symbols[v]
	if g == 0 {
		l := m.layout(elemType(v.Type()))
		info := ir.GlobalInfo{Name: qualify(v.Pkg.Pkg, v.Name()), ValueType: l.memory, Align: uint64(l.align), DSOLocal: true}
		if v.Pkg == m.pkg {
			info.Init = m.ZeroConst(l.memory)
		}
		g = m.AddGlobal(info)
		m.symbols[v] = g
	}
	return g
}

func (m *module) constant(symbol string, linkage ir.Linkage, init ir.Const) ir.Global {
	t := m.ConstInfo(init).Type
	info := ir.GlobalInfo{Name: symbol, Linkage: linkage, Constant: true, ValueType: t, Align: m.AlignOf(t), Init: init, DSOLocal: true}
	if linkage == ir.Private {
		info.DSOLocal, info.UnnamedAddr = false, "unnamed_addr" // private implies dso_local
	}
	return m.AddGlobal(info)
}

func (m *module) stringConst(s string) ir.Const {
	if s == "" {
		return m.ZeroConst(m.stringType)
	}
	c := m.strings[s]
	if c == 0 {
		data := m.constant(".s"+strconv.Itoa(len(m.strings)), ir.Private, m.BytesConst(s))
		c = m.AggregateConst(m.stringType, m.GlobalConst(data), m.IntConst(ir.I64, int64(len(s))))
		m.strings[s] = c
	}
	return c
}
