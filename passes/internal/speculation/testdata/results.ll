; passes: fold-cmp-bool

declare ptr @rt.new(ptr, i64)

declare void @make(ptr nocapture)
declare void @make_from(ptr nocapture, ptr nocapture)
declare void @make_and_keep(ptr)
declare void @use(ptr)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

; fires: copied-result
define void @into_the_own_result(ptr noalias writable dead_on_unwind align 8 dereferenceable(32) %out) {
  %slot = alloca [24 x i8], align 8
  call void @make(ptr %slot)
  %field = getelementptr i8, ptr %out, i64 8
  call void @llvm.memcpy.p0.p0.i64(ptr %field, ptr %slot, i64 24, i1 false)
  ret void
}

; fires: copied-result
define ptr @into_a_new_object() {
  %slot = alloca [24 x i8], align 8
  call void @make(ptr %slot)
  %object = call ptr @rt.new(ptr null, i64 24)
  call void @llvm.memcpy.p0.p0.i64(ptr %object, ptr %slot, i64 24, i1 false)
  ret ptr %object
}

; fires: copied-result
define ptr @cleared_and_then_filled() {
  %slot = alloca [24 x i8], align 8
  call void @llvm.memset.p0.i64(ptr %slot, i8 1, i64 24, i1 false)
  call void @make(ptr initializes((0, 24)) %slot)
  %object = call ptr @rt.new(ptr null, i64 24)
  call void @llvm.memcpy.p0.p0.i64(ptr %object, ptr %slot, i64 24, i1 false)
  ret ptr %object
}

; unchanged
define ptr @cleared_for_the_callee_to_read() {
  %slot = alloca [24 x i8], align 8
  call void @llvm.memset.p0.i64(ptr %slot, i8 1, i64 24, i1 false)
  call void @make(ptr %slot)
  %object = call ptr @rt.new(ptr null, i64 24)
  call void @llvm.memcpy.p0.p0.i64(ptr %object, ptr %slot, i64 24, i1 false)
  ret ptr %object
}

; fires: stored-result
define void @into_a_field_of_a_slot() {
  %pair = alloca [2 x i64], align 8
  %slot = alloca i64, align 8
  call void @make(ptr %slot)
  %n = load i64, ptr %slot
  %second = getelementptr i8, ptr %pair, i64 8
  store i64 %n, ptr %second
  call void @use(ptr %pair)
  ret void
}

; unchanged
define i64 @loaded_value_also_used(ptr noalias writable dead_on_unwind align 8 dereferenceable(8) %out) {
  %slot = alloca i64, align 8
  call void @make(ptr %slot)
  %n = load i64, ptr %slot
  store i64 %n, ptr %out
  ret i64 %n
}

; unchanged
define void @seen_after_unwinding(ptr noalias writable align 8 dereferenceable(24) %out) {
  %slot = alloca [24 x i8], align 8
  call void @make(ptr %slot)
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %slot, i64 24, i1 false)
  ret void
}

; unchanged
define void @callee_may_reach_the_target(ptr writable dead_on_unwind align 8 dereferenceable(24) %out) {
  %slot = alloca [24 x i8], align 8
  call void @make(ptr %slot)
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %slot, i64 24, i1 false)
  ret void
}

; unchanged
define void @callee_is_given_the_target(ptr noalias writable dead_on_unwind align 8 dereferenceable(24) %out) {
  %slot = alloca [24 x i8], align 8
  call void @make_from(ptr %slot, ptr %out)
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %slot, i64 24, i1 false)
  ret void
}

; unchanged
define i8 @old_value_read_before_the_copy(ptr noalias writable dead_on_unwind align 8 dereferenceable(24) %out) {
  %slot = alloca [24 x i8], align 8
  call void @make(ptr %slot)
  %old = load i8, ptr %out
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %slot, i64 24, i1 false)
  ret i8 %old
}

; unchanged
define void @callee_keeps_the_slot(ptr noalias writable dead_on_unwind align 8 dereferenceable(24) %out) {
  %slot = alloca [24 x i8], align 8
  call void @make_and_keep(ptr %slot)
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %slot, i64 24, i1 false)
  ret void
}

; unchanged
define void @target_less_aligned(ptr noalias writable dead_on_unwind align 4 dereferenceable(24) %out) {
  %slot = alloca [24 x i8], align 8
  call void @make(ptr %slot)
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %slot, i64 24, i1 false)
  ret void
}

; unchanged
define void @callee_may_read_the_last_round() {
entry:
  %slot = alloca [24 x i8], align 8
  br label %loop
loop:
  call void @make(ptr %slot)
  %object = call ptr @rt.new(ptr null, i64 24)
  call void @llvm.memcpy.p0.p0.i64(ptr %object, ptr %slot, i64 24, i1 false)
  call void @use(ptr %object)
  br label %loop
}

; fires: copied-result
define void @callee_fills_the_slot_in_each_round() {
entry:
  %slot = alloca [24 x i8], align 8
  br label %loop
loop:
  call void @make(ptr initializes((0, 24)) %slot)
  %object = call ptr @rt.new(ptr null, i64 24)
  call void @llvm.memcpy.p0.p0.i64(ptr %object, ptr %slot, i64 24, i1 false)
  call void @use(ptr %object)
  br label %loop
}
