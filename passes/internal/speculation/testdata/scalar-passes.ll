; passes: hoist-common,sink-common,merge-blocks,memory-opt,reorder,tail-calls,tail-recursion

@runtime$Float = external constant i8
@runtime$String = external constant i8
@zero = private constant { ptr, double } { ptr @runtime$Float, double 0.0 }
@one = private constant { ptr, double } { ptr @runtime$Float, double 1.0 }
@name.x = private constant { ptr, i64, [1 x i8] } { ptr @runtime$String, i64 1, [1 x i8] c"x" }
@name.y = private constant { ptr, i64, [1 x i8] } { ptr @runtime$String, i64 1, [1 x i8] c"y" }
@name.z = private constant { ptr, i64, [1 x i8] } { ptr @runtime$String, i64 1, [1 x i8] c"z" }
@shape.empty = constant { ptr, ptr, i64, i64, ptr } { ptr null, ptr null, i64 0, i64 3, ptr @after.empty }
@after.empty = constant [2 x ptr] [ptr @shape.x, ptr null]
@shape.x = constant { ptr, ptr, i64, i64, ptr } { ptr @shape.empty, ptr getelementptr (i8, ptr @name.x, i64 8), i64 1, i64 3, ptr @after.x }
@after.x = constant [2 x ptr] [ptr @shape.xy, ptr null]
@shape.xy = constant { ptr, ptr, i64, i64, ptr } { ptr @shape.x, ptr getelementptr (i8, ptr @name.y, i64 8), i64 2, i64 3, ptr @after.xy }
@after.xy = constant [2 x ptr] [ptr @shape.xyz, ptr null]
@shape.xyz = constant { ptr, ptr, i64, i64, ptr } { ptr @shape.xy, ptr getelementptr (i8, ptr @name.z, i64 8), i64 3, i64 3, ptr null }

declare ptr @rt.append(ptr, ptr)
declare ptr @rt.concat(ptr, ptr)
declare ptr @rt.guard.shape(ptr, ptr)
declare void @rt.inline.enter(ptr)
declare void @rt.inline.leave()
declare i32 @rt.int32.sub(i32, i32, i32)
declare ptr @rt.temp.box.i64(ptr, i64)
declare ptr @rt.temp.box.i8(ptr, i8)
declare void @rt.transition(ptr, ptr)
declare i64 @rt.unbox.i64(ptr)

declare void @borrow(ptr nocapture)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

; unchanged
define void @a_call_that_is_given_a_temp_needs_the_frame(i64 %n) {
  %box = call ptr @rt.temp.box.i64(ptr null, i64 %n)
  call void @borrow(ptr %box)
  ret void
}

; unchanged
define i8 @a_loop_would_fill_the_callers_temp(ptr %outer, i8 %n) {
entry:
  %box = call ptr @rt.temp.box.i8(ptr null, i8 %n)
  %old = load i8, ptr %outer
  %done = icmp eq i8 %n, 0
  br i1 %done, label %exit, label %again
again:
  %fewer = lshr i8 %n, 1
  %result = call i8 @a_loop_would_fill_the_callers_temp(ptr %box, i8 %fewer)
  ret i8 %result
exit:
  ret i8 %old
}

; Each temp is live while the other is made.
; never: hoist-common/hoist
define i8 @two_temps_stay_two(ptr %first, i8 %n) {
entry:
  br label %loop
loop:
  %last = phi ptr [ %first, %entry ], [ %box, %join ]
  %left = phi i8 [ %n, %entry ], [ %fewer, %join ]
  %turn = phi i1 [ false, %entry ], [ %other, %join ]
  br i1 %turn, label %odd, label %even
odd:
  %one = call ptr @rt.temp.box.i8(ptr null, i8 %left)
  br label %join
even:
  %two = call ptr @rt.temp.box.i8(ptr null, i8 %left)
  br label %join
join:
  %box = phi ptr [ %one, %odd ], [ %two, %even ]
  %old = load i8, ptr %last
  %other = xor i1 %turn, true
  %fewer = lshr i8 %left, 1
  %done = icmp eq i8 %fewer, 0
  br i1 %done, label %exit, label %loop
exit:
  ret i8 %old
}

; unchanged
define i64 @a_read_stays_above_an_append(ptr %out) {
  %old = call ptr @rt.concat(ptr getelementptr (i8, ptr @name.x, i64 8), ptr getelementptr (i8, ptr @name.y, i64 8))
  %length = call i64 @rt.unbox.i64(ptr %old)
  %new = call ptr @rt.append(ptr %old, ptr getelementptr (i8, ptr @name.z, i64 8))
  store ptr %new, ptr %out
  ret i64 %length
}

; unchanged
define ptr @a_copy_keeps_its_temporary_across_an_append(ptr noalias %out) {
  %saved = alloca [32 x i8]
  %old = call ptr @rt.concat(ptr getelementptr (i8, ptr @name.x, i64 8), ptr getelementptr (i8, ptr @name.y, i64 8))
  call void @llvm.memcpy.p0.p0.i64(ptr %saved, ptr %old, i64 10, i1 false)
  %new = call ptr @rt.append(ptr %old, ptr getelementptr (i8, ptr @name.z, i64 8))
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %saved, i64 10, i1 false)
  ret ptr %new
}

@elsewhere = external constant ptr

; fires: memory-opt/forward-store
define ptr @a_transition_and_another_field_leave_a_field_alone(ptr %a, ptr %b, ptr %v) {
  %one = call ptr @rt.guard.shape(ptr %a, ptr @shape.x) [ "deopt"(ptr @elsewhere, i32 0, i32 0) ]
  %two = call ptr @rt.guard.shape(ptr %b, ptr @shape.x) [ "deopt"(ptr @elsewhere, i32 0, i32 0) ]
  %x = getelementptr i8, ptr %one, i64 8
  store ptr %v, ptr %x
  %y = getelementptr i8, ptr %two, i64 16
  store ptr %a, ptr %y
  call void @rt.transition(ptr %two, ptr @shape.xy)
  %again = load ptr, ptr %x
  ret ptr %again
}

; unchanged
define ptr @the_same_field_of_another_record_does_not(ptr %a, ptr %b, ptr %v) {
  %one = call ptr @rt.guard.shape(ptr %a, ptr @shape.x) [ "deopt"(ptr @elsewhere, i32 0, i32 0) ]
  %two = call ptr @rt.guard.shape(ptr %b, ptr @shape.x) [ "deopt"(ptr @elsewhere, i32 0, i32 0) ]
  %x = getelementptr i8, ptr %one, i64 8
  store ptr %v, ptr %x
  %other = getelementptr i8, ptr %two, i64 8
  store ptr %a, ptr %other
  %again = load ptr, ptr %x
  ret ptr %again
}

; The frame that a guard resumes returns for every round of the loop, as each call would have.
@a_loop_that_can_deoptimise.text = private constant [54 x i8] c"branch r0 1 3; r0 = subtract r0 k0; jump 0; return r0\00"
@a_loop_that_can_deoptimise.code = private constant [2 x ptr] [ptr @a_loop_that_can_deoptimise.text, ptr getelementptr (i8, ptr @one, i64 8)]
; fires: tail-recursion/loop
define ptr @a_loop_that_can_deoptimise(i32 %n) {
entry:
  %done = icmp eq i32 %n, 0
  br i1 %done, label %exit, label %again
again:
  %fewer = call i32 @rt.int32.sub(i32 %n, i32 1, i32 1) [ "deopt"(ptr @a_loop_that_can_deoptimise.code, i32 1, i32 1, i32 %n) ]
  %result = call ptr @a_loop_that_can_deoptimise(i32 %fewer)
  ret ptr %result
exit:
  ret ptr getelementptr (i8, ptr @zero, i64 8)
}

; unchanged
define ptr @a_call_within_an_inlined_body_is_not_last(ptr %code) {
  call void @rt.inline.enter(ptr @a_loop_that_can_deoptimise.code)
  %result = call ptr @a_call_within_an_inlined_body_is_not_last(ptr %code)
  call void @rt.inline.leave()
  ret ptr %result
}
