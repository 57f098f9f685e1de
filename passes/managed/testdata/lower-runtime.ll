; passes: lower-runtime

target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"

declare void @rt.check(i1, i32)
declare void @rt.check.narrow(i1, i8)
declare void @rt.check.nil(ptr)
declare void @rt.check.bounds(i64, i64)
declare ptr @rt.new(ptr, i32)
declare ptr @rt.box.wide(ptr, <8 x i64>)
declare <8 x i64> @rt.unbox.wide(ptr)
declare { ptr, ptr } @rt.iface.make(ptr, ptr)
declare ptr @rt.iface.table({ ptr, ptr })
declare ptr @rt.iface.data({ ptr, ptr })
declare ptr @rt.iface.type({ ptr, ptr })
declare ptr @rt.iface.method({ ptr, ptr }, i32)
declare ptr @rt.closure.make(ptr, i8, double)
declare ptr @rt.closure.code(ptr)
declare void @rt.checkpoint()

; fires: check, share-failure
define i64 @one_block_for_each_reason(ptr %p, ptr %q, i64 %i, i1 %ok) {
entry:
  br label %loop
loop:
  %n = phi i64 [ 0, %entry ], [ %length, %loop ]
  call void @rt.check.nil(ptr %p)
  %length = load i64, ptr %p
  call void @rt.check.bounds(i64 %i, i64 %length)
  call void @rt.check.nil(ptr %q)
  call void @rt.check(i1 %ok, i32 2)
  call void @rt.check(i1 %ok, i32 1000)
  call void @rt.check(i1 %ok, i32 1000)
  br i1 %ok, label %loop, label %done
done:
  ret i64 %n
}

; fires: check
; never: share-failure
define void @own_blocks(i1 %ok, i8 %reason, ptr %p) {
  call void @rt.check.narrow(i1 %ok, i8 %reason)
  call void @rt.check.narrow(i1 %ok, i8 %reason)
  call void @rt.check.nil(ptr %p) [ "deopt"(i8 %reason) ]
  call void @rt.check.nil(ptr %p) [ "deopt"(i1 %ok) ]
  call void @rt.check.nil(ptr %p)
  ret void
}

; fires: check
define void @slots_stay_in_entry(ptr %p, i64 %n) {
  call void @rt.check.nil(ptr %p)
  %fixed = alloca i64, i32 4
  %dynamic = alloca i64, i64 %n
  store ptr %fixed, ptr %dynamic
  ret void
}

; fires: allocation, read
define ptr @objects(ptr %type, i32 %size, <8 x i64> %wide, ptr %code, i8 %small) {
  %object = call ptr @rt.new(ptr %type, i32 %size)
  %box = call ptr @rt.box.wide(ptr %type, <8 x i64> %wide)
  %held = call <8 x i64> @rt.unbox.wide(ptr %box)
  store <8 x i64> %held, ptr %object, align 1
  %closure = call ptr @rt.closure.make(ptr %code, i8 %small, double 1.0)
  %found = call ptr @rt.closure.code(ptr %closure)
  ret ptr %found
}

; fires: interface-pair, read
define void @interfaces(ptr %table, ptr %data, i32 %slot) {
  %i = call { ptr, ptr } @rt.iface.make(ptr %table, ptr %data)
  %t = call ptr @rt.iface.table({ ptr, ptr } %i)
  %type = call ptr @rt.iface.type({ ptr, ptr } %i)
  %d = call ptr @rt.iface.data({ ptr, ptr } %i)
  %third = call ptr @rt.iface.method({ ptr, ptr } %i, i32 2)
  %any = call ptr @rt.iface.method({ ptr, ptr } %i, i32 %slot)
  call void %third(ptr %d, ptr %t, ptr %type, ptr %any)
  ret void
}

; unchanged
define void @ordinary_call() {
  call void @rt.checkpoint()
  ret void
}
