; passes: memory-opt
target datalayout = "e-i64:64-n8:16:32:64"

@table = constant [3 x i32] [i32 10, i32 20, i32 30]
@replaceable = weak constant [3 x i32] [i32 10, i32 20, i32 30]

declare void @unknown()
declare void @use(ptr)
declare void @rt.check.nil(ptr)
declare ptr @rt.new(ptr, i64)
declare ptr @rt.box.i64(ptr, i64)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.lifetime.start.p0(ptr)

; fires: forward-store
define i32 @stored(ptr %p, i32 %x, i1 %c) {
entry:
  store i32 %x, ptr %p
  call void @rt.check.nil(ptr %p)
  br i1 %c, label %then, label %join
then:
  %next = getelementptr i32, ptr %p, i64 1
  store i32 0, ptr %next
  br label %join
join:
  %v = load i32, ptr %p
  ret i32 %v
}

; fires: forward-store
define i8 @part_of_stored(ptr %p, { i32, i16 } %x) {
  store { i32, i16 } %x, ptr %p
  %q = getelementptr i8, ptr %p, i64 5
  %v = load i8, ptr %q
  ret i8 %v
}

; The first load must lose the promise that the second did not make.
; fires: forward-load
define i32 @loaded(ptr %p) {
  %a = load i32, ptr %p, !range !{i32 0, i32 10}
  %b = load i32, ptr %p
  ret i32 %b
}

; fires: forward-load
define i64 @field_of_loaded(ptr %p) {
  %whole = load { ptr, i64 }, ptr %p
  %q = getelementptr i8, ptr %p, i64 8
  %v = load i64, ptr %q
  ret i64 %v
}

; Poison in the upper half would make all of %wide poison.
; unchanged
define i32 @half_of_loaded(ptr %p) {
  %wide = load i64, ptr %p
  %v = load i32, ptr %p
  ret i32 %v
}

; unchanged
define i32 @wider_than_stored(ptr %p) {
  store i16 1, ptr %p
  %v = load i32, ptr %p
  ret i32 %v
}

; unchanged
define i32 @written_in_the_loop(ptr %p, ptr %q, i1 %c) {
entry:
  store i32 1, ptr %p
  br label %loop
loop:
  %v = load i32, ptr %p
  store i32 2, ptr %q
  br i1 %c, label %loop, label %done
done:
  ret i32 %v
}

; unchanged
define i32 @ordered(ptr %p, ptr %flag) {
  store volatile i32 1, ptr %p
  %a = load volatile i32, ptr %p
  %b = load i32, ptr %p
  %acquired = load atomic i32, ptr %flag acquire, align 4
  %c = load i32, ptr %p
  store volatile i32 %c, ptr %p
  ret i32 %c
}

; fires: forward-fill
define i16 @filled(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 8, i1 false)
  %q = getelementptr i8, ptr %p, i64 6
  %v = load i16, ptr %q
  ret i16 %v
}

; unchanged
define i32 @past_the_fill(ptr %p, ptr %r) {
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 8, i1 false)
  %q = getelementptr i8, ptr %p, i64 6
  %v = load i32, ptr %q
  call void @llvm.memset.p0.i64(ptr %r, i8 1, i64 8, i1 true)
  %w = load i32, ptr %r
  ret i32 %v
}

; fires: forward-constant
define i32 @copied_from_constant(ptr %p) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr @table, i64 12, i1 false)
  %q = getelementptr i32, ptr %p, i64 2
  %v = load i32, ptr %q
  ret i32 %v
}

; unchanged
define i32 @copied_from_weak(ptr %p) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr @replaceable, i64 12, i1 false)
  %v = load i32, ptr %p
  ret i32 %v
}

; fires: fresh-contents
define { i64, i64, i64 } @fresh(i64 %x) {
  %slot = alloca i64
  %object = call ptr @rt.new(ptr null, i64 8)
  %box = call ptr @rt.box.i64(ptr null, i64 %x)
  call void @unknown()
  %undefined = load i64, ptr %slot
  %zero = load i64, ptr %object
  %boxed = load i64, ptr %box
  %a = insertvalue { i64, i64, i64 } poison, i64 %undefined, 0
  %b = insertvalue { i64, i64, i64 } %a, i64 %zero, 1
  %c = insertvalue { i64, i64, i64 } %b, i64 %boxed, 2
  ret { i64, i64, i64 } %c
}

; unchanged
define i64 @fresh_but_handed_out() {
  %object = call ptr @rt.new(ptr null, i64 8)
  call void @use(ptr %object)
  %v = load i64, ptr %object
  ret i64 %v
}

; fires: merge-paths
define i32 @known_on_every_path(ptr %p, i1 %c) {
entry:
  br i1 %c, label %left, label %right
left:
  store i32 1, ptr %p
  br label %join
right:
  %old = load i32, ptr %p
  br label %join
join:
  %v = load i32, ptr %p
  ret i32 %v
}

; fires: merge-paths
define i32 @address_is_a_phi(ptr %p, ptr %q, i1 %c) {
entry:
  br i1 %c, label %left, label %right
left:
  store i32 1, ptr %p
  br label %join
right:
  store i32 2, ptr %q
  br label %join
join:
  %r = phi ptr [ %p, %left ], [ %q, %right ]
  %v = load i32, ptr %r
  ret i32 %v
}

; The store is to this trip's element, and the load reads the next trip's.
; unchanged
define void @address_moves_round_the_loop(ptr %p, i1 %c) {
entry:
  store i32 0, ptr %p
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %q = getelementptr i32, ptr %p, i64 %i
  %v = load i32, ptr %q
  %w = add i32 %v, 1
  store i32 %w, ptr %q
  %next = add i64 %i, 1
  br i1 %c, label %loop, label %done
done:
  ret void
}

; fires: move-load
define i32 @invariant_in_the_loop(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %q = getelementptr i32, ptr %p, i64 1
  %limit = load i32, ptr %q
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %limit
  br i1 %more, label %loop, label %done
done:
  ret i32 %next
}

; unchanged
define i32 @protected_by_a_check(ptr %p) {
entry:
  br label %loop
loop:
  call void @rt.check.nil(ptr %p)
  %v = load i32, ptr %p
  %more = icmp eq i32 %v, 0
  br i1 %more, label %loop, label %done
done:
  ret i32 %v
}

; unchanged
define void @protected_by_a_branch(ptr %p, i1 %valid) {
entry:
  br i1 %valid, label %loop, label %done
loop:
  %v = load i32, ptr %p
  %more = icmp eq i32 %v, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}

; fires: same-value
define ptr @stores_what_is_there(ptr %p) {
  %v = load i32, ptr %p
  store i32 %v, ptr %p
  %object = call ptr @rt.new(ptr null, i64 8)
  store ptr null, ptr %object
  ret ptr %object
}

; Undef is less than poison, which may be there.
; unchanged
define void @stores_what_was_there(ptr %p, ptr %q) {
  %v = load i32, ptr %p
  call void @unknown()
  store i32 %v, ptr %p
  store i32 undef, ptr %q
  ret void
}

; fires: overwritten
define void @overwritten(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  store i32 3, ptr %p
  ret void
}

; unchanged
define i32 @seen_before_overwritten(ptr %p, ptr %q) {
  store i32 1, ptr %p
  %v = load i32, ptr %q
  store i32 2, ptr %p
  call void @rt.check.nil(ptr %q)
  store i32 3, ptr %p
  store i8 4, ptr %p
  ret i32 %v
}

; fires: forward-copy
define void @through_a_temporary(ptr %in, ptr %maybe_in, ptr noalias %apart) {
  %t = alloca [32 x i8]
  call void @llvm.memcpy.p0.p0.i64(ptr %t, ptr %in, i64 32, i1 false)
  %half = getelementptr i8, ptr %t, i64 16
  call void @llvm.memcpy.p0.p0.i64(ptr %apart, ptr %half, i64 16, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %maybe_in, ptr %t, i64 32, i1 false)
  ret void
}

; unchanged
define void @origin_changes(ptr %in, ptr %out) {
  %t = alloca [32 x i8]
  call void @llvm.memcpy.p0.p0.i64(ptr %t, ptr %in, i64 32, i1 false)
  store i8 0, ptr %in
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %t, i64 32, i1 false)
  ret void
}

; unchanged
define void @moved_there_and_back(ptr %a, ptr %b) {
  call void @llvm.memmove.p0.p0.i64(ptr %b, ptr %a, i64 32, i1 false)
  call void @llvm.memmove.p0.p0.i64(ptr %a, ptr %b, i64 32, i1 false)
  ret void
}

; fires: copy-of-fill
define void @copy_of_fill(ptr %t, ptr %out) {
  call void @llvm.memset.p0.i64(ptr %t, i8 7, i64 32, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %t, i64 32, i1 false)
  ret void
}

; unchanged
define void @copy_of_more_than_the_fill(ptr %t, ptr %out) {
  call void @llvm.memset.p0.i64(ptr %t, i8 7, i64 16, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %t, i64 32, i1 false)
  ret void
}

; fires: needless-copy
define void @copied_there_and_back(ptr %a, ptr %b) {
  call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %a, i64 32, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %b, i64 32, i1 false)
  ret void
}
