package jit

import (
	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/workloads/internal/script"
)

// javaScript specialises each operator as the profile suggests, as a forward pass
// does. It cannot see how a result is used, so it checks and boxes every one.
type javaScript struct{ *frame }

// The runtime sets each of these bytes to 1 to call off one kind of bet. The object
// model has no getters or writable globals, so no result depends on them.
const (
	implicitCallFlag = "runtime$implicitCall"
	invalidationFlag = "runtime$invalidated"
	writtenFlag      = "runtime$written"
)

func (t javaScript) unbroken(flag string) ir.Value {
	m := t.Func.Module
	g := m.LookupGlobal(flag)
	if g == 0 {
		g = m.AddGlobal(ir.GlobalInfo{Name: flag, ValueType: ir.I8})
	}
	return t.Cmp(ir.NE, t.Load(ir.I8, t.Func.Address(g)), t.Func.Int(ir.I8, 1))
}

func (t javaScript) bet(flag string, kind ir.GuardKind) ir.Value {
	ok := t.unbroken(flag)
	return t.guard(ok, ok, kind)
}

func (t javaScript) relyOn(bet *ir.Value) {
	if *bet != 0 {
		t.use(*bet)
		*bet = 0
	}
}

// argument checks on entry what the profile saw, whether or not the body needs it.
func (t javaScript) argument(v *value, p script.Profile) {
	switch {
	case p.Kind.IsNumber():
		t.expect(v, ir.FloatClass)
	case p.Kind == script.String:
		t.expect(v, ir.StringClass)
	case p.Kind == script.List:
		t.array(v)
	case p.Kind == script.Record:
		t.expect(v, ir.RecordClass)
		t.guardShape(v.boxed, p)
	}
}

func (javaScript) read(*value) {}

func (t javaScript) beforeInlining() { t.relyOn(&t.stillValid) }

// copy takes a global for the constant that it has been so far.
func (t javaScript) copy(v *value) value {
	if t.site().Form != script.Global {
		return *v
	}
	t.relyOn(&t.stillValid)
	x := v.boxed
	if v.isNumber() {
		x = t.as(v, loopType(v, t.site().Result))
	}
	return t.valueOf(t.guard(x, t.unbroken(writtenFlag), ir.GuardWrite))
}

func (t javaScript) truth(v *value) ir.Value {
	if v.int32 != 0 {
		return t.compareNumbers(ir.NE, v.int32, t.i32(0))
	}
	return t.Dynamic(ir.DynTruth, ir.I1, t.boxed(v))
}

func (t javaScript) apply(o ir.Operator, operands []*value) {
	result, ok := t.numeric(o, operands)
	if !ok {
		result, ok = t.structural(o, operands)
	}
	if ok {
		if v := t.finish(result); v.origin != 0 && v.int64 == 0 {
			t.boxed(v)
		}
		return
	}
	x := t.Dynamic(o, ir.Ptr, t.allBoxed(operands)...)
	t.finish(t.valueOf(x))
	switch o {
	case ir.DynIs, ir.DynIsNot, ir.DynList, ir.DynNot:
	case ir.DynCall:
		t.stillValid = t.bet(invalidationFlag, ir.GuardInvalidation)
	default:
		t.noImplicitCall = t.bet(implicitCallFlag, ir.GuardImplicitCall)
	}
}
