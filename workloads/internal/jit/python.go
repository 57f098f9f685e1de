package jit

import (
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/workloads/internal/script"
)

// python emits generic operators on boxed values, and leaves it to the optimiser to
// specialise them. It infers no types, so many of its guards and checks are needless.
type python struct{ *frame }

var pythonClasses = map[script.Kind]ir.Builtin{
	script.None: ir.NoneClass, script.Bool: ir.BoolClass, script.Int: ir.IntClass, script.Float: ir.FloatClass, script.Double: ir.FloatClass,
	script.String: ir.StringClass, script.Tuple: ir.TupleClass, script.List: ir.ListClass,
}

func (t python) argument(v *value, p script.Profile) {
	if class := pythonClasses[p.Kind]; class != 0 {
		t.expect(v, class)
	}
}

func (python) beforeInlining() {}

// read checks that a variable has a value.
func (t python) read(v *value) {
	if v.boxed != 0 && !v.bound {
		t.checkNotNull(v, ir.FailUnbound)
	}
}

func (t python) checkNotNull(v *value, reason ir.Failure) {
	t.Runtime(ir.OpCheck, ir.Void, nil, t.Cmp(ir.NE, v.boxed, t.Func.Zero(ir.Ptr)), t.i32(int(reason)))
	v.bound = true
}

func (t python) copy(v *value) value {
	if t.site().Form == script.Unbound {
		return t.valueOf(t.Func.Zero(ir.Ptr))
	}
	return *v
}

func (t python) truth(v *value) ir.Value {
	if t.Func.Type(v.origin) == ir.I1 {
		return v.origin
	}
	t.argument(v, t.site().Operands[0])
	return t.Dynamic(ir.DynTruth, ir.I1, t.boxed(v))
}

func (t python) apply(o ir.Operator, operands []*value) {
	switch site := t.site(); {
	case site.Form == script.Unpack:
		t.unpack(operands[0], operands[1])
	case len(operands) == 2 && site.Operands[0].Kind == script.Counter:
		t.count(o, operands[0], operands[1])
	case site.Result.Kind == script.Double && floatOps[o] != 0 && isFloat(site.Operands[0]) && isFloat(site.Operands[1]):
		t.finish(t.valueOf(t.Binary(floatOps[o], t.double(operands[0]), t.double(operands[1]))))
	default:
		t.generic(o, operands)
	}
}

func isFloat(p script.Profile) bool { return p.Kind == script.Float || p.Kind == script.Double }

// count tests or steps the counter of a range, which is below its bound when it is stepped.
func (t python) count(o ir.Operator, counter, other *value) {
	x, y := t.int64(counter), t.int64(other)
	if o == ir.DynLess {
		t.finish(t.valueOf(t.Cmp(ir.SLT, x, y)))
		return
	}
	next := t.Binary(ir.OpAdd, x, y)
	t.Func.SetFlags(next, ir.NSW)
	t.finish(t.valueOf(next))
}

// unpack has a path for tuples alone.
func (t python) unpack(tuple, index *value) {
	if x := t.boxed(tuple); tuple.length == 0 {
		class, exactly := t.Func.Builtin(ir.TupleClass), t.i32(int(ir.ExactClass))
		slow, fast := t.Func.NewBlock(), t.Func.NewBlock()
		t.CondBr(t.Runtime(ir.OpIsA, ir.I1, nil, x, class, exactly), fast, slow)
		t.enter(slow)
		t.deoptimise()
		t.enter(fast)
		tuple.typed = typed{t.Runtime(ir.OpRefine, ir.Ptr, nil, x, class, exactly), ir.TupleClass, true}
	}
	i, _ := t.Func.Module.IntAt(t.Func.ObjectOf(index.origin), 0)
	t.finish(t.tupleItem(tuple, t.Func.Int(ir.I64, i)))
}

// examined returns how many leading operands an operator dispatches on. Only those are profiled.
func examined(o ir.Operator, operands int) int {
	switch o {
	case ir.DynIs, ir.DynIsNot, ir.DynTuple, ir.DynList, ir.DynRecord, ir.DynGet, ir.DynSet, ir.DynCall:
		return 0
	}
	return min(operands, 2)
}

func (t python) generic(o ir.Operator, operands []*value) {
	site := t.site()
	for i, v := range operands[:examined(o, len(operands))] {
		if !t.Func.IsConst(v.origin) {
			t.argument(v, site.Operands[i])
		}
	}
	result := t.finish(t.valueOf(t.Dynamic(o, ir.Ptr, t.allBoxed(operands)...)))
	switch o {
	case ir.DynIs, ir.DynIsNot:
		result.bound = true
	case ir.DynTuple, ir.DynList, ir.DynRecord:
		t.Runtime(ir.OpCheckNil, ir.Void, nil, result.boxed)
		result.bound = true
	default:
		t.checkNotNull(result, ir.FailError)
	}
	switch {
	case o == ir.DynNot, o == ir.DynTruth:
		x := t.Runtime(ir.OpRefine, ir.Ptr, nil, result.boxed, t.Func.Builtin(ir.BoolClass), t.i32(int(ir.ExactClass)))
		result.typed = typed{x, ir.BoolClass, true}
	case site.Result.Kind == script.Counter:
		t.int64(result)
	}
}
