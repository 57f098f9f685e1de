package golang

import (
	"fmt"
	"go/constant"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/optbench/optbench/ir"
)

// A function lowers one body. Its Builder is where the next instruction goes.
type function struct {
	ir.Builder
	m  *module
	f  *ir.Func
	fn *ssa.Function // nil in code that has no go/ssa form

	values   map[ssa.Value]ir.Value
	tuples   map[ssa.Value][]ir.Value
	starts   []ir.Block // by go/ssa's index; one block may become several
	ends     []ir.Block
	lastSlot ir.Value
	frame    ir.Value // the record of deferred calls, if there can be any
	thunks   int
}

func (m *module) newFunction(g ir.Global) *function {
	b := m.Begin(g)
	return &function{Builder: b, m: m, f: b.Func, values: map[ssa.Value]ir.Value{}, tuples: map[ssa.Value][]ir.Value{}}
}

func (l *function) lowerBody(fn *ssa.Function) {
	l.fn, l.starts, l.ends = fn, make([]ir.Block, len(fn.Blocks)), make([]ir.Block, len(fn.Blocks))
	l.starts[0] = l.Block()
	for i := 1; i < len(l.starts); i++ {
		l.starts[i] = l.f.NewBlock()
	}
	l.bindParams()
	skipped := unevaluated(fn)
	for _, block := range fn.DomPreorder() {
		l.Builder = l.f.AtEnd(l.starts[block.Index])
		if block == fn.Recover {
			l.runtime(leaveFrame, l.frame)
		}
		for _, instr := range block.Instrs {
			if !skipped[instr] && !isDeferBookkeeping(fn, instr) {
				l.lower(instr)
			}
		}
		l.ends[block.Index] = l.Block()
	}
	for _, block := range fn.Blocks {
		l.fillPhis(block)
	}
	l.m.End(l.f)
}

func (l *function) bindParams() {
	first := 0
	if takesClosure(l.fn) {
		first = 1
		captured := make([]ssa.Value, len(l.fn.FreeVars))
		for i, v := range l.fn.FreeVars {
			captured[i] = v
		}
		l.bindCaptured(captured)
	}
	for i, param := range l.fn.Params {
		l.values[param] = l.f.Param(first + i)
	}
}

func (l *function) fillPhis(block *ssa.BasicBlock) {
	for _, instr := range block.Instrs {
		phi, ok := instr.(*ssa.Phi)
		if !ok {
			return
		}
		for i, pred := range block.Preds {
			for _, e := range l.f.Succs(l.ends[pred.Index]) {
				if e.Block == l.starts[block.Index] {
					l.f.SetArg(l.values[phi], int(e.Index), l.value(phi.Edges[i]))
				}
			}
		}
	}
}

func (l *function) lower(instr ssa.Instruction) {
	v, ok := instr.(ssa.Value)
	if !ok {
		l.statement(instr)
		return
	}
	switch v := v.(type) {
	case *ssa.Call:
		l.bindResults(v, l.call(&v.Call))
	case *ssa.TypeAssert:
		l.bindResults(v, l.typeAssert(v))
	case *ssa.Lookup:
		l.bindResults(v, l.lookup(v))
	case *ssa.Next:
		l.bindResults(v, l.next(v))
	case *ssa.Select:
		l.bindResults(v, l.selectCase(v))
	case *ssa.UnOp:
		if v.Op == token.ARROW {
			l.bindResults(v, l.receive(v))
		} else {
			l.values[v] = l.unary(v)
		}
	default:
		l.values[v] = l.expression(v)
	}
}

func (l *function) bindResults(v ssa.Value, results []ir.Value) {
	if _, ok := v.Type().(*types.Tuple); ok {
		l.tuples[v] = results
	} else if len(results) > 0 {
		l.values[v] = results[0]
	}
}

func (l *function) statement(instr ssa.Instruction) {
	switch s := instr.(type) {
	case *ssa.Jump:
		l.Br(l.starts[s.Block().Succs[0].Index])
	case *ssa.If:
		l.CondBr(l.value(s.Cond), l.starts[s.Block().Succs[0].Index], l.starts[s.Block().Succs[1].Index])
	case *ssa.Return:
		l.ret(s)
	case *ssa.Panic:
		l.raise(l.value(s.X))
		l.Unreachable()
	case *ssa.Store:
		l.assign(s)
	case *ssa.MapUpdate:
		l.runtime(mapSet, l.pointer(s.Map), l.spill(s.Key), l.spill(s.Value))
	case *ssa.Send:
		l.runtime(chanSend, l.value(s.Chan), l.spill(s.X))
	case *ssa.Go:
		l.runtime(startGoroutine, l.delay(&s.Call))
	case *ssa.Defer:
		l.runtime(deferCall, l.value(s.DeferStack), l.delay(&s.Call))
	case *ssa.RunDefers:
		l.runtime(leaveFrame, l.frame)
	default:
		panic(fmt.Sprintf("no lowering for %T", s))
	}
}

func (l *function) expression(v ssa.Value) ir.Value {
	switch v := v.(type) {
	case *ssa.Alloc:
		return l.alloc(v)
	case *ssa.Phi:
		return l.f.NewPhi(l.Block(), l.m.layout(v.Type()).value)
	case *ssa.Extract:
		return l.tuples[v.Tuple][v.Index]
	case *ssa.BinOp:
		return l.binary(v)
	case *ssa.ChangeType:
		return l.value(v.X)
	case *ssa.Convert:
		return l.convert(l.value(v.X), v.X.Type(), v.Type())
	case *ssa.FieldAddr:
		return l.Offset(ir.InBounds, l.pointer(v.X), l.m.layout(elemType(v.X.Type())).offsets[v.Field])
	case *ssa.Field:
		return l.part(l.value(v.X), v.X.Type(), v.Field, v.Type())
	case *ssa.IndexAddr:
		return l.element(v.X, v.Index, elemType(v.Type()))
	case *ssa.Index:
		return l.load(v.Type(), l.element(v.X, v.Index, v.Type()))
	case *ssa.Slice:
		return l.slice(v)
	case *ssa.SliceToArrayPointer:
		return l.sliceToArrayPointer(v)
	case *ssa.MakeSlice:
		return l.makeSlice(v)
	case *ssa.MakeMap:
		return l.makeMap(v)
	case *ssa.MakeChan:
		return l.makeChan(v)
	case *ssa.MakeClosure:
		return l.closure(l.m.function(v.Fn.(*ssa.Function)), v.Bindings)
	case *ssa.MakeInterface:
		return l.makeInterface(v)
	case *ssa.ChangeInterface:
		return l.changeInterface(v)
	case *ssa.Range:
		return l.iterator(v)
	}
	panic(fmt.Sprintf("no lowering for %T", v))
}

func (l *function) value(v ssa.Value) ir.Value {
	switch v := v.(type) {
	case *ssa.Const:
		return l.constant(v)
	case *ssa.Global:
		return l.f.Address(l.m.variable(v))
	case *ssa.Function:
		return l.f.Address(l.m.staticClosure(v))
	}
	return l.values[v]
}

func (l *function) constant(c *ssa.Const) ir.Value {
	if c.Value == nil {
		return l.zero(c.Type())
	}
	switch t, info := l.m.layout(c.Type()).value, basicInfo(c.Type()); {
	case info&types.IsBoolean != 0:
		return l.f.Bool(constant.BoolVal(c.Value))
	case t == ir.Ptr && c.Uint64() == 0:
		return l.null()
	case t == ir.Ptr: // an unsafe.Pointer
		return l.Cast(ir.OpIntToPtr, l.int(int64(c.Uint64())), t)
	case info&types.IsString != 0 && c.Value.Kind() == constant.Int: // converted in generic code
		return l.runtime(encodeRune, l.int(c.Int64()))
	case info&types.IsString != 0:
		return l.f.Const(l.m.stringConst(constant.StringVal(c.Value)))
	case info&types.IsUnsigned != 0:
		return l.f.Int(t, int64(c.Uint64()))
	case info&types.IsInteger != 0:
		return l.f.Int(t, c.Int64())
	case info&types.IsFloat != 0:
		return l.float(t, constant.Real(c.Value))
	case info&types.IsComplex != 0:
		part := l.m.ElemType(t, realField)
		re, im := l.float(part, constant.Real(c.Value)), l.float(part, constant.Imag(c.Value))
		return l.f.Const(l.m.AggregateConst(t, l.f.ConstOf(re), l.f.ConstOf(im)))
	}
	panic("no lowering for the constant " + c.String())
}

// float rounds once, straight to t. No constant is a negative zero.
func (l *function) float(t ir.Type, c constant.Value) ir.Value {
	x, _ := constant.Float64Val(c)
	if t == ir.Float {
		narrow, _ := constant.Float32Val(c)
		x = float64(narrow)
	}
	if x == 0 {
		return l.f.Zero(t)
	}
	return l.f.Float(t, x)
}

func (l *function) int(n int64) ir.Value { return l.f.Int(ir.I64, n) }

func (l *function) null() ir.Value { return l.f.Zero(ir.Ptr) }

// word returns an integer of any type as an i64.
func (l *function) word(v ssa.Value) ir.Value {
	if c, ok := v.(*ssa.Const); ok && isSigned(c.Type()) {
		return l.int(c.Int64())
	} else if ok {
		return l.int(int64(c.Uint64()))
	}
	return l.Resize(l.value(v), ir.I64, isSigned(v.Type()))
}

func (l *function) aggregate(t ir.Type, fields ...ir.Value) ir.Value {
	result := l.f.Poison(t)
	for i, x := range fields {
		result = l.InsertValue(result, x, i)
	}
	return result
}

// when evaluates then only if cond holds, and is otherwise the other value.
func (l *function) when(cond ir.Value, then func() ir.Value, otherwise ir.Value) ir.Value {
	taken := l.f.NewBlockAfter(l.Block())
	join := l.f.NewBlockAfter(taken)
	l.CondBr(cond, taken, join)
	l.Builder = l.f.AtEnd(taken)
	x := then()
	l.Br(join)
	l.Builder = l.f.AtEnd(join)
	return l.Inst(ir.OpPhi, l.f.Type(x), otherwise, x)
}
