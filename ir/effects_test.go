package ir_test

import (
	"testing"

	"github.com/optbench/optbench/ir"
)

func TestEffects(t *testing.T) {
	const declarations = `
declare i32 @unknown()
declare i32 @pure() nounwind willreturn memory(none)
declare i32 @endless() nounwind memory(none)
declare i32 @old() nounwind willreturn readonly argmemonly
declare i32 @mixed() nounwind willreturn memory(read, argmem: none, errnomem: write)
declare void @rt.check.nil(ptr)
declare ptr @rt.new(ptr, i64)`
	for inst, want := range map[string]struct {
		memory                  ir.Memory
		removable, speculatable bool
	}{
		"sdiv i32 %x, 3":                   {ir.NoMemory, true, true},
		"sdiv i32 %x, -1":                  {ir.NoMemory, true, false},
		"udiv i32 3, %x":                   {ir.NoMemory, true, false},
		"load i32, ptr %p":                 {ir.ReadsArgs, true, false},
		"load volatile i32, ptr %p":        {ir.AnyMemory, false, false},
		"load atomic i32, ptr %p acquire":  {ir.AnyMemory, false, false},
		"call i32 @unknown()":              {ir.AnyMemory, false, false},
		"call i32 @pure()":                 {ir.NoMemory, true, false},
		`call i32 @pure() [ "tag"() ]`:     {ir.AnyMemory, false, false},
		"call i64 @pure()":                 {ir.AnyMemory, false, false},
		"call i32 @endless()":              {ir.NoMemory, false, false},
		"call i32 @old()":                  {ir.ReadsArgs, true, false},
		"call i32 @mixed()":                {ir.ReadsHidden | ir.ReadsOther | ir.WritesOther, false, false},
		"call void @rt.check.nil(ptr %p)":  {ir.NoMemory, false, false},
		"call i32 @llvm.ctpop.i32(i32 %x)": {ir.NoMemory, true, true},
		"call void @llvm.unheard.of()":     {ir.AnyMemory, false, false},
		"call ptr @rt.new(ptr %p, i64 8)":  {ir.ReadsHidden | ir.WritesHidden, true, false},
		`call void asm sideeffect "", ""() nounwind willreturn readnone`: {ir.NoMemory, false, false},
		"call void @llvm.memset.p0.i32(ptr %p, i8 0, i32 %x, i1 false)":  {ir.WritesArgs, false, false},
		"call void @llvm.memset.p0.i32(ptr %p, i8 0, i32 %x, i1 true)":   {ir.AnyMemory, false, false},
	} {
		f := parse(t, "define void @f(i32 %x, ptr %p) {\n"+inst+"\nret void\n}"+declarations).Funcs()[0]
		if v := f.First(f.Entry()); f.Memory(v) != want.memory || f.IsRemovable(v) != want.removable || f.IsSpeculatable(v) != want.speculatable {
			t.Errorf("%s: got {%d %v %v}, want %v", inst, f.Memory(v), f.IsRemovable(v), f.IsSpeculatable(v), want)
		}
	}
}
