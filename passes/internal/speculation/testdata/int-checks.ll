; passes: int-usage

@runtime$False = external constant i8
@runtime$Float = external constant i8
@runtime$None = external constant i8
@runtime$True = external constant i8
@runtime$Tuple = external constant i8
@zero = private constant { ptr, double } { ptr @runtime$Float, double 0.0 }
@one = private constant { ptr, double } { ptr @runtime$Float, double 1.0 }
@five = private constant { ptr, double } { ptr @runtime$Float, double 5.0 }
@thirty_one = private constant { ptr, double } { ptr @runtime$Float, double 31.0 }
@mask = private constant { ptr, double } { ptr @runtime$Float, double 255.0 }

declare ptr @rt.box.f64(ptr, double)
declare ptr @rt.dynamic.matmul(ptr, ptr)
declare i64 @rt.guard.i64(i64, i1, i32)
declare ptr @rt.guard.type(ptr, ptr, i32)
declare i32 @rt.int32.add(i32, i32, i32)
declare i32 @rt.int32.from(double, i32)
declare i32 @rt.int32.mul(i32, i32, i32)
declare i32 @rt.int32.sub(i32, i32, i32)
declare ptr @rt.item(ptr, i64)
declare i32 @rt.truncate.f64(double)
declare i32 @rt.truncate.i32(i32)
declare double @rt.unbox.f64(ptr)
declare i64 @rt.unbox.i64(ptr)
declare void @rt.use.f64(double)
declare void @rt.use.i32(i32)
declare void @rt.use.i64(i64)

@sums_that_are_truncated.text = private constant [62 x i8] c"r0 = add r0 r1; r0 = subtract r0 r2; r0 = or r0 k0; return r0\00"
@sums_that_are_truncated.code = private constant [2 x ptr] [ptr @sums_that_are_truncated.text, ptr getelementptr (i8, ptr @zero, i64 8)]
; fires: truncated-sum, negative-zero, truncation
define ptr @sums_that_are_truncated(i32 %x, i32 %y, i32 %z) {
  %sum = call i32 @rt.int32.add(i32 %x, i32 %y, i32 3) [ "deopt"(ptr @sums_that_are_truncated.code, i32 0, i32 3, i32 %x, i32 %y, i32 %z) ]
  %difference = call i32 @rt.int32.sub(i32 %sum, i32 %z, i32 3) [ "deopt"(ptr @sums_that_are_truncated.code, i32 1, i32 3, i32 %sum, ptr poison, i32 %z) ]
  %t = call i32 @rt.truncate.i32(i32 %difference)
  %t.float = sitofp i32 %t to double
  %t.box = call ptr @rt.box.f64(ptr @runtime$Float, double %t.float)
  ret ptr %t.box
}

@one_use_does_not_truncate.text = private constant [58 x i8] c"r0 = add r0 r1; r1 = or r0 k0; r0 = less r0 r1; return r0\00"
@one_use_does_not_truncate.code = private constant [2 x ptr] [ptr @one_use_does_not_truncate.text, ptr getelementptr (i8, ptr @zero, i64 8)]
; never: truncated-sum
define ptr @one_use_does_not_truncate(i32 %x, i32 %y) {
  %sum = call i32 @rt.int32.add(i32 %x, i32 %y, i32 1) [ "deopt"(ptr @one_use_does_not_truncate.code, i32 0, i32 2, i32 %x, i32 %y) ]
  %t = call i32 @rt.truncate.i32(i32 %sum)
  %less = icmp slt i32 %sum, %t
  %bool = select i1 %less, ptr @runtime$True, ptr @runtime$False
  ret ptr %bool
}

@twenty_one_steps.text = private constant [361 x i8] c"r0 = add r0 r0; r0 = add r0 r0; r0 = add r0 r0; r0 = add r0 r0; r0 = add r0 r0; r0 = add r0 r0; r0 = add r0 r0; r0 = add r0 r0; r0 = add r0 r0; r0 = add r0 r0; r0 = add r0 r0; r0 = add r0 r0; r0 = add r0 r0; r0 = add r0 r0; r0 = add r0 r0; r0 = add r0 r0; r0 = add r0 r0; r0 = add r0 r0; r0 = add r0 r0; r0 = add r0 r0; r0 = add r0 r0; r0 = or r0 k0; return r0\00"
@twenty_one_steps.code = private constant [2 x ptr] [ptr @twenty_one_steps.text, ptr getelementptr (i8, ptr @zero, i64 8)]
; fires: truncated-sum
define ptr @twenty_one_steps(i32 %s0) {
  %s1 = call i32 @rt.int32.add(i32 %s0, i32 %s0, i32 1) [ "deopt"(ptr @twenty_one_steps.code, i32 0, i32 1, i32 %s0) ]
  %s2 = call i32 @rt.int32.add(i32 %s1, i32 %s1, i32 1) [ "deopt"(ptr @twenty_one_steps.code, i32 1, i32 1, i32 %s1) ]
  %s3 = call i32 @rt.int32.add(i32 %s2, i32 %s2, i32 1) [ "deopt"(ptr @twenty_one_steps.code, i32 2, i32 1, i32 %s2) ]
  %s4 = call i32 @rt.int32.add(i32 %s3, i32 %s3, i32 1) [ "deopt"(ptr @twenty_one_steps.code, i32 3, i32 1, i32 %s3) ]
  %s5 = call i32 @rt.int32.add(i32 %s4, i32 %s4, i32 1) [ "deopt"(ptr @twenty_one_steps.code, i32 4, i32 1, i32 %s4) ]
  %s6 = call i32 @rt.int32.add(i32 %s5, i32 %s5, i32 1) [ "deopt"(ptr @twenty_one_steps.code, i32 5, i32 1, i32 %s5) ]
  %s7 = call i32 @rt.int32.add(i32 %s6, i32 %s6, i32 1) [ "deopt"(ptr @twenty_one_steps.code, i32 6, i32 1, i32 %s6) ]
  %s8 = call i32 @rt.int32.add(i32 %s7, i32 %s7, i32 1) [ "deopt"(ptr @twenty_one_steps.code, i32 7, i32 1, i32 %s7) ]
  %s9 = call i32 @rt.int32.add(i32 %s8, i32 %s8, i32 1) [ "deopt"(ptr @twenty_one_steps.code, i32 8, i32 1, i32 %s8) ]
  %s10 = call i32 @rt.int32.add(i32 %s9, i32 %s9, i32 1) [ "deopt"(ptr @twenty_one_steps.code, i32 9, i32 1, i32 %s9) ]
  %s11 = call i32 @rt.int32.add(i32 %s10, i32 %s10, i32 1) [ "deopt"(ptr @twenty_one_steps.code, i32 10, i32 1, i32 %s10) ]
  %s12 = call i32 @rt.int32.add(i32 %s11, i32 %s11, i32 1) [ "deopt"(ptr @twenty_one_steps.code, i32 11, i32 1, i32 %s11) ]
  %s13 = call i32 @rt.int32.add(i32 %s12, i32 %s12, i32 1) [ "deopt"(ptr @twenty_one_steps.code, i32 12, i32 1, i32 %s12) ]
  %s14 = call i32 @rt.int32.add(i32 %s13, i32 %s13, i32 1) [ "deopt"(ptr @twenty_one_steps.code, i32 13, i32 1, i32 %s13) ]
  %s15 = call i32 @rt.int32.add(i32 %s14, i32 %s14, i32 1) [ "deopt"(ptr @twenty_one_steps.code, i32 14, i32 1, i32 %s14) ]
  %s16 = call i32 @rt.int32.add(i32 %s15, i32 %s15, i32 1) [ "deopt"(ptr @twenty_one_steps.code, i32 15, i32 1, i32 %s15) ]
  %s17 = call i32 @rt.int32.add(i32 %s16, i32 %s16, i32 1) [ "deopt"(ptr @twenty_one_steps.code, i32 16, i32 1, i32 %s16) ]
  %s18 = call i32 @rt.int32.add(i32 %s17, i32 %s17, i32 1) [ "deopt"(ptr @twenty_one_steps.code, i32 17, i32 1, i32 %s17) ]
  %s19 = call i32 @rt.int32.add(i32 %s18, i32 %s18, i32 1) [ "deopt"(ptr @twenty_one_steps.code, i32 18, i32 1, i32 %s18) ]
  %s20 = call i32 @rt.int32.add(i32 %s19, i32 %s19, i32 1) [ "deopt"(ptr @twenty_one_steps.code, i32 19, i32 1, i32 %s19) ]
  %s21 = call i32 @rt.int32.add(i32 %s20, i32 %s20, i32 1) [ "deopt"(ptr @twenty_one_steps.code, i32 20, i32 1, i32 %s20) ]
  %t = call i32 @rt.truncate.i32(i32 %s21)
  %t.float = sitofp i32 %t to double
  %t.box = call ptr @rt.box.f64(ptr @runtime$Float, double %t.float)
  ret ptr %t.box
}

@twenty_second_step_keeps_its_check.text = private constant [377 x i8] c"r0 = add r0 r0; r0 = add r0 r0; r0 = add r0 r0; r0 = add r0 r0; r0 = add r0 r0; r0 = add r0 r0; r0 = add r0 r0; r0 = add r0 r0; r0 = add r0 r0; r0 = add r0 r0; r0 = add r0 r0; r0 = add r0 r0; r0 = add r0 r0; r0 = add r0 r0; r0 = add r0 r0; r0 = add r0 r0; r0 = add r0 r0; r0 = add r0 r0; r0 = add r0 r0; r0 = add r0 r0; r0 = add r0 r0; r0 = add r0 r0; r0 = or r0 k0; return r0\00"
@twenty_second_step_keeps_its_check.code = private constant [2 x ptr] [ptr @twenty_second_step_keeps_its_check.text, ptr getelementptr (i8, ptr @zero, i64 8)]
; fires: truncated-sum
define ptr @twenty_second_step_keeps_its_check(i32 %s0) {
  %s1 = call i32 @rt.int32.add(i32 %s0, i32 %s0, i32 1) [ "deopt"(ptr @twenty_second_step_keeps_its_check.code, i32 0, i32 1, i32 %s0) ]
  %s2 = call i32 @rt.int32.add(i32 %s1, i32 %s1, i32 1) [ "deopt"(ptr @twenty_second_step_keeps_its_check.code, i32 1, i32 1, i32 %s1) ]
  %s3 = call i32 @rt.int32.add(i32 %s2, i32 %s2, i32 1) [ "deopt"(ptr @twenty_second_step_keeps_its_check.code, i32 2, i32 1, i32 %s2) ]
  %s4 = call i32 @rt.int32.add(i32 %s3, i32 %s3, i32 1) [ "deopt"(ptr @twenty_second_step_keeps_its_check.code, i32 3, i32 1, i32 %s3) ]
  %s5 = call i32 @rt.int32.add(i32 %s4, i32 %s4, i32 1) [ "deopt"(ptr @twenty_second_step_keeps_its_check.code, i32 4, i32 1, i32 %s4) ]
  %s6 = call i32 @rt.int32.add(i32 %s5, i32 %s5, i32 1) [ "deopt"(ptr @twenty_second_step_keeps_its_check.code, i32 5, i32 1, i32 %s5) ]
  %s7 = call i32 @rt.int32.add(i32 %s6, i32 %s6, i32 1) [ "deopt"(ptr @twenty_second_step_keeps_its_check.code, i32 6, i32 1, i32 %s6) ]
  %s8 = call i32 @rt.int32.add(i32 %s7, i32 %s7, i32 1) [ "deopt"(ptr @twenty_second_step_keeps_its_check.code, i32 7, i32 1, i32 %s7) ]
  %s9 = call i32 @rt.int32.add(i32 %s8, i32 %s8, i32 1) [ "deopt"(ptr @twenty_second_step_keeps_its_check.code, i32 8, i32 1, i32 %s8) ]
  %s10 = call i32 @rt.int32.add(i32 %s9, i32 %s9, i32 1) [ "deopt"(ptr @twenty_second_step_keeps_its_check.code, i32 9, i32 1, i32 %s9) ]
  %s11 = call i32 @rt.int32.add(i32 %s10, i32 %s10, i32 1) [ "deopt"(ptr @twenty_second_step_keeps_its_check.code, i32 10, i32 1, i32 %s10) ]
  %s12 = call i32 @rt.int32.add(i32 %s11, i32 %s11, i32 1) [ "deopt"(ptr @twenty_second_step_keeps_its_check.code, i32 11, i32 1, i32 %s11) ]
  %s13 = call i32 @rt.int32.add(i32 %s12, i32 %s12, i32 1) [ "deopt"(ptr @twenty_second_step_keeps_its_check.code, i32 12, i32 1, i32 %s12) ]
  %s14 = call i32 @rt.int32.add(i32 %s13, i32 %s13, i32 1) [ "deopt"(ptr @twenty_second_step_keeps_its_check.code, i32 13, i32 1, i32 %s13) ]
  %s15 = call i32 @rt.int32.add(i32 %s14, i32 %s14, i32 1) [ "deopt"(ptr @twenty_second_step_keeps_its_check.code, i32 14, i32 1, i32 %s14) ]
  %s16 = call i32 @rt.int32.add(i32 %s15, i32 %s15, i32 1) [ "deopt"(ptr @twenty_second_step_keeps_its_check.code, i32 15, i32 1, i32 %s15) ]
  %s17 = call i32 @rt.int32.add(i32 %s16, i32 %s16, i32 1) [ "deopt"(ptr @twenty_second_step_keeps_its_check.code, i32 16, i32 1, i32 %s16) ]
  %s18 = call i32 @rt.int32.add(i32 %s17, i32 %s17, i32 1) [ "deopt"(ptr @twenty_second_step_keeps_its_check.code, i32 17, i32 1, i32 %s17) ]
  %s19 = call i32 @rt.int32.add(i32 %s18, i32 %s18, i32 1) [ "deopt"(ptr @twenty_second_step_keeps_its_check.code, i32 18, i32 1, i32 %s18) ]
  %s20 = call i32 @rt.int32.add(i32 %s19, i32 %s19, i32 1) [ "deopt"(ptr @twenty_second_step_keeps_its_check.code, i32 19, i32 1, i32 %s19) ]
  %s21 = call i32 @rt.int32.add(i32 %s20, i32 %s20, i32 1) [ "deopt"(ptr @twenty_second_step_keeps_its_check.code, i32 20, i32 1, i32 %s20) ]
  %s22 = call i32 @rt.int32.add(i32 %s21, i32 %s21, i32 1) [ "deopt"(ptr @twenty_second_step_keeps_its_check.code, i32 21, i32 1, i32 %s21) ]
  %t = call i32 @rt.truncate.i32(i32 %s22)
  %t.float = sitofp i32 %t to double
  %t.box = call ptr @rt.box.f64(ptr @runtime$Float, double %t.float)
  ret ptr %t.box
}

@a_loop_compounds_without_bound.text = private constant [74 x i8] c"r0 = add r0 r0; r1 = right r1 k1; branch r1 0 3; r0 = or r0 k0; return r0\00"
@a_loop_compounds_without_bound.code = private constant [3 x ptr] [ptr @a_loop_compounds_without_bound.text, ptr getelementptr (i8, ptr @zero, i64 8), ptr getelementptr (i8, ptr @one, i64 8)]
; never: truncated-sum
define ptr @a_loop_compounds_without_bound(i32 %x, i32 %n) {
entry:
  br label %loop
loop:
  %s = phi i32 [ %x, %entry ], [ %sum, %loop ]
  %left = phi i32 [ %n, %entry ], [ %fewer, %loop ]
  %sum = call i32 @rt.int32.add(i32 %s, i32 %s, i32 1) [ "deopt"(ptr @a_loop_compounds_without_bound.code, i32 0, i32 2, i32 %s, i32 %left) ]
  %fewer = ashr i32 %left, 1
  %done = icmp eq i32 %fewer, 0
  br i1 %done, label %exit, label %loop
exit:
  %t = call i32 @rt.truncate.i32(i32 %sum)
  %t.float = sitofp i32 %t to double
  %t.box = call ptr @rt.box.f64(ptr @runtime$Float, double %t.float)
  ret ptr %t.box
}

@a_loop_that_truncates_each_round.text = private constant [98 x i8] c"r0 = multiply r0 k2; r0 = add r0 r1; r0 = or r0 k0; r1 = unsigned r1 k1; branch r1 0 5; return r0\00"
@a_loop_that_truncates_each_round.code = private constant [4 x ptr] [ptr @a_loop_that_truncates_each_round.text, ptr getelementptr (i8, ptr @zero, i64 8), ptr getelementptr (i8, ptr @one, i64 8), ptr getelementptr (i8, ptr @thirty_one, i64 8)]
; fires: truncated-sum, truncated-product
define ptr @a_loop_that_truncates_each_round(i32 %x, i32 %n) {
entry:
  br label %loop
loop:
  %hash = phi i32 [ %x, %entry ], [ %t, %loop ]
  %left = phi i32 [ %n, %entry ], [ %fewer, %loop ]
  %scaled = call i32 @rt.int32.mul(i32 %hash, i32 31, i32 3) [ "deopt"(ptr @a_loop_that_truncates_each_round.code, i32 0, i32 2, i32 %hash, i32 %left) ]
  %sum = call i32 @rt.int32.add(i32 %scaled, i32 %left, i32 3) [ "deopt"(ptr @a_loop_that_truncates_each_round.code, i32 1, i32 2, i32 %scaled, i32 %left) ]
  %t = call i32 @rt.truncate.i32(i32 %sum)
  %fewer = lshr i32 %left, 1
  %done = icmp eq i32 %fewer, 0
  br i1 %done, label %exit, label %loop
exit:
  %t.float = sitofp i32 %t to double
  %t.box = call ptr @rt.box.f64(ptr @runtime$Float, double %t.float)
  ret ptr %t.box
}

@product.text = private constant [46 x i8] c"r0 = multiply r0 r1; r0 = or r0 k0; return r0\00"
@product.code = private constant [2 x ptr] [ptr @product.text, ptr getelementptr (i8, ptr @zero, i64 8)]
; fires: truncated-product
define ptr @product_of_53_bits(i32 %x) {
  %product = call i32 @rt.int32.mul(i32 %x, i32 4194303, i32 1) [ "deopt"(ptr @product.code, i32 0, i32 2, i32 %x, i32 4194303) ]
  %t = call i32 @rt.truncate.i32(i32 %product)
  %t.float = sitofp i32 %t to double
  %t.box = call ptr @rt.box.f64(ptr @runtime$Float, double %t.float)
  ret ptr %t.box
}

; never: truncated-product
define ptr @product_of_54_bits(i32 %x) {
  %product = call i32 @rt.int32.mul(i32 %x, i32 8388607, i32 1) [ "deopt"(ptr @product.code, i32 0, i32 2, i32 %x, i32 8388607) ]
  %t = call i32 @rt.truncate.i32(i32 %product)
  %t.float = sitofp i32 %t to double
  %t.box = call ptr @rt.box.f64(ptr @runtime$Float, double %t.float)
  ret ptr %t.box
}

; fires: negative-zero
; never: truncated-product
define ptr @product_of_unknowns(i32 %x, i32 %y) {
  %product = call i32 @rt.int32.mul(i32 %x, i32 %y, i32 3) [ "deopt"(ptr @product.code, i32 0, i32 2, i32 %x, i32 %y) ]
  %t = call i32 @rt.truncate.i32(i32 %product)
  %t.float = sitofp i32 %t to double
  %t.box = call ptr @rt.box.f64(ptr @runtime$Float, double %t.float)
  ret ptr %t.box
}

@product_of_53_bits_in_a_sum.text = private constant [62 x i8] c"r0 = multiply r0 r1; r0 = add r0 r2; r0 = or r0 k0; return r0\00"
@product_of_53_bits_in_a_sum.code = private constant [2 x ptr] [ptr @product_of_53_bits_in_a_sum.text, ptr getelementptr (i8, ptr @zero, i64 8)]
; fires: truncated-sum
; never: truncated-product
define ptr @product_of_53_bits_in_a_sum(i32 %x, i32 %y) {
  %product = call i32 @rt.int32.mul(i32 %x, i32 4194303, i32 1) [ "deopt"(ptr @product_of_53_bits_in_a_sum.code, i32 0, i32 3, i32 %x, i32 4194303, i32 %y) ]
  %sum = call i32 @rt.int32.add(i32 %product, i32 %y, i32 1) [ "deopt"(ptr @product_of_53_bits_in_a_sum.code, i32 1, i32 3, i32 %product, ptr poison, i32 %y) ]
  %t = call i32 @rt.truncate.i32(i32 %sum)
  %t.float = sitofp i32 %t to double
  %t.box = call ptr @rt.box.f64(ptr @runtime$Float, double %t.float)
  ret ptr %t.box
}

@a_zero_whose_sign_reaches_a_division.text = private constant [50 x i8] c"r0 = multiply r0 r1; r0 = divide k0 r0; return r0\00"
@a_zero_whose_sign_reaches_a_division.code = private constant [2 x ptr] [ptr @a_zero_whose_sign_reaches_a_division.text, ptr getelementptr (i8, ptr @one, i64 8)]
; unchanged
define ptr @a_zero_whose_sign_reaches_a_division(i32 %x, i32 %y) {
  %product = call i32 @rt.int32.mul(i32 %x, i32 %y, i32 3) [ "deopt"(ptr @a_zero_whose_sign_reaches_a_division.code, i32 0, i32 2, i32 %x, i32 %y) ]
  %wide = sitofp i32 %product to double
  %inverse = fdiv double 1.0, %wide
  %box = call ptr @rt.box.f64(ptr @runtime$Float, double %inverse)
  ret ptr %box
}

@a_sign_that_reaches_a_division_through_a_product.text = private constant [71 x i8] c"r0 = multiply r0 r1; r0 = multiply r0 k1; r0 = divide k0 r0; return r0\00"
@a_sign_that_reaches_a_division_through_a_product.code = private constant [3 x ptr] [ptr @a_sign_that_reaches_a_division_through_a_product.text, ptr getelementptr (i8, ptr @one, i64 8), ptr getelementptr (i8, ptr @five, i64 8)]
; The second product makes no -0.0 of its own, but would pass on that of the first.
; fires: negative-zero
define ptr @a_sign_that_reaches_a_division_through_a_product(i32 %x, i32 %y) {
  %product = call i32 @rt.int32.mul(i32 %x, i32 %y, i32 3) [ "deopt"(ptr @a_sign_that_reaches_a_division_through_a_product.code, i32 0, i32 2, i32 %x, i32 %y) ]
  %scaled = call i32 @rt.int32.mul(i32 %product, i32 5, i32 3) [ "deopt"(ptr @a_sign_that_reaches_a_division_through_a_product.code, i32 1, i32 1, i32 %product) ]
  %wide = sitofp i32 %scaled to double
  %inverse = fdiv double 1.0, %wide
  %box = call ptr @rt.box.f64(ptr @runtime$Float, double %inverse)
  ret ptr %box
}

@a_comparison_cannot_tell.text = private constant [48 x i8] c"r0 = multiply r0 r1; r0 = less r0 r1; return r0\00"
@a_comparison_cannot_tell.code = private constant [1 x ptr] [ptr @a_comparison_cannot_tell.text]
; fires: negative-zero
define ptr @a_comparison_cannot_tell(i32 %x, i32 %y) {
  %product = call i32 @rt.int32.mul(i32 %x, i32 %y, i32 3) [ "deopt"(ptr @a_comparison_cannot_tell.code, i32 0, i32 2, i32 %x, i32 %y) ]
  call void @rt.use.i32(i32 %product)
  %less = icmp slt i32 %product, %y
  %bool = select i1 %less, ptr @runtime$True, ptr @runtime$False
  ret ptr %bool
}

@a_marker_relies_on_an_integer.text = private constant [32 x i8] c"r0 = lessequal r0 r0; return r0\00"
@a_marker_relies_on_an_integer.code = private constant [1 x ptr] [ptr @a_marker_relies_on_an_integer.text]
; The comparison was folded, which is wrong for a NaN.
; fires: negative-zero
; never: truncated-conversion
define ptr @a_marker_relies_on_an_integer(double %x) {
  %n = call i32 @rt.int32.from(double %x, i32 3) [ "deopt"(ptr @a_marker_relies_on_an_integer.code, i32 0, i32 1, double %x) ]
  call void @rt.use.i32(i32 %n)
  ret ptr @runtime$True
}

@a_marker_of_the_double_relies_on_the_sign.text = private constant [34 x i8] c"branch r0 1 2; r0 = k0; return r0\00"
@a_marker_of_the_double_relies_on_the_sign.code = private constant [2 x ptr] [ptr @a_marker_of_the_double_relies_on_the_sign.text, ptr getelementptr (i8, ptr @zero, i64 8)]
; unchanged
define ptr @a_marker_of_the_double_relies_on_the_sign(double %x) {
  %n = call i32 @rt.int32.from(double %x, i32 3) [ "deopt"(ptr @a_marker_of_the_double_relies_on_the_sign.code, i32 0, i32 1, double %x) ]
  %wide = sitofp i32 %n to double
  call void @rt.use.f64(double %wide)
  ret ptr getelementptr (i8, ptr @zero, i64 8)
}

@a_sum_with_a_true_integer_cannot_tell.text = private constant [47 x i8] c"r0 = multiply r0 r1; r0 = add r0 r2; return r0\00"
@a_sum_with_a_true_integer_cannot_tell.code = private constant [1 x ptr] [ptr @a_sum_with_a_true_integer_cannot_tell.text]
; fires: negative-zero
define ptr @a_sum_with_a_true_integer_cannot_tell(i32 %x, i32 %y, i32 %z) {
  %product = call i32 @rt.int32.mul(i32 %x, i32 %y, i32 3) [ "deopt"(ptr @a_sum_with_a_true_integer_cannot_tell.code, i32 0, i32 3, i32 %x, i32 %y, i32 %z) ]
  %sum = call i32 @rt.int32.add(i32 %product, i32 %z, i32 3) [ "deopt"(ptr @a_sum_with_a_true_integer_cannot_tell.code, i32 1, i32 3, i32 %product, ptr poison, i32 %z) ]
  %sum.float = sitofp i32 %sum to double
  %sum.box = call ptr @rt.box.f64(ptr @runtime$Float, double %sum.float)
  ret ptr %sum.box
}

@products.text = private constant [68 x i8] c"r0 = multiply r0 r1; r1 = multiply r1 r2; r0 = add r0 r1; return r0\00"
@products.code = private constant [1 x ptr] [ptr @products.text]
; fires: negative-zero
define ptr @one_of_two_products_keeps_its_check(i32 %x, i32 %y, i32 %z) {
  %first = call i32 @rt.int32.mul(i32 %x, i32 %y, i32 3) [ "deopt"(ptr @products.code, i32 0, i32 3, i32 %x, i32 %y, i32 %z) ]
  %second = call i32 @rt.int32.mul(i32 %y, i32 %z, i32 3) [ "deopt"(ptr @products.code, i32 1, i32 3, i32 %first, i32 %y, i32 %z) ]
  %sum = call i32 @rt.int32.add(i32 %first, i32 %second, i32 3) [ "deopt"(ptr @products.code, i32 2, i32 2, i32 %first, i32 %second) ]
  %sum.float = sitofp i32 %sum to double
  %sum.box = call ptr @rt.box.f64(ptr @runtime$Float, double %sum.float)
  ret ptr %sum.box
}

; unchanged
define ptr @and_keeps_it_in_a_second_run(i32 %x, i32 %y, i32 %z) {
  %first = call i32 @rt.int32.mul(i32 %x, i32 %y, i32 3) [ "deopt"(ptr @products.code, i32 0, i32 3, i32 %x, i32 %y, i32 %z) ]
  %second = call i32 @rt.int32.mul(i32 %y, i32 %z, i32 1) [ "deopt"(ptr @products.code, i32 1, i32 3, i32 %first, i32 %y, i32 %z) ]
  %sum = call i32 @rt.int32.add(i32 %first, i32 %second, i32 1) [ "deopt"(ptr @products.code, i32 2, i32 2, i32 %first, i32 %second) ]
  %sum.float = sitofp i32 %sum to double
  %sum.box = call ptr @rt.box.f64(ptr @runtime$Float, double %sum.float)
  ret ptr %sum.box
}

@a_guard_resumes_before_the_sum.text = private constant [42 x i8] c"r0 = add r0 r1; r0 = xor r0 r2; return r0\00"
@a_guard_resumes_before_the_sum.code = private constant [1 x ptr] [ptr @a_guard_resumes_before_the_sum.text]
; fires: earlier-state, truncated-sum
define ptr @a_guard_resumes_before_the_sum(i32 %x, i32 %y, ptr %a) {
  %sum = call i32 @rt.int32.add(i32 %x, i32 %y, i32 1) [ "deopt"(ptr @a_guard_resumes_before_the_sum.code, i32 0, i32 3, i32 %x, i32 %y, ptr %a) ]
  %float = call ptr @rt.guard.type(ptr %a, ptr @runtime$Float, i32 1) [ "deopt"(ptr @a_guard_resumes_before_the_sum.code, i32 1, i32 3, i32 %sum, ptr poison, ptr %a) ]
  %wide = call double @rt.unbox.f64(ptr %float)
  %left = call i32 @rt.truncate.i32(i32 %sum)
  %right = call i32 @rt.truncate.f64(double %wide)
  %t = xor i32 %left, %right
  %t.float = sitofp i32 %t to double
  %t.box = call ptr @rt.box.f64(ptr @runtime$Float, double %t.float)
  ret ptr %t.box
}

@a_surviving_state_sees_the_sum.text = private constant [56 x i8] c"r0 = add r0 r1; matmul r2 r2; r0 = xor r0 r2; return r0\00"
@a_surviving_state_sees_the_sum.code = private constant [1 x ptr] [ptr @a_surviving_state_sees_the_sum.text]
; Whatever fails the guard may override xor, and see the sum.
; never: truncated-sum, earlier-state
define ptr @a_surviving_state_sees_the_sum(i32 %x, i32 %y, ptr %a) {
  %sum = call i32 @rt.int32.add(i32 %x, i32 %y, i32 1) [ "deopt"(ptr @a_surviving_state_sees_the_sum.code, i32 0, i32 3, i32 %x, i32 %y, ptr %a) ]
  %effect = call ptr @rt.dynamic.matmul(ptr %a, ptr %a)
  %float = call ptr @rt.guard.type(ptr %a, ptr @runtime$Float, i32 1) [ "deopt"(ptr @a_surviving_state_sees_the_sum.code, i32 2, i32 3, i32 %sum, ptr poison, ptr %a) ]
  %wide = call double @rt.unbox.f64(ptr %float)
  %left = call i32 @rt.truncate.i32(i32 %sum)
  %right = call i32 @rt.truncate.f64(double %wide)
  %t = xor i32 %left, %right
  %t.float = sitofp i32 %t to double
  %t.box = call ptr @rt.box.f64(ptr @runtime$Float, double %t.float)
  ret ptr %t.box
}

@the_resumed_code_truncates_too.text = private constant [77 x i8] c"r0 = add r0 r1; matmul k0 k0; r2 = multiply r2 r2; r0 = xor r0 r2; return r0\00"
@the_resumed_code_truncates_too.code = private constant [2 x ptr] [ptr @the_resumed_code_truncates_too.text, ptr @runtime$None]
; fires: truncated-sum
; never: truncated-product
define ptr @the_resumed_code_truncates_too(i32 %x, i32 %y, i32 %z) {
  %sum = call i32 @rt.int32.add(i32 %x, i32 %y, i32 1) [ "deopt"(ptr @the_resumed_code_truncates_too.code, i32 0, i32 3, i32 %x, i32 %y, i32 %z) ]
  %effect = call ptr @rt.dynamic.matmul(ptr @runtime$None, ptr @runtime$None)
  %square = call i32 @rt.int32.mul(i32 %z, i32 %z, i32 1) [ "deopt"(ptr @the_resumed_code_truncates_too.code, i32 2, i32 3, i32 %sum, ptr poison, i32 %z) ]
  %left = call i32 @rt.truncate.i32(i32 %sum)
  %right = call i32 @rt.truncate.i32(i32 %square)
  %t = xor i32 %left, %right
  %t.float = sitofp i32 %t to double
  %t.box = call ptr @rt.box.f64(ptr @runtime$Float, double %t.float)
  ret ptr %t.box
}

@the_resumed_code_rounds.text = private constant [92 x i8] c"r0 = add r0 r1; matmul k1 k1; r2 = multiply r2 r2; r0 = add r0 r2; r0 = or r0 k0; return r0\00"
@the_resumed_code_rounds.code = private constant [3 x ptr] [ptr @the_resumed_code_rounds.text, ptr getelementptr (i8, ptr @zero, i64 8), ptr @runtime$None]
; The last sum loses its check. The first may not, as the resumed code adds it to a product that rounds.
; fires: truncated-sum
define ptr @the_resumed_code_rounds(i32 %x, i32 %y, i32 %z) {
  %sum = call i32 @rt.int32.add(i32 %x, i32 %y, i32 1) [ "deopt"(ptr @the_resumed_code_rounds.code, i32 0, i32 3, i32 %x, i32 %y, i32 %z) ]
  %effect = call ptr @rt.dynamic.matmul(ptr @runtime$None, ptr @runtime$None)
  %square = call i32 @rt.int32.mul(i32 %z, i32 %z, i32 1) [ "deopt"(ptr @the_resumed_code_rounds.code, i32 2, i32 3, i32 %sum, ptr poison, i32 %z) ]
  %total = call i32 @rt.int32.add(i32 %sum, i32 %square, i32 1) [ "deopt"(ptr @the_resumed_code_rounds.code, i32 3, i32 3, i32 %sum, ptr poison, i32 %square) ]
  %t = call i32 @rt.truncate.i32(i32 %total)
  %t.float = sitofp i32 %t to double
  %t.box = call ptr @rt.box.f64(ptr @runtime$Float, double %t.float)
  ret ptr %t.box
}

@conversion_that_is_truncated.text = private constant [25 x i8] c"r0 = or r0 k0; return r0\00"
@conversion_that_is_truncated.code = private constant [2 x ptr] [ptr @conversion_that_is_truncated.text, ptr getelementptr (i8, ptr @zero, i64 8)]
; fires: truncated-conversion
define ptr @conversion_that_is_truncated(double %x) {
  %n = call i32 @rt.int32.from(double %x, i32 3) [ "deopt"(ptr @conversion_that_is_truncated.code, i32 0, i32 1, double %x) ]
  %t = call i32 @rt.truncate.i32(i32 %n)
  %t.float = sitofp i32 %t to double
  %t.box = call ptr @rt.box.f64(ptr @runtime$Float, double %t.float)
  ret ptr %t.box
}

@fractions_add_up.text = private constant [41 x i8] c"r0 = add r0 r0; r0 = or r0 k0; return r0\00"
@fractions_add_up.code = private constant [2 x ptr] [ptr @fractions_add_up.text, ptr getelementptr (i8, ptr @zero, i64 8)]
; never: truncated-conversion
define ptr @fractions_add_up(double %x) {
  %n = call i32 @rt.int32.from(double %x, i32 3) [ "deopt"(ptr @fractions_add_up.code, i32 0, i32 1, double %x) ]
  %sum = call i32 @rt.int32.add(i32 %n, i32 %n, i32 3) [ "deopt"(ptr @fractions_add_up.code, i32 0, i32 1, i32 %n) ]
  %t = call i32 @rt.truncate.i32(i32 %sum)
  %t.float = sitofp i32 %t to double
  %t.box = call ptr @rt.box.f64(ptr @runtime$Float, double %t.float)
  ret ptr %t.box
}

@square.text = private constant [31 x i8] c"r0 = multiply r0 r0; return r0\00"
@square.code = private constant [1 x ptr] [ptr @square.text]
; fires: in-range
define ptr @small_factors(i32 %x) {
  %byte = and i32 %x, 255
  %square = call i32 @rt.int32.mul(i32 %byte, i32 %byte, i32 3) [ "deopt"(ptr @square.code, i32 0, i32 1, i32 %byte) ]
  %square.float = sitofp i32 %square to double
  %square.box = call ptr @rt.box.f64(ptr @runtime$Float, double %square.float)
  ret ptr %square.box
}

@range_of_an_earlier_result.text = private constant [52 x i8] c"r0 = subtract k0 r0; r0 = multiply r0 r0; return r0\00"
@range_of_an_earlier_result.code = private constant [2 x ptr] [ptr @range_of_an_earlier_result.text, ptr getelementptr (i8, ptr @mask, i64 8)]
; fires: in-range
define ptr @range_of_an_earlier_result(i32 %x) {
  %byte = and i32 %x, 255
  %rest = call i32 @rt.int32.sub(i32 255, i32 %byte, i32 3) [ "deopt"(ptr @range_of_an_earlier_result.code, i32 0, i32 1, i32 %byte) ]
  %square = call i32 @rt.int32.mul(i32 %rest, i32 %rest, i32 3) [ "deopt"(ptr @range_of_an_earlier_result.code, i32 1, i32 1, i32 %rest) ]
  %square.float = sitofp i32 %square to double
  %square.box = call ptr @rt.box.f64(ptr @runtime$Float, double %square.float)
  ret ptr %square.box
}

@an_index_cannot_tell.text = private constant [27 x i8] c"r0 = item r0 r1; return r0\00"
@an_index_cannot_tell.code = private constant [1 x ptr] [ptr @an_index_cannot_tell.text]
; fires: negative-zero
define ptr @an_index_cannot_tell(ptr %a, double %x) {
  %tuple = call ptr @rt.guard.type(ptr %a, ptr @runtime$Tuple, i32 1) [ "deopt"(ptr @an_index_cannot_tell.code, i32 0, i32 2, ptr %a, double %x) ]
  %n = call i32 @rt.int32.from(double %x, i32 3) [ "deopt"(ptr @an_index_cannot_tell.code, i32 0, i32 2, ptr %a, double %x) ]
  %wide = sext i32 %n to i64
  %length = call i64 @rt.unbox.i64(ptr %tuple)
  %within = icmp ult i64 %wide, %length
  %index = call i64 @rt.guard.i64(i64 %wide, i1 %within, i32 0) [ "deopt"(ptr @an_index_cannot_tell.code, i32 0, i32 2, ptr %a, double %x) ]
  call void @rt.use.i64(i64 %index)
  %item = call ptr @rt.item(ptr %tuple, i64 %index)
  ret ptr %item
}

@increment.text = private constant [26 x i8] c"r0 = add r0 k0; return r0\00"
@increment.code = private constant [2 x ptr] [ptr @increment.text, ptr getelementptr (i8, ptr @one, i64 8)]
; fires: in-range
define ptr @counter_below_a_limit(i32 %i, i32 %n) {
entry:
  %below = icmp slt i32 %i, %n
  br i1 %below, label %step, label %exit
step:
  %next = call i32 @rt.int32.add(i32 %i, i32 1, i32 1) [ "deopt"(ptr @increment.code, i32 0, i32 1, i32 %i) ]
  %next.float = sitofp i32 %next to double
  %next.box = call ptr @rt.box.f64(ptr @runtime$Float, double %next.float)
  ret ptr %next.box
exit:
  ret ptr @runtime$None
}

; unchanged
define ptr @counter_that_may_reach_the_limit(i32 %i, i32 %n) {
entry:
  %above = icmp sgt i32 %i, %n
  br i1 %above, label %exit, label %step
step:
  %next = call i32 @rt.int32.add(i32 %i, i32 1, i32 1) [ "deopt"(ptr @increment.code, i32 0, i32 1, i32 %i) ]
  %next.float = sitofp i32 %next to double
  %next.box = call ptr @rt.box.f64(ptr @runtime$Float, double %next.float)
  ret ptr %next.box
exit:
  ret ptr @runtime$None
}
