; passes: dead-store

@table = private constant [4 x i32] [i32 1, i32 2, i32 3, i32 4], align 4

declare void @fill(ptr captures(none))
declare void @unknown()
declare void @use(ptr)
declare void @harmless() nounwind willreturn memory(none)
declare void @may_unwind() willreturn memory(none)
declare void @copy_in(ptr byval(i32)) nounwind willreturn memory(none)
declare i32 @setjmp(ptr) returns_twice
declare i32 @personality(...)
declare void @rt.check.nil(ptr)
declare ptr @rt.new(ptr, i64)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)

; fires: dead-store
define void @overwritten_on_every_path(ptr %p, i1 %c) {
entry:
  store i32 1, ptr %p
  call void @harmless()
  br i1 %c, label %left, label %right
left:
  store i32 2, ptr %p
  ret void
right:
  store i64 3, ptr %p
  ret void
}

; unchanged
define void @overwritten_on_one_path(ptr %p, i1 %c) {
entry:
  store i32 1, ptr %p
  br i1 %c, label %left, label %right
left:
  store i32 2, ptr %p
  ret void
right:
  store i16 3, ptr %p
  ret void
}

; fires: dead-block-write
define void @zeroed_then_set(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 8, i1 false)
  store i32 1, ptr %p
  %q = getelementptr i8, ptr %p, i64 4
  store i32 2, ptr %q
  ret void
}

; unchanged
define void @zeroed_with_a_gap(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 8, i1 false)
  store i8 1, ptr %p
  %q = getelementptr i8, ptr %p, i64 4
  store i32 2, ptr %q
  ret void
}

; fires: dead-store, dead-block-write, unread-slot
define void @never_read(ptr %in, i64 %i) {
  %slot = alloca [8 x i32]
  call void @llvm.lifetime.start.p0(ptr %slot)
  call void @llvm.memcpy.p0.p0.i64(ptr %slot, ptr %in, i64 32, i1 false)
  %p = getelementptr i32, ptr %slot, i64 %i
  store i32 1, ptr %p
  call void @unknown()
  call void @llvm.lifetime.end.p0(ptr %slot)
  ret void
}

; fires: dead-store
; never: unread-slot
define void @after_the_last_reader() {
  %slot = alloca i32
  call void @llvm.lifetime.start.p0(ptr %slot)
  store i32 1, ptr %slot
  call void @use(ptr %slot)
  store i32 2, ptr %slot
  call void @llvm.lifetime.end.p0(ptr %slot)
  call void @unknown()
  ret void
}

; unchanged
define i32 @read_on_the_next_trip(i1 %c) {
entry:
  %slot = alloca i32
  store i32 0, ptr %slot
  br label %outer
outer:
  %v = load i32, ptr %slot
  br label %inner
inner:
  br i1 %c, label %body, label %latch
body:
  store i32 1, ptr %slot
  br label %inner
latch:
  br i1 %c, label %outer, label %done
done:
  ret i32 %v
}

; The last trip's store is overwritten, but each trip writes another element.
; unchanged
define void @address_moves_round_the_loop(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %q = getelementptr i32, ptr %p, i64 %i
  store i32 1, ptr %q
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  store i32 2, ptr %q
  ret void
}

; unchanged
define void @caller_may_catch(ptr noalias %p) {
  store i32 1, ptr %p
  call void @may_unwind()
  store i32 2, ptr %p
  call void @rt.check.nil(ptr %p)
  store i32 3, ptr %p
  ret void
}

; fires: dead-store
define ptr @check_cannot_see_a_fresh_object(ptr %q) {
  %p = call ptr @rt.new(ptr null, i64 4)
  store i32 1, ptr %p
  call void @rt.check.nil(ptr %q)
  store i32 2, ptr %p
  ret ptr %p
}

; unchanged
define void @check_sees_an_escaped_slot(ptr %q) {
  %slot = alloca i32
  call void @use(ptr %slot)
  store i32 1, ptr %slot
  call void @rt.check.nil(ptr %q)
  ret void
}

; unchanged
define i32 @handler_reads() personality ptr @personality {
entry:
  %slot = alloca i32
  store i32 1, ptr %slot
  invoke void @may_unwind() to label %done unwind label %handler
done:
  ret i32 0
handler:
  %exception = landingpad { ptr, i32 } cleanup
  %v = load i32, ptr %slot
  ret i32 %v
}

; unchanged
define i32 @setjmp_returns_again(ptr %buffer) {
entry:
  %slot = alloca i32
  %again = call i32 @setjmp(ptr %buffer)
  %first = icmp eq i32 %again, 0
  br i1 %first, label %try, label %caught
try:
  store i32 1, ptr %slot
  call void @unknown()
  ret i32 0
caught:
  %v = load i32, ptr %slot
  ret i32 %v
}

; unchanged
define void @passed_by_value() {
  %slot = alloca i32
  store i32 1, ptr %slot
  call void @copy_in(ptr byval(i32) %slot)
  ret void
}

; unchanged
define void @ordered(ptr %p, ptr %flag) {
  %slot = alloca i32
  store volatile i32 1, ptr %slot
  call void @llvm.memset.p0.i64(ptr %slot, i8 0, i64 4, i1 true)
  store i32 1, ptr %p
  store atomic i32 1, ptr %flag release, align 4
  store i32 2, ptr %p
  ret void
}

; fires: constant-slot
define i32 @local_table(i64 %i) {
  %slot = alloca [4 x i32], align 4
  call void @llvm.lifetime.start.p0(ptr %slot)
  call void @llvm.memcpy.p0.p0.i64(ptr %slot, ptr @table, i64 16, i1 false)
  %p = getelementptr i32, ptr %slot, i64 %i
  %v = load i32, ptr %p
  call void @llvm.lifetime.end.p0(ptr %slot)
  ret i32 %v
}

; unchanged
define i32 @local_table_written_or_more_aligned(i64 %i) {
  %written = alloca [4 x i32], align 4
  %aligned = alloca [4 x i32], align 16
  call void @llvm.memcpy.p0.p0.i64(ptr %written, ptr @table, i64 16, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %aligned, ptr @table, i64 16, i1 false)
  call void @fill(ptr %written)
  %v = load i32, ptr %aligned, align 16
  ret i32 %v
}

; fires: moved-slot
define void @moved() {
  %to = alloca [4 x i32], align 16
  %from = alloca [4 x i32], align 4
  call void @llvm.lifetime.start.p0(ptr %from)
  call void @fill(ptr %from)
  store i32 1, ptr %from, !tbaa !2
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 16, i1 false)
  call void @llvm.lifetime.end.p0(ptr %from)
  call void @use(ptr %to)
  ret void
}

; unchanged
define void @source_lives_on_in_a_loop(i1 %c) {
entry:
  %to = alloca [4 x i32]
  %from = alloca [4 x i32]
  br label %loop
loop:
  call void @fill(ptr %from)
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 16, i1 false)
  call void @fill(ptr %to)
  br i1 %c, label %loop, label %done
done:
  ret void
}

; unchanged
define void @source_has_escaped() {
  %to = alloca [4 x i32]
  %from = alloca [4 x i32]
  call void @use(ptr %from)
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 16, i1 false)
  call void @fill(ptr %to)
  ret void
}

!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!1, !1, i64 0}

@digit.pairs = external global { i16, [200 x i8] }

; fires: dead-store
define i16 @global_named_only_in_a_constant(i64 %i) {
  %slot = alloca i64
  store i64 0, ptr %slot
  %p = getelementptr i8, ptr getelementptr (i8, ptr @digit.pairs, i64 2), i64 %i
  %x = load i16, ptr %p
  ret i16 %x
}
