package worker

import (
	"reflect"
	"testing"

	"github.com/optbench/optbench/ir/llvm"
	"github.com/optbench/optbench/runner/internal/protocol"
)

func TestManagedMetrics(t *testing.T) {
	m, err := llvm.Parse("counts.ll", []byte(`
@code = external constant i8
declare ptr @rt.guard.type(ptr, ptr, i32)
declare void @rt.check.nil(ptr)
declare void @rt.use(ptr)
declare void @rt.retain(ptr)
declare void @rt.release(ptr)
declare ptr @rt.box(ptr, i64)
declare ptr @rt.temp.box(ptr, i64)
declare ptr @rt.dynamic.add(ptr, ptr)
declare ptr @rt.dynamic.less(ptr, ptr)
declare ptr @runtime$makeStaticDelegate(ptr)
declare void @runtime$invoke.void(ptr)

define ptr @f(ptr %x, i64 %n) {
  call void @rt.check.nil(ptr %x)
  %y = call ptr @rt.guard.type(ptr %x, ptr %x, i32 1) [ "deopt"(ptr @code, i32 0, i32 4, ptr %x, i16 0, ptr poison, i64 7, ptr @code, i32 0, i32 1, i64 %n) ]
  call void @rt.use(ptr %y)
  call void @rt.retain(ptr %x)
  call void @rt.release(ptr %x)
  call void @rt.release(ptr %x)
  %box = call ptr @rt.box(ptr null, i64 %n)
  %temp = call ptr @rt.temp.box(ptr null, i64 %n)
  %sum = call ptr @rt.dynamic.add(ptr %x, ptr %x)
  %less = call ptr @rt.dynamic.less(ptr %x, ptr %x)
  %delegate = call ptr @runtime$makeStaticDelegate(ptr @f)
  call void @runtime$invoke.void(ptr %delegate)
  call void %x()
  call void asm "", ""()
  ret ptr %x
}`), 1)
	if err != nil {
		t.Fatal(err)
	}
	want := protocol.Counts{
		Instructions: 14, Blocks: 1, Calls: 4, IndirectCalls: 2, Guards: 2, HeapAllocations: 3, Retains: 1, Releases: 2, FrameState: 2,
	}
	if got := count(m.Funcs()[0]); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
