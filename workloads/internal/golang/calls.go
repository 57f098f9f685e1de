package golang

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/optbench/optbench/ir"
)

// call returns a value for each result.
func (l *function) call(c *ssa.CallCommon) []ir.Value {
	if builtin, ok := c.Value.(*ssa.Builtin); ok {
		return []ir.Value{l.builtin(builtin, c.Args)}
	}
	if fn := c.StaticCallee(); fn != nil && fn.Pkg != nil && fn.Pkg.Pkg == types.Unsafe {
		return nil // go/ssa initialises every import, but this one has no code
	}
	code, sig, args := l.callee(c)
	for _, arg := range c.Args {
		args = append(args, l.value(arg))
	}
	results := c.Signature().Results()
	values := make([]ir.Value, results.Len())
	if _, inMemory := l.m.resultType(results); inMemory {
		offsets, size := l.m.resultOffsets(results)
		area := l.bytesSlot(size)
		l.CallIndirect(sig, code, append(args, area)...)
		for i := range values {
			values[i] = l.view(results.At(i).Type(), l.Offset(ir.InBounds, area, offsets[i]))
		}
		return values
	}
	result := l.CallIndirect(sig, code, args...)
	if len(values) == 1 {
		return []ir.Value{result}
	}
	for i := range values {
		values[i] = l.Extract(result, i)
	}
	return values
}

// callee returns the code to call, and the argument that comes before go/ssa's, if any.
func (l *function) callee(c *ssa.CallCommon) (code ir.Value, sig ir.Sig, lead []ir.Value) {
	if fn, ok := c.Value.(*ssa.Function); ok {
		if takesClosure(fn) {
			lead = []ir.Value{l.null()}
		}
		g := l.m.function(fn)
		return l.f.Address(g), l.m.GlobalInfo(g).Sig, lead
	}
	sig = l.m.signature(c.Signature(), ir.Ptr)
	if c.IsInvoke() {
		iface := l.value(c.Value)
		l.checkNil(l.ifacePart(ir.OpIfaceTable, iface))
		return l.methodOf(iface, c.Value.Type(), c.Method), sig, []ir.Value{l.ifacePart(ir.OpIfaceData, iface)}
	}
	closure := l.pointer(c.Value)
	return l.operation(ir.OpClosureCode, ir.Ptr, nil, closure), l.m.takingClosure(sig), []ir.Value{closure}
}

func (m *module) resultOffsets(results *types.Tuple) (offsets []int64, size int64) {
	last := results.Len() - 1
	offsets = sizes.Offsetsof(slices.Collect(results.Variables()))
	return offsets, offsets[last] + m.layout(results.At(last).Type()).size
}

func (l *function) ret(s *ssa.Return) {
	values := make([]ir.Value, len(s.Results))
	for i, v := range s.Results {
		values[i] = l.value(v)
	}
	results := l.fn.Signature.Results()
	switch t, inMemory := l.m.resultType(results); {
	case inMemory:
		offsets, _ := l.m.resultOffsets(results)
		area := l.f.Param(l.f.NumParams() - 1)
		for i, x := range values {
			l.store(results.At(i).Type(), x, l.Offset(ir.InBounds, area, offsets[i]))
		}
		l.Ret()
	case len(values) != results.Len():
		l.Unreachable() // the end of a body that the type checker knows is not reached
	case len(values) > 1:
		l.Ret(l.aggregate(t, values...))
	default:
		l.Ret(values...)
	}
}

// closure captures a large value as a pointer to a copy on the heap.
func (l *function) closure(code ir.Global, captured []ssa.Value) ir.Value {
	args := []ir.Value{l.f.Address(code)}
	var overloads []ir.Type
	for _, v := range captured {
		x := l.toMemory(l.value(v))
		if l.m.layout(v.Type()).large {
			x = l.heapCopy(v.Type(), x)
		}
		args, overloads = append(args, x), append(overloads, l.f.Type(x))
	}
	return l.operation(ir.OpClosureMake, ir.Ptr, overloads, args...)
}

// bindCaptured loads, from the first parameter, what [function.closure] put there.
func (l *function) bindCaptured(captured []ssa.Value) {
	fields := []ir.Type{ir.Ptr}
	for _, v := range captured {
		if held := l.m.layout(v.Type()); held.large {
			fields = append(fields, ir.Ptr)
		} else {
			fields = append(fields, held.memory)
		}
	}
	closure := l.m.StructType(fields...)
	for i, v := range captured {
		address := l.Offset(ir.InBounds, l.f.Param(0), int64(l.m.OffsetOf(closure, uint64(1+i))))
		if l.m.layout(v.Type()).large {
			l.values[v] = l.Load(ir.Ptr, address)
		} else {
			l.values[v] = l.load(v.Type(), address)
		}
	}
}
