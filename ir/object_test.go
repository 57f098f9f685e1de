package ir_test

import (
	"strings"
	"testing"

	"github.com/optbench/optbench/ir"
	"github.com/optbench/optbench/ir/bytecode"
	"github.com/optbench/optbench/ir/llvm"
)

const objects = `
@runtime$String = external constant i8
@runtime$Code = external constant i8
@name = constant { ptr, i64, [2 x i8] } { ptr @runtime$String, i64 2, [2 x i8] c"hi" }
@Shape = constant { ptr, ptr, ptr } { ptr @Shape, ptr null, ptr @shapes }
@Circle = constant { ptr, ptr, ptr } { ptr @Circle, ptr @Shape, ptr null }
@Loose = global { ptr, ptr, ptr } { ptr @Loose, ptr @Shape, ptr @shapes }
@shapes = constant [2 x ptr] [ptr @Circle, ptr null]
@text = constant [10 x i8] c"return k0\00"
@code = constant [3 x ptr] [ptr @runtime$Code, ptr @text, ptr getelementptr (i8, ptr @name, i64 8)]
`

func TestConstantObjects(t *testing.T) {
	m, err := llvm.Parse("objects.ll", []byte(objects), 1)
	if err != nil {
		t.Fatal(err)
	}
	at := func(name string, offset int64) ir.Object {
		return ir.Object{Global: m.LookupGlobal(name), Offset: offset}
	}
	var p bytecode.Program
	if err := p.Read(m, at("code", 8)); err != nil {
		t.Fatal(err)
	}
	name, _ := m.PointerAt(at("code", 8), bytecode.ConstantOffset(p.Instructions[0].Args[0]))
	if text, _ := m.StringOf(name); text != "hi" || m.AsBuiltin(m.ClassOf(name)) != ir.StringClass {
		t.Errorf("the constant is %q, of class %v", text, m.ClassOf(name))
	}
	if parent, _ := m.ParentOf(at("Circle", 0)); parent != at("Shape", 0) {
		t.Errorf("the parent of Circle is %v", parent)
	}
	if members, closed := m.MembersOf(at("Shape", 0), nil); !closed || len(members) != 1 || members[0] != at("Circle", 0) {
		t.Errorf("Shape has the members %v, closed: %v", members, closed)
	}
	for _, open := range []ir.Object{at("Circle", 0), at("Loose", 0), m.Builtin(ir.ListClass), {}} {
		if _, closed := m.MembersOf(open, nil); closed {
			t.Errorf("%v is taken to be closed", open)
		}
	}
	if n, _ := m.IntAt(m.Builtin(ir.TrueObject), 0); n != 1 {
		t.Errorf("True holds %d", n)
	}
}

func TestRuntimeOperationsAreVerified(t *testing.T) {
	const guard, frame = `call ptr @rt.guard.type(ptr %x, ptr %x, i32 1)`, `"deopt"(ptr @code, i32 0, `
	for call, want := range map[string]string{
		guard + `[` + frame + `i32 3, ptr %x, i16 0, double 1.0, ptr @code, i32 0, i32 0)]`: "",
		guard:                                                 "needs a frame state",
		guard + `[` + frame + `i32 2, ptr %x)]`:               "fewer registers",
		guard + `[` + frame + `i32 0, ptr %x)]`:               "three constants",
		guard + `[` + frame + `i32 1, i16 0)]`:                "earlier register",
		guard + `[` + frame + `i32 3, ptr %x, i16 0, i16 1)]`: "earlier register",
		guard + `[` + frame + `i32 1, float 1.0)]`:            "has a register that",
		`call i1 @rt.isa(ptr %x, ptr %x, i32 4)`:              "out of range",
		`call i1 @rt.isa(ptr %x, ptr %x, i32 %n)`:             "lacks a constant",
		`call ptr @rt.dynamic.call.2(ptr %x, ptr %x)`:         "",
		`call ptr @rt.dynamic.negate(ptr %x, ptr %x)`:         "wrong number",
		`call ptr @rt.dynamic.frob(ptr %x, ptr %x)`:           "names no operator",
		`call {i32, {}, ptr} @rt.enum.make(i32 1, ptr %x)`:    "",
		`call {i32, {}, ptr} @rt.enum.make(i32 0, ptr %x)`:    "needs a case",
		`call {i32, {}, ptr} @rt.enum.make(i32 2, ptr %x)`:    "needs a case",
	} {
		_, err := llvm.Parse("ops.ll", []byte(objects+`
declare ptr @rt.guard.type(ptr, ptr, i32)
declare i1 @rt.isa(ptr, ptr, i32)
declare ptr @rt.dynamic.call.2(ptr, ptr)
declare ptr @rt.dynamic.negate(ptr, ptr)
declare ptr @rt.dynamic.frob(ptr, ptr)
declare {i32, {}, ptr} @rt.enum.make(i32, ptr)
define ptr @f(ptr %x, i32 %n) {
  %y = `+call+`
  ret ptr %x
}`), 1)
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", call, err, want)
		}
	}
}
