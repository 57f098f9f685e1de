; passes: mark-temp

@runtime$String = external constant i8
@name.x = private constant { ptr, i64, [1 x i8] } { ptr @runtime$String, i64 1, [1 x i8] c"x" }
@name.y = private constant { ptr, i64, [1 x i8] } { ptr @runtime$String, i64 1, [1 x i8] c"y" }
@name.z = private constant { ptr, i64, [1 x i8] } { ptr @runtime$String, i64 1, [1 x i8] c"z" }

declare ptr @rt.concat(ptr, ptr)
declare void @rt.deopt()
declare ptr @rt.dynamic.add(ptr, ptr)

@sink = global ptr null

; fires: concat, append
define ptr @built_in_a_loop(i8 %n) {
entry:
  br label %loop
loop:
  %text = phi ptr [ getelementptr (i8, ptr @name.x, i64 8), %entry ], [ %longer, %loop ]
  %left = phi i8 [ %n, %entry ], [ %fewer, %loop ]
  %longer = call ptr @rt.dynamic.add(ptr %text, ptr getelementptr (i8, ptr @name.y, i64 8))
  %fewer = lshr i8 %left, 1
  %done = icmp eq i8 %fewer, 0
  br i1 %done, label %exit, label %loop
exit:
  store ptr %longer, ptr @sink
  ret ptr %longer
}

; unchanged
define ptr @not_known_to_be_a_string(ptr %a) {
  %joined = call ptr @rt.dynamic.add(ptr getelementptr (i8, ptr @name.x, i64 8), ptr %a)
  ret ptr %joined
}

; unchanged
define ptr @old_value_read_later() {
  %old = call ptr @rt.concat(ptr getelementptr (i8, ptr @name.x, i64 8), ptr getelementptr (i8, ptr @name.y, i64 8))
  %new = call ptr @rt.concat(ptr %old, ptr getelementptr (i8, ptr @name.z, i64 8))
  store ptr %new, ptr @sink
  ret ptr %old
}

@old_value_in_a_later_state.text = private constant [10 x i8] c"return r0\00"
@old_value_in_a_later_state.code = private constant [1 x ptr] [ptr @old_value_in_a_later_state.text]
; unchanged
define ptr @old_value_in_a_later_state() {
  %old = call ptr @rt.concat(ptr getelementptr (i8, ptr @name.x, i64 8), ptr getelementptr (i8, ptr @name.y, i64 8))
  %new = call ptr @rt.concat(ptr %old, ptr getelementptr (i8, ptr @name.z, i64 8))
  store ptr %new, ptr @sink
  call void @rt.deopt() [ "deopt"(ptr @old_value_in_a_later_state.code, i32 0, i32 1, ptr %old) ]
  unreachable
}

; unchanged
define ptr @old_value_stored_before() {
  %old = call ptr @rt.concat(ptr getelementptr (i8, ptr @name.x, i64 8), ptr getelementptr (i8, ptr @name.y, i64 8))
  store ptr %old, ptr @sink
  %new = call ptr @rt.concat(ptr %old, ptr getelementptr (i8, ptr @name.z, i64 8))
  ret ptr %new
}

; unchanged
define ptr @old_value_may_be_the_callers(ptr %s, i1 %c) {
  %own = call ptr @rt.concat(ptr getelementptr (i8, ptr @name.x, i64 8), ptr getelementptr (i8, ptr @name.y, i64 8))
  %old = select i1 %c, ptr %s, ptr %own
  %new = call ptr @rt.concat(ptr %old, ptr getelementptr (i8, ptr @name.z, i64 8))
  ret ptr %new
}

; unchanged
define ptr @joined_to_itself() {
  %old = call ptr @rt.concat(ptr getelementptr (i8, ptr @name.x, i64 8), ptr getelementptr (i8, ptr @name.y, i64 8))
  %new = call ptr @rt.concat(ptr %old, ptr %old)
  ret ptr %new
}

; unchanged
define void @same_prefix_in_every_round(i8 %n) {
entry:
  %prefix = call ptr @rt.concat(ptr getelementptr (i8, ptr @name.x, i64 8), ptr getelementptr (i8, ptr @name.y, i64 8))
  br label %loop
loop:
  %left = phi i8 [ %n, %entry ], [ %fewer, %loop ]
  %line = call ptr @rt.concat(ptr %prefix, ptr getelementptr (i8, ptr @name.z, i64 8))
  store ptr %line, ptr @sink
  %fewer = lshr i8 %left, 1
  %done = icmp eq i8 %fewer, 0
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
