; passes: trim-deopt

@runtime$False = external constant i8
@runtime$Float = external constant i8
@runtime$Int = external constant i8
@runtime$True = external constant i8

declare ptr @rt.box.f64(ptr, double)
declare ptr @rt.box.i64(ptr, i64)
declare void @rt.deopt()
declare ptr @rt.dynamic.add(ptr, ptr)
declare ptr @rt.dynamic.negate(ptr)
declare ptr @rt.guard.type(ptr, ptr, i32)
declare void @rt.inline.enter(ptr)
declare void @rt.inline.leave()
declare i32 @rt.int32.add(i32, i32, i32)
declare i32 @rt.int32.mul(i32, i32, i32)

@overwritten_before_it_is_read.text = private constant [35 x i8] c"r2 = add r0 r0; r1 = r2; return r1\00"
@overwritten_before_it_is_read.code = private constant [1 x ptr] [ptr @overwritten_before_it_is_read.text]
; fires: dead-register
define ptr @overwritten_before_it_is_read(ptr %a, ptr %b, double %c) {
  %box = call ptr @rt.box.f64(ptr @runtime$Float, double %c)
  %n = call ptr @rt.guard.type(ptr %a, ptr @runtime$Float, i32 1) [ "deopt"(ptr @overwritten_before_it_is_read.code, i32 0, i32 3, ptr %a, ptr %b, ptr %box) ]
  %sum = call ptr @rt.dynamic.add(ptr %n, ptr %n)
  ret ptr %sum
}

@read_by_the_instruction_that_writes_it.text = private constant [26 x i8] c"r0 = add r0 r1; return r0\00"
@read_by_the_instruction_that_writes_it.code = private constant [1 x ptr] [ptr @read_by_the_instruction_that_writes_it.text]
; unchanged
define ptr @read_by_the_instruction_that_writes_it(ptr %a, ptr %b) {
  %n = call ptr @rt.guard.type(ptr %a, ptr @runtime$Float, i32 1) [ "deopt"(ptr @read_by_the_instruction_that_writes_it.code, i32 0, i32 2, ptr %a, ptr %b) ]
  %sum = call ptr @rt.dynamic.add(ptr %n, ptr %b)
  ret ptr %sum
}

@read_round_a_loop.text = private constant [46 x i8] c"r0 = subtract r0 r1; branch r0 0 2; return r0\00"
@read_round_a_loop.code = private constant [1 x ptr] [ptr @read_round_a_loop.text]
; unchanged
define ptr @read_round_a_loop(ptr %a, ptr %b) {
  call void @rt.deopt() [ "deopt"(ptr @read_round_a_loop.code, i32 1, i32 2, ptr %a, ptr %b) ]
  unreachable
}

@callee.text = private constant [26 x i8] c"r0 = negate r0; return r0\00"
@callee.code = private constant [1 x ptr] [ptr @callee.text]
@outer_frame_resumes_after_the_call.text = private constant [43 x i8] c"r0 = call k0 r1; r0 = add r0 r2; return r0\00"
@outer_frame_resumes_after_the_call.code = private constant [2 x ptr] [ptr @outer_frame_resumes_after_the_call.text, ptr @callee.code]
; fires: dead-after-call
; never: inline-markers
define ptr @outer_frame_resumes_after_the_call(ptr %a, ptr %b, ptr %c) {
  call void @rt.inline.enter(ptr @callee.code)
  %n = call ptr @rt.guard.type(ptr %b, ptr @runtime$Float, i32 1) [ "deopt"(ptr @outer_frame_resumes_after_the_call.code, i32 0, i32 3, ptr %a, ptr %b, ptr %c, ptr @callee.code, i32 0, i32 1, ptr %b) ]
  %negated = call ptr @rt.dynamic.negate(ptr %n)
  call void @rt.inline.leave()
  %sum = call ptr @rt.dynamic.add(ptr %negated, ptr %c)
  ret ptr %sum
}

@argument_read_after_the_call.text = private constant [43 x i8] c"r1 = call k0 r0; r0 = add r0 r1; return r0\00"
@argument_read_after_the_call.code = private constant [2 x ptr] [ptr @argument_read_after_the_call.text, ptr @callee.code]
; unchanged
define ptr @argument_read_after_the_call(ptr %a) {
  call void @rt.inline.enter(ptr @callee.code)
  call void @rt.deopt() [ "deopt"(ptr @argument_read_after_the_call.code, i32 0, i32 1, ptr %a, ptr @callee.code, i32 0, i32 1, ptr %a) ]
  unreachable
}

@boxes.text = private constant [37 x i8] c"r0 = tuple r0 r1 r2 r3 r4; return r0\00"
@boxes.code = private constant [1 x ptr] [ptr @boxes.text]
; fires: constant, unboxed
define ptr @boxes(i64 %n, i32 %small, double %x, i1 %c) {
  %constant = call ptr @rt.box.f64(ptr @runtime$Float, double 2.5)
  %int = call ptr @rt.box.i64(ptr @runtime$Int, i64 %n)
  %wide = sitofp i32 %small to double
  %narrow = call ptr @rt.box.f64(ptr @runtime$Float, double %wide)
  %float = call ptr @rt.box.f64(ptr @runtime$Float, double %x)
  %bool = select i1 %c, ptr @runtime$True, ptr @runtime$False
  call void @rt.deopt() [ "deopt"(ptr @boxes.code, i32 0, i32 5, ptr %constant, ptr %int, ptr %narrow, ptr %float, ptr %bool) ]
  unreachable
}

@Meters = constant { ptr, ptr, ptr, i64, ptr } { ptr @Meters, ptr @runtime$Float, ptr null, i64 8, ptr null }
@box_of_a_subclass.text = private constant [10 x i8] c"return r0\00"
@box_of_a_subclass.code = private constant [1 x ptr] [ptr @box_of_a_subclass.text]
; unchanged
define ptr @box_of_a_subclass() {
  %box = call ptr @rt.box.f64(ptr @Meters, double 2.5)
  call void @rt.deopt() [ "deopt"(ptr @box_of_a_subclass.code, i32 0, i32 1, ptr %box) ]
  unreachable
}

@copies.text = private constant [31 x i8] c"r0 = tuple r0 r1 r2; return r0\00"
@copies.code = private constant [1 x ptr] [ptr @copies.text]
; fires: copy
define ptr @copies(ptr %a, ptr %b) {
  call void @rt.deopt() [ "deopt"(ptr @copies.code, i32 0, i32 3, ptr %a, ptr %b, ptr %a) ]
  unreachable
}

@copies_of_a_dead_register.text = private constant [28 x i8] c"r0 = tuple r1 r2; return r0\00"
@copies_of_a_dead_register.code = private constant [1 x ptr] [ptr @copies_of_a_dead_register.text]
; fires: dead-register, copy
define ptr @copies_of_a_dead_register(ptr %a) {
  call void @rt.deopt() [ "deopt"(ptr @copies_of_a_dead_register.code, i32 0, i32 3, ptr %a, i16 0, i16 0) ]
  unreachable
}

@copy_recorded_already.text = private constant [28 x i8] c"r0 = tuple r0 r1; return r0\00"
@copy_recorded_already.code = private constant [1 x ptr] [ptr @copy_recorded_already.text]
; unchanged
define ptr @copy_recorded_already(ptr %a) {
  call void @rt.deopt() [ "deopt"(ptr @copy_recorded_already.code, i32 0, i32 2, ptr %a, i16 0) ]
  unreachable
}

@elsewhere = external constant ptr

; unchanged
define ptr @code_that_cannot_be_read(ptr %a, double %x) {
  %box = call ptr @rt.box.f64(ptr @runtime$Float, double %x)
  call void @rt.deopt() [ "deopt"(ptr @elsewhere, i32 0, i32 3, ptr %a, ptr %a, ptr %box) ]
  unreachable
}

; fires: inline-markers
define ptr @region_without_a_guard(ptr %a, i1 %c) {
entry:
  call void @rt.inline.enter(ptr @callee.code)
  br i1 %c, label %negate, label %keep
negate:
  %negated = call ptr @rt.dynamic.negate(ptr %a)
  call void @rt.inline.leave()
  ret ptr %negated
keep:
  call void @rt.inline.leave()
  ret ptr %a
}

@empty_region_within_one_that_stays.text = private constant [27 x i8] c"r0 = call k0 r0; return r0\00"
@empty_region_within_one_that_stays.code = private constant [2 x ptr] [ptr @empty_region_within_one_that_stays.text, ptr @callee.code]
; fires: inline-markers
define ptr @empty_region_within_one_that_stays(ptr %a) {
  call void @rt.inline.enter(ptr @callee.code)
  call void @rt.inline.enter(ptr @callee.code)
  call void @rt.inline.leave()
  call void @rt.deopt() [ "deopt"(ptr @empty_region_within_one_that_stays.code, i32 0, i32 0, ptr @callee.code, i32 0, i32 1, ptr %a) ]
  unreachable
}

@hoisted_to_the_first_guard.text = private constant [63 x i8] c"r0 = add r0 r0; r0 = multiply r0 r0; r0 = negate r0; return r0\00"
@hoisted_to_the_first_guard.code = private constant [1 x ptr] [ptr @hoisted_to_the_first_guard.text]
; fires: hoist-deopt
define ptr @hoisted_to_the_first_guard(i32 %x) {
  %sum = call i32 @rt.int32.add(i32 %x, i32 %x, i32 3) [ "deopt"(ptr @hoisted_to_the_first_guard.code, i32 0, i32 1, i32 %x) ]
  %square = call i32 @rt.int32.mul(i32 %sum, i32 %sum, i32 3) [ "deopt"(ptr @hoisted_to_the_first_guard.code, i32 1, i32 1, i32 %sum) ]
  call void @rt.deopt() [ "deopt"(ptr @hoisted_to_the_first_guard.code, i32 2, i32 1, i32 %square) ]
  unreachable
}

@not_hoisted_out_of_its_block.text = private constant [57 x i8] c"r0 = add r0 r0; branch r0 2 3; r0 = negate r0; return r0\00"
@not_hoisted_out_of_its_block.code = private constant [1 x ptr] [ptr @not_hoisted_out_of_its_block.text]
; unchanged
define ptr @not_hoisted_out_of_its_block(i32 %x) {
entry:
  %sum = call i32 @rt.int32.add(i32 %x, i32 %x, i32 3) [ "deopt"(ptr @not_hoisted_out_of_its_block.code, i32 0, i32 1, i32 %x) ]
  %zero = icmp eq i32 %sum, 0
  br i1 %zero, label %done, label %cold
cold:
  call void @rt.deopt() [ "deopt"(ptr @not_hoisted_out_of_its_block.code, i32 2, i32 1, i32 %sum) ]
  unreachable
done:
  %sum.float = sitofp i32 %sum to double
  %sum.box = call ptr @rt.box.f64(ptr @runtime$Float, double %sum.float)
  ret ptr %sum.box
}
