; passes: int-usage,combine,int-usage,dead-guards

@runtime$Float = external constant i8
@zero = private constant { ptr, double } { ptr @runtime$Float, double 0.0 }
@five = private constant { ptr, double } { ptr @runtime$Float, double 5.0 }

declare ptr @rt.box.f64(ptr, double)
declare i32 @rt.int32.add(i32, i32, i32)
declare i32 @rt.int32.from(double, i32)
declare i32 @rt.int32.sub(i32, i32, i32)
declare i32 @rt.truncate.f64(double)
declare i32 @rt.truncate.i32(i32)

@a_difference_that_folds_still_relies_on_its_operand.text = private constant [62 x i8] c"r0 = subtract r0 r0; r0 = add r0 k1; r0 = or r0 k0; return r0\00"
@a_difference_that_folds_still_relies_on_its_operand.code = private constant [3 x ptr] [ptr @a_difference_that_folds_still_relies_on_its_operand.text, ptr getelementptr (i8, ptr @zero, i64 8), ptr getelementptr (i8, ptr @five, i64 8)]
; fires: truncated-sum
; never: arithmetic, truncated-conversion
define ptr @a_difference_that_folds_still_relies_on_its_operand(double %x) {
  %n = call i32 @rt.int32.from(double %x, i32 3) [ "deopt"(ptr @a_difference_that_folds_still_relies_on_its_operand.code, i32 0, i32 1, double %x) ]
  %none = call i32 @rt.int32.sub(i32 %n, i32 %n, i32 3) [ "deopt"(ptr @a_difference_that_folds_still_relies_on_its_operand.code, i32 0, i32 1, i32 %n) ]
  %sum = call i32 @rt.int32.add(i32 %none, i32 5, i32 3) [ "deopt"(ptr @a_difference_that_folds_still_relies_on_its_operand.code, i32 1, i32 1, i32 %none) ]
  %t = call i32 @rt.truncate.i32(i32 %sum)
  %t.float = sitofp i32 %t to double
  %t.box = call ptr @rt.box.f64(ptr @runtime$Float, double %t.float)
  ret ptr %t.box
}

; fires: integer-arithmetic
; never: arithmetic, truncated-conversion
define ptr @so_does_one_of_floats(double %x) {
  %n = call i32 @rt.int32.from(double %x, i32 3) [ "deopt"(ptr @a_difference_that_folds_still_relies_on_its_operand.code, i32 0, i32 1, double %x) ]
  %wide = sitofp i32 %n to double
  %none = fsub double %wide, %wide
  %sum = fadd double %none, 5.0
  %t = call i32 @rt.truncate.f64(double %sum)
  %t.float = sitofp i32 %t to double
  %t.box = call ptr @rt.box.f64(ptr @runtime$Float, double %t.float)
  ret ptr %t.box
}
